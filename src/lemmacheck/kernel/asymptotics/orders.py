"""What O, Omega, Theta and o mean. Each occurrence stands for a value of its own.

In a hypothesis, and on the left of a claim, that is any value within some constant factor. On the
right of a claim it is a value that the proof chooses, within a factor that depends on those
constants alone. No rule can look inside the claim until it has been chosen.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from lemmacheck.kernel.proof import require
from lemmacheck.terms.definedness import conditions, provided
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sorts import declared_sorts
from lemmacheck.terms.tree import (
    FALSE,
    INFINITY,
    SCALAR_OPS,
    Term,
    bind,
    call,
    conjunction,
    conjuncts,
    fresh_name,
    number,
    operators_in,
    product,
    subterms,
    var,
)

ORDERS = ("big_o", "big_omega", "big_theta", "little_o")
SEALED = "up to a constant"
MEANINGS = dict.fromkeys(ORDERS[:3], "the constant depends only on those in the hypotheses")
MEANINGS["little_o"] = "the other names stay fixed in the limit"
_COMPARISONS = ("le", "lt", "ge", "gt", "eq")


def has_orders(*terms: Term) -> bool:
    return not all(term.scalar or operators_in(term).isdisjoint(ORDERS) for term in terms)


def occurrences(term: Term) -> Iterator[Term]:
    """From left to right. Raises ValueError for one that is nested, or under an operator."""
    if term.op in ORDERS and not has_orders(*term.args):
        yield term
    elif term.op in SCALAR_OPS:
        for arg in term.args:
            yield from occurrences(arg)
    elif has_orders(term):
        raise ValueError("an order of growth is inside an operator")


def with_values(term: Term, values: Iterator[Term]) -> Term:
    if term.op in ORDERS:
        return next(values)
    return term.with_args([with_values(a, values) for a in term.args]) if has_orders(term) else term


def within(order: Term, value: Term, constant: Term) -> Term:
    """That the value is of that order, with a constant that is at least 1."""
    size = order.args[0]
    if order.op == "little_o":
        require(order.args[1].op == "var", "o needs the name that grows")
        return call("eq", bind("limit", order.args[1].name, value / size, INFINITY), 0)
    above = call("le", call("abs", value), constant * call("abs", size))
    below = call("ge", value, call("abs", size) / constant)
    return {"big_o": above, "big_omega": below, "big_theta": call("and", below, above)}[order.op]


def chosen_side(claim: Term) -> int:
    return 1 if has_orders(claim.args[1]) or claim.op not in ("ge", "gt") else 0


class _Opener:
    def __init__(self, problem: Problem) -> None:
        self.taken = {part.name for part in subterms(*problem.assume, problem.claim)}
        self.random = {n for n, sort in declared_sorts(problem.assume).items() if sort.random}
        self.constants: list[Term] = []
        self.hypotheses: list[Term] = []

    def _name(self, stem: str) -> Term:
        self.taken.add(name := fresh_name(stem, self.taken))
        return var(name)

    def can_open(self, relation: Term) -> bool:
        try:
            list(occurrences(relation))
        except ValueError:
            return False
        return relation.op in _COMPARISONS and not self._is_random(relation)

    def _is_random(self, term: Term) -> bool:
        if term.op in ("E", "P", "Var", "psi2norm"):
            return False
        return (
            term.name in self.random if term.op == "var" else any(map(self._is_random, term.args))
        )

    def opened(self, term: Term) -> Term:
        """With a new name for each occurrence. Of an o, nothing is then known."""
        values = []
        for order in occurrences(term):
            values.append(self._name("u"))
            if order.op != "little_o":
                self.constants.append(constant := self._name("C"))
                self.hypotheses += [
                    call("ge", constant, 1),
                    provided(list(conditions(order)), within(order, values[-1], constant)),
                ]
        return with_values(term, iter(values))


def sealed(problem: Problem) -> tuple[tuple[Term, ...], Term]:
    """Hypotheses without orders, and the claim: sealed, or false if it has no meaning here."""
    opener, claim = _Opener(problem), problem.claim
    for h in conjuncts(*problem.assume):
        if not has_orders(h) or opener.can_open(h):
            opener.hypotheses.append(opener.opened(h) if has_orders(h) else h)
    if not has_orders(claim):
        return tuple(opener.hypotheses), claim
    parts = []
    for part in conjuncts(claim):
        if not has_orders(part):
            parts.append(part)
        elif opener.can_open(part) and not _is_tied(part, problem):
            side = chosen_side(part)
            parts += [c for order in occurrences(part.args[1 - side]) for c in conditions(order)]
            parts.append(
                part.with_args(
                    a if i == side else opener.opened(a) for i, a in enumerate(part.args)
                )
            )
        else:
            parts.append(FALSE)
    inside = conjunction(parts)
    fresh = inside.free - claim.free
    if fresh and any(part.op == "little_o" for part in subterms(claim)):
        inside = FALSE
    return tuple(opener.hypotheses), Term("premise", (inside, *opener.constants), SEALED)


def _is_tied(claim: Term, problem: Problem) -> bool:
    """A limit holds the other names fixed, so no hypothesis may make them move with its own."""
    growing = {name for o in occurrences(claim) if o.op == "little_o" for name in o.args[1].free}
    return any(len(h.free) > 1 and not h.free.isdisjoint(growing) for h in problem.assume)


def constant_of(seal: Term, factor: int, power: int) -> Term:
    require(isinstance(factor, int | Fraction) and factor >= 1, "the constant is at least 1")
    require(isinstance(power, int) and power >= 1, "the power is a positive integer")
    return product([number(factor), *(c if power == 1 else c**power for c in seal.args[1:])])


def unsealed(seal: Term, values: Sequence[Term], constant: Term) -> Term:
    require(seal.op == "premise" and seal.value == SEALED, "the claim has no order of growth")
    claim, orders = seal.args[0], list(occurrences(seal.args[0]))
    require(not has_orders(*values), "a value is an order itself")
    limits = (v for o, v in zip(orders, values, strict=True) if o.op == "little_o")
    require(all(value.free <= claim.free for value in limits), "a value of o has another name")
    sizes = (within(order, value, constant) for order, value in zip(orders, values, strict=True))
    return conjunction([*sizes, with_values(claim, iter(values))])
