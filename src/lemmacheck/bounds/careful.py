"""Point by point: each value and each hypothesis gets the cheapest arithmetic that settles it.

The order is doubles with an error estimate, intervals of doubles, intervals of long doubles, and
last exact arithmetic, once for each distinct point.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmacheck.bounds import rounding
from lemmacheck.bounds.arithmetic import POINTWISE
from lemmacheck.bounds.enclosures import INTERVALS, outwards
from lemmacheck.bounds.exact import holds, mp_value
from lemmacheck.bounds.inputs import exact
from lemmacheck.bounds.lowering import BeyondDoublesError, lower
from lemmacheck.bounds.program import generate
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.tree import RELATIONS, Term, call, substitute

Mask = NDArray[np.bool_]
_DOUBLE = np.finfo(np.float64)


@dataclass(frozen=True)
class Points:
    """Some of the points of a call. `rounded` has only the names that need it."""

    places: NDArray[np.intp]
    doubles: Mapping[str, NDArray[np.float64]]
    rounded: Mapping[str, Mask]
    given: Mapping[str, NDArray[Any]]
    # Whether a float means the digits that it prints as, so that 10*0.1 <= 1.
    decimal: bool = False

    def take(self, chosen: Mask) -> "Points":
        if chosen.all():
            return self
        rows = np.flatnonzero(chosen)
        doubles = {name: column[rows] for name, column in self.doubles.items()}
        rounded = {name: column[rows] for name, column in self.rounded.items()}
        return replace(self, places=self.places[rows], doubles=doubles, rounded=rounded)

    def each_distinct(self, term: Term, answer: Callable[[Term], Any]) -> list[Any]:
        """The answer for the term at each point."""
        names = sorted(term.free)
        columns = [self.given[name].flat[self.places] for name in names]

        @lru_cache(maxsize=None, typed=True)
        def at(*row: object) -> Any:
            values = {x: exact(value, self.decimal) for x, value in zip(names, row, strict=True)}
            return answer(substitute(term, values))

        return [at(*row) for _, *row in zip(self.places, *columns, strict=True)]


class _Estimate(NamedTuple):
    value: Any
    low: Any
    high: Any


_Tier = Callable[[Term, Points], _Estimate]
_NOTHING = _Estimate(*np.full(3, np.nan))


@lru_cache(maxsize=1024)
def _program(term: Term, kind: str | None) -> Callable[..., Any]:
    value, names = lower(term), sorted(term.free)
    if kind is None:
        return generate([value, rounding.error(value, 1)], names, POINTWISE).run
    return generate([value], names, INTERVALS[kind]).run


def _in_doubles(term: Term, points: Points) -> _Estimate:
    try:
        with np.errstate(all="raise"):
            value, error = _program(term, None)(*(points.doubles[x] for x in sorted(term.free)))
    except (FloatingPointError, BeyondDoublesError):
        return _NOTHING
    radius = np.where(error <= rounding.BUDGET, abs(value) * ((error + 2) * rounding.UNIT), np.nan)
    return _Estimate(value, value - radius, value + radius)


def _input_interval(name: str, points: Points, decimal: bool = False) -> tuple[Any, Any]:
    value = points.doubles[name]
    if name not in points.rounded and not decimal:
        return value, value
    inexact = points.rounded.get(name, False) | (decimal & (np.floor(value) != value))
    low, high = (np.where(inexact, end, value) for end in outwards(value, value))
    return low, high


def _in_intervals(kind: str, term: Term, points: Points) -> _Estimate:
    intervals = (_input_interval(name, points, points.decimal) for name in sorted(term.free))
    box = [(low.astype(kind), high.astype(kind)) for low, high in intervals]
    try:
        ((low, high),) = _program(term, kind)(*box)
    except BeyondDoublesError:
        return _NOTHING
    return _Estimate(low / 2 + high / 2, low, high)


_TIERS: list[_Tier] = [_in_doubles, *(partial(_in_intervals, kind) for kind in INTERVALS)]


def _sides(relation: Term, points: Points, tier: _Tier) -> Iterator[tuple[Any, Any]]:
    try:
        direct = rounding.compares_directly(*map(lower, relation.args))
    except BeyondDoublesError:
        direct = False
    for side in relation.args:
        if not direct:
            yield tier(side, points)[1:]
        elif (leaf := lower(side)).free:
            yield _input_interval(leaf.name, points)
        else:
            yield (np.float64(float(leaf.value)),) * 2


def _judge(formula: Term, points: Points, tier: _Tier) -> tuple[Any, Any]:
    """Where a formula surely holds, and where it surely fails."""
    op, args = formula.op, formula.args
    if op in RELATIONS:
        a, b = _sides(formula, points, tier)
        a, b = (b, a) if op in ("ge", "gt") else (a, b)
        if op in ("le", "ge"):
            return a[1] <= b[0], a[0] > b[1]
        if op in ("lt", "gt"):
            return a[1] < b[0], a[0] >= b[1]
        same, apart = (a[1] <= b[0]) & (b[1] <= a[0]), (a[1] < b[0]) | (b[1] < a[0])
        return (same, apart) if op == "eq" else (apart, same)
    if op == "integer":
        plain = args[0].op == "var"
        low, high = _input_interval(args[0].name, points) if plain else tier(args[0], points)[1:]
        return (low == high) & (np.floor(high) == high), np.floor(high) < low
    if op == "not":
        return _judge(args[0], points, tier)[::-1]
    if op == "implies":
        return _judge(call("or", call("not", args[0]), args[1]), points, tier)
    if op not in ("and", "or"):
        return np.bool_(op == "true"), np.bool_(op == "false")
    true, false = zip(*(_judge(arg, points, tier) for arg in args), strict=True)
    every, some = partial(reduce, np.logical_and), partial(reduce, np.logical_or)
    return (every(true), some(false)) if op == "and" else (some(true), every(false))


def _truth(formula: Term, points: Points) -> Mask:
    answers, unsure = np.zeros(len(points.places), bool), np.ones(len(points.places), bool)
    for tier in _TIERS:
        true, false = _judge(formula, points.take(unsure), tier)
        answers[unsure], unsure[unsure.copy()] = true, ~(true | false)
        if not unsure.any():
            return answers
    answers[unsure] = points.take(unsure).each_distinct(formula, holds)
    return answers


@np.errstate(all="ignore")
def satisfied(requirements: Sequence[Term], points: Points) -> Mask:
    """Where all the formulas hold. Each must be defined wherever those before it hold."""
    alive = np.ones(len(points.places), bool)
    for requirement in requirements:
        if alive.any():
            alive[alive.copy()] = _truth(requirement, points.take(alive))
    return alive


def _is_settled(estimate: _Estimate) -> Any:
    value, low, high = estimate
    close = np.isfinite(value) & (high - low <= 1.9 * rounding.TOLERANCE * abs(value))
    vanishes = np.maximum(abs(low), abs(high)) < np.longdouble(_DOUBLE.smallest_subnormal) / 2
    return close | vanishes


@np.errstate(all="ignore")
def values(term: Term, points: Points) -> NDArray[np.float64]:
    """The value at each point, or NaN where there is none."""
    answers, unsure = np.full(len(points.places), np.nan), np.ones(len(points.places), bool)
    for tier in _TIERS:
        estimate = tier(term, points.take(unsure))
        huge = (estimate.low > _DOUBLE.max) | (estimate.high < -_DOUBLE.max)
        settled = _is_settled(estimate) | huge
        answers[unsure] = np.where(settled, estimate.value, np.nan)
        unsure[unsure.copy()] = ~settled
        if tier is _in_doubles:
            unsure[unsure.copy()] = satisfied(conditions(term), points.take(unsure))
        if not unsure.any():
            return answers
    found = points.take(unsure).each_distinct(term, lambda closed: mp_value(closed, 53))
    answers[unsure] = [np.nan if value is None else float(value) for value in found]
    return answers
