"""Walks a paper once, for its steps, each with the facts that are in force where it stands."""

import re
from dataclasses import dataclass, replace

from lemmacheck.sources.tex.blocks import Block, Blocks, Span
from lemmacheck.sources.tex.chains import Chains
from lemmacheck.sources.tex.citations import Citations
from lemmacheck.sources.tex.comments import Comments
from lemmacheck.sources.tex.document import Document
from lemmacheck.sources.tex.events import (
    STATEMENTS,
    Begin,
    Break,
    Comment,
    Display,
    End,
    Event,
    Heading,
    Inline,
    Instruction,
    Item,
    Label,
    Lost,
)
from lemmacheck.sources.tex.hedges import Hedges
from lemmacheck.sources.tex.narration import Narration
from lemmacheck.sources.tex.outdating import outdate_denied
from lemmacheck.sources.tex.parts import Parts
from lemmacheck.sources.tex.prose import cues
from lemmacheck.sources.tex.prose.alternatives import CHOICE
from lemmacheck.sources.tex.prose.lists import family_as_list
from lemmacheck.sources.tex.prose.names import ASSIGNING
from lemmacheck.sources.tex.prose.notation import is_no_chance, log_base, plain_operators
from lemmacheck.sources.tex.prose.quantifiers import spell_out_quantifiers
from lemmacheck.sources.tex.prose.sentences import Sentence, in_sentences, phrase
from lemmacheck.sources.tex.prose.titles import TITLE, with_proof_titles
from lemmacheck.sources.tex.record import Paper
from lemmacheck.sources.tex.recording import Recorder
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.sources.tex.speech import Speech
from lemmacheck.sources.tex.topics import Topics
from lemmacheck.syntax.latex.tokens import Token

# These stand in the midst of a chain or a sentence, and say nothing to it.
_ASIDES = ("footnote", "float")
_SCOPED = (*STATEMENTS, "proof", "algorithm", *_ASIDES, "abstract")
_PROOF_TITLE = re.compile(
    r"(?:appendix\W*)?(?:sketch of (?:the )?)?proof(?: sketch)?(?: (?:of|for) [^$]*)?$"
)
_QED = re.compile(r"\bq\.?e\.?d\W*$")
_CASE_TITLE = re.compile(r"case|(?:the case|when|if|regime|scenario|small|large)\b")
_PART = re.compile(r"(?:part )?\(?(?:(?P<first>[ai1])|[b-e2-5]|ii+|iv)\)")
_LOCAL = re.compile(r"\bthis (chapter|(?:sub)?section|lecture)|\b(?:usually|often|sometimes)\b")
_SOME_INDICES = re.compile(r"[i-ns-t](?:(?:=|\\gets|\\leftarrow)[2-9]|\\in(?!\[|\\\{[01]|[01]))")
_TABLE = re.compile("tabular|longtable|tabu$")
_ANNOUNCING = re.compile(r"\b(?:prove|proving|proof of|establish) (?:the )?(?:\w+ )?(#\d+#)")


def _level_that_ends(text: str) -> int:
    """Of the headings at which what a sentence says is over; -1 if it goes on."""
    local = _LOCAL.search(text)
    return -1 if local is None else 0 if local[1] == "chapter" else 1


@dataclass
class _Announced:
    """Whether the last sentence has announced some things, and the depth of their open list."""

    is_next: bool = False
    depth: int = 0

    def enter_list(self, depth: int) -> None:
        self.depth = self.depth or depth * self.is_next

    def leave(self, depth: int) -> None:
        self.depth *= self.depth <= depth


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document, self.paper, self.blocks = document, Paper(), Blocks()
        self.recorder = Recorder(self.blocks)
        self.comments = Comments(document, self.paper, self.recorder)
        self.chains = Chains(document, self.paper, self.comments)
        self.topics, self.hedges = Topics(self.blocks), Hedges(self.blocks)
        self.parts = Parts(self.blocks)
        # For each open environment, the block that it opened.
        self.environments: list[Block | None] = []
        # The statement whose proof may follow, and the one whose solution may.
        self.stated: Block | None = None
        self.posed: Block | None = None
        self.citations = Citations(self.paper, self.chains)
        self.by_label = self.citations.by_label
        self.section = self.part = cues.Section.SETTING
        self.has_sections = False
        # The first serial of the open chapter, unless that is the book's notation.
        self.chapter_start: int | None = None
        # The blocks of an algorithm that are open, each with whether it is a condition.
        self.instructions: list[bool] = []
        self.choices, self.wishes = _Announced(), _Announced()
        # Whether the next sentence is the first of an item, outside the paper's setting.
        self.opens_item = False
        # The level of the headings that end what was said of the base of logarithms.
        self.base_level = -1

    def read(self) -> Paper:
        for item in with_proof_titles(in_sentences(self.document.events())):
            if isinstance(item, Sentence):
                self._sentence(item)
            else:
                self._meet(item)
        while len(self.blocks.open) > 1:
            self._leave()
        self.citations.settle()
        return self.paper

    def _meet(self, event: Event) -> None:
        top = self.blocks.top
        match event:
            case Begin():
                self._begin(event)
            case End():
                opened = self.environments.pop() if self.environments else None
                self.parts.leave(len(self.environments))
                while opened in self.blocks.open:
                    self._leave()
                for announced in (self.choices, self.wishes):
                    announced.leave(len(self.environments))
                if event.kind == "box":
                    self.blocks.leave_box()
                if event.kind == "list":
                    self.topics.end_item()
                    top.part, top.earlier_items = None, range(0)
                    top.lists = max(top.lists - 1, 0)
                if event.kind == "list" and not top.is_statement:
                    self.blocks.end(Span.CASE if top.in_item else Span.SENTENCE)
            case Heading():
                self._heading(event)
            case Break() if top.kind == "float":
                # The rows of a table are not said of each other.
                self.blocks.retire(fact for fact in top.own if self.blocks.homes[fact] is top)
            case Break() if not top.is_statement:
                self.blocks.end(Span.SENTENCE if top.kind else Span.CASE)
                top.on_event &= bool(top.kind)
                top.at_a_break = True
                top.last_conditions = top.last_conditions if top.kind else {}
            case Item():
                self._item(event)
            case Instruction():
                self._instruction(event)
            case Label(name):
                top.labels += [name] * bool(top.kind)
            case Comment():
                self.comments.obey(event)
            case Lost(cause, position):
                self.paper.notice(position, cause, is_error=False)
                top.reservation = top.reservation or "some text before it could not be read"

    def _item(self, item: Item) -> None:
        top = self.blocks.top
        top.earlier_items = range(top.earlier_items.start, len(self.blocks.ledger.serials))
        self.topics.end_item()
        self.topics.item(item.number)
        label = phrase(item.label, item.position)
        self.parts.item(len(self.environments), label.text or item.number)
        self.opens_item = bool(top.kind) or self.section is not cues.Section.SETTING
        self.blocks.end_part()
        self.blocks.end(Span.CASE if top.in_item else Span.SENTENCE)
        top.in_item = not any(map(self.blocks.ledger.holds, top.facts[Span.CASE]))
        if item.label:
            self._sentence(label)

    def _instruction(self, instruction: Instruction) -> None:
        keyword = instruction.keyword
        if keyword in ("for", "while", "if", "repeat", "loop", "function"):
            self.instructions.append(keyword == "if" or _is_partial_loop(instruction))
        elif keyword in ("end", "until") and self.instructions:
            self.instructions.pop()
        elif keyword in ("state", "input") and instruction.argument:
            self._sentence(phrase(instruction.argument, instruction.position))

    def _sentence(self, sentence: Sentence) -> None:
        text, blocks = sentence.text, self.blocks
        self.paper.formulas += sentence.formulas
        self.topics.sentence(text)
        self.parts.sentence(text, len(self.environments), sentence.is_question)
        if self.opens_item:
            self.topics.title_item(text)
        self.opens_item = False
        if part := _PART.match(text):
            blocks.top.part = None if part["first"] else blocks.top.part
            blocks.end_part()
        blocks.top.part_concludes |= bool(re.search(r"\bthen\b", text))
        if (
            _PROOF_TITLE.match(text)
            and not blocks.in_proof
            and (self.stated or sentence.references)
        ):
            self._enter_proof(tuple(sentence.labels(text))).level = 9
            return
        if (announced := _ANNOUNCING.search(text)) and not blocks.top.kind:
            self._announce(sentence.labels(announced[1]))
        if base := log_base(sentence):
            blocks.ledger.configure(replace(blocks.ledger.settings, log_base=base))
            self.base_level = _level_that_ends(text)
        meant = {letter: letter for letter in plain_operators(sentence)}
        if is_no_chance(sentence):
            meant["P"] = ""
        if meant:
            meanings = {**blocks.ledger.settings.meanings, **meant}
            blocks.ledger.configure(replace(blocks.ledger.settings, meanings=meanings))
        if any(block.kind == "algorithm" for block in blocks.open):
            sentence.formulas = [_with_equals(formula) for formula in sentence.formulas]
        sentence.formulas = [_as_list(formula) for formula in sentence.formulas]
        spell_out_quantifiers(sentence)
        sentence.is_alternative = bool(self.choices.depth)
        self.choices.is_next = bool(CHOICE.search(text))
        is_bare = text.startswith("$0$") and isinstance(sentence.formulas[0], Display)
        sentence.is_wanted = bool(self.wishes.depth) or (self.wishes.is_next and is_bare)
        labels = self.citations.labels_in(sentence)
        if blocks.top.kind:
            blocks.top.cited |= dict.fromkeys(labels)
        branch = []
        if any(self.instructions):
            place = self.document.files.place(sentence.position)
            branch = [self.recorder.unread((), Saying(place, Span.CASE, supposed=True))]
        speech = Speech(sentence, self.chains, labels, self.section)
        self.wishes.is_next = speech.announces_wish
        self.citations.disown(sentence, speech.saying())
        Narration(speech).tell(branch)
        self.hedges.sentence(text, speech.start)
        blocks.retire(branch)
        if _ends_a_proof(sentence):
            self.topics.end_proof()

    def _announce(self, labels: list[str]) -> None:
        """The next proof is of the statement with one of these."""
        self.stated = next((self.by_label[n] for n in labels if n in self.by_label), self.stated)

    def _heading(self, heading: Heading) -> None:
        title = phrase(heading.title, heading.position)
        while (level := self.blocks.top.level) is not None and heading.level <= level:
            self._leave()
        self.parts.heading(title.text, heading.level, len(self.environments))
        self.topics.heading(title.text, heading.level)
        self.hedges.heading(title.text, heading.level)
        if 0 <= heading.level <= self.base_level:
            self.blocks.ledger.configure(replace(self.blocks.ledger.settings, log_base=None))
        self.blocks.end(Span.CASE)
        self.blocks.top.on_event &= bool(self.blocks.top.kind)
        self.blocks.top.last_conditions.clear()
        self.chains.forget()
        if heading.level <= 2 and not self.blocks.top.kind and heading.level >= 0:
            self.blocks.end(Span.SECTION)
            if not self.has_sections:
                # What stands before the first heading is an introduction, and no set-up.
                self.blocks.retire(f for f in self.blocks.brief if f not in self.blocks.everywhere)
            self.has_sections = True
            self.blocks.ledger.configure(replace(self.blocks.ledger.settings, vectors=frozenset()))
            self.blocks.top.recent.clear()
            self.blocks.top.reservation = self.blocks.top.supposition = ""
            self.blocks.section_start = len(self.blocks.ledger.serials)
            if heading.level == 0:
                self._open_chapter(title.text)
            within = self.part if heading.level > 1 else cues.Section.ARGUMENT
            self.section = cues.section_titled(title.text, within)
            if heading.level <= 1 or self.section is cues.Section.SETTING:
                self.part = self.section
            self.stated = None
            outdate_denied(self.blocks, title, Span.SECTION)
        if _PROOF_TITLE.match(title.text) and not self.blocks.in_proof:
            if title.references or self.stated:
                self._enter_proof(tuple(title.labels(title.text))).level = heading.level
        elif TITLE.match(title.text):
            self._announce(title.labels(title.text))
        elif _CASE_TITLE.match(title.text) and (
            title.text.startswith("case") or self.blocks.in_proof
        ):
            self._sentence(title)

    def _open_chapter(self, title: str) -> None:
        """An appendix of proofs goes on with the chapter before it."""
        if re.search("proof|appendix", title):
            return
        if self.chapter_start is not None:
            self.blocks.end_chapter(self.chapter_start)
        self.chapter_start = None if cues.NOTATION.search(title) else self.blocks.section_start

    def _begin(self, begin: Begin) -> None:
        top = self.blocks.top
        if begin.kind in STATEMENTS and top.level == 9:
            self._leave()
        self.topics.begin(begin)
        if begin.title == "Solution" and self.stated:
            self.stated = self.posed or self.stated
        bare = begin.kind == "proof" and top.level is not None and not self.stated
        opened = None
        if begin.kind == "proof" and not (bare and set(begin.about) <= set(top.about)):
            opened = self._enter_proof(begin.about)
            opened.is_solution = begin.title == "Solution"
        elif (
            begin.kind in _SCOPED and begin.kind != "proof" and begin.kind != top.kind
        ) or begin.kind in STATEMENTS:
            if begin.kind not in _ASIDES:
                self.blocks.end(Span.SENTENCE)
                self.chains.forget()
            opened = self.blocks.enter(begin.kind)
            opened.title = f"{begin.title} {begin.number}".strip()
        elif _TABLE.match(begin.name) and top.kind in ("", "proof", "remark"):
            opened = self.blocks.enter("float")
        elif begin.kind == "box":
            self.blocks.enter_box()
        elif begin.kind == "list":
            top.in_item, top.part, top.lists = False, None, top.lists + 1
            top.earlier_items = range(len(self.blocks.ledger.serials), 0)
            for announced in (self.choices, self.wishes):
                announced.enter_list(len(self.environments) + 1)
            # What leads up to a list is said of all its items.
            top.facts[Span.CASE] += top.facts[Span.SENTENCE]
            top.facts[Span.SENTENCE] = []
        self.environments.append(opened)

    def _enter_proof(self, about: tuple[str, ...]) -> Block:
        named = (self.by_label[label] for label in about if label in self.by_label)
        statement = next(named, None) if about else self.stated
        self.stated = None
        self.chains.forget()
        self.blocks.end(Span.SENTENCE)
        return self.blocks.enter_proof(statement, about)

    def _leave(self) -> None:
        block = self.blocks.leave()
        if block.kind not in _ASIDES:
            self.chains.forget()
        if block.kind == "algorithm":
            self.instructions.clear()
        if block.kind in ("assumption", "definition", "algorithm", "float"):
            self.blocks.pass_on(block)
        if not block.is_statement:
            return
        if not block.steps and not block.hypotheses and set(block.labels) & self.by_label.keys():
            self.stated = next(self.by_label[n] for n in block.labels if n in self.by_label)
            return
        self.citations.add(block)
        self.posed = block if block.kind in ("theorem", "remark") else self.posed
        is_outdated = self.stated is None or self.stated.kind == block.kind
        if block.kind == "theorem" or is_outdated or block.declared:
            self.stated = block


def _is_partial_loop(instruction: Instruction) -> bool:
    """What a loop over a subset or from 2 sets is not set at every index."""
    formulas = (piece for piece in instruction.argument if isinstance(piece, Inline))
    header = "".join(token.text for formula in formulas for token in formula.tokens)
    return instruction.keyword == "for" and bool(_SOME_INDICES.match(header.replace(" ", "")))


def _ends_a_proof(sentence: Sentence) -> bool:
    last = "".join(token.text for formula in sentence.formulas[-1:] for token in formula.tokens)
    return bool(_QED.search(sentence.text)) or last in (r"\square", r"\Box", r"\blacksquare")


def _with_equals(formula: Inline | Display) -> Inline | Display:
    tokens = [Token("=", t.position) if t.text in ASSIGNING else t for t in formula.tokens]
    return replace(formula, tokens=tokens)


def _as_list(formula: Inline | Display) -> Inline | Display:
    is_family = isinstance(formula, Inline) and any(t.text in (")", r"\}") for t in formula.tokens)
    return replace(formula, tokens=list(family_as_list(formula.tokens))) if is_family else formula


def read_paper(document: Document) -> Paper:
    """Raises InputError for a paper that cannot be read at all."""
    return _Reader(document).read()
