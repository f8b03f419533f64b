"""Sorts the formulas on one row of a display into claims, their conditions and their reasons."""

import re
from dataclasses import dataclass, field, replace

from lemmacheck.sources.tex.items import CHAINING, Item, items_of
from lemmacheck.sources.tex.statements import Statement, is_remark
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Node, Nodes, descendants, has, spelled, split
from lemmacheck.syntax.latex.ranges import name_list
from lemmacheck.syntax.latex.spelling import letters

_PLAIN_CONDITION = re.compile(
    r"\\forall|(?:and )?(?:if|when|whenever|where|with|given|assuming|provided(?: that)?|"
    r"[as][so] long as|for(?: all| any| every| each)?)"
)
_QUALIFYING = re.compile(
    r"w\.? ?h?\.? ?p\b|i\.o\b|a\.e\b|(?:otherwise|eventually|infinitely|on|in|under|once|"
    r"else|at|up to|[as][so] (?:long|soon) as|conditional(?:ly)?|conditioned|asymptotically|"
    r"approximately|almost everywhere|except|only|iff?|suppose|assume)\b"
)
_FOLLOWING = re.compile(
    r"(?:and )?(?:so(?: that)?|hence|thus|then|therefore|whence|consequently|i\.e|that is|"
    r"(?:which|this) (?:implies|gives|yields|means|shows)(?: that)?|giving|yielding|implying)"
)
_DENYING = re.compile(r"\b(?:not|never|false|fails?|cannot|impossible|contradiction|wrong)\b")
_CONGRUENT = re.compile(r"\bmod(?:ulo)?\b|\\[bp]?mod")
_EXISTENTIAL = re.compile(r"\\exists|for some|there (?:is|exists?)|or$")
DOUBT = "a gap beside this formula may end it or stand in a product; write , or \\cdot there"


@dataclass
class Chain:
    """Formulas that are claimed, with what the display says of when they hold."""

    statement: Statement
    # Each with the row that it stands on.
    conditions: list[tuple[int, Nodes]] = field(default_factory=list)
    # The rows that have a condition that we cannot read.
    qualified: list[int] = field(default_factory=list)
    fault: str = ""
    # The formulas among its reasons and the words that were not read, each with its row.
    remarks: list[tuple[int, Nodes]] = field(default_factory=list)
    follows: bool = False

    def reaches(self, row: int, rows: range) -> bool:
        """A condition at either end is said of the whole chain; any other, of its own step."""
        items = self.statement.items
        return row in rows or not items[0].row < row < items[-1].row


def _is_simple(statement: Statement) -> bool:
    """`x > 0`, `0 < x < 1`, `x \\in S`, `i = 1` or a bare name: what a condition looks like."""
    sides, relations = split(statement.nodes, CHAINING)
    if ":=" in (item.symbol for item in statement.relations):
        return False
    if has(relations, (r"\in",)) or has(statement.nodes, (r"\dots",)):
        return len(statement.nodes) < 20 and (not relations or bool(name_list(sides[0])))
    named = [side for side in sides if letters(side)]
    return len(named) <= 1 and all(name_list(side) for side in named)


def _is_range(statement: Statement) -> bool:
    """Also `i < k` and `s \\ne t - 1`, which have nothing but counters."""
    signs, names = {item.symbol for item in statement.relations}, letters(statement.nodes)
    is_bare = not any(node.items for node in statement.nodes) and "=" not in signs
    counts = bool(signs) and is_bare and names <= known.RANGE_LETTERS and bool(names & set("ijst"))
    return counts or _is_simple(statement)


def _bounds_a_place(statement: Statement, claim: Statement) -> bool:
    """`h > p` after a formula about `f(h)` or `a_h`."""
    sides, relations = split(statement.nodes, CHAINING)
    places = (node.items for node in descendants(claim.nodes) if node.text == "_")
    spelt = spelled(claim.nodes)
    taken = {spelled(side) for side in sides if f"( {spelled(side)} )" in spelt}
    taken |= {spelled(side) for side in sides} & set(map(spelled, places))
    is_bare = not any(node.items for node in statement.nodes) and len(statement.nodes) <= 7
    return is_bare and bool(taken and relations) and not has(relations, ("=", ":="))


def _is_bound(statement: Statement) -> bool:
    return _is_simple(statement) and any(item.symbol != "=" for item in statement.relations)


def _joined(statements: list[Statement]) -> list[Item]:
    items: list[Item] = []
    for statement in statements:
        first = statement.items[0]
        if items:
            items.append(replace(first, node=Node("symbol", ",", first.node.position), outer=True))
        items += statement.items
    return items


def _conditions(statements: list[Statement]) -> list[Nodes]:
    """One list of nodes for each relation. `i = 1, \\dots, n` becomes a membership."""
    groups: list[list[Statement]] = [[]]
    for statement in statements:
        complete = any(part.relations for part in groups[-1])
        goes_on = not statement.relations and not name_list(statement.nodes)
        listing = complete and any(has(part.nodes, (r"\dots",)) for part in groups[-1][-1:])
        if complete and not goes_on and not listing:
            groups.append([])
        groups[-1].append(statement)
    conditions: list[Nodes] = []
    for group in groups:
        nodes = [item.node for item in _joined(group)]
        sides, relations = split(nodes, CHAINING)
        if len(group) > 1 and spelled(relations) == "=" and has(nodes, (r"\dots",)):
            member, opening, closing = (
                replace(relations[0], text=t) for t in (r"\in", r"\{", r"\}")
            )
            nodes = [*sides[0], member, opening, *sides[1], closing]
        if nodes and not name_list(nodes):
            conditions.append(nodes)
    return conditions


class Row:
    """Sorts the statements that start on one row into claims, conditions and reasons."""

    def __init__(self, earlier: list[Chain], role: str) -> None:
        self.earlier = earlier
        self.role = role
        self.chains: list[Chain] = []
        self.conditions: list[Statement] = []
        self.reasons: list[str] = []
        self.qualified = False
        self.fault = ""
        self.remarks: list[Statement] = []
        # The word that links the next formula to the one before, and so makes it a claim.
        self.linked = ""

    def hear(self, words: str) -> None:
        said = " ".join(words.lower().strip(" ,.:").split()) or "and"
        first = said.strip("(").split(" ")[0].strip(",")
        if said in known.LINK_WORDS or _FOLLOWING.fullmatch(said):
            # After `for x > 0 and` comes one more condition.
            self.role = "condition" if said == "and" and self.conditions else self.role
            self.role, self.linked = self.role if said == "and" else "claim", said
        elif _CONGRUENT.search(said):
            self.role, self.fault = "reason", "a congruence is not read"
        elif _DENYING.search(said) and first not in (*known.REASON_WORDS, *known.CONDITION_WORDS):
            self.role, self.fault = "reason", f"the words {words.strip()[:40]!r} may deny it"
        elif _PLAIN_CONDITION.fullmatch(said):
            self.role = "condition"
        elif said == "or" and self.role == "reason":
            self.qualified = True
        elif _EXISTENTIAL.match(said):
            self.fault = "it is one of several alternatives, or is claimed only for some value"
        else:
            self.qualified |= first in known.CONDITION_WORDS or bool(
                _QUALIFYING.match(said.strip("("))
            )
            # Of other words, only a reason or a name is sure to leave the claim as it is.
            named = not words.strip(" ,.:")[:1].islower()
            self.qualified |= not named and first not in known.REASON_WORDS
            leading = (
                not self.chains and not self.earlier and first not in ("s.t", "subject", "such")
            )
            self.role = self.role if leading or said.startswith("(") else "reason"
            self.reasons.append(words.strip("() "))

    def read(self, statements: list[Statement]) -> None:
        for index, statement in enumerate(statements):
            if statement.words:
                self.hear(statement.words)
                continue
            if self.role == "condition" and not (self.chains or self.remarks) and self.conditions:
                # A row that starts with its conditions ends with its claim.
                is_last = all(later.words for later in statements[index + 1 :])
                if is_last or not (_is_simple(statement) or "words" in statement.before):
                    self.role = "claim" if statement.relations else self.role
            self._place(statement, statements[index - 1] if index else None)
        # A name with no relation after it starts no condition.
        last = statements[-1]
        named = not last.words and last.before <= known.PUNCTUATION and name_list(last.nodes)
        if named and self.chains and self.role == "claim" and not self.conditions:
            self.chains[-1].fault = "its right side is a list"

    def _place(self, statement: Statement, previous: Statement | None) -> None:
        relations = statement.relations
        linked, self.linked = self.linked, ""
        trailing = "\\\\" not in statement.before and self._follows_claim and not linked
        aside = _in_brackets(statement)
        if not relations and _CONGRUENT.search(spelled(statement.nodes)):
            self.fault = "a congruence is not read"
        elif self.role == "condition":
            self.conditions.append(statement)
        elif aside is not None and self.role == "claim" and (self.chains or self.earlier):
            (self.conditions if _is_simple(aside) else self.remarks).append(aside)
        elif self.role == "reason" or (not relations and is_remark(statement)):
            said = spelled(statement.nodes).strip("() ")
            self.reasons.append(said)
            self.qualified |= said.lower().partition(" ")[0] in known.CONDITION_WORDS
            self.remarks += [statement] if relations else []
            self.qualified |= any(item.symbol == r"\to" for item in relations)
        elif self.chains and previous is self.chains[-1].statement and _is_listed(statement):
            self.chains[-1].fault = "its right side is a list"
        elif trailing and relations and _in_reason_column(statement):
            self.reasons.append(spelled(statement.nodes))
            self.remarks.append(statement)
        elif trailing and self._is_condition(statement) and not _has_arrow(statement):
            self.conditions.append(statement)
        elif not relations:
            self.qualified |= any(node.symbol in CHAINING for node in statement.nodes)
            goes_on = statement.before <= known.LAYOUT or statement.items[0].symbol in known.INFIXES
            if self.chains and goes_on and not self.qualified:
                self.chains[-1].fault = DOUBT
            self.qualified |= bool(self.chains) and not name_list(statement.nodes)
        else:
            self.chains.append(Chain(statement, follows=bool(_FOLLOWING.fullmatch(linked))))
            if previous and not previous.words and previous not in self.conditions:
                self._check_list(previous, statement)

    def _is_condition(self, statement: Statement) -> bool:
        return _is_range(statement) or any(
            _bounds_a_place(statement, chain.statement) for chain in self.chains
        )

    def _check_list(self, previous: Statement, statement: Statement) -> None:
        """`a, b > 0` and `0 < a, b < 1` are not what their pieces say."""
        if statement.before == {","} and not previous.relations:
            self.chains[-1].fault = "its left side is a list"
        elif statement.before == {","} and all(map(_is_bound, (previous, statement))):
            for chain in self.chains[-2:]:
                chain.fault = "ambiguous: the bounds may apply to both names or to one each"

    @property
    def _follows_claim(self) -> bool:
        chains = self.chains or self.earlier[-1:]
        return bool(chains) and not _is_simple(chains[-1].statement)

    def _stands_last(self, statement: Statement) -> bool:
        return statement.nodes[0].position >= self.chains[-1].statement.nodes[0].position

    def close(self, row: int) -> list[Chain]:
        if len(self.chains) > 1 and any(_has_arrow(chain.statement) for chain in self.chains):
            # In `a > 0, b > 0 \implies ab > 0` the commas bind more tightly than the arrow.
            items = _joined([chain.statement for chain in self.chains])
            self.chains = [Chain(Statement(items, frozenset()))]
        named = self.conditions and not self.conditions[-1].relations
        is_trailing = named and self.chains and self._stands_last(self.conditions[-1])
        if is_trailing and self.role == "claim" and not _conditions(self.conditions):
            self.chains[-1].fault = "its right side is a list"
        for chain in self.chains or self.earlier[-1:]:
            chain.remarks += [(row, part.nodes) for part in self.remarks]
            chain.conditions += [(row, nodes) for nodes in _conditions(self.conditions)]
            chain.qualified += [row] * self.qualified
            chain.fault = chain.fault or self.fault
        return self.chains


def _in_brackets(statement: Statement) -> Statement | None:
    """The relation in `(x > 0)`."""
    first, *inner = statement.items
    if first.node.symbol != "(" or any(item.outer for item in inner) or len(inner) < 2:
        return None
    items = items_of([item.node for item in inner[:-1]])
    bare = Statement(items, statement.before)
    return bare if bare.relations and not is_remark(statement) else None


def _is_listed(statement: Statement) -> bool:
    """The -1 of `x = 1, -1`. A bare name may start a condition, as in `x, y > 0`."""
    related = any(node.symbol in CHAINING for node in statement.nodes)
    return statement.before == {","} and not related and not name_list(statement.nodes)


def _has_arrow(statement: Statement) -> bool:
    return any(item.symbol in known.ARROWS for item in statement.items)


def _in_reason_column(statement: Statement) -> bool:
    """A formula after `&&` that is not aligned on its own relation explains the one before."""
    columns = {item.column for item in statement.items}
    counting = any(item.symbol in ("=", r"\in") for item in statement.items) and _is_simple(
        statement
    )
    return "&" in statement.before and len(columns) == 1 and min(columns) >= 2 and not counting
