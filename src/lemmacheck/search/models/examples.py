"""Matrices, functions, sets and fields that are built to have what the hypotheses ask of them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, product
from random import Random
from typing import TypeAlias, TypeVar

from lemmacheck.kernel.models.definitions import Formulas
from lemmacheck.kernel.models.folding import cells, fold, vector, weighted, with_cells, zeros
from lemmacheck.kernel.models.functions import DUALS, closure
from lemmacheck.kernel.models.matrices import matmul, transpose
from lemmacheck.kernel.models.unfolding import size_of
from lemmacheck.search.models.shapes import Shape
from lemmacheck.terms.kinds import REAL, Kind
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import (
    ONE,
    OVER_SETS,
    TWO,
    ZERO,
    Term,
    is_counter,
    number,
    parts_with,
    substitute,
    subterms,
    var,
)

_T = TypeVar("_T")
Form: TypeAlias = Callable[[str], Term]

_CURVES: dict[str, Callable[[Term], Term]] = {
    "soft corner": lambda u: fold("sqrt", fold("add", ONE, fold("pow", u, TWO))),
    "corner": lambda u: fold("abs", u),
    "bend": lambda u: fold("mul", u, fold("abs", u)),
    "step": lambda u: fold("ind", fold("gt", u, ZERO)),
    "wave": lambda u: fold("sin", u),
    "ramp": lambda u: fold("tanh", u),
    "growth": lambda u: fold("exp", u),
}
_ROUGH, _WAVY = {"corner", "step", "table"}, {"step", "table", "wave", "ramp"}
# The families, and the parts of a polynomial, that a property rules out.
_EXCLUDED = {
    "differentiable": _ROUGH,
    "twice_differentiable": {*_ROUGH, "bend"},
    "smooth": {*_ROUGH, "growth"},
    **dict.fromkeys(("convex", "concave", "strongly_convex", "subgradient"), _WAVY),
    "lipschitz": {"squares", "step", "table", "bend", "growth"},
    **dict.fromkeys(("increasing", "decreasing"), {"squares", "table"}),  # noqa: RUF024
    "bounded": {"squares", "slopes", "polynomial", "soft corner", "corner", "bend", "growth"},
}
_PARAMETERS = "xyzuvw"
_IN_TURN = 16


def head_of(term: Term) -> str:
    """The name, if the term is a name or an entry of one."""
    head = term.args[0] if term.op == "index" else term
    return head.name if head.op == "var" else ""


def _summed(term: Term) -> Iterator[str]:
    if term.op in ("add", "neg", "mul", "div", "sum"):
        yield from (name for arg in term.args for name in _summed(arg))
    yield head_of(term)


class Examples:
    """`said`: for each name, the operators that the hypotheses apply to it."""

    def __init__(
        self, formulas: Formulas, shape: Shape, numbers: Mapping[str, Term], random: Random
    ) -> None:
        self.shape, self.numbers, self.random = shape, numbers, random
        needs = [need for need, _ in formulas.needs] if shape.variant % 4 != 3 else []
        self.terms = list(subterms(*formulas.hypotheses, *needs))
        self.said: dict[str, set[str]] = defaultdict(set)
        for term in (term for term in self.terms if term.args):
            self.said[head_of(term.args[term.op == "subgradient"])].add(term.op)
            if term.op in ("psd", "pd", "symmetric"):
                for name in _summed(term.args[0]):
                    self.said[name].add("symmetric")
        binders = parts_with(OVER_SETS, *formulas.hypotheses, formulas.claim)
        self.has_sets = any(sort.kind.name == "set" for sort in formulas.sorts.values())
        counted = any(is_counter(term.name, term.args[0]) for term in binders)
        self.labelled = counted or self._pick([True, True, False])
        self._families: dict[str, tuple[str, bool]] = {}

    def _pick(self, options: list[_T]) -> _T:
        """The first shapes take the options in turn."""
        variant = self.shape.variant
        return (
            options[variant % len(options)] if variant < _IN_TURN else self.random.choice(options)
        )

    def zero(self, kind: Kind) -> Term:
        if kind.name == "set":
            return Term("listed")
        if kind.name == "function":
            return closure(self.zero(kind.parts[-1]), *self._parameters(kind))
        sizes = (
            substitute(s, self.numbers) if s else number(self.shape.dimension) for s in kind.sizes
        )
        return zeros(list(map(size_of, sizes)))

    def value(self, name: str, kind: Kind, place: str, form: Form) -> Term:
        """`form` makes an unknown from a label, and all labels start with `place`."""
        if kind.name == "set":
            return self._set(name, kind.parts[0], place, form)
        if kind.name == "function":
            return self._function(name, kind, place, form)
        if kind.name == "matrix":
            return self._matrix(name, self.zero(kind), place, form)
        if kind.name == "vector":
            like = self.zero(kind)
            return vector(form(f"{place}.{axis}") for axis in range(len(like.args)))
        return form(place)

    def _matrix(self, name: str, like: Term, place: str, form: Form) -> Term:
        said, rows, columns = self.said[name], len(like.args), len(like.args[0].args)
        # Eigenvalues have a closed form in blocks of two.
        split = min(rows, columns) > 2 and self._pick([True, False])
        factored = bool(said & {"psd", "pd"}) and self._pick([False, True, True])

        def cell(i: int, j: int) -> Term:
            if (split and i // 2 != j // 2) or (factored and j > i):
                return ZERO
            i, j = sorted((i, j)) if "symmetric" in said else (i, j)
            return form(f"{place}.{i}.{j}")

        value = vector(vector(cell(i, j) for j in range(columns)) for i in range(rows))
        return matmul(value, transpose(value)) if factored else value

    def _parameters(self, kind: Kind) -> list[Term]:
        points = []
        for place, argument in enumerate(kind.parts[:-1]):
            like, stem = self.zero(argument), _PARAMETERS[place % 6] * (1 + place // 6)
            names = (f"{stem}{k + 1}" if like.args else stem for k in range(len(cells(like))))
            points.append(with_cells(like, map(var, names)))
        return points

    def chooser(self, kind: Kind) -> Term:
        """A function whose values serve as indices, as with the arm that is played at a time."""
        points = self._parameters(kind)
        early, late = (number(self.random.randint(1, 2)) for _ in range(2))
        later = fold("ind", fold("gt", cells(vector(points))[0], ONE))
        switch = fold("mul", fold("add", late, fold("neg", early)), later)
        return closure(fold("add", early, switch), *points)

    def _family(self, name: str, kind: Kind, excluded: set[str]) -> tuple[str, bool]:
        """And whether its curve stands alone, with no polynomial."""
        tabled = self.has_sets and self.labelled and set(kind.parts[:-1]) == {REAL}
        # What is said of a function at every point is mostly a bound on it or on its gradient.
        held = any(
            name in part.free and term.name in part.free
            for term in self.terms
            if term.op == "forall_real" or (term.op == "every" and term.args[1].op != "var")
            for part in subterms(term.args[0])
            if part.op == "apply"
        )
        first = ["polynomial", "step", "wave"] if held else ["polynomial"] * 2
        options = [o for o in ["table"] * 2 * tabled + first + [*_CURVES] if o not in excluded]
        chance = self.random.random() if self.shape.variant >= _IN_TURN else 0.5
        family = self._pick(options)
        return family, family in _CURVES and chance < (0.7 if held else 0.3)

    def _function(self, name: str, kind: Kind, place: str, form: Form) -> Term:
        points, result = self._parameters(kind), self.zero(kind.parts[-1])
        if "is_norm" in self.said[name]:
            norm = self._pick([*DUALS][::-1])
            return closure(
                fold("mul", self._pick([ONE] * 3 + [TWO] * 3), norm(vector(points))), *points
            )
        excluded = set[str]().union(*(_EXCLUDED.get(op, ()) for op in self.said[name]))
        if name not in self._families:
            self._families[name] = self._family(name, kind, excluded)
        family, alone = self._families[name]
        xs = cells(vector(points))
        basis = [ONE]
        if family == "table":
            labels = product(map(number, range(1, self.shape.members + 1)), repeat=len(xs))
            basis = [fold("ind", fold("eq", vector(xs), vector(label))) for label in labels]
        elif not alone:
            basis += xs * ("slopes" not in excluded)
            if "squares" not in excluded:
                basis += [fold("pow", x, TWO) for x in xs]
                coupled = len(points) > 1 or self.shape.variant % 5 == 4
                basis += [fold("mul", *pair) for pair in combinations(xs, 2) if coupled]

        def body(label: str) -> Term:
            parts = list(basis)
            if family in _CURVES:
                slopes = (form(f"{label}.w{k}") if len(xs) > 1 else ONE for k in range(len(xs)))
                line = weighted([*zip(slopes, xs, strict=True), (form(f"{label}.s"), ONE)])
                parts.append(_CURVES[family](line))
            return weighted([(form(f"{label}.c{k}"), part) for k, part in enumerate(parts)][::-1])

        bodies = (body(f"{place}.{k}") for k in range(len(cells(result))))
        return closure(with_cells(result, bodies), *points)

    def _set(self, name: str, member: Kind, place: str, form: Form) -> Term:
        """Sets of one kind draw on the same few members, so that they overlap."""
        if self.said[name] & {"projectable", "convex_set"} and not member.parts:
            return Term("box", (self.value("", member, f"{place}.{end}", form) for end in "ab"))
        chosen = sorted(self._labels(name, place, frozenset()))
        if member == REAL and self.labelled:
            return Term("listed", map(number, chosen))
        return Term(
            "listed", (self.value("", member, f"{member.text(repr)}.{k}", var) for k in chosen)
        )

    def _labels(self, name: str, place: str, seen: frozenset[str]) -> set[int]:
        everything = list(range(1, self.shape.members + 1))
        draw = Random(f"{self.shape.variant} {place}")
        least = 0 if self.shape.variant >= _IN_TURN and draw.random() < 0.1 else 1
        count = draw.randint(least, len(everything)) if self.shape.variant else len(everything)
        labels = set(draw.sample(everything, count))
        for term in self.terms:
            if term.op in ("subset", "member") and term.args[1] is var(name) and name not in seen:
                inner = term.args[0]
                if term.op == "subset" and inner.op == "var":
                    labels |= self._labels(inner.name, f"{inner.name}.0", seen | {name})
                elif (label := rational(substitute(inner, self.numbers))) is not None:
                    labels.add(int(label))
        return labels

    def field(self, name: str, position: int | None) -> tuple[Term, ...]:
        """A label for each outcome. The fields of a sequence grow with the position."""
        count, draw = self.shape.outcomes, Random(f"{self.shape.variant} {name}")
        depth = (count - 1).bit_length()
        level = draw.randint(0, depth) if self.shape.variant else depth // 2
        if position is not None:
            level = max(0, min(depth, position + (1, 0, 1, -1)[self.shape.variant % 4]))
        elif self.shape.variant >= _IN_TURN and draw.random() < 0.15:
            return tuple(number(k % 2) for k in range(count))
        return tuple(number(k >> (depth - level)) for k in range(count))
