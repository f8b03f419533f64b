"""Puts into a sentence the quantifier that a sign or a comma stands for."""

import re
from dataclasses import replace

from lemmacheck.sources.tex.events import Display, Inline
from lemmacheck.sources.tex.prose.lists import is_range
from lemmacheck.sources.tex.prose.sentences import Sentence

_WORDS = {r"\forall": "for all", r"\exists": "there exists"}
_ORDER = r"(?:<|>|\\(?:le|ge)q?(?:slant)?|\\neq?)"
_COUNTER_RANGE = re.compile(
    rf"(?:\d+ ?{_ORDER} ?)?(?P<counter>[i-nst]|\\ell) ?(?:{_ORDER}|\\in|\\notin|=(?=.*(?:,|dots)))"
    r"(?![a-zA-Z])"
)
# After these, a comma leads to what follows from the formula.
_GROUNDS = re.compile(r"\b(?:since|as|because|if|when)\b[^,$]*$")


def spell_out_quantifiers(sentence: Sentence) -> None:
    r"""`\forall x \in S` alone is "for all $x \in S$", and "$a_i > 0$, $i > 1$" has a "for"."""
    for index, formula in enumerate(sentence.formulas):
        tokens = [token for token in formula.tokens if token.text != " "]
        if not isinstance(formula, Inline) or not tokens:
            continue
        words = _WORDS.get(tokens[0].text) if is_range(tokens[1:]) else None
        if words:
            sentence.formulas[index] = replace(formula, tokens=tokens[1:])
        elif not _trails_as_a_range(sentence, index):
            continue
        sentence.text = sentence.text.replace(f"${index}$", f"{words or 'for all'} ${index}$")


def _spelled(formula: Inline | Display) -> str:
    return " ".join(token.text for token in formula.tokens[:200] if token.text != " ")


def _trails_as_a_range(sentence: Sentence, index: int) -> bool:
    before = re.search(rf"\${index - 1}\$ ?[,，] ?$", sentence.round(index)[0])
    found = _COUNTER_RANGE.match(_spelled(sentence.formulas[index])) if before else None
    if before is None or found is None or _GROUNDS.search(before.string[: before.start()]):
        return False
    subscripted = rf"_ (?:\{{ (?:[^{{}}=]* )?)?{re.escape(found['counter'])}(?: |$)(?!=)"
    return bool(re.search(subscripted, _spelled(sentence.formulas[index - 1])))
