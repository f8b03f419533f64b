"""Enters the formulas of one sentence in the ledger, with what the words say of their names."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Span
from lemmacheck.sources.tex.chains import Chains
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.instances import match
from lemmacheck.sources.tex.outdating import (
    outdate,
    outdate_arguments,
    outdate_equations,
    outdate_parameters,
)
from lemmacheck.sources.tex.prose.coordination import meant_by
from lemmacheck.sources.tex.prose.kinds import has_other_laws, is_not_real
from lemmacheck.sources.tex.prose.lists import as_entry, has_dots, length_of_list, subjects
from lemmacheck.sources.tex.prose.names import has_relation, in_other_fields, keys_in, quantified
from lemmacheck.sources.tex.prose.predicates import is_restricted
from lemmacheck.sources.tex.prose.sentences import Sentence
from lemmacheck.sources.tex.saying import Saying
from lemmacheck.sources.tex.wording import Wording
from lemmacheck.syntax.latex.scope import Findings, letter_of
from lemmacheck.terms.declarations import sort_declared
from lemmacheck.terms.tree import PROPOSITIONS, TRUE, Term, conjunction

_PARTICULAR = re.compile(
    r"\bthe (?:\w+ )?(?:first|last|smallest|largest|least|unique|optimal|best|m(?:in|ax)im)"
    r"|such that|for which|attain|achiev|random"
)
_RANDOM = re.compile(
    r"(?:stopping|hitting) time|random number|number of (?:pulls|visits|times)"
    r"|estimators?$|\badaptive|output of|data[- ]dependent"
)
_UNUSED = re.compile(r"(?<!lipschitz[ -])\b(?:continuous|discrete|integrable)\b|^constant$")
_ONE_THING = re.compile("(?:equal to )?the ")
_ASIDE = re.compile(r"\b(?:in|into|of|on|to|at|by) $")


class Entering:
    def __init__(self, sentence: Sentence, chains: Chains) -> None:
        self.sentence, self.chains = sentence, chains
        self.recorder, self.blocks, self.ledger = chains.recorder, chains.blocks, chains.ledger
        self.wording = Wording(sentence, self.ledger)
        # The names that the paper has not used before.
        self._new: set[str] = set()

    def suppose(self, index: int, saying: Saying, is_fixed: bool = False) -> None:
        tokens = self.sentence.formulas[index].tokens
        term, findings = self.wording.read(index)
        saying = replace(saying, general=saying.general | quantified(tokens))
        if as_entry(tokens) is not tokens:
            saying = replace(saying, general=saying.general | shapes.ANY_INDEX.free)
        length = length_of_list(tokens)
        saying = replace(saying, last=length and length.args[0])
        plain = replace(saying, defining=False, introducing=False)
        names: list[Term] = []
        self._new |= keys_in(tokens) - self.recorder.seen
        if term is not None and term.op in PROPOSITIONS:
            if saying.defining:
                outdate_arguments(self.blocks, term, saying)
            said = self.recorder.state(term, findings, saying)
            outdate_equations(self.recorder, said, saying)
            names = self._subjects_of(said)
            self._describe(index, names, saying, listed=False)
            for bound in self.wording.of_values(index):
                each = replace(plain, general=plain.general | shapes.index_names(bound))
                self.recorder.state(bound, findings, _at_any_point(each))
        elif names := subjects(tokens, self.ledger.scope(), findings):
            aside = _ASIDE.search(self.sentence.round(index)[0])
            saying = replace(saying, introducing=saying.introducing and not aside)
            self._describe(index, names, saying, listed=True)
        elif properties := self.wording.of_a_formula(index):
            for fact in properties if saying.introducing else ():
                self.recorder.supersede(fact, saying)
            self.recorder.state(conjunction(properties), findings, _at_any_point(plain))
        elif saying.defining and any(token.text == "=" for token in tokens):
            first = keys_in(tokens, only_first=True)
            # One entry that cannot be read leaves the definition of the others.
            single = re.match(r"[^=]*_\{?[-\d ]+\}? ?:?=", "".join(token.text for token in tokens))
            self.recorder.unread(first, saying, () if single else first)
        elif has_relation(tokens) or (saying.supposed and index not in self.wording.described):
            self.recorder.unread(keys_in(tokens), saying)
        for term in self.wording.of_neighbours(index, names):
            self.recorder.state(term, findings, plain)
        outdate(self.recorder, self.sentence, index, saying)
        self.recorder.not_real(in_other_fields(tokens, self.recorder.has_other_laws), saying)
        if length is not None and not saying.supposed:
            self.recorder.state(length, Findings(), replace(plain, guards=()))
        if is_fixed:
            numbers = frozenset(name.name for name in names if name.op == "var")
            self.blocks.add(Fact(TRUE, saying.place, numbers=numbers), saying.span)

    def _subjects_of(self, facts: Sequence[Fact]) -> list[Term]:
        """In `x = y > 0` or `a, b > 0`: the names that the words after it are about."""
        links = [f.term.args for f in facts if f.term and f.term.op in shapes.ORDERS]
        if len(links) == len(facts) == 2 and links[0][1] is links[1][0]:
            (low, middle), (_, high) = links
            if middle.op == "var" and low.free and high.free:
                return [middle]
        found = (shapes.subject_of(fact.term) for fact in facts if fact.term is not None)
        names = list(dict.fromkeys(name for name in found if name is not None))
        ranges = all(f.term is TRUE or (f.term and shapes.is_range(f.term)) for f in facts)
        wholes = (f.term.args[1] for f in facts if f.term and f.term.op == "subset")
        names += [whole for whole in wholes if whole.op == "var" and whole.name in self._new]
        return names if ranges else names[:1]

    def _describe(self, index: int, names: Sequence[Term], saying: Saying, listed: bool) -> None:
        """`listed`: the formula is only the names, so that the words are all that is said."""
        predicate = self.wording.predicate(index)
        if predicate is None:
            return
        words, plain = predicate.words, replace(saying, defining=False, introducing=False)
        fresh = listed and saying.introducing
        meant = names if listed else meant_by(words, names, stand_before=not predicate.is_said)
        for other in (name for name in names if name not in meant):
            self.recorder.unread([shapes.key_of(other)], plain)
        for name in meant:
            key = shapes.key_of(name)
            if fresh and predicate.is_said and re.match("an? |any |arbitrary", words):
                self.recorder.renew(name, saying)
            found = self.wording.description(name, words, index, names)
            # A list with dots is read as its entry i, and what is said of that holds for all.
            dotted = (
                listed and name.op == "index" and has_dots(self.sentence.formulas[index].tokens)
            )
            general = plain.general | (name.args[-1].free if dotted else frozenset())
            defines = [t for t in found.facts if fresh and t.op == "eq" and t.args[0] is name]
            if fresh and not defines:
                outdate_parameters(self.recorder, name, found.facts, plain)
            for term in (t for t in found.facts if not (saying.on_event and _is_independent(t))):
                if fresh and predicate.is_said:
                    self.recorder.supersede(term, saying)
                how = replace(saying if term in defines else plain, general=general)
                self.recorder.state(term, self.wording.read(index)[1], _at_any_point(how))
            if not found.whole or (saying.supposed and listed and not found.facts):
                particular = saying.defining and predicate.is_said and _PARTICULAR.search(words)
                anew = fresh and _ONE_THING.match(words) and self.recorder.is_defined(key)
                redefined = listed and (particular or anew) and not defines
                self.recorder.unread([key], plain, [key] * bool(redefined), words)
                self.wording.taken.append(words)
            elif not predicate.is_said and is_restricted(self.sentence, index):
                self.recorder.unread([key], plain)
            elif (fresh or (key in self._new and found.facts)) and name.op == "var" and not defines:
                real = Findings(real=set() if found.facts else {key}) if found.is_number else None
                self.recorder.introduce([key], saying if fresh else plain, real)
            if found.whole and (idle := _UNUSED.search(words)):
                self._note_words(key, idle[0], saying)
            if found.is_random or _RANDOM.search(words):
                keys = frozenset({key, letter_of(key)})
                self.blocks.add(Fact(TRUE, saying.place, names=keys, random=keys), saying.span)
            self.recorder.not_real([key] * is_not_real(words), saying)
            if has_other_laws(words):
                self.recorder.give_other_laws(key, saying)
            self.recorder.seen.add(key)

    def _note_words(self, key: str, words: str, saying: Saying) -> None:
        """They help no proof, but a lemma that supposes them needs them where it is cited."""
        fact = Fact(TRUE, saying.place, names=frozenset({key}), words=words)
        self.blocks.add(fact, saying.span)
        if self.blocks.top.is_statement:
            self.blocks.top.provisos.append(replace(fact, term=None))

    def recall(self, index: int, saying: Saying) -> None:
        """`Since f is convex` claims a property."""
        findings = Findings()
        names = subjects(self.sentence.formulas[index].tokens, self.ledger.scope(), findings)
        said = (shapes.subject_of(part) for part in self.wording.relations(index) or ())
        names = names or [name for name in said if name is not None][:1]
        if not names and self.blocks.top.kind != "theorem":
            self.claim(
                self.wording.of_a_formula(index), self.wording.read(index)[1], _at_any_point(saying)
            )
        self.recorder.seen.update(map(shapes.key_of, names))
        predicate = self.wording.predicate(index) if names else None
        if names and is_restricted(self.sentence, index) and not (predicate and predicate.is_said):
            self.recorder.unread(map(shapes.key_of, names), replace(saying, span=Span.CASE))
        if predicate is None or not predicate.words:
            return
        for name in names:
            found = self.wording.description(name, predicate.words, index, names)
            if self.blocks.top.kind != "theorem" or not predicate.is_said:
                self.claim(found.facts, findings, _at_any_point(saying))
            if predicate.is_said and not found.whole:
                self.recorder.unread([shapes.key_of(name)], replace(saying, span=Span.CASE))

    def claim(self, terms: Sequence[Term], findings: Findings, saying: Saying) -> None:
        """Claims that get no row of their own. What is in force already is only recalled."""
        for term in terms:
            known = (fact for key in sorted(shapes.keys(term)) for fact in self.ledger.about(key))
            if saying.on_event and _is_independent(term):
                self.recorder.unread([term.args[0].name], saying)
            elif term.op == "declare":
                self.recorder.state(term, findings, saying)
            elif not any(_says(fact, term) for fact in known):
                fact = Fact(
                    term,
                    saying.place,
                    findings=findings,
                    general=saying.general,
                    on_event=saying.on_event,
                    witnesses=saying.witnesses,
                )
                self.chains.keep(self.recorder.reach.claimed(fact, saying.pointwise))


def _is_independent(term: Term) -> bool:
    """Said under a condition, that is no sort of the name."""
    return term.op == "declare" and sort_declared(term).independent


def _at_any_point(saying: Saying) -> Saying:
    return replace(saying, general=saying.general | shapes.ANYWHERE)


def _says(fact: Fact, term: Term) -> bool:
    return fact.term is not None and not fact.guards and match(fact.term, term, fact.general, {})
