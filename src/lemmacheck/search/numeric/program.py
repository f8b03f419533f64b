"""Terms compiled for many evaluations, in the arithmetic that a table of operations gives."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from lemmacheck.terms.tree import Term

Operation: TypeAlias = Callable[..., Any]


class Program:
    """Shared subterms are computed once, and constants only as it is built."""

    operations: Mapping[str, Operation]

    def __init__(self, terms: Iterable[Term]) -> None:
        self._slots: dict[Term, int] = {}
        self._start: list[Any] = []
        self._names: list[tuple[int, str]] = []
        self._steps: list[tuple[int, Operation, list[int]]] = []
        # Those of the evaluation under way, for the body of a binder.
        self.values: Mapping[str, Any] = {}
        self._results = [self._slot(term) for term in terms]

    def __call__(self, values: Mapping[str, Any]) -> list[Any]:
        self.values, slots = values, self._start.copy()
        for slot, name in self._names:
            slots[slot] = values[name]
        at = slots.__getitem__
        for slot, operation, inputs in self._steps:
            slots[slot] = operation(*map(at, inputs))
        return [slots[place] for place in self._results]

    def constant(self, term: Term) -> Any:
        """The value of a term with no names, or None to work it out step by step."""
        raise NotImplementedError

    def step(self, term: Term) -> tuple[Operation, Iterable[Term]]:
        return self.operations[term.op], term.args

    def _slot(self, term: Term) -> int:
        if (slot := self._slots.get(term)) is None:
            known = None if term.free else self.constant(term)
            if known is None and term.op != "var":
                operation, operands = self.step(term)
                inputs = list(map(self._slot, operands))
                self._steps.append((len(self._start), operation, inputs))
            elif known is None:
                self._names.append((len(self._start), term.name))
            slot = self._slots[term] = len(self._start)
            self._start.append(known)
        return slot
