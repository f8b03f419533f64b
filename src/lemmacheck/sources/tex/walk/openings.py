"""What each way to open an environment or a formula leads to."""

import re

from lemmacheck.sources.tex.events import Display, Inline, Lost
from lemmacheck.sources.tex.macros.definitions import texts
from lemmacheck.sources.tex.macros.values import keyed
from lemmacheck.sources.tex.stream import PARAGRAPH, solid
from lemmacheck.sources.tex.walk.blocks import Blocks
from lemmacheck.sources.tex.walk.environments import DISPLAYS, PICTURES, has_display
from lemmacheck.sources.tex.walk.formulas import ENDED, Collector, Formula
from lemmacheck.sources.tex.walk.output import Handlers, Output
from lemmacheck.sources.tex.walk.preamble import Preamble
from lemmacheck.sources.tex.walk.running_text import RELATIONS
from lemmacheck.syntax.latex.tokens import Token

_WITH_COLUMNS = ("alignat", "xalignat", "xxalignat", "IEEEeqnarray", "empheq")
_OPENS_A_FORMULA = ("$", r"\[", r"\(", r"\begin")
_LAYOUT = ("tabular", "longtable", "center", "flush", "frame", "minipage", "quot", "column")
_MIXED = "this formula is garbled, as the file mixes two encodings; save it as UTF-8"
_MAX_DISPLAY = 100_000


class Openings:
    def __init__(self, output: Output, blocks: Blocks, preamble: Preamble) -> None:
        self.output, self.blocks, self.environments = output, blocks, blocks.environments
        self.expander, self.stream, self.table = blocks.expander, blocks.stream, blocks.table
        self.files, self.numbering = output.files, blocks.numbering
        self.preamble = preamble
        # For each formula, how many of the table's changes came before it.
        self.changes_before: dict[int, int] = {}

    def handlers(self) -> Handlers:
        blocks, word = self.blocks, self.expander.conditions.word
        unclosed = "this formula is never closed, so it is not read"
        return {
            **dict.fromkeys(("{", r"\begingroup"), lambda _: blocks.open_group()),
            **dict.fromkeys(("}", r"\endgroup"), lambda _: blocks.close_group()),
            **dict.fromkeys(("$", r"\[", r"\("), self._dollar),
            r"\begin": lambda token: self._begin(word(), token),
            r"\end": lambda token: self._end(word(), token),
            r"\proof": self._proof,
            r"\@@qed": self._qed,
            r"\@@unclosed": lambda token: self.output.emit(Lost(unclosed, token.position)),
        }

    def by_command(self, token: Token) -> bool:
        """Whether it opens or closes an environment, as `\\align` and `\\endproof` do."""
        name, declared, blocks = token.text[1:], self.environments.declared, self.blocks
        if token.text.startswith(ENDED):
            blocks.end(token.text.removeprefix(ENDED), token.position, code_has_run=True)
        elif token.text in blocks.restatable:
            blocks.restate(token.text, token.position)
        elif name.rstrip("*") in DISPLAYS or name in declared:
            self._begin(name, token)
        elif name.startswith("end") and (name[3:] in declared or name == "endproof"):
            self._end(name[3:], token)
        elif name in ("comment", "verbatim") and blocks.open and blocks.open[-1].runs_code:
            self._hide(blocks.open[-1].name, token)
            self._end(blocks.open[-1].name, token)
        else:
            return False
        return True

    def _end(self, name: str, token: Token) -> None:
        if name == "document":
            self.preamble.end_document()
        else:
            self.blocks.end(name, token.position)

    def _qed(self, token: Token) -> None:
        """Outside an environment, it ends a proof whose title was typed."""
        if not self.blocks.within("proof"):
            self.output.write(" QED. ", token)
        self.blocks.close_loose_proof(token.position)

    def _proof(self, token: Token) -> None:
        """`\\proof ... \\endproof`, as some classes have it."""
        closed = r"\endproof" in self.files.file_at(token.position).text
        macro = self.table.macros.get(token.text)
        if self.output.captures or self.output.silent:
            return
        if macro is not None and macro.parameters and not closed:
            self.expander.call(macro, token)
            return
        if macro is None and self.stream.peek() == "{":
            title = self.stream.argument() or []
            self.stream.push([Token("[", token.position), *title, Token("]", token.position)])
        wrapped = bool(self.blocks.open) and self.blocks.open[-1].runs_code
        self.blocks.begin("proof", token.position, loose=not closed and not wrapped)

    def _begin(self, name: str, token: Token) -> None:
        plain, stream = name.rstrip("*"), self.stream
        if name == "document":
            self.preamble.begin_document()
        elif self.environments.hidden.get(plain) and (
            plain not in ("comment", "verbatim") or self.environments.code(name) is None
        ):
            self._hide(name, token)
        elif self.stream.top.package:
            return
        elif plain in DISPLAYS:
            self._display(name, token)
        elif name == "math":
            self._inline(name, token)
        elif self.output.captures and not self.table.doubts:
            stream.option()
        elif plain in PICTURES and (body := stream.body(name)) is not None:
            if has_display(texts(body)):
                self.files.lose(token.position, f"the display in this {name} is not read")
        elif self._is_unknown_display(name):
            self._display(name, token, f"the environment {name} is not known")
        else:
            self.blocks.begin(name, token.position)

    def _hide(self, name: str, token: Token) -> None:
        stream = self.stream
        if stream.verbatim(rf"\\end\s*\{{{re.escape(name)}\}}") is not None:
            return
        if stream.top.pending and stream.body(name) is not None:
            stream.next()
            stream.name()
        elif not stream.top.package:
            stream.verbatim(r"\Z")
            cause = f"this {name} is never closed, so the rest of the file is not read"
            self.files.lose(token.position, cause)

    def _is_unknown_display(self, name: str) -> bool:
        """Whether an environment that we cannot follow holds a relation, and hardly a word."""
        code = self.environments.code(name)
        known = code is not None and self.expander.can_follow(code)
        if known or self.environments.get(name).kind != "other" or name.startswith(_LAYOUT):
            return False
        ahead: list[Token] = []
        outer, depth = "", 0
        while len(ahead) < 500 and (token := self.stream.raw()):
            ahead.append(token)
            if token.text in (*_OPENS_A_FORMULA, PARAGRAPH, r"\end"):
                break
            depth += (token.text in "{[") - (token.text in "}]")
            outer += "" if depth else "=" if token.text in RELATIONS else token.text[:1]
        self.stream.top.pending += reversed(ahead)
        # beamer's overlays are no relations.
        outer = re.sub(r"<[-+0-9,]*>", "", outer)
        ends = bool(ahead) and ahead[-1].text == r"\end"
        return ends and bool(re.search("[=<>≤≥]", outer)) and not re.search(r"[a-z]{4}", outer)

    def _dollar(self, token: Token) -> None:
        if self.stream.top.package:
            return
        if token.text == "$" and self.stream.accept("$", skip_spaces=False):
            self._display("$$", token)
        elif token.text == r"\[":
            self._display(token.text, token)
        else:
            self._inline(token.text, token)

    def _collect(self, opening: str, token: Token, numbered: bool = False) -> tuple[Formula, int]:
        collector = Collector(self.environments, opening, self.blocks.is_open)
        self.changes_before[token.position] = len(self.table.changes)
        formula = collector.read(token.position, numbered)
        last = formula.closed or max(t.position for t in (token, *formula.tokens))
        return formula, self.files.span(max(last, token.position)).end

    def _inline(self, opening: str, token: Token) -> None:
        formula, end = self._collect(opening, token)
        if formula.is_garbled:
            self.output.emit(Lost(_MIXED, token.position))
        elif formula.closed is not None:
            self.output.emit(Inline(formula.tokens, token.position, end))
        elif not self.output.silent:
            cause = f"this {opening} is never closed, so the rest of the paragraph is not read"
            self.output.emit(Lost(cause, token.position))

    def _display(self, name: str, token: Token, fault: str = "") -> None:
        stream, doubt = self.stream, self.table.undecided
        numbered = name.isalpha() and name != "displaymath" and not fault
        if name.rstrip("*") in (*_WITH_COLUMNS, "dmath"):
            options = keyed(stream.option(in_math=True) or [])
            columns = stream.name() if name.rstrip("*") != "dmath" else ""
            numbered &= "*" not in columns or name != "empheq"
            if "label" in options:
                braced = [Token(text, token.position) for text in (r"\label", "{", "}")]
                stream.push([*braced[:2], *options["label"], braced[2]])
        elif "numcases" in name:
            fault = f"the {name} environment is not read"
        formula, end = self._collect(name, token, numbered)
        stream.finish_line()
        if formula.closed is None:
            fault = "this display is never closed"
        elif len(formula.tokens) > _MAX_DISPLAY:
            fault = f"this display is over {_MAX_DISPLAY:,} symbols long"
        elif formula.is_garbled:
            fault = _MIXED
        elif doubt is not None:
            fault = doubt.cause
        shown = "$" if name == "$$" else name.rstrip("*")
        waiting, stream.comments[:] = list(stream.comments), []
        position, pieces = token.position, formula.pieces()
        for index, (tokens, words) in enumerate(pieces):
            last = index == len(pieces) - 1
            stop = end if last or not words else words[0].position
            comments = [c for c in waiting if last or c.position < stop]
            del waiting[: len(comments)]
            if solid(tokens) or last:
                self.output.emit(
                    Display(shown, position, tokens, [] if doubt else comments, fault, stop)
                )
            for piece in self.output.pieces(words):
                self.output.emit(piece)
            position = words[-1].position + 1 if words else position
        self.numbering.mark(end)
