"""The searches for a proof and a counterexample, in turns of rising cost."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from lemmacheck.kernel import judge
from lemmacheck.kernel.asymptotics.orders import has_orders
from lemmacheck.kernel.proof import Goal, Proof, RejectedError
from lemmacheck.kernel.verdict import Judgement, Verdict
from lemmacheck.search.budget import work_left, work_limit
from lemmacheck.search.numeric import exact, hunt
from lemmacheck.search.numeric.testing import random_test
from lemmacheck.search.outcome import Options, Outcome, UnsoundError
from lemmacheck.search.plans import ORDINARY
from lemmacheck.search.prover import Prover
from lemmacheck.syntax.printer import show
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import AVERAGES, FALSE, Term, core_of, subterms

# The effort of each round's search for a proof, and then of its search for a counterexample.
_ROUNDS = ((0, 1), (2, 2), (3, 0), (4, 3), *((effort, effort - 1) for effort in range(5, 15)))
_ONE_SEARCH = 2400
_A_MOMENT = 400
_MAY_BE_VACUOUS = "the claim follows from the hypotheses, but no point was found that meets them"


def attempt_at(problem: Problem, options: Options) -> "Attempt":
    return (_ScalarAttempt if problem.scalar else _OperatorAttempt)(problem, options)


class Attempt:
    """Holds what has been found so far, since a limit may end `run` at any point."""

    def __init__(self, problem: Problem, options: Options) -> None:
        self.problem, self.options = problem, options
        self.prover = Prover()
        self.counterexample: Judgement | None = None
        self.proved: tuple[Judgement, Goal, Proof] | None = None
        self.samples = 0
        self.smallest_margin: str | None = None
        self.doubt = ""
        # Whether the hypotheses are known to hold together, if that is asked; and a point for it.
        self.consistent = True
        self.example: exact.Draft | None = None

    @cached_property
    def goal(self) -> Goal:
        return judge.main_goal(self.problem)

    @cached_property
    def contradiction(self) -> Goal:
        return judge.contradiction_goal(self.problem)

    @property
    def given(self) -> tuple[Term, ...]:
        return (*self.goal.hypotheses, *conditions(self.problem.claim))

    def run(self) -> None:
        """With a proof in hand already, only for a contradiction among the hypotheses."""
        raise NotImplementedError

    def test(self, short: bool = False) -> None:
        """The random test alone."""
        raise NotImplementedError

    def meet_hypotheses(self, drafts: Iterable[exact.Draft]) -> None:
        """Look among these points for one that shows the hypotheses to be consistent."""
        if not self.consistent:
            impossible = replace(self.problem, claim=FALSE)
            self.example = next((d for d in drafts if exact.shows(impossible, d)), None)
            self.consistent = self.example is not None

    def left(self) -> Goal:
        """The subgoal that stayed open."""
        return self.contradiction.showing(self.problem.claim)

    def accept_proof(self, proof: Proof | None) -> bool:
        with suppress(RejectedError):
            if proof is not None:
                self.proved = judge.judge_proof(self.problem, proof), self.goal, proof
        return self.proved is not None

    def accept_contradiction(self, proof: Proof | None) -> bool:
        with suppress(RejectedError):
            if proof is not None:
                judgement = judge.judge_contradiction(self.problem, proof)
                self.proved, self.doubt = (judgement, self.contradiction, proof), ""
                return True
        return False

    def accept_counterexample(self, judgement: Judgement | None) -> None:
        if judgement and (self.counterexample is None or judgement.verdict is Verdict.REFUTED):
            self.counterexample = judgement

    @property
    def refuted(self) -> bool:
        return self.counterexample is not None and self.counterexample.verdict is Verdict.REFUTED

    def outcome(self) -> Outcome:
        evidence = Outcome(None, samples=self.samples, smallest_margin=self.smallest_margin)
        if self.counterexample and self.proved:
            raise UnsoundError(
                f"{show(self.problem.claim)} was found {self.proved[0].verdict}, "
                f"and also {self.counterexample.verdict} {self.counterexample.message}"
            )
        if self.counterexample:
            return replace(
                evidence, judgement=self.counterexample, message=self.counterexample.message
            )
        if self.proved and not self.doubt:
            judgement, _, proof = self.proved
            return replace(evidence, judgement=judgement, message=judgement.message, proof=proof)
        margin = f"; the smallest margin was {self.smallest_margin}" if self.smallest_margin else ""
        message = f"no proof, and no counterexample in {self.samples} points{margin}"
        message = message if self.samples else "no proof, and no point was found to test it at"
        return replace(evidence, message=self.doubt or message, left=show(self.problem.claim))


class _ScalarAttempt(Attempt):
    def __init__(self, problem: Problem, options: Options) -> None:
        super().__init__(problem, options)
        known = self.contradiction
        self.conditions: list[Goal] = []
        for condition in conditions(problem.claim):
            self.conditions.append(known.showing(condition))
            known = known.assuming(condition)
        self.where_defined = known.showing(problem.claim)
        self.consistent = not problem.assume

    def run(self) -> None:
        self._hunt(self.where_defined, 0)
        with work_limit(work_left() / 4):
            self.test()
        if self.counterexample and not (self.options.refute_only or self.options.brief):
            # A cheap check on the kernel: this must fail.
            with work_limit(min(_A_MOMENT, work_left() / 2)):
                self.accept_proof(self.prover.prove(self.goal, 0))
        for effort, hunting in _ROUNDS[:1] if self.options.refute_only else _ROUNDS:
            if self.refuted or self._settled_by_proof(effort):
                return
            hunting *= not self.options.test_only
            for condition in self.conditions:
                if self.counterexample is None and not self.prover.prove(condition, 1):
                    self._hunt(condition, hunting)
            if hunting:
                self._hunt(self.where_defined, hunting)
            if self.counterexample and (effort or self.prover.prove(self.where_defined, 1)):
                return

    def left(self) -> Goal:
        open_goals = (g for g in self.conditions if not self.prover.has_proved(g))
        return self.prover.stuck_at(next(open_goals, self.where_defined))

    def test(self, short: bool = False) -> None:
        trial = random_test(self.where_defined, self.options.seed, short)
        self.samples, self.smallest_margin = trial.samples, trial.smallest_margin
        self.meet_hypotheses(trial.examples)
        for draft in () if self.refuted else trial.suspects:
            self.accept_counterexample(self._confirm(draft))
            if self.refuted:
                break

    def _confirm(self, draft: exact.Draft) -> Judgement | None:
        return exact.confirm(self.problem, draft, shrink=not self.options.brief)

    def _hunt(self, goal: Goal, effort: int) -> None:
        tried = set()
        with work_limit(work_left() / 3):
            for draft in hunt.candidates(goal, self.options.seed, effort):
                if (key := tuple(draft.values())) not in tried:
                    tried.add(key)
                    if judgement := self._confirm(draft):
                        self.accept_counterexample(judgement)
                        return

    def _settled_by_proof(self, effort: int) -> bool:
        if self.counterexample:
            return False
        # Leave some work for the next search for a counterexample.
        with work_limit(work_left() * (0.6 if effort < 5 else 1)):
            if not self.consistent:
                if self.accept_contradiction(self.prover.prove(self.contradiction, max(effort, 1))):
                    return True
                drafts = hunt.candidates(self.contradiction, self.options.seed, max(effort - 1, 1))
                self.meet_hypotheses(drafts)
                self.consistent = self.consistent or hunt.has_model(self.contradiction)
            if not (self.proved or self.options.refute_only):
                self.accept_proof(self.prover.prove(self.goal, effort))
        # Points on an equation that has no closed-form solution cannot be confirmed exactly.
        believed = self.consistent or (self.samples > 0 and effort > 2)
        self.doubt = _MAY_BE_VACUOUS if self.proved and not believed else ""
        return self.proved is not None and believed


class _OperatorAttempt(Attempt):
    def run(self) -> None:
        if has_orders(self.problem.claim) and not (self.proved or self.options.test_only):
            from lemmacheck.search.orders import refute_order

            with work_limit(work_left() / 3):
                self.accept_counterexample(refute_order(self.problem, self.prover))
        level, cut_at = ORDINARY, 0.0
        for effort in range(3 - self.options.refute_only - self.options.test_only):
            proving = not (self.options.refute_only or effort)
            # Most steps of a paper that have no small counterexample have none that can be found.
            frugal = self.options.brief and effort and not self.options.refute_only
            parts = (4 if self.samples else 10) if frugal else 6 if proving else 2
            with work_limit(work_left() / parts):
                self._try_models(effort)
            if self.refuted or (self.counterexample and effort):
                return
            if self.counterexample:
                continue
            # A search starts anew each time, so a small budget is spent on one.
            first = max(0.3 * work_left(), min(0.8 * work_left(), _ONE_SEARCH))
            allowed = (first, work_left() * (0.6 if level > ORDINARY else 0.9), work_left())[effort]
            if not (self.proved or self.options.refute_only) and allowed > cut_at:
                cut_at = allowed
                with work_limit(allowed):
                    self.accept_proof(self.prover.prove(self.goal, level))
                    # A level that its limit cut short is tried again, as a higher one is slower.
                    level, cut_at = level + 1, 0
            if not self.samples and (self.proved or effort or self.options.refute_only):
                with work_limit(min(work_left() / 3, 1000)):
                    self.accept_contradiction(self._contradiction())
            if self.proved:
                self._check_presumptions()
                return

    def _check_presumptions(self) -> None:
        """Anything follows if what the claim takes to exist cannot."""
        added = set(self.goal.hypotheses) - set(self.contradiction.hypotheses)
        cores = (core_of(hypothesis) for hypothesis in added)
        risky = any(c.op != "premise" and c.args[0].op not in AVERAGES for c in cores if c.args)
        if risky and not self.samples and self.proved and self.proved[1] is self.goal:
            with work_limit(min(work_left() / 2, _A_MOMENT)):
                if self.prover.prove(self.goal.showing(FALSE), ORDINARY):
                    self.doubt = "what the claim takes to exist contradicts the hypotheses"

    def test(self, short: bool = False) -> None:
        self._try_models(0, glance=short)

    def _try_models(self, effort: int, glance: bool = False) -> None:
        from lemmacheck.search.models.find import try_models

        options = self.options
        evidence = try_models(
            self.problem,
            options.seed,
            effort,
            patient=not options.test_only,
            glance=glance,
            shrink=not options.brief,
            refute=not self.refuted,
        )
        self.samples += evidence.samples
        self.smallest_margin = evidence.smallest_margin or self.smallest_margin
        self.accept_counterexample(evidence.judgement)

    def _contradiction(self) -> Proof | None:
        if any(part.op == "premise" for part in subterms(*self.problem.assume)):
            # No model meets a premise, so finding none is no sign of a contradiction.
            scalar = Goal(tuple(h for h in self.contradiction.hypotheses if h.scalar), FALSE)
            if not self.prover.prove(scalar, 1):
                return None
        return self.prover.prove(self.contradiction, ORDINARY)
