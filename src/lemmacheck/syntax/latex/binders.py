"""Sums, products, extrema and unions: what they run over, and how far their bodies reach."""

import re

from lemmacheck.syntax.latex import calculus, integrals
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
    unbraced,
)
from lemmacheck.syntax.latex.opaque import dependencies, opaque, require_known, unread, with_commas
from lemmacheck.syntax.latex.ranges import (
    Range,
    bound_names,
    bound_nodes,
    integer_range,
    mentions,
    name_list,
)
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.scope import UNSTATED, sequence_stem, sign_of
from lemmacheck.syntax.latex.sets import WHOLE_SPACE, set_of, unstated
from lemmacheck.syntax.latex.shorthand import INTEGER_LETTERS, SUCH_THAT, in_full
from lemmacheck.syntax.latex.spelling import letters
from lemmacheck.syntax.printer import show
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import (
    ONE,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    fresh_name,
    substitute,
    subterms,
    total,
    var,
)

_RANGED = {r"\sum": "sum", r"\prod": "prod", r"\max": "maxof", r"\min": "minof"}
_RANGED |= {r"\sup": "maxof", r"\inf": "minof"}
_WHAT = {r"\sum": "a sum over a set or to infinity", r"\prod": "a product over a set"}
_WHAT |= {r"\sup": "a supremum", r"\inf": "an infimum", r"\max": "a maximum over a set"}
_WHAT |= {r"\min": "a minimum over a set", r"\argmin": "a minimiser", r"\argmax": "a maximiser"}
# Each factor of a body looks at all that follows it.
_LONGEST = 1000
_OVER_SETS = {r"\sum": "sum_over", r"\prod": "prod_over", r"\bigcup": "unions"}
_OVER_SETS |= {r"\max": "sup", r"\sup": "sup", r"\min": "inf", r"\inf": "inf"}
_OVER_SETS |= {r"\argmin": "argmin", r"\argmax": "argmax"}
Domain = list[tuple[str, Term]]


def starts_binder(cursor: Cursor) -> bool:
    symbol, after = cursor.next.symbol, unbraced([cursor.peek(1)])
    listed = symbol in known.EXTREMA and len(after) == 1 and after[0].is_bracket
    listed = listed and (symbol in (r"\max", r"\min") or after[0].encloses(r"\{"))
    return symbol in known.INTEGRALS or (symbol in known.BIG_OPERATORS and not listed)


def _rest_of_term(cursor: Cursor) -> Nodes:
    for ahead, node in enumerate(cursor.rest):
        if node.symbol in known.SIGNS and cursor.peek(ahead - 1).symbol not in known.INFIXES:
            return cursor.rest[:ahead]
    return cursor.rest


def _body(parser: Reader, cursor: Cursor, operator: Node, index: set[str]) -> Term:
    """It reaches to the last factor with the index in it. What follows must not matter."""

    start, outer = cursor.index, parser.bound[: len(parser.bound) - len(index)]
    # What stands before a later term with one of these is in the sum too.
    runs = index.difference(outer, parser.scope.numbers) if parser.scope.document else set()

    def ends(at: Cursor) -> bool:
        if mentions(_rest_of_term(at), index):
            return False
        if operator.text == r"\sum" and mentions(_until_rebound(at.rest, runs), runs):
            return False
        if index and operator.text != r"\sum" and not mentions(at.since(start), index):
            return False
        if at.next.symbol in known.TIMES or parser.starts_operator(at):
            return True
        if operator.text == r"\sum" or not index:
            return at.next.symbol == "/"
        word = operator.text[1:]
        readings = f"a factor after the {word}", f"a factor inside the {word}"
        fix = r"add brackets, or write \cdot to end it"
        return parser.takes_first(at.next, _rest_of_term(at), readings, fix, usual=False)

    return parser.product(cursor, ends)


def _until_rebound(nodes: Nodes, index: set[str]) -> Nodes:
    for at, node in enumerate(nodes):
        if node.symbol in known.BIG_OPERATORS:
            cursor = Cursor(nodes[at + 1 : at + 3], node)
            below, _ = cursor.scripts()
            if below is not None and not index.isdisjoint(bound_names(below.items)):
                return nodes[:at]
    return nodes


def _runs_on(parser: Reader, cursor: Cursor, start: int, index: set[str]) -> bool:
    """In `\\sum_t a_t - b_t`, the index of `b_t` would otherwise be bound by nothing."""
    later = _until_rebound(cursor.rest, index)
    if not mentions(later, index):
        return False
    word, written = cursor.nodes[start].text[1:], [*cursor.since(start), *later]
    if cursor.next.symbol not in known.SIGNS:
        raise refuse(f"ambiguous: cannot tell where this {word} ends; add brackets", cursor.next)
    readings = f"one {word} of all the terms with its index", f"a {word} of the first term alone"
    if parser.scope.document and index.isdisjoint(parser.scope.numbers):
        parser.notes.append(f"a {word} is read as reaching to the last term with its index")
        return True
    return parser.takes_first(cursor.next, written, readings, "add brackets")


def binder(parser: Reader, cursor: Cursor) -> Term:
    start, node = cursor.index, cursor.take()
    if len(cursor.nodes) > _LONGEST:
        raise refuse("the formula is too long to tell how far this reaches; add brackets", node)
    below, above = (script.items if script else () for script in cursor.scripts())
    if len(below) == 1 and below[0].encloses(r"\{") and has(below[0].items, known.ALL_RELATIONS):
        below = below[0].items
    if re.fullmatch("[ijkl](?: [ijkl])+", spelled(below)):
        below = tuple(with_commas(below))
    if node.text in known.INTEGRALS - {r"\int"}:
        cursor.index = len(cursor.nodes)
        if (
            start
            and cursor.nodes[start - 1].symbol != "+"
            and has(cursor.since(start), known.SIGNS)
        ):
            raise refuse("cannot tell where this integral ends", node)
        return unread(parser, cursor.since(start), "a multiple integral")
    if node.text == r"\int":
        return integrals.integral(parser, cursor, start, below, above)
    term_after = _rest_of_term(cursor)
    if node.text in (r"\sum", r"\prod") and parser.scope.document:
        below, above = in_full(parser, below, above, term_after)
    head, names = cursor.since(start), _names(parser, below, cursor.rest)
    if parser.scope.document and _binds_a_coordinate(names, term_after, cursor.rest):
        cursor.index += len(term_after)
        return unread(parser, cursor.since(start), "a binder over one coordinate")
    with parser.binding(*names):
        parts = [_body(parser, cursor, node, set(names))]
        own = set(names).difference(parser.bound[: len(parser.bound) - len(names)])
        while _runs_on(parser, cursor, start, own):
            minus = cursor.take().text == "-"
            # A factor that was left after the sum would multiply the earlier terms too.
            is_sum = node.text == r"\sum"
            part = parser.product(cursor) if is_sum else _body(parser, cursor, node, set(names))
            parts.append(-part if minus else part)
    body = total(parts)
    if node.text == r"\prod" and body is ONE and cursor.next.symbol in known.SIGNS:
        raise refuse("ambiguous: cannot tell where this prod ends; add brackets", cursor.next)
    # With nothing written below, any letter of the body may be the one that is bound.
    reach = set() if names else letters(cursor.since(start)) - set(parser.bound)
    later = split(cursor.rest, known.BIG_OPERATORS)[0][0]
    if mentions(later, reach):
        leading = start == 0 or cursor.nodes[start - 1].symbol == "+"
        if node.text in (r"\sum", r"\prod") or not leading or not parser.scope.document:
            raise refuse(f"ambiguous: cannot tell where this {node.text[1:]} ends", cursor.next)
        # As one opaque term, it stands for either reading.
        cursor.index = len(cursor.nodes)
        return unread(parser, cursor.since(start), _WHAT.get(node.text, "a limit"))
    try:
        term = _bound(parser, node, below, above, names, body)
    except InputError:
        if not parser.scope.document:
            raise
        term = None
    if term is not None:
        return term
    outer = {term.name for term in dependencies(parser, head)} - set(names)
    within = sorted(outer | body.free - set(names) | (set() if names else set(parser.bound)))
    label = f"{spelled(head)} {show(body)}"
    what = _WHAT.get(node.text, "a limit or a union")
    return unread(parser, cursor.since(start), what, label, *map(var, within))


def _binds_a_coordinate(names: tuple[str, ...], term: Nodes, rest: Nodes) -> bool:
    r"""As in `\min_{w_j} J(w)`, where only that term has w."""
    wholes = {name.partition("_")[0] for name in names}
    is_implicit = mentions(term, wholes) and not mentions(term, set(names))
    return is_implicit and not mentions(rest[len(term) :], wholes)


def _clauses(below: Nodes) -> list[Nodes]:
    r"""`i, j \in S, i \ne j` as two. The commas of `i = 1, \dots, n` part nothing."""
    clauses: list[list[Node]] = [[]]
    listing = has(below, {r"\dots"})
    for node in below:
        related = has(clauses[-1], known.ALL_RELATIONS)
        if node.symbol in SUCH_THAT or (node.symbol == "," and related and not listing):
            clauses.append([])
        else:
            clauses[-1].append(node)
    return list(clauses)


def _pair(below: Nodes) -> tuple[str, ...]:
    r"""The names of `(i, j) \in E`."""
    paired = len(below) > 2 and below[0].encloses("(", r"\{") and below[1].symbol == r"\in"
    names = name_list(below[0].items) if paired and not has(below[2:], known.ALL_RELATIONS) else ()
    return names if len(set(names)) == len(names) == 2 else ()


def _over_pairs(parser: Reader, op: str, below: Nodes, body: Term) -> Term | None:
    """A member of the set stands for a pair, whose parts are functions of it."""
    squared = spelled(below[-1:]) == "^2"
    factors = [below[2:-1]] * 2 if squared else split(below[2:], {r"\times"})[0]
    if len(factors) == 2 and below[0].encloses("("):
        for name, factor in zip(_pair(below)[::-1], factors[::-1], strict=True):
            body = bind(op, name, body, set_of(parser, factor, below[1]))
        return body
    over = set_of(parser, below[2:], below[1])
    if over.op != "var":
        return None
    pair = var(fresh_name("pair", {*body.free, *parser.bound}))
    stems = (var(sequence_stem(f"{part}_in_{over.name}", 1)) for part in ("first", "second"))
    parts = {
        name: call("index", stem, pair) for name, stem in zip(_pair(below), stems, strict=True)
    }
    return bind(op, pair.name, substitute(body, parts), over)


def _names(parser: Reader, below: Nodes, rest: Nodes) -> tuple[str, ...]:
    if pair := _pair(below):
        return pair
    first, *others = _clauses(below)
    names = bound_names(first)
    members = (split(clause, {r"\in"})[0] for clause in others)
    listed = [name for sides in members if len(sides) == 2 for name in name_list(sides[0])]
    if listed and not has(below, SUCH_THAT) and not name_list(bound_nodes(first)):
        # In `g(x) < 0, x \in X`, the first clause is only a condition.
        names = ()
    sides, signs = split(first, known.ALL_RELATIONS)
    is_edge = spelled(signs) == r"\sim" and letters(first) <= set("ijkl")
    if is_edge or (len(signs) == 1 and signs[0].text in (r"\ne", "<", r"\le", ">", r"\ge")):
        second = name_list(sides[1])
        fresh = [n for n in (*names, *second) if n not in (*parser.bound, *parser.scope.numbers)]
        if not letters(sides[0]) or (second and names and names[0] in parser.bound):
            names = second
        elif len(fresh) == 2 and set(fresh) <= set("ijkl") and mentions(rest, set(second)):
            readings = f"binding both {' and '.join(fresh)}", f"binding {fresh[0]} alone"
            fix = f"write {fresh[0]} : or {', '.join(fresh)} : before the condition"
            both = parser.takes_first(first[0], first, readings, fix, fresh[0] < fresh[1])
            names = tuple(fresh) if both else names
    for clause in others if not has(below, SUCH_THAT) else ():
        sides, signs = split(clause, known.ALL_RELATIONS)
        if spelled(signs) in (r"\in", "="):
            names += tuple(n for n in name_list(sides[0]) if n not in (*names, *parser.bound))
    return names


def _bound(
    parser: Reader, node: Node, below: Nodes, above: Nodes, names: tuple[str, ...], body: Term
) -> Term | None:
    if node.text == r"\lim":
        return calculus.limit_of(parser, below, body)
    adds = node.text in (r"\sum", r"\prod")
    span = integer_range(parser, below, above) if node.text in _RANGED else None
    if span and (span.surely_integer or adds or _counts(node, span, body)):
        for name in reversed(span.names):
            body = bind(_RANGED[node.text], name, body, span.low, span.high)
        return body
    sides, signs = split(below, known.ALL_RELATIONS)
    endless = (spelled(signs), spelled(above).lstrip("+ ")) in (("=", r"\infty"), (r"\ge", ""))
    endless = endless and bool(above or not letters(sides[1]))
    if node.text == r"\sum" and endless and len(names) == 1 and name_list(sides[0]) == names:
        return bind("series", names[0], body, parser.quantity(sides[1], node))
    if node.text not in _OVER_SETS or not names or not (tied := tied_to(parser, names, body)):
        return None
    body = tied
    if _pair(below) and not above and not node.text.startswith(r"\arg"):
        return _over_pairs(parser, _OVER_SETS[node.text], below, body)
    with parser.binding(*names):
        domain = _domain(parser, node, below, above, names, body)
    domain = domain or _unread_domain(parser, [*below, *above], names)
    if domain is None or (len(domain) > 1 and node.text.startswith(r"\arg")):
        return None
    for name, over in reversed(domain):
        body = bind(_OVER_SETS[node.text], name, body, over)
        if over is WHOLE_SPACE:
            parser.notes.append(f"{name} is taken to run over its whole space")
            if not node.text.startswith(r"\arg"):
                parser.findings.loose[sign_of(body)] = f"the range of {name} is not written"
    return body


def _domain(
    parser: Reader, node: Node, below: Nodes, above: Nodes, names: tuple[str, ...], body: Term
) -> Domain | None:
    """Each name with its set. All the conditions cut down the last."""
    sets: dict[str, Term] = {}
    conditions: list[Term] = []
    for count, clause in enumerate(_clauses(below)):
        sides, signs = split(clause, known.ALL_RELATIONS)
        listed = name_list(sides[0], or_constants=True)
        fresh = bool(listed) and set(listed) <= set(names) - set(sets)
        span = integer_range(parser, clause, () if count else above) if signs else None
        if (
            span
            and set(span.names) <= set(names)
            and (span.surely_integer or _counts(node, span, body))
        ):
            sets |= dict.fromkeys(span.names, call("range", span.low, span.high))
        elif above and not count:
            return None
        elif fresh and spelled(signs) == r"\in":
            sets |= dict.fromkeys(listed, set_of(parser, sides[1], node))
        elif (
            signs
            and signs[0].text in (r"\sim", r"\subset", r"\subseteq", r"\to", r"\in")[count * 2 :]
        ):
            return None
        elif signs and (count or signs[0].text != "=" or not listed):
            conditions.append(parser.proposition(clause, node))
        elif count or not fresh or signs:
            return None
    adds = node.text in (r"\sum", r"\prod", r"\bigcup")
    domain = [
        (n, sets.get(n) or (var(n + UNSTATED) if adds else unstated(parser, n, body, *conditions)))
        for n in names
    ]
    if any(over.op in ("opaque", "declare") for _, over in domain) and not parser.scope.document:
        return None
    if any(part.op == "declare" for part in conjuncts(*conditions)):
        return None
    if conditions:
        name, over = domain[-1]
        domain[-1] = name, bind("those", name, conjunction(conditions), over)
    return domain


def _unread_domain(parser: Reader, written: Nodes, names: tuple[str, ...]) -> Domain | None:
    r"""For `S \subseteq [n]` or `i \sim j`, an unknown set that changes with all it names."""
    sides, signs = split(_clauses(written)[0], known.ALL_RELATIONS)
    is_plain = spelled(signs) in (r"\subset", r"\subseteq", r"\sim") and name_list(sides[0])
    if not (parser.scope.document and is_plain) or has(written, {r"\infty"}):
        return None
    require_known(written)
    outer = [term for term in dependencies(parser, written) if term.name not in names]
    return [
        (name, opaque(f"{name} in {spelled(written)}", [*outer, *map(var, names[:count])]))
        for count, name in enumerate(names)
    ]


def _counts(sign: Node, span: Range, body: Term) -> bool:
    r"""Whether the names are integers. Under `\sup`, an index may be a time that runs on."""
    if sign.text in (r"\sup", r"\inf"):
        return set(span.names) <= INTEGER_LETTERS
    indices = [term.args[1:] for term in subterms(body) if term.op == "index"]
    used = {name for terms in indices for term in terms for name in term.free}
    return set(span.names) <= used | INTEGER_LETTERS
