"""The check of a counterexample to a scalar problem, on the problem as it was written."""

from collections.abc import Mapping

from lemmacheck.kernel.closed import is_defined, truth, value_text
from lemmacheck.kernel.identities import TRIGONOMETRY
from lemmacheck.kernel.proof import RejectedError, require
from lemmacheck.kernel.verdict import Judgement, Verdict
from lemmacheck.syntax.printer import show
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import PROPOSITIONS, RELATIONS, Term, conjuncts, substitute, subterms


def verdict_at(problem: Problem, point: Mapping[str, Term]) -> tuple[Verdict, Term] | None:
    """What the point shows, if anything, and the part of the claim or the condition that fails."""
    require(problem.scalar, "the problem is not scalar")
    require(set(point) == set(problem.names), "the witness must give each name a value")
    for value in point.values():
        real = value.scalar and not value.free and value.op not in PROPOSITIONS
        require(real and is_defined(value), "a value of the witness is no real number")
    for hypothesis in problem.assume:
        there = substitute(hypothesis, point)
        if not (is_defined(there) and truth(there)):
            return None
    for condition in conditions(problem.claim):
        held = truth(substitute(condition, point))
        if not held:
            return None if held is None else (Verdict.UNDEFINED, condition)
    for part in conjuncts(problem.claim):
        if truth(substitute(part, point)) is False:
            return Verdict.REFUTED, part
    return None


def judge_point(problem: Problem, point: Mapping[str, Term]) -> Judgement:
    """`refuted` or `undefined`. Raises RejectedError if the point shows neither."""
    found = verdict_at(problem, point)
    if found is None:
        raise RejectedError("the point is not shown to be a counterexample")
    verdict, failing = found
    witness = {name: show(point[name]) for name in problem.names}
    place = ", ".join(f"{name} = {value}" for name, value in witness.items())
    lead = f"at {place}: " if place else ""
    sides = None
    if verdict is Verdict.UNDEFINED:
        message = f"{lead}a side has no real value, as it needs {show(failing)}"
    elif failing.op in RELATIONS:
        sides = _sides(substitute(failing, point))
        which = "" if failing is problem.claim else f"in {show(failing)}, "
        message = f"{lead}{which}the left side is {sides[0]} and the right side is {sides[1]}"
    else:
        message = f"{lead}{show(failing)} is false"
    angles = any(part.op in TRIGONOMETRY for part in subterms(*problem.assume, problem.claim))
    trusts = ("arb", "flint", "sympy") if angles else ("arb", "flint")
    return Judgement(verdict, trusts, message, witness, dict(point), sides)


def _sides(relation: Term) -> tuple[str, str]:
    """With enough digits to tell them apart, where they differ."""
    equal = truth(Term("eq", relation.args))
    for digits in (12, 24, 48, 96):
        left, right = (value_text(side, digits) for side in relation.args)
        if equal or _differ(relation, digits):
            break
    return left, right


def _differ(relation: Term, digits: int) -> bool:
    left, right = relation.args
    gap = Term("abs", (left - right,)) * 10 ** (digits - 2)
    return truth(Term("gt", (gap, Term("abs", (left,))))) is not False
