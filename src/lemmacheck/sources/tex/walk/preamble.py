"""The preamble, and where each file and the document start and end."""

import re

from lemmacheck.sources.tex.macros.definitions import DEFINING, texts
from lemmacheck.sources.tex.macros.table import Doubt
from lemmacheck.sources.tex.stream import Frame
from lemmacheck.sources.tex.walk.blocks import Blocks
from lemmacheck.sources.tex.walk.environments import DECLARING
from lemmacheck.sources.tex.walk.inclusion import INPUTS, PACKAGES, Inclusion
from lemmacheck.sources.tex.walk.output import Handlers, Output
from lemmacheck.syntax.latex.tokens import Token

# An unknown command's argument in a preamble is read only if it has one of these.
_MATTERS = DEFINING | DECLARING | INPUTS | PACKAGES | {r"\let", r"\[", r"\begin"}


class Preamble:
    def __init__(self, output: Output, blocks: Blocks) -> None:
        self.output, self.blocks, self.environments = output, blocks, blocks.environments
        self.expander, self.stream, self.table = blocks.expander, blocks.stream, blocks.table
        self.files, self.numbering = output.files, blocks.numbering
        self._inclusion = Inclusion(self.expander, self.files)
        # Whether we are in the preamble of a main file that a chapter takes its macros from.
        self.borrowing = self._has_class = False
        # What `\AtBeginDocument` and `\AtEndDocument` were given.
        self._later: list[Token] = []
        self._last: list[Token] = []
        # The files that are documents within this one.
        self._nested: list[Frame] = []

    def handlers(self) -> Handlers:
        return {
            **dict.fromkeys(INPUTS, lambda t: self._inclusion.input(t, self.output.in_preamble)),
            **dict.fromkeys(PACKAGES, self._package),
            **dict.fromkeys(DECLARING, lambda token: self.environments.declare(token.text)),
            **dict.fromkeys((r"\makeatletter", r"\makeatother"), self._at_sign),
            r"\endinput": self._end_input,
            r"\ExplSyntaxOn": self._programming,
            r"\@@later": self._at_begin_document,
            r"\@@last": self._at_end_document,
        }

    def unknown_arguments(self, token: Token) -> None:
        """The command may run them, now or later, or never."""
        while self.stream.option() is not None or self.stream.peek() == "{":
            if self.stream.peek() != "{":
                continue
            argument = self.stream.argument()
            if argument is None:
                break
            if not _MATTERS.isdisjoint(texts(argument)):
                doubt = Doubt("", token.position)
                self.table.doubts.append(doubt)
                conditionals = len(self.expander.conditionals)
                try:
                    self.output.pieces(argument)
                finally:
                    self.expander.close_conditionals(conditionals)
                    self.table.doubts[:] = [d for d in self.table.doubts if d is not doubt]

    def _package(self, token: Token) -> None:
        stream = self.stream
        if token.text == r"\documentclass" and self._has_class:
            # A figure or a chapter that also compiles alone. Its own preamble is not read.
            self._nested.append(stream.top)
            stream.top.pending.clear()
            stream.verbatim(r"\\begin\s*\{document\}")
            return
        if token.text == r"\documentclass":
            # A few lines typed to try something out may have no \begin{document}.
            ends = re.search(r"\\begin\s*\{document|\\input|\\include", stream.top.file.text)
            self.output.in_preamble, self._has_class = ends is not None, True
        self._inclusion.use(token)

    def _at_sign(self, token: Token) -> None:
        self.stream.top.at_is_letter = token.text == r"\makeatletter" or self.stream.top.package

    def _end_input(self, _: Token) -> None:
        if not self.table.doubts:
            self.stream.top.offset = len(self.stream.top.file.text)

    def _programming(self, _: Token) -> None:
        """We do not read expl3, and so cannot tell what the commands that it defines now mean."""
        code = self.stream.verbatim(r"\\ExplSyntaxOff|\Z") or ""
        for name in re.findall(r"(?:Command|command|\\cs_\w+:\w+)\s*\{?\s*(\\[A-Za-z]+)\b", code):
            self.table.define(name, None, in_package=self.stream.top.package)

    def _at_begin_document(self, _: Token) -> None:
        code = self.stream.argument() or []
        if self.stream.top.package or self.table.doubts or not self.output.in_preamble:
            self.stream.push(code)
        else:
            self._later += code

    def _at_end_document(self, _: Token) -> None:
        code = self.stream.argument() or []
        self._last += () if self.stream.top.package or self.table.doubts else code

    def begin_document(self) -> None:
        self.output.in_preamble = False
        self.expander.close_conditionals(0)
        if self.borrowing:
            del self.stream.frames[1:]
            self.borrowing = False
        self.stream.push(self._later)
        self._later = []

    def end_document(self) -> None:
        if not self.table.undecided:
            own = any(frame is self.stream.top for frame in self._nested)
            for frame in self.stream.frames[-1 if own else 0 :]:
                frame.pending.clear()
                frame.offset = len(frame.file.text)
            if not own:
                self.stream.push(self._last)
                self._last = []

    def close_file(self) -> None:
        frame = self.stream.frames.pop()
        if self.borrowing and len(self.stream.frames) == 1:
            self.borrowing = self.output.in_preamble = False
        if frame.package and self.table.undecided:
            # Our reading of its conditionals is what went wrong, since TeX would have stopped.
            start, end = frame.file.start, frame.file.start + len(frame.file.text)
            opened = enumerate(self.expander.conditionals)
            inside = [index for index, d in opened if d and start <= d.position <= end]
            self.expander.close_conditionals(min(inside, default=len(self.expander.conditionals)))
