"""Records by key, in the user's cache and among those that ship.

A record is one JSON object: its `key`, the `format`, and an encoded value. One that says what a
search did not find also names its `engine`, and counts for that engine alone.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lemmacheck.store import shipped
from lemmacheck.store.cache import Cache
from lemmacheck.store.encoding import decoded, encoded

FORMAT = 1
_LIBRARIES = ("flint", "mpmath", "numpy", "sympy", "z3")


@cache
def engine() -> str:
    """Changes with any file of this package, and when a library is installed anew."""
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    for library in _LIBRARIES:
        if (spec := find_spec(library)) and spec.origin:
            digest.update(f"{spec.origin} {Path(spec.origin).stat().st_mtime_ns}".encode())
    return digest.hexdigest()[:16]


def record(key: str, value: object, **more: str) -> bytes:
    fields = {"key": key, "format": FORMAT, **more, **encoded(value)}
    return json.dumps(fields, separators=(",", ":")).encode()


@dataclass(frozen=True)
class Store:
    cache: Cache
    # Read nothing. What is found is still written.
    fresh: bool = False

    def values(self, key: str) -> Iterator[Any]:
        """The user's own, then the shipped one. They may be anything at all."""
        for read in () if self.fresh else (self.cache.read, shipped.records().get):
            if (content := read(key)) is None:
                continue
            try:
                fields = json.loads(content)
                if (fields["key"], fields["format"]) != (key, FORMAT):
                    continue
                if "engine" in fields and fields["engine"] != engine():
                    continue
                value = decoded(fields)
            except Exception:  # a damaged record can fail in any way
                continue
            yield value

    def keep(self, key: str, value: object, for_this_engine: bool = False) -> None:
        more = {"engine": engine()} if for_this_engine else {}
        with suppress(TypeError, ValueError, RecursionError):
            self.cache.write(key, record(key, value, **more))


_current: ContextVar[Store | None] = ContextVar("store", default=None)


def current() -> Store | None:
    """A worker sets it for each task, so that searches within the task find it too."""
    return _current.get()


@contextmanager
def using(store: Store) -> Iterator[None]:
    token = _current.set(store)
    try:
        yield
    finally:
        _current.reset(token)
