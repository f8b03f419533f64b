"""Claims with O, Omega, Theta or o: a constant that serves, or a family that outgrows them all."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from lemmacheck.kernel import judge
from lemmacheck.kernel.asymptotics.families import FIRST, judge_family, obligations
from lemmacheck.kernel.asymptotics.orders import (
    ORDERS,
    chosen_side,
    constant_of,
    has_orders,
    occurrences,
    with_values,
)
from lemmacheck.kernel.closed import is_defined, truth
from lemmacheck.kernel.proof import Goal, Proof, RejectedError
from lemmacheck.kernel.rulebook import premises
from lemmacheck.kernel.verdict import Judgement
from lemmacheck.search.budget import spend, work_left, work_limit
from lemmacheck.search.plans import Searcher
from lemmacheck.search.solving import isolate
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import ZERO, Term, call, conjuncts, fresh_name, number, substitute, var

_CONSTANTS = ((10, 1), (1000, 1), (1000, 3), (10**9, 1))
_FIXED = tuple(number(Fraction(text)) for text in ("10", "1/10", "1", "2", "1/2", "0"))
_MOST_POINTS = 300


def _favourable(term: Term, large: bool, constant: Term) -> Iterator[Term]:
    """For each order in a side, the value that makes that side as large, or as small, as can be."""
    if term.op in ORDERS:
        size = term.args[0]
        widest = constant * call("abs", size)
        low = -widest if term.op == "big_o" else call("abs", size) / constant
        yield widest if large else low
    elif has_orders(term):
        for place, arg in enumerate(term.args):
            flips = term.op == "neg" or (term.op == "div" and place == 1)
            yield from _favourable(arg, large != flips, constant)


def _values(relation: Term, constant: Term) -> list[Term]:
    side = chosen_side(relation)
    own, other = relation.args[side], relation.args[1 - side]
    orders, large = list(occurrences(own)), (relation.op in ("le", "lt")) == (side == 1)
    exact = relation.op == "eq" or any(
        o.op in ("little_o", "big_omega") for o in orders if large or o.op == "little_o"
    )
    if not exact:
        return list(_favourable(own, large, constant))
    hole = var(fresh_name("w", relation.free))
    rest = [
        ZERO if order.op in ("big_o", "little_o") else call("abs", order.args[0])
        for order in orders[1:]
    ]
    solved = isolate(with_values(own, iter([hole, *rest])), other, hole.name)
    return [solved[0], *rest] if solved else []


def prove_orders(goal: Goal, prover: Searcher, effort: int) -> Proof | None:
    """The claim is sealed."""
    relations = [part for part in conjuncts(goal.claim.args[0]) if has_orders(part)]
    tried = set()
    for factor, power in ((1, 1), *_CONSTANTS):
        with suppress(RejectedError, ValueError, KeyError), work_limit(work_left() / 2):
            constant = constant_of(goal.claim, factor, power)
            values = tuple(value for part in relations for value in _values(part, constant))
            if factor == 1:
                # Many hold with no constant at all, and sample points soon show the others.
                values = tuple(order.args[0] for order in occurrences(goal.claim.args[0]))
            (rest,) = premises(goal, "with_constant", values, factor, power)
            if rest in tried or not (prover.plausible(rest) if rest.scalar else factor > 1):
                continue
            tried.add(rest)
            if proof := prover.prove(rest, effort):
                return Proof("with_constant", (values, factor, power), (proof,))
    return None


def _paths(problem: Problem, s: Term) -> Iterator[dict[str, Term]]:
    """One name grows, or if it cannot then it tends to 0. Those of the order come first."""
    sized = problem.claim.args[1].free
    for name in sorted(problem.claim.free, key=lambda name: (name not in sized, name)):
        others = [other for other in problem.names if other != name]
        points = islice(product(_FIXED, repeat=len(others)), _MOST_POINTS)
        fixed = [dict(zip(others, point, strict=True)) for point in points]
        paths = (point | {name: moving} for moving in (s, 1 / s) for point in fixed)
        yield from islice((path for path in paths if _meets(problem, path, s)), 1)


def _meets(problem: Problem, path: dict[str, Term], s: Term) -> bool:
    spend(0.2 * len(problem.assume))
    there = (substitute(h, path) for h in problem.assume)
    cases = (substitute(h, {s.name: number(size)}) for h in there for size in (FIRST, FIRST**9))
    return all(is_defined(case) and truth(case) for case in cases)


def refute_order(problem: Problem, prover: Searcher) -> Judgement | None:
    if problem.claim.args[1:] == () or not all(h.scalar for h in problem.assume):
        return None
    s = var(fresh_name("s", problem.names))
    for path, below in product(_paths(problem, s), (False, True)):
        with suppress(RejectedError), work_limit(work_left() / 3):
            proofs: list[Proof] = []
            for goal in map(judge.main_goal, obligations(problem, path, s.name, below)[::-1]):
                if not (proof := prover.prove(goal, 3)):
                    break
                proofs.insert(0, proof)
            else:
                return judge_family(problem, path, s.name, below, proofs)
    return None
