"""A name as a number, an entry of a sequence, or a function applied to its arguments."""

import re
from dataclasses import replace
from functools import partial

from lemmacheck.syntax.latex import applications, averages, notation
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.brackets import CONDITIONING
from lemmacheck.syntax.latex.nodes import Cursor, Node, Nodes, has, refuse, spelled
from lemmacheck.syntax.latex.opaque import dependencies, opaque, pattern, unread
from lemmacheck.syntax.latex.reader import Reader
from lemmacheck.syntax.latex.scope import Scope, sequence_stem, sign_of
from lemmacheck.syntax.latex.spelling import Name, identifier, is_transposition, letters, take_name
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import PI, Term, call, free_names, subterms, var

_INDEX_OPS = ("var", "num", "add", "mul", "neg", "pow", "index", "apply")
_FUNCTION_LETTERS = ("f", "g", "h", "F", "phi", "varphi", "psi", "Phi", "Psi", "ell")
_CONSTANT_LETTERS = known.words(
    "a b c d k m n t x y C K N T alpha beta gamma delta epsilon varepsilon eta kappa lambda rho tau"
)
_USUAL_BASES = known.words("omega zeta q r w x z")
_SHORT_LABELS = ("i n", "o n", "u p", "l b", "u b", "t h", "t r", "t e", "M L", "L S", "M C")
_COUNT = re.compile(r"[0-9]+|(?:[a-zKNT]|ell)(?: [-+] (?:[0-9]+|[i-nst]))?")
_PLACE = re.compile(r"[0-9]+|[a-zA-Z]|(?:- |[0-9] )?[i-ntN](?: [-+] (?:[0-9]+|[i-ntN]))*")
_INSTANT = re.compile("[0-9]+|[kst]")
_TWO_INDICES = re.compile("[ijkl] [ijkl]|(?:mu|nu|rho|sigma) (?:mu|nu|rho|sigma)")
_ENTRY = re.compile("[i-lxy],? [i-lxy]")
_OF_A_MATRIX = re.compile("[ABHMQW](?![a-z])|Sigma")
# What a term is called under its brace.
TERM_LABEL = re.compile(r"\((?:[a-zA-Z]|[ivIV ]+)\)")
_LISTING = {",", ";", ":", *CONDITIONING, *known.ALL_RELATIONS}


def is_argument_list(node: Node) -> bool:
    """`(x)` or `(x, y)`: nobody brackets a factor like that."""
    if not node.encloses("("):
        return False
    inner = Cursor(node.items, node)
    name = take_name(inner)
    bare = name is not None and inner.done and name.superscript is None
    kinds = [item.kind for item in node.items]
    bare = bare or spelled(node.items) in (r"\emptyset", r"\cdot")
    return bare or has(node.items, _LISTING) or kinds in (["number"], ["text"])


def is_place(node: Node, after: Node) -> bool:
    """The `[n]` or `[n - 1]` of a signal or an array, but not `[x]_+` or `[x]_i`."""
    is_marked = after.kind == "script" and (after.text == "_" or spelled(after.items) in "+-")
    return node.encloses("[") and not is_marked and bool(_PLACE.fullmatch(spelled(node.items)))


def named(parser: Reader, cursor: Cursor) -> tuple[Term, Node | None] | None:
    """If a name stands next: its value, and the power that it is still to be raised to."""
    _check_letters(parser, cursor)
    start = cursor.index
    special = averages.lettered(parser, cursor)
    if special is not None:
        return special, None
    if cursor.next.symbol == r"\nabla":
        return applications.gradient(parser, cursor), None
    if cursor.next.symbol == r"\partial":
        return applications.partial_derivative(parser, cursor), None
    first, name = cursor.index, take_name(cursor)
    if name is None:
        return None
    if name.inner and not parser.scope.sort(name.stem).sequence:
        indexed = {term.name for term in dependencies(parser, [cursor.nodes[first]])}
        name = name.unstacked() if indexed & set(parser.bound) else name
    bracket = averages.bracket_next(cursor)
    if bracket is not None and (term := applications.standard(parser, name, bracket)):
        cursor.take()
        return term, None
    if bracket is not None and _is_transposed_value(parser, name, bracket):
        cursor.take()
        plain = replace(name, superscript=None)
        return call("transpose", _applied(parser, cursor, plain, bracket)), None
    if bracket is not None and not _multiplies(parser, name, bracket, cursor.peek(1)):
        cursor.take()
        return _applied(parser, cursor, name, bracket), None
    bare = notation.functions().get((name.whole, ".")) if name.place.kind == "word" else None
    if bare and name.superscript is None and parser.starts_factor(cursor.next):
        return call(bare, parser.product(cursor, partial(_ends_argument, parser, name))), None
    label = name.marks[name.marks.rfind("_sup_") :]
    if (
        label in ("_sup_t", "_sup_H")
        and label[-1] not in parser.bound
        and not _is_declared(parser, name)
    ):
        readings, fix = ("a transpose", "a label"), r"write ^\top, or \cdot"
        if parser.takes_first(name.place, cursor.since(start), readings, fix):
            plain = replace(name, marks=name.marks.removesuffix(label))
            return call("transpose", _value(parser, plain)), None
    if _takes_next_factor(parser, name, cursor):
        return _unbracketed(parser, cursor, start), None
    if name.place.kind == "run" or _is_tagged(parser, name):
        return _tagged(parser, cursor, name, start)
    return _value(parser, name), name.superscript


def _ends_argument(parser: Reader, name: Name, cursor: Cursor) -> bool:
    r"""The bracket of `\det V (1 + c)` may be a factor of the determinant, or of V."""
    if name.whole != "det" or not cursor.next.is_bracket:
        return parser.starts_operator(cursor)
    readings = "a factor after the determinant", "a factor inside the determinant"
    return parser.takes_first(cursor.next, [cursor.next], readings, "add brackets")


def _takes_next_factor(parser: Reader, name: Name, cursor: Cursor) -> bool:
    """`\\arcsin x` is no product, and `E X` need not be one."""
    averaging = parser.scope.document and name.base == "E" and not name.marks
    worded = parser.scope.document and name.place.kind == "word" and len(name.place.text) > 1
    applies = name.place.applies or averaging or (worded and cursor.next.kind == "letter")
    if not applies or not parser.starts_factor(cursor.next):
        return False
    if _is_declared(parser, name) or _keys(name) & parser.scope.operands:
        return False
    doubt = refuse(f"unknown function {name.whole}", name.place)
    parser.findings.undecided.update(dict.fromkeys(_keys(name), doubt))
    return True


def _unbracketed(parser: Reader, cursor: Cursor, start: int) -> Term:
    """As one opaque term, it stands for every reading of how far the argument reaches."""
    head = cursor.nodes[start].text
    if not parser.scope.document:
        raise refuse(f"unknown function {head}", cursor.nodes[start])
    parser.product(cursor, lambda at: at.next.symbol in known.TIMES or at.next.text == head)
    return unread(parser, cursor.since(start), f"the function {head}")


def worded(parser: Reader, cursor: Cursor) -> Term:
    """`\\text{total regret}` is a name."""
    node = cursor.next
    if parser.scope.document and TERM_LABEL.fullmatch(node.text.strip()):
        return opaque(f"({' '.join(cursor.take().text.strip(' ()'))})", map(var, parser.bound))
    if not parser.scope.document or any(sign in node.text for sign in "$\\("):
        raise refuse(f"the words {node.text.strip()[:40]!r} stand inside a formula", node)
    cursor.take()
    return opaque(identifier(node.text), map(var, parser.bound))


def _check_letters(parser: Reader, cursor: Cursor) -> None:
    """Italic letters multiply, unless they spell a word or a declared name."""
    node, scope = cursor.next, parser.scope
    spelt_out = set(node.text) <= scope.numbers or _is_factor(cursor, scope)
    if node.kind == "run" and node.text not in known.WORDS and spelt_out:
        factors = [Node("letter", letter, node.position) for letter in node.text]
        cursor.nodes = [*cursor.nodes[: cursor.index], *factors, *cursor.rest[1:]]
    spelt = ""
    while (letter := cursor.peek(len(spelt))).kind == "letter" and len(letter.text) == 1:
        if letter.position != node.position + len(spelt):
            break
        spelt += letter.text
    if len(spelt) > 1 and (spelt in scope.numbers or spelt in scope.sorts):
        raise refuse(_word_or_product(spelt), node)


def _is_factor(cursor: Cursor, scope: Scope) -> bool:
    r"""In `KL\gamma^2`, two capitals that take no argument are a product."""
    text, after = cursor.next.text, cursor.peek(1)
    return scope.document and len(text) == 2 and text.isupper() and after.kind == "letter"


def _word_or_product(word: str) -> str:
    command = f"\\{word}" if word in known.WORDS else f"\\mathit{{{word}}}"
    return (
        f"ambiguous: {word} may be one name or the product {'*'.join(word)}; "
        f"write {command}, or put spaces between the letters"
    )


def _keys(name: Name) -> set[str]:
    """What a name may be known as: itself, or the sequence that it is an entry of."""
    arities = (1, 2) if name.subscript is not None else ()
    return {name.whole, *(sequence_stem(name.stem, arity) for arity in arities)}


def _is_declared(parser: Reader, name: Name) -> bool:
    scope = parser.scope
    if name.whole in scope.sorts or (name.subscript and scope.sort(name.stem).sequence):
        return True
    return not _keys(name).isdisjoint((*scope.numbers, *parser.bound))


def _may_multiply(name: Name, scope: Scope) -> bool:
    letter = name.place.kind == "letter" and name.base not in _FUNCTION_LETTERS
    letter &= not name.base.endswith(("_cal", "_scr"))
    return letter and _keys(name).isdisjoint(scope.applied)


def _is_transposed_value(parser: Reader, name: Name, bracket: Node) -> bool:
    """In `Y^\\top(0)` and `Y^\\top(t)`, what is in brackets is no factor."""
    power = name.superscript
    if not parser.scope.document or power is None or not is_argument_list(bracket):
        return False
    is_value = not _keys(name).isdisjoint(parser.scope.applied)
    is_value |= bool(_INSTANT.fullmatch(spelled(bracket.items)))
    return is_value and is_transposition(power)


def _is_spectral(name: Name, bracket: Node, scope: Scope) -> bool:
    r"""`\lambda_+(M - N)` and `\sigma_i(AB)` are of a matrix, and no multiples of it."""
    is_marked = name.subscript is not None or name.whole != name.base
    if name.base not in ("lambda", "sigma") or not is_marked or not bracket.encloses("("):
        return False
    inside = {node.text for node in bracket.items if node.kind == "letter"} - scope.numbers
    capitals = [letter for letter in inside if letter[0].isupper()]
    if name.whole.endswith(("_plus", "_minus")):
        return bool(capitals) and (scope.matrices or len(capitals) == len(inside))
    are_matrices = len(capitals) == len(inside) and any(map(_OF_A_MATRIX.match, inside))
    return are_matrices and name.superscript is None


def _multiplies(parser: Reader, name: Name, bracket: Node, after: Node) -> bool:
    scope, power = parser.scope, name.superscript
    kinds = scope.sort(name.whole).kind.name, scope.sort(name.stem).kind.name
    declared = kinds[0] == "function" or (kinds[1] == "function" and scope.sort(name.stem).sequence)
    if has(bracket.items, _LISTING) or declared:
        return False
    transposed = power is not None and (is_transposition(power) or spelled(power.items) == "T")
    if not transposed and not _keys(name).isdisjoint(scope.applied):
        return False
    if bracket.encloses("[") and f"{name.base}[" in scope.unusual and not transposed:
        return False
    if is_place(bracket, after) and not transposed and not name.is_constant:
        if not scope.document:
            raise refuse(
                f"write an entry of {name.whole} with _, and a product with \\cdot", bracket
            )
        return False
    # In c(x^*)^2 the brackets are needed for the power.
    listed = is_argument_list(bracket) and not (after.text == "^" and len(bracket.items) > 1)
    if name.is_constant:
        return power is not None or not listed
    is_extreme = name.whole.endswith(("_max", "_min"))
    if (name.whole in parser.bound or is_extreme) and scope.document and listed:
        return False
    if scope.document and not scope.exacting and _is_spectral(name, bracket, scope):
        return False
    if _is_declared(parser, name):
        # "Fix h" makes h no more than a name that is not random.
        doubted = listed and scope.document and not scope.exacting and not transposed
        # Y(0) and Y(omega) are values of Y, whatever else Y is.
        at_a_number = [node.kind for node in bracket.items] == ["number"]
        is_factor = name.base in _CONSTANT_LETTERS or name.whole in scope.sorts
        is_factor &= name.base not in _FUNCTION_LETTERS[:3]
        at_an_outcome = scope.sort(name.whole).random and spelled(bracket.items) == "omega"
        if doubted and (at_a_number or at_an_outcome) and name.whole in scope.sorts:
            return False
        if doubted and (at_a_number or not is_factor):
            readings = "a product", "the value of a function"
            # A factor that is one letter needs no brackets.
            is_bare = [node.kind for node in bracket.items] == ["letter"]
            written = [name.place, bracket]
            return not is_bare and parser.takes_first(name.place, written, readings, "", False)
        return not (listed and scope.document and "vector" in kinds and not transposed)
    keys = _keys(name)
    if power is not None and transposed:
        return not listed or is_transposition(power)
    if keys & scope.operands and not (scope.document and listed):
        return True
    raised = power is not None and spelled(power.items) != "- 1"
    if raised and not (scope.document or listed or name.base in _FUNCTION_LETTERS):
        return True
    whole, inside = spelled([name.place]), spelled(bracket.items)[:60]
    cause = (
        f"ambiguous: {whole}({inside}) may be the value of a function or a product; "
        f"for a product, write {whole} \\cdot ({inside}) or give a hypothesis on {name.whole}"
    )
    parser.findings.undecided.update(dict.fromkeys(keys, refuse(cause, name.place)))
    # A factor that has no sign in it needs no brackets.
    listed |= f"{name.base}(" in scope.unusual and not has(bracket.items, known.SIGNS)
    if scope.document and not listed and _may_multiply(name, scope):
        readings = "a product", "the value of a function"
        fix, usual = r"for a product, write \cdot", name.base in _CONSTANT_LETTERS
        usual = (usual or not keys.isdisjoint(scope.valued)) and not _is_tagged(parser, name)
        return parser.takes_first(name.place, [name.place, bracket], readings, fix, usual)
    return False


def _head(parser: Reader, name: Name, power: bool) -> tuple[str, list[Term]]:
    """The label and the arguments of an opaque term, as far as its scripts give them."""
    label = name.stem.removesuffix("_")
    arguments = [var(letter) for letter in parser.bound if letter == name.whole]
    if name.place.kind == "run":
        arguments += [var(letter) for letter in parser.bound if letter in name.base]
    for script in (name.subscript, name.superscript if power else None):
        if script is not None:
            items, form = script.items, "{}"
            if len(items) == 1 and items[0].encloses("("):
                items, form = items[0].items, "({})"
            inner, terms = pattern(parser, items, subscript=True)
            label += script.text + form.format(inner if len(inner) == 1 else f"{{{inner}}}")
            arguments += terms
    return label, arguments


def value_at(parser: Reader, name: Name, bracket: Node) -> Term:
    """The value of a function. With a mark above its name, or a list with dots, it is opaque."""
    found = applications.arguments(parser, bracket)
    if found is not None and name.base.lower() not in known.UNKNOWN_FUNCTIONS:
        value = _function_value(parser, name, *found)
        if value is not None:
            return value
    if not parser.scope.document:
        raise refuse(f"unknown function {name.whole}", name.place)
    inner, given = pattern(parser, bracket.items)
    label, arguments = _head(parser, name, power=True)
    return opaque(f"{label}{bracket.text[-1]}{inner}{bracket.closing[-1]}", arguments + given)


def _function_value(parser: Reader, name: Name, suffix: str, given: list[Term]) -> Term | None:
    """In `V^a(s)` what stands above is one more argument, which is right for a power too."""
    above = name.superscript.items if name.superscript else ()
    power = spelled(above) in ("2", "3", "4") and name.whole not in parser.scope.iterates
    # `P^2(x, y)` is an entry of a power.
    power &= not (name.base in ("P", "Q") and len(given) == 2 and parser.scope.document)
    label = bool(above) and not power
    if label and (not parser.scope.document or all(node.kind == "symbol" for node in above)):
        return None
    plain = replace(name, base=name.base + suffix + "_sup" * label, superscript=None)
    head = _value(parser, plain, applied=True)
    try:
        extra = [parser.quantity(above, name.place)] if above else []
    except InputError:
        return None
    if _TWO_INDICES.fullmatch(spelled(above)) or head.op not in ("var", "index"):
        return None
    if label and name.whole in parser.bound:
        return None
    if not label:
        return call("apply", head, *given) ** extra[0] if power else call("apply", head, *given)
    value = call("apply", head, var("pi_") if extra[0] is PI else extra[0], *given)
    if not spelled(above).startswith(("pi", "0")):
        said = f"the superscript of {name.whole} may be a power, an inverse or a derivative"
        parser.findings.loose[sign_of(value)] = said
    return value


def _applied(parser: Reader, cursor: Cursor, name: Name, bracket: Node) -> Term:
    known_as = parser.scope.sort(name.whole).kind.name, parser.scope.sort(name.stem).kind.name
    sure = "function" in known_as
    if sure or (
        is_argument_list(bracket) and name.base[0] in "fgh" and name.place.kind == "letter"
    ):
        for key in _keys(name):
            parser.findings.undecided.pop(key, None)
    elif not parser.scope.document and name.whole not in parser.findings.undecided:
        raise refuse(f"unknown function {name.whole}", name.place)
    if is_argument_list(bracket) or is_place(bracket, cursor.next):
        parser.findings.applied |= _keys(name)
    return value_at(parser, name, bracket)


def _is_tagged(parser: Reader, name: Name) -> bool:
    """Whether the superscript may be a label or an index, as in x^{(k)}, x^0, x^+ and V^\\pi."""
    power = name.superscript
    if power is None or name.is_constant or is_transposition(power):
        return False
    first = power.items[0]
    if name.whole in parser.scope.iterates or _counts_vectors(parser, name):
        return True
    if has(power.items, {",", ":"}) or all(node.kind == "symbol" for node in power.items):
        return True
    fancy = first.text == "pi" or first.text.endswith(("_cal", "_bf", "_bb", "_scr"))
    declared = name.whole in parser.scope.numbers
    if (fancy or spelled(power.items) in ("0", "1")) and parser.scope.document and not declared:
        return True
    # In x_t^i and a_{1:t}^m, the letter above is one more index.
    ranged = name.subscript is not None and has(name.subscript.items, {":"})
    indexed = name.subscript is not None and spelled(power.items) in ("a", "i", "j")
    if parser.scope.document and (ranged or indexed) and first.kind == "letter":
        return True
    if parser.scope.document and spelled(power.items) in _SHORT_LABELS:
        return name.base not in ("omega", "zeta")
    if parser.scope.document and _is_a_word(power.items, parser):
        return True
    # A tensor has them above. A root of unity, or a number, is raised to their product.
    if parser.scope.document and _TWO_INDICES.fullmatch(spelled(power.items)):
        return not declared and name.base not in _USUAL_BASES
    # `P^m_{ij}` is an entry of a power.
    is_entry = name.subscript is not None and _ENTRY.fullmatch(spelled(name.subscript.items))
    is_matrix = name.base[0].isupper() or name.base == "p"
    if parser.scope.document and is_entry and is_matrix and letters(power.items):
        return True
    if _may_be_a_power(parser, name, power):
        readings = "a name with a label above it", "a power"
        return parser.takes_first(name.place, [name.place, power], readings, "")
    is_layer = parser.scope.document and first.encloses("[")
    return len(power.items) == 1 and (first.encloses("(") or is_layer)


def _may_be_a_power(parser: Reader, name: Name, power: Node) -> bool:
    """Some bracket an exponent that has a sign in it, as in `n^{(1 - a)}`."""
    first, scope = power.items[0], parser.scope
    is_signed = len(power.items) == 1 and first.encloses("(") and has(first.items, {"-", "+", "/"})
    is_plain = name.subscript is None and name.base in _CONSTANT_LETTERS | {"p", "q", "r", "z"}
    is_counted = f"{name.base}_step[]" in scope.valued or name.whole in scope.sorts
    return scope.document and not scope.exacting and is_signed and is_plain and not is_counted


def _counts_vectors(parser: Reader, name: Name) -> bool:
    """A vector has no k-th power. But its plain letter may since have become a number."""
    scope, above = parser.scope, spelled(name.superscript.items) if name.superscript else ""
    is_vector = name.whole in scope.vectors
    is_marked = name.base.islower() and name.base.endswith(("_bf", "_vec"))
    is_count = bool(_COUNT.fullmatch(above)) and not above.isdigit() and above not in ("T", "c")
    if not (scope.document and is_count) or scope.exacting or name.whole in scope.numbers:
        return False
    readings = "a vector with an index above it", "something that is raised to a power"
    return is_marked or (is_vector and parser.takes_first(name.place, [name.place], readings, ""))


def _is_a_word(nodes: Nodes, parser: Reader) -> bool:
    """The `hom` of `N^{hom}`: three or more letters, with a vowel, and not all of them names."""
    text = "".join(node.text if node.kind == "letter" else "?" for node in nodes)
    is_spelt = len(text) == len(nodes) > 2 and text.isalpha() and text.islower()
    return is_spelt and bool(set(text) & set("aeou")) and not set(text) <= parser.scope.numbers


def _tagged(parser: Reader, cursor: Cursor, name: Name, start: int) -> tuple[Term, Node | None]:
    tagged = _is_tagged(parser, name)
    if not parser.scope.document:
        if name.superscript is None or not tagged:
            raise refuse(_word_or_product(name.base), name.place)
        cause = (
            f"ambiguous: {spelled(cursor.since(start))[:60]} may be a power, or a label, an index "
            "or a derivative; write a power without brackets, and a label as a subscript"
        )
        raise refuse(cause, name.superscript)
    if tagged and (entry := _iterate(parser, name) or _signed(parser, name)) is not None:
        return entry, None
    label, arguments = _head(parser, name, power=tagged)
    return opaque(label, arguments), None if tagged else name.superscript


def _signed(parser: Reader, name: Name) -> Term | None:
    """`x^+` is a name of its own, such as the next point, or else the positive part of x."""
    sign = {"+": "plus", "-": "minus"}.get(
        spelled(name.superscript.items) if name.superscript else ""
    )
    # Other capitals may be matrices, with a pseudo-inverse.
    is_number = name.base[0].islower() or (name.base in "XYZ" and not parser.scope.matrices)
    if sign is None or not is_number or name.whole in parser.bound:
        return None
    plain = replace(name, superscript=None)
    readings = "a name with a sign above it", "the positive or negative part of a name"
    own = replace(plain, marks=f"{name.marks}_sup_{sign}")
    is_plain = parser.scope.exacting or not _keys(own).isdisjoint(parser.scope.valued)
    is_plain |= _is_declared(parser, own)
    if is_plain or parser.takes_first(name.place, [name.place], readings, ""):
        return _value(parser, own)
    value = _value(parser, plain)
    return call("max", value if sign == "plus" else -value, 0)


def _iterate(parser: Reader, name: Name) -> Term | None:
    """`x^{(k)}` and `x_i^{(k)}` as entries of a sequence, whose first index is the one above."""
    above = name.superscript
    assert above is not None, "it is tagged"
    items = above.items[0].items if above.items[0].encloses("(", "[") else above.items
    is_counted = name.whole in parser.scope.iterates or _counts_vectors(parser, name)
    if items is above.items and not is_counted:
        return None
    if not _COUNT.fullmatch(spelled(items)) or name.place.kind == "run":
        return None
    comma = Node("symbol", ",", above.position)
    below = (*items, comma, *name.subscript.items) if name.subscript else items
    script = replace(above, text="_", items=below)
    return _value(
        parser, replace(name, base=f"{name.base}_step", subscript=script, superscript=None)
    )


def _value(parser: Reader, name: Name, applied: bool = False) -> Term:
    scope = parser.scope
    if name.is_constant and name.whole not in parser.bound:
        return var(f"{name.base}_") if applied else Term(name.base)
    if name.whole in parser.bound:
        return var(name.whole)
    if name.whole == "i" and scope.imaginary:
        raise refuse("complex numbers are not read", name.place)
    # An upright letter above a name may be the index of a sum.
    above = [var(index) for index in parser.bound if f"_sup_{index}_" in f"{name.marks}_"]
    if above or (name.place.kind == "run" and not set(name.base).isdisjoint(parser.bound)):
        label, arguments = _head(parser, name, power=False)
        return opaque(label, arguments + above)
    ordered = name.subscript.items if name.subscript else ()
    if len(ordered) == 1 and ordered[0].encloses("(") and name.subscript:
        # An order statistic is no entry of the sequence itself.
        below = replace(name.subscript, items=ordered[0].items)
        name = replace(name, base=f"{name.base}_ordered", subscript=below)
    if name.subscript is None:
        # The point w is not the sequence w_t.
        clashes = scope.document and scope.sort(name.whole).sequence
        return var(name.whole + "_plain" * clashes)
    label, indices = pattern(parser, name.subscript.items, subscript=True)
    listed = bool(indices) and label == ",".join("." * len(indices))
    whole = listed and all(_is_index(term) for term in subterms(*indices))
    if scope.sort(name.stem).sequence and (whole or (listed and not scope.document)):
        return call("index", var(name.stem), *indices)
    if (
        name.stem == "delta"
        and len(indices) == 2
        and free_names(*indices) <= set("ijkl")
        and scope.document
    ):
        readings, written = ("a name", "Kronecker's delta"), [name.place, name.subscript]
        if not scope.exacting and not parser.takes_first(name.place, written, readings, ""):
            return call("ind", call("eq", *indices))
    entry = call("index", var(sequence_stem(name.stem, len(indices))), *indices)
    varies = not entry.free.isdisjoint(parser.bound)
    if varies and whole:
        return entry
    if varies or (indices and scope.sort(name.stem).sequence):
        if not scope.document:
            raise refuse(f"cannot read the index of {name.stem}", name.subscript)
        head, arguments = _head(parser, name, power=False)
        return opaque(head, arguments + [var(name.stem)] * (name.stem in scope.sorts))
    if whole:
        parser.findings.subscripted[name.whole] = entry
    else:
        # Three indices in a row look like a word.
        row = letters(name.subscript.items) if label.isalpha() and label != "min" else ()
        inner = frozenset(row) if set(label).isdisjoint("aeou") else frozenset()
        parser.findings.concealed[name.whole] = inner | free_names(*indices)
    return var(name.whole)


def _is_index(term: Term) -> bool:
    return term.op in _INDEX_OPS and getattr(term.value, "denominator", 1) == 1
