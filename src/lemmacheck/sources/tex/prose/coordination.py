"""Which names of a list its words are said of: "any integer n and x" has just one integer."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import takewhile
from typing import TypeVar

from lemmacheck.sources.tex.prose.names import has_relation, signs_in
from lemmacheck.sources.tex.prose.sentences import FORMULA, Sentence
from lemmacheck.syntax.latex.tokens import Token

_Name = TypeVar("_Name")

# The formulas that stand before a name in its list.
OTHERS = re.compile(r"(?:\$\d+\$ ?(?:,|,? ?and) )+$")
_NEXT = re.compile(r"\s*(?:,|(?P<last>,? ?and)) \$(?P<index>\d+)\$(?! ?-)")
_EACH_OF = re.compile(r"\beach of (?:\$\d+\$, )*$")
_OBJECT = re.compile(r"\b(?:is|be|are|denotes?|equals?) $")
_SINGULAR_VERB = re.compile(
    r" (?:is|has|lies|takes|denotes|belongs|remains|stays|does|satisfies)\b"
)
_IN_TURN = re.compile(r"\brespectively\b|\$ and \$\d+\$[.,]?$|\$-(\w+) and \$\d+\$-\1")
_NEXT_SUBJECT = re.compile(r";|\b(?:let|where|that|then|we|be|is|are)\b")
_ONE_THING = re.compile(r" (?:to )?(?:be|denote) an? ")
PLURALS = r"(?:integers|reals|numbers|constants|scalars|vectors|matrices|functions|sets|variables)"
_SEVERAL = re.compile(rf" (?:are|have)\b| be (?:[\w.-]+,? ){{0,4}}{PLURALS}\b")
_NO_SINGULAR = re.compile(r"(?:s|positive|negative|\breal)$")
_COUNT = re.compile(r"[dijklmnpqrsKLMNT]|\\ell")


class Shared(Enum):
    YES = auto()
    NO = auto()
    PERHAPS = auto()


def noun_is_shared(sentence: Sentence, index: int, noun: str) -> Shared:
    """Whether the noun before the first formula of a list is said of this one too."""
    before, after = sentence.round(index)
    others = OTHERS.search(before)
    if others is None or not noun:
        return Shared.YES
    tokens = sentence.formulas[index].tokens
    if not _NO_SINGULAR.search(noun):
        return Shared.NO if has_relation(tokens) else Shared.PERHAPS
    if before.endswith(", ") and _SINGULAR_VERB.match(after):
        return Shared.NO
    first = sentence.formulas[int(FORMULA.findall(others[0])[0])].tokens
    if lists_names(first) and (has_relation(tokens) or not after.startswith((",", "."))):
        # The plural is spent on the first formula.
        return Shared.PERHAPS if after else Shared.YES
    if not has_relation(tokens):
        return Shared.YES
    if noun.endswith("integers"):
        return Shared.YES if _COUNT.fullmatch(tokens[0].text) else Shared.PERHAPS
    return Shared.YES if " " not in noun or signs_in(first) == signs_in(tokens) else Shared.PERHAPS


def after_the_list(sentence: Sentence, index: int) -> tuple[str, Shared]:
    """The words after the names that follow this formula, and whether they are said of it too."""
    before, after = sentence.round(index)
    joints = []
    while joint := _NEXT.match(after):
        if has_relation(sentence.formulas[int(joint["index"])].tokens):
            break
        joints.append(joint)
        after = after[joint.end() :]
    if not joints or _EACH_OF.search(before):
        return after, Shared.YES
    ends_early = any(joint["last"] for joint in joints[:-1])
    if ends_early or _OBJECT.search(before) or _SINGULAR_VERB.match(after):
        return after, Shared.NO
    if not has_relation(sentence.formulas[index].tokens):
        return after, Shared.PERHAPS if _ONE_THING.match(after) else Shared.YES
    if not _SEVERAL.match(after):
        return after, Shared.NO
    # The plural needs this formula only if no more than one name follows it.
    names = sentence.formulas[int(joints[0]["index"])].tokens
    return after, Shared.YES if len(joints) == 1 and not lists_names(names) else Shared.PERHAPS


def is_said_in_turn(sentence: Sentence, index: int, words: str) -> bool:
    """Whether several names get one value each: "X and Y have means a and b"."""
    before, after = sentence.round(index)
    is_one_of_several = _NEXT.match(after) or OTHERS.search(before)
    is_several = is_one_of_several or lists_names(sentence.formulas[index].tokens)
    return bool(is_several and _IN_TURN.search(_NEXT_SUBJECT.split(words)[0]))


def meant_by(words: str, names: Sequence[_Name], stand_before: bool) -> Sequence[_Name]:
    """Of the names in one formula, "an integer" is said only of the nearest."""
    is_one = words and not _NO_SINGULAR.search(words) if stand_before else re.match("an? ", words)
    return names if not is_one or "sequence" in words else names[:1] if stand_before else names[-1:]


def lists_names(tokens: Sequence[Token]) -> bool:
    """`a, b` and `a, b > 0` do, and `a \\in [0, 1]` does not."""
    names = takewhile(lambda token: token.text not in "([" and not has_relation([token]), tokens)
    return any(token.text == "," for token in names)
