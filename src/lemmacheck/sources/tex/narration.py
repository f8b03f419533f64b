"""Turns a sentence into facts and steps: what each formula is for, and how long it holds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Span
from lemmacheck.sources.tex.chains import Chains, Telling
from lemmacheck.sources.tex.entering import Entering
from lemmacheck.sources.tex.events import Comment, Display
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.outdating import outdate_by_chain, outdate_rival_numbers
from lemmacheck.sources.tex.prose import cues
from lemmacheck.sources.tex.prose.clauses import Clause, Mention, clauses_of
from lemmacheck.sources.tex.prose.cues import Mood, Section
from lemmacheck.sources.tex.prose.names import (
    has_defining_sign,
    has_relation,
    is_comparison,
    keys_in,
    signs_in,
)
from lemmacheck.sources.tex.prose.notation import departures
from lemmacheck.sources.tex.prose.picking import picked_index
from lemmacheck.sources.tex.prose.predicates import words_for
from lemmacheck.sources.tex.prose.qualifiers import is_vague
from lemmacheck.sources.tex.prose.reasons import explanation_after
from lemmacheck.sources.tex.prose.sentences import FORMULA, Sentence
from lemmacheck.sources.tex.recording import Saying
from lemmacheck.sources.tex.steps import Role
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.terms.tree import RELATIONS, TRUE, ZERO, Term, free_names, negation

# A number that is put in so is one instance, and settles nothing.
_TRYING = re.compile("tak(?:e|ing)|plugging|substituting|inserting|putting")
_BEGINNING = re.compile(r"\b(?:start|begin)(?:n?ing)? with $")
_AT = re.compile(r"\b(?!start|begin|initial)\w+ at $|\$,? at $")
_INTO = re.compile(r"^(?:\W*(?:and )?\$\d+\$)* in(?:to)? (?:\w+ )?[#\d]")
_REQUIRING = re.compile(r"such|so that|s\.t|for which|(?:that )?satisf")
_QUALIFYING = re.compile(r"\$ (?:such that|satisfying|for which|s\.t\.) $")
_NAMING = re.compile(r"let|define|denot|writ|abbreviat|fix|introduc|assum|suppos")
_LAYING_DOWN = re.compile(r"\b(?:[Ww]e (?:set|choose|take)|start(?:s|ing)? at) \$")
_TAKING = re.compile(r"\b(?:assum|suppos|since|if|when)")
_SUPPOSING = re.compile(r"assum|suppos|such that|satisf")
# After a condition or a range that trails, what shows that it is not said of the next claim.
_TURNS = r";|\b(?:but|while|whereas|otherwise|else|or)\b"
_ENDS = {
    Mood.IF: re.compile(rf"{_TURNS}|\band\b(?! (?:then|hence|thus|so|in th(?:is|at) case))"),
    Mood.FOR: re.compile(rf"{_TURNS}|\b(?:and|so|hence|thus|therefore|which)\b"),
}
_STARTS = (ZERO, Term("listed"))
Ranges = dict[int, list[Fact]]


def _is_afterthought(text: str, clauses: Sequence[Clause]) -> bool:
    """Whether the sentence ends in a condition on what it has said in words."""
    moods = {mention.mood for clause in clauses for mention in clause.mentions}
    moods -= {Mood.ASSUME} if Mood.IF in moods and not _SUPPOSING.match(text) else set()
    looks_ahead = cues.OPENING_A_CASE.match(text) or "the following" in text
    return moods in ({Mood.IF}, {Mood.FOR}) and not looks_ahead


def _is_assumed(fact: Fact) -> bool:
    return fact.kind == "hypothesis" and fact.term is not None and fact.term.op != "declare"


def _is_constraint(part: Term) -> bool:
    """`Ax = b` defines nothing, though it has a name for a side."""
    if part.op == "eq":
        return not shapes.is_head(part.args[0])
    return part.op in shapes.ORDERS and not shapes.is_range(part)


def _names_in(tokens: Sequence[Token]) -> frozenset[str]:
    """With the indices."""
    return frozenset({*keys_in(tokens), *(token.text.lstrip("\\") for token in tokens)})


class Narration:
    """What a clause says of names and conditions is entered before its claims."""

    def __init__(
        self, sentence: Sentence, chains: Chains, labels: Sequence[str], section: Section
    ) -> None:
        """`labels` are what it refers to."""
        self.sentence, self.chains, self.labels = sentence, chains, tuple(labels)
        self.recorder, self.blocks, self.ledger = chains.recorder, chains.blocks, chains.ledger
        self.entering = Entering(sentence, chains)
        self.wording = self.entering.wording
        self.block, self.start = self.blocks.top, len(self.ledger.serials)
        self.lasting = not self.block.kind and bool(
            section is Section.SETTING or cues.EVERYWHERE.search(sentence.text)
        )
        self.is_trial = section is Section.TRIAL
        self.asides = list(sentence.asides)
        self.at: dict[str, Term] = {}
        self.witnesses = frozenset[str]()
        # The conditions that "otherwise" would deny, and whether a clause has made a claim.
        self.denied = [
            fact for fact in self.blocks.supposed if self.blocks.homes[fact] is self.block
        ]
        self.has_claimed = self.has_asserted = False
        # The conditions in its midst, and the last of its cases: the next sentence is outside them.
        self.passing: list[Fact] = []

    def tell(self, branch: Sequence[Fact] = ()) -> None:
        """`branch` is the condition of an algorithm that the sentence stands under."""
        text, clauses = self.sentence.text, clauses_of(self.sentence)
        self.block.assumes_in_words |= bool(_SUPPOSING.match(text)) and not self.sentence.formulas
        self.block.is_inductive |= self.blocks.in_proof and bool(cues.INDUCTION.search(text))
        self.block.on_event |= self._supposes_an_event and bool(_TAKING.search(text))
        self._end_conditions(clauses)
        self.block.at_a_break = False
        if cues.CONTRADICTION.search(text) and re.search("suppose|assume", text):
            self.block.reservation = "it stands in a proof by contradiction"
            self.recorder.unread((), replace(self._saying(), span=Span.CASE, supposed=True))
        if unusual := frozenset(departures(self.sentence)):
            span = Span.BLOCK if self.block.kind or self.lasting else Span.SECTION
            self.blocks.add(Fact(TRUE, self._saying().place, unusual=unusual), span)
        self.block.at_a_point |= not self.block.kind and bool(cues.STATIONARY.search(text))
        self._forget()
        for clause in clauses:
            self._clause(clause, tuple(branch))
        self._end_rival_values()
        self.blocks.retire(self.passing)
        self._catch_up(len(self.sentence.formulas))
        self.block.has_afterthought = not self.block.is_statement and _is_afterthought(
            text, clauses
        )
        self.block.case_is_over = self.blocks.in_proof and bool(cues.DISMISSAL.search(text))

    @property
    def _supposes_an_event(self) -> bool:
        held = (self.sentence.formulas[int(n)] for n in cues.HOLDING.findall(self.sentence.text))
        is_named = any(not has_relation(formula.tokens) for formula in held)
        return is_named or bool(cues.SUPPOSING_AN_EVENT.search(self.sentence.text))

    def _forget(self) -> None:
        """A value that is changed, and an assumption that is dropped."""
        text, formulas = self.sentence.text, self.sentence.formulas
        for index in map(int, cues.CHANGING.findall(text)):
            tokens = formulas[index].tokens
            if "=" not in signs_in(tokens) and (keys := keys_in(tokens, only_first=True)):
                self.recorder.unread(keys, self._saying(), filter(self.recorder.is_defined, keys))
        for index in map(int, FORMULA.findall(" ".join(cues.LIFTING.findall(text)))):
            # We cannot tell which assumption is meant.
            lifted = keys_in(formulas[index].tokens, only_first=True)
            self.recorder.lift(lifted, self._saying(), _is_assumed)

    def _end_rival_values(self) -> None:
        """A name to which the running text gives two numbers is a variable, or has two meanings."""
        formulas = self.sentence.formulas if not self.block.kind else ()
        if formulas and self.sentence.has_display:
            outdate_rival_numbers(self.blocks, self.start)
        inline = (n for n, formula in enumerate(formulas) if not isinstance(formula, Display))
        for index in (n for n in inline if signs_in(formulas[n].tokens) == ["="]):
            for part in self.wording.relations(index) or ():
                self.recorder.revalue(part, self.start)

    def _goes_on(self, clauses: Sequence[Clause]) -> bool:
        """In a statement, a condition holds until a sentence brings conditions of its own."""
        if self.block.has_afterthought and not cues.GOING_ON_UNDER.match(self.sentence.text):
            return False
        if cues.GOING_ON.match(self.sentence.text) or not clauses[0].mentions:
            return True
        moods = {mention.mood for clause in clauses for mention in clause.givens}
        return self.block.kind == "theorem" and moods.isdisjoint((Mood.IF, Mood.FOR))

    def _end_conditions(self, clauses: Sequence[Clause]) -> None:
        """Those of earlier sentences that this one does not go on under."""
        if self._goes_on_along_a_range(clauses):
            return
        if cues.TURNING.match(self.sentence.text) and not self.block.is_statement:
            self.blocks.end(Span.CASE)
        elif self.block.case_is_over or self._sums_up_cases:
            self._lapse(Span.CASE)
        elif not self._goes_on(clauses):
            self._lapse()

    @property
    def _sums_up_cases(self) -> bool:
        """A paragraph that draws a conclusion after a second case may be said of them all."""
        is_apart = self.block.at_a_break and len(self.block.case_openings) > 1
        return is_apart and bool(cues.CONCLUDING.match(self.sentence.text))

    def _goes_on_along_a_range(self, clauses: Sequence[Clause]) -> bool:
        passing = self.block.facts[Span.SENTENCE]
        moods = {mention.mood for clause in clauses for mention in clause.givens}
        is_ranged = any(map(self.ledger.holds, passing)) and not self.blocks.supposed
        is_bare = moods.isdisjoint((Mood.IF, Mood.FOR))
        return is_ranged and is_bare and bool(cues.GOING_ON_ALONG.match(self.sentence.text))

    def _lapse(self, span: Span = Span.SENTENCE) -> None:
        """A condition may be meant to go on, so what comes next cannot be called a slip."""
        ending = (fact for s in Span if s.value <= span.value for fact in self.block.facts[s])
        lapsed = [fact for fact in ending if self.ledger.holds(fact)]
        self.blocks.end(span)
        for fact in lapsed:
            if fact.supposed and fact.keys:
                self.recorder.unread(fact.keys, Saying(fact.place, Span.CASE))

    def _catch_up(self, count: int) -> None:
        while self.asides and self.asides[0][0] <= count:
            aside = self.asides.pop(0)[1]
            if isinstance(aside, Comment):
                self.chains.comments.obey(aside)
            elif self.block.kind:
                self.block.labels.append(aside.name)

    def _saying(self, mention: Mention | None = None) -> Saying:
        formula = mention.formula if mention else None
        place = self.chains.files.place(formula.position if formula else self.sentence.position)
        on_event = bool(mention and mention.on_event)
        return Saying(place, start=self.start, on_event=on_event, lasting=self.lasting)

    def _clause(self, clause: Clause, branch: tuple[Fact, ...]) -> None:
        mentions = clause.mentions
        displays = [m.index for m in mentions if isinstance(m.formula, Display)]
        self._catch_up(min(displays, default=mentions[0].index if mentions else 0))
        conditional = [m for m in clause.givens if m.mood is Mood.IF]
        if not all(mention.trails for mention in conditional):
            cases = [fact for fact in self.block.facts[Span.SENTENCE] if fact.supposed]
            older = [fact for fact in cases if self.ledger.serials[fact] < self.start]
            self.blocks.retire(cases if self.has_claimed else older)
        for mention in mentions:
            # What holds for some index does not hold for all.
            saying = replace(self._saying(mention), span=Span.CASE)
            self.recorder.single_out(self._particular(mention), saying)
            if mention.is_witness and mention.formula:
                # Each "for some C" has its own.
                fresh = keys_in(mention.formula.tokens, only_first=True)
                self.witnesses |= fresh
                if not self.block.is_statement:
                    self.recorder.lift(fresh, self._saying(mention), lambda f: f.kind == "claim")
        self.blocks.retire(self._quantified_anew(clause))
        ranges = {m.index: self._range(m, clause) for m in clause.givens if m.mood is Mood.FOR}
        self.blocks.retire(self._rival_cases([fact for fs in ranges.values() for fact in fs]))
        self.recorder.unread_ranges.update(
            f for fs in ranges.values() for f in fs if f.term is None
        )
        spent: list[Fact] = []
        conditions = {
            m: self._condition(m, clause, self._quantified(m, clause, ranges, spent))
            for m in conditional
        }
        supposed = [mention for mention in mentions if self._supposes(mention, clause)]
        for mention in sorted(filterfalse(self._gives_an_argument, supposed), key=self._turn):
            saying = self._quantified(mention, clause, ranges, spent)
            under = (
                facts for m, facts in conditions.items() if m.trails or m.index < mention.index
            )
            guards = (*saying.guards, *branch, *(fact for facts in under for fact in facts))
            if keys := self._of_several_values(mention, bool(conditions)):
                self.recorder.unread(keys, replace(saying, span=Span.BLOCK), keys)
            else:
                self._suppose(mention, replace(saying, guards=guards))
        self.blocks.retire(spent)
        self._claims(clause, ranges, supposed)
        # In "assume that if A then B", A is no more assumed than a trailing condition is.
        inner = not clause.claims and any(mention.mood is Mood.ASSUME for mention in supposed)
        for mention in clause.givens:
            facts = [*conditions.get(mention, ()), *ranges.get(mention.index, ())]
            if mention.trails and clause.claims and self._leads_on(mentions[-1]):
                self.passing += facts
            elif mention.trails or (inner and self._is_led(mention)):
                self.blocks.retire(facts)
            elif mention.in_reason or (mention.cue == "otherwise" and self.has_asserted):
                self.passing += facts
        self.has_claimed |= bool(clause.claims)
        self.has_asserted |= any(claim.mood is not Mood.MENTION for claim in clause.claims)

    def _quantified_anew(self, clause: Clause) -> list[Fact]:
        """ "For all x" ends what the sentences before had left in force of x."""
        ranging = (m for m in clause.givens if m.mood is Mood.FOR and m.cue.startswith("for "))
        firsts = (keys_in(m.formula.tokens, only_first=True) for m in ranging if m.formula)
        names = frozenset[str]().union(*firsts)
        passing = (
            f for f in self.block.facts[Span.SENTENCE] if self.ledger.serials[f] < self.start
        )
        return [f for f in passing if f.kind == "hypothesis" and f.keys and f.keys <= names]

    def _turn(self, mention: Mention) -> bool:
        """The range in "`a_t = 2/t`, where `t > 1`" is entered first, and so is an `a_1 = 1`."""
        parts = (
            None if isinstance(mention.formula, Display) else self.wording.relations(mention.index)
        )
        earlier = (self.wording.relations(index) or () for index in range(mention.index))
        atoms = shapes.atoms(*(part for each in earlier for part in each)) if parts else ()
        places = free_names(*(place for atom in atoms for place in atom.args[1:]))
        stems = {atom.args[0] for atom in atoms if atom.op == "index" and atom.args[1].free}

        def limits(part: Term) -> bool:
            is_start = part.op == "eq" and shapes.is_constant_entry(part.args[0])
            return part.args[0].args[0] in stems if is_start else shapes.limits_a_name(part, places)

        return not (parts and all(map(limits, parts)))

    def _particular(self, mention: Mention) -> list[str]:
        if mention.formula is None:
            return []
        names = sorted(keys_in(mention.formula.tokens)) if mention.is_witness else []
        if mention.mood is not Mood.FOR or mention.is_witness:
            names.append(picked_index(self.sentence, mention.index, mention.mood is Mood.LET))
        return names

    def _leads_on(self, last: Mention) -> bool:
        """In "A, if C then B", the condition is said of B, and perhaps of A too."""
        gap = self.sentence.round(last.index)[1].partition("$")[0]
        return bool(last.formula) and last.mood in _ENDS and not _ENDS[last.mood].search(gap)

    def _of_several_values(self, mention: Mention, is_case: bool) -> list[str]:
        """The names that it only initialises, or defines once more in another case."""
        defines = mention.mood is Mood.LET or self.block.kind == "algorithm"
        inline = defines and not isinstance(mention.formula, Display)
        parts = self.wording.relations(mention.index) if inline else None
        heads = (part.args[0] for part in parts or () if part.op == "eq")
        names = [head.name for head in heads if head.op == "var"]
        if self.block.kind == "algorithm":
            # What starts as 0 or as the empty set is changed later, perhaps in words.
            pairs = (part.args for part in parts or () if part.op == "eq")
            if starts := [h for h, body in pairs if h.op != "index" and body in _STARTS]:
                return list(map(shapes.key_of, starts))
        if mention.cue.startswith("initial"):
            bounded = (bound[0] for bound in map(shapes.bound_on, parts or ()) if bound)
            return list(dict.fromkeys([*names, *(b.name for b in bounded if b.op == "var")]))
        return [name for name in names if is_case and self.recorder.is_defined(name)]

    def _is_led(self, mention: Mention) -> bool:
        """Whether it stands inside what is being supposed."""
        return bool(_SUPPOSING.search(self.sentence.round(max(mention.index, 0))[0]))

    def _claims(self, clause: Clause, ranges: Ranges, supposed: Sequence[Mention]) -> None:
        for mention in (m for m in clause.givens if m.mood is Mood.AT):
            for part in self.wording.relations(mention.index) or ():
                if part.op == "eq" and part.args[0].op == "var":
                    self.at[part.args[0].name] = part.args[1]
        general, ranged = set[str](), set[str]()
        for mention in (m for m in clause.givens if m.mood is Mood.FOR and m.cue != "given"):
            facts = (fact for fact in ranges[mention.index] if self.ledger.holds(fact))
            (ranged if mention.cue == "for" else general).update(*(f.arbitrary for f in facts))
        reasons = [m for m in clause.givens if m.mood in (Mood.SINCE, Mood.WHERE)]
        for mention in (m for m in (*reasons, *clause.claims) if m not in supposed):
            if mention.cue == "where" and not isinstance(mention.formula, Display):
                outdate_by_chain(
                    self.recorder, self.wording.relations(mention.index), self._saying(mention)
                )
            saying = replace(self._saying(mention), general=frozenset(general))
            saying = replace(saying, witnesses=self.witnesses)
            self._claim(mention, replace(saying, ranged=frozenset(ranged | general)))

    def _supposes(self, mention: Mention, clause: Clause) -> bool:
        """Whether a formula is context, and no claim."""
        mood, kind, in_proof = mention.mood, self.block.kind, self.blocks.in_proof
        if mention.formula is None or mood in (Mood.IF, Mood.FOR, Mood.AT, Mood.MENTION):
            return False
        if mood in (Mood.LET, Mood.ASSUME) or kind == "assumption":
            return True
        if isinstance(mention.formula, Display):
            return mood is Mood.WHERE
        if has_defining_sign(mention.formula.tokens):
            return True
        parts = self.wording.relations(mention.index)
        if parts is None:
            return mood is Mood.WHERE or (mood is Mood.PLAIN and not in_proof and kind != "theorem")
        equations = [self.recorder.oriented(part) for part in parts]
        simple = all(e or shapes.is_range(p) for e, p in zip(equations, parts, strict=True))
        if mood is Mood.WHERE:
            return simple or not in_proof
        if mood is Mood.SINCE:
            return self.block.is_statement or (not in_proof and mention.cue in ("from", "using"))
        if mood is not Mood.PLAIN:
            return False
        if kind == "theorem":
            return simple and any(
                m.mood is Mood.CLAIM or m.cue for m in clause.claims if m.index > mention.index
            )
        is_range = self._gives_a_number(mention) or all(map(shapes.is_range, parts))
        if is_range and not kind and cues.TOPIC.search(self.sentence.round(mention.index)[0]):
            return False
        head, body = equations[0].args if equations and equations[0] else (None, None)
        if head is not None and shapes.key_of(head) not in self.recorder.seen:
            return True
        if in_proof:
            return False
        has_value = head is None or head.op == "index" or bool(body and shapes.keys(body))
        return (simple and has_value) or bool(mention.cue) or kind == "algorithm"

    def _range(self, mention: Mention, clause: Clause) -> list[Fact]:
        lasts = self.block.is_statement and not mention.trails
        saying = replace(self._saying(mention), introducing=True, on_event=False)
        saying = replace(saying, span=Span.BLOCK if lasts else Span.SENTENCE)
        if mention.cue == "given" and not self.blocks.in_proof:
            saying = replace(saying, span=Span.BLOCK if self.block.kind else Span.SECTION)
        parts = self.wording.relations(mention.index)
        tokens = self.sentence.formulas[mention.index].tokens
        is_qualifier = _QUALIFYING.search(self.sentence.round(mention.index)[0])
        is_value = any(part.op == "eq" for part in parts or ())
        if is_value or (is_qualifier and parts) or self._is_condition(mention, clause):
            return self._enter(mention, replace(saying, supposed=True, introducing=False))
        if parts is None and has_relation(tokens):
            return [self.recorder.unread(keys_in(tokens, only_first=True), saying)]
        facts = self._enter(mention, saying)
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

    def _quantified(
        self, mention: Mention, clause: Clause, ranges: Ranges, spent: list[Fact]
    ) -> Saying:
        """With the quantifiers that are said of this hypothesis. Those of it alone are `spent`."""
        saying = self._saying(mention)
        if mention.formula is None:
            return saying
        names = _names_in(mention.formula.tokens)
        for quantifier in (m for m in clause.givens if m.index in ranges):
            low, high = sorted((quantifier.index, mention.index))
            between = (m.mood for m in clause.mentions if low < m.index < high)
            is_led = self._is_led(quantifier) or self.block.kind == "assumption"
            if quantifier.index > mention.index:
                applies = its_own = all(mood in (Mood.FOR, mention.mood) for mood in between)
            else:
                applies = mention.mood not in (Mood.IF, Mood.WHERE)
                applies, its_own = applies and (is_led or mention.mood is not Mood.ASSUME), is_led
            facts = ranges[quantifier.index]
            bound = frozenset[str]().union(*(fact.arbitrary for fact in facts))
            # A range such as `i \notin B` or `|x| < 1` brings in no name, and narrows all the same.
            spoken_of = bound or frozenset[str]().union(*(fact.keys for fact in facts))
            if applies and not spoken_of.isdisjoint(names):
                guards = (*saying.guards, *facts)
                saying = replace(saying, general=saying.general | bound, guards=guards)
                spent += facts if its_own and (not clause.claims or not quantifier.trails) else ()
        return saying

    def _condition(self, mention: Mention, clause: Clause, saying: Saying) -> list[Fact]:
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
            facts += self._enter(mention, saying)
            self.blocks.retire(self._rival_cases(facts))
        elif not facts and not mention.on_event:
            titled = mention.cue.startswith("case") and len(clause.givens) > 1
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

    def _rival_cases(self, conditions: Sequence[Fact]) -> list[Fact]:
        """A condition on c ends the case that an earlier sentence opened with "if c > 0"."""
        about = {fact.keys for fact in conditions if fact.keys and fact.term is not TRUE}
        return [
            fact
            for fact in self.block.cases
            if fact.keys in about and self.ledger.serials[fact] < self.start
        ]

    def _suppose(self, mention: Mention, saying: Saying) -> None:
        mood, block, in_proof = mention.mood, self.block, self.blocks.in_proof
        assumed = mood is Mood.ASSUME and not block.is_statement
        span = Span.BLOCK
        if assumed and cues.PROVISIONAL.search(self.sentence.text):
            span = Span.CASE
        elif (assumed or (mention.cue == "consider" and not block.kind)) and not self.lasting:
            span = Span.CASE if block.kind else Span.SECTION
        elif mood is not Mood.LET or _REQUIRING.match(mention.cue):
            parts = self.wording.relations(mention.index) or ()
            passing = any(map(_is_constraint, parts))
            span = Span.SECTION if passing and not (block.kind or self.lasting) else span
        if not block.kind and self._gives_a_number(mention):
            settles = mood in (Mood.LET, Mood.ASSUME) and not mention.cue.endswith("ing")
            everywhere = cues.EVERYWHERE.search(self.sentence.text)
            span = span if everywhere else Span.SECTION if settles else Span.SENTENCE
        elif in_proof and self._gives_a_number(mention):
            is_first = _BEGINNING.search(self.sentence.round(mention.index)[0])
            # "The chain with b = 0" is one of a family, if b was in use before.
            is_member = (
                mention.cue == "with"
                and keys_in(self.sentence.formulas[mention.index].tokens) <= self.recorder.seen
            )
            span = Span.SENTENCE if is_first or is_member or _TRYING.match(mention.cue) else span
        is_a_place = not block.is_statement and _AT.search(self.sentence.round(mention.index)[0])
        is_put_in = mention.cue == "setting" and _INTO.search(self.sentence.round(mention.index)[1])
        if is_a_place or (not block.kind and (mention.cue == "taking" or is_put_in)):
            span = Span.SENTENCE
        elif not block.kind and self.is_trial:
            span = min(span, Span.SECTION, key=lambda each: each.value)
        elif in_proof and any(map(self.ledger.holds, block.cases)):
            span = min(span, Span.CASE, key=lambda each: each.value)
        saying = replace(saying, span=span, supposed=assumed and in_proof)
        saying = replace(saying, incidental=self._is_incidental(mention))
        saying = replace(saying, defining=not saying.supposed, introducing=mood is Mood.LET)
        facts = self._enter(mention, saying)
        if cues.EVERYWHERE.search(self.sentence.text):
            self.blocks.everywhere.update(facts)
        if mention.existential and not _SUPPOSING.search(self.sentence.text):
            block.withheld.update(facts)
        if block.kind == "algorithm":
            self.recorder.reassigned(self.sentence.formulas[mention.index].tokens, facts, saying)

    def _is_incidental(self, mention: Mention) -> bool:
        """Whether it is said by the way, or in a list, and is not plainly laid down."""
        if mention.formula is None or isinstance(mention.formula, Display):
            return False
        is_defined = _NAMING.match(mention.cue) or has_defining_sign(mention.formula.tokens)
        explains = mention.mood is Mood.WHERE and self.sentence.has_display
        is_chosen = _LAYING_DOWN.search(self.sentence.text)
        return self.block.lists > 0 or not (is_defined or explains or is_chosen)

    def _gives_a_number(self, mention: Mention) -> bool:
        """In running text, `n = 1` is mostly a passing example."""
        inline = not isinstance(mention.formula, Display)
        parts = self.wording.relations(mention.index) if inline else None
        bounds = filter(None, map(shapes.bound_on, parts or ()))
        return any(name.op == "var" and op == "eq" for name, op, _ in bounds)

    def _gives_an_argument(self, mention: Mention) -> bool:
        """In "f(x) has its root at x = 1", x is still a variable."""
        if mention.cue.startswith(("let", "set", "fix")) or not self._gives_a_number(mention):
            return False
        name = self.sentence.formulas[mention.index].tokens[0].text
        texts = ("".join(token.text for token in f.tokens) for f in self.sentence.formulas)
        return any(f"({name})" in text for text in texts)

    def _enter(self, mention: Mention, saying: Saying) -> list[Fact]:
        formula, before = mention.formula, len(self.block.facts[saying.span])
        if isinstance(formula, Display) and has_relation(formula.tokens):
            role: Role = "definition" if self.block.kind == "definition" else "assumption"
            goes_on = mention.mood is not Mood.ASSUME and self.block.kind in ("", "proof", "remark")
            # After "let" or "where", a display that defines nothing is a claim like any other.
            if goes_on and saying.defining and not _REQUIRING.match(mention.cue):
                role = "step"
            self._catch_up(mention.index)
            self.chains.read(
                formula, replace(self._telling(mention, saying, role), goes_on=goes_on)
            )
        else:
            self.entering.suppose(mention.index, saying, is_fixed=mention.cue.startswith("fix"))
        return self.block.facts[saying.span][before:]

    def _reservation(self, mention: Mention) -> str:
        if mention.existential:
            return "it is claimed only of something that exists"
        if cues.HEURISTIC.search(self.sentence.text):
            return "the author does not claim that it is exact"
        is_inline = not isinstance(mention.formula, Display)
        if is_inline and cues.SUBJECT.match(self.sentence.round(mention.index)[1]):
            return "the sentence may only speak of it"
        return ""

    def _telling(self, mention: Mention, saying: Saying, role: Role) -> Telling:
        return Telling(
            saying,
            role,
            labels=self.labels,
            at=dict(self.at),
            words=self.sentence.text,
            explanation=explanation_after(self.sentence, mention.index),
            reservation=self._reservation(mention),
            takes_marks=isinstance(mention.formula, Display) or not self.sentence.has_display,
        )

    def _claim(self, mention: Mention, saying: Saying) -> None:
        formula, block = self.sentence.formulas[mention.index], self.block
        asserted = mention.mood not in (Mood.GOAL, Mood.MENTION)
        block.on_event |= mention.on_event and block.kind != ""
        role: Role = "statement" if block.kind == "theorem" else "step"
        if block.kind in ("definition", "algorithm", "assumption"):
            role = "assumption" if block.kind == "assumption" else "definition"
            saying, asserted = replace(saying, defining=True), False
        telling = replace(self._telling(mention, saying, role), asserted=asserted, goes_on=False)
        is_task = not block.is_statement and bool(re.fullmatch(cues.TASK, mention.cue))
        telling = replace(telling, plain=mention.mood is Mood.PLAIN, is_task=is_task)
        if isinstance(formula, Display):
            self._catch_up(mention.index)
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
            parts is not None and not is_task and (block.kind or not self._gives_a_number(mention))
        ):
            saying = replace(saying, on_event=saying.on_event or block.on_event)
            self.entering.claim(parts, self.wording.read(mention.index)[1], saying)
            self.entering.recall(mention.index, saying)
        else:
            self.recorder.unread(keys_in(formula.tokens), replace(saying, span=Span.CASE))
