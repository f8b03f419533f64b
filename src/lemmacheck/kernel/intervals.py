"""Closed intervals with exact, possibly infinite, ends, rounded outwards by Arb.

An operation's result holds its value at every point of the arguments where it is defined.
Arb's own balls will not do: a wide one that touches the edge of a domain gives NaN.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

from flint import arb

from lemmacheck.kernel.balls import Ball, ball
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import Term
from lemmacheck.theory.table import NUMERIC, OPERATORS, implementations

ABOVE, BELOW, NOUGHT = arb.pos_inf(), arb.neg_inf(), arb(0)


class Interval(NamedTuple):
    low: Ball
    high: Ball


WHOLE = Interval(BELOW, ABOVE)


def around(value: Ball) -> Interval:
    """An interval that holds a ball, or the point at infinity that it is."""
    if value.is_finite():
        return Interval(value.lower(), value.upper())
    return Interval(value, value) if value in (ABOVE, BELOW) else WHOLE


def hull(*parts: Interval) -> Interval:
    lows, highs = zip(*parts, strict=True)
    return Interval(min(lows), max(highs))


def meet(a: Interval, b: Interval) -> Interval:
    """The common part. Where there is none, any answer is right, and it is a point."""
    low, high = max(a.low, b.low), min(a.high, b.high)
    return Interval(low, high) if low <= high else Interval(high, low)


def add(a: Interval, b: Interval) -> Interval:
    return Interval(around(a.low + b.low).low, around(a.high + b.high).high)


def negate(a: Interval) -> Interval:
    return Interval(around(-a.high).low, around(-a.low).high)


def multiply(a: Interval, b: Interval) -> Interval:
    if a.low >= NOUGHT and b.low >= NOUGHT:
        return Interval(_product(a.low, b.low).low, _product(a.high, b.high).high)
    return hull(*(_product(x, y) for x in a for y in b))


def _product(x: Ball, y: Ball) -> Interval:
    return around(NOUGHT if x.is_zero() or y.is_zero() else x * y)


def reciprocal(a: Interval) -> Interval:
    if a.low < 0 and a.high <= 0:
        return negate(reciprocal(negate(a)))
    if a.low < 0 or a.high.is_zero():
        return WHOLE
    low = around(1 / a.high).low if a.high.is_finite() else NOUGHT
    return Interval(low, around(1 / a.low).high if a.low > 0 else ABOVE)


def absolute(a: Interval) -> Interval:
    mirrored = negate(a)
    return Interval(max(NOUGHT, a.low, mirrored.low), max(a.high, mirrored.high))


def _increasing(
    function: Callable[[Ball], Ball], values: Interval = WHOLE, start: Ball = BELOW
) -> Callable[[Interval], Interval]:
    """For a function that rises from `start` on, through `values`."""

    def image(a: Interval) -> Interval:
        low = around(function(a.low)).low if a.low > start and a.low.is_finite() else BELOW
        high = around(function(a.high)).high if a.high >= start and a.high.is_finite() else ABOVE
        low, high = (low if low < ABOVE else BELOW), (high if high > BELOW else ABOVE)
        return Interval(max(low, values.low), min(high, values.high))

    return image


_NOT_NEGATIVE = Interval(NOUGHT, ABOVE)
_UNIT = Interval(arb(-1), arb(1))
_HUGE = arb(2) ** 40
log = _increasing(arb.log, start=NOUGHT)


def exp(a: Interval) -> Interval:
    # Arb gives up on an enormous argument, which would lose the lower bound too.
    return _increasing(arb.exp, _NOT_NEGATIVE)(Interval(min(a.low, _HUGE), a.high))


def integer_power(a: Interval, exponent: int) -> Interval:
    if exponent <= 0:
        return reciprocal(integer_power(a, -exponent)) if exponent else around(arb(1))
    if exponent % 2:
        return _increasing(lambda x: x**exponent)(a)
    return _increasing(lambda x: x**exponent, _NOT_NEGATIVE)(absolute(a))


def power(base: Interval, exponent: Interval) -> Interval:
    size = exp(multiply(log(absolute(base)), exponent))
    if base.low <= 0 <= base.high:
        size = hull(size, around(NOUGHT))
    return size if base.low >= 0 else hull(size, negate(size))


def _wave(function: Callable[[Ball], Ball], peak: float) -> Callable[[Interval], Interval]:
    """For a function with extremes at (peak + k)*pi: 1 for even k, and -1 for odd k."""

    def image(a: Interval) -> Interval:
        if not (a.low.is_finite() and a.high.is_finite() and a.high - a.low < 7):
            return _UNIT
        first = (a.low / arb.pi() - peak).lower().ceil().unique_fmpz() if abs(a.low) < 1e9 else None
        if first is None:
            return _UNIT
        last = a.high / arb.pi() - peak
        turns = [k for k in range(int(first), int(first) + 5) if not k > last]
        ends = [around(function(end)) for end in a]
        return meet(_UNIT, hull(*ends, *(around(arb(-1 if k % 2 else 1)) for k in turns)))

    return image


sin, cos = _wave(arb.sin, 0.5), _wave(arb.cos, 0)


def divide(top: Interval, bottom: Interval) -> Interval:
    return multiply(top, reciprocal(bottom))


def _by_record(op: str, function: Callable[..., Ball]) -> Callable[..., Interval]:
    values = Interval(*map(arb, NUMERIC[op].values))
    if NUMERIC[op].rises and OPERATORS[op].domain == "true":
        return _increasing(function, values)

    def image(*parts: Interval) -> Interval:
        balls = [part.low.union(part.high) for part in parts]
        value = function(*balls) if all(part.is_finite() for part in balls) else arb.nan()
        return meet(values, around(value)) if value.is_finite() else values

    return image


# Sharper than the records allow.
_UNARY: dict[str, Callable[[Interval], Interval]] = {
    "neg": negate,
    "abs": absolute,
    "sqrt": _increasing(arb.sqrt, _NOT_NEGATIVE, NOUGHT),
    "exp": exp,
    "log": log,
    "log2": lambda a: multiply(log(a), around(1 / arb.const_log2())),
    "sin": sin,
    "cos": cos,
    "tan": lambda a: divide(sin(a), cos(a)),
    "cosh": lambda a: _increasing(arb.cosh, Interval(arb(1), ABOVE))(absolute(a)),
}
OPERATIONS: dict[str, Callable[..., Interval]] = {
    **{op: _by_record(op, function) for op, function in implementations("arb", arb).items()},
    **_UNARY,
    "add": lambda *parts: reduce(add, parts),
    "mul": lambda *parts: reduce(multiply, parts),
    "div": divide,
    "pow": power,
    "min": lambda *parts: Interval(min(p.low for p in parts), min(p.high for p in parts)),
    "max": lambda *parts: Interval(max(p.low for p in parts), max(p.high for p in parts)),
}


def enclose(term: Term, box: Mapping[str, Interval], done: dict[Term, Interval]) -> Interval:
    """The values of a term over a box, where it is defined. `done` remembers this box's terms."""
    if term not in done:
        exponent = rational(term.args[1]) if term.op == "pow" else None
        if term.op == "var":
            done[term] = box[term.name]
        elif not term.args:
            done[term] = around(ball(term))
        elif exponent is not None and exponent.denominator == 1:
            done[term] = integer_power(enclose(term.args[0], box, done), exponent.numerator)
        else:
            done[term] = OPERATIONS[term.op](*(enclose(arg, box, done) for arg in term.args))
    return done[term]
