"""The names that a clause only says to exist: each stands for a value of its own."""

import re
from collections import Counter
from itertools import takewhile

from lemmacheck.sources.tex.letters import is_constant
from lemmacheck.sources.tex.prose.clauses import Clause, Mention
from lemmacheck.sources.tex.prose.cues import Mood
from lemmacheck.sources.tex.prose.names import existing, has_relation, keys_in, signs_in
from lemmacheck.sources.tex.prose.sentences import Sentence
from lemmacheck.syntax.latex.formula import names_in

_A_CONSTANT = r"(?:an?|some|another) (?:[\w-]+,? ){0,3}constant"
_BEFORE = re.compile(rf"\b(?:for|with) (?:{_A_CONSTANT}|(?:[\w-]+ ){{0,2}}constants) $")
_AFTER = re.compile(rf" (?:(?:is|denotes) {_A_CONSTANT}|are (?:[\w-]+ ){{0,3}}constants)")
_UNNAMED = re.compile(rf"\bfor {_A_CONSTANT}s?\b(?! \$)")
_CHOOSING = re.compile("choos|pick|select|tak")
_SUCH = re.compile(r"(?: [a-z]+){0,4}?,? (?:such that|so that|s\.t|satisfying|for which|with \$)")
_FINDING = re.compile(r"\bcan (?:\w+ )?(?:find|choose|pick) (?:\w+ ){0,3}$")
_SHORT = 16


def witnesses_in(sentence: Sentence, clause: Clause) -> Counter[str]:
    """Each with how often it is brought in."""
    found = Counter[str]()
    for mention in clause.mentions:
        tokens = mention.formula.tokens if mention.formula else ()
        before, after = sentence.round(mention.index)
        if mention.is_witness or (tokens and _FINDING.search(before) and _SUCH.match(after)):
            names = list(takewhile(lambda token: not has_relation([token]), tokens))
            found.update(keys_in(names if names_in(names) else tokens, not names_in(names)))
        found |= Counter(existing(tokens))
        is_list = mention.is_witness and len(tokens) <= _SHORT
        if tokens and (is_list or _is_some_constant(sentence, mention)):
            found |= Counter(filter(is_constant, keys_in(tokens)))
    return found


def chosen_in(sentence: Sentence, clause: Clause, in_proof: bool) -> frozenset[str]:
    """The y of "choose y such that". Outside a proof, "let" lays down what the paper is about."""
    laid_down = (m for m in clause.givens if m.mood is Mood.LET)
    picked = (m for m in laid_down if in_proof or _CHOOSING.match(m.cue))
    such = (m.formula for m in picked if _SUCH.match(sentence.round(m.index)[1]))
    named = (f.tokens for f in such if f and "=" not in signs_in(f.tokens))
    return frozenset[str]().union(*(keys_in(tokens, only_first=True) for tokens in named))


def _is_some_constant(sentence: Sentence, mention: Mention) -> bool:
    before, after = sentence.round(mention.index)
    if mention.mood in (Mood.WHERE, Mood.FOR):
        return bool(_BEFORE.search(before[-80:]) or _AFTER.match(after))
    return bool(_UNNAMED.search(after.partition(",")[0][:80]))
