"""The tokens of the open files, as TeX would read them. Our own comments are set aside."""

import re
from dataclasses import dataclass, field

from lemmacheck.sources.tex.files import File
from lemmacheck.syntax.latex.tokens import Token

PARAGRAPH = r"\par"
_PATTERN = r"(\\[A-Za-z{at}]+)[ \t]*(?:\n[ \t]*(?=\S))?|(\n\s*\n)\s*|(%)|(\\.|\S)|[^\S\n]+|\n"
_TOKEN = {at: re.compile(_PATTERN.format(at="@" * at), re.DOTALL) for at in (False, True)}
_COMMENT = re.compile(r"%([^\n]*)(?:\n[ \t]*(?=\S))?")
_OURS = re.compile(r"[%\s]*lemmacheck\s*:(.*)", re.IGNORECASE)
_NOT_PROSE = re.compile(r"[\\$%{}]|\n[ \t]*\n")
_TRAILING = re.compile(r"[ \t.,;]*(?=%)")
# How many tokens macros may make without getting any further in the file.
_MOST_CREDIT = 500_000
_CREDIT_PER_TOKEN = 50


@dataclass(frozen=True)
class Comment:
    """What follows `% lemmacheck:`."""

    text: str
    position: int


@dataclass
class Frame:
    file: File
    package: bool = False
    at_is_letter: bool = False
    offset: int = 0
    # Tokens to read before the file goes on, last first.
    pending: list[Token] = field(default_factory=list)


class Stream:
    def __init__(self, first: Frame) -> None:
        self.frames = [first]
        self.comments: list[Comment] = []
        self.credit = _MOST_CREDIT

    @property
    def top(self) -> Frame:
        return self.frames[-1]

    def next(self) -> Token | None:
        """None at the end of the innermost file."""
        frame = self.frames[-1]
        if frame.pending:
            return frame.pending.pop()
        if self.credit < _MOST_CREDIT:
            self.credit += _CREDIT_PER_TOKEN
        while match := _TOKEN[frame.at_is_letter].match(frame.file.text, frame.offset):
            if match[3]:
                self._comment()
                continue
            frame.offset = match.end()
            text = match[1] or match[4] or (PARAGRAPH if match[2] else " ")
            return Token(text, frame.file.start + match.start())
        return None

    def _comment(self) -> None:
        frame = self.top
        comment = _COMMENT.match(frame.file.text, frame.offset)
        assert comment is not None
        if ours := _OURS.match(comment[1]):
            self.comments.append(Comment(ours[1].strip(), frame.file.start + frame.offset))
        frame.offset = comment.end()

    def next_solid(self) -> Token | None:
        while (token := self.next()) and token.text == " ":
            pass
        return token

    def renew_credit(self) -> None:
        self.credit = _MOST_CREDIT

    def push(self, tokens: list[Token]) -> None:
        self.credit -= len(tokens)
        self.top.pending += reversed(tokens)

    def accept(self, text: str, skip_spaces: bool = True) -> bool:
        token = self.next_solid() if skip_spaces else self.next()
        if token is not None and token.text != text:
            self.top.pending.append(token)
        return token is not None and token.text == text

    def skip_prose(self) -> None:
        frame = self.top
        if not frame.pending:
            match = _NOT_PROSE.search(frame.file.text, frame.offset)
            frame.offset = match.start() if match else len(frame.file.text)

    def skip_verbatim(self, end: str) -> None:
        frame = self.top
        if not frame.pending and (match := re.compile(end).search(frame.file.text, frame.offset)):
            frame.offset = match.end()

    def finish_line(self) -> None:
        """Read a comment that is all that is left of the line."""
        if match := _TRAILING.match(self.top.file.text, self.top.offset):
            self.top.offset = match.end()
            self._comment()

    def argument(self, in_display: bool = False) -> list[Token] | None:
        """One token, or what is in a pair of braces. None, with nothing read, if it is neither."""
        token = self.next_solid()
        if token is None:
            return None
        if token.text in ("}", PARAGRAPH, r"\end", r"\]"):
            self.top.pending.append(token)
            return None
        inner = self.until(("}",), in_display) if token.text == "{" else [token]
        if inner is None:
            self.top.pending.append(token)
        return inner

    def option(self, in_display: bool = False) -> list[Token] | None:
        token = self.next_solid()
        inner = self.until(("]",), in_display) if token and token.text == "[" else None
        if token is not None and inner is None:
            self.top.pending.append(token)
        return inner

    def until(self, end: tuple[str, ...], in_display: bool = False) -> list[Token] | None:
        """The tokens before `end`, which must stand outside braces. They cannot leave a display."""
        taken: list[Token] = []
        depth = environments = 0
        while token := self.next():
            taken.append(token)
            text = token.text
            if not depth and text == end[-1] and tuple(t.text for t in taken[-len(end) :]) == end:
                return taken[: -len(end)]
            depth += (text == "{") - (text == "}")
            environments += (text == r"\begin") - (text == r"\end")
            closes = text in (r"\]", PARAGRAPH) or environments < 0
            closes = closes or (text == "$" and len(taken) > 1 and taken[-2].text == "$")
            if depth < 0 or (in_display and closes):
                break
        self.top.pending += reversed(taken)
        # Many unclosed braces would each be followed to the end of the file.
        self.credit -= len(taken) // 10
        return None

    def name(self) -> str:
        """An argument as text."""
        return "".join(token.text for token in self.argument(in_display=True) or ()).strip()
