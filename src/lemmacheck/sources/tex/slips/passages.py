"""A chain of relations with its names, and the formulas that stand round it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from lemmacheck.sources.tex.events import Display, Inline
from lemmacheck.sources.tex.layout import Link
from lemmacheck.sources.tex.slips.mentions import Inventory, Mention, inventory
from lemmacheck.sources.tex.source import Source
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.brackets import nest
from lemmacheck.syntax.latex.cleaning import clean
from lemmacheck.syntax.latex.nodes import Nodes, spelled
from lemmacheck.terms.errors import InputError

Word = str | Mention


@dataclass(frozen=True)
class Flaw:
    """A mistake of form, on the side with the given index. Flaws with one `key` are one mistake."""

    side: int
    kind: str
    key: str
    evidence: str
    strength: float


def _paired(nodes: Nodes) -> Nodes:
    try:
        return nest(nodes)
    except InputError:
        return ()


def _words(nodes: Nodes, starts: dict[int, Mention]) -> Iterator[Word]:
    index = 0
    while index < len(nodes):
        node, mention = nodes[index], starts.get(id(nodes[index]))
        index += len(mention.nodes) if mention else 1
        if mention:
            yield mention
            yield from map(spelled, filter(None, [mention.nodes[len(mention.bare) :]]))
        elif node.symbol not in known.LAYOUT and node.kind not in ("tag", "label"):
            yield node.text
            yield from _words(node.items, starts)
            yield from filter(None, [node.closing])


class Formulas:
    """All the formulas of a paper, in order. Each is looked into only when it is asked for."""

    def __init__(self, events: Sequence[Inline | Display]) -> None:
        self.events = events
        self._numbers = {t.position: n for n, event in enumerate(events) for t in event.tokens}
        self._nodes: dict[int, Nodes] = {}
        self._paired: dict[int, Nodes] = {}
        self._words: dict[int, list[Word]] = {}
        self._inventories: dict[int, Inventory] = {}

    def number_at(self, position: int) -> int | None:
        return self._numbers.get(position)

    def nodes(self, number: int) -> Nodes:
        """Their brackets are not paired."""
        if number not in self._nodes:
            self._nodes[number] = ()
            with suppress(InputError):
                self._nodes[number] = clean(self.events[number].tokens)
        return self._nodes[number]

    def mentions(self, number: int) -> list[Mention]:
        if number not in self._inventories:
            self._inventories[number] = inventory(self.nodes(number))
        return self._inventories[number].mentions

    def paired(self, number: int) -> Nodes:
        """Empty if its brackets do not pair."""
        if number not in self._paired:
            self._paired[number] = _paired(self.nodes(number))
        return self._paired[number]

    def words(self, number: int) -> list[Word]:
        """As a row of symbols, in which a name with its subscript is one."""
        if number not in self._words:
            starts = {id(mention.nodes[0]): mention for mention in self.mentions(number)}
            self._words[number] = list(_words(self.nodes(number), starts))
        return self._words[number]

    def around(self, number: int, before: int, after: int) -> range:
        return range(max(number - before, 0), min(number + after + 1, len(self.events)))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for number in range(len(self.events)):
            for mention in self.mentions(number):
                for key in dict.fromkeys((mention.stem, spelling(mention), family(mention))):
                    places[key].append(number)
        return places

    def count(self, key: str, among: range) -> int:
        """How often a stem, a family or a spelling occurs."""
        places = self._places.get(key, [])
        return bisect_left(places, among.stop) - bisect_left(places, among.start)


def spelling(mention: Mention) -> str:
    return f"{mention.stem}[{mention.subscript}]"


def text_of(word: Word) -> str:
    return word if isinstance(word, str) else spelling(word)


def family(mention: Mention) -> str:
    """The same for all the entries of a sequence."""
    return f"{mention.stem}[{'.' * bool(mention.subscript)}]"


class Passage:
    """One chain in one display. A side whose brackets do not pair is empty."""

    def __init__(
        self, links: Sequence[Link], formulas: Formulas, number: int, source: Source
    ) -> None:
        self.links, self.formulas, self.number, self.source = links, formulas, number, source
        self.sides = [_paired(links[0].left), *(_paired(link.right) for link in links)]
        self.inventories = [inventory(side) for side in self.sides]

    @cached_property
    def qualified(self) -> frozenset[str]:
        """The names that the display speaks of beside the chain, as in `for all t`."""
        own = {m.nodes[0].position for found in self.inventories for m in found.mentions}
        everywhere = self.formulas.mentions(self.number)
        return frozenset(m.stem for m in everywhere if m.nodes[0].position not in own)

    @property
    def named_next(self) -> set[str]:
        """The letters of a name that stands alone right after it: "for any i", "where x_i is"."""
        following = self.formulas.around(self.number, -1, 1)
        return {
            m.stem
            for n in following
            if len(self.formulas.words(n)) == 1
            for m in self.formulas.mentions(n)
        }

    @property
    def ranged_before(self) -> set[str]:
        """The j of a `j \\in S` that comes just before it."""
        rows = map(self.formulas.words, self.formulas.around(self.number, 1, -1))
        ranged = (row[0] for row in rows if len(row) == 3 and row[1] == r"\in")
        return {word.stem for word in ranged if isinstance(word, Mention)}

    @property
    def is_arithmetic(self) -> bool:
        signs = {link.relation.text for link in self.links}
        return signs.isdisjoint(known.ARROWS | known.SET_RELATIONS)

    def mentions(self) -> Iterator[tuple[int, Mention]]:
        return ((side, m) for side, found in enumerate(self.inventories) for m in found.mentions)

    def count_here(self, key: str) -> int:
        return self.formulas.count(key, range(self.number, self.number + 1))

    def count_near(self, key: str, before: int, after: int) -> int:
        """In so many other formulas before and after."""
        near = self.formulas.around(self.number, before, after)
        return self.formulas.count(key, near) - self.count_here(key)

    def quote(self, nodes: Nodes) -> str:
        return self.source.quote(nodes)


def is_sandwich(links: Sequence[Link]) -> bool:
    """In `(1 - e) A <= B <= (1 + e) A`, the middle is meant to differ from both ends."""
    if len(links) != 2 or any(link.relation.text == "=" for link in links):
        return False
    ends = (inventory(_paired(side)).mentions for side in (links[0].left, links[1].right))
    first, last = ({spelling(mention) for mention in end} for end in ends)
    return first <= last or last <= first


def chains(links: Sequence[Link]) -> Iterator[list[Link]]:
    """The runs of links in which each starts from the end of the one before."""
    run: list[Link] = []
    for link in links:
        if run and not (link.left and run[-1].right and link.left[0] is run[-1].right[0]):
            yield run
            run = []
        run.append(link)
    if run:
        yield run
