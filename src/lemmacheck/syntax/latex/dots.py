"""Patterns with dots. They are read only where the terms shown leave no doubt of the rule."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Node, Nodes, spelled
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import (
    ONE,
    ZERO,
    Term,
    bind,
    call,
    fresh_name,
    number,
    product,
    rewrite,
    substitute,
    subterms,
    total,
    var,
)


def listed(parser: Reader, pieces: Sequence[Nodes], operator: Node) -> Term | None:
    r"""`\max(a_1, \dots, a_n)`."""
    op = known.EXTREMA[operator.text]
    found = spread(parser, pieces, f"{op}of", operator)
    if found is None:
        return None
    return found[0] if len(found) == 1 else call(op, *found)


def added(parser: Reader, pieces: Sequence[Nodes], signs: str, place: Node) -> Term | None:
    r"""`a_1 + \dots + a_n - b`, and `b - a_1 - \dots - a_n`. Signs that alternate have no rule."""
    # In `1 + 2 + \dots + n - 1`, the last term may be n - 1.
    is_cut = any(spelled(a) == r"\dots" and len(b) == 1 for a, b in pairwise(pieces[:-1]))
    if is_cut or not all(pieces):
        return None
    if "+" not in signs:
        parts = spread(parser, pieces[1:], "sum", place)
        first = parser.quantity(pieces[0], place)
        return total([first, *(-part for part in parts)]) if parts else None
    count = len(signs.partition("-")[0]) + 1
    parts = spread(parser, pieces[:count], "sum", place)
    if not parts:
        return None
    rest = zip(signs[count - 1 :], (parser.quantity(p, place) for p in pieces[count:]), strict=True)
    return total([*parts, *(-part if sign == "-" else part for sign, part in rest)])


def spread(parser: Reader, pieces: Sequence[Nodes], op: str, place: Node) -> list[Term] | None:
    """The pieces as terms, with one binder for the dots and the terms that show their rule."""
    gaps = [at for at, piece in enumerate(pieces) if spelled(piece) == r"\dots"]
    if len(gaps) != 1 or not 0 < gaps[0] < len(pieces) - 1:
        return None
    terms = [parser.quantity(piece, place) for piece in pieces if spelled(piece) != r"\dots"]
    before, after = terms[: gaps[0]], terms[gaps[0] :]
    return joined(parser, before, after, op) or joined(parser, after[::-1], before[::-1], op)


def joined(parser: Reader, before: list[Term], after: list[Term], op: str) -> list[Term] | None:
    entries = parser.findings.subscripted
    heads, tails = (
        [substitute(term, {n: entries[n] for n in term.free if n in entries}) for term in terms]
        for terms in (before, after)
    )
    ends: set[tuple[Term, Term]] = set()
    taken = {*parser.bound, *(name for term in (*heads, *tails) for name in term.free)}
    index = var(fresh_name("k", taken))
    rule = _rule(heads[-1], tails[0], index, ends)
    if len(ends) != 1:
        return None
    ((low, high),) = ends
    start = rational(low)
    if start is None or start.denominator != 1 or not _is_count(high, start):
        return None
    count = 1
    while count < len(heads) and _is_at(rule, index, number(start - count), heads[-count - 1]):
        count += 1
    subscript = any(index in part.args[1:] for part in subterms(rule) if part.op == "index")
    stems = {part.args[0] for part in subterms(rule) if part.op == "index"}
    left_out = (*heads[:-count], *tails[1:])
    # In 1 + 3 + ... + n and in a_0 + a_2 + ... + a_n, the step is not 1.
    if (count < 2 and not subscript) or (left_out and not subscript and len(heads) > count):
        return None
    if len(heads) > count and not stems.isdisjoint(subterms(heads[-count - 1])):
        return None
    whole = bind(op, index.name, rule, number(start - count + 1), high)
    return [*before[:-count], whole, *after[1:]]


def _is_count(term: Term, start: Fraction) -> bool:
    """`n`, `n - 1` or a later whole number. In `2n` the step may be 2."""
    if (end := rational(term)) is not None:
        return end.denominator == 1 and end > start + 1
    return bool(term.free) and all(p.op in ("var", "num", "add", "neg") for p in subterms(term))


def _rule(first: Term, last: Term, index: Term, ends: set[tuple[Term, Term]]) -> Term:
    """What the two terms share, with the index where they differ."""
    if first is last:
        return first
    if (first.op, first.value, len(first.args)) != (last.op, last.value, len(last.args)):
        ends.add((first, last))
        return index
    return first.with_args(
        _rule(a, b, index, ends) for a, b in zip(first.args, last.args, strict=True)
    )


def _is_at(rule: Term, index: Term, value: Term, term: Term) -> bool:
    def plain(node: Term) -> Term:
        if node.op == "pow" and node.args[1] in (ZERO, ONE):
            return node.args[0] if node.args[1] is ONE else ONE
        if node.op in ("mul", "div") and node.args[-1] is ONE:
            return product(node.args[:-1])
        if node.op == "mul" and node.args[0] is ONE:
            return product(node.args[1:])
        exact = rational(node) if node.args and not node.free else None
        return node if exact is None else number(exact)

    return rewrite(substitute(rule, {index.name: value}), plain) is rewrite(term, plain)
