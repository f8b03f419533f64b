"""Runs a formula with its hypotheses on one point, or on arrays in blocks and on threads.

A point or a block that `rounding.py` cannot vouch for goes to `careful.py`.
"""

import math
import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmacheck.bounds import careful
from lemmacheck.bounds.arithmetic import BLOCK, SCALAR
from lemmacheck.bounds.errors import HypothesisError
from lemmacheck.bounds.exact import holds
from lemmacheck.bounds.inputs import Column, exact
from lemmacheck.bounds.lowering import BeyondDoublesError, lower
from lemmacheck.bounds.native import Loop, compile_loop
from lemmacheck.bounds.program import Program, generate
from lemmacheck.bounds.rounding import BUDGET, EXACT_INTEGERS, doubt
from lemmacheck.syntax.printer import show
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import Term, call, substitute, var

# Small enough for the cache; large enough that the threads seldom wait for the interpreter.
BLOCK_SIZE = 1 << 16
_CAREFUL_SIZE = 1 << 14
# Compiling takes about a tenth of a second, once for each formula.
COMPILE_FROM = 1 << 20
MAX_THREADS = 8
_WHOLE = (int, np.integer)
_TROUBLE = (ArithmeticError, ValueError)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Layout(NamedTuple):
    """The names that are given as arrays, and those given as integers."""

    arrays: frozenset[str]
    integers: frozenset[str]

    @classmethod
    def of(cls, columns: Mapping[str, Column]) -> "_Layout":
        arrays = frozenset(name for name, column in columns.items() if column.given.size > 1)
        return cls(arrays, frozenset(name for name in columns if columns[name].is_integer))


class Evaluator:
    """Values are given in the order of `names`, which has every name of the formulas."""

    def __init__(self, term: Term, hypotheses: Sequence[Term], names: Sequence[str]) -> None:
        self.term, self.hypotheses, self.names = term, hypotheses, names
        self._programs: dict[_Layout, Program | None] = {}
        self._loops: dict[tuple[_Layout, tuple[type, ...]], Loop | None] = {}

    @cached_property
    def _scalar_program(self) -> Callable[..., tuple[float, float]]:
        try:
            value = lower(self.term)
            return generate([value, doubt(value, self.hypotheses)], self.names, SCALAR).run
        except BeyondDoublesError:
            return lambda *_: (math.nan, math.inf)

    def at_point(self, values: Iterable[Any]) -> float | None:
        """None unless these are plain numbers for which doubles are enough."""
        doubles = []
        try:
            for value in values:
                if not (
                    math.isfinite(value)
                    if isinstance(value, float)
                    else isinstance(value, _WHOLE) and float(value) == int(value)
                ):
                    return None
                doubles.append(float(value))
            result, error = self._scalar_program(*doubles)
        except _TROUBLE:
            return None
        return result if error <= BUDGET else None

    def block_program(self, columns: Mapping[str, Column]) -> Program | None:
        if (layout := _Layout.of(columns)) not in self._programs:
            reals = [var(name) for name in self.names if name not in layout.integers]
            try:
                value = lower(self.term)
                outputs = [value, doubt(value, self.still_to_check(columns), reals)]
                program = generate(outputs, self.names, BLOCK, layout.arrays)
            except BeyondDoublesError:
                program = None
            self._programs[layout] = program
        return self._programs[layout]

    def loop(self, columns: Mapping[str, Column], arrays: Mapping[str, type]) -> Loop | None:
        """Only for columns that have a block program."""
        if (key := (_Layout.of(columns), tuple(arrays.values()))) not in self._loops:
            value = lower(self.term)
            error = doubt(value, self.still_to_check(columns))
            self._loops[key] = compile_loop(value, error, self.names, arrays)
        return self._loops[key]

    def still_to_check(self, columns: Mapping[str, Column]) -> list[Term]:
        known = {call("integer", var(name)) for name in columns if columns[name].is_integer}
        return [hypothesis for hypothesis in self.hypotheses if hypothesis not in known]

    def on_arrays(self, values: Iterable[Any], strict: bool) -> NDArray[np.float64]:
        """With `strict`, raises at the first point that has no value; else that gives NaN."""
        columns = {x: Column(x, value) for x, value in zip(self.names, values, strict=True)}
        return _Call(self, columns, strict).run()


class _Call:
    """One evaluation over arrays."""

    def __init__(self, evaluator: Evaluator, columns: Mapping[str, Column], strict: bool) -> None:
        self.evaluator, self.columns, self.strict = evaluator, columns, strict
        try:
            self.shape = np.broadcast_shapes(*(column.given.shape for column in columns.values()))
        except ValueError:
            shapes = (f"{name} {c.given.shape}" for name, c in columns.items() if c.given.shape)
            raise InputError(f"the shapes do not broadcast: {', '.join(shapes)}") from None
        self.result = np.empty(self.shape)
        # The type in which each is read. The loop casts integers faster than numpy does.
        self.arrays: dict[str, type] = {
            name: np.int64 if column.given.dtype == np.int64 else np.float64
            for name, column in columns.items()
            if column.given.size > 1
        }
        self.scalars = {
            name: float(column.numbers.flat[0])
            for name, column in columns.items()
            if column.given.size == 1
        }
        inexact = any(
            (column.given.dtype == object or name in self.scalars) and column.rounded.any()
            for name, column in columns.items()
        )
        self.program = evaluator.block_program(columns) if self.arrays and not inexact else None
        large = self.program is not None and self.result.size >= COMPILE_FROM
        self.loop = evaluator.loop(columns, self.arrays) if large else None
        self.starts = iter(range(0, self.result.size, BLOCK_SIZE))
        self.stopped = threading.Event()
        self.failures: dict[int, HypothesisError] = {}

    def run(self) -> NDArray[np.float64]:
        helpers = min(_cores(), MAX_THREADS, self.result.size // BLOCK_SIZE) - 1
        if helpers > 0:
            with ThreadPoolExecutor(helpers) as pool:
                running = [pool.submit(self._work) for _ in range(helpers)]
                self._work()
            for helper in running:
                helper.result()
        elif self.result.size:
            self._work()
        if self.failures:
            raise self.failures[min(self.failures)]
        return self.result

    def _work(self) -> None:
        """Take blocks in order until none is left, or one has failed."""
        flat = self.result.reshape(-1)
        size = min(BLOCK_SIZE, flat.size)
        buffers = np.empty((self.program.buffers - 1 if self.program else 0, size))
        # The iterator broadcasts and casts a block at a time, and copies only what it must.
        reader: Any = np.nditer(
            [self.result, *(self.columns[name].numbers for name in self.arrays)],
            flags=["external_loop", "buffered", "ranged"],
            op_dtypes=[np.float64, *self.arrays.values()],
            order="C",
            buffersize=size,
        )
        try:
            with np.errstate(all="raise"):
                while not self.stopped.is_set() and (start := next(self.starts, -1)) >= 0:
                    reader.iterrange = start, min(start + size, flat.size)
                    for operands in reader:
                        chunks = operands[1:] if self.arrays else ()
                        out = flat[start : start + (len(chunks[0]) if chunks else 1)]
                        self._fill(dict(zip(self.arrays, chunks, strict=True)), out, start, buffers)
                        start += len(out)
        except BaseException:
            self.stopped.set()
            raise

    def _fill(self, chunks: Mapping[str, Any], out: NDArray[Any], start: int, buffers: Any) -> None:
        arguments = [chunks.get(name, self.scalars.get(name)) for name in self.columns]
        # The loop itself tests the integers that it casts.
        if self.loop and self._are_exact(chunks) and self.loop.fills(out, arguments):
            return
        doubles = {name: np.asarray(chunk, np.float64) for name, chunk in chunks.items()}
        if not (self._are_exact(doubles) and self._quickly(self.scalars | doubles, out, buffers)):
            self._in_parts(self.scalars | doubles, out, start)

    def _are_exact(self, chunks: Mapping[str, Any]) -> bool:
        """Whether no integer was rounded in those chunks that were cast to doubles."""
        return all(
            BLOCK.operations["size"](chunk) < EXACT_INTEGERS
            for name, chunk in chunks.items()
            if self.columns[name].is_wide_integer and chunk.dtype == np.float64
        )

    def _quickly(self, doubles: Mapping[str, Any], out: NDArray[Any], buffers: Any) -> bool:
        if self.program is None:
            return False
        arguments = [doubles[name] for name in self.columns]
        try:
            value, error = self.program.run(*arguments, out, *buffers[:, : len(out)])
        except _TROUBLE:
            return False
        if value is not out:
            out[:] = value
        return bool(error <= BUDGET)

    def _in_parts(self, doubles: Mapping[str, Any], out: NDArray[Any], start: int) -> None:
        columns = {name: np.broadcast_to(value, out.shape) for name, value in doubles.items()}
        for offset in range(0, len(out), _CAREFUL_SIZE):
            part = slice(offset, offset + _CAREFUL_SIZE)
            self._carefully({x: columns[x][part] for x in columns}, out[part], start + offset)

    def _carefully(self, doubles: Mapping[str, Any], out: NDArray[Any], start: int) -> None:
        end = start + len(out)
        points = careful.Points(
            np.arange(start, end),
            doubles,
            {
                name: np.broadcast_to(column.rounded, self.shape).flat[start:end]
                for name, column in self.columns.items()
                if column.rounded.any()
            },
            {name: np.broadcast_to(c.given, self.shape) for name, c in self.columns.items()},
        )
        valid = np.ones(len(out), bool)
        # The first point at which each requirement fails.
        broken: dict[int, Term | str] = {}

        def require(requirement: Term | str, held: Any) -> None:
            if not held.all():
                rows = np.flatnonzero(valid)[~held]
                broken[start + int(rows[0])], valid[rows] = requirement, False

        for name, column in points.doubles.items():
            require(name, (np.isfinite(column) | points.rounded.get(name, False))[valid])
        for hypothesis in self.evaluator.still_to_check(self.columns):
            needs = (*conditions(hypothesis), hypothesis)
            require(hypothesis, careful.satisfied(needs, replace(points.take(valid), decimal=True)))
        out[:] = np.nan
        if valid.any():
            out[valid] = careful.values(self.evaluator.term, points.take(valid))
            require(self.evaluator.term, ~np.isnan(out[valid]))
        if broken and self.strict:
            self.failures[min(broken)] = self._failure(points, min(broken), broken[min(broken)])
            self.stopped.set()

    def _failure(self, points: careful.Points, place: int, cause: Term | str) -> HypothesisError:
        point = {name: column.flat[place] for name, column in points.given.items()}
        names = [cause] if isinstance(cause, str) else sorted(cause.free)
        where = ", ".join(f"{name} = {_text(point[name])}" for name in names)
        if self.shape:
            where += f" (index {', '.join(map(str, np.unravel_index(place, self.shape)))})"
        if isinstance(cause, str):
            return HypothesisError(f"every value must be a finite number, but {where}")
        if cause is not self.evaluator.term:
            on_grid = cause.op == "integer" and any(
                self.columns[x].given.dtype.kind == "f" for x in self.arrays
            )
            hint = "; round a grid with numpy.rint" if on_grid else ""
            return HypothesisError(f"the hypothesis {show(cause)} fails at {where}{hint}")
        values = {name: exact(point[name]) for name in names}
        needed = (c for c in conditions(cause) if not holds(substitute(c, values)))
        return HypothesisError(f"no real value at {where}: that needs {show(next(needed))}")


def _text(value: object) -> str:
    return str(value) if isinstance(value, float | np.floating) else show(exact(value))[:80]
