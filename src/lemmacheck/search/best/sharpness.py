"""Writes down, as problems to be proved, that a claim fails along a curve of points."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import chain, product, repeat

from lemmacheck.kernel.balls import Ball, exact_ball
from lemmacheck.search.best.guess import Limit, Place
from lemmacheck.search.best.place import folded
from lemmacheck.search.best.program import Program
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    call,
    conjunction,
    conjuncts,
    free_names,
    fresh_name,
    negation,
    number,
    substitute,
    var,
)

_SMALL = [Fraction(1, 10**power) for power in (0, 1, 3, 8, 20)]


def _times(factor: int, term: Term) -> Term:
    return term if factor == 1 else factor * term


def _is_endless(limit: Limit) -> bool:
    return limit.target in (INFINITY, -INFINITY)


def _approach(limit: Limit, large: Term, small: Term) -> Term:
    """A value that nears the limit as `large` grows and `small` shrinks."""
    if _is_endless(limit):
        return large if limit.side < 0 else -large
    if limit.target is ZERO:
        return small if limit.side > 0 else -small
    return limit.target + small if limit.side > 0 else limit.target - small


def curves(limits: Mapping[str, Limit], large: Term, small: Term) -> Iterator[dict[str, Term]]:
    """Ways for all the names to near their limits, at equal rates and at unequal ones."""
    for powers in product((1, 2), repeat=min(len(limits), 3)):
        if 1 in powers or not limits:
            padded = zip(limits.items(), chain(powers, repeat(1)), strict=False)
            yield {
                name: _approach(limit, *(t if power == 1 else t**power for t in (large, small)))
                for (name, limit), power in padded
            }


class Failures:
    """`failing` is the part of the claim that fails at the place, on the unsafe side."""

    def __init__(self, problem: Problem, name: str, place: Place, failing: Term) -> None:
        self.name = name
        self._place = place
        hypotheses = conjuncts(*problem.assume)
        self._integers = {h.args[0].name for h in hypotheses if h.op == "integer"}
        self._domain = tuple(h for h in hypotheses if h.free == {name})
        met = (h for h in hypotheses if h not in self._domain)
        self._shown = conjunction([*met, negation(failing)])
        self._fresh = var(fresh_name("t", problem.names))

    def _along(self, moving: Mapping[str, Term], value: Term) -> Term | None:
        """That the hypotheses hold and the claim fails, on the curve."""
        point = {**self._place.exact, **moving}
        if self._shown.free - {self.name} - set(point):
            return None
        claim = self._shown
        # A value may be written in terms of those that were set before it.
        for _ in point:
            claim = substitute(claim, point)
        claim = folded(substitute(claim, {self.name: value}))
        return conjunction(p for p in conjuncts(claim) if not _is_reflexive(p))

    def near(self, edge: Ball, sign: int) -> Iterator[Problem]:
        """Failures at values that tend to the edge, for which the parameter's name stands."""
        t, limits = self._fresh, self._place.limits
        outward = any(map(_is_endless, limits.values()))
        large, small = (t, ONE / t) if outward else (ONE / t, t)
        root = call("sqrt", small)
        gaps = [small, root, call("sqrt", root), ONE / call("log", large)]
        whole = [call("integer", t)] if outward and self._integers & set(limits) else []
        for gap, factor, reach in product(gaps, (1, 10, 1000), (10, 1000, 10**6)):
            offset = _times(factor, gap)
            value = var(self.name) - offset if sign > 0 else var(self.name) + offset
            near_enough = (call("gt", t, 0), call("le", t, number(Fraction(1, reach))))
            assume = (call("ge", t, reach), *whole) if outward else near_enough
            spots = [reach / share if outward else share / reach for share in _SMALL]
            points = [{t.name: exact_ball(spot), self.name: edge} for spot in spots]
            for curve in curves(self._place.limits, large, small):
                if (claim := self._along(curve, value)) and _seems_true(claim, points):
                    yield Problem(assume, claim)
                    return

    def everywhere(self, end: Term | None, values: list[Ball]) -> Iterator[Problem]:
        """A failure at every value. They get harder to find toward `end`, or else infinity."""
        value = var(self.name)
        closeness = value if end is None else ONE / (value if end is ZERO else value - end)
        integers = sorted(self._integers & set(self._place.limits))
        points = [{self.name: each} for each in values if abs(each) < 1e7]
        for rate, floor in product(range(4), (2, 100, 10**6)):
            size = closeness**2 + floor
            large = (size, size**2, call("exp", size), call("exp", call("exp", size)))[rate]
            for curve in curves(self._place.limits, large, ONE / large):
                rounded = curve | {name: call("ceil", curve[name]) for name in integers}
                tame = [point for point in points if rate < 3 or abs(point[self.name]) < 4]
                if (claim := self._along(rounded, value)) and _seems_true(claim, tame, lax=True):
                    yield self._beyond(curve, integers)
                    return

    def _beyond(self, curve: dict[str, Term], integers: list[str]) -> Problem:
        """An integer is any one that is far enough out, which is easier to prove than a ceiling."""
        taken = free_names(self._shown)
        stand_ins = {name: var(fresh_name(f"{name}_far", taken)) for name in integers}
        assume = list(self._domain)
        for name, far in stand_ins.items():
            relation = "ge" if self._place.limits[name].side < 0 else "le"
            assume += [call("integer", far), call(relation, far, curve[name])]
        claim = self._along(curve | stand_ins, var(self.name))
        assert claim is not None
        return Problem(tuple(assume), claim)


def _is_reflexive(formula: Term) -> bool:
    return formula.op in ("le", "ge", "eq") and formula.args[0] is formula.args[1]


def _seems_true(claim: Term, points: list[dict[str, Ball]], lax: bool = False) -> bool:
    """The failure, which comes last, must be seen; a hypothesis may be too close to call."""
    program = Program(*conjuncts(claim))
    answers = [program(point) for point in points]
    seen = [bool(answer) and answer[-1] for answer in answers]
    return not any(False in answer for answer in answers) and (any if lax else all)(seen)
