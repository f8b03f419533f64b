"""Random proofs in a world small enough to enumerate: if every line holds, so does what they show.

Numbers are -1, 0 and 1, and X is a random variable on two equally likely outcomes. No solver takes
part, so this tests the composition of lines alone.
"""

import operator
import random
from fractions import Fraction
from functools import cache
from itertools import product

from lemmacheck import InputError, Paper, calc, cases, have, step, suppose, use
from lemmacheck.derivation.outline import outline
from lemmacheck.terms.problem import Problem

VALUES = (-1, 0, 1)
WORLDS = [
    [{"x": x, "y": y, "X": first}, {"x": x, "y": y, "X": second}]
    for x, y, first, second in product(VALUES, repeat=4)
]
OPERATIONS = {
    **{name: getattr(operator, name) for name in ("le", "lt", "ge", "gt", "eq", "ne", "neg")},
    "div": lambda top, bottom: Fraction(top) / bottom,
    "iff": operator.eq,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "true": lambda: True,
}


def value(term, point, world):
    """Raises ZeroDivisionError where the term is undefined."""
    match term.op:
        case "num":
            return term.value
        case "var":
            return point[term.name]
        case "implies":
            return not value(term.args[0], point, world) or value(term.args[1], point, world)
        case "P":
            return Fraction(sum(value(term.args[0], outcome, world) for outcome in world), 2)
        case "surely":
            return all(value(term.args[0], outcome, world) for outcome in world)
    return OPERATIONS[term.op](*(value(arg, point, world) for arg in term.args))


@cache
def worlds_of(formula):
    def holds(world):
        try:
            return formula.op == "declare" or all(value(formula, point, world) for point in world)
        except ZeroDivisionError:
            return False

    return frozenset(number for number, world in enumerate(WORLDS) if holds(world))


def valid(problem):
    meeting = set(range(len(WORLDS))).intersection(*map(worlds_of, problem.assume))
    return meeting <= worlds_of(problem.claim)


def checks(line):
    problems = [line.problem, *line.shortcuts] if line.problem else []
    return (not problems or any(map(valid, problems))) and all(map(checks, line.children))


class Author:
    def __init__(self, seed):
        self.pick = random.Random(seed).choice
        self.paper = Paper("p")
        self.lemmas = [
            self.paper.lemma("sign", given="a > 0", claim="1/a > 0"),
            self.paper.lemma("same", claim="a <= a"),
            self.paper.lemma("sure", given=["a is random", "a >= 0"], claim="P[a >= 0] == 1"),
        ]

    def term(self):
        return self.pick(["x", "x", "X", "X", "y", "-x", "0", "1/x", "1/X"])

    def formula(self):
        plain = f"{self.term()} {self.pick(['<=', '<', '>=', '>', '!='])} 0"
        return self.pick([plain] * 5 + ["P[X >= 0] == 1", "P[X >= 0] == 1 or P[X >= 0] == 0"])

    def step(self, depth, near):
        """Formulas often repeat one that is `near`, so that many proofs are right."""

        def formula():
            return self.pick([self.formula(), near])

        kind = self.pick(["have", "use", "chain", "logic"] + ["suppose", "cases"] * 2 * depth)
        if kind == "have":
            return have(formula(), since=self.pick([[], formula()]), only=self.pick([None, near]))
        if kind == "use":
            return use(self.pick(self.lemmas), a=self.term())
        if kind == "chain":
            links = (step(self.pick(["<=", "<", ">=", "=="]), self.term()) for _ in range(2))
            return calc(self.term(), *links)
        if kind == "logic":
            return calc(
                formula(), *(step(self.pick(["=>", "<=>", "<=="]), formula()) for _ in range(2))
            )
        if kind == "suppose":
            condition = self.formula()
            return suppose(
                condition, *(self.step(depth - 1, condition) for _ in range(self.pick([1, 2])))
            )
        split = self.term()
        conditions = [f"{split} >= 0", f"{split} {self.pick(['<', '<', '>'])} 0"]
        return have(formula(), proof=cases(*map(suppose, conditions)))


def test_lines_that_hold_show_only_what_is_true():
    accepted = 0
    for seed in range(1500):
        author = Author(seed)
        given = author.formula()
        lemma = author.paper.lemma(
            1,
            given=["X is random", given],
            claim="x <= y",
            proof=[author.step(2, given), have("x <= y")],
        )
        try:
            read = outline(lemma)
        except InputError:
            continue
        if checks(line := read.proof[0]):
            accepted += 1
            assert valid(Problem(read.reading.hypotheses, line.claim)), seed
    assert accepted > 150
