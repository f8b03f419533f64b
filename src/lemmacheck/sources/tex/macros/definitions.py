"""Macros, and the commands that define them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

from lemmacheck.sources.tex.stream import PARAGRAPH, Stream, solid
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.syntax.latex.vocabulary import commands

_VERBS = ("New", "Renew", "Provide", "Declare")
_NEW = commands(
    "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd "
    "providerobustcmd"
)
# Those of the packages xargs and twoopt, which have several optional arguments.
_XARGS = commands("newcommandx renewcommandx providecommandx DeclareRobustCommandx")
_TWO_OPTIONS = commands("newcommandtwoopt renewcommandtwoopt providecommandtwoopt")
_DOCUMENT = {f"\\{verb}{kind}DocumentCommand" for verb in _VERBS for kind in ("", "Expandable")}
_DEF = commands("def gdef edef xdef")
_PAIRED = r"\DeclarePairedDelimiter"
_ENVIRONMENT = commands("newenvironment renewenvironment provideenvironment")
_DOCUMENT_ENVIRONMENT = {f"\\{verb}DocumentEnvironment" for verb in _VERBS}
_WITH_BODY = commands("NewEnviron RenewEnviron")
DEFINING = frozenset(
    {*_NEW, *_DOCUMENT, *_DEF, *_ENVIRONMENT, *_DOCUMENT_ENVIRONMENT, *_WITH_BODY}
    | {_PAIRED + kind for kind in ("", "X", "XPP")}
    | {r"\DeclareMathOperator", *_XARGS, *_TWO_OPTIONS}
)
# What xparse gives for an argument that is left out, and for a star.
NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"

Body = tuple[str | int, ...]


@dataclass(frozen=True)
class Parameter:
    """In a default, a number stands for that argument, from 0."""

    kind: Literal["plain", "until", "option", "token", "script", "body"] = "plain"
    # The tokens that end it, its two brackets, the token to look for, or the environment's name.
    marks: tuple[str, ...] = ()
    default: Body = (NO_VALUE,)


@dataclass(frozen=True)
class Macro:
    """In `body`, a number stands for that argument, from 0."""

    body: Body
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()
    # Made by \let from a command of TeX's own, which a later definition does not change.
    primitive: bool = False

    @cached_property
    def internals(self) -> frozenset[str]:
        """The commands with an @ in their names, which are a package's own."""
        texts = [part for part in self.body if isinstance(part, str)]
        made = {name for before, name in pairwise(texts) if before in _MAKING}
        return frozenset(t for t in texts if len(t) > 2 and t[0] == "\\" and "@" in t) - made


_MAKING = DEFINING | {r"\let"}


def texts(tokens: Iterable[Token] | None) -> list[str]:
    return [token.text for token in tokens or ()]


def _body(parts: list[str], count: int) -> Body:
    body: list[str | int] = []
    remaining = iter(parts)
    for text in remaining:
        after = next(remaining, "#") if text == "#" else ""
        body.append(int(after) - 1 if after and after in "123456789"[:count] else after or text)
    return tuple(body)


def _command(stream: Stream) -> str:
    names = [text for text in texts(solid(stream.argument())) if text not in ("{", "}")]
    # Outside \makeatletter, the name \my@macro comes as several tokens.
    return names[0] if len(names) == 1 and names[0].startswith("\\") else ""


def _count(stream: Stream) -> int:
    digits = "".join(texts(stream.option())).strip()
    return int(digits) if len(digits) == 1 and digits in "0123456789" else 0


def _with_count(stream: Stream, command: str = "") -> Macro | None:
    """`[2][default]{body}`."""
    count = _count(stream)
    options = [stream.option() for _ in range(1 + (command in _TWO_OPTIONS))]
    given = {at: tuple(texts(option)) for at, option in enumerate(options) if option is not None}
    defaults = _keyed(given.get(0, ())) if command in _XARGS else given
    stream.accept(PARAGRAPH)
    body = stream.argument()
    if body is None or defaults is None:
        return None
    parameters = (
        Parameter("option", ("[", "]"), defaults[at]) if at in defaults else Parameter()
        for at in range(count)
    )
    return Macro(_body(texts(body), count), tuple(parameters))


def _keyed(listed: tuple[str, ...]) -> dict[int, tuple[str, ...]] | None:
    """The defaults in `1=a, 3=b`. None if `usedefault` would change what an argument means."""
    entries: list[list[str]] = [[]]
    depth = 0
    for text in listed:
        depth += (text == "{") - (text == "}")
        if text == "," and not depth:
            entries.append([])
        elif text != " " or depth:
            entries[-1].append(text)
    defaults = {
        int(entry[0]) - 1: tuple(entry[3:-1] if entry[2:3] == ["{"] else entry[2:])
        for entry in entries
        if entry and entry[0] in "123456789"
    }
    return None if "usedefault" in "".join(listed) and any(defaults.values()) else defaults


def _def(stream: Stream) -> Macro | None:
    parts: list[list[str]] = [[]]
    while (token := stream.next()) and token.text not in ("{", "}"):
        if token.text == PARAGRAPH and len(parts) == 1:
            break
        if token.text != "#":
            parts[-1].append(token.text)
        elif stream.accept("{", skip_spaces=False):
            stream.until(("}",))
            return None
        else:
            stream.next()
            parts.append([])
    body = stream.until(("}",)) if token and token.text == "{" else None
    if body is None or "@" in parts[0]:
        return None
    prefix, *ends = map(tuple, parts)
    parameters = tuple(Parameter("until", end) if end else Parameter() for end in ends)
    return Macro(_body(texts(body), len(ends)), parameters, prefix)


def _signature(stream: Stream, environment: str = "") -> tuple[Parameter, ...] | None:
    """xparse's list of arguments. None if it has a kind that we cannot follow."""
    parameters: list[Parameter] = []
    with stream.confined_to(stream.argument() or []):
        while token := stream.next_solid():
            letter, kind = token.text, token.text.lower()
            if kind in ("o", "g", "d", "r"):
                marks = {"o": ("[", "]"), "g": ("{", "}")}.get(kind)
                marks = marks or (stream.name(), stream.name())
                given = _body(texts(stream.argument()), 9) if letter.isupper() else (NO_VALUE,)
                parameters.append(Parameter("option", marks, given))
            elif letter in ("s", "t"):
                parameters.append(Parameter("token", ("*" if letter == "s" else stream.name(),)))
            elif kind == "e":
                scripts = texts(solid(stream.argument()))
                with stream.confined_to((stream.argument() or []) if letter == "E" else []):
                    for script in scripts:
                        default = stream.argument()
                        given = (NO_VALUE,) if default is None else tuple(texts(default))
                        parameters.append(Parameter("script", (script,), given))
            elif letter == "u":
                parameters.append(Parameter("until", tuple(texts(stream.argument()))))
            elif letter == "b" and environment:
                parameters.append(Parameter("body", (environment,)))
            elif letter == "m":
                parameters.append(Parameter())
            elif letter not in "+!":
                return None
    return tuple(parameters)


def _with_signature(stream: Stream, environment: str = "") -> Macro | None:
    parameters, body = _signature(stream, environment), stream.argument()
    if parameters is None or body is None:
        return None
    return Macro(_body(texts(body), len(parameters)), parameters)


def _paired(stream: Stream, kind: str) -> Macro:
    count = _count(stream) if kind else 1
    before = texts(stream.argument()) if kind == "XPP" else []
    opening, closing = texts(stream.argument()) or ["."], texts(stream.argument()) or ["."]
    after = texts(stream.argument()) if kind == "XPP" else []
    inner = texts(stream.argument()) if kind else ["#", "1"]
    inner = [r"\big" if text == r"\delimsize" else text for text in inner]
    parts = [*before, r"\left", *opening, *inner, r"\right", *closing, *after]
    # The first two arguments are the star and the size, which are dropped.
    body = tuple(part + 2 if isinstance(part, int) else part for part in _body(parts, count))
    sizes = (Parameter("token", ("*",)), Parameter("option", ("[", "]")))
    return Macro(body, sizes + (Parameter(),) * count)


def _environment(stream: Stream, command: str) -> dict[str, Macro | None]:
    name = stream.name()
    xparse = command in _DOCUMENT_ENVIRONMENT
    begin = _with_signature(stream, name) if xparse else _with_count(stream)
    end = _body(texts(stream.option() if command in _WITH_BODY else stream.argument()), 9)
    if begin is not None and command in _WITH_BODY:
        body = tuple(len(begin.parameters) if part == r"\BODY" else part for part in begin.body)
        begin = Macro(body, (*begin.parameters, Parameter("body", (name,))))
    if begin is not None and any(isinstance(part, int) for part in end):
        # The closing code sees the arguments too, so the opening code defines it.
        begin = replace(begin, body=(r"\def", f"\\end{name}", "{", *end, "}", *begin.body))
        end = ()
    return {f"\\{name}": begin, f"\\end{name}": Macro(end)}


def read_definition(stream: Stream, command: str) -> dict[str, Macro | None]:
    """What a defining command defines. None is a definition that we cannot follow."""
    stream.accept("*")
    if command in _ENVIRONMENT or command in _DOCUMENT_ENVIRONMENT or command in _WITH_BODY:
        return _environment(stream, command)
    macro: Macro | None
    if command in _DEF:
        token = stream.next_solid()
        name, macro = token.text if token and token.text[0] == "\\" else "", _def(stream)
        return {name: macro} if name else {}
    name = _command(stream)
    if command in _NEW or command in _XARGS or command in _TWO_OPTIONS:
        macro = _with_count(stream, command)
    elif command in _DOCUMENT:
        macro = _with_signature(stream)
    elif command.startswith(_PAIRED):
        macro = _paired(stream, command.removeprefix(_PAIRED))
    else:
        macro = Macro((r"\operatorname", "{", *texts(stream.argument()), "}"))
    return {name: macro} if name else {}


def read_arguments(
    stream: Stream, macro: Macro, at: int, in_math: bool
) -> list[list[Token]] | None:
    """None if what follows does not fit the macro."""
    if not all(stream.accept(text, skip_spaces=False) for text in macro.prefix):
        return None
    given: dict[int, list[Token] | None] = {}
    for index, parameter in enumerate(macro.parameters):
        kind, marks = parameter.kind, parameter.marks
        if kind == "token":
            given[index] = [Token(TRUE if stream.accept(marks[0]) else FALSE, at)]
        elif kind == "option":
            given[index] = stream.option(in_math, *marks)
        elif kind == "script":
            # They may come in any order.
            for other, script in enumerate(macro.parameters):
                if script.kind == kind and other not in given and stream.accept(script.marks[0]):
                    given[other] = stream.argument(in_math)
        else:
            if kind == "body":
                given[index] = stream.body(marks[0])
            elif kind == "until":
                given[index] = stream.until(marks, in_math)
            else:
                given[index] = stream.argument(in_math)
            if given[index] is None:
                return None
    found = [given.get(index) or [] for index in range(9)]
    return [
        substituted(parameter.default, found, at)
        if (tokens := given.get(index)) is None
        else tokens
        for index, parameter in enumerate(macro.parameters)
    ]


def substituted(body: Body, arguments: list[list[Token]], at: int) -> list[Token]:
    tokens: list[Token] = []
    for part in body:
        if isinstance(part, int):
            tokens += arguments[part]
        else:
            tokens.append(Token(part, at))
    return tokens
