"""An exact counterexample near the place where the claim is hardest to satisfy."""

import math
from contextlib import suppress
from decimal import Decimal

from flint import ctx

from lemmacheck.kernel.balls import Ball, ball
from lemmacheck.kernel.proof import RejectedError
from lemmacheck.kernel.verdict import Judgement
from lemmacheck.kernel.witness import judge_point
from lemmacheck.search.best.climb import PRECISION, Landscape
from lemmacheck.search.best.guess import Place, decimal, with_value
from lemmacheck.search.best.place import folded
from lemmacheck.search.best.program import Program
from lemmacheck.search.best.region import Axis
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import Term, substitute

# A limit is approached no further than it must be, and digits are added only as needed.
_REACHES = (2, 4, 8, 12, 16, 20, 30, 45, 150, 1e3, 1e5, 1e7, 1e12)
_DIGITS = (1, 2, 4, 6, 9, 14, 24, 80)


def refute(problem: Problem, name: str, value: Term, place: Place) -> Judgement | None:
    """The kernel's judgement on the problem with `name` set to `value`, if a point shows it."""
    with ctx.workprec(PRECISION):
        landscape, size = Landscape(problem, name), ball(value)
        pins = {pinned: Program(term) for pinned, term in place.exact.items()}
        axes = landscape.region.axes
        for reach in _REACHES:
            coordinates = [
                math.copysign(reach, u) if abs(u) > reach and axis.name in place.limits else u
                for axis, u in zip(axes, place.coordinates, strict=True)
            ]
            values = landscape.point(coordinates, size, pins)
            if values is None or landscape.failure(coordinates, size, pins) is None:
                continue
            for digits in _DIGITS:
                point = {name: value}
                for axis in axes:
                    term = place.exact.get(axis.name) or _rounded(axis, values, digits)
                    point[axis.name] = folded(substitute(term, point)) if term.free else term
                del point[name]
                with suppress(RejectedError):
                    return judge_point(with_value(problem, name, value), point)
    return None


def _rounded(axis: Axis, values: dict[str, Ball], digits: int) -> Term:
    value = values[axis.name]
    if axis.forced:
        return next(root.term for root in axis.roots(values) if root.value.overlaps(value))
    if not abs(abs(value).max(1e-300).log()) < 1e15:
        return decimal(Decimal(0))
    return decimal(Decimal(value.mid().str(digits, radius=False)))
