"""Any text as LaTeX that prints it, with pdflatex and the standard fonts alone."""

import re
import unicodedata

_GREEK_SMALL = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma"
    " sigma tau upsilon varphi chi psi omega"
)
_GREEK_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = {
    **{name: chr(ord("α") + at) for at, name in enumerate(_GREEK_SMALL.split()) if name != "-"},
    **dict(zip(_GREEK_CAPITAL.split(), "ΓΔΘΛΞΠΣΥΦΨΩ", strict=True)),
    **{"epsilon": "ϵ", "phi": "ϕ", "vartheta": "ϑ", "varrho": "ϱ", "varpi": "ϖ", "ell": "ℓ"},
}
MATH_SYMBOLS = {
    **{"le": "≤", "ge": "≥", "ne": "≠", "approx": "≈", "sim": "∼", "in": "∈", "notin": "∉"},
    **{"subseteq": "⊆", "subset": "⊂", "to": "→", "Rightarrow": "⇒", "Leftrightarrow": "⇔"},
    **{"cdot": "·", "times": "×", "pm": "±", "circ": "∘", "cup": "∪", "cap": "∩", "otimes": "⊗"},
    **{"wedge": "∧", "vee": "∨", "infty": "∞", "partial": "∂", "nabla": "∇", "top": "⊤"},
    **{"forall": "∀", "exists": "∃", "neg": "¬", "surd": "√", "langle": "⟨", "rangle": "⟩"},
    **{"lesssim": "≲", "gtrsim": "≳", "asymp": "≍", "propto": "∝", "preceq": "⪯", "succeq": "⪰"},
    **{"odot": "⊙", "oplus": "⊕", "setminus": "∖", "emptyset": "∅", "dagger": "†"},
    **{"sum": "∑", "prod": "∏", "int": "∫", "mid": "∣", "star": "⋆", "perp": "⊥"},
}
_ESCAPES = {
    **{character: "\\" + character for character in "_%&#{}"},
    # The text fonts of a basic install lack these, or print something else in their place.
    **{"$": r"\textup{\symbol{36}}", '"': r"\texttt{\symbol{34}}", "`": "{`}"},
    **{"\\": r"\textbackslash{}", "<": r"\textless{}", ">": r"\textgreater{}"},
    **{"|": r"\textbar{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    # In braces, so that none is taken for part of the command before it.
    **{"[": "{[}", "]": "{]}", "*": "{*}"},
    **{"–": "--", "—": "---", "‘": "{`}", "’": "'", "“": "``", "”": "''", "…": r"\dots{}"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ı": r"\i{}"},
    **{"œ": r"\oe{}", "ł": r"\l{}", "Ł": r"\L{}", "§": r"\ensuremath{\mathsection}"},
    **{"−": r"\ensuremath{-}", "²": r"\textsuperscript{2}", "³": r"\textsuperscript{3}"},
    **{sign: rf"\ensuremath{{\{name}}}" for name, sign in (GREEK | MATH_SYMBOLS).items()},
}
_ACCENTS = {
    **{"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u"},
    **{"\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0327": "c"},
}
_LIGATURES = ("--", "''")
_LONGEST_WORD = 14


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if " " <= character <= "~":
        return character
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _word(word: str, breakable: bool) -> str:
    pieces, run = [], 0
    for at, character in enumerate(word):
        piece = _character(character)
        run += len(piece) - 4 if "U+" in piece else 1
        pieces.append(piece + "{}" if word[at : at + 2] in _LIGATURES else piece)
        after_separator = character in "._/\\*,+" and run > 3 and len(word) > _LONGEST_WORD
        if breakable and at < len(word) - 2 and (after_separator or run >= _LONGEST_WORD):
            pieces.append(r"\allowbreak{}")
            run = 0
    return "".join(pieces)


def escape(text: str, *, breakable: bool = False) -> str:
    """With `breakable`, a word too long for a column of a table may be split."""
    words = re.split(r"\s+", unicodedata.normalize("NFC", text))
    return " ".join(_word(word, breakable) for word in words)


def typewriter(text: str, *, breakable: bool = False) -> str:
    """The typewriter font has the characters that the others borrow from mathematics."""
    escaped = escape(text, breakable=breakable)
    for character in "\\<>|{}":
        escaped = escaped.replace(_ESCAPES[character], f"\\symbol{{{ord(character)}}}")
    return f"\\texttt{{{escaped}}}"


def text_width(text: str) -> float:
    """In ems, and a little too wide for most text."""
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if character in "mwMW%@&":
        return 1.05 if character.isupper() else 0.86
    if character in " fijlrt.,:;'!()[]|":
        return 0.39
    if not character.isascii() and "U+" in _character(character):
        return 5.0
    return 0.56 if character.islower() or character.isdigit() else 0.82
