"""Writes a tree in plain syntax, so that parsing the text gives the same tree."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from lemmacheck.terms.declarations import sort_declared
from lemmacheck.terms.tree import BINDERS, RELATIONS, Term, is_counter
from lemmacheck.theory.table import OPERATORS

_QUANTIFIER, _IMPLIES, _OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(11)


def show(term: Term) -> str:
    return _written(term)[0]


def decimal_text(value: Fraction) -> str:
    """All the digits of a terminating decimal. `str` refuses very long integers."""
    places = 0 if value.denominator == 1 else value.denominator.bit_length()
    digits = format(Decimal(int(value * 10**places)), "f").rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}".rstrip("0") if places else digits


def is_chain(term: Term) -> bool:
    """Whether a conjunction can be written as `a < b <= c`."""
    return (
        term.op == "and"
        and all(part.op in RELATIONS for part in term.args)
        and all(left.args[1] is right.args[0] for left, right in pairwise(term.args))
    )


def _at(level: int, term: Term) -> str:
    text, own = _written(term)
    return text if own >= level else f"({text})"


@lru_cache(maxsize=10_000)
def _written(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if not isinstance(term.value, str):
        return decimal_text(term.value), _ATOM
    if op in RELATIONS or is_chain(term):
        links = args if op == "and" else (term,)
        steps = (f" {RELATIONS[link.op]} {_at(_SUM, link.args[1])}" for link in links)
        return _at(_SUM, links[0].args[0]) + "".join(steps), _RELATION
    match op:
        case "var":
            return term.name, _ATOM
        case "add":
            rest = (
                f" - {_at(_PRODUCT, arg.args[0])}"
                if arg.op == "neg"
                else f" + {_at(_PRODUCT, arg)}"
                for arg in args[1:]
            )
            return _at(_PRODUCT, args[0]) + "".join(rest), _SUM
        case "mul":
            first = _at(_PRODUCT if args[0].op == "div" else _SIGN, args[0])
            return "*".join([first, *(_at(_POWER, arg) for arg in args[1:])]), _PRODUCT
        case "div":
            return f"{_at(_PRODUCT, args[0])}/{_at(_POWER, args[1])}", _PRODUCT
        case "neg":
            return f"-{_at(_POWER, args[0])}", _SIGN
        case "pow":
            return f"{_at(_ATOM, args[0])}^{_at(_ATOM, args[1])}", _POWER
        case "and" | "or":
            level = _AND if op == "and" else _OR
            return f" {op} ".join(_at(level + 1, arg) for arg in args), level
        case "not":
            return f"not {_at(_NOT, args[0])}", _NOT
        case "implies" | "iff":
            return f"{_at(_OR, args[0])} {op} {_at(_OR, args[1])}", _IMPLIES
        case "integer":
            return f"{_at(_SUM, args[0])} in Z", _RELATION
        case "declare":
            kind = sort_declared(term).kind
            sort = term.name.replace(kind.text(lambda _: "."), kind.text(show))
            return f"{show(args[0])} is {sort}", _RELATION
        case "member":
            return f"{_at(_SUM, args[0])} in {_at(_ATOM, args[1])}", _RELATION
        case "matmul":
            first = _at(_PRODUCT if args[0].op == "matmul" else _POWER, args[0])
            return f"{first} @ {_at(_POWER, args[1])}", _PRODUCT
        case "apply":
            return f"{_at(_ATOM, args[0])}({', '.join(map(show, args[1:]))})", _ATOM
        case "given" | "given_event":
            many = args[1].op == "sigma" and len(args[1].args) > 1
            known = ", ".join(map(show, args[1].args if many else args[1:]))
            letter, body = ("P", args[0].args[0]) if args[0].op == "ind" else ("E", args[0])
            return f"{letter}[{show(body)} | {known}]", _ATOM
        case "series":
            return f"sum({show(args[0])}, {term.name}, {show(args[1])}, oo)", _ATOM
        case "every":
            return f"forall {term.name} in {_at(_ATOM, args[1])}: {show(args[0])}", _QUANTIFIER
        case "forall" | "forall_real":
            return _quantified(term), _QUANTIFIER
        case "index":
            return f"{_at(_ATOM, args[0])}[{', '.join(map(show, args[1:]))}]", _ATOM
        case "E" | "Var" | "P":
            return f"{op}[{show(args[0])}]", _ATOM
    written = [show(arg) for arg in args]
    if op in BINDERS:
        written.insert(1, term.name)
    elif op in ("opaque", "opaque_vector", "premise"):
        written.insert(0, '"' + term.name.replace('"', "'") + '"')
    if op in OPERATORS:
        return f"{OPERATORS[op].word}({', '.join(written)})", _ATOM
    return (f"{op}({', '.join(written)})" if written else op), _ATOM


def _quantified(term: Term) -> str:
    body, scope = term.args[0], term.name
    if body.op == "implies" and body.args[0].op in RELATIONS:
        guard, rest = body.args
        if guard.args[0].op == "var" and guard.args[0].name == term.name:
            body, scope = rest, show(guard)
    said = "integer " * (not is_counter(term.name, term.args[0]))
    return f"forall {'real ' if term.op == 'forall_real' else said}{scope}: {show(body)}"
