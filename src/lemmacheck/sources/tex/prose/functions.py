"""A function that is named by one of its values: `f(x)`, `f(\\cdot)`, `f(w, z)` as one of w."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.prose.sentences import Sentence
from lemmacheck.syntax.latex.formula import names_in, read_tokens
from lemmacheck.syntax.latex.scope import Findings, Scope
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import Term, call, free_names

_VARIABLE = re.compile(
    r" (?:in|as an? (?:\w+ )?function of|with respect to|w\.?r\.?t\.?(?: to)?) (?:the \w+ )?"
    r"(?:\$(\d+)\$|(?:its|the) (\w+) (?:argument|variable|coordinate|component|parameter|entry))"
)


class Value(NamedTuple):
    term: Term
    # The name of its first argument.
    point: str
    is_dotted: bool

    @property
    def subject(self) -> Term:
        """What a property is said of: the function itself, unless it has more arguments."""
        head, _, *others = self.term.args
        return call("apply", head, shapes.ANY_POINT, *others) if others else head


def value_in(tokens: Sequence[Token], scope: Scope, findings: Findings) -> Value | None:
    texts = [token.text for token in tokens]
    spare = next((letter for letter in "wuvxy" if letter not in texts), "")
    named = [Token(spare, t.position) if t.text == r"\cdot" else t for t in tokens]
    try:
        term = shapes.indexed(read_tokens(named, scope, findings), findings)
    except InputError:
        return None
    if term.op != "apply" or term.args[1].op != "var" or texts.count(r"\cdot") > 1:
        return None
    head, point, *others = term.args
    plain = head.op == "var" or (head.op == "index" and not others)
    dotted = r"\cdot" in texts
    if not plain or point.name in free_names(head, *others) or (dotted and point.name != spare):
        return None
    return Value(term, point.name, dotted)


def without_variable(words: str, value: Value, sentence: Sentence) -> str | None:
    """The description without its "in w". None if it is of another argument than the first."""
    for found in _VARIABLE.finditer(words):
        names = names_in(sentence.formulas[int(found[1])].tokens) if found[1] else ()
        if names != (value.point,) and found[2] != "first":
            return None
    return _VARIABLE.sub("", words)
