"""Runs a `.py` derivation, which is code, and gathers the statements that it makes."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from lemmacheck.derivation.model import Statement
from lemmacheck.derivation.paper import collecting
from lemmacheck.terms.errors import InputError

_RUN_NAME = "__derivation__"


def load_python(path: Path) -> list[Statement]:
    """Raises InputError, with the line, if the file fails. What it prints goes to stderr."""
    root, names = path.resolve().parent, [] if path.stem == "__init__" else [path.stem]
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, names = root.parent, [root.name, *names]
    with collecting() as statements, _importing_from(root), redirect_stdout(sys.stderr):
        try:
            if root == path.resolve().parent:
                runpy.run_path(str(path), run_name=_RUN_NAME)
            else:
                __import__(".".join(names))
        except SyntaxError as error:
            place = f"{error.filename or path}:{error.lineno or 1}"
            column = (error.offset or 1) - 1
            raise InputError(f"{place}: {error.msg}", error.text, column) from None
        except (Exception, SystemExit) as error:
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            raise InputError(f"{_place_of(error, path, root)}: {kind}{error}") from error
    return statements


def _is_users(file: str, root: Path) -> bool:
    """Whether a file lies under `root`, other than in a library that is installed there."""
    path = Path(file).resolve()
    libraries = [Path(__file__).parents[1], *(Path(entry).resolve() for entry in sys.path)]
    inner = (folder for folder in libraries if not root.is_relative_to(folder))
    return path.is_file() and path.is_relative_to(root) and not any(map(path.is_relative_to, inner))


def _place_of(error: BaseException, path: Path, root: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{f.filename}:{f.lineno}" for f in frames if _is_users(f.filename, root)]
    return places[-1] if places else str(path)


@contextmanager
def _importing_from(root: Path) -> Iterator[None]:
    """Let the file import its neighbours, and forget them after, so a later check sees edits."""
    known = set(sys.modules)
    # Last, so that a neighbour called `random.py` shadows nothing that we import meanwhile.
    sys.path.append(str(root))
    try:
        yield
    finally:
        for name in set(sys.modules) - known:
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if file and file.startswith(str(root)) and _is_users(file, root):
                del sys.modules[name]
        if sys.path[-1] == str(root):
            sys.path.pop()
