"""A long part of an equation that is a copy of another, but for one sign, index, case or font.

Another number or another name is no evidence: most of those are the point of their step.
"""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from lemmacheck.sources.tex.slips.findings import Finding
from lemmacheck.sources.tex.slips.inquiry import Inquiry
from lemmacheck.sources.tex.slips.mentions import letter_of
from lemmacheck.sources.tex.steps import Step
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import Node, Nodes, descendants, spelled

# In symbols: how much must agree round the change, and the longest side that is compared.
_ALIKE, _LONGEST = 14, 400
_MOST_RESTATED = 20
_SIGNS = ("+", "-")
_DEPTHS = dict.fromkeys(("(", "[", r"\{"), 1) | dict.fromkeys((")", "]", r"\}", "}"), -1)


class _Change(NamedTuple):
    """Each run is a symbol with all that agrees round it."""

    typed: Node
    meant: Node
    own_run: str
    model_run: str


def _symbols(nodes: Nodes) -> list[Node]:
    found = []
    for node in nodes:
        if node.kind not in ("tag", "label") and node.symbol not in known.LAYOUT:
            end = [Node("symbol", "}", node.position)] if node.items else []
            found += [node, *_symbols(node.items), *end]
    return found


def _run(symbols: Nodes) -> str:
    return "".join(f" {node.text} " for node in symbols)


def _ends_within(count: int, symbols: Nodes) -> bool:
    """Whether the term that they start in ends within so many of them."""
    depth = 0
    for node in symbols[: count + 1]:
        depth += 1 if node.items else _DEPTHS.get(node.symbol, 0)
        if depth < 0 or (not depth and node.symbol in (*_SIGNS, ",")):
            return True
    return len(symbols) <= count


def _is_slight(typed: Node, meant: Node, run: Nodes) -> bool:
    if typed.symbol in _SIGNS and meant.symbol in _SIGNS:
        return True
    # Under no sum, a subscript may be a label, and so make another name.
    is_summed = any(node.symbol in known.BIG_OPERATORS for node in run)
    scripts = descendants([node for node in run if node.kind == "script" and is_summed])
    is_twin = letter_of(typed.text).lower() == letter_of(meant.text).lower()
    # A renaming leaves none of the old letter.
    stays = typed.kind == meant.kind == "letter" and meant.text in (node.text for node in run)
    return stays and (is_twin or any(node is typed for node in scripts))


def _changes(own: Nodes, model: Nodes) -> Iterator[_Change]:
    ours, theirs = ([node.text for node in side] for side in (own, model))
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    for (start, other, before), (rest, others, after) in pairwise(blocks):
        if (rest - start, others - other) != (before + 1, before + 1) or before + after < _ALIKE:
            continue
        typed, meant, run = own[rest - 1], model[others - 1], own[start : rest + after]
        # A substitution or a negation changes more than one.
        is_single = theirs.count(meant.text) - ours.count(meant.text) == 1
        is_single &= ours.count(typed.text) - theirs.count(typed.text) in (0, 1)
        is_inside = min(before, after) > 1 and _ends_within(after, own[rest:])
        if is_single and is_inside and _is_slight(typed, meant, run):
            yield _Change(typed, meant, _run(run), _run(model[other : others + after]))


class _Copies:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._equations: dict[str, list[Step]] = defaultdict(list)
        for step in filter(_is_equation, inquiry.paper.steps):
            self._equations[spelled(step.link.left if step.link else ())].append(step)

    @cached_property
    def _text(self) -> str:
        formulas = self._inquiry.formulas
        return "$".join(_run(_symbols(formulas.nodes(n))) for n in range(len(formulas.events)))

    def _carried(self, own: Nodes, model: Nodes, least: int) -> Iterator[_Change]:
        """If it is all that a step changes, that change is its point."""
        for change in _changes(own, model) if len(own) + len(model) <= 2 * _LONGEST else ():
            is_beside = change.own_run == _run(own) or change.model_run in _run(own)
            is_odd = not is_beside and self._text.count(change.own_run) <= 1
            if is_odd and self._text.count(change.model_run) >= least:
                yield change

    def _restated(self, step: Step) -> Iterator[tuple[_Change, Step]]:
        """Two equations that differ in a sign may be two cases, unless one is the usual one."""
        left, right = _sides(step)
        alike = self._equations[spelled(step.link.left if step.link else ())]
        nearest = sorted(alike, key=lambda other: abs(other.number - step.number))
        versions = [(other, _sides(other)[1]) for other in nearest[:_MOST_RESTATED]]
        runs = [_run(side) for _, side in versions]
        for other, side in versions if runs.count(_run(right)) == 1 else ():
            differences = sum(a.text != b.text for a, b in zip(right, side, strict=False))
            if len(side) == len(right) <= _LONGEST and differences == 1:
                # That both end there is agreement too.
                end = [Node("symbol", ",", 0)] * 2
                for change in _changes([*left, *right, *end], [*left, *side, *end]):
                    if change.typed.kind == "letter" or runs.count(_run(side)) > 1:
                        yield change, other

    def of(self, step: Step) -> Iterator[tuple[_Change, str]]:
        """With where its model stands. The line before is the likelier right."""
        left, right = _sides(step)
        yield from ((change, "the other side") for change in self._carried(right, left, 1))
        following = self._inquiry.decisions.get(step.number + 1)
        if following and following.step.number in step.chain and _is_equation(following.step):
            changes = () if following.holds else self._carried(right, _sides(following.step)[1], 2)
            yield from ((change, "the next step") for change in changes)
        for change, other in self._restated(step):
            file = f" of {other.place.file}" * (other.place.file != step.place.file)
            yield change, f"the same equation on line {other.place.line}{file}"


def _is_equation(step: Step) -> bool:
    return step.link is not None and step.link.relation.text in ("=", ":=")


def _sides(step: Step) -> tuple[Nodes, Nodes]:
    return (_symbols(step.link.left), _symbols(step.link.right)) if step.link else ((), ())


def miscopied(inquiry: Inquiry) -> Iterator[Finding]:
    copies, told = _Copies(inquiry), set[frozenset[str]]()
    # Of two that differ from each other, the later is the copy.
    for number, decision in sorted(inquiry.decisions.items(), reverse=True):
        step = inquiry.paper.steps[number]
        is_open = _is_equation(step) and not (decision.holds or step.inline)
        for change, model in copies.of(step) if is_open else ():
            if (pair := frozenset((change.own_run, change.model_run))) not in told:
                told.add(pair)
                typed, meant = (inquiry.source.quote([n]) for n in (change.typed, change.meant))
                evidence = f"a long part is as in {model}, but has {typed} where that has {meant}"
                yield Finding(number, evidence, 0.61, is_false=False)
