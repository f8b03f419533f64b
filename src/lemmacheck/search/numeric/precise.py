"""Arb, for what doubles cannot resolve or hold, and mpmath, for the random test."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import mpmath
import numpy as np
from flint import arb

from lemmacheck.kernel import balls
from lemmacheck.search.numeric.arithmetic import Arithmetic, Array, Values, summands
from lemmacheck.terms.tree import Term
from lemmacheck.theory.table import NUMERIC, implementations

_DIRECT: dict[str, Any] = {"add": np.add, "mul": np.multiply}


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
        if term.op in _DIRECT:
            return _DIRECT[term.op](*args)
        if term.op == "exp":
            # Arb's work grows with the length of the result's exponent.
            return _each(lambda x: x.exp() if abs(x) < 1e300 or x < 0 else x / 0, *args)
        return _each(operation, *args) if args else operation()


DIGITS = 60
_mp = mpmath.mp.clone()
_mp.dps = DIGITS
_SLOW_IF_FAR = NUMERIC.keys() - {"sqrt", "log", "log2", "floor", "ceil", "atan"}
_FAR, _TOLERANCE = _mp.mpf(10) ** 30, 10.0 ** (8 - DIGITS)


def _share(gap: Any, *terms: Any) -> tuple[float, float]:
    """A sum in units of its largest term, to within a factor of 2; and the error of that."""
    negative, digits, power, bits = gap._mpf_
    orders = [p + b for _, lead, p, b in [term._mpf_ for term in terms] if lead]
    if not (digits and orders):
        return math.nan if power and not digits else 0.0, _TOLERANCE * bool(orders)
    return math.ldexp(1 - 2 * negative, max(power + bits - max(orders), -1000)), _TOLERANCE


def _real_power(base: Any, exponent: Any) -> Any:
    # mpmath writes out a whole exponent as an integer, whatever the base.
    near = abs(exponent) < _FAR and (not base or abs(exponent * _mp.mag(base)) < _FAR)
    return base**exponent if near else _mp.nan


_MPMATH: dict[str, Callable[..., Any]] = {
    **implementations("mpmath", _mp),
    "div": lambda x, y: x / y,
    "pow": _real_power,
    "min": min,
    "max": max,
}


class Mpmath(Arithmetic):
    """The error is a guess from the sizes of the terms of the outermost sums."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._gaps: dict[Term, Values] = {}

    def gap(self, difference: Term) -> Values:
        """In doubles, and in units of the largest term, since only its sign is wanted."""
        if difference not in self._gaps:
            columns = [self.values(term).mid for term in (difference, *summands(difference))]
            shares = np.array([*map(_share, *columns)]).reshape(-1, 2)
            self._gaps[difference] = Values(*shares.T)
        return self._gaps[difference]

    def scaled(self, mantissa: Array, exponent: Array) -> Array:
        def scale(m: float, k: float) -> Any:
            if abs(k) < 290:
                return _mp.mpf(m * 10.0**k)
            return _mp.mpf(m * 10.0 ** (k % 1)) * _mp.mpf(10) ** math.floor(k)

        return _each(scale, mantissa, exponent)

    def rounded(self, mid: Array, whole: bool) -> Array:
        return _each(_mp.nint, mid) if whole else mid

    def _pack(self, values: Values) -> Any:
        return values.mid

    def _unpack(self, inner: Any) -> tuple[Array, Array]:
        return inner, np.zeros(np.shape(inner))

    def _constant(self, value: Fraction) -> Any:
        return _mp.mpf(value.numerator) / value.denominator

    def _apply(self, term: Term, args: list[Any]) -> Any:
        if not args:
            return +(_mp.pi if term.op == "pi" else _mp.e)
        if term.op in _DIRECT:
            return _DIRECT[term.op](*args)
        if term.op in ("neg", "abs"):
            return -args[0] if term.op == "neg" else abs(args[0])
        operation = _MPMATH[term.op]
        slow_if_far = term.op in _SLOW_IF_FAR

        def real(*values: Any) -> Any:
            if any(map(_mp.isnan, values)) or (slow_if_far and max(map(abs, values)) > _FAR):
                return _mp.nan
            try:
                value = operation(*values)
            except (ArithmeticError, ValueError):
                return _mp.nan
            return value if isinstance(value, _mp.mpf) and not _mp.isinf(value) else _mp.nan

        return _each(real, *args)
