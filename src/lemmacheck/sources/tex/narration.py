"""Turns a sentence into facts and steps, clause by clause."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import filterfalse

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Span
from lemmacheck.sources.tex.changes import Changes
from lemmacheck.sources.tex.events import Display
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.lapsing import Lapsing
from lemmacheck.sources.tex.letters import is_constant
from lemmacheck.sources.tex.outdating import outdate_by_chain
from lemmacheck.sources.tex.prose import cues
from lemmacheck.sources.tex.prose.clauses import Clause, Mention, clauses_of
from lemmacheck.sources.tex.prose.conditioning import takes_an_event
from lemmacheck.sources.tex.prose.cues import Mood
from lemmacheck.sources.tex.prose.leftovers import left_over
from lemmacheck.sources.tex.prose.names import (
    existing,
    has_relation,
    is_comparison,
    keys_in,
    signs_in,
)
from lemmacheck.sources.tex.prose.notation import departures, moduli, shifts
from lemmacheck.sources.tex.prose.picking import picked_index
from lemmacheck.sources.tex.prose.witnesses import chosen_in, witnesses_in
from lemmacheck.sources.tex.qualifying import Qualifying, Ranges
from lemmacheck.sources.tex.reach import ANEW
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.sources.tex.speech import Speech
from lemmacheck.sources.tex.steps import Role
from lemmacheck.sources.tex.supposing import Supposing
from lemmacheck.terms.tree import RELATIONS, TRUE

# After a condition or a range that trails, what shows that it is not said of the next claim.
_TURNS = r";|\b(?:but|while|whereas|otherwise|else|or)\b"
_CITED = ("theorem", "remark")
# After a statement's claims, a sentence that starts so may say more of their hypotheses.
_AFTERTHOUGHT = re.compile(
    r"here\b|provided|(?:we )?(?:also )?(?:assum|suppos)|this (?:\w+ )?(?:needs|requires|assumes)"
)
_SUCH = re.compile("(?: be)? such that")
_ENDS = {
    Mood.IF: re.compile(rf"{_TURNS}|\band\b(?! (?:then|hence|thus|so|in th(?:is|at) case))"),
    Mood.FOR: re.compile(rf"{_TURNS}|\b(?:and|so|hence|thus|therefore|which)\b"),
}


class Narration:
    """What a clause says of names and conditions is entered before its claims."""

    def __init__(self, speech: Speech) -> None:
        self.speech, self.sentence, self.block = speech, speech.sentence, speech.block
        self.recorder, self.blocks = speech.chains.recorder, speech.chains.blocks
        self.ledger, self.wording, self.start = self.blocks.ledger, speech.wording, speech.start
        self.chains, self.entering = speech.chains, speech.entering
        self.lapsing, self.qualifying = Lapsing(speech), Qualifying(speech)
        self.supposing = Supposing(speech)
        self.witnesses = self.block.witnesses if self.block.kind else {}
        self.has_claimed = self.has_asserted = False
        # The conditions in its midst, and the last of its cases: the next sentence is outside them.
        self.passing: list[Fact] = []

    def tell(self, branch: Sequence[Fact] = ()) -> None:
        """`branch` is the condition of an algorithm that the sentence stands under."""
        text, clauses = self.sentence.text, clauses_of(self.sentence)
        self.block.is_inductive |= self.blocks.in_proof and bool(cues.INDUCTION.search(text))
        self.block.on_event |= takes_an_event(self.sentence)
        self.lapsing.end_conditions(clauses)
        self.block.at_a_break = False
        if cues.CONTRADICTION.search(text) and re.search("suppose|assume", text):
            self.block.reservation = "it stands in a proof by contradiction"
            self.recorder.unread((), replace(self.speech.saying(), span=Span.CASE, supposed=True))
        self._note_notation()
        self.block.at_a_point |= not self.block.kind and bool(cues.STATIONARY.search(text))
        self.lapsing.forget()
        self._forget_witnesses()
        changes = Changes(self.speech)
        changes.before()
        if cues.NOT_ALWAYS.match(text):
            names = {t.text.lstrip("\\") for f in self.sentence.formulas for t in f.tokens}
            self.recorder.single_out(sorted(names), replace(self.speech.saying(), span=Span.CASE))
        for clause in clauses:
            self._clause(clause, tuple(branch), clause is clauses[-1])
        changes.after()
        self._assume_in_words()
        self.lapsing.note_cases()
        self.lapsing.end_rival_values()
        self.blocks.retire(self.passing)
        self.speech.catch_up(len(self.sentence.formulas))
        self.block.has_afterthought = not self.block.is_statement and _is_afterthought(
            text, clauses
        )
        hedge = None if self.sentence.has_display else cues.HEURISTIC.search(text)
        self.block.hedge = hedge[0] if hedge else ""
        self.block.case_is_over = self.blocks.in_proof and bool(cues.DISMISSAL.search(text))

    def _note_notation(self) -> None:
        span = Span.BLOCK if self.block.kind or self.speech.lasting else Span.SECTION
        said = (
            (departures(self.sentence), span),
            (shifts(self.sentence), Span.BLOCK),
            (moduli(self.sentence), span if self.block.kind else Span.SECTION),
        )
        for marks, until in said:
            if unusual := frozenset(marks):
                self.blocks.add(Fact(TRUE, self.speech.saying().place, unusual=unusual), until)

    def _clause(self, clause: Clause, branch: tuple[Fact, ...], is_last: bool) -> None:
        mentions = clause.mentions
        displays = [m.index for m in mentions if isinstance(m.formula, Display)]
        self.speech.catch_up(min(displays, default=mentions[0].index if mentions else 0))
        conditional = [m for m in clause.givens if m.mood is Mood.IF]
        if not all(mention.trails for mention in conditional):
            cases = [fact for fact in self.block.facts[Span.SENTENCE] if fact.supposed]
            older = [fact for fact in cases if self.ledger.serials[fact] < self.start]
            self.blocks.retire(cases if self.has_claimed else older)
        for mention in mentions:
            self._single_out(mention)
        self._bring_in(clause)
        self.blocks.retire(self.qualifying.quantified_anew(clause))
        ranges = {
            m.index: self.qualifying.ranged(m, clause) for m in clause.givens if m.mood is Mood.FOR
        }
        self.blocks.retire(
            self.qualifying.rival_cases([fact for fs in ranges.values() for fact in fs])
        )
        self.recorder.reach.unread_ranges.update(
            f for fs in ranges.values() for f in fs if f.term is None
        )
        spent: list[Fact] = []

        def said(mention: Mention) -> Saying:
            saying = self.qualifying.quantified(mention, clause, ranges, spent)
            return replace(saying, witnesses=frozenset(self.witnesses.items()))

        conditions = {m: self.qualifying.condition(m, clause, said(m)) for m in conditional}
        supposed = [mention for mention in mentions if self.supposing.supposes(mention, clause)]
        for mention in sorted(
            filterfalse(self.supposing.gives_an_argument, supposed),
            key=self.supposing.is_entered_late,
        ):
            saying = said(mention)
            under = (
                facts for m, facts in conditions.items() if m.trails or m.index < mention.index
            )
            guards = (*saying.guards, *branch, *(fact for facts in under for fact in facts))
            if keys := self.supposing.of_several_values(mention, bool(conditions)):
                self.recorder.unread(keys, replace(saying, span=Span.BLOCK), keys)
            else:
                with self._minding_wishes(mention):
                    self.supposing.suppose(mention, replace(saying, guards=guards))
        self.blocks.retire(spent)
        if self.block.kind in _CITED and (clause.claims or is_last) and not self.has_claimed:
            self._suppose_the_rest()
        self._claims(clause, ranges, supposed)
        # In "assume that if A then B", A is no more assumed than a trailing condition is.
        inner = not clause.claims and any(mention.mood is Mood.ASSUME for mention in supposed)
        for mention in clause.givens:
            facts = [*conditions.get(mention, ()), *ranges.get(mention.index, ())]
            if mention.trails and clause.claims and self._leads_on(mentions[-1]):
                self.passing += facts
            elif mention.trails or (inner and self.qualifying.is_led(mention)):
                self.blocks.retire(facts)
            elif mention.in_reason or (mention.cue == "otherwise" and self.has_asserted):
                self.passing += facts
        self.has_claimed |= bool(clause.claims)
        self.has_asserted |= any(claim.mood is not Mood.MENTION for claim in clause.claims)

    def _suppose_the_rest(self) -> None:
        text = self.sentence.text
        is_bare = cues.ASSUMING.match(text) and not (self.sentence.formulas or self.speech.labels)
        if rest := left_over(self.sentence, self.wording.taken) or text * bool(is_bare):
            fact = self.recorder.unread((), self.speech.saying(), words=rest)
            if self.block.claims and _AFTERTHOUGHT.match(text):
                self.block.provisos.append(fact)

    def _assume_in_words(self) -> None:
        """What the running text assumes without a formula goes with its section's claims."""
        if self.block.kind or self.speech.lasting or not cues.ASSUMING.match(self.sentence.text):
            return
        if not any(has_relation(formula.tokens) for formula in self.sentence.formulas) and (
            rest := left_over(self.sentence, self.wording.taken)
        ):
            saying = replace(self.speech.saying(), span=Span.SECTION)
            self.blocks.assumed.append(self.recorder.unread((), saying, words=rest))

    def _single_out(self, mention: Mention) -> None:
        """What holds for some index does not hold for all."""
        saying = self.speech.saying(mention)
        self.recorder.single_out(self._particular(mention), replace(saying, span=Span.CASE))

    def _forget_witnesses(self) -> None:
        """Outside a statement, a constant is the same only within its sentence."""
        for name, serial in () if self.block.is_statement else list(self.witnesses.items()):
            if is_constant(name) or serial == ANEW:
                del self.witnesses[name]

    def _bring_in(self, clause: Clause) -> None:
        """Each "for some C" has its own."""
        counts = witnesses_in(self.sentence, clause)
        fresh, serial = frozenset(counts), len(self.ledger.serials)
        if not self.block.is_statement:
            anew = (m.formula for m in clause.givens if m.mood in (Mood.FOR, Mood.LET))
            for name in (key for each in anew if each for key in keys_in(each.tokens, True)):
                self.witnesses.pop(name, None)
            chosen = chosen_in(self.sentence, clause, self.blocks.in_proof)
            self.witnesses |= dict.fromkeys(chosen, serial)
        self.witnesses |= {name: serial if counts[name] == 1 else ANEW for name in fresh}
        if not self.block.is_statement:
            self.recorder.lift(fresh, self.speech.saying(), lambda f: _is_of_another(f, fresh))

    def _particular(self, mention: Mention) -> list[str]:
        if mention.formula is None:
            return []
        is_such = mention.mood is Mood.LET and _SUCH.match(self.sentence.round(mention.index)[1])
        is_chosen = is_such and not has_relation(mention.formula.tokens)
        names = sorted(keys_in(mention.formula.tokens)) if mention.is_witness or is_chosen else []
        names += sorted(existing(mention.formula.tokens))
        if mention.mood is not Mood.FOR or mention.is_witness:
            names.append(picked_index(self.sentence, mention.index, mention.mood is Mood.LET))
        return names

    def _leads_on(self, last: Mention) -> bool:
        """In "A, if C then B", the condition is said of B, and perhaps of A too."""
        gap = self.sentence.round(last.index)[1].partition("$")[0]
        return bool(last.formula) and last.mood in _ENDS and not _ENDS[last.mood].search(gap)

    def _claims(self, clause: Clause, ranges: Ranges, supposed: Sequence[Mention]) -> None:
        for mention in (m for m in clause.givens if m.mood is Mood.AT):
            for part in self.wording.relations(mention.index) or ():
                if part.op == "eq" and part.args[0].op == "var":
                    self.speech.at[part.args[0].name] = part.args[1]
        general, ranged = set[str](), set[str]()
        for mention in (m for m in clause.givens if m.mood is Mood.FOR and m.cue != "given"):
            facts = (fact for fact in ranges[mention.index] if self.ledger.holds(fact))
            (ranged if mention.cue == "for" else general).update(*(f.arbitrary for f in facts))
        reasons = [m for m in clause.givens if m.mood in (Mood.SINCE, Mood.WHERE)]
        for mention in (m for m in (*reasons, *clause.claims) if m not in supposed):
            if mention.cue == "where" and not isinstance(mention.formula, Display):
                outdate_by_chain(
                    self.recorder,
                    self.wording.relations(mention.index),
                    self.speech.saying(mention),
                )
            saying = replace(
                self.speech.saying(mention),
                general=frozenset(general),
                ranged=frozenset(ranged | general),
                pointwise=self.qualifying.pointwise(mention, clause),
                witnesses=frozenset(self.witnesses.items()),
            )
            with self._minding_wishes(mention):
                self._claim(mention, saying)

    @contextmanager
    def _minding_wishes(self, mention: Mention) -> Iterator[None]:
        """A wish may introduce and define its names, and those stay as they are."""
        start = len(self.ledger.serials)
        yield
        if mention.index in self.speech.wanted and mention.cue not in ("where", "here"):
            self.blocks.aside.update(filter(_is_a_demand, self.ledger.since(start)))

    def _claim(self, mention: Mention, saying: Saying) -> None:
        formula, block = self.sentence.formulas[mention.index], self.block
        asserted = mention.mood not in (Mood.GOAL, Mood.MENTION)
        block.on_event |= mention.on_event and block.kind != ""
        role: Role = "statement" if block.kind == "theorem" else "step"
        if block.kind in ("definition", "algorithm", "assumption"):
            role = "assumption" if block.kind == "assumption" else "definition"
            saying, asserted = replace(saying, defining=True), False
        telling = replace(
            self.speech.telling(mention, saying, role), asserted=asserted, goes_on=False
        )
        is_task = not block.is_statement and bool(re.fullmatch(cues.TASK, mention.cue))
        telling = replace(telling, plain=mention.mood is Mood.PLAIN, is_task=is_task)
        if isinstance(formula, Display):
            self.speech.catch_up(mention.index)
            self.chains.read(formula, telling)
            return
        parts, signs = self.wording.relations(mention.index), signs_in(formula.tokens)
        if parts is None and not has_relation(formula.tokens):
            if asserted:
                self.entering.recall(mention.index, saying)
            return
        told = mention.mood is not Mood.PLAIN or mention.cue or role == "statement"
        is_chain = len(signs) > 1 and not (parts and shapes.is_range(parts[0]))
        if not asserted or not (
            told or is_chain or self.sentence.text.startswith(f"${mention.index}$")
        ):
            if mention.mood is not Mood.GOAL:
                self.recorder.unread(keys_in(formula.tokens), replace(saying, span=Span.CASE))
        elif (self.blocks.in_proof or role == "statement") and is_comparison(formula.tokens):
            self.chains.read(formula, telling)
        elif (
            parts is not None
            and not is_task
            and (block.kind or not self.speech.gives_a_number(mention))
        ):
            saying = replace(saying, on_event=saying.on_event or block.on_event)
            self.entering.claim(parts, self.wording.read(mention.index)[1], saying)
            self.entering.recall(mention.index, saying)
        else:
            self.recorder.unread(keys_in(formula.tokens), replace(saying, span=Span.CASE))


def _is_a_demand(fact: Fact) -> bool:
    if fact.origin != "prose" or fact.term is None or fact.term.op not in RELATIONS:
        return False
    head, body = fact.term.args
    is_a_function = fact.kind == "definition" and head.op == "apply" and bool(fact.general)
    return not (is_a_function or (fact.abbreviates and body.args))


def _is_of_another(fact: Fact, witnesses: frozenset[str]) -> bool:
    """Whether it speaks of an earlier thing by such a name. Only a constant is never recalled."""
    constants = filter(is_constant, witnesses - fact.general)
    return fact.kind == "claim" or (not fact.is_declaration and not fact.keys.isdisjoint(constants))


def _is_afterthought(text: str, clauses: Sequence[Clause]) -> bool:
    """Whether the sentence ends in a condition on what it has said in words."""
    moods = {mention.mood for clause in clauses for mention in clause.mentions}
    moods -= {Mood.ASSUME} if Mood.IF in moods and not cues.SUPPOSING.match(text) else set()
    looks_ahead = cues.OPENING_A_CASE.match(text) or "the following" in text
    return moods in ({Mood.IF}, {Mood.FOR}) and not looks_ahead
