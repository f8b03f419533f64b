"""What must be measured of a dictionary, a matrix whose columns are atoms, to apply a bound."""

import math
from collections.abc import Iterator
from itertools import combinations, islice
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lemmacheck.terms.errors import InputError

Floats = NDArray[np.float64]

MAX_SUPPORTS = 2_000_000
_BATCH_ELEMENTS = 1 << 21
_EPSILON = float(np.finfo(float).eps)


def babel(dictionary: ArrayLike, k: int) -> float:
    """The largest sum of `|<d_i, d_j>|` over one atom `i` and `k` other atoms `j`.

    The atoms are the columns, and are not normalised. `k = 1` gives the coherence.
    """
    atoms = _array(dictionary, "the dictionary", dimensions=(2,))
    count = atoms.shape[1]
    if _count(k) >= count:
        raise InputError(f"k must be below the number of atoms, {count}; got {k}")
    largest = 0.0
    rows = max(1, _BATCH_ELEMENTS // count)
    for start in range(0, count if k else 0, rows):
        overlaps = np.abs(atoms[:, start : start + rows].T @ atoms)
        np.fill_diagonal(overlaps[:, start:], 0)
        largest = max(largest, np.partition(overlaps, -k, axis=1)[:, -k:].sum(axis=1).max())
    return float(largest)


def representation_error(
    dictionary: ArrayLike,
    signals: ArrayLike,
    *,
    k: int | None = None,
    lambda_: float | None = None,
    greedy: bool = False,
) -> float | Floats:
    """The least `norm(D a - x)` with at most `k` non-zero `a_i`, and `sum |a_i| <= lambda_`.

    Give either constraint or both. `signals` is one vector, or a matrix with a signal in each
    column. With `k` every support is tried; `greedy=True` tries only the one that orthogonal
    matching pursuit picks, which is fast and gives an upper bound.
    """
    atoms = _array(dictionary, "the dictionary", dimensions=(2,))
    given = _array(signals, "the signals", dimensions=(1, 2))
    if len(given) != len(atoms):
        raise InputError(
            f"the atoms have {len(atoms)} coordinates and the signals {len(given)}; "
            "both are columns, so transpose a matrix that holds them in rows"
        )
    if k is None and (lambda_ is None or greedy):
        raise InputError("give k, the number of atoms to use, or lambda_, the l1 radius")
    if lambda_ is not None and not (isinstance(lambda_, Real) and 0 <= lambda_ < math.inf):
        raise InputError(f"lambda_ must be a finite number, at least 0; got {lambda_!r}")
    columns = given.reshape(len(given), -1)
    size = atoms.shape[1] if k is None else min(_count(k), atoms.shape[1])
    if size == 0:
        errors = np.linalg.norm(columns, axis=0)
    elif greedy:
        chosen = ((atoms[:, _pursuit(atoms, x, size)], x[:, None]) for x in columns.T)
        errors = np.concatenate([_nearest(part[None], x, lambda_) for part, x in chosen])
    else:
        errors = np.full(columns.shape[1], np.inf)
        for parts in _subdictionaries(atoms, size, columns.shape[1]):
            errors = np.minimum(errors, _nearest(parts, columns, lambda_))
    return float(errors[0]) if given.ndim == 1 else errors


def _array(source: ArrayLike, what: str, dimensions: tuple[int, ...]) -> Floats:
    try:
        array = np.asarray(source)
        real = array.astype(float, casting="unsafe" if array.dtype == object else "same_kind")
    except (TypeError, ValueError):
        raise InputError(f"{what} must be an array of real numbers") from None
    if real.ndim not in dimensions or real.size == 0:
        shapes = "a matrix" if dimensions == (2,) else "a vector or a matrix"
        raise InputError(f"{what} must be {shapes}, and not empty; got shape {real.shape}")
    if not np.isfinite(real).all():
        raise InputError(f"NaN or infinity in {what}")
    return real


def _count(k: object) -> int:
    if not isinstance(k, Integral) or int(k) < 0:
        raise InputError(f"k must be an integer, at least 0; got {k!r}")
    return int(k)


def _subdictionaries(atoms: Floats, size: int, signals: int) -> Iterator[Floats]:
    """Every choice of `size` atoms, stacked in batches of bounded memory."""
    dimension, count = atoms.shape
    if math.comb(count, size) > MAX_SUPPORTS:
        raise InputError(
            f"there are over {MAX_SUPPORTS:,} ways to choose {size} of {count} atoms; "
            "pass greedy=True for an upper bound"
        )
    supports = combinations(range(count), size)
    batch = max(1, _BATCH_ELEMENTS // (dimension * (size + signals)))
    while chosen := list(islice(supports, batch)):
        yield atoms[:, chosen].transpose(1, 0, 2)


def _nearest(parts: Floats, columns: Floats, radius: float | None) -> Floats:
    """For each column, the least error among a stack of dictionaries, with no limit on sparsity."""
    if radius is None:
        errors = np.linalg.norm(_residuals(parts, columns), axis=1)
    else:
        hulls = (radius * np.hstack([part, -part]) for part in parts)
        errors = [[_least_norm(hull - x[:, None]) for x in columns.T] for hull in hulls]
    return np.asarray(np.min(errors, axis=0))


def _unit(atoms: Floats) -> Floats:
    """The same directions: a very short atom spans as much as a long one."""
    largest = np.abs(atoms).max(axis=-2, keepdims=True)
    scaled = atoms / np.where(largest > 0, largest, 1)
    return np.asarray(scaled / np.maximum(np.linalg.norm(scaled, axis=-2, keepdims=True), 1))


def _residuals(atoms: Floats, columns: Floats) -> Floats:
    """What is left of each column outside the span of the atoms, which may be dependent."""
    basis, weights, _ = np.linalg.svd(_unit(atoms), full_matrices=False)
    basis = basis * (weights > _EPSILON * max(atoms.shape[-2:]) * weights[..., :1])[..., None, :]
    return np.asarray(columns - basis @ (basis.swapaxes(-1, -2) @ columns))


def _pursuit(atoms: Floats, signal: Floats, size: int) -> list[int]:
    directions, residual = _unit(atoms), signal
    support: list[int] = []
    for _ in range(size):
        support.append(int(np.abs(residual @ directions).argmax()))
        residual = _residuals(atoms[:, support], signal)
    return support


def _least_norm(points: Floats) -> float:
    """The distance from 0 to the convex hull of the columns, by Wolfe's finite algorithm."""
    active = np.linalg.norm(points, axis=0).argmin(keepdims=True)
    weights, nearest = np.ones(1), points[:, active[0]]
    while True:
        active = np.append(active, (nearest @ points).argmin())
        weights = np.append(weights, 0.0)
        while (affine := _affine_weights(points[:, active])).min() < 0:
            # Move towards the affine minimiser until a weight reaches zero, and drop that point.
            falling = np.flatnonzero(affine < 0)
            steps = weights[falling] / (weights[falling] - affine[falling])
            weights = np.maximum(weights + steps.min() * (affine - weights), 0)
            kept = np.arange(len(active)) != falling[steps.argmin()]
            active, weights = active[kept], weights[kept]
        weights, nearer = affine, points[:, active] @ affine
        if nearer @ nearer >= nearest @ nearest:
            return float(np.linalg.norm(nearest))
        nearest = nearer


def _affine_weights(points: Floats) -> Floats:
    """Weights that sum to 1 and give the point of the affine hull nearest to 0."""
    rest = np.linalg.lstsq(points[:, 1:] - points[:, :1], -points[:, 0], rcond=None)[0]
    return np.append(1 - rest.sum(), rest)
