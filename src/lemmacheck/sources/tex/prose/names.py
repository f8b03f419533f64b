"""The names in a formula, also in one that cannot be read."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import takewhile

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.cleaning import clean
from lemmacheck.syntax.latex.formula import names_in
from lemmacheck.syntax.latex.nodes import Cursor, Node, Nodes
from lemmacheck.syntax.latex.spelling import Name, take_name
from lemmacheck.syntax.latex.tokens import Token, without_unicode
from lemmacheck.terms.errors import InputError

_AFTER_NAMES = {r"\in", "<", ">", r"\le", r"\ge", r"\leq", r"\geq", "=", ":", ".", r"\quad", "\\\\"}
_QUANTIFIER = re.compile(r"∀|for (?:all|every|each|any) *\}")
_EXISTENCE = re.compile(r"∃!?|(?:for some|there (?:is|exists?)(?: an?)?) *\}")
_SIGNS = {r"\forall": "∀", r"\exists": "∃"}
# As it is spelled without braces.
FINITE_RING = (
    r"\\(?:mathbb)?(?:[ZF]_(?:[2-9pqnmN]|1\d)(?![a-z])|Z/[\dpqnmN])"
    r"|(?:\\mathrm|\\operatorname|\\text)?GF\("
)
_OTHER_FIELD = re.compile(
    rf"\\mathbb(?:C|F_)|{FINITE_RING}|(?:\\mathrm|\\operatorname)?(?:SU|End|Aut)\("
)
# A capital in one of these is read as a matrix.
_OF_MATRICES = re.compile(r"(?:\\mathrm|\\operatorname)?(?:S[OLEp]|GL)[_(]")
ASSIGNING = (r"\gets", r"\leftarrow", r"\longleftarrow")


def _names(nodes: Nodes) -> Iterator[Name]:
    cursor = Cursor(nodes, nodes[0]) if nodes else None
    while cursor is not None and not cursor.done:
        if name := take_name(cursor):
            yield name
        else:
            yield from _names(cursor.take().items)


def keys_in(formula: Sequence[Token] | Nodes, only_first: bool = False) -> frozenset[str]:
    """Every key under which a fact about one of its names might be filed."""
    nodes = [part for part in formula if isinstance(part, Node)]
    try:
        nodes = nodes or clean([part for part in formula if isinstance(part, Token)])
    except InputError:
        return frozenset()
    names = list(_names(nodes))[: 1 if only_first else None]
    forms = (("{}[]", "{}[,]") if name.subscript else ("{}",) for name in names)
    keys = {
        form.format(name.stem) for name, each in zip(names, forms, strict=True) for form in each
    }
    return frozenset(keys)


def in_other_fields(tokens: Sequence[Token], is_a_group: Callable[[str], bool]) -> frozenset[str]:
    """The keys of the names that it puts in the complex numbers, a finite field or a group."""
    texts = [token.text for token in tokens]
    at = texts.index(r"\in") if r"\in" in texts else len(texts)
    whole = keys_in(tokens[at + 1 :]) if 0 < len(texts) - at - 1 < 8 else ()
    is_other = len(whole) == 1 and all(map(is_a_group, whole))
    home = re.sub("[{} ]", "", "".join(texts[at + 1 : at + 12]))
    is_other |= bool(_OTHER_FIELD.match(home))
    if not is_other and not _OF_MATRICES.match(home):
        return frozenset()
    members = keys_in(tokens[:at], only_first="=" in texts[:at]) - keys_in(tokens[at + 1 :])
    return frozenset(key for key in members if is_other or key[0].islower())


def quantified(tokens: Sequence[Token]) -> frozenset[str]:
    """The names straight after each `\\forall` or `\\text{for all}`."""
    lists = _lists_after(_QUANTIFIER, tokens, {*_AFTER_NAMES, r"\exists"})
    return frozenset[str]().union(*map(names_in, lists))


def existing(tokens: Sequence[Token]) -> frozenset[str]:
    """The keys of those after each `\\exists` or `\\text{for some}`."""
    ends = {*_AFTER_NAMES, *_SIGNS, r"\text", r"\mbox", "&", "(", r"\mid", "|"}
    lists = _lists_after(_EXISTENCE, tokens, ends)
    return frozenset[str]().union(*(keys_in(each, not names_in(each)) for each in lists))


def _lists_after(
    quantifier: re.Pattern[str], tokens: Sequence[Token], ends: Container[str]
) -> Iterator[Sequence[Token]]:
    marks = "".join(_SIGNS.get(token.text, token.text[0]) for token in tokens)
    for found in quantifier.finditer(marks):
        rest = tokens[found.end() : found.end() + 40]
        yield list(takewhile(lambda token: token.text not in ends, rest))


def signs_in(tokens: Sequence[Token]) -> list[str]:
    """The relations outside all braces."""
    found, depth = [], 0
    for token in without_unicode(tokens):
        depth += (token.text == "{") - (token.text == "}")
        sign = known.SYNONYMS.get(token.text, token.text)
        found += [sign] * (not depth and sign in known.ALL_RELATIONS)
    return found


def is_comparison(tokens: Sequence[Token]) -> bool:
    """Whether it has a relation, and none of sets."""
    signs = signs_in(tokens)
    return bool(signs) and known.SET_RELATIONS.isdisjoint(signs)


def has_relation(tokens: Sequence[Token]) -> bool:
    signs = (known.SYNONYMS.get(token.text, token.text) for token in without_unicode(tokens))
    return any(sign in known.ALL_RELATIONS or sign in ASSIGNING for sign in signs)


def has_defining_sign(tokens: Sequence[Token]) -> bool:
    text = "".join(token.text for token in tokens)
    return ":=" in text or "=:" in text or ":=" in signs_in(tokens)
