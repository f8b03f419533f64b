"""Fonts and words: when letters are one name, and when they are a product."""

import re
from collections.abc import Iterable
from dataclasses import replace

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Kind, Node
from lemmacheck.syntax.latex.tokens import Token

_FUNCTION_ENDINGS = ("log", "ln", "exp", "sqrt", "min", "max", "sin", "cos")
# Mathematics drops the space of `\mathrm{subject to}`.
_RUN_TOGETHER = {"subjectto": " subject to ", "suchthat": " such that ", "forall": " for all "}


def looks_like_word(run: str) -> bool:
    if run in known.WORDS or run in known.TYPED_WORDS or run.endswith(_FUNCTION_ENDINGS):
        return True
    tail = run[1:]
    in_order = list(run) == sorted(set(run))
    return len(run) > 3 and tail.islower() and not in_order and bool(set(tail) & set("aeiou"))


def word(text: str, position: int, kind: Kind = "word") -> Node:
    if text in known.WORDS:
        return Node("symbol", known.WORDS[text], position)
    if text in _RUN_TOGETHER:
        return Node("text", _RUN_TOGETHER[text], position)
    return Node("letter" if text == "e" else kind, text, position, applies=_applies(text))


def _applies(text: str) -> bool:
    return f"\\{text}" in known.OTHER_FUNCTIONS or text.lower() in known.FUNCTION_WORDS


def as_operator(nodes: list[Node]) -> list[Node]:
    return [replace(node, applies=True) if node.kind == "word" else node for node in nodes]


def _is_bold_word(nodes: list[Node]) -> bool:
    """`\\mathbf{dist}` is a word, and `\\mathbf{Ax}` a product."""
    if any(len(node.text) > 1 and node.kind == "letter" for node in nodes):
        return False
    text = "".join(node.text for node in nodes)
    spoken = len(text) > 2 and text[1:].islower() and bool(set(text) & set("aeiou"))
    return spoken or text in known.WORDS or text in known.TYPED_WORDS


def in_font(nodes: list[Node], font: str) -> list[Node]:
    if font in ("rm", "it"):
        return _as_word(nodes, font)
    spelt = "".join(node.text for node in nodes if node.kind in ("letter", "run"))
    if (
        font == "bf"
        and len(spelt) == sum(len(node.text) for node in nodes)
        and _is_bold_word(nodes)
    ):
        return [word(spelt, nodes[0].position)]
    styled = []
    for node in nodes:
        meaning = known.BLACKBOARD.get(node.text) if font == "bb" or node.text == "1" else None
        if meaning:
            node = Node("symbol", meaning, node.position)
        elif node.kind == "letter" and not node.text.endswith(f"_{font}"):
            node = replace(node, text=f"{node.text}_{font}")
        elif node.kind == "run":
            node = word(node.text, node.position)
        elif node.kind in ("accent", "group"):
            node = replace(node, items=tuple(in_font(list(node.items), font)))
        styled.append(node)
    return styled


def _as_word(nodes: list[Node], font: str) -> list[Node]:
    """`\\mathrm{KL}` is one name. Its leading letters are, in `\\mathrm{KL_2}`."""
    if [node.text for node in nodes] == [r"\P", "r"]:
        return nodes[:1]
    text, count = "", 0
    for node in nodes:
        hyphen = node.symbol == "-" and 0 < count < len(nodes) - 1 and len(text) > 1
        if node.kind in ("letter", "run", "word") or (text and node.kind == "number"):
            text += node.text
        elif node.symbol == r"\_" or hyphen:
            text += "_"
        elif node.symbol[1:] in known.WORDS:
            text += node.symbol[1:]
        else:
            break
        count += 1
    if not text or (font == "it" and count == 1 and nodes[0].kind == "letter"):
        return nodes
    position = nodes[0].position
    name = Node("letter", text, position) if font == "it" else word(text, position)
    return [name, *nodes[count:]]


def written(tokens: Iterable[Token]) -> str:
    """Tokens as they would be typed, with plain spaces."""
    text = "".join(
        " "
        if token.text in known.WIDE_SPACES or token.text in (r"\quad", r"\qquad")
        else token.text + "\0" * (len(token.text) > 2)
        for token in tokens
    )
    return re.sub(r"\0(?=\w)", " ", text).replace("\0", "")
