"""Two facts about quantifiers that need no search: taking an instance, and an idle binder."""

from collections.abc import Iterator
from functools import lru_cache

from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.tree import TRUE, Term, call, conjunction, conjuncts, substitute, var

UNIVERSAL = ("forall", "forall_real", "all")


def specialisations(fact: Term, wanted: Term) -> Iterator[tuple[list[Term], list[Term]]]:
    """Each way in which `wanted` is an instance of `fact`: the values, and what they must meet."""
    for core, names, guards in _layers(fact):
        values: dict[str, Term] = {}
        # Substituting back rules out a value that mentions a name bound inside the fact.
        if (
            _matches(core, wanted, names, values)
            and len(values) == len(names)
            and substitute(core, values) is wanted
        ):
            defined = [c for value in values.values() for c in conditions(value)]
            yield [*values.values()], [*defined, *(substitute(g, values) for g in guards)]


@lru_cache(maxsize=2000)
def _layers(fact: Term) -> list[tuple[Term, list[str], list[Term]]]:
    """What is left as each outer binder or condition is taken off, with the names and guards."""
    layers = []
    names: list[str] = []
    guards: list[Term] = []
    while fact.op in (*UNIVERSAL, "implies"):
        if fact.op == "implies":
            guards.append(fact.args[0])
            fact = fact.args[1]
        else:
            # No formula that was read has such a name.
            index = var(f"#{len(names)}")
            names.append(index.name)
            if fact.op != "forall_real":
                guards.append(call("integer", index))
            if fact.op == "all":
                guards += [call("le", fact.args[1], index), call("le", index, fact.args[2])]
            fact = substitute(fact.args[0], {fact.name: index})
        layers.append((fact, [*names], [*guards]))
    return layers


def _matches(pattern: Term, term: Term, names: list[str], values: dict[str, Term]) -> bool:
    if pattern.op == "var" and pattern.name in names:
        return values.setdefault(pattern.name, term) is term
    if pattern.free.isdisjoint(names):
        return pattern is term
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return False
    return all(_matches(*pair, names, values) for pair in zip(pattern.args, term.args, strict=True))


def hoisted(formula: Term) -> Term:
    """A formula that implies this one, without the outer binders whose names it does not use."""
    if formula.op == "surely":
        return hoisted(formula.args[0])
    if formula.op not in UNIVERSAL:
        return formula
    automatic = None if formula.op == "forall_real" else call("integer", var(formula.name))
    body = conjunction(p for p in conjuncts(hoisted(formula.args[0])) if p is not automatic)
    if formula.name in body.free:
        return formula
    limits_defined = conditions(formula.with_args((TRUE, *formula.args[1:])))
    return conjunction([*limits_defined, body])
