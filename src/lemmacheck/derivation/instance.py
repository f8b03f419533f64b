"""A lemma at an instance: what it then needs, and what it then gives.

Substitution is sound only if it keeps sorts. A number may become random only in a lemma that can
be read outcome by outcome; an independent sequence must stay independent; and a value must be
defined, since the lemma speaks of real numbers.
"""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass

from lemmacheck.derivation import premises
from lemmacheck.derivation.notation import Definition, instantiate
from lemmacheck.derivation.quantifiers import hoisted
from lemmacheck.derivation.reading import Reading
from lemmacheck.syntax.printer import show
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.sorts import NUMBER, SortError, Sorts, is_random, sort_of
from lemmacheck.terms.tree import BINDERS, PROPOSITIONS, Term, call, conjuncts, subterms, var

# A lemma with one of these speaks of more than one outcome, or of uncountably many points.
_NOT_POINTWISE = frozenset(
    {"E", "Var", "P", "psi2norm", "surely", "finite", "premise"}
    | {"forall_real", "integral", "opaque", "opaque_vector"}
)


@dataclass(frozen=True)
class Instance:
    needs: tuple[Term, ...]
    gives: Term
    # Whether the lemma holds outcome by outcome, so that it can be applied on an event.
    pointwise: bool


def instance_of(
    lemma: Reading, values: Mapping[str, Definition], sorts: Sorts, sliced: Set[str]
) -> Instance:
    """`values` has every name of the lemma. `sliced` are independent in their last index."""
    parts = subterms(*lemma.hypotheses, lemma.claim)
    pointwise = not any(sort.random for sort in lemma.sorts.values()) and not any(
        node.op in _NOT_POINTWISE for node in parts
    )
    needs: list[Term] = []
    # Whether some sequence may be undefined at some indices. It then must not be used at those.
    partial = False
    for name, value in values.items():
        _check_sort(lemma, value, sorts, pointwise)
        if lemma.sorts.get(name, NUMBER).independent:
            _check_independent(value, sorts, sliced)
        for condition in _own_conditions(value, sorts):
            if condition.free.isdisjoint(value.indices):
                needs.append(condition)
            else:
                partial = True
    for hypothesis in (*lemma.facts, *lemma.finiteness):
        if hypothesis.op == "declare":
            continue
        needed = instantiate(hypothesis, values)
        if (of := premises.independent_slices(hypothesis)) and _stays_sliced(values[of], sorts):
            continue
        # A hypothesis about a[n] also says that n is an integer, which `a[i] := i^2` would lose.
        if needed.op != "premise" and any(value.indices for value in values.values()):
            implicit = (instantiate(c, values) for c in conditions(hypothesis) if _on_index(c))
            needs += [c for c in implicit if c not in conditions(needed)]
        needs.append(needed)
    gives = instantiate(lemma.claim, values)
    if partial:
        assured = {instantiate(c, values) for c in conditions(lemma.claim)}
        needs += [c for c in conditions(gives) if c not in assured]
    return Instance(conjuncts(*needs), gives, pointwise)


def _on_index(condition: Term) -> bool:
    return any(node.op == "integer" for node in subterms(condition))


def _own_conditions(value: Definition, sorts: Sorts) -> list[Term]:
    """What makes a value defined, given that its indices are integers."""
    whole = {call("integer", var(index)) for index in value.indices}
    needed = []
    for condition in conditions(value.body):
        for part in conjuncts(hoisted(condition) if whole else condition):
            # What a probability needs, it needs at every outcome, and not only on an event.
            everywhere = is_random(part, sorts) and not is_random(condition, sorts)
            needed.append(call("surely", part) if everywhere else part)
    return [condition for condition in needed if condition not in whole]


def _check_sort(lemma: Reading, value: Definition, sorts: Sorts, pointwise: bool) -> None:
    wanted, body = lemma.sorts.get(value.name, NUMBER), value.body
    text = f"{show(value.head)} := {show(body)}"
    if body.op in PROPOSITIONS:
        raise InputError(f"{text} gives a relation where a quantity is needed")
    if value.indices and not wanted.sequence:
        raise InputError(f"{value.name} is not a sequence in the lemma, in {text}")
    if wanted.sequence and not value.indices:
        found = sorts.get(body.name, NUMBER) if body.op == "var" else NUMBER
        if not found.sequence:
            raise InputError(f'{value.name} is a sequence: give it as {{"{value.name}[i]": ...}}')
    else:
        try:
            found = sort_of(body, {**sorts, **dict.fromkeys(value.indices, NUMBER)})
        except SortError as error:
            raise InputError(f"{error.cause}, in {text}") from None
    if found.vector != wanted.vector:
        raise InputError(
            f"{value.name} must be a {'vector' if wanted.vector else 'number'}: {text}"
        )
    if found.random and not wanted.random and not pointwise:
        raise InputError(f"{value.name} is not random in the lemma, but is made so by {text}")


def _stays_sliced(value: Definition, sorts: Sorts) -> bool:
    return not value.indices and sorts.get(value.body.name, NUMBER).independent


def _check_independent(value: Definition, sorts: Sorts, sliced: Set[str]) -> None:
    """Different terms must be made of different entries of one independent sequence."""
    if not value.indices:
        source = sorts[value.body.name]
        if source.independent or not source.random:
            return
    else:
        entries = list(_random_entries(value.body, sorts, frozenset(value.indices), frozenset()))
        if not entries or _kept_apart(value.indices, entries, sorts, sliced):
            return
    raise InputError(
        f"{value.name} must be independent, which cannot be seen of {show(value.head)} := "
        f"{show(value.body)}: each term must depend on its own entries of one independent sequence"
    )


def _random_entries(
    term: Term, sorts: Sorts, indices: frozenset[str], bound: frozenset[str]
) -> Iterator[tuple[Term, frozenset[str]]]:
    """The random variables on which a term depends, each with the names bound around it."""
    if not is_random(term, {n: s for n, s in sorts.items() if n not in indices | bound}):
        return
    if term.op in ("var", "index"):
        yield term, bound
    for position, arg in enumerate(term.args):
        if term.op != "index" or position:
            inner = bound | {term.name} if term.op in BINDERS and not position else bound
            yield from _random_entries(arg, sorts, indices, inner)


def _kept_apart(
    indices: tuple[str, ...],
    entries: list[tuple[Term, frozenset[str]]],
    sorts: Sorts,
    sliced: Set[str],
) -> bool:
    first = entries[0][0]
    if first.op != "index" or any(
        entry.args[:1] != first.args[:1]
        or len(entry.args) != len(first.args)
        or any(is_random(index, sorts) for index in entry.args[1:])
        for entry, _ in entries
    ):
        return False
    source = first.args[0].name
    if sorts[source].independent:
        positions = range(1, len(first.args))
    else:
        positions = range(len(first.args) - 1, len(first.args)) if source in sliced else range(0)

    def separates(index: str, position: int) -> bool:
        shared = first.args[position]
        return _is_shift_of(index, shared, indices) and all(
            entry.args[position] is shared and bound.isdisjoint(shared.free)
            for entry, bound in entries
        )

    return all(any(separates(index, position) for position in positions) for index in indices)


def _is_shift_of(index: str, term: Term, indices: tuple[str, ...]) -> bool:
    """Whether a term is `index` plus something that no index changes."""
    summands = term.args if term.op == "add" else (term,)
    return [part for part in summands if not part.free.isdisjoint(indices)] == [var(index)]
