"""The words `NAME=VALUE`, `NAME=A,B,C` and `NAME=LOW..HIGH[:COUNT][:log|:lin]`."""

import re
from collections.abc import Iterable
from decimal import Decimal, localcontext
from fractions import Fraction

from lemmacheck.bounds.inputs import Column, exact, numeral
from lemmacheck.syntax.reading import read
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import Term, number

MAX_POINTS = 100_000
_ASSIGNMENT = re.compile(r"\s*(\w+)\s*=(?!=)(.*)", re.DOTALL)
_TABLE_POINTS, _PLOT_POINTS, _EVERY_INTEGER = 11, 200, 25
_WIDE = 100


def is_assignment(word: str) -> bool:
    return _ASSIGNMENT.fullmatch(word) is not None


def assignments(words: Iterable[str]) -> dict[str, str]:
    """Each name, as the formulas spell it, with the text of its values."""
    found: dict[str, str] = {}
    for match in filter(None, map(_ASSIGNMENT.fullmatch, words)):
        name = variable(match[1])
        if name in found:
            raise InputError(f"{name} is given twice")
        found[name] = match[2]
    return found


def variable(text: str) -> str:
    term = read("lambda" if text == "lambda_" else text)
    if term.op != "var":
        raise InputError(f"{text} is not the name of a variable")
    return term.name


def values(name: str, text: str, whole: bool, plotted: bool) -> Term | list[Term]:
    """With `whole`, a range has only integers in it."""
    try:
        if ".." in text or ":" in text:
            return _range(re.split(r"\.\.|:", text), whole, plotted)
        listed = [exact(part) for part in _split_at_commas(text)]
    except InputError as error:
        raise InputError(f"the value of {name}: {error}") from None
    return listed if len(listed) > 1 else listed[0]


def _split_at_commas(text: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "({") - (character in ")}")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    if any(re.fullmatch(r"0\d\d", part) for part in parts[1:]):
        raise InputError(f"commas separate values; write {text.replace(',', '')} for one number")
    return parts


def _range(fields: list[str], whole: bool, plotted: bool) -> list[Term]:
    spacing = fields.pop() if len(fields) > 2 and fields[-1] in ("log", "lin") else None
    if len(fields) > 3 or not all(count.isdecimal() for count in fields[2:]):
        raise InputError("a range is LOW..HIGH, then :COUNT, :log or :lin if you wish")
    ends = [exact(field) for field in fields[:2]]
    Column("an end", ends)
    low, high = (Decimal(numeral(end)) for end in ends)
    if spacing == "log" and min(low, high) <= 0:
        raise InputError("a logarithmic range needs positive ends")
    wide = max(low, high) >= _WIDE * min(low, high) > 0
    geometric = spacing == "log" or (spacing is None and wide)
    if len(fields) == 3:
        count = int(fields[2][:20])
    else:
        count = _PLOT_POINTS if plotted else _natural_count(low, high, geometric)
    if not 2 <= count <= MAX_POINTS:
        raise InputError(f"a range has from 2 to {MAX_POINTS} points")
    inside = []
    for index in range(1, count - 1):
        with localcontext(prec=60):
            share = Decimal(index) / (count - 1)
            value = low * (high / low) ** share if geometric else low + (high - low) * share
            step = value * abs((high / low).ln() / count) if geometric else (high - low) / count
            # Short decimals, so that a row shows exactly where it was evaluated.
            rounded = round(Fraction(value), 4 - step.adjusted())
        inside.append(number(round(rounded) if whole else rounded))
    points = [ends[0], *inside, ends[1]]
    return list({rational(point) or point: point for point in points}.values())


def _natural_count(low: Decimal, high: Decimal, geometric: bool) -> int:
    """One point for each power of ten, or for each integer, if that makes a short table."""
    steps = abs((high / low).log10() if geometric else high - low)
    return int(steps) + 1 if 2 <= steps <= _EVERY_INTEGER and steps % 1 == 0 else _TABLE_POINTS
