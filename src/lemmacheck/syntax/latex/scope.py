"""What is known of the names before a formula is read, and what reading it finds out."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain

from lemmacheck.terms.errors import InputError
from lemmacheck.terms.sorts import NUMBER, Sort, declared_sorts
from lemmacheck.terms.tree import BINDERS, RANGED, RELATIONS, Term
from lemmacheck.theory.table import NUMERIC, OPERATORS

AVERAGES: tuple[str, ...] = ("E", "Var", "P", "psi2norm", "given", "given_event")
AVERAGES += ("entropy", "entropy_given", "information", "information_given")
OPAQUE = ("opaque", "opaque_vector")
# `E_s[X]` is at first read as X given an opaque term, whose label is this and the subscript.
UNDER = "under "
# `\sum_i` runs over the set whose name is the letter and this.
UNSTATED = "_range"
# In the label of a law, before the events that it is narrowed to.
NARROWED = " given "
# The gradient of a function of several arguments is a function of its own, whose name starts so.
GRADIENT = "nabla_"
# The subscripts of a norm that name a Hilbert space.
HILBERT = r"H_cal|H|K|H_cal_[kK]|L\^2|L_2"
# `x_1, \dots, x_t` after a bar is entry t of the fields `history1_x`.
HISTORY = "history"
# How the labels start of the two opaque terms that turn an integral into one over (0, 1).
OF_A_MEASURE = ("point of ", "weight of ")
# The label of a transposed name that has come out as a number.
TRANSPOSED = "transpose(.)"
# Before a reading that may keep a step from being flagged, and never proves it.
UNLIKELY = "perhaps "
ARGUMENT = "argument"
OTHER_NORM = "norm"
REDEFINED = "redefined "
ADJOINT = "adjoint"
SHIFT = "shift "
# The properties that only a function has. Said of `f(w, z)`, they are of it as a function of w.
OF_FUNCTIONS: tuple[str, ...] = ("convex", "concave", "smooth", "strongly_convex", "differentiable")
OF_FUNCTIONS += ("twice_differentiable", "lipschitz", "increasing", "decreasing")
_HIDING = {*AVERAGES, *OPAQUE, "norm", "dot", "apply", "occurs"} | OPERATORS.keys() - NUMERIC.keys()
_ARITHMETIC = frozenset({"add", "mul", "div", "neg", "pow", "sqrt", "exp", "log", "min", "max"})


def sequence_stem(name: str, arity: int) -> str:
    """What a sequence is called until we know that its letter is not also a number."""
    return f"{name}[{',' * (arity - 1)}]"


def letter_of(stem: str) -> str:
    return stem.partition("[")[0]


def bare_letter(name: str) -> str:
    """Without its accents, its subscript and its indices."""
    return letter_of(name).partition("_")[0]


@dataclass(frozen=True)
class Scope:
    """In a `document`, a term that cannot be interpreted is opaque; elsewhere it is refused."""

    sorts: Mapping[str, Sort] = field(default_factory=dict)
    numbers: frozenset[str] = frozenset()
    document: bool = False
    # Whether what is ambiguous is refused in a document too, as it is in a comment to us.
    exacting: bool = False
    # The base of `\log`, where the paper gives one.
    log_base: int | None = None
    # The letters that the paper uses for an operator: {"H": "entropy"}.
    meanings: Mapping[str, str] = field(default_factory=dict)
    # The ambiguous parts, as they are spelled, that are not to get their usual reading.
    overruled: frozenset[str] = frozenset()
    # The names that are seen with an argument, and those that are seen as a quantity.
    applied: frozenset[str] = frozenset()
    operands: frozenset[str] = frozenset()
    # The names that the paper has set equal to a quantity.
    valued: frozenset[str] = frozenset()
    # The limits between which the paper sums the entries of a sequence.
    extents: Mapping[Term, tuple[Term, ...]] = field(default_factory=dict)
    matrices: bool = False
    # Whether T stands anywhere but as a superscript.
    counts_to_t: bool = False
    # The names whose superscripts count steps, as in x^{k+1} = x^k - g^k.
    iterates: frozenset[str] = frozenset()
    # The letters that have been seen to be vectors, which have no powers.
    vectors: frozenset[str] = frozenset()
    # What the prose gives another meaning: OTHER_NORM, e, pi, capitals that may be matrices, an
    # operator or a bracket after REDEFINED, `x^` if x has superscripts that count, and `x(` or
    # `x[` if it has been shown with an argument; a lag operator after SHIFT; ADJOINT if a star may
    # be one.
    unusual: frozenset[str] = frozenset()
    # Whether the prose or a dual norm shows that a plain norm need not be Euclidean.
    other_norm: bool = False
    # The one space whose name the display's norms have, which some then leave out.
    space: str = ""
    # Whether i stands in an exponent of e, and counts nothing.
    imaginary: bool = False
    # The letters that stand for a differential or an increment of what follows them.
    differences: frozenset[str] = frozenset()
    # The letters that the display integrates over.
    integrated: frozenset[str] = frozenset()

    def sort(self, name: str) -> Sort:
        return self.sorts.get(name, NUMBER)

    def knowing(self, context: Iterable[Term], real: Iterable[str] = ()) -> "Scope":
        """With the declarations of some hypotheses, and the names that they use as numbers."""
        terms = list(context)
        sorts = {**self.sorts, **declared_sorts(terms)}
        numbers = self.numbers.union(real, *(names_outside(term, _HIDING) for term in terms))
        return replace(self, sorts=sorts, numbers=numbers.difference(sorts))


@dataclass
class Findings:
    # The names with a subscript, each with the index that it would be of a sequence.
    subscripted: dict[str, Term] = field(default_factory=dict)
    # The other names with a subscript, as `B_{t/2}`, each with the names in that.
    concealed: dict[str, frozenset[str]] = field(default_factory=dict)
    # The letters that were read as functions for want of a sign that they are numbers.
    undecided: dict[str, InputError] = field(default_factory=dict)
    # The labels of the opaque terms whose insides were not read, each with what it is.
    unread: dict[str, str] = field(default_factory=dict)
    # Names that are declared real, which leaves no trace in the tree.
    real: set[str] = field(default_factory=set)
    # The names of a formula that showed signs of matrices.
    beside_matrices: set[str] = field(default_factory=set)
    # The names that were seen with a list of arguments.
    applied: set[str] = field(default_factory=set)
    # What `f : [0, 1] \to Y` says of an argument of f, which it calls ARGUMENT.
    domains: dict[str, Term] = field(default_factory=dict)
    # What is read well enough for a proof but not for a counterexample, by its `sign_of`, and why.
    loose: dict[str, str] = field(default_factory=dict)

    def inexact(self, terms: Iterable[Term]) -> str:
        signs = {sign_of(part) for part in operators(*terms)}
        return next((why for sign, why in self.loose.items() if sign in signs), "")


def sign_of(term: Term) -> str:
    """What stays of a term when names are replaced: its operator, and its function or letter."""
    head = term
    while head.op in ("apply", "index"):
        head = head.args[0]
    return f"{term.op} {letter_of(head.name)}"


def names_outside(term: Term, hiding: Container[str]) -> set[str]:
    """The free names that occur outside the given operators."""
    if term.op == "var":
        return {term.name}
    if term.op in hiding:
        return set()
    inner = [names_outside(arg, hiding) for arg in term.args if arg.free]
    if term.op in BINDERS and term.args[0].free:
        inner[0].discard(term.name)
    return set[str]().union(*inner)


def arithmetic_operands(terms: Iterable[Term]) -> Iterator[str]:
    """The names that are added, multiplied or compared."""
    stack = list(terms)
    yield from (term.name for term in stack if term.op == "var")
    while stack:
        term = stack.pop()
        if term.op in _ARITHMETIC or term.op in RELATIONS or term.op in BINDERS:
            for arg in term.args:
                if arg.op == "var" or arg.op == "index":
                    yield (arg.args[0] if arg.args else arg).name
        stack += term.args


@lru_cache(maxsize=2000)
def _operators(term: Term) -> tuple[Term, ...]:
    if term.scalar:
        return ()
    inner = dict.fromkeys(part for arg in term.args for part in _operators(arg))
    return (*inner, term)


def operators(*terms: Term) -> Iterator[Term]:
    """The subterms that are not scalar, innermost first. Hypotheses are asked this at each step."""
    return chain.from_iterable(map(_operators, terms))


def labels(*terms: Term) -> list[str]:
    """The labels of the opaque terms, outermost last."""
    return list(dict.fromkeys(term.name for term in operators(*terms) if term.op in OPAQUE))


def limits(terms: Iterable[Term]) -> list[Term]:
    ranged = (term for term in operators(*terms) if term.op in RANGED and term.op != "integral")
    return [limit for term in ranged for limit in term.args[1:]]


def indices(terms: Iterable[Term]) -> list[Term]:
    return [index for term in operators(*terms) if term.op == "index" for index in term.args[1:]]
