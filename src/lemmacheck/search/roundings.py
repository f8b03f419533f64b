"""Where a floor jumps: `floor(n/3)` at `3*k`, `floor(sqrt(x))` at `k^2`, `floor(log2(n))` at `2^k`.

No other integer lies less than 1 from such a place, which z3 over the reals cannot know.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from lemmacheck.kernel.algebra import Atom
from lemmacheck.kernel.normal import Context
from lemmacheck.kernel.polynomials import Ratio, monomials, positions
from lemmacheck.terms.tree import Term, call, number

Instance = tuple[str, tuple[Term, ...]]


class Jump(NamedTuple):
    """The floor jumps where `moving` passes the integer `place`, as `facts` help to show."""

    moving: Term
    place: Term
    facts: tuple[Instance, ...] = ()


def jumps(context: Context, floor: Atom) -> Iterator[Jump]:
    inner = floor.args[0]
    logs = [context.atoms[i] for i in positions(inner.bottom) if context.atoms[i].kind == "log"]
    for edge in (floor.term, floor.term + 1):
        if len(logs) == 1 and not logs[0].term.free:
            yield from _of_power(context, inner, logs[0].args[0], edge)
            continue
        for power in (1, 2):
            top, bottom = _cleared(context, inner**power)
            if context.is_integer(bottom):
                yield Jump(top.term, bottom.term * edge**power)
            if not any(context.atoms[i].kind == "root" for i in positions(inner.top)):
                break


def _cleared(context: Context, value: Ratio) -> tuple[Ratio, Ratio]:
    """Numerator and denominator, with whole coefficients."""
    parts = value.top, value.bottom
    scale = math.lcm(*(c.denominator for part in parts for _, c in monomials(part)))
    top, bottom = (context.ring.ratio(part) * context.ring.number(scale) for part in parts)
    return top, bottom


def _of_power(context: Context, inner: Ratio, base: Ratio, edge: Term) -> Iterator[Jump]:
    if not context.is_integer(base):
        return
    # A ceiling is minus the floor of minus its argument.
    sign = number(-1 if inner.top.leading_coefficient() < 0 else 1)
    unit, exponent = call("log", base.term), sign * edge
    logarithm = sign * inner.term * unit
    facts = ("power_integer", (base.term, exponent)), ("exp_order", (logarithm, exponent * unit))
    yield Jump(call("exp", logarithm), base.term**exponent, facts)
