"""Many values of a sketch's unknowns at once: sampled, pushed into the hypotheses, and evolved.

A population is an array with a row for each unknown and a column for each model.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lemmacheck.search.models.evaluation import ROUNDING, VIOLATION, Program, gap, slack
from lemmacheck.search.models.layout import is_number, is_weight
from lemmacheck.search.models.quadrature import Array
from lemmacheck.search.models.sketch import Sketch
from lemmacheck.search.numeric.floats import pick
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import Term, negation

_SIMPLE = np.array([0, 0, 0, 1, 1, 1, 1, -1, -1, 2, 2, -2, 0.5, 3, -0.5, 4])
_SHARES = np.array([0.5, 0.5, 0.25, 0.75, 1 / 3, 0.1, 0.9, 0.01, 0.2, 0.001])
_BEYOND = np.array([1, 1, 1.02, 1.5, 2])
_LARGEST, _SMALLEST = 1e9, 1e-9
_MIRRORED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt"}


@dataclass(frozen=True)
class Standing:
    """For each model: how badly the hypotheses fail, and the slack of the claim and its domain."""

    violation: Array
    defined: Array
    claim: Array
    gap: Array

    @property
    def admissible(self) -> Array:
        return self.violation == 0

    def of(self, some: slice) -> "Standing":
        return Standing(self.violation[some], self.defined[some], self.claim[some], self.gap[some])

    def score(self, undefined: bool) -> Array:
        """Below -VIOLATION for a counterexample, and above 1 for what is no model."""
        aim = self.defined if undefined else np.where(self.defined > -ROUNDING, self.claim, 1)
        return np.where(self.admissible, np.fmin(aim, 1), 2 + self.violation)

    def fails(self, undefined: bool) -> Array:
        return self.score(undefined) < -VIOLATION


class _Repair(NamedTuple):
    """A formula's gap, the unknowns that it reads with their rows, and the rows to move."""

    program: Program
    names: list[str]
    read: list[int]
    movable: Array


@lru_cache(maxsize=2000)
def _gap_program(formula: Term) -> tuple[Program, list[str], list[str]]:
    """Plain numbers are moved as often as all the other unknowns."""
    names = sorted(formula.free)
    numbers = [name for name in names if is_number(name)]
    moved = names + numbers * (len(names) // max(1, len(numbers)) - 1)
    return Program([gap(formula)]), names, moved


class Landscape:
    """`work` counts the array operations done so far."""

    def __init__(self, sketch: Sketch, generator: np.random.Generator) -> None:
        self.generator = generator
        self.names = sketch.unknowns
        self.rows = {name: row for row, name in enumerate(self.names)}
        column = (len(self.names), 1)
        self.low, self.high = np.full(column, -np.inf), np.full(column, np.inf)
        self.open_low, self.open_high = np.zeros(column, bool), np.zeros(column, bool)
        self.whole = np.zeros(column, bool)
        self.weight = np.array([is_weight(name) for name in self.names], bool).reshape(column)
        self.high[self.weight], self.open_high[self.weight] = 1, True
        self.outcomes = len(sketch.model.weights)
        general = [h for h in sketch.hypotheses if not self._note_bound(h)]
        goals = [slack(sketch.defined), slack(sketch.claim), sketch.margin]
        self.program = Program([*goals, *(slack(h, cautious=True) for h in general)])
        self.general_count, self.has_integers = len(general), bool(self.whole.any())
        self.repairs = [
            self._repair_of(h) for h in general if h.free and h.args[0] is not h.args[-1]
        ]
        self.aims = (sketch.claim, sketch.defined)
        self.work = 10 * self.program.cost

    def _note_bound(self, formula: Term) -> bool:
        op, args = formula.op, formula.args
        if op == "integer" and args[0].op == "var":
            self.whole[self.rows[args[0].name]] = True
            return True
        if op in _MIRRORED and args[1].op == "var":
            op, args = _MIRRORED[op], args[::-1]
        exact = rational(args[1]) if op in _MIRRORED and args[0].op == "var" else None
        if exact is None or abs(exact) > 1e300:
            return False
        row, sign = self.rows[args[0].name], 1 if op in ("ge", "gt") else -1
        ends, is_open = (self.low, self.open_low) if sign > 0 else (self.high, self.open_high)
        if sign * float(exact) >= sign * ends[row, 0]:
            is_open[row] = op in ("lt", "gt") or (is_open[row, 0] and ends[row, 0] == float(exact))
            ends[row] = float(exact)
        return True

    def _repair_of(self, formula: Term) -> _Repair:
        program, read, moved = _gap_program(formula)
        rows = self.rows.__getitem__
        return _Repair(program, read, [*map(rows, read)], np.array([*map(rows, moved)], int))

    def _run(self, program: Program, names: list[str], rows: Array) -> list[Array]:
        self.work += program.cost + 10
        return program(dict(zip(names, rows, strict=True)))

    def inside(self, models: Array) -> Array:
        above = np.where(self.open_low, models > self.low, models >= self.low)
        below = np.where(self.open_high, models < self.high, models <= self.high)
        return above & below & (~self.whole | (models == np.round(models)))

    def standing(self, models: Array) -> Standing:
        slacks = np.empty((3 + self.general_count, models.shape[1]))
        for row, values in enumerate(self._run(self.program, self.names, models)):
            slacks[row] = values
        held = np.fmax(slacks[3:], -1)
        violation = np.where(held > -ROUNDING, 0, 0.01 - held).sum(axis=0)
        violation += (~self.inside(models)).sum(axis=0)
        defined, claim, apart = slacks[:3]
        return Standing(violation, defined, np.where(np.isinf(apart), np.nan, claim), apart)

    def _boxed(self, values: Array, former: Array, rows: Array) -> Array:
        """What has left its range stops at a closed end, or part of the way to an open one."""
        size = np.abs(values)
        values = np.where(size < _LARGEST, np.where(size < _SMALLEST, 0, values), former)
        for ends, is_open, beyond in (
            (self.low, self.open_low, np.less_equal),
            (self.high, self.open_high, np.greater_equal),
        ):
            if np.count_nonzero(outside := beyond(values, end := ends[rows, 0])):
                near = np.where(is_open[rows, 0], (3 * end + former) / 4, end)
                values = np.where(outside, near, values)
        if self.has_integers:
            return np.where(self.whole[rows, 0], np.rint(values), values)
        return values

    def _fresh(self, count: int) -> Array:
        draw, shape = self.generator, (len(self.names), count)
        spread = pick(draw, [0.3, 1, 1, 3], count)
        signs = np.where(draw.random(shape) < pick(draw, [0, 0.5, 0.5], count), -1, 1)
        smooth = signs * np.exp(spread * draw.normal(size=shape))
        simple = draw.random(shape) < pick(draw, [0, 0.5, 1, 1], count)
        models = np.where(simple, pick(draw, _SIMPLE, shape), smooth)
        share = np.where(simple, pick(draw, _SHARES, shape), draw.random(shape) ** (2 * spread))
        step = np.where(models == 0, self.open_low | self.open_high, np.abs(models))
        step = np.where(self.whole, np.ceil(step), step)
        moved = np.where(np.isfinite(self.low), self.low + step, self.high - step)
        between = self.low + (self.high - self.low) * np.where(
            self.weight, share / max(1, self.outcomes - 1), share
        )
        moved = np.where(np.isfinite(between), between, moved)
        stays = (self.inside(models) & ~self.weight) | ~np.isfinite(moved)
        models = np.where(stays, models, moved)
        return np.where(self.whole, np.round(models), models)

    def sample(self, count: int, enough: int) -> Array:
        """The repairs end once `enough` of the models need none."""
        models = self._fresh(count)
        if self.names:
            draw = self.generator
            tied = draw.random(models.shape) < pick(draw, [0, 0, 0.3, 0.9], count)
            other = models[draw.integers(len(models), size=count), np.arange(count)] + 0 * models
            models = np.where(tied & self.inside(other) & ~self.weight, other, models)
        # Where a gap is closed, it stays so until one of its unknowns is moved.
        moved = dict.fromkeys(range(len(self.names)), 0)
        checked = [-1] * len(self.repairs)
        for turn in range(4):
            at_rest = np.ones(count, bool)
            for place, repair in enumerate(self.repairs):
                if max(map(moved.__getitem__, repair.read)) >= checked[place]:
                    checked[place] = turn * len(self.repairs) + place + 1
                    if len(columns := self._newton(repair, models, True)):
                        moved.update(dict.fromkeys(repair.read, checked[place]))
                        at_rest[columns] = False
            if np.count_nonzero(at_rest) >= enough:
                break
        return models

    def repair(self, models: Array) -> None:
        for repair in self.repairs:
            self._newton(repair, models, True)

    def _newton(self, repair: _Repair, models: Array, wanted: Array) -> Array:
        """Where a gap is negative, moves one unknown to where it closes, or a little beyond.

        Gives the columns that it moved.
        """
        program, names, read, movable = repair
        (before,) = self._run(program, names, models[read])
        columns = ((before < -1e-14) & wanted).nonzero()[0] if read else ()
        if not (count := len(columns)):
            return columns
        self.work += 40
        row, before = pick(self.generator, movable, count), before[columns]
        former = models[row, columns]
        step = 2.0**-20 * np.maximum(np.abs(former), 2.0**-8)
        models[row, columns] = former + step
        slope = (self._run(program, names, models[read][:, columns])[0] - before) / step
        moved = former - pick(self.generator, _BEYOND, count) * before / slope
        if self.has_integers:
            outwards = np.where(moved > former, np.ceil(moved), np.floor(moved))
            moved = np.where(self.whole[row, 0], outwards, moved)
        models[row, columns] = self._boxed(moved, former, row)
        return columns

    def offspring(self, models: Array, undefined: bool) -> Array:
        """One changed copy of each model."""
        draw, shape = self.generator, models.shape
        unknowns, count = shape
        self.work += 100 + 8 * unknowns
        each = np.arange(count)
        kind = draw.integers(9, size=count)
        one = np.arange(unknowns)[:, None] == draw.integers(unknowns, size=count)
        some = one | (draw.random(shape) < pick(draw, [0, 0, 0.2, 1], count))
        noise = draw.normal(size=shape) * 10 ** draw.uniform(-2.5, 0.4, count)
        scale = np.abs(models).mean(axis=0)
        other = models[draw.integers(unknowns, size=count), each] * pick(draw, [1, 1, 1, -1], count)
        spread = models[:, draw.permutation(count)] - models[:, draw.permutation(count)]
        changes = [
            (some, models * np.exp(noise)),
            (some, models * np.exp(noise)),
            (some, models + noise * np.where(self.whole, 3, np.where(self.weight, 0.2, scale))),
            (some, models * np.exp(3 * noise[0])),
            (one, self._fresh(count)),
            (one, other + 0 * models),
            (True, models + draw.uniform(0.1, 0.9, count) * spread),
            (one, 0 * models),
        ]
        changed = models
        for number, (where, values) in enumerate(changes):
            changed = np.where((kind == number) & where, values, changed)
        changed = self._boxed(changed, models, np.arange(unknowns)[:, None])
        push = self._repair_of(negation(self.aims[undefined]))
        self._newton(push, changed, (kind == 8) | (draw.random(count) < 0.1))
        self.repair(changed)
        return changed
