"""A lemma at an instance: what it then needs, and what it then gives.

Substitution is sound only if it keeps sorts and sizes. A name may become random only where the
lemma can be read outcome by outcome; an independent sequence must stay independent; and whatever
the lemma says must be defined at the values.
"""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import lru_cache

from lemmacheck.kernel.composition import premises
from lemmacheck.kernel.composition.facts import Facts
from lemmacheck.kernel.composition.independence import has_one_law, is_independent
from lemmacheck.kernel.composition.kinds import KindMatcher, as_given
from lemmacheck.kernel.composition.quantifiers import canonical, hoisted
from lemmacheck.kernel.composition.sequent import Sequent
from lemmacheck.kernel.composition.values import Definition, instantiate, reduced
from lemmacheck.terms.declarations import declaration
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.sorts import NUMBER, Sort, Sorts, declared_sorts, is_random
from lemmacheck.terms.tree import (
    ACROSS_OUTCOMES,
    Term,
    call,
    conjunction,
    conjuncts,
    free_names,
    operators_in,
    subterms,
    var,
)

# What stands under one of these cannot vary with the outcome, as far as can be told.
_NOT_POINTWISE = ACROSS_OUTCOMES | {"declare", "premise", "opaque", "opaque_vector"}


@dataclass(frozen=True)
class Instance:
    needs: tuple[Term, ...]
    # With the declarations of the names that the lemma provides.
    gives: Term
    provided: frozenset[str]
    # Whether the lemma holds outcome by outcome, so that it can be applied on an event.
    pointwise: bool


def instance_of(lemma: Sequent, given: Mapping[str, Definition], known: Facts) -> Instance:
    """`given` has every name of the lemma. Raises InputError if the values do not fit."""
    for name in declared_sorts(lemma.provided):
        value, others = given[name], (v.free for v in given.values() if v.name != name)
        if value.bound or value.body.op != "var" or value.free & known.names.union(*others):
            raise InputError(
                f"the lemma brings in {name}, so it takes a new name: {as_given(value)}"
            )
    sliced = frozenset(filter(None, map(premises.independent_slices, known.facts)))
    return _instance(lemma, tuple(given.items()), tuple(known.sorts.items()), sliced)


@lru_cache(maxsize=256)
def _instance(
    lemma: Sequent,
    given: tuple[tuple[str, Definition], ...],
    declared: tuple[tuple[str, Sort], ...],
    sliced: frozenset[str],
) -> Instance:
    kinds = KindMatcher(lemma, dict(given), dict(declared))
    values = kinds.values
    provided = [
        declaration(values[name].body.name, sort.with_kind(kinds.here(name)))
        for name, sort in declared_sorts(lemma.provided).items()
    ]
    sorts = dict(declared) | declared_sorts(provided)

    def at_values(formula: Term) -> Term:
        return reduced(instantiate(formula, values, sorts), sorts)

    needs = [*map(at_values, kinds.counts)]
    # Whether some sequence or function may be undefined in places. It must not be used there.
    partial = False
    for value in (values[name] for name in values if name not in declared_sorts(lemma.provided)):
        _check_randomness(lemma, value, sorts, sliced)
        for condition in _own_conditions(value, sorts):
            needs += [condition] * condition.free.isdisjoint(value.bound)
            partial |= not condition.free.isdisjoint(value.bound) or _has(value.body, {"fun"})
    # An index or an argument may be lost, as `n` is in `a[n]` at `a[i] := 0`, with its conditions.
    lossy = any(v.bound or _has(v.body, {"fun", "image"}) for v in values.values())
    for hypothesis in (h for h in (*lemma.facts, *lemma.finiteness) if h.op != "declare"):
        if (of := premises.independent_slices(hypothesis)) and _stays_sliced(values[of], sorts):
            continue
        needed = at_values(hypothesis)
        if lossy and needed.op != "premise":
            needs += _beyond(map(at_values, _conditions(hypothesis)), _conditions(needed))
        needs.append(needed)
    gives = at_values(lemma.claim)
    if partial:
        assured = [*needs, *map(at_values, _conditions(lemma.claim))]
        needs += _beyond(_conditions(gives), assured)
    said = [h for h in (*lemma.hypotheses, lemma.claim) if h.op != "declare"]
    pointwise = not (
        any(sort.random for sort in lemma.sorts.values())
        or any(_has(formula, _NOT_POINTWISE) for formula in said)
    )
    new = free_names(*(fact.args[0] for fact in provided))
    if new & free_names(*needs):
        raise InputError("what the lemma needs here mentions a name that it provides")
    whole = conjunction([*provided, gives])
    return Instance(conjuncts(*needs), whole, new, pointwise and not provided)


def _has(term: Term, ops: Set[str]) -> bool:
    return not operators_in(term).isdisjoint(ops)


def _conditions(formula: Term) -> tuple[Term, ...]:
    return conditions(premises.in_words(formula))


def _beyond(formulas: Iterable[Term], had: Iterable[Term]) -> list[Term]:
    forms = {*map(canonical, conjuncts(*had))}
    return [formula for formula in conjuncts(*formulas) if canonical(formula) not in forms]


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


def _check_randomness(lemma: Sequent, value: Definition, sorts: Sorts, sliced: Set[str]) -> None:
    name, wanted = value.name, lemma.sorts.get(value.name, NUMBER)
    inside = {**sorts, **dict.fromkeys(value.bound, NUMBER)}
    if is_random(value.body, inside) and not wanted.random and not _may_vary(name, lemma):
        raise InputError(f"{name} is not random in the lemma, but is made so by {as_given(value)}")
    if wanted.independent and not is_independent(value, sorts, sliced):
        raise InputError(
            f"{name} must be independent, which cannot be seen of {as_given(value)}: "
            "each term must depend on its own entries of one independent sequence"
        )
    if wanted.iid and not has_one_law(value, sorts):
        raise InputError(
            f"the terms of {name} must have one law, which cannot be seen of {as_given(value)}: "
            "its index may only pick entries of an iid sequence"
        )


def _may_vary(name: str, lemma: Sequent) -> bool:
    """Whether the lemma can be applied at each outcome, with the name's value there."""
    about = (h for h in lemma.hypotheses if name in h.free)
    formulas = [h for h in about if h.op != "declare" or var(name) in h.args[1:]]
    return not lemma.provided and not any(
        is_random(formula, lemma.sorts)
        or any(node.op in _NOT_POINTWISE and name in node.free for node in subterms(formula))
        for formula in (*formulas, lemma.claim)
    )


def _stays_sliced(value: Definition, sorts: Sorts) -> bool:
    return not value.indices and sorts.get(value.body.name, NUMBER).independent
