"""Formulas and chains as amsmath displays that fit a width, given in ems."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from lemmacheck.report.document.model import Row
from lemmacheck.syntax.printer import show
from lemmacheck.syntax.typeset.boxes import Box
from lemmacheck.syntax.typeset.chains import RELATION_SIGNS, Chain, set_chain
from lemmacheck.syntax.typeset.latex import latex
from lemmacheck.syntax.typeset.text import typewriter

_NUMBER_WIDTH = 4.2
_REASON_GAP = 2.0
_LONGEST_SOURCE_LINE = 5000
_PUNCTUATION_WIDTH = 0.6


@dataclass(frozen=True)
class Margin:
    """What stands beside a row: its label if it is numbered, its reason, and a comment."""

    label: str | None = None
    reason: str = ""
    comment: str = ""


def set_rows(rows: Sequence[Row], line_width: float, sequences: frozenset[str]) -> Chain:
    numbered = any(row.result is not None for row in rows)
    room = line_width - _PUNCTUATION_WIDTH - (_NUMBER_WIDTH if numbered else 0.0)
    return set_chain(rows[0].left, [(row.relation, row.right) for row in rows], room, sequences)


def fits(chain: Chain, line_width: float, margins: Sequence[Margin]) -> bool:
    numbered = any(margin.label is not None for margin in margins)
    return chain.width + _PUNCTUATION_WIDTH + (_NUMBER_WIDTH if numbered else 0.0) <= line_width


def room_for_reasons(chain: Chain, line_width: float) -> float:
    return line_width - chain.width - _PUNCTUATION_WIDTH - _NUMBER_WIDTH - _REASON_GAP


def _lines(chain: Chain, margins: Sequence[Margin], punctuation: str, numbered: bool) -> str:
    unnumbered = r" \notag" if numbered else ""
    written = []
    if chain.above:
        written += [_line(box, at > 0) + unnumbered for at, box in enumerate(chain.above)]
    for count, (lines, margin) in enumerate(zip(chain.links, margins, strict=True)):
        for at, box in enumerate(lines):
            text = _line(box, at > 0, indented=bool(chain.above))
            if chain.beside is not None and count == at == 0:
                text = f"{latex(chain.beside)} {text}"
            if at < len(lines) - 1:
                text += unnumbered
            else:
                text += punctuation if count == len(margins) - 1 else ""
                text += f" && \\text{{{margin.reason}}}" if margin.reason else ""
                text += unnumbered if margin.label is None else margin.label
            written.append(f"{margin.comment}\n  {text}" if margin.comment and not at else text)
    return "  " + " \\\\\n  ".join(written)


def _line(box: Box, continued: bool, indented: bool = False) -> str:
    indent = (r"\quad " if indented else "") + (r"\qquad " if continued else "")
    return f"&{indent}{latex(box)}"


def aligned(chain: Chain, margins: Sequence[Margin], punctuation: str) -> str:
    numbered = any(margin.label is not None for margin in margins)
    body = _lines(chain, margins, punctuation, numbered)
    environment = "align"
    if not (chain.beside or chain.above or margins[0].reason or chain.links[0][1:]):
        # A lone line gets less space above it after a short sentence.
        environment, body = "equation", re.sub(r"(?m)^  &", "  ", body)
    environment += "" if numbered else "*"
    return f"\\begin{{{environment}}}\n{body}\n\\end{{{environment}}}\n"


def in_a_cell(chain: Chain, punctuation: str) -> str:
    """Set flush left and unnumbered, with little space round it."""
    body = _lines(chain, [Margin()] * len(chain.links), punctuation, numbered=False)
    return f"\\par\\smallskip$\\begin{{aligned}}[t]\n{body}\n\\end{{aligned}}$\\par\\smallskip\n"


def as_plain_text(rows: Sequence[Row], margins: Sequence[Margin]) -> str:
    """The last resort, for a formula with a piece wider than the page, such as a huge number."""
    lines = []
    for row, margin in zip(rows, margins, strict=True):
        relation = RELATION_SIGNS[row.relation].text if row.relation else ""
        text = f"{show(row.left) if row.left else ''} {relation} {show(row.right)}".strip()
        words = textwrap.wrap(text, _LONGEST_SOURCE_LINE)
        line = "\n".join(typewriter(word, breakable=True) for word in words)
        if margin.label is not None:
            line += f"\\refstepcounter{{equation}}{margin.label}\\hfill(\\theequation)"
        lines.append(line)
    return "\\begin{flushleft}\n" + "\n\n".join(lines) + "\n\\end{flushleft}\n"
