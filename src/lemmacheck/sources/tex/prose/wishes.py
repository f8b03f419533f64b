"""Finds the formulas that say what is sought or required, which need not be so."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lemmacheck.sources.tex.prose.names import has_relation, signs_in
from lemmacheck.sources.tex.prose.sentences import Sentence
from lemmacheck.syntax.latex.tokens import Token

# What somebody is after. "The desired bound" and "as required" look back on what is done.
_WISH = (
    r"(?:want|wish|need|requir|demand|seek)(?:e?s?|ing)(?! (?:not|only)\b)|would like|sought"
    r"|(?:is|are|be) (?:\w+ )?(?:required|desir\w+|needed|wanted|constrained)"
    r"|(?:look|search|ask)\w* for|subject to"
)
# In an argument these are said of what follows too: "so we must have".
_DUTY = (
    r"must|should|ought|impos(?:e|es|ing)|restrict|enforc\w+|(?<!un)constraints?"
    r"|(?:goal|aim|task) is"
    r"|(?:criterion|requirement|hypothesis|region|(?<!ality )(?<!order )condition)s?"
    r"(?= (?:is|are|reads)(?: that| given by)?:? \$)"
)
# With nothing that is said to exist, these narrow a search: "find w such that".
_NARROWING = r"such that|s\.t|satisfying|for which"
_FOUND = (
    r"there (?:\w+ )?(?:exists?|is|are)|(?:can|may) (?:\w+ )?(?:find|found|cho\w+|pick\w*)"
    r"|let|define|fix|consider|choose|pick|take|given|for (?:all|any|every|each)"
)
# From here on the sentence says what is so.
_RESULT = (
    r"^then|hence|thus|therefore|gives|giving|yields|yielding|implies|(?:we|one) (?:\w+ )?"
    r"(?:gets?|obtains?|ha(?:ve|s)(?! to))|to (?:get|obtain)|(?:note|recall|observe) that"
    r"|since|because|assum\w+|suppos\w+|defined|denoted?"
)
_WORDS = re.compile(
    rf"\b(?:(?P<wish>{_WISH})|(?P<duty>(?:we )?(?:{_DUTY}))|(?P<narrowing>{_NARROWING})"
    rf"|(?P<result>{_RESULT})|(?P<found>{_FOUND}))(?![\w-])|\$(?P<formula>\d+)\$"
    r"|\bm(?:in|ax)imi[sz]e (?:\w+ ){0,3}\$(?P<objective>\d+)\$"
)
_ANNOUNCING = re.compile(
    r":$|\bto$|\b(?:following|properties|conditions|constraints|requirements)\b"
)
_SPELLING = re.compile(
    r"\\(?:text\w*|math\w+|operatorname\*?|mbox|underset(?:\{[^{}]*\})?|displaystyle|q?quad|limits)"
    r"|\\(?:begin|label)\{[^{}]*\}|\\\W|[\\{}&~\s]"
)
_PROBLEM = re.compile(r"(?:arg)?m(?:in|ax)|find", re.IGNORECASE)
_SUBJECT_TO = re.compile(r"s\.t\.|subjectto", re.IGNORECASE)


def _poses_a_problem(tokens: Sequence[Token]) -> bool:
    r"""An objective, or its constraints. `\max_i a_i \le 1` is neither."""
    text = _SPELLING.sub("", "".join(token.text for token in tokens[:400]))
    if _SUBJECT_TO.search(text):
        return "exists" not in text
    solid = [token for token in tokens if token.text != " "]
    gaps = (at for at, (a, b) in enumerate(pairwise(solid)) if a.text == "," and "quad" in b.text)
    return bool(_PROBLEM.match(text)) and not signs_in(solid[: next(gaps, None)])


def wanted_in(sentence: Sentence, is_argued: bool) -> tuple[set[int], bool]:
    """The indices of such formulas, and whether it announces more. A proof `is_argued`."""
    wanted, is_wishing, is_found = set[int](), sentence.is_wanted, is_argued
    is_open = is_drawn = False
    for word in _WORDS.finditer(sentence.text):
        kind = word.lastgroup
        if kind == "formula":
            index = int(word["formula"])
            tokens = sentence.formulas[index].tokens
            is_wishing |= _poses_a_problem(tokens)
            wanted.update([index] * is_wishing)
            is_open &= not has_relation(tokens)
        elif kind == "objective":
            is_wishing |= not is_argued
        elif kind == "result":
            is_wishing = is_open = False
            is_drawn = is_found = True
        elif kind == "found":
            is_found = True
        elif is_drawn and word[0].endswith("must"):
            continue
        elif kind == "wish" or not (is_found if kind == "narrowing" else is_argued):
            is_wishing = is_open = True
    return wanted, is_open and bool(_ANNOUNCING.search(sentence.text))
