"""Says where a climb ended: each variable at an exact value, or tending to a limit."""

import math
import random

from flint import arb

from lemmacheck.kernel.balls import Ball, as_fraction, ball
from lemmacheck.search.best.climb import Climb
from lemmacheck.search.best.forms import recognised
from lemmacheck.search.best.guess import Limit, Place
from lemmacheck.search.best.program import Program
from lemmacheck.search.best.region import Axis, End
from lemmacheck.syntax.printer import show
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import INFINITY, ONE, TWO, ZERO, Term, call, number, rewrite, substitute

_PLAIN_VALUES = (ONE, ZERO, TWO, ONE / TWO, -ONE)
_FAR = (45.0, 1e3, 1e40)
_SLACK = 1e-15


def folded(term: Term) -> Term:
    """With its rational parts worked out."""
    return rewrite(term, lambda node: node if (q := rational(node)) is None else number(q))


class Locator:
    """Fixes the variables one by one, keeping only what leaves the edge where it is."""

    def __init__(self, climb: Climb, chance: random.Random) -> None:
        self.climb = climb
        self._chance = chance
        self._exact: dict[str, Term] = {}
        self._limits: dict[str, Limit] = {}

    def place(self) -> Place:
        axes = self.climb.landscape.region.axes
        for index, axis in enumerate(axes):
            self._locate(index, axis)
        point = self._point()
        words = sorted(self._in_words(axis.name, point.get(axis.name)) for axis in axes)
        return Place(self.climb.coordinates, self._exact, self._limits, tuple(words))

    def _in_words(self, name: str, value: Ball | None) -> str:
        if name in self._exact:
            term = self._exact[name]
            short = None if term.free or term.size < 4 else recognised(ball(term), 18, [term])
            return f"{name} = {show(short if short and short.size < term.size else term)}"
        if name in self._limits:
            return f"{name} -> {show(self._limits[name].target)}"
        return f"{name} ~ {'?' if value is None else value.mid().str(8, radius=False)}"

    def _point(self) -> dict[str, Ball]:
        climb = self.climb
        return climb.landscape.point(climb.coordinates, climb.low, climb.pins) or {}

    def _short_of_edge(self, slack: float = _SLACK) -> Ball:
        edge = self.climb.edge()
        return (edge - self.climb.sign * slack * abs(edge).max(arb(1e-6))).mid()

    def _adopt(self, coordinates: tuple[float, ...], pins: dict[str, Program]) -> bool:
        climb, value = self.climb, self._short_of_edge()
        if climb.landscape.failure(coordinates, value, pins) is None:
            return False
        self.climb = Climb(climb.landscape, coordinates, value, climb.anchor, pins)
        return True

    def _pin(self, name: str, term: Term) -> bool:
        if not self._adopt(self.climb.coordinates, {**self.climb.pins, name: Program(term)}):
            return False
        self._exact[name] = folded(substitute(term, self._exact))
        return True

    def _pin_and_climb(self, name: str, term: Term) -> bool:
        """On a ray of extremes, one variable can be anything if the others follow it."""
        climb, pins = self.climb, {**self.climb.pins, name: Program(term)}
        start, region = self._short_of_edge(0.3), climb.landscape.region
        draws = (region.draw(self._chance) for _ in range(100))
        found = next((u for u in draws if climb.landscape.failure(u, start, pins)), None)
        if found is None:
            return False
        again = Climb(climb.landscape, found, start, climb.anchor, pins)
        again.scatter(self._chance, 40)
        again.polish(self._chance)
        # At a kink the climb is less exact, until the other variables are pinned too.
        if not again.fails(again.coordinates, self._short_of_edge(1e-10)):
            return False
        self.climb = again
        self._exact[name] = term
        return True

    def _locate(self, index: int, axis: Axis) -> None:
        name, point = axis.name, self._point()
        if not point:
            return
        ends = (None, None) if axis.forced else axis.range(point) or (None, None)
        if axis.forced and any(self._pin(name, root.term) for root in axis.roots(point)):
            return
        coordinate = self.climb.coordinates[index]
        bounds = [
            call(rounding, end.term) if axis.integer and end.term.free else end.term
            for end, rounding in zip(ends, ("ceil", "floor"), strict=True)
            if end
        ][:: -1 if coordinate > 0 else 1]
        # An integer that is tied to the parameter is better known by its value.
        writable = abs(point[name]) < 1e15
        bounds = [term for term in bounds if not (axis.integer and term.free and writable)]
        if any(self._pin(name, term) for term in (*bounds, *_PLAIN_VALUES)):
            return
        if axis.integer and writable and not self._runs_on(index):
            self._pin(name, number(round(as_fraction(point[name]) or 0)))
        if name in self._exact:
            return
        plain = (t for t in _PLAIN_VALUES if axis.admits({**point, name: ball(t)}))
        first = next(plain, None) if index + 1 < len(self.climb.coordinates) else None
        if (first and self._pin_and_climb(name, first)) or self._run_off(index, name, ends):
            return
        value = point[name]
        nearest = _nearest_simple(value)
        if nearest is not None and not self._pin(name, nearest) and not axis.integer:
            side = 1 if value > ball(nearest) else -1
            self._limits[name] = Limit(nearest, side)
            # A coordinate resolves too few digits to get this near.
            beside = Program(nearest + side * ONE / 10**30)
            self._adopt(self.climb.coordinates, {**self.climb.pins, name: beside})

    def _runs_on(self, index: int) -> bool:
        """Whether the edge stays as the variable grows for ever."""
        now, climb = self.climb.coordinates, self.climb
        far = (*now[:index], _FAR[0], *now[index + 1 :])
        return now[index] > 0 and climb.fails(far, self._short_of_edge())

    def _run_off(self, index: int, name: str, ends: tuple[End | None, End | None]) -> bool:
        """Whether the variable tends to an end of its range."""
        now = self.climb.coordinates
        way = int(math.copysign(1, now[index]))
        for distance in _FAR:
            far = way * max(distance, abs(now[index]) if math.isfinite(now[index]) else 0)
            if self._adopt((*now[:index], far, *now[index + 1 :]), self.climb.pins):
                end = ends[way > 0]
                endless = INFINITY if way > 0 else -INFINITY
                target = folded(substitute(end.term, self._exact)) if end else endless
                self._limits[name] = Limit(target, -way)
                return True
        return False


def _nearest_simple(value: Ball) -> Term | None:
    exact = as_fraction(value)
    if exact is not None and abs(value - round(exact)) < 1e-7:
        return number(round(exact))
    # The edge is flat at a smooth extreme, which so has only half its digits.
    return None if exact is None else recognised(value, 10)
