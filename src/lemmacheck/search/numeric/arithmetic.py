"""Terms evaluated at many points at once, each value with an estimate of its rounding error.

`doubles` and `precise` hold the kinds of arithmetic. NaN stands for undefined or out of range.
"""

from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import RELATIONS, Term, call, negation

Array: TypeAlias = Any


class Values(NamedTuple):
    mid: Array
    error: Array


class Arithmetic:
    """Evaluates at one batch of points, and remembers each subterm's values."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._done: dict[Term, Any] = {}
        self._values: dict[Term, Values] = {}

    def assign(self, variable: Term, values: Values) -> None:
        self._done[variable] = self._pack(values)
        self._values.pop(variable, None)

    def at(self, chosen: Array, variables: list[Term]) -> Self:
        """A new batch made of some of these points."""
        other = type(self)(len(chosen))
        for variable in variables:
            mid, error = self.values(variable)
            other.assign(variable, Values(mid[chosen], error[chosen]))
        return other

    def values(self, term: Term) -> Values:
        if term not in self._values:
            with np.errstate(all="ignore"):
                mid, error = self._unpack(self._evaluate(term))
            if not term.free:
                mid, error = np.full(self.count, mid), np.full(self.count, error)
            self._values[term] = Values(mid, error)
        return self._values[term]

    def _evaluate(self, term: Term) -> Any:
        if term not in self._done:
            exact = None if term.free else rational(term)
            if exact is None:
                args = [self._evaluate(arg) for arg in term.args]
                if len(args) > 2:
                    self._done[term] = reduce(lambda a, b: self._apply(term, [a, b]), args)
                else:
                    self._done[term] = self._apply(term, args)
            else:
                self._done[term] = self._constant(exact)
        return self._done[term]

    def gap(self, difference: Term) -> Values:
        return self.values(difference)

    def holds(self, formula: Term, lenient: Array = False) -> Array:
        """Where it is plainly true. At `lenient` points, a tie within rounding is a true tie."""
        op, args = formula.op, formula.args
        if op in ("and", "or"):
            join = np.logical_and if op == "and" else np.logical_or
            return reduce(join, (self.holds(arg, lenient) for arg in args))
        if op in ("true", "false"):
            return np.full(self.count, op == "true")
        if op not in RELATIONS:
            return self.holds(_simpler(formula), lenient)
        gap, error = self.gap(args[1] - args[0] if op in ("le", "lt") else args[0] - args[1])
        if op in ("lt", "gt", "ne"):
            return (abs(gap) if op == "ne" else gap) > error
        gap = -abs(gap) if op == "eq" else gap
        return (gap >= error) | (lenient & (gap >= -error))

    def scaled(self, mantissa: Array, exponent: Array) -> Array:
        """`mantissa * 10^exponent`, from arrays of doubles."""
        raise NotImplementedError

    def rounded(self, mid: Array, whole: bool) -> Array:
        """A plain number near each value; an integer if `whole`."""
        raise NotImplementedError

    def _pack(self, values: Values) -> Any:
        raise NotImplementedError

    def _unpack(self, inner: Any) -> tuple[Array, Array]:
        raise NotImplementedError

    def _constant(self, value: Fraction) -> Any:
        raise NotImplementedError

    def _apply(self, term: Term, args: list[Any]) -> Any:
        raise NotImplementedError


def _simpler(formula: Term) -> Term:
    op, args = formula.op, formula.args
    if op == "integer":
        return call("eq", args[0], call("floor", args[0] + Fraction(1, 2)))
    if op == "implies":
        return call("or", negation(args[0]), args[1])
    if op == "iff":
        return call("or", call("and", *args), call("and", *map(negation, args)))
    inner = args[0]
    if inner.op in ("and", "or"):
        return call("or" if inner.op == "and" else "and", *map(negation, inner.args))
    if inner.op in ("true", "false"):
        return call("false" if inner.op == "true" else "true")
    return negation(inner if inner.op in (*RELATIONS, "not") else _simpler(inner))


def summands(term: Term) -> list[Term]:
    if term.op in ("add", "neg"):
        return [part for arg in term.args for part in summands(arg)]
    return [term]
