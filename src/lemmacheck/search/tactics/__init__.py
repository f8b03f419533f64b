"""The tactics, one a file, in the order in which they are tried: the cheap and the sure first.

A reduction loses nothing, so the prover commits to it. The tactics run side by side.
"""

from collections.abc import Callable
from typing import NamedTuple

from lemmacheck.search.plans import UNLIMITED, Plan, Searcher, Tactic
from lemmacheck.search.tactics import (
    analytic,
    both_sides,
    calculus,
    case_splits,
    congruence,
    equations,
    factors,
    focus,
    polynomials,
    signs,
    solver,
    special,
    subdivision,
    variables,
)
from lemmacheck.search.view import View

REDUCTIONS: tuple[Callable[[Searcher, View], Plan | None], ...] = (
    polynomials.normalised,
    equations.eliminate,
    signs.establish,
    focus.tidy,
)


class Entry(NamedTuple):
    """`delay`: the work that rivals get first. `weight`: how much its own work counts."""

    tactic: Tactic
    delay: float
    weight: float = 1
    cost: float = 0.2
    least_effort: int = UNLIMITED


SCHEDULE = (
    Entry(focus.project, 0, 0.005, least_effort=1),
    Entry(solver.at_level(0), 1, least_effort=0),
    Entry(special.recurrences, 1, 0.01, cost=0),
    Entry(factors.separately, 1, 0.05),
    Entry(case_splits.at_zero, 1, 0.01),
    Entry(variables.fewer, 1, 0.03, cost=1),
    Entry(both_sides.squares_of_products, 1, 0.05),
    Entry(congruence.peel, 1, 0.1),
    Entry(congruence.from_a_bound, 1, 0.03, cost=0),
    Entry(both_sides.logs_of_hypotheses, 2, 0.2),
    Entry(both_sides.logs, 2, 0.1),
    Entry(calculus.to_threshold, 2, 0.15, cost=1),
    Entry(polynomials.by_differences, 2, 0.01, cost=0),
    Entry(special.known_bounds, 3, 0.3, cost=0),
    Entry(special.as_factorials, 3, 0.2, cost=0),
    Entry(special.induction, 3, 0.3, cost=0),
    Entry(solver.at_level(1), 3, least_effort=1),
    Entry(equations.identity, 3, least_effort=1),
    Entry(equations.two_inequalities, 3, 0.3),
    Entry(focus.without_rounding, 1, 0.1),
    Entry(variables.generalise, 3, 0.7, cost=1),
    Entry(subdivision.cover(1), 4, cost=1),
    Entry(calculus.slopes, 4, 0.3, cost=3),
    Entry(calculus.between_ends, 8, cost=1),
    Entry(case_splits.kinks, 8, 0.5),
    Entry(variables.simpler, 10, cost=1),
    Entry(variables.reciprocal, 10, 0.7, cost=1),
    Entry(analytic.taylor_models, 12, cost=0),
    Entry(analytic.from_a_limit, 12, 0.5, cost=0),
    Entry(polynomials.as_squares, 12, 0.01, cost=0),
    Entry(case_splits.small_integers, 14),
    Entry(solver.at_level(2), 18),
    Entry(both_sides.squares, 20, 2),
    Entry(subdivision.cover(2), 28, cost=12),
    Entry(subdivision.regions, 30, 1.5),
    Entry(focus.contrapositive, 30),
    Entry(solver.at_level(3), 80),
)
