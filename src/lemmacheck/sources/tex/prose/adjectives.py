"""Whether an adjective means what it says, which any unknown word beside it may change.

A reverse martingale is no martingale, a negative example no negative number, and a skew symmetric
matrix not symmetric. So the words that may stand beside one are listed, and not those that may not.
"""

import re

_NOUN = (
    r"(?:(?:variable|vector|function|number|integer|sequence|point|event|(?:sub)?set|map|mapping"
    r"|operator|weight|estimator|noise|constant|scalar|real|parameter|value|coefficient|factor"
    r"|(?:learning )?rate|step(?:[ -]?size)?|tolerance|threshold|error|term)s?|loss(?:es)?"
    r"|matri(?:x|ces)|quantit(?:y|ies)|radi(?:us|i)|accuracy)"
)
_HARMLESS = (
    r"(?:an?|the|and|both|all|two|three|some|any|each|every|our|this|these|following|given|of"
    r"|strictly|strongly|globally|continuously|twice|mutually|jointly|uniformly|sufficiently"
    r"|also|always|clearly|still|indeed|therefore|(?:assumed|taken) to be|everywhere|throughout"
    r"|as well|too|enough|small(?:est)?|large(?:st)?|least|absolute|universal|numerical|suitable"
    r"|arbitrary|general|known|unknown|unique|fixed|deterministic|global|valued|finite|discrete"
    r"|random|independent|i\.?i\.?d\.?|square|integrable|measurable|continuous|bounded|proper"
    r"|closed|open|compact|non-?empty|non-? ?(?:negative|zero)|positive|convex|concave|smooth"
    r"|lipschitz|differentiable|(?:non-? ?)?(?:in|de)creasing|monotone|monotonically|quadratic"
    r"|linear|affine|invertible|(?:semi-?)?definite|symmetric|norm|unit|cent(?:e)?red"
    rf"|zero[ -]mean|mean[ -]zero|(?:sub-?)?gaussian|{_NOUN}|\$\d+\$)"
)
_BESIDE = rf"(?:[ -]*{_HARMLESS}(?!\w))*"
# It is said of the last of a list, or after the noun: "the loss function [is] convex".
_AHEAD = re.compile(rf"(?:.*(?:,|\band\b|\b{_NOUN}\b))?{_BESIDE}[ -]*")
_JOINED = r" *$| *,| +(?:and|with|valued|lying|summing|at (?:most|least))\b"
_LINK = r"(?:on|over|in|at|from|that|which|whose|is|are|\w+ing|less|greater)"
_CLAUSE = rf"(?:{_JOINED}| +{_LINK}\b| +[^\w ])"
_ALONE = re.compile(rf"{_BESIDE}(?:{_JOINED}|(?<=function) on )")
_BEFORE_A_CLAUSE = re.compile(_BESIDE + _CLAUSE)
_BEFORE_A_NOUN = re.compile(
    rf"{_BESIDE} +(?!combination|gradient|part|multiple|power|\w+ed\b)[\w-]+(?: of\b|{_CLAUSE})"
)
_ARTICLE = re.compile(r"\s*(?:an?|the|some|any|every|each|two|three)\b")


def words_ahead(found: re.Match[str]) -> str:
    """What is said of a sequence of things is said of each."""
    return re.sub(r"^\W*(?:an? )?(?:[\w-]+ )?sequence of", "", found.string[: found.start()])


def is_plainly_led(found: re.Match[str]) -> bool:
    return bool(_AHEAD.fullmatch(words_ahead(found)))


def stands_alone(found: re.Match[str]) -> bool:
    """Nothing follows it but more of the description."""
    return is_plainly_led(found) and bool(_ALONE.match(found.string, found.end()))


def is_of_a_number(found: re.Match[str]) -> bool:
    """As a sign is in "a positive constant that depends on d", and not in "a positive sample"."""
    return is_plainly_led(found) and bool(_BEFORE_A_CLAUSE.match(found.string, found.end()))


def is_of_any_noun(found: re.Match[str]) -> bool:
    """As a property is in "a convex regulariser", and not in "convex somewhere"."""
    noun = _BEFORE_A_NOUN.match(found.string, found.end())
    has_noun = noun is not None and bool(_ARTICLE.match(found.string) or re.search(r"s\b", noun[0]))
    return is_of_a_number(found) or (has_noun and is_plainly_led(found))
