"""The goals that a problem with operators stands for, and what they take on trust."""

from lemmacheck.kernel.proof import Goal
from lemmacheck.syntax.printer import show
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sorts import almost_surely, declared_sorts
from lemmacheck.terms.tree import FALSE, Term, conjunction, conjuncts, subterms


def _hypotheses(problem: Problem) -> tuple[Term, ...]:
    sorts = declared_sorts(problem.assume)
    stated = conjuncts(*(part for h in problem.assume for part in (*conditions(h), h)))
    return conjuncts(*(almost_surely(formula, sorts) for formula in stated))


def _core(condition: Term) -> Term:
    """A condition without the quantifiers and guards round it."""
    if condition.op == "implies":
        return _core(condition.args[1])
    wrapped = condition.op in ("surely", "all", "forall", "forall_real")
    return _core(condition.args[0]) if wrapped else condition


def _taken_finite(problem: Problem) -> list[Term]:
    """A finiteness that the claim itself states is never assumed, nor that of an integral."""
    if not problem.assume_finite:
        return []
    stated = set(subterms(problem.claim))
    return [
        condition
        for condition in conditions(problem.claim)
        if (core := _core(condition)).op == "finite"
        and core.args[0].op != "integral"
        and core not in stated
    ]


def main_goal(problem: Problem) -> Goal:
    sorts = declared_sorts(problem.assume)
    finite = _taken_finite(problem)
    needed = [condition for condition in conditions(problem.claim) if condition not in finite]
    hypotheses = conjuncts(*_hypotheses(problem), *(almost_surely(f, sorts) for f in finite))
    return Goal(hypotheses, conjunction(conjuncts(*needed, problem.claim)))


def contradiction_goal(problem: Problem) -> Goal:
    return Goal(_hypotheses(problem), FALSE)


def conventions(problem: Problem) -> tuple[str, ...]:
    """The finiteness that a proof may use although no hypothesis gives it."""
    given = set(_hypotheses(problem))
    taken = (_core(f).args[0] for f in _taken_finite(problem) if f not in given)
    return tuple(dict.fromkeys(f"{show(term)} is taken to be finite" for term in taken))
