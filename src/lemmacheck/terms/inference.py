"""The kind of each term, from the signatures of its operators."""

from collections.abc import Callable, Container, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import repeat
from operator import is_

from lemmacheck.terms.declarations import NUMBER, Sort, Sorts
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.kinds import REAL, TRUTH, VECTOR, Kind, read_kinds
from lemmacheck.terms.tree import BINDERS, INFINITY, OVER_SETS, PROPOSITIONS, ZERO, Term
from lemmacheck.theory.table import NUMERIC, OPERATORS

_LINEAR_KINDS = ("number", "vector", "matrix")
# What each letter of a signature may stand for. The others stand for anything but a truth value.
_LETTERS = {"P": ("number", "vector"), "V": _LINEAR_KINDS}
_MOST_REMEMBERED = 5000
_NO_NUMBER = "a vector stands where a number is needed; use norm or dot"


class SortError(InputError):
    """A misused term. The syntax layer adds its text to the message."""

    def __init__(self, cause: str, term: Term) -> None:
        super().__init__(cause)
        self.args = (cause, term)
        self.term = term


@cache
def signatures(op: str) -> list[tuple[tuple[Kind, ...], Kind]]:
    halves = (option.split("->") for option in OPERATORS[op].sorts.split("|"))
    return [(read_kinds(arguments), read_kinds(result)[0]) for arguments, result in halves]


@cache
def _size_places(op: str, count: int) -> tuple[int, ...]:
    options = signatures(op) if op in OPERATORS else ()
    wanted = next((kinds for kinds, _ in options if len(kinds) == count), ())
    return tuple(place for place, kind in enumerate(wanted) if kind.name == "size")


def size_arguments(term: Term) -> list[Term]:
    return [term.args[place] for place in _size_places(term.op, len(term.args))]


@lru_cache(maxsize=20_000)
def sizes_in(term: Term) -> tuple[Term, ...]:
    """The size arguments of each subterm, innermost first."""
    inner = () if term.scalar else (size for arg in term.args for size in sizes_in(arg))
    return tuple(dict.fromkeys([*inner, *size_arguments(term)]))


def _spread(kinds: Sequence[Kind], count: int) -> Sequence[Kind]:
    """With the kind before `...` repeated, to make up the count."""
    names = [kind.name for kind in kinds]
    if "..." not in names:
        return kinds
    place = names.index("...")
    extra = count - len(kinds) + 1
    return [*kinds[:place], *[kinds[place - 1]] * max(extra, 0), *kinds[place + 1 :]]


class Kinds:
    """The kinds of terms under some sorts. `same` says whether two sizes may be one.

    With `sizes`, no other is allowed but a positive numeral: there is no space of dimension -1.
    """

    def __init__(
        self,
        sorts: Sorts,
        same: Callable[[Term, Term], bool] = is_,
        sizes: Container[Term | None] | None = None,
    ) -> None:
        self.sorts, self.same, self.sizes = sorts, same, sizes
        self._done: dict[Term, Kind] = {}
        self._inside: dict[tuple[str, Kind], Kinds] = {}

    def of(self, term: Term) -> Kind:
        if (kind := self._done.get(term)) is None:
            kind = self._done[term] = self._work_out(term)
        return kind

    def bound(self, binder: Term) -> Kind:
        """The kind of the name that a binder binds."""
        if binder.op not in OVER_SETS:
            return self.of(binder.args[1]) if binder.op == "derivative" else REAL
        domain = self.of(binder.args[1])
        if domain.name != "set":
            raise SortError("a set is needed here; declare one with 'S is set'", binder)
        return REAL if domain.parts[0].name == "any" else domain.parts[0]

    def inside(self, binder: Term) -> "Kinds":
        name, kind = key = binder.name, self.bound(binder)
        if key not in self._inside:
            if self.sorts.get(name, NUMBER) == Sort.of(kind):
                return self
            self._inside[key] = Kinds({**self.sorts, name: Sort.of(kind)}, self.same, self.sizes)
        return self._inside[key]

    def common(self, first: Kind, second: Kind) -> Kind | None:
        """The kind that both are, with every size that either states."""
        if first == second:
            return first
        if "any" in (first.name, second.name):
            return second if first.name == "any" else first
        if (first.name, len(first.parts)) != (second.name, len(second.parts)):
            return None
        pairs = list(zip(first.sizes, second.sizes, strict=True))
        if any(a and b and a is not b and not self.same(a, b) for a, b in pairs):
            return None
        parts = [part for pair in zip(first.parts, second.parts) if (part := self.common(*pair))]  # noqa: B905
        whole = Kind(first.name, tuple(parts), tuple(a or b for a, b in pairs))
        return whole if len(parts) == len(first.parts) else None

    def fits(self, pattern: Kind, kind: Kind, found: dict[str, Kind]) -> bool:
        """Whether a kind is one that a signature allows, given what its letters were `found` as."""
        if pattern.name.isupper():
            allowed = kind.name in _LETTERS.get(pattern.name, (kind.name,)) and kind != TRUTH
            both = self.common(found.get(pattern.name, kind), kind) if allowed else None
            found.update({pattern.name: both} if both else {})
            return both is not None
        if "any" in (pattern.name, kind.name):
            return kind != TRUTH
        parts = _spread(pattern.parts, len(kind.parts))
        if (pattern.name, len(parts)) != (kind.name, len(kind.parts)):
            return False
        for letter, size in zip(pattern.sizes, kind.sizes, strict=True):
            length = Kind("size", (), (size,))
            if letter and not (both := self.common(found.get(letter.name, length), length)):
                return False
            found.update({letter.name: both} if letter and both else {})
        return all(self.fits(*pair, found) for pair in zip(parts, kind.parts, strict=True))

    def _work_out(self, term: Term) -> Kind:
        op, args = term.op, term.args
        if op == "var":
            if (sort := self.sorts.get(term.name, NUMBER)).sequence:
                raise SortError(f"{term.name} is a sequence and needs an index", term)
            return sort.kind
        if term.scalar and term.free.isdisjoint(self.sorts):
            return TRUTH if op in PROPOSITIONS else REAL
        if op == "oo":
            raise SortError("oo can only be a limit of an integral", term)
        if op == "declare":
            raise SortError("a declaration must stand alone among the hypotheses", term)
        if op == "index":
            return self._entry(term)
        if op in ("opaque", "opaque_vector"):
            for arg in args:
                self.of(arg) if arg.op != "var" else None
            return VECTOR if op == "opaque_vector" else REAL
        if op in BINDERS:
            endless = (INFINITY, -INFINITY) if op in ("integral", "limit") else ()
            limits = [REAL if limit in endless else self.of(limit) for limit in args[1:]]
            kinds = [self.inside(term).of(args[0]), *limits]
        else:
            kinds = [self.of(arg) for arg in args]
        if op == "apply":
            return self._applied(term, *kinds)
        if op in OPERATORS and op not in NUMERIC:
            return self._by_signature(term, kinds)
        return self._of_core(term, kinds)

    def _entry(self, term: Term) -> Kind:
        name = term.args[0].name
        sequence = self.sorts.get(name, NUMBER)
        if term.args[0].op != "var" or not sequence.sequence:
            hint = f"; for a coordinate write entry({name}, i)" * (sequence.kind != REAL)
            raise SortError(f"{name} has an index but is not declared a sequence{hint}", term)
        if any(self.of(index) != REAL for index in term.args[1:]):
            raise SortError("a vector stands where a number is needed", term)
        return sequence.kind

    def _applied(self, term: Term, function: Kind, *arguments: Kind) -> Kind:
        if function.name != "function":
            raise SortError("this is not declared a function", term)
        *wanted, result = function.parts
        if len(wanted) != len(arguments) or not all(map(self.common, wanted, arguments)):
            raise SortError(f"the arguments do not fit a {_words(function)}", term)
        return result

    def _by_signature(self, term: Term, kinds: list[Kind]) -> Kind:
        args = term.args if "size" in OPERATORS[term.op].sorts else ()
        find = _exact_result if self.same is is_ else self.result
        if (result := find(term.op, tuple(kinds), args)) is None:
            given = " and ".join(f"a {_words(kind)}" for kind in kinds) or "nothing"
            raise SortError(f"{OPERATORS[term.op].word} cannot take {given}", term)
        for size in size_arguments(term):
            self._check_size(size, term)
        return result

    def result(self, op: str, kinds: tuple[Kind, ...], args: tuple[Term, ...]) -> Kind | None:
        """By the first signature that fits. The `args` are needed where one may be a size."""
        for wanted, result in signatures(op):
            found: dict[str, Kind] = {}
            patterns = _spread(wanted, len(kinds))
            given = (
                Kind("size", (), (args[place],))
                if pattern.name == "size" and kind == REAL
                else kind
                for place, (pattern, kind) in enumerate(zip(patterns, kinds, strict=True))
            )
            if len(patterns) == len(kinds) and all(map(self.fits, patterns, given, repeat(found))):
                return _filled(result, found)
        return None

    def _check_size(self, size: Term, term: Term) -> None:
        if isinstance(size.value, Fraction):
            proper = size.value.denominator == 1 and size.value > 0
        else:
            proper = bool(size.free) and (self.sizes is None or size in self.sizes)
        if not proper:
            raise SortError("a size must be a name or a positive whole number", term)

    def _of_core(self, term: Term, kinds: list[Kind]) -> Kind:
        op, own = term.op, TRUTH if term.op in PROPOSITIONS else REAL
        odd = [kind for kind in kinds if kind not in (REAL, TRUTH)]
        if op in ("norm", "dot"):
            if any(kind.name not in ("vector", "matrix") for kind in kinds):
                raise SortError(f"{op} needs vectors; declare one with 'x is vector'", term)
            self._alike(term, kinds)
            return REAL
        if not odd or op == "finite":
            return own
        if op in ("eq", "ne"):
            # The number 0 also stands for the zero of a vector or matrix that has a size.
            if not (ZERO in term.args and odd[0].sizes and all(odd[0].sizes)):
                self._alike(term, kinds)
            return TRUTH
        if any(kind.name not in _LINEAR_KINDS for kind in odd):
            raise SortError(f"a {odd[0].name} stands where a number is needed", term)
        if op == "add":
            return self._alike(term, kinds)
        first_alone = len(odd) == 1 and kinds[0] is odd[0]
        if (op == "mul" and len(odd) == 1) or (
            op in ("neg", "E", "div", "sum", "integral") and first_alone
        ):
            return odd[0]
        if op == "mul" and odd[0].name == "matrix":
            raise SortError("write A @ B for a product with a matrix", term)
        raise SortError(_NO_NUMBER.replace("vector", odd[0].name), term)

    def _alike(self, term: Term, kinds: list[Kind]) -> Kind:
        whole = kinds[0]
        for kind in kinds[1:]:
            if (both := self.common(whole, kind)) is None:
                pair = sorted((whole, kind), key=lambda k: k == REAL)
                raise SortError(
                    f"a {_words(pair[0])} and a {_words(pair[1])} cannot be added or compared", term
                )
            whole = both
        return whole


_exact_result = lru_cache(maxsize=4096)(Kinds({}).result)


@lru_cache(maxsize=128)
def _kinds_of(sorts: tuple[tuple[str, Sort], ...]) -> Kinds:
    return Kinds(dict(sorts))


def shared_kinds(sorts: Sorts) -> Kinds:
    """The steps of one proof have most of their terms in common."""
    if len(_kinds_of(key := tuple(sorts.items()))._done) > _MOST_REMEMBERED:
        _kinds_of.cache_clear()
    return _kinds_of(key)


def _words(kind: Kind) -> str:
    return kind.resized(lambda s: None if s and "?" in s.name else s).text(repr)


def _filled(pattern: Kind, found: dict[str, Kind]) -> Kind:
    if pattern.name.isupper():
        return found.get(pattern.name, REAL)
    sizes = (found[s.name].sizes[0] if s and s.name in found else None for s in pattern.sizes)
    return Kind(pattern.name, tuple(_filled(part, found) for part in pattern.parts), tuple(sizes))
