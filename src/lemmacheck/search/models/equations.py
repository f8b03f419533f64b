"""Meets equality hypotheses by construction: each is solved, exactly, for one unknown."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from lemmacheck.kernel.models.folding import assigned, difference, fold, polynomial
from lemmacheck.kernel.proof import require
from lemmacheck.search.budget import spend
from lemmacheck.search.models.evaluation import ROUNDING, Program, slack
from lemmacheck.search.models.layout import is_number, is_orbit_ratio, is_weight
from lemmacheck.terms.tree import (
    TWO,
    ZERO,
    Term,
    call,
    conjuncts,
    free_names,
    number,
    subterms,
    var,
)

_PROBES = 12
_MAX_TRIES = 12
_MAX_OPERATIONS = 20_000
_OPERATIONS_A_UNIT = 100


def cases_chosen(formulas: Sequence[Term], random: Random, in_turn: bool) -> list[Term]:
    """One side of each `or` between equations, which sampling would never meet."""
    chosen: list[Term] = []
    for turn, formula in enumerate(formula for formula in formulas if formula.op == "or"):
        sides = [conjuncts(side) for side in formula.args]
        if sides and all(any(part.op == "eq" for part in side) for side in sides):
            chosen += sides[turn % len(sides)] if in_turn else random.choice(sides)
    return chosen


class Solution:
    """`values`: some unknowns in terms of the others. `needs`: what the others must then meet."""

    def __init__(self, formulas: Sequence[Term], random: Random) -> None:
        self.values: dict[str, Term] = {}
        self.needs: list[Term] = []
        self.random, self.operations_left = random, _MAX_OPERATIONS
        equations = [formula for formula in formulas if formula.op == "eq"]
        self.uses = Counter(name for equation in equations for name in equation.free)
        self.whole = free_names(*(formula for formula in formulas if formula.op == "integer"))
        generator = np.random.default_rng(random.getrandbits(32))
        self.probe = {name: generator.uniform(0.05, 1, _PROBES) for name in sorted(self.uses)}
        for written in equations:
            (equation,) = assigned([written], self.values)
            if equation.op == "eq" and not self._vanishes(difference(*equation.args)):
                self._solve(equation, written)

    def _spend(self, operations: int) -> None:
        """Each root is put into the later equations, which can make them grow without end."""
        spend(operations / _OPERATIONS_A_UNIT)
        self.operations_left -= operations
        require(self.operations_left > 0, "the equations are too large to solve")

    def _vanishes(self, term: Term) -> bool:
        if not term.free or term.op == "var":
            return term is ZERO
        program = Program([slack(call("eq", term, ZERO))])
        self._spend(program.cost)
        (held,) = program(self.probe)
        return bool(np.all(held > -ROUNDING))

    def _solve(self, equation: Term, written: Term) -> None:
        """A root of 0 is the last resort, as it tends to make the whole model trivial."""
        found = None
        bulk = sum(1 for _ in subterms(equation))
        for name in self._candidates(equation, written):
            self._spend(bulk)
            coefficients = polynomial(_peeled(equation.args[0], equation.args[1], name), name, 4)
            nonzero = [
                k
                for k, c in enumerate(coefficients or ())
                if _has_event(c) or not self._vanishes(c)
            ]
            if not coefficients or not nonzero or nonzero[-1] == 0 or nonzero[-1] > nonzero[0] + 2:
                continue
            essential = coefficients[nonzero[0] : nonzero[-1] + 1]
            rank = (is_weight(name), (2, 0, 1)[len(essential) - 1])
            if len(essential) == 1 and self.random.random() < 0.3:
                rank = (is_weight(name), 0)
            if found is None or rank < found[0]:
                found = rank, name, essential
            if rank == (False, 0):
                break
        if found is not None:
            _, name, essential = found
            root = self._root(essential)
            updated = assigned(self.values.values(), {name: root})
            self.values = dict(zip(self.values, updated, strict=True)) | {name: root}

    def _candidates(self, equation: Term, written: Term) -> list[str]:
        """What stands alone on one side is defined by the equation. Else disturb the fewest."""

        def reluctance(name: str) -> tuple[bool | float, ...]:
            shared = is_number(name) and self.uses[name] > 1
            uses = self.uses[name] + 3 * self.random.random()
            return (
                name in self.whole,
                not is_orbit_ratio(name),
                var(name) not in written.args,
                shared,
                uses,
            )

        names = sorted(sorted(equation.free), key=reluctance)
        weights = [name for name in names if is_weight(name)]
        return [name for name in names if name not in weights][:_MAX_TRIES] + weights[:2]

    def _root(self, coefficients: list[Term]) -> Term:
        if len(coefficients) == 1:
            return ZERO
        if len(coefficients) == 2:
            return fold("div", fold("neg", coefficients[0]), coefficients[1])
        c, b, a = coefficients
        centre = fold("div", b, fold("mul", number(-2), a))
        square = difference(fold("pow", centre, TWO), fold("div", c, a))
        self.needs.append(call("ge", square, 0))
        sign = number(self.random.choice([1, 1, -1]))
        return fold("add", centre, fold("mul", sign, fold("sqrt", square)))


def _has_event(term: Term) -> bool:
    """Such a term may be 0 at every random point, and not at the points that matter."""
    return not term.scalar and any(part.op == "ind" for part in subterms(term))


def _peeled(left: Term, right: Term, name: str) -> Term:
    """A term that is 0 wherever the sides are equal, with outer functions of `name` undone."""
    if name in right.free:
        return difference(left, right) if name in left.free else _peeled(right, left, name)
    inner = [arg for arg in left.args if name in arg.free]
    rest = [arg for arg in left.args if name not in arg.free]
    match left.op:
        case "sqrt":
            return _peeled(inner[0], fold("pow", right, TWO), name)
        case "abs":
            return fold("pow", inner[0], TWO) - fold("pow", right, TWO)
        case "exp" | "log":
            return _peeled(inner[0], fold("log" if left.op == "exp" else "exp", right), name)
        case "div":
            return _peeled(left.args[0], fold("mul", right, left.args[1]), name)
        case "add" if len(inner) == 1:
            return _peeled(inner[0], difference(right, fold("add", *rest)), name)
        case "mul" if len(inner) == 1 and right is not ZERO:
            return _peeled(inner[0], fold("div", right, fold("mul", *rest)), name)
    return difference(left, right)
