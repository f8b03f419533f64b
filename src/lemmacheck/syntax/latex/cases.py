"""The `cases` environment, as a sum of indicators."""

from lemmacheck.syntax.latex.nodes import Node, Nodes, refuse, spelled
from lemmacheck.syntax.latex.opaque import opaque
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.tree import (
    PROPOSITIONS,
    RELATIONS,
    Term,
    call,
    conjunction,
    free_names,
    negation,
    total,
    var,
)

_LEADS = ("if", "for", "when", "whenever")
_OTHERWISE = ("otherwise", "else", "o.w", "elsewhere")


def _words(nodes: Nodes) -> str:
    return (
        nodes[0].text.strip(" .,;").lower() if nodes and nodes[0].kind in ("text", "word") else ""
    )


def by_cases(parser: Reader, node: Node) -> Term:
    """The first case that applies gives the value. Where none does, the value is unknown."""
    parts: list[Term] = []
    tests: list[Term] = []
    for value, said in zip(node.items[::2], node.items[1::2], strict=True):
        earlier = [negation(test) if test.op in RELATIONS else call("not", test) for test in tests]
        is_last = len(said.items) == 1 and _words(said.items) in _OTHERWISE
        if not is_last:
            tests.append(parser.proposition(said.items[_words(said.items) in _LEADS :], said))
            is_last = tests[-1] in earlier
        here = conjunction(dict.fromkeys(earlier if is_last else [*earlier, tests[-1]]))
        term = parser.quantity(value.items, value)
        needs = (need for need in conditions(term) if need.op != "integer" and need.free)
        if term.op in PROPOSITIONS or not free_names(*needs).isdisjoint(free_names(*tests)):
            raise refuse("a case that may have no value outside its condition is not read", node)
        parts.append(call("ind", here) * term)
        if is_last:
            return total(parts)
    if not parser.scope.document:
        raise refuse("end the cases with one for \\text{otherwise}", node)
    rest = conjunction([call("not", test) for test in tests])
    names = map(var, sorted(free_names(*parts)))
    return total([*parts, call("ind", rest) * opaque(f"no case of {spelled(node.items)}", names)])
