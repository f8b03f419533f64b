"""Expectations, probabilities, variances and indicators."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.brackets import CONDITIONING
from lemmacheck.syntax.latex.nodes import (
    Cursor,
    Node,
    Nodes,
    descendants,
    has,
    spelled,
    split,
    unbraced,
)
from lemmacheck.syntax.latex.opaque import dependencies, opaque, pattern, quoted, unread
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.scope import HISTORY, NARROWED, UNDER, UNLIKELY, sequence_stem
from lemmacheck.syntax.latex.sets import set_of
from lemmacheck.syntax.latex.spelling import letters, take_name
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import (
    PROPOSITIONS,
    RELATIONS,
    Term,
    call,
    conjunction,
    var,
)

_EVENT_LETTER = re.compile(r"[ABE](?:_cal)?$")
_EVENT_NAME = re.compile(r"[A-F](?:_cal)?$|Omega$")
_NOUNS = {"E": "expectation", "P": "probability", "Var": "variance"}
# Some write the L^p norm as E^p, and some the root of a mean as E^{1/2}.
_MOMENT = re.compile(r"[3-9]|- .*|[0-9 ]*[pqr]|.*(?:/|\\frac).*")
_WEIGHT = re.compile(r"[0-9.]+|\\frac\{[0-9]+\}\{[0-9 ]*[mnNT]?\}")


def _holds_event(node: Node) -> bool:
    inner = len(node.items) == 1 and _holds_event(node.items[0])
    return node.is_bracket and (inner or has(node.items, known.ALL_RELATIONS))


def is_indicator(cursor: Cursor) -> bool:
    """A plain 1 or I, before an event."""
    after = cursor.peek(1)
    below = after.kind == "script" and after.text == "_" and cursor.next.text == "1"
    return cursor.next.text in ("1", "I", "I_bf") and (below or _holds_event(after))


def lettered(parser: Reader, cursor: Cursor) -> Term | None:
    """An operator that is written as an ordinary letter or word, such as E[X]."""
    node, after = cursor.next, cursor.peek(1)
    if node.kind not in ("letter", "word") or node.text in parser.bound:
        return None
    if is_indicator(cursor):
        return indicator(parser, cursor)
    if node.text in ("opaque", "opaque_vector") and after.encloses("("):
        cursor.index += 2
        label, *pieces = split(after.items, {","})[0]
        arguments = [parser.quantity(piece, after) for piece in pieces]
        return Term(node.text, arguments, quoted(label, after))
    letter = node.text.removesuffix("_bf")
    if after.kind == "script" and after.text == "_":
        after = cursor.peek(2)
    styled = node.kind == "word" or node.text != letter
    meant = after.is_bracket and _is_as_said(parser, cursor, after)
    if letter == "P" and (meant or _holds_event(after) or (styled and after.is_bracket)):
        return average(parser, cursor, "P")
    plain_bracket = after.encloses("[") and node.text not in parser.scope.numbers
    if (letter, node.kind) == ("Exp", "word") and after.encloses("["):
        return average(parser, cursor, "E")
    if letter == "E" and (meant or plain_bracket or (styled and parser.starts_factor(after))):
        return average(parser, cursor, "E")
    return None


def _is_as_said(parser: Reader, cursor: Cursor, bracket: Node) -> bool:
    """Whether a plain `E(X)` or `P(A)` is the operator that the prose has used the letter for."""
    letter, scope = cursor.next.text, parser.scope
    is_taken = letter in scope.sorts or has(cursor.nodes, {f"\\{letter}"})
    if scope.meanings.get(letter) != letter or is_taken or cursor.peek(-1).text.isupper():
        return False
    subject = split(bracket.items, CONDITIONING)[0][0]
    named = letters([node for node in subject if node.kind != "script"])
    if letter == "P":
        return bool(named) and all(map(_EVENT_NAME.match, named - {"c", "i", "n"}))
    return not has(subject, {","}) and any(name[0].isupper() for name in named)


def bracket_next(cursor: Cursor) -> Node | None:
    inner = unbraced([cursor.next])
    return inner[0] if len(inner) == 1 and inner[0].is_bracket else None


def average(parser: Reader, cursor: Cursor, op: str) -> Term:
    start, node = cursor.index, cursor.take()
    # A prime tells one distribution from another, as any superscript may.
    prime = (
        Node("script", "^", node.position, (cursor.take(),)) if cursor.next.text == "'" else None
    )
    below, above = cursor.scripts()
    above = above or prime
    squared = above is not None and spelled(above.items) == "2"
    bracket = bracket_next(cursor)
    condition: Nodes = ()
    if bracket is None and (op == "P" or not parser.starts_factor(cursor.next)):
        return unread(parser, cursor.since(start), "a distribution")
    cursor.index += bracket is not None
    if bracket is not None and op == "E" and _reaches_on(parser, cursor, bracket, start):
        cursor.index, bracket = cursor.index - 1, None
    if bracket is None:
        body = _unbracketed(parser, cursor)
    else:
        (nodes, *conditions), bars = split(bracket.items, {";", *CONDITIONING})
        if len(bars) > 1 or spelled(bars) == ";" or not all(conditions):
            return unread(parser, cursor.since(start), f"a conditional {_NOUNS[op]}")
        if op == "P" and conditions and _names_outcome(nodes):
            nodes, conditions = conditions[0], []
        if op == "P" and _is_a_quantity(nodes):
            return unread(parser, cursor.since(start), "a mean that is written with P")
        body = parser.event(nodes, node) if op == "P" else parser.quantity(nodes, node)
        condition = conditions[0] if conditions else ()
    if above and _MOMENT.fullmatch(spelled(above.items)) and not squared:
        return unread(parser, cursor.since(start), "a power or a norm of a mean")
    scripts = [script for script in (below, None if squared else above) if script]
    if not scripts and not condition:
        return call(op, body) ** 2 if squared else call(op, body)
    known_things = _conditions(parser, condition, op) if condition else []
    events = {part.op in PROPOSITIONS for part in known_things or ()}
    if known_things is None or len(events) > 1:
        return unread(parser, cursor.since(start), f"a conditional {_NOUNS[op]}")
    if scripts and True in events:
        known_things, events = [_within(_mark(parser, scripts), known_things)], set()
    elif scripts:
        known_things.append(_mark(parser, scripts))
    how = "given_event" if True in events else "given"
    many = conjunction(known_things) if True in events else call("sigma", *known_things)
    given = known_things[0] if len(known_things) == 1 else many
    mean = call(how, call("ind", body) if op == "P" else body, given)
    mean = call(how, (body - mean) ** 2, given) if op == "Var" else mean
    return mean**2 if squared else mean


def _is_a_quantity(nodes: Nodes) -> bool:
    """No event is an exponential, a modulus or a sum."""
    signs = {node.symbol for node in descendants(nodes)}
    is_worded = any(node.kind in ("text", "word") for node in descendants(nodes))
    if not nodes or is_worded or signs & {*known.ALL_RELATIONS, r"\cup", r"\cap"}:
        return False
    is_power = spelled(nodes[:2]).startswith("e^")
    is_enclosed = any(
        node.encloses(r"\lvert", r"\lVert") or node.kind == "command" for node in nodes
    )
    return is_power or is_enclosed or has(nodes, {*known.FUNCTIONS, *known.INTEGRALS, r"\sum"})


def _names_outcome(nodes: Nodes) -> bool:
    r"""In `P\{\omega \mid X > t\}` the bar means "such that"."""
    return spelled(nodes).lstrip("(").startswith("omega") and not has(nodes, known.ALL_RELATIONS)


def _mark(parser: Reader, scripts: Sequence[Node]) -> Term:
    """What the scripts say, as far as it may change from one place to another."""
    items = unbraced(scripts[0].items)
    cursor = Cursor(items, scripts[0])
    name = take_name(cursor)
    lone = name is not None and cursor.done and len(scripts) == 1 and name.superscript is None
    if lone and name is not None and name.subscript is not None:
        label, indices = pattern(parser, name.subscript.items, subscript=True)
        return opaque(f"{UNDER}{name.stem}_{label}", indices)
    if len(scripts) == 1 and re.fullmatch(r"[tk](?: [-+] 1)?", spelled(items)):
        return opaque(f"{UNDER}.", [parser.quantity(items, scripts[0])])
    names = dependencies(parser, scripts)
    said = " ".join(spelled(script.items) for script in scripts).replace(".", "")
    inner = letters([node for node in descendants(items) if node.kind == "script"])
    return opaque(UNDER + said, [t for t in names if t.name in (*parser.bound, *inner)])


def _within(mark: Term, events: Sequence[Term]) -> Term:
    """Another law that is narrowed to some events is one more law, of which nothing is known."""
    shown = (call("ind", event) for event in events)
    return opaque(f"{mark.name}{NARROWED}{','.join('.' * len(events))}", [*mark.args, *shown])


def _history(parser: Reader, nodes: Nodes) -> Term | None:
    r"""The field that `x_1, \dots, x_t` or `x_{1:t}` generates."""
    pieces = [piece for piece in split(nodes, {",", r"\dots"})[0] if piece]
    cursors = [Cursor(piece, piece[0]) for piece in pieces]
    names = [take_name(cursor) for cursor in cursors]
    entries = [name for name in names if name and not name.superscript]
    below = [name.subscript.items for name in entries if name.subscript]
    if len(below) != len(pieces) or not all(cursor.done for cursor in cursors):
        return None
    dotted = has(nodes, {r"\dots"})
    ends = below if dotted or len(below) != 1 else split(below[0], {":"})[0]
    first = [spelled(end) for end in ends[:-1]]
    if len({name.stem for name in entries}) != 1 or not (dotted or len(below) == 1):
        return None
    if first not in (["0"], ["1"], ["0", "1"], ["1", "2"]) or has(ends[-1], {",", ":"}):
        return None
    stem = sequence_stem(f"{HISTORY}{first[0]}_{entries[0].stem}", 1)
    return call("index", var(stem), parser.quantity(ends[-1], nodes[0]))


def _conditions(parser: Reader, nodes: Nodes, op: str) -> list[Term] | None:
    """Events, or random things. After `P(A |`, a capital from the start of the alphabet is one."""
    if (past := _history(parser, nodes)) is not None:
        return [past]
    found = []
    for piece in split(nodes, {","})[0]:
        name = take_name(Cursor(piece, nodes[0]))
        named = name is not None and name.whole not in parser.scope.sorts
        named = named and name is not None and bool(_EVENT_LETTER.match(name.base))
        try:
            if has(piece, known.ALL_RELATIONS) or named or has(piece, {r"\cap", r"\cup"}):
                found.append(parser.event(piece, nodes[0]))
            elif name is not None and name.base == "sigma" and len(piece) == 2:
                found += [parser.quantity(p, nodes[0]) for p in split(piece[1].items, {","})[0]]
            else:
                found.append(parser.quantity(piece, nodes[0]))
        except InputError:
            if not parser.scope.document:
                raise
            return None
    # What is bound is not random, and to condition on it would change nothing.
    subjects = (term.args[0] if term.op in RELATIONS else term for term in found)
    return None if any(term.free <= set(parser.bound) for term in subjects) else found


def _reaches_on(parser: Reader, cursor: Cursor, bracket: Node, start: int) -> bool:
    """By custom E(X - a)^2 is the mean of the square, and E[X]^2 the square of the mean."""
    square = bracket.text == "["
    signed = has(bracket.items[square:], known.SIGNS)
    inner = (item.items for item in bracket.items if item.is_bracket)
    powered = cursor.at_script("^") and (
        not square or signed or any(has(i, known.SIGNS) for i in inner)
    )
    multiplied = parser.starts_factor(cursor.next) and not parser.starts_operator(cursor)
    paired = not square or cursor.next.encloses("[")
    if has(bracket.items, CONDITIONING):
        return False
    if not powered and not (multiplied and paired and signed):
        return False
    readings = "the mean of the bracket with what follows it", "the mean of the bracket alone"
    if powered and parser.scope.document and _is_a_moment(bracket, cursor.nodes):
        readings = readings[0], UNLIKELY + readings[1]
    fix = "write E[...] round all of its argument, and (E[...])^2 for a power of it"
    written = [*cursor.since(start), cursor.next]
    return parser.takes_first(cursor.next, written, readings, fix, signed or not square)


def _is_a_moment(bracket: Node, row: Nodes) -> bool:
    """The square of the mean of a sum is smaller, and often 0, so any bound would hold for it.

    That is likely meant only by an author who writes the power of another mean inside its bracket.
    """
    means = (b for a, b in pairwise(row) if a.symbol == r"\E" or a.text == "E")
    is_told_apart = any(
        mean.is_bracket and mean.items[-1:] and mean.items[-1].text == "^" for mean in means
    )
    return has(bracket.items[1:], known.SIGNS) and not is_told_apart


def _is_weight(node: Node) -> bool:
    return bool(_WEIGHT.fullmatch(spelled([node])))


def _unbracketed(parser: Reader, cursor: Cursor) -> Term:
    start = cursor.index

    def ends(at: Cursor) -> bool:
        if at.next.symbol == "/":
            return at.peek(1).symbol in known.AVERAGES
        # Nobody takes the mean of 2 or of 1/n alone.
        weight = all(map(_is_weight, at.since(start)))
        return not weight and (at.next.symbol in known.TIMES or parser.starts_operator(at))

    argument = parser.product(cursor, ends)
    following = split(cursor.rest, known.SIGNS)[0][0]
    averaged = any(node.symbol in known.AVERAGES for node in following[:2])
    shared = letters(following) & letters(cursor.since(start)) - set(parser.bound)
    # Nobody multiplies a mean by an indicator and leaves out the brackets.
    is_cut_off = cursor.next.symbol == r"\ind"
    if not averaged and (shared or is_cut_off):
        readings = "the mean of the whole product", "a mean times the factors after it"
        if is_cut_off or parser.takes_first(
            cursor.next,
            cursor.nodes[start:][: cursor.index - start + len(following)],
            readings,
            "add brackets",
        ):
            cursor.index = start
            return parser.product(cursor)
    return argument


def indicator(parser: Reader, cursor: Cursor) -> Term:
    start, node = cursor.index, cursor.take()
    if cursor.at_script("_"):
        below = cursor.take()
        if re.fullmatch("[dmnpNK]", spelled(below.items)):
            return call("ones", parser.quantity(below.items, node))
        if cursor.next.encloses("(") and not has(cursor.next.items, known.INFIXES):
            point = cursor.take()
            if has(below.items, known.ALL_RELATIONS) or has(point.items, {","}):
                return unread(parser, cursor.since(start), "the indicator of a set")
            where = set_of(parser, below.items, node)
            return call("ind", call("member", parser.quantity(point.items, point), where))
        return call("ind", parser.event(below.items, node))
    bracket = bracket_next(cursor)
    if bracket is None:
        return call("ones")
    cursor.take()
    return call("ind", parser.event(bracket.items, node))
