"""The tactics, one a file, in the order in which they are tried: the cheap and the sure first.

A reduction loses nothing, so the prover commits to it. A tactic is tried from its least effort on.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from lemmacheck.search.plans import Plan, Tactic
from lemmacheck.search.tactics import (
    both_sides,
    calculus,
    case_splits,
    equations,
    factors,
    focus,
    signs,
    solver,
    subdivision,
    variables,
)

if TYPE_CHECKING:
    from lemmacheck.search.prover import Prover
    from lemmacheck.search.view import View

REDUCTIONS: tuple[Callable[["Prover", "View"], Plan | None], ...] = (
    equations.eliminate,
    signs.establish,
    focus.tidy,
)
TACTICS: tuple[tuple[int, Tactic], ...] = (
    (1, solver.at_level(0)),
    (1, focus.project),
    (1, solver.at_level(1)),
    (1, equations.identity),
    (2, equations.two_inequalities),
    (2, factors.separately),
    (2, variables.generalise),
    (2, variables.fewer),
    (2, case_splits.at_zero),
    (2, both_sides.logs_of_hypotheses),
    (2, both_sides.logs),
    (2, subdivision.cover(1)),
    (2, calculus.slopes),
    (2, calculus.between_ends),
    (2, case_splits.kinks),
    (2, both_sides.squares),
    (3, solver.at_level(2)),
    (3, case_splits.small_integers),
    (3, subdivision.cover(2)),
    (3, subdivision.regions),
    (3, variables.reciprocal),
    (3, focus.contrapositive),
    (5, solver.at_level(3)),
)
