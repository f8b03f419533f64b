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

_HEDGE = re.compile(
    r"(?:^|[,;:] )(?:in (?:distribution|law|expectation(?=,))|(?:working )?modulo|roughly"
    r"|intuitively|heuristically|informally|to \w+ order|up to (?:[\w-]+ ){0,3}(?:factor|term)s"
    r"|(?:ignor|neglect)ing)\b|\bequal in (?:law|distribution)|\bwe (?:would )?expect\b"
)
# It gives one instance of what the text is about, or a condition that need not be met.
_INSTANCE = re.compile(
    r"\b(?:recover(?:s|ed)?\b(?! the (?:signal|matrix|vector))|special case|corresponds to \$"
    r"|(?:common|popular|natural|typical|possible|another) (?:\w+ )?(?:choice|attempt)"
    r"|(?:min|max)imi[sz]ed by \$|in this example|needs \$|we (?:seek|look for)\b|mistake is"
    r"|(?:constraint|criterion|region|hypothesis|requirement|(?<!ality )(?<!order )condition)"
    r" (?:is(?: that| given by)?|reads):? \$)"
)
_RETRACTING = re.compile(
    r"(?:\w+, )?(?:this|that|it) (?:\w+ )?(?:is (?:false|wrong|incorrect|not true|only true)|fails"
    r"|(?:holds|is true|is valid) only|does not (?:hold|work))\b"
)
_LOCAL = re.compile(r"\bthis (?P<part>chapter|(?:sub)?section)|\bfor (?:now|the moment)\b")
_NAMING = re.compile(r"\b(?:defin|denot|introduc|writ|deriv|show|prove)")
_LEVELS = {"chapter": 0, "section": 1}
_SPECIAL = re.compile(r"\bwarm[- ]?up|\btoy\b|(?<!general )(?<!worst )(?<!use )\bcase(?:\W*$| of)")
_IDLE = {"arbit", "given", "fixed", "which", "where", "follo", "above", "defin", "assum", "suppo"}


class Passages:
    """Marks what a hedge says, and what is laid down for one section, once that is over."""

    def __init__(self, blocks: Blocks) -> None:
        self._blocks, self._serials = blocks, blocks.ledger.serials
        self._last = range(0)
        # Each with the level of the headings that end it. A passage has only its first serial.
        self._sentences: list[tuple[int, range]] = []
        self._passages: list[tuple[int, int]] = []

    def sentence(self, text: str, start: int) -> None:
        """`start` is the first serial of what it has said."""
        said, is_loose = range(start, len(self._serials)), not self._blocks.top.kind
        lead = text.rpartition("$")[0]
        self._blocks.unsure.update(self._last if _RETRACTING.match(text) else ())
        self._last = said
        if _HEDGE.search(lead) or (is_loose and _INSTANCE.search(text)):
            self._blocks.unsure.update(said)
        elif is_loose and (local := _LOCAL.search(text)) and not _NAMING.search(text):
            self._sentences.append((_LEVELS.get(local["part"], 2), said))

    def heading(self, title: str, level: int) -> None:
        homes, paper = self._blocks.homes, self._blocks.open[0]
        while self._passages and level <= self._passages[-1][0]:
            start = self._passages.pop()[1]
            own = (self._serials[fact] for fact in paper.own if homes[fact] is paper)
            self._blocks.unsure.update(serial for serial in own if serial >= start)
        self._blocks.unsure.update(*(said for end, said in self._sentences if level <= end))
        self._sentences = [(end, said) for end, said in self._sentences if level > end]
        if _SPECIAL.search(title) and not self._blocks.top.kind:
            self._passages.append((level, len(self._serials)))


def doubted(blocks: Blocks, fact: Fact, step: Step) -> tuple[Fact, ...]:
    """What a fact that is in force takes for granted: a case that may be over, or itself."""
    if _is_of_another_item(blocks, fact, step) or _is_of_another_setting(blocks, fact):
        return (fact,)
    own = names_outside(fact.term, AVERAGES) if fact.term else set()
    is_averaged = not shapes.averaged(step.statement).isdisjoint(own)
    return tuple(
        each
        for each in filter(blocks.ledger.holds, (fact, *fact.guards))
        if each in blocks.top.doubted
        or _is_unsure(blocks, each)
        or (is_averaged and _is_an_event(blocks, each))
    )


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
    theirs = blocks.settings.get(fact, {}) if fact.origin == "prose" else {}
    return any(blocks.setting.get(lead, words) != words for lead, words in theirs.items())


def telling(words: str) -> set[str]:
    """The stems of the longer words, so that "matrices" is "matrix"."""
    return {word[:5] for word in re.findall(r"[a-z-]{5,}", words)} - _IDLE


def unsaid(hypotheses: Iterable[Fact], in_force: Sequence[Fact]) -> tuple[Fact, ...]:
    """Of the background of a claim, what is not said again where that is cited."""

    def is_said(wanted: Fact) -> bool:
        # With a formula in them, the same words may say another thing.
        is_plain = wanted.words and not re.search(r"[$#@]", wanted.words)
        again = (f for f in in_force if is_plain and f.names == wanted.names)
        if wanted.term is not None:
            return any(fact.term is wanted.term for fact in in_force)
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
