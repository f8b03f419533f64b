"""Reading formulas in the light of a statement's names, and expanding its definitions."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from lemmacheck.derivation import premises
from lemmacheck.kernel.composition.values import Definition as Definition
from lemmacheck.kernel.composition.values import instantiate, reduced
from lemmacheck.syntax.printer import show
from lemmacheck.syntax.reading import functions_in, is_latex, listed, read, read_proposition
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.parser import parse
from lemmacheck.terms.sorts import Sorts
from lemmacheck.terms.tree import (
    BINDERS,
    FALSE,
    MAX_DEPTH,
    PROPOSITIONS,
    TRUE,
    Term,
    bind,
    fresh_name,
    substitute,
    subterms,
    var,
)

_MAX_SIZE = 100_000
# A proof repeats its hypotheses at many steps.
_parse = lru_cache(maxsize=5000)(parse)


@dataclass(frozen=True)
class Vocabulary:
    """Reads formulas. LaTeX needs the names in use: `m(x + 1)` is a product if m is a number."""

    context: tuple[Term, ...] = ()
    # Names that may take arguments, besides those that the context declares.
    defined: frozenset[str] = frozenset()

    @cached_property
    def _functions(self) -> frozenset[str]:
        return self.defined | functions_in(self.context)

    def _parsed(self, source: object) -> object:
        if not isinstance(source, str) or is_latex(source):
            return source
        return _parse(source, frozenset(name for name in self._functions if name in source))

    def term(self, source: object) -> Term:
        return read(self._parsed(source), self.context)

    def proposition(self, source: object) -> Term:
        term = read_proposition(self._parsed(source), self.context)
        if term in (TRUE, FALSE) and not isinstance(source, str | Term):
            raise InputError(
                f"sympy reduced a relation to {source} as it was built; "
                "pass evaluate=False, or give it as text"
            )
        return term

    def propositions(self, sources: object) -> tuple[Term, ...]:
        return tuple(read_proposition(self._parsed(s), self.context) for s in listed(sources))

    def definition(self, head: object, body: object) -> Definition:
        left = read_head(head)
        wider = replace(self, defined=self.defined.union(left.parameters))
        return replace(left, body=wider.term(body))

    def scope(self, text: str) -> tuple[Term, Term]:
        """Of an `every`: its quantifier, with a guard or `true` for the body; and its range."""
        if not isinstance(text, str):
            raise InputError('a scope is text, such as "1 <= j <= n"')
        if text.count("<=") == 2 and not text.lstrip().startswith("real ") and " in " not in text:
            guard = self.proposition(text)
            if [part.op for part in guard.args] == ["le", "le"]:
                (low, index), (same, high) = (part.args for part in guard.args)
                if index is same and index.op == "var" and index.name not in low.free | high.free:
                    return bind("all", index.name, TRUE, low, high), guard
        said = re.match(r"\s*((real|integer|vector)\s+\w|\w+\s+in\s)", text)
        whole = self.term(f"forall {'' if said else 'integer '}{text}: true")
        body = whole.args[0]
        if body is not TRUE and (body.op != "implies" or body.args[1] is not TRUE):
            raise InputError("a scope has one name; nest every(...) for more")
        guard = TRUE if body is TRUE else body.args[0]
        return whole.with_args((guard, *whole.args[1:])), guard


def read_head(head: object) -> Definition:
    """The name, indices and parameters of `y`, `X[i]` or `f(x, y)`, with no body yet."""
    first = re.findall(r"^\s*(\w+)", head) if isinstance(head, str) else []
    left = Vocabulary(defined=frozenset(first)).term(head)
    name, *parameters = left.args if left.op == "apply" else (left,)
    name, *indices = name.args if name.op == "index" else (name,)
    names = [name, *indices, *parameters]
    if any(part.op != "var" for part in names) or len(set(names)) < len(names):
        raise InputError(
            f"only a name, such as y, X[i] or f(x), can be given a value: {show(left)}"
        )
    return Definition(
        name.name, tuple(i.name for i in indices), TRUE, tuple(p.name for p in parameters)
    )


class Notation:
    """The definitions of a statement. They are abbreviations: no step sees their names."""

    def __init__(self, definitions: Iterable[Definition], sorts: Sorts) -> None:
        self.expanded: dict[str, Definition] = {}
        self.written, self._sorts = tuple(definitions), sorts
        waiting = {definition.name: definition for definition in self.written}
        if len(waiting) < len(self.written):
            raise InputError("a name is defined twice")
        for name in (d.name for d in self.written if d.body.op in PROPOSITIONS):
            raise InputError(f"{name} must stand for a quantity; for an event, define ind(...)")
        self.names = frozenset(waiting)
        while waiting:
            ready = [d for d in waiting.values() if d.free.isdisjoint(waiting)]
            if not ready:
                raise InputError(f"circular definitions: {', '.join(waiting)}")
            for definition in ready:
                self.expanded[definition.name] = self.expand_value(waiting.pop(definition.name))

    def expand(
        self, written: Term, in_use: Set[str] = frozenset(), sorts: Sorts | None = None
    ) -> Term:
        term = premises.with_subjects(written, in_use | self.names)
        if term.scalar and term.free.isdisjoint(self.names):
            return term
        for node in subterms(term) if self.names else ():
            if node.op in BINDERS:
                self._check_binding(node.name, node.args[0])
        expanded = instantiate(term, self.expanded)
        if expanded.size > _MAX_SIZE or expanded.depth > MAX_DEPTH:
            raise InputError("with its definitions expanded, the formula is too large")
        return reduced(expanded, sorts or self._sorts)

    def expand_value(self, value: Definition, sorts: Sorts | None = None) -> Definition:
        """A bare name stands for the whole sequence or function that it is defined as."""
        if not value.bound and value.body.op == "var" and value.body.name in self.expanded:
            return replace(self.expanded[value.body.name], name=value.name)
        for name in sorted(self.names.intersection(value.parameters)):
            own = fresh_name(name, self.names.union(value.body.free, value.bound))
            parameters = tuple(own if other == name else other for other in value.parameters)
            value = replace(
                value, parameters=parameters, body=substitute(value.body, {name: var(own)})
            )
        for index in value.bound:
            self._check_binding(index, value.body)
        return replace(value, body=self.expand(value.body, sorts=sorts))

    def _check_binding(self, index: str, body: Term) -> None:
        if index in self.names:
            raise InputError(f"{index} is defined, so it cannot also be an index")
        for name in sorted(body.free & self.expanded.keys()):
            if index in self.expanded[name].free:
                raise InputError(
                    f"the definition of {name} mentions {index}, which is an index here; "
                    f"define {name}[{index}] instead"
                )
