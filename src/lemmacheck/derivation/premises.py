"""Hypotheses in words: `premise("{X} is uniform on the sphere")`.

The formulas in braces are the premise's subjects. Here they become arguments of the term, so that
an instance changes them like anything else. Premises are matched here and never decided: the
kernel sees only their text, which keeps it from calling any point a counterexample.
"""

import re
from collections.abc import Iterable

from lemmacheck.syntax.plain import parse
from lemmacheck.syntax.printer import show
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import Term, call, rewrite, substitute, subterms

_SUBJECT = re.compile(r"\{([^{}]*)\}")
_INDEPENDENT_SLICES = "{} is independent in its last index"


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
    core, _, guards = _unwrapped(fact)
    if any(map(mentions_premise, guards)) or (core.op != "premise" and mentions_premise(core)):
        raise InputError("a premise must be a whole hypothesis, or stand under forall or all")


def conditions_for(wanted: Term, facts: Iterable[Term]) -> list[Term] | None:
    """What is left to prove, if one of the facts gives the premise `wanted`."""
    for fact in facts:
        core, names, guards = _unwrapped(fact)
        values: dict[str, Term] = {}
        if _matches(core, wanted, names, values) and len(values) == len(names):
            return [substitute(guard, values) for guard in guards]
    return None


def _unwrapped(fact: Term) -> tuple[Term, list[str], list[Term]]:
    names: list[str] = []
    guards: list[Term] = []
    while fact.op in ("forall", "forall_real", "all", "implies"):
        if fact.op == "implies":
            guards.append(fact.args[0])
            fact = fact.args[1]
            continue
        index = Term("var", (), f"#{len(names)}")
        names.append(index.name)
        if fact.op != "forall_real":
            guards.append(call("integer", index))
        if fact.op == "all":
            guards += [call("le", fact.args[1], index), call("le", index, fact.args[2])]
        fact = substitute(fact.args[0], {fact.name: index})
    return fact, names, guards


def _matches(pattern: Term, term: Term, names: list[str], values: dict[str, Term]) -> bool:
    if pattern.op == "var" and pattern.name in names:
        return values.setdefault(pattern.name, term) is term
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return False
    pairs = zip(pattern.args, term.args, strict=True)
    # Substituting back rules out a value that mentions a name bound inside the pattern.
    return all(_matches(*pair, names, values) for pair in pairs) and (
        substitute(pattern, values) is term
    )
