"""The names that a clause only says to exist: each stands for a value of its own."""

import re
from collections import Counter

from lemmacheck.sources.tex.letters import is_constant
from lemmacheck.sources.tex.prose.clauses import Clause, Mention
from lemmacheck.sources.tex.prose.cues import Mood
from lemmacheck.sources.tex.prose.names import keys_in
from lemmacheck.sources.tex.prose.sentences import Sentence

_A_CONSTANT = r"(?:an?|some|another) (?:[\w-]+,? ){0,3}constant"
_BEFORE = re.compile(rf"\b(?:for|with) (?:{_A_CONSTANT}|(?:[\w-]+ ){{0,2}}constants) $")
_AFTER = re.compile(rf" (?:(?:is|denotes) {_A_CONSTANT}|are (?:[\w-]+ ){{0,3}}constants)")
_UNNAMED = re.compile(rf"\bfor {_A_CONSTANT}s?\b(?! \$)")
_SHORT = 16


def witnesses_in(sentence: Sentence, clause: Clause) -> Counter[str]:
    """Each with how often it is brought in."""
    found = Counter[str]()
    for mention in clause.mentions:
        tokens = mention.formula.tokens if mention.formula else ()
        if mention.is_witness:
            found.update(keys_in(tokens, only_first=True))
        is_list = mention.is_witness and len(tokens) <= _SHORT
        if tokens and (is_list or _is_some_constant(sentence, mention)):
            found |= Counter(filter(is_constant, keys_in(tokens)))
    return found


def _is_some_constant(sentence: Sentence, mention: Mention) -> bool:
    before, after = sentence.round(mention.index)
    if mention.mood in (Mood.WHERE, Mood.FOR):
        return bool(_BEFORE.search(before[-80:]) or _AFTER.match(after))
    return bool(_UNNAMED.search(after.partition(",")[0][:80]))
