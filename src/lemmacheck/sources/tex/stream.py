"""The tokens of the open files, as TeX would read them. Our own comments are set aside.

Inside an argument one of our comments is a token that starts with %, so that it lives and dies
with the text around it.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from lemmacheck.sources.tex.events import Comment
from lemmacheck.sources.tex.files import File
from lemmacheck.sources.tex.percent import our_comments
from lemmacheck.syntax.latex.tokens import Token

PARAGRAPH = r"\par"
_PATTERN = (
    r"(\\[A-Za-z{at}]+)[ \t]*(?:\n[ \t]*(?=\S))?|([^\S\n]*\n\s*\n)\s*|(%)|(\\.|\S)|[^\S\n]+|\n"
)
_TOKEN = {at: re.compile(_PATTERN.format(at="@" * at), re.DOTALL) for at in (False, True)}
_COMMENT = re.compile(r"%[^\n]*(?:\n[ \t]*(?=\S))?")
_PROSE = re.compile(r"[^\\$%{}~&^_\n]+")
_TRAILING = re.compile(r"[ \t.,;]*(?=%)")
# How many tokens macros may make without getting any further in the file.
_MOST_CREDIT = 500_000
_CREDIT_PER_TOKEN = 50
_LONG_ARGUMENT = 10_000
_NO_FILE = File(Path(), "", 0)


@dataclass
class Frame:
    file: File = _NO_FILE
    package: bool = False
    at_is_letter: bool = False
    offset: int = 0
    # Tokens to read before the file goes on, last first.
    pending: list[Token] = field(default_factory=list)
    # How many of them are the file's own, as Markdown's are.
    unread: int = 0
    # Where `\import` has this file's own inputs looked for.
    folder: Path | None = None
    # The options that a package or a class was given.
    options: tuple[str, ...] = ()
    # How often a macro in it could not be followed.
    runaways: int = 0
    # Our comments in the run of comments that is being read, and where that run ends.
    run: tuple[dict[int, str], int] = field(default_factory=lambda: ({}, 0))


def solid(tokens: Iterable[Token] | None) -> list[Token]:
    return [token for token in tokens or () if token.text[0] not in " %"]


class Stream:
    def __init__(self, first: Frame) -> None:
        self.frames = [first]
        self.comments: list[Comment] = []
        self.credit = _MOST_CREDIT
        # The position of the last token of an argument, or that `accept` took.
        self.reached = 0

    @property
    def top(self) -> Frame:
        return self.frames[-1]

    @contextmanager
    def confined_to(self, tokens: list[Token]) -> Iterator[None]:
        """Within this the stream holds these tokens, and ends after them."""
        depth, top = len(self.frames), self.top
        self.credit -= len(tokens)
        self.frames.append(Frame(package=top.package, pending=tokens[::-1], folder=top.folder))
        try:
            yield
        finally:
            del self.frames[depth:]

    def next(self) -> Token | None:
        """None at the end of the innermost file."""
        while (token := self.raw()) and token.text[0] == "%":
            self.comments.append(Comment(token.text[1:], token.position))
        return token

    def raw(self) -> Token | None:
        """The next token, even if it is one of our comments."""
        frame = self.frames[-1]
        if len(frame.pending) > frame.unread:
            return frame.pending.pop()
        if self.credit < _MOST_CREDIT:
            self.credit += _CREDIT_PER_TOKEN
        if frame.pending:
            frame.unread = len(frame.pending) - 1
            return frame.pending.pop()
        while match := _TOKEN[frame.at_is_letter].match(frame.file.text, frame.offset):
            if not match[3]:
                frame.offset = match.end()
                text = match[1] or match[4] or (PARAGRAPH if match[2] else " ")
                return Token(text, frame.file.start + match.start())
            if ours := self._comment():
                return ours
        return None

    def _comment(self) -> Token | None:
        frame = self.top
        start = frame.offset
        comment = _COMMENT.match(frame.file.text, start)
        assert comment is not None
        frame.offset = comment.end()
        if start >= frame.run[1]:
            frame.run = our_comments(frame.file.text, start)
        said = frame.run[0].get(start)
        return None if said is None else Token("%" + said, frame.file.start + start)

    def next_solid(self) -> Token | None:
        while (token := self.next()) and token.text == " ":
            pass
        return token

    def peek(self, skip_spaces: bool = True) -> str:
        """The text of the next token. Nothing is read, not even the spaces before it."""
        passed: list[Token] = []
        while (token := self.raw()) is not None:
            passed.append(token)
            if token.text[0] != "%" and not (skip_spaces and token.text == " "):
                break
        self.top.pending += reversed(passed)
        return token.text if token else ""

    def renew_credit(self) -> None:
        self.credit = _MOST_CREDIT

    def _allow_for(self, length: int) -> None:
        """A whole appendix may be one argument, and earns no credit while it is expanded."""
        self.credit += _CREDIT_PER_TOKEN * length * (length > _LONG_ARGUMENT)

    def push(self, tokens: list[Token]) -> None:
        self.credit -= len(tokens)
        self.top.pending += reversed(tokens)

    def accept(self, text: str, skip_spaces: bool = True) -> bool:
        if self.peek(skip_spaces) != text:
            return False
        token = self.next() if text == " " else self.next_solid()
        assert token is not None
        self.reached = token.position
        return True

    def prose(self) -> Token | None:
        """As one token, the plain text that stands next on this line."""
        frame = self.frames[-1]
        match = None if frame.pending else _PROSE.match(frame.file.text, frame.offset)
        if match is None:
            return None
        frame.offset = match.end()
        return Token(match[0], frame.file.start + match.start())

    def skip(self, pattern: re.Pattern[str]) -> None:
        frame = self.top
        if not frame.pending and (match := pattern.match(frame.file.text, frame.offset)):
            frame.offset = match.end()

    def verbatim(self, end: str) -> str | None:
        """The file's text up to the pattern `end`, and no tokens. None if it is not there."""
        frame = self.top
        match = None if frame.pending else re.compile(end).search(frame.file.text, frame.offset)
        if match is None:
            return None
        start, frame.offset = frame.offset, match.end()
        return frame.file.text[start : match.end()]

    def finish_line(self) -> None:
        """Read a comment that is all that is left of the line."""
        frame = self.top
        if frame.pending:
            if frame.pending[-1].text[0] == "%":
                self.push([token] if (token := self.next()) else [])
        elif match := _TRAILING.match(frame.file.text, frame.offset):
            frame.offset = match.end()
            if ours := self._comment():
                self.comments.append(Comment(ours.text[1:], ours.position))

    def argument(self, in_math: bool = False) -> list[Token] | None:
        """One token, or what is in a pair of braces. None, with nothing read, if it is neither."""
        token = self.next_solid()
        if token is None:
            return None
        if token.text in ("}", PARAGRAPH, r"\end", r"\]"):
            self.top.pending.append(token)
            return None
        self.reached = token.position
        if token.text == "$" and not in_math and (formula := self.until(("$",), True)) is not None:
            # TeX would take the dollar alone, and then read on into the formula.
            return [token, *formula, Token("$", self.reached)]
        inner = self.until(("}",), in_math) if token.text == "{" else [token]
        if inner is None:
            self.top.pending.append(token)
        return inner

    def option(
        self, in_math: bool = False, opening: str = "[", closing: str = "]"
    ) -> list[Token] | None:
        if self.peek() != opening:
            return None
        token, reached = self.next_solid(), self.reached
        inner = self.until((closing,), in_math, "" if opening in "{[" + closing else opening)
        if token is not None and inner is None:
            self.top.pending.append(token)
            self.reached = reached
        return inner

    def until(
        self, end: tuple[str, ...], in_math: bool = False, nesting: str = ""
    ) -> list[Token] | None:
        """The tokens before `end`, which must stand outside braces. They cannot leave a display."""
        taken: list[Token] = []
        depth = environments = nested = 0
        start = self.top.offset
        while token := self.raw():
            taken.append(token)
            text = token.text
            if not depth and text == end[-1] and tuple(t.text for t in taken[-len(end) :]) == end:
                if not nested:
                    self.reached = token.position
                    self._allow_for(self.top.offset - start)
                    return taken[: -len(end)]
                nested -= 1
            nested += not depth and text == nesting
            depth += (text == "{") - (text == "}")
            if depth < 0:
                break
            if in_math:
                environments += (text == r"\begin") - (text == r"\end")
                doubled = text == "$" and len(taken) > 1 and taken[-2].text == "$"
                if doubled or text in (r"\]", PARAGRAPH) or environments < 0:
                    break
        self.top.pending += reversed(taken)
        # Many unclosed braces would each be followed to the end of the file.
        self.credit -= len(taken) // 10
        return None

    def body(self, environment: str) -> list[Token] | None:
        """The tokens up to the `\\end` of an environment, which is left to read."""
        taken: list[Token] = []
        depth, start = 0, self.top.offset
        while token := self.raw():
            if token.text in (r"\begin", r"\end"):
                name = self.argument() or []
                spelt = [token, Token("{", token.position), *name, Token("}", self.reached)]
                if "".join(part.text for part in name) == environment:
                    depth += 1 if token.text == r"\begin" else -1
                if depth < 0:
                    self.top.pending += reversed(spelt)
                    self._allow_for(self.top.offset - start)
                    return taken
                taken += spelt
            else:
                taken.append(token)
        self.top.pending += reversed(taken)
        self.credit -= len(taken) // 10
        return None

    def name(self) -> str:
        """An argument as text."""
        tokens = self.argument(in_math=True) or ()
        return "".join(token.text for token in tokens if token.text[0] != "%").strip()
