"""Reads the formulas of one display together, since each may show what another's letters are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile, zip_longest

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.brackets import nest
from lemmacheck.syntax.latex.logic import is_proposition, proposition
from lemmacheck.syntax.latex.lookalikes import lookalike
from lemmacheck.syntax.latex.nodes import (
    Cursor,
    Node,
    Nodes,
    descendants,
    has,
    refuse,
    spelled,
    split,
)
from lemmacheck.syntax.latex.parser import Parser
from lemmacheck.syntax.latex.scope import (
    OTHER_NORM,
    Findings,
    Scope,
    arithmetic_operands,
    bare_letter,
    letter_of,
)
from lemmacheck.syntax.latex.spelling import Name, is_transposition, letters, take_name
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import Term, free_names

_COUNTER = re.compile(r"[ijklnstN](?: [-+] [0-9]+)?")
_STEP = re.compile(r"\^\{?[kt]\b")
_RATIOS = ("gamma", "rho", "p", "q", "e")
_SPACES = ("C", "H", "L", "S", "ell")
_VARIABLES = (*"tuvwxyzWXYZ", "theta")
_MATRIX_WORDS = ("tr", "Tr", "trace", "det", "diag", "rank")
_MATRIX_SIGNS = (r"\preceq", r"\succeq", r"\succ", r"\prec", r"\otimes", r"\odot", r"\begin")


@dataclass(frozen=True)
class Parsed:
    """A term or why there is none, with what was assumed and which choices were open."""

    term: Term | InputError
    notes: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()


class Survey:
    """Rows whose brackets are paired, each read in the light of the others."""

    def __init__(
        self, rows: Sequence[Nodes], scope: Scope, findings: Findings, bound: tuple[str, ...] = ()
    ) -> None:
        self.scope, self._findings, self._bound = _surveyed(scope, rows), findings, bound
        self.parsed = self._reading(rows)
        terms = [parsed.term for parsed in self.parsed if isinstance(parsed.term, Term)]
        operands = frozenset(arithmetic_operands(terms))
        if self.scope.matrices:
            findings.beside_matrices.update(map(letter_of, free_names(*terms)))
        # What the display shows of a name counts for more than a definition elsewhere.
        applied = scope.applied - operands | findings.applied - scope.numbers
        open_names = findings.undecided.keys() | findings.applied | scope.applied & operands
        if not (operands | applied).isdisjoint(open_names):
            self.scope = replace(self.scope, operands=operands | scope.operands, applied=applied)
            self.parsed = self._reading(rows)

    def _reading(self, rows: Sequence[Nodes]) -> list[Parsed]:
        self._findings.undecided.clear()
        return [self.read(row) for row in rows]

    def read(self, nodes: Nodes, overruled: Iterable[str] = ()) -> Parsed:
        scope = replace(self.scope, overruled=frozenset(overruled)) if overruled else self.scope
        parser = Parser(scope, self._findings, self._bound)
        try:
            if is_proposition(nodes):
                term = proposition(parser, nodes, nodes[0])
            else:
                term = parser.quantity(nodes, nodes[0])
            is_guessed = scope.document and not scope.exacting
            if is_guessed and (cause := lookalike(term, scope, self._findings)):
                raise refuse(cause, nodes[0])
        except InputError as error:
            return Parsed(error, choices=tuple(parser.choices))
        notes = dict.fromkeys((*parser.choices.values(), *parser.notes))
        return Parsed(term, tuple(notes), tuple(parser.choices))


def read_together(
    rows: Sequence[Nodes], scope: Scope, findings: Findings, bound: tuple[str, ...] = ()
) -> tuple[list[Term | InputError], Scope]:
    """Each row, which must not be empty, as a term, or why it cannot be read."""
    nested = [paired(row) for row in rows]
    survey = Survey(
        [row for row in nested if not isinstance(row, InputError)], scope, findings, bound
    )
    parsed = iter(survey.parsed)
    return [
        row if isinstance(row, InputError) else next(parsed).term for row in nested
    ], survey.scope


def paired(row: Nodes) -> Nodes | InputError:
    try:
        return nest(row) or refuse("the formula is empty", row[0])
    except InputError as error:
        return error


def _surveyed(scope: Scope, rows: Sequence[Nodes]) -> Scope:
    flat = [node for row in rows for node in descendants(row)]
    lists = [*rows, *(node.items for node in flat if node.items)]
    pairs = [pair for nodes in lists for pair in pairwise(nodes)]
    marks = {
        spelled(after.items)
        for node, after in pairs
        if node.text in (r"\lVert", r"\langle") and after.text == "_"
    }
    counted = any(n.text == "^" and _COUNTER.fullmatch(spelled(n.items)) for n in flat)
    counted |= any(spelled([node]) == "^1" for node in flat if node.text == "^")
    is_integral = has(flat, known.INTEGRALS)
    identity = any(a.text == "I" and b.symbol in known.SIGNS for a, b in pairs)
    identity |= any(b.text == "^" and _is_shifted_by_identity(a) for a, b in pairs)
    identity = identity and len({node.text for node in flat if _is_capital(node, scope)}) > 1
    inverted = {a.text for a, b in pairs if _is_capital(a, scope) and spelled([b]) == "^{- 1}"}
    # Beside a factorial, what is raised is a term of a series.
    counted &= not has(flat, {"!"}) and all(node.text != r"\binom" for node in flat)
    return replace(
        scope,
        counts_to_t=sum(n.text == "T" for n in flat)
        > sum(spelled([n]) == "^T" for n in flat if n.text == "^"),
        # Beside a plain Theta, `Theta (a + b)` is no order of growth.
        operands=scope.operands
        | {a.text for a, b in pairs if a.text == "Theta" and b.kind == "letter"},
        unusual=scope.unusual | _labelled_above(lists, scope),
        meanings={**_shown_meanings(pairs), **scope.meanings},
        other_norm="*" in marks or OTHER_NORM in scope.unusual,
        integrated=frozenset(
            b.text for a, b in pairs if a.text == "d" and b.kind == "letter" and is_integral
        ),
        space=_space(lists, marks),
        imaginary="i" not in scope.numbers and _is_imaginary(flat, pairs),
        differences=_differences(flat, pairs, scope) if scope.document else frozenset(),
        iterates=_iterates(lists, scope) if scope.document and counted else frozenset(),
        vectors=_vectors(flat, pairs, scope) if scope.document else frozenset(),
        matrices=identity
        or len({name for nodes in lists for name in _hinted_matrices(nodes, scope)}) > 1
        or len(inverted - set("KMNT")) > 1
        or any(_is_matrix_sign(node, scope) for node in flat)
        or any(_has_matrix(nodes, scope) for nodes in lists),
    )


def _labelled_above(lists: Sequence[Nodes], scope: Scope) -> set[str]:
    """Beside `A^0_i`, the r of `A^r_i` is no power. Nor is the 2 of `q^2` beside `q^1`."""
    found = set()
    for nodes in lists if scope.document else ():
        for at, letter in enumerate(nodes):
            if letter.kind == "letter" and letter.text not in scope.numbers:
                after = takewhile(lambda node: node.kind == "script", nodes[at + 1 : at + 3])
                scripts = [spelled([script]) for script in after]
                is_first = "^1" in scripts and letter.text not in ("e", *_SPACES)
                if is_first or ("^0" in scripts and len(scripts) > 1):
                    found.add(f"{bare_letter(letter.text)}^")
    return found


def _is_shifted_by_identity(group: Node) -> bool:
    r"""`(A + \lambda I)` or `(I_d + A)`; but `I_1 + I_2` are parts of a sum."""
    if not (group.is_bracket and has(group.items, known.SIGNS)):
        return False
    ends = (group.items[:2], group.items[-2:])
    sized = (b.items for a, b in (end for end in ends if len(end) == 2) if a.text + b.text == "I_")
    return group.items[-1].text == "I" or any(spelled(size) in known.DIMENSIONS for size in sized)


def _space(lists: Sequence[Nodes], marks: set[str]) -> str:
    """Unless one vector has a norm both with and without the name, which must then differ."""
    if len(marks) != 1 or min(marks) not in ("H_cal", "H"):
        return ""
    for nodes in lists:
        norms = [(at, node) for at, node in enumerate(nodes) if node.encloses(r"\lVert")]
        ways = {
            (spelled(n.items), "_" in (s.text for s in nodes[at + 1 : at + 3])) for at, n in norms
        }
        if len(ways) > len({inside for inside, _ in ways}):
            return ""
    return min(marks)


def _is_imaginary(flat: Nodes, pairs: Sequence[tuple[Node, Node]]) -> bool:
    exponents = (b.items for a, b in pairs if (a.text, b.text) in (("e", "^"), (r"\exp", "(")))
    named = ({n.text for n in descendants(e) if n.kind in ("letter", "word")} for e in exponents)
    if not any("i" in names and len(names) > 1 for names in named):
        return False
    return "i" not in letters([node for node in flat if node.kind == "script" and node.text == "_"])


def _differences(flat: Nodes, pairs: Sequence[tuple[Node, Node]], scope: Scope) -> frozenset[str]:
    """A d or a Delta that always stands before something, and once before a variable.

    So too the d of `dA/A`, and a D that stands only before functions.
    """
    found = set()
    fractions = (node.items for node in flat if node.kind == "command" and node.text == r"\frac")
    is_relative = any(spelled(a.items) == f"d {spelled(b.items)}" for a, b in fractions)
    for sign in ("Delta", "D") if has(flat, {r"\int"}) else ("Delta", "D", "d"):
        after = [b for a, b in pairs if (a.kind, a.text) == ("letter", sign)]
        leads = len(after) == sum((node.kind, node.text) == ("letter", sign) for node in flat)
        leads &= all(node.kind in ("letter", "accent") or node.is_bracket for node in after)
        varies = any(bare_letter(node.text) in _VARIABLES for node in after)
        varies |= sign == "d" and is_relative
        if sign == "D":
            varies = len(after) > 1 and all(node.text in ("f", "g", "h") for node in after)
        if leads and varies and (len(after) > 1 or sign not in scope.numbers):
            found.add(sign)
    return frozenset(found)


def _shown_meanings(pairs: Sequence[tuple[Node, Node]]) -> dict[str, str]:
    """Beside `H(X | Y)` or `I(X; Y)`, `H(X)` is an entropy; beside `P(A \\cap B)`, P a chance."""
    signs = {"H": {"|", r"\mid"}, "I": {";"}, "P": {r"\cap", r"\cup"}}
    shown = {a.text for a, b in pairs if a.kind == "letter" and has(b.items, signs.get(a.text, ()))}
    return dict(("P", "P") if letter == "P" else ("H", "entropy") for letter in shown)


def _iterates(lists: Sequence[Nodes], scope: Scope) -> frozenset[str]:
    """A name that is raised to a power mostly stands by itself too. An iterate never does."""
    powers: dict[str, set[str]] = defaultdict(set)
    marked: set[str] = set()
    for nodes in lists:
        cursor = Cursor(nodes, nodes[0])
        while not cursor.done:
            name = take_name(cursor)
            if name is None:
                cursor.take()
                continue
            powers[name.whole].add(spelled(name.superscript.items) if name.superscript else "")
            # x_i^t has two indices, and x^t stands beside x^*.
            marked.add(name.whole if name.subscript else name.base * bool(name.marks))
    counted = [
        name
        for name, found in powers.items()
        if all(_COUNTER.fullmatch(power) or ("1" in found and power.isdigit()) for power in found)
        if name not in scope.numbers and bare_letter(name) not in _RATIOS
    ]
    # So is \bar x^t beside those, or after them.
    plain = (name for name in counted if len(powers[name]) > 1 or name in marked)
    letters = {*map(bare_letter, plain), *map(bare_letter, scope.iterates)}
    return frozenset(name for name in counted if bare_letter(name) in letters)


def _vectors(flat: Nodes, pairs: Sequence[tuple[Node, Node]], scope: Scope) -> frozenset[str]:
    """The small letters that stand alone in a norm or an inner product, or in a sum there.

    With those known before, unless it calculates with the plain letter and has no sign of vectors.
    """
    insides = [node.items for node in flat if node.encloses(r"\lVert", r"\langle")]
    terms = [term for inside in insides for term in split(inside, {*known.SIGNS, ","})[0] if term]
    # The `y^k` of `f(x^k, y^k)` is a point too.
    lists = (node.items for node in flat if node.encloses("(") and has(node.items, {","}))
    terms += (t for each in lists for t in split(each, {","})[0] if _STEP.search(spelled(t)))
    names = ((take_name(cursor := Cursor(term, term[0])), cursor.done) for term in terms)
    own = {name.whole for name, is_alone in names if name and is_alone and name.base.islower()}
    told = scope.vectors | {n for n, sort in scope.sorts.items() if sort.kind.name == "vector"}
    if not terms and not has(flat, {r"\nabla", r"\top"}):
        counts = Counter(node.text for node in flat if node.kind == "letter")
        told -= set(counts - Counter(a.text for a, b in pairs if b.kind == "script"))
    return told | own


def _is_capital(node: Node, scope: Scope) -> bool:
    declared = node.text in scope.numbers or node.text in scope.sorts
    return node.kind == "letter" and node.text[0].isupper() and not declared


def _is_matrix_sign(node: Node, scope: Scope) -> bool:
    bold = _is_capital(node, scope) and node.text.endswith("_bf") and node.text[0] not in "EPI"
    return bold or node.text in _MATRIX_WORDS or node.symbol in _MATRIX_SIGNS


def _hinted_matrices(nodes: Nodes, scope: Scope) -> Iterator[str]:
    """The capitals that the prose hints are matrices, where they stand whole."""
    for node, after in zip_longest(nodes, nodes[1:]):
        is_entry = after is not None and after.text in ("_", "(") and has(after.items, {","})
        if node.text in scope.unusual and _is_capital(node, scope) and not is_entry:
            yield spelled([node, after] if after and after.text == "_" else [node])


def _is_adjoint(starred: Name, cursor: Cursor) -> bool:
    """Whether capitals that end in its own letter multiply it, as in `F^* A F`; or `A^* B`."""
    run = takewhile(lambda node: node.kind == "script" or node.text[:1].isupper(), cursor.rest)
    partners = {starred.place.text, *(("A", "B") if starred.base in ("A", "B") else ())}
    return starred.subscript is None and not partners.isdisjoint(node.text for node in run)


def _has_matrix(nodes: Nodes, scope: Scope) -> bool:
    """Whether a capital letter is transposed, or inverted beside another."""
    cursor = Cursor(nodes, nodes[0])
    while not cursor.done:
        before, name = cursor.peek(-1), take_name(cursor)
        if name is None:
            cursor.take()
        elif _is_capital(name.place, scope) and (
            name.marks.endswith("_sup_t")
            or (name.marks, name.base) == ("_prime", cursor.next.text)
            or (name.marks == "_star" and _is_adjoint(name, cursor))
        ):
            return True
        elif name.superscript is not None and _is_capital(name.place, scope):
            beside = _is_capital(before, scope) or _is_capital(cursor.next, scope)
            power = spelled(name.superscript.items)
            if (
                is_transposition(name.superscript)
                or (power == "t" and name.place.text == cursor.next.text and not name.subscript)
                or power in ("T", "- *")
                or (beside and power in ("- 1", r"\perp"))
            ):
                return True
    return False
