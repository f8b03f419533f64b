"""The call of z3. Its steps are counted, so that a slow machine gives the same answer."""

from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import z3

from lemmacheck.kernel.watchdog import Watchdog

# Some of z3's algebra counts no steps, so a distant clock stands behind the count.
_LEAST_STEPS_A_MILLISECOND = {"smt": 30, "nlsat": 150}
_LEAST_MILLISECONDS = 4000
# A replay starts from another state than the search did, and perhaps in another version of z3.
_SLACK = 8
_watchdog = Watchdog()


class Answer(NamedTuple):
    status: str  # sat, unsat or unknown
    model: dict[str, Fraction]  # of the abstraction, and rounded: only ever a hint
    steps: int = 0
    timed_out: bool = False


def family(engine: str) -> str:
    """An engine is "smt", or "nlsat" and a seed for the points that it tries."""
    return engine.rstrip("0123456789")


class Session:
    """A context of z3. It remembers no answer."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._context: Any = None
        self._tactics: dict[str, Any] = {}
        self._steps = 0

    def ask(self, script: str, engine: str, steps: int) -> Answer:
        self._context = self._context or z3.Context()
        solver = self._solver(engine)
        patience = _LEAST_MILLISECONDS + steps // _LEAST_STEPS_A_MILLISECOND[family(engine)]
        solver.set(rlimit=steps)
        with _watchdog.watching(patience / 1000, self._context.interrupt) as watch:
            try:
                solver.from_string(script)
                status = str(solver.check())
                model = _values(solver.model()) if status == "sat" else {}
            except z3.Z3Exception:
                status = ""
        if watch.fired:
            # A context that was interrupted may refuse the next call too.
            self.reset()
        if watch.fired or not status:
            return Answer("unknown", {}, timed_out=watch.fired)
        before, self._steps = self._steps, getattr(solver.statistics(), "rlimit_count", self._steps)
        return Answer(status, model, self._steps - before)

    def _solver(self, engine: str) -> Any:
        if engine == "smt":
            return z3.SimpleSolver(ctx=self._context)
        if engine not in self._tactics:
            # No other setting is touched: with `shuffle_vars`, z3 has refuted satisfiable scripts.
            seed = int(engine.removeprefix("nlsat"))
            self._tactics[engine] = z3.With(z3.Tactic("qfnra-nlsat", self._context), seed=seed)
        return self._tactics[engine].solver()


_replay = Session()


def ask(script: str, engine: str, steps: int) -> Answer:
    """The kernel's call, which always solves. The search has a Session of its own.

    A context costs more than most calls, so one is kept. What it has seen steers it, so it gets
    few steps, and a hard script goes to a new one.
    """
    answer = _replay.ask(script, engine, steps)
    if answer.status == "unknown" and not answer.timed_out:
        return Session().ask(script, engine, _SLACK * steps)
    return answer


def _fraction(text: str) -> Fraction:
    """`int` refuses very long numerals, and `Decimal` does not."""
    top, _, bottom = text.partition("/")
    return Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1))


def _values(model: Any) -> dict[str, Fraction]:
    values = {}
    for declaration in model.decls():
        value = model[declaration]
        if declaration.arity() == 0 and z3.is_algebraic_value(value):
            value = value.approx(30)
        if declaration.arity() == 0 and z3.is_rational_value(value):
            values[declaration.name()] = _fraction(value.as_string())
    return values
