"""What the numerical search answers. Importing this loads no solver."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction

from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import ONE, Term, number, substitute

_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)


@dataclass(frozen=True)
class Limit:
    """A variable tends to `target`, which may be infinite, from above (+1) or below (-1)."""

    target: Term
    side: int


@dataclass(frozen=True)
class Place:
    """Where the claim is hardest to satisfy. A name in neither map was not identified."""

    coordinates: tuple[float, ...]
    # These may mention the parameter and the names that have a limit.
    exact: Mapping[str, Term] = field(default_factory=dict)
    limits: Mapping[str, Limit] = field(default_factory=dict)
    # Every name, for a reader: "m = 2", "x -> oo", "y ~ 1.2564".
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Guess:
    """`sign` is +1 if larger values are safer, so that the least is sought, and else -1."""

    sign: int
    # None if the claim seemed to fail for every value, or for none (then there is no place).
    value: Fraction | None = None
    place: Place | None = None
    form: Term | None = None
    # Each, if proved, shows failures at values arbitrarily near the edge, for which the
    # parameter's name stands. With no `value`, each would show a failure at every value.
    failures: tuple[Problem, ...] = ()


def with_value(problem: Problem, name: str, value: Term) -> Problem:
    assume = tuple(substitute(hypothesis, {name: value}) for hypothesis in problem.assume)
    return Problem(assume, substitute(problem.claim, {name: value}), problem.assume_finite)


def decimal(value: Decimal) -> Term:
    """As it would be typed: `1.25`, or `3*10^40`."""
    power = value.adjusted() if value and not -9 < value.adjusted() < 16 else 0
    digits = Term("num", (), abs(Fraction(value.scaleb(-power, _EXACT))))
    if power:
        digits = number(10) ** power if digits is ONE else digits * number(10) ** power
    return -digits if value < 0 else digits


def is_affine(term: Term, name: str) -> bool:
    """Whether the term is written as `a*name + b`, with neither a nor b depending on the name."""
    moving = [arg for arg in term.args if name in arg.free]
    if name not in term.free or term.op == "var":
        return True
    alone = len(moving) == 1 and (
        term.op == "mul" or (term.op == "div" and moving[0] is term.args[0])
    )
    return (term.op in ("add", "neg") or alone) and all(is_affine(arg, name) for arg in moving)
