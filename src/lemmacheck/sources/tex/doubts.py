"""The facts that may or may not reach a step. A proof that needs one is only conditional."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lemmacheck.sources.tex.blocks import Blocks
from lemmacheck.sources.tex.facts import Fact, Offer
from lemmacheck.sources.tex.steps import Step
from lemmacheck.syntax.latex.scope import letter_of

_IDLE = {"arbit", "given", "fixed", "which", "where", "follo", "above", "defin", "assum", "suppo"}


def doubted(blocks: Blocks, fact: Fact, step: Step) -> tuple[Fact, ...]:
    """What a fact that is in force takes for granted: a case that may be over, or itself."""
    if _is_of_another_item(blocks, fact, step):
        return (fact,)
    return tuple(case for case in blocks.top.doubted if case is fact or case in fact.guards)


def _is_of_another_item(blocks: Blocks, fact: Fact, step: Step) -> bool:
    """Items are often separate examples. In a proof they are steps, unless they run parallel."""
    block = blocks.top
    if fact.kind != "claim" or fact.origin != "prose" or fact.term is None:
        return False
    if blocks.ledger.serials[fact] not in block.earlier_items or block.kind == "theorem":
        return False
    return block.kind != "proof" or fact.term.args[:1] == step.claim.args[:1]


def telling(words: str) -> set[str]:
    """The stems of the longer words, so that "matrices" is "matrix"."""
    return {word[:5] for word in re.findall(r"[a-z-]{5,}", words)} - _IDLE


def unsaid(hypotheses: Iterable[Fact], in_force: Sequence[Fact]) -> tuple[Fact, ...]:
    """Of a statement's hypotheses in words, those that are not said again where it is cited."""

    def is_said(wanted: Fact) -> bool:
        # With a formula in them, the same words may say another thing.
        is_plain = wanted.words and not re.search(r"[$#@\d]", wanted.words)
        again = (f for f in in_force if is_plain and f.names == wanted.names)
        return wanted in in_force or any(fact.words == wanted.words for fact in again)

    return tuple(fact for fact in hypotheses if not is_said(fact))


def in_words(fact: Fact) -> str:
    """A hypothesis that was not read, as a row lists it."""
    names = " and ".join(sorted(set(map(letter_of, fact.names))))
    words = re.sub(r"\$\d+\$|#\d+#|@", "...", fact.words)
    what = f"what line {fact.place.line} says of {names}" if names else ""
    return (what or f"the condition on line {fact.place.line}") + f' ("{words}")' * bool(words)


def without_doubts(step: Step) -> Step:
    """What was shown in a case that may be over then holds under the condition of that case."""

    def sure(offer: Offer) -> Offer:
        return replace(offer, unmet=(*offer.unmet, *offer.granted), granted=())

    kept = (offer for offer in step.offers if all(f in offer.fact.guards for f in offer.granted))
    return replace(step, offers=tuple(map(sure, kept)))
