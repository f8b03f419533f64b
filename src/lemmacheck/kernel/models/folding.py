"""Builds a term while working out whatever is rational in it.

The value is kept wherever the term is defined; that it is defined is checked elsewhere. A vector
is a node `vector` over its coordinates, and the coordinates that it lacks are 0. So a number is
also a vector of the real line, and ZERO is the zero vector of every dimension. A matrix is the
vector of its rows.
"""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest

from lemmacheck.terms.rational import MAX_BITS, bit_size, exact_power, rational
from lemmacheck.terms.tree import (
    BINDERS,
    FALSE,
    ONE,
    SCALAR_OPS,
    TRUE,
    TWO,
    ZERO,
    Term,
    free_names,
    number,
    product,
    substitute,
    total,
)

MAX_DEGREE = 12
_COUNTS = frozenset(range(1000))
COMPARISONS = {op: getattr(operator, op) for op in ("le", "lt", "ge", "gt", "eq", "ne")}

_EXACT: dict[str, Callable[..., Fraction | int | None]] = {
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
    "pow": exact_power,
    "div": lambda top, bottom: top / bottom if bottom else None,
    "exp": lambda x: 1 if x == 0 else None,
    "log": lambda x: 0 if x == 1 else None,
    "sin": lambda x: 0 if x == 0 else None,
    "cos": lambda x: 1 if x == 0 else None,
    "factorial": lambda n: math.factorial(int(n)) if n in _COUNTS else None,
    "binomial": lambda n, k: math.comb(int(n), int(k)) if {n, k} <= _COUNTS else None,
}
FOLDED = SCALAR_OPS | {"ind"}


def vector(parts: Iterable[Term]) -> Term:
    return Term("vector", parts)


def coordinates(value: Term) -> tuple[Term, ...]:
    return value.args if value.op == "vector" else (value,)


def cells(value: Term) -> list[Term]:
    """The numbers in a number, a vector or a matrix."""
    return [c for part in value.args for c in cells(part)] if value.op == "vector" else [value]


def each_cell(value: Term, change: Callable[[Term], Term]) -> Term:
    if value.op != "vector":
        return change(value)
    return vector(each_cell(part, change) for part in value.args)


def with_cells(like: Term, numbers: Iterable[Term]) -> Term:
    rest = iter(numbers)
    return each_cell(like, lambda _: next(rest))


def shape_of(value: Term) -> tuple[int, ...]:
    return (len(value.args), *shape_of(value.args[0])) if value.op == "vector" else ()


def zeros(shape: Sequence[int]) -> Term:
    return vector([zeros(shape[1:])] * shape[0]) if shape else ZERO


def constant(holds: bool) -> Term:
    return TRUE if holds else FALSE


@lru_cache(maxsize=30_000)
def fold(op: str, *args: Term) -> Term:
    if op in ("norm", "dot") or "vector" in [arg.op for arg in args]:
        return _of_vectors(op, args)
    if op in ("and", "or", "not", "implies", "iff", "ind"):
        return _of_propositions(op, args)
    if op in ("add", "mul"):
        return _gathered(op, args)
    if op in ("min", "max") and len(set(args)) == 1:
        return args[0]
    values = [value for arg in args if not arg.free and (value := rational(arg)) is not None]
    exact = _of_rationals(op, values) if len(values) == len(args) else None
    if exact is not None:
        return exact
    if op in COMPARISONS and args[0] is args[1]:
        return constant(COMPARISONS[op](0, 0))
    if op == "neg" and args[0].op == "neg":
        return args[0].args[0]
    if op == "pow" and (args[1] is ONE or args[0] is ONE):
        return args[0]
    if op == "div" and (args[0] is ZERO or args[1] is ONE):
        return args[0]
    if op == "pow" and args[0].op == "sqrt" and args[1] is TWO:
        return args[0].args[0]
    if op == "pow" and args[0].op == "abs" and args[1] is TWO:
        return fold(op, *args[0].args, TWO)
    return Term(op, args)


def difference(left: Term, right: Term) -> Term:
    return fold("add", left, fold("neg", right))


def weighted(pairs: Iterable[tuple[Term, Term]]) -> Term:
    return fold("add", *(fold("mul", *pair) for pair in pairs))


def nonzero(value: Term) -> Term:
    """1 in place of 0, for a divisor that does not matter where it is 0."""
    return fold("add", value, fold("ind", fold("eq", value, ZERO)))


def assigned(terms: Iterable[Term], values: Mapping[str, Term]) -> list[Term]:
    """With values for some names, and folded again."""
    done: dict[Term, Term] = {}
    return [_assigned(term, values, done) for term in terms]


def _assigned(node: Term, values: Mapping[str, Term], done: dict[Term, Term]) -> Term:
    if node.free.isdisjoint(values):
        return node
    if node.op == "var":
        return values[node.name]
    if node not in done:
        if node.op in BINDERS and node.name in {*values, *free_names(*values.values())}:
            return substitute(node, values)
        args = [_assigned(arg, values, done) for arg in node.args]
        done[node] = fold(node.op, *args) if node.op in FOLDED else node.with_args(args)
    return done[node]


def _of_rationals(op: str, values: Sequence[Fraction]) -> Term | None:
    if op in COMPARISONS:
        return constant(COMPARISONS[op](*values))
    if op == "integer":
        return constant(values[0].denominator == 1)
    if op == "sqrt" and values[0] >= 0:
        root = Fraction(*map(math.isqrt, values[0].as_integer_ratio()))
        return number(root) if root * root == values[0] else None
    exact = _EXACT[op](*values) if op in _EXACT else None
    return None if exact is None else number(exact)


def _gathered(op: str, args: Sequence[Term]) -> Term:
    known, rest = None, []
    for arg in args:
        value = None if arg.free else rational(arg)
        if value is None or bit_size(value) + (bit_size(known) if known else 1) > MAX_BITS:
            rest.append(arg)
        else:
            known = value if known is None else known * value if op == "mul" else known + value
    if op == "mul" and known == 0:
        return ZERO
    parts = rest if known is None or known == int(op == "mul") else [number(known), *rest]
    return product(parts) if op == "mul" else total(parts)


def _of_vectors(op: str, args: Sequence[Term]) -> Term:
    parts = cells if op in ("norm", "dot") else coordinates
    columns = list(zip_longest(*map(parts, args), fillvalue=ZERO))
    match op:
        case "norm" if len(columns) == 1:
            return fold("abs", *columns[0])
        case "norm":
            return fold("sqrt", fold("add", *(fold("pow", x, TWO) for (x,) in columns)))
        case "dot":
            return fold("add", *(fold("mul", *column) for column in columns))
        case "eq" | "ne":
            return fold("and" if op == "eq" else "or", *(fold(op, *column) for column in columns))
        case "mul" | "div":
            (place,) = (place for place, arg in enumerate(args) if arg.op == "vector")
            return vector(fold(op, *args[:place], x, *args[place + 1 :]) for x in args[place].args)
    return vector(fold(op, *column) for column in columns)


def _of_propositions(op: str, args: Sequence[Term]) -> Term:
    settled = all(arg in (TRUE, FALSE) for arg in args)
    match op:
        case "and" | "or":
            decisive, neutral = (FALSE, TRUE) if op == "and" else (TRUE, FALSE)
            rest = [arg for arg in dict.fromkeys(args) if arg is not neutral]
            if decisive in rest:
                return decisive
            return Term(op, rest) if len(rest) > 1 else rest[0] if rest else neutral
        case "implies":
            return fold("or", fold("not", args[0]), args[1])
        case "not" if settled:
            return constant(args[0] is FALSE)
        case "iff" if settled:
            return constant(args[0] is args[1])
        case "ind" if settled:
            return ONE if args[0] is TRUE else ZERO
    return Term(op, args)


def polynomial(term: Term, name: str, degree: int = MAX_DEGREE) -> list[Term] | None:
    """The coefficients, lowest first, if the term is plainly a polynomial in `name`."""
    done: dict[Term, list[Term] | None] = {}

    def visit(node: Term) -> list[Term] | None:
        if name not in node.free:
            return [node]
        if node not in done:
            found = expand(node)
            done[node] = found if found is not None and len(found) <= degree + 1 else None
        return done[node]

    def expand(node: Term) -> list[Term] | None:
        op, args = node.op, node.args
        if op == "var":
            return [ZERO, ONE]
        if op == "neg" or (op == "div" and name not in args[1].free):
            inner = visit(args[0])
            return None if inner is None else [fold(op, c, *args[1:]) for c in inner]
        if op == "pow" and (power := rational(args[1])) in range(degree + 1):
            op, args = "mul", args[:1] * int(power or 0)
        if op not in ("add", "mul"):
            return None
        result = [ZERO if op == "add" else ONE]
        for arg in args:
            part = visit(arg)
            if part is None or len(result) > degree + 1:
                return None
            result = _plus(result, part) if op == "add" else _times(result, part)
        while len(result) > 1 and result[-1] is ZERO:
            result.pop()
        return result

    return visit(term)


def _plus(left: list[Term], right: list[Term]) -> list[Term]:
    return [fold("add", *pair) for pair in zip_longest(left, right, fillvalue=ZERO)]


def _times(left: list[Term], right: list[Term]) -> list[Term]:
    parts: list[list[Term]] = [[] for _ in range(len(left) + len(right) - 1)]
    for low, a in enumerate(left):
        for high, b in enumerate(right):
            parts[low + high].append(fold("mul", a, b))
    return [fold("add", *part) for part in parts]
