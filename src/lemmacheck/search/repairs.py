"""Mends a claim that fails: with added sign or range hypotheses, or with a changed constant.

Random points screen the candidates (see `screening.py`). Only what `decide` then proves, which
rules out contradictory hypotheses, is ever offered.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from lemmacheck.kernel.verdict import Verdict
from lemmacheck.search.budget import Usage, work_left, work_limit
from lemmacheck.search.decide import decide
from lemmacheck.search.outcome import Options, Outcome
from lemmacheck.search.screening import Needs, Sample, Screen
from lemmacheck.search.suggestion import Repairs, Sufficient
from lemmacheck.store import records
from lemmacheck.store.encoding import key_of
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.kinds import REAL
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sorts import NUMBER, SortError, Sorts, check_sorts, declared_sorts
from lemmacheck.terms.tree import (
    PROPOSITIONS,
    RELATIONS,
    SCALAR_OPS,
    ZERO,
    Term,
    bind,
    call,
    conjuncts,
    fresh_name,
    number,
    substitute,
    subterms,
    var,
)

_MOST_DECISIONS = 3
_MOST_WORK = 60_000
_MOST_LITERALS = 12
_NEVER_NEGATIVE = ("norm", "Var", "P", "psi2norm", "ind")


def suggest_repairs(problem: Problem, point: Mapping[str, Term]) -> Repairs | None:
    """`point` is the counterexample, if it is one of plain numbers."""
    store, key = records.current(), key_of("repairs", problem, round(min(work_left(), _MOST_WORK)))
    for stored in store.values(key) if store else ():
        with suppress(Exception):  # a forged record can fail in any way
            if _are_proved(problem, repairs := Repairs(**stored)):
                return repairs
    sufficient = corrected = None
    usage = Usage()
    with work_limit(0.95 * work_left()):
        sufficient = _search(problem, point, 0.6, unusual=True)
        corrected = _corrected(problem)
    if sufficient is None and corrected is None:
        return None
    repairs = Repairs(sufficient.needs if sufficient else (), corrected)
    if store and not usage.timed_out:
        store.keep(key, vars(repairs))
    return repairs


def _are_proved(problem: Problem, repairs: Repairs) -> bool:
    mended = [_assuming(problem, repairs.needs)] if repairs.needs else []
    mended += [replace(problem, claim=repairs.claim)] if repairs.claim else []
    return bool(mended) and all(_decide(each).verdict is Verdict.PROVED for each in mended)


def sufficient_hypotheses(problem: Problem, share: float = 0.7) -> Sufficient | None:
    """The usual unstated hypotheses (`m >= 1`, `delta < 1`), as few and as weak as will do.

    It takes a share of the work that is left.
    """
    return _search(problem, {}, min(share, 0.9), unusual=False)


def _decide(problem: Problem, share: float = 0.7) -> Outcome:
    try:
        check_sorts(problem)
    except SortError:  # A changed number may have been a size.
        return Outcome(None)
    return decide(problem, Options(work=min(work_left(), _MOST_WORK) * share, simplify=False))


def _assuming(problem: Problem, needs: Needs) -> Problem:
    return replace(problem, assume=conjuncts(*problem.assume, *needs))


def _proof(outcome: Outcome, needs: Needs) -> Sufficient | None:
    proved = outcome.judgement if outcome.verdict is Verdict.PROVED else None
    return Sufficient(needs, proved) if proved else None


def _search(
    problem: Problem, point: Mapping[str, Term], share: float, unusual: bool
) -> Sufficient | None:
    found = None
    with work_limit(share * work_left()):
        # The sign of a sequence says more than that of a sum over it, so it is tried first.
        declared = bool(declared_sorts(problem.assume))
        found = None if declared else _by_screening(problem, point, unusual)
        if found is None and not problem.scalar:
            # Each is smaller than the last, and the limit may end the search at any point.
            for smaller in _by_paring(problem):
                found = smaller
        if found is None and declared:
            found = _by_screening(problem, point, unusual=False)
    return found


def _abstracted(problem: Problem) -> tuple[Problem, dict[str, Term]] | None:
    """The scalar skeleton of a problem, with a name for each operator, and what each stands for."""
    names: dict[Term, Term] = {}
    sorts = declared_sorts(problem.assume)

    def skeleton(term: Term) -> Term | None:
        if term.scalar:
            return term
        if term.op in PROPOSITIONS and term.op not in SCALAR_OPS:
            return None
        if term.op not in SCALAR_OPS:
            taken = [*problem.names, *(name.name for name in names.values())]
            return names.setdefault(term, var(fresh_name("part", taken)))
        parts = [part for arg in term.args if (part := skeleton(arg)) is not None]
        return term.with_args(parts) if len(parts) == len(term.args) else None

    claim = skeleton(problem.claim)
    assume = [part for h in conjuncts(*problem.assume) if (part := skeleton(h)) is not None]
    if claim is None or not _in_numbers(claim, sorts):
        return None
    assume = [h for h in assume if _in_numbers(h, sorts)]
    assume += [call("ge", name, 0) for term, name in names.items() if term.op in _NEVER_NEGATIVE]
    return Problem(tuple(assume), claim), {name.name: term for term, name in names.items()}


def _in_numbers(formula: Term, sorts: Sorts) -> bool:
    return all(sorts.get(name, NUMBER).kind == REAL for name in formula.free)


def _by_screening(problem: Problem, point: Mapping[str, Term], unusual: bool) -> Sufficient | None:
    abstraction = _abstracted(problem)
    if abstraction is None:
        return None
    skeleton, parts = abstraction
    screen, tried = Screen(skeleton, unusual, parts), set[Needs]()
    if point and problem.scalar:
        screen.known.append(point)
    while len(tried) < _MOST_DECISIONS:
        fresh = (needs for pair in screen.proposals() for needs in pair if needs not in tried)
        if (proposal := next(fresh, None)) is None:
            break
        tried.add(proposal)
        needs = tuple(substitute(atom, parts) for atom in proposal)
        outcome = _decide(_assuming(problem, needs))
        if found := _proof(outcome, needs):
            return found
        if outcome.point and problem.scalar:
            screen.known.append(outcome.point)
    return None


def _signs(problem: Problem, op: str) -> Needs:
    """That each number, random variable and sequence in the claim is positive, or not negative."""
    sorts = declared_sorts(problem.assume)
    arities = {t.args[0].name: len(t.args) - 1 for t in subterms(problem.claim) if t.op == "index"}
    signs = []
    for name in sorted(problem.claim.free):
        if sorts.get(name, NUMBER).kind == REAL:
            indices = [fresh_name(stem, problem.names) for stem in "ijk"[: arities.get(name, 0)]]
            entry = call("index", var(name), *map(var, indices)) if indices else var(name)
            sign = call(op, entry, 0)
            for index in reversed(indices):
                sign = bind("forall", index, sign)
            signs.append(sign)
    return tuple(signs)


def _by_paring(problem: Problem) -> Iterator[Sufficient]:
    """Assume every sign and what the claim needs to be defined, then give up what can be spared."""
    weaker = dict(zip(_signs(problem, "gt"), _signs(problem, "ge"), strict=True))
    defined = (c for c in conditions(problem.claim) if c.op in RELATIONS and c.free)
    wanted = conjuncts(*weaker, *defined)
    needs = tuple(atom for atom in wanted if atom not in conjuncts(*problem.assume))
    found = _proof(_decide(_assuming(problem, needs), 0.5), needs) if needs else None
    if found is None:
        return
    yield found
    for place, atom in enumerate(reversed(needs)):
        for instead in [(), (weaker[atom],)] if atom in weaker else [()]:
            fewer = conjuncts(*(n for a in found.needs for n in (instead if a is atom else (a,))))
            share = 0.5 / (len(needs) - place)
            if fewer and (smaller := _proof(_decide(_assuming(problem, fewer), share), fewer)):
                yield (found := smaller)
                break


def _neighbours(value: Fraction) -> list[Fraction]:
    """Nearest first, since the slightest change is the likeliest to be what was meant."""
    unit = Fraction(1)
    while (value / unit).denominator != 1:
        unit /= 10
    steps = [value + sign * count * unit for count in (1, 2, 3, 4) for sign in (1, -1)]
    scaled = [value * factor**power for factor in map(Fraction, (2, 3, 4, 8)) for power in (1, -1)]
    round_ones = {v for v in (*steps, *scaled) if v > 0 and (2 * v / unit).denominator == 1}
    return sorted(round_ones, key=lambda other: (max(other / value, value / other), other))


def _literals(term: Term) -> Iterator[tuple[Fraction, tuple[int, ...]]]:
    """Each written number outside an exponent or an index, with the path to it."""
    if isinstance(term.value, Fraction) and term is not ZERO:
        yield term.value, ()
    for place, arg in enumerate(term.args):
        structural = place and (term.op not in SCALAR_OPS or (term.op == "pow" and not arg.free))
        if not structural:
            yield from ((value, (place, *path)) for value, path in _literals(arg))


def _replaced(term: Term, path: tuple[int, ...], new: Term) -> Term:
    if not path:
        return new
    args = enumerate(term.args)
    return term.with_args(_replaced(a, path[1:], new) if i == path[0] else a for i, a in args)


def _variants(claim: Term) -> Iterator[Term]:
    """The claim with a weak relation for a strict one, a number changed, or a factor put in."""
    if claim.op in ("lt", "gt"):
        yield Term({"lt": "le", "gt": "ge"}[claim.op], claim.args)
    changes = []
    for value, path in list(_literals(claim))[:_MOST_LITERALS]:
        for other in _neighbours(value):
            written = Term("num", (), other) if value.denominator > 1 else number(other)
            changes.append((max(other / value, value / other), _replaced(claim, path, written)))
    if claim.op in RELATIONS and (right := claim.args[1]).free:
        for factor in (2, 3, 4):
            parts = right.args if right.op == "mul" else (right,)
            sides = (call("mul", factor, *parts), right / factor)
            changes += [
                (Fraction(factor) + Fraction(1, 2), claim.with_args((claim.args[0], s)))
                for s in sides
            ]
    yield from (variant for _, variant in sorted(changes, key=lambda change: change[0]))


def _corrected(problem: Problem) -> Term | None:
    variants = _variants(problem.claim)
    if problem.scalar:
        sample = Sample(problem)
        variants = (claim for claim in variants if not sample.where_fails(claim).any())
    for claim, _ in zip(
        variants, range(_MOST_DECISIONS * (1 if problem.scalar else 3)), strict=False
    ):
        if _decide(replace(problem, claim=claim)).verdict is Verdict.PROVED:
            return claim
    return None
