"""What a paper leaves out under a sum or a product: its index, or its lower limit."""

from dataclasses import replace
from itertools import pairwise

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Node, Nodes, descendants, has, spelled, split
from lemmacheck.syntax.latex.ranges import bound_names
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.spelling import letters

INTEGER_LETTERS = frozenset("ijklmn") | {"ell"}
SUCH_THAT = {":", r"\mid", "|", ";"}
_Script = tuple[Node, ...]


def in_full(parser: Reader, below: _Script, above: _Script, body: Nodes) -> tuple[_Script, _Script]:
    r"""No script as `_i`; and `_1^n`, `_i^n`, `_{i \ge 1}^n` and `_{i=1}^{i=n}` as `_{i=1}^n`."""
    if not above:
        return below or _implied_index(parser, body), above
    equals = Node("symbol", "=", above[0].position)
    if spelled(below) in ("0", "1") and (index := _implied_index(parser, body)):
        return (*index, equals, *below), above
    if spelled(below) in INTEGER_LETTERS and [node.kind for node in above] == ["letter"]:
        said = f"{below[0].text} has no lower limit, and is taken to start at 1"
        parser.notes.append(said)
        parser.findings.loose |= {f"{op} {below[0].text}": said for op in ("sum", "prod")}
        return (*below, equals, Node("number", "1", equals.position)), above
    if len(below) < 3 or below[1].symbol not in ("=", r"\ge"):
        return below, above
    repeated = spelled(above[:2]) == spelled([below[0], equals])
    return (below[0], equals, *below[2:]), above[2 * repeated :]


def _indices(nodes: Nodes) -> set[str]:
    return letters([n for n in descendants(nodes) if n.kind == "script" and n.text == "_"])


def _implied_index(parser: Reader, body: Nodes) -> _Script:
    r"""The i of `\sum x_i`, if no other letter could be meant."""
    found = _indices(body) - set(parser.bound)
    if len(found) != 1 or not found <= set("ijk") or has(body, known.BIG_OPERATORS):
        return ()
    parser.notes.append(f"a sum or product that names no index is read as over {min(found)}")
    return (Node("letter", min(found), body[0].position),)


def with_indices(parser: Reader, nodes: Nodes) -> Nodes:
    r"""With the `i :` that `\sum_{y_i = 1} w_i` leaves out.

    It is put in along a whole row, since a sum ends where the next one binds its index again.
    """
    row, bound = list(nodes), set(parser.bound)
    for at, (sign, script) in enumerate(pairwise(nodes if parser.scope.document else ())):
        if sign.symbol in known.BIG_OPERATORS and script.text == "_":
            body = split(nodes[at + 2 :], known.SIGNS)[0][0]
            index = _condition_index(script.items, body) - bound
            if len(index) == 1 and sign.symbol in (r"\sum", r"\prod"):
                parser.notes.append(f"a sum or product under a condition is over {min(index)}")
                put = Node("letter", min(index), sign.position), Node("symbol", ":", sign.position)
                row[at + 1] = replace(script, items=(*put, *script.items))
            bound.update(bound_names(script.items))
    return row


def _condition_index(below: Nodes, body: Nodes) -> set[str]:
    """One that stands in the condition only as a subscript, and after it on some other name."""
    found = _indices(below) & set("ijk") - {node.text for node in below}
    if has(below, {",", *SUCH_THAT}) or not has(below, known.RELATIONS):
        return set()
    if not body or body[0].kind == "script":
        return set()
    return {index for index in found if _carriers(body, index) - _carriers(below, index)}


def _carriers(nodes: Nodes, index: str) -> set[str]:
    pairs = pairwise(descendants(nodes))
    return {
        name.text for name, script in pairs if script.text == "_" and index in letters([script])
    }
