"""A variable with a few values: the mean of a function of it is a sum over those values."""

from collections.abc import Iterator
from contextlib import suppress

from lemmacheck.kernel.operators.algebra import unfolded
from lemmacheck.kernel.proof import RejectedError
from lemmacheck.search.operators.linearity import alone, definition, related
from lemmacheck.search.operators.matching import said_of
from lemmacheck.search.operators.pool import Pool, facts_of
from lemmacheck.search.operators.scope import Known, Level, Scope
from lemmacheck.search.operators.shapes import Opened, gap_of, is_comparison, solutions
from lemmacheck.terms.tree import ONE, Term, call, conjunction, disjunction, subterms

_MAX_VALUES = 4


def _named_values(opened: Opened, variable: Term) -> list[Term]:
    """What the hypotheses anywhere set the variable equal to."""
    algebra, values = opened.algebra, list[Term]()
    formulas = (fact.formula for fact in said_of(opened.scope, variable))
    for part in subterms(*formulas):
        if part.op == "eq" and is_comparison(algebra, part) and opened.varies(part):
            for atom, value in solutions(algebra, gap_of(part), opened.varies):
                if atom is variable and not opened.varies(value):
                    root = value.op == "sqrt"
                    value = ONE if root and value.args[0] is ONE else value
                    values += [value, -value] if root else [value]
    return list(dict.fromkeys(map(algebra.canonical, values)))


def _exhaustive(scope: Scope, cases: list[Term]) -> bool:
    """That one of some exclusive cases holds almost surely, perhaps as their chances sum to 1."""
    said = call("surely", disjunction(cases))
    if scope.lemma(said):
        return True
    rest = call("E", call("ind", conjunction(call("ne", *case.args) for case in cases)))
    chances = [call("E", call("ind", case)) for case in cases]
    facts = related(scope, "eq", tuple((ONE, p) for p in (rest, *chances)), alone(call("E", ONE)))
    stated = [fact for chance in chances for fact in said_of(scope, chance)]
    null = call("le", rest, 0)
    if not scope.have(null, scope.scalar(null, facts + stated, 0)):
        return False
    inner = scope.knowing(scope.apply("vanishes", rest))
    return bool(scope.have(said, inner.closed(inner.show(said, Level.PLAIN))))


def _over_values(scope: Scope, term: Term) -> list[Known]:
    opened = Opened(scope, term)
    body = opened.body
    leaves = opened.leaves(body.args[0] if body.op == "ind" else body)
    if len(leaves) != 1:
        return []
    (variable,) = leaves
    values, function = _named_values(opened, variable), opened.function_of(body, variable)
    cases = [call("eq", variable, value) for value in values]
    if not function or not 1 < len(cases) <= _MAX_VALUES or not _exhaustive(scope, cases):
        return []
    inner = scope.knowing([*filter(None, [scope.lookup(call("surely", disjunction(cases)))])])
    chances = [unfolded(call("P", case)) for case in cases]
    parts = tuple((function(v), p) for v, p in zip(values, chances, strict=True))
    facts = [fact for chance in chances for fact in facts_of(definition, scope, chance)]
    for left, right in ((term, parts), (opened.unit, tuple((ONE, p) for p in chances))):
        for fact in related(inner, "eq", alone(left), right, Level.PLAIN):
            facts += scope.have(fact.formula, inner.closed(inner.directly(fact.formula)))
    return facts


def by_values(pool: Pool) -> Iterator[Known]:
    for term in pool.of("E"):
        wanted = term in pool.claimed or pool.is_stated(term)
        if wanted and not pool.algebra.is_vector(term):
            with suppress(RejectedError):
                yield from facts_of(_over_values, pool.scope, term)
