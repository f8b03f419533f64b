"""Maps coordinates, any floats at all, to points that meet a list of hypotheses.

The variables are set in turn, each within the range that the earlier ones leave it. A coordinate
is the log of the distance from an end of that range, so an infinite one is the end itself
(and stands for 0 where the range has no end).
"""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from flint import arb

from lemmacheck.kernel.balls import Ball
from lemmacheck.kernel.calculus import derivative
from lemmacheck.kernel.normal import Context
from lemmacheck.search import solving
from lemmacheck.search.best.guess import is_affine
from lemmacheck.search.best.program import Program, Values
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import (
    RELATIONS,
    Term,
    call,
    conjuncts,
    var,
)

FARTHEST = 1e120
_WEAK = ("le", "ge", "eq")


class End(NamedTuple):
    value: Ball
    term: Term


def solutions(relation: Term, name: str) -> list[Term]:
    """The values of `name` at which the two sides of a relation may be equal."""
    left, right = relation.args
    return solving.solutions(left, right, name, lambda: Context.of((), relation))


def _implied(hypotheses: list[Term], name: str) -> Iterable[Term]:
    """That each lower bound on a name is below each upper one (Fourier-Motzkin)."""
    lows: list[Term] = []
    highs: list[Term] = []
    for hypothesis in hypotheses:
        if hypothesis.op in RELATIONS and hypothesis.op != "ne":
            left, right = hypothesis.args[:: -1 if hypothesis.op in ("ge", "gt") else 1]
            if is_affine(left - right, name) and (
                slope := rational(derivative(left - right, name))
            ):
                roots = solutions(hypothesis, name)
                highs += roots if slope > 0 or hypothesis.op == "eq" else []
                lows += roots if slope < 0 or hypothesis.op == "eq" else []
    pairs = (call("le", low, high) for low, high in product(lows, highs) if low is not high)
    return [pair for pair in pairs if pair.free and pair.size < 60][:8]


class Axis:
    """One variable, with the hypotheses in which it is the last to be set."""

    def __init__(self, name: str, hypotheses: list[Term]) -> None:
        self.name = name
        self.integer = call("integer", var(name)) in hypotheses
        self._hypotheses = hypotheses
        self._test = Program(*hypotheses)
        solved = {h: solutions(h, name) for h in hypotheses if h.op in RELATIONS}
        forced = next((roots for h, roots in solved.items() if h.op == "eq" and roots), None)
        self.forced = forced is not None
        self._roots = forced or list(dict.fromkeys(r for roots in solved.values() for r in roots))
        self._root_values = Program(*self._roots)
        self._bounds = Program(*(h for h, roots in solved.items() if roots and h.op != "ne"))
        self._constant = all(h.free == {name} for h, roots in solved.items() if roots)
        self._known_range = self._range({}) if self._constant and not forced else None

    def admits(self, values: Values) -> bool:
        """A tie, which balls cannot settle, counts for a weak relation and against a strict one."""
        answers = self._test(values)
        return all(
            answer or (answer is None and hypothesis.op in _WEAK)
            for answer, hypothesis in zip(answers, self._hypotheses, strict=True)
        )

    def roots(self, values: Values) -> list[End]:
        ends = map(End, self._root_values(values), self._roots)
        return sorted((end for end in ends if end.value.is_finite()), key=lambda e: e.value.mid())

    def range(self, values: Values) -> tuple[End | None, End | None] | None:
        """The hull of the values that the bounds allow. An end is None where it is infinite."""
        return self._known_range or self._range(values)

    def _range(self, values: Values) -> tuple[End | None, End | None] | None:
        segments = list(pairwise([None, *self.roots(values), None]))
        allowed = [
            (low, high)
            for low, high in segments
            if not (low and high and not low.value < high.value)
            and all(self._bounds({**values, self.name: _within(low, high, 0.1)}))
        ]
        if allowed:
            return allowed[0][0], allowed[-1][1]
        touching = (pair for pair in segments[1:-1] if not pair[0].value < pair[1].value)  # type: ignore[union-attr]
        return next(touching, None)

    def value(self, values: Values, coordinate: float) -> Ball | None:
        if self.forced:
            roots = self.roots(values)
            for root in reversed(roots) if coordinate >= 0 else roots:
                if self.admits({**values, self.name: root.value}):
                    return root.value
            return None
        ends = self.range(values)
        if ends is None:
            return None
        value = _within(*ends, coordinate)
        if not self.integer or not value.is_finite():
            return value
        nearest = (value.mid() + 0.5).floor().mid()
        steps = (nearest + step for step in (0, 1, -1))
        return next((step for step in steps if self.admits({**values, self.name: step})), None)


def _within(low: End | None, high: End | None, coordinate: float) -> Ball:
    if low and coordinate == -math.inf:
        return low.value
    if high and coordinate == math.inf:
        return high.value
    position = arb(coordinate if math.isfinite(coordinate) else 0)
    if low and high:
        share = (1 / (1 + abs(position).exp())).mid()
        width = (high.value - low.value) * share
        return low.value + width if coordinate < 0 else high.value - width
    if low:
        return low.value + position.exp().mid()
    return high.value - (-position).exp().mid() if high else position.sinh().mid()


class Region:
    """The values of the names in `given` come from the caller, and the rest from coordinates."""

    def __init__(self, hypotheses: Iterable[Term], names: Iterable[str], given: Sequence[str] = ()):
        stated = conjuncts(*hypotheses)
        left = list(conjuncts(*(part for h in stated for part in (*conditions(h), h))))

        def lateness(name: str) -> tuple[bool, int]:
            relations = [h for h in stated if h.op in RELATIONS and len(h.free - set(given)) > 1]
            solved_for = sum(var(name) in relation.args for relation in relations)
            return solved_for > 0 or call("integer", var(name)) not in stated, solved_for

        order = [*given, *sorted((name for name in names if name not in given), key=lateness)]
        axes: list[Axis] = []
        for name in reversed(order):
            own = [hypothesis for hypothesis in left if name in hypothesis.free]
            left = [hypothesis for hypothesis in left if name not in hypothesis.free]
            left = list(dict.fromkeys([*left, *_implied(own, name)]))
            axes.insert(0, Axis(name, own))
        self.given_axes, self.axes = axes[: len(given)], axes[len(given) :]

    def point(
        self,
        coordinates: Sequence[float],
        given: Values | None = None,
        pins: Mapping[str, Program] | None = None,
    ) -> dict[str, Ball] | None:
        """None if the hypotheses fail there. A name in `pins` takes its value from its program."""
        values = dict(given or {})
        for axis, coordinate in zip(self.axes, coordinates, strict=True):
            pin = pins.get(axis.name) if pins else None
            value = pin(values)[0] if pin else axis.value(values, coordinate)
            if value is None or not value.is_finite():
                return None
            values[axis.name] = value
            if not axis.admits(values):
                return None
        return values

    def draw(self, chance: random.Random, wild: bool = False) -> list[float]:
        """Random coordinates. Wild ones reach very near the ends, and very far away."""
        spread = chance.choice((1, 2, 5))

        def one() -> float:
            sign = chance.choice((-1, 1))
            if wild and chance.random() < 0.5:
                return sign * chance.choice((15, 45, 150, 1e3, 1e6, 1e40, FARTHEST))
            return sign * math.inf if chance.random() < 0.2 else chance.gauss(0, spread)

        return [one() for _ in self.axes]
