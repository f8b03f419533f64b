"""The words of a sentence that nothing accounts for. In a statement, they may be a hypothesis."""

import re
from collections.abc import Iterable

from lemmacheck.sources.tex.prose import cues
from lemmacheck.sources.tex.prose.sentences import Sentence
from lemmacheck.syntax.latex.vocabulary import words

_IDLE = words(
    "a an the and or but of in on at to as is are be been it its we us one that this these those "
    "which there such any all each every some both also further additionally addition always have "
    "has hold true can may must will under following above below inequality inequalities equality "
    "equation identity identities bound bounds estimate estimates relation relations formula "
    "statement statements result results properties upper lower bounded real reals number numbers "
    "constant constants absolute universal numerical depending depends only arbitrary fixed value "
    "values two three pair parameter parameters satisfied simultaneously respectively more "
    "precisely specifically i ii iii iv b c d"
)
_REFERENCE = re.compile(r"\b(?:assumption|definition|lemma|theorem|algorithm|eq\w*)s?\W*(?=#)")
_CONDITION = re.compile(r"\b(?:suppose|assume|under|satisf\w+)(?: that)? \(? ?#\d+#")


def left_over(sentence: Sentence, read: Iterable[str]) -> str:
    """`read` are the descriptions in it that were taken up."""
    known = _IDLE.union(*map(_words_in, read))
    rest = _words_in(cues.CUE.sub(" ", _REFERENCE.sub("", sentence.text)))
    conditions = sentence.labels(" ".join(_CONDITION.findall(sentence.text)))
    return " ".join([*(word for word in rest if word not in known), *conditions])


def _words_in(text: str) -> list[str]:
    return re.findall(r"[a-z]+\d*", text)
