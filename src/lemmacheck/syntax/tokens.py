"""Splits plain syntax into tokens, and turns typed symbols into their ASCII forms."""

import re
import unicodedata
from typing import NamedTuple

from lemmacheck.terms.errors import InputError


class Token(NamedTuple):
    kind: str  # number, name, letter (a Greek one), text, symbol or end
    text: str
    position: int


KEYWORDS = frozenset({"and", "or", "not", "in", "is", "forall", "implies", "iff"})
_SPELLINGS = {
    **{"≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!=", "=": "=="},
    **{"−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*", "∗": "*", "÷": "/", "**": "^"},
    **{"∈": "in", "∀": "forall", "¬": "not", "=>": "implies", "==>": "implies", "⇒": "implies"},
    **{"⟹": "implies", "<=>": "iff", "⇔": "iff", "⟺": "iff"},
}
_NAMED = {"∞": "oo", "ℤ": "Z", "ℕ": "N", "ℝ": "R"}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_TOKEN = re.compile(
    r"""(?P<space>[\s\u200b\ufeff]+)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<name>[A-Za-z_][A-Za-z0-9_]*[₀-₉]*['′]*)
    |(?P<letter>[Α-ΡΣ-Ωα-ωϵϕϑµℓ](?:_[A-Za-z0-9_]+|[0-9]+)?[₀-₉]*['′]*)
    |(?P<power>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)
    |(?P<text>"[^"]*")
    |(?P<symbol><=>|==>|=>|<=|>=|==|!=|\*\*|[-+*/^()\[\],:<>=|√≤⩽≦≥⩾≧≠−–·⋅×∗÷∈∀¬⇒⟹⇔⟺∞ℤℕℝ])""",
    re.VERBOSE,
)


def _ascii_name(written: str) -> str:
    head = written[0]
    if head == "ℓ":
        head = "ell"
    elif not head.isascii():
        words = unicodedata.name(unicodedata.normalize("NFKC", head)).split()
        head = words[-1].lower().replace("lamda", "lambda")
        head = head.capitalize() if "CAPITAL" in words else head
    tail = re.sub("[₀-₉]+", lambda digits: "_" + digits[0].translate(_SUBSCRIPTS), written[1:])
    return head + re.sub("['′]", "_prime", tail)


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            raise InputError(f"unexpected character {text[position]!r}", text, position)
        kind, written = str(match.lastgroup), match[0]
        if written in KEYWORDS or (kind == "symbol" and written not in _NAMED):
            tokens.append(Token("symbol", _SPELLINGS.get(written, written), position))
        elif kind in ("name", "letter", "symbol"):
            name = _NAMED.get(written) or _ascii_name(written)
            tokens.append(Token("letter" if kind == "letter" else "name", name, position))
        elif kind == "power":
            digits = written.translate(_SUPERSCRIPTS)
            symbols = "^(-" if digits.startswith("-") else "^("
            tokens += [Token("symbol", symbol, position) for symbol in symbols]
            tokens += [
                Token("number", digits.lstrip("-"), position),
                Token("symbol", ")", position),
            ]
        elif kind != "space":
            tokens.append(Token(kind, written, position))
        position = match.end()
    return [*tokens, Token("end", "", len(text))]
