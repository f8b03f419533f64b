"""Makes steps of the relations in a formula, and facts of what they claim."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Span
from lemmacheck.sources.tex.braces import Braces
from lemmacheck.sources.tex.comments import Comments, Marks
from lemmacheck.sources.tex.derivatives import define_derivatives
from lemmacheck.sources.tex.document import Document
from lemmacheck.sources.tex.events import Comment, Display, Inline
from lemmacheck.sources.tex.facts import Fact, Offer, ends_of
from lemmacheck.sources.tex.files import Place
from lemmacheck.sources.tex.formulas import Reading, read_links
from lemmacheck.sources.tex.items import CHAINING
from lemmacheck.sources.tex.layout import Link, links_of
from lemmacheck.sources.tex.namesakes import namesakes
from lemmacheck.sources.tex.offering import Offering
from lemmacheck.sources.tex.outdating import outdate_arguments
from lemmacheck.sources.tex.prose.alternatives import is_under_test
from lemmacheck.sources.tex.prose.names import ASSIGNING, keys_in, quantified
from lemmacheck.sources.tex.prose.reasons import reason_for
from lemmacheck.sources.tex.record import Paper
from lemmacheck.sources.tex.recording import Recorder
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.sources.tex.source import Source
from lemmacheck.sources.tex.steps import Role, Step
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.cleaning import clean
from lemmacheck.syntax.latex.scope import Findings
from lemmacheck.syntax.latex.tokens import without_unicode
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import Term, conjuncts

_GUESSED = {name for name in (*known.CUSTOMARY, *known.CUSTOMARY_DELIMITERS) if name != r"\P"}
_SHORT_CHAIN = 3
_OPTIMAL = re.compile("_(?:star|hat|opt)")


@dataclass(frozen=True)
class Telling:
    """What the sentence says of a formula. Its first equation defines, if `saying` says so."""

    saying: Saying
    role: Role
    # Whether the relations after a definition are claims, and whether any is a fact afterwards.
    goes_on: bool = True
    asserted: bool = True
    is_task: bool = False
    # Whether nothing tells that it is a claim, so that an equation may well define.
    plain: bool = False
    labels: tuple[str, ...] = ()
    at: Mapping[str, Term] = field(default_factory=dict)
    words: str = ""
    explanation: str = ""
    reservation: str = ""
    takes_marks: bool = True


def _rewrites(step: Step) -> bool:
    """Whether it equates two formulas in the same names, and so is no condition and no name."""
    sides = step.claim.args if step.claim.op == "eq" else ()
    return len({*map(shapes.keys, sides)}) == 1 and not any(map(shapes.is_head, sides))


class Chains:
    def __init__(self, document: Document, paper: Paper, comments: Comments) -> None:
        self.files, self.paper, self.comments = document.files, paper, comments
        self.recorder: Recorder = comments.recorder
        self.blocks, self.ledger = self.recorder.blocks, self.recorder.ledger
        self.offering, self.braces = Offering(self.blocks), Braces(self.recorder)
        # The steps of the last chain, which a later display may go on with, and their facts.
        self.chain: list[tuple[int, Fact | None]] = []
        self._last: Link | None = None

    def forget(self) -> None:
        self.chain, self._last = [], None

    def read(self, formula: Inline | Display, telling: Telling) -> None:
        inline = isinstance(formula, Inline)
        comments = formula.comments if isinstance(formula, Display) else []
        for token in formula.tokens:
            if token.text in _GUESSED and not inline:
                self.files.warn(
                    token.position, f"{token.text} is not defined, and is read as is usual"
                )
        try:
            if isinstance(formula, Display) and formula.fault:
                raise InputError(formula.fault)
            name = formula.environment if isinstance(formula, Display) else "$"
            links = self._continued(links_of(clean(formula.tokens), name), inline)
        except InputError as error:
            self._skip(formula, telling, error.cause, comments)
            return
        self.braces.define(formula.tokens, telling.saying)
        places = [self.files.place(link.relation.position) for link in links]
        kept, passing = (self.chain, self._last), len(self.blocks.top.facts[Span.SENTENCE])
        readings: list[Reading] = []
        for index, (marks, changed) in enumerate(self._along(places, comments, telling)):
            if changed or not readings:
                readings, base = self._readings(links, formula)
            link = links[index]
            step = replace(
                base,
                number=len(self.paper.steps),
                position=link.relation.position,
                place=places[index],
                link=link,
                environment=name,
                source=self._typed(link),
                reason=reason_for(link.reason, index, len(links), telling.explanation),
                cited=marks.cited,
                ignored=marks.ignored,
            )
            if link.first:
                self._close(telling)
                self.chain = []
            self._add(step.reading(readings[index]), readings[index], telling)
        self._close(telling)
        self._last = links[-1] if links else None
        if telling.is_task or not telling.asserted:
            # What is only wanted may still be drawn on by the later rows of its own display.
            wanted = self.blocks.top.facts[Span.SENTENCE][passing:]
            self.blocks.retire(fact for fact in wanted if fact.kind == "claim")
        if inline or not links:
            self.chain, self._last = kept

    def _continued(self, links: list[Link], inline: bool) -> list[Link]:
        """A display that starts with a relation goes on with the chain before it."""
        last, first = self._last, links[0] if links else None
        if inline or last is None or first is None or first.left or not first.right:
            return links
        if not last.right or first.relation.text in known.ARROWS or first.assumed:
            return links
        return [replace(first, left=last.right, fault=last.fault, first=False), *links[1:]]

    def _readings(self, links: list[Link], formula: Inline | Display) -> tuple[list[Reading], Step]:
        findings, told = Findings(), self.ledger.scope()
        readings, scope = read_links(links, told, findings)
        if seen := scope.vectors - told.vectors - told.sorts.keys():
            self.ledger.configure(replace(self.ledger.settings, vectors=told.vectors | seen))
        step = Step(0, 0, Place("", 0, 0), links=links, tokens=formula.tokens, findings=findings)
        step = replace(step, inline=isinstance(formula, Inline), scope=scope)
        return readings, replace(
            step, families=self.ledger.families(), bare_scope=self.ledger.scope(prose=False)
        )

    def _typed(self, link: Link) -> str:
        """Part by part, so that the marks and reasons between them are left out."""
        parts = (part for part in (link.left, [link.relation], link.right) if part)
        return " ".join(Source(self.files).text(part) for part in parts)

    def _along(
        self, places: Sequence[Place], comments: Sequence[Comment], telling: Telling
    ) -> Iterator[tuple[Marks, bool]]:
        """Obeys the comments in a display. Gives each step's marks, and whether one was obeyed."""
        waiting = deque((self.files.place(comment.position), comment) for comment in comments)
        for (file, line), group in groupby(places, lambda place: (place.file, place.line)):
            count = len(waiting)
            while waiting and (waiting[0][0].file != file or waiting[0][0].line < line):
                self.comments.obey(waiting.popleft()[1])
            earlier = self.comments.take() if telling.takes_marks else Marks()
            beside = Marks()
            if waiting and waiting[0][0].line == line:
                self.comments.obey(waiting.popleft()[1])
                beside = self.comments.take()
            yield beside | earlier, count != len(waiting)
            yield from [(beside | Marks("", earlier.ignored), False)] * (len(list(group)) - 1)
        for _, comment in waiting:
            self.comments.obey(comment)

    def _skip(
        self, formula: Inline | Display, telling: Telling, cause: str, comments: list[Comment]
    ) -> None:
        """A display that cannot be cut into steps gets one row, at its first relation."""
        self.recorder.unread(keys_in(formula.tokens[:200]), replace(telling.saying, supposed=False))
        if isinstance(formula, Inline):
            return
        tokens = without_unicode(formula.tokens[:1000])
        relations = (t for t in tokens if known.SYNONYMS.get(t.text, t.text) in CHAINING)
        position = next(relations, formula).position
        place = self.files.place(position)
        ((marks, _),) = self._along([place], comments, telling)
        step = Step(len(self.paper.steps), position, place, telling.role, cause)
        self.blocks.top.steps.append(step.number)
        self.paper.steps.append(replace(step, cited=marks.cited, ignored=marks.ignored))
        self.forget()

    def _role(self, step: Step, telling: Telling) -> Role:
        link = step.link
        assert link is not None
        if link.relation.text in (":=", *ASSIGNING):
            return "definition"
        if link.assumed:
            return "assumption"
        equation = self.recorder.oriented(step.claim) if link.first else None
        if telling.saying.defining and link.first and link.relation.text == "=":
            return "definition" if equation or not step.has_claim else "assumption"
        if (
            telling.saying.defining
            and link.first
            and all(map(shapes.is_range, conjuncts(step.claim)))
        ):
            return "assumption"
        before = self.paper.steps[self.chain[-1][0]].role if self.chain else "step"
        if telling.saying.defining and telling.goes_on and not link.first:
            return "assumption" if before == "assumption" else "step"
        if telling.role == "definition" and not link.first and _rewrites(step):
            # In `f(x) = A = B`, only A is a matter of choice.
            return "step" if before != "assumption" else before
        is_argued = step.cited or step.reason or link.follows or telling.is_task
        if telling.role == "step" and equation and not is_argued:
            key = shapes.key_of(equation.args[0])
            is_new = key not in self.recorder.seen and equation is step.claim
            loose = telling.plain and not self.blocks.in_proof and not self.recorder.is_defined(key)
            loose |= not self.blocks.in_proof and shapes.is_update(equation)
            loose |= telling.plain and self.recorder.is_a_variant(equation.args[0])
            if (is_new or (loose and equation is step.claim)) and not self.blocks.top.uses:
                return "definition"
        return telling.role

    def _add(self, step: Step, reading: Reading, telling: Telling) -> None:
        block, link = self.blocks.top, step.link
        assert link is not None
        introduces = telling.saying.defining or link.relation.text == ":="
        primes = () if introduces else define_derivatives(step.claim, step.place, self.recorder)
        role = self._role(step, telling)
        self.recorder.set_running(step.claim, telling.saying)
        if role == "definition":
            outdate_arguments(self.blocks, step.claim, telling.saying)
        step = replace(
            step,
            notes=(*step.notes, *primes),
            role=role,
            asserted=telling.asserted or (role, telling.role) == ("step", "definition"),
            on_event=telling.saying.on_event or block.on_event,
            declared=block.declared,
            reservation=step.reservation or block.reservation or telling.reservation,
            words=telling.words,
        )
        if link.relation.text == ":=":
            step = replace(step, skipped=step.skipped or "a definition: there is nothing to check")
        for term in reading.declares:
            self.recorder.state(term, step.findings, replace(telling.saying, place=step.place))
            step = replace(step, role="assumption")
        others = namesakes(self.blocks, step, telling.saying.general | quantified(step.tokens))
        if step.has_claim:
            # A link does not lean on the open links of its own chain.
            own = {number for number, _ in self.chain if not self.paper.steps[number].cited}
            terms = (shapes.indexed(ground, step.findings) for ground in reading.grounds)
            facts = [Fact(term, step.place, findings=step.findings) for term in terms]
            grounds = (Offer(self.recorder.reach.claimed(fact), recent=True) for fact in facts)
            offers = (*grounds, *self.offering.offers(step, telling.labels, own, others))
            step = replace(step, offers=offers)
        self.paper.steps.append(step)
        block.steps.append(step.number)
        if reading.declares:
            facts = []
        elif step.role in ("definition", "assumption"):
            facts = self._context(step, telling)
            self.chain.append((step.number, facts[0] if len(facts) == 1 else None))
        else:
            self.offering.refer(step, telling.labels, telling.at, others)
            # A label on what is only wanted makes it no fact.
            facts = self._claim(step, telling) * telling.asserted
        self.recorder.seen |= step.keys if step.has_claim else keys_in(step.tokens)
        for label in link.labels:
            self.offering.labelled[label] += facts

    def _conditions(self, step: Step) -> tuple[frozenset[str], tuple[Fact, ...]]:
        """The names that a display quantifies, and its conditions."""
        guards = [Fact(t, step.place, findings=step.findings, supposed=True) for t in step.premises]
        if step.reservation.startswith("the display") or is_under_test(step.tokens):
            guards.append(Fact(None, step.place, supposed=True))
        return quantified(step.tokens), tuple(guards)

    def _context(self, step: Step, telling: Telling) -> list[Fact]:
        link = step.link
        assert link is not None
        general, guards = self._conditions(step)
        if telling.role == "step" and not telling.saying.defining:
            # It only looks like a definition, and may be a claim about the case at hand.
            guards += self.blocks.conditions()
        saying = replace(
            telling.saying,
            place=step.place,
            defining=step.role == "definition" and (link.first or link.relation.text == ":="),
            general=telling.saying.general | general,
            guards=telling.saying.guards + guards,
        )
        if not step.has_claim:
            subject = keys_in(link.left) if step.role == "definition" else keys_in(step.tokens)
            first = keys_in(link.left, only_first=True) if saying.defining else ()
            self.recorder.unread(subject, saying, first)
            return []
        if not telling.asserted and not (saying.defining and self.recorder.oriented(step.claim)):
            fact = Fact(step.claim, step.place, findings=step.findings, guards=guards)
            return [replace(fact, general=saying.general)]
        return self.recorder.state(step.claim, step.findings, saying)

    def _claim(self, step: Step, telling: Telling) -> list[Fact]:
        if not step.has_claim or step.ignored is not None:
            self.chain.append((step.number, None))
            return []
        general, guards = self._conditions(step)
        # "For x > 0" speaks of every x, unless other names may depend on it.
        ranged = telling.saying.ranged if step.keys <= telling.saying.ranged else frozenset()
        fact = Fact(
            step.claim,
            step.place,
            "annotated" if step.cited else "prose",
            findings=step.findings,
            general=general | telling.saying.general | ranged,
            guards=guards,
            steps=(step.number,),
            on_event=step.on_event,
            witnesses=telling.saying.witnesses,
        )
        fact = self.recorder.reach.claimed(fact, telling.saying.pointwise)
        self.chain.append((step.number, fact))
        if step.cited:
            self.keep(fact)
        ends = ends_of([fact for _, fact in self.chain]) if step.link and step.link.labels else None
        return [ends, fact] if ends else [fact]

    def _close(self, telling: Telling) -> None:
        """The middle links of a long chain are seldom of use afterwards."""
        numbers = tuple(number for number, _ in self.chain)
        if not numbers or self.paper.steps[numbers[-1]].chain == numbers:
            return
        for number in numbers:
            self.paper.steps[number] = replace(self.paper.steps[number], chain=numbers)
        links = [fact for _, fact in self.chain if fact is not None and fact.kind == "claim"]
        ends = ends_of([fact for _, fact in self.chain])
        if ends is not None and len(links) > _SHORT_CHAIN:
            links = [f for f in links if f in (links[0], links[-1]) or f.steps[0] not in ends.steps]
        for fact in [*links, *filter(None, [ends])]:
            if telling.asserted and not telling.is_task:
                self.keep(fact)
            else:
                self.blocks.add(fact, Span.SENTENCE)
                self.blocks.top.recent.append(fact)

    def keep(self, fact: Fact) -> None:
        block = self.blocks.top
        if fact not in self.blocks.homes:
            is_passing = fact.term is not None and self.recorder.is_passing(fact.term)
            is_passing |= block.at_a_point and not any(map(_OPTIMAL.search, fact.keys))
            span = Span.BLOCK if block.kind else Span.CASE if is_passing else Span.SECTION
            self.blocks.add(fact, span)
            block.claims += [fact] * bool(block.kind)
            block.recent.append(fact)
