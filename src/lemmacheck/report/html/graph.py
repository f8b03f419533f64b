"""Which result rests on which, in layers from left to right. A template draws it as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import fmean

NODE_WIDTH, NODE_HEIGHT = 124, 34
_COLUMN = NODE_WIDTH + 46
_GAP = 8
_LANE = 5
_SWEEPS = 6

# A result, or a place where the edges that leave it pass through a later layer.
_Slot = tuple[str, int]


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    path: str


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    # The top left corner of each result's box.
    nodes: Mapping[str, tuple[int, int]]
    edges: tuple[Edge, ...]


def drawings(uses: Mapping[str, Sequence[str]]) -> Iterator[Drawing]:
    """One for each connected group of two or more results. `uses` has no cycle."""
    group = {id: [id] for user, lemmas in uses.items() for id in (user, *lemmas)}
    for user, lemmas in uses.items():
        for lemma in lemmas:
            if group[lemma] is not group[user]:
                merged = group[user] + group[lemma]
                group.update(dict.fromkeys(merged, merged))
    for ids in dict.fromkeys(map(tuple, group.values())):
        if len(ids) > 1:
            yield _drawing({id: uses.get(id, ()) for id in ids})


def _layers(uses: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Each result stands after all that it uses, and as near as it can to its first user."""

    @cache
    def depth(id: str) -> int:
        return 1 + max(map(depth, uses[id]), default=-1)

    layers = {id: depth(id) for id in uses}
    for id in sorted(uses, key=depth, reverse=True):
        users = [layers[user] for user, lemmas in uses.items() if id in lemmas]
        layers[id] = min(users, default=layers[id] + 1) - 1
    return layers


def _drawing(uses: Mapping[str, Sequence[str]]) -> Drawing:
    layers = _layers(uses)
    routes = {
        (lemma, user): [
            *((lemma, k) for k in range(layers[lemma], layers[user])),
            (user, layers[user]),
        ]
        for user, lemmas in uses.items()
        for lemma in lemmas
    }
    neighbours: dict[_Slot, list[_Slot]] = {}
    for before, after in dict.fromkeys(p for route in routes.values() for p in pairwise(route)):
        neighbours.setdefault(before, []).append(after)
        neighbours.setdefault(after, []).append(before)
    columns = [[s for s in neighbours if s[1] == k] for k in range(max(layers.values()) + 1)]
    sizes = {(id, k): NODE_HEIGHT if layers[id] == k else _LANE for id, k in neighbours}
    middles = _placed(columns, neighbours, sizes)
    top = min(middles[slot] - sizes[slot] / 2 for slot in middles) - _GAP
    y = {slot: round(middle - top) for slot, middle in middles.items()}

    def path(route: list[_Slot]) -> str:
        pieces: list[str] = []
        for before, after in pairwise(route):
            start, end = before[1] * _COLUMN + NODE_WIDTH + 1, after[1] * _COLUMN
            bend = (start + end) // 2
            pieces.append(f"{'L' if pieces else 'M'}{start} {y[before]}")
            pieces.append(f"C{bend} {y[before]} {bend} {y[after]} {end - 4} {y[after]}h4")
        return "".join(pieces)

    return Drawing(
        (len(columns) - 1) * _COLUMN + NODE_WIDTH + 2,
        max(y.values()) + NODE_HEIGHT // 2 + _GAP,
        {id: (k * _COLUMN + 1, y[id, k] - NODE_HEIGHT // 2) for id, k in layers.items()},
        tuple(Edge(*ends, path(route)) for ends, route in routes.items()),
    )


def _placed(
    columns: list[list[_Slot]], neighbours: Mapping[_Slot, list[_Slot]], sizes: Mapping[_Slot, int]
) -> dict[_Slot, float]:
    """The height of each slot's middle: near the mean of its neighbours', with no overlap."""
    middles = {slot: 0.0 for column in columns for slot in column}
    for sweep in range(_SWEEPS):
        side = 1 if sweep % 2 == 0 else -1
        for column in columns[::-side]:
            wanted = {
                slot: fmean(
                    [middles[n] for n in neighbours[slot] if n[1] == slot[1] + side]
                    or [middles[n] for n in neighbours[slot]]
                )
                for slot in column
            }
            column.sort(key=wanted.__getitem__)
            middles.update(_spread(column, wanted, sizes))
    return middles


def _spread(
    column: list[_Slot], wanted: Mapping[_Slot, float], sizes: Mapping[_Slot, int]
) -> Iterator[tuple[_Slot, float]]:
    """Slots that would overlap move as one block, to where they are wanted on average."""
    offsets = [0.0]
    for above, below in pairwise(column):
        offsets.append(offsets[-1] + (sizes[above] + sizes[below]) / 2 + _GAP)
    blocks: list[list[float]] = []
    for slot, offset in zip(column, offsets, strict=True):
        blocks.append([wanted[slot] - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    shifts = (fmean(block) for block in blocks for _ in block)
    return ((s, shift + offset) for s, shift, offset in zip(column, shifts, offsets, strict=True))
