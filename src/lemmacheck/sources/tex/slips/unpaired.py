"""A bracket that has no partner, where one place for that makes the step a proved one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

from lemmacheck.sources.tex.layout import Link
from lemmacheck.sources.tex.slips.bench import Bench, is_on_bench
from lemmacheck.sources.tex.slips.edits import Edit, symbol
from lemmacheck.sources.tex.slips.findings import THRESHOLD, Finding, Fix
from lemmacheck.sources.tex.slips.inquiry import Inquiry, under
from lemmacheck.sources.tex.slips.patches import patched
from lemmacheck.sources.tex.steps import Step
from lemmacheck.sources.tex.verdicts import undecided
from lemmacheck.syntax.latex.nodes import Nodes, descendants
from lemmacheck.terms.tree import Term

# Both kinds count together, so that `[0, 1)` is a pair.
_DEPTHS = {"(": 1, "[": 1, ")": -1, "]": -1}
_PARTNERS = {"(": ")", "[": "]", ")": "(", "]": "["}
_SIZED = re.compile(r"\\(?:left|right|[bB]igg?[lr]?) *$")
_MOST_PLACES, _MOST_PROOFS = 120, 2


def unpaired_brackets(inquiry: Inquiry) -> Iterator[Finding]:
    """One for a display, since its later rows are mostly copies."""
    steps = (decision.step for decision in inquiry.decisions.values())
    unread = (step for step in steps if step.link and not (step.has_claim or step.inline))
    unread = (step for step in unread if step.role in ("step", "statement"))
    for _, group in groupby(unread, lambda step: id(step.tokens)):
        yield from islice(filter(None, (_finding(inquiry, step) for step in group)), 1)


def _depth(nodes: Nodes) -> int:
    return sum(_DEPTHS.get(node.symbol, 0) for node in descendants(nodes))


def _finding(inquiry: Inquiry, step: Step) -> Finding | None:
    link = step.link
    assert link is not None
    nodes = link.left if link.first and _depth(link.left) else link.right
    whole = inquiry.formulas.nodes(inquiry.formulas.number_at(step.position) or 0)
    # A bracket may be closed beyond the next relation, as in `(a = b)`.
    if abs(_depth(nodes)) != 1 or _depth(nodes) * _depth(whole) <= 0:
        return None
    signs = [node.symbol for node in descendants(nodes)]
    kinds = "([" if _depth(nodes) > 0 else ")]"
    stray = max(kinds, key=lambda kind: signs.count(kind) - signs.count(_PARTNERS[kind]))
    is_label = signs[1:2] == [")"]
    for edit, fix in () if is_label else _fixes(inquiry, step, link, nodes, stray):
        fault = f"a ${stray}$ {'is never closed' if stray in '([' else 'closes nothing'}"
        evidence = f"{fault}, and it is proved {inquiry.change(edit)}{under(fix)}"
        return Finding(step.number, evidence, THRESHOLD, fix, is_false=False)
    return None


def _edits(row: Nodes, stray: str) -> Iterator[Edit]:
    """Without a bracket of its kind, or with a partner; in the innermost row that lacks one."""
    for at, node in enumerate(row):
        for edit in _edits(node.items, stray) if _depth(node.items) else ():
            inner = replace(node, items=tuple(edit.whole))
            yield replace(edit, whole=[*row[:at], inner, *row[at + 1 :]])
    if not sum(_DEPTHS.get(node.symbol, 0) for node in row):
        return
    partner, closes = symbol(_PARTNERS[stray]), _DEPTHS[stray] > 0
    places = list(enumerate(row))[:: -1 if closes else 1]
    for at, node in sorted(places, key=lambda place: place[1].symbol != stray):
        gone: list[Nodes] = [[]] * (node.symbol == stray)
        for new in [*gone, [node, partner] if closes else [partner, node]]:
            yield Edit("bracket", [node], new, [*row[:at], *new, *row[at + 1 :]])


def _fixes(
    inquiry: Inquiry, step: Step, link: Link, nodes: Nodes, stray: str
) -> Iterator[tuple[Edit, Fix]]:
    seen, proofs = set[Term](), _MOST_PROOFS
    for edit in islice(_edits(nodes, stray), _MOST_PLACES):
        at = edit.old[0].position
        if not proofs or _SIZED.search(inquiry.document.files.text(max(at - 12, 0), at)):
            continue
        is_left = nodes is link.left
        mended = replace(link, left=edit.whole) if is_left else replace(link, right=edit.whole)
        edited = step.edited(mended)
        if edited.claim in seen or not _may_hold(edited):
            continue
        seen.add(edited.claim)
        if found := patched(step, edit, mended, inquiry.document):
            proofs -= 1
            if (decision := inquiry.decided(found[1])).holds:
                yield edit, Fix(found[0], decision)


def _may_hold(step: Step) -> bool:
    decision = undecided(step)
    if decision.posed is None or not is_on_bench(decision):
        return False
    bench = Bench(decision)
    if bench.op == "eq":
        return bench.agree(bench.sides)
    return min(bench.margins(bench.sides, bench.points), default=-1) > -1e-9
