"""Hypotheses in words: `premise("{X} is uniform on the sphere")`.

The formulas in braces are the premise's subjects, and the arguments of its term, so that an
instance changes them like anything else. Premises are matched and never decided: a step's problem
has only their text, which keeps any point from being called a counterexample.

A subject that is a whole sequence or function has numbered slots for its indices and arguments.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from lemmacheck.syntax.printer import show
from lemmacheck.terms.tree import Term, operators_in, rewrite, substitute, subterms, var

_INDEPENDENT_SLICES = "{} is independent in its last index"


def mentions_premise(term: Term) -> bool:
    return "premise" in operators_in(term)


def as_subject(names: Sequence[str], body: Term) -> Term:
    """A sequence or function, in a form that does not depend on what its indices are called."""
    slots = {name: _slot(place) for place, name in enumerate(names)}
    return shortest(Term("indexed", [substitute(body, slots)], str(len(slots))))


def shortest(subject: Term) -> Term:
    """`h` for `h[i, j]`, and `c` for the sequence that is always `c`."""
    if subject.op != "indexed":
        return subject
    body, slots = subject.args[0], tuple(map(_slot, range(int(subject.name))))
    if body.op in ("index", "apply") and body.args[0].op == "var" and body.args[1:] == slots:
        return body.args[0]
    return body if set(slots).isdisjoint(subterms(body)) else subject


def _slot(place: int) -> Term:
    return Term("slot", (), str(place))


def _as_written(subject: Term) -> str:
    if subject.op != "indexed":
        return show(subject)
    taken = {node.name for node in subterms(subject)}
    names = [f"{letter}{'_' * count}" for count in range(len(taken)) for letter in "ijkl"]
    free = [name for name in names if name not in taken][: int(subject.name)]
    slots = {_slot(place): var(name) for place, name in enumerate(sorted(free))}
    return show(rewrite(subject.args[0], lambda node: slots.get(node, node)))


@lru_cache(maxsize=10_000)
def in_words(term: Term) -> Term:
    """With the subjects of each premise written into its text."""

    def join(node: Term) -> Term:
        if node.op != "premise":
            return node
        subjects = map(_as_written, node.args)
        return Term("premise", (), re.sub("{}", lambda _: f"{{{next(subjects)}}}", node.name))

    return rewrite(term, join) if mentions_premise(term) else term


def independent_slices(fact: Term) -> str | None:
    """The sequence X of which a premise says that X[..., 1], X[..., 2], ... are independent."""
    if fact.op == "premise" and fact.name == _INDEPENDENT_SLICES and fact.args[0].op == "var":
        return fact.args[0].name
    return None
