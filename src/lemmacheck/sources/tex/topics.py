"""The exercises, examples and cases of the running text, whose names mean nothing outside them."""

import re
from dataclasses import dataclass

from lemmacheck.sources.tex.blocks import Block, Blocks
from lemmacheck.sources.tex.events import STATEMENTS, Begin

# Each lies within those of a lower rank. A heading has its level for a rank.
_EXERCISE, _ITEM, _TYPED_OUT, _EXAMPLE = 6, 7, 8, 9
_TASK = r"(?:exercise|problem|question|task|q)"
_NUMBERED = re.compile(rf"\W*{_TASK}\W*(?:\d[\d.]*\w?\W*(?:$|[:(\[])|$)")
_TITLED = re.compile(rf"\W*(?:{_TASK}|(?:counter-?)?example)s?\W*(?:\d|:|$)")
_NAMED = re.compile("exercise|problem|question", re.IGNORECASE)
_TYPED = re.compile(
    r"(?:(?P<proof>proof)|lemma|theorem|proposition|corollary|claim)"
    r" ?[\d.]*(?: ?\([^()]*\))? ?(?::|$)"
)
_ANSWER = re.compile(r"\W*(?:solution|answer|part\b|[a-z]\W*$|$)")
_ILLUSTRATING = re.compile(
    r"\W*(?:(?:counter-?)?example\W*(?:[\d.]*$|[\d.]*[:(])"
    r"|(?:for (?:example|instance)|as an? (?:\w+ )?example"
    r"|(?:more )?concretely|to illustrate(?: this)?),? "
    r"(?:let|take|consider|suppose|set|assume|with)\b)"
    r"|.*\b(?:consider|construct|give|take|illustrate .*(?:on|with|by)) (?:an?|the following) "
    r"(?:\w+ )?example\W*$"
)
_A_CASE = re.compile(r"(?!step|part|claim|assum|defin|nota)(?:no|[a-z-]{3,})(?: [a-z-]+){0,3}\W*")
_SHEET = re.compile(
    r"homework|assignment\W*\d|problem set|exercise sheet|midterm|\b(?:exam|pset|hw ?\d*)\b"
)
# A sheet of exercises says what it is within so many sentences and headings.
_OPENING = 12


@dataclass(frozen=True)
class _Topic:
    rank: int
    # How many facts the paper had before it.
    start: int


class Topics:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self._open: list[_Topic] = []
        self._phrases = 0
        self._case: tuple[Block, int] | None = None
        self._is_sheet = self._has_theory = False

    def heading(self, title: str, level: int) -> None:
        self._hear(title)
        if self._open and level > 1 and _ANSWER.match(title):
            return
        self._close(level)
        if level > 0 and (
            _TITLED.match(title)
            or title.startswith("case:")
            or (self._is_sheet and title.strip("0123456789. ") == "")
        ):
            self._start(level)

    def sentence(self, text: str) -> None:
        self._hear(text)
        if _NUMBERED.match(text) and not self._has_theory:
            self._start(_EXERCISE)
        elif typed := _TYPED.match(text):
            self._open_typed(is_proof=bool(typed["proof"]))
        elif text.isdigit():
            self.item(f"{text}.")
        elif _ILLUSTRATING.match(text) or text.startswith("case:"):
            self._start(_EXAMPLE)

    def _open_typed(self, is_proof: bool) -> None:
        """A lemma with no environment has its names until its proof, or the next lemma, ends."""
        if not (is_proof and self._open and self._open[-1].rank == _TYPED_OUT):
            self._start(_TYPED_OUT)

    def end_proof(self) -> None:
        if not self._blocks.top.kind:
            self._close(_TYPED_OUT)

    def title_item(self, text: str) -> None:
        """The first words of an item may name one case of several: "Poisson:", "No data."."""
        is_free = self._blocks.top.kind in ("", "proof", "remark")
        if is_free and _A_CASE.fullmatch(text):
            self._case = self._blocks.top, len(self._blocks.ledger.serials)

    def end_item(self) -> None:
        """The equations of a case end with it."""
        if self._case is not None:
            (block, start), serials = self._case, self._blocks.ledger.serials
            own = (fact for fact in block.own if serials[fact] >= start and fact.origin == "prose")
            self._blocks.retire(f for f in own if f.term is not None and f.term.op == "eq")
        self._case = None

    def item(self, number: str) -> None:
        """The parts of one exercise may be numbered too, and share its names."""
        is_outermost = all(topic.rank >= _ITEM for topic in self._open)
        if self._is_sheet and is_outermost and number.strip("().").isdigit():
            self._start(_ITEM)

    def begin(self, begin: Begin) -> None:
        """In a text with theorems, what follows an exercise is no part of it."""
        self._is_sheet |= begin.name == "questions"
        if begin.kind in (*STATEMENTS, "proof") and begin.title != "Solution":
            self._close(_EXAMPLE if begin.kind == "proof" else _TYPED_OUT)
        if not _NAMED.search(begin.title or begin.name) or begin.kind == "list":
            self._has_theory |= begin.kind in ("theorem", "definition") and not self._open
        elif not self._has_theory:
            self._start(_EXERCISE)

    def _hear(self, text: str) -> None:
        self._phrases += 1
        self._is_sheet |= self._phrases <= _OPENING and bool(_SHEET.search(text))

    def _start(self, rank: int) -> None:
        if not self._blocks.top.kind:
            self._close(rank)
            self._open.append(_Topic(rank, len(self._blocks.ledger.serials)))
            self._blocks.in_topic = True

    def _close(self, rank: int) -> None:
        while self._open and self._open[-1].rank >= rank:
            self._blocks.forget_since(self._open.pop().start)
        self._blocks.in_topic = bool(self._open)
