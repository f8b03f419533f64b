"""Functions and operators that have a fixed meaning: log, max, E, P, norms, inner products."""

import re
from collections.abc import Callable
from dataclasses import replace

from lemmacheck.syntax.latex import calculus, cases, dots
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.averages import average, bracket_next, indicator
from lemmacheck.syntax.latex.brackets import CONDITIONING
from lemmacheck.syntax.latex.nodes import Cursor, Node, Nodes, has, refuse, spelled, split
from lemmacheck.syntax.latex.notation import norms
from lemmacheck.syntax.latex.opaque import dependencies, opaque, pattern, unread
from lemmacheck.syntax.latex.ranges import bound_names
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.sets import set_of
from lemmacheck.syntax.latex.spelling import letters, take_name
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import ONE, TWO, Term, bind, call, number, product, var

Applied = Callable[[Term], Term]
_CONFIDENCES = ("delta", "epsilon", "varepsilon")
_ROUNDING = {r"\lfloor": "floor", r"\lceil": "ceil"}
# What stands under a norm as its matrix. F, H, K and L are as often the names of spaces.
_WEIGHT = re.compile(r"(?:\\\w+\{)?(?:[ABDGMPQSVW]|Sigma|Lambda|Gamma)(?:_bf)?\}?$")
_OVER_SETS = {"max": "sup", "min": "inf"}
_SET_BUILDING = {":", r"\dots", *CONDITIONING, *known.ALL_RELATIONS}


def function(parser: Reader, cursor: Cursor) -> Term | None:
    """None if no function stands next."""
    node = cursor.next
    if node.kind == "command":
        return _command(parser, cursor)
    if node.kind == "group":
        return _fenced(parser, cursor)
    if spelled([node]) == r"\vec{1}":
        cursor.take()
        return call("ones")
    if node.kind == "accent":
        return unread(parser, [cursor.take()], "a formula under an accent")
    if node.symbol in known.FUNCTIONS or node.symbol == r"\sqrt":
        return _elementary(parser, cursor)
    if node.symbol == r"\#":
        return _count(parser, cursor)
    if node.symbol in known.EXTREMA:
        return _extremum(parser, cursor)
    if node.symbol in known.AVERAGES:
        return average(parser, cursor, known.AVERAGES[node.symbol])
    if node.symbol == r"\ind" or node.kind == "number":
        return indicator(parser, cursor)
    return None


def _count(parser: Reader, cursor: Cursor) -> Term:
    r"""`\#S` is `|S|`. Of anything but a set, it is some count."""
    start, node = cursor.index, cursor.take()
    if take_name(cursor):
        cursor.index += cursor.next.encloses("(")
        return call("card", set_of(parser, cursor.since(start + 1), node))
    if not cursor.next.is_bracket:
        raise refuse(r"cannot tell what \# counts", node)
    bracket = cursor.take()
    if bracket.encloses("(") and not has(bracket.items, known.ALL_RELATIONS | {","}):
        return call("card", set_of(parser, [bracket], node))
    if has(bracket.items, {":", *CONDITIONING}) and (counted := _set_or_none(parser, bracket)):
        return call("card", counted)
    return call("abs", unread(parser, cursor.since(start), "a count"))


def _command(parser: Reader, cursor: Cursor) -> Term:
    if cursor.next.text == r"\frac" and calculus.is_derivative(parser, cursor.next):
        return calculus.derivative(parser, cursor)
    node = cursor.take()
    if node.text == r"\cases":
        return cases.by_cases(parser, node)
    if node.text == r"\binom" and has(node.items[1].items, {","}):
        top, pieces = node.items[0].items, split(node.items[1].items, {","})[0]
        whole, *counts = (call("factorial", parser.quantity(p, node)) for p in (top, *pieces))
        return whole / product(counts)
    parts = [parser.quantity(part.items, part) for part in node.items]
    if node.text == r"\frac":
        return parts[0] / parts[1]
    if node.text == r"\sqrt":
        return call("sqrt", parts[0]) if len(parts) == 1 else parts[1] ** (ONE / parts[0])
    return call("binomial", *parts)


def _fenced(parser: Reader, cursor: Cursor) -> Term:
    start, node = cursor.index, cursor.take()
    if node.text in _ROUNDING:
        return call(_ROUNDING[node.text], parser.quantity(node.items, node))
    if node.text == r"\lvert":
        if parser.scope.document and len(node.items) == 1 and node.items[0].encloses(r"\lVert"):
            return call("abs", unread(parser, [node], "a norm with three bars"))
        return call("abs", parser.quantity(node.items, node))
    if node.text == r"\lVert":
        return _norm(parser, cursor, node)
    if node.text == r"\llbracket":
        if not has(node.items, known.ALL_RELATIONS):
            raise refuse("double brackets round no relation and no range are not read", node)
        return call("ind", parser.event(node.items, node))
    if node.text != r"\langle":
        raise refuse("an interval is not a number", node)
    pieces = split(node.items, {",", ";", r"\mid", "|"})[0]
    if len(pieces) != 2:
        raise refuse("an inner product needs two arguments", node)
    pair = [parser.quantity(piece, node) for piece in pieces]
    below = cursor.take().items if cursor.at_script("_") else ()
    if spelled(below) in ("", "2", "F"):
        return call("dot", *pair)
    if not parser.scope.document:
        return unread(parser, cursor.since(start), "another inner product")
    return opaque(f"<.,.>_{spelled(below)}", pair + _bound_in(parser, below))


def _bound_in(parser: Reader, nodes: Nodes) -> list[Term]:
    """The names that a script may change with."""
    names = dependencies(parser, nodes)
    return names if len(nodes) > 1 else [term for term in names if term.name in parser.bound]


def _norm(parser: Reader, cursor: Cursor, node: Node) -> Term:
    if cursor.at_script("^") and cursor.peek(1).kind == "script":
        # The power is left for the caller.
        nodes, index = list(cursor.nodes), cursor.index
        nodes[index : index + 2] = nodes[index + 1], nodes[index]
        cursor.nodes = nodes
    below = cursor.take().items if cursor.at_script("_") else ()
    kind = spelled(below) or parser.scope.space
    if kind and not below:
        parser.notes.append(f"a norm without a subscript is read as that of {kind}")
    op = norms().get(kind.removeprefix("ell_").strip("{}"))
    op = None if not kind and parser.scope.other_norm else op
    first = below[0] if below else node
    weighted = first.kind in ("letter", "accent") and bool(_WEIGHT.match(spelled(below[:1])))
    if op is None and (kind in ("p", "q") or first.kind == "number" or weighted):
        if has(below, {",", r"\to"}):
            op = None
        else:
            extra = parser.quantity(below, node)
            return call("weighted_norm" if weighted else "normp", _inside(parser, node), extra)
    if op is not None:
        return call(op, _inside(parser, node))
    if not parser.scope.document:
        raise refuse(f"the norm {kind[:30]} is not read", node)
    label, arguments = pattern(parser, node.items)
    label = f"||{label}||" + f"_{kind}" * bool(kind)
    return call("abs", opaque(label, arguments + _bound_in(parser, below)))


def _inside(parser: Reader, node: Node) -> Term:
    return parser.quantity(node.items, node)


def _elementary(parser: Reader, cursor: Cursor) -> Term:
    start, node = cursor.index, cursor.take()
    op = known.FUNCTIONS.get(node.text, "sqrt")
    below, above = cursor.scripts()
    if below is not None and op != "log":
        raise refuse(f"{op} takes no subscript", below)
    if below is not None and spelled(below.items) == "+":
        parser.factor(cursor)
        return unread(parser, cursor.since(start), "a variant of log")
    base = parser.quantity(below.items, below) if below else None
    if base is None and node.text == r"\log" and parser.scope.log_base is not None:
        base = number(parser.scope.log_base)

    def applied(argument: Term) -> Term:
        if base is None:
            return call(op, argument)
        return call("log2", argument) if base is TWO else call(op, argument) / call(op, base)

    bracket = bracket_next(cursor)
    if bracket is not None:
        cursor.take()
        if has(bracket.items, {","}):
            return unread(parser, cursor.since(start), f"{op} of a list")
        argument = parser.quantity(bracket.items, bracket)
        if cursor.at_script("^") and op != "sqrt":
            script = cursor.take()
            power = parser.quantity(script.items, script)
            fix = "put brackets round the whole, or the power inside them"
            readings = applied(argument) ** power, applied(argument**power)
            usual = spelled(script.items) != "- 1" and above is None
            if parser.takes_first(script, cursor.since(start), readings, fix, usual):
                cursor.index -= 1
            else:
                argument = argument**power
    else:
        argument = _bare_argument(parser, cursor, start, applied)
        if op == "sqrt" and argument.op == "pow":
            raise refuse("ambiguous: put brackets round what is under the root", node)
    if above is None:
        return applied(argument)
    if above.items[0].kind in ("symbol", "group") and spelled(above.items)[:1] != "-":
        return unread(parser, cursor.since(start), f"a variant of {op}")
    if spelled(above.items) == "- 1":
        cause = f"ambiguous: {op}^{{-1}} may be 1/{op} or the inverse function; write one of those"
        raise refuse(cause, above)
    return applied(argument) ** parser.quantity(above.items, above)


def _bare_argument(parser: Reader, cursor: Cursor, start: int, applied: Applied) -> Term:
    """By custom log 2T and log n/delta take in all, and log T/s and log n sqrt(T) do not."""
    argument = parser.factor(cursor)
    # Whoever writes the 2 of `2 pi sigma^2` after the log means all of it to be under the log.
    starts_with_a_number = argument.op == "num"
    while True:
        end, last = cursor.index, cursor.peek(-1)
        # The log of a product or of a density is as common as a log times one.
        ended = parser.starts_operator(cursor) and cursor.next.symbol not in (r"\prod", r"\exp")
        if parser.scope.document:
            ended |= argument.op == "apply" or cursor.next.encloses(r"\lVert", r"\langle")
        divided = cursor.accept("/")
        if not divided and (ended or not parser.starts_factor(cursor.next)):
            return argument
        node = cursor.next
        after, join = parser.factor(cursor), "div" if divided else "mul"
        adjoins = node.position == last.position + len(last.text)
        touching = adjoins and last.kind in ("letter", "number")
        if divided:
            usual = argument.op == "num" or node.text in _CONFIDENCES
        else:
            usual = node.kind == "letter" and (starts_with_a_number or touching)
        longer = call(join, argument, after)
        # Nobody types `\log 2n` for n times log 2, or `\log 1/x` for 0.
        is_sure = (touching and last.kind == "number") or (divided and argument is ONE)
        if parser.scope.document and usual and is_sure:
            argument = longer
            continue
        readings = applied(longer), call(join, applied(argument), after)
        fix = "put brackets round the argument"
        if not parser.takes_first(cursor.nodes[start], cursor.since(start), readings, fix, usual):
            cursor.index = end
            return argument
        argument = longer


def _extremum(parser: Reader, cursor: Cursor) -> Term:
    start, node = cursor.index, cursor.take()
    bracket = bracket_next(cursor)
    assert bracket is not None, "without a bracket, it is a binder"
    cursor.take()
    pieces = split(bracket.items, {",", ";"})[0]
    op = known.EXTREMA[node.text]
    if (
        has(bracket.items, {r"\dots"})
        and op in _OVER_SETS
        and (listed := dots.listed(parser, pieces, node))
    ):
        return listed
    if len(pieces) < 2 or has(bracket.items, _SET_BUILDING) or op not in _OVER_SETS:
        (head, *said), _ = split(bracket.items, {":", r"\mid"})
        if (
            len(said) == 1
            and head
            and has(said[0], {r"\in"})
            and not has(head, known.ALL_RELATIONS)
        ):
            # The same as with the range below the sign.
            below = Node("script", "_", node.position, tuple(said[0]))
            group = replace(bracket, text="(", items=tuple(head), closing=")")
            if not letters(head).isdisjoint(bound_names(said[0]) or letters(said[0][:1])):
                return parser.quantity([node, below, group], node)
        whole = _set_or_none(parser, bracket)
        if whole is not None and whole.op in ("image", "those"):
            body, over = whole.args if whole.op == "image" else (var(whole.name), whole)
            return bind(_OVER_SETS.get(op, op), whole.name, body, over)
        return unread(parser, cursor.since(start), "an extremum over a set")
    return call(op, *(parser.quantity(piece, bracket) for piece in pieces))


def _set_or_none(parser: Reader, bracket: Node) -> Term | None:
    try:
        return set_of(parser, [bracket], bracket) if bracket.encloses(r"\{") else None
    except InputError:
        return None
