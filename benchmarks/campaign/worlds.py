"""Random points and models, drawn with an eye on the hypotheses."""

import ast
from contextlib import suppress
from fractions import Fraction
from itertools import product

from campaign import oracle
from campaign.arithmetic import UnclearError, UndefinedError, add, multiply

SIMPLE = [Fraction(text) for text in "0 0 1 1 1 -1 2 2 -2 3 4 5 1/2 1/2 -1/2 1/4 3/2 9/10".split()]
SHOWN = range(0, 5)


def _number(random, positive):
    if random.random() < 0.5:
        drawn = random.choice(SIMPLE)
    else:
        scale = Fraction(10) ** random.choice([0, 0, 0, 0, -1, 1, 1, 2, -3, 3, 6, -9])
        drawn = Fraction(random.randint(-300, 300), 100) * scale
    return abs(drawn) if positive else drawn


def _object(words, random, outcomes, dimension):
    """Sequences are constant beyond a few entries. Three entries of an independent one vary."""
    positive, small = random.random() < 0.6, random.random() < 0.5

    def draw():
        parts = [_number(random, positive) for _ in range(dimension if "vector" in words else 1)]
        parts = [part / (1 + abs(part)) if small else part for part in parts]
        return tuple(parts) if "vector" in words else parts[0]

    entries = {}
    alike = random.random() < 0.3

    def entry(index, outcome):
        place = tuple(min(max(i, SHOWN[0] - 1), SHOWN[-1] + 1) for i in index)
        if "independent" in words:
            varies = len(index) == 1 and index[0] in (1, 2, 3)
            key = (place, outcomes[outcome][index[0] - 1] if varies else 0)
        else:
            key = (() if alike else place, outcome if "random" in words else 0)
        if key not in entries:
            entries[key] = draw()
        return entries[key]

    return entry


def draw_world(assume, claim, random):
    declared, hypotheses = oracle.declarations(assume), oracle.formulas(assume)
    if any("independent" in words for words in declared.values()):
        outcomes = list(product(range(2), repeat=3))
        shares = [3 ** sum(outcome) for outcome in outcomes]
    else:
        count = random.choice([1, 2, 2, 3]) if "random" in "".join(declared.values()) else 1
        outcomes = shares = random.choices([1, 1, 1, 2, 9], k=count)
    weights = tuple(Fraction(share, sum(shares)) for share in shares)
    dimension = random.randint(1, 3)
    names = set().union(*map(oracle.free_names, (*hypotheses, oracle.tree(claim))))
    positive = random.random() < 0.6
    numbers = {name: _number(random, positive) for name in sorted(names - set(declared))}
    objects = {
        name: _object(words, random, outcomes, dimension) for name, words in declared.items()
    }
    world = oracle.World(numbers, objects, weights)
    for hypothesis in hypotheses * 2:
        with suppress(UnclearError, UndefinedError):
            world = _nudged(hypothesis, world, random)
    return world


def _nudged(hypothesis, world, random):
    """Where a name stands alone in a comparison that fails, puts it on or near the boundary."""
    if not isinstance(hypothesis, ast.Compare) or oracle.value(hypothesis, world):
        return world
    sides = [hypothesis.left, *hypothesis.comparators]
    plain = [k for k, s in enumerate(sides) if isinstance(s, ast.Name) and s.id in world.numbers]
    if not plain:
        return world
    place = random.choice(plain)
    name, op = sides[place].id, hypothesis.ops[max(place - 1, 0)]
    if isinstance(op, ast.In):
        return world.at(name, Fraction(random.choice([0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 12, -1])))
    if 0 < place < len(sides) - 1:
        share = Fraction(random.choice([0, 1, 10, 250, 500, 900, 999, 1000]), 1000)
        low, high = (oracle.value(sides[place + step], world) for step in (-1, 1))
        return world.at(name, add(multiply(1 - share, low), multiply(share, high)))
    bound = oracle.value(sides[1 if place == 0 else place - 1], world)
    upwards = isinstance(op, ast.Gt | ast.GtE) == (place == 0)
    step = Fraction(0) if isinstance(op, ast.Eq) else _number(random, True)
    return world.at(name, add(bound, step if upwards else -step))
