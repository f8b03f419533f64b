"""Evidence that no unstated fact can save a step that has a counterexample."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, islice

from lemmacheck.kernel.asymptotics.orders import has_orders
from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.slips.bench import Bench
from lemmacheck.sources.tex.slips.edits import Edit, keeps_names
from lemmacheck.sources.tex.slips.findings import Finding, Fix
from lemmacheck.sources.tex.slips.inquiry import Inquiry, as_printed, gives_a_reason, under
from lemmacheck.sources.tex.slips.screen import Question, Variant
from lemmacheck.sources.tex.steps import Step
from lemmacheck.terms.tree import Term, core_of, free_names, subterms

_FLIPPED = {"le": r"\ge", "lt": ">", "ge": r"\le", "gt": "<"}
_MOST_PROOFS = 4
_SMALLEST = 8
_ROUNDING = 0.05
_SHARP, _LOOSE = 0.01, 0.2
_SMALL_LETTERS = "abfghjlopqrsuvwxyz"
_PROPERTIES = ("convex", "concave", "strongly_convex", "smooth", "lipschitz")
_TO_SOLVE = re.compile(r"solv|solution|equat(?:e|ing)|satisf|condition|requir|need|want|root|if\b")


def _slack(bench: Bench, variant: Variant) -> float | None:
    """The least room that it leaves at the sample points; None if it fails at one."""
    *_, view = bench.views(variant.sides)
    if bench.margins(view, bench.points[:2]) < [-1e-9]:
        return None
    margins = bench.margins(view, bench.points)
    holds = len(margins) >= 4 and min(margins) > -1e-9
    # A sign can make any bound true, and empty.
    empty = holds and variant.edit.kind == "sign" and (has_orders(*view) or min(margins) > _LOOSE)
    return round(min(margins), 2) if holds and not (variant.repeats or empty) else None


def _tightest(inquiry: Inquiry, bench: Bench) -> list[Variant]:
    question = Question(("tightest",), keeps_names, partial(_slack, bench))
    return inquiry.screen.best(bench, question)[:_MOST_PROOFS]


def best_fix(inquiry: Inquiry, bench: Bench) -> tuple[str, Fix] | None:
    """The change in words, and the fix. In a chain, a relation is seldom what is wrong."""
    if bench.op == "eq":
        sign = r"\le" if sum(bench.margins(bench.sides, bench.points)) > 0 else r"\ge"
        is_arithmetic = bench.is_scalar or not bench.step.claim.free
        bound = None if is_arithmetic else inquiry.fix_of_relation(bench, sign)
        return (f"with ${sign}$", bound) if bound else None
    variants = _tightest(inquiry, bench)
    chain = (inquiry.paper.steps[number].claim.op for number in bench.step.chain)
    alone = sum(op[0] == bench.op[0] for op in chain) <= 1
    for variant in [None, *variants] if alone else [*variants, None]:
        if variant is None and (fix := inquiry.fix_of_relation(bench, _FLIPPED[bench.op])):
            return "in the other direction", fix
        if variant is not None and (fix := inquiry.fix(bench, variant)):
            return inquiry.change(variant.edit), fix
    return None


def with_best_fix(inquiry: Inquiry, bench: Bench, evidence: str, strength: float) -> Finding:
    finding = Finding(bench.step.number, evidence, strength)
    if found := best_fix(inquiry, bench):
        change, fix = found
        evidence = f"{evidence}; it is proved {change}{under(fix)}"
        return replace(finding, evidence=evidence, strength=strength + 0.05, fix=fix)
    return finding


def _is_rounded(bench: Bench) -> bool:
    decimals = (t for t in subterms(*bench.sides) if t.op == "num" and t.value != int(t.value))
    close = all(abs(m) < _ROUNDING for m in bench.margins(bench.sides, bench.points))
    large = any(t.op == "num" and int(t.value) > 99 for t in subterms(*bench.sides))
    return close and (large or any(decimals))


def _is_in_prose(step: Step) -> bool:
    return bool(step.words.strip(" $0123456789."))


def false_everywhere(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """Both sides have the same names, and no size or sign of those makes it hold."""
    # An equation that draws on a fact fails at every point that knows nothing of that fact.
    if not bench.is_refuted or _is_rounded(bench) or (bench.op == "eq" and bench.step.unread):
        return None
    # Such an equation may give a defined name a new meaning, or say when it has some value.
    is_named = bench.sides[0].op in shapes.ATOMS and not (bench.step.proof or bench.step.proves)
    is_aside = bench.step.inline or (bench.op == "eq" and is_named)
    for view in [bench.sides] if is_aside else bench.views(bench.sides):
        if shapes.keys(view[0]) == shapes.keys(view[1]) and bench.is_hopeless(view):
            numeric = not bench.step.claim.free
            # A bare `1 \le 0` is how an argument ends in a contradiction.
            if all(side.op == "num" for side in bench.sides) and _is_in_prose(bench.step):
                return None
            evidence = (
                "it is false as arithmetic"
                if numeric
                else "it has a counterexample, and fails too at every sample point, large or small"
            )
            finding = with_best_fix(inquiry, bench, evidence, 0.85 if numeric else 0.7)
            # With no fix in sight, it is as likely to have been misread.
            is_clear = numeric or finding.fix or inquiry.is_well_read(bench.step.number)
            return finding if is_clear else None
    return None


def nothing_missing(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """Every name is said to be arbitrary, and all that is said of it was read."""
    step = bench.step
    if not bench.is_refuted or (step.inline and step.role != "statement"):
        return None
    fields = {f.term.args[1].name for f in step.facts if f.term and f.term.op == "measurable"}
    if (
        step.unread
        or not step.keys
        or not step.keys <= step.arbitrary | fields
        or _is_rounded(bench)
    ):
        return None
    # `E[X] = 0.6` is worked out from a table, and `68 < m` from a sample.
    if any(a.size <= 4 and a.free and not b.free for a, b in (bench.sides, bench.sides[::-1])):
        return None
    # The c of `E[c] = c` is random only because it stands under E.
    sorts = bench.decision.posed.sorts if bench.decision.posed else {}
    guessed = (n for n, sort in sorts.items() if sort.random and not step.scope.sort(n).random)
    if any(name[0].islower() and name in step.keys for name in guessed):
        return None
    # An order of growth is refuted for counts however large.
    if step.role != "statement" and not has_orders(step.claim) and _may_be_for_large_counts(bench):
        return None
    # A function that only a hypothesis names, such as a transform, is seldom just any function.
    said = (f.term for f in step.facts if f.term and f.kind == "hypothesis" and f.keys & step.keys)
    applied = {shapes.key_of(part) for part in subterms(*said) if part.op == "apply"}
    if not applied <= step.keys or _is_of_a_given_thing(step):
        return None
    evidence = "each of its names is arbitrary, and a counterexample meets all that is said of them"
    return with_best_fix(inquiry, bench, evidence, 0.7 - 0.05 * gives_a_reason(step))


def _may_be_for_large_counts(bench: Bench) -> bool:
    return bench.op != "eq" and bool(bench.step.keys & bench.roles.counts - bench.roles.limits)


def _is_of_a_given_thing(step: Step) -> bool:
    """A member of a set that has only a name is not just anything."""
    members = (core_of(fact.term) for fact in step.facts if fact.term and fact.keys & step.keys)
    named = (m.args[1] for m in members if m.op == "member" and m.args[1].op in shapes.ATOMS)
    return any(not shapes.keys(each) <= step.arbitrary for each in named)


def sharp_with_an_edit(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """With another sign or constant it is a sharp inequality, which needs no fact of the paper.

    A step in one name, or in a count, may be meant only from some size on.
    """
    step = bench.step
    if bench.op == "eq" or not bench.is_refuted or step.unread or bench.one_sided(bench.sides):
        return None
    if len(step.keys) < 2 or _may_be_for_large_counts(bench):
        return None
    if not all(
        min(bench.margins(bench.sides, bench.points[at::2]), default=0) < 0 for at in (0, 1)
    ):
        return None
    for variant in _tightest(inquiry, bench):
        sharp = min(bench.margins(variant.sides, bench.points), default=1) < _SHARP
        fix = (
            inquiry.fix(bench, variant)
            if sharp and variant.edit.kind in ("sign", "number")
            else None
        )
        if fix and all(premise.offer.fact.kind != "claim" for premise in fix.decision.used):
            evidence = (
                f"it fails as printed, and it is proved {inquiry.change(variant.edit)}{under(fix)}"
            )
            return Finding(step.number, evidence, 0.66, fix)
    return None


def stronger_than_assumed(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """The hypotheses speak of every name, and give the step with another constant or direction."""
    step, posed = bench.step, bench.decision.posed
    if bench.op == "eq" or not bench.is_refuted or step.unread or posed is None:
        return None
    given = (premise.offer.fact for premise in posed.given.values())
    # "Since f is convex" recalls a hypothesis.
    said = (f for f in given if f.kind != "claim" or (f.term and f.term.op in _PROPERTIES))
    assumed = [fact for fact in said if fact.term and not shapes.bound_on(fact.term)]
    values = {a for t in subterms(step.claim) if t.op == "apply" for a in t.args[1:]}
    points = (
        free_names(*values) if any(f.term and f.term.op in _PROPERTIES for f in assumed) else ()
    )
    spoken = step.arbitrary.union(
        *(fact.keys for fact in assumed), (p for p in points if "[" not in p)
    )
    if not assumed or not step.keys <= spoken:
        return None
    for change, fix in _weakenings(inquiry, bench):
        if used := [p.offer.fact for p in fix.decision.used if p.offer.fact in assumed]:
            evidence = (
                f"a counterexample meets all that is assumed of its names; {change}, it is proved "
                f"from line {used[0].place.line}{under(fix)}"
            )
            return Finding(step.number, evidence, 0.66, fix)
    return None


def _weakenings(inquiry: Inquiry, bench: Bench) -> Iterator[tuple[str, Fix]]:
    """Those that are proved, the least first. No sample point knows what is convex."""
    before = bench.margins(bench.sides, bench.points)

    def gain(variant: Variant) -> float | None:
        after = bench.margins(variant.sides, bench.points)
        gains = [new - old for old, new in zip(before, after, strict=False)]
        if len(after) != len(before) or (
            variant.edit.kind == "number" and min(gains, default=0) <= 0
        ):
            return None
        return round(sum(map(abs, gains)), 6) + 100 * (variant.edit.kind == "power")

    def wanted(edit: Edit) -> bool:
        of_a_norm = edit.kind == "power" and edit.old[0].text in ("^", r"\lVert")
        return (edit.kind == "number" or of_a_norm) and edit.size <= 2.5

    # Edits that come to the same thing are tried once.
    variants = inquiry.screen.best(bench, Question(("weaker",), wanted, gain))
    for _, (variant, *_) in islice(groupby(variants, gain), 2 * _MOST_PROOFS):
        link = bench.link_with(variant.side, variant.edit.whole)
        if inquiry.may_hold(bench, link) and (fix := inquiry.fix(bench, variant)):
            yield inquiry.change(variant.edit), fix
    flipped = replace(bench.link, relation=replace(bench.link.relation, text=_FLIPPED[bench.op]))
    if inquiry.may_hold(bench, flipped) and (
        fix := inquiry.fix_of_relation(bench, _FLIPPED[bench.op])
    ):
        yield "in the other direction", fix


def mere_rearrangement(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """An equation with the same names on both sides of it is mostly meant for all values."""
    step = bench.step
    if bench.op != "eq" or not bench.is_refuted or not bench.is_scalar or _is_rounded(bench):
        return None
    if bench.has_cases:
        return None
    to_solve = _TO_SOLVE.search(step.words) or any(side.op in shapes.ATOMS for side in bench.sides)
    if to_solve or step.unread or len(step.keys) < 2 or bench.one_sided(bench.sides):
        return None
    evidence = "it only rearranges its names, which takes no fact, and it has a counterexample"
    in_prose = len(step.chain) < 2 and _is_in_prose(step)
    return Finding(step.number, evidence, 0.5 if in_prose or gives_a_reason(step) else 0.64)


def stray_letter(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """One small letter occurs nowhere else. A capital or a Greek one may be any constant."""
    step, (stray, *others) = bench.step, (*bench.unmatched, "")
    if bench.op == "eq" or others[1:] or len(stray) != 1 or stray not in _SMALL_LETTERS:
        return None
    if step.claim.size < _SMALLEST:
        return None
    if any(stray in offer.fact.keys for offer in step.offers if offer.fact.kind != "claim"):
        return None

    def wanted(edit: Edit) -> bool:
        return (
            edit.kind == "letter"
            and edit.old[0].text == stray
            and inquiry.replaces_a_stray(bench, edit)
        )

    question = Question(("stray", stray), wanted, partial(_slack, bench), bench.nodes)
    for variant in inquiry.screen.best(bench, question)[:_MOST_PROOFS]:
        if fix := inquiry.fix(bench, variant):
            evidence = (
                f"${stray}$ occurs nowhere else near here, and it is proved "
                f"{inquiry.change(variant.edit)}{under(fix)}"
            )
            return Finding(step.number, evidence, 0.68, fix)
    return None


def wrong_norm(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """It holds in one dimension and not in more, and does with another norm."""
    margins = bench.margins(bench.sides, bench.points) if bench.is_refuted else []
    if not margins or min(margins) < -1e-9:
        return None
    question = Question(("norms",), lambda edit: edit.kind == "norm", lambda variant: 0)
    for variant in inquiry.screen.best(bench, question):
        # To compare two norms is the point of a step, and may rest on a sparsity.
        is_flat = len(_norms(*variant.sides)) < min(len(_norms(*bench.sides)), 2)
        if not (variant.repeats or is_flat) and (fix := inquiry.fix(bench, variant)):
            change = inquiry.change(variant.edit)
            evidence = f"{as_printed(bench)}, and it is proved {change} on the norm{under(fix)}"
            return Finding(bench.step.number, evidence, 0.7, fix)
    return None


def _norms(*terms: Term) -> set[str]:
    return {part.op for part in subterms(*terms) if part.op.startswith("norm")}


def only_a_bound(inquiry: Inquiry, bench: Bench) -> Finding | None:
    """An equation that puts in a bound which the paper assumes."""
    posed = bench.decision.posed
    # A bare `i = n` picks the last of a range.
    if bench.op != "eq" or posed is None or bench.distance > 2 or bench.step.claim.size <= 3:
        return None
    facts = {premise.offer.fact for premise in posed.given.values()}
    bounds = {f for f in facts if f.kind == "hypothesis" and f.term and _bounds_by_a_name(f.term)}
    # No finite model is known to be sub-Gaussian, so there may be no counterexample to show.
    bounds = {f for f in bounds if bench.is_refuted or (f.term and f.term.op == "subgaussian")}
    differing = shapes.keys(bench.sides[0]) ^ shapes.keys(bench.sides[1])
    if not differing or not any(differing <= fact.keys for fact in bounds):
        return None
    for sign in (r"\le", r"\ge"):
        fix = inquiry.fix_of_relation(bench, sign)
        used = [p.offer.fact for p in fix.decision.used if p.offer.fact in bounds] if fix else []
        if fix and used:
            evidence = (
                f"it is an equation, but line {used[0].place.line} gives only a bound; with "
                f"${sign}$, it is proved{under(fix)}"
            )
            return Finding(bench.step.number, evidence, 0.7, fix)
    return None


def _bounds_by_a_name(fact: Term) -> bool:
    core = core_of(fact)
    return core.op in ("subgaussian", "lipschitz", "smooth") or (
        core.op in ("le", "ge") and all(map(shapes.keys, core.args))
    )
