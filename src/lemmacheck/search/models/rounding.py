"""Turns a failing model of floats into one of small rationals that still fails."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

import numpy as np

from lemmacheck.search.models.population import Landscape
from lemmacheck.search.models.quadrature import Array

_SIMPLEST = [Fraction(text) for text in ("0", "1", "-1", "2", "1/2", "-2", "3", "-1/2", "1/4")]
_PASSES = 4


@lru_cache(maxsize=4096)
def _intricacy(value: Fraction) -> float:
    """About the length of the number, with noughts cheap."""
    top, bottom = (str(abs(part)) for part in value.as_integer_ratio())
    leading = math.log1p(int(top.rstrip("0") or 0)) + 1.1 * math.log(int(bottom.rstrip("0")))
    noughts = len(top + bottom) - len(top.rstrip("0") + bottom.rstrip("0"))
    return leading + 1.5 * noughts + 0.3 * (value < 0) if value else 0.0


def intricacy(values: Iterable[Fraction]) -> float:
    return sum(map(_intricacy, values))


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


def rounded(landscape: Landscape, model: Array, undefined: bool) -> dict[str, Fraction]:
    values = [as_fraction(value) for value in model]

    def first_failing(options: list[list[Fraction]]) -> list[Fraction] | None:
        if not options:
            return None
        fails = landscape.standing(np.array(options, dtype=float).T).fails(undefined)
        return options[int(np.argmax(fails))] if fails.any() else None

    weights = [bool(flag) for flag in landscape.weight[:, 0]]
    for _ in range(_PASSES if values else 0):
        former = values
        values = first_failing(_rescaled(values, weights)) or values
        for row in range(len(values)):
            values = first_failing(_changed(values, row)) or values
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


def _changed(values: list[Fraction], row: int) -> list[list[Fraction]]:
    """One value made simpler: with all that are tied to it, or alone."""
    old, options = values[row], []
    tied = sum(abs(value) == abs(old) for value in values) > 1
    for new in _simpler(old):
        if tied:
            options.append([new if v == old else -new if v == -old else v for v in values])
        options.append([*values[:row], new, *values[row + 1 :]])
    return options
