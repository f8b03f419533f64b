"""What the tactics look at: a goal's normal form, and its behaviour at sample points."""

from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from lemmacheck.kernel.algebra import Atom
from lemmacheck.kernel.analysis import margin
from lemmacheck.kernel.normal import Context, denying
from lemmacheck.kernel.polynomials import Polynomial, Ratio, positions
from lemmacheck.kernel.proof import Goal, RejectedError
from lemmacheck.kernel.signs import NEGATIVE, Sign
from lemmacheck.search.numeric import sampler
from lemmacheck.search.numeric.arithmetic import Arithmetic, Array
from lemmacheck.search.numeric.doubles import Doubles
from lemmacheck.search.numeric.hunt import NEAR
from lemmacheck.search.numeric.layout import lay_out
from lemmacheck.search.solving import solutions
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.tree import RELATIONS, Term, call, fresh_name, negation, var

INEQUALITIES = ("le", "lt", "ge", "gt")
TRANSCENDENTAL = ("exp", "log", "pow", "sin", "cos", "tan", "atan", "log2")


class Bound(NamedTuple):
    value: Term
    strict: bool
    source: Term


@lru_cache(maxsize=512)
def _points(hypotheses: tuple[Term, ...], names: frozenset[str]) -> Arithmetic:
    levels = lay_out(hypotheses, names)
    recipes = sampler.sample(levels, 240, np.random.default_rng(0), NEAR)
    if not len(recipes):
        levels = lay_out(hypotheses, names, variant=1)
        recipes = sampler.sample(levels, 480, np.random.default_rng(0), NEAR)
    points = sampler.realise(levels, recipes, Doubles)[0]
    if any(points.holds(negation(h)).any() for h in hypotheses if not h.free):
        return sampler.realise(levels, recipes[:0], Doubles)[0]
    return points


class View:
    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.claim = goal.claim
        self.is_inequality = goal.claim.op in INEQUALITIES
        self.is_strict = goal.claim.op in ("lt", "gt")

    @cached_property
    def points(self) -> Arithmetic:
        hypotheses = self.goal.hypotheses
        with suppress(RejectedError):
            redundant = Context.of(hypotheses).redundant
            hypotheses = tuple(h for h in hypotheses if h not in redundant)
        return _points(hypotheses, self.goal.names)

    def fails(self, formula: Term) -> bool:
        """Whether it is false or undefined at a sample point, or strict and always tied."""
        if self.points.holds(negation(formula)).any():
            return True
        needs = conditions(formula) if formula.op in RELATIONS else ()
        if any(self.points.holds(negation(need)).any() for need in needs):
            return True
        if formula.op not in ("lt", "gt", "ne") or self.points.holds(formula).any():
            return False
        return bool(formula.free and self.points.holds(negation(formula), True).sum() > 20)

    def seen_sign(self, term: Term) -> Sign:
        mid, error = self.points.values(term)
        seen = {1: mid > error, -1: mid < -error, 0: (mid == 0) & (error <= 1e-15)}
        return Sign(sign for sign, where in seen.items() if where.any())

    def defined_share(self, term: Term) -> float:
        return float(np.isfinite(self.points.values(term).mid).sum() / max(self.points.count, 1))

    def where(self, op: str, left: Term, right: Term | int) -> Array:
        return self.points.holds(call(op, left, right))

    @cached_property
    def context(self) -> Context:
        return denying(self.goal)[0]

    @cached_property
    def _untouched(self) -> Context:
        return denying(self.goal)[0]

    @property
    def wishes(self) -> list[Term]:
        return list(self._untouched.wishes)

    @property
    def atoms(self) -> dict[int, Atom]:
        return self._untouched.atoms

    def scratch(self) -> Context:
        """A context to experiment in, whose atoms have not been used up."""
        return self._untouched.fork()

    @cached_property
    def margin(self) -> Ratio:
        return self.context.value(margin(self.claim))

    @cached_property
    def core(self) -> Polynomial:
        """A polynomial with the margin's sign: its factors of known sign are gone."""
        return signed_core(self.context, self.margin)

    @cached_property
    def names(self) -> list[str]:
        """Those on which the sign of the margin depends."""
        return sorted(self.context.ring.term(self.core).free)

    def simplified(self) -> Term:
        return call("gt" if self.is_strict else "ge", self.context.ring.term(self.core), 0)

    def has_form(self, claim: Term) -> bool:
        """Whether the kernel will take another claim as a restatement of this one."""
        return self.scratch().formula(negation(claim)) is denying(self.goal)[1]

    def kinds(self, name: str | None = None) -> list[str]:
        """Of the core's atoms that are not constant, or that depend on the name."""
        atoms = (self.context.atoms[i] for i in positions(self.core))
        return [a.kind for a in atoms if (name in a.term.free if name else a.term.free)]

    def fresh(self, stem: str) -> str:
        return fresh_name(stem, self.goal.names)

    def bounds(self, name: str) -> tuple[list[Bound], list[Bound]]:
        """Lower and upper bounds on a name that the hypotheses appear to give."""
        lower: dict[Term, Bound] = {}
        upper: dict[Term, Bound] = {}
        for source in self.goal.hypotheses:
            if name not in source.free or source.op not in (*INEQUALITIES, "eq"):
                continue
            for value in solutions(source.args[0], source.args[1], name, lambda: self.context):
                if self.defined_share(value) < 0.5:
                    continue
                seen = self.seen_sign(var(name) - value)
                bound = Bound(value, source.op in ("lt", "gt"), source)
                for table, wrong in ((lower, -1), (upper, 1)):
                    if wrong not in seen and (value not in table or bound.strict):
                        table[value] = bound
        return self._tightest(list(lower.values()), "gt"), self._tightest(
            list(upper.values()), "lt"
        )

    def _tightest(self, bounds: list[Bound], beyond: str) -> list[Bound]:
        kept: list[Bound] = []
        for bound in sorted(bounds, key=lambda b: (not b.strict, b.value.size)):
            if all(self.where(beyond, bound.value, other.value).any() for other in kept):
                kept.append(bound)
        return kept


def signed_core(context: Context, value: Ratio) -> Polynomial:
    sign, parts = context.signs.unsigned_part(value)
    core = context.ring.number(-1 if sign == NEGATIVE else int(1 in sign)).top
    for factor, power in parts:
        core *= factor**power
    return context.ring.reduced(core)


def difficulty(context: Context, value: Ratio) -> float:
    """A guess at how hard it is to prove that a value has its sign."""
    core = signed_core(context, value)
    atoms = [context.atoms[i] for i in positions(core) if context.atoms[i].term.free]
    hard = sum(atom.kind in TRANSCENDENTAL for atom in atoms)
    return 3 * hard + len(atoms) + int(len(core) + 1).bit_length() + int(core.total_degree()) / 8
