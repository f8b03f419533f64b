"""The user's folder of results: a small file for each key, the least recently used going first.

A file appears whole or not at all, so runs need no lock and may be killed. Any failure to read or
write is a miss. Each of 256 subfolders keeps to its own share of the size.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

MOST_BYTES = 128 << 20
_SUBFOLDERS = 256
_BLOCK = 4096


def cache_folder() -> Path:
    chosen = os.environ.get("LEMMACHECK_CACHE") or platformdirs.user_cache_dir("lemmacheck")
    return Path(os.path.abspath(os.path.expanduser(chosen)), "results")


@dataclass(frozen=True)
class Cache:
    folder: Path
    most_bytes: int = MOST_BYTES

    def _path(self, key: str) -> str:
        return f"{self.folder}/{key[:2]}/{key}.json"

    def read(self, key: str) -> bytes | None:
        content, path = None, self._path(key)
        with suppress(OSError):
            with open(path, "rb") as file:
                content = file.read(self.most_bytes // _SUBFOLDERS)
            os.utime(path)
        return content

    def write(self, key: str, content: bytes) -> None:
        path, room = self._path(key), self.most_bytes // _SUBFOLDERS - _on_disk(len(content))
        if room < 0:
            return
        with suppress(OSError):
            try:
                _trim(folder := os.path.dirname(path), room)
            except FileNotFoundError:
                os.makedirs(folder, exist_ok=True)
            descriptor, draft = tempfile.mkstemp(dir=folder)
            with open(descriptor, "wb") as file:
                file.write(content)
            os.replace(draft, path)

    def contents(self) -> dict[str, bytes]:
        return {path.stem: path.read_bytes() for path in sorted(self.folder.glob("*/*.json"))}


@dataclass(frozen=True)
class _Bundle(Cache):
    held: dict[str, bytes] = field(default_factory=dict)

    def read(self, key: str) -> bytes | None:
        return self.held.get(key) or super().read(key)

    def write(self, key: str, content: bytes) -> None:
        self.held[key] = content


@contextmanager
def bundled(cache: Cache, key: str) -> Iterator[Cache]:
    """What is written here goes in one file, a line each: a file costs more than a small record."""
    stored = cache.read(key) or b""
    lines = (line.partition(b" ") for line in stored.splitlines())
    held = {name.decode(errors="replace"): content for name, _, content in lines}
    yield _Bundle(cache.folder, cache.most_bytes, held)
    if (joined := b"\n".join(b"%b %b" % (name.encode(), held[name]) for name in held)) != stored:
        cache.write(key, joined)


def _on_disk(size: int) -> int:
    return (size // _BLOCK + 1) * _BLOCK


def _trim(folder: str, room: int) -> None:
    """What a killed run left half written goes in its turn, too."""
    files = []
    for entry in list(os.scandir(folder)):
        with suppress(OSError):
            files.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
    for _, size, path in sorted(files, reverse=True):
        room -= _on_disk(size)
        if room < 0:
            with suppress(OSError):
                os.unlink(path)
