"""What the parts of the parser share: its state, its choices, and the calls back into it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import MAX_NESTING, Cursor, Node, Nodes, refuse, typed
from lemmacheck.syntax.latex.scope import Findings, Scope
from lemmacheck.syntax.latex.spelling import Name
from lemmacheck.syntax.printer import show
from lemmacheck.terms.tree import Term

Ends = Callable[[Cursor], bool]
OPERATORS = {*known.FUNCTIONS, *known.AVERAGES, *known.BIG_OPERATORS, *known.INTEGRALS, r"\ind"}
_OTHER_STARTS = (r"\sqrt", r"\nabla", r"\partial", r"\#")


def never(cursor: Cursor) -> bool:
    return False


def _described(reading: Term | str) -> str:
    return reading if isinstance(reading, str) else show(reading)[:80].replace("[]", "")


class Reader(ABC):
    def __init__(self, scope: Scope, findings: Findings, bound: tuple[str, ...] = ()) -> None:
        self.scope = scope
        self.findings = findings
        self.bound = bound
        # For each ambiguous part, as it is spelled, the reading that was taken.
        self.choices: dict[str, str] = {}
        # What was taken for granted where no second reading is worth trying.
        self.notes: list[str] = []
        self._depth = 0

    @abstractmethod
    def quantity(self, nodes: Nodes, place: Node) -> Term:
        """All of `nodes`, as one value. `place` stands in for them if there are none."""

    @abstractmethod
    def product(self, cursor: Cursor, ends: Ends = never) -> Term:
        """`ends` is asked before each further factor and each sign of multiplication."""

    @abstractmethod
    def factor(self, cursor: Cursor) -> Term:
        """One factor, with its scripts."""

    @abstractmethod
    def value_at(self, name: Name, bracket: Node) -> Term:
        """The name as a function of what is in the bracket."""

    @abstractmethod
    def proposition(self, nodes: Nodes, place: Node) -> Term: ...

    @abstractmethod
    def event(self, nodes: Nodes, place: Node) -> Term:
        """A proposition, or the name of an event. In a paper, one that is not read is opaque."""

    @contextmanager
    def binding(self, *bound: str) -> Iterator[None]:
        outer, self.bound = self.bound, (*self.bound, *bound)
        try:
            yield
        finally:
            self.bound = outer

    @contextmanager
    def nested(self, place: Node) -> Iterator[None]:
        self._depth += 1
        try:
            if self._depth > 2 * MAX_NESTING:
                raise refuse("the formula is nested too deep", place)
            yield
        finally:
            self._depth -= 1

    def takes_first(
        self,
        place: Node,
        written: Nodes,
        readings: tuple[Term | str, Term | str],
        fix: str,
        usual: bool = True,
    ) -> bool:
        """Which of two readings to take: in a paper the `usual` one, unless it is overruled.

        A formula on its own is refused. The same spelling is always read the same way.
        """
        key = typed(written)
        if not self.scope.document or self.scope.exacting:
            first, second = map(_described, readings)
            raise refuse(f"ambiguous: {key[:80]} may be {first} or {second}; {fix}", place)
        takes = usual != (key in self.scope.overruled)
        self.choices[key] = f"{key[:80]} is read as {_described(readings[not takes])}"
        return takes

    def starts_factor(self, node: Node) -> bool:
        if node.kind == "symbol":
            return node.text in OPERATORS or node.text in _OTHER_STARTS
        return node.kind not in ("script", "text")

    def starts_operator(self, cursor: Cursor) -> bool:
        """Whether the name of a function stands next."""
        node = cursor.next
        after = cursor.peek(1)
        applied = self.starts_factor(after) if node.applies else after.is_bracket
        return node.symbol in OPERATORS or (node.kind == "word" and applied)
