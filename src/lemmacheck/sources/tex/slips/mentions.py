"""The names and the binders of a formula as it is printed, whether or not it is understood."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.brackets import CLOSINGS, CONDITIONING, OPENINGS
from lemmacheck.syntax.latex.nodes import Cursor, Node, Nodes, descendants, has, spelled, split
from lemmacheck.syntax.latex.spelling import Name, is_transposition, take_name

SUMS = known.commands("sum prod")
EXTREMA = known.commands("max min sup inf argmin argmax")
_INTEGRALS = known.commands("int iint iiint oint")
_BINDING = known.BIG_OPERATORS | _INTEGRALS | known.commands(r"E P Var bigoplus bigotimes")
_ORDERS = (r"\le", "<", r"\ge", ">")
_SUCH_THAT = (":", r"\mid", "|", ";")
_FAMILIAR = {
    *known.ALL_RELATIONS,
    *known.INFIXES,
    *known.FUNCTIONS,
    *known.LAYOUT,
    *_BINDING,
    *OPENINGS,
    *CLOSINGS,
    *CONDITIONING,
    *known.commands("nabla partial infty top ind R N Z sqrt dagger emptyset"),
}
# These may stand for names, but for no bracket.
_HARMLESS = known.ARROWS | known.commands("dots forall exists begin end")


@dataclass(frozen=True, eq=False)
class Binder:
    """`body` is all that follows in its brackets, which is as far as anyone lets it reach."""

    sign: Node
    below: Nodes
    above: Nodes
    body: Nodes
    # All that is typed for it: its sign and its scripts.
    nodes: Nodes
    # The names that it surely binds, and those that it may.
    names: tuple[str, ...]
    possible: frozenset[str]


@dataclass(frozen=True, eq=False)
class Mention:
    name: Name
    # All that is typed for it, with its scripts.
    nodes: Nodes
    following: Node
    binders: tuple[Binder, ...]
    # The name whose index it stands in, and the binder whose scripts it stands in.
    host: Name | None
    limit_of: Binder | None
    # Whether it stands in any script, also an exponent.
    is_script: bool

    @property
    def argument(self) -> Node | None:
        """The brackets right after it. Where they are not paired, the opening one."""
        return self.following if self.following.text in ("(", "[") else None

    def is_at(self, other: "Mention") -> bool:
        return (self.nodes[0].position, self.stem) == (other.nodes[0].position, other.stem)

    @property
    def is_transposed(self) -> bool:
        above = self.name.superscript
        return above is not None and (is_transposition(above) or spelled(above.items) == "T")

    @property
    def is_summed(self) -> bool:
        return any(binder.sign.symbol in SUMS for binder in self.binders)

    @property
    def is_function(self) -> bool:
        return self.argument is not None or self.following.symbol == ":"

    @property
    def bare(self) -> Nodes:
        """Without a power at its end."""
        above = self.name.superscript
        return self.nodes[:-1] if above is not None and above == self.nodes[-1] else self.nodes

    @property
    def stem(self) -> str:
        return stem_of(self.name)

    @property
    def subscript(self) -> str:
        return spelled(self.name.subscript.items) if self.name.subscript else ""

    @property
    def is_free(self) -> bool:
        around = (*self.binders, *filter(None, [self.limit_of]))
        return all(self.stem not in binder.possible for binder in around)

    @property
    def is_letter(self) -> bool:
        return all(node.kind not in ("word", "run") for node in descendants(self.nodes[:1]))


@dataclass
class Inventory:
    mentions: list[Mention] = field(default_factory=list)
    binders: list[Binder] = field(default_factory=list)
    # Whether only the names are wanted. What a binder binds is found from those after it.
    names_only: bool = False

    def under(self, binder: Binder) -> list[Mention]:
        return [mention for mention in self.mentions if binder in mention.binders]

    def free(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.is_free]


def stem_of(name: Name) -> str:
    """With its accents, stars and primes. A bold letter is often typed plain too."""
    return name.base.replace("_bf", "").replace("_vec", "") + name.marks


def letter_of(stem: str) -> str:
    return stem.partition("_")[0]


def has_unknown_command(nodes: Nodes) -> bool:
    symbols = {node.symbol for node in descendants(nodes)} - _FAMILIAR - _HARMLESS
    return any(len(symbol) > 2 or symbol[1:].isalpha() for symbol in symbols)


def may_hide_names(nodes: Nodes) -> bool:
    """Whether there are dots, words or unknown commands, behind which any name may stand."""
    return any(
        node.kind in ("text", "fault", "run")
        or (len(node.symbol) > 2 and node.symbol not in _FAMILIAR)
        or (node.is_bracket and spelled(node.items) in (r"\cdot", "", "*"))
        for node in descendants(nodes)
    )


class _Within(NamedTuple):
    binders: tuple[Binder, ...] = ()
    host: Name | None = None
    limit_of: Binder | None = None
    is_script: bool = False


def inventory(nodes: Nodes) -> Inventory:
    found = Inventory()
    _walk(nodes, found, _Within())
    return found


def _walk(nodes: Nodes, found: Inventory, within: _Within) -> None:
    cursor = Cursor(nodes, nodes[0]) if nodes else None
    while cursor is not None and not cursor.done:
        start = cursor.index
        if name := take_name(cursor):
            found.mentions.append(Mention(name, cursor.since(start), cursor.next, *within))
            below = name.subscript.items if name.subscript else ()
            if has(below, {r"\in", "="}) and not found.names_only:
                # An operator of the paper's own, as in `GM_{v \in S}`.
                bound = _bound(name.place, below, cursor.rest)
                binder = Binder(name.place, below, (), cursor.rest, cursor.since(start), *bound)
                within = within._replace(binders=(*within.binders, binder))
            _walk_scripts(name, found, within._replace(is_script=True))
        elif (node := cursor.take()).symbol in _BINDING and not found.names_only:
            below, above = (script.items if script else () for script in cursor.scripts())
            bound = _bound(node, below, cursor.rest)
            binder = Binder(node, below, above, cursor.rest, cursor.since(start), *bound)
            found.binders.append(binder)
            for script in (below, above):
                _walk(script, found, within._replace(limit_of=binder, is_script=True))
            within = within._replace(binders=(*within.binders, binder))
        elif node.kind == "command":
            for part in node.items:
                _walk(part.items, found, within)
        elif node.kind == "group" and not found.names_only and (over := _ranging(node, cursor)):
            whole = [node, *filter(None, cursor.scripts())]
            binder = Binder(node, over, (), node.items, whole, *_bound(node, over, node.items))
            inside = within._replace(binders=(*within.binders, binder))
            _walk(node.items, found, inside)
            _walk(whole[1:], found, inside)
        elif node.items:
            _walk(
                node.items,
                found,
                within._replace(is_script=True) if node.kind == "script" else within,
            )


def _ranging(group: Node, cursor: Cursor) -> Nodes:
    """What a family `(u_i)_{i=1}^n` or a set `\\{i \\in S : ...\\}` ranges over."""
    scripts = (cursor.next, cursor.peek(1)) if cursor.next.kind == "script" else ()
    below = next((s.items for s in scripts if s.kind == "script" and s.text == "_"), ())
    if has(below, known.ALL_RELATIONS):
        return below
    head, *rest = split(group.items, _SUCH_THAT)[0]
    if not rest or group.text != r"\{":
        return ()
    return rest[0] if not has(head, {r"\in"}) and not _listed(head) else head


def _walk_scripts(name: Name, found: Inventory, within: _Within) -> None:
    for part in filter(None, (name.inner, name)):
        _walk(part.subscript.items if part.subscript else (), found, within._replace(host=name))
    above = name.superscript.items if name.superscript else ()
    _walk(above, found, within._replace(host=name) if _is_label(above) else within)


def _is_label(superscript: Nodes) -> bool:
    """The `(i)` of `x^{(i)}`."""
    return (
        bool(superscript) and superscript[0].text == "(" and len(list(descendants(superscript))) < 4
    )


def _mentions(nodes: Nodes) -> list[Mention]:
    found = Inventory(names_only=True)
    _walk(nodes, found, _Within())
    return found.mentions


def _stems(nodes: Nodes) -> frozenset[str]:
    return frozenset(mention.stem for mention in _mentions(nodes))


def _bound(sign: Node, below: Nodes, body: Nodes) -> tuple[tuple[str, ...], frozenset[str]]:
    if sign.symbol in _INTEGRALS:
        return (), frozenset(_differentials(body)) or _stems(body)
    if not _stems(below):
        after = _mentions(body) if sign.symbol in known.BIG_OPERATORS else []
        return (), frozenset(mention.stem for mention in after if not mention.subscript)
    head = split(below, _SUCH_THAT)[0][0]
    sides, relations = split(head, known.ALL_RELATIONS)
    signs = [relation.symbol for relation in relations]
    if signs == [r"\sim"] and sign.symbol in SUMS and _listed(sides[1]):
        # It may run over the edges of a graph, and so over both their ends.
        return _listed(sides[0]), _stems(head)
    if not signs or signs in (["="], [r"\in"], [r"\sim"], [r"\subseteq"], [r"\subset"], [r"\to"]):
        return _listed(sides[0]), _stems(sides[0])
    if len(signs) == 2 and set(signs) <= set(_ORDERS) and len(_listed(sides[1])) == 1:
        return _listed(sides[1]), _stems(head)
    numbered = len(signs) == 1 and signs[0] in _ORDERS and not _stems(sides[1])
    return _listed(sides[0]) if numbered else (), _stems(head)


def _listed(nodes: Nodes) -> tuple[str, ...]:
    """The names in `i, j` or `(i, j)`, if none has a script."""
    nodes = nodes[0].items if len(nodes) == 1 and nodes[0].is_bracket else nodes
    names = []
    for piece in split(nodes, {","})[0]:
        cursor = (
            Cursor(piece, piece[0]) if piece and piece[0].kind in ("letter", "accent") else None
        )
        name = take_name(cursor) if cursor else None
        if not cursor or not name or not cursor.done or name.subscript or name.superscript:
            return ()
        names.append(stem_of(name))
    return tuple(names)


def _differentials(body: Nodes) -> Iterator[str]:
    """Whatever follows a `d`, with its argument: x in `dx`, and in `dP(x)`."""
    rows = [body, *(node.items for node in descendants(body) if node.items)]
    for row in rows:
        for index, node in enumerate(row):
            if node.text == "d" and node.kind in ("letter", "word"):
                yield from _stems(row[index + 1 : index + 4])
