"""`rate`: the leading term, proved by a limit; and on request an explicit constant."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from statistics import median

import sympy

from lemmacheck.derive.attempts import in_turn
from lemmacheck.derive.explicit import unrolled, with_constant
from lemmacheck.derive.powers import powers
from lemmacheck.derive.powers import product as multiplied
from lemmacheck.derive.provisos import fewest, positive, to_define, usual_signs
from lemmacheck.derive.region import Region
from lemmacheck.derive.task import Finding, Task
from lemmacheck.derive.thresholds import allows
from lemmacheck.derive.tidy import Writer, cost
from lemmacheck.kernel import judge
from lemmacheck.kernel.asymptotics.expander import Expander
from lemmacheck.kernel.asymptotics.expansion import Arithmetic
from lemmacheck.kernel.closed import truth
from lemmacheck.kernel.proof import RejectedError, require
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.budget import spend, sympy_limit
from lemmacheck.search.closed_forms import in_closed_form
from lemmacheck.search.limits import Facts
from lemmacheck.search.plans import ORDINARY
from lemmacheck.search.prover import Prover
from lemmacheck.syntax.printer import show
from lemmacheck.terms import tree
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.tree import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    bind,
    call,
    number,
    replaced,
    substitute,
    var,
)

_MOST_PROVISOS = 3
_LONG = 12


def rates(task: Task) -> Iterator[Finding]:
    """Each finding is better than the last."""
    return in_turn(_Rate(task, signs).found for signs in list(usual_signs(task))[:1])


class _Rate:
    def __init__(self, task: Task, signs: tuple[Term, ...]) -> None:
        self.task, self.name, self.x = task, task.name, var(task.name)
        self.toward = self._direction()
        # A limit is not changed by what is said of the name itself.
        self.fixed = tuple(h for h in task.assume if self.name not in h.free)
        self.needs = tuple(sign for sign in signs if self.name not in sign.free)
        self.needs += to_define([task.formula], self._region(self.needs), self.name) or ()
        self.prover = Prover()

    def _direction(self) -> Term:
        region = Region(self.task.assume, self.task.all_names)
        ends = {INFINITY: number(10) ** 60, ZERO: number(10) ** -60}
        for end, far in ends.items():
            if self.task.toward in (None, end) and allows(region, self.name, far):
                return end
        wanted = (
            "grow or tend to 0" if self.task.toward is None else f"tend to {show(self.task.toward)}"
        )
        raise InputError(f"the hypotheses do not let {self.name} {wanted}")

    def _region(self, needs: tuple[Term, ...], *more: Term) -> Region:
        return Region((*self.fixed, *needs, *more), self.task.all_names)

    def _large(self, term: Term) -> Term:
        """In a name that grows. Done twice, it changes nothing."""
        return term if self.toward is INFINITY else substitute(term, {self.name: 1 / self.x})

    def _claim(self, leading: Term) -> Term:
        return call(
            "eq", bind("limit", self.name, self._large(self.task.formula / leading), INFINITY), 1
        )

    def _leading(self) -> tuple[Term, tuple[Term, ...]] | None:
        """With the conditions on the parameters under which one term leads."""
        needs, body = self.needs, self._large(self.task.formula)
        for _ in range(_MOST_PROVISOS):
            goal = judge.contradiction_goal(Problem((*self.fixed, *needs), tree.TRUE))
            facts = Facts(goal, self.prover, lambda goal: None)
            for form in dict.fromkeys([body, in_closed_form(body, self.name)][::-1]):
                if found := facts.expanded(form, partial(self._lead, form)):
                    return self._tidied(*found.value, needs), needs
            region = self._region(needs)
            options = (
                positive(way * region.expression(wish), region)
                for wish, way in product(facts.wishes, (1, -1))
                if wish.free <= self.task.all_names
            )
            proviso = next(
                (o for o in options if o not in needs and region.assuming(o).count), None
            )
            if proviso is None:
                return None
            needs += (proviso,)
        return None

    def _lead(self, form: Term, math: Arithmetic) -> tuple[Term, dict[str, Term]]:
        expander = Expander(math, self.name)
        lead, scale, _ = math.split(expander.of(form))
        require(all(truth(n) for n in expander.needs if n.scalar and not n.free), "it is undefined")
        return self._large(lead.term * scale.term(self.x)), expander.series

    def _tidied(self, term: Term, series: dict[str, Term], needs: tuple[Term, ...]) -> Term:
        near = call("gt", self.x, 20) if self.toward is INFINITY else call("lt", 20 * self.x, 1)
        signs = (call("gt", var(name), 0) for name in series if name in term.free)
        region = self._region(needs, call("gt", self.x, 0), near, *signs)
        write = Writer(region, [self.task.formula])
        best = write.as_product(term)
        for constant in self._constants():
            # A long constant of the user's stays as it was written.
            rest = write.as_product(sympy.factor(region.expression(term / constant)))
            if cost(rest) + cost(constant) / 2 < cost(best):
                best = _times(constant, rest)
                break
        return substitute(best, series)

    def _constants(self) -> list[Term]:
        parts = (part for part in tree.subterms(self.task.formula) if part.op == "add")
        fixed = [p for p in parts if p.scalar and self.name not in p.free and p.size > _LONG]
        return sorted(fixed, key=lambda part: -part.size)[:2]

    def _guess(self) -> Term | None:
        spend(50)
        with sympy_limit(3000), suppress(Exception):  # sympy's failures have no common class
            region = self._region(self.needs, call("gt", self.x, 0))
            small = region.symbols[self.name]
            whole = region.expression(self._large(self.task.formula)).subs(small, 1 / small)
            return self._large(Writer(region)(whole.as_leading_term(small).subs(small, 1 / small)))
        return None

    def found(self) -> Iterator[Finding]:
        expanded = self._leading()
        leading, needs = expanded or (self._guess(), self.needs)
        if leading is None or leading is ZERO:
            return
        order, toward = self._order(leading, needs), self.toward
        formula, claim = self.task.formula, self._claim(leading)
        evidence, samples, ratio = self._evidence(leading, needs)
        if not (expanded or 1 / 2 < ratio < 2):
            return
        found = Finding(
            Verdict.UNKNOWN,
            evidence,
            {"leading": leading, "order": order, "toward": toward},
            needs=needs,
            claim=claim,
            statement=(
                "the ratio of ",
                formula,
                " to ",
                leading,
                " tends to 1 as ",
                self.x,
                " grows" if toward is INFINITY else " falls to 0",
            ),
            proof=(
                ("Expand each part in powers, logarithms and exponentials of ", self.x),
                ("Every other term is of smaller order",),
            ),
            samples=samples,
        )
        yield found
        if not (trusts := self._proved(claim, needs)):
            return
        few = fewest(needs, lambda rest: self._is_still_proved(claim, rest))
        yield (
            found := replace(found, verdict=Verdict.PROVED, message="", trusts=trusts, needs=few)
        )
        if self.task.explicit:
            yield replace(found, message="no explicit constant was proved")
            yield from filter(None, [with_constant(self.task, replace(found, needs=needs))])

    def _is_still_proved(self, claim: Term, needs: tuple[Term, ...]) -> bool:
        defined = to_define([claim.args[0].args[0]], self._region(needs), self.name) == ()
        return defined and bool(self._proved(claim, needs))

    def _proved(self, claim: Term, needs: tuple[Term, ...]) -> tuple[str, ...] | None:
        problem = Problem((*self.fixed, *needs), claim)
        with suppress(RejectedError):
            if proof := self.prover.prove(judge.main_goal(problem), ORDINARY):
                return judge.judge_proof(problem, proof).trusts
        return None

    def _order(self, leading: Term, needs: tuple[Term, ...]) -> Term:
        """Without its numeric factor."""
        named = {
            part: var(f"series {at}")
            for at, part in enumerate(tree.subterms(leading))
            if part.op == "series" or part in self._constants()
        }
        plain = leading
        for part, name in reversed(named.items()):
            plain = replaced(plain, part, name if part.free else ONE)
        region = self._region(needs, call("gt", self.x, 20 if self.toward is INFINITY else 0))
        region = region.assuming(*(call("gt", name, 0) for name in named.values()))
        parts = powers(region.expression(plain), region)[1]
        kept = {b: k if b.free_symbols else k.as_coeff_Add()[1] for b, k in parts.items()}
        kept = {b: k for b, k in kept.items() if b.free_symbols or k.free_symbols}
        order = Writer(region, [leading]).as_product(multiplied(kept))
        return substitute(order, {name.name: part for part, name in named.items()})

    def _evidence(self, leading: Term, needs: tuple[Term, ...]) -> tuple[str, int, float]:
        """In words; the number of samples; and the median ratio of the formula to the term."""
        region, quotient = self._region(needs), self._large(self.task.formula / leading)
        for size in (10**6, 100):
            there = unrolled(substitute(quotient, {self.name: number(size)}))
            if there.scalar and len(ratios := region.ratios(there, ONE)):
                place = show(substitute(self._large(self.x), {self.name: number(size)}))
                ratio = float(median(ratios))
                words = f"the median ratio at {self.name} = {place} is {ratio:.6g}"
                return words, len(ratios), ratio
        return "", 0, 0.0


def _times(constant: Term, rest: Term) -> Term:
    if rest.op == "div":
        return _times(constant, rest.args[0]) / rest.args[1]
    return (
        constant
        if rest is ONE
        else tree.product([*(rest.args if rest.op == "mul" else [rest]), constant])
    )
