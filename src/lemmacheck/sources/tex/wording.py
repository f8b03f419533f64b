"""Reads the formulas of one sentence, and turns what its words say of them into terms."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.events import Display
from lemmacheck.sources.tex.ledger import Ledger
from lemmacheck.sources.tex.prose.functions import value_in, without_variable
from lemmacheck.sources.tex.prose.kinds import Description, describe
from lemmacheck.sources.tex.prose.lists import (
    as_entry,
    as_range,
    has_dots,
    length_of_list,
    listed_entry,
    ordered_list,
    subjects,
)
from lemmacheck.sources.tex.prose.names import has_relation
from lemmacheck.sources.tex.prose.predicates import (
    Predicate,
    differing,
    is_parameter,
    partner,
    words_for,
)
from lemmacheck.sources.tex.prose.sentences import FORMULA, Sentence
from lemmacheck.syntax.latex.formula import read_tokens
from lemmacheck.syntax.latex.scope import OF_FUNCTIONS, Findings, letter_of
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.syntax.latex.vocabulary import RANGE_LETTERS
from lemmacheck.terms.declarations import NUMBER, Sort, sort_declared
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
    substitute,
    var,
)

_FUNCTION = Sort.of(function(REAL))
_ARROWS = (r"\to", r"\rightarrow", r"\longrightarrow", r"\mapsto")


def _under_its_range(term: Term, findings: Findings) -> Term:
    """In `a_{ij} = 0, i < j`, the second relation says for which indices the first holds."""
    first, *rest = conjuncts(term) or (term,)
    if not rest or not all(part.op in (*shapes.ORDERS, "ne") and part.scalar for part in rest):
        return term
    indices = shapes.index_names(shapes.indexed(first, findings))
    counts = all(part.free & indices and part.free <= RANGE_LETTERS for part in rest)
    return call("implies", conjunction(rest), first) if counts else term


class Wording:
    def __init__(self, sentence: Sentence, ledger: Ledger) -> None:
        self.sentence, self.ledger = sentence, ledger
        self._read: dict[int, tuple[Term | None, Findings]] = {}
        # The formulas that stand in the description of another.
        self.described: set[int] = set()
        # The descriptions that have been put in force, read or not.
        self.taken: list[str] = []

    def read(self, index: int) -> tuple[Term | None, Findings]:
        if index not in self._read:
            findings = Findings()
            self._read[index] = self._parsed(self._tokens(index), findings), findings
        return self._read[index]

    def _tokens(self, index: int) -> Sequence[Token]:
        return self.sentence.formulas[index].tokens

    def _parsed(self, tokens: Sequence[Token], findings: Findings) -> Term | None:
        with suppress(InputError):
            term = read_tokens(as_entry(as_range(tokens)), self.ledger.scope(), findings)
            return _under_its_range(term, findings)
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

    def predicate(self, index: int) -> Predicate | None:
        if is_parameter(self.sentence, index):
            return None
        predicate = words_for(self.sentence, index)
        if index in self.described:
            # In "an eigenvalue of the symmetric matrix A", the noun is still A's.
            return Predicate(predicate.noun, False) if "matri" in predicate.noun else None
        self.described.update(map(int, FORMULA.findall(predicate.words)))
        return predicate

    def description(
        self, subject: Term, words: str, index: int, names: Sequence[Term]
    ) -> Description:
        """`names` are all those that the formula at the index lists."""
        letter = letter_of(shapes.key_of(subject))
        known = self.ledger.families() if subject.args else self.ledger.scope().sorts
        sort = replace(known.get(letter, NUMBER), sequence=False)
        found = describe(subject, words, sort, self, self._beside(subject, index, names))
        self.taken += [words] * found.whole
        if found.meaning:
            settings = self.ledger.settings
            meanings = {**settings.meanings, letter: found.meaning}
            self.ledger.configure(replace(settings, meanings=meanings))
        return found

    def _beside(self, subject: Term, index: int, names: Sequence[Term]) -> dict[str, Term]:
        """The other name of a pair, and the sum of a list."""
        if (length := length_of_list(self._tokens(index))) is not None and subject.args:
            return {"total": bind("sum", subject.args[-1].name, subject, ONE, length.args[0])}
        other = partner(self.sentence, index)
        others = () if other is None else self._tokens(other)
        pair = [*names, *subjects(others, self.ledger.scope(), Findings())]
        is_pair = len(pair) == 2 and not has_dots([*self._tokens(index), *others])
        return {"y": pair[pair[0] is subject]} if is_pair else {}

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
        return self._within(self._tokens(index), member)

    def _within(self, tokens: Sequence[Token], member: Term) -> Term | None:
        """That something lies in a set, unless that is a whole space."""
        spare = next((letter for letter in "uvwxyz" if all(t.text != letter for t in tokens)), "")
        if has_relation(tokens) or not tokens:
            return None
        lead, findings = [Token(text, tokens[0].position) for text in (spare, r"\in")], Findings()
        said = self._parsed([*lead, *tokens], findings)
        if said is None or any(part.op == "declare" for part in conjuncts(said)):
            return None
        return substitute(shapes.indexed(said, findings), {spare: member})

    def of_values(self, index: int) -> list[Term]:
        """The bounds that `f : X \\times Y \\to [0, 1]` puts on f wherever it is applied."""
        tokens, parts = self._tokens(index), self.relations(index) or ()
        arrow = next((at for at, token in enumerate(tokens) if token.text in _ARROWS), None)
        if arrow is None or any(part.op != "declare" for part in parts):
            return []
        heads = [
            call("index", part.args[0], shapes.ANY_INDEX) if sort.sequence else part.args[0]
            for part in parts
            if (sort := sort_declared(part)).kind.name == "function"
        ]
        values = (call("apply", head, shapes.ANY_POINTS) for head in heads)
        said = filter(None, (self._within(tokens[arrow + 1 :], value) for value in values))
        return [part for part in conjuncts(*said) if part.op in (*shapes.ORDERS, "or")]

    def of_a_formula(self, index: int) -> list[Term]:
        """What is said of more than a name: "f(x) is convex", "a + b is positive"."""
        tokens, (term, findings) = self._tokens(index), self.read(index)
        if has_relation(tokens) or not tokens:
            return []
        if tokens[0].text == r"\nabla":
            return self._of_a_gradient(index, findings)
        value = value_in(tokens, self.ledger.scope(), findings)
        predicate = self.predicate(index) if value or term else None
        if predicate is None:
            return []
        if value and (words := without_variable(predicate.words, value, self.sentence)):
            found = describe(value.subject, words, _FUNCTION, self, {})
            facts = found.facts
            # Of one value, "positive" says nothing of the others.
            if value.is_dotted or any(fact.op in OF_FUNCTIONS for fact in facts):
                self.taken += [words] * found.whole
                return [fact for fact in facts if fact.op != "declare"]
        if term is None or not predicate.is_said or not term.free:
            return []
        found = describe(shapes.indexed(term, findings), predicate.words, NUMBER, self, {})
        plain = [fact for fact in found.facts if fact.op in (*shapes.ORDERS, "psd", "pd")]
        self.taken += [predicate.words] * (found.whole and bool(plain))
        return plain if found.whole else []

    def _of_a_gradient(self, index: int, findings: Findings) -> list[Term]:
        tokens, scope = self._tokens(index)[1:], self.ledger.scope()
        value = value_in(tokens, scope, findings)
        names = [value.subject] if value else subjects(tokens, scope, findings)
        predicate = self.predicate(index) if len(names) == 1 else None
        if predicate is None or not predicate.is_said:
            return []
        found = describe(names[0], f"with gradient {predicate.words}", _FUNCTION, self, {})
        return [term for term in found.facts if term.op == "smooth"]

    def of_neighbours(self, index: int, names: Sequence[Term]) -> list[Term]:
        """Of two lists that differ only at one place."""
        found = differing(self.sentence, index)
        if found is None or any(name.op != "var" for name in names):
            return []
        scope = self.ledger.scope()
        *lists, places = (subjects(self._tokens(at), scope, Findings()) for at in found[1:])
        both = [name for each in (names, *lists) for name in each if name.op == "var"]
        if len(both) != 2 or len(places) != 1 or places[0].op != "var":
            return []
        other = var("k") if places[0] is shapes.ANY_INDEX else shapes.ANY_INDEX
        same = call("eq", *(call("index", name, other) for name in both))
        return [bind("forall", other.name, call("implies", call("ne", other, *places), same))]
