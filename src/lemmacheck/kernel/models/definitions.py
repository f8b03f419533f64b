"""The formulas that a model must decide, with the objects that hypotheses define written out.

`S == sum(X[i], i, 1, n)` or `forall i: Y[i] == X[i]^2` says what S or Y is, so the model need not.
That is the only way in which something can depend on an independent sequence, or a number can be
an integral or an Orlicz norm. Sets, functions and fields are defined in the same way.
"""

from collections.abc import Container
from dataclasses import dataclass

from lemmacheck.kernel.proof import require
from lemmacheck.terms.definedness import conditions, finiteness
from lemmacheck.terms.kinds import REAL, Kind
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sizes import sized
from lemmacheck.terms.sorts import NUMBER, Sort, Sorts, declared_sorts, is_random
from lemmacheck.terms.tree import (
    Term,
    bind,
    call,
    conjuncts,
    free_names,
    is_averaged,
    parts_with,
    rewrite,
    substitute,
    var,
)

_OF_LAWS = ("gaussian", "independent", "mutually_independent", "same_law")
_INEXACT = ("integral", "psi2norm", "series", "entropy", "entropy_given", "information")


@dataclass(frozen=True)
class Formulas:
    """Each of `hypotheses`, and each of `needs` and then the claim, is defined where those before
    it hold. `needs` pairs each condition of the claim with its form as written. What the claim
    takes for granted is among the hypotheses too. `names` has the sizes that were left unnamed.
    """

    names: list[str]
    sorts: Sorts
    definitions: dict[str, Term]
    hypotheses: tuple[Term, ...]
    needs: tuple[tuple[Term, Term], ...]
    claim: Term


def formulas_of(problem: Problem, given: Container[str] = ()) -> Formulas:
    """A name in `given` has a value of its own, and is not written out."""
    problem = sized(problem)
    declared = declared_sorts(problem.assume)
    sorts = {name: sort.with_kind(_numbered(sort.kind)) for name, sort in declared.items()}
    sorts = {name: sort for name, sort in sorts.items() if sort != NUMBER}
    stated = [h for h in conjuncts(*problem.assume) if h.op != "declare"]
    definitions: dict[str, Term] = {}
    meanings: dict[str, Term] = {}

    def applied(term: Term) -> Term:
        if term.op not in ("index", "apply") or term.args[0].op not in ("forall", "fun"):
            return term
        meaning, *places = term.args
        for place in places:
            if term.op == "apply":
                meaning = call("apply", meaning, place)
                continue
            frozen = is_random(place, sorts) and is_averaged(meaning.name, meaning.args[0])
            require(not frozen, "a random index cannot be put under an expectation")
            meaning = substitute(meaning.args[0], {meaning.name: place})
        return meaning

    def written_out(formula: Term) -> Term:
        for name, meaning in meanings.items():
            if name in formula.free:
                formula = rewrite(substitute(formula, {name: meaning}), applied)
        return formula

    def almost_sure(formula: Term) -> Term:
        formula = written_out(formula)
        return call("surely", formula) if is_random(formula, sorts) else formula

    apart = names_apart(stated, sorts)
    fixed = free_names(*(size for sort in sorts.values() for size in sort.kind.all_sizes() if size))
    for hypothesis in stated:
        found = _definition(written_out(hypothesis), sorts, apart)
        if found is not None and found[0] not in given and found[0] not in fixed:
            definitions[found[0]], meanings[found[0]] = hypothesis, found[1]
    # Conditions come first: writing out a[i] would lose that i must be an integer.
    defining = definitions.values()
    required = [f for h in stated for f in (*conditions(h), *([] if h in defining else [h]))]
    presumed = finiteness(problem.claim) if problem.assume_finite else ()
    return Formulas(
        problem.names,
        sorts,
        definitions,
        tuple(dict.fromkeys(map(almost_sure, (*required, *presumed)))),
        tuple((almost_sure(need), need) for need in conditions(problem.claim)),
        almost_sure(problem.claim),
    )


def _numbered(kind: Kind) -> Kind:
    """Numbers serve as points and as labels."""
    if kind.name in ("point", "label"):
        return REAL
    return kind._replace(parts=tuple(map(_numbered, kind.parts)))


def names_apart(hypotheses: list[Term] | tuple[Term, ...], sorts: Sorts) -> set[str]:
    """The names that are best given outcomes of their own."""
    apart = {name for name, sort in sorts.items() if sort.independent}
    for term in parts_with(_OF_LAWS, *hypotheses):
        heads = [side.args[0] if side.op == "index" else side for side in term.args]
        plain = [h.name for h in heads if h.op == "var" and sorts.get(h.name, NUMBER).random]
        plain = [name for name in plain if sorts[name].kind.name != "field"]
        apart.update(plain if term.op == "same_law" else plain[:1])
    return apart


def _definition(hypothesis: Term, sorts: Sorts, apart: set[str]) -> tuple[str, Term] | None:
    """The name, and its meaning under a `forall` for each index and a `fun` for each argument."""
    binders: dict[str, Term] = {}
    while hypothesis.op in ("forall", "forall_real") or _is_everywhere(hypothesis):
        if hypothesis.name in binders:
            return None
        binders[hypothesis.name], hypothesis = hypothesis, hypothesis.args[0]
    if hypothesis.op != "eq":
        return None
    for head, body in (hypothesis.args, hypothesis.args[::-1]):
        head, *arguments = head.args if head.op == "apply" else (head,)
        subject, *indices = head.args if head.op == "index" else (head,)
        sort, places = sorts.get(subject.name, NUMBER), [*indices, *arguments]
        if subject.op != "var" or sort.independent or subject.name in (*body.free, *binders):
            continue
        if len(places) != len(binders) or set(places) != set(map(var, binders)):
            continue
        if any((binders[place.name].op == "forall") != (place in indices) for place in places):
            continue
        if not places and not _cannot_be_listed(body, sort, apart):
            continue
        if sort.sequence == bool(indices) and (sort.random or not is_random(body, sorts)):
            for name in (place.name for place in reversed(arguments)):
                body = bind("fun", name, body, *binders[name].args[1:] or [call("reals")])
            for index in reversed(indices):
                body = bind("forall", index.name, body)
            return subject.name, body
    return None


def _is_everywhere(formula: Term) -> bool:
    return formula.op == "every" and formula.args[1].op in ("reals", "space")


def _cannot_be_listed(body: Term, sort: Sort, apart: set[str]) -> bool:
    """Any other value is better shown in the witness than defined."""
    inexact = bool(parts_with(_INEXACT, body))
    plain = sort.kind.name in ("number", "vector", "matrix")
    return inexact or not plain or (sort.random and not apart.isdisjoint(body.free))
