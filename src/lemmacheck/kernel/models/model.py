"""A model: exact numbers, a finite distribution, and whole sequences, each named."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from lemmacheck.terms.tree import ONE, ZERO, Term

# The names by which a continuation refers to its indices.
INDEX_NAMES = ("i", "j", "k", "l")


@dataclass(frozen=True)
class Entry:
    """One number or vector, or one for each outcome.

    With `weights` the outcomes are the entry's own, independent of everything else in the model;
    without, they are the model's shared outcomes.
    """

    values: tuple[Term, ...]
    weights: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Table:
    """What a declared name stands for. A name that is no sequence has one entry, at `()`.

    `entries` fills a box of indices. `before` holds wherever the first index is below the box, and
    `after` everywhere else outside it. Both may be formulas in INDEX_NAMES; with weights, they
    give a fresh independent copy at each index.
    """

    entries: Mapping[tuple[int, ...], Entry]
    before: Entry = Entry((ZERO,))
    after: Entry = Entry((ZERO,))

    @cached_property
    def box(self) -> list[range]:
        return [range(min(axis), max(axis) + 1) for axis in zip(*self.entries, strict=True)]


@dataclass(frozen=True)
class Model:
    """`instances`: for the name that a `forall` of the claim binds, a value at which it fails."""

    numbers: Mapping[str, Term] = field(default_factory=dict)
    weights: tuple[Term, ...] = (ONE,)
    tables: Mapping[str, Table] = field(default_factory=dict)
    instances: Mapping[str, Term] = field(default_factory=dict)
