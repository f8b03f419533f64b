"""The shapes of terms that matter to a paper: entries of sequences, bounds, what can be defined.

In a ledger every subscripted name is an entry of a sequence, so that `x_t` and `x_{t+1}` can be
matched. A problem gets plain names back wherever that loses nothing.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from lemmacheck.sources.tex.letters import looks_random
from lemmacheck.syntax.latex.kinds import IDENTITY
from lemmacheck.syntax.latex.scope import (
    AVERAGES,
    GRADIENT,
    OPAQUE,
    Findings,
    labels,
    letter_of,
    names_outside,
    sequence_stem,
)
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import (
    BINDERS,
    CONNECTIVES,
    FLIPPED,
    RELATIONS,
    SCALAR_OPS,
    TRUE,
    ZERO,
    Term,
    call,
    core_of,
    free_names,
    number,
    rewrite,
    substitute,
    subterms,
    total,
    var,
)

ATOMS = ("var", "index", "apply", *OPAQUE)
ORDERS = ("le", "lt", "ge", "gt")
# No paper has these names, so a fact holds at any value of them: one argument, or all there are.
ANY_POINT, ANY_POINTS = var("cdot"), var("cdots")
ANYWHERE = ANY_POINT.free | ANY_POINTS.free
# The index of the entry that stands for a whole list.
ANY_INDEX = var("i")
_REMAINDER = re.compile(r"const(?:ant)?|noise|h_o_t_?|\w*order_terms")
_LAW = re.compile("Lap|Laplace|Bin|Binomial|Unif|Uniform|Ber|Bernoulli|Poisson")
_ARGUMENTS = "arguments"
# A gradient, a limit, and the derivative or the increment of a formula have their meanings already.
_WORKED_OUT = re.compile(
    r"\\?nabla|\\(?:lim|int|sum|prod|frac\{(?:d|\\partial)(?:\^\w)?\})|(?:d|Delta) ?[(\[][^.]"
)
GROWTHS = ("big_o", "big_omega", "big_theta", "little_o")


def indexed(term: Term, findings: Findings) -> Term:
    for _ in range(3):
        entries = {n: findings.subscripted[n] for n in term.free if n in findings.subscripted}
        if not entries or term.op == "declare":
            break
        term = substitute(term, entries)
    return term if term.scalar else rewrite(term, _with_provisional_stem)


def _with_provisional_stem(term: Term) -> Term:
    if term.op != "index" or term.args[0].op != "var" or "[" in term.args[0].name:
        return term
    stem = f"{term.args[0].name}[{',' * (len(term.args) - 2)}]"
    return call("index", var(stem), *term.args[1:])


def flattened(terms: Sequence[Term], findings: Findings, kept: Iterable[str]) -> list[Term]:
    """With plain names for the entries of each sequence that no binder runs along.

    The letters in `kept` stay sequences. `findings` learns the names that are made up.
    """
    parts = list(subterms(*terms))
    bound = {part.name for part in parts if part.op in BINDERS}
    entries = [part for part in parts if part.op == "index"]
    letters = set(kept) | {
        letter_of(entry.args[0].name) for entry in entries if not bound.isdisjoint(entry.free)
    }
    typed = {indexed(entry, findings): name for name, entry in findings.subscripted.items()}
    names: dict[Term, Term] = {}
    for entry in entries:
        if letter_of(entry.args[0].name) not in letters:
            name = typed.get(entry) or _made_up(entry, findings)
            findings.subscripted.setdefault(name, entry)
            names[entry] = var(name)
    return [replaced(term, names) for term in terms]


def _made_up(entry: Term, findings: Findings) -> str:
    def words(term: Term) -> str:
        base, shift = offset(term)
        if base is None or base is term:
            head = letter_of(repr(term.with_args(()))).replace("index", "")
            return "_".join(filter(None, (head, *map(words, term.args))))
        return f"{words(base)}_{'plus' if shift > 0 else 'minus'}_{abs(shift)}"

    name = words(entry).replace("/", "_over_")
    while name in findings.subscripted:
        name += "_"
    return name


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """Outermost first, and not inside what is put in. It knows nothing of binders."""
    done: dict[Term, Term] = dict(values)

    def visit(node: Term) -> Term:
        if node not in done:
            done[node] = node.with_args(map(visit, node.args))
        return done[node]

    return visit(term) if values else term


def offset(term: Term) -> tuple[Term | None, Fraction]:
    """`t + 1` as t and 1. A number has no base."""
    if (value := rational(term)) is not None:
        return None, value
    if term.op != "add":
        return term, Fraction(0)
    parts = [offset(part) for part in term.args]
    bases = [base for base, _ in parts if base is not None]
    return total(bases) if bases else None, sum((shift for _, shift in parts), Fraction(0))


def shifted(base: Term | None, shift: Fraction) -> Term:
    if base is None or not shift:
        return base or number(shift)
    return base + number(shift) if shift > 0 else base - number(-shift)


def arguments_of(value: Term) -> Term:
    """Those of `f(x, y)` as one term, which `tidied` takes apart again."""
    return Term("listed", value.args[1:], _ARGUMENTS)


def tidied(term: Term) -> Term:
    """With `x[t - 1 + 1]` as `x[t]`."""

    def tidy(node: Term) -> Term:
        if node.op == "apply" and node.args[-1].value == _ARGUMENTS and node.args[-1].args:
            return node.with_args((node.args[0], *node.args[-1].args))
        if node.op != "index" and node.op not in OPAQUE:
            return node
        return node.with_args(shifted(*offset(a)) if a.op == "add" else a for a in node.args)

    return rewrite(term, tidy) if _is_untidy(term) else term


@lru_cache(maxsize=20_000)
def _is_untidy(term: Term) -> bool:
    if term.scalar:
        return False
    own = (term.op == "index" or term.op in OPAQUE) and any(arg.op == "add" for arg in term.args)
    return own or term.value == _ARGUMENTS or any(map(_is_untidy, term.args))


@lru_cache(maxsize=5000)
def is_scalar(term: Term) -> bool:
    """Whether it has only arithmetic, once its entries have plain names."""
    return term.scalar or all(
        part.op in SCALAR_OPS or part.op == "index" for part in subterms(term)
    )


def key_of(atom: Term) -> str:
    """What the facts about a name, a sequence or a function are filed under."""
    return key_of(atom.args[0]) if atom.op in ("index", "apply") else atom.name


@lru_cache(maxsize=20_000)
def keys(term: Term) -> frozenset[str]:
    """Its names and its opaque labels, but for the names that are only indices."""
    if term.op == "index":
        return term.args[0].free
    if term.op == "var":
        return term.free | {term.name.removeprefix(GRADIENT)}
    inner = frozenset[str]().union(*map(keys, term.args))
    if term.op in ("distribution", "entry") and term.args[0].op == "var":
        # It speaks of the coordinates, which are written as entries of a sequence.
        return inner | {sequence_stem(term.args[0].name, 1)}
    if term.op in BINDERS:
        return inner & term.free | frozenset(labels(term))
    return inner | {term.name} if term.op in OPAQUE else inner


def atoms(*terms: Term) -> list[Term]:
    """The names, entries and values of functions in some terms."""
    found = (part for part in subterms(*terms) if part.op in ATOMS)
    return [atom for atom in found if "[" not in atom.name or atom.op != "var"]


@lru_cache(maxsize=5000)
def index_names(*terms: Term) -> frozenset[str]:
    """The free names that stand in a subscript."""
    found = [index for t in subterms(*terms) if t.op == "index" for index in t.args[1:]]
    for term in subterms(*terms):
        if term.op in OPAQUE:
            found += term.args[: term.name.partition("(.")[0].count(".")]
    return free_names(*found) & free_names(*terms)


@lru_cache(maxsize=5000)
def averaged(*terms: Term) -> frozenset[str]:
    """The names under an expectation or a probability."""
    return free_names(*(part for part in subterms(*terms) if part.op in AVERAGES))


def is_drawn(name: str, value: Term, bound: Collection[str]) -> bool:
    """Whether what is put in for a small letter looks random: `X`, an estimate, the arm `a_t`."""
    names = names_outside(value, AVERAGES).difference(bound)
    is_chosen = name in tuple("aijkns") and value.op in ("index", "apply")
    return name[0].islower() and (is_chosen or any(map(looks_random, names)))


@lru_cache(maxsize=5000)
def is_fresh_each_time(term: Term) -> bool:
    """`+ const` and `+ N(0, 1)` stand for another value wherever they are written."""
    parts = (arg for part in subterms(term) if part.op in ("add", "eq") for arg in part.args)
    return any(
        _REMAINDER.fullmatch(arg.name) if arg.op != "apply" else _is_a_law(arg) for arg in parts
    )


def _is_a_law(value: Term) -> bool:
    """`N(0, 1)` is one, and a covering number `N(F, eps)` is not."""
    name, first = value.args[0].name, value.args[1]
    is_mean = first is ZERO or key_of(first).startswith("mu")
    return bool(_LAW.fullmatch(name)) or (name in ("N", "N_cal") and is_mean)


def bound_on(fact: Term) -> tuple[Term, str, Term] | None:
    """`0 < x` as x, gt, 0: a name that is compared with a constant."""
    if fact.op in RELATIONS:
        left, right = fact.args
        if left.op in ("var", "index") and not keys(right):
            return left, fact.op, right
        if right.op in ("var", "index") and not keys(left):
            return right, FLIPPED[fact.op], left
    return None


def subject_of(fact: Term) -> Term | None:
    """The name that a range, a membership or a property is of."""
    if found := bound_on(fact):
        return found[0]
    first = fact.args[0] if fact.args and fact.op not in BINDERS else None
    return first if first is not None and first.op in ("var", "index") else None


def bearer_of(fact: Term) -> str:
    """The key of the one name that a fact describes: by a property, a range, or its values."""
    core = core_of(fact)
    described = core.args[0] if core.args else core
    if core.op in RELATIONS and described.op == "abs":
        described = described.args[0]
    if described.op == "apply":
        is_of_all = core is not fact or not described.free.isdisjoint(ANYWHERE)
        return key_of(described) * is_of_all
    subject = subject_of(fact)
    return key_of(subject) if subject is not None else ""


def is_constant_entry(term: Term) -> bool:
    return term.op == "index" and not free_names(*term.args[1:])


def is_range(fact: Term) -> bool:
    """Whether it only says where one name lies, or what it is."""
    if fact.op in RELATIONS:
        return fact.op != "eq" and subject_of(fact) is not None
    return fact is TRUE or (fact.op not in CONNECTIVES and subject_of(fact) is not None)


def limits_a_name(fact: Term, names: Collection[str]) -> bool:
    """`t >= 2`, `i != j` or `i in S`, of one of the names."""
    sides = fact.args[:1] if fact.op in ("member", "integer") else fact.args
    is_limit = fact.op in (*ORDERS, "ne", "member", "integer")
    return is_limit and any(side.op == "var" and side.name in names for side in sides)


def is_head(term: Term) -> bool:
    """Whether an equation could define it: `x`, `x_{t+1}` or `f(x, y)`."""
    if term.op == "apply":
        bases = (offset(arg)[0] for arg in term.args[1:])
        return is_head(term.args[0]) and all(base is None or is_head(base) for base in bases)
    if term.op in OPAQUE:
        return not _WORKED_OUT.match(term.name) and all(
            (base := offset(arg)[0]) is None or is_head(base) for arg in term.args
        )
    return term.op in ("var", "index")


def identities(*terms: Term) -> frozenset[str]:
    """The keys of the identity matrices: an `I` that is bold, or stands near a transposition."""
    named = {key for term in terms for key in keys(term) if IDENTITY.fullmatch(letter_of(key))}
    if named and any(part.op == "transpose" for part in subterms(*terms)):
        return frozenset(named)
    return frozenset(key for key in named if "_bf" in key)


def can_define(head: Term, body: Term) -> bool:
    """`Q^T Q = I` says something of Q, and nothing of I."""
    if not is_head(head) or key_of(head) in identities(head, body):
        return False
    return head not in subterms(body)


def is_update(equation: Term) -> bool:
    """`x_{t+1} = x_t - g_t`: an entry, from entries at its own place or just before."""
    head, body = equation.args
    if head.op != "index" or len(head.args) != 2:
        return False
    counter, place = offset(head.args[1])
    places = [offset(atom.args[1]) for atom in atoms(body) if atom.op == "index"]
    near = all(base is counter and 0 <= place - at <= 2 for base, at in places)
    moves = place > 0 or any(at < place for _, at in places)
    return counter is not None and bool(places) and near and moves


def under_binders(
    term: Term, round_it: tuple[Term, ...] = ()
) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each subterm, with the binders that it stands under, outermost first."""
    yield term, round_it
    for place, arg in enumerate(term.args):
        binds = term.op in BINDERS and place == 0
        yield from under_binders(arg, (*round_it, term) if binds else round_it)


def compared(relation: Term) -> bool | None:
    """The truth of a relation whose sides differ by a constant."""
    if relation.op == "integer":
        base, shift = offset(relation.args[0])
        return shift.denominator == 1 if base is None else None
    if relation.op not in RELATIONS:
        return None
    (left, low), (right, high) = map(offset, relation.args)
    return bool(getattr(low, f"__{relation.op}__")(high)) if left is right else None
