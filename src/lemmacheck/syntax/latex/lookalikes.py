"""Refuses what only looks like arithmetic of numbers."""

import re
from collections.abc import Iterator

from lemmacheck.syntax.latex.scope import (
    ADJOINT,
    REDEFINED,
    SHIFT,
    Findings,
    Scope,
    bare_letter,
    letter_of,
)
from lemmacheck.terms.tree import Term, subterms

_VECTOR = re.compile(r"(?:[u-z]|[a-z](?=_bf|_vec))(?:_bf|_vec)?(?:_\w)?")
_MATRIX = re.compile(r"(?:[A-CHMPQSW]|Sigma|Lambda|Omega)(?:_bf)?")
_SMALL = re.compile(r"(?:[a-hp-z]|theta|beta|mu)(?:_bf|_vec)?(?:_\w)?")
_CAPITAL = re.compile(rf"[DGJKRUV](?:_bf)?|{_MATRIX.pattern}")
_STARRED = re.compile(r"[A-Z](?:_bf)?_star")


def lookalike(term: Term, scope: Scope, findings: Findings) -> str:
    """Why it is not to be read as it was, if there is a cause."""
    parts = list(subterms(term))
    causes = (cause for part in parts for cause in _causes(part, scope))
    if cause := next(causes, ""):
        return cause
    names = {part.name for part in parts if part.op == "var"}
    has_entries = any(p.op == "index" for p in parts) or names & findings.subscripted.keys()
    shifts = (name for name in sorted(names) if has_entries and SHIFT + name in scope.unusual)
    return next((f"the text makes {name} a lag operator" for name in shifts), "")


def _causes(part: Term, scope: Scope) -> Iterator[str]:
    if REDEFINED + part.op in scope.unusual:
        yield f"the text has its own meaning for the sign of {part.op}"
    if part.op == "pow":
        base = part.args[0]
        name = bare_letter((base.args[0] if base.op in ("apply", "index") else base).name)
        if name and f"{name}^" in scope.unusual:
            yield f"the superscript of {name} may be no power"
    if part.op == "var" and ADJOINT in scope.unusual and _STARRED.fullmatch(part.name):
        yield f"the star of {part.name[0]} may be an adjoint"
    factors = part.args if part.op == "mul" and scope.document else ()
    for left, middle, right in zip(factors, factors[1:], factors[2:], strict=False):
        # Nobody parts the two factors of a square, whatever their letter.
        vector, matrix = (_SMALL, _CAPITAL) if left is right else (_VECTOR, _MATRIX)
        inner = middle.args[0] if middle.op == "pow" else middle
        is_between = all(_may_be("vector", vector, side, scope) for side in (left, right))
        if is_between and inner.op == "var" and _may_be("matrix", matrix, inner, scope):
            yield f"{inner.name} stands between two vectors, so this may be a quadratic form"


def _may_be(kind: str, usual: re.Pattern[str], term: Term, scope: Scope) -> bool:
    if term.op in ("add", "neg"):
        return all(_may_be(kind, usual, arg, scope) for arg in term.args)
    name = letter_of((term.args[0] if term.op == "index" else term).name)
    if term.op not in ("var", "index") or name in scope.numbers:
        return False
    sort = scope.sorts.get(name)
    return sort.kind.name == kind if sort else bool(usual.fullmatch(name))
