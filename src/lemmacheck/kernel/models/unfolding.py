"""What the core operators mean in a model: a term unfolds to a closed scalar term, or a vector."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from lemmacheck.kernel.closed import truth
from lemmacheck.kernel.models.aggregates import area_under, joined, orlicz_norm, over_span
from lemmacheck.kernel.models.enclosure import enclosed_truth
from lemmacheck.kernel.models.folding import (
    COMPARISONS,
    FOLDED,
    assigned,
    cells,
    constant,
    difference,
    each_cell,
    fold,
    polynomial,
    shape_of,
    weighted,
    zeros,
)
from lemmacheck.kernel.models.model import INDEX_NAMES, OBJECTS, Entry, Model, kind_of_value
from lemmacheck.kernel.models.spans import Cut, Span
from lemmacheck.kernel.proof import Goal, RejectedError, require
from lemmacheck.terms.inference import Kinds
from lemmacheck.terms.kinds import Kind
from lemmacheck.terms.rational import rational
from lemmacheck.terms.sorts import Sort, Sorts, is_random
from lemmacheck.terms.tree import (
    BINDERS,
    FALSE,
    INFINITY,
    ONE,
    TRUE,
    TWO,
    UNIVERSAL,
    ZERO,
    Term,
    call,
    conjuncts,
    negation,
    number,
    rewrite,
    subterms,
    var,
)

MAX_STEPS = 400_000
_SHORT = 24
_MAX_INDICATORS = 6
_MAX_SIZE = 64
_CHOICES = (*COMPARISONS, "integer", "abs", "min", "max")

# A source of randomness: an entry of an independent sequence, or SHARED.
Source: TypeAlias = Term
SHARED = Term("outcomes")


class Scope(NamedTuple):
    """The values of bound names, the spans of those that are symbolic, and the outcomes drawn."""

    bound: Mapping[str, Term] = MappingProxyType({})
    spans: tuple[Span, ...] = ()
    drawn: tuple[tuple[Source, int], ...] = ()

    def at(self, name: str, place: Span | Term) -> "Scope":
        if isinstance(place, Term):
            return Scope({**self.bound, name: place}, self.spans, self.drawn)
        return Scope({**self.bound, name: var(place.name)}, (*self.spans, place), self.drawn)

    def span(self, name: str, integer: bool, low: Term | None, high: Term | None) -> Span:
        return Span(f"{name}#{len(self.spans)}", integer, low, high)


class Draw(Exception):
    """Asks the nearest average to go through the outcomes of a source. A Gaussian has none."""

    def __init__(self, source: Source, weights: tuple[Term, ...]) -> None:
        super().__init__(source, weights)
        self.source = source
        self.weights = weights


class Unfolder:
    """Only for terms that are defined. A proposition that is decided unfolds to TRUE or FALSE.

    `proves` says whether the kernel has accepted a proof of a goal. Raises RejectedError where a
    term cannot be unfolded.
    """

    def __init__(self, model: Model, sorts: Sorts, proves: Callable[[Goal], bool]) -> None:
        self.model = model
        self.sorts = sorts
        self.proves = proves
        self.steps_left = MAX_STEPS
        self._known: dict[object, Term] = {}
        self._random: dict[Term, bool] = {}
        self._symbols = 0

    def random(self, term: Term) -> bool:
        if term not in self._random:
            self._random[term] = is_random(term, self.sorts)
        return self._random[term]

    def kinds(self, scope: Scope) -> Kinds:
        bound = {name: Sort.of(kind_of_value(value)) for name, value in scope.bound.items()}
        return Kinds({**self.sorts, **bound}, lambda *_: True)

    def zero(self, kind: Kind, scope: Scope) -> Term:
        require(kind.name in ("number", "vector", "matrix"), f"a {kind.name} has no coordinates")
        sizes = [size for size in kind.sizes if size]
        require(all(s.free.isdisjoint(scope.bound) for s in sizes), "a size is a bound name")
        return zeros([size_of(self.value(size, Scope())) for size in sizes])

    def symbols(self, like: Term) -> Term:
        """A value of the same shape, made of names that nothing else has."""

        def symbol(_: Term) -> Term:
            self._symbols += 1
            return var(f"@{self._symbols}")

        return each_cell(like, symbol)

    def value(self, term: Term, scope: Scope) -> Term:
        if term.op == "var":
            if (known := scope.bound.get(term.name)) is not None:
                return known
        elif not term.args and (term.op in FOLDED or term is INFINITY):
            return term
        bound: tuple[tuple[str, Term], ...] = ()
        if not term.free.isdisjoint(scope.bound):
            bound = tuple([item for item in scope.bound.items() if item[0] in term.free])
        drawn = scope.drawn if scope.drawn and self.random(term) else ()
        key = (term, bound, drawn, scope.spans) if bound or drawn else term
        if (known := self._known.get(key)) is None:
            self._spend(1)
            known = self._known[key] = self._unfold(term, scope)
        return known

    def _spend(self, steps: int) -> None:
        self.steps_left -= steps
        require(self.steps_left > 0, "the model is too large to work through")

    def _unfold(self, term: Term, scope: Scope) -> Term:
        op, args = term.op, term.args
        match op:
            case "var" if term.name not in self.sorts:
                return self.model.numbers.get(term.name, term)
            case "var":
                return self.entry(term.name, (), scope)
            case "index":
                places = tuple(self.value(arg, scope) for arg in args[1:])
                return self.entry(args[0].name, places, scope)
            case "E" | "P" | "Var" | "psi2norm":
                return self._average(op, args[0], scope)
            case "surely":
                return self._surely(args[0], scope)
            case "sum" | "prod" | "maxof" | "minof" | "exists" | "all":
                return self._ranged(term, scope)
            case "forall" | "forall_real":
                return self.forall(term, scope)
            case "integral":
                return self.integral(term, scope)
            case "finite":
                return self.converges(args[0], scope) if args[0].op == "integral" else TRUE
            case "implies" if self.value(args[0], scope) is FALSE:
                return TRUE
            case "vector":
                return term.with_args(self.value(arg, scope) for arg in args)
        require(op in FOLDED or op in ("norm", "dot"), f"a model gives no meaning to {op}")
        return self.applied(op, [self.value(arg, scope) for arg in args], scope)

    def applied(self, op: str, values: list[Term], scope: Scope) -> Term:
        if op in COMPARISONS or op == "integer":
            return self.settle(fold(op, *values), scope)
        if op in ("abs", "min", "max") and scope.spans:
            return self._piecewise(op, values, scope)
        return fold(op, *values)

    def settled(self, value: Term, scope: Scope) -> Term:
        """A folded value, with the comparisons inside it decided where they can be."""
        return self._settled(value, scope, {})

    def _settled(self, node: Term, scope: Scope, done: dict[Term, Term]) -> Term:
        if _has_choice(node) and node not in done:
            self._spend(1)
            args = [self._settled(arg, scope, done) for arg in node.args]
            plain = node.op in FOLDED
            done[node] = self.applied(node.op, args, scope) if plain else node.with_args(args)
        return done.get(node, node)

    def between(self, sufficient: Term, necessary: Term) -> Term:
        """A proposition that follows from the one and implies the other."""
        if sufficient is TRUE or sufficient is necessary:
            return sufficient
        require(necessary is FALSE, "a property cannot be decided")
        return FALSE

    def everywhere(self, formula: Term, point: Term, tried: list[Term], scope: Scope) -> Term:
        """For all real values of the names in `point`. It is false if so at a point `tried`."""
        there = fold("and", *(self.settled(at(formula, point, other), scope) for other in tried))
        if there is not FALSE:
            self._prove(formula, scope.spans)
        return there

    def _prove(self, formula: Term, spans: tuple[Span, ...]) -> None:
        known = [h for span in spans for h in span.hypotheses()]
        goal = Goal(conjuncts(*known), _without_indicators(formula))
        require(goal.scalar and self.proves(goal), "a forall cannot be confirmed everywhere")

    def settle(self, formula: Term, scope: Scope) -> Term:
        """A folded relation, decided if it is closed or affine in one symbolic name."""
        if formula.op in ("and", "or"):
            return fold(formula.op, *(self.settle(part, scope) for part in formula.args))
        if formula in (TRUE, FALSE):
            return formula
        if not formula.free:
            holds = truth(formula) if formula.scalar else enclosed_truth(formula)
            return formula if holds is None else constant(holds)
        spans = [span for span in scope.spans if span.name in formula.free]
        if not spans or not formula.scalar:
            return formula
        if formula.op == "integer":
            return TRUE if _plainly_integer(formula.args[0], scope) else formula
        self._spend(4)
        line = polynomial(difference(*formula.args), spans[-1].name, 1)
        if line is None or (len(line) == 2 and (line[1].free or line[0].free)):
            return formula
        if len(line) == 1:
            return self.settle(fold(formula.op, line[0], ZERO), scope)
        slope = 1 if self.decide("gt", line[1], ZERO, scope) else -1
        if not self.decide("ne", line[1], ZERO, scope):
            return self.settle(fold(formula.op, line[0], ZERO), scope)
        root = fold("div", fold("neg", line[0]), line[1])
        return constant(COMPARISONS[formula.op](slope * self._side(spans[-1], root, scope), 0))

    def decide(self, op: str, left: Term, right: Term, scope: Scope) -> bool:
        holds = self.settle(fold(op, left, right), scope)
        require(holds in (TRUE, FALSE), "a comparison cannot be decided")
        return holds is TRUE

    def _side(self, span: Span, point: Term, scope: Scope) -> int:
        """Whether all of the span lies above (1) or below (-1) the point."""
        order = "lt" if span.integer else "le"
        if span.low is not None and self.decide(order, point, span.low, scope):
            return 1
        if span.high is not None and self.decide(order, span.high, point, scope):
            return -1
        raise Cut(span.name, fold("floor", point) if span.integer else point)

    def _piecewise(self, op: str, values: list[Term], scope: Scope) -> Term:
        best, *rivals = [*values, fold("neg", *values)] if op == "abs" else values
        for rival in rivals:
            stays = self.settle(fold("le" if op == "min" else "ge", best, rival), scope)
            if stays not in (TRUE, FALSE):
                return fold(op, *values)
            best = best if stays is TRUE else rival
        return best

    def entry(self, name: str, places: tuple[Term, ...], scope: Scope) -> Term:
        table = self.model.tables[name]
        # The members of a set may index a sequence, whatever they are.
        for place in places:
            whole = place.free or self.applied("integer", [place], scope) is TRUE
            require(whole and place.op not in (*OBJECTS, "vector"), "an index is no integer")
        index = [
            self._whole(place, axis, scope) for place, axis in zip(places, table.box, strict=True)
        ]
        if None in index:
            below = self.decide("lt", places[0], number(table.box[0].start), scope)
            found = table.before if below else table.after
        else:
            found = table.entries[tuple(i for i in index if i is not None)]
        exact = [p if i is None else number(i) for p, i in zip(places, index, strict=True)]
        chosen = self._drawn(found, call("index", var(name), *exact), scope)
        indices = dict(zip(INDEX_NAMES, exact, strict=False))
        if chosen.op in OBJECTS:
            return assigned([chosen], indices)[0]
        return self.value(chosen, Scope(indices, scope.spans))

    def _whole(self, place: Term, axis: range, scope: Scope) -> int | None:
        """Which index of the axis a place is, if any."""
        if (known := rational(place)) is not None:
            return int(known) if int(known) in axis else None
        ends = (("lt", axis[0]), ("gt", axis[-1]))
        if any(self.decide(op, place, number(end), scope) for op, end in ends):
            return None
        return next((i for i in axis if self.decide("eq", place, number(i), scope)), None)

    def _drawn(self, entry: Entry, own: Source, scope: Scope) -> Term:
        first = entry.values[0]
        if (finite := first.op != "normal") and len(set(entry.values)) == 1:
            return first
        source = own if entry.weights or not finite else SHARED
        for other, outcome in scope.drawn:
            if other is source or self.same_source(other, source, scope):
                if finite:
                    return entry.values[outcome]
                return first.args[0] + first.args[1] * var(f"~{-outcome}")
        raise Draw(source, (entry.weights or self.model.weights) if finite else ())

    def same_source(self, one: Source, other: Source, scope: Scope) -> bool:
        if one.args[:1] != other.args[:1]:
            return False
        pairs = zip(one.args[1:], other.args[1:], strict=True)
        return all(self.decide("eq", a, b, scope) for a, b in pairs)

    def outcomes(
        self, term: Term, scope: Scope, continuous: bool = False
    ) -> Iterator[tuple[Term, Term, Scope]]:
        """The law of a term: each weight, with the value and the scope that has drawn it.

        If `continuous`, a Gaussian is drawn as -k, and is left in the value as the name ~k.
        """
        pending = [(ONE, scope._replace(drawn=()))]
        while pending:
            weight, inside = pending.pop()
            try:
                value = self.value(term, inside)
            except Draw as draw:
                if not draw.weights:
                    require(continuous, "a Gaussian has no finite law")
                    self._symbols += 1
                    drawn = (*inside.drawn, (draw.source, -self._symbols))
                    pending.append((weight, inside._replace(drawn=drawn)))
                for outcome, share in reversed(list(enumerate(draw.weights))):
                    drawn = (*inside.drawn, (draw.source, outcome))
                    pending.append((fold("mul", weight, share), inside._replace(drawn=drawn)))
            else:
                yield weight, value, inside

    def _average(self, op: str, body: Term, scope: Scope) -> Term:
        shares: dict[Term, list[Term]] = {}
        for weight, value, _ in self.outcomes(call("ind", body) if op == "P" else body, scope):
            shares.setdefault(fold("abs", value) if op == "psi2norm" else value, []).append(weight)
        law = {v: fold("add", *shares[v]) if len(shares) > 1 else ONE for v in shares}
        if op == "psi2norm":
            return orlicz_norm(law)
        mean = weighted((weight, value) for value, weight in law.items())
        if op != "Var":
            return mean
        squares = {value: fold("pow", difference(value, mean), TWO) for value in law}
        return fold("add", *(fold("mul", law[value], squares[value]) for value in law))

    def _surely(self, event: Term, scope: Scope) -> Term:
        """Moves inwards where it can, so that few sources are drawn at once."""
        op, args = event.op, event.args
        if not self.random(event):
            return self.value(event, scope)
        if op == "and":
            return fold("and", *(self.value(call("surely", part), scope) for part in args))
        if op in UNIVERSAL and not any(map(self.random, args[1:])):
            return self.value(event.with_args((call("surely", args[0]), *args[1:])), scope)
        if op == "implies" and not self.random(args[0]):
            return self.value(call(op, args[0], call("surely", args[1])), scope)
        if self.is_continuous(event):
            return self.value(call("eq", call("P", call("not", event)), ZERO), scope)
        return fold("and", *(holds for _, holds, _ in self.outcomes(event, scope)))

    def is_continuous(self, term: Term) -> bool:
        return not term.free.isdisjoint(self.model.gaussians)

    def pieces(self, binder: Term, whole: Span, scope: Scope) -> Iterator[tuple[Span | Term, Term]]:
        """The body on each part of a partition of the span. An integral skips single points."""
        pending: list[Span | Term] = [whole]
        while pending:
            part = pending.pop()
            if isinstance(part, Span) and part.integer and part.low and part.high:
                if self.decide("gt", part.low, part.high, scope):
                    continue
                part = part.low if part.low is part.high else part
            if binder.op == "integral" and isinstance(part, Term):
                continue
            try:
                value = self.value(binder.args[0], scope.at(binder.name, part))
            except Cut as cut:
                if cut.name != whole.name or isinstance(part, Term):
                    raise
                pending += reversed(part.parts(cut.point))
            except Draw as draw:
                require(whole.name not in draw.source.free, "too many independent entries")
                raise
            else:
                yield part, value

    def _ranged(self, term: Term, scope: Scope) -> Term:
        low, high = (self.value(limit, scope) for limit in term.args[1:])
        first, last = rational(low), rational(high)
        if first is None or last is None:
            return self._by_pieces(term, low, high, scope)
        if last - first > _SHORT:
            try:
                return self._by_pieces(term, low, high, scope)
            except RejectedError:
                require(last - first < self.steps_left, "a range is too long")
        places = (scope.at(term.name, number(i)) for i in range(int(first), int(last) + 1))
        return joined(term.op, [self.value(term.args[0], place) for place in places])

    def _by_pieces(self, term: Term, low: Term, high: Term, scope: Scope) -> Term:
        parts = []
        for part, value in self.pieces(term, scope.span(term.name, True, low, high), scope):
            if isinstance(part, Span) and part.low and part.high:
                value = over_span(term.op, value, part.name, part.low, part.high)
                value = self.settle(value, scope) if value.op in COMPARISONS else value
            parts.append(value)
        return joined(term.op, parts)

    def forall(self, term: Term, scope: Scope) -> Term:
        whole = scope.span(term.name, term.op == "forall", None, None)
        if self.fails_at_instance(term, scope):
            return FALSE
        settled, left = [], []
        for part, holds in self.pieces(term, whole, scope):
            if isinstance(part, Span) and part.name in holds.free:
                left.append((part, holds))
                holds = self.value(term.args[0], scope.at(term.name, part.member()))
            if holds is FALSE:
                return FALSE
            settled.append(holds)
        for part, holds in left:
            self._prove(holds, (*scope.spans, part))
        return fold("and", *settled)

    def fails_at_instance(self, forall: Term, scope: Scope) -> bool:
        instance = self.model.instances.get(forall.name)
        if instance is None or shape_of(instance):
            return False
        if forall.op == "forall" and fold("integer", instance) is not TRUE:
            return False
        return self.value(forall.args[0], scope.at(forall.name, instance)) is FALSE

    def _oriented(self, integral: Term, scope: Scope) -> tuple[int, list[tuple[Term, ...]]]:
        """The sign from the order of the limits, and each piece as its name, body and ends."""
        ends = [
            t if t in (INFINITY, -INFINITY) else self.value(t, scope) for t in integral.args[1:]
        ]
        if ends[0] is ends[1]:
            return 1, []
        if {INFINITY, -INFINITY} & set(ends):
            rising = ends[0] is -INFINITY or ends[1] is INFINITY
        elif self.decide("eq", ends[0], ends[1], scope):
            return 1, []
        else:
            rising = self.decide("lt", ends[0], ends[1], scope)
        low, high = (
            None if t in (INFINITY, -INFINITY) else t for t in ends[:: 1 if rising else -1]
        )
        whole = scope.span(integral.name, False, low, high)
        return 1 if rising else -1, [
            (var(part.name), value, part.low or -INFINITY, part.high or INFINITY)
            for part, value in self.pieces(integral, whole, scope)
            if isinstance(part, Span)
        ]

    def integral(self, term: Term, scope: Scope) -> Term:
        sign, pieces = self._oriented(term, scope)
        parts = [
            each_cell(body, partial(area_under, name=name.name, low=low, high=high))
            for name, body, low, high in pieces
        ]
        return fold("mul", number(sign), fold("add", *parts))

    def converges(self, integral: Term, scope: Scope) -> Term:
        areas = [
            area_under(coordinate, name.name, *ends)
            for name, body, *ends in self._oriented(integral, scope)[1]
            for coordinate in cells(body)
        ]
        improper = [call("finite", area) for area in areas if area.op == "integral"]
        require(not any(claim.free for claim in improper), "an integral depends on a bound name")
        return fold("and", *(self.settle(claim, scope) for claim in improper))


def at(term: Term, point: Term, value: Term) -> Term:
    """With a value for the names that `point` is made of."""
    pairs = zip(cells(point), cells(value), strict=True)
    return assigned([term], {name.name: number for name, number in pairs})[0]


def size_of(value: Term) -> int:
    size = rational(value)
    require(size in range(1, _MAX_SIZE + 1), "a size is no small count")
    return int(size or 0)


@lru_cache(maxsize=20_000)
def _has_choice(term: Term) -> bool:
    if term.op in BINDERS or term.op == "function":
        return False
    return term.op in _CHOICES or any(map(_has_choice, term.args))


def _plainly_integer(term: Term, scope: Scope) -> bool:
    if term.op in ("add", "mul", "neg", "abs", "min", "max"):
        return all(_plainly_integer(arg, scope) for arg in term.args)
    symbolic = any(span.integer and term is var(span.name) for span in scope.spans)
    return symbolic or term.op in ("floor", "ceil") or fold("integer", term) is TRUE


def _without_indicators(formula: Term) -> Term:
    """By cases on each event."""
    indicators = [term for term in subterms(formula) if term.op == "ind"]
    require(len(indicators) <= _MAX_INDICATORS, "a forall has too many events")
    if not indicators:
        return formula
    event = indicators[0].args[0]

    def given(value: Term) -> Term:
        return _without_indicators(rewrite(formula, lambda t: value if t is indicators[0] else t))

    return call("and", call("or", negation(event), given(ONE)), call("or", event, given(ZERO)))
