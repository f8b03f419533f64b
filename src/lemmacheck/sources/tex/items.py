"""The nodes of a display, each with its row and column, and whether it is inside brackets."""

from dataclasses import dataclass, replace
from itertools import takewhile

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.brackets import CLOSINGS, OPENINGS, depths
from lemmacheck.syntax.latex.nodes import Node, Nodes, has

CHAINING = frozenset({*known.ALL_RELATIONS, *known.ARROWS})
OPERATING = CHAINING | known.INFIXES
SEPARATORS = {*known.LAYOUT, *known.PUNCTUATION, ":"}
QUANTIFIERS = (r"\forall", r"\exists")
_TRANSITIVE = ("=", "<", ">", r"\le", r"\ge")
_SPOKEN_ARROWS = {"implies": r"\implies", "iff": r"\iff", "if and only if": r"\iff"}


@dataclass(frozen=True)
class Item:
    """A node, with where it stands. Only those outside all brackets are `outer`."""

    node: Node
    row: int
    column: int
    outer: bool

    @property
    def symbol(self) -> str:
        return self.node.symbol if self.outer else ""


def _paired(nodes: Nodes) -> tuple[set[int], bool]:
    """The indices that are inside a pair of brackets, and whether every bracket has a partner."""
    spans: list[tuple[int, int]] = []
    waiting: list[int] = []
    balanced = True
    for index, node in enumerate(nodes):
        if waiting and _ends_cases(nodes, waiting[-1], index):
            spans.append((waiting.pop(), index - 1))
        if node.symbol in OPENINGS:
            waiting.append(index)
        elif node.symbol in CLOSINGS and waiting:
            start = waiting.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, index))
        elif node.symbol in CLOSINGS:
            balanced = False
    if waiting and _ends_cases(nodes, waiting[-1], len(nodes)):
        spans.append((waiting.pop(), len(nodes) - 1))
    inside = {index for start, end in spans for index in range(start, end + 1)}
    return inside, balanced and not waiting


def _ends_cases(nodes: Nodes, brace: int, at: int) -> bool:
    """A brace down the left side of an environment ends with it."""
    ends = nodes[at - 1].symbol == r"\end" and not has(nodes[at : at + 1], (r"\}",))
    return ends and nodes[brace].symbol == r"\{" and has(nodes[brace : brace + 3], (r"\begin",))


def _starts_step(nodes: Nodes, at: int) -> bool:
    """Whether a row starts here, with a relation."""
    if nodes[at].symbol != "\\\\":
        return False
    solid = (node for node in nodes[at + 1 : at + 8] if node.symbol not in known.LAYOUT)
    return next((node for node in solid if node.kind != "label"), nodes[at]).symbol in CHAINING


def _is_stray(nodes: Nodes, at: int) -> bool:
    """Whether the bracket that is open at this place is no event, set or matrix."""
    depth = 0
    for index in range(at, -1, -1):
        depth += (nodes[index].symbol in CLOSINGS) - (nodes[index].symbol in OPENINGS)
        if depth < 0:
            before = {node.text for node in nodes[max(index - 2, 0) : index]}
            return nodes[index].symbol in ("(", "[") and before.isdisjoint((r"\P", "P", r"\ind"))
    return False


def _with_marks(items: list[Item]) -> list[Item]:
    """A comma or a full stop that may be a part of a formula must not cut it."""
    marked = list(items)
    for at in range(1, len(items) - 1):
        before, item, after = items[at - 1 : at + 2]
        if item.symbol == "," and _is_in_number(items, at):
            cause = "ambiguous: this comma may be inside a number; write {,} or a space after it"
            marked[at] = replace(item, node=Node("fault", cause, item.node.position))
        elif item.symbol == "." and all(map(_is_operand, (before, after))):
            if (
                _has_relation(items, at, -1)
                and _has_relation(items, at, 1)
                and not _is_tight(items, at)
            ):
                cause = r"ambiguous: this dot may end a formula or multiply; write \cdot or \quad"
                marked[at] = replace(item, node=Node("fault", cause, item.node.position))
            else:
                marked[at] = replace(item, node=replace(item.node, text=r"\cdot"))
    return marked


def _is_in_number(items: list[Item], at: int) -> bool:
    before, comma, after = (item.node for item in items[at - 1 : at + 2])
    listed = any(item.symbol in (",", r"\dots") for item in items[at + 2 : at + 3])
    listed = listed and any(item.symbol == r"\dots" for item in items[at : at + 8])
    return (
        before.kind == after.kind == "number"
        and after.position == comma.position + 1
        and not listed
    )


def _is_tight(items: list[Item], at: int) -> bool:
    return items[at + 1].node.position == items[at].node.position + 1


def _is_operand(item: Item) -> bool:
    wordy = item.node.kind in ("text", "tag", "label") or item.node.text in known.PROSE
    return not wordy and item.symbol not in (*SEPARATORS, *OPERATING, *QUANTIFIERS)


def _has_relation(items: list[Item], at: int, direction: int) -> bool:
    """On one side of a place, within its row."""
    while 0 <= (at := at + direction) < len(items) and items[at].symbol != "\\\\":
        if items[at].symbol in CHAINING:
            return True
    return False


def _first_after(nodes: Nodes, place: int) -> list[str]:
    """The nearest or the furthest symbol of a side, from its relation on."""
    side = list(takewhile(lambda node: node.symbol not in CHAINING, nodes))
    return [node.text for node in side if node.symbol not in known.LAYOUT][place:][:1]


def _without_elided_links(nodes: Nodes) -> Nodes:
    r"""`a \le \dots \le b` claims `a \le b`. Sides that start alike are the ends of a list."""
    elided = {
        at + step
        for at, (first, dots, second) in enumerate(zip(nodes, nodes[1:], nodes[2:], strict=False))
        if dots.symbol == r"\dots" and first.symbol == second.symbol and first.symbol in _TRANSITIVE
        if _first_after(nodes[:at][::-1], -1) != _first_after(nodes[at + 3 :], 0)
        for step in (0, 1)
    }
    outer = {at for at, depth in enumerate(depths(nodes)) if not depth} if elided else set()
    return [node for at, node in enumerate(nodes) if at not in elided or at not in outer]


def items_of(nodes: Nodes) -> list[Item]:
    nodes = _without_elided_links(nodes)
    first = next((node for node in nodes if node.kind not in ("label", "tag")), None)
    if first and first.symbol == r"\{" and not _paired(nodes)[1]:
        # A brace down the side of several formulas.
        rest = [node for node in nodes if node is not first]
        nodes = rest if _paired(rest)[1] else nodes
    inside, balanced = _paired(nodes)
    # A stray bracket is to cost only its own step: pair again within each.
    starts = [at for at in range(len(nodes)) if _starts_step(nodes, at)]
    if not balanced or any(_is_stray(nodes, at) for at in starts if at in inside):
        ends = starts or [at for at, node in enumerate(nodes) if node.symbol == "\\\\"]
        parts = zip([0, *ends], [*ends, len(nodes)], strict=True)
        inside = {start + at for start, end in parts for at in _paired(nodes[start:end])[0]}
    items, row, column = [], 0, 0
    for index, node in enumerate(nodes):
        if node.kind in ("text", "word") and node.text.strip() in _SPOKEN_ARROWS:
            node = Node("symbol", _SPOKEN_ARROWS[node.text.strip()], node.position)
        items.append(Item(node, row, column, index not in inside))
        row, column = (
            (row + 1, 0) if node.symbol == "\\\\" else (row, column + (node.symbol == "&"))
        )
    return _with_marks(items)
