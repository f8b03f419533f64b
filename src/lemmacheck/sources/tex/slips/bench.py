"""One step at sample points: whether its sides agree there, and how far it fails. Untrusted."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from functools import cached_property, lru_cache
from itertools import islice, product

from lemmacheck.kernel.verdict import Verdict
from lemmacheck.sources.tex import selection, shapes
from lemmacheck.sources.tex.layout import Link
from lemmacheck.sources.tex.slips.pinning import Pin, pinned, pins_for
from lemmacheck.sources.tex.slips.points import Point, Roles, Spread
from lemmacheck.sources.tex.unfolding import Unfolding
from lemmacheck.sources.tex.verdicts import Decision
from lemmacheck.syntax.latex.brackets import nest
from lemmacheck.syntax.latex.nodes import Nodes
from lemmacheck.syntax.latex.scope import OPAQUE, bare_letter, letter_of, limits
from lemmacheck.terms.tree import (
    BINDERS,
    ONE,
    TWO,
    ZERO,
    Term,
    conjuncts,
    free_names,
    is_counter,
    substitute,
    subterms,
    var,
)

Sides = tuple[Term, Term]

_LARGEST = 250
_NEAR_POINTS, _WIDE_POINTS, _PINNED_POINTS = 16, 60, 8
_MOST_TRIED = 80
_MOST_EQUATIONS = 6
# Relative differences: below the first two values are equal, and above the second they are not.
_EQUAL, _APART = 1e-7, 1e-4
_POLE = 1e12
_PROJECTIONS = frozenset({"P", "Pi", "H", "rho"})
_RIGID = {"sup": "extremum", "inf": "extremum", "P": "P", "argmin": "arg", "argmax": "arg"}
_CASES = ("min", "max", "abs", "ind", "floor", "ceil")
_MOST_CASES = 6
_OF_EVENTS = ("P", "ind", "given_event")
_RUNNING = re.compile(r"C(?:_*|_(?:prime|tilde|bar|underline))|c")
_COUNTS = frozenset("ijkmnKNT")
_SIGNED = frozenset("abcfghuvwxyzXYZ")


def gap(point: Point, sides: Sides) -> float:
    """By how much the right side is the greater, relative to their size."""
    left, right = map(point.value, sides)
    return (right - left) / (abs(left) + abs(right) + 1e-9)


def _agree_at(points: Sequence[Point], sides: Sides) -> bool:
    agreed = 0
    for tried, point in enumerate(points):
        # Where both sides cancel, only their rounding is left.
        found = 0 if all(abs(point.value(s)) < 1e-12 for s in sides) else abs(gap(point, sides))
        agreed += found <= _EQUAL and abs(point.value(sides[0])) > 1e-9
        agreed += found <= _EQUAL and any(side.op == "num" for side in sides)
        if found > _EQUAL or (tried > 5 and not agreed):
            return False
    return agreed >= 4


def is_on_bench(decision: Decision) -> bool:
    step = decision.step
    related = step.claim.op in (*shapes.ORDERS, "eq") and step.claim.size <= _LARGEST
    return related and step.link is not None and step.link.relation.text != ":="


class Bench:
    def __init__(self, decision: Decision) -> None:
        assert decision.step.link is not None
        self.decision, self.step, self.link = decision, decision.step, decision.step.link
        self.op = self.step.claim.op
        self.sides: Sides = (self.step.claim.args[0], self.step.claim.args[1])
        self._offers = selection.usable(self.step)
        self._rules = selection.everything(self._offers).rules

    @cached_property
    def nodes(self) -> tuple[Nodes, Nodes]:
        return nest(self.link.left), nest(self.link.right)

    def unfolded(self, sides: Sides) -> Sides:
        known = [offer.fact.term for offer in self._offers if offer.fact.term is not None]
        (claim,) = Unfolding(self._rules, known).apply([Term(self.op, sides)])
        return (claim.args[0], claim.args[1]) if claim.size < 4 * _LARGEST else sides

    @cached_property
    def _unfolded(self) -> Sides:
        return self.unfolded(self.sides) if self._rules else self.sides

    def views(self, sides: Sides) -> Iterator[Sides]:
        """As written, and with the paper's definitions put in."""
        yield sides
        if self._unfolded != self.sides and (unfolded := self.unfolded(sides)) != sides:
            yield unfolded

    @property
    def is_scalar(self) -> bool:
        posed = self.decision.posed
        return posed is not None and posed.claim.scalar and posed.claim.free.isdisjoint(posed.sorts)

    @property
    def is_refuted(self) -> bool:
        """Whether the kernel has a fair counterexample, at which both sides are defined."""
        outcome = None if self.step.reservation else self.decision.outcome
        return outcome is not None and outcome.verdict is Verdict.REFUTED

    @cached_property
    def roles(self) -> Roles:
        whole = Term("and", (*self.sides, *self._unfolded))
        names = frozenset(map(letter_of, whole.free))
        left, right = (set(map(letter_of, side.free)) for side in self.sides)
        counts = {name for name in whole.free if is_counter(name, whole)}
        sorts = self.decision.posed.sorts if self.decision.posed else {}
        random = {name for name in names if name in sorts and sorts[name].random}
        doubtful = self.decision.posed.doubtful if self.decision.posed else frozenset()
        # Vectors may be orthogonal, and a random variable may have mean zero.
        plain = self.is_scalar and not self.step.unread
        signed = {name.split("_")[0] for name, sort in sorts.items() if sort.vector or sort.random}
        signed = {name for name in names if name.split("_")[0] in signed}
        return Roles(
            counts=frozenset(counts | (whole.free & _COUNTS - random)),
            limits=free_names(*limits([whole])) | _under_factorials(whole),
            random=frozenset(random - doubtful | {n for n in names if n[0] in "XYZ"}),
            positive=frozenset(
                n for n in (left & right) - signed if plain or n.split("_")[0] not in _SIGNED
            ),
            identities=frozenset(("I", "I_bf", "Id") if self.step.scope.matrices else ()),
        )

    @cached_property
    def points(self) -> list[Point]:
        """Of ordinary size."""
        spreads: tuple[Spread, Spread] = ("small", "middling")
        points = (Point(seed, spreads[seed % 2], self.roles) for seed in range(8 * _NEAR_POINTS))
        return self._fair(points, _NEAR_POINTS)

    @cached_property
    def wide_points(self) -> list[Point]:
        points = (Point(seed, "wide", self.roles) for seed in range(4 * _WIDE_POINTS))
        return self._fair(points, _WIDE_POINTS)

    @cached_property
    def _bounds(self) -> list[Term]:
        facts = (o.fact.term for o in self._offers if o.fact.kind == "hypothesis" and not o.unmet)
        said = conjuncts(*self.step.premises, *filter(None, facts))
        return [t for t in said if t.op in shapes.ORDERS and shapes.keys(t) <= self.step.keys]

    @property
    def identity(self) -> tuple[object, ...]:
        """All that its values at the sample points depend on."""
        rules = [offer.fact.term for offer in self._rules]
        roles = [sorted(names) for names in astuple(self.roles)]
        return (self.step.claim, rules, self._bounds, self._pins, roles)

    @cached_property
    def _pins(self) -> list[Pin]:
        """For the equations that it might be given, but for those that are unfolded."""
        goals = [self.step.claim, Term(self.op, self._unfolded)]
        given = selection.premises(selection.everything(self._offers), goals)
        said = [*self.step.premises, *(premise.term for premise in given)]
        sides = ((term.args[0], term.args[1]) for term in said if term.op == "eq")
        unfolded = dict.fromkeys(map(self.unfolded, sides)) if self.op == "eq" else ()
        telling = (s for s in unfolded if any(abs(gap(p, s)) > _APART for p in self.points[:2]))
        equations = [Term("eq", sides) for sides in telling]
        return pins_for(selection.linked(equations, goals[1])[:_MOST_EQUATIONS])

    @cached_property
    def _pinned(self) -> list[Point]:
        points = (pinned(point, self._pins) for point in self.points[:_PINNED_POINTS])
        # One that sits on a pole makes any two sides agree.
        return [p for p in points if all(abs(p.value(side)) < _POLE for side in self._unfolded)]

    def follows(self, sides: Sides) -> bool:
        """Whether the sides agree wherever the paper's equations hold."""
        return bool(self._pins and self._pinned) and _agree_at(self._pinned, self.unfolded(sides))

    @cached_property
    def explained(self) -> frozenset[str]:
        """The symbols that those equations may take away or bring in."""
        equations = [pin.equation for pin in self._pins]
        return frozenset[str]().union(*map(_symbols, equations), *map(shapes.keys, equations))

    def _fair(self, points: Iterable[Point], count: int) -> list[Point]:
        """Those that meet the paper's bounds, or give an equation a value, if enough do."""
        every = list(points)
        fair = (p for p in every if all(not p.value(bound) < 0 for bound in self._bounds))
        if self.op == "eq":
            views = (self.sides, self._unfolded)
            tried = every[:_MOST_TRIED]
            fair = (p for p in tried if not any(math.isnan(gap(p, view)) for view in views))
        found = list(islice(fair, count))
        return found if len(found) >= count / 3 else every[:count]

    @cached_property
    def _telling(self) -> list[Point]:
        """The points at which the sides as written are furthest apart come first."""
        gaps = [abs(gap(point, self.sides)) for point in self.points]
        order = sorted(range(len(gaps)), key=lambda at: (not gaps[at] > _APART, at))
        return [self.points[at] for at in order]

    def is_identity(self, sides: Sides) -> bool:
        return _agree_at(self._telling, sides)

    def agree(self, sides: Sides) -> bool:
        return any(map(self.is_identity, self.views(sides)))

    def agree_widely(self, sides: Sides) -> bool:
        """Also at values of either sign, which tell `|x|` from x."""
        spread = replace(self.roles, positive=frozenset(), limits=self.roles.counts)
        points = [Point(seed, "signed", spread) for seed in range(_NEAR_POINTS)]
        views = self.views(sides)
        return any(not any(abs(gap(p, view)) > _APART for p in points) for view in views)

    def holds_if(self, **roles: frozenset[str]) -> bool:
        """Whether the sides agree, and are not just 0, once some names have other roles."""
        others = replace(self.roles, **roles)
        points = [Point(seed, "middling", others) for seed in range(2 * _NEAR_POINTS)]
        valued = [point for point in points if not math.isnan(gap(point, self.sides))]
        is_telling = any(abs(point.value(self.sides[0])) > 1e-9 for point in valued)
        return is_telling and all(abs(gap(point, self.sides)) <= _APART for point in valued)

    def differ(self, sides: Sides) -> bool:
        """At most points, and in every view."""
        views = self.views(sides)
        return all(sum(abs(gap(p, view)) > _APART for p in self.points) >= 4 for view in views)

    def margins(self, sides: Sides, points: Sequence[Point]) -> list[float]:
        """Negative where an inequality fails. The points at which it has no value are left out."""
        sign = -1 if self.op in ("ge", "gt") else 1
        gaps = (sign * gap(point, sides) for point in points)
        return [found for found in gaps if not math.isnan(found)]

    @cached_property
    def projections(self) -> frozenset[str]:
        """Its letters that are usual for a matrix which is its own square."""
        posed = self.decision.posed
        multiplies = posed is not None and any(t.op == "matmul" for t in subterms(posed.claim))
        letters = frozenset(map(bare_letter, self.step.keys))
        return letters & _PROJECTIONS if self.step.scope.matrices or multiplies else frozenset()

    def is_hopeless(self, sides: Sides) -> bool:
        """Whether it fails for small, large and negative values alike."""
        chances = (t for t in subterms(*sides) if t.op in ("P", "Var", "Cov"))
        if any(self.roles.random.isdisjoint(map(letter_of, chance.free)) for chance in chances):
            # The sample points hold constant what the author takes to be random.
            return False
        left, right = ({t for t in subterms(side) if t.op in _OF_EVENTS} for side in sides)
        if left and right and left != right:
            # Events may be nested or disjoint, which none are at the sample points.
            return False
        if self.op == "eq" and _differ_in_limits(*sides):
            # The terms that one sum lacks may be 0.
            return False
        if self.op == "eq" and any(part.op == "given" for part in subterms(*sides)):
            # They know no joint law.
            return False
        if self.op == "eq" and self.projections and len({*map(bare_letter, self.step.keys)}) == 1:
            # No sample point makes it a projection.
            return False
        if any(part.op == "log" for part in subterms(*limits(sides))):
            # Such a limit is rounded, and its base is not said.
            return False
        margins = self.margins(sides, self.points)
        if self.op == "eq" and margins and max(margins) > _APART:
            sides = sides[::-1]
            margins = [-margin for margin in margins]
        if len(margins) < 4 or max(margins) > _EQUAL or min(margins) > -_APART:
            return False
        wide = self.margins(sides, self.wide_points)
        # A step with cases in it holds on a whole range, if it holds anywhere.
        strict = (
            self.has_cases if self.op == "eq" else self._has("min", "max") or self._hides_a_sign
        )
        return len(wide) >= 8 and max(wide) <= (-1e-12 if strict else 1e-12)

    @property
    def matrices(self) -> frozenset[str]:
        sorts = self.decision.posed.sorts if self.decision.posed else {}
        return frozenset(name for name, sort in sorts.items() if sort.kind.name == "matrix")

    @property
    def has_cases(self) -> bool:
        return self._has(*_CASES, "norm1") or self._hides_a_sign

    @property
    def _hides_a_sign(self) -> bool:
        return any(t.op == "sqrt" and _has_a_square(t.args[0]) for t in subterms(*self.sides))

    def _has(self, *ops: str) -> bool:
        return any(part.op in ops for part in subterms(*self.sides))

    @property
    def has_running_constant(self) -> bool:
        """Whether it has a `const`, or is a bound with a C on both sides, which may change."""
        left, right = (shapes.keys(side) for side in self.sides)
        is_bound = self.op != "eq" and any(_RUNNING.fullmatch(key) for key in left & right)
        return is_bound or not {"const", "constant"}.isdisjoint(left | right)

    @property
    def holds_in_a_case(self) -> bool:
        """Whether it is an equation such as `max(x, 1) = x`, which any range would justify."""
        chances = {t.args[0] for t in subterms(*self.sides) if t.op.startswith("given")}
        left, right = ({t for t in subterms(s) if t.op == "ind"} - chances for s in self.sides)
        if left != right:
            return True
        cases = [t for t in subterms(*self.sides) if t.op in _CASES and t not in chances]
        if not 0 < len(cases) <= _MOST_CASES:
            return bool(cases)
        chosen = (dict(zip(cases, way, strict=True)) for way in product(*map(_ways, cases)))
        # Where every indicator is 0, nothing is left to compare.
        telling = (ways for ways in chosen if not left or any(ways[case] for case in left))
        return any(self.agree(_in_a_case(self.sides, ways)) for ways in telling)

    def changes_an_argument(self, sides: Sides) -> bool:
        """Whether an edit is within the value of an unknown function, an event or a condition.

        A property that was not read, such as a symmetry or an independence, may do the same.
        """
        return _arguments(*self.sides) != _arguments(*sides)

    def one_sided(self, sides: Sides) -> set[Term]:
        """The names, entries and values of functions that only one side has."""
        left, right = (_free_atoms(side) for side in sides)
        return left ^ right

    @cached_property
    def distance(self) -> int:
        """How many letters only one side has, in the view in which they are fewest."""
        apart = (shapes.keys(a) ^ shapes.keys(b) for a, b in self.views(self.sides))
        return min(len(keys - self.explained) for keys in apart)

    @cached_property
    def unmatched(self) -> frozenset[str]:
        """What one side has that cannot cancel there, and so must be part of any repair."""
        return self._fewest_unmatched(self.roles.identities)

    @cached_property
    def unexplained(self) -> frozenset[str]:
        """The same, but for what an equation of the paper speaks of."""
        return self._fewest_unmatched(self.roles.identities | self.explained)

    def _fewest_unmatched(self, besides: frozenset[str]) -> frozenset[str]:
        views = (_unmatched(view) - besides for view in self.views(self.sides))
        return min((frozenset(filter(self._tells, keys)) for keys in views), key=len)

    def _tells(self, key: str) -> bool:
        """A shift under a variance or a derivative changes nothing."""
        shifted = (t for t in subterms(*self.sides) if t.op in ("Var", "derivative"))
        if "[" in key or key not in free_names(*shifted):
            return True
        moved = (substitute(side, {key: var(key) + 1}) for side in self.sides)
        pairs = zip(self.sides, moved, strict=True)
        return not all(abs(gap(self.points[0], pair)) < _EQUAL for pair in pairs)

    def link_with(self, side: int, nodes: Nodes) -> Link:
        return replace(self.link, right=nodes) if side else replace(self.link, left=nodes)


def _differ_in_limits(left: Term, right: Term) -> bool:
    ours, theirs = ([t for t in subterms(side) if t.op == "sum"] for side in (left, right))
    return any(a is not b and a.args[0] is b.args[0] for a in ours for b in theirs)


def _has_a_square(product: Term) -> bool:
    if product.op in ("mul", "div"):
        return any(map(_has_a_square, product.args))
    return product.op == "pow" and product.args[1] is TWO


def _ways(case: Term) -> range:
    return range(len(_branches(case)))


def _branches(case: Term) -> Sequence[Term]:
    if case.op == "ind":
        return ZERO, ONE
    return (case.args[0], -case.args[0]) if case.op == "abs" else case.args


def _in_a_case(sides: Sides, ways: Mapping[Term, int]) -> Sides:
    def taken(term: Term) -> Term:
        inner = term.with_args(map(taken, term.args))
        return _branches(inner)[ways[term]] if term in ways else inner

    return taken(sides[0]), taken(sides[1])


def with_side(sides: Sides, side: int, term: Term) -> Sides:
    return (sides[0], term) if side else (term, sides[1])


def _unmatched(sides: Sides) -> frozenset[str]:
    counts = [Counter(_symbols(side)) for side in sides]
    free = free_names(*sides)
    return frozenset(
        key
        for ours, theirs in (counts, counts[::-1])
        for key, count in ours.items()
        if key not in theirs and (count == 1 or key not in free) and not key.endswith("_range")
    )


def _symbols(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[str]:
    """Each occurrence of a free name, and of an operator that no algebra takes away."""
    if term.op == "var" and term.name not in bound:
        yield term.name
    elif term.op.startswith("given") and term.args[0].op == "ind":
        yield "P"
    elif term.op in _RIGID or term.op in OPAQUE:
        yield _RIGID.get(term.op, term.name)
    for place, arg in enumerate(term.args):
        yield from _symbols(arg, bound | {term.name} if term.op in BINDERS and not place else bound)


def _arguments(*terms: Term) -> set[Term]:
    parts = list(subterms(*terms))
    values = {part for part in parts if part.op in ("apply", "P", *OPAQUE)}
    return values.union(*(part.args[1:] for part in parts if part.op.startswith("given")))


_spelling = lru_cache(maxsize=20_000)(repr)


def _has_capital(term: Term) -> bool:
    return any(name[0].isupper() for name in term.free)


def _under_factorials(term: Term) -> frozenset[str]:
    return free_names(*(t for t in subterms(term) if t.op in ("factorial", "binomial")))


def _free_atoms(side: Term) -> set[Term]:
    """An entry under a sum stands for its sequence."""
    found = set()
    for atom in shapes.atoms(side):
        if atom.free <= side.free:
            found.add(atom)
        elif atom.op == "index":
            found.add(atom.args[0])
    indices = shapes.index_names(side) - shapes.keys(side)
    return {atom for atom in found if atom.op != "var" or atom.name not in indices}


@lru_cache(maxsize=20_000)
def canonical(term: Term, ordered: bool = False) -> Term:
    """The same for terms that differ only in the order and the brackets of sums and products.

    In an `ordered` product, the factors with capitals keep their order.
    """
    args = [canonical(arg, ordered) for arg in term.args]
    if term.op in ("add", "mul"):
        flat = [part for arg in args for part in (arg.args if arg.op == term.op else [arg])]
        kept = [arg for arg in flat if ordered and term.op == "mul" and _has_capital(arg)]
        args = [*sorted((arg for arg in flat if arg not in kept), key=_spelling), *kept]
    return term.with_args(args)
