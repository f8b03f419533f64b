"""Paragraphs, displays and nested proofs as LaTeX, with labels and cross-references."""

import math
import re
from collections.abc import Iterable, Sequence

from lemmacheck.derivation.premises import in_words
from lemmacheck.report.document.model import (
    Block,
    Code,
    Display,
    Document,
    Grid,
    Paragraph,
    Prose,
    Ref,
    Row,
    Scope,
    Span,
    Strong,
    numbered_steps,
)
from lemmacheck.report.document.prose import sentence
from lemmacheck.report.latex import displays
from lemmacheck.report.latex.displays import Margin
from lemmacheck.report.latex.tables import PADDING, table
from lemmacheck.syntax.printer import show
from lemmacheck.syntax.typeset.boxes import width
from lemmacheck.syntax.typeset.latex import latex
from lemmacheck.syntax.typeset.layout import layout
from lemmacheck.syntax.typeset.text import escape, text_width, typewriter
from lemmacheck.terms.tree import Term

# The share of a line that a formula may take within a sentence.
_INLINE_SHARE = 0.5
_NARROW = 24
_LONGEST_SOURCE_LINE = 2000


def label_of(id: str) -> str:
    """Different ids get different labels, of characters that are safe in any document."""
    return "lc:" + re.sub(r"[^A-Za-z0-9.:-]", lambda found: f"+{ord(found[0]):x}+", id)


def context_comments(assume: Iterable[Term], definitions: Iterable[tuple[Term, Term]] = ()) -> str:
    """The comments under which `lemmacheck check` reads the formulas as they were meant."""
    lines = [f"assume {show(in_words(fact))}" for fact in assume]
    lines += [f"let {show(name)} = {show(body)}" for name, body in definitions]
    return "".join(map(comment, lines))


def comment(directive: str) -> str:
    return f"% lemmacheck: {' '.join(directive.split())}\n"


def _reason_apart(row: Row) -> Prose:
    """A reason that is too long for its column, as a sentence after the display."""
    if row.result is None:
        return sentence(row.reason)
    joint = " holds " if row.reason[0] in ("by ", "since ") else ": "
    return sentence(("Step ", Ref(row.result.id), joint, *row.reason))


class Writer:
    """Writes the parts of one document. Each method takes the width of its line, in ems."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.steps = {id for e in document.entries.values() for id in numbered_steps(e.proof)}
        self.labelled: set[str] = set()
        # Of the statement that is being written.
        self.sequences: frozenset[str] = frozenset()

    def label(self, id: str) -> str:
        repeated = id in self.labelled
        self.labelled.add(id)
        return "" if repeated else f"\\label{{{label_of(id)}}}"

    def reference(self, id: str) -> str:
        if entry := self.document.entries.get(id):
            rest = self.document.name_of(id).removeprefix(f"{entry.name.kind} {entry.name.number}")
            return f"{entry.name.kind}~\\ref{{{label_of(id)}}}{escape(rest, breakable=True)}"
        if id in self.steps:
            return f"\\eqref{{{label_of(id)}}}"
        return escape(self.document.name_of(id), breakable=True)

    def span(self, span: Span, breakable: bool = True) -> str:
        match span:
            case Term():
                box = layout(span, inline=True, sequences=self.sequences)
                return f"${latex(box, display=False)}$"
            case Ref(id):
                return self.reference(id)
            case Code(text):
                return typewriter(text, breakable=breakable)
            case Strong(text):
                return f"\\textbf{{{escape(text)}}}"
        return escape(span, breakable=breakable)

    def span_width(self, span: Span) -> float:
        match span:
            case Term():
                return width(layout(span, inline=True, sequences=self.sequences))
            case Ref(id):
                return 3.5 if id in self.steps else text_width(self.document.name_of(id)) + 0.5
            case Code(text) | Strong(text):
                return max(1.15 * text_width(text), 0.53 * len(text))
        return text_width(span)

    def unbroken(self, prose: Prose) -> str:
        return "".join(self.span(span, breakable=False) for span in prose)

    def prose_width(self, prose: Prose) -> float:
        return sum(map(self.span_width, prose))

    def prose(self, prose: Prose, line: float, cell: bool = False) -> str:
        """A formula too long for a sentence is displayed, with the punctuation that follows it."""
        spans, parts = list(prose), []
        longest = line - 1 if cell and line < _NARROW else _INLINE_SHARE * line
        while spans:
            span = spans.pop(0)
            if not isinstance(span, Term) or self.span_width(span) <= longest:
                parts.append(self.span(span))
                continue
            punctuation = ""
            if spans and isinstance(after := spans[0], str) and after[:1] in (".", ",", ";"):
                punctuation, spans[0] = after[0], after[1:]
            parts.append("\n" + self.display(Display((Row(span),), punctuation), line, cell))
        return re.sub(rf"(.{{{_LONGEST_SOURCE_LINE}}}\S*) ", "\\1\n", "".join(parts))

    def display(self, display: Display, line: float, cell: bool = False) -> str:
        rows = display.rows
        chain = displays.set_rows(rows, line, self.sequences)
        room = displays.room_for_reasons(chain, line)
        margins, deferred = [], []
        for row in rows:
            label = None if row.result is None else " " + self.label(row.result.id)
            fits = self.prose_width(row.reason) <= room
            cite = comment(f"cite {row.cited}").rstrip() if row.cited else ""
            margins.append(Margin(label, self.unbroken(row.reason) if fits else "", cite))
            if row.reason and not fits:
                deferred.append(self.prose(_reason_apart(row), line))
        if not displays.fits(chain, line, margins):
            return displays.as_plain_text(rows, margins) + "".join(deferred)
        if cell:
            return displays.in_a_cell(chain, display.punctuation)
        return displays.aligned(chain, margins, display.punctuation) + "".join(deferred)

    def scope(self, scope: Scope, line: float) -> str:
        opening = self.unbroken(scope.opening) + (r"\nopunct" if scope.runs_on else "")
        body = self.blocks(scope.blocks, line).lstrip()
        return (
            f"\n\\begin{{proof}}[{{{opening}}}]\\renewcommand{{\\qed}}{{}}\n"
            f"{context_comments(scope.assume)}{body}\\end{{proof}}\n"
        )

    def grid(self, grid: Grid, line: float) -> str:
        """Columns as wide as their contents, unless that is too much; then in several parts."""
        columns = list(zip(*grid.rows, strict=True))
        natural = [max(map(self.prose_width, column)) + PADDING for column in columns]
        widths = [min(size, 0.6 * line if at else 0.38 * line) for at, size in enumerate(natural)]
        parts: list[list[int]] = [[0]]
        for at in range(1, len(columns)):
            if sum(widths[kept] for kept in parts[-1]) + widths[at] > line:
                parts.append([0])
            parts[-1].append(at)
        return "".join(
            self.table([[row[at] for at in part] for row in grid.rows], [widths[at] for at in part])
            for part in parts
        )

    def table(self, rows: Sequence[Sequence[Prose]], widths: Sequence[float]) -> str:
        def cell(prose: Prose, size: float) -> str:
            if self.prose_width(prose) <= size - PADDING + 0.01:
                return self.prose(prose, math.inf)
            return self.prose(prose, size - PADDING, cell=True)

        header, *body = ([cell(*pair) for pair in zip(row, widths, strict=True)] for row in rows)
        return table([[header], body], widths, keep_together=len(body) < 8)

    def blocks(self, blocks: Iterable[Block], line: float, cell: bool = False) -> str:
        parts = []
        for block in blocks:
            match block:
                case Paragraph(prose, assume):
                    parts.append(context_comments(assume) + self.prose(prose, line, cell))
                case Display():
                    parts.append(self.display(block, line, cell))
                case Scope():
                    parts.append(self.scope(block, line))
                case Grid():
                    parts.append(self.grid(block, line))
        # A blank line would start a paragraph.
        return "".join(re.sub(r"\s*\n\s*\n", "\n", part).strip() + "\n" for part in parts if part)
