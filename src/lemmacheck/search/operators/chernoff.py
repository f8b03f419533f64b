"""The exponential-moment method: a tail or a mean from `E[exp(rate*Y)]`, at the best rate."""

from collections.abc import Iterator

from lemmacheck.search.operators import generating, independence, proposals
from lemmacheck.search.operators.generating import Leaf, moment
from lemmacheck.search.operators.linearity import alone, definition, related
from lemmacheck.search.operators.matching import hypotheses
from lemmacheck.search.operators.pool import Pool, facts_of
from lemmacheck.search.operators.scope import Known, Level, Scope, Shown
from lemmacheck.search.operators.shapes import gap_of, is_comparison, outer_parts
from lemmacheck.search.operators.tangents import concluded
from lemmacheck.terms.tree import ONE, Term, bind, call, negation, subterms


def _leaves(pool: Pool) -> list[Leaf | None]:
    """Where the moments may come from. A bounded variable is tried only if the claim hints so."""
    stated = any(generating.bounded_moment(fact.formula) for fact in hypotheses(pool.scope))
    if stated:
        return [None]
    ops = {part.op for part in subterms(pool.claim, *(f.formula for f in pool.stated))}
    hinted = not ops.isdisjoint(("exp", "log", "e"))
    return [generating.hoeffding, generating.poisson] if hinted else []


def _is_compound(scope: Scope, term: Term) -> bool:
    ops = {part.op for part in subterms(term)}
    return "maxof" in ops or "minof" in ops or ("sum" in ops and independence.concerns(scope, term))


def of_compounds(pool: Pool) -> Shown | None:
    """Little else bounds a long sum or maximum exponentially, so this is tried early."""
    if pool.claim.op == "eq" or not any(_is_compound(pool.scope, t) for t in pool.claimed):
        return None
    return by_moments(pool)


def by_moments(pool: Pool) -> Shown | None:
    means = [t for t in pool.claimed if t.op == "E" and not pool.algebra.is_vector(t)]
    if not means or not is_comparison(pool.algebra, pool.claim):
        return None
    for leaf in _leaves(pool):
        facts: list[Known] = []
        for term in means:
            for large in sorted(pool.ways(term)):
                for found in _estimates(pool, term, large, leaf):
                    facts += found
                    if shown := concluded(pool, found and facts):
                        return shown
    return None


def _estimates(pool: Pool, term: Term, large: bool, leaf: Leaf | None) -> Iterator[list[Known]]:
    scope, (body,) = pool.scope, term.args
    if body.op == "ind":
        event = body.args[0] if large else negation(body.args[0])
        if is_comparison(pool.algebra, event) and event.op != "eq":
            yield from _of_event(pool, term, event, leaf)
    elif (normal := pool.algebra.canonical(body)).op == "exp":
        if large and (found := generating.bound(scope, normal.args[0], leaf)):
            yield found.facts
    else:
        yield from _at_rates(pool, term if large else -term, body if large else -body, leaf)


def _of_event(pool: Pool, term: Term, event: Term, leaf: Leaf | None) -> Iterator[list[Known]]:
    """The event is that of the term or its complement."""
    scope, tail = pool.scope, call("E", call("ind", event))
    known = facts_of(definition, scope, tail)
    if event is not term.args[0].args[0]:
        known += related(scope, "eq", (*alone(term), *alone(tail)), alone(call("E", ONE)))
    return (facts and facts + known for facts in _at_rates(pool, tail, gap_of(event), leaf))


def _from_moment(
    scope: Scope, term: Term, variable: Term, rate: Term, leaf: Leaf | None
) -> tuple[Term, list[Known]] | None:
    """What to minimise over the rate, and the bound on a probability or on a signed mean."""
    if not (found := generating.bound(scope, rate * variable, leaf)):
        return None
    mean, above = moment(rate * variable), call("exp", found.level)
    if term.op == "E" and term.args[0].op == "ind":
        facts = related(scope, "le", alone(term), alone(mean), Level.PLAIN)
        said, cost = call("le", term, above), found.level
    else:
        # The tangent of the exponential at the bound itself.
        slope, plain = (-rate, term.args[0]) if term.op == "neg" else (rate, term)
        line = ((slope, plain), (1 - found.level, call("E", ONE)))
        facts = related(scope, "le", line, ((call("exp", -found.level), mean),), Level.PLAIN)
        said, cost = call("le", rate * term, found.level), found.level / rate
    facts = facts and scope.have(said, scope.scalar(said, facts + found.facts, 1))
    return (cost, facts) if facts else None


def _at_rates(pool: Pool, term: Term, variable: Term, leaf: Leaf | None) -> Iterator[list[Known]]:
    """At the best rate if every rate will do; then at those that the claim or hypotheses name."""
    scope, algebra = pool.scope, pool.algebra
    name = scope.search.fresh("r")
    positive = call("gt", name, 0)
    entered = scope.entered(bind("forall_real", name.name, positive))
    (rate,) = entered.indices
    inner = entered.assuming(call("gt", rate, 0))
    if found := _from_moment(inner, term, variable, rate, leaf):
        cost, (fact, *_) = found
        general = bind("forall_real", rate.name, call("implies", call("gt", rate, 0), fact.formula))
        best = proposals.ask(algebra, proposals.best_rate, cost, rate)
        for value in (*_named_rates(pool), *filter(None, [best])):
            facts = scope.apply("specialise", general, value)
            yield scope.detach(facts, Level.PLAIN) or facts
        return
    for value in _named_rates(pool) if leaf is None else ():
        if found := _from_moment(scope, term, variable, value, leaf):
            yield found[1]


def _named_rates(pool: Pool) -> list[Term]:
    """A rate that is still to be chosen is positive, and is in the claim outside its events."""
    scope = pool.scope
    exponents = (generating.bounded_moment(fact.formula) for fact in hypotheses(scope))
    stated = {name for exponent in exponents if exponent for name in exponent.free}
    outer = [part for part in outer_parts(pool.claim) if part.op == "var"]
    inside = {name for term in pool.claimed for name in term.free}
    names = [v for v in outer if v.name in stated or v.name not in inside]
    names.sort(key=lambda name: name.name not in stated)
    return [name for name in dict.fromkeys(names) if scope.holds(call("gt", name, 0))][:3]
