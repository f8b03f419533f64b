"""The words that make an index one particular index, so that nothing said of it is said of all."""

import re

from lemmacheck.sources.tex.prose.sentences import Sentence

_EXTREME = (
    r"(?:first|last|smallest|largest|least|greatest|closest|nearest|optimal|best|worst|chosen"
    r"|selected|m(?:in|ax)im\w+)"
)
_BEFORE = re.compile(
    rf"\b(?:the {_EXTREME} \w+(?: is| be)?|(?:attained|achieved) (?:at|by|for)|say"
    r"|(?:let|call|denote) (?:this|it)(?: be| by)?|there (?:is|exists) an?"
    r"|(?:at|that|choose|pick|take) some(?: \w+)?) $"
)
_AFTER = r"(?: be an? \w+)? (?:such that|so that|with \$|(?:in|for|at) which|satisfying|where)"
_AFTER_AN_INDEX = re.compile(rf"{_AFTER}| be the \w+")
_AFTER_AN_ENTRY = re.compile(
    rf"{_AFTER}| (?:be|denote) (?:the {_EXTREME}|an? \w+ that)\b| with the"
)
# One of the times t or k is seldom picked by its entry: "let x_t be the minimiser" is of each.
_ENTRY = re.compile(r"\\?[a-zA-Z]+_\{?([ijls]|\\ell)\}?")


def picked_index(sentence: Sentence, index: int, is_introduced: bool) -> str:
    """The i of "the best arm i", of "fix an arm i with ..." and of "let x_i be the largest"."""
    tokens = sentence.formulas[index].tokens
    entry = _ENTRY.fullmatch("".join(token.text for token in tokens).replace(" ", ""))
    if len(tokens) != 1 and entry is None:
        return ""
    letter = entry[1] if entry else tokens[0].text
    if entry and any([t.text for t in other.tokens] == [letter] for other in sentence.formulas):
        return ""
    before, after = sentence.round(index)
    is_chosen = is_introduced and (_AFTER_AN_ENTRY if entry else _AFTER_AN_INDEX).match(after)
    return letter.lstrip("\\") if is_chosen or _BEFORE.search(before[-40:]) else ""
