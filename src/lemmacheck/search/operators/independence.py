"""Facts about means of functions of an independent sequence."""

from lemmacheck.kernel.operators.algebra import written
from lemmacheck.search.operators.linearity import alone, related
from lemmacheck.search.operators.scope import Known, Level, Scope
from lemmacheck.search.operators.shapes import (
    Opened,
    grouped,
    monomial_term,
)
from lemmacheck.search.operators.sums import same_terms
from lemmacheck.search.operators.tails import same_mean
from lemmacheck.terms.sorts import NUMBER
from lemmacheck.terms.tree import (
    Term,
    bind,
    call,
    conjunction,
    replaced,
    var,
)


def concerns(scope: Scope, term: Term) -> bool:
    sorts = scope.algebra.sorts
    return any(sorts[name].independent for name in term.free & sorts.keys())


def means(scope: Scope, term: Term) -> list[Known]:
    algebra = scope.algebra
    if term.op != "E" or not concerns(scope, term):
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


def identical_terms(scope: Scope, term: Term) -> list[Known]:
    """A sum or a product of one moment of i.i.d. entries has equal terms."""
    if term.op not in ("sum", "prod") or scope.algebra.is_random(term):
        return []
    body, *limits = term.args
    for name in sorted(n for n in body.free if scope.algebra.sorts.get(n, NUMBER).iid):
        entry = call("index", var(name), var(term.name))
        first = replaced(body, entry, call("index", var(name), 1))
        if term.name in body.free - first.free:
            return same_terms(scope, term, term.with_args((first, *limits)), Level.PLAIN)
    return []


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
        return facts and facts + same_mean(scope, call("E", parts[0] * parts[1]), term)
    if event.op != "all":
        return []
    factors = bind("prod", event.name, call("ind", event.args[0]), *event.args[1:])
    facts = scope.apply("independent_terms", factors)
    return facts and facts + same_mean(scope, call("E", factors), term)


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
    return facts + same_mean(scope, call("E", factors), term)
