"""Points that meet the hypotheses, over mixed scales and on their boundaries.

A point is stored as a recipe for each name, relative to that name's landmarks:

    landmark[start] + share*(landmark[end] - landmark[start]) + offset*10^power*unit

where `unit` is the size of the first landmark if `relative`, else 1. So one point can be worked
out in any arithmetic, and stays on its boundary when an earlier name moves.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from lemmacheck.search.numeric.arithmetic import Arithmetic, Array, Values
from lemmacheck.search.numeric.doubles import Doubles
from lemmacheck.search.numeric.floats import pick
from lemmacheck.search.numeric.layout import Level
from lemmacheck.terms.tree import Term

START, END, SHARE, OFFSET, POWER, RELATIVE = range(6)
Recipes: TypeAlias = Array  # by point, by name, the six numbers above
Kind: TypeAlias = Callable[[int], Arithmetic]
_ROUND = np.array([1, 1, 1, 2, 2, 3, 4, 5, 10, 100, 0.5, 0.5, 0.25, 0.75, 0.1, 0.01, 1.5, 6, 7, 8])
_TRIES = 4


def on_landmark(recipes: Recipes) -> Array:
    return (recipes[..., SHARE] == 0) & (recipes[..., OFFSET] == 0)


def wildness(recipes: Recipes) -> Array:
    """How many orders of magnitude each point lies from its landmarks."""
    return (abs(recipes[..., POWER]) * (recipes[..., OFFSET] != 0)).sum(axis=1)


def _place(arithmetic: Arithmetic, level: Level, recipe: Array) -> None:
    marks = [arithmetic.values(landmark) for landmark in level.landmarks]
    mids, errors = np.array([m.mid for m in marks]), np.array([m.error for m in marks])
    rows = np.arange(len(recipe))
    first, second = recipe[:, START].astype(int), recipe[:, END].astype(int)
    start, end = mids[first, rows], mids[second, rows]
    stays = on_landmark(recipe)
    # Arithmetic is dear at high precision, so each part is worked out only where it is needed.
    value, between = start.copy(), np.flatnonzero(recipe[:, SHARE])
    value[between] += (end[between] - start[between]) * recipe[between, SHARE]
    apart = np.flatnonzero(recipe[:, OFFSET])
    shift = arithmetic.scaled(recipe[apart, OFFSET], recipe[apart, POWER])
    relative = recipe[apart, RELATIVE] > 0
    size = abs(start[apart[relative]])
    shift[relative] *= np.where(size != 0, size, 1)
    value[apart] += shift
    value[~stays] = arithmetic.rounded(value[~stays], level.whole)
    arithmetic.assign(level.variable, Values(value, np.where(stays, errors[first, rows], 0.0)))


def _settle(arithmetic: Arithmetic, earlier: list[Level], level: Level, equation: Term) -> None:
    """Move the name to a zero of the equation, by the secant method."""

    def residual(guess: Array, points: Array) -> Array:
        trial = arithmetic.at(points, [before.variable for before in earlier])
        trial.assign(level.variable, Values(guess, 0 * guess))
        return trial.values(equation).mid

    last, points = arithmetic.values(level.variable).mid, np.arange(arithmetic.count)
    guess, last_residual = arithmetic.rounded(last * 1.01 + 0.001, False), residual(last, points)
    precision = 1e-15 if isinstance(arithmetic, Doubles) else 1e-55
    for _ in range(30):
        here = guess[points]
        now = residual(here, points)
        moving = abs(now - last_residual) > 0
        step = now * (here - last) / np.where(moving, now - last_residual, 1)
        moving &= abs(step) > abs(here) * precision / 100
        if not moving.any():
            break
        points, last, last_residual = points[moving], here[moving], now[moving]
        guess[points] = arithmetic.rounded(last - step[moving], False)
    arithmetic.assign(level.variable, Values(guess, abs(guess) * precision))


def _extend(arithmetic: Arithmetic, levels: list[Level], recipe: Array) -> Array:
    """Give the last of the names its values, and say where its hypotheses hold."""
    level = levels[-1]
    with np.errstate(all="ignore"):
        _place(arithmetic, level, recipe)
        if level.equation is not None:
            _settle(arithmetic, levels[:-1], level, level.equation)
        landed = np.where(on_landmark(recipe), recipe[:, START], -1)
        value = arithmetic.values(level.variable).mid
        # False at a NaN.
        valid = value == value
        for check, edges in level.checks:
            tied = check.op in ("eq", "integer") or (landed[:, None] == edges).any(axis=1)
            valid &= arithmetic.holds(check, tied)
    return valid


def realise(levels: list[Level], recipes: Recipes, kind: Kind) -> tuple[Arithmetic, Array]:
    """The points in an arithmetic, and which of them meet the hypotheses."""
    arithmetic, valid = kind(len(recipes)), np.ones(len(recipes), dtype=bool)
    for index in range(len(levels)):
        valid &= _extend(arithmetic, levels[: index + 1], recipes[:, index])
    return arithmetic, valid


def _draw(level: Level, reach: Array, random: np.random.Generator) -> Array:
    """A recipe for each point. `reach` is its range of orders of magnitude; 0 for round numbers."""
    count = len(reach)
    recipe = np.zeros((count, 6))
    choices = np.array(level.boundaries * 3 + (0, 0, *range(len(level.landmarks))))
    recipe[:, START] = pick(random, level.boundaries if level.fixed else choices, count)
    recipe[:, END] = recipe[:, START]
    if level.fixed:
        return recipe
    way = random.random(count)
    between, apart = (way > 0.2) & (way < 0.4), way >= 0.4
    round_numbers = reach == 0
    shares = np.where(round_numbers, 0.5, random.random(count))
    recipe[:, END] = np.where(between, pick(random, choices, count), recipe[:, START])
    recipe[:, SHARE] = between * shares * (recipe[:, END] != recipe[:, START])
    sizes = np.where(round_numbers, pick(random, _ROUND, count), 1.0)
    recipe[:, OFFSET] = apart * sizes * pick(random, [1.0, 1.0, -1.0], count)
    wild = np.where(random.random(count) < 0.7, reach, np.minimum(reach, 1.0))
    power = random.uniform(-1, 1, count) * wild
    recipe[:, POWER] = abs(power) if level.whole else power
    recipe[:, RELATIVE] = ~round_numbers & (random.random(count) < (0.1 if level.whole else 0.5))
    return recipe


def sample(
    levels: list[Level],
    count: int,
    random: np.random.Generator,
    reaches: tuple[float, ...],
    kind: Kind = Doubles,
) -> Recipes:
    """Up to `count` points. Each name is drawn a few times, and dead ends are dropped."""
    recipes = np.zeros((count, 0, 6))
    reach = pick(random, reaches, count)
    arithmetic, kept = kind(count), np.arange(count)
    for index, level in enumerate(levels):
        parents = np.arange(count * _TRIES) % len(recipes)
        drawn = _draw(level, reach[parents], random)
        arithmetic = arithmetic.at(kept[parents], [before.variable for before in levels[:index]])
        kept = np.flatnonzero(_extend(arithmetic, levels[: index + 1], drawn))[:count]
        if not len(kept):
            return np.zeros((0, len(levels), 6))
        recipes = np.concatenate([recipes[parents[kept]], drawn[kept, None]], axis=1)
        reach = reach[parents[kept]]
    return recipes if levels else recipes[:1]


def mutate(
    levels: list[Level], recipes: Recipes, random: np.random.Generator, reach: float
) -> Recipes:
    """A neighbour of each point, at a random distance."""
    changed = recipes.copy()
    count = len(recipes)
    distance = 10.0 ** pick(random, [1, 0.5, 0, 0, -0.5, -1, -1, -1.5, -2, -3, -4, -6], count)
    for index, level in enumerate(levels):
        if level.fixed:
            continue
        recipe = changed[:, index]
        moves = random.random(count) < max(1.3 / len(levels), 0.3)
        step = moves * distance * random.normal(size=count)
        recipe[:, POWER] += step * np.maximum(1, 0.1 * abs(recipe[:, POWER]))
        recipe[:, POWER] = np.clip(recipe[:, POWER], -4 * reach, 4 * reach)
        recipe[:, SHARE] *= np.exp(np.clip(step, -30, 30))
        way = random.random(count)
        lands = moves & (way < 0.05)
        recipe[lands, SHARE] = recipe[lands, OFFSET] = 0
        anew = moves & ((way > 0.9) | (on_landmark(recipes[:, index]) & (way > 0.6)))
        recipe[anew] = _draw(level, pick(random, [0, 2, reach], count), random)[anew]
    return changed
