"""Facts about events and expectations: Markov, union bounds, tails, independence."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations, product

from lemmacheck.kernel.operators.algebra import written
from lemmacheck.kernel.operators.law import exists
from lemmacheck.search.operators import proposals
from lemmacheck.search.operators.comparisons import interval_of
from lemmacheck.search.operators.integrals import evaluation, signs_for
from lemmacheck.search.operators.linearity import alone, related
from lemmacheck.search.operators.matching import core, hypotheses, instance_at
from lemmacheck.search.operators.pool import Pool, facts_of
from lemmacheck.search.operators.scope import Known, Level, Scope
from lemmacheck.search.operators.shapes import (
    Opened,
    gap_of,
    grouped,
    is_comparison,
    monomial_term,
    operator_terms,
    replaced,
    slope_at,
    solutions,
)
from lemmacheck.terms.tree import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    negation,
    number,
    rewrite,
    substitute,
    var,
)

_FEW_EVENTS = 3
_MAX_EVENTS = 5
_MAX_MEANS = 8


def _events(pool: Pool) -> list[Term]:
    return [term for term in pool.of("E") if term.args[0].op == "ind"]


def _event(probability: Term) -> Term:
    return probability.args[0].args[0]


def inclusions(pool: Pool) -> Iterator[Known]:
    """Between two events about the same thing: cheap enough to try for every guess."""
    events = _events(pool)
    for smaller, larger in permutations(events, 2) if len(events) <= _FEW_EVENTS else ():
        if smaller.free == larger.free:
            yield from related(pool.scope, "le", alone(smaller), alone(larger))


def exclusions(pool: Pool) -> Iterator[Known]:
    """If some events cannot all happen, their probabilities sum to one less than their number."""
    events, scope = _events(pool)[:_MAX_EVENTS], pool.scope
    excluded: list[set[tuple[Term, bool]]] = []
    for size in range(2, len(events) + 1):
        for group in combinations(events, size):
            if (
                size > 3
                and size < len(events)
                or set(group).isdisjoint(pool.claimed)
                and pool.claimed
            ):
                continue
            for happens in product((True, False), repeat=size):
                pattern = set(zip(group, happens, strict=True))
                # A long clause is a union bound: one event against all the others.
                if (
                    any(known <= pattern for known in excluded)
                    or size > 3
                    and 1 < sum(happens) < size - 1
                ):
                    continue
                parts = [
                    _event(p) if yes else negation(_event(p))
                    for p, yes in zip(group, happens, strict=True)
                ]
                if scope.holds(call("surely", call("not", conjunction(parts)))):
                    excluded.append(pattern)
                    left = tuple((ONE, p) for p, yes in zip(group, happens, strict=True) if yes)
                    right = tuple(
                        (ONE, p) for p, yes in zip(group, happens, strict=True) if not yes
                    )
                    slack = (number(len(left) - 1), call("E", ONE))
                    yield from related(scope, "le", left, (*right, slack))


def markov(pool: Pool) -> Iterator[Known]:
    """On an event, a function is at least its value at the event's boundary."""
    means = [t for t in pool.alike(call("E", ONE)) if t.args[0].op != "ind"][:_MAX_MEANS]
    for probability, mean in product(_events(pool)[:_MAX_EVENTS], means):
        if is_comparison(pool.algebra, _event(probability)):
            scope = pool.scope.home(probability, mean)
            yield from scope.remembered(
                (markov, probability, mean), partial(_steps, scope, probability, mean), []
            )


def _steps(scope: Scope, probability: Term, mean: Term) -> list[Known]:
    """Compare the body of a mean with a function of two values: one on the event, one off it."""
    opened, event, found = Opened(scope, mean), _event(probability), list[Known]()
    sides = probability, call("E", call("ind", negation(event)))
    for part, value in solutions(opened.algebra, gap_of(event), opened.varies):
        if (level := _value_at(opened, part, value)) is None:
            continue
        interval = interval_of(opened, part)
        for op, ends in (("le", (*(interval or ()), ZERO, None)), ("ge", interval or ())):
            others = (_value_at(opened, part, end) if end else ZERO for end in ends)
            for other, side in product(filter(None, others), sides):
                steps = ((opened.algebra.canonical(level - other), side), (other, opened.unit))
                if facts := related(scope, op, steps, alone(mean), Level.PLAIN):
                    found += facts + _complement(scope, probability, side)
                    break
        if found:
            break
    return found


def _complement(scope: Scope, probability: Term, other: Term) -> list[Known]:
    both = (*alone(probability), *alone(other))
    return [] if other is probability else related(scope, "eq", both, alone(call("E", ONE)))


def _value_at(opened: Opened, part: Term, value: Term) -> Term | None:
    """The body when a part of it has some value, if that makes it constant."""
    algebra = opened.algebra
    changes = {algebra.canonical(part): value}
    if part.op in ("abs", "norm"):
        changes[algebra.canonical(part**2)] = value**2
    for form in (opened.body, algebra.canonical(opened.body)):
        result = replaced(algebra, form, changes)
        for candidate in (result, algebra.canonical(result)):
            if not opened.varies(candidate):
                return candidate
    return None


def moments(scope: Scope, term: Term) -> Iterator[Known]:
    """Brings in the first two moments of what an event is about, and the halves of a two-sided one."""
    if term.op != "E" or term.args[0].op != "ind" or not is_comparison(scope.algebra, _event(term)):
        return
    event = _event(term)
    for side, other in (event.args, event.args[::-1]):
        if not scope.algebra.is_random(side) or scope.algebra.is_random(other):
            continue
        for body in (side, side**2):
            if scope.holds(exists(mean := call("E", body))):
                yield from related(scope, "le", (), alone(mean))
        if side.op == "abs":
            halves = (
                replaced(scope.algebra, event, {scope.algebra.canonical(side): signed})
                for signed in (side.args[0], -side.args[0])
            )
            parts = tuple((ONE, call("E", call("ind", half))) for half in halves)
            yield from related(scope, "le", alone(term), parts)


def best_exponent(pool: Pool) -> Iterator[Known]:
    """Chernoff's method: take a bound on all exponential moments at its best rate."""
    scope, algebra = pool.scope, pool.algebra
    for fact in hypotheses(scope):
        formula, said = fact.formula, core(fact.formula)
        if formula.op != "forall_real" or said.op not in ("le", "lt") or said.args[0].op != "E":
            continue
        mean, bound = said.args
        opened = Opened(scope, mean)
        for probability in _events(pool):
            if not is_comparison(algebra, event := _event(probability)):
                continue
            for part, value in solutions(algebra, gap_of(event), opened.varies):
                if level := _value_at(opened, part, value):
                    logarithm = call("log", bound) - call("log", level)
                    rate = proposals.ask(
                        algebra, proposals.stationary_point, logarithm, var(formula.name)
                    )
                    yield from instance_at(scope, formula, rate) if rate else ()


def in_the_limit(pool: Pool) -> Iterator[Known]:
    """What holds for every number beyond a limit: take it halfway to where it would fail."""
    scope, algebra = pool.scope, pool.algebra
    for fact in hypotheses(scope):
        formula, said = fact.formula, core(fact.formula)
        if formula.op != "forall_real" or formula.args[0].op != "implies":
            continue
        name = var(formula.name)

        def crossings(relation: Term, name: Term = name) -> list[Term]:
            if not is_comparison(algebra, relation):
                return []
            found = solutions(algebra, gap_of(relation), lambda atom: name.name in atom.free)
            return [value for part, value in found if part is name and name.name not in value.free]

        limits = crossings(formula.args[0].args[0])
        for limit, failure in product(
            limits, (v for part in conjuncts(said) for v in crossings(part))
        ):
            halfway = (limit + failure) / 2
            yield from scope.apply("specialise", formula, halfway)


def _cake(scope: Scope, opened: Opened, event: Term, function: Term) -> list[Known]:
    _, low, high = opened.operator.args
    finite_ends = [(end, end is low) for end in (low, high) if end is not INFINITY]
    name = opened.point.name
    signs = signs_for(
        scope, lambda limits: [limits.at_end(function, name, *end) for end in finite_ends]
    )
    if signs is None:
        return []
    return scope.apply("layer_cake", opened.operator, event, function, signs, level=Level.PLAIN)


def _clipped_mean(cake: Known) -> Term:
    return cake.formula.args[0].args[0].args[0]


def _unclipped(scope: Scope, mean: Term) -> Term:
    """The clipping in the layer cake goes where the variable is within the limits anyway."""
    inner = Opened(scope, mean).scope

    def without(part: Term) -> Term:
        idle = part.op in ("max", "min") and inner.holds(call("eq", part, part.args[0]))
        return part.args[0] if idle else part

    return rewrite(mean, without)


def _same_mean(scope: Scope, first: Term, second: Term) -> list[Known]:
    """Two means whose bodies agree are equal, and if one exists so does the other."""
    for known, other in ((first, second), (second, first)):
        if scope.lookup(exists(known)):
            scope.apply("squeeze", other, alone(known), alone(known), level=Level.PLAIN)
    return related(scope, "eq", alone(first), alone(second), Level.PLAIN)


def layers(scope: Scope, term: Term) -> list[Known]:
    """An integral of tail probabilities is an expectation."""
    if term.op != "integral":
        return []
    opened = Opened(scope, term)
    tails = [t for t in operator_terms(opened.body) if t.op == "P" and opened.varies(t)]
    if len(tails) != 1 or (said := tails[0].args[0]).op not in ("ge", "gt", "le", "lt"):
        return []
    algebra, point = opened.algebra, opened.point
    levels = [
        value for part, value in solutions(algebra, gap_of(said), opened.varies) if part is point
    ]
    rate = replaced(algebra, opened.body, {algebra.canonical(tails[0]): ONE})
    function = proposals.termwise(algebra, proposals.elementary_primitive, rate, point)
    if not levels or not function:
        return []
    event = call("ge" if said.op in ("ge", "le") else "gt", levels[0], point)
    if not (cake := _cake(scope, opened, event, function)):
        return []
    mean = _clipped_mean(cake[0])
    plain = _unclipped(scope, mean)
    if not scope.lookup(exists(term)) and scope.holds(exists(plain)):
        _same_mean(scope, plain, mean)
    facts = scope.detach(cake)
    return facts and facts + _same_mean(scope, mean, plain)


def from_tails(scope: Scope, term: Term) -> Iterator[Known]:
    """A bound on all the tails of a variable bounds the mean of a rising function of it."""
    if term.op != "E" or term.args[0].op == "ind":
        return
    for fact in hypotheses(scope):
        said = core(fact.formula)
        if (
            fact.formula.op != "forall_real"
            or said.op not in ("le", "lt")
            or said.args[0].op != "P"
        ):
            continue
        name, (tail, bound) = fact.formula.name, said.args
        event, opened = tail.args[0], Opened(scope, term)
        if event.op not in ("ge", "gt"):
            continue
        t = scope.search.fresh("t")
        for part, variable in solutions(
            scope.algebra, gap_of(event), lambda x, n=name: n in x.free
        ):  # type: ignore[misc]
            if part is var(name):
                yield from _by_tail(
                    scope, opened, call(event.op, variable, t), substitute(bound, {name: t})
                )


def _by_tail(scope: Scope, opened: Opened, event: Term, bound: Term) -> list[Known]:
    (variable, t), algebra = event.args, opened.algebra
    shapes = (_value_at(opened, *pair) for pair in solutions(algebra, variable - t, opened.varies))
    function = next(filter(None, shapes), None)
    if function is None:
        return []
    if algebra.equal(function, -t) or not opened.scope.holds(call("ge", variable, 0)):
        function = t
    rate = slope_at(algebra, function, {}, t.name)
    tails, above = (
        bind("integral", t.name, rate * f, 0, INFINITY) for f in (call("P", event), bound)
    )
    facts = facts_of(evaluation, scope, above)
    if not facts or not scope.apply("squeeze", tails, (), alone(above), level=Level.PLAIN):
        return []
    facts = facts + related(scope, "le", alone(tails), alone(above), Level.PLAIN)
    layered = Opened(scope, tails)
    renamed = (substitute(part, {t.name: layered.point}) for part in (event, function))
    if not (cake := _cake(scope, layered, *renamed)):
        return []
    facts += scope.detach(cake)
    mean, term = _clipped_mean(cake[0]), opened.operator
    return facts + (_same_mean(scope, mean, term) or related(scope, "le", alone(term), alone(mean)))


def independence(scope: Scope, term: Term) -> list[Known]:
    algebra = scope.algebra
    if term.op != "E" or not any(
        algebra.sorts[n].independent for n in term.free & algebra.sorts.keys()
    ):
        return []
    polynomial = algebra.polynomial(term.args[0])
    if list(polynomial.values()) != [1]:
        return []
    (factors,) = polynomial
    (atom, power), *others = factors
    if others:
        parts = monomial_term(factors[:1]), monomial_term(factors[1:])
        return scope.apply("independent", *parts)
    if power == 2 and (inner := atom.args[0] if atom.op == "norm" else atom).op == "sum":
        return _variance_of_sum(scope, inner)
    if power == 1 and atom.op == "dot":
        return scope.apply("independent", *atom.args)
    if power == 1 and atom.op == "prod":
        return scope.apply("independent_terms", atom)
    if power == 1 and atom.op == "ind":
        return _joint_event(scope, term, atom.args[0])
    return _exponential_of_sum(scope, term, atom.args[0]) if atom.op == "exp" else []


def _variance_of_sum(scope: Scope, total: Term) -> list[Known]:
    facts = scope.apply("independent_terms", total)
    if not facts or scope.algebra.is_vector(total):
        return facts
    spread = facts[-1].formula.args[1].args[1]
    variances = total.with_args((call("Var", total.args[0]), *total.args[1:]))
    return facts + related(scope, "eq", alone(spread), alone(variances))


def _joint_event(scope: Scope, term: Term, event: Term) -> list[Known]:
    if event.op == "and":
        parts = call("ind", event.args[0]), call("ind", conjunction(event.args[1:]))
        facts = scope.apply("independent", *parts)
        return facts and facts + _same_mean(scope, call("E", parts[0] * parts[1]), term)
    if event.op != "all":
        return []
    factors = bind("prod", event.name, call("ind", event.args[0]), *event.args[1:])
    facts = scope.apply("independent_terms", factors)
    return facts and facts + _same_mean(scope, call("E", factors), term)


def _exponential_of_sum(scope: Scope, term: Term, exponent: Term) -> list[Known]:
    algebra = scope.algebra
    groups = [*grouped(algebra.polynomial(exponent), algebra.is_random).items()]
    first, inner = written(groups[0][1]), monomial_term(groups[0][0])
    if len(groups) > 1:
        halves = (
            call("exp", first * inner),
            call("exp", algebra.canonical(exponent - first * inner)),
        )
        return scope.apply("independent", *halves)
    if inner.op != "sum":
        return []
    opened = Opened(scope, inner)
    exponents = opened.of(first * opened.body)
    factors = bind("prod", exponents.name, call("exp", exponents.args[0]), *inner.args[1:])
    facts = scope.apply("independent_terms", factors)
    if not facts:
        return []
    return facts + _same_mean(scope, call("E", factors), term)
