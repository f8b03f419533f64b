"""What is stored about a problem, and how the kernel is asked about it again.

A finding is a proof or a counterexample. It is kept by problem, and the kernel checks it on each
use. A note tells how a search with given options ended. It may spare a search, and is no verdict.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from lemmacheck.kernel import judge
from lemmacheck.kernel.proof import Proof
from lemmacheck.kernel.verdict import Judgement, Verdict
from lemmacheck.kernel.witness import judge_point
from lemmacheck.search.outcome import Options, Outcome
from lemmacheck.store import records
from lemmacheck.store.encoding import key_of
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import Term


class Finding(NamedTuple):
    judgement: Judgement
    proof: Proof | None = None
    # Of a proof: a point that is said to meet the hypotheses.
    example: dict[str, Term] | None = None
    # Of a counterexample: a longer search might give a simpler or a graver one.
    rough: bool = False


@dataclass(frozen=True)
class Note:
    verdict: str
    work: float
    message: str = ""
    simplified: str | None = None
    left: str | None = None
    # Which of the hypotheses a proof needs, by their places.
    needed: tuple[int, ...] | None = None
    # The random test. A note that ships has none, so that each machine makes its own.
    samples: int | None = None
    smallest_margin: str | None = None

    def __post_init__(self) -> None:
        texts = (self.message, self.simplified or "", self.left or "", self.smallest_margin or "")
        counts = (self.samples or 0, *(self.needed or ()))
        typed = all(isinstance(t, str) for t in texts) and all(type(n) is int for n in counts)
        if not (typed and 0 <= self.work < 1e15):
            raise ValueError("a note is malformed")

    def untested(self) -> "Note":
        """Where a test found no point at all, there is nothing to make again."""
        return replace(self, samples=None if self.samples else 0, smallest_margin=None)


def keys_of(problem: Problem, options: Options) -> tuple[str, str]:
    """Of the finding, and of the note."""
    key = key_of(problem)
    return key, key_of(key, options.question())


@dataclass
class Memory:
    """With no store in force, it knows nothing and keeps nothing."""

    problem: Problem
    options: Options
    store: records.Store | None = field(default_factory=records.current)

    def __post_init__(self) -> None:
        if self.store and self.options.fresh:
            self.store = replace(self.store, fresh=True)
        keys = keys_of(self.problem, self.options) if self.store else ("", "")
        self._finding_key, self._note_key = keys

    @cached_property
    def note(self) -> Note | None:
        for value in self.store.values(self._note_key) if self.store else ():
            with suppress(TypeError, ValueError):
                return Note(**value)
        return None

    def findings(self) -> Iterator[Finding]:
        """Those that the kernel accepts. Where only a counterexample is sought, no proof."""
        for value in self.store.values(self._finding_key) if self.store else ():
            try:
                if self.options.refute_only and "proof" in value:
                    continue
                finding = self._judged(value)
            except Exception:  # a forged proof can fail in any way
                continue
            yield finding

    def _judged(self, value: dict[str, Any]) -> Finding:
        problem = self.problem
        if "proof" in value:
            example = value["example"] and dict(value["example"])
            return Finding(judge.judge_proof(problem, value["proof"]), value["proof"], example)
        if "contradiction" in value:
            proof = value["contradiction"]
            return Finding(judge.judge_contradiction(problem, proof), proof)
        if "point" in value:
            return Finding(judge_point(problem, value["point"]), rough=bool(value["rough"]))
        from lemmacheck.kernel.models.judge import judge_model
        from lemmacheck.search.models.suggestion import find_proof

        return Finding(judge_model(problem, value["model"], find_proof), rough=bool(value["rough"]))

    def keep_finding(self, finding: Finding) -> None:
        judgement, value = finding.judgement, dict[str, object]()
        if judgement.verdict is Verdict.PROVED:
            value = {"proof": finding.proof, "example": finding.example}
        elif judgement.verdict is Verdict.VACUOUS:
            value = {"contradiction": finding.proof}
        elif judgement.model is None:
            value = {"point": judgement.point, "rough": finding.rough}
        else:
            value = {"model": judgement.model, "rough": finding.rough}
        if self.store:
            self.store.keep(self._finding_key, value)

    def keep_note(self, outcome: Outcome) -> None:
        places = (p for p, h in enumerate(self.problem.assume) if h in (outcome.needed or ()))
        note = Note(
            outcome.verdict.value,
            outcome.work,
            "" if outcome.judgement else outcome.message,
            outcome.simplified,
            outcome.left,
            None if outcome.needed is None else tuple(places),
            outcome.samples,
            outcome.smallest_margin,
        )
        if self.store:
            self.store.keep(self._note_key, vars(note), for_this_engine=True)
