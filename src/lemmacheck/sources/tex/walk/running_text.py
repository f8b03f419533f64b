"""The commands of running text that are more than words: references, headings, algorithms."""

import re

from lemmacheck.sources.tex.events import (
    Begin,
    Break,
    Citation,
    Heading,
    Instruction,
    Lost,
    Reference,
)
from lemmacheck.sources.tex.stream import PARAGRAPH
from lemmacheck.sources.tex.walk.blocks import Blocks, plain_text
from lemmacheck.sources.tex.walk.output import Handlers, Output
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.syntax.latex.vocabulary import commands

_REFERENCES = commands(
    "ref eqref cref Cref autoref Autoref pageref cpageref nameref vref labelcref crefrange "
    "Crefrange subref theoremref lemmaref corollaryref definitionref equationref sectionref "
    "appendixref algorithmref figureref tableref"
)
_CITATIONS = commands(
    "cite citep citet Citet Citep citealp citealt citeauthor citeyear citeyearpar parencite "
    "textcite Textcite autocite footcite"
)
_VERBATIM = {
    r"\verb": r"\*?(.).*?\1|(?=\n)",
    r"\lstinline": r"\{.*?\}|(.).*?\1|(?=\n)",
    r"\mintinline": r"\{\w+\}(?:\{.*?\}|(.).*?\1)|(?=\n)",
    **dict.fromkeys((r"\url", r"\href"), r"\}|(?=\n)"),
}
_LENGTH = re.compile(r" *-?[0-9.]+ *(?:pt|mm|cm|em|ex|in|\\[a-z]+)")
RELATIONS = commands("le leq ge geq leqslant geqslant ne neq lesssim gtrsim approx")


class RunningText:
    def __init__(self, output: Output, blocks: Blocks) -> None:
        self.output, self.blocks, self.environments = output, blocks, blocks.environments
        self.expander, self.stream, self.table = blocks.expander, blocks.stream, blocks.table
        self.files, self.numbering = output.files, blocks.numbering
        # Whether this paragraph has had a relation outside any formula.
        self._stray = False

    def handlers(self) -> Handlers:
        write, blocks = self.output.write, self.blocks
        return {
            **dict.fromkeys(("~", "&", "\\\n"), lambda token: write(" ", token)),
            **dict.fromkeys(commands("% & $ # _ { }"), lambda token: write(token.text[1], token)),
            **dict.fromkeys(_REFERENCES, self._reference),
            **dict.fromkeys(_CITATIONS, self._citation),
            **dict.fromkeys(RELATIONS, self._stray_relation),
            **dict.fromkeys(_VERBATIM, self._verbatim),
            PARAGRAPH: self._paragraph,
            **dict.fromkeys(commands("item question"), lambda token: blocks.item(token.position)),
            r"\label": self._label,
            r"\appendix": lambda _: self.numbering.start_appendix(),
            r"\;": self._line_end,
            r"\@@length": lambda _: self.stream.skip(_LENGTH),
            r"\@@newline": self._new_line,
            r"\@@style": lambda _: self.output.set_style(self.stream.name()),
            r"\@@heading": self._heading,
            r"\@@caption": self._caption,
            r"\@@stepped": self._stepped,
            r"\@@instruction": self._instruction,
        }

    def _paragraph(self, token: Token) -> None:
        self._stray = False
        self.output.emit(Break(token.position))

    def _new_line(self, token: Token) -> None:
        if self.blocks.is_open("tabular") or self.blocks.within("algorithm"):
            self._paragraph(token)
        else:
            self.output.write(" ", token)

    def _stray_relation(self, token: Token) -> None:
        if not self._stray and not self.output.silent:
            self._stray = True
            cause = "this relation stands in no formula that we know of, so it is not read"
            self.output.emit(Lost(cause, token.position))
        self.output.write(token.text + " ", token, "unknown")

    def _label(self, token: Token) -> None:
        self.stream.option()
        self.blocks.label(self.expander.conditions.word(), token.position)

    def _reference(self, token: Token) -> None:
        self.stream.accept("*")
        names = [self.expander.conditions.word() for _ in range(1 + ("range" in token.text))]
        labels = [part.strip() for name in names for part in name.split(",")]
        several = "cref" in token.text.lower() or not token.text.endswith(("\\ref", "eqref"))
        self.output.emit(
            Reference(token.text[1:], tuple(labels if several else names), token.position)
        )

    def _citation(self, token: Token) -> None:
        self.stream.accept("*")
        notes = [plain_text(self.output.pieces(self.stream.option())) for _ in range(2)]
        keys = tuple(key.strip() for key in self.stream.name().split(","))
        self.output.emit(Citation(keys, " ".join(filter(None, notes)), token.position))

    def _verbatim(self, token: Token) -> None:
        if self.stream.top.pending and self.stream.peek() in ("$", "|", "!", "+"):
            fence = self.stream.peek()
            self.stream.accept(fence)
            text = "".join(part.text for part in self.stream.until((fence,), True) or ())
        elif self.stream.top.pending:
            text = self.stream.name() if token.text != r"\verb" else ""
        else:
            text = (self.stream.verbatim(_VERBATIM[token.text]) or "").lstrip("*")[1:-1]
        if token.text != r"\href":
            self.output.write(text, token, "code")

    def _heading(self, token: Token) -> None:
        level, counter = int(self.stream.name()), self.stream.name()
        self.blocks.close_loose_proof(token.position)
        target = self.numbering.heading(level, counter, token.position) if level > -2 else None
        title = self.output.pieces(self.stream.argument())
        if target is not None:
            target.note = plain_text(title)
            target.about = Begin("", "other", 0, note=title).about
        self.output.emit(Heading(level, title, token.position, target.number if target else ""))

    def _caption(self, _: Token) -> None:
        for block in reversed(self.blocks.open):
            target = block.target
            if target and target.title.lower() in ("algorithm", "figure", "table"):
                target.counter = target.title.lower()
                target.number = target.number or self.numbering.step(target.counter)
                return

    def _stepped(self, _: Token) -> None:
        counter, target = self.stream.name(), self.numbering.current
        if target is not None and target.kind != "section" and not target.number:
            target.counter, target.number = counter, self.numbering.the(counter)

    def _instruction(self, token: Token) -> None:
        keyword = self.stream.name()
        self.output.emit(
            Instruction(keyword, self.output.pieces(self.stream.argument()), token.position)
        )

    def _line_end(self, token: Token) -> None:
        if self.blocks.within("algorithm") and not self.blocks.is_open("algorithmic"):
            self.output.emit(Instruction("state", (), token.position))
        else:
            self.output.write(" ", token)
