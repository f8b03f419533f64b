"""The lines of a proof, and what is known at each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from lemmacheck.derivation import premises
from lemmacheck.derivation.model import Erratum, Place, Statement
from lemmacheck.derivation.notation import Definition
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sorts import Sorts, declared_sorts, is_random
from lemmacheck.terms.tree import Term, call, conjuncts, free_names


@dataclass(eq=False)
class Line:
    """A node of a proof. It holds if its `problem`, its `children` and what it `rests_on` do.

    | kind | `written` | children |
    |---|---|---|
    | `have`, `link` | the claim; a link's is `before REL after` | its reasons, then its sub-proof |
    | `since` | a reason of its parent | |
    | `use` | the lemma's claim at the instance | a `side` for the lemma's hypotheses |
    | `printed` | its parent as misprinted; nothing rests on it | |
    | `side` | a side condition, which `note` names | |
    | `conclusion` | the claim that ends a proof or a case | |
    | `calc` | the relation between its ends | `link`s, and perhaps `side`s |
    | `suppose` | the condition | the steps under it |
    | `cases` | the claim | a `side` for the cover, then `suppose`s |
    | `every` | the quantified conclusion; `note` is the scope | the steps inside |
    """

    kind: str
    place: Place
    written: Term
    # What the line shows, with definitions expanded.
    claim: Term
    children: list[Line] = field(default_factory=list)
    problem: Problem | None = None
    rests_on: tuple[Line, ...] = ()
    # The id of its Result. A line that only groups others has none.
    id: str = ""
    label: str = ""
    note: str = ""
    cited: str | None = None
    erratum: Erratum | None = None
    # Under a supposition, hypotheses may rightly contradict each other.
    hypothetical: bool = False
    # Of a `use`: the statement applied, the one that it is the repair of, and the values given.
    lemma: Statement | None = None
    in_place_of: Statement | None = None
    values: tuple[Definition, ...] = ()

    def walk(self) -> Iterator[Line]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Context:
    """`facts` maps each formula to the line that showed it; a hypothesis has none.

    A random condition cannot be a hypothesis, which would make it hold almost surely. It is one
    of the `events` instead, and every claim and new fact is taken under them.
    """

    facts: Mapping[Term, Line | None]
    # The suppositions and index ranges in force. They are facts that `only=` keeps.
    scope: tuple[Term, ...] = ()
    events: tuple[Term, ...] = ()

    @cached_property
    def sorts(self) -> Sorts:
        return declared_sorts(self.facts)

    @property
    def names(self) -> frozenset[str]:
        return free_names(*self.facts, *self.events)

    @cached_property
    def _known(self) -> dict[Term, Line | None]:
        """The facts, and the conditions under which they are defined."""
        plain = [(f, line) for f, line in self.facts.items() if not premises.mentions_premise(f)]
        implicit = {c: line for fact, line in reversed(plain) for c in conditions(fact)}
        return implicit | dict(self.facts)

    def _forms(self, formula: Term) -> list[Term]:
        return [_under(self.events[:depth], formula) for depth in range(len(self.events) + 1)]

    def knows(self, formula: Term) -> bool:
        return all(
            part in conjuncts(*self.events) or any(f in self._known for f in self._forms(part))
            for part in conjuncts(formula)
        )

    def sources(self, *formulas: Term) -> tuple[Line, ...]:
        """The lines that showed those of the formulas that are known."""
        forms = (form for part in conjuncts(*formulas) for form in self._forms(part))
        return _lines(self._known.get(form) for form in forms)

    def adding(self, formula: Term, line: Line | None) -> Context:
        new = {_under(self.events, part): line for part in conjuncts(formula)}
        return replace(self, facts={**self.facts, **new, **self.facts})

    def supposing(self, condition: Term) -> Context:
        if is_random(condition, self.sorts):
            return replace(self, events=(*self.events, condition))
        parts = conjuncts(condition)
        return Context({**self.facts, **dict.fromkeys(parts)}, self.scope + parts, self.events)

    def narrowed(self, formulas: Iterable[Term]) -> Context:
        """Only the declarations, the scope, and these known formulas."""
        kept = {f: None for f in self.facts if f.op == "declare" or f in self.scope}
        forms = (form for part in conjuncts(*formulas) for form in self._forms(part))
        chosen = {form: self._known[form] for form in forms if form in self._known}
        return replace(self, facts={**chosen, **kept})

    def outside_events(self) -> Context:
        return replace(self, events=())

    def pose(self, line: Line, claim: Term) -> Line:
        """Make it the line's problem to show a claim from the facts."""
        claim = _under(self.events, claim)
        stated = [fact for fact in self.facts if fact.op != "declare"]
        needed = free_names(claim, *stated)
        declared = [f for f in self.facts if f.op == "declare" and f.free <= needed]
        assume = tuple(map(premises.in_words, (*declared, *stated)))
        line.problem = Problem(assume, claim, assume_finite=False)
        line.rests_on += _lines(self.facts.values())
        line.hypothetical = bool(self.scope)
        return line


def _under(events: tuple[Term, ...], formula: Term) -> Term:
    for event in reversed(events):
        formula = call("implies", event, formula)
    return formula


def _lines(candidates: Iterable[Line | None]) -> tuple[Line, ...]:
    return tuple(line for line in dict.fromkeys(candidates) if line is not None)
