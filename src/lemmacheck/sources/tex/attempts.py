"""Looks for a proof of a step from its facts, and then for one that needs fewer of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, permutations
from typing import NamedTuple

from lemmacheck.kernel.asymptotics.orders import has_orders
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.outcome import Outcome
from lemmacheck.sources.tex import recursions, selection, shapes
from lemmacheck.sources.tex.conventions import are_usual, is_of_one_name, weakened
from lemmacheck.sources.tex.instances import Premise
from lemmacheck.sources.tex.problems import Posed, pose
from lemmacheck.sources.tex.selection import Choice
from lemmacheck.sources.tex.sifting import Sieve
from lemmacheck.sources.tex.steps import Step
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import (
    FALSE,
    ONE,
    SCALAR_OPS,
    ZERO,
    Term,
    call,
    conjuncts,
    free_names,
    negation,
    subterms,
)
from lemmacheck.workers.runner import Runner

FAILED = (Verdict.REFUTED, Verdict.UNDEFINED)
# Shares of the work that a typed claim gets. Most steps that stay open rest on what we lack.
BLINK, GLANCE, LOOK, PRESS = 0.04, 0.08, 0.15, 0.6
# How many facts, definitions or conventions are each tried without.
_MOST_SPARED = 5
# Sifting the facts of a step may take the work of this many tests that find nothing.
_TESTS = 8


@dataclass(frozen=True)
class Attempt:
    choice: Choice
    posed: Posed
    problem: Problem
    outcome: Outcome
    # The hypotheses that a proof needs, with those of the proofs that its hints hold.
    needed: tuple[Term, ...] = ()
    # The conventions among them.
    usual: tuple[Term, ...] = ()
    share: float = 1

    @property
    def proved(self) -> bool:
        return self.outcome.verdict is Verdict.PROVED

    @property
    def failed(self) -> bool:
        return self.outcome.verdict in FAILED


class Route(NamedTuple):
    """The way to a proof that was found. Facts and rules go by their places among the offers."""

    facts: tuple[int, ...]
    rules: tuple[int, ...]
    also: tuple[Term, ...]
    manner: tuple[bool, bool, int]
    hypotheses: tuple[Term, ...]
    share: float


def _is_growth(problem: Problem) -> bool:
    """Whether it is about numbers and their orders of growth alone, which no sample can test."""
    parts = subterms(problem.claim, *problem.assume)
    return {part.op for part in parts if part.op not in SCALAR_OPS} == {"big_o"}


def _not_empty(posed: Posed, problem: Problem) -> list[Term]:
    """Two sizes for one set, from two parts of a paper, agree only where a count is 0."""
    bounds = filter(None, map(shapes.bound_on, (*problem.assume, problem.claim)))
    bounded = {name for name, *_ in bounds}
    counts = (need.args[0] for need in posed.usual if need.op == "ge" and need.args[1] is ONE)
    return [call("ne", name, ZERO) for name in counts if name.op == "var" and name not in bounded]


def _leave_room(facts: Sequence[Term]) -> bool:
    """Whether no bound from below reaches one from above on the same name."""
    bounds = [bound for bound in map(shapes.bound_on, facts) if bound]
    for (name, op, low), (other, rival, high) in permutations(bounds, 2):
        if name is other and op[0] != "l" and rival[0] != "g":
            ends = rational(low), rational(high)
            if ends[0] is None or ends[1] is None or ends[0] >= ends[1]:
                return False
    return True


class Search:
    """In a `firm` context, which comments declare, no convention is added and no work is spared."""

    def __init__(self, step: Step, runner: Runner, effort: float, firm: bool) -> None:
        self.step, self.runner, self.effort, self.firm = step, runner, effort, firm
        self.offers = selection.usable(step)
        self.outcomes: dict[Problem, Outcome] = {}
        self._described: set[Problem] = set()
        # The attempts that gave no proof, in order. The first has the step's own facts.
        self.open: list[Attempt] = []

    def ask(self, problem: Problem, share: float, brief: bool = True) -> Outcome:
        if problem not in self.outcomes or not (brief or problem in self._described):
            self._described.update(() if brief else [problem])
            options = self.runner.options.share(share * self.effort)
            brief = brief and not (options.explain or options.smt2)
            try:
                outcome = self.runner.decide_one(
                    problem, replace(options, brief=brief, needed=True)
                )
            except InputError as error:
                outcome = Outcome(None, error.cause)
            self.outcomes[problem] = outcome
        return self.outcomes[problem]

    def proof(self) -> Attempt | None:
        tried: dict[Problem, float] = {}
        for choice, share in self._choices():
            try:
                posed = pose(self.step, choice)
            except InputError:
                continue
            if self.open and posed.flattens(self.open[0].posed):
                continue
            same = next((a for a in self.open[::-1] if a.posed.problem() == posed.problem()), None)
            if same and (same.outcome.judgement or self.firm or tried[posed.problem()] >= share):
                self.open.append(replace(same, choice=choice))
                continue
            if same:
                self.outcomes.pop(same.problem, None)
            tried[posed.problem()] = share
            found = self._attempt(choice, posed, 1 if self.firm else share)
            if found.proved and (lean := self._economised(found)):
                return lean
            if found.proved:
                cause = "it follows only from facts that clash, or from bounds that are not usual"
                found = replace(found, outcome=Outcome(None, cause))
            self.open.append(found)
        return self._pressed()

    def route(self, found: Attempt) -> Route:
        choice = found.choice
        facts, rules = (
            tuple(at for offer in chosen for at, other in enumerate(self.offers) if other is offer)
            for chosen in (choice.facts, choice.rules)
        )
        manner = (choice.scalar, choice.lean, choice.most_claims)
        return Route(facts, rules, choice.also, manner, found.problem.assume, found.share)

    def retraced(self, route: Route) -> Attempt | None:
        """A route is not trusted: it can only choose among what `proof` might have used."""
        allowed = (
            *selection.everything(self.offers).rules,
            *selection.own(self.step, self.offers).rules,
        )
        try:
            facts, rules = (tuple(self.offers[at] for at in chosen) for chosen in route[:2])
            choice = Choice(facts, rules, *route.manner, route.also)
            posed = pose(self.step, choice)
            customary = {*posed.usual, *map(weakened, posed.usual)}
            usual = [term for term in route.hypotheses if term in customary and not self.firm]
            kept = posed.keeping(route.hypotheses)
            if self.firm:
                # Its row will ask for the margin too, and one replay serves for both.
                self.ask(kept.problem(), 1, brief=False)
            found = self._attempt(choice, kept, route.share, usual)
        except (InputError, LookupError, TypeError, ValueError, AttributeError):
            return None
        is_fair = all(rule in allowed for rule in rules) and are_usual(found.usual, posed.claim)
        is_sound = found.proved and is_fair and not self._is_vacuous(found)
        return replace(found, posed=posed) if is_sound else None

    def _pressed(self) -> Attempt | None:
        """A step that has stood many tests is likely to be true, and is worth more work.

        That goes to the few facts that it seems to need, or else to all.
        """
        if self.firm or self.effort < 1:
            return None
        unsettled = {a.problem: a for a in self.open if a.outcome.work and not a.outcome.judgement}
        options = replace(self.runner.options.share(BLINK), brief=True, refute_only=True)
        sieve = Sieve(partial(self.runner.decide_one, options=options), _TESTS * options.budget)
        few = ((attempt, sieve.sifted(attempt.posed)) for attempt in unsettled.values())
        tested = (a for a in unsettled.values() if a.outcome.samples or _is_growth(a.problem))
        whole = ((a, a.posed) for a in tested if a.choice.also or not self.open[-1].failed)
        for attempt, posed in chain(few, whole):
            if posed is not None:
                self.outcomes.pop(posed.problem(posed.usual), None)
                found = self._attempt(attempt.choice, posed, PRESS)
                if not found.failed:
                    return self._economised(found) if found.proved else None
        return None

    def _choices(self) -> Iterator[tuple[Choice, float]]:
        """Its own facts; the likeliest; all that are offered; and no claims, if they clash."""
        yield selection.own(self.step, self.offers), GLANCE
        if (going_on := selection.continued(self.step, self.offers)) is not None:
            yield going_on, GLANCE
        everything = selection.everything(self.offers)
        if shapes.is_scalar(self.step.statement):
            yield replace(everything, scalar=True), LOOK
        yield selection.lean(self.step, self.offers), LOOK
        if (along := recursions.choice(self.step, self.offers)) is not None:
            yield along, LOOK
        yield everything, LOOK
        if self.open and self.open[-1].outcome.verdict is Verdict.VACUOUS:
            yield selection.everything([o for o in self.offers if o.fact.kind != "claim"]), GLANCE
        if self.open and self.open[0].outcome.verdict is Verdict.VACUOUS and not self.firm:
            # A letter has changed its meaning without a word, and the step may need none of it.
            rest = [o for o in self.offers if selection.is_commented(o)]
            yield selection.own(self.step, rest), LOOK

    def _attempt(
        self, choice: Choice, posed: Posed, share: float, usual: Sequence[Term] | None = None
    ) -> Attempt:
        offered = (() if self.firm else posed.usual) if usual is None else usual
        problem = posed.problem(offered)
        outcome = self.ask(problem, share)
        if outcome.verdict is Verdict.VACUOUS and offered and usual is None:
            return self._attempt(choice, posed, share, ())
        needed = problem.assume if outcome.needed is None else outcome.needed
        stated = posed.problem().assume
        usual = tuple(need for need in needed if need not in stated)
        return Attempt(choice, posed, problem, outcome, needed, usual, share)

    def _economised(self, found: Attempt) -> Attempt | None:
        """With nothing that it can do without. None if it needs what may not be assumed."""
        found = self._with_fewer_facts(self._with_fewer_rules(found))
        if found.usual:
            context = self._numbers_context(found)
            if self._contradict([*context, *found.usual]):
                return None
            found = self._with_fewer_conventions(found)
            found = self._with_weaker_conventions(self._with_hints_proved(found, context))
            found = self._with_hints_proved(found, context)
        if found.usual and (bare := self._bare()):
            return self._economised(bare)
        is_fair = are_usual(found.usual, found.posed.claim) and not self._is_vacuous(found)
        return found if is_fair else None

    def _is_vacuous(self, found: Attempt) -> bool:
        """One false line of a paper gives anything. Then the same facts give the opposite too."""
        problem = found.posed.keeping(found.needed).problem(found.usual)
        facts = [h for h in problem.assume if h.op not in ("declare", "integer")]
        whole = free_names(*(h for h in problem.assume if h.op == "integer"))
        capped = free_names(*(h for h in facts if h.op in ("lt", "le")))
        if all(map(shapes.bound_on, facts)) and whole.isdisjoint(capped) and _leave_room(facts):
            return False
        if self._needs_strangers(problem, self._like(found)):
            return True
        problem = replace(problem, assume=(*problem.assume, *_not_empty(found.posed, problem)))
        # Both `f <= O(g)` and `f > O(g)` may hold.
        denial = FALSE if has_orders(problem.claim) else negation(problem.claim)
        opposite = replace(problem, claim=denial)
        verdict = self.ask(opposite, max(self._like(found), GLANCE)).verdict
        if verdict is not Verdict.UNKNOWN:
            return verdict not in FAILED
        # A fact also says that its terms have values.
        implied = conjuncts(*facts, *chain.from_iterable(map(conditions, facts)))
        plain = [h for h in implied if h.scalar and h.free.isdisjoint(found.posed.sorts)]
        return self._contradict(plain, 1) or self._contradict(problem.assume)

    def _needs_strangers(self, problem: Problem, share: float) -> bool:
        """Facts that have no link to the claim can help it only by clashing."""
        near = selection.linked(problem.assume, problem.claim)
        if all(h in near or h.op in ("declare", "integer") for h in problem.assume):
            return False
        return self.ask(Problem(tuple(near), problem.claim), share).verdict is not Verdict.PROVED

    def _like(self, found: Attempt) -> float:
        """A share that is ample for a proof like the one that was found."""
        work = 2 * found.outcome.work / self.runner.options.budget
        return next((share for share in (BLINK, GLANCE) if share >= work), LOOK)

    def _bare(self) -> Attempt | None:
        """All the facts may do what a convention does, as the definition of a sequence may."""
        choice = selection.everything(self.offers)
        try:
            posed = pose(self.step, choice)
        except InputError:
            return None
        if not posed.unfolded and all(term.scalar and term.size < 4 for term in posed.given):
            return None
        again = self._attempt(choice, posed, LOOK, ())
        return again if again.proved else None

    def _contradict(self, hypotheses: Sequence[Term], fewest: int = 2) -> bool:
        if sum(hypothesis.op != "declare" for hypothesis in hypotheses) < fewest:
            return False
        outcome = self.ask(Problem(conjuncts(*hypotheses), FALSE), BLINK)
        return outcome.verdict in (Verdict.VACUOUS, Verdict.PROVED)

    def _with_fewer_rules(self, found: Attempt) -> Attempt:
        """First without any, since a step of plain algebra may have many defined names."""
        prose = [p.offer for p in found.posed.unfolded[::-1] if not selection.is_commented(p.offer)]
        for spared in [prose] * (len(prose) > 1) + [[offer] for offer in prose[:_MOST_SPARED]]:
            rules = [other.offer for other in found.posed.unfolded]
            if not selection.among(spared[0], rules):
                continue
            needed = [p.offer for term, p in found.posed.given.items() if term in found.needed]
            choice = Choice(
                tuple(offer for offer in found.choice.facts if selection.among(offer, needed)),
                tuple(rule for rule in rules if not selection.among(rule, spared)),
                also=found.choice.also,
            )
            try:
                fewer = self._attempt(
                    choice, pose(self.step, choice), self._like(found), found.usual
                )
            except InputError:
                continue
            found = fewer if fewer.proved else found
        return found

    def _with_fewer_facts(self, found: Attempt) -> Attempt:
        """A proof may lean on a fact that another proof can do without."""
        needed = [term for term in reversed(list(found.posed.given)) if term in found.needed]
        for term in sorted(needed, key=lambda t: bool(shapes.bound_on(t)))[:_MOST_SPARED]:
            if term in found.needed:
                posed = found.posed.keeping(other for other in found.needed if other is not term)
                fewer = self._attempt(found.choice, posed, self._like(found), found.usual)
                found = replace(fewer, posed=found.posed) if fewer.proved else found
        return found

    def _numbers_context(self, found: Attempt) -> dict[Term, Premise]:
        """All that is said of plain numbers, with each definition as an equation."""
        try:
            posed = pose(self.step, Choice(tuple(self.offers), scalar=True))
        except InputError:
            posed = found.posed
        sorted_names = {*posed.sorts, *found.posed.sorts}
        given = {**posed.given, **found.posed.given}
        given = {t: p for t, p in given.items() if t.scalar and t.free.isdisjoint(sorted_names)}
        if self._contradict(list(given)):
            return {term: p for term, p in given.items() if term in found.posed.given}
        return given

    def _with_hints_proved(self, found: Attempt, context: dict[Term, Premise]) -> Attempt:
        """A convention may follow from the facts, or from plainer conventions."""
        plain = [c for c in found.posed.usual if is_of_one_name(c) and c.scalar]
        plain = [need for need in plain if need.free.isdisjoint(found.posed.sorts)]
        needed, usual = list(found.needed), list(found.usual)
        for need in [*sorted(found.usual, key=is_of_one_name), *plain]:
            if need not in usual or not need.scalar or not need.free.isdisjoint(found.posed.sorts):
                continue
            others = [c for c in (usual if is_of_one_name(need) else plain) if c in plain]
            hypotheses = conjuncts(*context, *(other for other in others if other is not need))
            if shapes.bound_on(need) and need.free.isdisjoint(free_names(*hypotheses)):
                continue
            outcome = self.ask(Problem(hypotheses, need), BLINK)
            if outcome.verdict is Verdict.PROVED:
                used = hypotheses if outcome.needed is None else outcome.needed
                needed += used
                usual = [c for c in conjuncts(*usual, *used) if c is not need and c not in context]
        posed = replace(found.posed, given={**context, **found.posed.given})
        return replace(found, posed=posed, needed=tuple(needed), usual=tuple(usual))

    def _with_fewer_conventions(self, found: Attempt) -> Attempt:
        """That a sum of squares has a root needs no convention, or only a stated range."""
        heavy = [need for need in found.usual if not need.scalar]
        # The normal form uses a sign wherever it has one.
        signs = [need for need in found.usual if shapes.bound_on(need)]
        for spared in [heavy, *([need] for need in heavy[:_MOST_SPARED] if heavy[1:]), signs]:
            usual = [need for need in found.usual if need not in spared]
            if len(usual) < len(found.usual):
                ranges = [term for term in found.posed.given if shapes.bound_on(term)]
                posed = found.posed.keeping([*found.needed, *ranges, *found.posed.integers])
                fewer = self._attempt(found.choice, posed, LOOK, usual)
                found = replace(fewer, posed=found.posed) if fewer.proved else found
        return found

    def _with_weaker_conventions(self, found: Attempt) -> Attempt:
        """`x > 0` says all that `x >= 0` and `x != 0` do."""
        positive = (need for need in found.usual if need.op == "gt" and need.args[1] is ZERO)
        implied = {Term(op, need.args) for need in positive for op in ("ge", "ne")}
        if not implied.isdisjoint(found.usual):
            found = self._rather_under(found, [need for need in found.usual if need not in implied])
        for need in found.usual if len(found.usual) <= _MOST_SPARED // 2 + 1 else ():
            if weakened(need) is not need and need in found.usual:
                usual = [weakened(old) if old is need else old for old in found.usual]
                found = self._rather_under(found, usual)
        return found

    def _rather_under(self, found: Attempt, usual: Sequence[Term]) -> Attempt:
        """The proof under these conventions, if there is one."""
        posed = found.posed.keeping(found.needed)
        other = self._attempt(found.choice, posed, self._like(found), usual)
        return other if other.proved else found
