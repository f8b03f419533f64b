"""A problem unfolded in a model with unknowns: scalar formulas that floats can evaluate."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from lemmacheck.kernel.closed import exact_form, truth
from lemmacheck.kernel.models.definitions import Formulas
from lemmacheck.kernel.models.folding import COMPARISONS, coordinates, fold, polynomial, vector
from lemmacheck.kernel.models.model import INDEX_NAMES, Entry, Model, Table
from lemmacheck.kernel.models.unfolding import Scope, Unfolder
from lemmacheck.search.models.equations import Solution, assigned
from lemmacheck.search.models.layout import Layout
from lemmacheck.search.models.shapes import Shape, leading_foralls
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import (
    FALSE,
    INFINITY,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    bind,
    call,
    conjuncts,
    free_names,
    number,
    rewrite,
    subterms,
    var,
)

_REALS = [
    Fraction(x) * sign for x in ("1/1000", "1/20", "1/4", "1/2", 1, 2, 4, 10) for sign in (1, -1)
]
_FAR = (-12, 12, 60, 400)
_MAX_KINKS = 10


class _Sketcher(Unfolder):
    """Takes a `forall` at some points only, and leaves integrals to quadrature."""

    def __init__(self, model: Model, formulas: Formulas) -> None:
        super().__init__(model, formulas.sorts, lambda _: False)
        self.chosen: list[Term] = []

    @cached_property
    def integers(self) -> list[Term]:
        sides = [side for table in self.model.tables.values() for side in table.box]
        near = {i + step for side in sides or [range(3)] for i in side for step in range(-2, 3)}
        sizes = [value for n in self.model.numbers.values() if (value := rational(n)) is not None]
        return [number(i) for i in sorted(near) + sorted({*map(int, sizes), 0, 1, *_FAR} - near)]

    @cached_property
    def thresholds(self) -> list[Term]:
        """Where the probability of an event may jump."""
        tables = (t for name, t in self.model.tables.items() if self.sorts[name].random)
        values = [v for t in tables for entry in t.entries.values() for v in entry.values]
        plain = [value for value in values if value.op != "vector"][:8]
        return [point for v in plain for point in (call("abs", v), call("abs", v) * 99 / 100, v)]

    def forall(self, term: Term, scope: Scope) -> Term:
        body = term.args[0]
        if term in self.chosen:
            points = [self.model.instances[term.name]]
        elif term.op == "forall":
            points = self.integers
        else:
            points = [ZERO, *map(number, _REALS)]
            points += self.thresholds if any(t.op in ("P", "ind") for t in subterms(body)) else []
            guards = subterms(body.args[0]) if body.op == "implies" else ()
            ends = (s for t in guards if t.op in RELATIONS for s in t.args if s.scalar)
            outer = term.free - set(self.sorts)
            points += [self.value(end, scope) for end in ends if end.free <= outer]
        return fold("and", *(self.value(body, scope.at(term.name, point)) for point in points))

    def settle(self, formula: Term, scope: Scope) -> Term:
        closed = not formula.free and not formula.scalar
        return formula if closed else super().settle(formula, scope)

    def integral(self, term: Term, scope: Scope) -> Term:
        name = f"{term.name}@{len(scope.bound)}"
        body = self.value(term.args[0], scope.at(term.name, var(name)))
        ends = [t if t in (INFINITY, -INFINITY) else self.value(t, scope) for t in term.args[1:]]
        parts = [bind("integral", name, f, *ends, *_kinks(f, name)) for f in coordinates(body)]
        return vector(parts) if body.op == "vector" else parts[0]

    def converges(self, integral: Term, scope: Scope) -> Term:
        return fold("and", *(call("finite", f) for f in coordinates(self.value(integral, scope))))


def _kinks(body: Term, name: str) -> list[Term]:
    changes = [
        node.args[0] if node.op == "abs" else node.args[0] - node.args[1]
        for node in subterms(body)
        if name in node.free and node.op in (*COMPARISONS, "abs", "min", "max")
    ]
    lines = (polynomial(change, name, 1) for change in changes)
    roots = [-line[0] / line[1] for line in lines if line is not None and len(line) == 2]
    return [root for root in dict.fromkeys(roots) if root.free <= body.free][:_MAX_KINKS]


@dataclass(frozen=True)
class Sketch:
    """`defined`: where the claim has a value. `solved`: the unknowns that equalities fix."""

    model: Model
    solved: Mapping[str, Term]
    hypotheses: tuple[Term, ...]
    defined: Term
    claim: Term
    steps: int

    @cached_property
    def unknowns(self) -> list[str]:
        return sorted(free_names(*self.hypotheses, self.defined, self.claim))

    def model_at(self, values: Mapping[str, Fraction]) -> Model:
        """Unknowns on which nothing depends are 0."""
        given = {name: number(value) for name, value in values.items()}

        def exact(term: Term) -> Term:
            (term,) = assigned([term], self.solved)
            unused = dict.fromkeys(term.free - set(INDEX_NAMES), ZERO)
            return _tidied(assigned([term], unused | given)[0])

        def entry(symbolic: Entry) -> Entry:
            return Entry(tuple(map(exact, symbolic.values)), tuple(map(exact, symbolic.weights)))

        return Model(
            {name: exact(value) for name, value in self.model.numbers.items()},
            tuple(map(exact, self.model.weights)),
            {
                name: Table(
                    {i: entry(e) for i, e in t.entries.items()}, entry(t.before), entry(t.after)
                )
                for name, t in self.model.tables.items()
            },
            {name: exact(value) for name, value in self.model.instances.items()},
        )


def _tidied(value: Term) -> Term:
    if value.op == "vector":
        return vector(map(_tidied, value.args))
    value = rewrite(value, _without_indicator)
    if value.free or not value.scalar or rational(value) is not None:
        return value
    return min(value, exact_form(value), key=lambda form: form.size)


def _without_indicator(term: Term) -> Term:
    closed = term.op == "ind" and term.args[0].scalar and not term.free
    return number(bool(truth(term.args[0]))) if closed else term


def _in_turn(formulas: Iterable[Term], sketcher: _Sketcher) -> Term:
    """What follows a formula that fails may have no meaning."""
    held = []
    for formula in formulas:
        held.append(sketcher.value(formula, Scope()))
        if held[-1] is FALSE:
            break
    return fold("and", *held)


def sketch(names: list[str], formulas: Formulas, shape: Shape, steps: int) -> Sketch:
    """Raises RejectedError if the problem cannot be unfolded in this shape within `steps`."""
    layout = Layout(names, formulas, shape)
    sketcher = _Sketcher(layout.model, formulas)
    sketcher.steps_left = steps
    held = _in_turn(formulas.hypotheses, sketcher)
    defined = FALSE if held is FALSE else _in_turn((need for need, _ in formulas.needs), sketcher)
    sketcher.chosen = leading_foralls(formulas.claim)
    sketcher.chosen += [q.with_args([call("surely", q.args[0])]) for q in sketcher.chosen]
    claim = TRUE if defined is FALSE else sketcher.value(formulas.claim, Scope())
    hypotheses = conjuncts(held, *layout.wanted)
    solution = Solution(hypotheses, layout.random)
    solved = solution.values
    claim, defined, *required = assigned([claim, defined, *hypotheses, *solution.needs], solved)
    # This fails where a solution divides by 0.
    required += [call("le", value, value) for value in solved.values() if value.args]
    kept = conjuncts(*required)
    return Sketch(layout.model, solved, kept, defined, claim, steps - sketcher.steps_left)
