"""The part of a paper that `--only` asks for."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import product, starmap
from pathlib import Path
from typing import TYPE_CHECKING

from lemmacheck.sources.tex.outline import Target
from lemmacheck.terms.errors import InputError

# The reader is loaded only when there is a paper to read.
if TYPE_CHECKING:
    from lemmacheck.sources.tex.document import Document

_LINES = re.compile(r"(.*?)(?::([0-9]{1,9})(?:-([0-9]{1,9}))?)?", re.DOTALL)


def _names(file: Path, name: str) -> bool:
    """By the way from here, or by the end of its path."""
    ending = Path(os.path.normpath(name)).parts
    whole = Path(os.path.abspath(file)).parts
    return whole[-len(ending) :] == ending or os.path.realpath(name) == os.path.realpath(file)


class Narrowing:
    """Whether a position is wanted. It can tell only once the document has been walked."""

    def __init__(self, document: Document, only: Sequence[str], chapters: Sequence[Path]) -> None:
        self.document, self.only = document, only
        self.chapters = [os.path.abspath(chapter) for chapter in chapters]
        self._is_file = cache(_names)
        self._matched: set[str] = set()

    @cached_property
    def _chosen(self) -> tuple[set[Target], list[tuple[str, range]]]:
        outline, files = self.document.outline, self.document.files.opened
        targets: set[Target] = set()
        ranges = []
        for text in self.only:
            by_name = (t for t in outline.starts.values() if str(t).lower() == text.lower())
            named = [outline.targets[text]] if text in outline.targets else list(by_name)
            lines = _LINES.fullmatch(text)
            assert lines is not None
            if named:
                targets.update(named)
            elif lines[1] and any(self._is_file(file.path, lines[1]) for file in files):
                first, last = int(lines[2] or 0), int(lines[3] or lines[2] or 10**9)
                if last < first:
                    raise InputError(f"--only {text}: the first line comes after the last")
                ranges.append((lines[1], range(first, last + 1)))
            else:
                continue
            self._matched.add(text)
        return targets, ranges

    def matched(self) -> set[str]:
        """Those of `only` that name something in this paper."""
        return self._matched if any(self._chosen) else set()

    def __call__(self, position: int) -> bool:
        outline, files = self.document.outline, self.document.files
        file = files.file_at(position)
        homes = product((file.path, *file.within), self.chapters)
        if self.chapters and not any(starmap(self._is_file, homes)):
            return False
        if not self.only:
            return True
        targets, ranges = self._chosen
        line = files.place(position).line
        if any(line in lines and self._is_file(file.path, name) for name, lines in ranges):
            return True
        around = outline.around(position) if targets else ()
        return any(t in targets or outline.proved_by(t) in targets for t in around)


def unmatched(text: str, labels: Sequence[str]) -> InputError:
    near = get_close_matches(text, labels, n=1)
    hint = f"did you mean {near[0]}?" if near else "give a label, or FILE:FIRST-LAST"
    return InputError(f"--only {text}: no paper has such a label or file; {hint}")
