"""What a sentence ends: the conditions of those before it, and the values that it changes."""

import re
from collections.abc import Sequence

from lemmacheck.sources.tex.blocks import Span
from lemmacheck.sources.tex.events import Display
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.outdating import outdate_denied, outdate_rival_numbers
from lemmacheck.sources.tex.prose import cues
from lemmacheck.sources.tex.prose.clauses import Clause
from lemmacheck.sources.tex.prose.cues import Mood
from lemmacheck.sources.tex.prose.names import has_relation, keys_in, signs_in
from lemmacheck.sources.tex.prose.sentences import FORMULA
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.sources.tex.speech import Speech
from lemmacheck.terms.tree import RELATIONS, TRUE

_CONDITIONAL = re.compile(r"(?:now,? )?(?:if|when|for|in the|without|suppose|assume)\b")
_NEGATED = re.compile(r"\b(?:un|non-?|not (?:an? )?|without )([a-z]{4,})")
_ALIKE = {"before": "after", "at": "in", "on": "in"}


class Lapsing:
    def __init__(self, speech: Speech) -> None:
        self.speech, self.sentence, self.block = speech, speech.sentence, speech.block
        self.recorder, self.blocks = speech.chains.recorder, speech.chains.blocks
        self.ledger, self.wording, self.start = self.blocks.ledger, speech.wording, speech.start

    def end_conditions(self, clauses: Sequence[Clause]) -> None:
        """Those of earlier sentences that this one does not go on under."""
        text, serials = self.sentence.text, self.ledger.serials
        self._turn_to_its_setting()
        later = self.block.later_cases = list(filter(self.ledger.holds, self.block.later_cases))
        self.block.doubted = later[:] if cues.CONCLUDING.match(text) else []
        if cues.SETTING_ASIDE.match(text) and not self.block.is_statement:
            claims = (fact for fact in self.block.own if fact.kind == "claim")
            self.block.doubted += (f for f in claims if serials[f] in self.block.last_said)
        if self.block.on_event and cues.OFF_THE_EVENT.match(text):
            self.block.doubted += (fact for fact in self.block.own if fact.on_event)
        if self._goes_on_along_a_range(clauses):
            return
        is_converse = cues.CONVERSE.match(text)
        if (is_converse or cues.TURNING.match(text)) and not self.block.is_statement:
            self.blocks.end(Span.CASE)
            laid_down = self.block.own if is_converse and self.block.kind == "proof" else ()
            self.blocks.retire(filter(_is_a_condition, laid_down))
        elif self.block.case_is_over or self._sums_up_cases:
            self._lapse(Span.CASE)
        elif not self._goes_on(clauses):
            self._lapse()

    def _turn_to_its_setting(self) -> None:
        """A case in words goes on until the next. Any other setting is for one sentence."""
        text, block = self.sentence.text, self.block
        opening = cues.CASE_IN_WORDS.match(text) if block.kind == "proof" else None
        if not (block.kind or cues.EVERYWHERE.search(text) or cues.ADDING.search(text)):
            opening = cues.ASSUMING.match(text)
        named = map(int, FORMULA.findall(opening[0] if opening else ""))
        formulas = (self.sentence.formulas[index] for index in named)
        is_in_words = opening and not any(has_relation(formula.tokens) for formula in formulas)
        is_denied = any(f" {word}" in block.supposition for word in _NEGATED.findall(text))
        if is_in_words or is_denied or (block.supposition and cues.TURNING.match(text)):
            block.supposition = text
        self.blocks.setting = {"if": block.supposition} if block.supposition else {}
        if fronted := cues.FRONTED.match(text):
            lead = _ALIKE.get(fronted["word"], fronted["word"])
            self.blocks.setting[lead] = FORMULA.sub("", fronted[0])

    def note_cases(self) -> None:
        """A conclusion that is drawn in a second case may be meant of them all."""
        block, serials = self.block, self.ledger.serials
        said = [fact for fact in self.blocks.conditions() if fact.term is not TRUE]
        new = [f for f in said if serials[f] >= self.start and self.ledger.holds(f)]
        for fact in new:
            old = block.last_conditions.get(fact.keys, [])
            is_other = bool(old) and (fact.term is None or not set(old) <= {f.term for f in said})
            is_second = len(block.case_openings) > 1 and fact in block.cases
            is_case = fact.supposed or (fact.term is not None and fact.term.op in RELATIONS)
            if is_case and (is_second or is_other):
                block.later_cases.append(fact)
        block.last_conditions |= {
            keys: [f.term for f in new if f.keys == keys] for keys in {f.keys for f in new}
        }
        block.doubted, block.last_said = [], range(self.start, len(serials))
        self.blocks.setting = {}

    def _goes_on(self, clauses: Sequence[Clause]) -> bool:
        """In a statement, a condition holds until a sentence brings conditions of its own."""
        if self.block.has_afterthought and not cues.GOING_ON_UNDER.match(self.sentence.text):
            return False
        if cues.GOING_ON.match(self.sentence.text) or not clauses[0].mentions:
            return True
        moods = {mention.mood for clause in clauses for mention in clause.givens}
        return self.block.kind == "theorem" and moods.isdisjoint((Mood.IF, Mood.FOR))

    def _goes_on_along_a_range(self, clauses: Sequence[Clause]) -> bool:
        passing = self.block.facts[Span.SENTENCE]
        moods = {mention.mood for clause in clauses for mention in clause.givens}
        is_ranged = any(map(self.ledger.holds, passing)) and not self.blocks.supposed
        is_bare = moods.isdisjoint((Mood.IF, Mood.FOR))
        return is_ranged and is_bare and bool(cues.GOING_ON_ALONG.match(self.sentence.text))

    @property
    def _sums_up_cases(self) -> bool:
        """A paragraph that draws a conclusion after a second case may be said of them all."""
        is_apart = self.block.at_a_break and len(self.block.case_openings) > 1
        return is_apart and bool(cues.CONCLUDING.match(self.sentence.text))

    def _lapse(self, span: Span = Span.SENTENCE) -> None:
        """A condition may be meant to go on, so what comes next cannot be called a slip."""
        ending = (fact for s in Span if s.value <= span.value for fact in self.block.facts[s])
        lapsed = [fact for fact in ending if self.ledger.holds(fact)]
        self.blocks.end(span)
        for fact in lapsed:
            if fact.supposed and fact.keys:
                self.recorder.unread(fact.keys, Saying(fact.place, Span.CASE))

    def forget(self) -> None:
        """A value that is changed, and an assumption that is dropped."""
        text, formulas = self.sentence.text, self.sentence.formulas
        if _CONDITIONAL.match(text):
            outdate_denied(self.blocks, self.sentence, Span.CASE)
        for index in map(int, cues.CHANGING.findall(text)):
            tokens = formulas[index].tokens
            if "=" not in signs_in(tokens) and (keys := keys_in(tokens, only_first=True)):
                self.recorder.unread(
                    keys, self.speech.saying(), filter(self.recorder.is_defined, keys)
                )
        for index in map(int, FORMULA.findall(" ".join(cues.LIFTING.findall(text)))):
            # We cannot tell which assumption is meant.
            lifted = keys_in(formulas[index].tokens, only_first=True)
            self.recorder.lift(lifted, self.speech.saying(), _is_assumed)

    def end_rival_values(self) -> None:
        """A name to which the running text gives two numbers is a variable, or has two meanings."""
        formulas = self.sentence.formulas if not self.block.kind else ()
        if formulas:
            outdate_rival_numbers(self.blocks, self.start)
        inline = (n for n, formula in enumerate(formulas) if not isinstance(formula, Display))
        for index in (n for n in inline if signs_in(formulas[n].tokens) == ["="]):
            for part in self.wording.relations(index) or ():
                self.recorder.revalue(part, self.start)


def _is_a_condition(fact: Fact) -> bool:
    """More than the range of a name that is brought in."""
    is_relation = fact.term is not None and fact.term.op in RELATIONS and not fact.arbitrary
    return is_relation and fact.kind == "hypothesis" and fact.origin == "prose"


def _is_assumed(fact: Fact) -> bool:
    return fact.kind == "hypothesis" and fact.term is not None and fact.term.op != "declare"
