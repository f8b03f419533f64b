"""The steps of a display: each relation with its two sides, its conditions and its reason."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from lemmacheck.sources.tex.items import CHAINING, Item, items_of
from lemmacheck.sources.tex.rows import DOUBT, Chain, Row
from lemmacheck.sources.tex.statements import Statement, statements_of
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.cleaning import clean
from lemmacheck.syntax.latex.nodes import Node, Nodes, descendants, has, spelled
from lemmacheck.syntax.latex.spelling import letters
from lemmacheck.syntax.latex.tokens import placed
from lemmacheck.terms.errors import InputError

_OBJECTIVE = re.compile(r"(?:arg ?)?m(?:in|ax)(?:imi[sz]e)?|arg|find")
_SUBJECT_TO = re.compile(r"\W*(?:subject\W+to|s\. ?t\b)", re.IGNORECASE)
_GROUNDS = re.compile(r"(?:[sS]ince|[aA]s|[bB]ecause)(?:[ ,]*(?:and )?\$[^$]+\$)+[ .]*")


@dataclass(frozen=True)
class Link:
    """For an arrow, the sides are propositions."""

    relation: Node
    left: Nodes
    right: Nodes
    first: bool
    conditions: tuple[Nodes, ...]
    qualified: bool
    fault: str
    reason: str = ""
    labels: tuple[str, ...] = ()
    # The formulas in its reason, or in a condition that was not read.
    remarks: tuple[Nodes, ...] = ()
    # Whether it is drawn from the formulas before it, by an arrow or by a word such as "so".
    follows: bool = False
    # Whether it is a constraint or a condition that belongs to no claim.
    assumed: bool = False

    @property
    def span(self) -> tuple[int, int]:
        """The positions of its first and its last symbol."""
        places = [node.position for node in descendants((*self.left, self.relation, *self.right))]
        return min(places), max(places)

    @property
    def source(self) -> str:
        nodes = (*self.left, self.relation, *self.right)
        return spelled([node for node in nodes if node.symbol not in known.LAYOUT])


def links_of(nodes: Nodes, environment: str) -> list[Link]:
    """Every relation of the display is a link, or is in the conditions or the reason of one."""
    items = items_of(nodes)
    reasons: dict[int, list[str]] = defaultdict(list)
    labels: dict[int, list[str]] = defaultdict(list)
    for item in items:
        if item.node.kind in ("tag", "label"):
            (reasons if item.node.kind == "tag" else labels)[item.row].append(item.node.text)
    chains: list[Chain] = []
    role, linked = "claim", ""
    found = statements_of(items, environment)
    constrained = bool(found) and _is_objective(found[0])
    for number, group in groupby(found, lambda statement: statement.items[0].row):
        statements = list(group)
        row = Row(chains, role)
        row.linked = linked
        row.read(statements)
        linked = row.linked
        for reason in reasons[number]:
            row.qualified |= reason.strip("( ").lower().split(" ")[0] in known.CONDITION_WORDS
        chains += row.close(number)
        reasons[number] += row.reasons
        for chain in chains[-1:]:
            place = statements[0].items[0].node.position
            chain.remarks += [
                (number, nodes) for r in reasons[number] for nodes in _grounds(r, place)
            ]
        role = row.role if statements[-1].words and row.role == "condition" else "claim"
        constrained |= bool(_SUBJECT_TO.match(statements[0].words))
        role = "reason" if constrained else role
    _share_range(chains)
    one_number = environment in ("equation", "multline", r"\[", "$")
    links = []
    for count, chain in enumerate(chains):
        for link, rows in _links(chain, follows=count > 0):
            names = (
                name for row, given in labels.items() if one_number or row in rows for name in given
            )
            said = (
                link.relation.mark,
                *(reason for row in rows for reason in reasons.get(row, ())),
            )
            links.append(replace(link, labels=tuple(names), reason="; ".join(filter(None, said))))
    links += _unheard([item for statement in found for item in statement.items], links)
    order = {id(item.node): index for index, item in enumerate(items)}
    return sorted(links, key=lambda link: order[id(link.relation)])


def _share_range(chains: list[Chain]) -> None:
    """A range that stands once, at either end of a display, is of each row that has its index."""
    ranged = [chain for chain in chains if chain.conditions]
    if len(ranged) != 1 or ranged[0] not in (chains[0], chains[-1]):
        return
    for chain in (chain for chain in chains if chain is not ranged[0]):
        scripts = (n.items for n in descendants(chain.statement.nodes) if n.text == "_")
        indices = {name for below in scripts if not has(below, {"="}) for name in letters(below)}
        indices &= known.RANGE_LETTERS
        chain.conditions += [
            (row, c) for row, c in ranged[0].conditions if indices & letters(c[:1])
        ]


def _is_objective(first: Statement) -> bool:
    """The rows under `\\max ...` are its constraints, with or without an "s.t."."""
    opening = first.items[0].node.text.strip("\\ .:~\u00a0").lower()
    return bool(_OBJECTIVE.fullmatch(opening)) and not first.relations


def _grounds(reason: str, position: int) -> list[Nodes]:
    """The formulas of a tag or a note that has nothing else to say: `(since $x > 0$)`."""
    if not _GROUNDS.fullmatch(reason):
        return []
    try:
        found = [clean(placed(formula, position)) for formula in reason.split("$")[1::2]]
    except InputError:
        return []
    return [nodes for nodes in found if has(nodes, known.ALL_RELATIONS)]


def _unheard(items: list[Item], links: list[Link]) -> list[Link]:
    """A row for each relation that no step has accounted for, whatever went before."""
    parts = (
        part
        for link in links
        for part in ([link.relation], link.left, link.right, *link.conditions, *link.remarks)
    )
    heard = {node.position for part in parts for node in part}
    lost = [i for i in items if i.symbol in known.ALL_RELATIONS and i.node.position not in heard]
    cause = "it is a constraint or a remark that belongs to no step"
    if not heard and not lost and items and not items[0].outer and items[0].node.text != r"\{":
        lost = [item for item in items if item.node.symbol in CHAINING][:1]
        cause = "it stands inside brackets"
    return [Link(item.node, (), (), True, (), False, cause, assumed=True) for item in lost]


def _cut(items: list[Item], symbols: frozenset[str]) -> tuple[list[list[Item]], list[Item]]:
    sides: list[list[Item]] = [[]]
    relations = []
    for item in items:
        if item.symbol in symbols:
            relations.append(item)
            sides.append([])
        else:
            sides[-1].append(item)
    return sides, relations


def _links(chain: Chain, follows: bool) -> list[tuple[Link, range]]:
    """Each step of a chain, with the rows that it stands on."""
    items = chain.statement.items
    clauses, arrows = _cut(items, known.ARROWS)
    if not arrows:
        return _steps(chain, items, CHAINING)
    related = any(item.symbol in CHAINING for item in clauses[0])
    forward = all(arrow.symbol == r"\implies" for arrow in arrows)
    worked = [len({i.row for i in clause if i.symbol in CHAINING}) > 1 for clause in clauses]
    broken = any(a and b and a[-1].row < b[0].row for a, b in pairwise(clauses))
    if forward and (broken or any(worked) or not related) and all(map(_is_one_chain, clauses[1:])):
        # Down the page, an arrow says "therefore", and each formula is a claim.
        drawn = replace(chain, follows=True)
        steps = _steps(chain, clauses[0], CHAINING) if _is_one_chain(clauses[0]) else []
        if clauses[0] and not steps:
            drawn = replace(drawn, qualified=[items[0].row])
        steps += [step for clause in clauses[1:] for step in _steps(drawn, clause, CHAINING)]
        return steps
    # An equivalence may be of formulas that are not claimed, and may draw on those before.
    doubted = replace(chain, qualified=[items[0].row])
    steps = [
        step
        for clause, long in zip(clauses, worked, strict=True)
        if long or (not related and clause is clauses[1])
        for step in _steps(doubted, clause, CHAINING)
    ]
    if not related:
        return steps + _steps(doubted, items[len(clauses[0]) + 1 :], known.ARROWS)
    return steps + _steps(doubted if follows else chain, items, known.ARROWS)


def _is_one_chain(clause: list[Item]) -> bool:
    symbols = {item.symbol for item in clause}
    return "," not in symbols and not symbols.isdisjoint(CHAINING)


def _steps(chain: Chain, items: list[Item], symbols: frozenset[str]) -> list[tuple[Link, range]]:
    sides, relations = _cut(items, symbols)
    steps = []
    for index, relation in enumerate(relations):
        left, right = sides[index : index + 2]
        first_row = left[0].row if index == 0 and left else relation.row
        rows = range(first_row, (right[-1] if right else relation).row + 1)
        link = Link(
            relation.node,
            [item.node for item in left],
            [item.node for item in right],
            first=index == 0,
            conditions=tuple(nodes for row, nodes in chain.conditions if chain.reaches(row, rows)),
            qualified=any(chain.reaches(row, rows) for row in chain.qualified),
            fault=chain.fault or _fault(chain.statement, sides, relations, index),
            remarks=tuple(nodes for row, nodes in chain.remarks if row in rows),
            follows=chain.follows,
        )
        steps.append((link, rows))
    return steps


def _fault(statement: Statement, sides: list[list[Item]], relations: list[Item], index: int) -> str:
    left, right = sides[index : index + 2]
    if not left or not right:
        return f"its {'right' if left else 'left'} side is not in this display"
    if any(item is doubt for doubt in statement.doubts for item in (*left, *right)):
        return DOUBT
    if any(left[-1] is last for last in statement.elisions):
        return "the rows before it are left out"
    after_member = index > 0 and relations[index - 1].symbol in (r"\in", r"\notin", r"\sim")
    if after_member and relations[index].symbol in known.RELATIONS:
        return "its left side is a set or a distribution"
    if any(_may_be_and(sides, relations, side) for side in (index, index + 1)):
        return r"ambiguous: \wedge or \vee may join two relations or two numbers; add brackets"
    return ""


def _may_be_and(sides: list[list[Item]], relations: list[Item], index: int) -> bool:
    between = 0 < index < len(relations) and relations[index - 1].row == relations[index].row
    lattice = any(item.symbol in (r"\wedge", r"\vee") for item in sides[index])
    return between and lattice and relations[index].symbol not in known.ARROWS
