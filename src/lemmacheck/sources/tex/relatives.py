"""Finds the names that a formula also speaks of in ways that no substitution reaches.

`w_1` may be a coordinate of w, and `f'` the derivative of f. So a fact that has both holds at no
other w or f. In `w - w_t` or `L(h) - L(h^*)` they stand in like places, and are two points.
"""

import re
from functools import lru_cache

from lemmacheck.sources.tex import shapes
from lemmacheck.syntax.latex.scope import Findings, bare_letter, labels
from lemmacheck.terms.tree import Term, subterms

# A number can stand beside anything here, so these places say nothing of what a name is.
_ANY_SORT = ("mul", "div", "pow", "neg")


def _places(term: Term) -> dict[str, set[tuple[str, str]]]:
    """For each free name or sequence, the operators and functions that it is given to."""
    places: dict[str, set[tuple[str, str]]] = {name: set() for name in term.free}
    for parent in (part for part in subterms(term) if part.op not in _ANY_SORT):
        place = (parent.op, shapes.key_of(parent) if parent.op in shapes.ATOMS else "")
        for arg in parent.args[parent.op in ("index", "apply") :]:
            part = arg.args[0] if arg.op == "neg" else arg
            name = part.args[0] if part.op == "index" else part
            if name.op == "var" and name.name in places:
                places[name.name].add(place)
    return places


@lru_cache(maxsize=5000)
def tied(term: Term) -> frozenset[str]:
    places, indices = _places(term), shapes.index_names(term)
    in_labels = {word for label in labels(term) for word in re.findall("[A-Za-z]+", label)}

    def may_be_made_from(other: str, name: str) -> bool:
        """An entry of it, or the name with a further mark; an index has only entries."""
        is_marked = other.startswith(f"{name}_") and name not in indices
        return is_marked or other.startswith((f"{name}[", f"{name.removesuffix('_bf')}["))

    return frozenset(
        name
        for name, own in places.items()
        if bare_letter(name) in in_labels
        or any(may_be_made_from(other, name) and own.isdisjoint(places[other]) for other in places)
    )


def concealed(term: Term, findings: Findings) -> set[str]:
    """The t of `B_{t/2}`, which is one plain name, and so would not change along with t."""
    found, waiting = set[str](), [name for name in term.free if name in findings.concealed]
    while waiting:
        name = waiting.pop()
        entry = findings.subscripted.get(name)
        inner = findings.concealed.get(name, entry.free if entry else frozenset()) - found
        found |= inner
        waiting += inner
    return found
