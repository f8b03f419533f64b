"""What a description such as "an L-smooth function" or "a positive integer" says of a name.

A property is stated by the phrases in its record. The rest are here.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from lemmacheck.syntax.latex.scope import OF_FUNCTIONS, letter_of
from lemmacheck.syntax.latex.sets import WHOLE_SPACE
from lemmacheck.terms import kinds
from lemmacheck.terms.declarations import NUMBER, Sort, declaration
from lemmacheck.terms.inference import signatures
from lemmacheck.terms.tree import ONE, TWO, Term, bind, call, fresh_name, var
from lemmacheck.theory.table import OPERATORS

_FORMULA = r"\$(\d+)\$"
_FILLERS = re.compile(
    r"\b(?:an?|the|and|be|is|are|both|all|also|some|any|two|three|given|fixed|arbitrary|real"
    r"|numbers?|reals|scalars?|constants?|parameters?|absolute|universal|valued|strictly|of|that"
    r"|which|with|has|have|sequences?|continuous(?:ly)?|finitely many values|discrete|integrable"
    r"|points?)\b|\W"
)
_DOUBT = re.compile(
    r"\b(?:not|or|if|unless|possibly|necessarily|neither|almost|locally|respect|w\.?r\.?t|relative"
    r"|in expectation|conditionally|pairwise|piecewise|weakly|near|around|coordinate|approx\w+"
    r"|iff|whether|linearly|affinely|converted|proportion|said|wise|star|local|subject to|among"
    r"|(?:in|under) (?:the|an?|some) (?!euclidean)\S+ ?-? ?norm"
    # An adverb that we do not know makes another property of the one after it.
    r"|(?!(?:strict|strong|continuous|uniform|global|mutual|joint|infinite|sure|essential)ly)"
    r"\w+ly(?= (?:convex|concave|lipschitz|smooth|independent|positive|(?:in|de)creasing)))\b"
)
_NOT_REAL = re.compile(
    r"(?:an? |the )?(?:(?!of |with |on )[\w-]+ ){0,2}?(?:complex(?![a-z])|operators?(?! norm)\b"
    r"|elements? of (?:an?|the) (?:\w+ )?(?:group|ring)\b)"
)
_SIGNS = (
    (r"non?-? ?negative", "ge"),
    (r"non-? ?positive", "le"),
    (r"non-? ?zero", "ne"),
    (r"positive(?![ -](?:semi|def))", "gt"),
    (r"negative(?![ -](?:semi|def))", "lt"),
)
_NOUNS = (
    (rf"(?:{_FORMULA} ?-? ?|sigma[ -])(?:algebra|field)s?|filtration", kinds.FIELD),
    (r"(?:sub)?sets?|class|family", kinds.set_of()),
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
_OPTIMUM = r"(?:unique |global )?(m(?:in|ax))imi[sz]er"
_OVER = rf"(?: (?:over|on|in) {_FORMULA})?"
_VARIABLES = r"(?: random)?(?: variables?)?"
_ON_A_SET = rf"(?:on|over) (?:an?|the) (?:finite )?(?:set|alphabet|domain) {_FORMULA}"
_ATTRIBUTES = (
    ("diameter", rf"diameter (?:of )?(?:at most |bounded by )?{_FORMULA}"),
    (
        "minimiser",
        rf"(?<=with )(?:an? )?{_OPTIMUM} {_FORMULA}{_OVER}",
    ),
    (
        "minimises",
        rf"{_OPTIMUM} of (?:the (?:\w+ ){{1,2}})?{_FORMULA}{_OVER}",
    ),
    ("gradient", rf"{_FORMULA} ?-? ?lipschitz(?: continuous)? gradients?"),
    (
        "mean",
        rf"(?:with|and|has) (?:finite )?(mean|expectation|variance)( at most)? {_FORMULA}",
    ),
    ("coin", rf"bernoulli{_VARIABLES} with (?:parameter|mean|success probability)s? {_FORMULA}"),
    ("bit", r"bernoulli(?= random| variables?|$)"),
    ("masses", rf"probability (?:distribution|mass function)s? {_ON_A_SET}"),
    ("centred", r"cent(?:e)?red|(?:zero[ -]mean|mean[ -]zero)"),
    ("unit", r"unit(?= vectors?| norm)"),
    ("bounded", rf"bounded (?:by {_FORMULA} in absolute value|in absolute value by {_FORMULA})"),
    ("le", rf"^(?:upper[ -]bounded|bounded (?:from )?above) by {_FORMULA}$"),
    ("ge", rf"^(?:lower[ -]bounded|bounded (?:from )?below) by {_FORMULA}$"),
    ("ge", rf"^(?:an?|the) upper[ -]bound (?:on|of|for) (?:the \w+ )?{_FORMULA}"),
    ("le", rf"^(?:an?|the) lower[ -]bound (?:on|of|for) (?:the \w+ )?{_FORMULA}"),
    ("lipschitz", rf"^the lips?chitz (?:constant|parameter) of (?:the function )?{_FORMULA}"),
    ("smooth", rf"^the smoothness (?:constant|parameter) of (?:the function )?{_FORMULA}"),
    ("subgaussian", rf"{_FORMULA} ?-? ?sub-?gaussian"),
    ("subgaussian", rf"sub-?gaussian{_VARIABLES} with parameters? {_FORMULA}"),
    ("proxy", rf"sub-?gaussian{_VARIABLES} with variance prox(?:y|ies) {_FORMULA}"),
)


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


def starts_description(words: str) -> bool:
    """Whether the words after a comma are one more adjective."""
    patterns = (p for p, *_ in _properties())
    plain = re.match(r"independent|closed|compact|finite|random|cent|zero|non-?\w+|positive", words)
    return bool(plain) or any(pattern.match(words) for pattern in patterns)


class _Reader:
    def __init__(
        self, subject: Term, words: str, sort: Sort, formula: Callable[[int], Term | None]
    ) -> None:
        self.subject, self.rest, self.sort, self.formula = subject, words, sort, formula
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
        found = self.formula(int(index)) if index else None
        self.whole &= found is not None or not index
        return found

    def attributes(self) -> Iterator[Term | None]:
        subject = self.subject
        for name, phrase in _ATTRIBUTES:
            while found := self.said(phrase, anywhere=name != "minimises"):
                last = self.term(found[found.lastindex]) if found.lastindex else ONE
                if last is not None:
                    yield self._attribute(name, found, last, subject)

    def _attribute(self, name: str, found: re.Match[str], last: Term, subject: Term) -> Term | None:
        x, y = (fresh_name(letter, subject.free | last.free) for letter in "uv")
        match name:
            case "diameter":
                apart = call("le", call("norm", var(x) - var(y)), last)
                return bind("every", x, bind("every", y, apart, subject), subject)
            case "minimiser" | "minimises":
                other, over = self.term(found[2]), last if found[3] else WHOLE_SPACE
                if other is None:
                    return None
                function, point = (subject, other) if name == "minimiser" else (other, subject)
                # A formula that is minimised by `\hat\theta` is one in `\theta`.
                letter = point.name.partition("_")[0]
                if function.op in ("var", "index"):
                    value = call("apply", function, var(x))
                elif letter in function.free and point.name not in function.free:
                    x, value = letter, function
                else:
                    self.whole = False
                    return None
                return call("member", point, bind(f"arg{found[1]}", x, value, over))
            case "gradient":
                return call("smooth", subject, last)
            case "mean":
                moment = call("Var" if found[1] == "variance" else "E", subject)
                return call("le" if found[2] else "eq", moment, last)
            case "le" | "ge":
                return call(name, subject, last)
            case "lipschitz" | "smooth":
                return call(name, last, subject) if last.op in ("var", "index") else None
            case "subgaussian" | "proxy":
                # Authors write both sigma and its square for the one variance proxy.
                squared = name == "proxy" or (last.op == "pow" and last.args[1] is TWO)
                self.rest += " random variable"
                return call("subgaussian", subject, last if squared else last**2)
            case "coin" | "bit":
                self.rest += " random variable"
                values = call("or", call("eq", subject, 0), call("eq", subject, 1))
                return call("bernoulli", subject, last) if name == "coin" else values
            case "masses":
                mass = call("apply", subject, var(x))
                signs = bind("every", x, call("ge", mass, 0), last)
                return call("and", signs, call("eq", bind("sum_over", x, mass, last), 1))
            case "centred":
                return call("eq", call("E", subject), 0)
            case "unit":
                return call("eq", call("norm", subject), 1)
        return call("le", call("abs", subject), last)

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


def describe(
    subject: Term, words: str, sort: Sort, formula: Callable[[int], Term | None]
) -> Description:
    """`sort` is what the name is known to be. `formula` reads the `$3$` in the words."""
    for phrase, meaning in _MEANINGS:
        if re.fullmatch(rf"(?:the )?(?:{phrase})(?: function)?", words):
            return Description(whole=True, meaning=meaning)
    if _DOUBT.search(words):
        return Description()
    words = re.sub(r"bounded[ -](?:from )?(above|below)(?! by)", r"bounded-\1", words)
    reader = _Reader(subject, words, sort, formula)
    facts = [fact for fact in reader.attributes() if fact is not None]
    reader.rest = re.sub(
        r"probability (vector|distribution)", r"probability \1 vector", reader.rest
    )
    reader.rest = reader.rest.replace("probability vector vector", "vector probability vector")
    found = reader.kind()
    facts += reader.properties(found, words)
    if any(fact.op in OF_FUNCTIONS for fact in facts):
        facts += [_everywhere(op, subject) for phrase, op in _SIGNS if reader.said(phrase)]
    elif found.kind == kinds.REAL:
        facts += [call(op, subject, 0) for phrase, op in _SIGNS if reader.said(phrase)]
        if counted := reader.said(r"integers?|(natural) numbers?|^the (?:total )?number(?= of)"):
            facts += [call("integer", subject), *[call("ge", subject, 0)] * bool(counted[1])]
        if subject.op == "index" and len(subject.args) == 2:
            facts += _monotone(reader, subject)
    if found.kind.name == "set" and reader.said("finite"):
        facts.append(call("finite", subject))
    if found.kind.name == "matrix":
        reader.said(rf"{_FORMULA}|square")
    vague = found == replace(NUMBER, random=True) and "variable" not in words
    if found != sort and not vague:
        name = letter_of(subject.args[0].name) if subject.args else subject.name
        facts.insert(0, declaration(name, replace(found, sequence=bool(subject.args))))
    numbered = re.search(
        r"\b(?:fixed|deterministic|reals?|scalars?|constants?|parameters?|integers?|positive)\b",
        words,
    )
    whole = reader.whole and not _FILLERS.sub("", reader.rest)
    return Description(tuple(facts), whole, bool(numbered) and found == NUMBER, "", vague)


def _everywhere(op: str, function: Term) -> Term:
    """The sign of a function at every point; of `f(w, z)`, at every w."""
    point = var(fresh_name("u", function.free))
    head, _, *others = function.args if function.op == "apply" else (function, point)
    return bind("every", point.name, call(op, call("apply", head, point, *others), 0), WHOLE_SPACE)


def _monotone(reader: _Reader, entry: Term) -> Iterator[Term]:
    following = entry.with_args([entry.args[0], entry.args[1] + 1])
    if reader.said(r"non-? ?increasing|(?<!non )decreasing"):
        yield call("le", following, entry)
    if reader.said(r"non-? ?decreasing|(?<!non )increasing"):
        yield call("ge", following, entry)
