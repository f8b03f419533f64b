"""The backward methods. Each takes the pool of a claim, and may return a proof of that claim."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from operator import is_

from lemmacheck.kernel.operators.algebra import is_infinite, unfolded, written
from lemmacheck.kernel.operators.law import LINEAR, exists, ordered, same_range
from lemmacheck.search.operators import comparisons
from lemmacheck.search.operators.integrals import evaluation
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
from lemmacheck.search.operators.scope import Known, Level, Scope, Shown
from lemmacheck.search.operators.shapes import (
    Opened,
    gap_of,
    is_comparison,
    is_defined,
    operator_terms,
    outer_parts,
    replaced,
    slope_at,
    solutions,
)
from lemmacheck.search.operators.sums import as_exponential
from lemmacheck.terms.tree import (
    ONE,
    ZERO,
    Term,
    bind,
    call,
    conjunction,
    negation,
    number,
    rewrite,
    substitute,
    subterms,
    total,
    var,
)

_EXTREMES = ("maxof", "minof", "exists", "all")


def _concluded(
    pool: Pool, facts: list[Known], using: list[Known] | None = None, curved: bool = False
) -> Shown | None:
    """The claim from a few facts; failing that, from those and all the pool."""
    if not facts:
        return None
    scope, facts = pool.scope, facts + (using or [])
    plain = [fact for fact in pool.facts.values() if fact.formula.scalar]
    signs = (
        [fact for term in pool.claimed for fact in facts_of(sign, scope, term)] if curved else []
    )
    return scope.scalar(pool.claim, facts + plain + signs, 1) or scope.scalar(
        pool.claim, facts + list(pool.facts.values()), scope.search.effort
    )


def _families(scope: Scope, gap: Term) -> list[list[Term]]:
    """The terms of `gap` under each linear operator and range."""
    families: list[list[Term]] = []
    for term in map(unfolded, operator_terms(gap)):
        if term.op in LINEAR and not scope.is_inside(term):
            family = next((f for f in families if same_range(scope.algebra, f[0], term)), None)
            if family is None:
                families.append([term])
            elif not any(scope.algebra.equal(term, other) for other in family):
                family.append(term)
    return families


def _tangent(
    pool: Pool, op: str, gap: Term, family: list[Term], level: Level, linear: bool = True
) -> list[Known]:
    """`gap` is the operator's value on its own tangent in the terms of the family."""
    scope, algebra = pool.scope, pool.algebra
    names = {algebra.canonical(term): scope.search.fresh("y") for term in family}
    values = {names[algebra.canonical(term)].name: term for term in family}
    shape = replaced(algebra, gap, names)
    if linear != all(
        values.keys().isdisjoint(slope_at(algebra, shape, {}, n).free) for n in values
    ):
        return []
    parts = tuple((slope_at(algebra, shape, values, name), term) for name, term in values.items())
    if linear:
        rest = algebra.canonical(substitute(shape, dict.fromkeys(values, ZERO)))
    elif op != "eq" and all(is_defined(scope, slope) for slope, _ in parts):
        rest = algebra.canonical(gap - total(slope * term for slope, term in parts))
    else:
        return []
    opened = Opened(scope, family[0])
    opened.scope.opened.update(algebra.canonical(term) for term in operator_terms(gap))
    if rest is ZERO:
        return related(scope, op, (), parts, level)
    for unit, mass, known in _units(pool, opened):
        spread = (rest if mass is ONE else rest / mass, unit)
        nonzero = scope.holds(call("ne", mass, 0))
        if nonzero and (facts := related(scope, op, (), (*parts, spread), level)):
            return facts + known
    return []


def _units(pool: Pool, opened: Opened) -> Iterator[tuple[Term, Term, list[Known]]]:
    """Terms of known value over which to spread a constant: given weights, or the function 1."""
    scope, operator = pool.scope, opened.operator
    if operator.op == "E":
        yield opened.unit, ONE, []
        return
    for fact in (fact for fact in pool.stated if fact.formula.op == "eq"):
        term, value = fact.formula.args
        if same_range(pool.algebra, term, operator) and value.scalar:
            yield term, value, [fact]
    _, low, high = operator.args
    if not is_infinite(low) and not is_infinite(high):
        mass = pool.algebra.canonical(high - low + (1 if operator.op == "sum" else 0))
        sources = (definition, evaluation)
        yield opened.unit, mass, [f for s in sources for f in facts_of(s, scope, opened.unit)]


def _under_one_mean(scope: Scope, term: Term) -> Term | None:
    """A sum of expectations as the expectation of a sum."""
    if term.op != "sum":
        return None
    means = [t for t in operator_terms(term.args[0]) if unfolded(t).op == "E"]
    changes = {scope.algebra.canonical(t): unfolded(t).args[0] for t in means}
    body = replaced(scope.algebra, term.args[0], changes)
    return call("E", term.with_args((body, *term.args[1:]))) if means else None


def _views(pool: Pool, gap: Term) -> Iterator[tuple[Term, list[Known]]]:
    """The gap, then with E outside its sums, then with E inside; and the equations for that."""
    scope, algebra, terms = pool.scope, pool.algebra, operator_terms(gap)
    mixed = any(unfolded(term).op == "E" for term in terms)
    outside = {t: mean for t in terms if mixed and (mean := _under_one_mean(scope, t))}
    equations = [scope.lemma(call("eq", *pair), Level.PLAIN) for pair in outside.items()]
    if outside and all(equations):
        changes = {algebra.canonical(term): mean for term, mean in outside.items()}
        yield replaced(algebra, gap, changes), [fact for facts in equations for fact in facts]
    yield gap, []
    inside = [facts[-1] for term in terms if (facts := facts_of(exchanged, scope, term))]
    for term in (term for term in terms if term.op == "dot"):
        projected = (scope.apply("project", *pair) for pair in (term.args, term.args[::-1]))
        inside += next(filter(None, projected), [])[-1:]
    if inside:
        changes = {algebra.canonical(f.formula.args[0]): f.formula.args[1] for f in inside}
        yield replaced(algebra, gap, changes), inside


def _sign_of(claim: Term) -> str:
    return {"ge": "le", "gt": "lt"}.get(claim.op, claim.op)


def pointwise(pool: Pool, linear: bool = True, level: Level = Level.FULL) -> Shown | None:
    """Prove a claim that is linear in an operator at each outcome or point."""
    if not is_comparison(pool.algebra, pool.claim):
        return None
    claim = pool.claim
    small, large = claim.args if claim.op in ("le", "lt") else claim.args[::-1]
    if linear and small.op == "abs" and claim.op != "eq" and _families(pool.scope, small):
        facts: list[Known] = []
        for side in (small.args[0], -small.args[0]):
            half = Pool(pool.scope, call(_sign_of(claim), side, large))
            half.add(pool.facts.values())
            if not (found := pool.scope.have(half.claim, pointwise(half, level=level))):
                return None
            facts += found
        return _concluded(pool, facts)
    for gap, equations in _views(pool, gap_of(pool.claim)):
        for family in _families(pool.scope, gap):
            facts = _tangent(pool, _sign_of(pool.claim), gap, family, level, linear)
            if shown := _concluded(pool, facts, equations, curved=not linear):
                return shown
    return None


def tangent(pool: Pool) -> Shown | None:
    """Prove the tangent of any other claim there: Jensen's method, in any number of terms."""
    return pointwise(pool, linear=False)


def with_hypotheses(pool: Pool) -> Shown | None:
    """The claim less multiples of the hypotheses about the same operator, pointwise."""
    scope, algebra = pool.scope, pool.algebra
    if not is_comparison(algebra, pool.claim) or pool.claim.op == "eq":
        return None
    gap = gap_of(pool.claim)
    for operator, *_ in _families(scope, gap):

        def family(term: Term, operator: Term = operator) -> list[Term]:
            alike = (f for f in _families(scope, term) if same_range(algebra, operator, f[0]))
            return next(alike, [])

        stated = [f.formula for f in pool.stated if is_comparison(algebra, f.formula)]
        stated = [formula for formula in stated if family(formula)][:4]
        choices = [[gap_of(f), -gap_of(f)][: 1 + (f.op == "eq")] for f in stated]
        rests = [gap - total(parts) for parts in product(*choices) if len(parts) > 1]
        for other in (other for options in choices for other in options):
            ours, theirs = (_without(scope, g, operator) for g in (gap, other))
            # The multiple that cancels the constant, or one of the names in it.
            ratios = [(ONE, ONE), (ours, theirs)]
            for name in sorted(theirs.free & ours.free) if theirs.scalar else ():
                ratios.append(
                    (slope_at(algebra, ours, {}, name), slope_at(algebra, theirs, {}, name))
                )
            rests += [gap - a / b * other for a, b in ratios if ZERO not in (a, b)]
        for rest in rests:
            if shown := _concluded(pool, _tangent(pool, "le", rest, family(rest), Level.PLAIN)):
                return shown
    return None


def _without(scope: Scope, gap: Term, operator: Term) -> Term:
    terms = (t for t in operator_terms(gap) if same_range(scope.algebra, operator, unfolded(t)))
    zeros = {scope.algebra.canonical(term): ZERO for term in terms}
    return scope.algebra.canonical(replaced(scope.algebra, gap, zeros))


def through(pool: Pool, term: Term, value: Term, facts: list[Known]) -> Shown | None:
    """Prove the claim with a bound in the place of a term."""
    if not facts:
        return None
    other = replaced(pool.algebra, pool.claim, {pool.algebra.canonical(term): value})
    assumed = pool.scope.scalar(
        call("implies", other, pool.claim), [*facts, *pool.facts.values()], 1
    )
    return _concluded(pool, pool.scope.lemma(other, Level.FULL), facts) if assumed else None


def union(pool: Pool) -> Shown | None:
    """A function of an extreme is at most the sum of its values on the terms."""
    scope, algebra = pool.scope, pool.algebra
    for term in (t for t in pool.claimed if t.op == "E"):
        (body,) = term.args
        inner = body.args[0] if body.op == "ind" else body
        for extreme in (t for t in operator_terms(inner) if t.op in _EXTREMES):
            opened = Opened(scope, extreme)
            each = replaced(algebra, body, {algebra.canonical(extreme): opened.body})

            def over_range(part: Term, opened: Opened = opened) -> Term:
                return bind("sum", opened.point.name, part, *opened.operator.args[1:])

            tries = [(each, ONE, ZERO)]
            if body.op == "ind":
                tries.append((call("ind", negation(each.args[0])), -ONE, ONE))
            for part, weight, constant in tries:
                mean = call("E", over_range(part))
                parts = ((weight, mean), (constant, call("E", ONE)))
                facts = related(
                    scope, "le" if weight is ONE else "ge", alone(term), parts, Level.PLAIN
                )
                facts = facts and facts + scope.apply("exchange", mean)
                value = constant + weight * over_range(call("E", part))
                if shown := through(pool, term, value, facts):
                    return shown
    return None


def cauchy_schwarz(pool: Pool) -> Shown | None:
    scope = pool.scope
    for facts in filter(None, comparisons.cauchy_schwarz(pool)):
        square, both = facts[0].formula.args
        if any(part.op == "sqrt" for part in outer_parts(pool.claim)):
            # Under roots the scalar prover does far better with this form.
            signs = [fact for term in both.args for fact in facts_of(sign, scope, term)]
            roots = call("sqrt", both.args[0]) * call("sqrt", both.args[1])
            bound = call("le", call("abs", square.args[0]), roots)
            facts = scope.have(bound, scope.scalar(bound, facts + signs, 1))
        trial = pool.copy()
        trial.add(facts)
        trial.saturate([definition, expansion, sign], [], wide=True)
        if shown := trial.decide(1):
            return shown
    return None


def isolated(pool: Pool) -> Shown | None:
    """Solve the claim for an operator under a logarithm or a root, to make it linear."""
    if not is_comparison(pool.algebra, pool.claim) or pool.claim.op == "eq":
        return None
    for part in outer_parts(pool.claim):
        if part.op in ("log", "sqrt") and unfolded(term := part.args[0]).op in LINEAR:
            key = pool.algebra.canonical(part)
            for _, value in solutions(pool.algebra, gap_of(pool.claim), partial(is_, key)):
                bound = call("exp", value) if part.op == "log" else value**2
                for large in sorted(pool.ways(term)):
                    linear = call("le" if large else "ge", term, bound)
                    facts = pool.scope.have(linear, pointwise(Pool(pool.scope, linear)))
                    if shown := _concluded(pool, facts, curved=True):
                        return shown
    return None


def logarithms(pool: Pool) -> Shown | None:
    """Compare positive products by their logarithms."""
    claim, scope = pool.claim, pool.scope
    facts = [f for t in pool.claimed for f in facts_of(as_exponential, scope, t)]
    if not facts or not is_comparison(pool.algebra, claim):
        return None
    changes = {pool.algebra.canonical(f.formula.args[0]): f.formula.args[1] for f in facts}
    sides = [_logarithm(replaced(pool.algebra, side, changes)) for side in claim.args]
    return _concluded(pool, scope.lemma(claim.with_args(sides), Level.FULL), facts)


def _logarithm(term: Term) -> Term:
    match term.op:
        case "exp":
            return term.args[0]
        case "mul":
            return total(map(_logarithm, term.args))
        case "div":
            return _logarithm(term.args[0]) - _logarithm(term.args[1])
        case "pow":
            return term.args[1] * _logarithm(term.args[0])
    return ZERO if term is ONE else ONE if term.op == "e" else call("log", term)


def potential(pool: Pool) -> Shown | None:
    """What the claim has at the first index, beside its sums, is the start of a telescoping sum."""
    scope, algebra = pool.scope, pool.algebra
    if not is_comparison(algebra, pool.claim) or pool.claim.op == "eq":
        return None
    gap = gap_of(pool.claim)
    for family in (f for f in _families(scope, gap) if f[0].op == "sum"):
        opened, low = Opened(scope, family[0]), family[0].args[1]
        for first, ahead in ((low, 1), (algebra.canonical(low - 1), 0)):

            def moved(part: Term, first: Term = first, to: Term = opened.point + ahead) -> Term:
                starts = (
                    part.op == "index"
                    and len(part.args) == 2
                    and algebra.equal(part.args[1], first)
                )
                return part.with_args((part.args[0], to)) if starts else part

            starting = [s for s in _summands(gap) if rewrite(s, moved) is not s]
            if not starting:
                continue
            facts = scope.apply("telescope", opened.of(rewrite(total(starting), moved)))
            if not facts:
                continue
            steps = facts[0].formula.args[0]
            rest = total(s for s in _summands(gap) if s not in starting) - steps
            facts = (
                found := _tangent(pool, "le", rest, [*family, steps], Level.PLAIN)
            ) and facts + found
            last = opened.at(rewrite(total(starting), moved), family[0].args[2])
            if shown := _concluded(
                pool, facts and facts + scope.lemma(call("ge", last, 0), Level.PLAIN)
            ):
                return shown
    return None


def _summands(term: Term) -> list[Term]:
    if term.op == "neg":
        return [-part for part in _summands(term.args[0])]
    return [part for arg in term.args for part in _summands(arg)] if term.op == "add" else [term]


def induction(pool: Pool) -> Shown | None:
    scope, claim = pool.scope, pool.claim
    if scope.search.inducting:
        return None
    parts = ground_parts(claim)
    limits = [part.args[2] for part in parts if part.op in ("sum", "prod")]
    if any(fact.formula.op in ("forall", "all") for fact in scope.given):
        limits += [arg for part in parts if part.op == "index" for arg in part.args[1:]]
    scope.search.inducting = True
    try:
        for name in sorted({name for limit in limits for name in limit.free})[:2]:
            count = var(name)
            start = _least(pool, count)
            if start is None or not scope.holds(call("integer", count)):
                continue
            index = scope.search.fresh(name)
            growing = [
                t for t in operator_terms(claim) if t.op in ("E", "psi2norm") and name in t.free
            ]
            stronger = conjunction([*map(exists, growing), claim])
            formula = bind("all", index.name, substitute(stronger, {name: index}), start, count)
            if scope.apply("induction", formula, level=Level.FULL):
                scope.apply("specialise", formula, count)
                return scope.directly(claim)
    finally:
        scope.search.inducting = False
    return None


def _least(pool: Pool, count: Term) -> Term | None:
    """The greatest start that is proved to be at most `count`."""
    stated = [f.formula for f in pool.scope.given if is_comparison(pool.algebra, f.formula)]
    found = (solutions(pool.algebra, gap_of(f), lambda atom: atom is count) for f in stated)
    bounds = [value for pairs in found for part, value in pairs if part is count]
    for start in (*(bound + 1 for bound in bounds), *bounds, ONE, ZERO):
        start = pool.algebra.canonical(start)
        if pool.scope.holds(call("and", call("integer", start), call("le", start, count))):
            return start
    return None


def coordinates(pool: Pool) -> Shown | None:
    """A quadratic inequality in vectors, less some hypotheses, holds if it does on the real line."""
    algebra, claim = pool.algebra, pool.claim
    if not is_comparison(algebra, claim) or not pool.of("dot", "norm"):
        return None

    def form(relation: Term) -> Term:
        polynomial = algebra.polynomial(gap_of(relation))
        inner = (("dot", 1), ("norm", 2))
        return written(
            {m: w for m, w in polynomial.items() if any((a.op, p) in inner for a, p in m)}
        )

    stated = [form(fact.formula) for fact in pool.stated if is_comparison(algebra, fact.formula)]
    stated = [other for other in stated if other is not ZERO][:3]
    for less in (ZERO, *(number(k) * other for k in (1, 2) for other in stated)):
        facts = pool.scope.apply("coordinatewise", form(claim) - less, level=Level.PLAIN)
        if shown := _concluded(pool, facts):
            return shown
    return None


def both_ways(pool: Pool) -> Shown | None:
    claim, scope = pool.claim, pool.scope
    if not is_comparison(pool.algebra, claim) or not pool.claimed:
        return None
    left, right = claim.args if claim.op in ("le", "lt", "eq") else claim.args[::-1]
    if claim.op == "eq":
        halves = [call("le", left, right), call("le", right, left)]
    elif left.op == "abs" and not left.scalar:
        halves = [call(_sign_of(claim), side, right) for side in (left.args[0], -left.args[0])]
    elif left.op == "max" and not left.scalar:
        halves = [call(_sign_of(claim), side, right) for side in left.args]
    else:
        return None
    facts: list[Known] = []
    for half in halves:
        if not (found := scope.lemma(half, Level.FULL)):
            return None
        facts += found
    return _concluded(pool, facts)


def degenerate(pool: Pool) -> Shown | None:
    """Set apart an empty range, reversed limits, or a mean of zero under a root."""
    scope, claim = pool.scope, pool.claim
    for term in pool.claimed:
        if term.op in ("sum", "prod", "integral"):
            proper = ordered(*term.args[1:], "lt" if term.op == "integral" else "le")
            if not scope.holds(proper) and not scope.holds(negation(proper)):
                return scope.by_cases(proper, claim, Level.FULL)
    for part in outer_parts(claim):
        root = part.op == "sqrt" or (part.op == "pow" and not part.args[1].op == "num")
        if root and (mean := unfolded(part.args[0])).op in ("E", "sum"):
            positive = call("gt", mean, 0)
            if not scope.holds(positive) and not scope.holds(negation(positive)):
                return scope.by_cases(positive, claim, Level.FULL)
    return None


def vanishing(pool: Pool) -> Shown | None:
    """Use that a non-negative variable with mean zero is zero."""
    scope, facts = pool.scope, []
    stated = (f.formula for f in scope.given if is_comparison(pool.algebra, f.formula))
    for term in (unfolded(t) for formula in stated for t in operator_terms(formula)):
        if term.op == "E":
            bodies = [
                term.args[0],
                *([call("ind", negation(*term.args[0].args))] if term.args[0].op == "ind" else []),
            ]
            for mean in (call("E", body) for body in bodies):
                facts += (
                    scope.apply("vanishes", mean, level=Level.PLAIN)
                    if scope.holds(call("le", term, 0)) or scope.holds(call("ge", term, 1))
                    else []
                )
    facts = [fact for fact in facts if all(fact.formula is not f.formula for f in scope.given)]
    if not facts:
        return None
    inner = scope.knowing(facts)
    return inner.closed(inner.show(pool.claim, Level.FULL))
