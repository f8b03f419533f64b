"""The ranges and the conditions of a sentence, and which formulas they are said of."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Span
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.letters import is_constant
from lemmacheck.sources.tex.prose import cues
from lemmacheck.sources.tex.prose.clauses import Clause, Mention
from lemmacheck.sources.tex.prose.cues import Mood
from lemmacheck.sources.tex.prose.names import existing, has_relation, keys_in, quantified
from lemmacheck.sources.tex.prose.predicates import words_for
from lemmacheck.sources.tex.prose.qualifiers import is_vague
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.sources.tex.speech import Speech
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.terms.tree import RELATIONS, TRUE, negation

_QUALIFYING = re.compile(r"\$ (?:such that|satisfying|for which|s\.t\.) $")
_INSIDE = re.compile(r"\bif for (?:all|every|each) $")
_HYPOTHESES = frozenset({*"fghwx", "theta"})
Ranges = dict[int, list[Fact]]


class Qualifying:
    def __init__(self, speech: Speech) -> None:
        self.speech, self.sentence, self.block = speech, speech.sentence, speech.block
        self.recorder, self.blocks = speech.chains.recorder, speech.chains.blocks
        self.ledger, self.wording, self.start = self.blocks.ledger, speech.wording, speech.start
        # The conditions that "otherwise" would deny.
        self.denied = [
            fact for fact in self.blocks.supposed if self.blocks.homes[fact] is self.block
        ]

    def ranged(self, mention: Mention, clause: Clause) -> list[Fact]:
        lasts = self.block.is_statement and not mention.trails
        saying = replace(self.speech.saying(mention), introducing=True, on_event=False)
        saying = replace(saying, span=Span.BLOCK if lasts else Span.SENTENCE)
        if mention.cue == "given" and not self.blocks.in_proof:
            saying = replace(saying, span=Span.BLOCK if self.block.kind else Span.SECTION)
        parts = self.wording.relations(mention.index)
        tokens = self.sentence.formulas[mention.index].tokens
        is_qualifier = _QUALIFYING.search(self.sentence.round(mention.index)[0])
        is_value = any(part.op == "eq" for part in parts or ())
        if is_value or (is_qualifier and parts) or self._is_condition(mention, clause):
            return self.speech.enter(mention, replace(saying, supposed=True, introducing=False))
        if parts is None and has_relation(tokens):
            return [self.recorder.unread(keys_in(tokens, only_first=True), saying)]
        facts = self.speech.enter(mention, saying)
        found = (shapes.subject_of(part) for part in parts or ())
        names = {subject.name for subject in found if subject is not None and subject.op == "var"}
        facts += self.recorder.introduce(names, replace(saying, introducing=lasts))
        is_described = bool(words_for(self.sentence, mention.index).noun)
        if is_vague(self.sentence, mention.index, is_described):
            facts.append(self.recorder.unread(keys_in(tokens), saying))
        return facts

    def _is_condition(self, mention: Mention, clause: Clause) -> bool:
        """In "for c > 0, B", where B has no c, its names may depend on c."""
        claims = [claim.formula.tokens for claim in clause.claims if claim.formula]
        parts = self.wording.relations(mention.index) or ()
        bounded = [bound[0] for bound in map(shapes.bound_on, parts) if bound]
        said = {name for tokens in claims for name in _names_in(tokens)}
        is_absent = all(name.op == "var" and name.name not in said for name in bounded)
        return mention.cue == "for" and bool(claims and bounded) and is_absent

    def quantified(
        self, mention: Mention, clause: Clause, ranges: Ranges, spent: list[Fact]
    ) -> Saying:
        """With the quantifiers that are said of this hypothesis. Those of it alone are `spent`."""
        saying = self.speech.saying(mention)
        if mention.formula is None:
            return saying
        names = _names_in(mention.formula.tokens)
        for quantifier in (m for m in clause.givens if m.index in ranges):
            low, high = sorted((quantifier.index, mention.index))
            between = (m.mood for m in clause.mentions if low < m.index < high)
            is_led = self.is_led(quantifier) or self.block.kind == "assumption"
            if quantifier.index > mention.index:
                applies = its_own = all(mood in (Mood.FOR, mention.mood) for mood in between)
                applies &= not any(m.is_witness and _binds(m, quantifier) for m in clause.givens)
            else:
                applies = mention.mood not in (Mood.IF, Mood.WHERE)
                applies, its_own = applies and (is_led or mention.mood is not Mood.ASSUME), is_led
                if mention.mood is Mood.IF and _INSIDE.search(self.sentence.round(low)[0]):
                    applies = its_own = all(mood in (Mood.FOR, Mood.IF) for mood in between)
            facts = ranges[quantifier.index]
            bound = frozenset[str]().union(*(fact.arbitrary for fact in facts))
            # A range such as `i \notin B` or `|x| < 1` brings in no name, and narrows all the same.
            spoken_of = bound or frozenset[str]().union(*(fact.keys for fact in facts))
            if applies and not spoken_of.isdisjoint(names):
                guards = (*saying.guards, *facts)
                saying = replace(saying, general=saying.general | bound, guards=guards)
                spent += facts if its_own and (not clause.claims or not quantifier.trails) else ()
        return saying

    def quantified_anew(self, clause: Clause) -> list[Fact]:
        """ "For all x" ends what the sentences before had left in force of x."""
        ranging = (m for m in clause.givens if m.mood is Mood.FOR and m.cue.startswith("for "))
        firsts = (keys_in(m.formula.tokens, only_first=True) for m in ranging if m.formula)
        names = frozenset[str]().union(*firsts)
        passing = (
            f for f in self.block.facts[Span.SENTENCE] if self.ledger.serials[f] < self.start
        )
        return [f for f in passing if f.kind == "hypothesis" and f.keys and f.keys <= names]

    def pointwise(self, claim: Mention, clause: Clause) -> frozenset[str]:
        """The names on which its witness or its event may depend.

        In "for each i there is a C", no C does for all i; in "for each h, with probability ...",
        no event does for all h. An index is let pass there, as a union bound is usual.
        """
        named = [(m, _names_in(m.formula.tokens)) for m in clause.givens if m.formula]
        ranging = [(m, names) for m, names in named if m.mood is Mood.FOR and not m.trails]
        found = set[str]()
        for witness, own in ((m, names) for m, names in named if m.is_witness):
            found.update(*(names for m, names in ranging if m.index < witness.index))
            is_uniform = any(map(is_constant, own)) or "constant" in self.sentence.text
            if witness.trails and not is_uniform and claim.formula:
                found |= _names_in(claim.formula.tokens)
        for tokens in (m.formula.tokens for m in clause.mentions if m.formula and m is not claim):
            found |= quantified(tokens) if existing(tokens) else set()
        for quantifier, names in ranging if claim.on_event else ():
            if re.search(rf"\${quantifier.index}\$.*(?:with prob|w\.p)", self.sentence.text):
                found |= names & _HYPOTHESES
        return frozenset(found)

    def is_led(self, mention: Mention) -> bool:
        """Whether it stands inside what is being supposed."""
        return bool(cues.SUPPOSING.search(self.sentence.round(max(mention.index, 0))[0]))

    def condition(self, mention: Mention, clause: Clause, saying: Saying) -> list[Fact]:
        opens = not clause.claims and (
            mention.on_event or cues.OPENING_A_CASE.match(self.sentence.text)
        )
        heads_case = mention.cue.startswith(("case", "otherwise")) or opens
        span = Span.CASE if heads_case and not self.block.is_statement else Span.SENTENCE
        saying = replace(saying, span=span, supposed=True)
        self.block.on_event |= mention.on_event
        facts: list[Fact] = []
        if mention.cue == "otherwise" and len(self.denied) == 1:
            (last,) = self.denied
            if last.term is not None and last.term.op in RELATIONS and not last.general:
                facts = self.recorder.state(negation(last.term), last.findings, saying)
        if mention.formula is not None:
            facts += self.speech.enter(mention, saying)
            self.blocks.retire(self.rival_cases(facts))
        elif not facts and not mention.on_event:
            conditions = [given for given in clause.givens if given.mood in (Mood.IF, Mood.FOR)]
            titled = mention.cue.startswith("case") and len(conditions) > 1
            if mention.cue.startswith(("in ", "for ")) or mention.cue.endswith(" case"):
                # "In the convex setting" ends "in the smooth setting".
                named = (f for f in self.block.cases if not f.keys and f.term is None)
                self.blocks.retire(f for f in named if self.ledger.serials[f] < self.start)
            facts = [] if titled else [self.recorder.unread((), saying)]
        if self.block.is_statement and cues.ADDENDUM.match(self.sentence.text):
            self.block.withheld.update(facts)
        if span is Span.CASE:
            self.block.cases += facts
            self.block.case_openings.add(self.sentence.position)
        if cues.SOME_ROUNDS.search(mention.cue):
            said = (_names_in(formula.tokens) for formula in self.sentence.formulas)
            self.recorder.single_out(sorted(frozenset[str]().union(*said)), saying)
        self.denied = [
            fact for fact in self.blocks.supposed if self.ledger.serials[fact] >= self.start
        ]
        return facts

    def rival_cases(self, conditions: Sequence[Fact]) -> list[Fact]:
        """A condition on c ends the case that an earlier sentence opened with "if c > 0"."""
        about = {fact.keys for fact in conditions if fact.keys and fact.term is not TRUE}
        return [
            fact
            for fact in self.block.cases
            if fact.keys in about and self.ledger.serials[fact] < self.start
        ]


def _binds(witness: Mention, quantifier: Mention) -> bool:
    """Whether the two bring in one letter, each for itself."""
    firsts = [keys_in(m.formula.tokens, True) for m in (witness, quantifier) if m.formula]
    return len(firsts) == 2 and firsts[0] == firsts[1]


def _names_in(tokens: Sequence[Token]) -> frozenset[str]:
    """With the indices."""
    return frozenset({*keys_in(tokens), *(token.text.lstrip("\\") for token in tokens)})
