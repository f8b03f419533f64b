"""Proof search for scalar goals, by iterative deepening over the tactics' plans.

Every goal that a plan leaves is first tried at sample points, so that little time goes into
proving what is false. The effort is the depth allowed, and also sets the solver's work.
"""

from collections.abc import Callable
from contextlib import suppress

from lemmacheck.kernel import judge  # noqa: F401  (registers the rules)
from lemmacheck.kernel.proof import Goal, Proof, RejectedError, premises
from lemmacheck.search.budget import check_time
from lemmacheck.search.plans import FREE, Apply, Open, Plan, apply
from lemmacheck.search.tactics import REDUCTIONS, TACTICS
from lemmacheck.search.tactics.solver import SolverSearch
from lemmacheck.search.view import View
from lemmacheck.terms.tree import conjuncts

_MOST_NESTED = 60


class Prover:
    def __init__(self) -> None:
        self.solver = SolverSearch()
        self._proved: dict[Goal, Proof] = {}
        self._failed_at: dict[Goal, int] = {}
        self._views: dict[Goal, View] = {}
        self._blocked_by: dict[Goal, Goal] = {}
        self._active: set[Goal] = set()

    def view(self, goal: Goal) -> View:
        if goal not in self._views:
            self._views[goal] = View(goal)
        return self._views[goal]

    def has_proved(self, goal: Goal) -> bool:
        return goal in self._proved

    def stuck_at(self, goal: Goal) -> Goal:
        """Follow the most promising plan that failed down to the goal that it left open."""
        seen = {goal}
        while (deeper := self._blocked_by.get(goal, goal)) not in seen and not self.has_proved(
            deeper
        ):
            goal = deeper
            seen.add(goal)
        return goal

    def plausible(self, goal: Goal) -> bool:
        return goal in self._proved or not self.view(goal).fails(goal.claim)

    def prove(self, goal: Goal, effort: int) -> Proof | None:
        """Effort 0 is one cheap call of the solver, 1 all its facts, and more adds tactics."""
        if goal in self._proved or self._failed_at.get(goal, -1) >= effort:
            return self._proved.get(goal)
        if goal in self._active or len(self._active) > _MOST_NESTED:
            return None
        check_time()
        proof = None
        self._active.add(goal)
        try:
            with suppress(RejectedError):
                proof = self._search(goal, effort)
        finally:
            self._active.discard(goal)
        if proof is None:
            self._failed_at[goal] = effort
        else:
            self._proved[goal] = proof
        return proof

    def _search(self, goal: Goal, effort: int) -> Proof | None:
        claim = goal.claim
        if proof := self.run(goal, apply("assumption"), effort):
            return proof
        if claim.op in ("and", "iff", "implies"):
            count = len(conjuncts(claim)) if claim.op == "and" else 1 + (claim.op == "iff")
            name = "introduce" if claim.op == "implies" else "both"
            return self.run(goal, apply(name, then=[FREE] * count), effort, screen=effort > 1)
        if not claim.free and (proof := self.run(goal, apply("evaluate"), effort)):
            return proof
        if proof := self.run(goal, apply("algebra", True), effort):
            return proof
        view = self.view(goal)
        if effort and not self.plausible(goal):
            return None
        if effort < 2 and (proof := self.solver.prove(view, 0)):
            return proof
        for reduction in REDUCTIONS if effort else ():
            with suppress(RejectedError):
                if plan := reduction(self, view):
                    return self.run(goal, plan, effort)
        for least_effort, tactic in TACTICS:
            if effort >= least_effort:
                with suppress(RejectedError):
                    for plan in tactic(self, view):
                        if proof := self.run(goal, plan, effort):
                            return proof
        return None

    def run(self, goal: Goal, plan: Plan, effort: int, screen: bool = True) -> Proof | None:
        check_time()
        leaves: list[Goal] = []
        try:
            finish = self._expand(goal, plan, effort, leaves)
        except RejectedError:
            return None
        if screen and not all(map(self.plausible, leaves)):
            return None
        proof = finish()
        if proof is None:
            self._blocked_by.setdefault(goal, next(g for g in leaves if not self.has_proved(g)))
        return proof

    def _expand(
        self, goal: Goal, plan: Plan, effort: int, leaves: list[Goal]
    ) -> Callable[[], Proof | None]:
        if isinstance(plan, Open):
            leaves.append(goal)
            allowed = max(min(effort - plan.cost, plan.ceiling), min(effort, 1, plan.ceiling))
            return lambda: self.prove(goal, allowed)
        if not isinstance(plan, Apply):
            return lambda: plan
        goals = premises(goal, plan.rule, *plan.arguments)
        children = [
            self._expand(subgoal, child, effort, leaves)
            for subgoal, child in zip(goals, plan.children, strict=True)
        ]

        def finish() -> Proof | None:
            proofs = []
            for child in children:
                if (proof := child()) is None:
                    return None
                proofs.append(proof)
            return Proof(plan.rule, plan.arguments, tuple(proofs))

        return finish
