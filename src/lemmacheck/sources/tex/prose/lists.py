"""Lists of names, and lists with dots: `a, b`, `x_1, \\dots, x_n`, `(X_i)_i`."""

import re
from collections.abc import Sequence

from lemmacheck.sources.tex import shapes
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.brackets import nest
from lemmacheck.syntax.latex.cleaning import clean
from lemmacheck.syntax.latex.formula import names_in, read_tokens
from lemmacheck.syntax.latex.nodes import spelled
from lemmacheck.syntax.latex.scope import Findings, Scope
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import (
    ONE,
    TWO,
    ZERO,
    Term,
    bind,
    call,
    conjunction,
    free_names,
    fresh_name,
    substitute,
    var,
)

_DOTS = (r"\dots", r"\ldots", r"\cdots", r"\dotsc", r"\dotsb", r"\hdots")
_FAMILY_MEMBER = re.compile(r"[^,()]+_\{?([a-z])\}?(?:\^\{?2\}?)?")
_LIST = re.compile(
    r"([^,=]+)_1,(?:\1_2,)?\\[lch]?dotsc?,\1_([a-zA-Z])(?:$|[,.]$|\\in|\\sim|[<>]|\\[lg]e)"
)
# What parts the members of a list that is in order.
_ORDERING = re.compile(r"[<>]|\\[lg]e(?:qslant|q)?")
_SIZING = re.compile(r"\\(?:right|[bB]igg?r?)")
_LISTED_FIRST = re.compile(r"(.+)_[01],(?:\1_[12],)?\\[lch]?dots[bc]?,?\1_[a-zA-Z]")


def _pieces(tokens: Sequence[Token]) -> list[list[Token]]:
    pieces: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text in "{(") - (token.text in "})")
        if token.text == "," and not depth:
            pieces.append([])
        elif token.text != " ":
            pieces[-1].append(token)
    return pieces


def subjects(tokens: Sequence[Token], scope: Scope, findings: Findings) -> list[Term]:
    """The things that `$a, b$` or `$f_1, \\dots, f_T$` lists. Nothing for any other formula."""
    pieces = _pieces(tokens)
    dotted = [piece for piece in pieces if piece and piece[0].text in _DOTS]
    found = []
    for piece in (piece for piece in pieces if piece and piece not in dotted):
        names = names_in(piece)
        if len(names) != 1:
            return []
        try:
            term = read_tokens(piece, scope, findings)
        except InputError:
            term = var(names[0])
        found.append(shapes.indexed(term if term.op == "index" else var(names[0]), findings))
    if dotted and found and all(term.op == "index" and len(term.args) == 2 for term in found):
        return [call("index", found[0].args[0], var("i"))]
    return [] if dotted else found


def ordered_list(tokens: Sequence[Token], scope: Scope, findings: Findings) -> Term | None:
    """`a_1 \\ge a_2 \\ge \\dots \\ge a_n \\ge 0`: the order of any two, and the bounds."""
    pieces: list[list[Token]] = [[]]
    ops = []
    for token in tokens:
        op = known.RELATIONS.get(known.SYNONYMS.get(token.text, token.text))
        if op in shapes.ORDERS:
            ops.append(op)
            pieces.append([])
        else:
            pieces[-1].append(token)
    gaps = [at for at, piece in enumerate(pieces) if has_dots(piece)]
    if len(gaps) != 1 or not 0 < gaps[0] < len(ops) or len({op[0] for op in ops}) > 1:
        return None
    try:
        before, after = (
            [shapes.indexed(read_tokens(piece, scope, findings), findings) for piece in half]
            for half in (pieces[: gaps[0]], pieces[gaps[0] + 1 :])
        )
    except InputError:
        return None
    stem = after[0].args[:1] if after[0].op == "index" and len(after[0].args) == 2 else None
    written = [t.args[1] for t in (*before, *after) if t.op == "index" and t.args[:1] == stem]
    early = [t.args[1] for t in before if t.op == "index" and t.args[:1] == stem]
    if not stem or early not in ([ZERO], [ONE], [ZERO, ONE], [ONE, TWO]) or not written[-1].free:
        return None
    i, j = (var(fresh_name(letter, free_names(*before, *after))) for letter in "ij")
    order = call(f"{ops[0][0]}e", call("index", *stem, i), call("index", *stem, j))
    pairs = bind("all", i.name, bind("all", j.name, order, i, written[-1]), early[0], written[-1])
    neighbours = zip(ops, [*before, None, *after], [*before[1:], None, *after], strict=False)
    links = (call(op, left, right) for op, left, right in neighbours if left and right)
    return conjunction([pairs, *links])


def length_of_list(tokens: Sequence[Token]) -> Term | None:
    """To write `x_1, \\dots, x_n` is to say that n is at least 1."""
    text = "".join(token.text for token in tokens if token.text not in " {}")
    text = re.sub(r"\^\((\w)\)", r"_\1", text)
    found = _LIST.match(text) or _LIST.match(_ORDERING.sub(",", text))
    return call("ge", var(found[2]), ONE) if found else None


def listed_entry(tokens: Sequence[Token], scope: Scope, findings: Findings) -> Term | None:
    """`a_1^2, \\dots, a_n^2` as `a_i^2`, to go with the subject `X_1, \\dots, X_n`."""
    pieces = [piece for piece in _pieces(tokens) if piece and not has_dots(piece)]
    if not pieces or not has_dots(tokens):
        return None
    try:
        first, last = (
            shapes.indexed(read_tokens(pieces[at], scope, findings), findings) for at in (0, -1)
        )
    except InputError:
        return None
    entries = [atom for atom in shapes.atoms(last) if atom.op == "index"]
    if len(entries) != 1 or entries[0].args[-1].op != "var":
        return None
    count = entries[0].args[-1].name
    alike = first in (last, substitute(last, {count: ONE}))
    return substitute(last, {count: var("i")}) if alike else None


def family_as_list(tokens: Sequence[Token]) -> Sequence[Token]:
    """`(X_i)_{i=1}^n` and `\\{X_i\\}_i` as `X_i, \\dots`. Any other formula stays as it is."""
    try:
        nodes = nest(clean(tokens))
    except InputError:
        return tokens
    scripts = [node.text for node in nodes[1:] if node.kind == "script"]
    if len(scripts) != len(nodes) - 1 or not nodes[0].encloses("(", r"\{") or scripts == ["^"]:
        return tokens
    below = next((node.items[:1] for node in nodes[1:] if node.text == "_"), None)
    member = _FAMILY_MEMBER.fullmatch(spelled(nodes[0].items).replace(" ", ""))
    if not member or member[1] not in (spelled(below) if below else "iknt"):
        return tokens
    texts = [token.text for token in tokens]
    start = next(at for at, text in enumerate(texts) if text in ("(", r"\{")) + 1
    end = next(at for at, text in enumerate(texts) if text in (")", r"\}"))
    inner = [token for token in tokens[start:end] if not _SIZING.fullmatch(token.text)]
    return [*inner, Token(",", tokens[end].position), Token(_DOTS[0], tokens[end].position)]


def as_range(tokens: Sequence[Token]) -> Sequence[Token]:
    """`t = 1, \\dots, T` as a membership, and `t = 0, 1, \\dots` as a bound."""
    texts = [token.text for token in tokens]
    dots = [place for place, text in enumerate(texts) if text in _DOTS]
    if len(dots) != 1 or texts.count("=") != 1 or "," not in texts[texts.index("=") : dots[0]]:
        return tokens
    sign = texts.index("=")
    if not names_in(tokens[:sign]) or "(" in texts[sign : texts.index(",", sign)]:
        return tokens
    head, position = list(tokens[:sign]), tokens[sign].position
    if not "".join(texts[dots[0] + 1 :]).strip(" ,."):
        first = [
            int(part)
            for part in "".join(texts[sign + 1 : dots[0]]).split(",")[:2]
            if part.strip().isdigit()
        ]
        if first[1:] and first[1] != first[0] + 1:
            return tokens
        return [*head, Token(r"\ge", position), *tokens[sign + 1 : texts.index(",", sign)]]
    rest = list(tokens[sign + 1 :])
    while rest[-1].text in " ,.":
        rest.pop()
    opening = [Token(r"\in", position), Token(r"\{", position)]
    return [*head, *opening, *rest, Token(r"\}", rest[-1].position)]


def has_dots(tokens: Sequence[Token]) -> bool:
    return any(token.text in _DOTS for token in tokens)


def _relation_places(tokens: Sequence[Token]) -> list[int]:
    signs = (known.SYNONYMS.get(token.text, token.text) for token in tokens)
    return [at for at, sign in enumerate(signs) if sign in known.ALL_RELATIONS]


def as_entry(tokens: Sequence[Token]) -> Sequence[Token]:
    """`x_1, \\dots, x_n > 0` as `x_i > 0`. Any other formula stays as it is."""
    sign = min(_relation_places(tokens), default=0)
    listed = "".join(token.text for token in tokens[:sign] if token.text not in " {}")
    if not _LISTED_FIRST.fullmatch(listed) or any(t.text in ("i", "=") for t in tokens[sign:]):
        return tokens
    last = [token for token in _pieces(tokens[:sign])[-1] if token.text not in _DOTS]
    count = max(at for at, token in enumerate(last) if token.text != "}")
    return [*last[:count], Token("i", last[count].position), *last[count + 1 :], *tokens[sign:]]


def is_range(tokens: Sequence[Token]) -> bool:
    """Whether it only lists names, perhaps with one relation that they are in."""
    places = _relation_places(tokens)
    end = places[0] if places else len(tokens)
    is_plain = all(token.text not in (":", r"\forall", r"\exists") for token in tokens)
    return is_plain and len(places) < 2 and bool(tokens) and bool(names_in(tokens[:end]))
