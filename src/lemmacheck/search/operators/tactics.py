"""The backward methods. Each takes the pool of a claim, and may return a proof of that claim."""

from functools import partial
from operator import is_

from lemmacheck.kernel.operators.algebra import unfolded, written
from lemmacheck.kernel.operators.law import LINEAR, at, everywhere, exists, in_order, same_range
from lemmacheck.search.budget import work_left, work_limit
from lemmacheck.search.operators import comparisons
from lemmacheck.search.operators.linearity import (
    alone,
    definition,
    expansion,
    related,
    sign,
)
from lemmacheck.search.operators.matching import cancelled, core, ground_parts, instance_at
from lemmacheck.search.operators.pool import Pool, facts_of
from lemmacheck.search.operators.scope import Known, Level, Scope, Shown
from lemmacheck.search.operators.shapes import (
    Opened,
    gap_of,
    is_comparison,
    logarithm,
    operator_terms,
    outer_parts,
    replaced,
    solutions,
)
from lemmacheck.search.operators.sums import as_exponential
from lemmacheck.search.operators.tangents import (
    concluded,
    families,
    pointwise,
    sign_of,
    tangent_facts,
)
from lemmacheck.terms.remainder import least
from lemmacheck.terms.tree import (
    ONE,
    RELATIONS,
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
_SIZES = ("abs", "norm", "P", "Var", "psi2norm")


def as_it_stands(pool: Pool) -> Shown | None:
    """Many steps are algebra, whatever else is known of their terms."""
    scope = pool.scope
    if not scope.search.general or pool.claim.op not in RELATIONS:
        return None
    sorts = scope.algebra.sorts
    plain = (f for f in scope.given if f.formula.scalar and f.formula.free.isdisjoint(sorts))
    return scope.scalar(pool.claim, plain, 0)


def peeled(pool: Pool) -> Shown | None:
    """Prove what is left once the sides have lost the terms, factors and functions they share."""
    scope, claim = pool.scope, pool.claim
    inner = least(claim, under=()) if is_comparison(pool.algebra, claim) else claim
    if not is_comparison(pool.algebra, inner):
        return None
    with work_limit(work_left() / 2):
        if inner.op in ("le", "ge") and all(side.op == "prod" for side in inner.args):
            sides = inner.args if inner.op == "le" else inner.args[::-1]
            return concluded(pool, scope.apply("factorwise", *sides, level=Level.FULL))
        # What is linear in its operators needs no peeling.
        is_size = inner is not claim and any(side.op in ("abs", "norm") for side in inner.args)
        if (is_size or _curved(claim) - _curved(inner)) and not inner.scalar:
            return concluded(pool, scope.lemma(inner, Level.FULL), curved=True)
    return None


def termwise(pool: Pool) -> Shown | None:
    """Compare two sums or products term by term, with every method that a claim of its own gets."""
    scope, claim = pool.scope, pool.claim
    if not is_comparison(pool.algebra, claim) or claim.op in ("lt", "gt"):
        return None
    small, large = claim.args[::-1] if claim.op == "ge" else claim.args
    if small.op not in ("sum", "prod") or not pool.of("E"):
        return None
    _, low, high = small.args
    facts: list[Known] = []
    if small.op == "sum" and not same_range(pool.algebra, small, large):
        share = cancelled(pool.algebra, large / pool.algebra.canonical(high - low + 1))
        large = bind("sum", scope.search.fresh("i").name, share, low, high)
        facts += facts_of(definition, scope, large)
    if not same_range(pool.algebra, small, large) or (small.op, claim.op != "eq") == ("prod", True):
        return None
    point, op = scope.search.fresh("i"), sign_of(claim)
    each = call(op, *(at(pool.algebra, side, point) for side in (small, large)))
    if not scope.lemma(everywhere(small, point, each), Level.FULL):
        return None
    if op == "eq":
        return concluded(pool, scope.detach(scope.apply("congruence", small, large)), facts)
    return concluded(pool, related(scope, op, alone(small), alone(large)), facts)


def _curved(claim: Term) -> set[Term]:
    curves = ("sqrt", "exp", "log", "log2", "pow")
    return {part for part in outer_parts(claim) if part.op in curves and not part.scalar}


def through(pool: Pool, term: Term, value: Term, facts: list[Known]) -> Shown | None:
    """Prove the claim with a bound in the place of a term."""
    if not facts:
        return None
    other = replaced(pool.algebra, pool.claim, {pool.algebra.canonical(term): value})
    assumed = pool.scope.scalar(
        call("implies", other, pool.claim), [*facts, *pool.facts.values()], 1
    )
    return concluded(pool, pool.scope.lemma(other, Level.FULL), facts) if assumed else None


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
                    if shown := concluded(pool, facts, curved=True):
                        return shown
    return None


def logarithms(pool: Pool) -> Shown | None:
    """Compare positive products by their logarithms."""
    claim, scope = pool.claim, pool.scope
    facts = [f for t in pool.claimed for f in facts_of(as_exponential, scope, t)]
    if not facts or not is_comparison(pool.algebra, claim):
        return None
    changes = {pool.algebra.canonical(f.formula.args[0]): f.formula.args[1] for f in facts}
    sides = [logarithm(replaced(pool.algebra, side, changes)) for side in claim.args]
    with scope.search.setting("no induction"):
        return concluded(pool, scope.lemma(claim.with_args(sides), Level.FULL), facts)


def potential(pool: Pool) -> Shown | None:
    """What the claim has at the first index, beside its sums, is the start of a telescoping sum."""
    scope, algebra = pool.scope, pool.algebra
    if not is_comparison(algebra, pool.claim) or pool.claim.op == "eq":
        return None
    gap = gap_of(pool.claim)
    for family in (f for f in families(scope, gap) if f[0].op == "sum"):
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
                found := tangent_facts(pool, "le", rest, [*family, steps], Level.PLAIN)
            ) and facts + found
            last = opened.at(rewrite(total(starting), moved), family[0].args[2])
            if shown := concluded(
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
    if "no induction" in scope.search.modes:
        return None
    parts = ground_parts(claim)
    limits = [part.args[2] for part in parts if part.op in ("sum", "prod")]
    if any(fact.formula.op in ("forall", "all") for fact in scope.given):
        limits += [arg for part in parts if part.op == "index" for arg in part.args[1:]]
    with scope.search.setting("no induction"):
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
    return None


def recurrence(pool: Pool) -> Shown | None:
    """Induction, if the claim is about a late entry of a sequence whose steps are given."""
    late = {p.args[0] for p in ground_parts(pool.claim) if p.op == "index" and p.args[1].free}
    for formula in (f.formula for f in pool.scope.given if f.formula.op in ("forall", "all")):
        entries = [p.args[0] for p in subterms(formula) if p.op == "index" and len(p.args) == 2]
        if any(entries.count(sequence) > 1 for sequence in late):
            return induction(pool)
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
    """A quadratic inequality in vectors, less a hypothesis, holds if it does for numbers."""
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
        if shown := concluded(pool, facts):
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
        halves = [call(sign_of(claim), side, right) for side in (left.args[0], -left.args[0])]
    elif left.op == "max" and not left.scalar:
        halves = [call(sign_of(claim), side, right) for side in left.args]
    else:
        return None
    facts: list[Known] = []
    for half in halves:
        if not (found := scope.lemma(half, Level.FULL)):
            return None
        facts += found
    return concluded(pool, facts)


def degenerate(pool: Pool) -> Shown | None:
    """Set apart an empty range, reversed limits, or a mean of zero under a root."""
    scope, claim = pool.scope, pool.claim
    for term in pool.claimed:
        if term.op in ("sum", "prod", "integral"):
            proper = in_order(term, strictly=term.op == "integral")
            if not scope.holds(proper) and not scope.holds(negation(proper)):
                return scope.by_cases(proper, claim, Level.FULL)
    for part in outer_parts(claim):
        root = part.op == "sqrt" or (part.op == "pow" and part.args[1].op != "num")
        if root and (mean := unfolded(part.args[0])).op in ("E", "sum"):
            positive = call("gt", mean, 0)
            if not scope.holds(positive) and not scope.holds(negation(positive)):
                return scope.by_cases(positive, claim, Level.FULL)
    return None


def implied_signs(scope: Scope) -> list[Known]:
    """A name that bounds a size at every index is not negative, though no hypothesis says so."""
    found: list[Known] = []
    for formula in (f.formula for f in scope.given if f.formula.op in ("forall", "all")):
        if (said := core(formula)).op not in ("le", "eq"):
            continue
        size, name = said.args
        sized = size.op in _SIZES or (size.op == "E" and size.args[0].op in (*_SIZES, "pow"))
        if sized and name.op == "var" and not scope.holds(claim := call("ge", name, 0)):
            pool = Pool(scope, claim)
            pool.add(instance_at(scope, formula, formula.args[1] if formula.op == "all" else ONE))
            pool.saturate([definition, sign], [], wide=False)
            found += scope.have(claim, pool.decide(0))
    return found


def vanishing(pool: Pool) -> Shown | None:
    """Use that a non-negative variable with mean zero is zero, and so an event of probability 0."""
    scope, facts = pool.scope, list[Known]()
    stated = [fact.formula for fact in scope.given]
    compared = (formula for formula in stated if is_comparison(pool.algebra, formula))
    for mean in (unfolded(term) for formula in compared for term in operator_terms(formula)):
        if mean.op == "E":
            facts += scope.apply("vanishes", mean)
        if mean.op == "E" and mean.args[0].op == "ind" and scope.holds(call("ge", mean, 1)):
            facts += scope.apply("vanishes", call("E", 1 - mean.args[0]), level=Level.PLAIN)
    if not (facts := [fact for fact in facts if fact.formula not in stated]):
        return None
    inner = scope.knowing(facts)
    return inner.closed(inner.show(pool.claim, Level.FULL))
