"""Rough values of terms that have no sorts yet, to choose among hundreds of edits. Untrusted.

Every vector and matrix has one entry, and whatever has no meaning here is an arbitrary smooth
function of its parts. So a value is cheap, and no term is refused.
"""

import math
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from lemmacheck.syntax.latex.scope import OPAQUE, UNDER
from lemmacheck.syntax.latex.vocabulary import DIMENSIONS
from lemmacheck.terms.tree import BINDERS, RELATIONS, Term, subterms

# Numbers below 1; numbers round 1, or round 1 and -1; or of any size, and some of any sign.
Spread: TypeAlias = Literal["small", "middling", "signed", "wide"]
_Bound: TypeAlias = Mapping[str, float]

_MOST_WORK = 20_000
# Of a difference quotient: large enough for one of another.
_STEP = 5e-4
# Among the bound names, where no name can be it.
_IN_A_SERIES = ""
_WEIGHTS = (0.5, 0.3, 0.2)
OUTCOMES = range(len(_WEIGHTS))
_SIZES = (1e-7, 1e-3, 0.2, 0.7, 1.5, 4, 1e3, 1e7)
_FRACTIONS = ("delta", "epsilon", "varepsilon")
_SAME: Callable[[float], float] = float
_LONGEST_SERIES = 150
# The trace of the identity, which is no 1.
_DIMENSION = 2.7


def _binomial(n: float, k: float) -> float:
    if n == int(n) >= 0 and k == int(k) and not 0 <= k <= n:
        return 0
    return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)


_MEANINGS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "log2", "floor", "ceil")},
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "atan", "erf", "gamma")},
    **{name: getattr(math, name) for name in ("sinh", "cosh", "tanh")},
    **dict.fromkeys(("abs", "norm", "norm1", "norminf", "opnorm"), abs),
    "frobenius": lambda x: math.sqrt(_DIMENSION) * abs(x),
    **dict.fromkeys(("mul", "dot", "matmul", "outer"), lambda *parts: math.prod(parts)),
    "add": lambda *parts: math.fsum(parts),
    "neg": lambda x: -x,
    "div": lambda x, y: x / y,
    "pow": math.pow,
    "min": min,
    "max": max,
    "transpose": _SAME,
    "inverse": lambda x: 1 / x,
    "identity": lambda *_: 1.0,
    "trace": lambda x: _DIMENSION * x,
    "det": lambda x: x * abs(x) ** (_DIMENSION - 1),
    "factorial": lambda n: math.gamma(n + 1),
    "binomial": _binomial,
    "pi": lambda: math.pi,
    "e": lambda: math.e,
    "oo": lambda: math.inf,
}
# As sums of joint entropies: each with its sign, and the arguments that it joins.
_ENTROPIES = {
    "entropy": ((1, (0,)),),
    "entropy_given": ((1, (0, 1)), (-1, (1,))),
    "information": ((1, (0,)), (1, (1,)), (-1, (0, 1))),
    "information_given": ((1, (0, 2)), (1, (1, 2)), (-1, (0, 1, 2)), (-1, (2,))),
}
# The tanh-sinh rule on (0, 1), which does not mind a pole at an end.
_NODES = tuple(
    (1 / (1 + math.exp(-u)), math.pi * math.cosh(k / 8) / 8 / (2 + 2 * math.cosh(u)))
    for k in range(-24, 25)
    for u in [math.pi * math.sinh(k / 8)]
)
# The exp-sinh rule on (0, oo).
_ENDLESS_NODES = tuple(
    (x, x * math.pi * math.cosh(k / 20) / 40)
    for k in range(-80, 81)
    for x in [math.exp(math.pi * math.sinh(k / 20) / 2)]
)


@dataclass(frozen=True)
class Roles:
    """Sequences go by their letters."""

    counts: frozenset[str] = frozenset()
    # The counts that are limits of sums, and so must stay small.
    limits: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    positive: frozenset[str] = frozenset()
    identities: frozenset[str] = frozenset()
    # The names that are 1 or 0, and those that are 1 or -1.
    indicators: frozenset[str] = frozenset()
    signs: frozenset[str] = frozenset()


@lru_cache(maxsize=50_000)
def _unit(*key: object) -> float:
    """A number in (0, 1) that is the same on every machine."""
    return math.modf(abs(math.sin(zlib.crc32(repr(key).encode()))) * 4375.85)[0]


class Point:
    """One value for every name there is."""

    def __init__(self, seed: int, spread: Spread, roles: Roles) -> None:
        self._seed, self._spread, self._roles = seed, spread, roles
        self._given: dict[tuple[Term, int], float] = {}
        self._known: dict[tuple[Term, int], float] = {}
        self._work = 0

    def with_value(self, term: Term, outcome: int, value: float) -> "Point":
        other = Point(self._seed, self._spread, self._roles)
        other._given = {**self._given, (term, outcome): value}
        other._known = dict(other._given)
        return other

    def value(self, term: Term, outcome: int = 0) -> float:
        """NaN where it has none, or is too much work."""
        self._work = 0
        try:
            found = self._value(term, {}, outcome)
        except (ArithmeticError, ValueError, TypeError):
            found = self._known[term, outcome] = math.nan
        return found if math.isfinite(found) else math.nan

    def _value(self, term: Term, bound: _Bound, outcome: int) -> float:
        if term.op == "var" and term.name in bound:
            return bound[term.name]
        self._work += 1
        if self._work > _MOST_WORK:
            raise ValueError
        if not term.free.isdisjoint(bound):
            return self._worked_out(term, bound, outcome)
        if (term, outcome) not in self._known:
            self._known[term, outcome] = self._worked_out(term, {}, outcome)
        return self._known[term, outcome]

    def _worked_out(self, term: Term, bound: _Bound, outcome: int) -> float:
        op = term.op
        if not isinstance(term.value, str):
            return float(term.value)
        if op == "var":
            return self._name(term.name, outcome)
        if op in BINDERS:
            return self._binder(term, bound, outcome)
        if op in ("E", "Var", "P", "given", "given_event"):
            return self._average(term, bound, outcome)
        if op in _ENTROPIES:
            return self._entropy(term, bound)
        if op == "ind":
            return self._truth(term.args[0], bound, outcome)
        parts = [self._value(arg, bound, outcome) for arg in term.args]
        if op in _MEANINGS:
            return float(_MEANINGS[op](*parts))
        if op in OPAQUE and term.name.startswith("||.||"):
            return abs(parts[0]) * (0.5 + self._smooth(term.name, parts[1:]))
        if op in RELATIONS:
            return parts[0] - parts[1] if op in ("ge", "gt") else parts[1] - parts[0]
        head = term.args[0] if op in ("index", "apply") else term
        if head.op == "var" and head.name not in bound:
            letter = head.name.partition("[")[0]
            if (
                letter in self._roles.identities
                and op == "index"
                and term.args[1].name in DIMENSIONS
            ):
                return 1
            key = (head.name, outcome * (letter in self._roles.random))
            if head.name in self._roles.limits and op == "index":
                return int(3 + 4 * self._smooth(key, parts[1:]))
            size = self._sized(letter, self._smooth(key, parts[1:]), _unit(self._seed, key, *parts))
            return size * _fading(parts[1:]) if _IN_A_SERIES in bound else size
        return self._sized("", self._smooth((op, term.name), parts), 1)

    def _smooth(self, key: object, parts: Iterable[float]) -> float:
        waves = (
            (1 + _unit(key, place)) * (math.asinh(part) if math.isfinite(part) else 9)
            for place, part in enumerate(parts)
        )
        return 0.5 + 0.5 * math.sin(7 * _unit(self._seed, key) + sum(waves))

    def _name(self, name: str, outcome: int) -> float:
        roles = self._roles
        unit = _unit(self._seed, name, outcome * (name in roles.random))
        if name in roles.identities:
            return 1
        if name not in roles.counts:
            return self._sized(name, unit, _unit(self._seed, "sign", name))
        if self._spread != "wide":
            return int(3 + 4 * unit if name in roles.limits else 1 + 4 * unit)
        return int(200**unit if name in roles.limits else 1e9 ** (unit * unit))

    def _sized(self, letter: str, unit: float, sign: float) -> float:
        if letter in self._roles.indicators or letter in self._roles.signs:
            return 1 if unit > 0.5 else -(letter in self._roles.signs)
        if self._spread == "signed":
            return math.copysign(0.3 + 2.2 * unit, sign - 0.5)
        if self._spread != "wide":
            return 0.1 + 0.6 * unit if self._spread == "small" else 0.3 + 2.2 * unit
        if letter in _FRACTIONS:
            return float(1e-7**unit)
        size = _SIZES[int(unit * 7.99)] * (1 + unit)
        return size if sign > 0.4 or letter in self._roles.positive else -size

    def _average(self, term: Term, bound: _Bound, outcome: int) -> float:
        """Whatever is given tells the last outcome from the others, and a law changes weights."""
        body, *given = term.args
        weights = dict(enumerate(_WEIGHTS))
        for part in (p for each in given for p in _listed(each)):
            if term.op == "given_event":
                weights = {at: w * self._truth(part, bound, at) for at, w in weights.items()}
            elif part.op == "var" and part.name.startswith(UNDER):
                weights = {at: w * (0.5 + _unit(part.name, at)) for at, w in weights.items()}
            else:
                weights = {at: w for at, w in weights.items() if at // 2 == outcome // 2}
        value = self._truth if term.op == "P" else self._value
        values = [(w / sum(weights.values()), value(body, bound, at)) for at, w in weights.items()]
        mean = math.fsum(w * x for w, x in values)
        return math.fsum(w * (x - mean) ** 2 for w, x in values) if term.op == "Var" else mean

    def _entropy(self, term: Term, bound: _Bound) -> float:
        """Each set of names has some entropy, so that just the chain rules hold."""
        groups = [{self._value(part, bound, 0) for part in _listed(arg)} for arg in term.args]
        total = 0.0
        for sign, places in _ENTROPIES[term.op]:
            joint = set[float]().union(*(groups[place] for place in places))
            total += sign * (len(joint) + self._smooth("entropy", sorted(joint)))
        return total

    def _truth(self, event: Term, bound: _Bound, outcome: int) -> float:
        """A degree between 0 and 1, so that the rules for complements and unions hold."""
        if event.op in ("and", "or", "not"):
            parts = [self._truth(part, bound, outcome) for part in event.args]
            none = math.prod(1 - part for part in parts)
            return {"and": math.prod(parts), "or": 1 - none, "not": none}[event.op]
        if event.op in ("eq", "ne"):
            sides = sorted(self._value(side, bound, outcome) for side in event.args)
            return 0.5 + (0.9 if event.op == "eq" else -0.9) * (self._smooth("eq", sides) - 0.5)
        value = self._value(event, bound, outcome)
        if event.op in RELATIONS:
            # Only the sign, which no rearrangement changes.
            return 0.5 + math.copysign(0.4, value)
        return 0.05 + 0.9 * self._smooth(outcome, [value])

    def _binder(self, term: Term, bound: _Bound, outcome: int) -> float:
        op, (body, *ends) = term.op, term.args
        if [end.op for end in ends] == ["range"]:
            op, ends = op.removesuffix("_over"), list(ends[0].args)
        limits = [self._value(end, bound, outcome) for end in ends]

        is_endless = op == "series" or (op != "integral" and limits[1:] == [math.inf])
        inside = {**bound, _IN_A_SERIES: 0} if is_endless else bound

        def at(place: float) -> float:
            return self._value(body, {**inside, term.name: place}, outcome)

        if op == "integral":
            return _integral(at, limits[0], limits[1], body.scalar)
        if op == "derivative":
            near, far = (at(limits[0] + h) - at(limits[0] - h) for h in (_STEP, 2 * _STEP))
            return (8 * near - far) / (12 * _STEP)
        if is_endless:
            summed = _summed_out if _is_geometric(body, term.name) else _series
            return summed(at, int(limits[0])) if op in ("series", "sum") else math.nan
        if len(limits) == 2:
            if not 0 <= limits[1] - limits[0] < 1000:
                raise ValueError
            values = [at(k) for k in range(math.ceil(limits[0]), math.floor(limits[1]) + 1)]
        else:
            first = 1 + int(3 * self._smooth("first", limits))
            values = [at(k) for k in range(first, first + 3)]
        if op in ("sum", "sum_over", "prod"):
            return math.prod(values) if op == "prod" else math.fsum(values)
        if op in ("maxof", "minof") or (op in ("sup", "inf") and len(limits) == 2):
            return max(values) if op in ("maxof", "sup") else min(values)
        if op in ("sup", "inf"):
            values = [at(0.2 + self._smooth(k, limits)) for k in (1, 2, 3)]
            return max(values) if op == "sup" else min(values)
        return self._sized("", self._smooth(op, values), 1)


def _listed(names: Term) -> tuple[Term, ...]:
    return names.args if names.op == "sigma" else (names,)


def _fading(places: Iterable[float]) -> float:
    """Unknown terms die out, so that it does not matter at which term a series is cut off."""
    return math.exp(-4 * min(max([0, *(abs(place) - 12 for place in places)]), 20))


def _is_geometric(body: Term, index: str) -> bool:
    """Whether it has no unknown terms, and its index in an exponent."""
    powers = (part for part in subterms(body) if part.op in ("pow", "exp"))
    return body.scalar and any(index in power.args[-1].free for power in powers)


def _summed_out(at: Callable[[float], float], start: int) -> float:
    """It has a value only where it is seen to converge."""
    terms: list[float] = []
    for place in range(start, start + _LONGEST_SERIES):
        terms.append(at(place))
        if len(terms) > 12 and max(map(abs, terms[-3:])) <= 1e-11 * abs(sum(terms)):
            return math.fsum(terms)
    return math.nan


def _series(at: Callable[[float], float], start: int) -> float:
    """Its value where it is seen to converge; else its first terms, which keeps it linear."""
    terms = [at(k) for k in range(start, start + 12)]
    largest = max(map(abs, terms))
    with suppress(ArithmeticError, ValueError):
        if abs(at(start + 27)) < 1e-12 * largest:
            return math.fsum([*terms, *map(at, range(start + 12, start + 27))])
    if abs(terms[-1]) > 0.2 * largest or abs(terms[-1]) > abs(terms[-2]):
        return math.fsum(terms)
    return math.fsum([*terms, *map(at, range(start + 12, start + 70))])


def _integral(at: Callable[[float], float], low: float, high: float, is_known: bool) -> float:
    """An endless range is cut off unless a known function is seen to die out, to stay linear."""
    if math.isinf(low) and math.isinf(high):
        return _integral(at, low, 0, is_known) + _integral(at, 0, high, is_known)
    if is_known and (math.isinf(low) or math.isinf(high)):
        start, way = (high, -1) if math.isinf(low) else (low, 1)
        total, faded = 0.0, 0
        # It stops early, since one factor may overflow where their product is long gone.
        with suppress(ArithmeticError, ValueError):
            for x, weight in _ENDLESS_NODES:
                total += (term := weight * at(start + way * x))
                faded = (faded + 1) * (x > 1 and abs(term) < 1e-11 * abs(total))
                if faded > 1:
                    return total
    low, high = (high - 60 if math.isinf(low) else low), (low + 60 if math.isinf(high) else high)
    return (high - low) * math.fsum(w * at(low + (high - low) * x) for x, w in _NODES)
