"""The formulas that a model must decide, with the objects that hypotheses define written out.

`S == sum(X[i], i, 1, n)` or `forall i: Y[i] == X[i]^2` says what S or Y is, so the model need not.
That is the only way in which something can depend on an independent sequence, or a number can be
an integral or an Orlicz norm.
"""

from collections.abc import Container
from dataclasses import dataclass

from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sorts import NUMBER, Sort, Sorts, declared_sorts, is_random
from lemmacheck.terms.tree import Term, call, conjuncts, rewrite, substitute, subterms, var


@dataclass(frozen=True)
class Formulas:
    """Each of `hypotheses`, and each of `needs` and then the claim, is defined where those before
    it hold. `needs` pairs each condition of the claim with its form as written.
    """

    sorts: Sorts
    definitions: dict[str, Term]
    hypotheses: tuple[Term, ...]
    needs: tuple[tuple[Term, Term], ...]
    claim: Term


def formulas_of(problem: Problem, given: Container[str] = ()) -> Formulas:
    """A name in `given` has a value of its own, and is not written out."""
    sorts = declared_sorts(problem.assume)
    stated = [h for h in conjuncts(*problem.assume) if h.op != "declare"]
    definitions: dict[str, Term] = {}
    meanings: dict[str, Term] = {}

    def written_out(formula: Term) -> Term:
        for name, meaning in meanings.items():
            if name in formula.free:
                formula = rewrite(substitute(formula, {name: meaning}), _applied)
        return formula

    def almost_sure(formula: Term) -> Term:
        formula = written_out(formula)
        return call("surely", formula) if is_random(formula, sorts) else formula

    for hypothesis in stated:
        found = _definition(written_out(hypothesis), sorts, given)
        if found is not None:
            definitions[found[0]], meanings[found[0]] = hypothesis, found[1]
    # Conditions come first: writing out a[i] would lose that i must be an integer.
    defining = definitions.values()
    required = [f for h in stated for f in (*conditions(h), *([] if h in defining else [h]))]
    return Formulas(
        sorts,
        definitions,
        tuple(dict.fromkeys(map(almost_sure, required))),
        tuple((almost_sure(need), need) for need in conditions(problem.claim)),
        almost_sure(problem.claim),
    )


def _definition(hypothesis: Term, sorts: Sorts, given: Container[str]) -> tuple[str, Term] | None:
    """The name, and its meaning under one `forall` for each of its indices."""
    indices: list[str] = []
    while hypothesis.op == "forall":
        indices, hypothesis = [*indices, hypothesis.name], hypothesis.args[0]
    if hypothesis.op != "eq" or len(set(indices)) < len(indices):
        return None
    for head, body in (hypothesis.args, hypothesis.args[::-1]):
        subject, *places = head.args if head.op == "index" else (head,)
        sort = sorts.get(subject.name, NUMBER)
        if subject.op != "var" or sort.independent or subject.name in (*body.free, *indices):
            continue
        if not indices and not _cannot_be_listed(body, sort, sorts):
            continue
        fits = places == list(map(var, indices)) and sort.sequence == bool(indices)
        if fits and subject.name not in given and (sort.random or not is_random(body, sorts)):
            for index in reversed(indices):
                body = Term("forall", (body,), index)
            return subject.name, body
    return None


def _cannot_be_listed(body: Term, sort: Sort, sorts: Sorts) -> bool:
    """Any other value is better shown in the witness than defined."""
    independent = any(sorts.get(name, NUMBER).independent for name in body.free)
    inexact = any(term.op in ("integral", "psi2norm") for term in subterms(body))
    return inexact or (independent and sort.random)


def _applied(term: Term) -> Term:
    if term.op != "index" or term.args[0].op != "forall":
        return term
    meaning = term.args[0]
    for place in term.args[1:]:
        meaning = substitute(meaning.args[0], {meaning.name: place})
    return meaning
