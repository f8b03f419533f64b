"""The parts of an exercise or a list of examples. What one supposes may not be said of the next."""

import re
from dataclasses import dataclass

from lemmacheck.sources.tex.blocks import Block, Blocks
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.terms.declarations import sort_declared
from lemmacheck.terms.tree import TRUE

_MARK = re.compile(r"(?:part )?\(?(?:(?P<letter>[a-h])|[ivx]+|\d)(?:\)|\W*$|[:.] )")
_TASK = re.compile(
    r"(?:^|[,:)] |and )(?:show|prove|verify|deduce|compute|calculate|find|determine|derive|give"
    r"|explain|evaluate|what|how)\b"
)


@dataclass(eq=False)
class _Part:
    block: Block
    # How many environments are open round it. What marks it: an item, or a letter or a numeral.
    depth: int
    style: str
    # Its place among its siblings, the first serial in it, and how many steps came before it.
    place: int
    start: int
    steps: int
    # Whether it is more than a step of a proof.
    is_apart: bool
    # Whether it is one of the cases that a task lists.
    is_case: bool
    has_task: bool = False


class Parts:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self._open: list[_Part] = []
        self._sets_cases = False
        # What each part of an exercise has supposed, for the same part of its solution.
        self._posed: dict[tuple[Block, int], list[Fact]] = {}

    def item(self, depth: int, label: str) -> None:
        self._start(depth, "item", is_lettered=bool(re.fullmatch(r"\W*[a-h]\W*", label)))

    def sentence(self, text: str, depth: int, is_question: bool = False) -> None:
        if mark := _MARK.match(text):
            self._start(depth, "letter" if mark["letter"] else "numeral", bool(mark["letter"]))
        self._sets_cases = text.endswith(":") and bool(_TASK.match(text))
        for part in self._open[-1:]:
            # In an exercise, whatever comes after the hypotheses is a task.
            goes_on = len(self._blocks.ledger.serials) > part.start and "$" not in text
            is_exercise = self._blocks.in_topic or bool(part.block.kind)
            part.has_task |= is_question or bool(_TASK.search(text)) or (goes_on and is_exercise)

    def heading(self, title: str, level: int, depth: int) -> None:
        r"""In a list of parts, `\part` is an item."""
        if level == -1 and depth:
            self._start(depth, "item", is_lettered=True)
        elif _MARK.match(title):
            self.sentence(title, depth)
        elif level <= 2:
            self.leave(depth - 1)

    def leave(self, depth: int) -> None:
        """Ends those that lie in more environments."""
        while self._open and self._open[-1].depth > depth:
            self._close()

    def _start(self, depth: int, style: str, is_lettered: bool) -> None:
        top, place, is_case = self._blocks.top, 0, self._sets_cases
        while any((part.depth, part.style) == (depth, style) for part in self._open):
            last = self._close()
            place, is_case = last.place + 1, last.is_case
        is_apart = top.kind in ("", "remark") or top.is_solution
        is_apart |= top.kind == "proof" and is_lettered
        start = len(self._blocks.ledger.serials)
        part = _Part(top, depth, style, place, start, len(top.steps), is_apart, is_case)
        self._open.append(part)
        self._blocks.aside.difference_update(self._taken_up(part))

    def _taken_up(self, part: _Part) -> list[Fact]:
        statement = part.block.statement
        is_outermost = all(other is part or other.block is not part.block for other in self._open)
        return self._posed.get((statement, part.place), []) if statement and is_outermost else []

    def _close(self) -> _Part:
        part, blocks = self._open[-1], self._blocks
        blocks.aside.update(self._taken_up(part))
        self._open.pop()
        said = (f for f in blocks.ledger.since(part.start) if f.origin == "prose")
        own = [fact for fact in said if blocks.homes.get(fact) is part.block]
        # A list of mere assumptions is laid down as a whole.
        concludes = len(part.block.steps) > part.steps or any(f.kind == "claim" for f in own)
        is_whole = concludes or part.has_task or part.is_case
        if part.is_apart and is_whole and any(map(_is_supposed, own)):
            blocks.retire(filter(_is_independence, own))
            own = [fact for fact in own if fact.kind == "claim" or _is_supposed(fact)]
            blocks.aside.update(own)
            self._posed[part.block, part.place] = own
        return part


def _is_independence(fact: Fact) -> bool:
    """That is a sort, which no proof lists."""
    return bool(fact.term and fact.is_declaration and sort_declared(fact.term).independent)


def _is_supposed(fact: Fact) -> bool:
    """A name for a formula is as good in the next part, unlike a value."""
    if fact.term is None or fact.term is TRUE or fact.kind == "claim":
        return False
    if fact.is_declaration:
        return _is_independence(fact)
    return not fact.abbreviates or (fact.keys <= fact.names and not fact.general)
