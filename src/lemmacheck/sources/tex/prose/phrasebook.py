"""The phrases that say something of a name, each with the formula that it stands for.

In a formula `x` is the name, and `y` the one listed beside it, and `total` the sum of its list.
If `x` is an entry of a sequence, `x_next` is the one after it, and `a_now` and `a_last` go with it.

| blank | what fills it |
|---|---|
| `a`, `b` | A formula or a numeral. |
| `f` | A name. |
| `compound`, `figure` | More than a name; and what can only be a number, such as a quotient. |
| `spread` | A standard deviation or its square, which is what it stands for. |
| `S`, `ends` | A set; an interval, from `low` to `high`. |
| `event` | A relation. |
"""

import re
from typing import Literal, NamedTuple


class Phrase(NamedTuple):
    words: str
    says: str
    # What the name must be. Said of a function, a phrase about `values` is of all its values.
    of: Literal["any", "values", "number", "vector"] = "any"
    # The noun that it implies; "same" for the one that it starts with.
    noun: str = ""
    # Whether the formula has all that the words say.
    complete: bool = True
    # Whether it may stand before a noun. Any other must end where its description does.
    adjective: bool = False


_SYNONYMS = (
    (r"\b(?:less|smaller) than or equal to|\bno (?:more|larger|greater|bigger) than", "at most"),
    (r"\b(?:(?:does|do) not|never) exceeds?|\bnot exceeding", "at most"),
    (r"\b(?:upper[ -]bounded|bounded(?: from)?(?: above)?) by", "at most"),
    (r"\b(?:greater|larger) than or equal to|\bno (?:less|smaller) than", "at least"),
    (r"\b(?:lower[ -]bounded|bounded (?:from )?below) by", "at least"),
    (r"\b(?:strictly )?(?:smaller|less) than", "less than"),
    (r"\b(?:strictly )?(?:larger|greater|bigger) than", "greater than"),
    (r"\bbounded[ -](?:from )?(above|below)", r"bounded-\1"),
    (r"\b(m(?:in|ax)imi)[sz](?:es|er|e)\b(?: of)?", r"\1zer of"),
    (r"\b(?:takes?|taking|with|has|have)(?: its| their)? values in", "valued in"),
    (r"\b(?:(?:that|which) )?(?:lies?|lying|stays?|belongs?|belonging) (?:in|to)\b", "lying in"),
    (r"\b(?:that|which) (?:is|are) |,? (?:almost surely|a\.s\.?|uniformly(?= at most))", " "),
    (r"\b(martingale[\w ]*?) (?:with respect to|adapted to|w\.?r\.?t\.?)", r"\1 under"),
    (r"\blipschitz (?:continuously )?differentiable", "smooth"),
    (r"\borthogonal (?=project(?!ion matrix|or)|complement|bas[ie]s|group|polynomial)", "ortho-"),
    (r"\b(?:(?:that|which) )?(?:sums?|summing|adds? up|adding up) to", "summing to"),
    (r"\b(hermitian|self-? ?adjoint)$", r"\1 matrix"),
)  # fmt: skip
NAMED_VALUE = (
    "the (?:sum|ratio|quantity|difference|product|number|constant|value|average|gap|expression"
    "|term|integral|expectation|maximum|minimum|condition number|vector|matrix)"
)
NUMERALS = {"zero": 0, "one": 1, "two": 2}
_COMPARISONS = {"at most": "<=", "at least": ">=", "less than": "<", "greater than": ">"}
_MEASURES = {
    "(?:euclidean )?norms?": "norm({})",
    "(?:operator|spectral) norm": "opnorm({})",
    "frobenius norm": "frobenius({})",
    "(?:absolute value|magnitude)": "abs({})",
    "(?:mean|expectation|expected value)": "E[{}]",
    "variance": "Var[{}]",
    "second moment": "E[{}^2]",
    "cardinality": "card({})",
    "trace": "trace({})",
}
_WITH = "(?:with|has|have|having|and|of) (?:an? )?(?:finite )?"
_CONSTANT = "with (?:lipschitz |smoothness )?(?:constant|parameter|modulus) {a}"
_VARIABLES = "(?: random)?(?: variables?)?"
_THE = r"(?:the (?:\w+ ){{0,2}})?"
_VALUED = "(?:integers?|numbers?|constants?|parameters?|variables?|functions?|loss(?:es)?)"
_GRADIENT = "(?:lipschitz(?:[ -]continuous)? gradients?|gradients? lipschitz(?:[ -]continuous)?)"
_RANDOM = "random variable"
# A centred or symmetric one has other values than 0 and 1.
_BERNOULLI = "(?<!red )(?<!zero )(?<!mean )(?<!symmetric )bernoulli"


def _everywhere(formula: str, names: str = "u", over: str = "space()") -> str:
    for name in names:
        formula = f"all({formula}, {name}, {over})"
    return formula


def _comparisons() -> list[Phrase]:
    found = []
    for words, sign in (*_COMPARISONS.items(), ("equal to", "==")):
        found.append(Phrase(f"(?:^|(?<=and )|(?<=, )){words} {{a}}", f"x {sign} a", "values"))
        found.append(Phrase(f"{_VALUED} {words} {{a}}", f"x {sign} a", "values", "same"))
        for noun, measure in _MEASURES.items():
            said = f"(?: {words})?" if sign == "==" else f" {words}"
            found.append(Phrase(f"{_WITH}{noun}{said} {{a}}", f"{measure.format('x')} {sign} a"))
    return found


def _martingales() -> list[Phrase]:
    found = [Phrase("filtration", "measurable(x, x_next)", noun="same")]
    under = " under (?:the |a )?(?:filtration )?{a}"
    for prefix, sign in (("", "=="), ("super-?", "<="), ("sub-?", ">=")):
        name, step = f"{prefix}martingale", f"{prefix}martingale differences?(?: sequence)?"
        found += [
            Phrase(step + under, f"E[x | a_last] {sign} 0", "number", _RANDOM, False),
            Phrase(step, f"E[x] {sign} 0", "number", _RANDOM, False),
            Phrase(name + under, f"E[x_next | a_now] {sign} x", "number", _RANDOM, False),
            Phrase(name, f"E[x_next] {sign} E[x]", "number", _RANDOM, False),
        ]
    return found


_RANGES = (
    Phrase("(?:valued|lying) in {S}", "x in S", "values"),
    Phrase("(?:^|(?<=and ))in {S}", "x in S", "values"),
    Phrase("(?:numbers?|reals?|constants?|integers?|points?) in {S}", "x in S", noun="same"),
    Phrase("supported (?:on|in) {S}", "x in S", "number"),
    Phrase("uniform(?:ly distributed)? (?:on|over|in) {S}", "x in S", "number", _RANDOM, False),
    Phrase("(?:(?:lies?|lying) )?between {a} & {b}", "min(a, b) <= x <= max(a, b)", "values"),
    Phrase("at most {a} in (?:absolute value|magnitude)", "abs(x) <= a", "values"),
    Phrase("bounded in absolute value by {a}", "abs(x) <= a", "values"),
    Phrase("(?:lying )?in the (?:euclidean )?unit ball", "norm(x) <= 1", "vector"),
    Phrase("(?:lying )?(?:in|on) the unit sphere", "norm(x) == 1", "vector"),
    Phrase("(?:(?:with|has|have|of) )?unit norm|unit(?= vectors?)", "norm(x) == 1",
           "vector", adjective=True),
    Phrase("(?:distribution )?(?:lying )?in the (?:probability )?simplex", "distribution(x)",
           "vector", "vector"),
    Phrase(f"^(?:an?|the) upper[ -]bound (?:on|of|for) {_THE}{{a}}", "x >= a"),
    Phrase(f"^(?:an?|the) lower[ -]bound (?:on|of|for) {_THE}{{a}}", "x <= a"),
    Phrase("^the maximum of {a} & {b}", "x == max(a, b)"),
    Phrase("^the minimum of {a} & {b}", "x == min(a, b)"),
    Phrase(f"^{NAMED_VALUE} {{compound}}$", "x == compound"),
    Phrase("^(?:defined (?:as|by|to be)|given by):? {compound}$", "x == compound", "number"),
    Phrase("^{figure}$", "x == figure"),
    Phrase("summing to {a}", "total == a", "number"),
    Phrase("even(?= (?:positive )?(?:integer|number))", "x/2 in Z", adjective=True),
    Phrase("odd(?= (?:positive )?(?:integer|number))", "(x + 1)/2 in Z", adjective=True),
    Phrase("(?:h.{{1,3}}lder )?conjugate(?: exponents|s)", "x > 1 and y > 1 and 1/x + 1/y == 1"),
)  # fmt: skip
_CHANCE = (
    Phrase(f"(?:gaussian|normal(?:ly distributed)?){_VARIABLES}"
           " with mean {a} and variance {b}", "gaussian(x, a, b)", "number", _RANDOM),
    Phrase("standard (?:gaussian|normal)s?", "gaussian(x, 0, 1)", "number", _RANDOM,
           adjective=True),
    Phrase(f"{_BERNOULLI}{_VARIABLES} with (?:parameter|mean|success probability)s? {{a}}",
           "bernoulli(x, a)", "number", _RANDOM),
    Phrase(f"{_BERNOULLI}(?= random| variables?|$)", "x == 0 or x == 1", "number", _RANDOM,
           adjective=True),
    Phrase("{spread} ?-? ?sub-?gaussian", "subgaussian(x, spread)", noun=_RANDOM, adjective=True),
    Phrase(f"sub-?gaussian{_VARIABLES} with parameters? {{spread}}", "subgaussian(x, spread)",
           noun=_RANDOM),
    Phrase(f"sub-?gaussian{_VARIABLES} with variance prox(?:y|ies) {{a}}", "subgaussian(x, a)",
           noun=_RANDOM),
    Phrase("(?:(?:with|has|have) )?(?:cent(?:e)?red|zero[ -]mean|mean[ -]zero)", "E[x] == 0",
           adjective=True),
    Phrase("unbiased (?:estimat(?:e|or)s? )?(?:of|for) {a}", "E[x] == E[a]", complete=False),
    Phrase("independent copy of {a}", "independent(x, a) and same_law(x, a)"),
    Phrase(r"i\.?i\.?d\.?|independent(?: and|,)? identically distributed",
           "independent(x, y) and same_law(x, y)", adjective=True),
    Phrase(f"independent(?={_VARIABLES}(?:$|,| and| with))", "independent(x, y)", "number",
           adjective=True),
    Phrase("identically distributed|(?:has|have) the same (?:distribution|law)", "same_law(x, y)"),
    Phrase("(?:has|have) the same (?:distribution|law) as {a}", "same_law(x, a)"),
    Phrase("(?:disjoint|mutually exclusive) events", "not (occurs(x) and occurs(y))"),
    Phrase("^the event (?:that |where |on which )?{event}$", "x == set(event)"),
    Phrase("disjoint(?= (?:finite )?(?:sub)?sets)", "intersection(x, y) == set()", adjective=True),
    Phrase("probability (?:distribution|mass function)s? (?:on|over) (?:an?|the) (?:finite )?"
           "(?:set|alphabet|domain) {a}", "all(x(u) >= 0, u, a) and sum(x(u), u, a) == 1"),
    *_martingales(),
)  # fmt: skip
_FUNCTIONS = (
    Phrase(f"strongly[ -]convex(?: function)? {_CONSTANT}", "strongly_convex(x, a)"),
    Phrase(f"lipschitz(?:[ -]continuous)?(?: function)? {_CONSTANT}", "lipschitz(x, a)"),
    Phrase(f"smooth(?: function)? {_CONSTANT}", "smooth(x, a)"),
    Phrase("(?:with|has|have) lipschitz constant {a}", "lipschitz(x, a)"),
    Phrase(f"(?:{_WITH})?{{a}} ?-? ?lipschitz(?:[ -]continuous)? gradients?", "smooth(x, a)"),
    Phrase(f"{_WITH}gradients? {{a}} ?-? ?lipschitz(?:[ -]continuous)?", "smooth(x, a)"),
    Phrase(f"{_WITH}{_GRADIENT} {_CONSTANT}", "smooth(x, a)"),
    Phrase(f"{_WITH}gradients? at most {{a}}(?: in norm)?", _everywhere("norm(grad(x)(u)) <= a")),
    Phrase(f"^the lips?chitz (?:constant|parameter) of {_THE}{{f}}", "lipschitz(f, x)"),
    Phrase(f"^the smoothness (?:constant|parameter) of {_THE}{{f}}", "smooth(f, x)"),
    Phrase("{a} ?- ?contraction(?: mapping)?", "lipschitz(x, a)", complete=False),
    Phrase("non-?expansive", "lipschitz(x, 1)", adjective=True),
    Phrase("even(?= function)", _everywhere("x(u) == x(-u)"), adjective=True),
    Phrase("odd(?= function)", _everywhere("x(u) == -x(-u)"), adjective=True),
    Phrase("symmetric kernel", _everywhere("x(u, v) == x(v, u)", "uv"), "any", "function", False),
    Phrase("^an? (?:pseudo-?)?metric(?: on {a})?",
           f"{_everywhere('x(u, v) >= 0 and x(u, v) == x(v, u)', 'uv')}"
           f" and {_everywhere('x(u, w) <= x(u, v) + x(v, w)', 'uvw')}", "any", "function", False),
    Phrase(f"^the (?:(?:minimum|minimal) value|infimum) of {_THE}{{f}}", _everywhere("x <= f(u)"),
           complete=False),
    Phrase(f"^the (?:(?:maximum|maximal) value|supremum) of {_THE}{{f}}", _everywhere("x >= f(u)"),
           complete=False),
    Phrase(f"(?:stationary|critical) point of {_THE}{{f}}", "grad(f)(x) == 0"),
    Phrase(f"(?:unique )?fixed[ -]point of {_THE}{{f}}", "f(x) == x", complete=False),
)  # fmt: skip
_GEOMETRY = (
    Phrase(f"{_WITH}diameter (?:of )?(?:at most )?{{a}}",
           _everywhere("norm(u - v) <= a", "vu", "x")),
    Phrase("(?:set|class|family) of size {a}", "card(x) == a", noun="set"),
    Phrase("set of {a} (?:elements|hypotheses|arms|experts)", "card(x) == a", noun="set"),
    Phrase("(?:orthogonal|perpendicular) to {a}", "dot(x, a) == 0", "vector"),
    Phrase("(?:orthogonal|perpendicular)(?= vectors|$)", "dot(x, y) == 0", "vector",
           adjective=True),
    Phrase(f"eigenvector of {_THE}{{a}} with eigenvalue {{b}}", "a*x == b*x", "vector", "vector"),
    Phrase(f"^the (?:largest|maximum|maximal|top) eigenvalue of {_THE}{{a}}",
           "symmetric(a) implies x == lambda_max(a)", complete=False),
    Phrase(f"^the (?:smallest|minimum|minimal|least) eigenvalue of {_THE}{{a}}",
           "symmetric(a) implies x == lambda_min(a)", complete=False),
    Phrase(f"{_WITH}eigenvalues at most {{a}}", "symmetric(x) implies lambda_max(x) <= a"),
    Phrase(f"{_WITH}eigenvalues at least {{a}}", "symmetric(x) implies lambda_min(x) >= a"),
    Phrase(f"{_WITH}eigenvalues (?:lying )?in {{ends}}",
           "symmetric(x) implies low <= lambda_min(x) and lambda_max(x) <= high", complete=False),
    Phrase(f"{_WITH}orthonormal columns", "transpose(x)*x == identity()", noun="matrix"),
    Phrase("orthogonal project(?:ion matrix|or)(?: onto .*)?", "symmetric(x) and x*x == x",
           noun="matrix", complete=False),
)  # fmt: skip
SIGNS = (
    Phrase("non?-? ?negative(?![ -](?:semi|def))", "x >= 0", "values", adjective=True),
    Phrase("non-? ?positive(?![ -](?:semi|def))", "x <= 0", "values", adjective=True),
    Phrase("non-? ?zero", "x != 0", "number", adjective=True),
    Phrase("positive(?![ -](?:semi|def|part|root))", "x > 0", "values", adjective=True),
    Phrase(r"(?<!the )negative(?![ -](?:semi|def|of|\$))", "x < 0", "values", adjective=True),
)
PHRASES = (
    *_CHANCE,
    *_FUNCTIONS,
    *_GEOMETRY,
    *_RANGES,
    *_comparisons(),
    *(
        Phrase(f"^the {noun} of (?:the random variable )?{{a}}$", f"x == {measure.format('a')}")
        for noun, measure in _MEASURES.items()
    ),
    *SIGNS,
)


def in_usual_words(words: str) -> str:
    for phrase, usual in _SYNONYMS:
        words = re.sub(phrase, usual, words)
    return " ".join(words.split())
