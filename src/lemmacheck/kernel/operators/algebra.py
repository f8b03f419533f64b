"""A normal form, so that terms which differ by algebra or by bound names are seen to be equal.

A term becomes a polynomial in atoms. Only identities that hold everywhere are used: `x` and `1/x`
are separate factors and never cancel. Inner products are expanded, with `dot(v, v)` written as
`norm(v)^2`. `P` and `Var` are replaced by their definitions. A matrix counts as a vector, with the
inner product `trace(transpose(A) @ B)`; its products are in `words.py`.
"""

import itertools
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from lemmacheck.kernel.operators import words
from lemmacheck.terms.declarations import Sort, declaration
from lemmacheck.terms.inference import Kinds
from lemmacheck.terms.kinds import REAL, Kind
from lemmacheck.terms.rational import exact_power, rational
from lemmacheck.terms.sorts import declared_sorts, is_random
from lemmacheck.terms.tree import (
    BINDERS,
    EULER,
    INFINITY,
    PROPOSITIONS,
    RELATIONS,
    Term,
    bind,
    call,
    fresh_name,
    height,
    is_averaged,
    negation,
    number,
    product,
    substitute,
    total,
    var,
)
from lemmacheck.theory.table import OPERATORS

Monomial: TypeAlias = tuple[tuple[Term, int], ...]
Polynomial: TypeAlias = dict[Monomial, Fraction]

_MAX_TERMS = 600
_MAX_PAIRS = 2500
_MAX_POWER = 8
_MAX_REMEMBERED = 20_000
_BOUND_NAMES = "ijkl"
_NEVER_NEGATIVE = ("abs", "norm", "exp", "ind")
_SIZES = {"abs", "norm"} | {name for name, record in OPERATORS.items() if record.homogeneous}
_MATRIX_OPS = ("matmul", "transpose", "outer", "identity", "basis")
# For these, only the sigma-field that an argument generates matters: which arguments.
_OF_FIELDS = {"entropy": (0,), "given": (1,), "measurable": (0, 1), "independent": (0, 1)}
_UNIT: Polynomial = {(): Fraction(1)}


def unfolded(term: Term) -> Term:
    """A probability or a variance as the expectation that defines it."""
    if term.op == "P":
        return call("E", call("ind", *term.args))
    if term.op == "Var":
        return call("E", (term.args[0] - call("E", *term.args)) ** 2)
    return term


def is_infinite(limit: Term) -> bool:
    return limit is INFINITY or limit is -INFINITY


def added(*parts: Polynomial) -> Polynomial:
    result: Polynomial = {}
    for part in parts:
        for monomial, weight in part.items():
            result[monomial] = result[monomial] + weight if monomial in result else weight
    return {monomial: weight for monomial, weight in result.items() if weight}


def scaled(polynomial: Polynomial, factor: Fraction | int) -> Polynomial:
    if factor == 1:
        return polynomial
    return {monomial: weight * factor for monomial, weight in polynomial.items() if factor}


def _rank(monomial: Monomial) -> tuple[bool, list[tuple[int, int, int]]]:
    return not monomial, [(atom.size, hash(atom), power) for atom, power in monomial]


def written(polynomial: Polynomial) -> Term:
    parts = []
    for monomial in sorted(polynomial, key=_rank):
        weight = polynomial[monomial]
        above = [number(abs(weight.numerator))] * (abs(weight.numerator) != 1)
        below = [number(weight.denominator)] * (weight.denominator != 1)
        for atom, power in monomial:
            (above if power > 0 else below).append(atom if abs(power) == 1 else atom ** abs(power))
        part = product(above) / product(below) if below else product(above)
        parts.append(-part if weight < 0 else part)
    return total(parts)


def monic(polynomial: Polynomial) -> tuple[Fraction, Polynomial]:
    """The leading coefficient of a non-zero polynomial, and what it multiplies."""
    lead = polynomial[min(polynomial, key=_rank)]
    return lead, scaled(polynomial, 1 / lead)


def _atom(term: Term, power: int = 1) -> Polynomial:
    return {((term, power),): Fraction(1)}


class Algebra:
    """The normal form and the sorts of terms, under one set of declarations."""

    def __init__(self, declarations: tuple[Term, ...]) -> None:
        self.declarations = declarations
        self.sorts = declared_sorts(declarations)
        sizes = {size for sort in self.sorts.values() for size in sort.kind.all_sizes()}
        self.kinds = Kinds(self.sorts, sizes=sizes)
        self._inner: dict[Term, Algebra] = {}
        self._polynomials: dict[Term, Polynomial] = {}
        self._canonical: dict[Term, Term] = {}
        self._random: dict[Term, bool] = {}

    def is_random(self, term: Term) -> bool:
        if term not in self._random:
            self._random[term] = is_random(term, self.sorts)
        return self._random[term]

    def kind(self, term: Term) -> Kind:
        """Raises SortError, which is a ValueError, if the term is misused."""
        return self.kinds.of(term)

    def is_vector(self, term: Term) -> bool:
        return self.kind(term).name in ("vector", "matrix")

    def is_number(self, term: Term) -> bool:
        return self.kind(term) == REAL

    def is_linear(self, term: Term) -> bool:
        """Whether things of its kind can be added."""
        return self.is_number(term) or self.is_vector(term)

    def declaring(self, name: str, kind: Kind) -> "Algebra":
        """With a name that is not declared here given a kind."""
        if kind == REAL:
            return self
        added = declaration(name, Sort.of(kind))
        if added not in self._inner:
            self._inner[added] = Algebra((*self.declarations, added))
        return self._inner[added]

    def equal(self, left: Term, right: Term) -> bool:
        return self.canonical(left) is self.canonical(right)

    def constant(self, term: Term) -> Fraction | None:
        """The value of a term whose normal form is a rational number."""
        polynomial = self.polynomial(term)
        return polynomial.get((), Fraction(0)) if set(polynomial) <= {()} else None

    def canonical(self, term: Term) -> Term:
        if term not in self._canonical:
            if term.op in PROPOSITIONS:
                self._canonical[term] = self._proposition(term)
            elif term.op == "var" or is_infinite(term):
                return term
            elif (polynomial := self.polynomial(term)) or not self.is_vector(term):
                self._canonical[term] = written(polynomial)
            else:
                # A zero vector has a name of its own only if its size is known.
                sizes = [size for size in self.kind(term).sizes if size]
                self._canonical[term] = call("zeros", *sizes) if sizes else term
        return self._canonical[term]

    def polynomial(self, term: Term) -> Polynomial:
        if term not in self._polynomials:
            self._polynomials[term] = self._expand(unfolded(term))
        return self._polynomials[term]

    def _proposition(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op in ("ge", "gt"):
            return self.canonical(call("le" if op == "ge" else "lt", args[1], args[0]))
        if op == "not" and args[0].op in (*RELATIONS, "not"):
            return self.canonical(negation(args[0]))
        if op in RELATIONS and not self.is_linear(args[0]):
            return call(op, *sorted(map(self.canonical, args), key=hash))
        if op in RELATIONS:
            gap = args[0] - args[1]
            if self.is_vector(gap):
                return self.canonical(call(op, call("dot", gap, gap), 0))
            if not (polynomial := self.polynomial(gap)):
                return call(op, 0, 0)
            lead, unit = monic(polynomial)
            flip = -1 if lead < 0 and op in ("le", "lt") else 1
            above = {m: w * flip for m, w in unit.items() if w * flip > 0}
            below = {m: -w * flip for m, w in unit.items() if w * flip < 0}
            return call(op, written(above), written(below))
        if op == "finite":
            return call(op, self._inside(args[0]))
        return self._inside(term)

    def _inside(self, term: Term) -> Term:
        """The same operator on canonical arguments."""
        if term.op == "sigma":
            parts = (self.canonical(arg) for arg in term.args)
            joined = {x for part in parts for x in (part.args if part.op == "sigma" else [part])}
            return term.with_args(sorted(joined, key=hash))
        if term.op not in BINDERS:
            fields = _OF_FIELDS.get(term.op, ())
            args = (call("sigma", arg) if i in fields else arg for i, arg in enumerate(term.args))
            return term.with_args(map(self.canonical, args))
        stem = _BOUND_NAMES[min(height(term.args[0]), len(_BOUND_NAMES) - 1)]
        name = fresh_name(stem, term.free | self.sorts.keys())
        body = substitute(term.args[0], {term.name: var(name)})
        body = self.declaring(name, self.kinds.bound(term)).canonical(body)
        return bind(term.op, name, body, *map(self.canonical, term.args[1:]))

    def _expand(self, term: Term) -> Polynomial:
        op, args = term.op, term.args
        if (value := rational(term)) is not None:
            return scaled(_UNIT, value)
        match op:
            case "add":
                return added(*map(self.polynomial, args))
            case "neg":
                return scaled(self.polynomial(args[0]), -1)
            case "mul":
                return self.multiplied(map(self.polynomial, args))
            case "div":
                return self.multiplied([self.polynomial(args[0]), self._inverse(args[1])])
            case "pow":
                return self._power(term)
            case "e":
                return self._exponential(_UNIT)
            case "exp":
                return self._exponential(self.polynomial(args[0]))
            case "dot":
                return self._dot(*map(self.polynomial, args))
            case "zeros":
                return {}
            case "matmul" | "transpose" | "outer" | "trace":
                return self._multilinear(op, *map(self.polynomial, args))
            case "entry" | "cell" | "column" if all(sizes := self.kind(args[0]).sizes or [None]):
                units = [call("basis", i, n) for i, n in zip(args[:0:-1], sizes[::-1]) if n]  # noqa: B905
                column = call("matmul", args[0], units[0]) if op != "entry" else args[0]
                return self.polynomial(column if op == "column" else call("dot", units[-1], column))
            case "apply" if args[0].op == "fun" and len(args) == 2:
                name, body = args[0].name, args[0].args[0]
                if not (is_averaged(name, body) and self.is_random(args[1])):
                    return self.polynomial(substitute(body, {name: args[1]}))
        if op in _SIZES:
            return self._size(op, self.polynomial(args[0]))
        atom = self._inside(term)
        if op == "E" and not self.is_random(atom.args[0]):
            return self.polynomial(atom.args[0])
        if op in ("E", "sum", "integral") and not self.polynomial(atom.args[0]):
            return {}
        return _atom(atom)

    def _size(self, op: str, inner: Polynomial) -> Polynomial:
        """An absolute value or a norm, with the factors that all its terms share taken out."""
        if not inner:
            return {}
        shared = [
            factor
            for factor in next(iter(inner))
            if all(factor in monomial for monomial in inner) and not self.is_vector(factor[0])
        ]
        rest = {tuple(f for f in m if f not in shared): weight for m, weight in inner.items()}
        lead, unit = monic(rest)
        sizes = [(a if a.op in _NEVER_NEGATIVE else call("abs", a), power) for a, power in shared]
        sizes += [] if unit == _UNIT else [(call(op, written(unit)), 1)]
        return scaled(self._monomial(sizes), abs(lead))

    def _exponential(self, exponent: Polynomial) -> Polynomial:
        return _atom(call("exp", written(exponent))) if exponent else _UNIT

    def _inverse(self, term: Term) -> Polynomial:
        if term.op == "mul":
            return self.multiplied(map(self._inverse, term.args))
        if term.op == "pow" and (power := rational(term.args[1])) in range(2, _MAX_POWER):
            return self.multiplied([self._inverse(term.args[0])] * int(power or 0))
        if not (polynomial := self.polynomial(term)):
            return {}
        lead, unit = monic(polynomial)
        if len(unit) > 1:
            return scaled(_atom(written(unit), -1), 1 / lead)
        (monomial,) = unit
        return scaled(self._monomial([(atom, -power) for atom, power in monomial]), 1 / lead)

    def _power(self, term: Term) -> Polynomial:
        base, exponent = term.args
        if base is EULER:
            return self._exponential(self.polynomial(exponent))
        power = self.constant(exponent)
        if power is None or power.denominator != 1 or abs(power) > _MAX_POWER:
            value = self.constant(base)
            exact = None if power is None or value is None else exact_power(value, power)
            return _atom(self._inside(term)) if exact is None else scaled(_UNIT, exact)
        factor = self.polynomial(base) if power > 0 else self._inverse(base)
        return self.multiplied([factor] * abs(int(power)))

    def multiplied(self, factors: Iterable[Polynomial]) -> Polynomial:
        result = _UNIT
        for factor in factors:
            if len(result) * len(factor) > _MAX_TERMS:
                result, factor = _atom(written(result)), _atom(written(factor))
            result = added(
                *(
                    scaled(self._monomial([*left, *right]), a * b)
                    for left, a in result.items()
                    for right, b in factor.items()
                )
            )
        return result

    def _monomial(self, factors: list[tuple[Term, int]]) -> Polynomial:
        powers: dict[tuple[Term, bool], int] = {}
        exponents = []
        for atom, power in factors:
            if atom.op == "exp":
                exponents.append(scaled(self.polynomial(atom.args[0]), power))
            else:
                powers[atom, power > 0] = powers.get((atom, power > 0), 0) + power
        kept = [*next(iter(self._exponential(added(*exponents))))] if exponents else []
        squares: list[Polynomial] = []
        for (atom, _), power in powers.items():
            inner = self.polynomial(atom.args[0]) if atom.op in ("abs", "norm") else {}
            plain = atom.op == "norm" and inner == _atom(atom.args[0])
            if power > 1 and inner and (not plain or atom.args[0].op in _MATRIX_OPS):
                pair = [inner, inner]
                square = self._dot(*pair) if atom.op == "norm" else self.multiplied(pair)
                squares += [square] * (power // 2)
                power %= 2
            if power:
                kept.append((atom, 1 if atom.op == "ind" else power))
        rest = {tuple(sorted(kept, key=lambda factor: _rank((factor,)))): Fraction(1)}
        return self.multiplied([rest, *squares]) if squares else rest

    def along(self, polynomial: Polynomial) -> dict[Term, Polynomial]:
        """A vector as the coefficient of each vector atom in it."""
        result: dict[Term, Polynomial] = {}
        for monomial, weight in polynomial.items():
            (vector,) = (atom for atom, _ in monomial if self.is_vector(atom))
            rest = tuple(factor for factor in monomial if factor[0] is not vector)
            result.setdefault(vector, {})[rest] = weight
        return result

    def _dot(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if len(left) * len(right) > _MAX_PAIRS:
            return _atom(call("dot", *sorted((written(left), written(right)), key=hash)))
        return self._multilinear("dot", left, right)

    def _multilinear(self, op: str, *args: Polynomial) -> Polynomial:
        choices = itertools.product(*(self.along(arg).items() for arg in args))
        return added(
            *(
                self.multiplied(
                    [*(c for _, c in parts), self._of_atoms(op, *(v for v, _ in parts))]
                )
                for parts in choices
            )
        )

    def _of_atoms(self, op: str, first: Term, second: Term | None = None) -> Polynomial:
        if second is None and op == "trace":
            value, power = words.trace(first)
            return self.polynomial(value) if first.op == "identity" else _atom(value, power)
        if second is None:
            return _atom(words.transposed(first))
        if op == "outer":
            return _atom(call(op, first, second))
        of_vector = self.kind(second).name == "vector"
        if op == "dot" and of_vector:
            return _atom(*words.inner_product(first, second))
        if op == "dot":
            inner = self._of_atoms("matmul", words.transposed(first), second)
            return self._multilinear("trace", inner)
        pair, atom = words.times(first, second, of_vector)
        factors = [_atom(*words.inner_product(*pair))] if pair else []
        return self.multiplied([*factors, _atom(atom)])


@lru_cache(maxsize=16)
def _algebra(declarations: tuple[Term, ...]) -> Algebra:
    return Algebra(declarations)


def algebra_of(hypotheses: Iterable[Term]) -> Algebra:
    """Goals with the same declarations share their normal forms, up to a limit on memory."""
    declarations = tuple(h for h in hypotheses if h.op == "declare")
    if len(_algebra(declarations)._polynomials) > _MAX_REMEMBERED:
        _algebra.cache_clear()
    return _algebra(declarations)
