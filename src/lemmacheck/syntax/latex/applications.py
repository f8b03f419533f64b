"""A name with arguments: a function of the theory, an unknown one, or its gradient."""

import re
from dataclasses import replace

from lemmacheck.syntax.latex import calculus, notation
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.brackets import CONDITIONING
from lemmacheck.syntax.latex.nodes import Cursor, Node, Nodes, has, refuse, spelled, split
from lemmacheck.syntax.latex.opaque import dependencies, opaque, unread
from lemmacheck.syntax.latex.ranges import name_list
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.scope import GRADIENT, bare_letter, letter_of, names_outside
from lemmacheck.syntax.latex.spelling import Name, take_name
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import Term, call, subterms, var

_BARS = {r"\mid": "|", r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|"}
_SUFFIXES = {"|": "_given", r"\|": "_against", ";": "", ",": ""}
_PROJECTIONS = ("Pi", "proj", "Proj")
VAGUE = ("O", "o", "Omega", "omega", "Theta", "poly", "polylog")
_COORDINATES = (*"ijklmn", "mu", "nu")
_SLANTED = {"varOmega": "Omega", "varTheta": "Theta"}


def _pieces(bracket: Node) -> tuple[list[list[Node]], list[str]]:
    items: list[Node] = []
    for node in bracket.items:
        doubled = node.symbol in ("|", r"\mid") and items and items[-1].symbol == node.symbol
        items[len(items) - bool(doubled) :] = [replace(node, text=r"\|") if doubled else node]
    pieces, signs = split(items, {",", ";", *CONDITIONING})
    return pieces, [_BARS.get(sign.text, sign.text) for sign in signs]


def standard(parser: Reader, name: Name, bracket: Node) -> Term | None:
    """The operator that the name stands for, unless the paper has another use for it."""
    scope, word = parser.scope, name.whole
    taken = word in (*scope.numbers, *scope.sorts, *parser.bound)
    if (taken and word not in scope.meanings) or name.superscript is not None:
        return None
    if word in _SLANTED:
        return standard(parser, replace(name, base=_SLANTED[word]), bracket)
    pieces, signs = _pieces(bracket)
    meant = scope.meanings.get(word, "")
    letter = {"entropy": "H", "information": "I", "kl": "KL", "tv": "TV"}.get(meant, word)
    if (term := _with_subscript(parser, name, bracket)) is not None:
        return term
    if word in ("Cov", "cov") and signs == [","] and "_bf" not in spelled(bracket.items):
        first, second = (parser.quantity(piece, bracket) for piece in pieces)
        return call("E", (first - call("E", first)) * (second - call("E", second)))
    if word in ("sign", "sgn") and not signs and scope.document and _is_number(parser, bracket):
        x = parser.quantity(bracket.items, bracket)
        above, below, at = (call("ind", call(op, x, 0)) for op in ("gt", "lt", "eq"))
        # Authors differ on the sign of 0.
        return above - below + at * opaque("sign(0)", ())
    if word in ("sd", "SD", "std") and not signs:
        return call("sqrt", call("Var", parser.quantity(bracket.items, bracket)))
    if letter in ("H", "I"):
        return _information(parser, letter, bracket, bool(meant))
    op = notation.functions().get((letter, "." + "".join(f"{sign}." for sign in signs)))
    if op is None or not all(pieces):
        return _little_o(parser, name, bracket)
    if word in scope.operands and (op == "gamma" or (word in VAGUE and scope.document)):
        return None
    if scope.document and arguments(parser, bracket) is None:
        return None
    if op in ("gamma", "kl", "tv") and not meant:
        what = "the Gamma function" if op == "gamma" else "one of distributions on a finite set"
        parser.notes.append(f"{word} is read as {what}")
    return call(op, *(parser.quantity(piece, bracket) for piece in pieces))


def _is_number(parser: Reader, bracket: Node) -> bool:
    """Of a vector, the sign is a vector."""
    term = parser.quantity(bracket.items, bracket)
    plain = names_outside(term, ("dot", "norm"))
    return plain <= parser.scope.numbers


def _with_subscript(parser: Reader, name: Name, bracket: Node) -> Term | None:
    r"""`\Pi_K(x)`, and `D_f(x, y)` where the paper calls it a Bregman divergence."""
    pieces, meant = _pieces(bracket)[0], parser.scope.meanings.get(name.stem, "")
    below = name.subscript.items if name.subscript else ()
    onto = name.stem in _PROJECTIONS and bool(
        re.fullmatch("[A-Z](_cal)?|Omega|Theta", spelled(below))
    )
    onto = onto or (name.stem == "P" and parser.scope.sort(spelled(below)).kind.name == "set")
    op = "projection" if onto or meant == "projection" else meant
    if not below or (op, len(pieces)) not in (("projection", 1), ("bregman", 2)):
        return None
    subject, points = parser.quantity(below, bracket), [parser.quantity(p, bracket) for p in pieces]
    if op == "bregman":
        return call(op, subject, *points)
    parser.notes.append(f"{name.whole} is read as the Euclidean projection")
    return call(op, *points, subject)


def _little_o(parser: Reader, name: Name, bracket: Node) -> Term | None:
    """An order of growth is a class of functions, and no quantity can stand in for it."""
    letter = name.base.partition("_")[0]
    small = spelled(bracket.items).startswith((r"\log", r"\sqrt")) or spelled(bracket.items) in "1n"
    if letter not in VAGUE or (letter == "omega" and not small):
        return None
    if name.whole == "o" and not has(bracket.items, {","}):
        size = parser.quantity(bracket.items, bracket)
        if size.free in ({"n"}, {"N"}, {"T"}):
            parser.notes.append(f"o(.) is read as {min(size.free)} grows")
            return call("little_o", size, var(min(size.free)))
    raise refuse(f"{name.whole}(.) is asymptotic, and it is not plain what it hides", name.place)


def _information(parser: Reader, letter: str, bracket: Node, meant: bool) -> Term | None:
    """`H(X | Y)` and `I(X; Y)` are plain by their form, and `H(X)` only where the paper says."""
    pieces, signs = _pieces(bracket)
    capitals = all(piece and spelled(piece)[0].isupper() for piece in pieces)
    if not all(pieces) or not (meant or (capitals and set(signs) - {","})):
        return None
    if has(bracket.items, {r"\dots", *known.ALL_RELATIONS}):
        return None
    groups: list[list[Term]] = [[]]
    for piece, sign in zip(pieces, [*signs, ","], strict=True):
        groups[-1].append(parser.quantity(piece, bracket))
        groups += [[]] * (sign != ",")
    shape = "." + "".join(f"{sign}." for sign in signs if sign != ",")
    op = notation.functions().get((letter, shape))
    if op is None or not capitals:
        return None
    term = call(op, *(group[0] if len(group) == 1 else call("sigma", *group) for group in groups))
    parser.notes.append("entropies are read as those of discrete variables")
    base = parser.scope.log_base
    return term if base is None else term / call("log", base)


def arguments(parser: Reader, bracket: Node) -> tuple[str, list[Term]] | None:
    """What the separators add to the function's name, and the arguments, if all can be read."""
    pieces, signs = _pieces(bracket)
    if not all(pieces) or has(bracket.items, {r"\dots", ":", *known.ALL_RELATIONS}):
        return None
    try:
        terms = [parser.quantity(piece, bracket) for piece in pieces]
    except InputError:
        return None
    places = (f"{_SUFFIXES[s]}{at or ''}" for at, s in enumerate(signs) if _SUFFIXES[s])
    return "".join(places), terms


def partial_derivative(parser: Reader, cursor: Cursor) -> Term:
    r"""`\partial_i f(x)` is a coordinate of the gradient, and `\partial_x` is `\nabla_x`."""
    start, node = cursor.index, cursor.take()
    below, above = cursor.scripts()
    letter = spelled(below.items) if below and len(name_list(below.items)) == 1 else "i"
    if bare_letter(letter) not in _COORDINATES and parser.scope.document:
        cursor.index = start
        return gradient(parser, cursor)
    name = take_name(cursor)
    if (
        not below
        or above
        or not name
        or not cursor.next.is_bracket
        or below.items[0].text not in "ijk"
    ):
        raise refuse("this derivative is not read", node)
    value = parser.value_at(name, cursor.take())
    if value.op != "apply" or len(value.args) != 2:
        raise refuse("this derivative is not read", node)
    whole = call("apply", call("grad", value.args[0]), value.args[1])
    return call("entry", whole, parser.quantity(below.items, below))


def _score(parser: Reader, cursor: Cursor, sign: Nodes) -> Term | None:
    r"""Where p is opaque to the derivative, only `\nabla p / p` ties `\nabla \log p` to it."""
    if cursor.next.symbol not in (r"\log", r"\ln") or parser.scope.log_base:
        return None
    is_enclosed = cursor.peek(1).encloses("(")
    ahead = Cursor(cursor.peek(1).items if is_enclosed else cursor.rest[1:], cursor.next)
    name = take_name(ahead)
    if name is None or name.place.kind == "word" or not ahead.take().encloses("("):
        return None
    value, length = ahead.since(0), 2 if is_enclosed else 1 + ahead.index
    if (is_enclosed and not ahead.done) or cursor.peek(length).kind == "script":
        return None
    readings = "it stands", "the gradient of the function, over its value"
    if parser.takes_first(sign[0], [*sign, *cursor.rest[:length]], readings, ""):
        return None
    cursor.index += length
    return gradient(parser, Cursor([*sign, *value], sign[0])) / parser.quantity(value, sign[0])


def _only_point(body: Term) -> tuple[str, ...]:
    """The name at which all the functions in a formula are taken, if they have no other."""
    points = {part.args[1:] for part in subterms(body) if part.op == "apply"}
    (point, *others), *more = points or [(body, body)]
    return (point.name,) if point.op == "var" and not (others or more) else ()


def gradient(parser: Reader, cursor: Cursor) -> Term:
    r"""`\nabla f(x)`, `\nabla^2 f(x)`, and `\nabla_w` of a formula."""
    start, node = cursor.index, cursor.take()
    below, above = cursor.scripts()
    if not parser.starts_factor(cursor.next):
        raise refuse("cannot tell what the gradient is of", node)
    is_lenient = parser.scope.document and not parser.scope.exacting
    if is_lenient and not above and (score := _score(parser, cursor, cursor.since(start))):
        return score
    order = spelled(above.items) if above else ""
    names = name_list(below.items) if below else ()
    ahead = Cursor(cursor.rest, node)
    name = take_name(ahead)
    if name is not None and ahead.next.is_bracket:
        # A power after the bracket is of the gradient's value.
        body = parser.value_at(name, ahead.take())
        cursor.index += ahead.index
    else:
        body = parser.product(cursor) if below else parser.factor(cursor)
    simple = body.op == "apply" and len(body.args) == 2
    if order in ("", "2") and simple and (not below or names == (body.args[1].name,)):
        return call("apply", call("hessian" if order else "grad", body.args[0]), body.args[1])
    names = names or (() if below else _only_point(body))
    whole = len(names) == 1 and calculus.is_explicit(parser, body, names[0])
    if whole and not order and body.op != "apply":
        return calculus.derived(parser, body, names[0])
    first = body.op == "apply" and (not below or names == (body.args[1].name,))
    if (
        first
        and not order
        and name
        and cursor.peek(-1).is_bracket
        and not name.superscript
        and name.whole not in parser.bound
    ):
        return parser.value_at(replace(name, base=GRADIENT + name.base), cursor.peek(-1))
    if body.op != "apply" or not parser.scope.document:
        return unread(parser, cursor.since(start), "a gradient")
    # As a function of its own, of all that the value depends on.
    head = body.args[0]
    entry = parser.findings.subscripted.get(head.name, head)
    stem, *indices = entry.args if entry.op == "index" else (entry,)
    indices += [stem] * (stem.name in parser.bound)
    indices += [
        term for term in dependencies(parser, [below] if below else []) if term.name in parser.bound
    ]
    marks = spelled([script for script in (above, below) if script])
    places = ",".join("." * (len(body.args) - 1))
    label = f"nabla{marks} {letter_of(stem.name)}{'_.' * len(indices)}({places})"
    return opaque(label, [*indices, *body.args[1:]])
