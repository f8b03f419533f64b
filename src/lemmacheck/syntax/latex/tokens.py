"""TeX's tokens, and the commands that Unicode mathematics stands for."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple


class Token(NamedTuple):
    text: str  # a command with its backslash, one character, or " " for any white space
    position: int


_TOKEN = re.compile(r"(\\[A-Za-z]+)\s*|(\\.|\S)|\s+", re.DOTALL)
_COMMANDS = {
    **{"≤": r"\le", "⩽": r"\le", "≦": r"\le", "≥": r"\ge", "⩾": r"\ge", "≧": r"\ge", "≠": r"\ne"},
    **{"−": "-", "–": "-", "·": r"\cdot", "⋅": r"\cdot", "×": r"\times", "∗": "*", "÷": "/"},
    **{"⁄": "/", "∕": "/", "∈": r"\in", "∉": r"\notin", "∀": r"\forall", "∃": r"\exists"},
    **{"¬": r"\neg", "⇒": r"\implies", "⟹": r"\implies", "⇔": r"\iff", "⟺": r"\iff"},
    **{"⇐": r"\impliedby", "∞": r"\infty", "∑": r"\sum", "∏": r"\prod", "∫": r"\int"},
    **{"‖": r"\|", "∥": r"\|", "∣": r"\mid", "⟨": r"\langle", "⟩": r"\rangle", "∇": r"\nabla"},
    **{"⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil", "∂": r"\partial"},
    **{"∧": r"\wedge", "∨": r"\vee", "∩": r"\cap", "∪": r"\cup", "′": "'", "’": "'", "″": "''"},
    **{"⋆": r"\star", "⊤": r"\top", "ᵀ": r"^\top", "…": r"\dots", "⋯": r"\dots", "±": r"\pm"},
    **{"≈": r"\approx", "≲": r"\lesssim", "≳": r"\gtrsim", "∼": r"\sim", "→": r"\to"},
    **{"≔": r"\coloneqq", "≜": r"\triangleq", "≡": r"\equiv", "⊂": r"\subset", "⊆": r"\subseteq"},
    **{"≪": r"\ll", "≫": r"\gg", "ℓ": r"\ell", "ϵ": r"\epsilon", "ϕ": r"\phi", "ϑ": r"\vartheta"},
    **{"½": r"\frac12", "¼": r"\frac14", "¾": r"\frac34", "\u200b": "", "\ufeff": ""},
}
_ACCENTS = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0305": r"\bar", "\u0303": r"\tilde"}
_FONTS = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "BOLD": r"\mathbf"}


def tokenize(text: str, start: int = 0) -> list[Token]:
    """The tokens of a formula that has no comments in it."""
    return [
        Token(match[1] or match[2] or " ", start + match.start()) for match in _TOKEN.finditer(text)
    ]


@lru_cache(maxsize=1000)
def _spelling(character: str) -> tuple[str, str]:
    """The script that a character stands in ("^", "_" or none), and its LaTeX."""
    if character in _COMMANDS:
        return "", _COMMANDS[character]
    if character.isspace():
        return "", " "
    kind = unicodedata.decomposition(character).partition(" ")[0]
    plain = unicodedata.normalize("NFKC", character)
    if len(plain) != 1:
        return "", character
    parts = unicodedata.normalize("NFD", plain)
    if len(parts) == 2 and parts[1] in _ACCENTS:
        return "", f"{_ACCENTS[parts[1]]}{{{_spelling(parts[0])[1]}}}"
    words = unicodedata.name(plain, "").split()
    if words[:1] == ["GREEK"] and len(words) == 4:
        letter = words[-1].lower().replace("lamda", "lambda")
        plain = "\\" + (letter.capitalize() if "CAPITAL" in words else letter)
    plain = _COMMANDS.get(plain, plain)
    name = unicodedata.name(character, "")
    font = next((font for word, font in _FONTS.items() if kind == "<font>" and word in name), "")
    return {"<super>": "^", "<sub>": "_"}.get(kind, ""), f"{font}{{{plain}}}" if font else plain


def without_unicode(tokens: Iterable[Token]) -> list[Token]:
    """`x² ≤ δ` as `x^{2} \\le \\delta`."""
    plain: list[Token] = []
    script = ""
    for token in tokens:
        if token.text.isascii() or len(token.text) > 1:
            plain.append(token)
            script = ""
        elif token.text in _ACCENTS and plain:
            plain.insert(-1, Token(_ACCENTS[token.text], token.position))
        else:
            previous, (script, written) = script, _spelling(token.text)
            if script and script == previous:
                plain.pop()
                written += "}"
            elif script:
                written = f"{script}{{{written}}}"
            plain += placed(written, token.position)
    return plain


def placed(text: str, position: int) -> Iterator[Token]:
    """The tokens of a text that stands for something at one position."""
    return (Token(token.text, position) for token in tokenize(text))
