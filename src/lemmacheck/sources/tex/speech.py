"""One sentence in its place: how its formulas are said, and the comments in its midst."""

from collections.abc import Sequence
from dataclasses import replace

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.chains import Chains, Telling
from lemmacheck.sources.tex.entering import Entering
from lemmacheck.sources.tex.events import Comment, Display
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.prose import cues
from lemmacheck.sources.tex.prose.clauses import Mention
from lemmacheck.sources.tex.prose.conditioning import is_independent_given
from lemmacheck.sources.tex.prose.cues import Mood, Section
from lemmacheck.sources.tex.prose.names import has_relation
from lemmacheck.sources.tex.prose.reasons import explanation_after
from lemmacheck.sources.tex.prose.sentences import Sentence
from lemmacheck.sources.tex.prose.wishes import wanted_in
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.sources.tex.steps import Role
from lemmacheck.terms.tree import Term


class Speech:
    def __init__(
        self, sentence: Sentence, chains: Chains, labels: Sequence[str], section: Section
    ) -> None:
        """`labels` are what it refers to."""
        self.sentence, self.chains, self.labels = sentence, chains, tuple(labels)
        self.entering = Entering(sentence, chains)
        self.wording = self.entering.wording
        self.block, self.start = chains.blocks.top, len(chains.ledger.serials)
        self.lasting = not self.block.kind and bool(
            section is Section.SETTING or cues.EVERYWHERE.search(sentence.text)
        )
        self.is_trial = section is Section.TRIAL
        self._is_conditional = is_independent_given(sentence)
        self._words = f"{sentence.text} {self.block.hedge}".rstrip()
        wanted, self.announces_wish = wanted_in(sentence, chains.blocks.in_proof)
        # What a statement requires is its hypothesis, and what it finds is its claim.
        self.wanted = wanted if self.block.kind in ("", "proof", "remark") else set()
        self.asides = list(sentence.asides)
        # The values at which it takes what it cites.
        self.at: dict[str, Term] = {}

    def catch_up(self, count: int) -> None:
        while self.asides and self.asides[0][0] <= count:
            aside = self.asides.pop(0)[1]
            if isinstance(aside, Comment):
                self.chains.comments.obey(aside)
            elif self.block.kind:
                self.block.labels.append(aside.name)

    def saying(self, mention: Mention | None = None) -> Saying:
        formula = mention.formula if mention else None
        place = self.chains.files.place(formula.position if formula else self.sentence.position)
        on_event = bool(mention and mention.on_event) or self._is_conditional
        return Saying(place, start=self.start, on_event=on_event, lasting=self.lasting)

    def telling(self, mention: Mention, saying: Saying, role: Role) -> Telling:
        return Telling(
            saying,
            role,
            labels=self.labels,
            at=dict(self.at),
            words=self._words,
            explanation=explanation_after(self.sentence, mention.index),
            reservation=self._reservation(mention),
            takes_marks=isinstance(mention.formula, Display) or not self.sentence.has_display,
        )

    def _reservation(self, mention: Mention) -> str:
        if mention.existential:
            return "it is claimed only of something that exists"
        if cues.HEURISTIC.search(self._words):
            return "the author does not claim that it is exact"
        is_inline = not isinstance(mention.formula, Display)
        if is_inline and cues.SUBJECT.match(self.sentence.round(mention.index)[1]):
            return "the sentence may only speak of it"
        return ""

    def enter(self, mention: Mention, saying: Saying) -> list[Fact]:
        formula, before = mention.formula, len(self.block.facts[saying.span])
        if isinstance(formula, Display) and has_relation(formula.tokens):
            role: Role = "definition" if self.block.kind == "definition" else "assumption"
            goes_on = mention.mood is not Mood.ASSUME and self.block.kind in ("", "proof", "remark")
            # After "let" or "where", a display that defines nothing is a claim like any other.
            if goes_on and saying.defining and not cues.REQUIRING.match(mention.cue):
                role = "step"
            self.catch_up(mention.index)
            self.chains.read(formula, replace(self.telling(mention, saying, role), goes_on=goes_on))
        else:
            self.entering.suppose(mention.index, saying, is_fixed=mention.cue.startswith("fix"))
        return self.block.facts[saying.span][before:]

    def gives_a_number(self, mention: Mention) -> bool:
        """In running text, `n = 1` is mostly a passing example."""
        inline = not isinstance(mention.formula, Display)
        parts = self.wording.relations(mention.index) if inline else None
        bounds = filter(None, map(shapes.bound_on, parts or ()))
        return any(name.op == "var" and op == "eq" for name, op, _ in bounds)
