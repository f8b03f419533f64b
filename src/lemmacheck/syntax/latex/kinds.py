"""Works out what kind of thing each name is, from the places where it stands.

Each term has a cell with the kinds that it may still be. Operators narrow and join cells; custom
settles what is left. A demand that cannot be met is passed over, and its term is a `misfit`.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial

from lemmacheck.syntax.latex.cells import (
    ANYTHING,
    ARRAYS,
    LINEAR,
    MATRICES,
    NUMBERS,
    SETS,
    VECTORS,
    Cell,
    multiplied,
    transposed,
)
from lemmacheck.syntax.latex.scope import (
    GRADIENT,
    OPAQUE,
    Findings,
    Scope,
    bare_letter,
    letter_of,
    operators,
)
from lemmacheck.syntax.latex.sets import WHOLE_SPACE
from lemmacheck.terms.inference import signatures
from lemmacheck.terms.kinds import REAL, Kind
from lemmacheck.terms.tree import BINDERS, ONE, OVER_SETS, PROPOSITIONS, ZERO, Term, var
from lemmacheck.theory.table import NUMERIC, OPERATORS

_LETTERS = {"P": NUMBERS | VECTORS, "V": LINEAR}
_KEEPING = ("neg", "div", "sum", "integral", "E", "given", "given_event")
_SET_OPERATIONS = ("union", "intersection", "without")
_POINTS = ("grad", "convex", "concave", "strongly_convex", "smooth", "lipschitz", "bregman")
_SCALAR_LETTERS = ("eta", "lambda", "alpha", "gamma", "beta", "epsilon", "varepsilon", "c", "t")
_VECTOR_LETTERS = ("x", "y", "z", "u", "v", "w", "g", "theta")
_COLUMN_LETTERS = ("x", "y", "u", "v", "w", "b", "theta", "beta", "mu")
BOLD = re.compile(r"_(?:bf|vec)(?![a-z])")
IDENTITY = re.compile(r"(?:I|Id|I_bf)(?:_([a-zA-Z]|[1-9]))?")


def _holding(tag: str, *parts: Cell) -> Cell:
    return Cell(frozenset({tag}), parts)


def _of_pattern(kind: Kind, letters: dict[str, Cell]) -> Cell:
    if kind.name.isupper():
        return letters.setdefault(kind.name, Cell(_LETTERS.get(kind.name, ANYTHING)))
    if kind.name in ("any", "truth", "size"):
        return Cell()
    open_ended = any(part.name == "..." for part in kind.parts)
    return _holding(kind.name, *(_of_pattern(p, letters) for p in kind.parts if not open_ended))


def _of_declared(kind: Kind, inside: bool = False) -> Cell:
    """A bare `function` or `set` does not say of what."""
    if kind == REAL:
        return Cell(ANYTHING if inside else NUMBERS | {"event"})
    if kind.name not in ANYTHING:
        return Cell()
    unsaid = all(part == REAL for part in kind.parts)
    return _holding(kind.name, *(_of_declared(part, True) for part in kind.parts if not unsaid))


def _is_capital(name: str) -> bool:
    bare = name.removeprefix("\\frac{\\partial ").lstrip("([")
    return bare[:1].isupper() or name.startswith("nabla^2")


class Inference:
    """Where formulas disagree, the earlier ones have their way."""

    def __init__(self, formulas: Sequence[Term], scope: Scope, findings: Findings) -> None:
        self.scope, self._entries = scope, findings.subscripted
        self._beside_matrices = findings.beside_matrices
        flipped = (_stem(part) for part in operators(*formulas) if part.op == "transpose")
        self._transposed = set(filter(_is_capital, flipped))
        self.bound: set[str] = set()
        self.cells: dict[Term, Cell] = {}
        # The cell of each 0 and each whole space, by the term that it stands in and its place.
        self.blanks: dict[tuple[Term, int], Cell] = {}
        self.misfits: set[Term] = set()
        # The names whose kind is a matter of custom, though a wider one would have fitted.
        self.guessed: dict[str, str] = {}
        self._demands: list[tuple[int, Term | None, Callable[[], bool]]] = []
        self._rules: list[Callable[[], bool]] = []
        for formula in formulas:
            self._visit(formula)
        for _, term, demand in sorted(self._demands, key=lambda entry: entry[0]):
            if not demand() and term is not None:
                self.misfits.add(term)
        self._settle()

    def cell(self, parent: Term, place: int) -> Cell:
        return self.blanks.get((parent, place)) or self.cells[parent.args[place]]

    def _visit(self, term: Term) -> Cell:
        if term in self.cells:
            return self.cells[term]
        if term.op == "var":
            return self.cells.setdefault(term, self._named(term))
        args = []
        for place, arg in enumerate(term.args):
            cell = self._visit(arg)
            if arg is ZERO or arg is WHOLE_SPACE or (arg.op in ("listed", "oo") and not arg.args):
                cell = Cell(LINEAR if arg is ZERO or arg.op == "oo" else SETS)
                self.blanks[term, place] = cell
            args.append(cell)
        own = self.cells[term] = Cell()
        self._constrain(term, own, args)
        return own

    def _named(self, term: Term) -> Cell:
        sort = self.scope.sorts.get(letter_of(term.name))
        if sort is not None and sort.sequence == ("[" in term.name):
            return _of_declared(sort.kind)
        cell = Cell(ANYTHING - {"row"})
        if term.name in self._entries:
            family = self.cells.setdefault(Term("family", self._entries[term.name].args[:1]), cell)
            self._later(None, partial(cell.join, family), 4)
        if BOLD.search(term.name) and not _is_capital(term.name):
            self._later(None, partial(cell.narrow, VECTORS), 5)
        is_hinted = bare_letter(term.name) in self.scope.unusual
        if self.scope.matrices and is_hinted and _is_capital(term.name):
            # Before `exp` or `log` can make a number of it.
            self._later(None, partial(cell.narrow, MATRICES), 2)
        return cell

    def _later(self, term: Term | None, demand: Callable[[], bool], turn: int = 1) -> None:
        self._demands.append((turn, term, demand))

    def _constrain(self, term: Term, own: Cell, args: list[Cell]) -> None:
        op = term.op
        if op in BINDERS:
            self.bound.add(term.name)
            self._bind(term, self._visit(var(term.name)), args)
        for name in sorted(term.free) if op in ("trace", "det") else ():
            if BOLD.search(name) and _is_capital(name):
                self._later(None, partial(self._visit(var(name)).narrow, ANYTHING - NUMBERS), -1)
        if op in OPAQUE:
            key = Term(op, (), term.value)
            own.join(self.cells.setdefault(key, own))
            own.narrow(VECTORS if op == "opaque_vector" else ANYTHING - {"row", "field"})
            if term.name.startswith("||.||") and "psi" not in term.name:
                own.narrow(NUMBERS)
                self._later(None, partial(args[0].narrow, ARRAYS), 2)
        elif op == "index":
            own.join(args[0])
            for index in args[1:]:
                self._later(term, partial(index.narrow, NUMBERS), 2)
        elif op == "apply":
            own.narrow(ANYTHING - {"row"})
            if _name_of(term).startswith(GRADIENT):
                own.join(args[1])
            self._later(term, partial(args[0].join, _holding("function", *args[1:], own)))
        elif op in ("add", *_KEEPING, *_SET_OPERATIONS):
            own.narrow(SETS if op in _SET_OPERATIONS else LINEAR)
            for arg in args[: 1 if op in _KEEPING else None]:
                own.join(arg)
            for arg in args[1:] if op in ("div", "sum", "integral") else ():
                arg.narrow(NUMBERS)
        elif op in ("eq", "ne", "subset"):
            args[0].join(args[1])
            args[0].narrow(SETS if op == "subset" else ANYTHING)
        elif op in ("mul", "transpose"):
            for cell in (own, *args):
                cell.narrow(LINEAR)
            if op == "mul" and IDENTITY.fullmatch(term.args[-1].name) and len(args) == 2:
                self._later(None, partial(args[0].narrow, NUMBERS), 6)
            if op == "mul" and self._ends_in_a_column(term):
                self._later(None, partial(args[-1].narrow, VECTORS), 6)
            self._rules.append(partial(multiplied if op == "mul" else transposed, own, *args))
        elif op in ("norm", "dot"):
            own.narrow(NUMBERS)
            self._later(term, lambda: args[0].join(args[-1]) and args[0].narrow(ARRAYS), 2)
        elif op == "abs":
            own.narrow(NUMBERS)
            self._later(term, partial(args[0].narrow, NUMBERS | {"set"}), 3)
        elif op == "pow" or (op in NUMERIC and len(args) == 1):
            self._later(term, partial(self._raise, term, own, args), 3)
            if op == "pow" and _is_gram(term.args[0]) and term.args[1] is -ONE:
                self._later(None, partial(self.cells[term.args[0].args[1]].narrow, MATRICES), 0)
        elif op == "occurs":
            self._later(term, partial(args[0].narrow, {"event"}))
        elif op == "listed" and any(arg.op in PROPOSITIONS for arg in term.args):
            own.narrow({"event"})
        elif op == "unions":
            own.join(args[0])
            if not own.narrow(SETS):
                self.misfits.add(term)
        elif op in OPERATORS and op not in NUMERIC:
            self._by_record(term, own, args)
        elif op not in ("finite", "declare"):
            for cell in (own, *args):
                cell.narrow(NUMBERS)

    def _ends_in_a_column(self, product: Term) -> bool:
        """Nobody writes `X^\\top y` or `A\\beta` with a number, which would commute."""
        *before, last = product.args
        name = _name_of(last) if last.op in ("var", "index") else ""
        if (
            bare_letter(name) not in _COLUMN_LETTERS
            or self._is_number(name)
            or not _is_capital(_stem(before[-1]))
        ):
            return False
        declared = self.scope.sort(_stem(before[-1])).kind.name == "matrix"
        return declared or any(_stem(factor) in self._transposed for factor in before)

    def _bind(self, binder: Term, name: Cell, args: list[Cell]) -> None:
        if binder.op in OVER_SETS:
            if not args[1].join(_holding("set", name)):
                self.misfits.add(binder)
        elif binder.op == "derivative":
            name.join(args[1])
        else:
            name.narrow(NUMBERS)

    def _raise(self, term: Term, own: Cell, args: list[Cell]) -> bool:
        """A function of a matrix or of a vector is one too, though we may not know which."""
        if term.op == "pow" and term.args[1] is var("c") and args[0].root.tags <= SETS:
            return own.join(args[0])
        plain = all(arg.narrow(NUMBERS) for arg in args[1:])
        allowed = NUMBERS | MATRICES if term.op in ("pow", "sqrt") else NUMBERS
        return own.join(args[0]) and args[0].narrow(allowed) and plain

    def _by_record(self, term: Term, own: Cell, args: list[Cell]) -> None:
        options = [
            ((wanted[0],) * len(args) if wanted and wanted[-1].name == "..." else wanted, result)
            for wanted, result in signatures(term.op)
        ]
        wanted, result = next((o for o in options if len(o[0]) == len(args)), options[0])
        if term.op == "matmul":
            self._rules.append(partial(multiplied, own, *args))
            return
        letters: dict[str, Cell] = {}
        pattern = _holding("function", *(_of_pattern(kind, letters) for kind in (*wanted, result)))
        own.narrow(_of_pattern(result, {}).tags)
        # What may be left opaque gives way to what may not.
        turn = 0 if term.op in PROPOSITIONS or term.op in BINDERS else 1
        self._later(term, partial(pattern.join, _holding("function", *args, own)), turn)

    def _propagate(self) -> None:
        while any([rule() for rule in self._rules]):  # noqa: C419 - every rule is to run
            pass

    def _settle(self) -> None:
        self._propagate()
        named = [(_name_of(term), term) for term in self.cells if _name_of(term)]
        for term in list(self.cells):
            function = self.cells[term.args[0]].root if term.op in _POINTS else None
            if function and function.parts and _name_of(term.args[0]) not in self.scope.sorts:
                function.parts[0].narrow(VECTORS)
                self._propagate()
        for name, term in sorted(named, key=lambda pair: self._turn(pair[0])):
            root = self.cells[term].root
            if len(root.tags) > 1:
                tag = next(tag for tag in (*self._custom(name, root), root.tag) if tag in root.tags)
                if root.among_arrays and tag == "number" and not self._is_number(name):
                    self.guessed[name] = tag
                root.tags = frozenset({tag})
                self._propagate()

    def _is_number(self, name: str) -> bool:
        return name in self.scope.numbers

    def _turn(self, name: str) -> tuple[int, bool]:
        """The likeliest numbers come first, so that the vector of a product is what is left."""
        letter = re.split(r"[_\[(^]", name)[0]
        rank = 0 if letter in _SCALAR_LETTERS else 2 if letter in _VECTOR_LETTERS else 1
        return 3 if BOLD.search(name) and not _is_capital(name) else rank, not self._is_number(name)

    def _custom(self, name: str, root: Cell) -> tuple[str, ...]:
        if re.match(r"[FGH]_(?:cal|scr)", name) and "field" in root.tags:
            return ("field",) if any(root is self.cells[t].root for t in self._given()) else ()
        if not _is_capital(name):
            applied_to = root.after_matrix and self._turn(name)[0] > 0
            return ("vector",) if applied_to or BOLD.search(name) else ()
        beside = letter_of(name) in self._beside_matrices or self.scope.matrices
        doubted = root.among_arrays or beside or BOLD.search(name)
        return (
            ("matrix",) if doubted and not (self._is_number(name) and "number" in root.tags) else ()
        )

    def _given(self) -> list[Term]:
        known = [term.args[1] for term in self.cells if term.op in ("given", "measurable")]
        return [part for term in known for part in (term.args if term.op == "sigma" else [term])]


def _is_gram(product: Term) -> bool:
    """`X^\\top X`, with a capital."""
    first, last = product.args if product.op == "mul" and len(product.args) == 2 else (ZERO, ZERO)
    return first.op == "transpose" and first.args[0] is last and _is_capital(_name_of(last))


def _stem(factor: Term) -> str:
    """The name that is transposed or raised, unless it is that of the identity."""
    if factor.op in ("transpose", "pow"):
        return _stem(factor.args[0])
    return factor.name if factor.op == "var" and not IDENTITY.fullmatch(factor.name) else ""


def _name_of(term: Term) -> str:
    """What custom goes by: the letter of a name, an entry, a value of a function or a stand-in."""
    if term.op in ("index", "apply"):
        return _name_of(term.args[0])
    return term.name if term.op == "var" or term.op in OPAQUE else ""
