"""The rule that covers the hypotheses' ranges with boxes, on each of which intervals decide."""

from functools import lru_cache

from flint import arb, ctx

from lemmacheck.kernel import intervals
from lemmacheck.kernel.analysis import is_strict, margin
from lemmacheck.kernel.balls import Ball
from lemmacheck.kernel.calculus import derivative, smoothness
from lemmacheck.kernel.intervals import Interval, enclose
from lemmacheck.kernel.normal import Context
from lemmacheck.kernel.proof import Goal, require, rule
from lemmacheck.kernel.signs import OF_RELATION, sign_over
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.tree import RELATIONS, Term, conjunction, negation, var

Box = dict[str, Interval]
_DEEPEST = 120


def _holds(relation: Term, box: Box, done: dict[Term, Interval]) -> bool:
    """Whether it holds throughout the box, wherever it is defined."""
    if relation.op not in RELATIONS:
        return False
    values = enclose(relation.args[0] - relation.args[1], box, done)
    return sign_over(values) <= OF_RELATION[relation.op]


def _middle(values: Interval) -> Ball:
    """A point of the interval. A long or endless one is cut by orders of magnitude."""
    low, high = values
    if low < 0 < high and not high - low < 16:
        return arb(0)
    if low < 0 and high <= 0:
        return -_middle(Interval(-high, -low))
    if not high.is_finite():
        return (2 * low + 1 if low < 16 else low * low).upper()
    point = (low * high).sqrt() if low > 0 and high > 16 * low else (low + high) / 2
    return min(max(point.mid(), low), high)


class _Cover:
    def __init__(self, claim: Term, constraints: tuple[Term, ...], names: list[str]) -> None:
        self.claim, self.function = claim, margin(claim)
        self.escapes = [claim, *map(negation, constraints)]
        self.smooth = [c for name in names for c in smoothness(self.function, name)]
        self.defined = conditions(claim)

    def settle(self, box: Box) -> dict[str, Ball] | None:
        """None if the box is settled; else how much each side of it adds to the doubt."""
        done: dict[Term, Interval] = {}
        if any(_holds(escape, box, done) for escape in self.escapes):
            return None
        doubt = {name: high - low for name, (low, high) in box.items()}
        bounded = all(width.is_finite() for width in doubt.values())
        if not (bounded and all(_holds(c, box, done) for c in (*self.defined, *self.smooth))):
            return {}
        # The mean value form, about the corner that is lowest where the slope has a sign.
        centre, change = {}, Interval(arb(0), arb(0))
        for name, values in box.items():
            rate = enclose(derivative(self.function, name), box, done)
            point = values.low if rate.low >= 0 else values.high if rate.high <= 0 else None
            centre[name] = (
                intervals.around(_middle(values)) if point is None else Interval(point, point)
            )
            centre[name] = intervals.meet(centre[name], values)
            if point is None:
                step = intervals.add(values, intervals.negate(centre[name]))
                change = intervals.add(change, intervals.multiply(rate, step))
            doubt[name] = intervals.multiply(
                intervals.absolute(rate), intervals.around(doubt[name])
            ).high
        lowest = intervals.add(enclose(self.function, centre, {}), change).low
        return None if lowest > 0 or (lowest >= 0 and not is_strict(self.claim)) else doubt


@lru_cache(maxsize=64)
def _is_covered(goal: Goal, constraints: tuple[Term, ...], most_boxes: int) -> bool:
    names = sorted(goal.claim.free.union(*(constraint.free for constraint in constraints)))
    cover = _Cover(goal.claim, constraints, names)
    context = Context.of(goal.hypotheses, *map(var, names))
    stack = [({name: context.signs.range(context.value(var(name))) for name in names}, 0)]
    for _ in range(most_boxes):
        if not stack:
            break
        box, depth = stack.pop()
        doubt = cover.settle(box)
        if doubt is None:
            continue
        if depth > _DEEPEST or not names:
            return False
        name = (
            max(doubt, key=doubt.__getitem__)
            if doubt and depth % 4
            else names[depth // (4 if doubt else 1) % len(names)]
        )
        low, high = box[name]
        cut = _middle(box[name])
        stack += [
            (box | {name: half}, depth + 1) for half in (Interval(low, cut), Interval(cut, high))
        ]
    return not stack


@rule(
    "Interval arithmetic shows it on each of a set of boxes that cover the range.", trusts=("arb",)
)
def boxes(goal: Goal, constraints: tuple[Term, ...], most_boxes: int) -> list[Goal]:
    """A box is also settled where one of the `constraints`, which are hypotheses, fails."""
    require(set(constraints) <= set(goal.hypotheses), "a constraint is not a hypothesis")
    with ctx.workprec(128):
        require(_is_covered(goal, constraints, most_boxes), "intervals leave it open")
    return [goal.showing(conjunction(conditions(conjunction([goal.claim, *constraints]))))]
