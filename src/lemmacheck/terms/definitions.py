"""Replaces each operator that is defined by others with what it means."""

from contextlib import suppress
from functools import lru_cache, partial, reduce

from lemmacheck.terms.inference import Kinds
from lemmacheck.terms.kinds import REAL
from lemmacheck.terms.parser import pattern
from lemmacheck.terms.patterns import arguments_of, case_of, filled
from lemmacheck.terms.sorts import is_random
from lemmacheck.terms.tree import (
    BINDERS,
    FALSE,
    TRUE,
    UNIVERSAL,
    ZERO,
    Term,
    call,
    conjunction,
    conjuncts,
)
from lemmacheck.theory.table import OPERATORS


@lru_cache(maxsize=10_000)
def expanded(term: Term, kinds: Kinds) -> Term:
    """The same value wherever the term is defined. Raises SortError if it is misused."""
    if term.op == "var" or (term.scalar and term.free.isdisjoint(kinds.sorts)):
        return term
    if term.op == "member" and (listed := term.args[1]).op == "listed" and len(listed.args) > 1:
        return expanded(call("or", *(call("eq", term.args[0], arg) for arg in listed.args)), kinds)
    # The cases of an operator come before those of its arguments, which would hide them.
    meaning = _by_cases(term, kinds)
    if meaning is None:
        inside = kinds.inside(term) if term.op in BINDERS else kinds
        parts = [expanded(arg, kinds if i else inside) for i, arg in enumerate(term.args)]
        term = _tidied(term.with_args(parts))
        meaning = _by_cases(term, kinds) or _by_meaning(term, kinds) or _by_kind(term, kinds)
    return term if meaning is None else expanded(meaning, kinds)


def _by_cases(term: Term, kinds: Kinds) -> Term | None:
    if term.op not in OPERATORS:
        return None
    random = partial(is_random, sorts=kinds.sorts)
    with suppress(ValueError):
        if term.op == "apply" and term.args[0].op == "fun" and len(term.args) == 2:
            return filled(term, {}, random)
        if case := case_of(term):
            return filled(*case, random)
    return None


def _by_meaning(term: Term, kinds: Kinds) -> Term | None:
    with suppress(ValueError):
        if term.op in OPERATORS and (means := OPERATORS[term.op].means):
            return filled(pattern(means), arguments_of(term), partial(is_random, sorts=kinds.sorts))
    return None


def _by_kind(term: Term, kinds: Kinds) -> Term | None:
    op, args = term.op, term.args
    if op == "dim":
        return kinds.of(args[0]).sizes[0]
    if op == "whole":
        sizes = [size for size in kinds.of(args[0]).sizes if size]
        return call("space", *sizes) if kinds.of(args[0]) != REAL else call("reals")
    if op == "columns":
        return kinds.of(args[0]).sizes[1]
    if op in ("norm", "dot") and kinds.of(args[0]) == REAL:
        return call("abs" if op == "norm" else "mul", *args)
    if op in ("eq", "ne") and ZERO in args:
        sizes = [size for arg in args for size in kinds.of(arg).sizes if size]
        return call(op, args[args[0] is ZERO], call("zeros", *sizes)) if sizes else None
    if op in ("eq", "ne") and kinds.of(args[0]).name == "set" and args[0].op != "var" != args[1].op:
        equal = call("and", call("subset", *args), call("subset", *args[::-1]))
        return equal if op == "eq" else call("not", equal)
    if op in ("every", "some") and args[1].op == "listed" and len(args[1].args) > 1:
        singles = (call("listed", member) for member in args[1].args)
        return term.with_args((args[0], reduce(partial(call, "union"), singles)))
    return None


def _tidied(formula: Term) -> Term:
    if formula.op == "and":
        return conjunction(conjuncts(formula))
    if formula.op == "implies" and formula.args[0] in (TRUE, FALSE):
        return formula.args[1] if formula.args[0] is TRUE else TRUE
    return formula


@lru_cache(maxsize=4096)
def separately(formula: Term) -> tuple[Term, ...]:
    """Formulas that all hold just where this one does, with no `and` under a quantifier."""
    if formula.op in UNIVERSAL:
        parts = separately(formula.args[0])
        return tuple(formula.with_args((part, *formula.args[1:])) for part in parts)
    if formula.op == "implies":
        return tuple(call("implies", formula.args[0], p) for p in separately(formula.args[1]))
    if formula.op == "and":
        return tuple(part for arg in formula.args for part in separately(arg))
    return (formula,)
