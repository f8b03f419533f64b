"""Takes out of a proof the steps and hypotheses that it does not need, so that it replays sooner.

That takes many replays, which only a proof that ships repays. The kernel judges what is left.
"""

from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.kernel import judge
from lemmacheck.kernel.proof import Goal, Proof, RejectedError
from lemmacheck.kernel.rulebook import premises, replay
from lemmacheck.search.needed import needed_hypotheses
from lemmacheck.terms.problem import Problem

# These put every hypothesis in normal form.
_NORMALISING = ("algebra", "z3")


def trimmed(problem: Problem, proof: Proof) -> tuple[Proof, tuple[int, ...]]:
    """The proof, and the places of the problem's hypotheses that it needs."""
    shorter = _trimmed(judge.main_goal(problem), proof)
    # A row must cite the same theorems, whether its proof was found or shipped.
    if judge.judge_proof(problem, shorter).cites == judge.judge_proof(problem, proof).cites:
        proof = shorter
    needed = needed_hypotheses(problem, proof)
    return proof, tuple(place for place, h in enumerate(problem.assume) if h in needed)


def _proves(goal: Goal, proof: Proof) -> bool:
    try:
        return all(replay(goal, proof))
    except RejectedError:
        return False


def _fewest(goal: Goal, proof: Proof) -> Proof:
    """Of a step whose first argument lists hypotheses or facts. The longest go first."""
    for entry in sorted(proof.arguments[0], key=lambda entry: -len(repr(entry))):
        listed, *rest = proof.arguments
        fewer = tuple(other for other in listed if other is not entry)
        if _proves(goal, trial := replace(proof, arguments=(fewer, *rest))):
            proof = trial
    return proof


def _plainer(proof: Proof) -> Iterator[Proof]:
    """The step without the solver, or without taking roots and logarithms apart."""
    yield from (Proof("algebra", (split,)) for split in (False, True))
    if proof.rule == "z3":
        facts, _, *rest = proof.arguments
        yield replace(proof, arguments=(facts, False, *rest))


def _trimmed(goal: Goal, proof: Proof) -> Proof:
    if proof.rule in ("abstract", "keep", "z3"):
        proof = _fewest(goal, proof)
    if proof.rule in _NORMALISING:
        kept = _fewest(goal, Proof("keep", (goal.hypotheses,), (proof,)))
        needed = Goal(kept.arguments[0], goal.claim)
        proof = next((step for step in _plainer(proof) if _proves(needed, step)), proof)
        return proof if needed == goal else replace(kept, children=(proof,))
    left = premises(goal, proof.rule, *proof.arguments)
    children = tuple(map(_trimmed, left, proof.children))
    if children and _proves(goal, children[-1]):
        return children[-1]
    return replace(proof, children=children)
