"""Bytes as text; and writing so that a reader sees the old contents or the new, never a part."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from lemmacheck.terms.errors import InputError

# Latin-1 takes the five bytes that Windows-1252 leaves out.
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]


def decoded(data: bytes) -> str:
    """Text as editors save it: with a BOM, else UTF-8, else Windows-1252. Lines end in \\n."""
    from bs4 import UnicodeDammit

    # It logs a warning for a text that is empty.
    text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup if data else ""
    return re.sub(r"\r\r\n|\r\n?", "\n", text or "")


def check_destination(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise InputError if `path` cannot be written, or is one of `inputs` under any name."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; give the name of a file")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is one of the inputs, and would be lost; choose another name")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")


def write_atomically(contents: Mapping[Path, str | bytes]) -> None:
    """No file is replaced until all have been written. A link is followed, and a mode is kept."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            data = (
                content.encode(errors="backslashreplace") if isinstance(content, str) else content
            )
            if path.exists() and not path.is_file():
                # A pipe or a device, such as /dev/stdout, must not be replaced.
                path.write_bytes(data)
                continue
            target = path.resolve()
            draft = drafts[target] = target.with_name(f".lemmacheck-{secrets.token_hex(8)}.tmp")
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
        for target, draft in drafts.items():
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
