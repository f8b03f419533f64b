"""The call of z3. Work is counted in its `rlimit`, so that a slow machine gives the same answer."""

from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import z3

_WORK_PER_MILLISECOND = {"smt": 150, "nlsat": 800}


class Answer(NamedTuple):
    status: str  # sat, unsat or unknown
    model: dict[str, Fraction]  # of the abstraction, and rounded: only ever a hint


class _Session:
    """What z3 has seen steers its choices, so each problem starts afresh."""

    def __init__(self) -> None:
        self.context: Any = None
        self.answers: dict[str, Answer] = {}


_session = _Session()


def forget() -> None:
    _session.context = None
    _session.answers.clear()


def _engine(name: str, context: Any) -> Any:
    if name == "smt":
        return z3.SimpleSolver(ctx=context)
    seed = int(name.removeprefix("nlsat"))
    nlsat = z3.With(z3.Tactic("qfnra-nlsat", context), seed=seed, shuffle_vars=seed > 0)
    return nlsat.solver()


def ask(script: str, engine: str, work: int) -> Answer:
    """`engine` is "smt", or "nlsat" and a seed for the order of variables."""
    if script in _session.answers:
        return _session.answers[script]
    _session.context = _session.context or z3.Context()
    solver = _engine(engine, _session.context)
    # Some of z3's algebra counts no work, so a generous clock stands behind the count.
    solver.set(rlimit=work, timeout=50 + work // _WORK_PER_MILLISECOND[engine.rstrip("0123456789")])
    try:
        solver.from_string(script)
        status = str(solver.check())
        model = _values(solver.model()) if status == "sat" else {}
    except z3.Z3Exception:
        return Answer("unknown", {})
    if status != "unknown":
        _session.answers[script] = Answer(status, model)
    return Answer(status, model)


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
