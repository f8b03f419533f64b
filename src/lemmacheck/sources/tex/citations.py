"""Gives each step the facts that it refers to, and each statement those that its proof has shown.

Both may stand later in the paper, so this is settled at its end.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from lemmacheck.sources.tex.blocks import Block, Span
from lemmacheck.sources.tex.chains import Chains
from lemmacheck.sources.tex.doubts import unsaid
from lemmacheck.sources.tex.facts import Fact, Offer
from lemmacheck.sources.tex.offering import Pending
from lemmacheck.sources.tex.prose.sentences import Sentence
from lemmacheck.sources.tex.record import Notice, Paper
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.sources.tex.steps import Step

_KINDS = "lemma|theorem|proposition|corollary|claim|assumption"
_BY_NUMBER = re.compile(
    rf"(?<!@ )\b((?:{_KINDS}) \d+(?:\.\d+)*)\b(?!\.\d| (?:of|in|from) (?:\w+ ){{0,4}}@)"
)
_BY_PLACE = re.compile(rf"(?:previous|preceding|above|last|this) ({_KINDS})|the ({_KINDS}) above")
_SPAN = re.compile(r"(#\d+#)\W*(?:-|–|to|through)\W*(?=(#\d+#))")
_NAMED = rf"(?:the )?(?:(?:{_KINDS}|condition|equation|inequality|eq\.?)s? )?\(? ?#\d+#\)?"
_DISOWNED = re.compile(
    r"\b(?:without(?: assuming| using)?|(?:drop|remov|relax)\w*|instead of|in place of"
    rf"|cannot (?:use|apply)) {_NAMED}"
    r"|#\d+#\)? (?:fails|is (?:violated|false|not (?:satisfied|met))|no longer"
    rf"|(?:does|need) not (?:hold|apply))|#\d+# or {_NAMED}"
)
_ANALOGOUS = re.compile(
    r"\b(?:unlike(?: in)?|(?:analog\w+|counterpart|variant|similar(?:ly)?|contrast) (?:of|to|with)"
    rf"|(?:as in|like|following) the proof of) {_NAMED}"
)
# The claims of a statement or a proof that are offered, counted from the end.
_MOST_CLAIMS = 16
_NEAREST = 4


class Citations:
    def __init__(self, paper: Paper, chains: Chains) -> None:
        self.paper, self.chains, self.blocks = paper, chains, chains.blocks
        self.offering = chains.offering
        self.statements: list[Block] = []
        self.by_label: dict[str, Block] = {}
        # By "lemma 2", and by "lemma" for the latest.
        self._by_words: dict[str, Block] = {}

    def add(self, statement: Block) -> None:
        self.statements.append(statement)
        if statement.title and not statement.labels and statement.title not in self.by_label:
            statement.labels.append(statement.title)
        for words in (statement.title.lower(), statement.title.lower().partition(" ")[0]):
            self._by_words[words] = statement
        stated = statement.hypotheses if statement.kind == "assumption" else statement.claims
        for label in statement.labels:
            self.by_label[label] = statement
            self.offering.labelled[label] += stated or ()
            if statement.kind == "assumption":
                self.blocks.assumptions[label] = statement

    def labels_in(self, sentence: Sentence) -> list[str]:
        """Also of "Lemma 2", "the previous lemma", and all of "Assumptions 1--4"."""
        text = _DISOWNED.sub("", _ANALOGOUS.sub("", sentence.text))
        found, order = sentence.labels(text), list(self.blocks.assumptions)
        said = [*_BY_NUMBER.findall(text), *map("".join, _BY_PLACE.findall(text))]
        found += [
            name for w in said if w in self._by_words for name in self._by_words[w].labels[:1]
        ]
        spans = [list(each.labels) for each in sentence.references if "range" in each.command]
        spans += [sentence.labels("".join(ends)) for ends in _SPAN.findall(text)]
        for ends in spans:
            if ends and ends[0] in order and ends[-1] in order:
                found += order[order.index(ends[0]) : order.index(ends[-1])]
        return found

    def disown(self, sentence: Sentence, saying: Saying) -> None:
        """Ends what it says to fail, or to be done without."""
        labels = sentence.labels(" ".join(found[0] for found in _DISOWNED.finditer(sentence.text)))
        facts = (fact for label in labels for fact in self.offering.labelled.get(label, ()))
        hidden = [f for f in facts if f.origin == "prose" and f.kind == "hypothesis"]
        if hidden := [fact for fact in hidden if not fact.is_declaration]:
            names = frozenset[str]().union(*(fact.keys for fact in hidden))
            span = Span.BLOCK if self.blocks.top.kind else Span.SECTION
            self.blocks.add(Fact(None, saying.place, names=names), span, hidden)

    def settle(self) -> None:
        unusable = self._bad_uses()
        for number, pending in self.offering.pending.items():
            barred = pending.barred | unusable
            labels = {name: how for name, how in pending.labels.items() if name not in barred}
            step = self.paper.steps[number]
            self.paper.steps[number] = self._citing(step, replace(pending, labels=labels))
        for statement in self.statements:
            if statement.has_proof:
                self._conclude(statement)

    def _citing(self, step: Step, pending: Pending) -> Step:
        offers = {offer.fact: offer for offer in step.offers}
        goals = {self.paper.steps[n].claim for n in self.blocks.goals.get(step.number, ())}
        cited: dict[Fact, Offer] = {}
        in_force = [*pending.background, *offers]
        for label, by_comment in pending.labels.items():
            for fact in self.offering.labelled.get(label, [])[-_MOST_CLAIMS:]:
                # A later equation is mentioned, where a later lemma is relied on.
                ahead = label not in self.by_label and max(fact.steps, default=0) > step.number
                own = not set(fact.steps).isdisjoint(step.chain) or fact.term in goals
                home = self.blocks.homes.get(fact)
                wanting = unsaid((*fact.background, *(home.provisos if home else ())), in_force)
                is_unfit = ahead or any(self._is_of_a_namesake(f, step) for f in wanting)
                is_unfit |= bool(pending.namesakes and pending.namesakes.exclude(fact, True))
                if own or fact in cited or (is_unfit and not by_comment):
                    continue
                offer = offers.pop(fact, None) or self._from_afar(fact, offers)
                near = label in pending.nearest
                offer = replace(
                    offer, label=label, by_comment=by_comment, recent=offer.recent or near
                )
                granted = (*wanting, *self._unassumed(label, fact, pending))
                if fact in pending.aside or self._is_supposed_elsewhere(fact, pending):
                    granted += (fact,)
                granted = () if by_comment else (*offer.granted, *granted)
                cited[fact] = replace(offer, at=(pending.at or {}) if near else {}, granted=granted)
        return replace(step, offers=(*cited.values(), *offers.values())) if cited else step

    def _is_supposed_elsewhere(self, fact: Fact, pending: Pending) -> bool:
        """A label does not make a fact of what another proof has only supposed."""
        home, ours = self.blocks.homes.get(fact), pending.namesakes
        is_foreign = home is not None and ours is not None and home not in ours.homes
        return is_foreign and fact.supposed and home is not None and home.kind == "proof"

    def _unassumed(self, label: str, claim: Fact, pending: Pending) -> list[Fact]:
        """The assumptions that a statement names, where the step stands under others."""
        statement, assumptions = self.by_label.get(label), self.blocks.assumptions
        named = (assumptions.get(n) for n in statement.cited) if statement else ()
        ours = [assumptions[name] for name in pending.assumptions]
        missing = dict.fromkeys(each for each in named if each and ours and each not in ours)
        return [Fact(None, claim.place, words=each.title) for each in missing]

    def _is_of_a_namesake(self, hypothesis: Fact, step: Step) -> bool:
        """Whether the running text has since brought in its name again, in other words."""
        serials, homes = self.blocks.ledger.serials, self.blocks.homes
        said = (offer.fact for offer in step.offers if offer.fact.keys & hypothesis.names)
        loose = (fact for fact in said if homes.get(fact) is self.blocks.open[0])
        later = (fact for fact in loose if serials[fact] > serials.get(hypothesis, len(serials)))
        anew = [fact.words.split() for fact in later if fact.words or fact.arbitrary]
        return bool(anew) and not set(hypothesis.words.split()[1:]) <= set[str]().union(*anew)

    def _from_afar(self, fact: Fact, in_force: Mapping[Fact, Offer]) -> Offer:
        unmet = (g for g in fact.guards if g not in in_force and g not in self.blocks.lasting)
        return Offer(fact, tuple(unmet))

    def _bad_uses(self) -> set[str]:
        """The labels of `use` comments that name nothing, or that go round in a circle."""
        used, bad = self.chains.comments.used, set[str]()

        def refuse(label: str, cause: str) -> None:
            position, number = used[label]
            self.paper.notices[number].append(Notice(position, cause))
            bad.add(label)

        for label in used:
            if label not in self.offering.labelled:
                refuse(label, f"no statement or displayed relation has the label {label}")
        while True:
            graph = {
                label: sorted(self._used_by(label) - bad) for label in used if label not in bad
            }
            try:
                TopologicalSorter(graph).prepare()
            except CycleError as error:
                cycle = error.args[1]
                refuse(cycle[0], f"these use each other in a circle: {' -> '.join(cycle)}")
            else:
                return bad

    def _used_by(self, label: str) -> set[str]:
        numbers = (number for fact in self.offering.labelled[label] for number in fact.steps)
        pending = (self.offering.pending[n] for n in numbers if n in self.offering.pending)
        return {
            n for each in pending for n, how in each.labels.items() if how and n not in each.barred
        }

    def _conclude(self, statement: Block) -> None:
        steps = self.paper.steps
        claims = tuple(number for number in statement.steps if steps[number].role == "statement")
        for number in statement.proof:
            steps[number] = replace(steps[number], proves=claims)
        labels = dict.fromkeys((n for n in statement.cited if n not in statement.labels), False)
        for step in (steps[number] for number in claims):
            related = [o for o in statement.shown if not o.fact.keys.isdisjoint(step.keys)]
            shown = [replace(o, recent=n < _NEAREST) for n, o in enumerate(related[:_MOST_CLAIMS])]
            before = (
                o for o in step.offers if o.fact.kind != "claim" or o.fact.term is not step.claim
            )
            whole = replace(step, offers=(*shown, *before), proof=tuple(statement.proof))
            own = self.offering.pending[step.number]
            pending = replace(own, labels=labels, nearest=frozenset(), at=None)
            steps[step.number] = self._citing(whole, pending)
