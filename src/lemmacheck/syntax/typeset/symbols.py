"""The symbols of formulas, and how a variable's name is spelled with them."""

import re
from collections.abc import Container

from lemmacheck.syntax.typeset.boxes import Accent, Box, Fence, Role, Scripts, Symbol, row
from lemmacheck.syntax.typeset.text import GREEK, escape, text_width

PLUS = Symbol("+", "+", Role.PLUS, 0.78)
MINUS = Symbol("-", "−", Role.PLUS, 0.78)
NEGATIVE = Symbol("-", "−", Role.SIGN, 0.78)
NOT = Symbol(r"\neg", "¬", Role.SIGN, 0.67)
JUXTAPOSED = Symbol("", "\u2062", Role.TIMES, 0.0)
DOT = Symbol(r"\cdot", "⋅", Role.TIMES, 0.28)
CROSS = Symbol(r"\times", "×", Role.TIMES, 0.78)
SLASH = Symbol("/", "/", Role.UPRIGHT, 0.5)
COMMA = Symbol(",", ",", Role.COMMA, 0.28)
COLON = Symbol(r"\colon", ":", Role.COMMA, 0.6)
DOTS = Symbol(r"\dots", "…", Role.UPRIGHT, 1.34)
THIN = Symbol(r"\,", "", Role.SPACE, 0.17)
SPACE = Symbol(r"\ ", "", Role.SPACE, 0.34)
PRIME = Symbol("'", "′", Role.UPRIGHT, 0.33)
STAR = Symbol("*", "∗", Role.UPRIGHT, 0.5)
INFINITY = Symbol(r"\infty", "∞", Role.UPRIGHT, 1.0)
DIFFERENTIAL = Symbol(r"\mathrm{d}", "d", Role.UPRIGHT, 0.56)
INTEGERS = Symbol(r"\mathbb{Z}", "ℤ", Role.UPRIGHT, 0.67)
REALS = Symbol(r"\mathbb{R}", "ℝ", Role.UPRIGHT, 0.73)
EXISTS = Symbol(r"\exists", "∃", Role.UPRIGHT, 0.56)
FOR_ALL = Symbol(r"\forall", "∀", Role.UPRIGHT, 0.56)
MEMBER = Symbol(r"\in", "∈", Role.RELATION, 0.67)
INDICATOR = Symbol(r"\mathbf{1}", "𝟏", Role.UPRIGHT, 0.58)
AVERAGES = {
    "E": Symbol(r"\mathbb{E}", "𝔼", Role.UPRIGHT, 0.67),
    "P": Symbol(r"\mathbb{P}", "ℙ", Role.UPRIGHT, 0.62),
    "Var": Symbol(r"\operatorname{Var}", "Var", Role.FUNCTION, 1.6),
}
LARGE = {
    "sum": Symbol(r"\sum", "∑", Role.LARGE, 1.45),
    "prod": Symbol(r"\prod", "∏", Role.LARGE, 1.28),
    "integral": Symbol(r"\int", "∫", Role.LARGE, 1.0),
}
RELATIONS = {
    "le": Symbol(r"\le", "≤", Role.RELATION, 0.78),
    "lt": Symbol("<", "<", Role.RELATION, 0.78),
    "ge": Symbol(r"\ge", "≥", Role.RELATION, 0.78),
    "gt": Symbol(">", ">", Role.RELATION, 0.78),
    "eq": Symbol("=", "=", Role.RELATION, 0.78),
    "ne": Symbol(r"\ne", "≠", Role.RELATION, 0.78),
}
CONNECTIVES = {
    "and": Symbol(r"\text{ and }", "and", Role.CONNECTIVE, 1.75),
    "or": Symbol(r"\text{ or }", "or", Role.CONNECTIVE, 1.05),
    "implies": Symbol(r"\implies", "⟹", Role.CONNECTIVE, 2.2),
    "iff": Symbol(r"\iff", "⟺", Role.CONNECTIVE, 2.45),
}
WIDE_AND = Symbol(r"\quad\text{and}\quad", "and", Role.CONNECTIVE, 3.1)
ACCENTS = {
    "hat": Symbol(r"\hat", "^", Role.UPRIGHT, 0.0),
    "bar": Symbol(r"\bar", "¯", Role.UPRIGHT, 0.0),
    "tilde": Symbol(r"\tilde", "~", Role.UPRIGHT, 0.0),
    "check": Symbol(r"\check", "ˇ", Role.UPRIGHT, 0.0),
    "dot": Symbol(r"\dot", "˙", Role.UPRIGHT, 0.0),
    "vec": Symbol(r"\vec", "→", Role.UPRIGHT, 0.0),
}


def _fence(left: str, right: str, shown: str, width: float) -> Fence:
    return Fence(
        Symbol(left, shown[0], Role.UPRIGHT, width), Symbol(right, shown[1], Role.UPRIGHT, width)
    )


ROUND = _fence("(", ")", "()", 0.39)
SQUARE = _fence("[", "]", "[]", 0.28)
CURLY = _fence(r"\{", r"\}", "{}", 0.5)
ANGLE = _fence(r"\langle", r"\rangle", "⟨⟩", 0.39)
ENCLOSING = {
    "abs": _fence(r"\lvert", r"\rvert", "||", 0.28),
    "norm": _fence(r"\lVert", r"\rVert", "‖‖", 0.5),
    "floor": _fence(r"\lfloor", r"\rfloor", "⌊⌋", 0.45),
    "ceil": _fence(r"\lceil", r"\rceil", "⌈⌉", 0.45),
}

# The first capital of each alphabet in Unicode, and the capitals that it keeps elsewhere.
FONTS = {
    "cal": ("𝒜", dict(zip("BEFHILMR", "ℬℰℱℋℐℒℳℛ", strict=True))),
    "bb": ("𝔸", dict(zip("CHNPQRZ", "ℂℍℕℙℚℝℤ", strict=True))),
    "bf": ("𝐀", {}),
}
DECORATIONS = "|".join([*FONTS, *ACCENTS, "prime", "star"])
_NAME = re.compile(
    rf"(?P<letter>[A-Za-z]+)(?:_(?P<font>cal|bf))?(?:_(?P<accent>{'|'.join(ACCENTS)}))?"
    rf"(?P<subscripts>(?:_(?!(?:{DECORATIONS})(?:_|$))(?:[A-Za-z]+|[0-9]+))*)"
    r"(?P<marks>_star|(?:_prime)*)"
)
# The words in which the LaTeX reader spells the signs of a subscript, such as t+1.
_SIGNS = {"plus": PLUS, "minus": MINUS}
_WIDE_LETTERS = {"M": 1.08, "W": 1.08, "m": 0.88} | dict.fromkeys("HKNX", 0.92)


def function(name: str) -> Symbol:
    return Symbol("\\" + name, name, Role.FUNCTION, text_width(name))


def digits(text: str) -> Symbol:
    return Symbol(text, text, Role.NUMBER, 0.5 * len(text))


def words(text: str) -> Symbol:
    return Symbol(rf"\text{{{escape(text)}}}", text, Role.TEXT, text_width(text))


def letter(name: str) -> Symbol | None:
    """A Latin letter, or a Greek one by its name."""
    if name in GREEK:
        role, width = (Role.UPRIGHT, 0.84) if name[0].isupper() else (Role.LETTER, 0.62)
        return Symbol("\\" + name, GREEK[name], role, width)
    if len(name) == 1 and name.isascii() and name.isalpha():
        usual = 0.84 if name.isupper() else 0.75 if name == "w" else 0.57
        return Symbol(name, name, Role.LETTER, _WIDE_LETTERS.get(name, usual))
    return None


def styled(font: str, name: str) -> Symbol | None:
    """A letter in one of FONTS, if that has it."""
    if not re.fullmatch("[A-Za-z]" if font == "bf" else "[A-Z]", name):
        return None
    start, elsewhere = FONTS[font]
    place = ord(name) - ord("A") if name.isupper() else ord(name) - ord("a") + 26
    shown = elsewhere.get(name, chr(ord(start) + place))
    return Symbol(rf"\math{font}{{{name}}}", shown, Role.UPRIGHT, 1.1 if name.isupper() else 0.7)


def upright(word: str) -> Symbol:
    return Symbol(rf"\mathrm{{{word}}}", word, Role.UPRIGHT, text_width(word))


def _subscript(parts: list[str], indices: Container[str]) -> Box | None:
    items: list[Box] = []
    for at, part in enumerate(parts):
        if part in _SIGNS and 0 < at < len(parts) - 1 and items[-1] not in _SIGNS.values():
            items.append(_SIGNS[part])
            continue
        if items and items[-1] not in _SIGNS.values():
            items.append(COMMA)
        italic = None if part in indices else letter(part)
        items.append(digits(part) if part.isdigit() else italic or upright(part))
    return row(*items) if items else None


def variable(name: str, indices: Container[str] = (), sequences: Container[str] = ()) -> Box:
    """`x_hat_t` is x with a hat and a subscript; a name with no such reading is an italic word.

    A subscript that could be taken for one of `indices`, or for an index of one of `sequences`,
    is set upright; a digit cannot be, so that name is spelled out.
    """
    parts = _NAME.fullmatch(name)
    base: Box | None = letter(parts["letter"]) if parts else None
    if parts and parts["font"]:
        base = styled(parts["font"], parts["letter"])
    subscripts = parts["subscripts"].split("_")[1:] if parts else []
    if parts and name.replace(parts["subscripts"], "", 1) in sequences and name not in sequences:
        indices, base = subscripts, None if any(map(str.isdigit, subscripts)) else base
    if parts is None or base is None:
        spelled = name.replace("_", r"\_") if name.isascii() and name.isidentifier() else None
        if spelled is None:
            return words(name)
        return Symbol(rf"\mathit{{{spelled}}}", name, Role.LETTER, text_width(name))
    if parts["accent"]:
        base = Accent(ACCENTS[parts["accent"]], base)
    below = _subscript(subscripts, indices)
    marks = [STAR if mark == "star" else PRIME for mark in parts["marks"].split("_")[1:]]
    return Scripts(base, below, row(*marks) if marks else None) if below or marks else base
