r"""A formula taken between two limits, `[F]_a^b` or `F \big|_a^b`, or at a point, `F |_{x=a}`."""

from dataclasses import replace
from itertools import pairwise

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.calculus import is_explicit
from lemmacheck.syntax.latex.nodes import Cursor, Node, Nodes, has, split
from lemmacheck.syntax.latex.ranges import limit, mentions, name_list
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.scope import names_outside
from lemmacheck.syntax.latex.spelling import letters
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import INFINITY, Term, bind, substitute

_BARS = ("|", r"\mid", r"\rvert")
# Without an argument, these are often functions of the variable.
_DEPENDENT = frozenset("uvyFGH")


def _variable(parser: Reader, body: Nodes, below: Node, above: Node | None, is_bar: bool) -> str:
    """The one that a limit names, or that the display integrates over, or a bar's only one.

    Elsewhere, `[x]_a^b` is as likely to clip x, and `[i^2]_{i=1}^n` to be a list.
    """
    sides = split(below.items, {"="})[0]
    written = {name for name in letters(body) - {"e", "pi"} if mentions(body, {name})}
    if len(sides) == 2:
        found = set(name_list(sides[0]))
        found &= found if is_bar or above is None else parser.scope.integrated
    elif above is not None:
        found = written & parser.scope.integrated or (written if is_bar else set())
    else:
        return ""
    return min(found) if len(found) == 1 else ""


def _is_barrier(term: Nodes) -> bool:
    """No bar reaches back over an integral, or over what has limits of its own."""
    limited = (a.is_bracket and b.text == "_" for a, b in pairwise(term))
    return has(term, {*known.INTEGRALS, *known.BIG_OPERATORS}) or any(limited)


def with_brackets(parser: Reader, nodes: Nodes) -> Nodes:
    """Square brackets in the place of each bar, round the terms that have its variable."""
    pairs = enumerate(pairwise(nodes))
    bar = next((at for at, (a, b) in pairs if at and a.symbol in _BARS and b.kind == "script"), 0)
    below, above = Cursor(nodes[bar + 1 :], nodes[bar]).scripts() if bar else (None, None)
    if below is None or not parser.scope.document:
        return nodes
    ends = [0, *(at for at in range(1, bar) if nodes[at].symbol in known.SIGNS), bar]
    terms = [(start, nodes[start:end]) for start, end in pairwise(ends)]
    barriers = [count for count, (_, term) in enumerate(terms) if _is_barrier(term)]
    terms = terms[max(barriers, default=-1) + 1 :]
    name = _variable(parser, nodes[terms[0][0] : bar], below, above, True) if terms else ""
    starts = [start for start, term in terms if mentions(term, {name})]
    limits = [*split(below.items, {"="})[0][-1], *(above.items if above else ())]
    # Terms before the last may be of a limit that has the variable's letter.
    if not starts or (len(starts) > 1 and mentions(limits, {name})):
        return nodes
    start, readings = starts[0], ("a bar that spares the terms before", "a bar over all the terms")
    is_open = above is not None and terms[0][0] < start
    if is_open and not parser.takes_first(nodes[bar], nodes[:bar], readings, "add brackets"):
        start = terms[0][0]
    group = Node("group", "[", nodes[start].position, tuple(nodes[start:bar]), "]", mark=name)
    plus = [replace(nodes[start], text="+")] * bool(start)
    return with_brackets(parser, [*nodes[:start], *plus, group, *nodes[bar + 1 :]])


def evaluated(parser: Reader, group: Node, below: Node, above: Node | None) -> Term | None:
    """None unless all that changes with the variable is written out."""
    name = group.mark or _variable(parser, group.items, below, above, False)
    if not name or name in parser.bound:
        return None
    try:
        with parser.binding(name):
            body = parser.quantity(group.items, group)
        scripts = (split(script.items, {"="})[0][-1] for script in (above, below) if script)
        ends = [limit(parser, nodes, group) for nodes in scripts]
    except InputError:
        return None
    plain = {name, *parser.scope.numbers, *parser.scope.integrated, *parser.bound}
    bare = names_outside(body, ("apply",)) - plain
    # What the text has defined may change with the variable too.
    if not is_explicit(parser, body, name) or not bare.isdisjoint(_DEPENDENT | parser.scope.valued):
        return None
    values = [
        bind("limit", name, body, end)
        if end in (INFINITY, -INFINITY)
        else substitute(body, {name: end})
        for end in ends
    ]
    return values[0] - values[1] if above else values[0]
