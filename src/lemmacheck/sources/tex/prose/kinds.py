"""What a description such as "an L-smooth function" or "a positive integer" says of a name.

A property is stated by the phrases in its record. Most of the rest are in the `phrasebook`.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Protocol

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.prose import adjectives
from lemmacheck.sources.tex.prose.phrasebook import NUMERALS, PHRASES, SIGNS, Phrase, in_usual_words
from lemmacheck.syntax.latex.scope import OF_FUNCTIONS, letter_of
from lemmacheck.syntax.latex.sets import WHOLE_SPACE
from lemmacheck.terms import kinds
from lemmacheck.terms.declarations import NUMBER, Sort, declaration
from lemmacheck.terms.inference import signatures
from lemmacheck.terms.parser import pattern as template
from lemmacheck.terms.tree import (
    TWO,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    fresh_name,
    number,
    substitute,
    subterms,
    var,
)
from lemmacheck.theory.table import OPERATORS

_FORMULA = r"\$(\d+)\$"
_FILLERS = re.compile(
    r"\b(?:an?|the|and|be|is|are|both|all|also|some|any|two|three|given|fixed|arbitrary|real"
    r"|numbers?|reals|scalars?|constants?|parameters?|absolute|universal|valued|strictly|of|that"
    r"|which|with|has|have|sequences?|continuous(?:ly)?|finitely many values|discrete|integrable"
    r"|points?|weights?|step[ -]sizes?|rounds?|iterations?|index|(?:time )?steps?)\b|\W"
)
_DOUBT = re.compile(
    r"\b(?:not|or|if|unless|possibly|necessarily|neither|almost|locally|respect|w\.?r\.?t|relative"
    r"|in expectation|conditionally|pairwise|piecewise|weakly|near|around|coordinate|approx\w+"
    r"|asymptotic\w*"
    r"|iff|whether|linearly|affinely|converted|proportion|said|wise|star|local|subject to|among"
    r"|respectively|(?<=\$-.)and|minus|plus|(?<!of )times|divided|multiplied"
    r"|except|with \w+ probability(?! (?:vector|distribution|mass))"
    r"|(?:in|under) (?:the|an?|some) (?!euclidean)\S+ ?-? ?norm"
    # An adverb that we do not know makes another property of the one after it.
    r"|(?!(?:strict|strong|continuous|uniform|global|mutual|joint|infinite|sure|essential)ly)"
    r"\w+ly(?= (?:convex|concave|lipschitz|smooth|independent|positive|(?:in|de)creasing)))\b"
)
_STRUCTURE = "(?:(?:sub|semi)?group|(?:sub|semi)?ring|monoid|(?:lie|banach) algebra)"
_NOT_REAL = re.compile(
    r"(?:an? |the )?(?:(?!of |with |on )[\w-]+ ){0,2}?(?:complex(?![a-z])|operators?(?! norm)\b"
    rf"|elements? of (?:an?|the) (?:\w+ )?{_STRUCTURE}\b|(?:permutation|ordinal|word|string)s?$"
    r"|(?:quaternion|vector field|(?:quantum|mixed) state|(?:differential|exterior|\d-) ?form)s?\b)"
)
_OF_OTHER_LAWS = re.compile(
    r"(?:an? |the )?(?:(?!(?:of|with|on|control|treatment|abelian|commutative) )[\w-]+ ){0,3}?"
    rf"(?:{_STRUCTURE}|complex (?:hilbert|inner[ -]product|vector) space)s?"
    r"(?:$| (?:with (?:an? )?(?:unit|identity)|acting|of order|over|generated)\b)"
)
_NOUNS = (
    (rf"(?:{_FORMULA} ?-? ?|sigma[ -])(?:algebra|field)s?|filtration", kinds.FIELD),
    # With no article, "is set to" has a verb.
    (r"(?!^set (?!of))(?:sub)?sets?|class|family", kinds.set_of()),
    (r"functions?|loss(?:es)?|objectives?|maps?|mappings?", kinds.function(kinds.REAL)),
    (r"matri(?:x|ces)", kinds.MATRIX),
    (r"vectors?", kinds.VECTOR),
)
_MEANINGS = (
    (r"mutual information", "information"),
    (r"(?<!relative )(?<!differential )(?<!binary )(?:shannon )?entropy", "entropy"),
    (r"(?:kl|kullback\W+leibler)(?: divergence)?|relative entropy", "kl"),
)
# What follows one of these is of something else: "the norm of a convex function".
_HEAD_END = re.compile(r"\b(?:of|on|over|in|from|at|for|between|by|whose|that|which|having|with)\b")
_OF_ANOTHER = re.compile(r"\b(?:of|from|for|between|by|whose|that|which|having|with|than)\b")
_ENDING = r"(?=\s*(?:$|,|(?:and|with)\b))"
_AFTER_A_NOUN = re.compile(r"(?:with|has|have|having|and|of|valued|lying|supported|summing) ")
_BLANK = rf"\$\d+\$|\d+(?![.\d])|{'|'.join(NUMERALS)}"
_OPTIMUM = r"(?:unique |global )?(m(?:in|ax))imizer of"
_OVER = rf"(?: (?:over|on|in) {_FORMULA})?"
_WHERE = re.compile(rf"\b(?:on|over|in) (?:the interval )?{_FORMULA}")
_MINIMISES = rf"{_OPTIMUM} (?:the (?:\w+ ){{1,2}})?{_FORMULA}{_OVER}{_ENDING}"
_HAS_MINIMISER = rf"(?<=with )(?:an? )?{_OPTIMUM} {_FORMULA}{_OVER}{_ENDING}"
_WHOLE = re.compile(r"(?<![\w-])(?<!non )(?:integers?(?:[ -]valued)?|natural numbers?)(?![\w-])")
_ENDS = {"ge": "low", "gt": "low", "le": "high", "lt": "high"}
_NUMBERED = re.compile(
    r"\b(?:fixed|deterministic|reals?|scalars?|constants?|parameters?|integers?|positive)\b"
    r"(?!.*definite)"
)
_NO_FUNCTION = re.compile(r"\b(?:numbers?|reals?(?!-)|scalars?|constants?|integers?|variables?)\b")
_USUALLY_FUNCTION = re.compile(r"(?:[fgF]|ell|phi|varphi|psi)(?:_|$)")


class Formulas(Protocol):
    """Reads the `$3$` in the words."""

    def quantity(self, index: int, subject: Term) -> Term | None: ...

    def membership(self, index: int, member: Term) -> Term | None: ...

    def relations(self, index: int) -> tuple[Term, ...] | None: ...


@dataclass(frozen=True)
class Description:
    facts: tuple[Term, ...] = ()
    # Whether all the words were understood, and whether they make the name a plain number.
    whole: bool = False
    is_number: bool = False
    # The operator that the name stands for, such as the entropy.
    meaning: str = ""
    # Whether it is random, and of a kind that is not said.
    is_random: bool = False


@cache
def _properties() -> list[tuple[re.Pattern[str], str, list[str]]]:
    """Each phrase as a pattern, with its operator and the arguments in it. The longest first."""
    found = []
    for name, record in OPERATORS.items():
        for phrase in record.phrases:
            parts = re.split(r"\{(\w+)\}", phrase.removeprefix("a "))
            words = (re.sub(r"[ -]", " ?[ -] ?", part.lower()) for part in parts[::2])
            pattern = rf"(?<![\w-])(?<!non ){_FORMULA.join(words)}(?![\w-])"
            found.append((len(phrase), re.compile(pattern), name, parts[1::2]))
    return [entry[1:] for entry in sorted(found, key=lambda entry: -entry[0])]


def is_not_real(words: str) -> bool:
    """Whether they describe a thing to which the laws of real numbers do not apply."""
    return bool(_NOT_REAL.match(words))


def has_other_laws(words: str) -> bool:
    """Whether they describe a set whose members are no real numbers."""
    return bool(_OF_OTHER_LAWS.match(words))


def starts_description(words: str) -> bool:
    """Whether the words after a comma are one more adjective."""
    patterns = (p for p, *_ in _properties())
    plain = re.match(r"independent|closed|compact|finite|random|cent|zero|non-?\w+|positive", words)
    return bool(plain) or any(pattern.match(words) for pattern in patterns)


@cache
def _pattern(phrase: Phrase) -> re.Pattern[str]:
    blanks = {name: f"(?P<{name}>{_BLANK})" for name in re.findall(r"{([a-zS]+)}", phrase.words)}
    ending = "" if phrase.adjective else _ENDING
    return re.compile(rf"(?<![\w-])(?<!non )(?:{phrase.words.format(**blanks)})(?![\w-]){ending}")


class _Reader:
    def __init__(self, subject: Term, words: str, sort: Sort, formulas: Formulas) -> None:
        self.subject, self.rest, self.sort, self.formulas = subject, words, sort, formulas
        self.whole = True

    def said(self, phrase: str, anywhere: bool = False) -> re.Match[str] | None:
        return self._take(re.compile(rf"(?<![\w-])(?<!non )(?:{phrase})(?![\w-])"), anywhere)

    def _take(self, pattern: re.Pattern[str], anywhere: bool = False) -> re.Match[str] | None:
        found = pattern.search(self.rest)
        ahead = re.sub(r"^\W*(?:an? )?sequence of", "", self.rest[: found.start()]) if found else ""
        if found is None or (_HEAD_END.search(ahead) and not anywhere):
            return None
        self.rest = f"{self.rest[: found.start()]} {self.rest[found.end() :]}"
        return found

    def term(self, index: str | None) -> Term | None:
        found = self.formulas.quantity(int(index), self.subject) if index else None
        self.whole &= found is not None or not index
        return found

    def phrases(self, beside: Mapping[str, Term]) -> Iterator[Term]:
        """Each is taken out of the words, which may bring another up to the name itself."""
        kind, before = self.kind_named(), ""
        while before != self.rest:
            before = self.rest
            for phrase in PHRASES:
                found = _pattern(phrase).search(self.rest)
                if found is None or self._is_of_another(found, phrase, kind):
                    continue
                meant = (self._meant(phrase, found, x, beside) for x in self._bearers(phrase, kind))
                if facts := [fact for fact in meant if fact is not None]:
                    noun = found[0].split()[0] if phrase.noun == "same" else phrase.noun
                    self.rest = f"{self.rest[: found.start()]}{noun} {self.rest[found.end() :]}"
                    self.rest = " ".join(self.rest.split())
                    self.whole &= phrase.complete
                    yield from conjuncts(*facts)

    def _is_of_another(self, found: re.Match[str], phrase: Phrase, kind: str) -> bool:
        ahead = adjectives.words_ahead(found)
        if _AFTER_A_NOUN.match(found[0]):
            return bool(_OF_ANOTHER.search(ahead))
        if _HEAD_END.search(ahead):
            return True
        if phrase in SIGNS and kind == "number":
            return not adjectives.is_of_a_number(found)
        if phrase.adjective:
            return not adjectives.stands_alone(found)
        return not adjectives.is_plainly_led(found)

    def kind_named(self) -> str:
        """What the name is, by the nouns, the properties, its sort or its letter."""
        head = _HEAD_END.split(re.sub("sequence of", "", self.rest))[0]
        nouns = [(found.start(), kind) for noun, kind in _NOUNS if (found := re.search(noun, head))]
        if nouns or self.sort.kind != kinds.REAL:
            return min(nouns, key=lambda pair: pair[0])[1].name if nouns else self.sort.kind.name
        by_letter = _USUALLY_FUNCTION.match(shapes.key_of(self.subject).replace("[", "_"))
        shaped = any(n in OF_FUNCTIONS and p.search(head) for p, n, _ in _properties())
        is_function = (by_letter or shaped) and not _NO_FUNCTION.search(head)
        is_function = is_function and self.subject.op in ("var", "index")
        return "function" if is_function and "sequence" not in self.rest else "number"

    def _bearers(self, phrase: Phrase, kind: str) -> list[Term]:
        """What the phrase is said of: the name, or its values."""
        subject = self.subject
        if phrase.of == "values" and kind == "function":
            values = subject if subject.op == "apply" else call("apply", subject, shapes.ANY_POINTS)
            # The losses of a sequence are as often numbers.
            return [values, subject] if subject.op == "index" else [values]
        if phrase.of == "vector":
            small = shapes.key_of(subject)[:1].islower()
            return [subject] * (kind == "vector" or (kind == "number" and small))
        return [subject] * (phrase.of == "any" or kind == "number")

    def _meant(
        self, phrase: Phrase, found: re.Match[str], subject: Term, beside: Mapping[str, Term]
    ) -> Term | None:
        values = {"x": subject, **beside}
        for name, blank in found.groupdict().items():
            if name in ("S", "ends"):
                index = blank.strip("$")
                within = self.formulas.membership(int(index), subject) if index != blank else None
                if name == "S" or within is None:
                    return within
                ends = {_ENDS.get(part.op, ""): part.args[-1] for part in conjuncts(within)}
                values |= ends
            elif blank and (value := self._filling(name, blank)) is not None:
                values[name] = value
            elif blank:
                return None
        values |= _neighbours(subject, values.get("a"))
        says = template(phrase.says)
        return substitute(says, values) if says.free <= values.keys() else None

    def _filling(self, name: str, blank: str) -> Term | None:
        if not blank.startswith("$"):
            return number(NUMERALS[blank] if blank in NUMERALS else int(blank))
        index = int(blank.strip("$"))
        if name == "event":
            parts = self.formulas.relations(index)
            return conjunction(parts) if parts else None
        value = self.formulas.quantity(index, self.subject)
        if value is None or not _fits(name, value) or self.subject in subterms(value):
            return None
        # Authors write both sigma and its square for the one variance proxy.
        squared = value.op == "pow" and value.args[1] is TWO
        return value**2 if name == "spread" and not squared else value

    def optimum(self) -> Iterator[Term]:
        for phrase in (_HAS_MINIMISER, _MINIMISES):
            found = self.said(phrase, anywhere=phrase is _HAS_MINIMISER)
            other = self.term(found[2]) if found else None
            over = self.term(found[3]) if found and found[3] else WHOLE_SPACE
            if found is None or other is None or over is None:
                continue
            if phrase is _MINIMISES and not adjectives.is_plainly_led(found):
                self.whole = False
                continue
            pair = (self.subject, other)
            function, point = pair if phrase is _HAS_MINIMISER else pair[::-1]
            # A formula that is minimised by `\hat\theta` is one in `\theta`.
            name, value = point.name.partition("_")[0], function
            if function.op in ("var", "index"):
                name = fresh_name("u", self.subject.free | other.free | over.free)
                value = call("apply", function, var(name))
            elif name not in function.free or point.name in function.free:
                self.whole = False
                continue
            yield call("member", point, bind(f"arg{found[1]}", name, value, over))

    def kind(self) -> Sort:
        sort, listed = self.sort, self.subject.op == "index"
        if listed and self.said(r"i\.?i\.?d\.?|independent(?: and|,)? identically distributed"):
            sort = replace(sort, random=True, independent=True, iid=True)
        elif listed and self.said(r"independent(?! of)(?: copies)?"):
            sort = replace(sort, random=True, independent=True)
        if self.said(r"random(?: variables?)?"):
            sort = replace(sort, random=True)
        nouns = [
            (found.start(), kind) for noun, kind in _NOUNS if (found := re.search(noun, self.rest))
        ]
        for noun, kind in _NOUNS:
            first = bool(nouns) and kind == min(nouns, key=lambda pair: pair[0])[1]
            if first and self.said(noun) and sort.kind.name != kind.name:
                sort = sort.with_kind(kind)
        return sort

    def counted(self) -> re.Match[str] | None:
        whole = _WHOLE.search(self.rest)
        if whole is not None and adjectives.is_of_a_number(whole):
            return self._take(_WHOLE)
        return self.said(r"^the (?:total )?number(?= of)(?!.*\b(?:per|average|relative)\b)")

    def _is_only_locally(self, found: re.Match[str]) -> bool:
        """A function that is convex on an interval need not be so beyond it."""
        where = _WHERE.search(self.rest, found.end())
        within = self.formulas.membership(int(where[1]), shapes.ANY_POINT) if where else None
        return within is not None and any(part.op in shapes.ORDERS for part in conjuncts(within))

    def properties(self, sort: Sort, words: str) -> Iterator[Term]:
        # A record's phrase may hold the noun that has been taken out.
        self.rest = self.rest.replace("convex", "convex set", sort.kind.name == "set")
        self.rest = re.sub(r"convex set(?:,| and)? (closed|compact)", r"\1 convex", self.rest)
        self.rest = re.sub(
            r"(?:closed|compact)(?:,| and)? convex(?: set)?", "closed convex", self.rest
        )
        for pattern, name, arguments in _properties():
            wanted = signatures(name)[0][0]
            if len(wanted) != len(arguments) + 1 or not _may_be(wanted[0], name, sort):
                continue
            if name in ("increasing", "decreasing") and "sequence" in words:
                continue
            found = pattern.search(self.rest)
            if found is None or self._is_only_locally(found) or wanted[0].name == "truth":
                continue
            if not adjectives.is_of_any_noun(found):
                continue
            if found := self._take(pattern):
                values = dict(zip(arguments, map(self.term, found.groups()), strict=True))
                order = re.findall(r"\w+", OPERATORS[name].form)[2:]
                given = [value for key in order if (value := values[key]) is not None]
                if len(given) == len(order):
                    yield call(name, self.subject, *given)


def _may_be(wanted: kinds.Kind, name: str, sort: Sort) -> bool:
    if name == "bounded_variable":
        return sort.random and sort.kind.name != "function"
    if name in ("bounded", "increasing", "decreasing", "nonempty", "is_norm"):
        return sort.kind.name == wanted.name or (name == "nonempty" and sort == NUMBER)
    return (
        wanted.name.isupper() or sort.kind in (kinds.REAL, wanted) or sort.kind.name == wanted.name
    )


def _fits(blank: str, value: Term) -> bool:
    """After "is", `n \\times n`, `C^2` and `N(0, 1)` are no values."""
    if blank == "figure":
        return value.op in ("num", "div", "add", "neg", "sqrt", "log", "min", "max", "sum")
    is_name = value.op in ("var", "index")
    return is_name if blank == "f" else blank != "compound" or not is_name


def _neighbours(subject: Term, other: Term | None) -> dict[str, Term]:
    """The entries round that of the subject, in its own sequence and in another."""
    if subject.op != "index" or len(subject.args) != 2:
        return {}
    stem, place = subject.args
    found = {"x_next": call("index", stem, place + 1)}
    if other is not None and other.op == "index" and len(other.args) == 2:
        found["a_now"] = call("index", other.args[0], place)
        found["a_last"] = call("index", other.args[0], place - 1)
    return found


def describe(
    subject: Term, words: str, sort: Sort, formulas: Formulas, beside: Mapping[str, Term]
) -> Description:
    """`sort` is what the name is known to be. `beside` has the phrasebook's `y` and `total`."""
    for phrase, meaning in _MEANINGS:
        if re.fullmatch(rf"(?:the )?(?:{phrase})(?: function)?", words):
            return Description(whole=True, meaning=meaning)
    words = in_usual_words(words)
    if _DOUBT.search(words) or _is_of_an_expression(words, subject, formulas):
        return Description()
    reader = _Reader(subject, words, sort, formulas)
    if reader.kind_named() == "function":
        reader.rest = re.sub(r"\b(?:proper|closed)\b,?", "", reader.rest)
    facts = [*reader.optimum(), *reader.phrases(beside)]
    reader.rest = re.sub(
        r"probability (vector|distribution)", r"probability \1 vector", reader.rest
    )
    reader.rest = reader.rest.replace("probability vector vector", "vector probability vector")
    found = reader.kind()
    facts += reader.properties(found, words)
    if any(fact.op == "smooth" for fact in facts):
        facts = [_at_every_point(fact) for fact in facts]
    if found.kind == kinds.REAL:
        if counted := reader.counted():
            facts += [
                call("integer", subject),
                *[call("ge", subject, 0)] * ("natural" in counted[0]),
            ]
        if subject.op == "index" and len(subject.args) == 2:
            facts += _monotone(reader, subject)
    if found.kind.name == "set" and reader.said("finite"):
        facts.append(call("finite", subject))
    if found.kind.name == "matrix":
        reader.said(rf"{_FORMULA}|square")
    vague = found == replace(NUMBER, random=True) and "variable" not in words
    if found != sort and not vague and subject.op in ("var", "index"):
        name = letter_of(subject.args[0].name) if subject.args else subject.name
        facts.insert(0, declaration(name, replace(found, sequence=bool(subject.args))))
    whole = reader.whole and not _FILLERS.sub("", reader.rest)
    is_number = bool(_NUMBERED.search(words)) and found == NUMBER
    return Description(tuple(facts), whole, is_number, "", vague)


def _is_of_an_expression(words: str, subject: Term, formulas: Formulas) -> bool:
    """A convex function of `\\log x` need not be convex."""
    found = re.search(rf"functions? of {_FORMULA}", words)
    argument = formulas.quantity(int(found[1]), subject) if found else None
    return argument is not None and argument.op not in ("var", "index")


def _at_every_point(fact: Term) -> Term:
    """A bound on a smooth function tells of its gradient, through points that no step names."""
    name = fresh_name("u", fact.free)
    anywhere = substitute(fact, {p.name: var(name) for p in (shapes.ANY_POINT, shapes.ANY_POINTS)})
    is_bound = fact.op in shapes.ORDERS and anywhere is not fact
    return bind("every", name, anywhere, WHOLE_SPACE) if is_bound else fact


def _monotone(reader: _Reader, entry: Term) -> Iterator[Term]:
    following = entry.with_args([entry.args[0], entry.args[1] + 1])
    if reader.said(r"non-? ?increasing|(?<!non )decreasing"):
        yield call("le", following, entry)
    if reader.said(r"non-? ?decreasing|(?<!non )increasing"):
        yield call("ge", following, entry)
