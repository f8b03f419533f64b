"""The search's own calls of z3. They are charged to its budget, and the kernel sees no answer."""

from lemmacheck.kernel import solver
from lemmacheck.search.budget import note_interruption, spend

_STEPS_A_UNIT = {"smt": 400, "nlsat": 1400}
_session = solver.Session()
_answers: dict[str, solver.Answer] = {}


def forget() -> None:
    """What z3 has seen steers its choices, so each problem starts afresh."""
    _session.reset()
    _answers.clear()


def ask(script: str, engine: str, steps: int) -> solver.Answer:
    spend(0.5 + len(script) / 2000)
    if script in _answers:
        return _answers[script]
    answer = _session.ask(script, engine, steps)
    if answer.status != "unknown":
        _answers[script] = answer
    if answer.timed_out:
        note_interruption()
    spend((steps if answer.timed_out else answer.steps) / _STEPS_A_UNIT[solver.family(engine)])
    return answer
