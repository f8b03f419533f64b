"""Mistakes of form in signs: a bracket without a partner, and a relation that is typed twice."""

from collections.abc import Iterator

from lemmacheck.sources.tex.events import Display
from lemmacheck.sources.tex.slips.findings import THRESHOLD
from lemmacheck.sources.tex.slips.mentions import has_unknown_command
from lemmacheck.sources.tex.slips.passages import Flaw, Passage
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Nodes, descendants

LONE_BRACKET = "lone bracket"
PARTNERS = {"(": ")", "[": "]", ")": "(", "]": "["}
# Both kinds count together, so that `[0, 1)` is a pair.
_DEPTHS = {"(": 1, "[": 1, ")": -1, "]": -1}
_ORDERS = (r"\le", r"\ge")


def depth(nodes: Nodes) -> int:
    """How many more brackets open than close, also among words."""
    texts = (
        node.text for node in descendants(nodes) if node.kind == "text" or node.text in _DEPTHS
    )
    return sum(_DEPTHS.get(sign, 0) for text in texts for sign in text)


def lone_bracket(nodes: Nodes) -> str:
    signs = [node.symbol for node in descendants(nodes)]
    kinds = "([" if depth(nodes) > 0 else ")]"
    return max(kinds, key=lambda kind: signs.count(kind) - signs.count(PARTNERS[kind]))


def lone_brackets(passage: Passage) -> Iterator[Flaw]:
    """A bracket may be closed beyond the next relation, or in the next display."""
    formulas, number = passage.formulas, passage.number
    whole = formulas.nodes(number)
    excess = depth(whole)
    if not excess or not isinstance(formulas.events[number], Display) or has_unknown_command(whole):
        return
    if any(depth(formulas.nodes(other)) * excess < 0 for other in formulas.around(number, 1, 1)):
        return
    sides = [passage.links[0].left, *(link.right for link in passage.links)]
    for side, nodes in enumerate(sides):
        is_label = [node.symbol for node in nodes[1:2]] == [")"]
        is_grid = any(node.symbol == r"\begin" for node in descendants(nodes))
        if depth(nodes) == (1 if excess > 0 else -1) and not (is_label or is_grid):
            fault = "is never closed" if excess > 0 else "closes nothing"
            evidence = f"a {lone_bracket(nodes)} {fault}"
            # Each display has its own, since the one before may have had no fix.
            yield Flaw(side, LONE_BRACKET, str(number), evidence, THRESHOLD)
            return


def doubled_relations(passage: Passage) -> Iterator[Flaw]:
    r"""`==`, `<=` and `<<` are one sign each, and some repeat a sign at the start of a row."""
    nodes = passage.formulas.nodes(passage.number)
    for side, link in enumerate(passage.links):
        at = next((at for at, node in enumerate(nodes) if node is link.relation), len(nodes))
        pair = nodes[at : at + 2]
        signs = [node.symbol for node in pair]
        if len(pair) == 2 and set(signs) <= known.RELATIONS.keys() and set(signs) & set(_ORDERS):
            evidence = f"{passage.quote(pair)} has two relations with nothing between them"
            yield Flaw(side + 1, "doubled relation", "".join(signs), evidence, THRESHOLD)


CHECKS = (lone_brackets, doubled_relations)
