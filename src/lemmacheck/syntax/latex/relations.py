"""A chain of relations: between numbers, sets or matrices, orders of growth, and laws."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import (
    Cursor,
    Node,
    Nodes,
    descendants,
    has,
    refuse,
    spelled,
    split,
    typed,
)
from lemmacheck.syntax.latex.ranges import name_list
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.rounding import rounded
from lemmacheck.syntax.latex.sets import declared, is_set, mapping, membership, set_of
from lemmacheck.syntax.latex.spelling import letters, take_name
from lemmacheck.terms.kinds import REAL, Kind, matrix, vector
from lemmacheck.terms.tree import MAY_DIVERGE, TRUE, ZERO, Term, call, conjunction

_MIRRORED = {r"\ni": r"\in", r"\supseteq": r"\subseteq", r"\supset": r"\subset"}
_MIRRORED |= {r"\gtrsim": r"\lesssim", r"\succeq": r"\preceq", r"\succ": r"\prec"}
_DEFINITE = {r"\preceq": "psd", r"\prec": "pd"}
_LAWS = dict.fromkeys(("N", "N_cal", "Normal", "Gaussian"), "gaussian")
_LAWS |= dict.fromkeys(("Ber", "Bern", "Bernoulli"), "bernoulli")
MAPPING = (r"\to", r"\mapsto")
_CHOICES = ("argmin", "argmax")


def related(parser: Reader, nodes: Nodes, place: Node, as_event: bool) -> Term:
    sides, signs = split(nodes, known.ALL_RELATIONS)
    for middle in sides[1:-1]:
        if has(middle, (r"\wedge", r"\vee")):
            cause = r"ambiguous: this may be min or 'and'; add brackets, or write \text{ and }"
            raise refuse(cause, middle[0])
    links: list[Term] = []
    for sign, (left, right) in zip(signs, pairwise(sides), strict=True):
        if sign.text in _MIRRORED:
            sign, left, right = replace(sign, text=_MIRRORED[sign.text]), right, left
        if sign.text == "<" and spelled(right) in (r"\infty", r"+ \infty"):
            term = parser.quantity(left, place)
            # The end of `v = s^2 < \infty` says no more than that there is such a number.
            is_idle = bool(links) and parser.scope.document and term.scalar and not as_event
            links += [] if is_idle and term.op != "var" else [_finite(parser, term, sign, as_event)]
        else:
            links.append(_link(parser, left, sign, right))
    return conjunction(links)


def _finite(parser: Reader, term: Term, sign: Node, as_event: bool) -> Term:
    sized = term.op == "abs" and parser.scope.sort(term.args[0].name).kind.name == "set"
    if term.op in MAY_DIVERGE or sized or not parser.scope.document:
        return call("finite", term)
    if term.op != "var" or as_event:
        raise refuse("infinity is not a number", sign)
    parser.findings.real.add(term.name)
    return TRUE


def _link(parser: Reader, left: Nodes, sign: Node, right: Nodes) -> Term:
    text = "=" if sign.text == ":=" else sign.text
    if text == r"\in" and has(right[:1], {r"\partial"}):
        value = parser.quantity(right[1:], sign)
        if value.op == "apply" and len(value.args) == 2:
            return call("subgradient", parser.quantity(left, sign), *value.args)
    if text in (r"\in", r"\notin"):
        member = membership(parser, parser.quantity(left, sign), right, sign)
        return member if text == r"\in" else call("not", member)
    if text in (r"\subset", r"\subseteq"):
        return _included(parser, left, sign, right)
    if text == r"\sim":
        return _law(parser, parser.quantity(left, sign), right, sign)
    if parser.scope.document and (close := rounded(parser, left, sign, right)):
        return close
    if text not in (*known.RELATIONS, *_DEFINITE, r"\lesssim", r"\asymp"):
        loose = text not in known.SET_RELATIONS
        cause = "is not an exact relation between two numbers" if loose else "is not read"
        raise refuse(f"the relation {text} {cause}", sign)
    kinds = (parser.scope.sort(name).kind.name for name in name_list(left))
    read = partial(set_of, parser) if text == "=" and "set" in kinds else parser.quantity
    first, second = read(left, sign), read(right, sign)
    if text in _DEFINITE:
        written = (node.text for node in descendants([*left, *right]))
        if not any(word[:1].isupper() or word == r"\nabla" for word in written):
            raise refuse(f"{text} is not an exact relation between two numbers", sign)
        return call(_DEFINITE[text], second if first is ZERO else second - first)
    if text == r"\lesssim":
        return call("le", first, call("big_o", second))
    if text == r"\asymp":
        return call("eq", first, call("big_theta", second))
    chosen = (first.op in _CHOICES) != (second.op in _CHOICES)
    if text == "=" and chosen and not (is_set(left) or is_set(right)):
        return call("member", *((first, second) if second.op in _CHOICES else (second, first)))
    return call(known.RELATIONS[text], first, second)


def _included(parser: Reader, left: Nodes, sign: Node, right: Nodes) -> Term:
    r"""`\subset` is read as `\subseteq`. To lie in a space is a declaration."""
    part, whole = set_of(parser, left, sign), set_of(parser, right, sign)
    if part.op == "var" and whole.op in ("reals", "space"):
        sizes = whole.args or (None,)
        member = (
            REAL if whole.op == "reals" else vector(*sizes) if len(sizes) < 2 else matrix(*sizes)
        )
        return declared(parser, part, Kind("set", (member,)), sign)
    return call("subset", part, whole)


def _law(parser: Reader, subject: Term, nodes: Nodes, sign: Node) -> Term:
    cursor = Cursor(nodes, sign)
    name = take_name(cursor)
    op = _LAWS.get(name.whole) if name is not None and name.superscript is None else None
    if name is not None and cursor.done and name.whole.startswith("Rad"):
        return call("rademacher", subject)
    pieces = split(cursor.take().items, {","})[0]
    if op is None or not cursor.done or len(pieces) != 1 + (op == "gaussian"):
        raise refuse(f"the law {typed(nodes)[:40]} is not read", sign)
    if op == "gaussian" and any(
        letter[0].isupper() for letter in letters(pieces[1]) - parser.scope.numbers
    ):
        raise refuse("a Gaussian vector is not read", sign)
    return call(op, subject, *(parser.quantity(piece, sign) for piece in pieces))


def mapped(parser: Reader, nodes: Nodes, place: Node) -> Term:
    r"""`f, g : X \to Y`."""
    (heads, *rest), _ = split(nodes, {":"})
    sets, arrows = split(rest[0], MAPPING)
    # After this arrow stands a value, unless a set is plain to see.
    is_rule = has(arrows, {r"\mapsto"}) and not any(has(each[:1], (r"\R",)) for each in sets)
    if len(rest) != 1 or len(sets) != 2 or not name_list(heads) or is_rule:
        raise refuse(r"expected a function, as f : X \to Y", place)
    subjects = (parser.quantity(head, place) for head in split(heads, {","})[0])
    return conjunction(mapping(parser, subject, sets[0], sets[1], place) for subject in subjects)
