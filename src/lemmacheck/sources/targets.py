"""Resolves targets. All of them are resolved before any is checked, so a typo costs no time."""

import os
import warnings
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import TypeAlias

from lemmacheck.derivation import bundled
from lemmacheck.derivation.model import Statement
from lemmacheck.derivation.paper import Paper
from lemmacheck.sources.claims import numbered_lines
from lemmacheck.sources.manuscripts import (
    LATEX,
    MARKDOWN,
    Manuscript,
    among,
    of_archive,
    of_file,
    pasted,
)
from lemmacheck.sources.python import load_python
from lemmacheck.store.shipped import papers_folder
from lemmacheck.terms.errors import InputError

Target: TypeAlias = str | os.PathLike[str] | Statement | Paper
# A path is that of a `.jsonl` file.
Source: TypeAlias = Statement | Path | Manuscript

_ARCHIVES = (".zip", ".tar", ".gz", ".tgz")
_SUFFIXES = (".py", ".jsonl", *LATEX, *MARKDOWN, *_ARCHIVES)


def flattened(targets: Iterable[Target | Iterable[Target]]) -> Iterator[Target]:
    for target in targets:
        if isinstance(target, str | os.PathLike | Statement | Paper):
            yield target
        elif isinstance(target, Iterable) and not isinstance(target, bytes):
            yield from flattened(target)
        else:
            kind = type(target).__name__
            raise InputError(f"a target is an id, a path, a Paper or a statement, not {kind}")


def load_targets(
    targets: Iterable[Target | Iterable[Target]], run_python: bool = False
) -> list[Source]:
    """Each source once, in order. With no target, the bundled papers."""
    given = list(targets)
    sources: dict[object, Source] = {}
    for target in flattened(given):
        if not (found := _load(target, run_python)):
            name = target.heading.id if isinstance(target, Paper) else target
            raise InputError(f"{name} holds nothing to check")
        for source in found:
            known = sources.setdefault(_identity(source), source)
            if isinstance(known, Manuscript) and isinstance(source, Manuscript):
                sources[_identity(source)] = known if known is source else known.joined(source)
    if not (given or bundled.paper_ids()):
        raise InputError(f"the bundled papers are missing from {papers_folder()}")
    return list(sources.values() if given else bundled.statements())


def _identity(source: Source) -> object:
    # A file that is both named and imported by another makes its statements twice.
    if isinstance(source, Path):
        return source.resolve()
    if isinstance(source, Manuscript):
        is_pasted = source.members is not None and not source.path.parent.name
        return id(source) if is_pasted else os.path.realpath(source.path)
    return source.id, os.path.realpath(source.place.file), source.place.line


def _load(target: Target, run_python: bool) -> list[Source]:
    if isinstance(target, Statement):
        return [target]
    if isinstance(target, Paper):
        return list(target)
    if isinstance(target, str) and not os.path.exists(target) and (text := pasted(target)):
        return [text]
    path = Path(os.path.expanduser(target))
    exists = target != "" and os.path.exists(path)
    if isinstance(target, str) and target in bundled.paper_ids() and exists:
        warnings.warn(f"{target} is the bundled paper; write ./{target} for yours", stacklevel=2)
    elif exists:
        return _load_folder(path, run_python) if path.is_dir() else _load_file(path)
    elif not isinstance(target, str) or "/" in target or path.suffix.lower() in _SUFFIXES:
        raise InputError(f"there is no file {target}{_nearest_file(path)}")
    if set(str(target)) & set("<>=≤≥"):
        raise InputError(f"{target!r} is no id or file; to decide one claim, use `prove`")
    return list(bundled.select(str(target)))


def _nearest_file(path: Path) -> str:
    names = os.listdir(path.parent) if os.path.isdir(path.parent) else []
    near = get_close_matches(path.name, names, n=1)
    return f"; did you mean {path.parent / near[0]}?" if near else ""


def _is_archive(path: Path) -> bool:
    """By its first bytes, since arXiv's downloads may have no suffix."""
    with path.open("rb") as file:
        start = file.read(262)
    return start.startswith((b"PK\3\4", b"PK\5\6", b"\x1f\x8b", b"BZh", b"\xfd7zXZ")) or (
        start[257:] == b"ustar"
    )


def _load_file(path: Path) -> list[Source]:
    suffix = path.suffix.lower()
    if not (path.is_file() and os.access(path, os.R_OK)):
        raise InputError(f"{path} is not a file that can be read")
    if suffix == ".py":
        return list(load_python(path))
    if suffix in (*LATEX, *MARKDOWN):
        return [of_file(path)]
    if suffix in _ARCHIVES or (suffix != ".jsonl" and _is_archive(path)):
        return list(of_archive(path))
    if suffix != ".jsonl":
        kinds = "a .py, .jsonl or .tex file, Markdown, a notebook, a .zip, a .tar.gz or a folder"
        raise InputError(f"{path}: expected {kinds}")
    first = next((line.strip() for _, line in numbered_lines(path)), None)
    if first in ("[", "{"):
        raise InputError(f"{path} is JSON spread over lines; write one whole object on each line")
    return [path] if first else []


def _files_under(folder: Path) -> Iterator[Path]:
    """In order of name, leaving out what is hidden and any virtual environment."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and not Path(parent, name, "pyvenv.cfg").exists()
        )
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in _SUFFIXES and path.is_file())


def _load_folder(folder: Path, run_python: bool) -> list[Source]:
    found = list(_files_under(folder))
    files = [file for file in found if file.suffix.lower() in (".py", ".jsonl", *LATEX)]
    if all(file.suffix.lower() == ".py" and not run_python for file in files):
        # Beside a paper or a file of claims, Markdown is only a README.
        files += [file for file in found if file.suffix.lower() in MARKDOWN]
    latex = [file for file in files if file.suffix.lower() in LATEX]
    papers = {(*paper.chapters, paper.path)[0]: [paper] for paper in among(latex)}
    scripts = [] if run_python else [file for file in files if file.suffix.lower() == ".py"]
    if scripts:
        which = scripts[0] if len(scripts) == 1 else f"{len(scripts)} .py files in {folder}"
        warnings.warn(f"did not run {which}: a .py file is code; add --run-python", stacklevel=2)
    wanted = (file for file in files if file not in scripts)
    loaded = (papers.get(file, []) if file in latex else _load_file(file) for file in wanted)
    return [source for sources in loaded for source in sources]
