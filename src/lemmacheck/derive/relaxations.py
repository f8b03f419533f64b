"""The standard bounds that papers put in the place of one part of a formula."""

from collections.abc import Iterator
from typing import NamedTuple

from lemmacheck.derive.argument import Step
from lemmacheck.derive.region import Region
from lemmacheck.terms.parser import parse
from lemmacheck.terms.tree import Term, conjuncts, substitute, subterms

# For each function: when, and the inequality, with the function of `u` on the left.
_STANDARD = {
    "log": [
        ("u > 0", "log(u) <= u - 1"),
        ("u >= 1", "log(u) >= (u - 1)*(5*u + 1)/(2*u*(u + 2))"),
        ("u >= 1", "log(u) >= 2*(u - 1)/(u + 1)"),
        ("u > 0", "log(u) >= 1 - 1/u"),
        ("u >= e", "log(u) >= 1"),
        ("0 < u <= 1", "log(u) >= (u - 1/u)/2"),
        ("u >= 1", "log(u) <= 2*sqrt(u)"),
    ],
    "exp": [
        ("true", "exp(u) >= 1 + u"),
        ("u >= 0", "exp(u) >= 1 + u + u^2/2"),
        ("u < 0", "exp(u) <= -1/u"),
        ("u <= 0", "exp(u) <= 1"),
    ],
    "ceil": [("true", "ceil(u) <= u + 1"), ("true", "ceil(u) >= u")],
    "floor": [("true", "floor(u) >= u - 1"), ("true", "floor(u) <= u")],
    "min": [("true", "min(u, v) <= v"), ("true", "min(u, v) <= u")],
    "max": [("true", "max(u, v) >= v"), ("true", "max(u, v) >= u")],
    "tanh": [("u >= 0", "tanh(u) <= u")],
    "sin": [("u >= 0", "sin(u) <= u")],
    "atan": [("u >= 0", "atan(u) <= u")],
    "cosh": [("true", "cosh(u) <= exp(u^2/2)")],
}


class Relaxation(NamedTuple):
    part: Term
    bound: Term
    step: Step


def relaxations(formula: Term, region: Region) -> Iterator[Relaxation]:
    for part in subterms(formula):
        for when, text in _STANDARD.get(part.op, ()) if part.free and not part.args[2:] else ():
            letters = dict(zip("uv", part.args, strict=False))
            step = Step(parse(text), conjuncts(parse(when)), letters)
            if all(region.suggests(substitute(premise, letters)) for premise in step.using):
                yield Relaxation(part, step.instance.args[1], step)
