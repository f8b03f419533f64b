"""Turns a failing model of floats into one of small rationals that still fails."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from lemmacheck.search.models.population import Landscape
from lemmacheck.search.models.quadrature import Array

_SIMPLEST = [Fraction(text) for text in ("0", "1", "-1", "2", "1/2", "-2", "3", "-1/2", "1/4")]
_PASSES = 4
_SMALL_MODEL = 60


@lru_cache(maxsize=4096)
def _intricacy(value: Fraction) -> float:
    """About the length of the number, with noughts cheap."""
    top, bottom = (str(abs(part)) for part in value.as_integer_ratio())
    leading = math.log1p(int(top.rstrip("0") or 0)) + 1.1 * math.log(int(bottom.rstrip("0")))
    noughts = len(top + bottom) - len(top.rstrip("0") + bottom.rstrip("0"))
    return leading + 1.5 * noughts + 0.3 * (value < 0) if value else 0.0


def intricacy(values: Iterable[Fraction]) -> float:
    return sum(map(_intricacy, values))


@lru_cache(maxsize=1024)
def as_fraction(value: float) -> Fraction:
    near = Fraction(value).limit_denominator(1000)
    return near if abs(near - value) <= 1e-14 * abs(value) else Fraction(repr(float(value)))


@lru_cache(maxsize=1024)
def _simpler(value: Fraction) -> list[Fraction]:
    if value == 0:
        return []
    lead = math.floor(math.log10(abs(value)))
    units = [Fraction(1, part) for part in (1, 2, 3, 4, 5, 8)]
    units += [Fraction(10) ** (lead - digits) for digits in (-1, 0, 1, 2, 3, 4, 6, 9)]
    near = {unit * way(value / unit) for unit in units for way in (math.floor, math.ceil)}
    near |= {-value, value / 10, value * 10, *_SIMPLEST}
    return sorted(
        (x for x in near if _intricacy(x) < _intricacy(value)), key=lambda x: (_intricacy(x), x)
    )


def plainest(models: Array) -> Array:
    """The columns in order of how round their values already are."""
    rough = (models * 4 != np.round(models * 4)) * 5 + np.log1p(np.abs(models)) + 0.2 * (models < 0)
    return np.argsort(rough.sum(axis=0), kind="stable")


def rounded(
    landscape: Landscape, model: Array, undefined: bool, roughly: bool = False
) -> dict[str, Fraction]:
    """`roughly` rounds all the values at once, and none by itself."""
    values = [as_fraction(value) for value in model]

    def first_failing(options: Sequence[Array]) -> int | None:
        if not options:
            return None
        fails = landscape.standing(np.stack(options, 1)).fails(undefined)
        return int(np.argmax(fails)) if fails.any() else None

    weights = [bool(flag) for flag in landscape.weight[:, 0]]
    # A pass evaluates the whole model once for each value.
    passes = _PASSES if len(values) <= _SMALL_MODEL else 1
    for _ in range(passes if values else 0):
        former, wholes = list(values), _rescaled(values, weights)
        if (at := first_failing([np.array(whole, dtype=float) for whole in wholes])) is not None:
            values = wholes[at]
        if roughly:
            break
        point = np.array(values, dtype=float)
        for row in range(len(values)):
            changes = _changes(point, row, values[row])
            options = [np.where(signs, signs * float(new), point) for new, signs in changes]
            if (at := first_failing(options)) is not None:
                (new, signs), point = changes[at], options[at]
                for place in np.flatnonzero(signs):
                    values[place] = new if signs[place] > 0 else -new
        if values == former:
            break
    return dict(zip(landscape.names, values, strict=True))


def _rescaled(values: list[Fraction], weights: list[bool]) -> list[list[Fraction]]:
    """All the values rounded at once, as they are or in units of one of them."""
    units = sorted({abs(v) for v, weight in zip(values, weights, strict=True) if v and not weight})
    options = [
        [
            Fraction(round(float(v / (1 if weight else unit)) * parts), parts)
            or (v if weight else Fraction(0))
            for v, weight in zip(values, weights, strict=True)
        ]
        for unit in dict.fromkeys([Fraction(1), *units[:1], *units[-2:]])
        for parts in (1, 2, 4, 10, 100)
    ]
    return sorted((o for o in options if intricacy(o) < intricacy(values)), key=intricacy)


def _changes(point: Array, row: int, old: Fraction) -> list[tuple[Fraction, Array]]:
    """A simpler value, and its sign at each place: with all that are tied to it, or alone."""
    alone = (np.arange(len(point)) == row) * 1.0
    tied = (point == point[row]) * 1.0 - (point == -point[row])
    ways = [tied, alone] if np.count_nonzero(tied) > 1 else [alone]
    return [(new, signs) for new in _simpler(old) for signs in ways]
