"""Doubles with a running bound on their rounding error, for screening many points."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from lemmacheck.search.numeric.arithmetic import Arithmetic, Array, Values
from lemmacheck.terms.rational import bit_size
from lemmacheck.terms.tree import Term
from lemmacheck.theory.table import implementations

_EPSILON = 2.0**-51
_FUNCTIONS = implementations("numpy", np)
# Bounds on the size of a derivative, given the argument and the value, where they are simple.
_RATES: dict[str, Callable[[Array, Array], Array]] = {
    **dict.fromkeys(("sin", "cos", "atan", "tanh"), lambda x, y: 1.0),
    **dict.fromkeys(("exp", "cosh"), lambda x, y: y),
    "log": lambda x, y: 1 / x,
    "log2": lambda x, y: 1.5 / x,
    "tan": lambda x, y: 1 + y * y,
    "sinh": lambda x, y: 1 + abs(y),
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

    @staticmethod
    @lru_cache(maxsize=1024)
    def _constant(value: Fraction) -> Any:
        if bit_size(value) > 1000 and not 1e-300 < abs(value) < 1e300:
            return np.float64("nan"), np.float64("nan")
        mid = np.float64(value)
        return mid, np.float64(0.0 if float(mid) == value else abs(mid) * _EPSILON)

    def _apply(self, term: Term, args: list[Any]) -> Any:
        op = term.op
        if not args:
            return np.float64(math.pi if op == "pi" else math.e), np.float64(_EPSILON)
        if op in _FUNCTIONS and op not in _RATES and op not in ("abs", "sqrt"):
            y, low, high = (_FUNCTIONS[op](*(x + k * dx for x, dx in args)) for k in (0, -1, 1))
            return y, abs(high - low) + (op not in ("floor", "ceil")) * 16 * _EPSILON * abs(y)
        if len(args) == 2:
            return self._binary(op, *args[0], *args[1])
        x, dx = args[0]
        if op in ("neg", "abs"):
            return (-x if op == "neg" else abs(x)), dx
        if op == "sqrt":
            y = np.sqrt(np.where((x < 0) & (x >= -dx), 0.0, x))
            return y, np.fmin(dx / y, np.sqrt(dx)) + _EPSILON * y
        y = _FUNCTIONS[op](x)
        slack = _EPSILON * abs(y) + (_TINY if op == "exp" else 0.0)
        steady = dx < (0.5 * x if op in ("log", "log2") else 0.5)
        return y, np.where(steady, 2 * dx * _RATES[op](x, y) + slack, np.inf)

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
