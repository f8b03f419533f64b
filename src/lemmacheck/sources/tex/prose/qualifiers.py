"""The words that keep a formula from holding outright, or a quantifier from covering all values.

A qualifier starts with a preposition, of which English has few. So one after a relation counts
against it, unless the phrase is known to be harmless.
"""

import re

from lemmacheck.sources.tex.prose.sentences import Sentence

_NEARBY = 120
_AFTER_A_RANGE = r"(?: for (?:all|every|each) \$\d+\$)?"
_WEAKER_SENSE = (
    r"on average|approximately|roughly|in (?:expectation|distribution|law|probability|the limit)"
    r"|asymptotically|eventually|infinitely often|stochastically|ignoring|neglecting"
    r"|up to (?:[\w-]+ ){0,3}(?:constant|factor|term|sign|scaling)s?"
)
_WEAKENING = re.compile(
    rf"{_AFTER_A_RANGE}[ ,(]*(?:holds )?(?:{_WEAKER_SENSE}|modulo|except|rounded|clipped|truncated"
    r"|for (?:all but|almost|most|odd|even|(?:in)?finitely|no|exactly|many|few|several"
    r"|an? \w+ fraction|\$\d+\$ values)|(?:half|most|some) of the time"
    r"|at (?:most|least) (?:once|\S+ times)|with (?!high|overwhelming p)\w+ (?:probability|odds))\b"
)
_PREPOSITION = re.compile(
    rf"{_AFTER_A_RANGE}(?: holds)? (?:in|on|near|outside|inside|within|after|before|beyond|along"
    r"|around|during|wherever|plus|minus|every time|from some|up to|to \w+ order"
    r"|times(?= (?:the|its|their|that|this|an?|\$))|(?:multiplied|divided|scaled) by)\b"
)
_HARMLESS = re.compile(
    rf"{_AFTER_A_RANGE}(?: holds)? (?:in (?:#|@|which|conjunction|lemma|theorem|prop|corollary|eq"
    r"|inequality|algorithm|section|assumption|definition|particular|addition|general|turn|th(?:is"
    r"|at)|view|order|fact|place|what|each|every|any|all|both|advance|case|the (?:proof|sum|integr"
    r"|above|previous|last|same|rest|sequel|following|definition|\w+ (?:line|(?:in)?equality)))"
    r"|on (?:both|th(?:e|is|at) (?:\w+ )?(?:event|other|left|right))"
    r"|after (?:\$\d+\$ (?:steps|iterations|rounds)|(?:some )?(?:algebra|rearrang|simplif|expand)))"
)
_HEDGING = re.compile(
    rf"\b(?:{_WEAKER_SENSE}|heuristically|intuitively|perhaps|imagine|think of|in practice"
    r"|so far we|figure|in (?:our|the) (?:experiments?|simulations?|implementation)"
    r"|who assume[sd]?|(?:often|commonly|usually|common to|customary to) assumed?"
    r"|in some (?:round|step|iteration)"
    r"|(?:no|some|few|most|many) (?:\w+ )?\$\d+\$ (?:has|have|satisfy|satisfies))\b"
    r"|@(?: it is| also| further)? assum|(?:^|et al\.? )(?!this|it\b|one|that)(?:\w+ )?assumes"
)
_GIVEN = re.compile(r"\W*(?:given|condition(?:ed|al|ally) on|or|unless|except|resp(?:ectively)?)\b")
_SCOPE = re.compile(r",? (?:for|when)\b(?:(?!\b(?:we|then|it|there|and)\b)[^,;:])*")
_VAGUE = re.compile(
    r"\b(?:large|small|sufficiently|enough|close|near|almost|most|infinitely|suitabl[ey]|certain"
    r"|appropriate|even|odd|such|these|those|this|particular|special|other|remaining)\b(?! that)"
)
_NARROWED = re.compile(r" (?:in|with|wh|that|outside|but|except|between|of|from|\w+ than)")
# A noun alone tells what a name is. An adjective, or one of these, picks some of its kind.
_SELECTING = re.compile(
    r" (?:all|any|every|each) (?:(?!(?:time|two|three|fixed|given|real|\w+ of) )[\w-]+ [\w-]+"
    r"|non[\w-]+|\w+(?:al|[ai]ble|ive|ed|ous|ic)|sparse|(?:prime|m(?:in|ax)imi[sz]er|solution"
    r"|root|zero|eigen\w+|neighbou?r|mistake)s?) $"
)


def weakens(after: str) -> bool:
    """Whether the words after any formula show that it holds in a weaker sense, or not always."""
    return bool(_WEAKENING.match(after))


def narrows(after: str) -> bool:
    """The same of an equation or an inequality, of which more can be said."""
    return bool(_PREPOSITION.match(after)) and not _HARMLESS.match(after)


def weakens_description(after: str) -> bool:
    scope = _SCOPE.match(after)
    return bool((scope and _VAGUE.search(scope[0])) or _GIVEN.match(after)) or weakens(after)


def start_of_hedge(text: str) -> int:
    """From there on, the authors do not commit to the formulas of the sentence."""
    found = _HEDGING.search(text)
    return found.start() if found else len(text)


def is_vague(sentence: Sentence, index: int, is_described: bool) -> bool:
    """Whether words narrow a quantifier in a way that we cannot state: "for all large n".

    `is_described`: the words before the name are read as its description.
    """
    before, after = sentence.round(index)
    ahead = re.split(r"\bfor\b", before[-_NEARBY:])[-1]
    behind = re.split(r"[,;:$]|\b(?:we|then|it|the|there)\b", after[:_NEARBY])[0]
    selects = ahead.startswith(" the ") or (not is_described and _SELECTING.search(ahead))
    return bool(selects or _VAGUE.search(ahead) or _VAGUE.search(behind) or _NARROWED.match(behind))
