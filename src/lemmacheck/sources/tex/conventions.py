"""The signs and ranges that a reader takes for granted where a paper states none.

Enough bounds make anything true: `R <= 1` and `T >= 1` give `R <= T`. So each is of one name, and
those that merely keep the two sides apart do not count.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.letters import COUNTS
from lemmacheck.syntax.latex.scope import (
    OF_A_MEASURE,
    OPAQUE,
    UNSTATED,
    bare_letter,
    limits,
    names_outside,
)
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.kinds import REAL
from lemmacheck.terms.rational import rational
from lemmacheck.terms.sorts import NUMBER, Sorts
from lemmacheck.terms.tree import (
    FLIPPED,
    ONE,
    OVER_SETS,
    RELATIONS,
    TWO,
    UNIVERSAL,
    ZERO,
    Term,
    bind,
    call,
    conjuncts,
    core_of,
    free_names,
    fresh_name,
    rewrite,
    subterms,
    var,
)

_COUNTS = (*COUNTS, "k")
_BROUGHT_IN = re.compile(rf"^(?:density|first_in|norm|opaque)_|{UNSTATED}$|^outcome")
_MASS = re.compile(r"(?:[pqP]|pi)(?:_hat)?_given\d*|[pq]")
# In a limit, these are a share of a count.
_SHARES = ("alpha", "beta", "delta", "epsilon", "varepsilon", "gamma")
_PLAIN = ("var", "num", "add", "mul", "neg")
_SIZED = ("identity", "ones", "space")
_FRACTIONS = ("delta", "epsilon", "varepsilon", "gamma", "p", "q", "rho")


def _said(hypotheses: Sequence[Term]) -> tuple[set[str], set[str]]:
    """The names that have a constant lower bound, and an upper one, or a list of values."""
    low, high = set[str](), set[str]()
    for hypothesis in conjuncts(*hypotheses):
        while hypothesis.op in ("all", "forall", "every"):
            hypothesis = hypothesis.args[0]
        if hypothesis.op == "or" and all(values := [*map(shapes.bound_on, hypothesis.args)]):
            low.update(shapes.key_of(value[0]) for value in values if value)
        elif found := shapes.bound_on(hypothesis):
            subject, op, bound = found
            negative = op in ("le", "lt") and (rational(bound) or 0) <= 0
            low.update([shapes.key_of(subject)] * (op in ("ge", "gt", "eq") or negative))
            high.update([shapes.key_of(subject)] * (op in ("le", "lt", "eq")))
            high.update([shapes.key_of(subject)] * (op in ("ge", "gt") and bool(rational(bound))))
    return low, high


def conventions(
    claim: Term, hypotheses: Sequence[Term], sorts: Sorts, anything: Collection[str]
) -> tuple[Term, ...]:
    """The likeliest first. The names in `anything` are said to be any real number."""
    low, high = _said(hypotheses)
    whole = [claim, *(h for h in hypotheses if h.size > 3)]
    outside = set[str]().union(*(names_outside(term, OPAQUE) for term in whole))
    outside -= free_names(
        *(t.args[0] for t in subterms(claim, *hypotheses) if t.op == "occurs")
    ) - free_names(*limits([claim]))
    outside = {name for name in outside if not _BROUGHT_IN.search(name)}
    outside -= _asked_about(claim)
    names = sorted(outside.difference(anything), key=lambda name: (name not in claim.free, name))
    numbers = [n for n in names if _is_number(n, sorts) and not sorts.get(n, NUMBER).sequence]
    counts = {n for n in free_names(*limits([claim])) & claim.free if bare_letter(n) not in _SHARES}
    found = [call("ge", var(n), 1) for n in numbers if n in counts and n not in low]
    found += [call("gt", var(n), 0) for n in numbers if n not in counts and n not in low]
    found += (_bare(need) for need in conditions(claim) if _may_be_presumed(need, claim))
    found += [call("ge", var(n), 1) for n in numbers if bare_letter(n) in _COUNTS and n not in low]
    parts = set(subterms(*whole))
    # A limit below 1 would make its sum empty, and a dimension its vectors.
    dimensions = _dimensions(parts, sorts)
    orders = _orders(parts)
    found += [call("ge", var(n), 1) for n in numbers if n in orders - low - high]
    sizes = (n for n in numbers if n not in (*counts, *dimensions, *orders, *_divisors(claim)))
    fractions = (n for n in sizes if bare_letter(n) in _FRACTIONS or 1 - var(n) in parts)
    found += [
        call("lt", var(n), 1) for n in fractions if n not in high and bare_letter(n) not in _COUNTS
    ]
    found += _entry_signs(claim, [n for n in names if _is_number(n, sorts) and n not in low])
    counted = (c.args[0] for c in map(_bare, conditions(claim)) if c.op == "integer")
    plain = (term for term in counted if all(part.op in _PLAIN for part in subterms(term)))
    found += [call("integer", var(name)) for name in sorted(free_names(*plain))]
    found += _hidden_in_orders(claim, numbers)
    found += _centred(claim, hypotheses)
    found += _extents(claim, sorts)
    found += _masses(claim)
    stated = {*conjuncts(*hypotheses), claim, _flipped(claim)}
    stated |= {weakened(h) for h in stated if shapes.bound_on(h)} - {weakened(claim)}
    stated |= {
        call(op, bound[0], 0)
        for bound in map(shapes.bound_on, conjuncts(*hypotheses))
        if bound and bound[1] in ("ge", "gt") and (rational(bound[2]) or 0) >= (bound[1] == "ge")
        for op in ("ge", "gt", "ne")
    }
    lone = shapes.bound_on(claim)
    return () if lone else tuple(need for need in conjuncts(*found) if need not in stated)


def _asked_about(claim: Term) -> set[str]:
    """The names of which an indicator asks whether they are 0, or what sign they have."""
    bounds = (shapes.bound_on(part.args[0]) for part in subterms(claim) if part.op == "ind")
    return {shapes.key_of(bound[0]) for bound in bounds if bound and bound[2] is ZERO}


def _orders(parts: Collection[Term]) -> set[str]:
    """The p of `|x|^p` and of `2^p` is no probability."""
    powers = (part.args for part in parts if part.op == "pow")
    above = (power for base, power in powers if base is TWO or base.op in ("abs", "norm"))
    return {power.name for power in above} & {"p", "q"}


def _divisors(claim: Term) -> set[str]:
    """A p or a q that only divides is as likely a prime, or the size of a set."""
    uses = [(part.op, at, arg.name) for part in subterms(claim) for at, arg in enumerate(part.args)]
    return {n for n in "pq" if {use[:2] for use in uses if use[2] == n} == {("div", 1)}}


def _dimensions(parts: Collection[Term], sorts: Sorts) -> frozenset[str]:
    declared = (size for sort in sorts.values() for size in sort.kind.all_sizes())
    written = (size for part in parts if part.op in _SIZED for size in part.args)
    return free_names(*(size for size in (*declared, *written) if size is not None))


def _may_be_presumed(condition: Term, claim: Term) -> bool:
    """To write a term is to say that it has a value, unless that is what the step works out."""
    core = core_of(condition)
    if core.op == "finite" and (whole := core.args[0]).op in ("integral", "series"):
        is_rewritten = all(any(p.op == whole.op for p in subterms(side)) for side in claim.args)
        return not whole.args[0].scalar or (is_rewritten and bool(whole.free))
    if core.op in ("psd", "symmetric"):
        return core.args[0].op in shapes.ATOMS
    return core.op in RELATIONS and bool(condition.free) and core.args[0].op != "exp"


def _bare(condition: Term) -> Term:
    """Without a quantifier that binds nothing. A hypothesis holds almost surely anyway."""
    if condition.op != "surely" and condition.op not in UNIVERSAL:
        return condition
    body = _bare(condition.args[0])
    return condition.with_args([body, *condition.args[1:]]) if condition.name in body.free else body


def _centred(claim: Term, hypotheses: Sequence[Term]) -> Iterator[Term]:
    """Many authors call only a variable of mean zero sub-Gaussian."""

    def centred(term: Term) -> Term:
        return call("eq", call("E", term.args[0]), 0) if term.op == "subgaussian" else term

    means = {part.args[0] for part in subterms(claim, *hypotheses) if part.op == "E"}
    for hypothesis in hypotheses:
        if (core := core_of(hypothesis)).op == "subgaussian" and core.args[0] not in means:
            yield rewrite(hypothesis, centred)


def _extents(claim: Term, sorts: Sorts) -> Iterator[Term]:
    """A sum from 1 runs over all the entries there are, and so over the one that is singled out."""
    ends: dict[tuple[Term, int], set[Term]] = defaultdict(set)
    singled: list[tuple[Term, int, Term]] = []
    for part, binders in shapes.under_binders(claim):
        if part.op in ("index", "entry", "cell") and part.args[0].op == "var":
            ranges = {var(binder.name): _limits_of(binder) for binder in binders}
            for place, index in enumerate(part.args[1:]):
                if index in ranges:
                    ends[part.args[0], place].add(ranges[index])
                elif index.op == "var":
                    singled.append((part.args[0], place, index))
    last = {
        key: whole.args[1]
        for key, (whole, *others) in ends.items()
        if not others and whole.op == "range" and whole.args[0] is ONE
        if whole.args[1].op == "var" and whole.free <= claim.free
    }
    for (array, place), end in last.items():
        sort = sorts.get(array.name, NUMBER)
        if not sort.sequence and sort.kind.name != "number" and not any(sort.kind.sizes):
            yield call("eq", call("columns" if place else "dim", array), end)
    for array, place, index in singled:
        if last.get((array, place), index) is not index:
            yield call("le", index, last[array, place])


def _masses(claim: Term) -> Iterator[Term]:
    """Where `p(x)` or `P(y | x)` is summed or integrated over all x or y, it is a distribution."""
    for part, binders in shapes.under_binders(claim):
        if part.op != "apply" or not _MASS.fullmatch(shapes.key_of(part)):
            continue
        conditional = "_given" in shapes.key_of(part)
        for place, whole in enumerate(binders):
            inner = {binder.name for binder in binders[place + 1 :]}
            is_fixed = whole.name not in free_names(*part.args[2:])
            if inner.isdisjoint(part.free) and is_fixed and (conditional or len(part.args) == 2):
                yield from (need for need in _normalised(part, whole) if need.free <= claim.free)


def _normalised(mass: Term, whole: Term) -> tuple[Term, ...]:
    point, over, sign = mass.args[1], whole.args[-1], call("ge", mass, 0)
    if whole.op == "sum_over" and over.op == "var" and point is var(whole.name):
        return bind("every", whole.name, sign, over), call("eq", whole.with_args((mass, over)), 1)
    # Over a set that has a name, it may have any mass.
    is_everywhere = point.name.startswith(OF_A_MEASURE) and " over " not in point.name
    if whole.op != "integral" or not is_everywhere or whole.name not in point.free:
        return ()
    total = whole.with_args((mass * whole.args[0].args[-1], *whole.args[1:]))
    return bind("forall_real", whole.name, sign), call("finite", total), call("eq", total, 1)


def _limits_of(binder: Term) -> Term:
    over = binder.args[1:]
    return call("range", *over) if len(over) == 2 else over[0] if over else binder


def _is_number(name: str, sorts: Sorts) -> bool:
    return sorts.get(name, NUMBER).kind == REAL and not sorts.get(name, NUMBER).random


def _hidden_in_orders(claim: Term, numbers: Sequence[str]) -> list[Term]:
    """The constant of an O(.) may depend on the parameters that do not stand in it."""
    orders = [term for term in subterms(claim) if term.op in shapes.GROWTHS]
    hidden = [name for name in numbers if name in claim.free - free_names(*orders)]
    hidden = [name for name in hidden if bare_letter(name) not in ("n", "N", "T")]
    # To take a whole side for a constant explains nothing.
    if not orders or any(side.free and side.free <= {*hidden} for side in claim.args):
        return []
    return [call("eq", var(name), call("big_o", 1)) for name in hidden]


def _flipped(claim: Term) -> Term:
    return Term(FLIPPED[claim.op], claim.args[::-1]) if claim.op in RELATIONS else claim


def _entry_signs(claim: Term, names: Collection[str]) -> Iterator[Term]:
    arities = {t.args[0].name: len(t.args) - 1 for t in subterms(claim) if t.op == "index"}
    for name in sorted(arities.keys() & names):
        bound = [fresh_name(letter, claim.free) for letter in "ijklm"[: arities[name]]]
        sign = call("gt", call("index", var(name), *map(var, bound)), 0)
        for index in reversed(bound):
            sign = bind("forall", index, sign)
        yield sign
    # The members of a set need not be integers.
    for entry, binders in shapes.under_binders(claim):
        over = binders[-1] if binders and entry.op == "index" else entry
        if over.op in OVER_SETS and entry.args[1:] == (var(over.name),):
            sign = bind("every", over.name, call("gt", entry, 0), over.args[1])
            yield from [sign] * (entry.args[0].name in names and sign.free <= claim.free)


def is_of_one_name(need: Term) -> bool:
    return need.op in ("integer", "forall") or shapes.bound_on(need) is not None


def weakened(need: Term) -> Term:
    if need.op in UNIVERSAL:
        return need.with_args([weakened(need.args[0]), *need.args[1:]])
    return call(need.op[0] + "e", *need.args) if need.op in ("gt", "lt") else need


def _is_begged(claim: Term, needs: Sequence[Term]) -> bool:
    """To grant each name of `a + 3*b > 0` or `a > -b` its sign is to grant the claim."""
    is_plain = all(part.op in _PLAIN for part in subterms(*claim.args))
    signed = {found[0].name for found in map(shapes.bound_on, needs) if found}
    is_apart = claim.op != "eq" and claim.args[0].free.isdisjoint(claim.args[1].free)
    is_apart &= all(side.free for side in claim.args)
    return (
        (ZERO in claim.args or is_apart) and is_plain and bool(claim.free) and claim.free <= signed
    )


def are_usual(needs: Sequence[Term], claim: Term) -> bool:
    """Bounds that keep one side below 1 and the other above it explain nothing."""
    if claim.op not in RELATIONS:
        return True
    if _is_begged(claim, needs):
        return False
    defined = conditions(claim)
    bounds = (shapes.bound_on(need) for need in needs if need not in defined)
    bounded = {found[0].name for found in bounds if found and rational(found[2])}
    left, right = (side.free for side in claim.args)
    if any(side.op == "var" and side.name in bounded & (left ^ right) for side in claim.args):
        return False
    return not ((left - right) & bounded and (right - left) & bounded)
