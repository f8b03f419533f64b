"""A goal with operators goes to the pool of facts, which leaves scalar goals to the prover."""

from lemmacheck.kernel.proof import Goal, Proof
from lemmacheck.search.plans import Searcher


def from_facts(prover: Searcher, goal: Goal, effort: int) -> Proof | None:
    """It shares facts between its subgoals, so it runs whole, and takes no turns."""
    # The pool loads sympy, which most scalar goals and replays do without.
    from lemmacheck.search.operators.prove import prove_with_operators

    return prove_with_operators(goal, prover, effort)
