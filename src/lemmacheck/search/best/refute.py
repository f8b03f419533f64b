"""An exact counterexample near the place where the claim is hardest to satisfy."""

from collections.abc import Iterator

from flint import ctx

from lemmacheck.kernel.balls import Ball, ball
from lemmacheck.kernel.verdict import Judgement
from lemmacheck.search.best.climb import PRECISION, Landscape
from lemmacheck.search.best.guess import Place, with_value
from lemmacheck.search.best.program import Program
from lemmacheck.search.best.region import Axis
from lemmacheck.search.best.sharpness import curves
from lemmacheck.search.numeric import exact
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import ONE, Term, number, substitute

# A limit is approached no further than it must be, and digits are added only as needed.
_REACHES = (1, 2, 3, 4, 5, 6, 7, 8, 10, 14, 20, 30, 60, 400, 10**4, 10**6, 10**8, 10**12)
_DIGITS = (1, 2, 4, 6, 9, 14, 24)


def refute(problem: Problem, name: str, value: Term, place: Place) -> Judgement | None:
    """The kernel's judgement on the problem with `name` set to `value`, if a point shows it."""
    there = with_value(problem, name, value)
    for draft in _drafts(problem, name, value, place):
        draft = {key: substitute(term, {name: value}) for key, term in draft.items()}
        if judgement := exact.confirm(there, draft):
            return judgement
    return None


def _drafts(problem: Problem, name: str, value: Term, place: Place) -> Iterator[exact.Draft]:
    with ctx.workprec(PRECISION):
        landscape, size = Landscape(problem, name), ball(value)
    for reach in _REACHES if place.limits else _REACHES[:1]:
        large = number(10) ** reach
        for curve in curves(place.limits, large, ONE / large):
            known = {**place.exact, **curve}
            with ctx.workprec(PRECISION):
                pins = {pinned: Program(term) for pinned, term in known.items()}
                values = landscape.point(place.coordinates, size, pins)
                if values is None or landscape.failure_at(values) is None:
                    continue
                axes = landscape.region.axes
                drafts = [
                    {a.name: known.get(a.name) or _rounded(a, values, digits) for a in axes}
                    for digits in (_DIGITS if len(known) < len(axes) else _DIGITS[:1])
                ]
            yield from drafts


def _rounded(axis: Axis, values: dict[str, Ball], digits: int) -> Term:
    value = values[axis.name]
    on_boundary = (root.term for root in axis.roots(values) if root.value.overlaps(value))
    return next(on_boundary, None) or exact.decimal(value, digits) or ONE
