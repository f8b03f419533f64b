"""Spares a rerun what came to nothing: open steps, detours to a proof, and searches for a slip.

No verdict is recalled. Each comes from the kernel, in each run.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lemmacheck.derivation.result import Result
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.outcome import Outcome
from lemmacheck.sources.tex.attempts import Route
from lemmacheck.sources.tex.fingerprints import Fingerprints
from lemmacheck.sources.tex.misreadings import misreading
from lemmacheck.sources.tex.steps import Step
from lemmacheck.sources.tex.verdicts import Decision, decide, row_of
from lemmacheck.store.encoding import key_of
from lemmacheck.terms.problem import Problem
from lemmacheck.workers.runner import Runner

_OPEN = (Verdict.UNKNOWN, Verdict.SKIPPED)


def _is_same(row: Result | None, other: Result) -> bool:
    return row is not None and row.to_dict() | {"seconds": 0} == other.to_dict() | {"seconds": 0}


class Recall:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._store, self._fingerprints = runner, runner.store, Fingerprints()
        self._question = runner.options.question()

    def decision(self, step: Step) -> Decision:
        """The key is without the options, so that what a longer search proves undoes its note."""
        key = key_of("step", self._fingerprints.of(step))
        stored = next(self._store.values(key), None)
        if (result := self._row(step, stored)) is not None:
            return Decision(step, result, recalled=True)
        route = self._route(stored)
        decision = decide(step, self._runner, route=route)
        if decision.holds and (route is None or decision.route != route):
            self._store.keep(key, self._way(step, decision), for_this_engine=True)
        elif decision.posed and not (
            decision.holds or decision.timed_out or misreading(step) or step.ignored is not None
        ):
            note = self._note(decision.result)
            if _is_same(self._row(step, note), decision.result):
                self._store.keep(key, note, for_this_engine=True)
        return decision

    def _way(self, step: Step, decision: Decision) -> tuple[object, ...]:
        """Its route, if that alone leads to the same row."""
        if decision.route is None or decision.timed_out or self._store.fresh:
            return ()
        again = decide(step, self._runner, route=decision.route)
        is_direct = again.route == decision.route and _is_same(again.result, decision.result)
        return (self._question, decision.route) if is_direct else ()

    def _route(self, stored: Any) -> Route | None:
        match stored:
            case (self._question, (facts, rules, also, manner, known, float(share) | int(share))):
                return Route(facts, rules, also, manner, known, min(share, 1))
        return None

    def _note(self, row: Result) -> tuple[object, ...]:
        texts, outcome = (row.read, row.message, row.left, row.simplified), row._outcome
        tested = (outcome.smallest_margin, outcome.left) if outcome else (None, None)
        return (self._question, row.verdict, row._problem, texts, row.samples, tested)

    def _row(self, step: Step, note: object) -> Result | None:
        match note:
            case (
                self._question,
                str(verdict),
                Problem() as problem,
                (str(read), str(message), str() | None as left, str() | None as simplified),
                int() | None as samples,
                (str() | None as margin, str() | None as subgoal),
            ) if verdict in _OPEN:
                row = row_of(step, Verdict(verdict), read=read, message=message, left=left)
                row = replace(row, simplified=simplified, samples=samples, _problem=problem)
                outcome = Outcome(None, samples=samples or 0, smallest_margin=margin, left=subgoal)
                return row if samples is None else replace(row, _outcome=outcome)
        return None

    def review_key(self, steps: Sequence[Step], *more: object) -> str:
        """For the search for a slip in the first step, which looks at the others and at `more`."""
        return key_of("no slip", [*map(self._fingerprints.of, steps)], more, self._question)

    def has_no_slip(self, key: str) -> bool:
        return any(self._store.values(key))

    def keep_no_slip(self, key: str) -> None:
        if not self._runner.was_cut_short:
            self._store.keep(key, True, for_this_engine=True)
