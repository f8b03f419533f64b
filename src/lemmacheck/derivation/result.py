"""One row of a report: a statement or a step, with its verdict."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from lemmacheck.derivation.display import Displayed as Displayed
from lemmacheck.derivation.display import Reported
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.outcome import Outcome
from lemmacheck.syntax.printer import show
from lemmacheck.terms.problem import Problem

if TYPE_CHECKING:
    from lemmacheck.derivation.outline import Outline

FAULTS = frozenset({Verdict.REFUTED, Verdict.UNDEFINED, Verdict.VACUOUS, Verdict.GAP})
_STRICT_FAULTS = frozenset({Verdict.SKIPPED, Verdict.CONDITIONAL, Verdict.SUSPECT})
_STATUSES_BY_RANK = (0, 3, 1, 2)


@dataclass(frozen=True)
class Result(Reported):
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
    # Of a false claim: the same with one constant changed, which is proved.
    corrected: str | None = None
    # The arguments in words that the verdict rests on, through every lemma used.
    unchecked: tuple[str, ...] = ()
    # Of an erratum: result, local or corner.
    severity: str | None = None
    # Of an erratum: the fault behind it. Errata with one cause count as one.
    cause: str | None = None
    # Of a headline: the inequality between numbers on which it turns, simplified and tested.
    margin: Mapping[str, Any] | None = None
    # Of a row of a paper: its place in the author's numbers, as "proof of Lemma 2, equation (7)".
    where: str = ""
    # Of a row of a paper: step, statement, definition or assumption; and the relation as typed.
    role: str | None = None
    source: str | None = None
    # The facts that the proof needed, each with `file`, `line` and `read`.
    uses: tuple[Mapping[str, Any], ...] = ()
    # In a dry run: the facts in force that speak of its names, in the same form.
    context: tuple[Mapping[str, Any], ...] = ()
    # What the reader took for granted, or which of several readings it took.
    notes: tuple[str, ...] = ()
    # Of an unknown: the least that it still needs.
    left: str | None = None
    # Of a suspect: why it looks like a slip, and the edit after which it is proved.
    evidence: str | None = None
    fix: str | None = None
    # The fix as replacements, each with file, line, column, end_line, end_column, old and new.
    edits: tuple[Mapping[str, Any], ...] = ()
    # Of a finding: 1 for the strongest of its paper.
    rank: int | None = None
    # Of a step: the id of its statement, and the author's reason.
    _parent: str | None = field(default=None, repr=False)
    _reason: str = field(default="", repr=False)
    # Of a step of a paper: its LaTeX, with the macros expanded.
    _source: str = field(default="", repr=False)
    # Whether an `ignore` comment covers it.
    _ignored: bool = field(default=False, repr=False)
    # A fault that a recorded erratum accounts for (True), or an erratum not found again (False).
    _as_recorded: bool | None = field(default=None, repr=False)
    # Of a suspect step: the higher, the likelier it is a real slip.
    _suspicion: float = field(default=0.0, repr=False)
    _problem: Problem | None = field(default=None, repr=False, compare=False)
    _outcome: Outcome | None = field(default=None, repr=False, compare=False)
    # Of a derivation's statement: its text and proof as written.
    _outline: "Outline | None" = field(default=None, repr=False, compare=False)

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
            "cites": judgement.cites if judgement else (),
            "message": outcome.message,
            "witness": dict(judgement.witness) if judgement and failed else None,
            "samples": outcome.samples,
            "simplified": outcome.simplified,
            "left": outcome.left,
        }
        return cls(id, kind, _problem=problem, _outcome=outcome, **(fields | more))

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` writes."""
        always: tuple[str, ...]
        optional: tuple[str, ...]
        always = ("id", "kind", "verdict", "read", "seconds", "trusts", "cites", "message")
        always += ("unchecked",) if self.kind == "statement" else ()
        optional = ("witness", "samples", "simplified", "erratum", "needs", "corrected")
        optional += ("unchecked", "severity", "role", "source", "uses", "left", "evidence", "fix")
        optional += ("cause", "margin", "context", "notes", "edits", "rank")
        fields = {name: getattr(self, name) for name in (*always, *optional)}
        fields |= {"where": self.where or None}
        fields |= {"file": self.file, "line": self.line, "column": self.column}
        fields |= {"seconds": round(self.seconds, 4), "statement": self._parent}
        fields |= {"reason": self._reason or None, "as_recorded": self._as_recorded}
        if self._problem:
            fields["assume"] = tuple(map(show, self._problem.assume))
        if outcome := self._outcome:
            fields["sides"] = outcome.judgement.sides if outcome.judgement else None
            fields["smallest_margin"] = outcome.smallest_margin
            fields["explanation"] = outcome.explanation
        return {
            name: _plain(value)
            for name, value in fields.items()
            if name in always or value not in (None, ())
        }

    @property
    def exempt(self) -> bool:
        """A definition, an assumption and an ignored step fail no run."""
        is_context = self.role in ("definition", "assumption")
        return self._ignored or (is_context and self.verdict is Verdict.SKIPPED)

    def __bool__(self) -> bool:
        """Whether it is proved, so that `assert prove(...)` can fail."""
        return self.verdict is Verdict.PROVED


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, str):
        return value.value if isinstance(value, Verdict) else value
    return dict(value) if isinstance(value, Mapping) else value


def status_of(result: Result, strict: bool = False) -> int:
    """The exit status if this were the only row."""
    if result.verdict is Verdict.ERROR:
        return 2
    if result.exempt:
        return 0
    if result._as_recorded is not None:
        return 0 if result._as_recorded else 1
    if result.verdict in FAULTS or (strict and result.verdict in _STRICT_FAULTS):
        return 1
    return 3 if result.verdict is Verdict.UNKNOWN else 0


def worst_status(*statuses: int) -> int:
    return max(statuses, key=_STATUSES_BY_RANK.index, default=0)


def exit_status(results: Iterable[Result], strict: bool = False) -> int:
    return worst_status(*{status_of(result, strict) for result in results})


class Results(Reported, list[Result]):
    """The rows of a check, in order. `results["an.id"]` finds a row by its id."""

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        for result in self:
            if result.id == key:
                return result
        raise KeyError(key)

    @property
    def faults(self) -> "Results":
        return Results(result for result in self if result.verdict in FAULTS)

    def exit_status(self, strict: bool = False) -> int:
        return exit_status(self, strict)
