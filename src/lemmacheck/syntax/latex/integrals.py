"""Integrals: where they end, and those over a set or against a measure."""

import re
from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.dependants import tied_to
from lemmacheck.syntax.latex.nodes import (
    Cursor,
    Node,
    Nodes,
    has,
    refuse,
    spelled,
    split,
)
from lemmacheck.syntax.latex.opaque import dependencies, opaque, require_known, unread
from lemmacheck.syntax.latex.ranges import limit, mentions, name_list
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.scope import (
    OF_A_MEASURE,
    OPAQUE,
    bare_letter,
    names_outside,
)
from lemmacheck.syntax.latex.spelling import letters, take_name
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import (
    ONE,
    SCALAR_OPS,
    ZERO,
    Term,
    bind,
    call,
    free_names,
    fresh_name,
    substitute,
    subterms,
    var,
)

# What follows the d in dF, d\mu or dW_t.
_MEASURE = re.compile(r"[A-Z](?:_[a-z]+)?|mu|nu|rho|mu_[a-z]+|nu_[a-z]+")
# In `dW(t)` and its like, the weights may be negative.
_POSITIVE = ("mu", "nu", "rho", "pi", "lambda", "gamma", "m", "p", "q", "P", "Q", "F", "G")
# Such a letter may stand without its argument. The first two do so beside the variable too.
_INTEGRANDS = ("f", "g", "h", "u", "v", "phi", "varphi", "psi")
# Where no variable is written, any other letter may be an operator, as the T of `(Tf)g`.
_DENSITIES = ("p", "q", "X", "Y", "Z")
_CONSTANTS = known.words("a b c k n r t C alpha beta gamma delta epsilon varepsilon eta lambda")
_WITH_ARGUMENTS = ("apply", "grad", "index", *OPAQUE)


class _Differential(NamedTuple):
    name: str
    # The index after it, and the `\mu` of `d\mu(x)`.
    end: int
    measure: Nodes = ()


def _differential(nodes: Nodes, index: int) -> _Differential | None:
    r"""`dx`, `d\mu(x)` or `\mu(dx)`, if it stands at the index and no factor follows it."""
    if nodes[index].text != "d" or nodes[index].kind not in ("letter", "word"):
        return _measure_of_a_differential(nodes, index)
    cursor = Cursor(nodes, nodes[index])
    cursor.index = index + 1
    name = take_name(cursor)
    if name is None or name.superscript is not None:
        return None
    measure: Nodes = ()
    names: tuple[str, ...] = () if name.is_constant else (name.whole,)
    if cursor.next.encloses("(") and bare_letter(name.base) in _POSITIVE:
        measure, names = cursor.since(index + 1), name_list(cursor.take().items)
    after = cursor.next
    ended = after.kind == "symbol" or after.text == "d" or nodes[index].kind == "word"
    is_one = ended and len(names) == 1 and not after.is_bracket
    return _Differential(names[0], cursor.index, measure) if is_one else None


def _measure_of_a_differential(nodes: Nodes, index: int) -> _Differential | None:
    cursor = Cursor(nodes, nodes[index])
    cursor.index = index
    name = take_name(cursor)
    measure, bracket = cursor.since(index), cursor.take()
    if name is None or bare_letter(name.base) not in _POSITIVE or not bracket.encloses("("):
        return None
    names = name_list(bracket.items[1:]) if spelled(bracket.items[:1]) == "d" else ()
    is_last = cursor.next.kind == "symbol" and len(names) == 1
    return _Differential(names[0], cursor.index, measure) if is_last else None


def _integrand(cursor: Cursor) -> tuple[Nodes, _Differential] | None:
    nodes, inner = cursor.nodes, 0
    upright = any(node.kind == "word" and node.text == "d" for node in cursor.rest)
    for index in range(cursor.index, len(nodes)):
        node = nodes[index]
        inner += node.symbol == r"\int"
        found = _differential(nodes, index) if not upright or node.kind == "word" else None
        top = node.items[0].items if node.text == r"\frac" else ()
        over = _differential(top, len(top) - 2) if len(top) > 1 and not found else None
        if (found or over) and inner:
            inner -= 1
        elif found:
            body, cursor.index = nodes[cursor.index : index], found.end
            return body, found
        elif (
            over and not over.measure and not any(node.text == "d" for node in _after(nodes, index))
        ):
            numerator = replace(
                node.items[0], items=top[:-2] or (Node("number", "1", node.position),)
            )
            fraction = replace(node, items=(numerator, node.items[1]))
            body, cursor.index = [*nodes[cursor.index : index], fraction], index + 1
            return body, over
    return None


def _after_its_differential(cursor: Cursor) -> tuple[Nodes, _Differential] | None:
    r"""`\int dx \, f(x)`, unless a later term has the variable too."""
    ahead = Cursor(cursor.rest[1:], cursor.next)
    name = take_name(ahead) if cursor.next.text == "d" else None
    if name is None or name.superscript is not None or name.is_constant:
        return None
    body = _reach(ahead, name.whole)
    if not body or _MEASURE.fullmatch(name.whole):
        return None
    cursor.index += 1 + ahead.index + len(body)
    return body, _Differential(name.whole, cursor.index)


def _reach(cursor: Cursor, name: str) -> Nodes:
    """The next term, if that has the variable, and no other does before the next integral."""
    body = _term_after(cursor)
    later = split(cursor.rest[len(body) :], known.INTEGRALS)[0][0]
    return body if mentions(body, {name}) and not mentions(later, {name}) else ()


def _after(nodes: Nodes, index: int) -> Nodes:
    return split(nodes[index + 1 :], {r"\int"})[0][0]


def integral(parser: Reader, cursor: Cursor, start: int, below: Nodes, above: Nodes) -> Term:
    braced = cursor.next.items if cursor.next.encloses("{") else ()
    if braced and _integrand(inside := Cursor(braced, braced[0])) and inside.done:
        cursor.nodes = [*cursor.nodes[: cursor.index], *braced, *cursor.rest[1:]]
    node, first, found = cursor.nodes[start], cursor.index, _integrand(cursor)
    if found is None or (not found[0] and mentions(_term_after(cursor), {found[1].name})):
        cursor.index = first
        found = _after_its_differential(cursor)
    if found is None and not above and (bare := _without_differential(parser, cursor, below)):
        return bare
    if found is None:
        cursor.index = len(cursor.nodes)
        leads = not start or cursor.nodes[start - 1].symbol == "+"
        if not leads and has(cursor.since(start), known.SIGNS):
            raise refuse("cannot tell where this integral ends", node)
        return unread(parser, cursor.since(start), "an integral without a differential at its end")
    nodes, (name, end, measure) = found
    if measure or not below or not above:
        # One sign may stand for an integral in several variables.
        while not cursor.done and (more := _differential(cursor.nodes, cursor.index)):
            cursor.index = more.end
        is_plain = cursor.index == end and spelled(above) in ("", r"\infty", r"+ \infty")
        term = None
        if is_plain and not measure and _MEASURE.fullmatch(name):
            written = cursor.since(start)[-1 - ("_" in name) :]
            is_positive = bare_letter(name) in _POSITIVE and name_list(written) == (name,)
            term = _over_a_set(parser, nodes, "", written, below) if is_positive else None
        elif is_plain:
            term = _over_a_set(parser, nodes, name, measure, below)
        return term or unread(parser, cursor.since(start), "an integral over a set")
    sides = split(below, {"="})[0]
    below = sides[1] if len(sides) == 2 and name_list(sides[0]) == (name,) else below
    with parser.binding(name):
        body = parser.quantity(nodes, node) if nodes else ONE
    body = _at_the_variable(parser, body, name, letters([*below, *above]))
    if _MEASURE.fullmatch(name) and body.free and (name not in body.free or "_" in name):
        return unread(parser, cursor.since(start), "an integral against a measure or a process")
    return bind("integral", name, body, *(limit(parser, end, node) for end in (below, above)))


def _at_the_variable(parser: Reader, body: Term, name: str, limits: Container[str]) -> Term:
    r"""In `\int f \, dx`, the f is `f(x)`."""
    usual = _INTEGRANDS if name not in body.free else _INTEGRANDS[:2]
    functions = (
        other
        for other in names_outside(body, _WITH_ARGUMENTS)
        if other in usual or parser.scope.sort(other).kind.name == "function"
        if other != name and other not in (*parser.bound, *parser.scope.numbers)
        if other not in limits and parser.scope.document
    )
    values = {var(other): call("apply", var(other), var(name)) for other in functions}

    def taken(term: Term) -> Term:
        if term.op in _WITH_ARGUMENTS:
            return term
        return values.get(term) or term.with_args(map(taken, term.args))

    return taken(body) if values else body


def _term_after(cursor: Cursor) -> Nodes:
    return split(cursor.rest, known.SIGNS)[0][0]


def _without_differential(parser: Reader, cursor: Cursor, over: Nodes) -> Term | None:
    r"""`\int_A f` and `\int_x f(x)`, unless a later term may be under it too."""
    name = "".join(name_list(over)[:1]) if not has(over, {","}) else ""
    if name[:1].islower() and (nodes := _reach(cursor, name)):
        term = _over_a_set(parser, nodes, name, (), ()) if "d" not in letters(nodes) else None
        cursor.index += len(nodes) if term else 0
        return term
    nodes = _term_after(cursor)
    later = split(cursor.rest[len(nodes) :], known.INTEGRALS)[0][0]
    if not set(map(bare_letter, letters(later))) <= _CONSTANTS or has(nodes, known.INTEGRALS):
        return None
    term = _over_a_set(parser, nodes, "", (), over)
    cursor.index += len(nodes) if term else 0
    return term


def _at_a_point(body: Term, point: Term) -> Term | None:
    """With every function taken at the point, if each letter is plainly one or a constant."""
    exponents = free_names(*(part.args[1] for part in subterms(body) if part.op == "pow"))
    exponents &= {"p", "q"}

    def taken(term: Term) -> Term:
        name = (term.args[0] if term.op == "index" else term).name
        if not name:
            return term.with_args(map(taken, term.args))
        is_function = bare_letter(name) in (*_INTEGRANDS, *_DENSITIES) and name not in exponents
        return call("apply", term, point) if is_function else term

    def is_plain(term: Term) -> bool:
        if term.op in ("var", "index"):
            name = (term.args[0] if term.args else term).name
            return bare_letter(name) in (*_INTEGRANDS, *_DENSITIES, *_CONSTANTS)
        is_base = term.op == "pow" and not exponents.isdisjoint(term.args[0].free)
        return term.op in SCALAR_OPS and not is_base and all(map(is_plain, term.args))

    return taken(body) if is_plain(body) else None


def _over_a_set(
    parser: Reader, nodes: Nodes, name: str, measure: Nodes, over: Nodes
) -> Term | None:
    """Any such integral is one over (0, 1), of the body at some point times some weight.

    Without a `name`, no variable is written.
    """
    if not parser.scope.document or not nodes:
        return None
    try:
        require_known([*measure, *over])
        with parser.binding(name):
            body = parser.quantity(nodes, nodes[0])
    except InputError:
        return None
    if name:
        body = _at_the_variable(parser, body, name, letters(over))
    else:
        name = fresh_name("x", {*body.free, *letters([*measure, *over]), *parser.bound})
        body = _at_a_point(body, var(name)) or body
    if name not in body.free or tied_to(parser, (name,), body) is not body:
        return None
    # Where nothing else tells two ranges apart, their letters do.
    said = f"d{spelled(measure) or name * (not over)}"
    said += f" over {spelled(over)}" * bool(over)
    within = [term for term in dependencies(parser, [*measure, *over]) if term.name != name]
    point, weight = (opaque(part + said, [var(name), *within]) for part in OF_A_MEASURE)
    parser.notes.append("an integral over a set is read as one over (0, 1), at unknown points")
    weighted = substitute(body, {name: point}) * call("abs", weight)
    return bind("integral", name, weighted, ZERO, ONE)
