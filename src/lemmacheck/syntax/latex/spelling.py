"""A letter with its accents and scripts, and the plain name that it gets."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Cursor, Node, Nodes, descendants, spelled, unbraced
from lemmacheck.terms.parser import is_variable_name
from lemmacheck.terms.tokens import KEYWORDS

_MARKS = {"*": "_star", "'": "_prime"}
_SIGNS = {"+": "_plus_", "-": "_minus_", ",": "_", ":": "_to_", "/": "_over_", "*": "_ast_"}
_SIGNS |= {"'": "_prime_", ".": "_point_", "_": "_sub_", "^": "_sup_", "|": "_given_"}
_SIGNS |= {"<": "_lt_", ">": "_gt_", "=": "_eq_", "(": "_of_", ")": "_end_", "[": "_at_"}


@dataclass(frozen=True)
class Name:
    """`base` holds the font and the accents, and `marks` the stars and primes."""

    base: str
    place: Node
    subscript: Node | None = None
    marks: str = ""
    superscript: Node | None = None
    # In `{x_t}_i`, the name `x_t`, which is the base.
    inner: "Name | None" = None

    def unstacked(self) -> "Name":
        """`{x_t}_i` as `x_{t,i}`."""
        inner, outer = self.inner and self.inner.unstacked(), self.subscript
        if inner is None or inner.subscript is None or outer is None:
            return self
        items = (*inner.subscript.items, Node("symbol", ",", outer.position), *outer.items)
        marks, subscript = inner.marks + self.marks, replace(outer, items=items)
        return replace(inner, subscript=subscript, marks=marks, superscript=self.superscript)

    @property
    def stem(self) -> str:
        return identifier(self.base + self.marks)

    @property
    def whole(self) -> str:
        if self.subscript is None:
            return self.stem
        return identifier(f"{self.base}_{flat(self.subscript.items)}{self.marks}")

    @property
    def is_constant(self) -> bool:
        return self.base in ("e", "pi") and self.subscript is None and not self.marks


@lru_cache(maxsize=4096)
def identifier(text: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_]+", "_", text.strip())
    if name in KEYWORDS or not is_variable_name(name):
        return name + "_"
    return "_" + name if name[:1].isdigit() or not name else name


def flat(nodes: Nodes) -> str:
    """A script as part of a name: `t+1` is `t_plus_1`."""
    return re.sub("_+", "_", _flat(nodes)).strip("_")


def _flat(nodes: Nodes) -> str:
    text = ""
    for node in nodes:
        if node.kind in ("letter", "word", "run"):
            text += node.text if len(node.text) == 1 else f"_{node.text}_"
        elif node.kind == "accent":
            text += f"_{_flat(node.items)}_{node.text}_"
        else:
            opening = node.text if node.text != "{" else "_"
            parts = (_symbols(opening), _flat(node.items), _symbols(node.closing.strip("}")))
            text += "".join(parts) + "_" * bool(node.items)
    return text


def _symbols(text: str) -> str:
    if text.startswith("\\"):
        return f"_{text[1:]}_"
    return "".join(_SIGNS.get(character, character) for character in text)


def take_name(cursor: Cursor) -> Name | None:
    """Takes a name with all its scripts, if one stands next."""
    name = _base(cursor.next)
    if name is None:
        return None
    cursor.take()
    if name.subscript is not None and cursor.at_script("_"):
        name = Name(name.whole, name.place, inner=name)
    while True:
        node = cursor.next
        if node.symbol == "'":
            name = replace(name, marks=name.marks + _MARKS["'"])
        elif cursor.at_script("_") and name.subscript is None:
            name = replace(name, subscript=node)
        elif cursor.at_script("^") and name.superscript is None:
            name = _with_superscript(name, node)
        else:
            return name
        cursor.take()


def _with_superscript(name: Name, script: Node) -> Name:
    items = list(script.items)
    while items and items[0].symbol in _MARKS:
        name = replace(name, marks=name.marks + _MARKS[items.pop(0).text])
    if not items:
        return name
    worded = len(items) == 1 and items[0].kind in ("word", "text") and items[0].text != "T"
    if worded and not any(sign in items[0].text for sign in "$\\"):
        return replace(name, marks=f"{name.marks}_sup_{flat(items)}")
    typed = "".join(item.text if item.kind in ("letter", "run") else " " for item in items)
    if typed in known.LABEL_WORDS and not name.is_constant:
        return replace(name, marks=f"{name.marks}_sup_{typed}")
    return replace(name, superscript=replace(script, items=tuple(items)))


def _base(node: Node) -> Name | None:
    if node.kind in ("letter", "word", "run"):
        return Name(node.text, node)
    if node.kind != "accent" and not node.encloses("{"):
        return None
    items = unbraced(node.items)
    if node.kind == "accent" and len(items) == 1 and items[0].symbol in (r"\E", r"\P", r"\Var"):
        return Name(f"{items[0].text[1:]}_{node.text}", node)
    inner = Cursor(items, node)
    name = take_name(inner)
    if name is None or not inner.done or name.superscript is not None:
        return None
    return replace(name, base=f"{name.base}_{node.text}") if node.kind == "accent" else name


def letters(nodes: Nodes) -> set[str]:
    return {node.text for node in descendants(nodes) if node.kind == "letter"}


def is_transposition(script: Node) -> bool:
    return spelled(script.items) == r"\top" or [(n.kind, n.text) for n in script.items] == [
        ("word", "T")
    ]
