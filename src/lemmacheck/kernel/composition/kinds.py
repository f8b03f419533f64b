"""Whether values have the kinds and sizes of a lemma's names.

A lemma's `point` and `label` may each be any one kind. So may a size that it does not state.
"""

from collections.abc import Mapping
from dataclasses import replace

from lemmacheck.kernel.composition.sequent import Sequent, is_count
from lemmacheck.kernel.composition.values import Definition
from lemmacheck.syntax.printer import show
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.kinds import REAL, Kind
from lemmacheck.terms.sizes import sized
from lemmacheck.terms.sorts import NUMBER, Sort, SortError, Sorts, declared_sorts, kind_of
from lemmacheck.terms.tree import PROPOSITIONS, Term, call, operators_in, substitute, subterms

_ANY_KIND = ("point", "label")


def as_given(value: Definition) -> str:
    return f"{show(value.head)} := {show(value.body)}"


class KindMatcher:
    """Raises InputError at a misfit. `values` are the same, with the domains of the functions."""

    def __init__(self, lemma: Sequent, values: Mapping[str, Definition], sorts: Sorts) -> None:
        problem = sized(lemma.problem) if lemma.sorts else lemma.problem
        self.values, self._sorts, self._wanted = dict(values), sorts, declared_sorts(problem.assume)
        self._stated = lemma.names
        self._kinds: dict[str, Kind] = {}
        self._sizes: dict[Term, Term] = {}
        # With `dim`, a lemma could tell apart two sizes that its values hide from the formulas.
        self._exact = any("dim" in operators_in(part) for part in (*problem.assume, problem.claim))
        self._exact &= any(value.bound for value in values.values())
        # What the lemma takes for granted of its sizes.
        names = (size for size in subterms(*problem.assume) if size.op == "var")
        counts = (c for size in names if size.name in lemma.names for c in is_count(size))
        self.counts = [c for c in counts if c in problem.assume and c not in lemma.facts]
        provided = declared_sorts(lemma.provided)
        # The other values tell what the arguments of a function are.
        for value in sorted(values.values(), key=lambda value: bool(value.parameters)):
            if value.name not in provided:
                self._check(value)

    def here(self, name: str) -> Kind:
        """The kind of one of the lemma's names at this instance."""
        return self._here(self._wanted.get(name, NUMBER).kind)

    def _here(self, kind: Kind) -> Kind:
        if kind.name in _ANY_KIND:
            return self._kinds.setdefault(kind.name, kind)
        return Kind(
            kind.name, tuple(map(self._here, kind.parts)), tuple(map(self._size, kind.sizes))
        )

    def _size(self, size: Term | None) -> Term | None:
        if size is None or not size.free <= self._stated:
            return size and self._sizes.get(size)
        return substitute(size, {name: self.values[name].body for name in size.free})

    def _check(self, value: Definition) -> None:
        name, body, text = value.name, value.body, as_given(value)
        wanted, sorts = self._wanted.get(name, NUMBER), dict(self._sorts)
        kind = wanted.kind
        if body.op in PROPOSITIONS:
            raise InputError(f"{text} gives a relation where a quantity is needed")
        if value.indices and not wanted.sequence:
            raise InputError(f"{name} is not a sequence in the lemma, in {text}")
        if value.parameters:
            if kind.name != "function" or len(kind.parts) != len(value.parameters) + 1:
                raise InputError(f"{name} does not take these arguments in the lemma, in {text}")
            arguments, kind = [*map(self._here, kind.parts[:-1])], kind.parts[-1]
            sorts |= zip(value.parameters, map(Sort.of, arguments), strict=True)
            self.values[name] = replace(value, domain=_everything(*arguments))
        if wanted.sequence and not value.indices:
            source = sorts.get(body.name, NUMBER) if body.op == "var" else NUMBER
            if value.parameters or not source.sequence:
                raise InputError(f'{name} is a sequence: give it as {{"{name}[i]": ...}}')
            found = source.kind
        else:
            try:
                found = kind_of(body, sorts | dict.fromkeys(value.indices, NUMBER))
            except SortError as error:
                raise InputError(f"{error.cause}, in {text}") from None
        if not self._fits(kind, found):
            here, there = self._here(kind).text(show), found.text(show)
            raise InputError(f"{name} must be a {here}, and not a {there}: {text}")

    def _fits(self, wanted: Kind, found: Kind) -> bool:
        if wanted.name in _ANY_KIND:
            # An outcome's field is no thing that a set or a function could hold.
            return found.name != "field" and self._kinds.setdefault(wanted.name, found) == found
        if (wanted.name, len(wanted.parts)) != (found.name, len(found.parts)):
            return found.name == "any"
        sizes = map(self._has_size, wanted.sizes, found.sizes)
        return all(sizes) and all(map(self._fits, wanted.parts, found.parts))

    def _has_size(self, wanted: Term | None, found: Term | None) -> bool:
        if wanted is None or wanted.free <= self._stated:
            return wanted is None or self._size(wanted) is found
        return not self._exact if found is None else self._sizes.setdefault(wanted, found) is found


def _everything(*arguments: Kind) -> Term | None:
    """The set of all arguments of a function, where the language has it."""
    kind, *more = arguments
    if more or not (kind == REAL or kind.name == "vector" or all(kind.sizes or [None])):
        return None
    return call("reals") if kind == REAL else call("space", *filter(None, kind.sizes))
