"""The files of a paper. A position is an offset into all the text that has been read."""

import os
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lemmacheck.files import decoded
from lemmacheck.sources.tex.events import Lost
from lemmacheck.terms.errors import InputError

MAX_BYTES = 20_000_000
_MAX_FILES = 10_000
_TYPED = re.compile(r"\\[A-Za-z]+|\\?.", re.DOTALL)
# How far from a formula the macro call or the brace that it stands in is looked for.
_REACH = 2000


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def is_near(self, other: "Place", lines: int) -> bool:
        """In the same file, and fewer than so many lines before the other, or after it."""
        return self.file == other.file and other.line - self.line < lines


class Span(NamedTuple):
    """The author's characters. Unless `typed`, they are the call of a macro."""

    start: int
    end: int
    typed: bool


@dataclass(frozen=True)
class File:
    path: Path
    text: str
    start: int
    # The files that it is read within, outermost first.
    within: tuple[Path, ...] = ()

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]


class Files:
    """`members` are the files of an archive or of pasted text. The disk is then never read."""

    def __init__(
        self, main: Path, allow_outside: bool, members: Mapping[Path, bytes] | None = None
    ) -> None:
        self.folder = main.parent
        self.allow_outside = allow_outside
        self.members = members
        self.opened: list[File] = []
        # Where each call of a macro ends, by where it starts.
        self.calls: dict[int, int] = {}
        self.lost: list[Lost] = []
        self.warnings: dict[str, int] = {}
        self._bytes = 0

    def read(self, path: Path) -> str:
        """Raises InputError."""
        try:
            if self.members is None:
                with path.open("rb") as handle:
                    data = handle.read(MAX_BYTES + 1)
            else:
                data = self.members[path]
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from None
        self._bytes += len(data)
        if self._bytes > MAX_BYTES:
            raise InputError(
                f"{path}: the paper is over {MAX_BYTES // 10**6} MB, so it is not read"
            )
        text = decoded(data)
        if text.count("\0", 0, 1000) > 5:
            raise InputError(f"{path}: this is not a text file")
        return text

    def load(self, path: Path, text: str | None = None, within: Iterable[Path] = ()) -> File:
        """Raises InputError."""
        if len(self.opened) >= _MAX_FILES:
            raise InputError(f"{path}: the paper inputs files over {_MAX_FILES:,} times")
        last = self.opened[-1] if self.opened else None
        start = last.start + len(last.text) + 1 if last else 0
        text = self.read(path) if text is None else text
        self.opened.append(File(path, text, start, tuple(within)))
        return self.opened[-1]

    def find(self, names: Iterable[str], folders: Iterable[Path]) -> tuple[Path | None, bool]:
        """The first file that exists and may be read; and whether one that may not was named."""
        outside = False
        for folder in dict.fromkeys(folders):
            for name in names:
                path = Path(os.path.normpath(folder / name))
                if self.members is not None:
                    if path in self.members:
                        return path, False
                    continue
                with suppress(OSError, ValueError, RuntimeError):
                    allowed = self.allow_outside or path.resolve().is_relative_to(
                        self.folder.resolve()
                    )
                    if allowed and path.is_file():
                        return path, False
                    outside |= not allowed
        return None, outside

    def file_at(self, position: int) -> File:
        return self.opened[bisect_right(self.opened, position, key=lambda file: file.start) - 1]

    def place(self, position: int) -> Place:
        file = self.file_at(position)
        offset = position - file.start
        line = bisect_right(file.line_starts, offset)
        return Place(str(file.path), line, offset - file.line_starts[line - 1] + 1)

    def line_span(self, position: int) -> Span:
        file = self.file_at(position)
        line = bisect_right(file.line_starts, position - file.start)
        end = file.line_starts[line] - 1 if line < len(file.line_starts) else len(file.text)
        return Span(file.start + file.line_starts[line - 1], file.start + end, True)

    def text(self, start: int, end: int) -> str:
        file = self.file_at(start)
        return file.text[start - file.start : end - file.start]

    def span(self, position: int) -> Span:
        """What the author typed for the token at a position."""
        if position in self.calls:
            return Span(position, self.calls[position], False)
        file = self.file_at(position)
        typed = _TYPED.match(file.text, position - file.start)
        return Span(position, position + (len(typed[0]) if typed else 0), True)

    def called(self, position: int, last: int) -> None:
        """A macro is called at `position`, and the last token of the call is at `last`."""
        end = self.span(position).end
        if last > position and self.file_at(last) is self.file_at(position):
            end = max(end, self.span(last).end)
        self.calls[position] = end

    def cover(self, first: int, last: int) -> Span:
        """The text from one token to another, widened until no call or brace is cut in two."""
        file = self.file_at(first)
        first, last = min(first, last), min(max(first, last), file.start + len(file.text))
        start, end = first, max(self.span(last).end, last)
        calls = [self.calls[at] for at in range(first, last + 1) if at in self.calls]
        end = max([end, *calls])
        depth = lowest = 0
        for token in _TYPED.findall(self.text(start, end)):
            depth += (token == "{") - (token == "}")
            lowest = min(lowest, depth)
        if lowest:
            start = self._opening(start, -lowest)
            end = max(end, self.calls.get(start, end))
            depth = sum((t == "{") - (t == "}") for t in _TYPED.findall(self.text(start, end)))
        for match in _TYPED.finditer(self.text(end, end + _REACH) if depth > 0 else ""):
            depth += (match[0] == "{") - (match[0] == "}")
            if not depth:
                end += match.end()
                break
        return Span(start, end, not calls and start not in self.calls)

    def _opening(self, position: int, count: int) -> int:
        """Where the group that is `count` levels out starts, with the macro that it is given to."""
        floor = max(self.file_at(position).start, position - _REACH)
        for match in reversed(list(_TYPED.finditer(self.text(floor, position)))):
            count += (match[0] == "}") - (match[0] == "{")
            if not count:
                brace = floor + match.start()
                around = (at for at in range(brace, floor - 1, -1) if self.calls.get(at, 0) > brace)
                return next(around, brace)
        return position

    def lose(self, position: int, cause: str) -> None:
        self.lost.append(Lost(cause, position))

    def warn(self, position: int, cause: str) -> None:
        """Each cause is given once."""
        if cause not in self.warnings:
            self.warnings[cause] = position
            warnings.warn(f"{self.place(position)}: {cause}", stacklevel=2)
