"""The shape of a formula as it is printed."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from lemmacheck.terms.errors import InputError

MAX_NESTING = 100

Kind: TypeAlias = Literal[
    "symbol",  # an operator, a relation or any other command
    "letter",  # an italic letter, by its plain name
    "word",  # an upright name
    "run",  # italic letters that look like a word
    "number",
    "text",  # prose, as written
    "tag",
    "label",
    "fault",  # why this cannot be read; it spoils only its own side of a relation
    "script",  # ^ or _, with its argument
    "accent",
    "command",  # \frac, \sqrt or \binom, with a group for each argument
    "group",  # braces or brackets
]


@dataclass(frozen=True, slots=True)
class Node:
    kind: Kind
    text: str
    position: int
    items: tuple["Node", ...] = ()
    closing: str = ""
    # Whether a word was set as the name of a function, which needs no brackets after it.
    applies: bool = False
    # What stands above or below a relation, as it was typed; the variable of a bar with limits.
    mark: str = ""

    @property
    def symbol(self) -> str:
        return self.text if self.kind == "symbol" else ""

    def encloses(self, *openings: str) -> bool:
        return self.kind == "group" and self.text in openings

    @property
    def is_bracket(self) -> bool:
        return self.kind == "group" and self.text + self.closing in ("()", "[]", r"\{\}")


Nodes: TypeAlias = Sequence[Node]


def refuse(cause: str, place: Node) -> InputError:
    """The caller knows the text that the position is in."""
    return InputError(cause, None, place.position)


def braced(items: Nodes, position: int) -> Node:
    return Node("group", "{", position, tuple(items), "}")


def descendants(nodes: Nodes) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.items:
            yield from descendants(node.items)


def split(nodes: Nodes, symbols: Container[str]) -> tuple[list[list[Node]], list[Node]]:
    """The pieces between the given symbols, and those symbols."""
    pieces: list[list[Node]] = [[]]
    separators: list[Node] = []
    for node in nodes:
        if node.symbol in symbols:
            separators.append(node)
            pieces.append([])
        else:
            pieces[-1].append(node)
    return pieces, separators


def has(nodes: Nodes, symbols: Container[str]) -> bool:
    return any(node.symbol in symbols for node in nodes)


def unbraced(nodes: Nodes) -> Nodes:
    while len(nodes) == 1 and nodes[0].encloses("{"):
        nodes = nodes[0].items
    return nodes


def spelled(nodes: Nodes) -> str:
    """One spelling for all the ways to type the same thing."""
    text = ""
    for node in nodes:
        inner = spelled(node.items) if node.items else ""
        if node.kind in ("fault", "tag", "label"):
            text += r" \dots" * (node.kind == "fault")
        elif node.kind == "script":
            text += node.text + (
                inner if inner.isalnum() and len(node.items) == 1 else f"{{{inner}}}"
            )
        elif node.kind == "group":
            opening, closing = (_DELIMITERS.get(d, d) for d in (node.text, node.closing))
            text += f"{opening}{inner}{closing}"
        elif node.kind in ("accent", "command"):
            text += (
                f" \\{node.text}{{{inner}}}" if node.kind == "accent" else f" {node.text}{inner}"
            )
        else:
            text += node.text if node.symbol in (",", "'") else f" {node.text}"
    return text.strip()


def typed(nodes: Nodes) -> str:
    """The same with fewer spaces, for a message."""
    return re.sub(r" (?=[)\]},/])|(?<=[(\[{/]) |(?<=\d) (?=[A-Za-z]\b)", "", spelled(nodes))


_DELIMITERS = {r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|"}
_DELIMITERS |= {opening: f" {opening} " for opening in (r"\langle", r"\lfloor", r"\lceil")}


@lru_cache(maxsize=100)
def _end_at(position: int) -> Node:
    return Node("symbol", "", position)


class Cursor:
    """A place in a row of nodes. Past the end stands a symbol with no text."""

    __slots__ = ("_place", "index", "nodes")

    def __init__(self, nodes: Nodes, place: Node) -> None:
        self.nodes = nodes
        self.index = 0
        self._place = place

    @property
    def done(self) -> bool:
        return self.index >= len(self.nodes)

    @property
    def next(self) -> Node:
        return self.nodes[self.index] if self.index < len(self.nodes) else self.peek(0)

    def peek(self, ahead: int) -> Node:
        if 0 <= self.index + ahead < len(self.nodes):
            return self.nodes[self.index + ahead]
        return _end_at((self.nodes[-1] if self.nodes else self._place).position)

    def take(self) -> Node:
        node = self.next
        self.index += 1
        return node

    def accept(self, symbol: str) -> bool:
        return self.next.symbol == symbol and bool(self.take())

    def at_script(self, which: str) -> bool:
        node = self.next
        return node.kind == "script" and node.text == which

    def scripts(self) -> tuple[Node | None, Node | None]:
        """Takes a subscript and a superscript, in either order."""
        found: dict[str, Node] = {}
        while self.next.kind == "script" and self.next.text not in found:
            node = self.take()
            found[node.text] = node
        return found.get("_"), found.get("^")

    def since(self, start: int) -> Nodes:
        return self.nodes[start : self.index]

    @property
    def rest(self) -> Nodes:
        return self.nodes[self.index :]
