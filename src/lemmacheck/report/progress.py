"""A progress bar on standard error, drawn only on a terminal."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator

from lemmacheck.derivation.result import Result

_BAR_WIDTH = 30
_ERASE = "\r\x1b[K"


def _bar(rows: int, statements: int, total: int | None) -> str:
    if not total:
        return f"checking: {rows:,} done"
    filled = _BAR_WIDTH * min(statements, total) // total
    return f"checking [{'#' * filled:-<{_BAR_WIDTH}}] {statements:,}/{total:,}"


def _draw(text: str) -> None:
    sys.stderr.write(_ERASE + text[: shutil.get_terminal_size().columns - 1])
    sys.stderr.flush()


def with_progress(results: Iterable[Result], total: int | None = None) -> Iterator[Result]:
    """`total` counts statements. The bar is erased whenever the caller may print."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield from results
        return
    statements = 0
    try:
        _draw(_bar(0, 0, total))
        for rows, result in enumerate(results, 1):
            _draw("")
            yield result
            statements += result.kind == "statement"
            _draw(_bar(rows, statements, total))
    finally:
        _draw("")
