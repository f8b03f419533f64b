"""Finds the words that describe a formula's names: a noun before it, or what follows "be"."""

import re
from typing import NamedTuple

from lemmacheck.sources.tex.prose import cues
from lemmacheck.sources.tex.prose.coordination import (
    OTHERS,
    PLURALS,
    Shared,
    after_the_list,
    is_said_in_turn,
    lists_names,
    noun_is_shared,
)
from lemmacheck.sources.tex.prose.kinds import starts_description
from lemmacheck.sources.tex.prose.phrasebook import NAMED_VALUE
from lemmacheck.sources.tex.prose.qualifiers import weakens_description
from lemmacheck.sources.tex.prose.sentences import Sentence

_COPULA = re.compile(
    r"\s*(?:(?:to )?be|is|are|being|denotes?|remains?|(?=ha(?:s|ve) |takes? (?:its )?values "
    r"|(?:lie|stay)s? (?:in|on|between) |belongs? to |m(?:in|ax)imi[sz]es? |sums? to "
    r"|(?:(?:does|do) not|never) exceed))\b"
)
_OWN_CLAUSE = re.compile(r"\b(?:let|that|where|if|when|assume|suppose|since|then|and)\b")
_VALUE = rf"(?:{NAMED_VALUE} )?(\$\d+\$)"
_LAST = r"(?=$|[,;]| and | so )"
# `@@` stands for the name that is given to a formula.
_NAMING = re.compile(
    rf"\b(?:writ(?:e|ing) @@ for|denot(?:e|ing) by @@|(?:set(?:ting)?|fix(?:ing)?) @@ to)"
    rf" {_VALUE}{_LAST}"
    rf"|\b(?:denot|abbreviat)(?:e|ing) {_VALUE} by @@{_LAST}"
)
_TWO_BLANKS = re.compile(r"((?:between|m(?:in|ax)imum of) \S+) and ")
# In "the norm of x is small", the verb is not x's.
_OWNER = re.compile(
    r"(?:\b(?!(?:each|both|all|any|sequence|sample|collection|family|pair)\b)"
    r"(?P<noun>(?:(?:operator|spectral|frobenius|absolute|expected|second) )?[\w-]+)"
    r" of (?:(?:the|each|every) (?:[\w-]+ ){0,2})?"
    r"|\b(?:on|in|at|to|from|over|under|between|by|for|with|than|into|per|times|twice|half|plus"
    r"|minus|around|against)(?: (?:the|an?|each|every)(?: [\w-]+){0,2})? "
    r"|\b(?:(?:some|no|most|one|many|few|several|certain) (?:of the )?(?:[\w-]+ )?"
    r"|(?:largest|smallest|best|worst|maximum|minimum|average|mean|expected|typical|total) ))$"
)
_ARTICLE = re.compile(r"\s*(?=an? |the |non-?empty )")
# In "let f be a function and A, B two matrices", the second "be" is left out.
_PLURAL = re.compile(
    rf"\s*(?=(?:(?!(?:of|in|on|for|with|to|as|by|and|are)\b)[\w.$-]+,? ){{0,4}}{PLURALS}\b)"
)
_PREPOSITION = r" (?:with|having|of|on|over) (?:(?!(?:be|is|are|and|let|that|then) )[\w-]+ ){0,3}"
_ATTRIBUTE = re.compile(rf"{_PREPOSITION}\$\d+\$")
_ATTRIBUTE_OF = re.compile(rf"\$\d+\${_PREPOSITION}$")
_END = re.compile(
    r"[;:(]|(?P<comma>, (?:and )?)(?!with (?:mean|var|an? |min|max))"
    r"|,? (?:and|with) (?:let|that|their|its|the|we|suppose|assume|\$\d+\$(?! ?-))"
    r"|,? (?:such that|so that|where|then|for|satisfying|we|it|there|when|since|so|hence|i\.e)\b"
)
_NOUN = re.compile(
    r"(?:(?:\$\d+\$ ?)?[\w-]+,? ){0,5}?(?:integers?|reals?|numbers?|constants?|scalars?|vectors?"
    r"|matri(?:x|ces)|functions?|sets?|variables?|parameters?|positive|non-?negative|sequence"
    r"|hessians?|jacobians?|estimators?) $"
)
_NEW_PHRASE = re.compile(
    r"(?<![\w-])(?:that|has|have|is|are|on|over|in|from|to|at|with|of(?= the)) "
    r"|\$\d+\$(?:,? (?:and|or)|,) | (?=(?:an?|any|the|some|every|each) )"
)
_RESTRICTING = re.compile(
    r" (?:(?:always|never|also|still|then|only) )?(?:(?:lie|stay|belong|range|exceed|equal|grow"
    r"|decay|decrease|increase|become|behave|dominate|coincide|agree|commute|live|fall|shrink)s?"
    r"|vanish(?:es)?|sums? to|adds? up|takes? values?|do(?:es)? not|cannot|must)\b"
)
_PLACE = r"(?:(?:the|their|its|a|one|single) )*(?:[a-z]+ )?\$(?P<place>\d+)\$"
_DIFFERING = re.compile(
    r"\$(?P<first>\d+)\$(?: and \$(?P<second>\d+)\$)?,? (?:[a-z-]+ ){0,6}?differ(?:s|ing)? "
    rf"(?:from \$(?P<other>\d+)\$ )?(?:only |exactly )?(?:in|at|on) (?:only |exactly )?{_PLACE}"
)
_ONLY_THERE = re.compile(r"\b(?:only|neighbou?r(?:ing|s)?|adjacent)\b")
_NEARBY = 120


class Predicate(NamedTuple):
    words: str
    # Whether they say what the name is, and do not only stand before it.
    is_said: bool
    # Those before it.
    noun: str = ""


def words_for(sentence: Sentence, index: int) -> Predicate:
    before, after = sentence.round(index)
    noun = _noun_in(before[-_NEARBY:])
    shared = noun_is_shared(sentence, index, noun)
    noun = noun if shared is Shared.YES else ""
    if named := _NAMING.search(f"{before[-_NEARBY:]}@@{after}"):
        return Predicate(f"equal to {next(filter(None, named.groups()))}", True, noun)
    # In "let A and B be matrices", the description of B is that of A too.
    beyond, said = after_the_list(sentence, index)
    after = beyond if said is Shared.YES else after
    is_doubted = said is Shared.PERHAPS and bool(_COPULA.match(beyond))
    # In "X with mean m is Gaussian", it is X that is Gaussian.
    after = _TWO_BLANKS.sub(r"\1 & ", after)
    aside = _ATTRIBUTE.match(after)
    if aside and _COPULA.match(after[aside.end() :]):
        after = after[aside.end() :]
    else:
        aside = None
    verb = None if _ATTRIBUTE_OF.search(before[-_NEARBY:]) else _COPULA.match(after)
    if not verb and re.search(r"(?:,|and) $", before) and " be " in before:
        is_several = lists_names(sentence.formulas[index].tokens) or bool(OTHERS.search(before))
        is_several |= beyond != sentence.round(index)[1]
        verb = _ARTICLE.match(after) or (_PLURAL.match(after) if is_several else None)
    rest = after[verb.end() :] if verb else ""
    ends = (
        e for e in _END.finditer(rest) if not e["comma"] or not starts_description(rest[e.end() :])
    )
    end = next((found.start() for found in ends), None)
    is_weakened = end is not None and weakens_description(rest[end:])
    if is_weakened or is_said_in_turn(sentence, index, _TWO_BLANKS.sub(r"\1 & ", rest)):
        return Predicate("in a weaker sense", True)
    owner = _OWNER.search(re.sub(r"(?:\$\d+\$ and )+$", "", before[-_NEARBY:]))
    if verb and owner and verb[0].strip() != "being" and not _OWN_CLAUSE.search(owner[0]):
        words = f"{noun} with {owner['noun'] or 'another'} {rest[:end].strip()}"
        return Predicate(words.strip(), True, noun)
    words = f"{noun} {rest[:end]}{aside[0] if aside else ''}".strip()
    if not words and (is_doubted or shared is Shared.PERHAPS):
        words = "perhaps like its neighbour"
    return Predicate(words, bool(verb), noun)


def _noun_in(before: str) -> str:
    # In "a (not necessarily) convex function", the bracket is part of the description.
    before = re.sub(r"\(([\w ]+ly)\)", r"\1", OTHERS.sub("", before))
    # The "set" of "we set $x = 1$" is known for a verb only by the formula after it.
    stops = (found.end() for found in cues.cues_in(f"{before}$0$") if not found["formula"])
    noun = _NOUN.search(before[max(stops, default=0) :])
    # In "assume that the matrix has a condition number k", only the last words are of k.
    return _NEW_PHRASE.split(noun[0])[-1].strip() if noun else ""


def partner(sentence: Sentence, index: int) -> int | None:
    """The other formula in "x and y", if there are just the two."""
    before, after = sentence.round(index)
    if found := re.match(r" and \$(\d+)\$(?! ?-|,? and|,)", after):
        return None if OTHERS.search(before) else int(found[1])
    found = re.search(r"(?<!, )(?<!and )\$(\d+)\$ and $", before)
    return int(found[1]) if found else None


def differing(sentence: Sentence, index: int) -> list[int] | None:
    """In "x and y differ only at j", with x at the index: the formulas of the lists, and of j."""
    found = _DIFFERING.match(sentence.text, sentence.text.find(f"${index}$"))
    if found is None or not _ONLY_THERE.search(sentence.text[: found.end() + 30]):
        return None
    after = sentence.text[found.end() :]
    # "In k places" counts them, and "at i and j" names two.
    if re.match(r" (?:\w+ )?\w+(?:ies|[^s]s)\b(?<!\bis)|(?: ?-?th)?(?: \w+)?,? (?:and|or) ", after):
        return None
    return [int(at) for at in found.groups() if at]


def is_parameter(sentence: Sentence, index: int) -> bool:
    """The L of "L-smooth"."""
    return bool(re.match(r" ?-\w", sentence.round(index)[1]))


def is_restricted(sentence: Sentence, index: int) -> bool:
    """Whether a verb that we do not read says something of it: "G stays below one"."""
    return bool(_RESTRICTING.match(sentence.round(index)[1]))
