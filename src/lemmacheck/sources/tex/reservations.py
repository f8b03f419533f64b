"""Why a counterexample may not be of what the author means."""

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.problems import Posed
from lemmacheck.sources.tex.steps import Step
from lemmacheck.terms.declarations import NUMBER
from lemmacheck.terms.tree import RELATIONS, call, free_names, subterms, var


def reservation(step: Step, own: Posed) -> str:
    if own.inexact:
        return own.inexact
    orders = [term for term in subterms(own.claim) if term.op in shapes.GROWTHS]
    if orders and not step.has_absolute_constants and not own.claim.free <= free_names(*orders):
        return "its hidden constant may depend on a parameter"
    if call("occurs", var("Omega")) in subterms(own.claim):
        return "Omega may be the whole space"
    if not step.declared:
        return ""
    if step.claim.op == "iff" and shapes.averaged(step.claim):
        return "its sides were compared outcome by outcome"
    told = frozenset[str]().union(*(fact.keys for fact in step.facts if fact.kind != "claim"))
    told |= {key for offer in step.offers if offer.by_comment for key in offer.fact.keys}
    if step.claim.op in RELATIONS:
        left, right = map(shapes.keys, step.claim.args)
        if strangers := sorted((left ^ right) - told - shapes.keys(call("and", *step.premises))):
            return f"nothing is declared of {strangers[0].partition('[')[0]}"
        ours, theirs = (set(shapes.atoms(side)) for side in step.claim.args)
        applied = {shapes.key_of(atom) for atom in ours ^ theirs if atom.op == "apply"}
        if strangers := sorted(applied - told - {""}):
            return f"nothing is declared of the function {strangers[0].partition('[')[0]}"
    for name in sorted(own.claim.free):
        if own.sorts.get(name, NUMBER).vector and f"{name}_seq" in own.sorts:
            return f"{name} with a subscript may be a coordinate of {name}"
    return _at_one_index(step)


def _at_one_index(step: Step) -> str:
    said = [f.term for f in step.facts if f.origin == "annotated" and f.term and not f.general]
    counters = shapes.index_names(*said)
    spoken = [atom for atom in shapes.atoms(*said) if atom.op == "index" and atom.free & counters]
    for entry in (atom for atom in shapes.atoms(step.claim) if atom.op == "index"):
        if entry not in spoken and any(other.args[0] is entry.args[0] for other in spoken):
            letter = entry.args[0].name.partition("[")[0]
            return f"a comment speaks of {letter} at one index only; forall would speak of all"
    return ""
