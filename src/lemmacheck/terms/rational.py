"""The exact value of a term made of numbers and arithmetic, where it is of a sane size."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from lemmacheck.terms.tree import Term

MAX_BITS = 40_000


def bit_size(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def exact_power(base: Fraction, exponent: Fraction) -> Fraction | None:
    """None unless the exponent is an integer and the power is defined and small enough."""
    if exponent.denominator != 1 or (base == 0 and exponent < 0):
        return None
    if abs(base) in (0, 1):
        return base ** (2 - exponent.numerator % 2) if exponent else Fraction(1)
    return base**exponent.numerator if bit_size(base) * abs(exponent) <= MAX_BITS else None


ARITHMETIC: dict[str, Callable[..., Fraction | None]] = {
    "add": lambda first, *rest: sum(rest, first),
    "mul": lambda first, *rest: math.prod(rest, start=first),
    "neg": lambda value: -value,
    "div": lambda top, bottom: top / bottom if bottom else None,
    "pow": exact_power,
}


@lru_cache(maxsize=20_000)
def rational(term: Term) -> Fraction | None:
    """None if the term has a name or a function in it, is undefined, or is too large."""
    if not isinstance(term.value, str):
        return term.value
    if term.free or term.op not in ARITHMETIC:
        return None
    values = [value for arg in term.args if (value := rational(arg)) is not None]
    if len(values) < len(term.args) or sum(map(bit_size, values)) > 4 * MAX_BITS:
        return None
    return ARITHMETIC[term.op](*values)
