"""Best-first proof search.

A goal keeps several attempts open, each a tactic's plan. Each turn goes to the attempt that has
had the least work for its weight, so no one tactic uses up the time, and a later call goes on
where the last stopped. Every goal that a plan leaves is first tried at sample points, so little
goes into proving what is false. Work is counted, not timed: a slow machine takes the same path.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from lemmacheck.kernel.proof import Goal, Proof, RejectedError
from lemmacheck.kernel.rulebook import premises
from lemmacheck.search.budget import spend
from lemmacheck.search.plans import OPEN, UNLIMITED, Apply, Open, Plan, apply
from lemmacheck.search.tactics import REDUCTIONS, SCHEDULE, Entry
from lemmacheck.search.tactics.pool import from_facts
from lemmacheck.search.tactics.solver import SolverSearch
from lemmacheck.search.view import View
from lemmacheck.terms.tree import conjuncts

_DEEPEST = 80
_WORK_AT_EFFORT_2 = 40


@dataclass(eq=False)
class _Attempt:
    leaves: list["_Node"]
    assemble: Callable[[], Proof]
    weight: float
    start: float
    spent: float = 0

    @property
    def priority(self) -> float:
        return self.start + self.spent * self.weight

    def blocker(self) -> "_Node | None":
        """A leaf that has failed, else the first that is open."""
        unproved = [leaf for leaf in self.leaves if leaf.proof is None]
        return next((leaf for leaf in unproved if leaf.failed), unproved[0] if unproved else None)


class _Node:
    def __init__(self, goal: Goal, ceiling: int) -> None:
        self.goal, self.ceiling = goal, ceiling
        self.proof: Proof | None = None
        self.failed = self.started = self.busy = False
        self.spent = 0.0
        self.attempts: list[_Attempt] = []
        self.first: _Attempt | None = None
        self.waiting: list[Entry] = []


def _bulk(goal: Goal) -> int:
    return goal.claim.size + sum(hypothesis.size for hypothesis in goal.hypotheses)


class Prover:
    def __init__(self) -> None:
        self.solver = SolverSearch()
        self._turns = 0.0
        self._nodes: dict[tuple[Goal, int], _Node] = {}
        self._proved: dict[Goal, Proof] = {}
        self._views: dict[Goal, View] = {}

    def view(self, goal: Goal) -> View:
        if goal not in self._views:
            self._views[goal] = View(goal)
        return self._views[goal]

    def by_solver(self, view: View, level: int) -> Proof | None:
        return self.solver.prove(view, level)

    def has_proved(self, goal: Goal) -> bool:
        return goal in self._proved

    def plausible(self, goal: Goal) -> bool:
        return goal in self._proved or not self.view(goal).fails(goal.claim)

    def prove(self, goal: Goal, effort: int) -> Proof | None:
        """Effort 0 is one cheap call of the solver, 1 all its facts; each more doubles the work."""
        if not goal.scalar:
            return from_facts(self, goal, effort)
        node = self._node(goal, min(effort, UNLIMITED))
        allowed = _WORK_AT_EFFORT_2 * 2 ** (effort - 2) if effort >= UNLIMITED else float("inf")
        while not (node.proof or node.failed or node.busy) and node.spent < allowed:
            self._advance(node, 0)
        return node.proof

    def run(self, goal: Goal, plan: Plan, effort: int) -> Proof | None:
        """Carry out one plan."""
        attempt = self._attempt(goal, plan, min(effort, UNLIMITED), 1, 0)
        if attempt and all(
            self.prove(n.goal, n.ceiling if n.ceiling < UNLIMITED else effort)
            for n in attempt.leaves
        ):
            return attempt.assemble()
        return None

    def stuck_at(self, goal: Goal) -> Goal:
        """Follow the attempts that were tried first down to a goal that stayed open."""
        node, seen = self._node(goal, UNLIMITED), set[_Node]()
        while node not in seen and node.first and len(seen) < 8:
            seen.add(node)
            node = node.first.blocker() or node
        return node.goal

    def _node(self, goal: Goal, ceiling: int) -> _Node:
        node = self._nodes.setdefault((goal, ceiling), _Node(goal, ceiling))
        node.proof = self._proved.get(goal)
        return node

    def _advance(self, node: _Node, depth: int) -> None:
        spend(0.02)
        before = self._turns + self.solver.work
        node.busy = True
        try:
            self._turn(node, depth)
        finally:
            node.busy = False
            node.spent += self._turns + self.solver.work - before
        if node.proof is not None:
            self._proved[node.goal] = node.proof
        node.failed = node.proof is None and not node.attempts and not node.waiting

    def _turn(self, node: _Node, depth: int) -> None:
        best = min(node.attempts, key=lambda attempt: attempt.priority, default=None)
        if not node.started:
            self._turns += 0.3 + node.goal.claim.size / 200
            with suppress(RejectedError):
                self._start(node)
            node.started = True
        elif best is None or (node.waiting and node.waiting[0].delay <= best.priority):
            self._turns += 0.1 + node.waiting[0].cost * (1 + node.goal.claim.size / 100)
            with suppress(RejectedError):
                self._open(node, node.waiting[0])
            del node.waiting[0]
        elif (leaf := best.blocker()) is None:
            node.proof = best.assemble()
        elif leaf.failed or leaf.busy or depth > _DEEPEST:
            node.attempts.remove(best)
        else:
            before = leaf.spent
            self._advance(leaf, depth + 1)
            best.spent += leaf.spent - before
            if leaf.proof is not None:
                # A plan that has come this far deserves to be finished.
                best.spent *= 0.3 if leaf.spent > 3 else 1
            if best.blocker() is None:
                node.proof = best.assemble()

    def _start(self, node: _Node) -> None:
        goal = node.goal
        spend(0.2 + _bulk(goal) / 80)
        for plan in self._routine_plans(node):
            if attempt := self._attempt(goal, plan, node.ceiling, 1, 0, screen=False):
                node.attempts, node.first = [attempt], attempt
                node.proof = None if attempt.leaves else attempt.assemble()
                return
        if not node.ceiling or self.plausible(goal):
            node.waiting = [entry for entry in SCHEDULE if entry.least_effort <= node.ceiling]

    def _routine_plans(self, node: _Node) -> Iterator[Plan]:
        """Steps that lose nothing: the first that applies is the only one tried."""
        claim = node.goal.claim
        yield apply("assumption")
        if claim.op in ("and", "iff"):
            yield apply("both", then=[OPEN] * (len(conjuncts(claim)) if claim.op == "and" else 2))
        if claim.op == "implies":
            yield apply("introduce", then=[OPEN])
        if not claim.free:
            yield apply("evaluate")
        yield apply("algebra", True)
        if node.ceiling == 1 and (proof := self.solver.prove(self.view(node.goal), 0)):
            yield proof
        for reduction in REDUCTIONS if node.ceiling and self.plausible(node.goal) else ():
            with suppress(RejectedError):
                if plan := reduction(self, self.view(node.goal)):
                    yield plan

    def _open(self, node: _Node, entry: Entry) -> None:
        spend(0.2 + entry.cost * (6 + node.goal.claim.size / 8))
        rank = 0
        for plan in entry.tactic(self, self.view(node.goal)):
            weight, start = entry.weight + 0.6 * rank, entry.delay + 4 * rank
            if attempt := self._attempt(node.goal, plan, node.ceiling, weight, start):
                if not attempt.leaves:
                    node.proof = attempt.assemble()
                    return
                node.attempts.append(attempt)
                node.first = node.first or attempt
                rank += 1

    def _attempt(
        self, goal: Goal, plan: Plan, ceiling: int, weight: float, start: float, screen: bool = True
    ) -> _Attempt | None:
        spend(0.3 + _bulk(goal) / 80)
        leaves: list[_Node] = []
        try:
            assemble = self._expand(goal, plan, ceiling, leaves)
        except RejectedError:
            return None
        if screen and not all(self.plausible(leaf.goal) for leaf in reversed(leaves)):
            return None
        return _Attempt(leaves, assemble, weight, start)

    def _expand(
        self, goal: Goal, plan: Plan, ceiling: int, leaves: list[_Node]
    ) -> Callable[[], Proof]:
        if isinstance(plan, Open):
            leaves.append(self._node(goal, min(ceiling, plan.ceiling)))
            return partial(self._proved.__getitem__, goal)
        if not isinstance(plan, Apply):
            return lambda: plan
        goals = premises(goal, plan.rule, *plan.arguments)
        children = [
            self._expand(subgoal, child, ceiling, leaves)
            for subgoal, child in zip(goals, plan.children, strict=True)
        ]
        return lambda: Proof(plan.rule, plan.arguments, tuple(child() for child in children))
