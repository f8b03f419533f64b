"""Where the search stands: the hypotheses in force, and the steps proved from them so far.

Scopes nest as the proof does. A step is recorded in the outermost scope that can state it, so it
is found once, and it enters the proof only if the proof comes to depend on it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import count
from typing import NamedTuple

from lemmacheck.kernel.operators.algebra import algebra_of
from lemmacheck.kernel.operators.law import among, at, everywhere, new_name
from lemmacheck.kernel.operators.logic import Abstraction, chosen, is_evident
from lemmacheck.kernel.proof import Argument, Goal, Proof, RejectedError
from lemmacheck.kernel.rulebook import LAWS, premises
from lemmacheck.search.budget import spend
from lemmacheck.search.operators.screen import looks_false
from lemmacheck.search.plans import Searcher
from lemmacheck.terms.declarations import NUMBER, Sort, declaration
from lemmacheck.terms.tree import (
    FALSE,
    TRUE,
    UNIVERSAL,
    Term,
    bind,
    conjunction,
    conjuncts,
    free_names,
    is_averaged,
    negation,
    var,
)

_MAX_DEPTH = 9
_MANY_FACTS = 14


class OutOfQuestions(Exception):
    """The search has asked the scalar prover as much as its effort allows."""


class Level(IntEnum):
    """How hard to try: for a side condition, for a guessed fact, or for the claim itself."""

    QUICK = 0
    PLAIN = 1
    FULL = 2


@dataclass(eq=False)
class Step:
    """A rule that adds hypotheses, with the proofs of all its goals but the last."""

    rule: str
    arguments: tuple[Argument, ...]
    sides: tuple[Shown, ...]
    scope: Scope
    serial: int


class Known(NamedTuple):
    formula: Term
    step: Step | None = None


class Shown(NamedTuple):
    """A proof that is valid once the steps that it uses stand before it."""

    proof: Proof
    uses: frozenset[Step] = frozenset()


@dataclass
class Search:
    prover: Searcher
    effort: int
    strategy: Callable[[Scope, Term, Level], Shown | None]
    given_names: frozenset[str]
    taken: set[str]
    questions_left: int
    # Whether the goal goes beyond numbers, and vectors in one inner-product space.
    general: bool
    claim: Term
    operators: frozenset[str]
    serials: Iterator[int] = field(default_factory=count)
    # The bounds that the claim puts on Orlicz norms: proving one shows that the norm exists.
    norm_bounds: dict[Term, list[Term]] = field(default_factory=dict)
    # What is known of each chosen index.
    ranges: dict[str, list[Known]] = field(default_factory=dict)
    # How often a goal was met again while it was being tried.
    loops: int = 0
    finite_facts: int = 0
    # "pointwise" while the goal is the pointwise form of another; "no induction" inside one.
    modes: frozenset[str] = frozenset()

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """For a goal of its own."""
        before, self.modes = self.modes, self.modes & {"tower"}
        try:
            yield
        finally:
            self.modes = before

    @contextmanager
    def setting(self, mode: str) -> Iterator[None]:
        before, self.modes = self.modes, self.modes | {mode}
        try:
            yield
        finally:
            self.modes = before

    def fresh(self, stem: str) -> Term:
        name = next(n for k in count(1) if (n := f"{stem.split('_')[0]}_{k}") not in self.taken)
        self.taken.add(name)
        return var(name)


def steps_of(facts: Iterable[Known]) -> frozenset[Step]:
    return frozenset(fact.step for fact in facts if fact.step)


def joined(rule: str, arguments: tuple[Argument, ...], parts: Sequence[Shown]) -> Shown:
    uses = frozenset[Step]().union(*(part.uses for part in parts))
    return Shown(Proof(rule, arguments, tuple(part.proof for part in parts)), uses)


def _without_loose_ends(
    facts: dict[Known, frozenset[str]], unknowns: set[str]
) -> dict[Known, frozenset[str]]:
    """What one step says of an unknown that nothing else mentions can hardly help."""
    while True:
        sources: dict[str, set[object]] = {}
        for fact, names in facts.items():
            # A case distinction says something even if nothing else decides the case.
            plain = fact.formula.op != "implies"
            derived = plain and fact.step is not None and fact.step.rule != "specialise"
            for name in names & unknowns:
                sources.setdefault(name, set()).update([fact.step] if derived else [fact, None])
        loose = {name for name, steps in sources.items() if len(steps) == 1}
        if not loose:
            return facts
        facts = {fact: names for fact, names in facts.items() if not names & loose}


class Scope:
    """`names` are the names that only make sense here; `None` if nothing may be proved outside."""

    def __init__(
        self,
        search: Search,
        parent: Scope | None,
        given: Sequence[Known],
        names: set[str] | None,
        new_outcome: bool = False,
    ) -> None:
        self.search, self.parent, self.new_outcome = search, parent, new_outcome
        self.names = names
        self.depth: int = parent.depth + 1 if parent else 0
        self.indices: list[Term] = []
        # The operator terms whose insides are being compared in this scope.
        self.opened: set[Term] = set()
        inherited = parent.given if parent else []
        self.declarations: tuple[Term, ...] = (parent.declarations if parent else ()) + tuple(
            fact.formula for fact in given if fact.formula.op == "declare"
        )
        self.algebra = algebra_of(self.declarations)
        if new_outcome:
            inherited = [fact for fact in inherited if not self.algebra.is_random(fact.formula)]
        own = [fact for fact in given if fact.formula.op != "declare"]
        self.given: list[Known] = [*inherited, *own]
        self.known = {self.algebra.canonical(fact.formula): fact for fact in own}
        self._facts: dict[Hashable, list[Known]] = {}
        self._children: dict[Hashable, Scope] = {}
        self._shown: dict[Term, Shown | Level] = {}
        self._trying: set[tuple[Term, Level]] = set()
        # A finiteness that failed in a loop is tried again only once more is known to be finite.
        self._stuck: dict[Term, int] = {}

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def home(self, *terms: Term) -> Scope:
        """The outermost scope in which all that is known here of these terms can be proved."""
        names, random = free_names(*terms), any(map(self.algebra.is_random, terms))
        return next(
            scope
            for scope in self.chain()
            if scope.names is None or scope.names & names or (scope.new_outcome and random)
        )

    def is_inside(self, term: Term) -> bool:
        """Whether the search has gone under this term, which is then a mere constant."""
        return any(self.algebra.canonical(term) in scope.opened for scope in self.chain())

    def remembered(
        self, key: Hashable, compute: Callable[[], list[Known]], meanwhile: Sequence[Known] = ()
    ) -> list[Known]:
        """`meanwhile` is the answer to the same question while it is being answered."""
        if key not in self._facts:
            self._facts[key] = list(meanwhile)
            with suppress(RejectedError, ValueError):
                self._facts[key] = compute()
        return list(self._facts[key])

    def lookup(self, formula: Term) -> Known | None:
        key = self.algebra.canonical(formula)
        for scope in self.chain():
            fact = scope.known.get(key)
            if fact and (scope is self or self._sees(scope, fact.formula)):
                return fact
        return None

    def _sees(self, outer: Scope, formula: Term) -> bool:
        between = (scope for scope in self.chain() if scope.depth > outer.depth)
        return not (self.algebra.is_random(formula) and any(s.new_outcome for s in between))

    def _record(
        self, rule: str, arguments: tuple[Argument, ...], sides: Sequence[Shown], gives: Term
    ) -> list[Known]:
        step = Step(rule, arguments, tuple(sides), self, next(self.search.serials))
        facts = [Known(formula, step) for formula in conjuncts(gives)]
        for fact in facts:
            if self.known.setdefault(self.algebra.canonical(fact.formula), fact) is fact:
                self.search.finite_facts += fact.formula.op == "finite"
        return facts

    def apply(self, rule: str, *arguments: Argument, level: Level = Level.QUICK) -> list[Known]:
        """What a law gives, or nothing if it does not apply or what it needs is not proved."""
        try:
            needs, gives = LAWS[rule](self.algebra, *arguments)
            self.algebra.is_vector(conjunction([*needs, gives]))
        except (RejectedError, ValueError):
            return []
        home = self.home(*needs, gives)
        if (rule, arguments) not in home._facts:
            if (sides := home.show_all((n for n in needs if n is not TRUE), level)) is None:
                return []
            home._facts[rule, arguments] = home._record(rule, arguments, sides, gives)
        return list(home._facts[rule, arguments])

    def detach(self, facts: Iterable[Known], level: Level = Level.QUICK) -> list[Known]:
        """The conclusions of those implications among the facts whose premises are proved."""
        implications = [fact.formula for fact in facts if fact.formula.op == "implies"]
        return [fact for f in implications for fact in self.apply("specialise", f, level=level)]

    def choose(self, term: Term) -> list[Known]:
        home = self.home(term)

        def name_an_index() -> list[Known]:
            index = self.search.fresh("k")
            if home.names is not None:
                home.names.add(index.name)
            gives = chosen(home.algebra, term, index)
            whole, found = home._record("choose", (term, index.name), (), gives)
            *inside, decided = home.detach([found]) or [found]
            self.search.ranges[index.name] = [whole, *inside]
            return [whole, *inside, decided]

        return home.remembered(("choose", self.algebra.canonical(term)), name_an_index)

    def have(self, formula: Term, shown: Shown | None) -> list[Known]:
        return self._record("have", (formula,), [shown], formula) if shown else []

    def lemma(self, formula: Term, level: Level = Level.QUICK) -> list[Known]:
        home = self.home(formula)
        if fact := home.lookup(formula):
            return [fact]
        return home.have(formula, home.show(formula, level))

    def for_numbers(self, formula: Term, values: dict[Term, Term], effort: int) -> list[Known]:
        """A scalar fact at some values, proved in plain names and with no hypotheses."""
        *_, root = self.chain()
        for name in values:
            formula = bind("forall_real", name.name, formula)
        if not (fact := root.lookup(formula)):
            scope, body = root, formula
            while body.op == "forall_real" and (entered := scope._enter(body)):
                scope, body, *_ = entered
            scope.have(body, scope.scalar(body, [], effort))
            if not scope.lookup(body) or not root.lemma(formula):
                return []
        facts = [fact or Known(formula)]
        for value in reversed(values.values()):
            facts = facts and self.apply("specialise", facts[0].formula, value)
        return facts

    def holds(self, formula: Term, level: Level = Level.QUICK) -> bool:
        return self.home(formula).show(formula, level) is not None

    def show_all(self, claims: Iterable[Term], level: Level) -> list[Shown] | None:
        parts = []
        for claim in claims:
            if not (shown := self.show(claim, level)):
                return None
            parts.append(shown)
        return parts

    def show(self, claim: Term, level: Level) -> Shown | None:
        spend(0.2 + claim.size / 100)
        before = self._shown.get(claim)
        if isinstance(before, Shown):
            return before
        if direct := self.directly(claim):
            return direct
        if claim.op == "finite":
            level = Level.QUICK
        if (before is not None and before >= level) or self.depth > _MAX_DEPTH:
            return None
        if (claim, level) in self._trying or self._stuck.get(claim) == self.search.finite_facts:
            self.search.loops += 1
            return None
        self._trying.add((claim, level))
        loops = self.search.loops
        try:
            shown = self._by_form(claim, level)
        finally:
            self._trying.discard((claim, level))
        if shown or claim.op != "finite" or loops == self.search.loops:
            self._shown[claim] = shown or level
        else:
            self._stuck[claim] = self.search.finite_facts
        return shown

    def directly(self, claim: Term) -> Shown | None:
        if fact := self.lookup(claim):
            same = fact.formula is claim
            proof = Proof("assumption") if same else Proof("same_form", (fact.formula,))
            return Shown(proof, steps_of([fact]))
        return Shown(Proof("same_form")) if is_evident(self.algebra, claim) else None

    def _by_form(self, claim: Term, level: Level) -> Shown | None:
        if claim.op == "and":
            parts = self.show_all(conjuncts(claim), level)
            return None if parts is None else joined("both", (), parts)
        if claim.op == "iff":
            return self._each("both", (), [claim.args, claim.args[::-1]], level)
        # A side condition on all members names a new one, which would call for the same again.
        on_members, modes = claim.op == "every" and level is Level.QUICK, self.search.modes
        if on_members and "of a member" in modes:
            return None
        if entered := self._enter(claim):
            scope, inner, rule, arguments = entered
            with self.search.setting("naming a member") if on_members else nullcontext():
                shown = scope.closed(scope.show(inner, level))
            return shown and joined(rule, arguments, [shown])
        with self.search.setting("of a member") if "naming a member" in modes else nullcontext():
            return self.search.strategy(self, claim, level)

    def _each(
        self, rule: str, arguments: tuple[Term, ...], goals: list[tuple[Term, ...]], level: Level
    ) -> Shown | None:
        parts = []
        for assumed, claim in goals:
            scope = self.assuming(assumed)
            if not (shown := scope.closed(scope.show(claim, level))):
                return None
            parts.append(shown)
        return joined(rule, arguments, parts)

    def by_cases(self, condition: Term, claim: Term, level: Level) -> Shown | None:
        goals: list[tuple[Term, ...]] = [(condition, claim), (negation(condition), claim)]
        return self._each("cases", (condition,), goals, level)

    def _child(self, key: Hashable, make: Callable[[], Scope]) -> Scope:
        if key not in self._children:
            self._children[key] = make()
        return self._children[key]

    def assuming(self, formula: Term) -> Scope:
        # The range of a name just introduced changes nothing for the terms without that name.
        ranging = self.names and self.indices and self.indices[0].name in formula.free
        names = {self.indices[0].name} if ranging else None
        given = [Known(part) for part in conjuncts(formula)]
        return self._child(("if", formula), lambda: Scope(self.search, self, given, names))

    def knowing(self, facts: Sequence[Known]) -> Scope:
        """A scope that treats some proved facts as hypotheses."""
        return self._child(tuple(facts), lambda: Scope(self.search, self, facts, None))

    def _enter(self, claim: Term) -> tuple[Scope, Term, str, tuple[Argument, ...]] | None:
        if claim.op == "implies":
            return self.assuming(claim.args[0]), claim.args[1], "introduce", ()
        if claim.op == "surely":
            scope = self._child("surely", lambda: Scope(self.search, self, [], set(), True))
            return scope, claim.args[0], "any_outcome", ()
        if claim.op not in UNIVERSAL:
            return None
        rule, random = "any_value", claim.op in ("forall_real", "every")
        random = random and self.algebra.is_random(claim)
        if random and is_averaged(claim.name, claim.args[0]):
            if claim.op != "every":
                return None
            rule, random = "any_member", False

        def make() -> Scope:
            point = self.search.fresh({"forall_real": "t", "every": "z"}.get(claim.op, "i"))
            sort = Sort.of(self.algebra.kinds.bound(claim), random=random)
            declared = (declaration(point.name, sort),) * (sort != NUMBER)
            given = conjuncts(
                among(algebra_of(self.declarations + declared), claim, point), *declared
            )
            scope = Scope(self.search, self, [*map(Known, given)], {point.name})
            scope.indices.append(point)
            return scope

        scope = self._child((claim.op, claim.args[1:], random), make)
        point = scope.indices[0]
        return scope, at(scope.algebra, claim, point), rule, (point.name,)

    def entered(self, claim: Term) -> Scope:
        """The scope in which the body of a universal claim is proved."""
        entered = self._enter(claim)
        return entered[0] if entered else self

    def inside(self, operator: Term) -> tuple[Scope, Term]:
        """The scope at one outcome or point of an operator's range, and the name of the point."""
        point = new_name(self.algebra, "i", operator)
        scope, claim = self, everywhere(operator, point, FALSE)
        while entered := scope._enter(claim):
            scope, claim, *_ = entered
            point = scope.indices[0] if scope.indices else point
        return scope, point

    def closed(self, shown: Shown | None) -> Shown | None:
        """The proof with the steps of this scope that it depends on placed before it."""
        if shown is None:
            return None
        needed, waiting = set[Step](), list(shown.uses)
        while waiting:
            if (step := waiting.pop()) not in needed:
                needed.add(step)
                if step.scope is self:
                    waiting += (used for side in step.sides for used in side.uses)
        proof = shown.proof
        own = sorted((s for s in needed if s.scope is self), key=lambda step: -step.serial)
        for step in own:
            proof = Proof(step.rule, step.arguments, (*(side.proof for side in step.sides), proof))
        return Shown(proof, frozenset(needed).difference(own))

    def scalar(self, claim: Term, facts: Iterable[Known], effort: int) -> Shown | None:
        """Ask the scalar prover, with the facts that the claim's unknowns lead to."""
        spend(1)
        self.search.questions_left -= 1
        if self.search.questions_left < 0:
            raise OutOfQuestions
        abstraction = Abstraction(self.algebra, frozenset(self.search.taken))
        reached = set(abstraction.scalar(claim).free)
        waiting = {fact: abstraction.scalar(fact.formula).free for fact in facts}
        unknowns = {name.name for name in abstraction.names.values()} - reached
        waiting = _without_loose_ends(waiting, unknowns)
        chosen: dict[Term, Known] = {}
        while linked := [
            f for f, ns in waiting.items() if claim is FALSE or not ns or ns & reached
        ]:
            for fact in linked:
                reached |= waiting.pop(fact)
                chosen.setdefault(fact.formula, fact)
        kept = tuple(chosen)
        if self.search.general and len(kept) > _MANY_FACTS:
            # Lemmas give many facts, nearly linear in their unknowns, and sampling those is slow.
            effort -= effort == 1
            spend(len(kept) * (5 if effort else 1))
        (goal,) = premises(Goal(self.declarations + kept, claim), "abstract", kept)
        proof = None if looks_false(goal) else self.search.prover.prove(goal, effort)
        if proof is None:
            return None
        return Shown(Proof("abstract", (kept,), (proof,)), steps_of(chosen.values()))
