"""The sizes of the models to try: small ones first, then ever larger ones at random."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import compress, count
from random import Random
from typing import TypeAlias

import numpy as np

from lemmacheck.kernel.models.definitions import Formulas
from lemmacheck.search.models.evaluation import ROUNDING, Program, slack
from lemmacheck.search.models.quadrature import Array
from lemmacheck.search.numeric.floats import pick
from lemmacheck.terms.inference import sizes_in
from lemmacheck.terms.rational import rational
from lemmacheck.terms.sizes import goes_beyond
from lemmacheck.terms.tree import RANGED, Term, call, conjunction, free_names, var

_COUNTS = (1, 2, 3, 4, 5, 6, 8, 12, 20, 40, 100, 300, 1000, 10_000, 100_000)
_FRACTIONS = [Fraction(text) for text in ("1/2", "3/2", "5/2", "1/10")]
_UNUSUAL: list[int | Fraction] = [0, -1, -2, *_FRACTIONS, 7, 9, 16, 64]
_DRAWS = 600
_MAX_DISJOINT = 20
# Outcomes, dimension, and which of the smallest sizes.
_OPENING = ((2, 1, 0), (2, 2, 1), (1, 1, 0), (3, 2, 2), (2, 3, 4), (2, 1, 1))
# For sets, functions and the like: outcomes, the size of everything, and the members of sets.
_GENERAL_OPENING = (
    (2, 2, 2),
    (2, 2, 2),
    (2, 1, 2),
    (4, 2, 3),
    (3, 1, 1),
    (3, 3, 3),
    (4, 1, 3),
    (2, 2, 3),
)
_LARGEST_DIMENSIONS = (4, 12, 64)
# The operators with an argument, from this place on, that must be known to unfold them.
_STEERED = {"index": 1, "series": 1, "range": 0, "entry": 1, "cell": 1, "column": 1, "basis": 0}
_STEERED |= {"matrix_power": 1, **dict.fromkeys(RANGED - {"integral"}, 1)}

Sizes: TypeAlias = tuple[tuple[str, Fraction], ...]


@dataclass(frozen=True)
class Shape:
    """`sizes`: the values of the names that set a limit or an index. `width`: the most entries
    shown along an index. `variant` seeds all the smaller choices; 0 makes the plainest.
    `disjoint`: each entry of a sequence lives on an outcome or a coordinate of its own.
    `members`: the most that a set has.
    """

    sizes: Sizes
    outcomes: int
    dimension: int
    width: int
    variant: int
    disjoint: bool = False
    members: int = 2


def leading_foralls(claim: Term) -> list[Term]:
    """The quantifiers that stand outermost, past any guard."""
    if claim.op in ("forall", "forall_real", "every"):
        return [claim, *leading_foralls(claim.args[0])]
    if claim.op in ("surely", "implies"):
        return leading_foralls(claim.args[-1])
    return []


def instance_name(forall: Term) -> str:
    return f"{forall.name}?"


def steering_names(formulas: Formulas) -> frozenset[str]:
    """The free names on which it depends what terms a sum has, or which entry is meant."""
    return frozenset[str]().union(*map(_steering, (*formulas.hypotheses, formulas.claim)))


@lru_cache(maxsize=4096)
def _steering(term: Term) -> frozenset[str]:
    if term.scalar:
        return frozenset()
    inner = frozenset[str]().union(*map(_steering, term.args))
    if term.op in _STEERED:
        inner |= free_names(*term.args[_STEERED[term.op] :])
    return inner & term.free


def _dimension_names(formulas: Formulas) -> frozenset[str]:
    sizes = [size for sort in formulas.sorts.values() for size in sort.kind.all_sizes() if size]
    sizes += [size for term in (*formulas.hypotheses, formulas.claim) for size in sizes_in(term)]
    return free_names(*sizes) & set(formulas.names)


class Shapes:
    def __init__(self, formulas: Formulas, random: Random) -> None:
        self.random = random
        self.sorts = formulas.sorts.values()
        self.may_be_disjoint = any(
            sort.sequence and (sort.vector or sort.random) and not sort.independent
            for sort in self.sorts
        )
        everything = (*formulas.hypotheses, formulas.claim)
        self.general = any(s.detail for s in self.sorts) or any(map(goes_beyond, everything))
        dimensions = _dimension_names(formulas)
        names = sorted((steering_names(formulas) | dimensions) - set(formulas.sorts))
        names += [instance_name(q) for q in leading_foralls(formulas.claim) if q.op == "forall"]
        own = conjunction(h for h in formulas.hypotheses if h.scalar and h.free <= set(names))
        written = frozenset[int]().union(*map(_numbers_in, everything))
        rows, table = _admissible_sizes(tuple(names), written, own, random.getrandbits(32))
        lengths = table[:, [place for place, name in enumerate(names) if name in dimensions]]
        fitting = ((lengths <= largest).all(axis=1) for largest in _LARGEST_DIMENSIONS)
        fit = next((fit for fit in fitting if fit.any()), np.zeros(len(rows), bool))
        self.sizes, self.table = list(compress(rows, fit.tolist())), table[fit]

    def small(self) -> Iterator[Shape]:
        if self.general and self.sizes:
            for turn, (outcomes, size, members) in enumerate(_GENERAL_OPENING):
                sizes = self.sizes[abs(self.table - size).sum(axis=1).argmin()]
                yield replace(self._shape(sizes, outcomes, 1, 8, turn), members=members)
            return
        for outcomes, dimension, rank in _OPENING if self.sizes else ():
            yield self._shape(self.sizes[min(rank, len(self.sizes) - 1)], outcomes, dimension, 8, 0)

    def extreme(self) -> Iterator[Shape]:
        """Disjoint supports, and constant sequences of every length: few unknowns, so cheap."""
        for sizes in self.sizes[:5] if self.may_be_disjoint else ():
            if 1 < _length(sizes) <= _MAX_DISJOINT:
                yield self._disjoint(sizes, 0, 0)
        longest = {_length(sizes): sizes for sizes in reversed(self.sizes)}
        for length in sorted(longest):
            if length > 3:
                yield self._shape(longest[length], 2, 1, 1, 0)

    def varied(self) -> Iterator[Shape]:
        choose = self.random.choice
        for turn in count() if self.sizes else ():
            sizes = choose(self.sizes[: choose([4, 4, 10, 25, len(self.sizes)])])
            outcomes = choose([2, 2, 2, 3, 3, 4] + ([1, 5, 6, 8] if turn > 8 else []))
            dimension = choose([1, 2, 2, 3, 3] + ([4, 5] if turn > 8 else []))
            width = choose([1, 2, 4, 8, 8] + ([24] if turn > 8 else []))
            variant = 1 + self.random.getrandbits(30)
            if self.may_be_disjoint and turn % 5 == 0 and 1 < _length(sizes) <= _MAX_DISJOINT:
                yield self._disjoint(sizes, choose([0, 1]), variant)
            else:
                members = choose([1, 2, 2, 3, 3, 4]) if self.general else 2
                shape = self._shape(sizes, outcomes, dimension, width, variant)
                yield replace(shape, members=members)

    def _disjoint(self, sizes: Sizes, spare: int, variant: int) -> Shape:
        length = _length(sizes)
        return replace(self._shape(sizes, length + spare, length, length, variant), disjoint=True)

    def smaller(self, shape: Shape) -> Iterator[Shape]:
        """Each differs from the shape in one respect; the boldest come first."""
        rank = self.sizes.index(shape.sizes)
        for lower in sorted({0, 1, rank // 4, rank // 2, 3 * rank // 4, rank - 1}):
            if 0 <= lower < rank:
                yield replace(shape, sizes=self.sizes[lower])
        yield from (replace(shape, outcomes=fewer) for fewer in range(1, shape.outcomes))
        yield from (replace(shape, dimension=fewer) for fewer in range(1, shape.dimension))
        if any(sort.kind.name == "set" for sort in self.sorts):
            yield from (replace(shape, members=fewer) for fewer in range(1, shape.members))
        if any(sort.sequence for sort in self.sorts) and shape.width > 1:
            yield replace(shape, width=1)

    def _shape(
        self,
        sizes: Sizes,
        outcomes: int,
        dimension: int,
        width: int,
        variant: int,
    ) -> Shape:
        """What the problem has no use for is left at its least."""
        return Shape(
            sizes,
            outcomes if any(sort.random for sort in self.sorts) else 1,
            dimension if not self.general and any(sort.vector for sort in self.sorts) else 1,
            width if any(sort.sequence for sort in self.sorts) else 1,
            variant,
        )


def _length(sizes: Sizes) -> int:
    return int(max((value for _, value in sizes), default=3))


@lru_cache(maxsize=10_000)
def _numbers_in(term: Term) -> frozenset[int]:
    """The integers on either side of each large number that is written."""
    value = None if term.free else rational(term)
    own = []
    if value is not None and 2 < abs(value) < 10**100:
        own = [math.floor(value), math.floor(value) + 1]
    return frozenset(own).union(*map(_numbers_in, term.args))


@lru_cache(maxsize=256)
def _admissible_sizes(
    names: tuple[str, ...], written: frozenset[int], own: Term, seed: int
) -> tuple[list[Sizes], Array]:
    """Values at which `own` holds, in rising order; and the same in doubles."""
    if not names:
        return [()], np.zeros((1, 0))
    values = list(dict.fromkeys([*_COUNTS, *sorted(written), *_UNUSUAL]))
    # Fractions are slow, so a row holds the ranks of its values.
    ranked = sorted(values)
    rank_of = {value: rank for rank, value in enumerate(ranked)}
    pool = [rank_of[value] for value in values]
    small = pool[:4] * 3 + pool[4:7] + [rank_of[0]]
    rows = np.repeat(np.array(pool)[:, None], len(names), axis=1)
    if len(names) > 1:
        draw, shape = np.random.default_rng(seed), (_DRAWS // 3, len(names))
        rows = np.vstack([rows, *(pick(draw, s, shape) for s in (small, small + pool, pool))])
    whole = [call("integer", var(name)) for name in names if name.endswith("?")]
    doubles = np.array(ranked, dtype=float)
    columns = dict(zip(names, doubles[rows].T, strict=True))
    (held,) = Program([slack(conjunction([own, *whole]))])(columns)
    kept = set(map(tuple, rows[held + np.zeros(len(rows)) > -ROUNDING].tolist()))
    unit = math.lcm(*(v.denominator for v in ranked))
    bulks = [int(unit * (max(v, -v) + 2 * (v <= 0) + v.denominator)) for v in ranked]
    rising = sorted(kept, key=lambda row: (sum(map(bulks.__getitem__, row)), row))
    exact = [*map(Fraction, ranked)]
    table = doubles[np.array(rising, int).reshape(-1, len(names))]
    return [tuple(zip(names, map(exact.__getitem__, row), strict=True)) for row in rising], table
