"""Adds proved repairs to a failed row, in a call of their own that cannot cost the verdict."""

from dataclasses import replace

from lemmacheck.derivation.result import Result
from lemmacheck.derivation.runner import Runner
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.suggestion import Repairs
from lemmacheck.syntax.printer import show

_SECONDS = 1.0
_PATIENT_SECONDS = 3.0


def with_repairs(result: Result, runner: Runner, patient: bool = False) -> Result:
    """`patient` is for a claim that someone is looking at, as against one among thousands."""
    failed = result.verdict in (Verdict.REFUTED, Verdict.UNDEFINED)
    if not failed or result.needs or result._problem is None:
        return result
    seconds = min(runner.options.timeout, _PATIENT_SECONDS if patient else _SECONDS)
    point = dict(result._outcome.point) if result._outcome else {}
    repairs = runner.call_one(
        "lemmacheck.search.repairs:suggest_repairs", (result._problem, point, seconds), seconds
    )
    if not isinstance(repairs, Repairs):
        return result
    corrected = show(repairs.claim) if repairs.claim else None
    return replace(result, needs=tuple(map(show, repairs.needs)), corrected=corrected)
