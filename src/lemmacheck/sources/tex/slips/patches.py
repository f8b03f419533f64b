"""An edit as a change to the author's own characters, and the step that the changed text makes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from lemmacheck.sources.tex.document import Document
from lemmacheck.sources.tex.files import Files
from lemmacheck.sources.tex.layout import Link, links_of
from lemmacheck.sources.tex.slips.edits import NEW, SPACED, Edit
from lemmacheck.sources.tex.source import Source
from lemmacheck.sources.tex.steps import Step
from lemmacheck.syntax.latex.brackets import nest
from lemmacheck.syntax.latex.cleaning import clean
from lemmacheck.syntax.latex.nodes import Node, Nodes, descendants, spelled
from lemmacheck.syntax.latex.tokens import tokenize
from lemmacheck.terms.errors import InputError

_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*)%.*")
_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+$")


@dataclass(frozen=True)
class Patch:
    start: int
    end: int
    text: str

    def diff(self, files: Files) -> str:
        first, last = files.line_span(self.start).start, files.line_span(self.end).end
        new = files.text(first, self.start) + self.text + files.text(self.end, last)
        marked = (("-", files.text(first, last)), ("+", new))
        return "\n".join(f"{mark} {line}" for mark, text in marked for line in text.split("\n"))

    def described(self, files: Files) -> dict[str, Any]:
        start, end = files.place(self.start), files.place(self.end)
        where = {"file": start.file, "line": start.line, "column": start.column}
        where |= {"end_line": end.line, "end_column": end.column}
        return {**where, "old": files.text(self.start, self.end), "new": self.text}


def _joined(*texts: str) -> str:
    """With a space where a letter would run on from a command."""
    whole = ""
    for text in texts:
        whole += " " * bool(text[:1].isalpha() and _COMMAND_AT_END.search(whole)) + text
    return whole


def _is_typed(node: Node) -> bool:
    return all(part.position != NEW for part in descendants([node]))


def written(nodes: Nodes, source: Source, old: Nodes = ()) -> str:
    """What the author has typed is copied. Only what is in `old` stands together in the text."""
    kept = {id(node) for node in descendants(old)}
    texts = []
    for (is_typed, _), run in groupby(nodes, lambda node: (_is_typed(node), id(node) in kept)):
        if is_typed:
            texts.append(source.text(list(run)))
        else:
            texts += [_new(node, source, old) for node in run]
    return _joined(*texts)


def _new(node: Node, source: Source, old: Nodes) -> str:
    if node.mark == SPACED:
        return f" {node.text} "
    if node.kind == "command":
        return node.text + written(node.items, source, old)
    inner = written(node.items, source, old)
    if node.kind == "script":
        return node.text + (inner if len(inner) == 1 or inner == r"\infty" else f"{{{inner}}}")
    return f"{node.text}{inner}{node.closing}"


def _ways(edit: Edit, source: Source) -> Iterator[Patch]:
    """As it is, and in braces, which an argument such as that of `x^2` may now need."""
    start, end = source.extent(edit.old)
    files, text = source.files, written(edit.new, source, edit.old)
    before = files.text(max(start - 30, files.file_at(start).start), start)
    after = files.text(end, end + 1)
    for new in (text, f"{{{text}}}"):
        yield Patch(
            start, end, _joined(before, new, after).removeprefix(before).removesuffix(after)
        )


def patched(step: Step, edit: Edit, wanted: Link, document: Document) -> tuple[Patch, Step] | None:
    """None unless the changed text of the step, read afresh, is the wanted link.

    It is not where the slip is in the body of a macro.
    """
    assert step.link is not None
    files, source, link = document.files, Source(document.files), step.link
    # The left side of a display that goes on with a chain stands in the one before.
    is_carried = bool(link.left) and link.left[0].position < min(t.position for t in step.tokens)
    parts = (
        part for part in (() if is_carried else link.left, [link.relation], link.right) if part
    )
    extents = [*map(source.extent, parts), source.extent(edit.old)]
    start, end = min(extent.start for extent in extents), max(extent.end for extent in extents)

    def reads_as(text: str, meant: Link, shape: Callable[[Nodes], str]) -> bool:
        try:
            tokens = document.expander.expand_formula(tokenize(_COMMENT.sub(r"\1", text), start))
            links = links_of(clean(tokens), step.environment)
            found = [(k.left, [k.relation], k.right) for k in links]
            rows = (() if is_carried else meant.left, [meant.relation], meant.right)
            return len(found) == 1 and [*map(shape, found[0])] == [*map(shape, rows)]
        except InputError:
            return False

    # Otherwise the text is not all of the step. Its brackets need not pair yet.
    if not reads_as(files.text(start, end), link, spelled):
        return None
    for patch in _ways(edit, source):
        text = files.text(start, patch.start) + patch.text + files.text(patch.end, end)
        if reads_as(text, wanted, lambda row: spelled(nest(row))):
            return patch, step.edited(wanted)
    return None
