"""The geometry of a plot of two sides around a counterexample. A template draws it as SVG."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from flint import arb, ctx

from lemmacheck.derivation.result import Result
from lemmacheck.kernel.balls import Ball, ball
from lemmacheck.report.document.prose import value
from lemmacheck.report.html.curves import PRECISIONS, STEEPEST, Curves, Sample, curves_around
from lemmacheck.terms.tree import Term

WIDTH, HEIGHT = 440, 220
LEFT, RIGHT, TOP, BOTTOM = 66, 424, 10, 194
# A gap that is less than this share of the height gets a panel of its own.
_VISIBLE_GAP = 0.03
_LONGEST_TICK = 8


@dataclass(frozen=True)
class Series:
    """`kind` is left, right or gap. `marked` is its point at the counterexample."""

    kind: str
    path: str
    dots: tuple[tuple[float, float], ...]
    marked: tuple[float, float] | None


@dataclass(frozen=True)
class Panel:
    x_ticks: tuple[tuple[float, str], ...]
    y_ticks: tuple[tuple[float, str], ...]
    # Each is `fails` or `outside`, with its left edge and its width.
    bands: tuple[tuple[str, float, float], ...]
    series: tuple[Series, ...]


@dataclass(frozen=True)
class Plot:
    """With no variable, the two sides are two bars. `shifted` axes count from the witness."""

    panels: tuple[Panel, ...]
    variable: str = ""
    shifted: bool = False


def _tick_text(tick: Ball) -> str:
    if tick.contains(0):
        return "0"
    mantissa, _, exponent = tick.str(12, radius=False).partition("e")
    if abs(int(exponent or 0)) < 300:
        mantissa, _, exponent = f"{float(tick):.10g}".partition("e")
        if len(mantissa.partition(".")[0]) > 6:
            mantissa, _, exponent = f"{float(tick):.9e}".partition("e")
    mantissa = re.sub(r"\.0*$|(\.\d*?[1-9])0+$", r"\1", mantissa)
    return (mantissa + (f"e{int(exponent)}" if exponent else "")).replace("-", "−")


class _Axis:
    def __init__(self, low: Ball, high: Ball, start: float, end: float) -> None:
        if not high > low:
            margin = arb(1) if low.contains(0) else abs(low) / 2
            low, high = low - margin, high + margin
        self.low, self.span, self.start, self.end = low.mid(), (high - low).mid(), start, end

    def at(self, value: Ball) -> float:
        share = min(3.0, max(-2.0, float(((value - self.low) / self.span).mid())))
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, whole: bool = False) -> tuple[tuple[float, str], ...]:
        """At 1, 2 or 5 times a power of ten."""
        unit = arb(10) ** ((self.span / 5).log() / arb(10).log()).mid().floor()
        step = next((unit * k for k in (1, 2, 5) if unit * k * 6 >= self.span), unit * 10)
        step = step.max(arb(1)) if whole else step
        first = (self.low / step).mid().floor()
        places = [(self.at(tick), tick) for tick in ((first + k) * step for k in range(9))]
        low, high = sorted((self.start, self.end))
        return tuple((at, _tick_text(tick)) for at, tick in places if low <= at <= high)

    def is_legible(self) -> bool:
        labels = [label for _, label in self.ticks()]
        digits = [len(label.partition("e")[0]) for label in labels]
        return len(set(labels)) == len(labels) > 1 and max(digits) <= _LONGEST_TICK


def _is_drawable(value: Ball) -> bool:
    return bool(value.is_finite() and (value.contains(0) or abs(abs(value).log()) < 10**9))


def _vertical(values: Sequence[Ball], required: Sequence[Ball]) -> _Axis:
    """It holds the required values, and the others but for a pole's few huge ones."""
    ordered = sorted(v.mid() for v in (*values, *required) if _is_drawable(v)) or [arb(0)]
    needed = [arb(0) if v.contains(0) else v.mid() for v in required if _is_drawable(v)]
    cut = len(ordered) // 8
    low, high = min([ordered[cut], *needed]), max([ordered[-1 - cut], *needed])
    low, high = max(ordered[0], (2 * low - high).mid()), min(ordered[-1], (2 * high - low).mid())
    reach = (STEEPEST * max(map(abs, needed), default=arb(0))).mid()
    if reach > 0 and not required[0].overlaps(required[1]):
        low, high = max(low, -reach), min(high, reach)
    margin = (high - low) / 12
    return _Axis(low - margin, high + margin, BOTTOM, TOP)


def _series(
    kind: str, xs: Sequence[float], values: Sequence[Ball], marked: int, y: _Axis, dots: bool
) -> Series:
    points = [(x, y.at(v)) if _is_drawable(v) else None for x, v in zip(xs, values, strict=True)]
    moves, before = [], None
    for point in points:
        if point is not None:
            # A leap from beyond one edge to beyond the other is a pole.
            joined = before is not None and abs(point[1] - before[1]) < HEIGHT
            moves.append(f"{'L' if joined else 'M'}{point[0]} {point[1]}")
        before = point
    drawn = tuple(point for point in points if point) if dots else ()
    return Series(kind, "".join(moves), drawn, points[marked])


def _bands(xs: Sequence[float], samples: Sequence[Sample]) -> Iterator[tuple[str, float, float]]:
    half = (xs[1] - xs[0]) / 2
    kinds = ["outside" if not s.allowed else "" if s.holds else "fails" for s in samples]
    for kind, run in groupby(zip(kinds, xs, strict=True), lambda pair: pair[0]):
        places = [x for _, x in run]
        start, end = max(LEFT, places[0] - half), min(RIGHT, places[-1] + half)
        if kind:
            yield kind, round(start, 1), round(end - start, 1)


def _trimmed(samples: Sequence[Sample]) -> Sequence[Sample]:
    """With only a narrow strip outside the hypotheses at each end."""
    inside = [at for at, s in enumerate(samples) if s.allowed or at == len(samples) // 2]
    strip = 1 + (inside[-1] - inside[0]) // 8
    return samples[max(0, inside[0] - strip) : inside[-1] + strip + 1]


def _plot_of(curves: Curves) -> Plot:
    samples = _trimmed(curves.samples)
    at = samples.index(witness := curves.samples[len(curves.samples) // 2])
    low, high = samples[0].offset, samples[-1].offset
    x = _Axis(curves.centre + low, curves.centre + high, LEFT, RIGHT)
    shifted = not x.is_legible()
    x = _Axis(low, high, LEFT, RIGHT) if shifted else x
    xs = [round(LEFT + (RIGHT - LEFT) * k / (len(samples) - 1), 1) for k in range(len(samples))]

    def panel(**series: list[Ball]) -> tuple[Panel, _Axis]:
        lists = series.values()
        seen = [v for values in lists for v, s in zip(values, samples, strict=True) if s.allowed]
        required = [values[at] for values in lists]
        y = _vertical(seen, [*required, arb(0)] if "gap" in series else required)
        drawn = tuple(_series(k, xs, values, at, y, curves.whole) for k, values in series.items())
        return Panel(x.ticks(curves.whole), y.ticks(), tuple(_bands(xs, samples)), drawn), y

    sides, y = panel(left=[s.left for s in samples], right=[s.right for s in samples])
    gap = witness.left - witness.right
    panels = [sides] if y.is_legible() or not gap.is_finite() else []
    if not panels or (gap.is_finite() and abs(gap) < _VISIBLE_GAP * y.span):
        panels.append(panel(gap=[s.left - s.right for s in samples])[0])
    return Plot(tuple(panels), curves.variable, shifted)


def _bars(sides: Sequence[str]) -> Plot | None:
    terms = [value(text) for text in sides]
    heights = [ball(t) for t in terms if isinstance(t, Term) and t.scalar and not t.free]
    if len(heights) != 2 or not all(map(_is_drawable, heights)):
        return None
    y = _vertical([], [arb(0), *heights])
    xs = [math.floor(LEFT + (RIGHT - LEFT) * share) for share in (0.3, 0.7)]
    series = tuple(
        Series(f"{kind} bar", f"M{x} {y.at(arb(0))}V{y.at(height)}", (), (x, y.at(height)))
        for kind, x, height in zip(("left", "right"), xs, heights, strict=True)
    )
    return Plot((Panel(((xs[0], "left side"), (xs[1], "right side")), y.ticks(), (), series),))


def plot_around(result: Result) -> Plot | None:
    """None if there is nothing to draw: no variable can move and a side is not a number."""
    judgement = result._outcome.judgement if result._outcome else None
    if judgement is None or result._problem is None:
        return None
    curves = curves_around(result._problem, judgement)
    with ctx.workprec(curves.precision if curves else PRECISIONS[1]):
        return _plot_of(curves) if curves else _bars(judgement.sides or ())
