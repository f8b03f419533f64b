"""Formulas as a reader wants them, without the litter that rules leave. For display only."""

from contextlib import suppress
from fractions import Fraction

from lemmacheck.kernel.normal import Context
from lemmacheck.kernel.proof import RejectedError
from lemmacheck.syntax.printer import show
from lemmacheck.terms.rational import bit_size, rational
from lemmacheck.terms.tree import (
    CONNECTIVES,
    ONE,
    PROPOSITIONS,
    RELATIONS,
    ZERO,
    Term,
    number,
    product,
    rewrite,
    total,
)

_INVERSE = {"exp": "log", "log": "exp", "neg": "neg"}
_CONSTANT_AT = {("exp", ZERO): ONE, ("log", ONE): ZERO}


def _swept(term: Term) -> Term:
    op, args = term.op, term.args
    exact = rational(term)
    if exact is not None:
        return number(exact) if args and bit_size(exact) < 40 else term
    if op == "add":
        flat = (part for arg in args for part in (arg.args if arg.op == "add" else (arg,)))
        return total(part for part in flat if part is not ZERO)
    if op == "mul":
        if rational(args[0]) == Fraction(-1):
            return -product(args[1:])
        return ZERO if ZERO in args else product(arg for arg in args if arg is not ONE)
    if op in ("pow", "div") and args[1] is ONE:
        return args[0]
    if op == "pow" and args[1] is ZERO:
        return ONE
    if op in _INVERSE and args[0].op == _INVERSE[op]:
        return args[0].args[0]
    return _CONSTANT_AT.get((op, args[0]), term) if args else term


def plain(term: Term, hypotheses: tuple[Term, ...] = ()) -> Term:
    """Each side in its normal form under the hypotheses, where that is much shorter."""
    if term.op in (*CONNECTIVES, *RELATIONS):
        return term.with_args(plain(arg, hypotheses) for arg in term.args)
    swept = rewrite(term, _swept)
    if term.scalar and term.op not in PROPOSITIONS and swept.size > 6:
        with suppress(RejectedError):
            known = tuple(h for h in hypotheses if h.scalar)
            normal = rewrite(Context.of(known, term).value(term).term, _swept)
            if normal.size < 0.7 * swept.size:
                return normal
    return swept


def phrase(term: Term, hypotheses: tuple[Term, ...] = ()) -> str:
    return show(plain(term, hypotheses))
