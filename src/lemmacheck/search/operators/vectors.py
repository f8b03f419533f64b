"""Facts about norms and inner products."""

from collections.abc import Iterator
from itertools import combinations

from lemmacheck.kernel.operators.algebra import Algebra, Polynomial, added, scaled, written
from lemmacheck.kernel.operators.law import LINEAR
from lemmacheck.kernel.operators.linear import Combination
from lemmacheck.search.operators.linearity import (
    alone,
    definition,
    exchanged,
    expansion,
    related,
    sign,
)
from lemmacheck.search.operators.matching import ground_parts
from lemmacheck.search.operators.pool import Pool, facts_of
from lemmacheck.search.operators.scope import Known, Level, Scope
from lemmacheck.search.operators.shapes import Opened, is_vector_equation, operator_terms
from lemmacheck.terms.tree import ONE, Term, call, product, subterms

_MAX_VECTORS = 8


def _is_of_vectors(algebra: Algebra, formula: Term) -> bool:
    """An equation of matrices is used by rewriting."""
    return formula.op == "eq" and algebra.kind(formula.args[0]).name == "vector"


def _basis(pool: Pool) -> list[Term]:
    """The vector atoms of the pool, and those that are constant under its operators."""
    algebra = pool.algebra
    products = [t for t in pool.terms.values() if t.op in ("dot", "norm")]
    vectors = [arg for term in products for arg in term.args]
    equations = (f for f in (pool.claim, *pool.facts) if _is_of_vectors(algebra, f))
    vectors += [side for equation in equations for side in equation.args]
    for term in pool.of(*LINEAR):
        if not algebra.is_vector(term) and any(p.op == "dot" for p in subterms(term)):
            opened = Opened(pool.scope.home(term), term)
            inner = (t for t in operator_terms(algebra.canonical(opened.body)) if t.op == "dot")
            vectors += [arg for t in inner for arg in t.args if not opened.varies(arg)]
    atoms = (atom for vector in vectors for atom in algebra.along(algebra.polynomial(vector)))
    return list(dict.fromkeys(atoms))[: 2 * _MAX_VECTORS]


def projections(pool: Pool) -> Iterator[Known]:
    """An equation of vectors, and an operator on vectors, seen along each vector of the pool."""
    if not any(sort.vector for sort in pool.algebra.sorts.values()) and not pool.of("dot", "norm"):
        return
    scope, basis = pool.scope, _basis(pool)
    for formula in [f for f in pool.facts if _is_of_vectors(pool.algebra, f)]:
        for vector in basis:
            along = (call("dot", side, vector) for side in formula.args)
            yield from scope.detach(scope.apply("congruence", *along))
    for term in (vector for vector in basis if vector.op in LINEAR):
        yield from facts_of(expansion, scope, term) + facts_of(exchanged, scope, term)
        for vector in basis:
            wanted = pool.algebra.canonical(call("dot", term, vector))
            projected = scope.apply("project", term, vector)
            inside = (pool.algebra.canonical(fact.formula.args[1]) for fact in projected[-1:])
            if vector is term or not pool.terms.keys().isdisjoint([wanted, *inside]):
                yield from projected


def written_products(pool: Pool) -> Iterator[Known]:
    """Cauchy-Schwarz for each inner product as written, and where the norms ask for it."""
    for term in pool.written_vectors():
        if term.op == "dot":
            yield from pool.scope.apply("cauchy_schwarz", *term.args)
    norms = [term.args[0] for term in pool.written_vectors() if term.op == "norm"]
    for pair in combinations(norms[:_MAX_VECTORS], 2):
        inner = operator_terms(pool.algebra.canonical(call("dot", *pair)))
        if all(term.op == "dot" and term in pool.claimed for term in inner):
            yield from pool.scope.apply("cauchy_schwarz", *pair)


def _normed(pool: Pool) -> list[Term]:
    vectors = (arg for term in pool.written_vectors() for arg in term.args)
    by_norm = {pool.algebra.canonical(call("norm", v)): v for v in list(vectors)[::-1]}
    return list(by_norm.values())[::-1][:_MAX_VECTORS]


def all_pairs(pool: Pool) -> Iterator[Known]:
    for pair in combinations(_normed(pool), 2):
        yield from pool.scope.apply("cauchy_schwarz", *pair)


def gram(pool: Pool) -> Iterator[Known]:
    for pair in combinations(_basis(pool)[:_MAX_VECTORS], 2):
        yield from pool.scope.apply("cauchy_schwarz", *pair)


def _in_terms_of(algebra: Algebra, target: Term, vectors: tuple[Term, ...]) -> Combination | None:
    """Gaussian elimination, with rational pivots."""
    rows: list[tuple[Polynomial, dict[Term, Polynomial]]] = [
        (algebra.polynomial(vector), {vector: algebra.polynomial(call("exp", 0))})
        for vector in vectors
    ]
    rows.append((algebra.polynomial(target), {}))
    while len(rows) > 1:
        (pivot_row, pivot_made), *rows = rows
        pivots = [(v, c[()]) for v, c in algebra.along(pivot_row).items() if set(c) == {()}]
        if not pivots:
            return None
        atom, size = pivots[0]
        for place, (row, made) in enumerate(rows):
            factor = scaled(algebra.along(row).get(atom, {}), -1 / size)
            more = {v: algebra.multiplied([factor, c]) for v, c in pivot_made.items()}
            made = {v: added(made.get(v, {}), more.get(v, {})) for v in {**made, **more}}
            rows[place] = added(row, algebra.multiplied([factor, pivot_row])), made
    ((rest, made),) = rows
    if rest or not all(made.get(vector) for vector in vectors):
        return None
    return tuple((written(scaled(made[vector], -1)), vector) for vector in vectors)


def triangles(pool: Pool) -> Iterator[Known]:
    algebra, vectors = pool.algebra, _normed(pool)
    equations = [f.args[0] - f.args[1] for f in pool.facts if is_vector_equation(algebra, f)][:2]
    for target in vectors:
        others = [vector for vector in (*vectors, *equations) if vector is not target]
        groups = (group for size in (1, 2, 3, 4) for group in combinations(others, size))
        found = (parts for group in groups if (parts := _in_terms_of(algebra, target, group)))
        for _, parts in zip(range(3), found, strict=False):
            yield from pool.scope.apply("triangle", target, parts)


def under_operator(scope: Scope, term: Term) -> list[Known]:
    """The norm of a sum `S` is at most the sum of the norms, as `dot(v, S)` sums to `|S|^2`."""
    if term.op != "norm" or (whole := term.args[0]).op not in LINEAR:
        return []
    opened = Opened(scope, whole)
    norms, along = (
        opened.of(body) for body in (call("norm", opened.body), call("dot", opened.body, whole))
    )
    facts = scope.apply("project", whole, whole)
    facts += related(scope, "le", alone(along), ((term, norms),), Level.PLAIN)
    facts += facts_of(sign, scope, norms) + scope.apply("meaning", term)
    bound = call("le", term, norms)
    return scope.have(bound, scope.scalar(bound, facts, 0))


def squared_sum(pool: Pool) -> Iterator[Known]:
    """`|S|^2 <= n*sum(|v|^2)` for the sum S of n vectors v, before linearity takes S apart."""
    algebra = pool.algebra
    for whole in (t for t in ground_parts(pool.claim) if t.op == "sum" and algebra.is_vector(t)):
        scope = pool.scope.home(whole)
        opened, count = Opened(scope, whole), whole.args[2] - whole.args[1] + 1
        squares, size = opened.of(call("norm", opened.body) ** 2), call("norm", whole) ** 2
        if algebra.canonical(squares) not in pool.terms:
            continue
        along = opened.of(call("dot", opened.body, whole))
        apart = opened.scope.apply("meaning", call("norm", count * opened.body - whole))
        young = call(
            "le",
            2 * count * opened.body_of(along),
            count**2 * opened.body_of(squares) + size * ONE,
        )
        opened.scope.have(young, opened.scope.scalar(young, apart, 0))
        sides = ((2 * count, along),), ((count**2, squares), (size, opened.unit))
        facts = related(scope, "le", *sides) + scope.apply("project", whole, whole)
        facts += facts_of(definition, scope, opened.unit) + scope.lemma(call("ge", count, 1))
        bound = call("le", size, count * squares)
        yield from scope.have(bound, scope.scalar(bound, facts, 1))


def gradients(pool: Pool) -> Iterator[Known]:
    for term in (part for part in pool.parts() if part.op == "derivative"):
        facts = pool.scope.apply("gradient", term, level=Level.PLAIN)
        pool.rules += [fact.formula for fact in facts[1:] if fact.formula not in pool.rules]
        yield from facts


def inside_operator(scope: Scope, term: Term) -> list[Known]:
    """A trace, an entry or a product with matrices, of a sum or a mean."""
    if not scope.search.general or term.op not in ("dot", "trace", "entry", "cell"):
        return []
    term, hole = scope.algebra.canonical(term), scope.search.fresh("y")

    def opened(part: Term) -> Iterator[tuple[Term, Term]]:
        """Each operator that the part is linear in, with the part as a function of it."""
        if part.op in LINEAR:
            yield part, hole
        elif part is term or part.op in ("matmul", "transpose"):
            for place, arg in enumerate(part.args):
                for operator, image in opened(arg):
                    args = (*part.args[:place], image, *part.args[place + 1 :])
                    yield operator, part.with_args(args)

    for operator, image in opened(term):
        if term.op != "dot" or hole not in image.args:
            return scope.apply("commute", operator, hole.name, image)
    return []


def every_linear_part(pool: Pool) -> Iterator[Known]:
    return _linear_parts(
        pool, [pool.algebra.canonical(part) for part in pool.parts() if part.op in LINEAR], True
    )


def linear_parts(pool: Pool) -> Iterator[Known]:
    return _linear_parts(
        pool, ground_parts(*pool.terms) if pool.scope.search.general else [], False
    )


def _linear_parts(pool: Pool, atoms: list[Term], of_vectors: bool) -> Iterator[Known]:
    """Expands each sum or mean of matrices, or under a matrix, to be used by rewriting."""
    scope, algebra = pool.scope, pool.algebra
    for term in (atom for atom in atoms if atom.op in LINEAR and algebra.is_vector(atom)):
        facts = facts_of(factored, scope, term)
        if of_vectors or algebra.kind(term).name == "matrix":
            facts = facts or facts_of(expansion, scope, term) or facts_of(exchanged, scope, term)
        equations = [fact for fact in facts if fact.formula.op == "eq"]
        for fact in equations:
            sides = sorted(fact.formula.args, key=lambda side: not algebra.equal(side, term))
            pool.rules += [rule for rule in [call("eq", *sides)] if rule not in pool.rules]
        yield from equations


def factored(scope: Scope, term: Term) -> list[Known]:
    """Takes a constant factor out of a sum or a mean of products."""
    opened, hole = Opened(scope, term), scope.search.fresh("y")
    body = opened.algebra.canonical(opened.body)
    moving = [arg for arg in body.args if opened.varies(arg)]
    if body.op == "mul" and moving and all(map(opened.algebra.is_number, moving)):
        fixed = product(arg for arg in body.args if arg not in moving)
        return scope.apply("commute", opened.of(product(moving)), hole.name, hole * fixed)
    if body.op not in ("matmul", "outer", "transpose") or len(moving) != 1:
        return []
    image = body.with_args(hole if arg in moving else arg for arg in body.args)
    return scope.apply("commute", opened.of(*moving), hole.name, image)
