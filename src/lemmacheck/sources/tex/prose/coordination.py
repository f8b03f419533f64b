"""Which names of a list its words are said of: "any integer n and x" has just one integer."""

import re
from enum import Enum, auto

from lemmacheck.sources.tex.prose.names import has_relation, signs_in
from lemmacheck.sources.tex.prose.sentences import FORMULA, Sentence

# The formulas that stand before a name in its list.
OTHERS = re.compile(r"(?:\$\d+\$ ?(?:,|,? ?and) )+$")
_NEXT = re.compile(r"\s*(?:,|(?P<last>,? ?and)) \$(?P<index>\d+)\$(?! ?-)")
_EACH_OF = re.compile(r"\beach of (?:\$\d+\$, )*$")
_OBJECT = re.compile(r"\b(?:is|be|are|denotes?|equals?) $")
_SINGULAR_VERB = re.compile(r" (?:is|has|lies|takes|denotes|belongs|remains|stays|does)\b")
_ONE_THING = re.compile(r" (?:to )?(?:be|denote) an? ")
_PLURALS = r"(?:integers|reals|numbers|constants|scalars|vectors|matrices|functions|sets|variables)"
_SEVERAL = re.compile(rf" (?:are|have)\b| be (?:[\w.-]+,? ){{0,4}}{_PLURALS}\b")
_NO_SINGULAR = re.compile(r"(?:s|positive|negative|\breal)$")
_COUNT = re.compile(r"[dijklmnpqrsKLMNT]|\\ell")


class Shared(Enum):
    YES = auto()
    NO = auto()
    PERHAPS = auto()


def noun_is_shared(sentence: Sentence, index: int, noun: str) -> Shared:
    """Whether the noun before the first formula of a list is said of this one too."""
    others = OTHERS.search(sentence.round(index)[0])
    if others is None or not noun:
        return Shared.YES
    tokens = sentence.formulas[index].tokens
    if not _NO_SINGULAR.search(noun):
        return Shared.NO if has_relation(tokens) else Shared.PERHAPS
    if not has_relation(tokens):
        return Shared.YES
    if noun.endswith("integers"):
        return Shared.YES if _COUNT.fullmatch(tokens[0].text) else Shared.PERHAPS
    first = sentence.formulas[int(FORMULA.findall(others[0])[0])].tokens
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
    is_needed = len(joints) == 1 and all(token.text != "," for token in names)
    return after, Shared.YES if is_needed else Shared.PERHAPS
