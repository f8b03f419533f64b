"""Why a step cannot be decided: it calculates with a name that is not what it is read as."""

from collections import Counter
from collections.abc import Iterator

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.prose.notation import MODULAR
from lemmacheck.sources.tex.steps import Step
from lemmacheck.syntax.latex.scope import ARGUMENT, bare_letter, letter_of, limits
from lemmacheck.terms.declarations import sort_declared
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import (
    BINDERS,
    RELATIONS,
    TRUE,
    Term,
    conjuncts,
    number,
    substitute,
    subterms,
)

# In lines: after that, a letter that runs is another than the one in a definition.
_REMEMBERED = 30
_SCALARS = (*"abcknstxyz", "alpha", "beta", "gamma", "eta", "lambda")


def misreading(step: Step) -> str:
    """The first cause, if there is one."""
    return next((cause for causes in _CHECKS for cause in causes(step)), "")


def within_domains(step: Step, claim: Term) -> list[Term]:
    """That each argument lies in the interval on which the text has declared its function."""
    declared = (fact for fact in reversed(step.facts) if fact.is_declaration)
    domains = {name: fact.findings.domains.get(name) for fact in declared for name in fact.keys}
    values = (t.args for t in subterms(claim) if t.op == "apply" and t.free <= claim.free)
    return [
        substitute(bound, {ARGUMENT: arguments[0]})
        for head, *arguments in values
        for bound in conjuncts(domains.get(head.name) or TRUE)
        if bound.op in shapes.ORDERS and len(arguments) == 1
    ]


def _parts(step: Step, *ops: str) -> list[Term]:
    return [part for part in subterms(step.claim) if part.op in ops]


def _untold_factors(step: Step, product: Term) -> list[str]:
    """Their names in order, with "" for one that is no plain name, or has a sort."""
    told = {*step.scope.numbers, *step.scope.sorts}
    factors = product.args if product.op == "mul" else ()
    return [f.name if f.op == "var" and f.name not in told else "" for f in factors]


def _matrices(step: Step) -> Iterator[str]:
    """The `rho` of `tr(A rho B)`, where a number would stand first; the `Sigma` of `|c Sigma|`."""
    for trace in _parts(step, "trace"):
        pairs = zip(trace.args[0].args, _untold_factors(step, trace.args[0])[1:], strict=False)
        for before, name in pairs:
            if before.name[:1].isupper() and bare_letter(name) in ("rho", "sigma"):
                yield f"{name} stands among matrices, and may be one"
    for bars in _parts(step, "abs"):
        for name in _untold_factors(step, bars.args[0]):
            if name in ("Sigma", "Lambda"):
                yield f"the bars round {name} may be a determinant"


def _hinted_factors(step: Step) -> Iterator[str]:
    """One Hessian alone is not enough to have the step read with matrices."""
    for product in () if step.scope.matrices else _parts(step, "mul"):
        bases = {f.args[0] if f.op == "pow" else f for f in product.args}
        whole = (base for base in bases if base.op in shapes.ATOMS and len(base.args) < 3)
        letters = [bare_letter(shapes.key_of(base)) for base in whole]
        capitals = [n for n in letters if n.isupper() and n not in step.scope.numbers]
        hinted = step.scope.unusual.intersection(capitals).difference(step.scope.sorts)
        for name in sorted(hinted if capitals[1:] else ()):
            yield f"the text makes {name} a matrix, and it would be read as a number"


def _sums_of_sets(step: Step) -> Iterator[str]:
    declared = (fact.term for fact in step.facts if fact.term and fact.is_declaration)
    sets = {term.args[0] for term in declared if sort_declared(term).kind.name == "set"}
    sets.update(*(f.term.args for f in step.facts if f.term and f.term.op == "subset"))
    for total in _parts(step, "add"):
        scaled = ((t, *t.args) if t.op in ("neg", "mul") else (t,) for t in total.args)
        if sum(not sets.isdisjoint(term) for term in scaled) > 1:
            yield "a sum of sets is not read"


def _random_limits(step: Step) -> Iterator[str]:
    """One that is not declared so would be taken for a number."""
    ends = frozenset[str]().union(*map(shapes.keys, limits(_parts(step, "E"))))
    for count in sorted(map(letter_of, ends & step.random)):
        yield f"the text makes {count} random, and it is the limit of a sum"


def _hidden_variables(step: Step) -> Iterator[str]:
    """After `y = x^2`, the y under an integral over x is no constant."""
    near = (f.term for f in step.facts if f.place.is_near(step.place, _REMEMBERED))
    defined = {term.args[0] for term in near if term and term.args}
    for binder in _parts(step, *BINDERS):
        inside = (a for a in shapes.atoms(binder.args[0]) if a not in binder.args[1:])
        for atom in filter(defined.__contains__, inside):
            if binder.name in step.origins.get(atom, ()) and atom.free <= binder.free:
                name = letter_of(shapes.key_of(atom))
                yield f"{name} is defined from {binder.name}, which varies here"


def _own_constants(step: Step) -> Iterator[str]:
    for part in subterms(step.claim):
        own = [arg.op for arg in part.args if arg.op in step.scope.unusual & {"e", "pi"}]
        is_multiple = part.op == "mul" and part.args[0].op == "num"
        if own and part.op not in shapes.ATOMS and not is_multiple:
            yield f"the text uses {own[0]} as a name, so it may not be the constant"


def _commuting(step: Step) -> Iterator[str]:
    """Nobody says `RA = AR` of numbers. With a sort for each name, it is read as that says."""
    if step.claim.op != "eq" or any(side.op != "mul" for side in step.claim.args):
        return
    left, right = ([f for f in side.args if shapes.keys(f)] for side in step.claim.args)
    told = {*step.scope.numbers, *step.scope.sorts, *step.scope.valued, *step.families}
    told.update(_SCALARS, *(offer.fact.keys for offer in step.offers))
    is_turned = left != right and Counter(left) == Counter(right)
    if is_turned and not step.scope.matrices and not step.keys <= told:
        yield "it only changes the order of a product, so its factors may not be numbers"


def _not_real(step: Step) -> Iterator[str]:
    applied = {shapes.key_of(atom) for atom in shapes.atoms(step.claim) if atom.op == "apply"}
    for fact in (offer.fact for offer in step.offers if offer.fact.not_real):
        for name in sorted(fact.names & step.keys - applied):
            yield f"line {fact.place.line} makes {letter_of(name)} something other than real"


def _modular(step: Step) -> Iterator[str]:
    """Only an identity of polynomials is the same in every ring."""
    claim, marks = step.claim, step.scope.unusual
    sizes = [mark.removeprefix(MODULAR) for mark in marks if mark.startswith(MODULAR)]
    if not sizes or claim.op not in ("eq", "ne"):
        return
    # Powers of one large number are as good as unrelated values.
    point = {atom: number(1009 ** (2 * n + 1) + n) for n, atom in enumerate(shapes.atoms(claim))}
    left, right = (rational(shapes.replaced(side, point)) for side in claim.args)
    if left is None or right is None or (claim.op == "eq" and left == right):
        return
    # What fails in the ring too, with no fact to prove it from, may be a slip.
    fails = all(size and (left - right) % max(int(size), 1) for size in sizes)
    if claim.op == "ne" or not fails or any(f.term and f.term.op in RELATIONS for f in step.facts):
        yield "the text calculates in a finite ring, whose laws are not read"


_CHECKS = (
    _modular,
    _matrices,
    _hinted_factors,
    _sums_of_sets,
    _random_limits,
    _hidden_variables,
    _own_constants,
    _commuting,
    _not_real,
)
