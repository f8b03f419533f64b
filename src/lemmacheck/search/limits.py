"""Limits and series: what can be said of each is proved first, and then the goal by other means."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from flint import ctx

from lemmacheck.kernel import judge
from lemmacheck.kernel.asymptotics import numerics
from lemmacheck.kernel.asymptotics.expander import Expander
from lemmacheck.kernel.asymptotics.expansion import Arithmetic
from lemmacheck.kernel.asymptotics.rules import approaches, arithmetic_of, large_name, limit_of
from lemmacheck.kernel.balls import as_fraction
from lemmacheck.kernel.models.enclosure import enclose
from lemmacheck.kernel.normal import Context
from lemmacheck.kernel.proof import Argument, Goal, Proof, RejectedError
from lemmacheck.kernel.rulebook import premises
from lemmacheck.search.budget import spend, work_left, work_limit
from lemmacheck.search.closed_forms import closed_sum, in_closed_form
from lemmacheck.search.known_sums import Recognised, binomial_sum, known_series
from lemmacheck.search.plans import Searcher
from lemmacheck.terms.patterns import as_function
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import (
    BINDERS,
    INFINITY,
    ONE,
    TRUE,
    Term,
    bind,
    call,
    conjuncts,
    number,
    subterms,
    var,
)

_ENDLESS = ("series", "limit")
Otherwise: TypeAlias = Callable[[Goal], Proof | None]
_Found = TypeVar("_Found")
_DEPTHS = (1, 2, 3, 5)
_ROUNDS_OF_SIGNS = 4
_MOST_TERMS = 8
_BITS = 96
_WRITTEN_OUT = 15
_STARTS = (ONE, number(3))


class Link(NamedTuple):
    """A rule that adds to the hypotheses, with the proofs of all its goals but the last."""

    rule: str
    arguments: tuple[Argument, ...]
    sides: tuple[Proof, ...]


class Expanded(NamedTuple, Generic[_Found]):
    value: _Found
    depth: int


class Facts:
    """A goal whose hypotheses grow, link by link. `wishes` are constants of unknown sign."""

    def __init__(self, goal: Goal, prover: Searcher, otherwise: Otherwise) -> None:
        self.goal, self.prover, self.otherwise = goal, prover, otherwise
        self.links: list[Link] = []
        self.wishes: dict[Term, None] = {}

    def around(self, proof: Proof) -> Proof:
        for link in reversed(self.links):
            proof = Proof(link.rule, link.arguments, (*link.sides, proof))
        return proof

    def show(self, goal: Goal) -> Proof | None:
        if set(conjuncts(goal.claim)) <= set(goal.hypotheses):
            return Proof("assumption")
        if goal.claim.op == "and" and not goal.claim.scalar:
            parts = list(takewhile(bool, map(self.show, sides := premises(goal, "both"))))
            return (
                Proof("both", (), tuple(filter(None, parts))) if len(parts) == len(sides) else None
            )
        plain = Goal(tuple(h for h in goal.hypotheses if h.scalar), goal.claim)
        declared = any(h.op == "declare" for h in goal.hypotheses)
        if plain.scalar and not declared:
            proof = self.prover.prove(plain, 3)
            return proof and Proof("keep", (plain.hypotheses,), (proof,))
        with work_limit(work_left() / 2):
            return self.otherwise(goal)
        return None

    def add(self, rule: str, *arguments: Argument) -> bool:
        try:
            *sides, rest = premises(self.goal, rule, *arguments)
        except RejectedError:
            return False
        proofs = []
        for side in sides:
            if (proof := self.show(side)) is None:
                return False
            proofs.append(proof)
        self.links.append(Link(rule, arguments, tuple(proofs)))
        self.goal = rest
        return True

    def expanded(
        self, subject: Term, attempt: Callable[[Arithmetic], _Found]
    ) -> Expanded[_Found] | None:
        """Deeper and deeper, and with each sign that was missed proved on the way."""
        for depth in _DEPTHS:
            for _ in range(_ROUNDS_OF_SIGNS):
                spend(depth * (2 + subject.size / 4))
                try:
                    math = arithmetic_of(self.goal, subject, depth)
                except RejectedError:
                    return None
                with suppress(RejectedError, ValueError):
                    return Expanded(attempt(math), depth)
                if not sum(map(self._establish, list(math.wishes)[:8])):
                    break
        return None

    def _establish(self, wish: Term) -> bool:
        if wish in self.wishes or not wish.free <= self.goal.names:
            return False
        self.wishes[wish] = None
        plain = Goal(tuple(h for h in self.goal.hypotheses if h.scalar), call("eq", wish, wish))
        view = self.prover.view(plain)
        seen = view.seen_sign(wish) - {0}
        sign = call({1: "gt", -1: "lt", 0: "eq"}[sum(seen)], wish, 0)
        if len(seen) < 2 and not view.fails(sign) and self.add("have", sign):
            del self.wishes[wish]
            return True
        return False

    def limit(self, limit: Term) -> bool:
        s = large_name(self.goal, limit)
        for same in (None, in_closed_form(limit.args[0], limit.name)):
            if same is limit.args[0]:
                break
            bodies = approaches(limit.with_args((same or limit.args[0], limit.args[1])), s)
            found = self.expanded(
                bodies[0],
                lambda math: [limit_of(math, body, s) for body in bodies],  # noqa: B023
            )
            for start in self._starts(limit) if found else ():
                if found and self.add("by_expansion", limit, found.depth, start, same or 0):
                    return True
        return False

    def _starts(self, term: Term) -> Iterator[Term]:
        """From there on, the body should be defined."""
        lows = (part.args[1] for part in subterms(term) if part.op in ("sum", "series", "prod"))
        fixed = [low for low in lows if low.free and low.free <= self.goal.names - {term.name}]
        yield from (call("max", start, *fixed) if fixed else start for start in _STARTS)

    def series(self, series: Term) -> None:
        """Its value if the partial sums have a closed form, and else that it converges."""
        s = large_name(self.goal, series)
        if closed := closed_sum(bind("sum", series.name, *series.args, s)):
            limit = bind("limit", s.name, closed, INFINITY)
            if self.limit(limit) and self.add("partial_sums", series, limit, series.args[1]):
                return
        if call("finite", series) not in self.goal.hypotheses:
            found = self.expanded(series, lambda math: Expander(math, s.name).of(series))
            if found:
                self.add("converges", series, found.depth)
        for known in known_series(series):
            self.use(known)

    def enclose(self, term: Term) -> None:
        """An integral or a series with no names in it, by verified numerics."""
        spend(40 + 3 * term.size)
        with ctx.workprec(_BITS):
            value = enclose(term)
            slack = abs(value.mid()) * 2.0 ** (16 - _BITS) + value.rad() / 100 + 2.0**-_BITS
            low, high = as_fraction((value - slack).lower()), as_fraction((value + slack).upper())
        if low is not None and high is not None:
            self.add(numerics.enclosed.name, term, low, high, _BITS)

    def for_every_length(self, term: Term, above: bool) -> None:
        """A sum or a product of any length is bounded by its limit."""
        body, low, high = term.args
        first, function = rational(low), as_function(term)
        if first is None or not (above or term.op == "prod"):
            return
        if term.op == "sum":
            self.enclose(bind("series", term.name, body, low))
            self.use(Recognised("sum_below_series", (function, low, high), None))
            return
        known = Context.of((call("ge", var(term.name), low),), body)
        step = known.value(body - 1 if above else 1 - body).term
        last = number(first + _WRITTEN_OUT)
        self.enclose(bind("series", term.name, step, last + 1))
        values = function, function.with_args((step, function.args[1])), low, last, high
        self.use(Recognised("rising_product" if above else "falling_product", values, None))

    def use(self, known: Recognised) -> None:
        if not self.add("use", known.lemma, known.values):
            return
        if (fact := self.goal.hypotheses[-1]).op == "implies":
            self.add("specialise", fact)
        if known.equation:
            self.in_the_limit(known.equation, (0, -known.shift))

    def in_the_limit(self, relation: Term, offsets: tuple[int, ...] = ()) -> bool:
        """The partial sums end at the same entry, or after equally many terms."""
        series = tuple(dict.fromkeys(t for t in _outermost(relation) if t.op == "series"))
        lows = [int(rational(term.args[1]) or 0) for term in series]
        lags = [_lag(term) for term in series]
        options = [tuple(lags[0] - lag for lag in lags), tuple(low - lows[0] for low in lows)]
        options = [offsets] if len(offsets) == len(series) else options
        start = call("max", _STARTS[1], *dict.fromkeys(term.args[1] for term in series))
        start = number(int(max(lows) + 3)) if not start.free else start
        return any(
            self.add("in_the_limit", relation, series, ends, start)
            for ends in dict.fromkeys(options)
        )


def _lag(series: Term) -> int:
    """The 1 of a series of `a[k + 1]`."""
    places = (part.args[1] for part in subterms(series.args[0]) if part.op == "index")
    sums = (place.args for place in places if place.op == "add" and len(place.args) == 2)
    return next((int(rational(by) or 0) for k, by in sums if k is var(series.name)), 0)


def proved_limit(
    assume: tuple[Term, ...], limit: Term, prover: Searcher
) -> tuple[Term, tuple[str, ...]] | None:
    """Its value, and what the kernel trusted in showing that."""
    facts = Facts(judge.contradiction_goal(Problem(assume, TRUE)), prover, lambda goal: None)
    if not facts.limit(limit):
        return None
    value = facts.goal.hypotheses[-1].args[1]
    problem = Problem(assume, call("eq", limit, value))
    proof = prove_with_limits(judge.main_goal(problem), prover, lambda goal: None)
    return (value, judge.judge_proof(problem, proof).trusts) if proof else None


def _is_number(term: Term) -> bool:
    return term.op in ("integral", "series") and not term.free and term.args[0].scalar


def _bounded_by_a_number(claim: Term) -> tuple[Term, bool] | None:
    """An explicit sum or product whose length alone is open, and whether its bound is above."""
    for side, term in enumerate(claim.args) if claim.op in ("le", "lt", "ge", "gt") else ():
        if term.op in ("sum", "prod") and term.args[0].scalar and not claim.args[1 - side].free:
            plain = term.args[0].free == {term.name} and term.args[2].free
            return (term, (claim.op[0] == "l") != side) if plain else None
    return None


def is_analytic(*formulas: Term) -> bool:
    """Whether they have something that this file knows more of than the operator search."""
    return any(
        part.op in _ENDLESS
        or _is_number(part)
        or _bounded_by_a_number(part)
        or (part.op == "sum" and any(t.op == "binomial" for t in subterms(part.args[0])))
        for part in subterms(*formulas)
    )


def _outermost(term: Term) -> Iterator[Term]:
    if term.op in _ENDLESS or (term.op == "sum" and is_analytic(term)):
        yield term
    elif term.op not in BINDERS:
        for arg in term.args:
            yield from _outermost(arg)


def prove_with_limits(goal: Goal, prover: Searcher, otherwise: Otherwise) -> Proof | None:
    """`otherwise` proves a goal in which limits and series are taken as they stand."""
    facts, seen = Facts(goal, prover, otherwise), set[Term]()
    for term in (part for f in (goal.claim, *goal.hypotheses) for part in _outermost(f)):
        if term not in seen and len(seen) < _MOST_TERMS:
            seen.add(term)
            if term.op == "limit":
                facts.limit(term)
            elif term.op == "series":
                facts.series(term)
            elif known := binomial_sum(term):
                facts.use(known)
    compared = (part for part in conjuncts(goal.claim) if part.op in ("le", "lt", "ge", "gt"))
    for term in [term for term in subterms(*compared) if _is_number(term)][:_MOST_TERMS]:
        facts.enclose(term)
    for term, above in filter(None, map(_bounded_by_a_number, conjuncts(goal.claim))):
        facts.for_every_length(term, above)
    # The value of a limit may be a series.
    for term in [part for h in facts.goal.hypotheses for part in _outermost(h)]:
        if (
            term.op == "series"
            and term not in seen
            and call("finite", term) not in facts.goal.hypotheses
        ):
            seen.add(term)
            facts.series(term)
    for part in conjuncts(goal.claim):
        endless = any(term.op == "series" for term in _outermost(part))
        if part.op in ("le", "ge", "eq") and endless and not facts.add("have", part):
            facts.in_the_limit(part)
    proof = facts.show(facts.goal) or otherwise(facts.goal)
    return proof and facts.around(proof)
