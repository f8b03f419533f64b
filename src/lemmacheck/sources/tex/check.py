"""Checks the steps of a paper, in the order in which they stand."""

from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from lemmacheck.derivation.result import Result
from lemmacheck.derivation.runner import Runner
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.sources.tex.document import Document
from lemmacheck.sources.tex.lemmas import Lemma
from lemmacheck.sources.tex.paper import BadComment, Paper, read_paper
from lemmacheck.sources.tex.steps import Step
from lemmacheck.sources.tex.verdicts import check_display, row, unchecked


def files_read(path: Path, allow_outside: bool) -> list[Path]:
    """The paper's own file, those that it inputs, and its local packages."""
    document = Document(path, allow_outside)
    for _ in document.events():
        pass
    return list(dict.fromkeys(file.path for file in document.files.opened))


def check_tex(path: Path, runner: Runner, dry_run: bool, allow_outside: bool) -> Iterator[Result]:
    """Raises InputError for a paper that cannot be read at all."""
    paper = read_paper(path, allow_outside)
    order, faults = _order_of_use(paper)
    lemmas: dict[str, Lemma] = {}
    decided: dict[int, list[Result]] = {}

    def results(index: int) -> list[Result]:
        part = paper.parts[index]
        if isinstance(part, BadComment):
            return [row(part.place, Verdict.ERROR, message=part.cause)]
        if dry_run:
            return [unchecked(step) for step in part]
        return decided.get(index) or check_display(part, lemmas, runner)

    for label in () if dry_run else order:
        named = paper.labelled[label]
        parts = sorted({part for part, _ in named})
        decided.update(zip(parts, list(runner.map(results, parts)), strict=True))
        steps = [(_steps(paper, part)[index], decided[part][index]) for part, index in named]
        lemmas[label] = Lemma(label, steps)
    indices = range(len(paper.parts))
    for index, rows in enumerate(
        map(results, indices) if dry_run else runner.map(results, indices)
    ):
        yield from faults[index]
        yield from rows
    yield from faults[len(paper.parts)]


def _steps(paper: Paper, index: int) -> list[Step]:
    part = paper.parts[index]
    return [] if isinstance(part, BadComment) else part


def _order_of_use(paper: Paper) -> tuple[list[str], dict[int, list[Result]]]:
    """The labels that are used, each after those that it rests on; and rows for the bad ones."""
    faults: dict[int, list[Result]] = defaultdict(list)

    def refuse(label: str, cause: str) -> None:
        index, place = paper.used_at[label]
        faults[index].append(row(place, Verdict.ERROR, message=cause))

    needs: dict[str, set[str]] = {}
    for label in paper.used_at:
        if label not in paper.labelled:
            refuse(label, f"no statement or displayed relation has the label {label}")
            continue
        steps = (_steps(paper, part)[index] for part, index in paper.labelled[label])
        needs[label] = {name for step in steps for name in step.uses}
    while True:
        graph = {label: sorted(used & needs.keys()) for label, used in needs.items()}
        try:
            return list(TopologicalSorter(graph).static_order()), faults
        except CycleError as error:
            cycle = error.args[1]
            refuse(cycle[0], f"these use each other in a circle: {' -> '.join(cycle)}")
            del needs[cycle[0]]
