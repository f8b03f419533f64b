"""Short conditions that imply an inequality, found as papers find them.

Take logarithms; split a budget between terms; put a tangent in the place of a logarithm, or a
standard bound in that of a function; and as a last resort, freeze the logarithms.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import sympy

from lemmacheck.bounds.crossings import numeric_conditions
from lemmacheck.derive.argument import Step
from lemmacheck.derive.powers import (
    Powers,
    grouped,
    logarithm,
    monomials,
    product,
    raised,
    separated,
)
from lemmacheck.derive.provisos import positive, to_define
from lemmacheck.derive.region import Expression, Region
from lemmacheck.derive.relaxations import relaxations
from lemmacheck.derive.roots import Roots
from lemmacheck.derive.task import Sentence
from lemmacheck.derive.thresholds import LOWER, exact_threshold, is_sufficient
from lemmacheck.derive.tidy import Writer
from lemmacheck.terms.parser import parse
from lemmacheck.terms.tree import Term, call, conjunction, replaced, substitute, var

_DEEPEST = 4
_MOST_RELAXATIONS = 10
_ONE = sympy.S.One
_TANGENT = Step(
    parse("U*log(W*Y) + V <= Y"),
    tuple(map(parse, ("U > 0", "W > 0", "Y > 0", "Y >= 2*U*log(U*W) + 2*V"))),
)
_POSITIVE = parse("min(U, W, Y) > 0")


@dataclass(frozen=True)
class Way:
    """From `bounds` on the name, and the added `needs`, the steps lead to the inequality."""

    bounds: tuple[Term, ...]
    steps: tuple[Step, ...]
    needs: tuple[Term, ...] = ()
    words: tuple[Sentence, ...] = ()
    # Only samples speak for it, so the prover may not get through.
    guessed: bool = False

    @property
    def conclusion(self) -> Term:
        return self.steps[-1].instance

    def then(self, step: Step, *words: str | Term) -> "Way":
        """The words come first, since a written proof works back from what is wanted."""
        told = ((*words,), *self.words) if words else self.words
        return replace(self, steps=(*self.steps, step), words=told)

    def giving(self, claim: Term, *words: str | Term) -> "Way":
        if claim is self.conclusion:
            return self
        return self.then(Step(claim, (self.conclusion,)), *words)


class Sufficient:
    """`side` is `ge` if only lower bounds on the name are wanted."""

    def __init__(self, name: str, region: Region, write: Writer, side: str | None = None) -> None:
        self.name, self.region, self.write, self.side = name, region, write, side
        self.x = region.symbols[name]

    def ways(self, claim: Term, depth: int = 0) -> Iterator[Way]:
        """`claim` has `<=` or `<`. The tighter kinds come first."""
        for way in self._ways(claim, depth):
            if self.side != "ge" or all(bound.op in LOWER for bound in way.bounds):
                yield way

    def _ways(self, claim: Term, depth: int) -> Iterator[Way]:
        if depth > _DEEPEST or self.name not in claim.free:
            return
        exact = exact_threshold(claim, self.name, self.region, self.write) if depth else None
        if exact and exact.condition.op not in ("and", "or"):
            yield Way((exact.condition,), (Step(claim, (exact.condition,)),), exact.needs)
            return
        yield from self._by_numbers(claim) if claim.free == {self.name} else ()
        simpler, way = self.core(claim), None
        for way in self.ways(simpler, depth + 1) if simpler else ():
            yield way.giving(claim, "It is enough that ", simpler or claim)
        if way:
            return
        excess = self.region.expression(claim.args[0] - claim.args[1])
        terms = monomials(excess, self.x, self.region)
        yield from self._by_tangent(claim, terms)
        yield from self._by_splitting(claim, terms, depth)
        yield from self._by_parabola(claim, terms) if depth < 2 else ()
        yield from self._by_freezing(claim, excess)
        yield from self._by_relaxing(claim, depth) if depth < 3 else ()

    def _sides(self, terms: Powers) -> tuple[list[Expression], list[Expression]] | None:
        """The terms that must be outweighed, and those that outweigh them; all positive."""
        small: list[Expression] = []
        large: list[Expression] = []
        for key, coefficient in terms.items():
            sign = self.region.sign(coefficient) or (1 if key == 1 else None)
            if sign is None:
                return None
            (small if sign > 0 else large).append(sign * coefficient * key)
        return small, large

    def core(self, claim: Term) -> Term | None:
        """One term against another: logarithms are taken, or a root or a quotient is cleared."""
        op, excess = claim.op, self.region.expression(claim.args[0] - claim.args[1])
        sides = self._sides(terms := grouped(excess, self.x, self.region))
        if sides is None or [*map(len, sides)] != [1, 1]:
            return None
        fixed, moving = separated(sides[0][0] / sides[1][0], self.x, self.region)
        if sympy.E in moving or not all(k.is_Rational for b, k in moving.items() if b != self.x):
            parts = [k * sympy.log(base) for base, k in moving.items()]
            parts.append(logarithm(fixed, self.region))
            small = sympy.Add(*(part for part in parts if self._is_added(part)))
            return call(op, self.write(small), self.write(small - sympy.Add(*parts)))
        hard = [k for base, k in moving.items() if base.func is sympy.log or base.is_Add]
        power = 1 / abs(hard[0]) if hard else _ONE
        top = product({base: k * power for base, k in moving.items() if self.region.sign(k) == 1})
        bottom = top / product({base: k * power for base, k in moving.items()})
        if not hard or (power == 1 and 1 not in terms) or bottom == 1 == power:
            return None
        scale = raised(fixed, power, self.region)
        return call(op, self.write(scale * top), self.write(bottom))

    def _is_added(self, part: Expression) -> bool:
        coefficient = part.as_independent(self.x, as_Add=False)[0]
        return self.region.sign(coefficient) != -1

    def _by_tangent(self, claim: Term, terms: Powers) -> Iterator[Way]:
        """`a*log(c*y) + b <= y`, where `y` is a power of the name or the logarithm's argument."""
        logs = [key for key in terms if key.func is sympy.log]
        others = [key for key in terms if key != 1 and key not in logs]
        if len(others) != 1 or not logs or self.region.sign(terms[others[0]]) != -1:
            return
        y, weight = others[0], -terms[others[0]]
        exponent = separated(y, self.x, self.region)[1]
        a, b, c = sympy.S.Zero, terms.get(_ONE, sympy.S.Zero) / weight, _ONE
        for key in logs:
            scale, inner = separated(key.args[0], self.x, self.region)
            if inner.keys() == exponent.keys() == {self.x}:
                degree = inner[self.x] / exponent[self.x]
                a += degree * terms[key] / weight
                if len(logs) == 1:
                    c = raised(scale, 1 / degree, self.region)
                else:
                    b += terms[key] * sympy.log(scale) / weight
                continue
            line = monomials(key.args[0], self.x, self.region)
            if len(logs) > 1 or line.keys() != {y, _ONE} or self.region.sign(line[y]) != 1:
                return
            shift = line[_ONE] / line[y]
            a, b, c, y = terms[key] / weight, b + shift, line[y], y + shift
        if self.region.sign(a) != 1:
            return
        values = {"U": a, "V": b, "W": c, "Y": y}
        letters = {letter: self.write(value) for letter, value in values.items()}
        tangent = replace(_TANGENT, letters=letters, claim=Term(claim.op, _TANGENT.claim.args))
        reached = substitute(tangent.using[-1], letters)
        edge = 2 * a * sympy.log(a * c) + 2 * b - (y - others[0])
        power = exponent[self.x]
        if self.region.sign(edge) != 1 and not (1 / power).is_Integer:
            edge = sympy.Max(edge, 1) if power != 1 else edge
        bound = edge if power == 1 else raised(edge, 1 / power, self.region)
        condition = call(
            "ge" if self.region.sign(power) == 1 else "le", var(self.name), self.write(bound)
        )
        needs = to_define([condition], self.region, self.name)
        if needs is not None:
            way = Way((condition,), (Step(reached, (condition,)),), needs)
            here = (call("eq", var(k), value) for k, value in letters.items())
            words = (
                *("A logarithm lies below its tangent, so ", _TANGENT.claim),
                *(" whenever ", _POSITIVE, " and ", _TANGENT.using[-1], ". Take "),
                *[span for each in here for span in (", ", each)][1:],
            )
            yield way.then(tangent, *words).giving(claim)

    def _by_splitting(self, claim: Term, terms: Powers, depth: int) -> Iterator[Way]:
        """Each small term gets an equal share of one large term."""
        if (sides := self._sides(terms)) is None or len(terms) < 3:
            return
        small, large = sides
        spare = [term for term in large if self.region.sign(term) != 1]
        for budget in large if len(spare) < 2 else ():
            if spare not in ([], [budget]) or not small:
                continue
            share = self.write(budget / len(small))
            parts = [call(claim.op, self.write(term), share) for term in small]
            listed = [span for part in parts for span in (" and ", part)][1:]
            for way in self.for_all(parts, depth):
                yield way.giving(claim, "It is enough that ", *listed)

    def for_all(self, parts: list[Term], depth: int = 0) -> Iterator[Way]:
        ways = [way for part in parts for way in islice(self.ways(part, depth + 1), 1)]
        if len(ways) == len(parts):
            together = Step(conjunction(parts), tuple(parts))
            yield Way(
                tuple(dict.fromkeys(bound for way in ways for bound in way.bounds)),
                (*(step for way in ways for step in way.steps), together),
                tuple(dict.fromkeys(need for way in ways for need in way.needs)),
                tuple(dict.fromkeys(sentence for way in ways for sentence in way.words)),
            )

    def _by_numbers(self, claim: Term) -> Iterator[Way]:
        """With no parameters, the last change of sign, rounded to the safe side."""
        for condition in numeric_conditions(claim, self.name, self.region.hypotheses):
            yield Way((condition,), (Step(claim, (condition,)),))

    def _by_parabola(self, claim: Term, terms: Powers) -> Iterator[Way]:
        """A rate function is at least a multiple of the square, as in Pinsker's inequality."""
        level = terms.get(_ONE, sympy.S.Zero)
        rate = claim.args[1]
        if level != self.region.expression(claim.args[0]):
            rate = self.write.plainly(-sympy.Add(*(c * k for k, c in terms.items() if k != 1)))
        ratios = self.region.ratios(rate, var(self.name) ** 2)
        for scale in (2, _ONE, _ONE / 2) if len(ratios) else ():
            if 0.999 * scale < ratios.min() < 1.2 * scale:
                below = call("ge", rate, self.write(scale * self.x**2))
                enough = call(claim.op, self.write(level), below.args[1])
                for way in self.ways(enough, _DEEPEST):
                    last = Step(claim, (enough, below))
                    words = ("Since ", below, ", it is enough that ", enough)
                    yield way.then(Step(below)).then(last, *words)

    def _by_relaxing(self, claim: Term, depth: int) -> Iterator[Way]:
        for part, bound, step in islice(relaxations(claim, self.region), _MOST_RELAXATIONS):
            stronger = replaced(claim, part, bound)
            if self.name not in part.free or not is_sufficient(stronger, claim, self.region):
                continue
            tidied = self.write(stronger)
            for way in islice(self.ways(tidied, max(depth + 1, 3 * (part.op == "log"))), 2):
                way = way.then(step).then(
                    Step(claim, (way.conclusion, step.instance)),
                    *("Since ", step.instance, ", it is enough that ", tidied),
                )
                yield way

    def _by_freezing(self, claim: Term, excess: Expression) -> Iterator[Way]:
        """Solve with 1 for each logarithm, then with the logarithms at that root; leave room."""
        logs = [log for log in excess.atoms(sympy.log) if log.has(self.x)]
        finder = Roots(self.x, self.region)
        for first in finder.of(excess.xreplace(dict.fromkeys(logs, _ONE)))[:2] if logs else ():
            frozen = {log: log.subs(self.x, first) for log in logs}
            large = tuple(
                positive(value - 1, self.region, "ge")
                for value in frozen.values()
                if self.region.sign(value - 1) != 1
            )
            if self.region.sign(first) != 1 or not self.region.assuming(*large).count:
                continue
            within = self.region.assuming(*large)
            write = Writer(within, [claim])
            for root in Roots(self.x, within).of(excess.xreplace(frozen))[:1]:
                room = (2, 3, 4, 8, 16)
                options = [("ge", k * root) for k in room] + [("le", root / k) for k in room]
                conditions = (call(op, var(self.name), write(value)) for op, value in options)
                if found := next((c for c in conditions if is_sufficient(c, claim, within)), None):
                    yield Way((found,), (Step(claim, (found,)),), large, guessed=True)


def joined(bounds: tuple[Term, ...], region: Region) -> Term:
    """One condition for several bounds on a name, without those that others imply."""
    sides = []
    for ops, pick, beaten in ((("ge", "gt"), "max", "le"), (("le", "lt"), "min", "ge")):
        own = [bound for bound in bounds if bound.op in ops]
        values = list(dict.fromkeys(bound.args[1] for bound in own))
        for value in list(values):
            if any(region.suggests(call(beaten, value, v)) for v in values if v is not value):
                values.remove(value)
        if own:
            op = ops[any(bound.op == ops[1] for bound in own)]
            sides.append(call(op, own[0].args[0], call(pick, *values) if values[1:] else values[0]))
    return conjunction(sides)
