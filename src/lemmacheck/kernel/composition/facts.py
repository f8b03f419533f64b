"""What is known at a step of a proof, and what follows from that at a glance.

Each fact is defined and true, almost surely, wherever the hypotheses and the suppositions in force
are. A random supposition cannot be a fact, which would make it hold almost surely. It is one of
the `events` instead, and every claim and new fact is taken under them.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self, TypeAlias

from lemmacheck.kernel.composition.premises import mentions_premise
from lemmacheck.kernel.composition.quantifiers import (
    OVER_NUMBERS,
    canonical,
    hoisted,
    specialisations,
)
from lemmacheck.kernel.composition.values import body_at
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.kinds import REAL
from lemmacheck.terms.sorts import SortError, Sorts, declared_sorts, is_random, kind_of
from lemmacheck.terms.tree import Term, call, conjuncts, free_names

# Formulas, each with where it came from. The origins are the caller's, and are only carried along.
Found: TypeAlias = Mapping[Term, tuple[Any, ...]]


@dataclass(frozen=True)
class Facts:
    facts: Found
    # The suppositions and ranges in force that are not random. They are among the facts too.
    scope: tuple[Term, ...] = ()
    events: tuple[Term, ...] = ()
    # Names that have a meaning, though no fact may speak of them.
    taken: frozenset[str] = frozenset()

    @cached_property
    def sorts(self) -> Sorts:
        return declared_sorts([fact for fact in self.facts if fact.op == "declare"])

    @cached_property
    def names(self) -> frozenset[str]:
        return self.taken | free_names(*self.facts, *self.events)

    @cached_property
    def form(self) -> Callable[[Term], Term]:
        """Formulas of one form are the same."""
        return canonical

    def under_events(self, formula: Term, count: int | None = None) -> Term:
        for event in reversed(self.events[:count]):
            formula = call("implies", event, formula)
        return formula

    def outside_events(self) -> Self:
        return replace(self, events=(), taken=self.names) if self.events else self

    def adding(self, formula: Term, *origins: object) -> Self:
        new = {self.under_events(part): origins for part in conjuncts(formula)}
        return replace(self, facts={**self.facts, **new, **self.facts})

    def supposing(self, condition: Term) -> Self:
        if is_random(condition, self.sorts):
            return replace(self, events=(*self.events, condition))
        parts = conjuncts(condition)
        facts = {**self.facts, **dict.fromkeys(parts, ())}
        return replace(self, facts=facts, scope=self.scope + parts)

    @cached_property
    def _known(self) -> dict[Term, tuple[Term, tuple[Any, ...]]]:
        """By form: the facts, their conditions, and what they say of known members."""
        latest_first = reversed([*self.facts.items()])
        known = {c: origins for fact, origins in latest_first for c in _presupposed(fact)}
        known.update(self.facts)
        waiting = [fact for fact in known if fact.op == "every"]
        while waiting:
            fact = waiting.pop()
            for member in self._members(fact.args[1]):
                for part in conjuncts(body_at(fact, member.args[0], self.sorts) or fact):
                    if part not in known:
                        known[part] = known[fact] + self.facts[member]
                        waiting += [part] * (part.op == "every")
        return dict(zip(map(self.form, known), known.items(), strict=True))

    @cached_property
    def _quantified(self) -> list[Term]:
        return [fact for fact, _ in self._known.values() if fact.op in (*OVER_NUMBERS, "implies")]

    @cached_property
    def _found(self) -> dict[Term, Found | None]:
        return {}

    def _members(self, of: Term) -> Iterator[Term]:
        """The facts that put something fixed in a set."""
        for fact in self.facts:
            in_it = fact.op == "member" and self.form(fact.args[1]) is self.form(of)
            if in_it and not is_random(fact, self.sorts):
                yield fact

    def instances(self, wanted: Term) -> Iterator[tuple[Term, list[Term]]]:
        """The facts that give `wanted` at fixed values, each with what is then left to show."""
        for fact in self._quantified:
            for values, guards in specialisations(fact, wanted, self.form):
                fixed = not any(is_random(term, self.sorts) for term in (*values, *guards))
                if fixed and all(map(self._is_number, values)):
                    yield fact, guards

    def _is_number(self, value: Term) -> bool:
        """A limit may be `oo`, and an opaque term may take a vector or a whole sequence."""
        try:
            return kind_of(value, self.sorts) == REAL
        except SortError:
            return False

    def example_of(self, formula: Term) -> Found | None:
        """Facts by which a known member is what an `exists` asks for. That may be undefined."""
        for member in self._members(formula.args[1]) if formula.op == "some" else ():
            body = body_at(formula, member.args[0], self.sorts)
            if body and (found := self.find(member, body)) is not None:
                return found
        return None

    def knows(self, *formulas: Term) -> bool:
        unstated = [part for part in conjuncts(*formulas) if part not in self.facts]
        return self.find(*unstated) is not None

    def find(self, *formulas: Term) -> Found | None:
        """Facts from which the formulas follow at a glance; else None."""
        facts: dict[Term, tuple[Any, ...]] = {}
        for part in conjuncts(*formulas):
            if part not in self._found:
                self._found[part] = self._find(part)
            if (found := self._found[part]) is None:
                return None
            facts.update(found)
        return facts

    def _find(self, part: Term) -> Found | None:
        if part in conjuncts(*self.events) or _is_whole_number(part):
            return {}
        for count in range(len(self.events) + 1):
            if known := self._known.get(self.form(self.under_events(part, count))):
                return dict([known])
        for fact, guards in self.instances(part):
            if all(_is_whole_number(guard) or guard in self.scope for guard in guards):
                return {part: self._known[self.form(fact)][1]}
        if part.op == "implies":
            return self.find(*conditions(part.args[0]), part.args[1])
        if (example := self.example_of(part)) is not None:
            defined = self.find(*conditions(part))
            return None if defined is None else {**example, **defined}
        # What holds on an event need not hold surely.
        plainer = hoisted(part)
        return None if plainer is part else self.outside_events().find(plainer)


@lru_cache(maxsize=10_000)
def _presupposed(fact: Term) -> tuple[Term, ...]:
    return () if mentions_premise(fact) else conditions(fact)


def _is_whole_number(formula: Term) -> bool:
    value = formula.args[0].value if formula.op == "integer" else ""
    return not isinstance(value, str) and value.denominator == 1
