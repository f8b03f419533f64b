"""The layer cake: integrals of tail probabilities, and means from bounds on tails."""

from collections.abc import Iterator

from lemmacheck.kernel.operators.law import exists
from lemmacheck.search.operators import proposals
from lemmacheck.search.operators.integrals import evaluation, signs_for
from lemmacheck.search.operators.linearity import alone, related
from lemmacheck.search.operators.matching import core, hypotheses
from lemmacheck.search.operators.pool import facts_of
from lemmacheck.search.operators.probability import value_at
from lemmacheck.search.operators.scope import Known, Level, Scope
from lemmacheck.search.operators.shapes import (
    Opened,
    gap_of,
    is_defined,
    operator_terms,
    replaced,
    slope_at,
    solutions,
    solved_for,
)
from lemmacheck.terms.tree import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    bind,
    call,
    rewrite,
    substitute,
    var,
)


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


def same_mean(scope: Scope, first: Term, second: Term) -> list[Known]:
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
        same_mean(scope, plain, mean)
    facts = scope.detach(cake)
    return facts and facts + same_mean(scope, mean, plain)


def from_tails(scope: Scope, term: Term, capped: bool = False) -> Iterator[Known]:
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
        for variable in solved_for(scope.algebra, gap_of(event), var(name)):
            beyond, above = call(event.op, variable, t), substitute(bound, {name: t})
            yield from _by_tail(scope, opened, beyond, above)
            # No probability is above 1, however large its bound is.
            if capped and not _at_most_one(scope, substitute(above, {t.name: ZERO})):
                yield from _by_tail(scope, opened, beyond, call("min", 1, above))


def _at_most_one(scope: Scope, value: Term) -> bool:
    return is_defined(scope, value) and scope.holds(call("le", value, 1))


def from_capped_tails(scope: Scope, term: Term) -> Iterator[Known]:
    return from_tails(scope, term, capped=True)


def _by_tail(scope: Scope, opened: Opened, event: Term, bound: Term) -> list[Known]:
    (variable, t), algebra = event.args, opened.algebra
    shapes = (value_at(opened, *pair) for pair in solutions(algebra, variable - t, opened.varies))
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
    if not scope.holds(exists(above)):
        return []
    if not facts or not scope.apply("squeeze", tails, (), alone(above), level=Level.PLAIN):
        return []
    facts = facts + related(scope, "le", alone(tails), alone(above), Level.PLAIN)
    layered = Opened(scope, tails)
    renamed = (substitute(part, {t.name: layered.point}) for part in (event, function))
    if not (cake := _cake(scope, layered, *renamed)):
        return []
    facts += scope.detach(cake)
    mean, term = _clipped_mean(cake[0]), opened.operator
    return facts + (same_mean(scope, mean, term) or related(scope, "le", alone(term), alone(mean)))
