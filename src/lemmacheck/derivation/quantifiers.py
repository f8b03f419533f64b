"""Two facts about quantifiers that need no search: taking an instance, and an idle binder."""

from collections.abc import Iterator

from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.tree import TRUE, Term, call, conjunction, substitute, var

UNIVERSAL = ("forall", "forall_real", "all")


def specialisations(fact: Term, wanted: Term) -> Iterator[tuple[list[Term], list[Term]]]:
    """Each way in which `wanted` is an instance of `fact`: the values, and what they must meet."""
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
        values: dict[str, Term] = {}
        # Substituting back rules out a value that mentions a name bound inside the fact.
        if (
            _matches(fact, wanted, names, values)
            and len(values) == len(names)
            and substitute(fact, values) is wanted
        ):
            defined = [c for value in values.values() for c in conditions(value)]
            yield [*values.values()], [*defined, *(substitute(g, values) for g in guards)]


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
    body = hoisted(formula.args[0])
    if formula.name in body.free:
        return formula
    limits_defined = conditions(formula.with_args((TRUE, *formula.args[1:])))
    return conjunction([*limits_defined, body])
