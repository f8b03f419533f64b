"""The entry point, and the order in which the methods are tried: the cheapest first."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeAlias

from lemmacheck.kernel.asymptotics.orders import SEALED
from lemmacheck.kernel.proof import Goal, Proof, RejectedError
from lemmacheck.search.limits import is_analytic, prove_with_limits
from lemmacheck.search.operators import (
    chernoff,
    comparisons,
    concentration,
    conditioning,
    discrete,
    equations,
    independence,
    integrals,
    lemmas,
    linearity,
    orlicz,
    probability,
    realignment,
    relaxations,
    substitutions,
    sums,
    suprema,
    tactics,
    tails,
    tangents,
    vectors,
)
from lemmacheck.search.operators.finiteness import show_finite
from lemmacheck.search.operators.pool import Joint, Pool, Single
from lemmacheck.search.operators.scope import Known, Level, OutOfQuestions, Scope, Search, Shown
from lemmacheck.search.orders import prove_orders
from lemmacheck.search.plans import ORDINARY, Searcher
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sizes import is_general
from lemmacheck.terms.tree import BINDERS, Term, conjuncts, subterms
from lemmacheck.theory.table import OPERATORS

_QUESTIONS = 400
Tactic: TypeAlias = Callable[[Pool], Shown | None]


class Sources(NamedTuple):
    """Kinds of fact. Lasting ones go on applying to the terms that later facts bring in."""

    singles: Sequence[Single] = ()
    joints: Sequence[Joint] = ()
    lasting: bool = True
    wide: bool = True


_DEFINITIONS = Sources(
    [linearity.definition],
    [sums.extremes, vectors.gradients, lemmas.eager, equations.rewritten, conditioning.by_parts],
    wide=False,
)
_LEMMAS = Sources(
    [suprema.at_critical_points], [lemmas.costly, conditioning.shannon, conditioning.same_laws]
)
_LINEARITY = Sources(
    [linearity.expansion, linearity.exchanged, vectors.inside_operator], wide=False
)
_SIGNS = Sources([linearity.sign], wide=False)
_ROUTINE = Sources(
    [integrals.evaluation, sums.as_exponential, sums.at_one_index],
    [
        vectors.linear_parts,
        sums.one_term,
        sums.shifted,
        sums.aligned,
        vectors.projections,
        vectors.written_products,
    ],
    wide=False,
)
_QUICK = [_DEFINITIONS, _LINEARITY, _SIGNS]
_PAIRS = Sources(joints=[vectors.triangles, probability.inclusions, probability.partitions])
_BOUNDS = Sources(joints=[comparisons.bounds], lasting=False)
_ENDS = Sources(joints=[sums.ends], lasting=False)
_PLAIN = [*_QUICK, _ROUTINE, _PAIRS, _ENDS]
_VALUES = Sources(
    [
        sums.closed_form,
        sums.double_sum,
        tails.layers,
        independence.means,
        vectors.under_operator,
        orlicz.triangle,
        orlicz.moments,
    ],
    [integrals.aligned, sums.equal_arguments, sums.product_pairs, orlicz.monotonicity],
)
_ESTIMATES = Sources(
    [sums.integral_test, sums.product_bounds, tails.from_tails, integrals.under_tangent],
    [
        integrals.by_its_bound,
        sums.at_limits,
        sums.diagonals,
        probability.best_exponent,
        probability.in_the_limit,
        vectors.all_pairs,
    ],
)
_INSIDE: list[Sources | Tactic] = [
    suprema.alike,
    _DEFINITIONS,
    Sources(joints=[suprema.linear], wide=False),
    Sources(joints=[vectors.squared_sum], lasting=False, wide=False),
    conditioning.conditioned,
    equations.restated,
    suprema.memberwise,
    concentration.first,
    tactics.potential,
    partial(tangents.pointwise, level=Level.PLAIN),
    substitutions.fundamental,
    substitutions.substituted,
    tangents.distributed,
    realignment.realigned,
    realignment.telescoped,
    tactics.peeled,
    tactics.coordinates,
    _LINEARITY,
    _SIGNS,
    _ROUTINE,
    _PAIRS,
    _VALUES,
    Sources(joints=[sums.interchanged], lasting=False),
    _LEMMAS,
    conditioning.tower,
    _BOUNDS,
    _BOUNDS,
    _ESTIMATES,
    Sources(joints=[comparisons.bounds]),
    _ENDS,
    Sources(joints=[probability.exclusions], lasting=False),
    Sources(joints=[probability.markov], lasting=False),
    tactics.isolated,
    tangents.pointwise,
    tactics.union,
    tactics.cauchy_schwarz,
    Sources(joints=[comparisons.jensen], lasting=False),
    tangents.tangent,
]
# These apply to few claims, and the general methods would spend long on those.
_SPECIAL: list[Tactic] = [
    chernoff.of_compounds,
    concentration.by_name,
    tactics.recurrence,
    relaxations.restated,
]
_FULL: list[Sources | Tactic] = [
    tactics.as_it_stands,
    *_INSIDE[: _INSIDE.index(_BOUNDS) + 1],
    tactics.termwise,
    *_SPECIAL,
    *_INSIDE[_INSIDE.index(_BOUNDS) + 1 :],
    tangents.with_hypotheses,
    tactics.logarithms,
    orlicz.by_definition,
    Sources(joints=[comparisons.monotonicity], lasting=False),
    Sources([comparisons.chord], [vectors.gram], lasting=False),
    Sources([probability.moments], [probability.markov], lasting=False),
    Sources([orlicz.second_moment, tails.from_capped_tails], [discrete.by_values], lasting=False),
    chernoff.by_moments,
    Sources([concentration.moments], lasting=False),
    relaxations.second_moment,
    relaxations.relaxed,
    tactics.induction,
    tactics.vanishing,
    tactics.both_ways,
    tactics.degenerate,
]


def prove_with_operators(goal: Goal, prover: Searcher, effort: int) -> Proof | None:
    """Each effort beyond the ordinary lets the prover try harder on the scalar goals left."""
    if goal.claim.op == "premise" and goal.claim.value == SEALED:
        return prove_orders(goal, prover, effort)
    pooled = partial(_prove, prover=prover, effort=1 + max(effort - ORDINARY, 0))
    if is_analytic(*goal.hypotheses, goal.claim):
        return prove_with_limits(goal, prover, pooled)
    return pooled(goal)


def _prove(goal: Goal, prover: Searcher, effort: int) -> Proof | None:
    formulas = (*goal.hypotheses, goal.claim)
    names = goal.names | {part.name for part in subterms(*formulas) if part.op in BINDERS}
    general = is_general(Problem(goal.hypotheses, goal.claim))
    search = Search(
        prover,
        effort,
        _strategy,
        goal.names,
        set(names),
        _QUESTIONS * effort**2,
        general,
        goal.claim,
        frozenset(part.op for part in subterms(*formulas)),
    )
    scope = Scope(search, None, [*map(Known, conjuncts(*goal.hypotheses))], None)
    for part in conjuncts(goal.claim):
        if found := orlicz.bound_in(scope, part):
            search.norm_bounds.setdefault(scope.algebra.canonical(found[0]), []).append(found[1])
    with suppress(OutOfQuestions):
        signs = tactics.implied_signs(scope)
        inner = scope.knowing(signs) if signs else scope
        shown = inner.show(goal.claim, Level.FULL)
        if shown := scope.closed(inner.closed(shown) if signs else shown):
            return shown.proof
    return None


def _strategy(scope: Scope, claim: Term, level: Level) -> Shown | None:
    with suppress(RejectedError, ValueError):
        if claim.op == "finite":
            return show_finite(scope, claim)
        if claim.op == "or" and all(part.op == "finite" for part in claim.args):
            facts = [fact for part in claim.args if (fact := scope.lookup(part))]
            return scope.scalar(claim, facts, 0) if facts else None
        pool = Pool(scope, claim)
        if claim.op == "mutually_independent" and scope.apply("mutually", claim):
            return scope.directly(claim)
        if claim.op in OPERATORS and claim.op not in BINDERS:
            pool.saturate([], _DEFINITIONS.joints, wide=False)
            # Only lemmas and equations speak of a property, unless a hypothesis is in cases.
            cases = any(formula.op in ("iff", "implies", "or") for formula in pool.facts)
            if (shown := scope.directly(claim)) or not (cases or level):
                return shown
        return _attempt(equations.of_vectors, pool) or _in_turn(pool, level)
    return None


def _methods(pool: Pool, level: Level) -> Sequence[Sources | Tactic]:
    if level is Level.QUICK:
        return _QUICK
    if level is Level.PLAIN:
        return _PLAIN
    if "pointwise" not in pool.scope.search.modes:
        return _FULL
    own = (term for term in pool.claimed if not pool.scope.is_inside(term))
    return _INSIDE if any(term.op not in ("ind", "index", "opaque") for term in own) else _PLAIN


def _in_turn(pool: Pool, level: Level) -> Shown | None:
    """Facts pile up in one pool. A tactic gets that pool as it was while it was still small."""
    effort = pool.scope.search.effort
    usual = min(effort - 1, 1) if level is Level.QUICK else 1
    singles: list[Single] = []
    joints: list[Joint] = []
    small = pool
    for method in _methods(pool, level):
        if isinstance(method, Sources):
            if method is _VALUES:
                pool = pool.copy()
            pool.thorough |= method is _ESTIMATES
            if method.lasting:
                singles += method.singles
                joints += method.joints
            else:
                pool.extend(method.singles, method.joints)
            pool.saturate(singles, joints, method.wide)
            shown = pool.decide(0 if method in _QUICK[:-1] else usual)
        else:
            shown = _attempt(method, small)
        if shown:
            return shown
    if level is Level.QUICK:
        return None
    greatest = effort + (level is Level.FULL) + (effort > 2)
    return small.decide(greatest) or pool.decide(greatest)


def _attempt(tactic: Tactic, pool: Pool) -> Shown | None:
    with suppress(RejectedError, ValueError):
        return tactic(pool)
    return None
