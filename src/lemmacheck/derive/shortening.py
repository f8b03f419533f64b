"""Shorter thresholds near a given one, on either side of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import sympy

from lemmacheck.derive.powers import Powers, monomials, raised
from lemmacheck.derive.region import Expression, Region
from lemmacheck.derive.relaxations import relaxations
from lemmacheck.derive.thresholds import (
    LOWER,
)
from lemmacheck.derive.tidy import Writer, cost
from lemmacheck.terms.tree import Term, call, replaced, subterms

_LOOSEST = 4.001


def nearby(condition: Term, region: Region, write: Writer) -> list[Term]:
    x, edge = condition.args
    return [call(condition.op, x, write.by_terms(value)) for value in _near(edge, region)]


def shorter(
    condition: Term, options: Iterable[Term], stronger: bool, region: Region
) -> Iterator[tuple[Term, Term]]:
    """Those within a factor 4, the shortest first, each with how the two thresholds compare."""
    for short in sorted(dict.fromkeys(options), key=_weight):
        if short.op == condition.op and _weight(short) < _weight(condition):
            first, second = (short, condition) if stronger else (condition, short)
            order = call(short.op[0] + "e", first.args[1], second.args[1])
            looseness = _looseness(first, second, region, 75 if stronger else 100)
            if 1.0001 < looseness < _LOOSEST and region.suggests(order):
                yield short, order


def _looseness(condition: Term, rival: Term, region: Region, percentile: int) -> float:
    """How many times more one threshold asks than another, at nearly all samples."""
    if condition.op != rival.op or condition.op == "and":
        return 1.0
    top, bottom = (condition.args[1], rival.args[1])[:: 1 if condition.op in LOWER else -1]
    ratios = region.ratios(top, bottom)
    ratios = ratios[ratios > 0]
    return max(1.0, float(np.percentile(ratios, percentile))) if len(ratios) else 1.0


def is_knotty(edge: Term) -> bool:
    return any(t.op == "sqrt" and any(s.op == "add" for s in subterms(t)) for t in subterms(edge))


def _weight(condition: Term) -> float:
    """A root of a sum, or a logarithm in a divisor, is worth some length to be rid of."""
    divisors = [t.args[1] for t in subterms(condition) if t.op == "div"]
    awkward = is_knotty(condition) or any(t.op == "log" for t in subterms(*divisors))
    return cost(condition) * (1.3 if awkward else 1)


def _rounded_up(expression: Expression) -> Expression:
    """`4*c` for `2*c + sqrt(3)*c`."""
    weights: Powers = defaultdict(int)
    for term in sympy.Add.make_args(expression):
        weight, rest = term.as_independent(*term.free_symbols, as_Add=False)
        weights[rest] += weight
    return sympy.Add(*((sympy.ceiling(w) if w.is_Add else w) * k for k, w in weights.items()))


def _near(edge: Term, region: Region) -> Iterator[Expression]:
    """Formulas close to the edge: a root taken term by term, or a standard bound put in."""
    expression = region.expression(edge)
    for root in sorted(expression.atoms(sympy.Pow), key=str):
        if root.exp != sympy.S.Half or not root.base.has(sympy.Add):
            continue
        parts = sympy.Add.make_args(sympy.expand(root.base, log=False))
        if len(parts) == 2 and all(region.sign(part) == 1 for part in parts):
            first, second = (raised(part, sympy.S.Half, region) for part in parts)
            yield _rounded_up(sympy.expand(expression.xreplace({root: first + second}), log=False))
            squares = [p for p in expression.atoms(sympy.Pow) if p.exp == 2 and p.has(root)]
            for square in squares:
                free = sympy.Dummy(positive=True)
                terms = monomials(square.base.xreplace({root: free}), free, region)
                inner = terms.get(sympy.S.One, 0) ** 2 + terms[free] ** 2 * root.base
                yield sympy.expand(expression.xreplace({square: 2 * inner}), log=False)
    for part, bound, _ in relaxations(edge, region):
        if part.op == "log" and any(t.op == "add" for t in subterms(part)):
            yield region.expression(replaced(edge, part, bound))
