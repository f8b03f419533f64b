"""The lines of a proof, and what is known at each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from lemmacheck.derivation import premises
from lemmacheck.derivation.model import Erratum, Place, Statement
from lemmacheck.derivation.notation import Definition
from lemmacheck.derivation.quantifiers import hoisted, specialisations
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sorts import SortError, Sorts, declared_sorts, is_random, sort_of
from lemmacheck.terms.tree import Term, call, conjunction, conjuncts, free_names


@dataclass(eq=False)
class Line:
    """A node of a proof. It holds if its `problem`, its `children` and what it `rests_on` do.

    | kind | `written` | children |
    |---|---|---|
    | `have`, `link` | the claim; a link's is `before REL after` | its reasons, then its sub-proof |
    | `since` | a reason of its parent | |
    | `use` | the lemma's claim at the instance | a `side` for the lemma's hypotheses |
    | `let` | what is said of the new names; `cited` is why they exist | |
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
    # Scalar problems that imply `problem`. They are tried first, and count only if proved.
    shortcuts: tuple[Problem, ...] = ()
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

    def _find(self, part: Term) -> dict[Term, Line | None] | None:
        """Facts, with their lines, from which a formula follows at a glance; else None."""
        if part in conjuncts(*self.events) or _is_whole_number(part):
            return {}
        for depth in range(len(self.events) + 1):
            if (form := _under(self.events[:depth], part)) in self._known:
                return {form: self._known[form]}
        for fact, guards in self.instances(part):
            if all(_is_whole_number(guard) or guard in self.scope for guard in guards):
                return {part: self._known[fact]}
        if part.op == "implies":
            return self._find_all(*conditions(part.args[0]), part.args[1])
        # What holds on an event need not hold surely.
        plainer = hoisted(part)
        return None if plainer is part else self.outside_events()._find_all(plainer)

    def _find_all(self, *formulas: Term) -> dict[Term, Line | None] | None:
        facts: dict[Term, Line | None] = {}
        for part in conjuncts(*formulas):
            if (found := self._find(part)) is None:
                return None
            facts |= found
        return facts

    def instances(self, wanted: Term) -> Iterator[tuple[Term, list[Term]]]:
        """The facts that give `wanted` at fixed values, each with what is then left to show."""
        for fact in self._known:
            for values, guards in specialisations(fact, wanted):
                fixed = not any(is_random(term, self.sorts) for term in (*values, *guards))
                if fixed and all(map(self._is_number, values)):
                    yield fact, guards

    def _is_number(self, value: Term) -> bool:
        """A limit may be `oo`, and an opaque term may take a vector or a whole sequence."""
        try:
            return not sort_of(value, self.sorts).vector
        except SortError:
            return False

    def knows(self, formula: Term) -> bool:
        return self._find_all(formula) is not None

    def _support(self, formulas: Iterable[Term]) -> list[tuple[Term, Line | None]]:
        return [pair for part in conjuncts(*formulas) for pair in (self._find(part) or {}).items()]

    def sources(self, *formulas: Term) -> tuple[Line, ...]:
        """The lines that showed those of the formulas that are known."""
        return _lines(line for _, line in self._support(formulas))

    def adding(self, formula: Term, line: Line | None) -> Context:
        new = {_under(self.events, part): line for part in conjuncts(formula)}
        return replace(self, facts={**self.facts, **new, **self.facts})

    def supposing(self, condition: Term) -> Context:
        if is_random(condition, self.sorts):
            return replace(self, events=(*self.events, condition))
        parts = conjuncts(condition)
        return Context({**self.facts, **dict.fromkeys(parts)}, self.scope + parts, self.events)

    def reaching(self, condition: Term) -> Context:
        """Where a condition is defined and holds. A fact on an event says the event is defined."""
        context = self
        if is_random(condition, self.sorts):
            for need in conditions(condition):
                context = context if context.knows(need) else context.supposing(need)
        return context.supposing(condition)

    def narrowed(self, formulas: Iterable[Term]) -> Context:
        """Only the declarations, the scope, and these known formulas."""
        kept = {f: None for f in self.facts if f.op == "declare" or f in self.scope}
        return replace(self, facts={**dict(self._support(formulas)), **kept})

    def outside_events(self) -> Context:
        return replace(self, events=()) if self.events else self

    def is_plain(self, formula: Term) -> bool:
        """Whether it speaks only of numbers that are not random."""
        return formula.scalar and formula.free.isdisjoint(self.sorts)

    def pose(self, line: Line, claim: Term) -> Line:
        """Make it the line's problem to show a claim from the facts."""
        hoisted_claim = conjunction(conjuncts(*map(hoisted, conjuncts(claim))))
        claim = _under(self.events, claim)
        stated = [fact for fact in self.facts if fact.op != "declare"]
        needed = free_names(claim, *stated)
        declared = [f for f in self.facts if f.op == "declare" and f.free <= needed]
        assume = tuple(map(premises.in_words, (*declared, *stated)))
        line.problem = Problem(assume, claim, assume_finite=False)
        if self.is_plain(hoisted_claim):
            plain = tuple(fact for fact in stated if self.is_plain(fact))
            # Most side conditions are signs, which follow from the ranges of their own names.
            near = tuple(fact for fact in plain if fact.free <= hoisted_claim.free)
            tries = dict.fromkeys([near, plain] if line.kind == "side" else [plain])
            lighter = (Problem(facts, hoisted_claim, assume_finite=False) for facts in tries)
            line.shortcuts = tuple(problem for problem in lighter if problem != line.problem)
        line.rests_on += _lines(self.facts.values())
        line.hypothetical = bool(self.scope)
        return line


def _is_whole_number(formula: Term) -> bool:
    value = formula.args[0].value if formula.op == "integer" else None
    return isinstance(value, Fraction) and value.denominator == 1


def _under(events: tuple[Term, ...], formula: Term) -> Term:
    for event in reversed(events):
        formula = call("implies", event, formula)
    return formula


def _lines(candidates: Iterable[Line | None]) -> tuple[Line, ...]:
    return tuple(line for line in dict.fromkeys(candidates) if line is not None)
