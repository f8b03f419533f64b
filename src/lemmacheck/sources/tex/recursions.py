"""Chooses the facts for a step that unrolls a recursion, such as `e_k <= q^k e_0`.

The engine does the induction. It needs the recursion at every earlier index, and its start.
"""

from collections.abc import Sequence

from lemmacheck.sources.tex import selection, shapes
from lemmacheck.sources.tex.facts import Fact, Offer
from lemmacheck.sources.tex.selection import Choice
from lemmacheck.sources.tex.steps import Step
from lemmacheck.terms.tree import ONE, ZERO, Term, bind, fresh_name, substitute, subterms, var


def _entries(*terms: Term) -> list[Term]:
    return [part for part in subterms(*terms) if part.op == "index"]


def _places(term: Term) -> dict[tuple[Term, str], set[Term]]:
    """For each sequence and counter, the first indices with that counter at which it stands."""
    found: dict[tuple[Term, str], set[Term]] = {}
    for entry in _entries(term):
        base, _ = shapes.offset(entry.args[1])
        if base is not None and base.op == "var" and base.name in term.free:
            found.setdefault((entry.args[0], base.name), set()).add(entry.args[1])
    return found


def _stepped(fact: Fact) -> set[Term]:
    """The sequences of which it relates neighbouring entries, at every index."""
    places = _places(fact.term) if fact.term is not None else {}
    return {key[0] for key, at in places.items() if len(at) > 1 and key[1] in fact.general}


def choice(step: Step, offers: Sequence[Offer]) -> Choice | None:
    """None unless the step has one late entry of a sequence whose recursion is known."""
    places = _places(step.claim)
    late = {sequence: counter for (sequence, counter), at in places.items() if len(at) == 1}
    recursions = [offer for offer in offers if not _stepped(offer.fact).isdisjoint(late)]
    # A sum along the sequence telescopes, and needs no induction.
    summed = {e.args[0] for e in _entries(step.claim) if not e.free <= step.claim.free}
    if not recursions or len(late) < len(places) or late.keys() <= summed:
        return None
    # What the text has just said of the sequence is nearer to the step than its definition.
    recursions = [offer for offer in recursions if offer.fact.kind == "claim"] or recursions
    counter = late[min(_stepped(recursions[0].fact) & late.keys(), key=repr)]
    rules = [rule for rule in selection.everything(offers).rules if not rule.fact.general]
    rules = [rule for rule in rules if rule.fact.term and rule.fact.term.args[0].op == "var"]
    given = [
        offer
        for offer in offers
        if offer.fact.kind != "claim" and not _stepped(offer.fact)
        if offer.fact.kind == "hypothesis" or _starts(offer.fact)
    ]
    said = [step.claim, *(offer.fact.term for offer in given if offer.fact.term)]
    entries = (entry for entry in _entries(*said) if entry.args[0] in late)
    start = ZERO if any(entry.args[1] is ZERO for entry in entries) else ONE
    index = fresh_name("s", {part.name for part in subterms(*said)})

    def at(value: Term) -> Term:
        return shapes.tidied(substitute(step.claim, {counter: value}))

    before = at(var(counter) - 1)
    earlier = {entry for entry in _entries(before) if entry.args[0] in late}
    single = (o for o in offers if not o.fact.general and o.fact.term is not None)
    if supposed := [o for o in single if not earlier.isdisjoint(_entries(o.fact.term or ZERO))]:
        # The author does the induction, and this is its step.
        return Choice((*recursions, *supposed, *given), tuple(rules), lean=True, also=(before,))
    also = (bind("all", index, at(var(index)), start, var(counter)), at(ZERO), at(ONE))
    return Choice((*recursions, *given), tuple(rules), lean=True, most_claims=2, also=also)


def _starts(definition: Fact) -> bool:
    head = definition.term.args[0] if definition.term is not None else ZERO
    return head.op == "index" and head.args[1] in (ZERO, ONE)
