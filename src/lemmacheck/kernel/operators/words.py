"""Products of matrices as words, in which transposes stand on letters alone.

An atom of the normal form is a word, a word before a vector, an outer product or an identity.
"""

from collections.abc import Sequence
from functools import reduce

from lemmacheck.terms.tree import Term, call


def letters(atom: Term) -> list[Term]:
    """The factors in order. The last may be a vector."""
    return [atom.args[0], *letters(atom.args[1])] if atom.op == "matmul" else [atom]


def spelled(word: Sequence[Term]) -> Term:
    return reduce(lambda rest, letter: call("matmul", letter, rest), reversed(word))


def flipped(word: Sequence[Term]) -> list[Term]:
    return [x.args[0] if x.op == "transpose" else call("transpose", x) for x in reversed(word)]


def transposed(atom: Term) -> Term:
    if atom.op in ("identity", "outer"):
        return atom.with_args(atom.args[::-1])
    return spelled(flipped(letters(atom)))


def times(left: Term, right: Term, of_vector: bool) -> tuple[tuple[Term, Term] | None, Term]:
    """A matrix times an atom: an inner product that comes out, if any, and what is left."""
    if "identity" in (left.op, right.op):
        return None, right if left.op == "identity" else left
    if right.op == "outer":
        inner, column = times(left, right.args[0], True)
        return inner, call("outer", column, right.args[1])
    if left.op != "outer":
        return None, spelled(letters(left) + letters(right))
    column, row = left.args
    if of_vector:
        return (row, right), column
    return None, call("outer", column, spelled(flipped(letters(right)) + letters(row)))


def _order(term: Term) -> tuple[int, int]:
    return term.size, hash(term)


def inner_product(first: Term, second: Term) -> tuple[Term, int]:
    """Of two vectors, as an atom and its power."""
    *before, start = letters(first)
    *after, end = letters(second)
    word = flipped(before) + after
    if not word and start is end and start.op != "basis":
        return call("norm", start), 2
    forms = [_between(start, word, end), _between(end, flipped(word), start)]
    if not word and all(form.op == "dot" for form in forms):
        return call("dot", *sorted((start, end), key=_order)), 1
    return min(forms, key=lambda form: (form.op == "dot", _order(form))), 1


def _between(start: Term, word: list[Term], end: Term) -> Term:
    if start.op != "basis":
        return call("dot", start, spelled([*word, end]))
    if end.op == "basis" and word:
        return call("cell", spelled(word), start.args[0], end.args[0])
    return call("entry", spelled([*word, end]), start.args[0])


def rotations(word: list[Term]) -> list[list[Term]]:
    """The words that have the same trace."""
    return [way[cut:] + way[:cut] for way in (word, flipped(word)) for cut in range(len(way))]


def trace(atom: Term) -> tuple[Term, int]:
    """As an atom and its power. That of an identity is its size, which need not be an atom."""
    if atom.op in ("identity", "outer"):
        return inner_product(*atom.args) if atom.op == "outer" else (atom.args[0], 1)
    word = letters(atom)
    if len(word) == 2 and word == flipped(word):
        return call("norm", min(word, key=_order)), 2
    first = min(rotations(word), key=lambda way: [*map(_order, way)])
    return call("trace", spelled(first)), 1
