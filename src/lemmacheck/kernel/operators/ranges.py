"""Sums and products over a range: cutting it, moving it, and telescoping."""

from lemmacheck.kernel.operators.algebra import Algebra
from lemmacheck.kernel.operators.law import (
    Statement,
    applied,
    at,
    everywhere,
    is_whole,
    law,
    new_name,
    same_range,
    within,
)
from lemmacheck.kernel.proof import require
from lemmacheck.terms.tree import PI, Term, bind, call, product, total

MAX_WRITTEN_OUT = 200


def _joined(term: Term, parts: list[Term]) -> Term:
    require(term.op in ("sum", "prod"), "the operator is not a sum or a product")
    return total(parts) if term.op == "sum" else product(parts)


@law("Split {0} after {1}.")
def split(algebra: Algebra, term: Term, middle: Term) -> Statement:
    body, low, high = term.args
    parts = [term.with_args((body, low, middle)), term.with_args((body, middle + 1, high))]
    needs = [is_whole(middle), call("le", low, middle + 1), call("le", middle, high)]
    return needs, call("eq", term, _joined(term, parts))


@law("Write out {0}.")
def write_out(algebra: Algebra, term: Term) -> Statement:
    _, low, high = term.args
    count = algebra.constant(high - low + 1)
    require(count in range(1, MAX_WRITTEN_OUT + 1), "the range is not a short one")
    indices = [algebra.canonical(low + step) for step in range(int(count or 0))]
    parts = [at(algebra, term, index) for index in indices]
    return [is_whole(low)], call("eq", term, _joined(term, parts))


@law("Change the index of {0}.")
def reindex(algebra: Algebra, term: Term, offset: Term, sign: int) -> Statement:
    """The old index is `offset + sign*index`."""
    require(term.op in ("sum", "prod") and sign in (1, -1), "only a shift or a reflection")
    _, low, high = term.args
    index = new_name(algebra, term.name, term, offset)
    body = at(algebra, term, offset + index if sign == 1 else offset - index)
    limits = (low - offset, high - offset) if sign == 1 else (offset - high, offset - low)
    moved = bind(term.op, index.name, body, *map(algebra.canonical, limits))
    return [is_whole(offset)], call("eq", term, moved)


@law("Sum the triangle of {0} by columns.")
def by_columns(algebra: Algebra, term: Term) -> Statement:
    """The inner sum ends at the outer index plus a whole number."""
    require(term.op == "sum", "the operator is not a sum")
    row = new_name(algebra, term.name, term)
    inner, (_, low, high) = at(algebra, term, row), term.args
    require(inner.op == "sum" and row.name not in inner.args[1].free, "there is no triangle")
    _, first, last = inner.args
    lead = algebra.canonical(last - row)
    require(algebra.constant(lead) is not None, "the inner sum does not follow the outer index")
    column = new_name(algebra, inner.name, term, row)
    down = bind("sum", row.name, at(algebra, inner, column), column - lead, high)
    across = bind("sum", column.name, down, first, algebra.canonical(high + lead))
    return [is_whole(lead), call("le", low + lead, first)], call("eq", term, across)


@law("The differences of the terms of {0} telescope.")
def telescope(algebra: Algebra, term: Term) -> Statement:
    """With `F` the body of `term`, the sum of `F(i) - F(i - 1)` over its range."""
    require(term.op == "sum", "the operator is not a sum")
    _, low, high = term.args
    index = new_name(algebra, term.name, term)
    steps = applied(term, index, at(algebra, term, index) - at(algebra, term, index - 1))
    ends = at(algebra, term, high) - at(algebra, term, algebra.canonical(low - 1))
    return [is_whole(low, high), call("le", low, high + 1)], call("eq", steps, ends)


@law("The term of {0} at {1} is at most the whole.")
def one_term(algebra: Algebra, term: Term, value: Term) -> Statement:
    require(term.op == "sum", "the operator is not a sum")
    index = new_name(algebra, term.name, term)
    signs = everywhere(term, index, call("ge", at(algebra, term, index), 0))
    return [signs], call("implies", within(term, value), call("le", at(algebra, term, value), term))


@law("Compare {0} with {1}, factor by factor.")
def factorwise(algebra: Algebra, smaller: Term, larger: Term) -> Statement:
    require(smaller.op == "prod" and same_range(algebra, smaller, larger), "the ranges differ")
    index = new_name(algebra, smaller.name, smaller, larger)

    def rising(low: Term, high: Term) -> Term:
        return call("and", call("le", 0, low), call("le", low, high))

    factors = rising(at(algebra, smaller, index), at(algebra, larger, index))
    return [everywhere(smaller, index, factors)], rising(smaller, larger)


@law("The exponential of {0} is a product.")
def exponentiate(algebra: Algebra, term: Term) -> Statement:
    require(term.op == "sum", "the operator is not a sum")
    body, *limits = term.args
    return [], call("eq", bind("prod", term.name, call("exp", body), *limits), call("exp", term))


@law("The inverse squares sum to pi^2/6.")
def inverse_squares(algebra: Algebra, high: Term) -> Statement:
    index = new_name(algebra, "k", high)
    return [], call("lt", bind("sum", index.name, 1 / index**2, 1, high), PI**2 / 6)
