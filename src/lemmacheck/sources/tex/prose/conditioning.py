"""The words that put a passage on an event, or make an independence a conditional one."""

import re

from lemmacheck.sources.tex.letters import COUNTS
from lemmacheck.sources.tex.prose.names import has_relation
from lemmacheck.sources.tex.prose.sentences import Sentence

_TAKING = re.compile(r"\b(?:assum|suppos|since|because|as\b|if|when|given|us(?:e|ed|ing)\b)")
_OCCURRING = re.compile(
    r"\bevents?\b.*\b(?:hold|occur|happen)s?\b|\$ (?:occur|happen)s?\b(?! (?:in|at|as)\b)"
)
_HOLDING = re.compile(r"\$(\d+)\$ (?:both |all )?(?:holds?|is true|is in force)\b(?! for)")
_USING = re.compile(
    r"\b(?:by|from|in|within|inside) (?:the definition of )?(?:the |this )?(?:\w+ )?event\b"
    r"|\b(?:following|below)\b[^$]* holds? with (?:\w+ )?probability(?! (?:one|1\b))"
)
_LEANING = re.compile(r"\b(?:on|under|within|definition of) \$(\d+)\$(?=,| we\b| it\b| and\b| \$)")
_EVENT = re.compile(r"\\math(?:cal|scr|frak)[ABEG]|[EG](?![(\[a-zA-Z])|\\Omega[_^']")
_OUTCOME = re.compile(r"\\omega\\in(?!\\Omega$)")
_INDEPENDENT = re.compile(r"independent|i\.?i\.?d")
_GIVEN = re.compile(r"\bgiven \$(\d+)\$(?=,|\W*$| (?:let|the|we|are|they)\b| \$)")
_NOT_DRAWN = re.compile(rf"(?:{'|'.join(COUNTS)}|\\(?:delta|(?:var)?epsilon))(?![_(])|.*dots")


def _typed(sentence: Sentence, index: int | str) -> str:
    tokens = sentence.formulas[int(index)].tokens[:40]
    return "".join(token.text for token in tokens if token.text not in " {}")


def takes_an_event(sentence: Sentence) -> bool:
    """Whether what follows holds only on some event."""
    text, formulas = sentence.text, sentence.formulas
    is_named = any(not has_relation(formulas[int(n)].tokens) for n in _HOLDING.findall(text))
    return bool(
        ((is_named or _OCCURRING.search(text)) and _TAKING.search(text))
        or _USING.search(text)
        or any(_EVENT.match(_typed(sentence, n)) for n in _LEANING.findall(text))
        or (re.match("for|fix|let", text) and formulas and _OUTCOME.match(_typed(sentence, 0)))
    )


def is_independent_given(sentence: Sentence) -> bool:
    """What is independent given a name that may be random need not be so outright."""
    given = _GIVEN.findall(sentence.text) if _INDEPENDENT.search(sentence.text) else ()
    return any(not _NOT_DRAWN.match(_typed(sentence, n)) for n in given)
