"""Mistakes of form, which need no solver and no full reading of a display."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from lemmacheck.sources.tex.slips import clashes, indices, misprints, strays
from lemmacheck.sources.tex.slips.findings import Finding
from lemmacheck.sources.tex.slips.inquiry import Inquiry
from lemmacheck.sources.tex.slips.passages import Passage, chains
from lemmacheck.sources.tex.slips.unpaired import with_partner

_CHECKS = (*indices.CHECKS, *strays.CHECKS, *clashes.CHECKS, *misprints.CHECKS)
# In tokens. The checks compare names in pairs.
_LONGEST = 5000
# In formulas: how soon the same mistake counts as a copy.
_COPIED = 3
_MOST_PLACES = 5


def mistakes_of_form(inquiry: Inquiry) -> Iterator[Finding]:
    """One that is copied from line to line, or made again word for word, is found once."""
    again: dict[str, list[Finding]] = defaultdict(list)
    for finding in _each_mistake(inquiry):
        if not inquiry.is_exempt(finding.number):
            step = inquiry.paper.steps[finding.number]
            key = finding.evidence if "$" in finding.evidence else step.source
            again[key].append(finding)
    for first, *others in again.values():
        places = (inquiry.paper.steps[other.number].place for other in others[:_MOST_PLACES])
        file = inquiry.paper.steps[first.number].place.file
        lines = (f"line {p.line}" + f" of {p.file}" * (p.file != file) for p in places)
        rest = f"; the same stands on {', '.join(lines)}" * bool(others)
        more = f" and {len(others) - _MOST_PLACES} more" * (len(others) > _MOST_PLACES)
        yield replace(first, evidence=first.evidence + rest + more)


def _each_mistake(inquiry: Inquiry) -> Iterator[Finding]:
    latest: dict[str, int] = {}
    steps = (decision.step for decision in inquiry.decisions.values())
    linked = (step for step in steps if step.link and len(step.tokens) <= _LONGEST)
    for _, group in groupby(linked, lambda step: id(step.tokens)):
        by_link = {id(step.link): step for step in group}
        first = next(iter(by_link.values()))
        number = inquiry.formulas.number_at(first.position)
        for links in chains(first.links) if number is not None else ():
            if all(id(link) not in by_link for link in links):
                continue
            passage = Passage(links, inquiry.formulas, number or 0, inquiry.source)
            flaws = (flaw for check in _CHECKS for flaw in check(passage))
            for flaw in sorted(flaws, key=lambda flaw: (flaw.side, -flaw.strength)):
                step = by_link.get(id(links[max(flaw.side - 1, 0)]))
                if step is None:
                    continue
                is_copy = passage.number - latest.get(flaw.key, -_COPIED - 1) <= _COPIED
                latest[flaw.key] = passage.number
                if not is_copy:
                    finding = Finding(step.number, flaw.evidence, flaw.strength, is_false=False)
                    is_bracket = flaw.kind == misprints.LONE_BRACKET
                    yield from (
                        with_partner(inquiry, finding, flaw.side) if is_bracket else [finding]
                    )
