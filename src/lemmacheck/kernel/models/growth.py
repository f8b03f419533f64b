"""Bounds an integrand by powers near an end of its range, to settle convergence and the remainder.

All bounds are in a variable x that runs from 1, at a cut close to the end, to infinity, at the end.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import arb

from lemmacheck.kernel.balls import Ball, ball, exact_ball
from lemmacheck.kernel.models.folding import difference, polynomial
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import EULER, ONE, ZERO, Term, call

# An exponential is bounded by a power of this degree.
_STEEP = Fraction(64)


class Power(NamedTuple):
    """factor * x^exponent, for some number in the ball `factor`."""

    factor: Ball
    exponent: Fraction


@dataclass(frozen=True)
class Growth:
    """For all x >= 1: sign*f >= 0, and lower <= |f| <= upper. 0 and None say nothing."""

    sign: int = 0
    lower: Power | None = None
    upper: Power | None = None


def monomial(factor: Ball, exponent: int) -> Growth:
    sign = 1 if factor > 0 else -1 if factor < 0 else 0
    lower = Power(factor.abs_lower(), Fraction(exponent)) if sign else None
    return Growth(sign, lower, Power(factor.abs_upper(), Fraction(exponent)))


def times(f: Growth, g: Growth) -> Growth:
    def both(a: Power | None, b: Power | None) -> Power | None:
        return a and b and Power(a.factor * b.factor, a.exponent + b.exponent)

    return Growth(f.sign * g.sign, both(f.lower, g.lower), both(f.upper, g.upper))


def _plus(f: Growth, g: Growth) -> Growth:
    upper = None
    if f.upper and g.upper:
        upper = Power(f.upper.factor + g.upper.factor, max(f.upper.exponent, g.upper.exponent))
    if f.sign == g.sign != 0:
        lowers = [bound for bound in (f.lower, g.lower) if bound]
        return Growth(f.sign, max(lowers, key=lambda bound: bound.exponent, default=None), upper)
    for large, small in ((f, g), (g, f)):
        if large.lower and small.upper and large.lower.exponent >= small.upper.exponent:
            left = large.lower.factor - small.upper.factor
            if left > 0:
                return Growth(large.sign, Power(left, large.lower.exponent), upper)
    return Growth(upper=upper)


def _raised(f: Growth, power: Fraction) -> Growth:
    def raised(bound: Power | None) -> Power | None:
        if bound is None or not bound.factor > 0:
            return None
        return Power(bound.factor ** exact_ball(power), bound.exponent * power)

    lower, upper = (f.lower, f.upper) if power >= 0 else (f.upper, f.lower)
    odd = power.denominator == 1 and power % 2 == 1
    return Growth(f.sign if odd else 1, raised(lower), raised(upper))


def _exp(f: Growth) -> Growth:
    if f.upper and f.upper.exponent <= 0 and f.upper.factor < 10**6:
        size = f.upper.factor.exp()
        return Growth(1, Power(1 / size, Fraction(0)), Power(size, Fraction(0)))
    least = Power(arb(1), Fraction(0))
    if f.lower and f.lower.factor * exact_ball(f.lower.exponent) > exact_ball(_STEEP):
        # x^k >= 1 + k*log(x), so exp(c*x^k) >= exp(c)*x^(c*k).
        least = Power(f.lower.factor.min(arb(10**6)).exp(), _STEEP)
    large = Growth(1, least)
    return large if f.sign > 0 else _raised(large, Fraction(-1)) if f.sign < 0 else Growth(1)


def _log(f: Growth) -> Growth:
    sign, lower, upper = 0, None, None
    if f.lower and f.lower.factor > 1 and f.lower.exponent >= 0:
        sign, lower = 1, Power(f.lower.factor.log(), Fraction(0))
    elif f.upper and 0 < f.upper.factor < 1 and f.upper.exponent <= 0:
        sign, lower = -1, Power(-f.upper.factor.log(), Fraction(0))
    if f.lower and f.upper:
        # |log f| <= m + k*log(x) <= m*x^(k/m).
        slope = max(abs(f.lower.exponent), abs(f.upper.exponent))
        start = abs(f.lower.factor.log()).max(abs(f.upper.factor.log()))
        if start < 10**6:
            size = int(float(start.upper())) + 2
            upper = Power(arb(size), slope / size)
    return Growth(sign, lower, upper)


def _is_small(f: Growth) -> bool:
    return f.upper is not None and f.upper.exponent < 0 and bool(f.upper.factor < 0.25)


def growth(term: Term, name: str, scale: Ball, exponent: int) -> Growth:
    """Of a term that is defined where `name` is scale*x^exponent, and has no other free name."""

    def of(node: Term) -> Growth:
        coefficients = polynomial(node, name)
        if coefficients is not None:
            if not all(c.scalar for c in coefficients):
                return Growth()
            parts = [
                monomial(ball(c) * scale**degree, degree * exponent)
                for degree, c in enumerate(coefficients)
                if c is not ZERO
            ]
            parts.sort(key=lambda part: -part.upper.exponent if part.upper else 0)
            return reduce(_plus, parts) if parts else monomial(arb(0), 0)
        args = node.args
        match node.op:
            case "add" | "mul":
                return reduce(_plus if node.op == "add" else times, map(of, args))
            case "neg":
                return times(monomial(arb(-1), 0), of(args[0]))
            case "div":
                return times(of(args[0]), _raised(of(args[1]), Fraction(-1)))
            case "sqrt":
                return _raised(of(args[0]), Fraction(1, 2))
            case "pow" if (power := rational(args[1])) is not None:
                return _raised(of(args[0]), power)
            case "pow" if (base := of(args[0])).sign > 0 and base.lower:
                return _exp(of(args[1] if args[0] is EULER else args[1] * call("log", args[0])))
            case "exp":
                return _exp(of(args[0]))
            case "sinh" | "cosh":
                falling = call("exp", -args[0])
                return of((call("exp", args[0]) + (falling if node.op == "cosh" else -falling)) / 2)
            case "log" if _is_small(excess := of(difference(args[0], ONE))):
                return times(excess, monomial(arb(1, 0.5), 0))
            case "log":
                return _log(of(args[0]))
            case "log2":
                return of(call("log", args[0]) / call("log", 2))
            case "sin" | "tanh" | "atan" if _is_small(inner := of(args[0])):
                return times(inner, monomial(arb(1, 0.5), 0))
            case "sin" | "cos" | "tanh" | "atan" | "ind":
                return monomial(arb(0, 2), 0)
            case "abs":
                inner = of(args[0])
                return Growth(1, inner.lower, inner.upper)
            case "min" | "max":
                first, rest = args[0], node.with_args(args[1:]) if args[2:] else args[1]
                order = of(first - rest).sign
                if order:
                    return of(first if (order > 0) == (node.op == "max") else rest)
                return Growth(upper=_plus(of(first), of(rest)).upper)
        return Growth()

    return of(term)
