"""Enters the formulas of one sentence in the ledger, with what the words say of their names."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.blocks import Span
from lemmacheck.sources.tex.chains import Chains
from lemmacheck.sources.tex.events import Display
from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.instances import match
from lemmacheck.sources.tex.prose.functions import value_in, without_variable
from lemmacheck.sources.tex.prose.kinds import Description, describe, is_not_real
from lemmacheck.sources.tex.prose.names import (
    as_range,
    has_dots,
    has_relation,
    in_other_fields,
    keys_in,
    length_of_list,
    listed_entry,
    ordered_list,
    quantified,
    subjects,
)
from lemmacheck.sources.tex.prose.predicates import (
    Predicate,
    differing,
    is_parameter,
    is_restricted,
    partner,
    words_for,
)
from lemmacheck.sources.tex.prose.sentences import FORMULA, Sentence
from lemmacheck.sources.tex.recording import Saying
from lemmacheck.syntax.latex.formula import read_tokens
from lemmacheck.syntax.latex.scope import OF_FUNCTIONS, Findings, letter_of
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.terms.declarations import NUMBER, Sort
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.kinds import REAL, function
from lemmacheck.terms.tree import (
    ONE,
    PROPOSITIONS,
    TRUE,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    fresh_name,
    substitute,
    var,
)

_PARTICULAR = re.compile(
    r"\bthe (?:\w+ )?(?:first|last|smallest|largest|least|unique|optimal|best|m(?:in|ax)im)"
    r"|such that|for which|attain|achiev|random"
)
_FUNCTION = Sort.of(function(REAL))
_ASIDE = re.compile(r"\b(?:in|into|of|on|to|at|by) $")


class Entering:
    def __init__(self, sentence: Sentence, chains: Chains) -> None:
        self.sentence, self.chains = sentence, chains
        self.recorder, self.blocks, self.ledger = chains.recorder, chains.blocks, chains.ledger
        self._read: dict[int, tuple[Term | None, Findings]] = {}
        # The formulas that stand in the description of another.
        self._described: set[int] = set()
        # The names that the paper has not used before.
        self._new: set[str] = set()

    def read(self, index: int) -> tuple[Term | None, Findings]:
        if index not in self._read:
            findings = Findings()
            term = self._parsed(self.sentence.formulas[index].tokens, findings)
            self._read[index] = term, findings
        return self._read[index]

    def _parsed(self, tokens: Sequence[Token], findings: Findings) -> Term | None:
        with suppress(InputError):
            return read_tokens(as_range(tokens), self.ledger.scope(), findings)
        if has_dots(tokens) and (ordered := ordered_list(tokens, self.ledger.scope(), findings)):
            return ordered
        # Of `c = A^{-1} b \in \R^d`, the equation can be read by itself.
        signs = [place for place, token in enumerate(tokens) if token.text in ("=", r"\in")]
        if [tokens[place].text for place in signs] == ["=", r"\in"]:
            member = self._parsed([*tokens[: signs[0]], *tokens[signs[1] :]], findings)
            equation = self._parsed(tokens[: signs[1]], findings)
            return equation and conjunction([member or TRUE, equation])
        return None

    def relations(self, index: int) -> tuple[Term, ...] | None:
        """The parts of a formula, if it is a proposition."""
        term, findings = self.read(index)
        if term is None or term.op not in PROPOSITIONS:
            return None
        return conjuncts(shapes.indexed(term, findings))

    def suppose(self, index: int, saying: Saying, is_fixed: bool = False) -> None:
        tokens = self.sentence.formulas[index].tokens
        term, findings = self.read(index)
        saying = replace(saying, general=saying.general | quantified(tokens))
        names: list[Term] = []
        self._new |= keys_in(tokens) - self.recorder.seen
        if term is not None and term.op in PROPOSITIONS:
            said = self.recorder.state(term, findings, saying)
            names = self._subjects_of(said)
            self._describe(index, names, saying, listed=False)
        elif names := subjects(tokens, self.ledger.scope(), findings):
            aside = _ASIDE.search(self.sentence.round(index)[0])
            saying = replace(saying, introducing=saying.introducing and not aside)
            self._describe(index, names, saying, listed=True)
        elif properties := self._of_a_function(index, findings):
            plain = replace(_at_any_point(saying), defining=False, introducing=False)
            self.recorder.state(conjunction(properties), findings, plain)
        elif saying.defining and any(token.text == "=" for token in tokens):
            first = keys_in(tokens, only_first=True)
            # One entry that cannot be read leaves the definition of the others.
            single = re.match(r"[^=]*_\{?[-\d ]+\}? ?:?=", "".join(token.text for token in tokens))
            self.recorder.unread(first, saying, () if single else first)
        elif has_relation(tokens) or (saying.supposed and index not in self._described):
            self.recorder.unread(keys_in(tokens), saying)
        self._neighbours(index, names, saying)
        self.recorder.not_real(in_other_fields(tokens), saying)
        if (length := length_of_list(tokens)) is not None and not saying.supposed:
            plain = replace(saying, defining=False, introducing=False, guards=())
            self.recorder.state(length, Findings(), plain)
        if is_fixed:
            numbers = frozenset(name.name for name in names if name.op == "var")
            self.blocks.add(Fact(TRUE, saying.place, numbers=numbers), saying.span)

    def _of_a_function(self, index: int, findings: Findings) -> list[Term]:
        """The properties in "f(x) is convex"."""
        tokens, scope = self.sentence.formulas[index].tokens, self.ledger.scope()
        if tokens and tokens[0].text == r"\nabla":
            return self._of_a_gradient(index, tokens[1:], findings)
        value = value_in(tokens, scope, findings)
        predicate = self._predicate(index) if value else None
        words = value and predicate and without_variable(predicate.words, value, self.sentence)
        if value is None or not words:
            return []
        found = describe(value.subject, words, _FUNCTION, self, {})
        # Of one value, "positive" says nothing of the others.
        is_function = value.is_dotted or any(term.op in OF_FUNCTIONS for term in found.facts)
        return [term for term in found.facts if term.op != "declare" and is_function]

    def _of_a_gradient(self, index: int, tokens: Sequence[Token], findings: Findings) -> list[Term]:
        value = value_in(tokens, self.ledger.scope(), findings)
        names = [value.subject] if value else subjects(tokens, self.ledger.scope(), findings)
        predicate = self._predicate(index) if len(names) == 1 else None
        if predicate is None or not predicate.is_said:
            return []
        found = describe(names[0], f"with gradient {predicate.words}", _FUNCTION, self, {})
        return [term for term in found.facts if term.op == "smooth"]

    def _neighbours(self, index: int, names: Sequence[Term], saying: Saying) -> None:
        """Two lists that differ only at one place."""
        found = differing(self.sentence, index)
        if found is None or any(name.op != "var" for name in names):
            return
        formulas, scope = self.sentence.formulas, self.ledger.scope()
        *lists, places = (subjects(formulas[at].tokens, scope, Findings()) for at in found[1:])
        both = [name for each in (names, *lists) for name in each if name.op == "var"]
        if len(both) == 2 and len(places) == 1 and places[0].op == "var":
            other = var(fresh_name("i", places[0].free))
            same = call("eq", *(call("index", name, other) for name in both))
            plain = replace(saying, defining=False, introducing=False, general=other.free)
            self.recorder.state(
                call("implies", call("ne", other, *places), same), Findings(), plain
            )

    def _subjects_of(self, facts: Sequence[Fact]) -> list[Term]:
        """In `x = y > 0` or `a, b > 0`: the names that the words after it are about."""
        found = (shapes.subject_of(fact.term) for fact in facts if fact.term is not None)
        names = list(dict.fromkeys(name for name in found if name is not None))
        ranges = all(f.term is TRUE or (f.term and shapes.is_range(f.term)) for f in facts)
        wholes = (f.term.args[1] for f in facts if f.term and f.term.op == "subset")
        names += [whole for whole in wholes if whole.op == "var" and whole.name in self._new]
        return names if ranges else names[:1]

    def _predicate(self, index: int) -> Predicate | None:
        if index in self._described or is_parameter(self.sentence, index):
            return None
        predicate = words_for(self.sentence, index)
        self._described.update(map(int, FORMULA.findall(predicate.words)))
        return predicate

    def _describe(self, index: int, names: Sequence[Term], saying: Saying, listed: bool) -> None:
        """`listed`: the formula is only the names, so that the words are all that is said."""
        predicate = self._predicate(index)
        if predicate is None:
            return
        words, plain = predicate.words, replace(saying, defining=False, introducing=False)
        fresh = listed and saying.introducing
        for name in names:
            key = shapes.key_of(name)
            if fresh and predicate.is_said and re.match("an? |any |arbitrary", words):
                self.recorder.renew(name, saying)
            found = self._description(name, words, index, names)
            # A list with dots is read as its entry i, and what is said of that holds for all.
            dotted = (
                listed and name.op == "index" and has_dots(self.sentence.formulas[index].tokens)
            )
            general = plain.general | (name.args[-1].free if dotted else frozenset())
            defines = [t for t in found.facts if fresh and t.op == "eq" and t.args[0] is name]
            for term in found.facts:
                how = replace(saying if term in defines else plain, general=general)
                self.recorder.state(term, self.read(index)[1], _at_any_point(how))
            if found.is_random:
                keys = frozenset({key, letter_of(key)})
                self.blocks.add(Fact(TRUE, saying.place, names=keys, random=keys), saying.span)
            if not found.whole or (saying.supposed and listed and not found.facts):
                particular = saying.defining and predicate.is_said and _PARTICULAR.search(words)
                anew = fresh and words.startswith("the ") and self.recorder.is_defined(key)
                redefined = listed and (particular or anew) and not defines
                self.recorder.unread([key], plain, [key] * bool(redefined))
            elif not predicate.is_said and is_restricted(self.sentence, index):
                self.recorder.unread([key], plain)
            elif (fresh or (key in self._new and found.facts)) and name.op == "var" and not defines:
                real = Findings(real=set() if found.facts else {key}) if found.is_number else None
                self.recorder.introduce([key], saying if fresh else plain, real)
            self.recorder.not_real([key] * is_not_real(words), saying)
            self.recorder.seen.add(key)

    def _description(
        self, subject: Term, words: str, index: int, names: Sequence[Term]
    ) -> Description:
        letter = letter_of(shapes.key_of(subject))
        known = self.ledger.families() if subject.args else self.ledger.scope().sorts
        sort = replace(known.get(letter, NUMBER), sequence=False)
        found = describe(subject, words, sort, self, self._beside(subject, index, names))
        if found.meaning:
            settings = self.ledger.settings
            meanings = {**settings.meanings, letter: found.meaning}
            self.ledger.configure(replace(settings, meanings=meanings))
        return found

    def _beside(self, subject: Term, index: int, names: Sequence[Term]) -> dict[str, Term]:
        """The other name of a pair, and the sum of a list."""
        formulas, scope = self.sentence.formulas, self.ledger.scope()
        if (length := length_of_list(formulas[index].tokens)) is not None and subject.args:
            return {"total": bind("sum", subject.args[-1].name, subject, ONE, length.args[0])}
        other = partner(self.sentence, index)
        pair = [
            *names,
            *(subjects(formulas[other].tokens, scope, Findings()) if other is not None else ()),
        ]
        plain = len(pair) == 2 and not any(
            has_dots(formulas[at].tokens) for at in (index, other or index)
        )
        return {"y": pair[pair[0] is subject]} if plain else {}

    def quantity(self, index: int, subject: Term) -> Term | None:
        """In "of diameter at most $D > 0$" it is D. A list goes with a subject that is one."""
        formula, (term, findings) = self.sentence.formulas[index], self.read(index)
        if (parts := self.relations(index)) is not None:
            named = shapes.subject_of(parts[0]) if parts else None
            return None if isinstance(formula, Display) else named
        if term is None and subject.op == "index":
            return listed_entry(formula.tokens, self.ledger.scope(), findings)
        return term and shapes.indexed(term, findings)

    def membership(self, index: int, member: Term) -> Term | None:
        """That something lies in the set which a formula is, unless that is a whole space."""
        tokens, findings = self.sentence.formulas[index].tokens, Findings()
        spare = next((letter for letter in "uvwxyz" if all(t.text != letter for t in tokens)), "")
        if has_relation(tokens) or not tokens:
            return None
        lead = [Token(text, tokens[0].position) for text in (spare, r"\in")]
        said = self._parsed([*lead, *tokens], findings)
        if said is None or any(part.op == "declare" for part in conjuncts(said)):
            return None
        return substitute(shapes.indexed(said, findings), {spare: member})

    def recall(self, index: int, saying: Saying) -> None:
        """`Since f is convex` claims a property."""
        findings = Findings()
        names = subjects(self.sentence.formulas[index].tokens, self.ledger.scope(), findings)
        said = (shapes.subject_of(part) for part in self.relations(index) or ())
        names = names or [name for name in said if name is not None][:1]
        if not names and self.blocks.top.kind != "theorem":
            self.claim(self._of_a_function(index, findings), findings, _at_any_point(saying))
        self.recorder.seen.update(map(shapes.key_of, names))
        predicate = self._predicate(index) if names else None
        if names and is_restricted(self.sentence, index) and not (predicate and predicate.is_said):
            self.recorder.unread(map(shapes.key_of, names), replace(saying, span=Span.CASE))
        if predicate is None or not predicate.words:
            return
        for name in names:
            found = self._description(name, predicate.words, index, names)
            if self.blocks.top.kind != "theorem" or not predicate.is_said:
                self.claim(found.facts, findings, _at_any_point(saying))
            if predicate.is_said and not found.whole:
                self.recorder.unread([shapes.key_of(name)], replace(saying, span=Span.CASE))

    def claim(self, terms: Sequence[Term], findings: Findings, saying: Saying) -> None:
        """Claims that get no row of their own. What is in force already is only recalled."""
        for term in terms:
            known = (fact for key in sorted(shapes.keys(term)) for fact in self.ledger.about(key))
            if term.op == "declare":
                self.recorder.state(term, findings, saying)
            elif not any(_says(fact, term) for fact in known):
                fact = Fact(term, saying.place, findings=findings, on_event=saying.on_event)
                self.chains.keep(self.recorder.claimed(replace(fact, general=saying.general)))


def _at_any_point(saying: Saying) -> Saying:
    return replace(saying, general=saying.general | shapes.ANY_POINT.free | shapes.ANY_POINTS.free)


def _says(fact: Fact, term: Term) -> bool:
    return fact.term is not None and not fact.guards and match(fact.term, term, fact.general, {})
