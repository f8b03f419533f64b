"""The names that change along with a bound one: its coordinates, and others made from it."""

import re
from collections.abc import Iterator

from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.scope import letter_of, names_outside, sequence_stem
from lemmacheck.terms.tree import Term, call, rewrite, subterms, var

_ALWAYS_DERIVED = re.compile(r"_(?:given|against|ordered)")


def tied_to(parser: Reader, names: tuple[str, ...], body: Term) -> Term | None:
    r"""The body with `x_i` as a coordinate of a bound x. None if some dependence would be lost.

    Under `\sum_{x_i \in S}`, `y_i` changes too; under `\sup_x`, so may `x_1` and `\bar x`; and
    under `\sup_{x_1}`, so may x.
    """
    entries = parser.findings.subscripted
    others = {*body.free, *(n for name in body.free if name in entries for n in entries[name].free)}
    indices = {part for name in names for part in name.split("_")[1:] if len(part) == 1}
    # `\bm{\theta_j}` prints a bold j too.
    indices |= {name.removesuffix("_bf") for name in names if name not in others} - set(names)
    if not indices.isdisjoint(others - set(parser.bound)):
        return None
    for name in names:
        kin = {other for other in body.free - {*names, *parser.bound} if _is_of(other, name)}
        if name in body.free:
            listed = {other for other in kin if letter_of(_stem(parser, other)) == name}
            derived = any(_ALWAYS_DERIVED.match(other.removeprefix(name)) for other in kin)
            if derived or not listed <= set(_like(name, body)):
                return None
        elif kin == {stem := sequence_stem(name, 1)} and _is_of_numbers(stem, body):
            body = _as_coordinates(name, body)
        elif kin or ("_" in name and any(_is_of(name, other) for other in body.free)):
            return None
    return body


def _is_of(other: str, name: str) -> bool:
    return other.startswith((f"{name.rstrip('_')}_", f"{name}["))


def _stem(parser: Reader, name: str) -> str:
    entry = parser.findings.subscripted.get(name)
    return entry.args[0].name if entry else name


def _head(term: Term) -> str:
    term = term.args[0] if term.op == "neg" else term
    return (term.args[0] if term.op == "index" else term).name


def _like(name: str, body: Term) -> Iterator[str]:
    """What is added to the name, or stands in its place in a function, is no part of it."""
    rows: dict[object, set[str]] = {}
    for part in subterms(body):
        if part.op == "add":
            rows[part] = set(map(_head, part.args))
        for place, arg in enumerate(part.args[1:] if part.op == "apply" else ()):
            rows.setdefault((part.args[0], place), set()).add(_head(arg))
    return (other for row in rows.values() if name in row for other in row)


def _is_of_numbers(stem: str, body: Term) -> bool:
    """Under a norm or before a bracket, an entry may be a vector or a function."""
    for part in subterms(body):
        if part.op in ("norm", "dot", "transpose"):
            inside = (names_outside(arg, ("apply", "norm", "dot")) for arg in part.args)
            if any(stem in names for names in inside):
                return False
        elif part.op == "apply" and _head(part.args[0]) == stem:
            return False
    return all(var(stem) not in part.args[part.op == "index" :] for part in subterms(body))


def _as_coordinates(name: str, body: Term) -> Term:
    def coordinate(term: Term) -> Term:
        is_own = term.op == "index" and term.args[0].name == sequence_stem(name, 1)
        return call("entry", var(name), term.args[1]) if is_own else term

    return rewrite(body, coordinate)
