"""Evaluates unfolded terms in floats, for a batch of models at once. Evidence, never proof."""

from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np

from lemmacheck.kernel.models.folding import COMPARISONS
from lemmacheck.search.models.quadrature import Array, Estimate, integrate
from lemmacheck.search.numeric import program
from lemmacheck.search.numeric.floats import FLOAT_OPS, PAIRS, TRUTHS, as_float, chained
from lemmacheck.search.numeric.program import Operation
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import FALSE, ONE, TRUE, Term, call, negation, number, total

# A slack above -ROUNDING counts as holding, and one below -VIOLATION as failing.
ROUNDING = 1e-13
VIOLATION = 1e-9


def _relative(gap: Array, size: Array) -> Array:
    share = gap / (size + 1e-300)
    endless = np.isinf(gap)
    return np.where(endless, np.sign(gap), share) if np.count_nonzero(endless) else share


def _orlicz(*law: Array) -> Array:
    """Newton's method on log E[exp(u*X^2)] = log 2, which is convex in u, from above."""
    table = np.stack(np.broadcast_arrays(*law))
    weights, squares = table[::2], table[1::2] ** 2
    u = np.min(np.log(2 / weights) / squares, axis=0)
    for _ in range(9):
        terms = weights * np.exp(u * squares)
        mean = terms.sum(axis=0)
        u = u - np.log(mean / 2) * mean / (terms * squares).sum(axis=0)
    return np.where(squares.max(axis=0) == 0, 0, u**-0.5)


_OPERATIONS: dict[str, Operation] = {
    **FLOAT_OPS,
    **TRUTHS,
    "oo": lambda: np.float64(np.inf),
    "best": chained(np.fmax),
    "ind": lambda holds: holds * np.float64(1),
    "orlicz": _orlicz,
    "roughly": lambda value, _: value,
    "relative": _relative,
    "strictly": lambda slack: np.where(slack == 0, -2 * VIOLATION, slack),
    "clearly": lambda slack: np.where(np.abs(slack) < 100 * ROUNDING, -2 * VIOLATION, slack),
    "off_integer": lambda x: np.abs(x - np.round(x)),
}
_COSTS = {"orlicz": 40, "relative": 5, "pow": 2}


@lru_cache(maxsize=4096)
def _constant(term: Term) -> Array:
    exact = rational(term)
    if exact is None:
        return None if term.args else _OPERATIONS[term.op]()
    return as_float(exact)


class Program(program.Program):
    """`cost` is about the number of array operations. A bound name adds an axis to the `axes`."""

    operations = _OPERATIONS

    def __init__(self, terms: Iterable[Term], axes: int = 1) -> None:
        self._axes, self.cost = axes, 0
        super().__init__(terms)

    def constant(self, term: Term) -> Array:
        return _constant(term)

    def step(self, term: Term) -> tuple[Operation, Iterable[Term]]:
        count = len(term.args)
        self.cost += _COSTS.get(term.op, 1) * (count - 1 if count > 2 else 1)
        if plain := (count == 2 and PAIRS.get(term.op)) or _OPERATIONS.get(term.op):
            return plain, term.args
        if term.op in ("integral", "finite", "quadrature_error"):
            integral = term if term.op == "integral" else term.args[0]
            part = ("integral", "quadrature_error", "finite").index(term.op)
            return lambda estimate: estimate[part], [call("estimate", integral)]
        if term.op == "estimate":
            return self._integral(term.args[0]), term.args[0].args[1:]
        return (self._sum(term), []) if term.op == "sum" else super().step(term)

    def _body(self, binder: Term, points: int) -> Callable[[Array], Array]:
        body = Program(binder.args[:1], self._axes + 1)
        self.cost += (body.cost + 5) * (1 + points // (2 if binder.free else 200))
        return lambda at: body({**self.values, binder.name: at})[0] + 0 * at

    def _sum(self, term: Term) -> Callable[..., Array]:
        low, high = (int(rational(limit) or 0) for limit in term.args[1:])
        body, indices = self._body(term, high - low), np.arange(low, high + 1, dtype=float)
        return lambda: body(indices.reshape(-1, *[1] * self._axes)).sum(axis=0)

    def _integral(self, term: Term) -> Callable[..., Estimate]:
        body = self._body(term, 100 * (len(term.args) - 2))
        return lambda low, high, *kinks: integrate(body, low, high, list(kinks), self._axes)


@lru_cache(maxsize=20_000)
def size(term: Term) -> Term:
    """The scale of the rounding error: the value, were nothing in the term to cancel."""
    op, args = term.op, term.args
    if not term.free and (exact := rational(term)) is not None:
        return number(abs(exact))
    match op:
        case "add" | "mul":
            return term.with_args(map(size, args))
        case "neg" | "abs":
            return size(args[0])
        case "div":
            return size(args[0]) / call("abs", args[1])
        case "sqrt":
            return call("sqrt", size(args[0]))
        case "pow" if (rational(args[1]) or 0) > 0:
            return size(args[0]) ** args[1]
        case "log" | "log2":
            return call("abs", term) + ONE / 1000
        case "integral":
            return call("abs", term) + call("quadrature_error", term) * (round(4 / VIOLATION))
        case "roughly":
            return size(args[0]) + call("abs", args[1]) * round(4 / VIOLATION)
        case "sum":
            return term.with_args((size(args[0]), *args[1:]))
        case "ind" | "exp" | "orlicz":
            return term
    return call("abs", term)


def gap(formula: Term) -> Term:
    """How far an order relation is from failing. For anything else, its slack."""
    if formula.op not in ("le", "lt", "ge", "gt"):
        return slack(formula)
    left, right = formula.args
    return right - left if formula.op in ("le", "lt") else left - right


@lru_cache(maxsize=10_000)
def slack(formula: Term, cautious: bool = False) -> Term:
    """In [-1, 1]; negative where the formula fails and, if `cautious`, at a near tie of `<`."""
    op, args = formula.op, formula.args
    if formula in (TRUE, FALSE):
        return ONE if formula is TRUE else -ONE
    if op in ("and", "or"):
        return Term("min" if op == "and" else "best", (slack(arg, cautious) for arg in args))
    if op == "not" and args[0].op in ("and", "or"):
        return slack(
            Term("or" if args[0].op == "and" else "and", map(negation, args[0].args)), cautious
        )
    if op == "not" and args[0].op in (*COMPARISONS, "not"):
        return slack(negation(args[0]), cautious)
    if op == "integer":
        return -call("off_integer", args[0])
    if op not in COMPARISONS:
        return 2 * call("ind", formula) - 1
    apart = call("abs", args[0] - args[1]) if op in ("eq", "ne") else gap(formula)
    share = call("relative", apart, total(map(size, args)))
    if op in ("lt", "gt", "ne"):
        return call("clearly" if cautious else "strictly", share)
    return -share if op == "eq" else share
