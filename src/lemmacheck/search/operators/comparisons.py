"""Inequalities that hold for E, sums and integrals alike, each proved from a pointwise one."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations

from lemmacheck.kernel.operators.law import LINEAR
from lemmacheck.search.operators.linearity import alone, definition, expansion, related, sign
from lemmacheck.search.operators.matching import said_of
from lemmacheck.search.operators.pool import Pool, facts_of
from lemmacheck.search.operators.scope import Known, Level, Scope
from lemmacheck.search.operators.shapes import (
    Opened,
    gap_of,
    is_comparison,
    is_defined,
    operator_terms,
    replaced,
    rough,
    slope_at,
    solutions,
)
from lemmacheck.terms.tree import ONE, TWO, ZERO, Term, bind, call, number

_BUT_FOR_TIES = {"ge": "gt", "gt": "ge", "le": "lt", "lt": "le"}
_MAX_CHAIN = 3
_MAX_ALIKE = 9
_MAX_REWRITES = 6


def thresholds(opened: Opened, term: Term) -> list[tuple[Term, Term]]:
    """The varying terms that a hypothesis compares with something, each with that something."""
    found: list[tuple[Term, Term]] = []
    for fact in said_of(opened.scope, term):
        formula = fact.formula
        if is_comparison(opened.algebra, formula) and opened.varies(formula):
            for side, other in (formula.args, formula.args[::-1]):
                if opened.varies(side) and side.op not in ("var", "add"):
                    found.append((opened.algebra.canonical(side), other))
                if side.op == "P" and (event := side.args[0]).op in _BUT_FOR_TIES:
                    nearly = call("P", call(_BUT_FOR_TIES[event.op], *event.args))
                    found.append((opened.algebra.canonical(nearly), other))
            found += solutions(opened.algebra, gap_of(formula), opened.varies)
    return [pair for pair in dict.fromkeys(found) if pair[0] is not opened.point]


def interval_of(opened: Opened, leaf: Term) -> tuple[Term, Term] | None:
    """Constants between which a varying term is proved to lie."""
    if leaf.op == "ind":
        return ZERO, ONE
    key, scope = opened.algebra.canonical(leaf), opened.scope
    ends = [v for part, v in thresholds(opened, leaf) if part is key and not opened.varies(v)]
    high = next((end for end in ends if scope.holds(call("le", leaf, end))), None)
    guesses = (*ends, ZERO, -high) if high else ()
    lows = (end for end in guesses if scope.holds(call("le", end, leaf)))
    low = next(lows, None)
    return (low, high) if low and high else None


def rewritten_bodies(opened: Opened) -> list[Term]:
    """The body with a part of it replaced by what a hypothesis compares that part with."""
    algebra, body = opened.algebra, opened.body
    pairs = thresholds(opened, body)
    bodies = [replaced(algebra, body, {part: value}) for part, value in pairs]
    normal = algebra.canonical(body)
    bodies += [
        replaced(algebra, normal, {part: value})
        for (part, value), tried in zip(pairs, bodies, strict=True)
        if tried is body
    ]
    useful = (b for b in dict.fromkeys(bodies) if b is not body and not algebra.equal(b, body))
    distinct = {algebra.canonical(b): b for b in list(useful)[::-1]}
    return sorted(distinct.values(), key=lambda b: (opened.varies(b), b.size))[:_MAX_REWRITES]


def either_way(scope: Scope, left: Term, right: Term, level: Level = Level.QUICK) -> list[Known]:
    sides = alone(left), alone(right)
    facts = related(scope, "le", *sides, level), related(scope, "ge", *sides, level)
    return (all(facts) and related(scope, "eq", *sides, level)) or [*facts[0], *facts[1]]


def bounds(pool: Pool) -> Iterator[Known]:
    """Bound each term on the side that the claim needs, by putting a hypothesis into its body."""
    pool.follow_facts()
    for term in pool.of(*LINEAR):
        ways, distance = pool.ways(term), pool.distances.get(pool.algebra.canonical(term), 0)
        if pool.thorough and not ways:
            ways, distance = frozenset({True, False}), _MAX_CHAIN - 1
        if distance >= _MAX_CHAIN or pool.algebra.is_vector(term) or term.args[0].op == "ind":
            continue
        if distance and facts_of(expansion, pool.scope, term):
            continue
        for large in sorted(ways):
            for fact in facts_of(_upper_bounds if large else _lower_bounds, pool.scope, term):
                for side in fact.formula.args:
                    if side is not term:
                        pool.lean(side, large, distance + 1)
                yield fact


def _bounds(op: str, scope: Scope, term: Term) -> Iterator[Known]:
    opened = Opened(scope, term)
    for body in rewritten_bodies(opened):
        other = alone(opened.of(body)) if opened.algebra.polynomial(body) else ()
        yield from related(scope, op, alone(term), other)
    if term.op == "sum":
        yield from _by_inner_means(op, scope, opened)


def _by_inner_means(op: str, scope: Scope, opened: Opened) -> Iterator[Known]:
    """Bound the terms of a sum by what is known almost surely under a mean in them."""
    inner, algebra = opened.scope, opened.algebra
    body = algebra.canonical(opened.body)
    for mean in (t for t in operator_terms(body) if t.op == "E" and opened.varies(t)):
        if algebra.is_vector(mean) or mean.args[0].op == "ind":
            continue
        for value in rewritten_bodies(Opened(inner, mean)):
            if algebra.is_random(value):
                continue
            other = replaced(algebra, body, {mean: value})
            pool = Pool(inner, call(op, opened.body, other))
            pool.add(either_way(inner, mean, call("E", value)))
            pool.saturate([definition, sign], [], wide=False)
            if inner.have(pool.claim, pool.decide(0)):
                yield from related(scope, op, alone(opened.operator), alone(opened.of(other)))


_upper_bounds, _lower_bounds = partial(_bounds, "le"), partial(_bounds, "ge")


def chord(scope: Scope, term: Term) -> Iterator[Known]:
    """A convex function of a bounded quantity lies below its chord, a concave one above it."""
    if term.op not in ("E", "sum") or scope.algebra.is_vector(term):
        return
    opened = Opened(scope, term)
    leaves, body = opened.leaves(opened.body), opened.body
    if len(leaves) != 1 or leaves[0] in (body, opened.point) or leaves[0].op == "ind":
        return
    (leaf,), function = leaves, opened.function_of(body, leaves[0])
    if not function or not (interval := interval_of(opened, leaf)):
        return
    low, high = interval
    if opened.algebra.equal(body, leaf**2):
        line = ((low + high, opened.of(leaf)), (-low * high, opened.unit))
        yield from related(scope, "le", alone(term), line)
    elif body.op not in ("add", "mul", "neg") and not _root(body):
        rise, cross = function(high) - function(low), high * function(low) - low * function(high)
        line = ((rise, opened.of(leaf)), (cross, opened.unit))
        op = _bend(opened, function)
        yield from related(
            scope, "le" if op == "ge" else "ge", ((high - low, term),), line, Level.PLAIN
        )
    if body.op == "exp":
        parabola = opened.of(1 + body.args[0] + body.args[0] ** 2)
        yield from related(scope, "le", alone(term), alone(parabola), Level.PLAIN)


def _bend(opened: Opened, function: Callable[[Term], Term]) -> str:
    """`ge` if a function looks convex, so that it is above its tangents, else `le`."""
    for points in ((1, 2, 3), (-40, 0, 40), (20, 36, 52)):
        low, middle, high = (rough(opened.algebra, function(number(p) / 4)) for p in points)
        if abs(low + high - 2 * middle) > 1e-9:
            return "ge" if low + high > 2 * middle else "le"
    return ""


def _families(pool: Pool) -> Iterator[list[Term]]:
    seen: set[Term] = set()
    for term in pool.of(*LINEAR):
        if term not in seen:
            family = pool.alike(term)
            seen.update(family)
            moving = [t for t in family if Opened(pool.scope.home(t), t).varies(_body(pool, t))]
            yield moving[:_MAX_ALIKE]


def _body(pool: Pool, term: Term) -> Term:
    return Opened(pool.scope.home(term), term).body


def _linked(pool: Pool, first: Term, second: Term) -> bool:
    """Whether the two could be compared at all: by a shared name, or through a hypothesis."""
    declared = pool.algebra.sorts.keys()
    left, right = first.free & declared, second.free & declared
    formulas = (fact.formula for fact in pool.scope.given)
    return (
        bool(left & right)
        or not left
        or not right
        or any(formula.free & left and formula.free & right for formula in formulas)
    )


def monotonicity(pool: Pool) -> Iterator[Known]:
    for family in _families(pool):
        for first, second in combinations(family, 2):
            if _linked(pool, first, second):
                yield from either_way(pool.scope, first, second)


def jensen(pool: Pool) -> Iterator[Known]:
    """The tangent at the mean."""
    for family in _families(pool):
        for outer, inner in permutations(family, 2):
            scope = pool.scope.home(outer, inner)
            yield from scope.remembered(
                (jensen, outer, inner), partial(_jensen, scope, outer, inner)
            )


def _jensen(scope: Scope, outer: Term, inner: Term) -> list[Known]:
    opened = Opened(scope, outer)
    function = opened.function_of(opened.body, opened.body_of(inner))
    if not function or not (op := _bend(opened, function)):
        return []
    mean = inner if opened.mass is ONE else inner / opened.mass
    z = scope.search.fresh("z")
    slope = slope_at(opened.algebra, function(z), {z.name: mean}, z.name)
    tangent = ((slope, inner), (function(mean) - slope * mean, opened.unit))
    defined = is_defined(scope, function(mean) + slope)
    return related(scope, op, alone(outer), tangent, Level.PLAIN) if defined else []


def _root(term: Term) -> Term | None:
    return term.args[0] if term.op == "pow" and term.args[1] is TWO else None


def cauchy_schwarz(pool: Pool) -> Iterator[list[Known]]:
    """One instance at a time: first among the terms in the pool, then with a new cross term."""
    for family in filter(None, _families(pool)):
        opened = Opened(pool.scope.home(*family), family[0])
        bodies = {term: opened.body_of(term) for term in (*family, opened.unit)}
        values = {t: [rough(pool.algebra, b, seed) for seed in (0, 1)] for t, b in bodies.items()}
        present, new = [], []
        for first, second in combinations(bodies, 2):
            squares = [a * b for a, b in zip(values[first], values[second], strict=True)]
            for cross in (term for term in bodies if term not in (first, second)):
                if all(math.isclose(c * c, s) for c, s in zip(values[cross], squares, strict=True)):
                    present.append((first, second, cross))
            left, right = _root(bodies[first]), _root(bodies[second])
            if left and right and {first, second} <= set(pool.claimed):
                vectors = left.op == right.op == "norm"
                product = call("dot", *left.args, *right.args) if vectors else left * right
                new.append((first, second, opened.of(product)))
        for triple in present + sorted(new, key=lambda terms: terms[2].size):
            yield _discriminant(pool.scope.home(*triple), *triple)


def _discriminant(scope: Scope, first: Term, second: Term, cross: Term) -> list[Known]:
    """`first*s^2 - 2*cross*s + second` is never negative, so it has at most one root."""

    def derive() -> list[Known]:
        s = scope.search.fresh("s")
        quadratic = call("le", 2 * s * cross, s**2 * first + second)
        claim = bind("forall_real", s.name, quadratic)
        inner = scope.entered(claim)
        (point,) = inner.indices
        sides = ((2 * point, cross),), ((point**2, first), (ONE, second))
        if not related(inner, "le", *sides, Level.PLAIN) or not scope.lemma(claim):
            return []
        facts = facts_of(sign, scope, first) or scope.lemma(call("ge", first, 0))
        for value in (cross / first, (second + 1) / (2 * cross)):
            facts = facts + scope.apply("specialise", claim, value)
        bound = call("le", cross**2, first * second)
        return scope.have(bound, scope.scalar(bound, facts, 1))

    return scope.remembered((cauchy_schwarz, first, second, cross), derive)
