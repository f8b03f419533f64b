"""Leads from the nodes of a formula back to the characters that its author typed."""

import re
from typing import NamedTuple

from lemmacheck.sources.tex.files import Files
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Nodes, descendants

_DRESSING = {*known.FONTS, *known.OPENING_SIZES, *known.SIZES, *known.TEXT}
_COMMAND_BEFORE = re.compile(r"(\\[A-Za-z]+)\s*(\{\s*)?$")
_DRESSED = re.compile(r"(\\[A-Za-z]+)\s*\{")
_BRACE_AFTER = re.compile(r"\s*\}")
_CLOSING = re.compile(
    r"\s*(?:\\right|\\[bB]igg?r?)?\s*(?:[)\]]|\|\||\\?\||\\\}|\\r(?:angle|[vV]ert))"
)
_REACH = 30


class Extent(NamedTuple):
    start: int
    end: int


def _open_brackets(nodes: Nodes) -> int:
    """How many paired brackets close at the very end. They have no position of their own."""
    last = nodes[-1] if nodes else None
    return (
        int(last.text != "{") + _open_brackets(last.items) if last and last.kind == "group" else 0
    )


class Source:
    def __init__(self, files: Files) -> None:
        self.files = files

    def extent(self, nodes: Nodes) -> Extent:
        """From the first node to the last, with their fonts and the sizes of their brackets."""
        last = max(descendants(nodes), key=lambda node: node.position)
        first = min(node.position for node in descendants(nodes))
        final = last.position
        ahead, word = self._at(final), last.text.lstrip("\\")
        if last.kind != "letter" and word[:1].isalnum() and ahead.startswith(word):
            final += len(word) - 1
        elif (dressed := _DRESSED.match(ahead)) and dressed[1] in _DRESSING:
            final += dressed.end() - 1
        start, end, _ = self.files.cover(first, final)
        for _ in range(_open_brackets(nodes)):
            closing = _CLOSING.match(self._at(end))
            end += closing.end() if closing else 0
        floor = max(self.files.file_at(start).start, start - _REACH)
        dressed = _COMMAND_BEFORE.search(self.files.text(floor, start))
        if dressed and dressed[1] in _DRESSING:
            closed = _BRACE_AFTER.match(self._at(end))
            if closed or not dressed[2]:
                start = floor + dressed.start()
                end += closed.end() if closed and dressed[2] else 0
        return Extent(start, end)

    def text(self, nodes: Nodes) -> str:
        return " ".join(self.files.text(*self.extent(nodes)).split())

    def quote(self, nodes: Nodes) -> str:
        return f"${self.text(nodes)}$"

    def _at(self, position: int) -> str:
        return self.files.text(position, position + _REACH)
