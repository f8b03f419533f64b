"""Exact quotients of polynomials in a growing list of atoms, on FLINT."""

import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from flint import fmpq, fmpq_mpoly_ctx

from lemmacheck.kernel.proof import require
from lemmacheck.terms.tree import Term, number, product, total

Polynomial: TypeAlias = Any
Monomial: TypeAlias = tuple[tuple[int, int], ...]  # (atom's position, its power)
Terms: TypeAlias = tuple[tuple[Monomial, Fraction], ...]
_MOST_PRODUCTS = 40_000
_MOST_FACTORED = 400
_MOST_REMEMBERED = 4000
_CONTAINERS = frozenset({list, set, dict})
_Answer = TypeVar("_Answer")


def fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _remembered(compute: Callable[[Polynomial], _Answer]) -> Callable[[Polynomial], _Answer]:
    """FLINT's polynomials have no hash, and taking one apart in Python is slow."""
    answers: dict[tuple[int, str], _Answer] = {}

    def recall(polynomial: Polynomial) -> _Answer:
        key = (polynomial.context().nvars(), str(polynomial))
        if (answer := answers.get(key)) is None:
            if len(answers) > _MOST_REMEMBERED:
                answers.clear()
            answer = answers[key] = compute(polynomial)
        return answer

    return recall


@_remembered
def monomials(polynomial: Polynomial) -> Terms:
    used = positions(polynomial)
    return tuple(
        (tuple((i, int(powers[i])) for i in used if powers[i]), fraction(coefficient))
        for powers, coefficient in polynomial.terms()
    )


@_remembered
def positions(polynomial: Polynomial) -> tuple[int, ...]:
    return tuple(i for i, degree in enumerate(polynomial.degrees()) if degree > 0)


@_remembered
def factors(polynomial: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    """A constant, and factors with coprime integer coefficients and a positive leading one."""
    if polynomial.is_constant():
        return fraction(polynomial.leading_coefficient() if polynomial else fmpq()), []
    # FLINT's time grows with the number of atoms in the ring, so plain cases are spared it.
    ring, common = polynomial.context(), polynomial.term_content()
    rest = polynomial / common
    found = [(ring.gen(i), k) for i, k in monomials(common)[0][0]]
    if _is_plainly_irreducible(monomials(rest)):
        numbers = [coefficient for _, coefficient in monomials(rest)]
        top = math.gcd(*(n.numerator for n in numbers)) * (1 if numbers[0] > 0 else -1)
        unit = fmpq(top, math.lcm(*(n.denominator for n in numbers)))
        constant, more = unit, [] if rest.is_constant() else [(rest / unit, 1)]
    else:
        large = len(polynomial) > _MOST_FACTORED or polynomial.total_degree() > 200
        constant, more = rest.factor_squarefree() if large else rest.factor()
    found += [(factor, int(power)) for factor, power in more]
    return fraction(constant), sorted(found, key=lambda pair: str(pair[0]))


def _is_plainly_irreducible(terms: Terms) -> bool:
    """Of terms with no common factor: there is one, or an atom stands in one alone, unraised."""
    powers = Counter[int]()
    for monomial, _ in terms:
        for position, power in monomial:
            powers[position] += power
    return len(terms) == 1 or 1 in powers.values()


def forked(original: _Answer) -> _Answer:
    """A copy of an object, with its own copy of each list, set and dict."""
    other = object.__new__(type(original))
    held = vars(original).items()
    vars(other).update({k: v.copy() if type(v) in _CONTAINERS else v for k, v in held})
    return other


class Ratio:
    """In lowest terms. Whoever divides has made sure that the divisor's value is not zero."""

    __slots__ = ("bottom", "ring", "top")

    def __init__(self, ring: "Ring", top: Polynomial, bottom: Polynomial) -> None:
        top = ring.reduced(top)
        if not bottom.is_one():
            bottom = ring.reduced(bottom)
            require(not bottom.is_zero(), "a denominator is zero")
            common = top.gcd(bottom)
            common *= (bottom / common).leading_coefficient()
            top, bottom = top / common, bottom / common
        self.ring, self.top, self.bottom = ring, top, bottom

    @staticmethod
    def _lowest(ring: "Ring", top: Polynomial, bottom: Polynomial) -> "Ratio":
        """Of parts that are in lowest terms already."""
        ratio = Ratio.__new__(Ratio)
        ratio.ring, ratio.top, ratio.bottom = ring, top, bottom
        return ratio

    def within(self, ring: "Ring") -> "Ratio":
        """The same value, in a ring that was forked from its own."""
        return self if ring is self.ring else Ratio._lowest(ring, self.top, self.bottom)

    def __add__(self, other: "Ratio") -> "Ratio":
        require(self.ring is other.ring, "the values are of different rings")
        if self.bottom == other.bottom:
            return Ratio(self.ring, self.top + other.top, self.bottom)
        common = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / common, other.bottom / common
        top = _times(self.top, theirs) + _times(other.top, mine)
        return Ratio(self.ring, top, _times(self.bottom, theirs))

    def __neg__(self) -> "Ratio":
        return Ratio._lowest(self.ring, -self.top, self.bottom)

    def __sub__(self, other: "Ratio") -> "Ratio":
        return self + -other

    def __mul__(self, other: "Ratio") -> "Ratio":
        require(self.ring is other.ring, "the values are of different rings")
        return Ratio(self.ring, _times(self.top, other.top), _times(self.bottom, other.bottom))

    def __truediv__(self, other: "Ratio") -> "Ratio":
        require(self.ring is other.ring, "the values are of different rings")
        return Ratio(self.ring, _times(self.top, other.bottom), _times(self.bottom, other.top))

    def __pow__(self, exponent: int) -> "Ratio":
        if exponent <= 0:
            return self.ring.one / self**-exponent if exponent else self.ring.one
        if exponent == 1:
            return self
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    @property
    def constant(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return Fraction(0) if self.top.is_zero() else fraction(self.top.leading_coefficient())

    @property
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
        self._unit = self.context.constant(1)

    @property
    def zero(self) -> Ratio:
        return self.number(0)

    @property
    def one(self) -> Ratio:
        return self.ratio(self._unit)

    def number(self, value: Fraction | int) -> Ratio:
        return self.ratio(self.context.constant(fmpq(value.numerator, value.denominator)))

    def ratio(self, polynomial: Polynomial) -> Ratio:
        return Ratio(self, polynomial, self._unit)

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
        if self._root_equations and polynomial.total_degree() > 1:
            powers = polynomial.degrees()
            for position, degree, equation in self._root_equations:
                if powers[position] >= degree:
                    polynomial %= equation
                    powers = polynomial.degrees()
        return polynomial

    def term(self, polynomial: Polynomial) -> Term:
        key = str(polynomial)
        if key not in self._terms:
            parts = []
            for monomial, coefficient in sorted(monomials(polynomial), key=lambda m: m[1] < 0):
                powers = [self.atoms[i] ** k if k > 1 else self.atoms[i] for i, k in monomial[::-1]]
                part = product(
                    powers if coefficient in (1, -1) else [number(abs(coefficient)), *powers]
                )
                parts.append(-part if coefficient < 0 else part)
            self._terms[key] = total(parts)
        return self._terms[key]
