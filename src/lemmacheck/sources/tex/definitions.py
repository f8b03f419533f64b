"""Macros, and the commands that define them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lemmacheck.sources.tex.stream import Stream
from lemmacheck.syntax.latex.tokens import Token, tokenize

_NEW = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DOCUMENT = tuple(f"\\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare"))
_DEF = (r"\def", r"\gdef", r"\edef", r"\xdef")
_PAIRED = tuple(r"\DeclarePairedDelimiter" + kind for kind in ("", "X", "XPP"))
_ENVIRONMENT = (r"\newenvironment", r"\renewenvironment")
DEFINING = frozenset({*_NEW, *_DOCUMENT, *_DEF, *_PAIRED, *_ENVIRONMENT, r"\DeclareMathOperator"})


@dataclass(frozen=True)
class Macro:
    """In `body`, a number stands for that argument, from 0."""

    body: tuple[str | int, ...]
    # For each argument, the tokens that end it; none for an ordinary one.
    delimiters: tuple[tuple[str, ...], ...] = ()
    prefix: tuple[str, ...] = ()
    # If the first argument is optional, its default.
    default: tuple[str, ...] | None = None
    starred: bool = False
    # Made by \let from a command of TeX's own, which a later definition does not change.
    primitive: bool = False

    @cached_property
    def internals(self) -> frozenset[str]:
        """The commands with an @ in their names, which are a package's own."""
        commands = (part for part in self.body if isinstance(part, str) and len(part) > 2)
        return frozenset(name for name in commands if "@" in name) - {r"\@ifstar"}


def _texts(tokens: Iterable[Token] | None) -> list[str]:
    return [token.text for token in tokens or ()]


def _body(texts: list[str], count: int) -> tuple[str | int, ...]:
    body: list[str | int] = []
    remaining = iter(texts)
    for text in remaining:
        after = next(remaining, "#") if text == "#" else ""
        body.append(int(after) - 1 if after and after in "123456789"[:count] else after or text)
    return tuple(body)


def _command(stream: Stream) -> str:
    texts = [text for text in _texts(stream.argument()) if text != " "]
    # Outside \makeatletter, the name \my@macro comes as several tokens.
    return texts[0] if len(texts) == 1 and texts[0].startswith("\\") else ""


def _count(stream: Stream) -> int:
    digits = "".join(_texts(stream.option())).strip()
    return int(digits) if len(digits) == 1 and digits in "0123456789" else 0


def _with_signature(stream: Stream) -> Macro | None:
    """`[2][default]{body}`."""
    count, default, body = _count(stream), stream.option(), stream.argument()
    if body is None:
        return None
    optional = None if default is None or not count else tuple(_texts(default))
    return Macro(_body(_texts(body), count), ((),) * count, default=optional)


def _def(stream: Stream) -> Macro | None:
    parts: list[list[str]] = [[]]
    while (token := stream.next()) and token.text not in ("{", "}", r"\par"):
        if token.text == "#" and not stream.accept("{", skip_spaces=False):
            stream.next()
            parts.append([])
        elif token.text == "#":
            break
        else:
            parts[-1].append(token.text)
    body = stream.until(("}",)) if token and token.text == "{" else None
    if body is None or "@" in parts[0]:
        return None
    prefix, *delimiters = map(tuple, parts)
    return Macro(_body(_texts(body), len(delimiters)), tuple(delimiters), prefix)


def _document_command(stream: Stream) -> Macro | None:
    signature, body = "".join(_texts(stream.argument())).replace(" ", ""), stream.argument()
    match = re.fullmatch(r"(?:O\{([^{}]*)\})?(m*)", signature)
    if match is None or body is None:
        return None
    default = None if match[1] is None else tuple(_texts(tokenize(match[1])))
    count = len(match[2]) + (default is not None)
    return Macro(_body(_texts(body), count), ((),) * count, default=default)


def _paired(stream: Stream, kind: str) -> Macro:
    count = _count(stream) if kind else 1
    before = _texts(stream.argument()) if kind == "XPP" else []
    opening, closing = _texts(stream.argument()), _texts(stream.argument())
    after = _texts(stream.argument()) if kind == "XPP" else []
    inner = _texts(stream.argument()) if kind else ["#", "1"]
    inner = [r"\big" if text == r"\delimsize" else text for text in inner]
    texts = [*before, r"\left", *opening, *inner, r"\right", *closing, *after]
    # The first argument is the optional size, which is dropped.
    body = tuple(part + 1 if isinstance(part, int) else part for part in _body(texts, count))
    return Macro(body, ((),) * (count + 1), default=(), starred=True)


def read_definition(stream: Stream, command: str) -> dict[str, Macro | None]:
    """What a defining command defines. None is a definition that we cannot follow."""
    stream.accept("*")
    if command in _ENVIRONMENT:
        name, begin = stream.name(), _with_signature(stream)
        end = Macro(_body(_texts(stream.argument()), 0))
        return {f"begin {name}": begin, f"end {name}": end}
    name = _command(stream)
    macro: Macro | None
    if command in _NEW:
        macro = _with_signature(stream)
    elif command in _DEF:
        macro = _def(stream)
    elif command in _DOCUMENT:
        macro = _document_command(stream)
    elif command in _PAIRED:
        macro = _paired(stream, command.removeprefix(_PAIRED[0]))
    else:
        macro = Macro((r"\operatorname", "{", *_texts(stream.argument()), "}"))
    return {name: macro} if name else {}
