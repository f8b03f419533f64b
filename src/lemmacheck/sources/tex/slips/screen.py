"""Chooses the few edits of a step that are worth a proof. Untrusted.

To read hundreds of edits is most of the cost, so the choice is stored. On a later run only the
chosen ones are read, and they are scored again.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from lemmacheck.sources.tex import shapes
from lemmacheck.sources.tex.slips.bench import Bench, Sides, canonical, with_side
from lemmacheck.sources.tex.slips.edits import Edit, Stock, edits, is_flip, keeps_names, numeral
from lemmacheck.sources.tex.slips.mentions import inventory, letter_of
from lemmacheck.store.cache import Cache, cache_folder
from lemmacheck.store.encoding import key_of
from lemmacheck.store.records import engine
from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.brackets import CONDITIONING
from lemmacheck.syntax.latex.nodes import Nodes, descendants, has, spelled, split
from lemmacheck.syntax.latex.scope import Findings
from lemmacheck.syntax.latex.survey import Survey
from lemmacheck.terms.rational import rational
from lemmacheck.terms.tree import BINDERS, PROPOSITIONS, Term, free_names, subterms

# For one side: in edits, and in the symbols of all its edited forms together.
_MOST_EDITS, _FEWEST_EDITS, _MOST_SYMBOLS = 400, 30, 8000
_MOST_KEPT = 16
_SYMMETRIC = (*"CGHKLPQS", "Gamma", "Lambda", "Omega", "Sigma")


@dataclass(frozen=True)
class Variant:
    """The step with one side edited: 0 is the left."""

    side: int
    edit: Edit
    sides: Sides
    has_matrices: bool

    @property
    def repeats(self) -> bool:
        """Whether it has become `A = A`."""
        left, right = (canonical(side, self.has_matrices) for side in self.sides)
        return left is right


@dataclass(frozen=True)
class Question:
    """`about` names it, with all that `score` depends on beside the step. A low score is best."""

    about: tuple[object, ...]
    wanted: Callable[[Edit], bool]
    score: Callable[[Variant], float | None]
    # The rows whose names an edit may put in.
    names: Sequence[Nodes] = ()


class Screen:
    def __init__(self, fresh: bool) -> None:
        self._cache, self._fresh = Cache(cache_folder()), fresh

    def best(self, bench: Bench, question: Question) -> list[Variant]:
        rows = [spelled(row) for row in (*bench.nodes, *question.names)]
        offered = list(enumerate(_edits(bench, question)))
        if not offered:
            return []
        key = key_of("edits", engine(), question.about, rows, bench.identity, len(offered))
        stored = None if self._fresh else self._cache.read(key)
        with suppress(ValueError, TypeError, IndexError):
            offered = offered if stored is None else [offered[at] for at in json.loads(stored)]
        scored = ((question.score(variant), at, variant) for at, variant in _read(bench, offered))
        kept = [(score, v.edit.size, at, v) for score, at, v in scored if score is not None]
        kept = sorted(kept, key=lambda entry: entry[:3])[:_MOST_KEPT]
        if stored is None:
            self._cache.write(key, json.dumps([entry[2] for entry in kept]).encode())
        return [entry[3] for entry in kept]


def _worked_out(bench: Bench) -> Iterator[Edit]:
    """The value of a sum in plain numbers, in the place of the number that is given for it."""
    value, old = rational(bench.sides[0]), bench.nodes[1]
    typed = [node.kind for node in descendants(old) if node.kind not in ("group", "command")]
    is_lone = typed.count("number") == 1 + any(node.text == r"\frac" for node in old)
    if bench.op == "eq" and value is not None and is_lone and not bench.sides[1].free:
        new = numeral(value, as_decimal="." in spelled(old))
        yield Edit("number", old, new, new)


def _edits(bench: Bench, question: Question) -> Iterator[tuple[int, Edit]]:
    """The right side first."""
    nodes = descendants([*bench.nodes[0], *bench.nodes[1]])
    numbers = {node.text for node in nodes if node.kind == "number" and node.text.isdigit()}
    usual = sorted(int(number) for number in numbers if len(number) < 7)[:6]
    logs = any(part.op == "log" for part in subterms(*bench.sides))
    stock = Stock(_names(question.names), usual, bench.op != "eq", bench.step.scope.matrices, logs)
    # Whoever takes a matrix to be symmetric has dropped its transposes by the right side.
    turned = (m for m in inventory(bench.nodes[1]).mentions if m.is_transposed)
    turned = (m for m in turned if m.stem[0].isupper() and letter_of(m.stem) not in _SYMMETRIC)
    stock = replace(stock, transposed={spelled(m.bare): m.nodes[-1] for m in turned})
    if question.names:
        stock = replace(stock, inverses=_inverses(bench.nodes), events=_events(bench.nodes))
    for side in (1, 0):
        copied = _copied(bench.nodes[side], bench.nodes[1 - side]) if bench.op == "eq" else set()
        every = chain(_worked_out(bench) if side else (), edits(bench.nodes[side], stock))
        found = (edit for edit in every if edit.whole and question.wanted(edit))
        fresh = [edit for edit in found if not copied.issuperset(map(id, edit.old))]
        length = sum(1 for _ in descendants(bench.nodes[side]))
        most = min(max(_MOST_SYMBOLS // length, _FEWEST_EDITS), _MOST_EDITS)
        if len(fresh) > most:
            fresh.sort(key=partial(_strangeness, runs(bench.nodes[1 - side], length=3)))
        yield from ((side, edit) for edit in fresh[:most])


def runs(*rows: Nodes, length: int = 2) -> set[tuple[str, ...]]:
    """The symbols that follow each other."""
    texts = ([node.text for node in descendants(row)] for row in rows)
    return {run for row in texts for run in zip(*(row[at:] for at in range(length)), strict=False)}


def _strangeness(familiar: set[tuple[str, ...]], edit: Edit) -> float:
    """What was copied rightly from the other side is the last place to look."""
    return len(runs(edit.whole, length=3) - familiar) + edit.size


def _read(
    bench: Bench, offered: Iterable[tuple[int, tuple[int, Edit]]]
) -> Iterator[tuple[int, Variant]]:
    """Of the edits that give one term, the smallest."""
    findings, survey = Findings(), None
    seen = {bench.sides}
    heads, idle = [*map(_heads, bench.sides)], [*map(_idle, bench.sides)]
    for at, (side, edit) in sorted(offered, key=lambda entry: (entry[1][1].size, entry[0])):
        row = [*bench.nodes[0], bench.link.relation, *bench.nodes[1]]
        survey = survey or Survey([row], bench.step.scope, findings)
        term = survey.read(edit.whole).term
        if isinstance(term, Term) and term.op not in PROPOSITIONS:
            sides = with_side(bench.sides, side, shapes.indexed(term, findings))
            # An edit that only makes its formula be read in another way mends nothing.
            is_reread = keeps_names(edit) and _heads(sides[side]) != heads[side]
            # A term that is written twice may be meant to be added and taken away.
            is_idler = _idle(sides[side]) > idle[side] and not is_flip(edit)
            if sides not in seen and not is_idler and not is_reread:
                seen.add(sides)
                yield at, Variant(side, edit, sides, bench.step.scope.matrices)


def _copied(side: Nodes, other: Nodes) -> set[int]:
    """The nodes inside the terms that both sides have letter for letter."""
    theirs = {spelled(term) for term in split(other, known.SIGNS)[0]}
    same = (term for term in split(side, known.SIGNS)[0] if spelled(term) in theirs)
    return {id(node) for term in same for node in descendants(term)}


def _heads(term: Term) -> set[tuple[str, str]]:
    """What its names are read as."""
    return {(atom.op, shapes.key_of(atom)) for atom in shapes.atoms(term)}


def _idle(term: Term) -> int:
    """How many parts nobody would write: `2x/x`, `x - x`, a sum of one term or no index."""
    return sum(map(_idleness, subterms(canonical(term))))


def cancellations(term: Term) -> int:
    """How many parts are like `x - x` or `x/x`."""
    return sum(_idleness(part) for part in subterms(canonical(term)) if part.op in ("add", "div"))


def _idleness(term: Term) -> int:
    if term.op in BINDERS:
        is_single = len(term.args) == 3 and term.args[1] is term.args[2]
        is_unused = term.name not in term.args[0].free
        # An index in its own limit is no cure for one that is unused.
        return 2 if term.name in free_names(*term.args[1:]) else is_single or is_unused
    if term.op == "eq":
        return term.args[0] is term.args[1]
    if term.op == "add":
        return any(arg.op == "neg" and arg.args[0] in term.args for arg in term.args)
    if term.op != "div":
        return False
    above, below = ({*arg.args} if arg.op == "mul" else {arg} for arg in term.args)
    return any(factor.free for factor in above & below)


def _inverses(rows: Sequence[Nodes]) -> list[Nodes]:
    powers = (m for row in rows for m in inventory(row).mentions if m.name.superscript)
    found = (m.nodes for m in powers if spelled(m.nodes[-1].items) == "- 1")
    return list({spelled(nodes): nodes for nodes in found}.values())


def _events(rows: Sequence[Nodes]) -> list[Nodes]:
    groups = (node for row in rows for node in descendants(row) if node.is_bracket)
    parts = (part for group in groups for part in split(group.items, {",", *CONDITIONING})[0])
    return list({spelled(part): part for part in parts if has(part, known.RELATIONS)}.values())


def _names(rows: Sequence[Nodes], most: int = 12) -> list[Nodes]:
    found: dict[str, Nodes] = {}
    for mention in (mention for row in rows for mention in inventory(row).mentions):
        is_set = mention.limit_of and r"\in" in spelled(mention.limit_of.below) and mention.is_free
        if mention.is_letter and not mention.name.is_constant and not is_set:
            found.setdefault(spelled(mention.bare), mention.bare)
    return list(found.values())[:most]
