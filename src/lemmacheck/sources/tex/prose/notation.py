"""What a sentence says of the notation itself: the base of `\\log`, the norm, a letter e."""

import re
from collections.abc import Iterator

from lemmacheck.sources.tex.events import Display
from lemmacheck.sources.tex.letters import is_constant
from lemmacheck.sources.tex.prose.names import FINITE_RING, keys_in
from lemmacheck.sources.tex.prose.predicates import words_for
from lemmacheck.sources.tex.prose.sentences import Sentence
from lemmacheck.syntax.latex.scope import ADJOINT, OTHER_NORM, REDEFINED, SHIFT

# Before a constant that may have another value wherever it is written.
RUNNING = "running "
# Before the size, if that is a number, of a finite ring that the text calculates in.
MODULAR = "modulo "
_BASE = re.compile(r"log(?:arithm)?s?\b[^$]*(?:\$\d+\$[^$]*)?\bbase[ -](?:(2|two|10)\b|\$(\d+)\$)")
_BAR = r"(?:\\\||\\[lr]?Vert|\|\|)"
_PLAIN_NORM = re.compile(
    rf"(?:\(\S+?,)?{_BAR}(?:\\cdot|\.|[a-z]){_BAR}(?:\)?$|:?=(?=\\max|\\su[mp]))"
)
_NAMES_A_NORM = re.compile(r"\b(?:norms?|normed)\b")
_EUCLIDEAN = re.compile(
    r"euclid|hilbert|inner product|spectral|operator|frobenius|standard|usual|\b[l ]?2[ -]norm"
)
_SUBSCRIPT_TWO = re.compile(r"(?:\\ell|L|l)[_^]2|2$")
_CONSTANT = re.compile(r"(?:(e)|\\(pi))(?:$|\\in(?![a-z])|:|=(?![23]\.\d))")
_OF_A_CONSTANT = re.compile(r"\b(?:base|euler|natural|constant|irrational|transcendental)\b")
_CAPITAL = r"(?:[A-Z]|\\(?:Sigma|Lambda|Gamma|Omega|Phi|Psi|Theta|Pi))"
_SUBJECTS = re.compile(rf"(?:{_CAPITAL}(?:_\w)?,?)+(?=$|\\in|\\succ|:?=|\([^()]*\)$)")
_MATRIX_SIGN = re.compile(
    r"^\\succ|\\nabla\^2|([a-z](?:_\w)?)\1\^(?:\\top|T)"
    r"|^\\in(?:.*\^.*\\times|\\mathbbS\^.*\+|\\mathbbS\^.$|(?:\\mathrm)?(?:S?O|GL)\(|M_)"
    r"|^\\in(?:\\math(?:cal|scr))?[LB]\((?:\\math(?:cal|scr))?[HVEX][,)]"
)
_MATRIX_WORD = re.compile(
    r"^(?:an? |the )?(?:\w+ )?(?:hessian|jacobian|laplacian|covariance|projector"
    r"|projection|(?:transition|markov|stochastic|probability) kernel|tensor|\w+ matri"
    r"|linear (?:map|transformation)|endomorphism|rotation|unitar)"
    r"|.*(?:symmetric|adjoint|hermitian|definite|psd|invertible|singular|orthogonal|triangular"
    r"|diagonal|full[ -]rank|(?:doubly|row|column)[ -]stochastic)$"
)
# After its name, as in "write H for the Hessian" and "let H(x) and G(x) be the Hessians".
_NAMED_MATRIX = re.compile(
    r"(?:,?(?: and)? \$\d+\$)*,? (?:(?:to )?(?:for|be|is|are|denotes?) )?(?:the|an?|its|their) "
    r"(?:\w+ )?(?:hessian|jacobian|laplacian)"
)
_ANY = r"(?:[a-zA-Z.]|\\[a-zA-Z]+?)"
# A sign as it is shown, what we read it as, and the words that agree with that.
_SIGNS = (
    (rf"\[{_ANY}\]", "[", r"set|integers|numbers|indices|range|interval"),
    (rf"\\{_ANY}\\", r"\{", "set|singleton|sequence|family"),
    (rf"(?:\||\\lvert){_ANY}(?:\||\\rvert)", "abs", "^(?!.*determinant)"),
    (rf"{_ANY}\\wedge{_ANY}", "min", r"min|smaller|logic|conjunction"),
    (rf"{_ANY}\\vee{_ANY}", "max", r"max|larger|logic|disjunction"),
    (rf"{_ANY}\^\+", "max", r"positive|max|pseudo|relu"),
    (rf"\\Gamma\({_ANY}\)", "gamma", r"gamma|euler"),
    (rf"{_ANY}!", "factorial", r"(?<!double )factorial"),
    (rf"\\binom{_ANY}{_ANY}", "binomial", r"(?<!-)binomial|number of"),
    (rf"\\langle{_ANY},{_ANY}\\rangle", "dot", r"inner|scalar|dot|pairing|dual|standard"),
    (rf"\\(?:log|ln)(?:\({_ANY}\))?", "log", "^(?!.*(?:matrix|discrete|iterated|truncated))"),
)
_MEANS = re.compile(r" (?:to )?(?:denotes?|stands? for|means?|for) ((?:the|an?) [^,;]*)")
# Nobody speaks of a first power, but L^1 and C^1 are spaces.
_FIRST = re.compile(
    r"(?:^|[,(]|=\()\\?([a-zA-Z]|[a-z]{2,7})(?<![CHLSRl])(?<!ell)(?:_\w)?\^1(?:_\w)?"
    r"(?:$|[,=]|\\in(?![a-z]{2}))"
)
_MODULAR = re.compile(
    r"\b(?:finite|galois|binary) field|\bcharacteristic (?:two|three|[2-9]|\$\d+\$(?! ?-))"
    r"|\b(?:arithmetic|work\w*|operations|computations?) (?:\w+ ){0,2}mod(?:ulo)?\b"
)
_WITHIN = re.compile(r"\b(?:in|over) (?:the (?:field|ring) )?$")
_LAG = re.compile(r"\bback(?:ward)?[ -]?shift|\b(?:lag|shift|delay) (?:operator|polynomial)")
_SHIFTING = re.compile(r"([BL])(?:\^\w)?\(?([a-zA-Z])_([tn])\)?:?=\2_\3-\w$")
_ADJOINT = re.compile(r"\badjoint|hermit(?:ian|ean)\b|conjugate transpose")
_SELF_ADJOINT = re.compile(r"([A-Z])(?:\^(?:\*|\\ast)=\1|=\1\^(?:\*|\\ast))$")
_RAISED = re.compile(r"\\?([a-zA-Z]+)\^[klt](?:$|\\in)")
_OF_STEPS = re.compile(r"\b(?:iterate|(?:at|in|of) (?:iteration|round|episode|layer))\b")
_A_VALUE = re.compile(r"\\?([a-zA-Z]+)(?:_\\?\w+)?([(\[])\\?[a-zA-Z]+[)\]]")
_PLAIN_OPERATORS = (
    ("E", r"\b(?:expect(?:ation|ed value)s?|mean|variance)\b", "[^(),]*[A-Z]"),
    ("P", r"\b(?:probabilit|events?\b)", r"(?:[A-F]|\\Omega)"),
)
# No energy and no set of edges is written so.
_AS_A_MEAN = re.compile(
    r"(?<![A-Z|])E\((?:E\(|e\^|\\exp|\(?(?:\\bar|\\overline)?[X-Z](?:_\w)?(?:\^\d|\||\\mid))"
)
_OTHER_MEANING = re.compile(r"energ|error|edges?\b|perimeter|polynomial")
_CONTINUOUS = re.compile(
    r"differential entrop|continuous random v|jointly (?:gaussian|normal|continuous)"
)
_VARYING = re.compile(
    r"(?:line|place)[ -]to[ -](?:line|place)|generic (?:\w+ )?constant"
    r"|(?:chang|differ|var[yi]|not (?:\w+ )?the same)\w* (?:\w+ ){1,3}"
    r"(?:occurrence|appearance|place|instance|lines?\b)"
)
_SHAPED = re.compile(r"(?:an? )?\$(\d+)\$")


def _spelled(sentence: Sentence) -> list[str]:
    """Each formula without its spaces and braces."""
    texts = ("".join(token.text for token in formula.tokens[:80]) for formula in sentence.formulas)
    return [re.sub(r"\\(?:left|right|[,;!])|[\s{}]|[.,]\s*$", "", text) for text in texts]


def log_base(sentence: Sentence) -> int | None:
    spelled = _spelled(sentence) if "log" in sentence.text or len(sentence.formulas) < 3 else []
    if "binary logarithm" in sentence.text or r"\log=\log_2" in spelled:
        return 2
    base = _BASE.search(sentence.text)
    said = (base[1] or spelled[int(base[2])]) if base else ""
    return {"2": 2, "two": 2, "10": 10}.get(said)


def plain_operators(sentence: Sentence) -> Iterator[str]:
    """E and P, where it speaks of a mean or a probability and writes that as `E(X)` or `P(A)`.

    `E(X^2)` and `E(X | Y)` need no words.
    """
    for letter, words, written in _PLAIN_OPERATORS:
        is_used = any(token.text == letter for each in sentence.formulas for token in each.tokens)
        if is_used and not _OTHER_MEANING.search(sentence.text):
            formulas = " ".join(_spelled(sentence))
            is_styled = re.search(rf"\\(?:math\w\w+?|operatorname)?{letter}", formulas)
            is_said = re.search(words, sentence.text) and re.search(
                rf"(?<![A-Z]){letter}\({written}", formulas
            )
            if (is_said or (letter == "E" and _AS_A_MEAN.search(formulas))) and not is_styled:
                yield letter


def is_no_chance(sentence: Sentence) -> bool:
    """Whether it gives `P(A)` another meaning, which sets and their unions also have."""
    is_named = re.search(r"\b(?:perimeter|power ?set|polynomial|partitions)\b", sentence.text)
    return bool(is_named) and any(formula.startswith("P(") for formula in _spelled(sentence))


def moduli(sentence: Sentence) -> Iterator[str]:
    """The finite rings that it puts its arithmetic in, as a `Scope` has them."""
    for index, formula in enumerate(_spelled(sentence)):
        if re.match(FINITE_RING, formula) and _WITHIN.search(sentence.round(index)[0]):
            size = re.search(r"\d+", formula)
            yield MODULAR + (size[0] if size else "")
    if _MODULAR.search(sentence.text):
        yield MODULAR


def shifts(sentence: Sentence) -> Iterator[str]:
    """The letters that it makes a lag operator, as a `Scope` has them."""
    spelled = _spelled(sentence)
    letters = [found[1] for found in map(_SHIFTING.match, spelled) if found]
    if not letters and _LAG.search(sentence.text):
        letters = [each for each in spelled if re.fullmatch("[BLSTqz]", each)] or ["B", "L"]
    return (SHIFT + letter for letter in letters)


def departures(sentence: Sentence) -> Iterator[str]:
    """What is not to be read as usual from here on, as a `Scope` has it."""
    text, spelled = sentence.text, _spelled(sentence)
    shown = [found for found in map(_PLAIN_NORM.match, spelled) if found]
    said = bool(shown) and bool(_NAMES_A_NORM.search(text) or shown[0][0].endswith("="))
    euclidean = _EUCLIDEAN.search(text) or any(map(_SUBSCRIPT_TWO.match, spelled))
    if (said or "banach space" in text) and not euclidean:
        yield OTHER_NORM
    if re.search(r"\bconvol(?!utional)", text):
        yield REDEFINED + "*"
    if _ADJOINT.search(text):
        yield ADJOINT
    if _CONTINUOUS.search(text):
        yield from (REDEFINED + op for op in ("entropy", "entropy_given"))
    if _VARYING.search(text):
        keys = {key for formula in sentence.formulas for key in keys_in(formula.tokens)}
        if not keys and re.search(r"constant|\bvalues?\b", text):
            keys = {"C", "C[]", "c", "c[]"}
        yield from (RUNNING + key for key in filter(is_constant, keys))
    for index, formula in enumerate(spelled):
        is_inline = not isinstance(sentence.formulas[index], Display)
        if is_inline and (found := _CONSTANT.match(formula)) and not _OF_A_CONSTANT.search(text):
            yield found[1] or found[2]
        if subjects := _SUBJECTS.match(formula):
            rest, words = formula[subjects.end() :], words_for(sentence, index).words
            shaped = (shape := _SHAPED.match(words)) and r"\times" in spelled[int(shape[1])]
            named = _NAMED_MATRIX.match(sentence.round(index)[1])
            if shaped or named or _MATRIX_SIGN.search(rest) or _MATRIX_WORD.match(words):
                yield from (name.lstrip("\\") for name in re.findall(_CAPITAL, subjects[0]))
        if is_inline and (value := _A_VALUE.fullmatch(formula)):
            yield value[1] + value[2]
        yield from (f"{name}^" for name in _FIRST.findall(formula))
        if found := _SELF_ADJOINT.match(formula):
            yield from (found[1], ADJOINT)
        if is_inline and (counted := _RAISED.match(formula)) and _OF_STEPS.search(text):
            yield f"{counted[1]}^"
        if is_inline and (meaning := _MEANS.match(sentence.round(index)[1])):
            for shown_as, read_as, agreeing in _SIGNS:
                if re.fullmatch(shown_as, formula) and not re.search(agreeing, meaning[1]):
                    yield REDEFINED + read_as
