"""The normal form of a scalar term: a quotient of polynomials in atoms such as `x` and `log(x)`.

A law (`log(a*b)` is `log(a) + log(b)`, `x/x` is 1) is used only where `Signs` shows that its side
condition holds. Otherwise the subterm stays an atom, and what would have helped goes to `wishes`.
"""

import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, Self

from flint import ctx, fmpq_mat, fmpz

from lemmacheck.kernel import intervals
from lemmacheck.kernel.balls import ball
from lemmacheck.kernel.polynomials import (
    Polynomial,
    Ratio,
    Ring,
    forked,
    fraction,
    monomials,
    positions,
)
from lemmacheck.kernel.signs import (
    ANY,
    NEGATIVE,
    NOT_NEGATIVE,
    NOT_POSITIVE,
    NOT_ZERO,
    NULL,
    POSITIVE,
    Sign,
    Signs,
)
from lemmacheck.terms.rational import bit_size, exact_power, rational
from lemmacheck.terms.tree import EULER, ONE, PI, Term, call
from lemmacheck.theory.table import NUMERIC, OPERATORS

_HIGHEST_ROOT = 12
_EXACT_BITS = 1000


class Atom(NamedTuple):
    """`kind` is the term's op, or "root". An atom that is not `defined` may have any value."""

    term: Term
    kind: str
    args: tuple[Ratio, ...]
    defined: bool


class Algebra:
    """With `split`, roots and logs of products are taken apart; without, they stay whole."""

    def __init__(self, capacity: int, split: bool) -> None:
        self.ring = Ring(capacity)
        self.signs = Signs(self.ring)
        self.split = split
        self.atoms: dict[int, Atom] = {}
        self.integers: set[Term] = set()
        self.wishes: dict[Term, None] = {}
        self._values: dict[Term, Ratio] = {}

    def fork(self) -> Self:
        other = forked(self)
        other.ring, other.signs = forked(self.ring), forked(self.signs)
        other.signs.ring = other.ring
        for position, atom in self.atoms.items():
            if atom.args:
                args = tuple([arg.within(other.ring) for arg in atom.args])
                other.atoms[position] = Atom(atom.term, atom.kind, args, atom.defined)
        return other

    def value(self, term: Term) -> Ratio:
        if term not in self._values:
            exact = rational(term)
            self._values[term] = self._build(term) if exact is None else self.ring.number(exact)
        return self._values[term].within(self.ring)

    def _build(self, term: Term) -> Ratio:
        args = [self.value(arg) for arg in term.args]
        match term.op:
            case "var":
                return self._atom(term, "var", ())
            case "pi":
                return self._atom(PI, "pi", ())
            case "e":
                return self.exp(self.ring.one)
            case "add":
                return reduce(Ratio.__add__, args)
            case "mul":
                return reduce(Ratio.__mul__, args)
            case "neg":
                return -args[0]
            case "div":
                return self._divide(*args)
            case "pow":
                return self._power(*args)
            case "sqrt":
                return self.root(args[0], 2)
            case "exp":
                return self.exp(args[0])
            case "log":
                return self.log(args[0])
            case "log2" if self._needs(args[0], POSITIVE):
                return self.log(args[0]) / self.log(self.ring.number(2))
            case "sinh" | "cosh" | "tanh":
                up = self.exp(args[0])
                odd, even = up - up**-1, up + up**-1
                parts = {"sinh": odd, "cosh": even}
                return parts[term.op] / self.ring.number(2) if term.op in parts else odd / even
            case "abs":
                return self._absolute(args[0])
            case "min" | "max":
                return reduce(lambda a, b: self._extreme(term.op, a, b), args)
            case "floor":
                return self._floor(args[0])
            case "ceil":
                return -self._floor(-args[0])
            case "sin" | "cos":
                return self._wave(term.op, args[0])
            case "tan" if self._needs(cosine := self._wave("cos", args[0]), NOT_ZERO):
                return self._wave("sin", args[0]) / cosine
            case "atan":
                return self._applied("atan", *args) if args[0].constant != 0 else args[0]
            case "log2" | "tan":
                return self._applied(term.op, *args, defined=False)
        if term.op not in NUMERIC:
            raise ValueError(f"{term.op} is not a scalar quantity")
        if all(arg.constant is not None for arg in args):
            with ctx.workprec(_EXACT_BITS):
                value = ball(call(term.op, *(arg.term for arg in args)))
            if value.is_exact() and abs(value) < 2**_EXACT_BITS and value.is_integer():
                return self.ring.number(int(value.unique_fmpz()))
        return self._applied(term.op, *args, defined=OPERATORS[term.op].domain == "true")

    def _atom(
        self, term: Term, kind: str, args: tuple[Ratio, ...], sign: Sign = ANY, defined: bool = True
    ) -> Ratio:
        if term not in self.ring.position:
            position = self.ring.add_atom(term)
            self.atoms[position] = Atom(term, kind, args, defined)
            self.signs.add_atom(position, sign, self._image(self.atoms[position]))
            if kind == "root" and defined and args[0].bottom.is_one():
                self.ring.add_root_equation(position, root_degree(term), args[0].top)
        return self.ring.generator(self.ring.position[term])

    def _image(self, atom: Atom) -> Callable[[Signs], intervals.Interval]:
        if not atom.defined or atom.kind == "var":
            return lambda signs: intervals.WHOLE
        if not atom.term.free and (value := ball(atom.term)).is_finite():
            fixed = intervals.around(value)
            return lambda signs: fixed
        args = atom.args + ((self.value(atom.term.args[1]),) if atom.term.op == "pow" else ())
        return lambda signs: intervals.OPERATIONS[atom.term.op](*map(signs.range, args))

    def _applied(self, op: str, *args: Ratio, sign: Sign = ANY, defined: bool = True) -> Ratio:
        return self._atom(call(op, *(arg.term for arg in args)), op, args, sign, defined)

    def _needs(self, value: Ratio, sign: Sign) -> bool:
        """Whether the value is known to have the sign. If not, wish for its factors' signs."""
        if self.signs.of(value) <= sign:
            return True
        for factor, _ in self.signs.unsigned_part(value)[1]:
            self.wishes[self.ring.term(factor)] = None
        self.wishes[value.term] = None
        return False

    def lone_atom(self, polynomial: Polynomial) -> Atom | None:
        """The atom that the polynomial is, if it is one."""
        if len(polynomial) == 1 and polynomial.total_degree() == 1:
            (position,) = positions(polynomial)
            return self.atoms[position] if polynomial.leading_coefficient() == 1 else None
        return None

    def is_integer(self, value: Ratio) -> bool:
        used, terms = positions(value.top), monomials(value.top)
        whole = (self.atoms[i].kind == "floor" or self.atoms[i].term in self.integers for i in used)
        if not (value.bottom.is_one() and all(whole)):
            return False
        if all(coefficient.denominator == 1 for _, coefficient in terms):
            return True
        # A polynomial of degree d is whole at all integers if it is so at 0, ..., d.
        grid = [range(int(value.top.degrees()[i]) + 1) for i in used]
        if math.prod(map(len, grid)) > 64:
            return False
        points = (dict(zip(used, point, strict=True)) for point in itertools.product(*grid))
        sums = (sum(c * math.prod(at[i] ** k for i, k in m) for m, c in terms) for at in points)
        return all(total.denominator == 1 for total in sums)

    def _divide(self, top: Ratio, bottom: Ratio) -> Ratio:
        if self._needs(bottom, NOT_ZERO):
            return top / bottom
        return self._applied("div", top, bottom, defined=False)

    def _power(self, base: Ratio, exponent: Ratio) -> Ratio:
        power = exponent.constant
        if power is not None and power.denominator <= _HIGHEST_ROOT and _expands(base, power):
            whole = power.denominator == 1
            if (whole and power >= 0) or self._needs(
                base, NOT_ZERO if whole else NOT_NEGATIVE if power > 0 else POSITIVE
            ):
                return (base if whole else self.root(base, power.denominator)) ** power.numerator
        elif self._needs(base, POSITIVE):
            return self.exp(exponent * self.log(base))
        elif self.signs.of(base) <= NULL and self._needs(exponent, POSITIVE):
            return self.ring.zero
        return self._applied("pow", base, exponent, defined=False)

    def root(self, value: Ratio, degree: int) -> Ratio:
        if not self._needs(value, NOT_NEGATIVE):
            return self._atom(_root_term(value, degree), "root", (value,), defined=False)
        if value.constant is not None:
            return self._root_of_number(value.constant, degree)
        if (
            degree > 2
            and degree % 2 == 0
            and self.signs.of(half := self.root(value, 2)) <= NOT_NEGATIVE
        ):
            return self.root(half, degree // 2)
        constant, parts = self.signs.split(value)
        signed = all(k % 2 == 0 or not sign >= NOT_ZERO for _, k, sign in parts)
        outside, inside = self.ring.one, self.ring.one
        for factor, power, sign in parts:
            base = self.ring.ratio(factor)
            if sign <= NOT_POSITIVE:
                base, constant = -base, -constant if power % 2 else constant
            elif sign >= NOT_ZERO and power % 2:
                inside *= base**power
                self.wishes[base.term] = None
                continue
            elif sign >= NOT_ZERO:
                base = self._absolute(base)
            # Taking out a factor that may be zero could leave a negative rest under the root.
            if (signed or 0 not in sign) and power % degree == 0:
                outside *= base ** (power // degree)
            elif (signed or 0 not in sign) and self.split:
                outside *= self._root_atom(base, degree) ** power
            else:
                inside *= base**power
        if signed and constant < 0:
            return self.ring.zero
        if inside.constant is None:
            return outside * self._root_atom(inside * self.ring.number(constant), degree)
        return outside * self._root_of_number(inside.constant * constant, degree)

    def _root_atom(self, value: Ratio, degree: int) -> Ratio:
        return self._atom(
            _root_term(value, degree), "root", (value,), self.signs.of(value) - NEGATIVE
        )

    def _root_of_number(self, value: Fraction, degree: int) -> Ratio:
        result, rest = self.ring.number(int(value > 0)), 1
        for prime, power in _prime_powers(value) if value > 0 else []:
            whole, left = divmod(power, degree)
            exact = int(fmpz(prime).root(degree))
            result *= self.ring.number(Fraction(prime) ** whole)
            if exact**degree == prime:
                result *= self.ring.number(exact**left)
            elif left and self.split:
                result *= self._root_atom(self.ring.number(prime), degree) ** left
            else:
                rest *= prime**left
        return result * self._root_atom(self.ring.number(rest), degree) if rest > 1 else result

    def log(self, value: Ratio) -> Ratio:
        if not self._needs(value, POSITIVE):
            return self._applied("log", value, defined=False)
        constant, parts = self.signs.split(value)
        result, inside = self.ring.zero, self.ring.number(constant)
        for factor, power, sign in parts:
            base, atom = self.ring.ratio(factor), self.lone_atom(factor)
            if atom and atom.kind == "exp":
                logarithm = atom.args[0]
            elif self.split and atom and atom.kind == "root" and atom.defined and sign <= POSITIVE:
                logarithm = self.log(atom.args[0]) / self.ring.number(root_degree(atom.term))
            elif self.split and sign <= POSITIVE:
                logarithm = self._log_atom(base)
            elif self.split and sign <= NEGATIVE:
                logarithm = self._log_atom(-base)
                inside *= self.ring.number(-1 if power % 2 else 1)
            else:
                inside *= base**power
                if self.split:
                    self.wishes[base.term] = None
                continue
            result += self.ring.number(power) * logarithm
        if inside.constant is None or inside.constant <= 0:
            return result + self._log_atom(inside)
        for prime, power in _prime_powers(inside.constant):
            result += self.ring.number(power) * self._log_atom(self.ring.number(prime))
        return result

    def _log_atom(self, value: Ratio) -> Ratio:
        return self._applied("log", value, sign=self.signs.of(value - self.ring.one))

    def exp(self, value: Ratio) -> Ratio:
        result = self.ring.one
        for monomial, scale in monomials(value.top) if value.bottom.is_one() else ():
            atom = self.atoms[monomial[0][0]] if len(monomial) == 1 == monomial[0][1] else None
            if atom and atom.kind == "log" and atom.defined and _is_small(scale, atom.args[0]):
                result *= self._positive_power(atom.args[0], scale)
                value -= self.ring.number(scale) * self.ring.generator(monomial[0][0])
            elif not monomial and len(value.top) > 1:
                result *= self._exp_of_rest(self.ring.number(scale))
                value -= self.ring.number(scale)
        return result * self._exp_of_rest(value)

    def _positive_power(self, base: Ratio, exponent: Fraction) -> Ratio:
        if exponent.denominator == 1:
            return base**exponent.numerator
        if not self.signs.of(base) <= POSITIVE:
            return self._root_atom(base, exponent.denominator) ** exponent.numerator
        return self.root(base, exponent.denominator) ** exponent.numerator

    def _exp_of_rest(self, value: Ratio) -> Ratio:
        """A product of small powers of earlier atoms if it is one, else a power of a new atom."""
        if value.constant == 0:
            return self.ring.one
        known = [(atom.args[0], i) for i, atom in self.atoms.items() if atom.kind == "exp"]
        pairs = [(argument, self.ring.generator(i)) for argument, i in known]
        if not value.bottom.is_one():
            logs = [(i, a) for i, a in self.atoms.items() if a.kind == "log" and a.defined]
            pairs += [(self.ring.generator(i), atom.args[0]) for i, atom in logs]
        weights = _combination([argument for argument, _ in pairs], value)
        if weights and all(_is_small(w, u) for w, (_, u) in zip(weights, pairs, strict=True)):
            powers = (self._positive_power(u, w) for w, (_, u) in zip(weights, pairs, strict=True))
            return reduce(Ratio.__mul__, powers)
        coefficients = [c for _, c in monomials(value.top)]
        whole = value.bottom.is_one() and all(c.denominator == 1 for c in coefficients)
        power = math.gcd(*(c.numerator for c in coefficients)) if whole else 1
        power = (power if power <= 4 else 1) * (1 if coefficients[0] > 0 else -1)
        argument = value / self.ring.number(power)
        term = EULER if argument.term is ONE else call("exp", argument.term)
        return self._atom(term, "exp", (argument,), POSITIVE) ** power

    def _absolute(self, value: Ratio) -> Ratio:
        constant, parts = self.signs.split(value)
        result = self.ring.number(abs(constant))
        for factor, power, sign in parts:
            base = self.ring.ratio(factor)
            if not (power % 2 == 0 or sign <= NOT_NEGATIVE or sign <= NOT_POSITIVE):
                self.wishes[base.term] = None
                base = self._applied("abs", base, sign=Sign(map(abs, self.signs.of(base))))
            elif not sign <= NOT_NEGATIVE:
                base = -base
            result *= base**power
        return result

    def _extreme(self, op: str, a: Ratio, b: Ratio) -> Ratio:
        smaller, larger = (a, b) if op == "min" else (b, a)
        if self.signs.of(a - b) <= NOT_POSITIVE:
            return smaller
        if self._needs(a - b, NOT_NEGATIVE):
            return larger
        return self._applied(
            op,
            *sorted((a, b), key=lambda r: repr(r.term)),
            sign=self.signs.of(a) | self.signs.of(b),
        )

    def _floor(self, value: Ratio) -> Ratio:
        if value.constant is not None:
            return self.ring.number(math.floor(value.constant))
        if self.is_integer(value):
            return value
        low, high = self.signs.range(value)
        if (
            abs(low) < 1e30
            and (whole := low.floor().unique_fmpz()) is not None
            and high < whole + 1
        ):
            return self.ring.number(int(whole))
        return self._applied("floor", value)

    def _wave(self, op: str, value: Ratio) -> Ratio:
        has_pi = PI in self.ring.position
        turns = (value / self.value(PI)).constant if has_pi else value.constant
        if turns is not None and (2 * turns).denominator == 1 and (has_pi or turns == 0):
            return self.ring.number((0, 1, 0, -1)[int(2 * turns + (op == "cos")) % 4])
        if value.top.leading_coefficient() < 0:
            mirrored = self._applied(op, -value)
            return mirrored if op == "cos" else -mirrored
        return self._applied(op, value)


def _root_term(value: Ratio, degree: int) -> Term:
    return call("sqrt", value.term) if degree == 2 else value.term ** Fraction(1, degree)


def root_degree(term: Term) -> int:
    return 2 if term.op == "sqrt" else int(str(term.args[1].args[1].value))


def _expands(base: Ratio, exponent: Fraction) -> bool:
    """Whether a power is small enough to multiply out."""
    size = abs(exponent.numerator)
    if base.constant is not None:
        return exact_power(abs(base.constant) or Fraction(1), Fraction(size)) is not None
    length = max(len(base.top), len(base.bottom))
    widest = max(bit_size(c) for _, c in monomials(base.top))
    small = size <= 200 and widest * size <= 20_000
    return size <= 2 or (small and math.comb(size + length - 1, size) <= 300)


def _is_small(exponent: Fraction, base: Ratio) -> bool:
    limit = 8 if base.constant is None else 200
    return (
        exponent.denominator <= 4 and abs(exponent.numerator) <= limit and _expands(base, exponent)
    )


def _prime_powers(value: Fraction) -> list[tuple[int, int]]:
    """Coprime factors of a positive rational; a large one need not be prime."""
    halves = ((value.numerator, 1), (value.denominator, -1))
    return [(int(p), side * int(k)) for n, side in halves for p, k in fmpz(n).factor_smooth(12)]


def _combination(basis: list[Ratio], target: Ratio) -> list[Fraction] | None:
    """Rational weights with which the basis adds up to the target."""
    if not basis:
        return None
    common = target.bottom
    for part in basis:
        common *= part.bottom / part.bottom.gcd(common)
    columns = [(part.top * (common / part.bottom)).to_dict() for part in (*basis, target)]
    rows = dict.fromkeys(key for column in columns for key in column)
    reduced, rank = fmpq_mat([[column.get(key, 0) for column in columns] for key in rows]).rref()
    weights = [Fraction(0)] * len(basis)
    for row in reduced.tolist()[:rank]:
        pivot = next(i for i, entry in enumerate(row) if entry)
        if pivot == len(basis):
            return None
        weights[pivot] = fraction(row[-1])
    return weights
