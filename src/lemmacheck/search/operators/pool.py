"""The facts gathered for one claim, and the operator terms that they are about."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import TypeAlias

from lemmacheck.kernel.operators.algebra import unfolded
from lemmacheck.kernel.operators.law import same_range
from lemmacheck.kernel.operators.logic import is_evident
from lemmacheck.kernel.proof import RejectedError
from lemmacheck.search.operators.matching import (
    QUANTIFIERS,
    core,
    ground_parts,
    hypotheses,
    instances,
)
from lemmacheck.search.operators.scope import Known, Scope, Shown
from lemmacheck.search.operators.shapes import operator_terms, outer_parts
from lemmacheck.terms.tree import FALSE, PROPOSITIONS, Term

# Facts about one term alone, and facts that relate the terms of a pool.
Single: TypeAlias = Callable[[Scope, Term], Iterable[Known]]
Joint: TypeAlias = Callable[["Pool"], Iterable[Known]]

_MAX_TERMS = 70
_MAX_ROUNDS = 6
_MATCHING_ROUNDS = 2
_FAMILIES = {"E": "E", "psi2norm": "E", "integral": "integral"}
_FAMILIES |= dict.fromkeys(("sum", "prod", "maxof", "minof"), "sum")


def facts_of(source: Single, scope: Scope, term: Term) -> list[Known]:
    home = scope.home(term)
    return home.remembered((source, term), lambda: list(source(home, term)), [])


def _with_events(formula: Term) -> Iterator[Term]:
    for term in operator_terms(formula):
        yield from _with_events(term.args[0]) if term.op == "ind" else [term]


class Pool:
    def __init__(self, scope: Scope, claim: Term) -> None:
        self.scope, self.claim, self.algebra = scope, claim, scope.algebra
        self.facts: dict[Term, Known] = {}
        # By canonical form, each term as it was first written.
        self.terms: dict[Term, Term] = {}
        self.names = set(claim.free)
        self._register(claim)
        self.claimed = list(self.terms.values())
        self.stated: list[Known] = []
        self._triggers = dict.fromkeys(ground_parts(claim), 0)
        self._asked: dict[int, int] = {}

    def copy(self) -> "Pool":
        other = copy(self)
        for name in ("facts", "terms", "names", "stated", "_triggers", "_asked"):
            setattr(other, name, copy(getattr(self, name)))
        return other

    def _register(self, formula: Term) -> None:
        for term in operator_terms(formula):
            key = self.algebra.canonical(term)
            if key not in self.terms:
                self.terms[key] = unfolded(term)
                for atom in operator_terms(key):
                    self.terms.setdefault(atom, atom)

    def add(self, facts: Iterable[Known], generation: int = 0) -> None:
        for fact in facts:
            idle = core(fact.formula).op == "finite" or is_evident(self.algebra, fact.formula)
            if fact.formula not in self.facts and not idle:
                self.facts[fact.formula] = fact
                self.names |= fact.formula.free
                if fact.formula.op not in QUANTIFIERS:
                    self._register(fact.formula)
                    for part in ground_parts(fact.formula):
                        self._triggers.setdefault(part, generation)

    def of(self, *ops: str) -> list[Term]:
        return [term for term in self.terms.values() if term.op in ops]

    def is_stated(self, term: Term) -> bool:
        return any(term in operator_terms(fact.formula) for fact in self.stated)

    def written_vectors(self) -> list[Term]:
        """The norms and inner products of the claim and the hypotheses, as they are written."""
        formulas = (self.claim, *(fact.formula for fact in self.stated))
        terms = (term for formula in formulas for term in _with_events(formula))
        return [term for term in dict.fromkeys(terms) if term.op in ("norm", "dot")]

    def alike(self, operator: Term) -> list[Term]:
        """The scalar terms with the same operator and range."""
        terms = (term for term in self.terms.values() if same_range(self.algebra, operator, term))
        return [term for term in terms if not self.algebra.is_vector(term)]

    def _concerns(self, formula: Term, wide: bool) -> bool:
        """Narrowly, a hypothesis must be about the same things as the pool, and no heavier."""
        terms, declared = operator_terms(formula), self.algebra.sorts.keys()
        if self.claim is FALSE or (not terms and declared.isdisjoint(formula.free)):
            return True
        if any(self.algebra.canonical(term) in self.terms for term in terms):
            return True
        if wide and (formula.free & self.names) - declared:
            return True
        families = {_FAMILIES.get(term.op) for term in self.terms.values()} | {None}
        light = all(_FAMILIES.get(unfolded(term).op) in families for term in terms)
        return light and (wide or not declared.isdisjoint(formula.free & self.names))

    def _take_hypotheses(self, wide: bool) -> None:
        for fact in hypotheses(self.scope):
            formula = fact.formula
            if core(formula).op in ("finite", "integer") and formula.op != "integer":
                continue
            if formula.op not in QUANTIFIERS or self.algebra.canonical(formula) in self.terms:
                self._state([fact] if self._concerns(formula, wide) else [], 0)
            if formula.op in QUANTIFIERS:
                for generation in range(_MATCHING_ROUNDS if wide else 1):
                    terms = [t for t, born in self._triggers.items() if born == generation]
                    found = instances(self.scope, fact, terms)
                    wanted = [f for f in found if self._concerns(f.formula, wide)]
                    self._state(wanted, generation + 1)

    def _state(self, facts: list[Known], generation: int) -> None:
        self.stated += [fact for fact in facts if fact.formula not in self.facts]
        self.add(facts, generation)

    def saturate(self, singles: Sequence[Single], joints: Sequence[Joint], wide: bool) -> None:
        for _ in range(_MAX_ROUNDS):
            before = len(self.facts)
            self._take_hypotheses(wide)
            self.extend(singles, joints)
            if len(self.facts) == before:
                break

    def extend(self, singles: Sequence[Single], joints: Sequence[Joint] = ()) -> None:
        """One round: the terms that it brings in wait for the next."""
        for term in list(self.terms.values())[:_MAX_TERMS]:
            for single in singles:
                self.add(facts_of(single, self.scope, term))
        for joint in joints if len(self.terms) <= _MAX_TERMS else ():
            try:
                self.add(list(joint(self)))
            except (RejectedError, ValueError):
                continue

    def indices(self) -> list[Term]:
        """The integers at which it may help to look at a maximum or at one term of a sum."""
        parts = (part for formula in (self.claim, *self.facts) for part in outer_parts(formula))
        named = [p.args[0] for p in parts if p.op == "integer" and p.args[0].op == "var"]
        own = [t for t in named if t.name not in self.scope.search.given_names]
        used = (p.args[1:] for p in ground_parts(self.claim) if p.op == "index")
        found = (self.algebra.canonical(t) for t in (*own, *(t for args in used for t in args)))
        return [t for t in dict.fromkeys(found) if t.free <= self.names and t.op not in PROPOSITIONS]

    def decide(self, effort: int) -> Shown | None:
        """Ask the scalar prover, unless it has been asked the same already."""
        if self._asked.get(len(self.facts), -1) >= effort:
            return None
        self._asked[len(self.facts)] = effort
        return self.scope.scalar(self.claim, self.facts.values(), effort)
