"""Decides a step, and gives it the verdict that its context allows."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from lemmacheck.derivation.result import Result
from lemmacheck.derivation.runner import Runner
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.outcome import Outcome
from lemmacheck.search.suggestion import Sufficient
from lemmacheck.sources.tex.files import Place
from lemmacheck.sources.tex.lemmas import Lemma
from lemmacheck.sources.tex.steps import Step
from lemmacheck.syntax.latex.scope import OPAQUE, labels
from lemmacheck.syntax.printer import show
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sorts import NUMBER, SortError, check_sorts
from lemmacheck.terms.tree import RELATIONS, Term, call, conjuncts, free_names, subterms, var

_FAILED = (Verdict.REFUTED, Verdict.UNDEFINED)
# The share of the time limit for a second look at a step, and for a step with an opaque term:
# most of those rest on a fact that we are not told.
_BRIEFLY = 0.3
# How many of the steps proved before it are offered to a step that is not proved alone.
_RECALLED = 8


def row(place: Place, verdict: Verdict | None, **fields: Any) -> Result:
    return Result(str(place), "step", verdict, **(asdict(place) | fields))


def unchecked(step: Step) -> Result:
    """The row of a dry run, or of a step that there is nothing to decide of."""
    problem = step.problem() if step.read else None
    verdict = Verdict.SKIPPED if step.skipped else None
    return row(
        step.place,
        verdict,
        read=step.read,
        message=step.skipped,
        _reason=step.reason,
        _source=step.source,
        _problem=problem,
    )


def check_display(
    steps: Sequence[Step], lemmas: Mapping[str, Lemma], runner: Runner
) -> list[Result]:
    results: list[Result] = []
    for step in steps:
        started = time.monotonic()
        earlier = list(zip(steps, results, strict=False))
        try:
            result = _Check(step, earlier, lemmas, runner).result()
        except InputError as error:
            result = unchecked(replace(step, skipped=error.cause))
        results.append(replace(result, seconds=time.monotonic() - started))
    return results


class _Check:
    def __init__(
        self,
        step: Step,
        earlier: Sequence[tuple[Step, Result]],
        lemmas: Mapping[str, Lemma],
        runner: Runner,
    ) -> None:
        self.step, self.runner = step, runner
        self.seconds_left = runner.options.timeout
        self.reservation = step.reservation
        usable = [(s, r) for s, r in earlier if s.carries_over_to(step)]
        self.proved = [(s.fact, r) for s, r in usable if r.verdict is Verdict.PROVED][-_RECALLED:]
        self.trusted = [s.fact for s, _ in usable if s.cited]
        self.cites = [s.cited for s, _ in usable if s.cited]
        self.trusts: list[str] = []
        if len(self.trusted) < sum(bool(s.cited) for s, _ in earlier):
            self.reservation = "an earlier step that is cited could not be used"
        self.failing: list[str] = []
        for name in step.uses:
            lemma = lemmas.get(name, Lemma(name, ()))
            facts, whole = lemma.facts(step)
            if lemma.fails:
                self.failing += [name] * bool(facts)
            elif not whole:
                self.reservation = f"{name} could not be applied to it"
            self.trusted += facts
            self.cites += lemma.cites if facts else ()
            self.trusts += (trust for _, result in lemma.steps for trust in result.trusts if facts)

    @property
    def opaque(self) -> bool:
        return bool(labels(self.step.statement))

    def seconds(self, share: float) -> float:
        timeout = self.runner.options.timeout
        return max(min(timeout * share, self.seconds_left), timeout * 0.05)

    def decide(self, problem: Problem, share: float, **options: bool) -> Outcome:
        limited = replace(self.runner.options, timeout=self.seconds(share), **options)
        outcome = self.runner.decide_one(problem, limited)
        self.seconds_left -= outcome.seconds
        return outcome

    def report(self, problem: Problem, outcome: Outcome, **fields: Any) -> Result:
        step = self.step
        said = {"read": step.read, "_reason": step.reason, "_source": step.source}
        fields = {**said, **asdict(step.place), **fields}
        result = Result.of(str(step.place), "step", problem, outcome, **fields)
        if self.opaque and outcome.verdict is Verdict.PROVED:
            return replace(result, trusts=(*result.trusts, "opaque terms are real and finite"))
        return result

    def result(self) -> Result:
        step = self.step
        if step.cited:
            return replace(unchecked(step), verdict=Verdict.CITED, cites=(step.cited,), message="")
        if step.skipped:
            return unchecked(step)
        if step.defines:
            message = "it looks like a definition; a `let` comment would put it in force"
            verdict = Verdict.SKIPPED if step.declared else Verdict.UNKNOWN
            return replace(unchecked(step), verdict=verdict, message=message)
        if self.trusted:
            # What is not needed is not to be listed as taken on trust.
            outcome = self.decide(step.problem(), _BRIEFLY)
            if outcome.verdict is Verdict.PROVED:
                return self.report(step.problem(), outcome)
        try:
            check_sorts(step.problem(self.trusted))
        except SortError:
            self.trusted, self.reservation = [], "a lemma that it uses reads its names differently"
        result = self._decided()
        if result.verdict not in (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.VACUOUS):
            return result
        if self.failing:
            message = f"it rests on {', '.join(self.failing)}, which fails"
            return replace(result, verdict=Verdict.GAP, message=message, trusts=(), needs=())
        trusts = tuple(dict.fromkeys((*result.trusts, *self.trusts)))
        return replace(result, cites=tuple(dict.fromkeys(self.cites)), trusts=trusts)

    def _decided(self) -> Result:
        """The narrow reading goes first: a counterexample with a random constant helps nobody."""
        step, more = self.step, list(self.trusted)
        problem = step.problem(more, step.doubtful)
        share = _BRIEFLY if self.opaque else 0.7 if self.proved or not step.declared else 1
        outcome = self.decide(problem, share)
        if outcome.verdict is Verdict.UNKNOWN and self._may_help():
            helped = [*more, *(statement for statement, _ in self.proved)]
            second = self.decide(step.problem(helped, step.doubtful), _BRIEFLY)
            if second.verdict is Verdict.PROVED:
                more, problem, outcome = helped, step.problem(helped, step.doubtful), second
                self.cites += (source for _, result in self.proved for source in result.cites)
                self.trusts += (trust for _, result in self.proved for trust in result.trusts)
        if outcome.verdict is Verdict.PROVED:
            return self._widened(problem, outcome, more)
        firm = step.declared and not self.reservation
        if outcome.verdict is Verdict.VACUOUS and (step.premises or not firm):
            message = "its hypotheses contradict each other, so it says nothing"
            return self.report(problem, Outcome(None, message))
        if outcome.verdict is Verdict.VACUOUS or (
            firm and not step.has_matrices and outcome.verdict in _FAILED
        ):
            return self.report(problem, outcome)
        if not firm and not step.has_matrices and (found := self._sufficient(problem)):
            if not found.needs:
                return self._widened(problem, Outcome(found.judgement), more)
            numbers = self._numbers(found.needs)
            proved = Outcome(found.judgement, samples=outcome.samples)
            return self._conditional(
                problem, proved, [*numbers, *map(show, found.needs)], found.needs
            )
        if outcome.verdict in _FAILED and not step.has_matrices:
            return self._suspect(problem, outcome)
        return self._open(problem, outcome)

    def _may_help(self) -> bool:
        return any(
            not statement.free.isdisjoint(self.step.claim.free) for statement, _ in self.proved
        )

    def _widened(self, problem: Problem, outcome: Outcome, more: Sequence[Term]) -> Result:
        if not self.step.doubtful:
            return self.report(problem, outcome)
        general = self.step.problem(more)
        wide = self.decide(general, _BRIEFLY)
        if wide.verdict is Verdict.PROVED:
            return self.report(general, wide)
        result = self._conditional(problem, outcome, self._numbers(()), ())
        if not self.step.declared:
            return result
        return replace(result, verdict=Verdict.UNKNOWN, trusts=(), _outcome=None)

    def _numbers(self, needs: Sequence[Term]) -> list[str]:
        """Hypotheses that say that the doubtful names are not random."""
        sorts, said = self.step.sorts or {}, []
        for name in sorted(self.step.doubtful):
            sort = sorts.get(name, NUMBER)
            if sort.vector or sort.sequence:
                said.append(f"{name} is{' vector' * sort.vector}{' sequence' * sort.sequence}")
            elif not any(var(name) in need.args for need in needs):
                said.append(
                    f"{name} in {'Z' if call('integer', var(name)) in self.step.integers else 'R'}"
                )
        return said

    def _sufficient(self, problem: Problem) -> Sufficient | None:
        seconds = self.runner.options.timeout * _BRIEFLY
        target = "lemmacheck.sources.tex.unstated:usual_hypotheses"
        found = self.runner.call_one(target, (problem, seconds), seconds)
        return found if isinstance(found, Sufficient) else None

    def _conditional(
        self, problem: Problem, outcome: Outcome, needs: Sequence[str], added: Sequence[Term]
    ) -> Result:
        """The comment also declares what is random or a vector, which it would make a number."""
        named = {name for need in added for name in need.free}
        named -= self.step.doubtful | free_names(*self.step.given)
        declared = [show(h) for h in problem.assume if h.op == "declare" and h.free & named]
        # A quantifier reaches to the end of the line, so it is bracketed among others.
        parts = [
            f"({need})" if need.startswith("forall") and len(needs) > 1 else need for need in needs
        ]
        return self.report(
            replace(problem, assume=conjuncts(*problem.assume, *added)),
            outcome,
            verdict=Verdict.CONDITIONAL,
            needs=tuple(needs),
            message=f"proved under: % lemmacheck: assume {', '.join([*declared, *parts])}",
        )

    def _suspect(self, problem: Problem, outcome: Outcome) -> Result:
        """A point where every number is positive is the more telling, as most in a paper are."""
        sorts = self.step.sorts or {}
        names = (
            name
            for name in sorted(problem.claim.free)
            if name not in sorts or name in self.step.doubtful
        )
        signs = [
            call("gt", var(n), 0)
            for n in names
            if not (sorts.get(n, NUMBER).sequence or sorts.get(n, NUMBER).vector)
        ]
        narrowed = replace(problem, assume=conjuncts(*problem.assume, *signs))
        positive = self.decide(narrowed, _BRIEFLY, refute_only=True) if signs else outcome
        telling = positive.verdict is Verdict.REFUTED
        if telling:
            outcome = replace(positive, simplified=outcome.simplified)
        suspicion = _suspicion(self.step) * (1 if telling else 0.3)
        advice = self.reservation or "it is wrong, or rests on something that is not declared"
        message = f"{outcome.message}; {advice}" if outcome.message else advice
        return self.report(
            problem, outcome, verdict=Verdict.SUSPECT, message=message, _suspicion=suspicion
        )

    def _open(self, problem: Problem, outcome: Outcome) -> Result:
        step = self.step
        terms = [term for term in subterms(step.statement) if term.op in OPAQUE]
        if step.unread or (terms and step.declared):
            what = step.unread or _described(terms[-1].name)[:60]
            message = f"not proved with {what} as an opaque quantity, which cannot refute it"
            return self.report(problem, Outcome(None), verdict=Verdict.SKIPPED, message=message)
        if terms:
            names = ", ".join(_described(label)[:40] for label in labels(step.statement)[:4])
            message = f"not proved with {names} as opaque, and an opaque quantity cannot refute it"
        elif step.has_matrices:
            message = "not proved, and its capital letters may be matrices"
        else:
            return self.report(problem, outcome)
        return self.report(problem, Outcome(None, message, samples=outcome.samples))


def _described(label: str) -> str:
    return label if label.strip(". ") else "what may be a product with a matrix"


def _suspicion(step: Step) -> float:
    """A step that only rearranges its letters needs no outside fact, so its failure is a slip."""
    if step.claim.op not in RELATIONS:
        return 0.5
    left, right = step.claim.args
    names = left.free | right.free
    shared = len(left.free & right.free) / len(names) if names else 1
    weight = 1 if step.claim.op == "eq" else 0.8
    return (
        (0.05 + shared**2) * weight * (0.7 if step.reason else 1) * (0.5 if step.reservation else 1)
    )
