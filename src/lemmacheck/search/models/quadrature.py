"""Double-exponential quadrature of a batch of integrals, with an estimate of its error."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Array: TypeAlias = Any

_STEP = 1 / 12
_GRID = np.arange(-56, 57) * _STEP
_STRETCH = np.pi / 2 * np.sinh(_GRID)
_SLOPE = np.pi / 2 * np.cosh(_GRID) * _STEP
_LARGEST_END_SHARE = 1e-2


class Estimate(NamedTuple):
    value: Array
    error: Array
    converges: Array


def integrate(
    integrand: Callable[[Array], Array], low: Array, high: Array, kinks: list[Array], axes: int
) -> Estimate:
    """The nodes run along a new first axis, before the `axes` that the batch has."""
    stretch, slope = (np.reshape(a, (-1, *[1] * axes)) for a in (_STRETCH, _SLOPE))
    start, stop = np.minimum(low, high), np.maximum(low, high)
    left_open, right_open = np.all(np.isinf(start)), np.all(np.isinf(stop))
    inner = [np.clip(np.nan_to_num(kink), start, stop) for kink in kinks]
    inner += [np.float64(0)] if left_open and right_open else []
    points = np.sort(np.stack(np.broadcast_arrays(start, *inner, stop)), axis=0)
    terms: Array = 0.0
    for a, b in pairwise(points):
        if np.all(np.isinf(a)) or np.all(np.isinf(b)):
            reach = np.exp(stretch)
            nodes = b - reach if np.all(np.isinf(a)) else a + reach
            weights = reach * slope
        else:
            near = (b - a) / (1 + np.exp(2 * np.abs(stretch)))
            nodes = np.where(stretch < 0, a + near, b - near)
            weights = (b - a) / 2 * slope / np.cosh(stretch) ** 2
        values = integrand(nodes) * weights
        terms = terms + np.where((a < nodes) & (nodes < b) & ~np.isnan(values), values, 0)
    whole, size = terms.sum(axis=0), np.abs(terms).sum(axis=0)
    ends = np.abs(terms[0]) + np.abs(terms[-1]) + _last_terms(terms)
    error = np.abs(whole - 2 * terms[::2].sum(axis=0)) + ends / _STEP + 1e-13 * size
    converges = np.isfinite(whole) & (ends <= _LARGEST_END_SHARE * _STEP * size)
    return Estimate(np.where(low <= high, whole, -whole), error, converges)


def _last_terms(terms: Array) -> Array:
    """Nodes that round to an end are dropped, so the last one that counts may lie further in."""
    used = terms != 0
    found: Array = 0.0
    for ordered, kept in ((terms, used), (terms[::-1], used[::-1])):
        first = np.argmax(kept, axis=0)[None]
        found = found + np.where(first[0] < 30, np.abs(np.take_along_axis(ordered, first, 0)[0]), 0)
    return found
