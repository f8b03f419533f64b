"""What hypotheses say at a glance of a polynomial's sign: by factors, by terms, by intervals."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import compress
from typing import TypeAlias

from flint import ctx, fmpq

from lemmacheck.kernel import intervals
from lemmacheck.kernel.balls import exact_ball
from lemmacheck.kernel.intervals import ABOVE, BELOW, NOUGHT, WHOLE, Interval
from lemmacheck.kernel.polynomials import (
    Polynomial,
    Ratio,
    Ring,
    Terms,
    factors,
    monomials,
    positions,
)

Sign: TypeAlias = frozenset[int]  # the signs that a value may have
POSITIVE, NEGATIVE, NULL = Sign({1}), Sign({-1}), Sign({0})
NOT_NEGATIVE, NOT_POSITIVE, NOT_ZERO = POSITIVE | NULL, NEGATIVE | NULL, POSITIVE | NEGATIVE
ANY = NOT_ZERO | NULL
OF_RELATION = {"gt": POSITIVE, "lt": NEGATIVE, "eq": NULL}
OF_RELATION |= {"ge": NOT_NEGATIVE, "le": NOT_POSITIVE, "ne": NOT_ZERO}
RELATION_OF = {sign: op for op, sign in OF_RELATION.items()}
_MOST_COMPARED = 40


def sign_of(value: Fraction) -> Sign:
    return POSITIVE if value.numerator > 0 else NEGATIVE if value.numerator else NULL


@cache
def times(a: Sign, b: Sign) -> Sign:
    return Sign(x * y for x in a for y in b)


def raised(a: Sign, exponent: int) -> Sign:
    return a if exponent % 2 else Sign(map(abs, a))


@cache
def plus(a: Sign, b: Sign) -> Sign:
    return Sign().union(*(ANY if x * y < 0 else {x or y} for x in a for y in b))


def sign_over(values: Interval) -> Sign:
    low, high = values
    return Sign(compress((-1, 0, 1), (low < NOUGHT, low <= NOUGHT <= high, high > NOUGHT)))


def _values_with(sign: Sign) -> Interval:
    return Interval(BELOW if -1 in sign else NOUGHT, ABOVE if 1 in sign else NOUGHT)


def _point(value: Fraction) -> Interval:
    # Fractions are slow to hash.
    return _quotient(*value.as_integer_ratio())


@lru_cache(maxsize=4096)
def _quotient(top: int, bottom: int) -> Interval:
    with ctx.workprec(128):
        return intervals.around(exact_ball(Fraction(top, bottom)))


def _unsigned(
    constant: Fraction, parts: list[tuple[Polynomial, int, Sign]]
) -> tuple[Sign, list[tuple[Polynomial, int]]]:
    sign, unsigned = sign_of(constant), []
    for factor, power, factor_sign in parts:
        if len(raised(factor_sign, power)) == 1:
            sign = times(sign, raised(factor_sign, power))
        else:
            unsigned.append((factor, 2 - power % 2))
    return sign, unsigned


class Signs:
    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self.ranges: dict[int, Interval] = {}
        self.atom_signs: dict[int, Sign] = {}
        self._images: dict[int, Callable[[Signs], Interval]] = {}
        self._known: list[tuple[Polynomial, Sign, Terms, tuple[int, ...]]] = []
        self._found: dict[str, Sign] = {}

    def add_atom(self, position: int, sign: Sign, image: Callable[["Signs"], Interval]) -> None:
        """`image` gives the atom's range from those of older atoms."""
        self.ranges[position], self.atom_signs[position] = _values_with(sign), sign
        if self.ring.atoms[position].args:
            self._images[position] = image
        self._narrow(position, image(self))

    def _narrow(self, position: int, values: Interval) -> None:
        self.ranges[position] = intervals.meet(self.ranges[position], values)
        self.atom_signs[position] &= sign_over(values)

    def learn(self, polynomial: Polynomial, sign: Sign) -> None:
        terms = monomials(polynomial)
        self._known.append((polynomial, sign, terms, positions(polynomial)))
        self._found.clear()
        self._bound_atoms(terms, sign)
        touched = set(positions(polynomial))
        for _, known_sign, known_terms, atoms in self._known[-2:-20:-1]:
            if len(atoms) > 1 and touched.intersection(atoms):
                self._bound_atoms(known_terms, known_sign)
        for position, image in self._images.items():
            self._narrow(position, image(self))

    def _bound_atoms(self, terms: Terms, sign: Sign) -> None:
        """From the sign of `c*atom + rest`, bound the atom."""
        for index, (monomial, coefficient) in enumerate(terms if len(terms) < 9 else []):
            if len(monomial) == 1 and monomial[0][1] == 1:
                position, rest = monomial[0][0], terms[:index] + terms[index + 1 :]
                scaled = intervals.add(_values_with(sign), intervals.negate(self._range(rest)))
                scale = _point(1 / coefficient)
                self._narrow(position, intervals.multiply(scaled, scale))
                difference = plus(sign, times(NEGATIVE, self._termwise(rest)))
                self.atom_signs[position] &= times(difference, sign_of(coefficient))

    def _range(self, terms: Terms) -> Interval:
        values = Interval(NOUGHT, NOUGHT)
        for monomial, coefficient in terms:
            part = _point(coefficient)
            for position, power in monomial:
                atom = self.ranges[position]
                atom = intervals.integer_power(atom, power) if power > 1 else atom
                part = intervals.multiply(part, atom)
            values = intervals.add(values, part)
            if values == WHOLE:
                break
        return values

    def range(self, value: Ratio) -> Interval:
        top = self._range(monomials(value.top))
        if value.bottom.is_one():
            return top
        return intervals.multiply(top, intervals.reciprocal(self._range(monomials(value.bottom))))

    def _termwise(self, terms: Terms) -> Sign:
        sign = NULL
        for monomial, coefficient in terms:
            parts = (raised(self.atom_signs[position], power) for position, power in monomial)
            sign = plus(sign, reduce(times, parts, sign_of(coefficient)))
            if sign == ANY:
                break
        return sign

    def _at_a_glance(self, terms: Terms) -> Sign:
        sign = self._termwise(terms)
        return sign if len(sign) < 2 else sign & sign_over(self._range(terms))

    def of_factor(self, polynomial: Polynomial) -> Sign:
        key = str(polynomial)
        if key not in self._found:
            terms = monomials(polynomial)
            sign = self._at_a_glance(terms)
            coefficients = dict(terms)
            tries = 0
            for known, known_sign, known_terms, _ in reversed(self._known):
                if len(sign) < 2 or tries == _MOST_COMPARED:
                    break
                # Write the polynomial as a multiple of a known one, and a rest.
                if shared := [(m, c) for m, c in known_terms if m and m in coefficients]:
                    tries += 1
                    scale = coefficients[shared[0][0]] / shared[0][1]
                    rest = polynomial - known * fmpq(scale.numerator, scale.denominator)
                    rest_sign = self._at_a_glance(monomials(rest))
                    sign &= plus(times(known_sign, sign_of(scale)), rest_sign)
            self._found[key] = sign
        return self._found[key]

    def split(self, value: Ratio) -> tuple[Fraction, list[tuple[Polynomial, int, Sign]]]:
        """A constant, and factors with their signs; those of the denominator to negative powers."""
        top, above = factors(value.top)
        parts = [(f, k, self.of_factor(f)) for f, k in above]
        if value.bottom.is_one():
            return top, parts
        bottom, below = factors(value.bottom)
        return top / bottom, parts + [(f, -k, self.of_factor(f) - NULL) for f, k in below]

    def unsigned_part(self, value: Ratio) -> tuple[Sign, list[tuple[Polynomial, int]]]:
        """The value has the sign given (one alone) times that of the product of the factors."""
        return _unsigned(*self.split(value))

    def of(self, value: Ratio) -> Sign:
        if (constant := value.constant) is not None:
            return sign_of(constant)
        constant, parts = self.split(value)
        sign = reduce(times, [raised(s, power) for _, power, s in parts], sign_of(constant))
        if len(sign) > 1:
            known, unsigned = _unsigned(constant, parts)
            if unsigned:
                sign &= times(known, self.of_factor(math.prod(f**k for f, k in unsigned)))
        return sign

    def is_closed(self, polynomial: Polynomial) -> bool:
        return not any(self.ring.atoms[position].free for position in positions(polynomial))
