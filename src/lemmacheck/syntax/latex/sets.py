"""Sets as they are written, and what it says to be a member of one."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Node, Nodes, has, refuse, spelled, split, typed, unbraced
from lemmacheck.syntax.latex.ranges import enumerated, limit, name_list
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.scope import ARGUMENT, UNSTATED, letter_of
from lemmacheck.terms.declarations import Sort, declaration
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.kinds import REAL, Kind, function, matrix, vector
from lemmacheck.terms.parser import is_real
from lemmacheck.terms.tree import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    core_of,
    disjunction,
    substitute,
    subterms,
    var,
)

_OPERATIONS = {r"\cup": "union", r"\cap": "intersection", r"\setminus": "without"}
_SPHERE = re.compile(r"S(?:_bb|_cal)?\^\{([dnmpk]) - 1\}")
_NUMBER_SETS = (r"\R", r"\Z", r"\N")
_SUCH_THAT = (":", r"\mid", "|", ";")
_SIGN_MARKS = {"_{+}": "ge", "^{+}": "gt", "_{+ +}": "gt", "^{*}": "ne", r"_{\ge 0}": "ge"}
_SIGN_MARKS |= {"_{> 0}": "gt", r"_{\ge 1}": "gt", "_0": "ge"}
# All there is of the kind that its members turn out to have.
WHOLE_SPACE = call("space")
_MEMBER, _PLACE = var("member"), var("place")


def is_set(nodes: Nodes) -> bool:
    """Whether its form alone shows that."""
    if has(nodes[:1], known.BIG_OPERATORS):
        return False
    if has(nodes, _OPERATIONS) or has(nodes[:1], (*_NUMBER_SETS, r"\emptyset")):
        return True
    if len(nodes) != 1 or not nodes[0].encloses(r"\{"):
        return False
    return not nodes[0].items or has(nodes[0].items, {",", *_SUCH_THAT, *known.ALL_RELATIONS})


def set_of(parser: Reader, nodes: Nodes, place: Node) -> Term:
    """A name, or whatever else is not written as a set, is read as a quantity."""
    nodes = unbraced(nodes)
    if not nodes:
        raise refuse("expected a set", place)
    if nodes[0].symbol in known.BIG_OPERATORS:
        return parser.quantity(nodes, place)
    if has(nodes[1:], _OPERATIONS) and nodes[0].symbol not in _OPERATIONS:
        return _combined(parser, nodes)
    first = nodes[0]
    if first.symbol == r"\setminus":
        raise refuse("expected a set before this", first)
    if first.symbol in _OPERATIONS:
        return parser.quantity([replace(first, text=rf"\big{first.text[1:]}"), *nodes[1:]], first)
    if spelled(nodes) == r"\emptyset":
        return call("listed")
    if len(nodes) == 1 and first.encloses("(") and not has(first.items, {",", ";"}):
        return set_of(parser, first.items, first)
    if len(nodes) == 1 and (ends := enumerated(parser, nodes)):
        return call("range", *ends)
    if len(nodes) == 1 and first.encloses(r"\{"):
        return _braced(parser, first)
    if first.symbol not in (*_NUMBER_SETS, r"\emptyset") and not first.encloses("(", "[", r"\{"):
        return parser.quantity(nodes, place)
    kind, condition = _described(parser, _MEMBER, nodes)
    parts = conjuncts(condition)
    whole = call("space", *filter(None, kind.sizes)) if kind != REAL else call("reals")
    if call("integer", _MEMBER) in parts:
        whole, parts = call("integers"), tuple(part for part in parts if part.op != "integer")
    if [part.op for part in parts] == ["ge", "le"] and whole.op == "reals":
        return call("interval", *(part.args[1] for part in parts))
    name = next(var(n) for n in ("u", "v", "w", "member") if n not in condition.free)
    said = substitute(conjunction(parts), {_MEMBER.name: name})
    return bind("those", name.name, said, whole) if parts else whole


def _combined(parser: Reader, nodes: Nodes) -> Term:
    # A union sign with a range below it is the large one.
    pieces: list[list[Node]] = [[]]
    signs: list[Node] = []
    large = (*_OPERATIONS, *known.BIG_OPERATORS)
    for node in nodes:
        if node.symbol in _OPERATIONS and pieces[-1] and pieces[-1][0].symbol not in large:
            signs.append(node)
            pieces.append([])
        else:
            pieces[-1].append(node)
    if len({sign.text for sign in signs}) > 1:
        raise refuse("ambiguous: put brackets round one of the operations on sets", signs[1])
    parts = [set_of(parser, piece, signs[0]) for piece in pieces]
    return reduce(partial(call, _OPERATIONS[signs[0].text]), parts)


def _braced(parser: Reader, group: Node) -> Term:
    items = group.items
    at = next((at for at, node in enumerate(items) if node.symbol in _SUCH_THAT), None)
    if at is None:
        if has(items, known.ALL_RELATIONS):
            return call("listed", parser.proposition(items, group))
        pieces = split(items, {","})[0] if items else []
        if len(pieces) == 1 and len(items) > 1 and items[0].symbol == r"\pm":
            size = parser.quantity(items[1:], group)
            return call("listed", -size, size)
        return call("listed", *(parser.quantity(piece, group) for piece in pieces))
    head, said = items[:at], items[at + 1 :]
    sides, signs = split(head, known.ALL_RELATIONS)
    names = name_list(sides[0])
    if len(names) == 1 and spelled(signs) in ("", r"\in"):
        with parser.binding(*names):
            condition = parser.proposition(said, group)
        if _has_a_range(condition, names[0]):
            raise refuse("a range in this set may be said of any of its conditions", group)
        if signs:
            return bind("those", names[0], condition, set_of(parser, sides[1], group))
        if names[0] in condition.free:
            whole = unstated(parser, names[0], condition)
            return bind("those", names[0], condition, whole)
    if len(names) == 1 and signs and spelled(signs[:1]) in known.RELATIONS:
        with parser.binding(*names):
            guard, condition = (parser.proposition(part, group) for part in (head, said))
        whole = unstated(parser, names[0], guard, condition)
        # The condition has to be defined only where the guard holds, as in {t > 0 : 1/t < 2}.
        if any(
            names[0] in need.free and core_of(need).op != "integer"
            for need in conditions(condition)
        ):
            return bind("those", names[0], condition, bind("those", names[0], guard, whole))
        return bind("those", names[0], conjunction([guard, condition]), whole)
    sides, signs = split(said, known.ALL_RELATIONS)
    names = name_list(sides[0])
    if len(names) != 1 or spelled(signs) != r"\in" or has(said, {","}):
        raise refuse(f"the set {typed([group])[:40]} is not read", group)
    with parser.binding(*names):
        body = parser.quantity(head, group)
    return bind("image", names[0], body, set_of(parser, sides[1], group))


def _has_a_range(condition: Term, member: str) -> bool:
    r"""As the `i \in M` of `\{x : a_i x \ge b_i, i \in M\}`, which means "for all"."""
    parts = conjuncts(condition)
    ranged = (p.args[0] for p in parts if p.op in ("member", "integer") and member not in p.free)
    return any(name.op == "var" and name.name in tuple("ijk") for name in ranged)


def unstated(parser: Reader, name: str, *within: Term) -> Term:
    """Where a name runs if nothing says: an index over some set, and a point over all its space."""
    entries = (t for t in subterms(*within) if t.op in ("index", "entry", "cell"))
    counts = name[0] in "ijklmn" and name[1:2] in ("", "_")
    if counts or any(name in index.free for entry in entries for index in entry.args[1:]):
        return var(name + UNSTATED)
    return WHOLE_SPACE


def _size(parser: Reader, nodes: Nodes) -> Term | None:
    size = parser.quantity(nodes, nodes[0]) if nodes else None
    whole = size is not None and size.op == "num" and repr(size).isdigit() and size is not ZERO
    return size if size is not None and (size.op == "var" or whole) else None


def _described(parser: Reader, member: Term, nodes: Nodes) -> tuple[Kind, Term]:
    """The kind of the members of a set of numbers or of a power of one, and what each meets."""
    base, *scripts = nodes
    power = next((node for node in scripts if node.kind == "script" and node.text == "^"), None)
    if power is not None and spelled([power]) not in _SIGN_MARKS:
        plain = [base, *(node for node in scripts if node is not power)]
        sizes = [_size(parser, side) for side in split(power.items, {r"\times"})[0]]
        if len(sizes) > 2 or (len(sizes) == 2 and spelled(plain) != r"\R"):
            raise refuse(f"the set {typed(nodes)[:40]} is not read", base)
        if len(sizes) == 2:
            return matrix(*sizes), TRUE
        each = membership(parser, call("entry", member, _PLACE), plain, base)
        if spelled(plain) == r"\R":
            return vector(*sizes), TRUE
        return vector(*sizes), bind("all", _PLACE.name, each, ONE, sizes[0] or call("dim", member))
    if base.symbol in _NUMBER_SETS:
        return REAL, _in_numbers(member, nodes)
    pieces = split(base.items, {",", ";"})[0]
    if scripts or base.encloses(r"\{") or len(pieces) != 2:
        raise refuse(f"the set {typed(nodes)[:40]} is not read", base)
    low, high = (limit(parser, piece, base) for piece in pieces)
    above, below = "gt" if base.text == "(" else "ge", "lt" if base.closing == ")" else "le"
    ends = [(above, low, -INFINITY), (below, high, INFINITY)]
    return REAL, conjunction([call(op, member, end) for op, end, far in ends if end is not far])


def _in_numbers(member: Term, nodes: Nodes) -> Term:
    which, mark = nodes[0].text, spelled(nodes[1:])
    parts = [] if which == r"\R" else [call("integer", member)]
    if mark in _SIGN_MARKS and not (which == r"\R" and "1" in mark):
        positive = which == r"\N" and mark not in ("_0", r"_{\ge 0}")
        parts.append(call("gt" if positive else _SIGN_MARKS[mark], member, 0))
    elif mark:
        raise refuse(f"the set {typed(nodes)[:40]} is not read", nodes[0])
    elif which == r"\N":
        parts.append(call("ge", member, 0))
    return conjunction(parts)


def membership(parser: Reader, member: Term, nodes: Nodes, place: Node) -> Term:
    """In a set of numbers it is spelled out, and in a space it is a declaration."""
    nodes = unbraced(nodes)
    first = nodes[0] if nodes else place
    if len(nodes) == 1 and (ends := enumerated(parser, nodes)):
        bounds = call("le", ends[0], member), call("le", member, ends[1])
        return conjunction([call("integer", member), *bounds])
    if sphere := _SPHERE.fullmatch(spelled(nodes)):
        space = declared(parser, member, vector(var(sphere[1])), place)
        return conjunction([space, call("eq", call("norm", member), 1)])
    numeric = first.symbol in _NUMBER_SETS or (first.is_bracket and len(nodes) > 1)
    numeric = numeric or (first.encloses("(", "[") and has(first.items, {",", ";"}))
    if has(nodes, _OPERATIONS) or not numeric:
        whole = set_of(parser, nodes, place)
        if whole.op == "listed" and whole.args:
            return disjunction([call("eq", member, each) for each in whole.args])
        return call("member", member, whole)
    kind, condition = _described(parser, member, nodes)
    if kind != REAL:
        return conjunction(conjuncts(declared(parser, member, kind, place), condition))
    if first.symbol in _NUMBER_SETS:
        parser.findings.real |= member.free if member.op == "var" else set()
    return is_real(member) if condition is TRUE and member.op != "index" else condition


def declared(parser: Reader, subject: Term, kind: Kind, place: Node) -> Term:
    """What is said of `x_t` is said of the whole sequence."""
    entry = parser.findings.subscripted.get(subject.name, subject)
    if entry.op == "index":
        return declaration(letter_of(entry.args[0].name), Sort.of(kind, sequence=True))
    if subject.op != "var":
        raise refuse("only a name can be declared to lie in a space", place)
    return declaration(subject.name, Sort.of(kind))


def mapping(parser: Reader, subject: Term, domain: Nodes, values: Nodes, place: Node) -> Term:
    r"""`f : X \times Y \to [0, 1]`. The function is taken to have a value everywhere."""
    factors = split(domain, {r"\times"})[0]
    if not values or not all(factors):
        raise refuse("expected a set on each side of the arrow", place)
    spaces = [
        _described(parser, _MEMBER, part)[0] if part[0].symbol in _NUMBER_SETS else REAL
        for part in (*factors, values)
    ]
    head = declared(parser, subject, function(*spaces[:-1], to=spaces[-1]), place)
    if len(factors) > 1 or subject.op != "var":
        return head
    with suppress(InputError):
        parser.findings.domains[subject.name] = membership(parser, var(ARGUMENT), domain, place)
    parser.findings.real.discard(ARGUMENT)
    if spaces[-1] != REAL:
        return head
    point = var("u" if subject.name != "u" else "v")
    bounds = membership(parser, call("apply", subject, point), values, place)
    if bounds.op == "eq":
        return head
    return conjunction([head, bind("every", point.name, bounds, set_of(parser, domain, place))])
