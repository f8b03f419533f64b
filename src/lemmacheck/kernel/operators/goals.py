"""The goals that a problem with operators stands for, and what they take on trust."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from lemmacheck.kernel.asymptotics import orders
from lemmacheck.kernel.operators.linear import MEANS_EXIST
from lemmacheck.kernel.proof import Goal, rule
from lemmacheck.syntax.printer import show
from lemmacheck.terms.definedness import conditions, finiteness
from lemmacheck.terms.definitions import expanded, separately
from lemmacheck.terms.inference import shared_kinds
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sizes import is_general, sized
from lemmacheck.terms.sorts import Sorts, almost_surely, declared_sorts
from lemmacheck.terms.tree import FALSE, Term, conjunction, conjuncts, core_of, operators_in
from lemmacheck.theory.table import OPERATORS


def _in_primitives(problem: Problem, formulas: Iterable[Term]) -> tuple[Term, ...]:
    if not is_general(problem):
        return conjuncts(*formulas)
    sorts = declared_sorts(problem.assume)
    return conjuncts(*(_primitive(part, sorts) for part in conjuncts(*formulas)))


def _primitive(formula: Term, sorts: Sorts) -> Term:
    """Under the sorts of its own names alone, so that other problems share the work."""
    if formula.op == "declare":
        return formula
    return expanded(formula, shared_kinds({n: sorts[n] for n in sorts if n in formula.free}))


def _hypotheses(problem: Problem, presumed: Iterable[Term] = ()) -> tuple[Term, ...]:
    sorts = declared_sorts(problem.assume)
    assume = orders.sealed(problem)[0] if _has_orders(problem) else problem.assume
    stated = (part for h in assume for part in (*conditions(h), h))
    formulas = _in_primitives(problem, [*stated, *presumed])
    if is_general(problem):
        formulas = tuple(part for formula in formulas for part in separately(formula))
    return conjuncts(*(almost_surely(formula, sorts) for formula in formulas))


def _presumed(problem: Problem) -> tuple[Term, ...]:
    return finiteness(problem.claim) if problem.assume_finite else ()


@lru_cache(maxsize=16)
def main_goal(problem: Problem) -> Goal:
    problem = sized(problem)
    presumed = _presumed(problem)
    if orders.has_orders(problem.claim):
        return Goal(_hypotheses(problem, presumed), orders.sealed(problem)[1])
    needed = [condition for condition in conditions(problem.claim) if condition not in presumed]
    claim = conjunction(_in_primitives(problem, [*needed, problem.claim]))
    spoken = "finite" in operators_in(problem.claim)
    granted = [MEANS_EXIST] if problem.all_finite and not spoken else []
    return Goal((*_hypotheses(problem, presumed), *granted), claim)


def _has_orders(problem: Problem) -> bool:
    return orders.has_orders(*problem.assume, problem.claim)


@rule("Take {0} for the orders, with a constant that is a multiple of {1}.", scalar_only=False)
def with_constant(goal: Goal, values: tuple[Term, ...], factor: int, power: int) -> list[Goal]:
    claim = orders.unsealed(goal.claim, values, orders.constant_of(goal.claim, factor, power))
    parts = _in_primitives(Problem(goal.hypotheses, claim), [*conditions(claim), claim])
    return [goal.showing(conjunction(parts))]


def contradiction_goal(problem: Problem) -> Goal:
    return Goal(_hypotheses(_without_claimed_orders(sized(problem))), FALSE)


def _without_claimed_orders(problem: Problem) -> Problem:
    return replace(problem, claim=FALSE) if orders.has_orders(problem.claim) else problem


def conventions(problem: Problem) -> tuple[str, ...]:
    """What a proof may use although no hypothesis gives it."""
    given = {part for h in conjuncts(*problem.assume) for part in (*conditions(h), h)}
    taken = (core_of(f) for f in _presumed(problem) if f not in given)
    ops = operators_in(problem.claim)
    meanings = (words for op, words in orders.MEANINGS.items() if op in ops)
    return tuple(dict.fromkeys([*map(_in_words, taken), *meanings]))


def _in_words(condition: Term) -> str:
    word = "finite" if condition.op == "finite" else OPERATORS[condition.op].phrases[0]
    return f"{show(condition.args[0])} is taken to be {word}"
