"""The facts that may or may not reach a step. A proof that needs one is only conditional."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Blocks
from lemmacheck.sources.tex.facts import Fact, Offer
from lemmacheck.sources.tex.letters import looks_random
from lemmacheck.sources.tex.steps import Step
from lemmacheck.syntax.latex.scope import AVERAGES, letter_of, names_outside
from lemmacheck.terms.tree import RELATIONS

# In lines: what is claimed so soon after a wish may be drawn from it.
_DRAWN = 10


def doubted(blocks: Blocks, fact: Fact, step: Step) -> tuple[Fact, ...]:
    """What a fact that is in force takes for granted: a case that may be over, or itself."""
    if _is_of_another_item(blocks, fact, step) or _is_of_another_setting(blocks, fact):
        return (fact,)
    if _is_of_a_passing_constant(blocks, fact):
        return (fact,)
    own = names_outside(fact.term, AVERAGES) if fact.term else set()
    is_averaged = not shapes.averaged(step.statement).isdisjoint(own)
    return tuple(
        each
        for each in filter(blocks.ledger.holds, (fact, *fact.guards))
        if each in blocks.top.doubted
        or (each in blocks.aside and each.place.is_near(fact.place, _DRAWN))
        or _is_unsure(blocks, each)
        or (is_averaged and _is_an_event(blocks, each))
    )


def _is_of_a_passing_constant(blocks: Blocks, fact: Fact) -> bool:
    """The C of a lemma need not be one that the running text has found."""
    is_loose = fact.kind == "claim" and blocks.homes.get(fact) is blocks.open[0]
    claims = (claim for block in blocks.being_proved() for claim in block.claims)
    stated = fact.keys if blocks.top.is_statement else {k for c in claims for k in c.keys}
    return is_loose and any(name in stated for name, _ in fact.witnesses)


def _is_an_event(blocks: Blocks, fact: Fact) -> bool:
    """A proof's earlier "if X < 1" may pick some outcomes, where a mean is over all."""
    if not (fact.supposed and fact.term and fact.term.op in RELATIONS and blocks.in_proof):
        return False
    is_earlier = blocks.ledger.serials[fact] < blocks.top.last_said.stop
    return is_earlier and any(map(looks_random, names_outside(fact.term, AVERAGES)))


def _is_unsure(blocks: Blocks, fact: Fact) -> bool:
    is_relation = fact.term is not None and fact.term.op in RELATIONS and fact.origin == "prose"
    return is_relation and blocks.ledger.serials[fact] in blocks.unsure


def _is_of_another_item(blocks: Blocks, fact: Fact, step: Step) -> bool:
    """Items are often separate examples. In a proof they are steps, unless they run parallel."""
    block = blocks.top
    if fact.kind != "claim" or fact.origin != "prose" or fact.term is None:
        return False
    if blocks.ledger.serials[fact] not in block.earlier_items or block.kind == "theorem":
        return False
    return block.kind != "proof" or fact.term.args[:1] == step.claim.args[:1]


def _is_of_another_setting(blocks: Blocks, fact: Fact) -> bool:
    """As "for trees" is beside "for general graphs"."""
    if fact.origin != "prose" or not (theirs := blocks.settings.get(fact)):
        return False
    # What the running text supposes is for its section, and changes no abbreviation.
    is_named = fact.kind == "definition" and bool(fact.keys - fact.names)
    is_past = is_named or blocks.ledger.serials[fact] < blocks.section_start
    is_free = not blocks.homes[fact].kind and (is_past or bool(blocks.top.kind))
    leads = theirs.keys() - {"if"} if is_free else theirs.keys()
    return any(blocks.setting.get(lead, theirs[lead]) != theirs[lead] for lead in leads)


def unsaid(hypotheses: Iterable[Fact], in_force: Sequence[Fact]) -> tuple[Fact, ...]:
    """Of the background of a claim, what is not said again where that is cited."""

    def is_said(wanted: Fact) -> bool:
        if wanted.term is not None:
            return any(fact.term is wanted.term for fact in in_force)
        # With a formula in them, the same words may say another thing.
        is_plain = wanted.words and not re.search(r"[$#@]", wanted.words)
        again = (f for f in in_force if is_plain and f.names == wanted.names)
        return wanted in in_force or any(fact.words == wanted.words for fact in again)

    return tuple(fact for fact in hypotheses if not is_said(fact))


def in_words(fact: Fact) -> str:
    """A hypothesis that was not read, as a row lists it."""
    names = " and ".join(sorted(set(map(letter_of, fact.names))))
    words = re.sub(r"\$\d+\$|#\d+#|@", "...", fact.words)
    what = f"what line {fact.place.line} says of {names}" if names else ""
    return (what or f"the condition on line {fact.place.line}") + f" ({words})" * bool(words)


def without_doubts(step: Step) -> Step:
    """What was shown in a case that may be over then holds under the condition of that case."""

    def sure(offer: Offer) -> Offer:
        return replace(offer, unmet=(*offer.unmet, *offer.granted), granted=())

    kept = (offer for offer in step.offers if all(f in offer.fact.guards for f in offer.granted))
    return replace(step, offers=tuple(map(sure, kept)))
