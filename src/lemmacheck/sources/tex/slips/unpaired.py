"""The place for the partner of a lone bracket at which its step is proved."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from lemmacheck.sources.tex.layout import Link
from lemmacheck.sources.tex.slips.bench import Bench, is_on_bench
from lemmacheck.sources.tex.slips.edits import Edit, symbol
from lemmacheck.sources.tex.slips.findings import Finding, Fix
from lemmacheck.sources.tex.slips.inquiry import Inquiry, under
from lemmacheck.sources.tex.slips.misprints import PARTNERS, depth, lone_bracket
from lemmacheck.sources.tex.slips.patches import patched
from lemmacheck.sources.tex.steps import Step
from lemmacheck.sources.tex.verdicts import undecided
from lemmacheck.syntax.latex.nodes import Nodes
from lemmacheck.terms.tree import Term

_SIZED = re.compile(r"\\(?:left|right|[bB]igg?[lr]?) *$")
_MOST_PLACES, _MOST_PROOFS = 120, 2


def with_partner(inquiry: Inquiry, finding: Finding, side: int) -> Iterator[Finding]:
    """Only with a fix: without one, nothing is known against the step. Side 0 is the left."""
    step = inquiry.paper.steps[finding.number]
    link = step.link
    if link is None or step.role not in ("step", "statement"):
        return
    nodes = link.right if side else link.left
    for edit, fix in islice(_fixes(inquiry, step, link, nodes, lone_bracket(nodes)), 1):
        evidence = f"{finding.evidence}, and it is proved {inquiry.change(edit)}{under(fix)}"
        yield replace(finding, evidence=evidence, fix=fix)


def _edits(row: Nodes, stray: str) -> Iterator[Edit]:
    """Without a bracket of its kind, or with a partner; in the innermost row that lacks one."""
    for at, node in enumerate(row):
        for edit in _edits(node.items, stray) if depth(node.items) else ():
            inner = replace(node, items=tuple(edit.whole))
            yield replace(edit, whole=[*row[:at], inner, *row[at + 1 :]])
    if not depth([node for node in row if not node.items]):
        return
    partner, closes = symbol(PARTNERS[stray]), stray in "(["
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
