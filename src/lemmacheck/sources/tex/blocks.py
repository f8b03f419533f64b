"""The statements, proofs and cases that are open, and how long the facts of each last."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import takewhile

from lemmacheck.sources.tex.events import STATEMENTS
from lemmacheck.sources.tex.facts import Fact, Offer
from lemmacheck.sources.tex.ledger import Ledger
from lemmacheck.terms.tree import TRUE, Term

_RECENT = 4


class Span(Enum):
    """Each ends no later than the next."""

    SENTENCE = 0  # and those after it that draw on it
    CASE = 1
    SECTION = 2
    BLOCK = 3


@dataclass(eq=False)
class Block:
    """The paper itself has the kind "". A statement is kept after its end, for its proof."""

    kind: str = ""
    facts: dict[Span, list[Fact]] = field(default_factory=lambda: {span: [] for span in Span})
    title: str = ""
    labels: list[str] = field(default_factory=list)
    # The numbers of its steps, and what they claim.
    steps: list[int] = field(default_factory=list)
    claims: list[Fact] = field(default_factory=list)
    recent: deque[Fact] = field(default_factory=lambda: deque(maxlen=_RECENT))
    # The conditions with which its cases were opened.
    cases: list[Fact] = field(default_factory=list)
    # The positions of the sentences that have opened a case, and whether a paragraph has ended.
    case_openings: set[int] = field(default_factory=set)
    at_a_break: bool = False
    # Whether the last sentence dismissed its case, which the next may still deny.
    case_is_over: bool = False
    # Whether its only formulas were a condition on a claim in words.
    has_afterthought: bool = False
    # The latest conditions on some names; those that took the place of another. And the cases
    # and claims that the sentence at hand may have left behind.
    last_conditions: dict[frozenset[str], list[Term | None]] = field(default_factory=dict)
    later_cases: list[Fact] = field(default_factory=list)
    doubted: list[Fact] = field(default_factory=list)
    # The serials of what its last sentence said, and the words in which that gave up exactness.
    last_said: range = range(0)
    hedge: str = ""
    # The words of the last case that it has opened without a formula.
    supposition: str = ""
    # Of a statement: what the running text was assuming for its section.
    standing: tuple[Fact, ...] = ()
    # Whether it has begun an induction.
    is_inductive: bool = False
    # Whether its paragraph has turned to a stationary point.
    at_a_point: bool = False
    # The labels that its text refers to, and those of its `use` comments.
    cited: dict[str, None] = field(default_factory=dict)
    uses: tuple[str, ...] = ()
    declared: bool = False
    # Why a counterexample in it may miss what the author means.
    reservation: str = ""
    on_event: bool = False
    # Whether its cases were opened in an item of a list, and so end with it.
    in_item: bool = False
    # How many lists are open in it.
    lists: int = 0
    # The serials of what the earlier items of its open list have said.
    earlier_items: range = range(0)

    # Of its last numbered part: the first serial in it, and whether it has come to a conclusion.
    part: int | None = None
    part_concludes: bool = False
    has_parts: bool = False

    # Of a statement: the hypotheses in force at all its claims, and the paper's facts round it.
    hypotheses: list[Fact] | None = None
    ambient: dict[Fact, None] = field(default_factory=dict)
    serial: int = 0
    # The hypotheses in words that the background of its claims lacks.
    provisos: list[Fact] = field(default_factory=list)
    # What it says to exist, which its proof may not assume.
    withheld: set[Fact] = field(default_factory=set)
    # The names that it says to exist, each with the first serial of the sentence that says so.
    witnesses: dict[str, int] = field(default_factory=dict)
    has_proof: bool = False
    # What its proof has shown, and the steps of that proof.
    shown: list[Offer] = field(default_factory=list)
    proof: list[int] = field(default_factory=list)

    # Of a proof: its statement, the facts that it takes from it, and the labels that it proves.
    statement: "Block | None" = None
    borrowed: list[Fact] = field(default_factory=list)
    about: tuple[str, ...] = ()
    is_solution: bool = False
    # Of a proof with no environment: the level of the headings that end it.
    level: int | None = None
    unseen: range = range(0)

    @property
    def is_statement(self) -> bool:
        return self.kind in STATEMENTS

    @property
    def own(self) -> list[Fact]:
        return [fact for facts in self.facts.values() for fact in facts]


class Blocks:
    def __init__(self) -> None:
        self.ledger = Ledger()
        self.open = [Block()]
        # The block of each fact, and those facts that last as long as the paper.
        self.homes: dict[Fact, Block] = {}
        self.lasting: set[Fact] = set()
        # Those that are said to hold throughout.
        self.everywhere: set[Fact] = set()
        # Those that would end with their section, were that not the set-up.
        self.brief: list[Fact] = []
        # What the sentence at hand is said of, in words: {"for": "for trees"}; and each fact.
        self.setting: dict[str, str] = {}
        self.settings: dict[Fact, dict[str, str]] = {}
        # What the running text assumes for one section.
        self.assumed: list[Fact] = []
        # The serials of those that may not be meant to hold, or no longer.
        self.unsure: set[int] = set()
        # Those that are only wanted, or belong to a part of an exercise that is over.
        self.aside: set[Fact] = set()
        self.supposed: dict[Fact, None] = {}
        self.section_start = 0
        self.in_topic = False
        # For each open box, whose comments end with it: the state before it.
        self.boxes: list[tuple[Block, int, bool, tuple[str, ...]]] = []
        self.assumptions: dict[str, Block] = {}
        # For each step of a proof, the steps of its statement.
        self.goals: dict[int, list[int]] = {}

    @property
    def top(self) -> Block:
        return self.open[-1]

    @property
    def in_proof(self) -> bool:
        kinds = (block.kind for block in reversed(self.open))
        return next((kind for kind in kinds if kind in ("proof", *STATEMENTS)), "") == "proof"

    def add(self, fact: Fact, span: Span, hiding: Iterable[Fact] = ()) -> None:
        self.top.facts[span].append(fact)
        self.homes[fact] = self.top
        if self.setting:
            self.settings[fact] = self.setting
        is_local = self.boxes if fact.origin == "annotated" else self.in_topic
        if span is Span.BLOCK and not self.top.kind and not is_local:
            self.lasting.add(fact)
        if fact.supposed:
            self.supposed[fact] = None
        self.ledger.add(fact, hiding)

    def retire(self, facts: Iterable[Fact]) -> None:
        for fact in list(facts):
            self.ledger.retire([fact])
            self.supposed.pop(fact, None)

    def end(self, span: Span) -> None:
        for shorter in Span:
            if shorter.value <= span.value:
                self.retire(reversed(self.top.facts[shorter]))
                self.top.facts[shorter] = []
        if span is not Span.SENTENCE:
            self.top.cases, self.top.at_a_point = [], False

    def end_part(self) -> None:
        """What a part of a theorem supposes for its own conclusion is not for the next one."""
        top = self.top
        if top.part is not None and (top.kind == "theorem" or (top.statement or top).has_parts):
            own = [fact for fact in top.own if self.ledger.serials[fact] >= top.part]
            if top.part_concludes or any(fact.kind == "claim" for fact in own):
                kept = ("claim",) if top.is_statement else ("claim", "definition")
                self.retire(f for f in own if f.origin == "prose" and f.kind not in kept)
                top.has_parts = True
        top.part, top.part_concludes = len(self.ledger.serials), False

    def forget_since(self, serial: int) -> None:
        """What the running text has said ends. What a definition or an assumption says stays."""
        paper = self.open[0]
        for facts in paper.facts.values():
            late = takewhile(lambda fact: self.ledger.serials[fact] >= serial, reversed(facts))
            self.retire(f for f in late if f.origin == "prose" and self.homes[f] is paper)

    def end_chapter(self, start: int) -> None:
        """Of its text and its algorithms, only sorts and what is said "throughout" go on."""
        paper, serials = self.open[0], self.ledger.serials
        late = (fact for fact in paper.own if serials[fact] >= start)
        own = (fact for fact in late if self.homes[fact].kind in ("", "algorithm", "float"))
        said = (f for f in own if f.origin == "prose" and f not in self.everywhere)
        self.retire(f for f in said if f.term not in (None, TRUE) and f.term.op != "declare")

    def enter(self, kind: str) -> Block:
        outer = self.top
        block = Block(kind, uses=outer.uses)
        block.unseen = self.ledger.unseen
        if not block.is_statement:
            block.declared = any(each.declared for each in self.open)
            block.on_event = outer.on_event
        block.reservation = outer.reservation
        self.assumed = list(filter(self.ledger.holds, self.assumed))
        block.standing = tuple(self.assumed)
        self.open.append(block)
        return block

    def enter_proof(self, statement: Block | None, about: tuple[str, ...]) -> Block:
        """The statement's hypotheses are in force again, with the facts that stood round it."""
        block = self.enter("proof")
        block.statement, block.about = statement, about
        if statement is None:
            return block
        block.declared |= statement.declared
        block.reservation = block.reservation or statement.reservation
        block.uses = tuple(dict.fromkeys((*block.uses, *statement.uses)))
        block.about += tuple(statement.labels)
        block.cited = dict(statement.cited)
        self.ledger.unseen = range(statement.serial, self.section_start)
        if statement.claims:
            # A name of the statement may have been defined anew since.
            keys = {key for fact in statement.claims for key in fact.keys}
            known = (f for key in sorted(keys) for f in self.ledger.about(key) if key in f.names)
            since = [f for f in known if self.ledger.serials[f] in self.ledger.unseen]
            block.borrowed.append(Fact(TRUE, statement.claims[0].place))
            self.ledger.add(block.borrowed[0], dict.fromkeys(since))
        for fact in [*statement.ambient, *(statement.hypotheses or ())]:
            if not self.ledger.holds(fact) and fact not in statement.withheld:
                again = replace(fact) if self.ledger.is_hidden(fact) else fact
                outdated = () if fact in statement.ambient else self.ledger.hid.get(fact, ())
                self.ledger.add(again, dict.fromkeys((*self._rivals(fact), *outdated)))
                block.borrowed.append(again)
        return block

    def leave(self) -> Block:
        block = self.top
        kept = [fact for fact in block.own if self.ledger.holds(fact)]
        self.end(Span.BLOCK)
        if block.statement:
            last = block.claims[::-1]
            block.statement.shown += [self.ledger.offer(fact) for fact in last]
            block.statement.proof += block.steps
            block.statement.has_proof = True
            self.goals |= dict.fromkeys(block.steps, block.statement.steps)
            block.statement.cited |= block.cited
        self.ledger.retire(reversed(block.borrowed))
        self.ledger.unseen = block.unseen
        self.open.pop()
        block.serial = len(self.ledger.serials)
        if block.hypotheses is None:
            block.hypotheses = [fact for fact in kept if fact.kind != "claim"]
        return block

    def note_claim(self, near: Iterable[Fact]) -> None:
        """A statement's proof gets what holds at all its claims, and word of what holds at some."""
        block = self.top
        outer = (fact for fact in near if self.homes.get(fact) is not block)
        block.ambient |= dict.fromkeys(fact for fact in outer if fact.kind != "claim")
        held = [fact for fact in block.own if fact.kind != "claim" and self.ledger.holds(fact)]
        before = held if block.hypotheses is None else block.hypotheses
        # A value for a name of an earlier claim picks one instance: "in particular, with p = 2".
        claimed = {key for claim in block.claims for key in claim.keys}
        new = [f for f in held if f.kind == "definition" and f.names.isdisjoint(claimed)]
        always = [f for f in held if f in before or f in new or f.origin == "annotated"]
        partial = (fact for fact in dict.fromkeys((*before, *held)) if fact not in always)
        block.hypotheses = always + [Fact(None, f.place, names=f.keys) for f in partial if f.keys]

    def enter_box(self) -> None:
        top = self.top
        self.boxes.append((top, len(top.facts[Span.BLOCK]), top.declared, top.uses))

    def leave_box(self) -> None:
        block, count, declared, uses = self.boxes.pop()
        block.declared, block.uses = declared, uses
        self.retire(fact for fact in block.facts[Span.BLOCK][count:] if fact.origin == "annotated")

    def pass_on(self, block: Block) -> None:
        """What an assumption assumes, and what a definition or an algorithm defines, stays."""
        for fact in block.hypotheses or ():
            stays = fact.kind == "definition" or block.kind == "assumption"
            stays |= block.kind == "algorithm" and (fact.is_declaration or not fact.supposed)
            # Of a figure, only what an algorithm in it has passed on.
            stays = self.homes[fact] is not block if block.kind == "float" else stays
            if stays and not fact.supposed and fact.origin == "prose":
                self.add(fact, Span.BLOCK, self._rivals(fact))
                self.homes[fact] = block

    def _rivals(self, fact: Fact) -> list[Fact]:
        """The other definitions of what a fact defines."""
        others = (other for key in sorted(fact.names) for other in self.ledger.about(key))
        return [other for other in others if fact.redefines(other)]

    def hypotheses(self) -> list[Fact]:
        """Those of the statements that are open, or that are being proved."""
        found: list[Fact] = []
        for block in self.open:
            found += block.own if block.is_statement else ()
            found += block.statement.hypotheses or () if block.statement else ()
        return [fact for fact in found if fact.kind != "claim" and self.ledger.holds(fact)]

    def background(self) -> tuple[Fact, ...]:
        """What a claim may rest on, though it is no guard: words, and its section's assumptions."""
        unread = (fact for fact in self.hypotheses() if fact.term is None)
        worded = (fact for fact in unread if fact.words or fact.kind != "definition")
        standing = (fact for block in self.being_proved() for fact in block.standing)
        return tuple(dict.fromkeys((*worded, *standing, *filter(self.ledger.holds, self.assumed))))

    def conditions(self) -> tuple[Fact, ...]:
        """The cases that are open, and the ranges that the sentence has given."""
        ranges = (f for f in self.top.facts[Span.SENTENCE] if f.kind == "hypothesis" and f.term)
        return tuple(dict.fromkeys((*self.supposed, *filter(self.ledger.holds, ranges))))

    def being_proved(self) -> list[Block]:
        return [block.statement or block for block in self.open if block.kind]
