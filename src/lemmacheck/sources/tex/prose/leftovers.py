"""The words of a sentence that nothing accounts for. In a statement, they may be a hypothesis."""

import re
from collections.abc import Iterable

from lemmacheck.sources.tex.prose import cues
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


def left_over(text: str, read: Iterable[str]) -> str:
    """`read` are the descriptions in it that were taken up."""
    known = _IDLE.union(*map(_words_in, read))
    rest = cues.CUE.sub(" ", _REFERENCE.sub("", text))
    return " ".join(word for word in _words_in(rest) if word not in known)


def _words_in(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text)
