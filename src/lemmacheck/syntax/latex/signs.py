"""Signs that are typed as two symbols, and relations with a mark on them."""

import re
from dataclasses import replace

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import (
    Node,
    Nodes,
    braced,
    has,
    spelled,
    typed,
)

_DIGRAPHS = {"<=": r"\le", ">=": r"\ge", "==": "=", ":=": ":=", "=:": ":=", "=>": r"\implies"}
_DIGRAPHS |= {"<<": r"\ll", ">>": r"\gg", r"\not=": r"\ne", r"\not\in": r"\notin"}
_DIGRAPHS |= {r"\arg\min": r"\argmin", r"\arg\max": r"\argmax", r"\lim\sup": r"\limsup"}
_DIGRAPHS |= {r"\arg\inf": r"\argmin", r"\arg\sup": r"\argmax", r"\lim\inf": r"\liminf"}
_DIGRAPHS |= {r"\not" + relation: r"\nleq" for relation in (r"\le", r"\ge", "<", ">")}
CHAINED = {*known.ALL_RELATIONS, *known.ARROWS}
# What completes a blackboard letter, as in \mathbb{V}\mathrm{ar}.
_WORD_ENDINGS = {(r"\Var", "ar"), (r"\P", "r"), (r"\P", "rob")}
_DEFINING = re.compile(r"def\.?|\.|Delta|\\(?:triangle|cdot|vartriangle)|\$?\\Delta\$?", re.I)
_NOT_EQUALITY = re.compile(
    r"\(?(?:d|D|D_cal|L_cal|law|dist|p|\\P|\?|!|w\.?h\.?p\.?|w\.p\..*|.*\\to.*)\)?"
)
# The subscript of another order: stochastic, lexicographic, that of a cone.
_ORDER = re.compile(r"[A-Za-z](?: ?[a-z]){0,2}|[A-Z]_(?:cal|bb)|\\P")


def merged(nodes: list[Node]) -> list[Node]:
    """Join the symbols that are typed as two, and resolve `\\over`."""
    joined: list[Node] = []
    for node in nodes:
        last = joined[-1].symbol if joined else ""
        if last and node.symbol and last + node.symbol in _DIGRAPHS:
            kept = node if last == ":" else joined[-1]
            joined[-1] = replace(kept, text=_DIGRAPHS[last + node.symbol])
        elif node.kind == "word" and (last, node.text) in _WORD_ENDINGS:
            continue
        elif last in known.RELATIONS and node.text == "_" and _ORDER.fullmatch(spelled(node.items)):
            joined[-1] = replace(joined[-1], text=r"\approx")
        elif last in CHAINED and node.kind == "script":
            joined[-1] = annotated(joined[-1], node.items)
        elif node.text == "^" and node.kind == "script":
            joined += _transposition_apart(node)
        else:
            joined.append(node)
    for index, node in enumerate(joined):
        if node.symbol in (r"\over", r"\choose"):
            parts = (braced(part, node.position) for part in (joined[:index], joined[index + 1 :]))
            name = r"\frac" if node.symbol == r"\over" else r"\binom"
            return [Node("command", name, joined[0].position, tuple(parts))]
    return joined


def _transposition_apart(script: Node) -> list[Node]:
    """`u^{(1)T}` has a label, and then a transposition."""
    if len(script.items) < 2:
        return [script]
    *label, last = script.items
    is_label = label[0].text == "(" and (label[-1].text == ")" or len(label) == 1)
    # `a^{(n - 1)T}` may well be a power.
    is_turned = last.symbol == r"\top" or (last.text == "T" and not has(label, known.SIGNS))
    if not (is_label and is_turned):
        return [script]
    sign = Node("symbol", r"\top", last.position)
    return [replace(script, items=tuple(label)), Node("script", "^", last.position, (sign,))]


def annotated(relation: Node, mark: Nodes) -> Node:
    """A mark on a relation is a reason, unless it makes a definition or an equality in law."""
    note = spelled(mark).replace(" ", "")
    relation = replace(relation, mark=f"{relation.mark} {typed(mark)}".strip())
    if relation.text == "=" and _DEFINING.fullmatch(note.strip("()")):
        return replace(relation, text=":=")
    if relation.text in known.RELATIONS and _NOT_EQUALITY.fullmatch(note) and note != "(d)":
        return replace(relation, text=r"\approx")
    return relation
