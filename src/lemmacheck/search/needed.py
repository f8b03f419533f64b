"""Finds which hypotheses a proof needs, by asking the kernel to accept it without each."""

from dataclasses import replace

from lemmacheck.kernel import judge
from lemmacheck.kernel.proof import Goal, Proof, RejectedError
from lemmacheck.kernel.rulebook import premises
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import Term, conjuncts


def needed_hypotheses(problem: Problem, proof: Proof) -> tuple[Term, ...]:
    """The later a hypothesis stands, the sooner it is given up. Declarations always stay."""
    kept = problem.assume
    waiting = [[h for h in problem.assume if h.op != "declare"]]
    while waiting:
        group = waiting.pop()
        fewer = tuple(h for h in kept if h not in group)
        if group and suffice(problem, proof, fewer):
            kept = fewer
        elif len(group) > 1:
            waiting += [group[: len(group) // 2], group[len(group) // 2 :]]
    return kept


def suffice(problem: Problem, proof: Proof, hypotheses: tuple[Term, ...]) -> bool:
    """Whether the proof stands on some of the hypotheses, with every declaration among them."""
    if any(h.op == "declare" and h not in hypotheses for h in problem.assume):
        return False
    return _stands(judge.main_goal(replace(problem, assume=hypotheses)), proof)


def _stands(goal: Goal, proof: Proof) -> bool:
    """A step that fails is passed over: it may only have given what is not missed."""
    arguments = proof.arguments
    if proof.rule in ("keep", "abstract") and isinstance(arguments[0], tuple):
        present = set(conjuncts(*goal.hypotheses))
        listed = conjuncts(*(term for term in arguments[0] if isinstance(term, Term)))
        arguments = (tuple(term for term in listed if term in present),)
    try:
        left = premises(goal, proof.rule, *arguments)
    except RejectedError:
        left = None
    if not proof.children:
        return left is not None and not left
    *first, last = proof.children
    if left is None or len(left) != len(proof.children) or not all(map(_stands, left, first)):
        return _stands(goal, last)
    return _stands(left[-1], last)
