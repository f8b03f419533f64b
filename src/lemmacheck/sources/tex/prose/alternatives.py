"""Finds the formulas that are offered as alternatives, of which none is said to hold."""

import re
from collections.abc import Sequence

from lemmacheck.sources.tex.prose.names import has_relation
from lemmacheck.sources.tex.prose.sentences import FORMULA, Sentence
from lemmacheck.syntax.latex.tokens import Token

# The formulas after this, and the items of a list that comes next.
CHOICE = re.compile(
    r"\b(?:(?:one|either|any) of the following|following (?:\w+ )?are equivalent"
    r"|(?:two|three) (?:possibilities|alternatives)|either(?=\W*$))\b"
)
# Cases that are only listed, to be taken up one by one.
_CASES = re.compile(
    r"\b(?:two|three|four|five|following) cases\b(?!.*\b(?:if|then|we|has|gives)\b)"
)
_UNDER_TEST = re.compile(r"H\}?_\{?[01aA]\}?[\s&]*(?::(?!=)|\\colon\b)")
# What no thing has, what is only exchanged, and the first value of an indicator.
_UNCLAIMED = re.compile(
    r"\bthere (?:is|are|exists?) no\b(?:(?!\b(?:so|hence|thus|then|since|because|as)\b)[^,;:])*"
    r"|\breplac\w+ \$\d+\$ (?:by|with) \$\d+\$"
    r"|\$\d+\$(?=,? if \w.* and [01],? otherwise)"
)
_OR = re.compile(r"(?:\$(\d+)\$)?,? (?:and/)?or (?:(?:that|else|we have) |(?:\( )?\$(\d+)\$)")
_CLAUSE = re.compile(r"(?:(?!\bthen\b|;|(?<!or )\bwe (?:have|get|obtain)\b).)+")


def is_under_test(tokens: Sequence[Token]) -> bool:
    """Whether it is labelled as the null hypothesis, or as its alternative."""
    return bool(_UNDER_TEST.search("".join(token.text for token in tokens[:200])))


def chosen_among(sentence: Sentence) -> set[int]:
    found = CHOICE.search(sentence.text) or _CASES.search(sentence.text)
    start = 0 if sentence.is_alternative else found.end() if found else len(sentence.text)
    tested = {at for at, formula in enumerate(sentence.formulas) if is_under_test(formula.tokens)}
    listed = FORMULA.findall(re.split(r"\bthen\b", sentence.text[start:])[0])
    listed += FORMULA.findall(" ".join(_UNCLAIMED.findall(sentence.text)))
    return tested.union(map(int, listed))


def joined_by_or(sentence: Sentence) -> set[int]:
    """In "A and B, or C", A is as doubtful as the formulas beside the "or"."""

    def joins_relations(word: re.Match[str]) -> bool:
        sides = (sentence.formulas[int(index)].tokens for index in word.groups() if index)
        return all(map(has_relation, sides))

    clauses = _CLAUSE.findall(sentence.text) if "or " in sentence.text else []
    split = (clause for clause in clauses if any(map(joins_relations, _OR.finditer(clause))))
    return {int(index) for clause in split for index in FORMULA.findall(clause)}
