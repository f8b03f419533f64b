"""Splits plain syntax into tokens, and turns typed symbols into their ASCII forms."""

import re
import unicodedata
from functools import lru_cache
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
_GREEK = "Α-ΡΣ-Ωα-ωϵϕϑµℓ"
# A Greek letter belongs to the name only as its subscript: `c_δ` is one name, and `cδ` is two.
_TAIL = rf"(?:[A-Za-z0-9_]|(?<=_)[{_GREEK}])"
_DIGITS = "[0-9]+(?:_[0-9]+)*"
_TOKEN = re.compile(
    rf"""(?P<space>[\s\u200b\ufeff]+)
    |(?P<number>(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?[0-9]+)?)
    |(?P<name>[A-Za-z_]{_TAIL}*[₀-₉]*['′]*)
    |(?P<letter>[{_GREEK}](?:_{_TAIL}+|[0-9]+)?[₀-₉]*['′]*)
    |(?P<power>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)
    |(?P<text>"[^"]*")
    |(?P<symbol><=>|==>|=>|<=|>=|==|!=|\*\*|[-+*/^()\[\],:<>=|@√≤⩽≦≥⩾≧≠−–·⋅×∗÷∈∀¬⇒⟹⇔⟺∞ℤℕℝ])""",
    re.VERBOSE,
)


def _spelled(letter: str) -> str:
    if letter == "ℓ":
        return "ell"
    words = unicodedata.name(unicodedata.normalize("NFKC", letter)).split()
    name = words[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if "CAPITAL" in words else name


@lru_cache(maxsize=1024)
def _ascii_name(written: str) -> str:
    name = re.sub(f"[{_GREEK}]", lambda letter: _spelled(letter[0]), written)
    name = re.sub("[₀-₉]+", lambda digits: "_" + digits[0].translate(_SUBSCRIPTS), name)
    return re.sub("['′]", "_prime", name)


def _is_verb(word: re.Match[str]) -> bool:
    """Between two names, where no variable can stand. Elsewhere `are` may be one."""
    after = re.match(r"\s+([a-z]+)", word.string[word.end() : word.end() + 40])
    return after is not None and after[1] not in KEYWORDS


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            raise InputError(f"unexpected character {text[position]!r}", text, position)
        kind, written = str(match.lastgroup), match[0]
        if kind == "number" and text.startswith("_", match.end()):
            raise InputError("a name cannot start with a digit", text, position)
        if (
            written == "are"
            and tokens
            and tokens[-1].kind in ("name", "letter")
            and _is_verb(match)
        ):
            tokens.append(Token("symbol", "is", position))
        elif written in KEYWORDS or (kind == "symbol" and written not in _NAMED):
            tokens.append(Token("symbol", _SPELLINGS.get(written, written), position))
        elif kind in ("name", "letter", "symbol"):
            name = _NAMED.get(written) or _ascii_name(written)
            tokens.append(Token("letter" if kind == "letter" else "name", name, position))
        elif kind == "power":
            if text[match.end() :].lstrip().startswith(("^", "**")):
                cause = "ambiguous: put brackets round one of the two powers"
                raise InputError(cause, text, match.end())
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
