"""`lemmacheck check --watch`."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NoReturn

import watchfiles

from lemmacheck.report.text import printable
from lemmacheck.sources.manuscripts import LATEX, Manuscript
from lemmacheck.sources.targets import Source, load_targets
from lemmacheck.terms.errors import InputError

_CLEAR = "\x1b[H\x1b[2J"
_PAUSE_MS = 200


def _files(sources: list[Source], allow_outside: bool) -> set[Path]:
    files: list[Path] = []
    for source in sources:
        if isinstance(source, Manuscript):
            files += source.on_disk(allow_outside)
        else:
            files.append(source if isinstance(source, Path) else Path(source.place.file))
    return {file.resolve() for file in files}


def watch(
    sources: list[Source], arguments: Namespace, check: Callable[[list[Source]], int]
) -> NoReturn:
    """Until Ctrl-C. Folders are watched, since an editor may save by replacing the file."""
    files = _files(sources, arguments.allow_outside)
    while True:
        folders = {file.parent for file in files if file.parent.is_dir()} or {Path.cwd()}

        def matters(_: watchfiles.Change, name: str, files: set[Path] = files) -> bool:
            # A file that was missing may have been made.
            path = Path(name)
            return path in files or (path.suffix in (*LATEX, ".sty") and path.name[0] not in ".#")

        changes = watchfiles.watch(
            *folders,
            watch_filter=matters,
            recursive=False,
            rust_timeout=_PAUSE_MS,
            yield_on_timeout=True,
        )
        with closing(changes):
            # The watcher starts before the check, so that a save during it is not missed.
            next(changes)
            if sys.stdout.isatty() and not arguments.json and os.environ.get("TERM") != "dumb":
                print(_CLEAR, end="")
            try:
                sources = load_targets(arguments.targets, arguments.run_python)
                check(sources)
            except InputError as error:
                print(printable(f"lemmacheck: error: {error}"), file=sys.stderr)
            watched, files = files, _files(sources, arguments.allow_outside)
            if files - watched:
                # It now inputs another file, which may be in a folder that is not yet watched.
                continue
            print("Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
            next(filter(None, changes))
