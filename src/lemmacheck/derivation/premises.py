"""Hypotheses in words: `premise("{X} is uniform on the sphere")`.

The formulas in braces are the premise's subjects. Here they become arguments of the term, so that
an instance changes them like anything else. Premises are matched here and never decided: the
kernel sees only their text, which keeps it from calling any point a counterexample.
"""

import re
from functools import lru_cache

from lemmacheck.derivation.quantifiers import UNIVERSAL
from lemmacheck.syntax.plain import parse
from lemmacheck.syntax.printer import show
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import Term, rewrite, subterms

_SUBJECT = re.compile(r"\{([^{}]*)\}")
_INDEPENDENT_SLICES = "{} is independent in its last index"


@lru_cache(maxsize=10_000)
def mentions_premise(term: Term) -> bool:
    return not term.scalar and any(node.op == "premise" for node in subterms(term))


def with_subjects(term: Term) -> Term:
    def split(node: Term) -> Term:
        if node.op != "premise" or node.args:
            return node
        subjects = map(parse, _SUBJECT.findall(node.name))
        return Term("premise", subjects, _SUBJECT.sub("{}", node.name))

    return rewrite(term, split) if mentions_premise(term) else term


def in_words(term: Term) -> Term:
    """The inverse of `with_subjects`."""

    def join(node: Term) -> Term:
        if node.op != "premise":
            return node
        subjects = iter(node.args)
        return Term("premise", (), re.sub("{}", lambda _: f"{{{show(next(subjects))}}}", node.name))

    return rewrite(term, join) if mentions_premise(term) else term


def independent_slices(fact: Term) -> str | None:
    """The sequence X of which a premise says that X[..., 1], X[..., 2], ... are independent."""
    if fact.op == "premise" and fact.name == _INDEPENDENT_SLICES and fact.args[0].op == "var":
        return fact.args[0].name
    return None


def check_position(fact: Term) -> None:
    """A premise stands alone, or under `forall`, `all` or a condition that is free of premises."""
    while fact.op in UNIVERSAL or (fact.op == "implies" and not mentions_premise(fact.args[0])):
        fact = fact.args[1 if fact.op == "implies" else 0]
    if fact.op != "premise" and mentions_premise(fact):
        raise InputError("a premise must be a whole hypothesis, or stand under forall or all")
