"""What a user passes as a value, both exactly and as doubles."""

import math
import sys
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from typing import Any

import mpmath
import numpy as np
from numpy.typing import NDArray

from lemmacheck.bounds.exact import mp_value
from lemmacheck.bounds.rounding import EXACT_INTEGERS
from lemmacheck.syntax.printer import show
from lemmacheck.syntax.reading import read
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.rational import MAX_BITS, rational
from lemmacheck.terms.tree import PROPOSITIONS, Term, number


def exact(value: Any, decimal: bool = False) -> Term:
    """One number as a closed term. With `decimal`, a float means the digits that it prints as."""
    if isinstance(value, float | np.floating):
        if not np.isfinite(value):
            raise InputError(f"{value} is not a real number")
        if decimal and abs(float(value)) < EXACT_INTEGERS:
            return read(float(value)) if isinstance(value, float) else read(str(value))
        return number(Fraction(*value.as_integer_ratio()))
    if isinstance(value, Integral | np.bool_):
        return number(int(value))
    if hasattr(value, "_mpf_") and not hasattr(value, "is_Float"):
        return _from_mpf(*value._mpf_)
    term = read(str(value) if isinstance(value, Decimal) else value)
    if term.free or not term.scalar or term.op in PROPOSITIONS:
        raise InputError(f"{show(term)[:80]} is not a number")
    return term


def _from_mpf(negative: int, mantissa: int, exponent: int, _: int) -> Term:
    if exponent and not mantissa:
        raise InputError("infinity and NaN are not real numbers")
    signed = int(-mantissa if negative else mantissa)
    if abs(exponent) > MAX_BITS:
        return signed * number(2) ** int(exponent)
    return number(signed * Fraction(2) ** int(exponent))


def _double(value: Any) -> tuple[float, bool]:
    """The nearest double, or NaN if no normal one is near; and whether it differs."""
    if isinstance(value, float):
        return value, False
    if not isinstance(value, int):
        term = exact(value)
        if (value := rational(term)) is None:
            value = mp_value(term, 120)
        if value is None:
            raise InputError(f"{show(term)[:80]} has no real value")
    if value and not sys.float_info.min <= abs(value) <= sys.float_info.max:
        return math.nan, True
    return float(value), float(value) != value or not isinstance(value, int | Fraction)


class Column:
    """The values of one argument. `numbers` can be cast to doubles."""

    def __init__(self, name: str, source: object) -> None:
        try:
            self.given = _as_array(source)
            self.numbers = self.given
            if self.given.dtype == object:
                pairs = [_double(value) for value in self.given.flat]
                table = np.array(pairs, dtype=float).reshape(*self.given.shape, 2)
                self.numbers, self.rounded = table[..., 0], table[..., 1] != 0
        except InputError as error:
            raise InputError(f"the value of {name}: {error}") from None
        kind = self.given.dtype.kind
        self.is_wide_integer = kind in "iu" and self.given.itemsize > 4
        self.is_integer = kind in "biu" or (
            kind == "O" and all(isinstance(value, int) for value in self.given.flat)
        )

    @cached_property
    def rounded(self) -> NDArray[np.bool_]:
        """Where a double may not be the exact value."""
        if self.is_wide_integer:
            return np.asarray((self.given > EXACT_INTEGERS) | (self.given < -EXACT_INTEGERS))
        return np.zeros((), bool)


def _as_array(source: object) -> NDArray[Any]:
    if np.ma.isMaskedArray(source):
        raise InputError("a masked array would lose its mask; fill it with NaN first")
    try:
        array = np.asarray(source)
    except ValueError:
        raise InputError("its rows have different lengths") from None
    if array.dtype.kind not in "biufOU":
        raise InputError(f"expected real numbers, got {array.dtype}")
    if array.dtype.kind == "U" or (array.dtype.kind == "f" and array.itemsize > 8):
        return np.array(source, dtype=object)
    # In a list that mixes large integers with floats, numpy rounds the integers.
    if isinstance(source, list | tuple | range) and array.dtype.kind == "f":
        return np.array(source, dtype=object) if (abs(array) >= EXACT_INTEGERS).any() else array
    return array


def numeral(value: Any, in_full: bool = False) -> str:
    """A value in digits that other programs can read. An integer is exact."""
    if isinstance(value, float | np.floating):
        return str(float(value)).removesuffix(".0")
    term = exact(value)
    fraction = rational(term)
    if fraction is not None and fraction.denominator == 1:
        # Unlike `str`, Decimal writes an integer of any length.
        digits = str(Decimal(fraction.numerator))
        zeros = len(digits) - len(digits.rstrip("0"))
        return digits if in_full or zeros < 16 else f"{Decimal(f'{digits[:-zeros]}e{zeros}'):e}"
    double = _double(value)[0]
    return str(mpmath.nstr(mp_value(term, 64), 16)) if math.isnan(double) else numeral(double)
