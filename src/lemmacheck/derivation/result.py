"""One row of a report: a statement or a step, with its verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.outcome import Outcome
from lemmacheck.syntax.printer import show
from lemmacheck.terms.problem import Problem


@dataclass(frozen=True)
class Result:
    """The fields without an underscore are those of the JSON output. A dry run has no verdict."""

    id: str
    kind: Literal["statement", "step"]
    verdict: Verdict | None
    read: str = ""
    seconds: float = 0.0
    trusts: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    message: str = ""
    witness: Mapping[str, str] | None = None
    samples: int | None = None
    simplified: str | None = None
    erratum: str | None = None
    needs: tuple[str, ...] = ()
    file: str | None = None
    line: int | None = None
    column: int | None = None
    # Of a step: the id of its statement, and the author's reason.
    _parent: str | None = field(default=None, repr=False)
    _reason: str = field(default="", repr=False)
    # A fault that a recorded erratum accounts for (True), or an erratum not found again (False).
    _as_recorded: bool | None = field(default=None, repr=False)
    _problem: Problem | None = field(default=None, repr=False, compare=False)
    _outcome: Outcome | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of(
        cls,
        id: str,
        kind: Literal["statement", "step"],
        problem: Problem,
        outcome: Outcome,
        **more: Any,
    ) -> "Result":
        """The row for one decided problem. `more` sets or overrides fields."""
        judgement = outcome.judgement
        failed = outcome.verdict in (Verdict.REFUTED, Verdict.UNDEFINED)
        fields: dict[str, Any] = {
            "verdict": outcome.verdict,
            "read": show(problem.claim),
            "seconds": outcome.seconds,
            "trusts": judgement.trusts if judgement else (),
            "message": outcome.message,
            "witness": dict(judgement.witness) if judgement and failed else None,
            "samples": outcome.samples,
            "simplified": outcome.simplified,
        }
        return cls(id, kind, _problem=problem, _outcome=outcome, **(fields | more))
