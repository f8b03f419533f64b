"""Walks a paper, and gives all that TeX would set as events, in order."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from lemmacheck.sources.tex.events import Event, Instruction
from lemmacheck.sources.tex.files import Files
from lemmacheck.sources.tex.macros.expansion import Expander, RunawayError, package
from lemmacheck.sources.tex.macros.table import Table
from lemmacheck.sources.tex.outline import Target
from lemmacheck.sources.tex.stream import Frame, Stream
from lemmacheck.sources.tex.walk.blocks import Blocks
from lemmacheck.sources.tex.walk.environments import Environments, has_display
from lemmacheck.sources.tex.walk.numbering import Numbering
from lemmacheck.sources.tex.walk.openings import Openings
from lemmacheck.sources.tex.walk.output import Output
from lemmacheck.sources.tex.walk.preamble import Preamble
from lemmacheck.sources.tex.walk.running_text import RunningText
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import allow_deep_trees

_MAX_RUNAWAYS = 5
_BRANCHING = re.compile(r"(?<!End)(?:If|IF|When|While|Until)$")


class Document:
    """`members` are the files of an archive. `preamble` is a main file to take the macros of."""

    def __init__(
        self,
        path: Path,
        allow_outside: bool = False,
        members: Mapping[Path, bytes] | None = None,
        preamble: Path | None = None,
    ) -> None:
        allow_deep_trees()
        self.path = path
        self.cells: list[tuple[int, int]] = []
        self.files = Files(preamble or path, allow_outside, members)
        self.stream = Stream(self._first_frame())
        self.table = Table(dict(package("latex")), package("text"))
        self.expander = Expander(self.stream, self.table, self.files)
        self.expander.held = {r"\proof", r"\endproof"}
        self.numbering = Numbering(self.expander, self.files, preamble or path)
        self.outline = self.numbering.outline
        self.outline.cells = self.cells
        # The events so far.
        self.met: list[Event] = []
        self._output = Output(self.files, self.numbering, self._step)
        self._blocks = Blocks(self._output, Environments(self.expander, self.numbering))
        self._preamble = Preamble(self._output, self._blocks)
        self._openings = Openings(self._output, self._blocks, self._preamble)
        self.changes_before = self._openings.changes_before
        text = RunningText(self._output, self._blocks)
        self._handlers = text.handlers() | self._preamble.handlers() | self._openings.handlers()
        self._runaways = 0
        if preamble is not None:
            self.stream.frames.append(Frame(self.files.load(preamble)))
            self._preamble.borrowing = True

    def _first_frame(self) -> Frame:
        return Frame(self.files.load(self.path))

    @property
    def targets(self) -> dict[str, Target]:
        """What each label names. Complete once the walk has ended."""
        return self.numbering.targets

    def where(self, position: int) -> str:
        return self.outline.where(position)

    def events(self) -> Iterator[Event]:
        """Raises InputError for a paper that cannot be read at all."""
        ready = self._output.events
        while self.stream.frames:
            try:
                self._step()
            except RunawayError as error:
                self._recover(error)
            if ready:
                self.met += ready
                yield from ready
                ready.clear()
        self._blocks.close_down_to(0, len(self.files.opened[0].text))
        self._output.flush()
        self.met += ready
        yield from ready

    def _recover(self, error: RunawayError) -> None:
        """A loop in a package, or on a test that we cannot decide, may well end in TeX."""
        position, in_package = error.position or 0, self.stream.top.package
        self._runaways += not in_package
        if not (self.table.undecided or in_package) or self._runaways > _MAX_RUNAWAYS:
            raise InputError(f"{self.files.place(position)}: {error.cause}") from None
        cause = error.cause.replace("expands for ever", "could not be followed")
        self.files.warn(position, cause)
        if in_package:
            self.stream.top.runaways += 1
            if self.stream.top.runaways > _MAX_RUNAWAYS:
                self.stream.top.offset = len(self.stream.top.file.text)
        elif not self._output.in_preamble:
            self.files.lose(position, cause)
        self.stream.top.pending.clear()
        self.stream.renew_credit()
        self.expander.close_conditionals(0)

    def _step(self) -> None:
        stream = self.stream
        token = stream.prose() or self.expander.next()
        for waiting in (self.files.lost, stream.comments):
            for event in waiting:
                self._output.emit(event)
            waiting.clear()
        if token is None:
            self._preamble.close_file()
        elif handler := self._handlers.get(token.text):
            handler(token)
        elif token.text[0] == "\\" and len(token.text) > 1:
            self._unknown(token)
        else:
            self._output.write(token.text, token)

    def _unknown(self, token: Token) -> None:
        name = token.text.rstrip("?")
        if self._openings.by_command(token):
            return
        if self._output.silent:
            self._preamble.unknown_arguments(token)
            return
        if self._blocks.within("algorithm") and _BRANCHING.search(name):
            # We cannot tell where its branch ends.
            self._output.emit(
                Instruction("if", self._output.pieces(self.stream.argument()), token.position)
            )
            return
        macro = self.table.macros.get(name)
        if macro and has_display([part for part in macro.body if isinstance(part, str)]):
            cause = f"{name} could not be followed, so what it sets is left out"
            self.files.lose(token.position, cause)
        if "@" not in name:
            self._output.write(name + " " * name[1:].isalpha(), token, "unknown")
