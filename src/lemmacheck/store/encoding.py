"""Terms, proofs and models as JSON. Reading runs no code, and builds nothing but these.

A document is `{"terms": [...], "value": ...}`. Each term is `[op, value, places of its arguments]`,
after its arguments. In a value, a list is a tuple, and an object has one key that names its type.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from lemmacheck.kernel.models import model
from lemmacheck.kernel.proof import Proof
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import FUNCTIONS, PROPOSITIONS, RELATIONS, Term

_RECORDS = {
    kind.__name__: kind
    for kind in (Problem, Proof, *vars(model).values())
    if isinstance(kind, type) and is_dataclass(kind)
}
_MANY = range(2, 1 << 30)
_ARITIES = {
    **dict.fromkeys(("num", "var", "pi", "e", "oo", "true", "false"), range(1)),
    **dict.fromkeys((*FUNCTIONS, "neg", "not", "integer"), range(1, 2)),
    **dict.fromkeys((*RELATIONS, "div", "pow", "implies", "iff"), range(2, 3)),
    **dict.fromkeys(("add", "mul", "min", "max", "and", "or"), _MANY),
}
_ON_PROPOSITIONS = ("and", "or", "not", "implies", "iff")
# Sharing lets a short table stand for a term that no walk would get through.
_LARGEST_TERM = 10**7


def encoded(value: object) -> dict[str, Any]:
    """Raises TypeError for what has no encoding."""
    places: dict[Term, int] = {}
    written = _written(value, places)
    rows = [[t.op, _written(t.value, places), *map(places.get, t.args)] for t in places]
    return {"value": written, "terms": rows}


def _place(term: Term, places: dict[Term, int]) -> int:
    if term not in places:
        for arg in term.args:
            _place(arg, places)
        places[term] = len(places)
    return places[term]


def _written(value: object, places: dict[Term, int]) -> object:
    match value:
        case None | str() | int() | float():
            return value
        case Term():
            return {"t": _place(value, places)}
        case tuple() | list():
            return [_written(part, places) for part in value]
        case Fraction():
            # Python refuses to write very long numbers in decimal.
            return {"q": f"{value.numerator:x}/{value.denominator:x}"}
        case Mapping():
            return {"map": _written([*value.items()], places)}
    if (kind := _RECORDS.get(type(value).__name__)) is not type(value):
        raise TypeError(f"a {type(value).__name__} cannot be stored")
    return {kind.__name__: _written([getattr(value, field.name) for field in fields(kind)], places)}


def decoded(document: Mapping[str, Any]) -> Any:
    """A malformed document raises an Exception, of any kind."""
    terms: list[Term] = []
    for op, value, *places in document["terms"]:
        terms.append(_term(op, tuple(map(terms.__getitem__, places)), _read(value, terms)))
    return _read(document["value"], terms)


def _read(value: Any, terms: list[Term]) -> Any:
    if isinstance(value, list):
        return tuple([_read(part, terms) for part in value])
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    match kind:
        case "t":
            return terms[content]
        case "q":
            return Fraction(*(int(part, 16) for part in content.split("/")))
        case "map":
            return dict(_read(content, terms))
    return _RECORDS[kind](*_read(content, terms))


def _term(op: str, args: tuple[Term, ...], value: Any) -> Term:
    """The kernel takes a term to have the shape that the readers give it."""
    if op == "num":
        fits = isinstance(value, Fraction) and value >= 0
    else:
        fits = isinstance(value, str) and (op not in _ARITIES or bool(value) == (op == "var"))
    if op in _ARITIES:
        fits &= len(args) in _ARITIES[op]
    size, logical = 0, op in _ON_PROPOSITIONS
    for arg in args:
        fits &= op not in _ARITIES or (arg.op in PROPOSITIONS) == logical
        size += arg.size
    if not fits or size > _LARGEST_TERM:
        raise ValueError(f"a stored {op} is malformed")
    return Term(op, args, value)


def key_of(*parts: object) -> str:
    """The same on every machine. Raises TypeError for what has no encoding."""
    return hashlib.sha256(json.dumps(encoded(parts)).encode()).hexdigest()[:32]
