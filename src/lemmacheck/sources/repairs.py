"""Adds proved repairs to a failed row, in a call of their own that cannot cost the verdict."""

from dataclasses import replace

from lemmacheck.derivation.result import Result
from lemmacheck.derivation.runner import Runner
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.suggestion import Repairs
from lemmacheck.syntax.printer import show

_LEAST_SECONDS = 0.5
_PATIENT_SHARE = 0.3


def with_repairs(result: Result, runner: Runner, patient: bool = False) -> Result:
    """`patient` is for a claim that someone is looking at, as against one among thousands."""
    failed = result.verdict in (Verdict.REFUTED, Verdict.UNDEFINED)
    if not failed or result.needs or result._problem is None:
        return result
    timeout = runner.options.timeout
    seconds = min(timeout, max(_LEAST_SECONDS, min(timeout, 60) * _PATIENT_SHARE * patient))
    point = dict(result._outcome.point) if result._outcome else {}
    repairs = runner.call_one(
        "lemmacheck.search.repairs:suggest_repairs", (result._problem, point, seconds), seconds
    )
    if not isinstance(repairs, Repairs):
        return result
    corrected = show(repairs.claim) if repairs.claim else None
    return replace(result, needs=tuple(map(show, repairs.needs)), corrected=corrected)
