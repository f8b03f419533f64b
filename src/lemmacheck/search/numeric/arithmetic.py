"""Terms evaluated at many points at once, each value with an estimate of its rounding error.

Doubles are for screening, Arb for what doubles cannot resolve or hold, and mpmath for the random
test, since it shares nothing with the kernel. NaN stands for undefined or out of range.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple, Self, TypeAlias

import mpmath
import numpy as np
from flint import arb

from lemmacheck.kernel import balls
from lemmacheck.terms.rational import bit_size, rational
from lemmacheck.terms.tree import RELATIONS, Term, call, negation

Array: TypeAlias = Any
_EPSILON = 2.0**-51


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
                self._done[term] = self._apply(term, [self._evaluate(arg) for arg in term.args])
            else:
                self._done[term] = self._constant(exact)
        return self._done[term]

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
        gap, error = self.values(args[1] - args[0] if op in ("le", "lt") else args[0] - args[1])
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


# Each function, and the size of its derivative given its argument and its value.
_SMOOTH: dict[str, tuple[Any, Callable[[Array, Array], Array]]] = {
    "exp": (np.exp, lambda x, y: y),
    "log": (np.log, lambda x, y: 1 / x),
    "log2": (np.log2, lambda x, y: 1.5 / x),
    "sin": (np.sin, lambda x, y: 1.0),
    "cos": (np.cos, lambda x, y: 1.0),
    "tan": (np.tan, lambda x, y: 1 + y * y),
    "atan": (np.arctan, lambda x, y: 1.0),
    "sinh": (np.sinh, lambda x, y: 1 + abs(y)),
    "cosh": (np.cosh, lambda x, y: y),
    "tanh": (np.tanh, lambda x, y: 1.0),
}
_TINY = 1e-290


class Doubles(Arithmetic):
    def scaled(self, mantissa: Array, exponent: Array) -> Array:
        return mantissa * 10.0 ** np.clip(exponent, -100, 100)

    def rounded(self, mid: Array, whole: bool) -> Array:
        return np.round(mid) if whole else mid

    def _pack(self, values: Values) -> Any:
        return values

    def _unpack(self, inner: Any) -> tuple[Array, Array]:
        mid, error = inner
        return np.where(np.isfinite(mid + error), mid, np.nan), error

    def _constant(self, value: Fraction) -> Any:
        if bit_size(value) > 1000 and not 1e-300 < abs(value) < 1e300:
            return np.float64("nan"), np.float64("nan")
        mid = np.float64(value)
        return mid, np.float64(0.0 if float(mid) == value else abs(mid) * _EPSILON)

    def _apply(self, term: Term, args: list[Any]) -> Any:
        op = term.op
        if not args:
            return np.float64(math.pi if op == "pi" else math.e), np.float64(_EPSILON)
        if op in ("add", "mul", "min", "max"):
            return reduce(lambda a, b: self._binary(op, *a, *b), args)
        if op in ("div", "pow"):
            return self._binary(op, *args[0], *args[1])
        x, dx = args[0]
        if op in ("neg", "abs"):
            return (-x if op == "neg" else abs(x)), dx
        if op in ("floor", "ceil"):
            step = np.floor if op == "floor" else np.ceil
            return step(x), step(x + dx) - step(x - dx)
        if op == "sqrt":
            y = np.sqrt(np.where((x < 0) & (x >= -dx), 0.0, x))
            return y, np.fmin(dx / y, np.sqrt(dx)) + _EPSILON * y
        function, rate = _SMOOTH[op]
        y = function(x)
        slack = _EPSILON * abs(y) + (_TINY if op == "exp" else 0.0)
        steady = dx < (0.5 * x if op in ("log", "log2") else 0.5)
        return y, np.where(steady, 2 * dx * rate(x, y) + slack, np.inf)

    def _binary(self, op: str, a: Array, da: Array, b: Array, db: Array) -> Any:
        if op in ("min", "max"):
            first = a < b if op == "min" else a > b
            error = np.where(abs(a - b) > da + db, np.where(first, da, db), da + db)
            return (np.minimum if op == "min" else np.maximum)(a, b), error
        if op == "add":
            y = a + b
            back = y - a
            return y, da + db + abs((a - (y - back)) + (b - back))
        if op == "mul":
            y, error = a * b, da * abs(b) + db * (abs(a) + da)
        elif op == "div":
            y = a / b
            error = (da + db * abs(y)) / np.maximum(abs(b) - db, 0.0)
        else:
            y = np.where(np.isnan(a + b), np.nan, a**b)
            size = abs(a) + da
            drift = da * abs(b) / size + db * abs(np.log(size))
            error = np.where(size == 0, 0.0, (abs(y) + size**b) * np.expm1(drift))
        return y, error + _EPSILON * abs(y) + _TINY * ((abs(y) < _TINY) & (a != 0) & (b != 0))


def _each(function: Callable[..., Any], *arrays: Array) -> Array:
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


class Balls(Arithmetic):
    """At the current `flint.ctx.prec`."""

    def scaled(self, mantissa: Array, exponent: Array) -> Array:
        return _each(lambda m, k: (arb(m) * arb(10) ** arb(k)).mid(), mantissa, exponent)

    def rounded(self, mid: Array, whole: bool) -> Array:
        return _each((lambda x: (x + 0.5).mid().floor().mid()) if whole else arb.mid, mid)

    def _pack(self, values: Values) -> Any:
        return _each(lambda mid, error: arb(mid, error) if error > 0 else mid, *values)

    def _unpack(self, inner: Any) -> tuple[Array, Array]:
        mid = _each(lambda x: x.mid() if x.is_finite() else balls.NOT_A_NUMBER, inner)
        return mid, _each(arb.rad, inner)

    def _constant(self, value: Fraction) -> Any:
        return balls.exact_ball(value)

    def _apply(self, term: Term, args: list[Any]) -> Any:
        operation = balls.OPERATIONS[term.op]
        if term.op in ("add", "mul"):
            return reduce(np.add if term.op == "add" else np.multiply, args)
        if term.op == "exp":
            # Arb's work grows with the length of the result's exponent.
            return _each(lambda x: x.exp() if abs(x) < 1e300 or x < 0 else x / 0, *args)
        return _each(operation, *args) if args else operation()


DIGITS = 60
_mp = mpmath.mp.clone()
_mp.dps = DIGITS
_FAR, _TOLERANCE = _mp.mpf(10) ** 30, _mp.mpf(10) ** (8 - DIGITS)


def _real_power(base: Any, exponent: Any) -> Any:
    return base**exponent if not base or abs(exponent * _mp.mag(base)) < _FAR else _mp.nan


_MPMATH: dict[str, Callable[..., Any]] = {
    **{
        op: getattr(_mp, op)
        for op in ("sqrt", "log", "floor", "ceil", "atan", *_SMOOTH.keys() - {"log2"})
    },
    "log2": lambda x: _mp.log(x, 2),
    "add": lambda *parts: _mp.fsum(parts),
    "mul": lambda *parts: _mp.fprod(parts),
    "neg": lambda x: -x,
    "div": lambda x, y: x / y,
    "pow": _real_power,
    "abs": abs,
    "min": min,
    "max": max,
}


class Mpmath(Arithmetic):
    """The error is a guess from the sizes of the terms of the outermost sums."""

    def values(self, term: Term) -> Values:
        mid = super().values(term).mid
        size = sum(abs(super(Mpmath, self).values(part).mid) for part in summands(term))
        return Values(mid, _each(lambda s, x: s * _TOLERANCE if _mp.isfinite(x) else x, size, mid))

    def scaled(self, mantissa: Array, exponent: Array) -> Array:
        def scale(m: float, k: float) -> Any:
            return _mp.mpf(m * 10.0 ** (k % 1)) * _mp.mpf(10) ** math.floor(k)

        return _each(scale, mantissa, exponent)

    def rounded(self, mid: Array, whole: bool) -> Array:
        return _each(_mp.nint, mid) if whole else mid

    def _pack(self, values: Values) -> Any:
        return values.mid

    def _unpack(self, inner: Any) -> tuple[Array, Array]:
        return inner, 0

    def _constant(self, value: Fraction) -> Any:
        return _mp.mpf(value.numerator) / value.denominator

    def _apply(self, term: Term, args: list[Any]) -> Any:
        if not args:
            return +(_mp.pi if term.op == "pi" else _mp.e)
        operation = _MPMATH[term.op]
        slow_if_far = term.op in ("exp", "sinh", "cosh", "tanh", "sin", "cos", "tan")

        def real(*values: Any) -> Any:
            if any(map(_mp.isnan, values)) or (slow_if_far and abs(values[0]) > _FAR):
                return _mp.nan
            try:
                value = operation(*values)
            except (ZeroDivisionError, OverflowError):
                return _mp.nan
            return value if isinstance(value, _mp.mpf) and not _mp.isinf(value) else _mp.nan

        return _each(real, *args)


def summands(term: Term) -> list[Term]:
    if term.op in ("add", "neg"):
        return [part for arg in term.args for part in summands(arg)]
    return [term]
