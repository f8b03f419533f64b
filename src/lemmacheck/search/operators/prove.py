"""The entry point, and the order in which the methods are tried: the cheapest first."""

from contextlib import suppress
from functools import partial

from lemmacheck.kernel.proof import Goal, Proof, RejectedError
from lemmacheck.search.operators import (
    comparisons,
    integrals,
    linearity,
    orlicz,
    probability,
    sums,
    tactics,
    vectors,
)
from lemmacheck.search.operators.finiteness import show_finite
from lemmacheck.search.operators.pool import Joint, Pool, Single
from lemmacheck.search.operators.scope import Known, Level, Scope, Search, Shown
from lemmacheck.search.prover import Prover
from lemmacheck.terms.tree import BINDERS, Term, conjuncts, subterms

_BASIC: list[Single] = [linearity.definition, linearity.expansion, linearity.exchanged]
_BASIC_JOINT: list[Joint] = [sums.extremes]
_PLAIN: list[Single] = [*_BASIC, linearity.sign, integrals.evaluation, sums.as_exponential]
_PLAIN_JOINT: list[Joint] = [
    *_BASIC_JOINT,
    sums.one_term,
    sums.shifted,
    sums.aligned,
    vectors.projections,
    vectors.written_products,
    vectors.triangles,
]
_STAGES: list[tuple[list[Single], list[Joint]]] = [
    (
        [
            sums.closed_form,
            sums.double_sum,
            probability.layers,
            probability.independence,
            vectors.under_operator,
            orlicz.triangle,
            orlicz.moments,
        ],
        [integrals.aligned, sums.equal_arguments, sums.product_pairs, orlicz.monotonicity],
    ),
    (
        [comparisons.bounds, sums.integral_test, sums.product_bounds, probability.from_tails],
        [integrals.by_its_bound, sums.at_limits, probability.best_exponent, probability.in_the_limit, vectors.all_pairs],
    ),
]
_EVENTS: list[tuple[list[Single], list[Joint]]] = [
    ([], [probability.exclusions]),
    ([], [probability.markov]),
]
# These relate every two or three terms, so each runs once.
_LAST: list[tuple[list[Single], list[Joint]]] = [
    ([], [comparisons.cauchy_schwarz]),
    ([], [comparisons.jensen]),
    ([], [comparisons.monotonicity]),
    ([comparisons.chord], [vectors.gram]),
    ([probability.moments], [probability.markov]),
]
_FIRST_TACTICS = [tactics.coordinates, partial(tactics.pointwise, level=Level.PLAIN)]
_EARLY_TACTICS = [tactics.pointwise, tactics.union]
_LATE_TACTICS = [
    tactics.tangent,
    tactics.potential,
    tactics.with_hypotheses,
    tactics.induction,
    tactics.logarithms,
    orlicz.by_definition,
    tactics.vanishing,
    tactics.both_ways,
    tactics.degenerate,
]


def prove_with_operators(goal: Goal, prover: Prover, effort: int) -> Proof | None:
    """The effort, from 1 to 3, is how hard the scalar prover tries on the goals that it is left."""
    formulas = (*goal.hypotheses, goal.claim)
    names = goal.names | {part.name for part in subterms(*formulas) if part.op in BINDERS}
    search = Search(prover, effort, _strategy, goal.names, set(names))
    scope = Scope(search, None, [*map(Known, conjuncts(*goal.hypotheses))], None)
    for part in conjuncts(goal.claim):
        if found := orlicz.bound_in(scope, part):
            search.norm_bounds.setdefault(scope.algebra.canonical(found[0]), []).append(found[1])
    shown = scope.closed(scope.show(goal.claim, Level.FULL))
    return shown and shown.proof


def _strategy(scope: Scope, claim: Term, level: Level) -> Shown | None:
    with suppress(RejectedError, ValueError):
        if claim.op == "finite":
            return show_finite(scope, claim)
        if claim.op == "or" and all(part.op == "finite" for part in claim.args):
            facts = [fact for part in claim.args for fact in [scope.lookup(part)] if fact]
            return scope.scalar(claim, facts, 0) if facts else None
        return _by_facts(Pool(scope, claim), level)
    return None


def _by_facts(pool: Pool, level: Level) -> Shown | None:
    effort = pool.scope.search.effort
    pool.saturate(_BASIC, _BASIC_JOINT, wide=False)
    if shown := pool.decide(0):
        return shown
    if level is Level.QUICK:
        pool.saturate([*_BASIC, linearity.sign], _BASIC_JOINT, wide=False)
        return pool.decide(min(effort - 1, 1))
    for wide in (False, True):
        pool.saturate(_PLAIN, _PLAIN_JOINT, wide)
        if shown := pool.decide(1):
            return shown
    heavy = [t for t in pool.claimed if t.op not in ("ind", "index") and not pool.scope.is_inside(t)]
    if level is Level.FULL and (heavy or not pool.scope.is_pointwise) and (shown := _by_all_means(pool)):
        return shown
    return pool.decide(effort + (level is Level.FULL) + (effort > 2))


def _by_all_means(pool: Pool) -> Shown | None:
    singles, joints = [*_PLAIN], [*_PLAIN_JOINT]
    if shown := _first(pool, _FIRST_TACTICS):
        return shown
    rich = pool.copy()
    for more_singles, more_joints in _STAGES:
        singles += more_singles
        joints += more_joints
        rich.saturate(singles, joints, wide=True)
        if shown := rich.decide(1):
            return shown
    for once in [*_EVENTS, None, *_LAST]:
        if once is None:
            if shown := _first(pool, _EARLY_TACTICS):
                return shown
            continue
        before = len(rich.facts)
        rich.extend(*once)
        if len(rich.facts) > before:
            rich.saturate(singles, joints, wide=True)
            if shown := rich.decide(1):
                return shown
    late = [tactics.tangent] if pool.scope.is_pointwise else _LATE_TACTICS
    return _first(pool, late) or rich.decide(pool.scope.search.effort + 1)


def _first(pool: Pool, methods: list) -> Shown | None:
    for method in methods:
        with suppress(RejectedError, ValueError):
            if shown := method(pool):
                return shown
    return None
