"""A model of a given shape, in which every entry that is free to choose is an unknown."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product
from random import Random

from lemmacheck.kernel.models.definitions import Formulas, names_apart
from lemmacheck.kernel.models.folding import assigned, difference, fold
from lemmacheck.kernel.models.model import INDEX_NAMES, Entry, Model, Table
from lemmacheck.search.models.examples import Examples, head_of
from lemmacheck.search.models.shapes import Shape, instance_name, leading_foralls, steering_names
from lemmacheck.terms.inference import Kinds
from lemmacheck.terms.kinds import FIELD, REAL
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import (
    BINDERS,
    ONE,
    OVER_SETS,
    RELATIONS,
    ZERO,
    Term,
    call,
    conjuncts,
    number,
    parts_with,
    substitute,
    subterms,
    var,
)

_MAX_ENTRIES = 36
_INDEX = var(INDEX_NAMES[0])


def is_weight(unknown: str) -> bool:
    return "%" in unknown


def is_orbit_ratio(unknown: str) -> bool:
    return "[orbit]" in unknown and unknown.endswith(".ratio")


def is_number(unknown: str) -> bool:
    """Whether it is one of the problem's own numbers, and no part of a table."""
    return unknown.endswith("?")


class Layout:
    """`wanted`: what the unknowns must meet to make a model, or were chosen to meet."""

    def __init__(self, formulas: Formulas, shape: Shape) -> None:
        self.formulas = formulas
        self.shape = shape
        self.random = Random(shape.variant)
        self.wanted: list[Term] = []
        # The values at which each orbit stays at its limit.
        self.at_rest: dict[str, Term] = {}
        self.steering = steering_names(formulas)
        self.uniform = not self._chance(0.4) if shape.disjoint else self._chance(0.25)
        self.centred = self._chance(0.6 if self._has_real_forall() else 0.1)
        sizes = {name: number(value) for name, value in shape.sizes}
        plain = [
            name for name in formulas.names if name not in (*formulas.sorts, *formulas.definitions)
        ]
        self.numbers = {name: sizes.get(name, var(f"{name}.?")) for name in plain}
        self.examples = Examples(formulas, shape, self.numbers, self.random)
        self.apart = names_apart(formulas.hypotheses, formulas.sorts)
        laws = (term.args for term in self.examples.terms if term.op == "same_law")
        self.copies = {head_of(second): head_of(first) for first, second in laws if head_of(first)}
        instances, kinds = {}, Kinds(formulas.sorts, lambda *_: True)
        for q in leading_foralls(formulas.claim):
            if not (kind := kinds.bound(q)).parts:
                free = self.examples.value("", kind, instance_name(q), var)
                instances[q.name] = sizes.get(instance_name(q), free)
            kinds = kinds.inside(q)
        self.used: dict[str, list[tuple[int | None, ...]]] = {}
        self._noted: set[tuple[object, ...]] = set()
        for formula in formulas.hypotheses:
            self._note_indices(formula, self.numbers, {})
        self._note_indices(formulas.claim, self.numbers, instances)
        self.shared = self._weights("")
        tabled = sorted(set(formulas.sorts) - set(formulas.definitions))
        tables = {name: self._table(name) for name in tabled}
        self.model = Model(self.numbers, self.shared, tables, instances)

    def _chance(self, probability: float) -> bool:
        return bool(self.shape.variant) and self.random.random() < probability

    def _has_real_forall(self) -> bool:
        return bool(parts_with(["forall_real"], *self.formulas.hypotheses))

    def _note_indices(self, term: Term, at: Mapping[str, Term], chosen: Mapping[str, Term]) -> None:
        """The entries that are read at the ends of each range."""
        if term.scalar:
            return
        visit = (term, bool(chosen), *map(at.get, sorted(term.free)))
        if visit in self._noted:
            return
        self._noted.add(visit)
        if term.op == "index":
            index = tuple(_whole(place, at) for place in term.args[1:])
            self.used.setdefault(term.args[0].name, []).append(index)
        for arg in term.args[term.op in BINDERS :]:
            self._note_indices(arg, at, chosen)
        if term.op in BINDERS:
            limits = (_whole(limit, at) for limit in term.args[1:])
            ends = [number(4 if end is None else end) for end in limits]
            if term.op in OVER_SETS:
                ends = [ONE, number(self.shape.members)]
            ends += [ends[0] + 2] if term.op == "series" else []
            for end in dict.fromkeys(ends or [chosen.get(term.name, var("any"))]):
                self._note_indices(term.args[0], {**at, term.name: end}, chosen)

    def _weights(self, owner: str) -> tuple[Term, ...]:
        count = self.shape.outcomes
        if self.uniform:
            return (number(Fraction(1, count)),) * count
        free = [var(f"{owner}%{outcome}") for outcome in range(count - 1)]
        weights = (*free, difference(ONE, fold("add", *free)))
        self.wanted += [call("gt", weight, 0) for weight in weights if weight.free]
        return weights

    def _entry(self, name: str, label: str, form: Callable[[str], Term] = var) -> Entry:
        sort, stem = self.formulas.sorts[name], self.copies.get(name, name) + label
        if sort.kind == FIELD:
            return Entry(self.examples.field(name, None))

        if "gaussian" in self.examples.said[name] and sort.random and sort.kind == REAL:
            deviation = call("abs", form(f"{stem}.deviation"))
            return Entry((call("normal", form(f"{stem}.mean"), deviation),))

        def value(place: str) -> Term:
            if name in self.steering and sort.kind == REAL:
                return number(self.random.randint(0, 3) if self.shape.variant else 1)
            if (
                name in self.steering
                and sort.kind.name == "function"
                and sort.kind.parts[-1] == REAL
            ):
                return self.examples.chooser(sort.kind)
            return self.examples.value(name, sort.kind, place, form)

        outcomes = range(self.shape.outcomes if sort.random else 1)
        values = tuple(value(f"{stem}.{outcome}") for outcome in outcomes)
        weights = self._weights(stem) if name in self.apart else ()
        if self.centred and sort.random and form is var and not sort.kind.parts:
            terms = map(fold, ["mul"] * len(values), weights or self.shared, values)
            self.wanted.append(fold("eq", fold("add", *terms), ZERO))
        return Entry(values, weights)

    def _table(self, name: str) -> Table:
        sort = self.formulas.sorts[name]
        if not sort.sequence:
            return Table({(): self._entry(name, "")})
        axes = [
            [i for i in axis if i is not None] or [1]
            for axis in zip(*self._uses(name), strict=True)
        ]
        if sort.iid or name in (*self.copies, *self.copies.values()):
            each = self._entry(name, "")
            return Table({(1,) * len(axes): each}, each, each)
        width = min(self.shape.width, round(_MAX_ENTRIES ** (1 / len(axes))))
        rules = [rule for rule in self._foralls() if name in rule.free]
        alike = all(map(_treats_indices_alike, rules))
        # The entries start where a hypothesis does, so that what comes before them is free.
        axes[0] += [start for rule in rules for start in _guard_starts(rule)]
        # A recurrence up to n reads a little beyond the last entry of the claim.
        spare = 2 if not alike and self._chance(0.5) else 0
        box = [range(min(axis), min(max(axis) + 1 + spare, min(axis) + width)) for axis in axes]
        if sort.kind == FIELD:
            fields = [Entry(self.examples.field(name, k)) for k in range(-1, len(box[0]) + 1)]
            growing = {index: fields[1 + index[0] - box[0][0]] for index in product(*box)}
            return Table(growing, fields[0], fields[-1])
        if len(box) == 1 and self._follows_orbit(name, rules):
            orbit = self._entry(name, "[orbit]", self._orbit)
            first = Entry(tuple(assigned(orbit.values, {_INDEX.name: ZERO})), orbit.weights)
            return Table({(0,): first}, orbit, orbit)
        entries = {
            index: self._entry(name, str(list(index)), self._support(name, position))
            for position, index in enumerate(product(*box))
        }
        covered = all(max(axis) in side for axis, side in zip(axes, box, strict=True))
        if covered and not rules:
            nothing = Entry((self.examples.zero(sort.kind) if sort.detail else ZERO,))
            return Table(entries, nothing, nothing)
        if alike:
            if (covered or width == 1) and not self._chance(0.2 if covered else 0.6):
                first = next(iter(entries.values()))
                return Table(entries, first, first)
            if not self._chance(0.5):
                rest = self._entry(name, "[rest]")
                return Table(entries, rest, rest)
            after = self._entry(name, "[after]", self._tail(name, rules, box[0][0], 1))
            return Table(entries, next(iter(entries.values())), after)
        if len(box) > 1:
            rest = self._entry(name, "[rest]", _diagonal)
            return Table(entries, rest, rest)
        before = self._entry(name, "[before]", self._tail(name, rules, box[0][0], -1))
        after = self._entry(name, "[after]", self._tail(name, rules, box[0][0], 1))
        return Table(entries, before, after)

    def _follows_orbit(self, name: str, rules: list[Term]) -> bool:
        """An update by an unknown function never ends, so one formula must serve every index."""
        equations = (term for term in subterms(*rules) if term.op == "eq")
        parts = ([t for t in subterms(equation) if name in t.free] for equation in equations)
        return self.shape.variant % 3 < 2 and any(
            sum(t.op == "index" for t in found) > 1 and any(t.op == "apply" for t in found)
            for found in parts
        )

    def _orbit(self, unknown: str) -> Term:
        limit, ratio = var(f"{unknown}.limit"), var(f"{unknown}.ratio")
        if self.shape.variant % 6 == 4:
            return limit + var(unknown) * _INDEX
        self.wanted.append(call("gt", ratio, 0))
        self.at_rest[unknown] = ZERO
        return limit + var(unknown) * ratio**_INDEX

    def _support(self, name: str, position: int) -> Callable[[str], Term]:
        """Many extremes are disjoint events or orthogonal vectors: one free value to an entry."""
        sort = self.formulas.sorts[name]
        slots = self.shape.dimension if sort.vector else self.shape.outcomes
        if (
            not self.shape.disjoint
            or sort.independent
            or sort.kind.parts
            or not (sort.vector or sort.random)
        ):
            return var
        return lambda place: var(place) if place.endswith(f".{position % slots}") else ZERO

    def _uses(self, name: str) -> list[tuple[int | None, ...]]:
        return self.used.get(name, [(1,)])

    def _foralls(self) -> list[Term]:
        return parts_with(["forall"], *self.formulas.hypotheses)

    def _tail(self, name: str, rules: list[Term], start: int, side: int) -> Callable[[str], Term]:
        """A constant, a standard sequence, or a multiple of a bound that a hypothesis gives."""
        away = _INDEX - start if side > 0 else start - _INDEX
        distance = fold("add", _INDEX, number(1 - start)) if side > 0 else (start + 1) - _INDEX
        bounds = [b for rule in rules for b in _bounds_on(name, rule, self.numbers)]
        guarded = all(rule.args[0].op == "implies" for rule in rules)
        if side < 0 and guarded and rules and not self._chance(0.2):
            return lambda _: ZERO
        if any(rule.args[0].op == "forall" for rule in rules) and not self._chance(0.3):
            return lambda _: ZERO
        if bounds and not self._chance(0.4):
            bound = self.random.choice(bounds)
            return (lambda u: var(u) * bound) if self._chance(0.5) else lambda _: bound
        # Both sides continue in the same way.
        choice = Random(f"{self.shape.variant} {name}")
        if not self.shape.variant or choice.random() < 0.35:
            return var
        power = choice.choice([Fraction(1, 2), Fraction(1), Fraction(2)])

        def geometric(unknown: str) -> Term:
            self.wanted.append(call("gt", var(f"{unknown}.ratio"), 0))
            return var(unknown) * var(f"{unknown}.ratio") ** away

        forms: list[Callable[[str], Term]] = [
            geometric,
            geometric,
            lambda u: var(f"{u}.limit") + geometric(u),
            lambda u: var(u) + var(f"{u}.slope") * _INDEX,
            lambda u: var(u) / distance**power,
            lambda u: var(u) * (-ONE) ** _INDEX,
            lambda _: ZERO,
        ]
        return choice.choice(forms)


def _whole(term: Term, at: Mapping[str, Term]) -> int | None:
    return _integer(at.get(term.name, term) if term.op == "var" else substitute(term, at))


@lru_cache(maxsize=4096)
def _integer(term: Term) -> int | None:
    done: dict[Term, Term] = {}
    for node in subterms(term):
        foldable = node.args and node.scalar
        done[node] = last = fold(node.op, *(done[a] for a in node.args)) if foldable else node
    value = rational(last)
    return None if value is None else int(value)


def _diagonal(unknown: str) -> Term:
    """One value where the first two indices agree, and another elsewhere."""
    apart = call("min", 1, call("abs", _INDEX - var(INDEX_NAMES[1])))
    return var(unknown) + (var(f"{unknown}.off") - var(unknown)) * apart


def _treats_indices_alike(rule: Term) -> bool:
    """Whether the bound name occurs only as a whole subscript, so that a copied entry meets it."""
    index = var(rule.name)
    return not any(
        index in term.args and (term.op != "index" or term.args.count(index) > 1)
        for term in subterms(rule.args[0])
    )


def _guard_starts(rule: Term) -> Iterator[int]:
    body, index = rule.args[0], var(rule.name)
    for guard in conjuncts(body.args[0]) if body.op == "implies" else ():
        if guard.op in ("ge", "gt", "le", "lt"):
            low, high = guard.args if guard.op in ("le", "lt") else guard.args[::-1]
            if high is index and (start := rational(low)) is not None:
                yield int(start) + (guard.op in ("lt", "gt"))


def _bounds_on(name: str, rule: Term, numbers: Mapping[str, Term]) -> Iterator[Term]:
    """The formulas in the index with which a hypothesis compares the sequence."""
    for relation in subterms(rule):
        if relation.op in RELATIONS:
            for subject, bound in (relation.args, relation.args[::-1]):
                known = bound.scalar and bound.free - {rule.name} <= set(numbers)
                if name in subject.free and known and rule.name in bound.free:
                    yield substitute(bound, {**numbers, rule.name: _INDEX})
