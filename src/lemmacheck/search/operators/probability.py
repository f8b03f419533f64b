"""Facts about the probabilities of events: inclusion, union bounds, Markov and Chernoff."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations, product

from lemmacheck.kernel.operators.law import exists
from lemmacheck.search.operators import proposals
from lemmacheck.search.operators.comparisons import interval_of
from lemmacheck.search.operators.linearity import alone, related
from lemmacheck.search.operators.matching import core, hypotheses, instance_at
from lemmacheck.search.operators.pool import Pool
from lemmacheck.search.operators.scope import Known, Level, Scope
from lemmacheck.search.operators.shapes import (
    Opened,
    gap_of,
    is_comparison,
    replaced,
    solutions,
)
from lemmacheck.terms.remainder import factors
from lemmacheck.terms.tree import (
    ONE,
    ZERO,
    Term,
    call,
    conjunction,
    conjuncts,
    negation,
    number,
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


def partitions(pool: Pool) -> Iterator[Known]:
    """The means of one thing on an event and off it add up to its mean."""
    algebra = pool.algebra
    bodies = {mean: dict(factors(algebra.canonical(mean.args[0]))) for mean in pool.of("E")}
    on_events = [mean for mean, body in bodies.items() if any(f.op == "ind" for f in body)]
    for first, second in combinations(on_events[:_MAX_MEANS], 2):
        shared = bodies[first].items() & bodies[second].items()
        rest = [[f for f, k in bodies[m].items() if (f, k) not in shared] for m in (first, second)]
        match rest:
            case [[on], [off]] if shared and on.op == off.op == "ind":
                if algebra.equal(negation(*on.args), *off.args):
                    whole = call("E", replaced(algebra, algebra.canonical(*first.args), {on: ONE}))
                    both = (*alone(first), *alone(second))
                    yield from related(pool.scope, "eq", both, alone(whole), Level.PLAIN)


def exclusions(pool: Pool) -> Iterator[Known]:
    """If some events cannot all happen, their probabilities sum to one less than their number."""
    events, scope = _events(pool)[:_MAX_EVENTS], pool.scope
    excluded: list[set[tuple[Term, bool]]] = []
    for size in range(2, len(events) + 1):
        for group in combinations(events, size):
            if (size > 3 and size < len(events)) or (
                set(group).isdisjoint(pool.claimed) and pool.claimed
            ):
                continue
            for happens in product((True, False), repeat=size):
                pattern = set(zip(group, happens, strict=True))
                # A long clause is a union bound: one event against all the others.
                if any(known <= pattern for known in excluded) or (
                    size > 3 and 1 < sum(happens) < size - 1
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
                (markov, probability, mean), partial(_steps, scope, probability, mean)
            )


def _steps(scope: Scope, probability: Term, mean: Term) -> list[Known]:
    """Compare the body of a mean with a function of two values: one on the event, one off it."""
    opened, event, found = Opened(scope, mean), _event(probability), list[Known]()
    sides = probability, call("E", call("ind", negation(event)))
    for part, value in solutions(opened.algebra, gap_of(event), opened.varies):
        if (level := value_at(opened, part, value)) is None:
            continue
        interval = interval_of(opened, part)
        for op, ends in (("le", (*(interval or ()), ZERO, None)), ("ge", interval or ())):
            others = (value_at(opened, part, end) if end else ZERO for end in ends)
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


def value_at(opened: Opened, part: Term, value: Term) -> Term | None:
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
    """Brings in two moments of what an event is about, and the halves of a two-sided event."""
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
                if level := value_at(opened, part, value):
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
