"""Facts about the Orlicz norm."""

from collections.abc import Iterator
from itertools import permutations

from lemmacheck.kernel.operators.algebra import written
from lemmacheck.kernel.operators.law import at, exists
from lemmacheck.kernel.operators.probability import orlicz_moment
from lemmacheck.search.operators.linearity import alone, below_second_moment, related
from lemmacheck.search.operators.matching import said_of
from lemmacheck.search.operators.pool import Pool, facts_of
from lemmacheck.search.operators.scope import Known, Level, Scope, Shown
from lemmacheck.search.operators.shapes import (
    gap_of,
    grouped,
    is_comparison,
    monomial_term,
    solutions,
)
from lemmacheck.terms.tree import ONE, Term, bind, call


def _norm(variable: Term) -> Term:
    return call("psi2norm", variable)


def moments(scope: Scope, term: Term) -> Iterator[Known]:
    """The definition, at the norm itself and at each bound that the hypotheses put on it."""
    if term.op != "psi2norm":
        return
    key, scales = scope.algebra.canonical(term), [term]
    for fact in said_of(scope, term):
        if is_comparison(scope.algebra, fact.formula):
            found = solutions(scope.algebra, gap_of(fact.formula), lambda atom: atom is key)
            scales += [value for _, value in found]
    for scale in dict.fromkeys(scales):
        yield from scope.apply("orlicz_scale", term, scale)


def second_moment(scope: Scope, term: Term) -> list[Known]:
    """`E[X^2] <= log(2)*psi2norm(X)^2`: Jensen at each scale above the norm, which may be 0."""
    if term.op != "psi2norm" or not scope.holds(exists(mean := call("E", term.args[0] ** 2))):
        return []
    name, log2 = scope.search.fresh("c"), call("log", 2)

    def at_scale(scale: Term) -> Term:
        above = call("and", call("gt", scale, 0), call("ge", scale, term))
        return call("implies", above, call("le", mean, log2 * scale**2))

    general = bind("forall_real", name.name, at_scale(name))
    entered = scope.entered(general)
    (scale,) = entered.indices
    above, said = at_scale(scale).args
    inner = entered.assuming(above)
    line = ((2 / scale**2, mean), (2 - 2 * log2, call("E", ONE)))
    facts = inner.apply("orlicz_scale", term, scale)
    facts += related(inner, "le", line, alone(orlicz_moment(term, scale)), Level.PLAIN)
    if not inner.have(said, inner.scalar(said, facts + inner.given, 1)):
        return []
    between = call("sqrt", mean / (2 * log2))
    facts = [f for value in (term, between) for f in scope.apply("specialise", general, value)]
    bound = call("le", mean, log2 * term**2)
    facts = scope.have(bound, scope.scalar(bound, facts + scope.apply("meaning", term), 1))
    if scope.holds(exists(size := call("E", call("abs", *term.args)))):
        for first in (size, call("E", *term.args)):
            facts += below_second_moment(scope, first, mean)
    return facts


def stated_moments(pool: Pool) -> list[Known]:
    """The definitions of the norms in the hypotheses, which count as hypotheses on means."""
    norms = [term for term in pool.of("psi2norm") if term in pool.claimed or pool.is_stated(term)]
    return [fact for term in norms for fact in facts_of(moments, pool.scope, term)]


def finite_moment(scope: Scope, term: Term) -> list[Term]:
    return [orlicz_moment(term, term + 1)] if scope.apply("orlicz_scale", term, term + 1) else []


def triangle(scope: Scope, term: Term) -> list[Known]:
    if term.op != "psi2norm":
        return []
    (body,), algebra = term.args, scope.algebra
    if body is ONE:
        return scope.apply(
            "orlicz_at_most", term, 1 / call("sqrt", call("log", 2)), level=Level.PLAIN
        )
    if body.op == "abs":
        return scope.apply("orlicz_triangle", term, ((ONE, _norm(*body.args)),))
    if body.op == "sum":
        inner, low, high = body.args
        last, rest = (
            at(algebra, body, high),
            body.with_args((inner, low, algebra.canonical(high - 1))),
        )
        known = [last] if algebra.equal(low, high) else [last, rest]
        if not all(scope.lookup(exists(_norm(part))) for part in known[1:]):
            return []
        return scope.apply(
            "orlicz_triangle", term, tuple((ONE, _norm(p)) for p in known), level=Level.PLAIN
        )
    if body.op in ("max", "min", "add"):
        parts = tuple((ONE, _norm(part)) for part in body.args)
        if facts := scope.apply("orlicz_triangle", term, parts):
            return facts
    groups = grouped(algebra.polynomial(body), algebra.is_random)
    parts = tuple((call("abs", written(w)), _norm(monomial_term(m))) for m, w in groups.items())
    if len(parts) == 1 and algebra.equal(parts[0][1], term):
        return []
    facts = scope.apply("orlicz_triangle", term, parts)
    if len(parts) == 1:
        ((weight, part),) = parts
        facts += _homogeneous_from_below(scope, term, weight, part)
    return facts


def _homogeneous_from_below(scope: Scope, term: Term, weight: Term, part: Term) -> list[Known]:
    """The factor may be 0, and then there is nothing to divide by."""
    nonzero, bound = call("gt", weight, 0), call("le", part, 1 / weight * term)
    inner = scope.assuming(nonzero)
    if not inner.apply("orlicz_triangle", part, ((1 / weight, term),)):
        return []
    return scope.lemma(call("implies", nonzero, bound))


def monotonicity(pool: Pool) -> Iterator[Known]:
    for smaller, larger in permutations(pool.of("psi2norm")[:6], 2):
        yield from pool.scope.apply("orlicz_triangle", smaller, ((ONE, larger),))


def existence(scope: Scope, term: Term, sources: list[Term]) -> Iterator[object]:
    yield triangle(scope, term)
    for source in sources:
        if source.op == "psi2norm":
            yield scope.apply("orlicz_triangle", term, ((ONE, source),), level=Level.PLAIN)
    for bound in scope.search.norm_bounds.get(scope.algebra.canonical(term), ()):
        yield scope.apply("orlicz_at_most", term, bound, level=Level.FULL)


def bound_in(scope: Scope, claim: Term) -> tuple[Term, Term] | None:
    """The norm and its bound, if the claim has that form."""
    if claim.op in ("le", "ge"):
        term, bound = claim.args if claim.op == "le" else claim.args[::-1]
        if term.op == "psi2norm":
            return term, bound
    return None


def by_definition(pool: Pool) -> Shown | None:
    if found := bound_in(pool.scope, pool.claim):
        pool.scope.apply("orlicz_at_most", *found, level=Level.FULL)
    return pool.scope.directly(pool.claim)
