"""Shows that an expectation, a norm or an integral exists."""

from collections.abc import Iterator
from itertools import product as pairs

from lemmacheck.kernel.operators.algebra import unfolded
from lemmacheck.kernel.operators.law import ordered, same_range
from lemmacheck.kernel.operators.linear import MEANS_EXIST, Combination
from lemmacheck.search.operators import (
    conditioning,
    independence,
    integrals,
    lemmas,
    orlicz,
    substitutions,
    suprema,
    tails,
    vectors,
)
from lemmacheck.search.operators.comparisons import interval_of, rewritten_bodies
from lemmacheck.search.operators.linearity import all_exist, alone, decompositions, exchanged
from lemmacheck.search.operators.matching import said_of
from lemmacheck.search.operators.pool import Pool, facts_of
from lemmacheck.search.operators.scope import Level, Scope, Shown
from lemmacheck.search.operators.shapes import (
    Opened,
    monomial_term,
    operator_terms,
    outer_parts,
    replaced,
)
from lemmacheck.terms.tree import ONE, PROPOSITIONS, ZERO, Term, bind, call, number, product, total

_BOUNDED = ("ind", "sin", "cos", "tanh")
_MAX_SOURCES = 4


def show_finite(scope: Scope, claim: Term) -> Shown | None:
    home = scope.home(claim)
    if home is not scope:
        return home.show(claim, Level.QUICK)
    for _ in _attempts(scope, claim.args[0]):
        if shown := scope.directly(claim):
            return shown
    return None


def _attempts(scope: Scope, term: Term) -> Iterator[object]:
    """Each attempt leaves what it proves among the known facts of the scope."""
    if term.op not in ("E", "Var", "psi2norm", "integral"):
        yield _sources(scope, term)
        yield from _by_lemmas(scope, term)
        return
    body = term.args[0]
    if term.op == "E" and (body.op == "ind" or not scope.algebra.is_random(body)):
        yield scope.apply("meaning", call("P", *body.args) if body.op == "ind" else term)
    if term.op == "E" and scope.lookup(MEANS_EXIST):
        yield _sources(scope, term)
        yield scope.apply("granted", term)
    sources = _sources(scope, term)
    yield sources
    if term.op in ("E", "integral") and scope.search.general:
        yield facts_of(vectors.factored, scope, term) if scope.algebra.is_vector(term) else []
        yield from _by_lemmas(scope, term)
    if term.op == "Var":
        yield scope.detach(scope.apply("meaning", term)[1:])
    elif term.op == "psi2norm":
        yield from orlicz.existence(scope, term, sources)
    elif term.op == "integral":
        yield from _integral_attempts(scope, term, sources)
    else:
        yield from _mean_attempts(scope, term, sources)


def _by_lemmas(scope: Scope, term: Term) -> Iterator[object]:
    if term.op == "derivative":
        yield scope.apply("gradient", term, level=Level.PLAIN)
    pool = Pool(scope, call("finite", term))
    for source in (lemmas.eager, suprema.linear, conditioning.same_laws, lemmas.costly):
        pool.saturate([], [source], wide=False)
        yield pool
    if term.op in ("sup", "inf"):
        yield from suprema.existence(pool, term)


def _sources(scope: Scope, term: Term) -> list[Term]:
    """The terms that the hypotheses say exist, as far as they share a name with this one."""
    found: list[Term] = []
    for fact in said_of(scope, term, finite=True):
        if fact.formula.op != "finite":
            continue
        (source,) = fact.formula.args
        if source.op == "Var":
            scope.detach(scope.apply("meaning", source)[:1])
            found += [call("E", *source.args), unfolded(source)]
        else:
            found.append(source)
    return sorted(dict.fromkeys(found), key=lambda source: source.free.isdisjoint(term.free))


def _from_parts(scope: Scope, opened: Opened) -> Iterator[object]:
    for parts in decompositions(opened):
        yield scope.apply("squeeze", opened.operator, parts, parts)


def _integral_attempts(scope: Scope, term: Term, sources: list[Term]) -> Iterator[object]:
    yield scope.apply("integrable", term)
    yield from substitutions.existence(scope, term, sources)
    _, low, high = term.args
    if not scope.holds(ordered(low, high)):
        if scope.holds(ordered(high, low)):
            yield scope.apply("reverse", term)
        return
    yield facts_of(integrals.evaluation, scope, term)
    opened = Opened(scope, term)
    for source in (source for source in sources if same_range(scope.algebra, source, term)):
        yield from _from_whole(scope, term, source)
    yield from _by_hypotheses(scope, opened)
    yield facts_of(tails.layers, scope, term)
    yield exchanged(scope, term)
    yield from _from_parts(scope, opened)
    for source in sources:
        if source.op == "integral":
            yield from (integrals.cuts(scope, source, limit) for limit in (low, high))
            yield scope.apply("squeeze", term, (), alone(source))
    for majorant in integrals.majorants(opened):
        below = ((number(-1), majorant),)
        yield scope.apply("squeeze", term, below, ((ONE, majorant),), level=Level.PLAIN)


def _mean_attempts(scope: Scope, term: Term, sources: list[Term]) -> Iterator[object]:
    algebra, opened = scope.algebra, Opened(scope, term)
    body, means = opened.body, [source for source in sources if source.op == "E"]
    if body.op in ("abs", "norm"):
        yield scope.detach(scope.apply("absolute", call("E", *body.args))[1:])
    for source in sources:
        yield facts_of(orlicz.moments, scope, source)
        layered = facts_of(tails.layers, scope, source)
        means += [t for fact in layered for t in operator_terms(fact.formula) if t.op == "E"]
        yield layered
    yield exchanged(scope, term)
    yield facts_of(independence.means, scope, term)
    if body.op == "dot":
        for moving, fixed in (body.args, body.args[::-1]):
            yield scope.apply("project", call("E", moving), fixed)
    yield from _from_parts(scope, opened)
    for source in means:
        yield scope.apply("squeeze", term, (), alone(source))
        yield from _from_whole(scope, term, source)
    if algebra.is_vector(term):
        yield scope.detach(scope.apply("absolute", term)[:1])
        return
    yield _by_bounds(scope, opened)
    yield from _by_hypotheses(scope, opened)
    for parts in _majorants(opened):
        if all_exist(scope, (part for _, part in parts)):
            yield _dominated(scope, term, parts)
    means += [t for s in sources if s.op == "psi2norm" for t in orlicz.finite_moment(scope, s)]
    yield from _by_sources(scope, opened, [m for m in means if not algebra.is_vector(m)])
    yield facts_of(tails.from_tails, scope, term)


def _from_whole(scope: Scope, term: Term, source: Term) -> Iterator[object]:
    """The term is the one part of something integrable that is not yet known to be."""
    if scope.algebra.is_vector(term) != scope.algebra.is_vector(source):
        return
    for parts in decompositions(Opened(scope, source)):
        for weight, part in parts:
            if scope.algebra.equal(part, term) and scope.holds(call("ne", weight, 0)):
                others = tuple((-w / weight, other) for w, other in parts if other is not part)
                if all_exist(scope, (other for _, other in others)):
                    solved = ((1 / weight, source), *others)
                    yield scope.apply("squeeze", term, solved, solved)


def _by_hypotheses(scope: Scope, opened: Opened) -> Iterator[object]:
    """Between the bounds that the hypotheses put on the body, or between one of them and 0."""
    inner, body = opened.scope, opened.body
    others = [ZERO, *rewritten_bodies(opened)]
    lows = [end for end in others if inner.holds(call("le", end, body))]
    highs = [end for end in others if lows and inner.holds(call("le", body, end), Level.PLAIN)]
    for ends in pairs(lows, highs):
        below, above = (() if end is ZERO else alone(opened.of(end)) for end in ends)
        yield scope.apply("squeeze", opened.operator, below, above, level=Level.PLAIN)


def _by_bounds(scope: Scope, opened: Opened) -> object:
    box, changes = [], {}
    for leaf in opened.leaves(opened.algebra.canonical(opened.body)):
        if not (interval := interval_of(opened, leaf)):
            return None
        changes[leaf] = scope.search.fresh("z")
        box.append((changes[leaf], leaf, *interval))
    function = replaced(opened.algebra, opened.algebra.canonical(opened.body), changes)
    return scope.apply("bounded", function, tuple(box))


def _majorants(opened: Opened) -> Iterator[Combination]:
    """Integrable things of which the size of the body is at most a combination."""
    algebra, body = opened.algebra, opened.body

    def sizes(*terms: Term, weight: Term = ONE) -> Combination:
        return tuple((weight, opened.of(term)) for term in terms)

    if body.op in ("min", "max"):
        yield sizes(*body.args)
    elif body.op in ("sqrt", "floor", "ceil"):
        yield sizes(ONE, *body.args)
    elif body.op in ("maxof", "minof"):
        yield sizes(bind("sum", body.name, call("abs", body.args[0]), *body.args[1:]))
    elif extremes := [t for t in operator_terms(body) if t.op in ("maxof", "minof")]:
        ranging = Opened(opened.scope, extremes[0])
        each = replaced(algebra, body, {algebra.canonical(extremes[0]): ranging.body})
        yield sizes(bind("sum", ranging.point.name, call("abs", each), *extremes[0].args[1:]))
    elif body.op == "dot":
        yield sizes(*(call("norm", vector) ** 2 for vector in body.args))
    elif body.op == "pow" and body.args[0].op == "sum" and body.args[1] is number(2):
        inner, low, high = body.args[0].args
        squares = bind("sum", body.args[0].name, inner**2, low, high)
        yield sizes(squares, weight=high - low + 1)
    polynomial = algebra.polynomial(body)
    factors = next(iter(polynomial)) if list(polynomial.values()) == [1] else ()
    for atom, power in factors:
        rest = monomial_term(tuple(factor for factor in factors if factor != (atom, power)))
        if atom.op in _BOUNDED and power > 0:
            yield sizes(rest)
        elif rest is not ONE and power > 0 and (interval := interval_of(opened, atom)):
            yield sizes(rest, weight=total(call("abs", end) for end in interval) ** power)
    if len(factors) == 2 and all(power == 1 and atom.size < 12 for atom, power in factors):
        yield sizes(*(atom**2 for atom, _ in factors))


def _dominated(scope: Scope, term: Term, parts: Combination) -> object:
    above = tuple(
        (weight, part if part.args[0] is ONE else call("E", call("abs", *part.args)))
        for weight, part in parts
    )
    below = tuple((-weight, part) for weight, part in above)
    return scope.apply("squeeze", term, below, above, level=Level.PLAIN)


def _by_sources(scope: Scope, opened: Opened, means: list[Term]) -> Iterator[object]:
    """Guess that a multiple of the known integrable functions, plus a constant, dominates."""
    term, random = opened.operator, {n for n, sort in opened.algebra.sorts.items() if sort.random}
    near = [mean for mean in means if mean.free & term.free & random][:_MAX_SOURCES]
    for chosen in [*([mean] for mean in near or means[:2]), *[near] * (len(near) > 1)]:
        parts = (part for mean in (term, *chosen) for part in outer_parts(mean.args[0]))
        named = (p for p in parts if p.free and (p.op == "var" or not p.scalar))
        fixed = [
            p for p in dict.fromkeys(named) if not opened.varies(p) and p.op not in PROPOSITIONS
        ]
        fixed = [p for p in fixed if p.op == "var" or p.op in ("E", "psi2norm", "index")]
        weight = product([number(4), *(1 + part**2 for part in fixed[:2])])
        for scale in dict.fromkeys([number(4), weight]):
            yield _dominated(scope, term, tuple((scale, mean) for mean in (opened.unit, *chosen)))
