"""Exact quotients of polynomials in a growing list of atoms, on FLINT."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from lemmacheck.kernel.proof import require
from lemmacheck.terms.tree import Term, number, product, total

Polynomial: TypeAlias = Any
Monomial: TypeAlias = tuple[tuple[int, int], ...]  # (atom's position, its power)
_MOST_PRODUCTS = 40_000
_MOST_FACTORED = 400
_factored: dict[tuple[int, str], tuple[Fraction, list[tuple[Polynomial, int]]]] = {}


def fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def monomials(polynomial: Polynomial) -> Iterator[tuple[Monomial, Fraction]]:
    for powers, coefficient in polynomial.terms():
        yield tuple((i, int(k)) for i, k in enumerate(powers) if k), fraction(coefficient)


def positions(polynomial: Polynomial) -> list[int]:
    return [i for i, degree in enumerate(polynomial.degrees()) if degree > 0]


def factors(polynomial: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    """A constant, and factors with coprime integer coefficients and a positive leading one."""
    if len(polynomial) <= 1:
        monomial, coefficient = next(monomials(polynomial), ((), Fraction(0)))
        return coefficient, [(polynomial.context().gen(i), k) for i, k in monomial]
    key = (polynomial.context().nvars(), str(polynomial))
    if key not in _factored:
        if len(_factored) > 20_000:
            _factored.clear()
        large = len(polynomial) > _MOST_FACTORED or polynomial.total_degree() > 200
        constant, found = polynomial.factor_squarefree() if large else polynomial.factor()
        ordered = sorted(((f, int(k)) for f, k in found), key=lambda pair: str(pair[0]))
        _factored[key] = fraction(constant), ordered
    return _factored[key]


class Ratio:
    """In lowest terms. Whoever divides has made sure that the divisor's value is not zero."""

    def __init__(self, ring: "Ring", top: Polynomial, bottom: Polynomial) -> None:
        top, bottom = ring.reduced(top), ring.reduced(bottom)
        require(not bottom.is_zero(), "a denominator is zero")
        if not bottom.is_one():
            common = top.gcd(bottom)
            common *= (bottom / common).leading_coefficient()
            top, bottom = top / common, bottom / common
        self.ring, self.top, self.bottom = ring, top, bottom

    def __add__(self, other: "Ratio") -> "Ratio":
        if self.bottom == other.bottom:
            return Ratio(self.ring, self.top + other.top, self.bottom)
        common = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / common, other.bottom / common
        top = _times(self.top, theirs) + _times(other.top, mine)
        return Ratio(self.ring, top, _times(self.bottom, theirs))

    def __neg__(self) -> "Ratio":
        return Ratio(self.ring, -self.top, self.bottom)

    def __sub__(self, other: "Ratio") -> "Ratio":
        return self + -other

    def __mul__(self, other: "Ratio") -> "Ratio":
        return Ratio(self.ring, _times(self.top, other.top), _times(self.bottom, other.bottom))

    def __truediv__(self, other: "Ratio") -> "Ratio":
        return Ratio(self.ring, _times(self.top, other.bottom), _times(self.bottom, other.top))

    def __pow__(self, exponent: int) -> "Ratio":
        if exponent <= 0:
            return self.ring.one / self**-exponent if exponent else self.ring.one
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    @cached_property
    def constant(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return Fraction(0) if self.top.is_zero() else fraction(self.top.leading_coefficient())

    @cached_property
    def term(self) -> Term:
        top = self.ring.term(self.top)
        return top if self.bottom.is_one() else top / self.ring.term(self.bottom)


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    require(len(a) * len(b) <= _MOST_PRODUCTS, "the expansion is too large")
    return a * b


class Ring:
    """Atoms fill the positions from the last, so that a newer one leads in FLINT's order."""

    def __init__(self, capacity: int) -> None:
        self.context = fmpq_mpoly_ctx.get(("x", capacity), "lex")
        self.atoms: dict[int, Term] = {}
        self.position: dict[Term, int] = {}
        self._root_equations: list[tuple[int, int, Polynomial]] = []
        self._terms: dict[str, Term] = {}
        self.zero, self.one = self.number(0), self.number(1)

    def number(self, value: Fraction | int) -> Ratio:
        return self.ratio(self.context.constant(fmpq(value.numerator, value.denominator)))

    def ratio(self, polynomial: Polynomial) -> Ratio:
        return Ratio(self, polynomial, self.context.constant(1))

    def generator(self, position: int) -> Ratio:
        return self.ratio(self.context.gen(position))

    def add_atom(self, term: Term) -> int:
        position = int(self.context.nvars()) - 1 - len(self.atoms)
        require(position >= 0, "too many distinct subterms")
        self.atoms[position], self.position[term] = term, position
        return position

    def add_root_equation(self, position: int, degree: int, radicand: Polynomial) -> None:
        equation = self.context.gen(position) ** degree - radicand
        self._root_equations.insert(0, (position, degree, equation))

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        for position, degree, equation in self._root_equations:
            if polynomial.degrees()[position] >= degree:
                polynomial %= equation
        return polynomial

    def term(self, polynomial: Polynomial) -> Term:
        key = str(polynomial)
        if key not in self._terms:
            parts = []
            for monomial, coefficient in sorted(monomials(polynomial), key=lambda m: m[1] < 0):
                powers = [self.atoms[i] ** k if k > 1 else self.atoms[i] for i, k in monomial[::-1]]
                part = product(
                    powers if abs(coefficient) == 1 else [number(abs(coefficient)), *powers]
                )
                parts.append(-part if coefficient < 0 else part)
            self._terms[key] = total(parts)
        return self._terms[key]
