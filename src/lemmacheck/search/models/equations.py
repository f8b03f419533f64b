"""Meets equality hypotheses by construction: each is solved, exactly, for one unknown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from lemmacheck.kernel.models.folding import difference, fold, polynomial
from lemmacheck.search.models.evaluation import ROUNDING, Program, slack
from lemmacheck.search.models.layout import is_number, is_weight
from lemmacheck.terms.tree import TWO, ZERO, Term, call, free_names, number, substitute, var

_PROBES = 12
_MAX_TRIES = 12


def solve(formulas: Sequence[Term], random: Random) -> tuple[dict[str, Term], list[Term]]:
    """Some unknowns in terms of the others, and what the others must then meet."""
    equations = [formula for formula in formulas if formula.op == "eq"]
    uses = Counter(name for equation in equations for name in equation.free)
    whole = {f.args[0].name for f in formulas if f.op == "integer" and f.args[0].op == "var"}
    generator = np.random.default_rng(random.getrandbits(32))
    probe = {name: generator.uniform(0.05, 1, _PROBES) for name in sorted(free_names(*equations))}
    solved: dict[str, Term] = {}
    needs: list[Term] = []

    def vanishes(term: Term) -> bool:
        (held,) = Program([slack(call("eq", term, ZERO))])(probe)
        return bool(np.all(held > -ROUNDING))

    for written in equations:
        equation = substitute(written, solved)
        if vanishes(difference(*equation.args)):
            continue
        # A number that stands alone is defined by the equation. Otherwise disturb the fewest.
        ranked = [
            (
                name in whole,
                is_weight(name),
                var(name) not in written.args,
                is_number(name) and uses[name] > 1,
                uses[name] + 3 * random.random(),
                name,
            )
            for name in sorted(equation.free)
        ]
        for name, coefficients in _pivots(equation, [rank[-1] for rank in sorted(ranked)]):
            while coefficients and vanishes(coefficients[-1]):
                coefficients.pop()
            if len(coefficients) > 1:
                root = _root(coefficients, random, needs)
                solved = {other: substitute(value, {name: root}) for other, value in solved.items()}
                solved[name] = root
                break
    return solved, needs


def _pivots(equation: Term, names: list[str]) -> Iterator[tuple[str, list[Term]]]:
    """The unknowns in which the equation is linear, then those in which it is quadratic."""
    tried = list(
        dict.fromkeys(names[:_MAX_TRIES] + [name for name in names if is_weight(name)][:2])
    )
    for degree in (1, 2):
        for name in tried:
            coefficients = polynomial(
                _peeled(equation.args[0], equation.args[1], name), name, degree
            )
            if coefficients is not None:
                yield name, coefficients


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


def _root(coefficients: list[Term], random: Random, needs: list[Term]) -> Term:
    if len(coefficients) == 2:
        return fold("div", fold("neg", coefficients[0]), coefficients[1])
    c, b, a = coefficients
    centre = fold("div", b, fold("mul", number(-2), a))
    square = difference(fold("pow", centre, TWO), fold("div", c, a))
    needs.append(call("ge", square, 0))
    return fold("add", centre, fold("mul", number(random.choice([1, 1, -1])), fold("sqrt", square)))
