"""One node type for numbers, vectors and propositions. Nothing is simplified as it is built.

| op | args | value |
|---|---|---|
| `num` | | a non-negative Fraction with a finite decimal expansion |
| `var` | | its name |
| `pi e oo true false` | | |
| `add mul` | two or more; `a - b` is `add(a, neg(b))` | |
| `div pow`, `neg`, FUNCTIONS, `min max` | two, one, one, two or more | |
| RELATIONS, `integer` | two, one | |
| `and or`, `not`, `implies iff` | two or more, one, two | |
| `E Var psi2norm norm`, `P ind`, `dot` | one, one event, two | |
| `index` | the sequence's `var`, then its indices | |
| RANGED | body, low, high | the bound name |
| `forall` (integers), `forall_real` | body; a range is an `implies` in it | the bound name |
| `declare` | a `var`, then the sizes in its sort | its sort, such as "random vector(.)" |
| `apply` | a function, then its arguments | |
| `finite` | an `E`, `Var`, `psi2norm` or `integral` that is said to exist | |
| `surely` | an event that has probability one | |
| `premise` | | the name of a hypothesis that the language cannot state |
| `opaque opaque_vector` | all that it depends on | its label |

Every other operator is a record in `theory`. Its binders have a body and a set.
"""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from threading import RLock
from typing import Any, TypeAlias
from weakref import ref

from lemmacheck.theory.table import NUMERIC, OPERATORS

# The elementary functions, which are written as their names.
FUNCTIONS = frozenset(name for name in NUMERIC if not OPERATORS[name].latex)
RELATIONS = {"le": "<=", "lt": "<", "ge": ">=", "gt": ">", "eq": "==", "ne": "!="}
FLIPPED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt", "eq": "eq", "ne": "ne"}
CONNECTIVES = frozenset({"and", "or", "not", "implies", "iff", "true", "false"})
RANGED = frozenset({"sum", "prod", "maxof", "minof", "integral", "exists", "all"})
BINDERS = RANGED | {"forall", "forall_real"} | {n for n, r in OPERATORS.items() if r.binds}
OVER_SETS = frozenset(n for n, r in OPERATORS.items() if r.binds and r.form.endswith(", S)"))
UNIVERSAL = ("forall", "forall_real", "all", "every")
# These look at every outcome. The averages are then not random.
AVERAGES = frozenset(
    {"E", "Var", "P", "psi2norm", "surely"}
    | {n for n, r in OPERATORS.items() if r.outcomes == "all"}
)
ACROSS_OUTCOMES = AVERAGES | {n for n, r in OPERATORS.items() if r.outcomes == "given"}
MAY_DIVERGE = frozenset(
    {"E", "Var", "psi2norm", "integral"}
    | {name for name, record in OPERATORS.items() if "finite(this)" in record.domain}
)
PROPOSITIONS = frozenset(
    {*RELATIONS, *CONNECTIVES, "integer", "exists", "all", "forall", "forall_real"}
    | {"declare", "finite", "surely", "premise"}
    | {name for name, record in OPERATORS.items() if record.sorts.endswith("-> truth")}
)
SCALAR_OPS = frozenset(
    {"num", "var", "pi", "e", "add", "mul", "div", "pow", "neg", "min", "max", "integer"}
    | {*NUMERIC, *RELATIONS, *CONNECTIVES}
)
_COUNTED = ("index", "entry", "cell", "column", "factorial", "binomial", "range", "basis")
MAX_DEPTH = 1000

# Python's own limit on recursion is enough for a tree up to this deep.
SHALLOW = 20


def allow_deep_trees() -> None:
    """Every walk over a tree recurses, at a few frames a level."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10 * MAX_DEPTH))


Value: TypeAlias = Fraction | str
Operand: TypeAlias = "Term | int | Fraction"


class _Fields:
    """A term while it is built: setting its fields through `object` would take twice as long."""

    # A hash in a slot is called without entering Python, and terms are keys everywhere.
    __slots__ = "__hash__ __weakref__ args depth free name op scalar size value".split()
    op: str
    args: tuple[Term, ...]
    value: Value
    # The value as text: the name of a variable, or the name that a binder binds.
    name: str
    free: frozenset[str]
    scalar: bool
    depth: int
    size: int


class Term(_Fields):
    """A node. Equal trees are one object, so `is` and `==` agree and cost nothing."""

    __slots__ = ()

    def __new__(cls, op: str, args: Iterable[Term] = (), value: Value = "") -> Term:
        args = tuple(args)
        key = (op, value, args)
        reference = _INTERNED.get(key)
        if reference is not None and (known := reference()) is not None:
            return known
        free = frozenset({str(value)}) if op == "var" else _NO_NAMES
        scalar, depth, size, binds = op in SCALAR_OPS, 0, 1, op in BINDERS
        for arg in args:
            names, binds = arg.free - {value} if binds else arg.free, False
            if not names <= free:
                free = names if free <= names else free | names
            scalar, size = scalar and arg.scalar, size + arg.size
            if arg.depth > depth:
                depth = arg.depth
        if depth + 1 == SHALLOW:
            allow_deep_trees()
        new: Any = _Fields()
        new.op, new.args, new.value, new.free = op, args, value, free
        new.name = value if isinstance(value, str) else _numeral(value)
        new.scalar, new.depth, new.size = scalar, depth + 1, size
        of_op, of_value = _stable_hashes(op, value)
        new.__hash__ = hash((of_op, args, of_value)).__index__
        new.__class__ = cls
        return _INTERNED.adding(key, new)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Term is immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.value)

    def __repr__(self) -> str:
        if isinstance(self.value, Fraction):
            # `str` refuses very long integers.
            return "/".join(str(Decimal(n)) for n in self.value.as_integer_ratio()).removesuffix(
                "/1"
            )
        if not self.args:
            return str(self.value) or self.op
        label = f"[{self.value}]" if self.value else ""
        return f"{self.op}{label}({', '.join(map(repr, self.args))})"

    def with_args(self, args: Iterable[Term]) -> Term:
        args = tuple(args)
        return self if args == self.args else Term(self.op, args, self.value)

    def __add__(self, other: Operand) -> Term:
        return Term("add", (self, lift(other)))

    def __radd__(self, other: Operand) -> Term:
        return lift(other) + self

    def __sub__(self, other: Operand) -> Term:
        return self + -lift(other)

    def __rsub__(self, other: Operand) -> Term:
        return lift(other) - self

    def __mul__(self, other: Operand) -> Term:
        return Term("mul", (self, lift(other)))

    def __rmul__(self, other: Operand) -> Term:
        return lift(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return Term("div", (self, lift(other)))

    def __rtruediv__(self, other: Operand) -> Term:
        return lift(other) / self

    def __pow__(self, other: Operand) -> Term:
        return Term("pow", (self, lift(other)))

    def __neg__(self) -> Term:
        return Term("neg", (self,))


class _Interned(dict[tuple[object, ...], ref[Term]]):
    """Dead terms are swept out now and then; a WeakValueDictionary runs Python for each."""

    def __init__(self) -> None:
        self._sweep_at = _FEWEST_SWEPT
        self._lock = RLock()

    def adding(self, key: tuple[object, ...], term: Term) -> Term:
        """The term, unless another thread has just made it."""
        if self.setdefault(key, own := ref(term)) is own and len(self) <= self._sweep_at:
            return term
        with self._lock:
            if (first := self.setdefault(key, own)()) is None:
                self[key] = own
            if len(self) > self._sweep_at:
                # The newest go first, since a key keeps older terms alive.
                entries = list(self.items())
                while entries:
                    old, reference = entries.pop()
                    if reference() is None:
                        del self[old]
                self._sweep_at = 2 * len(self) + _FEWEST_SWEPT
        return first or term


_FEWEST_SWEPT = 20_000
_INTERNED = _Interned()
_NO_NAMES = frozenset[str]()


def _numeral(value: Fraction) -> str:
    """Python refuses to write very long numbers in decimal."""
    top, bottom = value.as_integer_ratio()
    return str(value) if max(top, bottom).bit_length() < 2000 else f"{top:#x}/{bottom:#x}"


@lru_cache(maxsize=4096)
def _stable_hashes(op: str, value: Value) -> tuple[int, int]:
    """Python salts the hashes of strings, which would make the order of sets vary by run."""
    of_value = zlib.crc32(ascii(value).encode()) if isinstance(value, str) else hash(value)
    return zlib.crc32(op.encode()), of_value


def var(name: str) -> Term:
    if not isinstance(name, str):
        raise TypeError(f"a name must be text, not {type(name).__name__}")
    return _named(name)


@lru_cache(maxsize=4096)
def _named(name: str) -> Term:
    return Term("var", (), name)


def number(value: int | Fraction) -> Term:
    """The term for an exact rational, as it would be typed: `-3/4`."""
    return _quotient(value.numerator, value.denominator)


@lru_cache(maxsize=4096)
def _quotient(numerator: int, denominator: int) -> Term:
    top = Term("num", (), Fraction(abs(numerator)))
    top = -top if numerator < 0 else top
    return top if denominator == 1 else top / _quotient(denominator, 1)


def lift(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else number(operand)


def call(op: str, *args: Operand) -> Term:
    """`call("log", x)`, `call("le", x, 1)`."""
    return Term(op, map(lift, args))


def bind(op: str, name: str, *args: Operand) -> Term:
    """`bind("sum", "i", body, 1, n)`, `bind("forall", "i", body)`."""
    return Term(op, map(lift, args), name)


ZERO, ONE, TWO = number(0), number(1), number(2)
PI, EULER, INFINITY, TRUE, FALSE = (Term(op) for op in ("pi", "e", "oo", "true", "false"))


def _variadic(op: str, parts: Iterable[Term], empty: Term) -> Term:
    listed = tuple(parts)
    return Term(op, listed) if len(listed) > 1 else listed[0] if listed else empty


def total(parts: Iterable[Term]) -> Term:
    return _variadic("add", parts, ZERO)


def product(parts: Iterable[Term]) -> Term:
    return _variadic("mul", parts, ONE)


def conjunction(parts: Iterable[Term]) -> Term:
    return _variadic("and", parts, TRUE)


def disjunction(parts: Iterable[Term]) -> Term:
    return _variadic("or", parts, FALSE)


def conjuncts(*formulas: Term) -> tuple[Term, ...]:
    """The parts of nested conjunctions, each once, in order."""
    parts: dict[Term, None] = {}
    for formula in formulas:
        if formula.op == "and":
            parts.update(dict.fromkeys(conjuncts(*formula.args)))
        elif formula is not TRUE:
            parts[formula] = None
    return tuple(parts)


_OPPOSITE = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "eq": "ne", "ne": "eq"}


def negation(formula: Term) -> Term:
    """The opposite of a formula, at the points where it is defined."""
    if formula.op in _OPPOSITE:
        return Term(_OPPOSITE[formula.op], formula.args)
    return formula.args[0] if formula.op == "not" else call("not", formula)


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, innermost first. It looks under binders."""
    seen: set[int] = set()
    path: list[Term] = []
    waiting = [iter(terms)]
    while waiting:
        for term in waiting[-1]:
            if id(term) not in seen:
                seen.add(id(term))
                if term.args:
                    path.append(term)
                    waiting.append(iter(term.args))
                    break
                yield term
        else:
            waiting.pop()
            if path:
                yield path.pop()


@lru_cache(maxsize=20_000)
def operators_in(term: Term) -> frozenset[str]:
    """The `op` of each subterm."""
    return _together(term.op, *map(operators_in, term.args))


@lru_cache(maxsize=4096)
def _together(op: str, *others: frozenset[str]) -> frozenset[str]:
    """Many terms have the same operators, and then share one set."""
    return frozenset({op}).union(*others)


@lru_cache(maxsize=20_000)
def height(term: Term) -> int:
    """How deep its binders are nested."""
    return 0 if term.scalar else (term.op in BINDERS) + max(map(height, term.args), default=0)


def parts_with(ops: Collection[str], *terms: Term) -> list[Term]:
    """The subterms with one of these operators, innermost first."""
    holding = (term for term in terms if not operators_in(term).isdisjoint(ops))
    return [part for part in subterms(*holding) if part.op in ops]


def is_averaged(name: str, term: Term) -> bool:
    """Whether a name occurs under E or its kin, where it cannot vary with the outcome."""
    return any(name in part.free for part in parts_with(ACROSS_OUTCOMES, term))


def core_of(formula: Term) -> Term:
    """A formula without the quantifiers and guards round it."""
    while formula.op in (*UNIVERSAL, "surely", "implies"):
        formula = formula.args[formula.op == "implies"]
    return formula


def is_counter(name: str, term: Term) -> bool:
    """Whether a name is used as an index or as a limit of a sum, alone or in a polynomial."""

    def counts(place: Term) -> bool:
        if place.op in ("add", "neg", "mul", "min", "max"):
            return any(map(counts, place.args))
        return place.op == "var" and place.name == name

    return any(
        counts(place)
        for part in subterms(term)
        if part.op in _COUNTED or (part.op in RANGED and part.op != "integral")
        for place in part.args[part.op not in ("factorial", "binomial", "range", "basis") :]
    )


def free_names(*terms: Term) -> frozenset[str]:
    return _NO_NAMES.union(*[term.free for term in terms])


def fresh_name(stem: str, taken: Iterable[str]) -> str:
    used = set(taken)
    candidates = (f"{stem}_{count}" if count else stem for count in range(len(used) + 1))
    return next(name for name in candidates if name not in used)


def rewrite(term: Term, change: Callable[[Term], Term]) -> Term:
    """Apply `change` to every node, innermost first. It knows nothing of binders."""
    done: dict[Term, Term] = {}
    for node in subterms(term):
        done[node] = change(node.with_args(done[arg] for arg in node.args))
    return done[term]


def replaced(term: Term, old: Term, new: Term) -> Term:
    """It knows nothing of binders, and does not look inside what it puts in."""
    return new if term is old else term.with_args(replaced(arg, old, new) for arg in term.args)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free names, all at once. A bound name is renamed where it would capture one."""
    return _substituted(term, values, {})


def _substituted(term: Term, values: Mapping[str, Term], done: dict[Term, Term]) -> Term:
    if term.free.isdisjoint(values):
        return term
    if term.op == "var":
        return values[term.name]
    if term not in done:
        binds, name = term.op in BINDERS, term.value
        args = [_substituted(arg, values, done) for arg in term.args[binds:]]
        if binds:
            body = term.args[0]
            inner = {key: values[key] for key in body.free if key in values and key != name}
            if name in (incoming := free_names(*inner.values())):
                name = fresh_name(term.name, incoming | body.free)
                inner[term.name] = var(name)
            args.insert(0, _substituted(body, inner, {}))
        done[term] = Term(term.op, args, name)
    return done[term]
