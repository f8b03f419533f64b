"""The files of a paper. A position is an offset into all the text that has been read."""

import codecs
import os
import re
import warnings
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lemmacheck.terms.errors import InputError

MAX_BYTES = 20_000_000
_MAX_FILES = 10_000


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class File:
    path: Path
    text: str
    start: int

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]


def decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        # A file may be UTF-8 with a few Latin-1 bytes pasted in, so each is taken by itself.
        text = data.decode("utf-8-sig", "surrogateescape")
        text = re.sub("[\udc80-\udcff]", _as_latin, text)
    return re.sub(r"\r+\n?", lambda ends: "\n" * (1 if "\n" in ends[0] else len(ends[0])), text)


def _as_latin(stray: re.Match[str]) -> str:
    byte = bytes([ord(stray[0]) - 0xDC00])
    return byte.decode("cp1252", "ignore") or " "


class Files:
    def __init__(self, main: Path, allow_outside: bool) -> None:
        self.folder = main.parent
        self.allow_outside = allow_outside
        self.opened: list[File] = []
        self._bytes = 0
        self._warned: set[str] = set()

    def load(self, path: Path) -> File:
        """Raises InputError."""
        try:
            with path.open("rb") as handle:
                data = handle.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from None
        self._bytes += len(data)
        if self._bytes > MAX_BYTES:
            raise InputError(
                f"{path}: the paper is over {MAX_BYTES // 10**6} MB, so it is not read"
            )
        if len(self.opened) >= _MAX_FILES:
            raise InputError(f"{path}: the paper inputs files over {_MAX_FILES:,} times")
        text = decoded(data)
        if text.count("\0", 0, 1000) > 5:
            raise InputError(f"{path}: this is not a text file")
        last = self.opened[-1] if self.opened else None
        self.opened.append(File(path, text, last.start + len(last.text) + 1 if last else 0))
        return self.opened[-1]

    def find(self, name: str, suffix: str, beside: Path, position: int) -> Path | None:
        """The file that a command names. Warns if it is missing, unless it is a package."""
        names = [name] if name.endswith(suffix) else [name + suffix, name]
        outside = False
        for folder in dict.fromkeys((self.folder, beside)):
            for candidate in names if suffix == ".tex" else names[:1]:
                path = Path(os.path.normpath(folder / candidate))
                with suppress(OSError, ValueError, RuntimeError):
                    inside = path.resolve().is_relative_to(self.folder.resolve())
                    if (inside or self.allow_outside) and path.is_file():
                        return path
                    outside |= not inside and not self.allow_outside
        if outside:
            self.warn(position, f"{name} is outside the paper's folder; --allow-outside reads it")
        elif suffix == ".tex":
            self.warn(position, f"cannot find {name}, so it was left out")
        return None

    def place(self, position: int) -> Place:
        file = self.opened[bisect_right(self.opened, position, key=lambda file: file.start) - 1]
        offset = position - file.start
        line = bisect_right(file.line_starts, offset)
        return Place(str(file.path), line, offset - file.line_starts[line - 1] + 1)

    def warn(self, position: int, cause: str) -> None:
        """Each cause is given once."""
        if cause not in self._warned:
            self._warned.add(cause)
            warnings.warn(f"{self.place(position)}: {cause}", stacklevel=2)
