"""Checks sources of every kind, in order, as one stream of rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from lemmacheck.derivation.checking import check_statements
from lemmacheck.derivation.model import Statement
from lemmacheck.derivation.result import FAULTS, Result
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.sources.claims import check_claims, numbered_lines
from lemmacheck.sources.manuscripts import Manuscript
from lemmacheck.sources.repairs import with_repairs
from lemmacheck.sources.targets import Source
from lemmacheck.sources.tex.narrowing import Narrowing, unmatched
from lemmacheck.sources.tex.transcript import Transcript
from lemmacheck.terms.errors import InputError
from lemmacheck.workers.runner import Runner

# The reader is loaded only when there is a paper to read.
if TYPE_CHECKING:
    from lemmacheck.sources.tex.document import Document

_FEW_STATEMENTS = 4


def check_sources(
    sources: Iterable[Source],
    runner: Runner,
    *,
    allow_outside: bool = False,
    dry_run: bool = False,
    only: Sequence[str] = (),
) -> Iterator[Result]:
    """Raises InputError if one of `only` names nothing in any paper."""
    narrowings: list[Narrowing] = []
    sources = [source for source in sources if not only or isinstance(source, Manuscript)]
    if not dry_run and any(isinstance(source, Manuscript) for source in sources):
        runner.prepare()
    # Neighbouring statements go together, so that a lemma they share is checked once.
    for _, run in groupby(sources, type):
        group = list(run)
        if statements := [source for source in group if isinstance(source, Statement)]:
            rows = check_statements(statements, runner, dry_run)
            yield from _repaired(rows, runner, every_row=len(statements) <= _FEW_STATEMENTS)
        for path in (source for source in group if isinstance(source, Path)):
            yield from check_claims(path, runner, dry_run)
        for paper in (source for source in group if isinstance(source, Manuscript)):
            try:
                document = paper.open(allow_outside)
                narrowing = Narrowing(document, only, paper.chapters)
                yield from _repaired(check_document(document, runner, dry_run, narrowing), runner)
                narrowings.append(narrowing)
            except InputError as error:
                name, file = paper.path.name, str(paper.path)
                yield Result(name, "statement", Verdict.ERROR, message=str(error), file=file)
    matched = {text for narrowing in narrowings for text in narrowing.matched()}
    for text in only if len(narrowings) == len(sources) else ():
        if text not in matched:
            raise unmatched(text, [label for n in narrowings for label in n.document.targets])


def _repaired(rows: Iterable[Result], runner: Runner, every_row: bool = True) -> Iterator[Result]:
    def repaired(row: Result) -> Result:
        # A long run spares the slow searches for faults whose repair the author has written down.
        quick = row.kind == "statement" and row._problem is not None and row._problem.scalar
        wanted = every_row or quick or not row._as_recorded
        # A repair that cannot be posed must not cost the verdict, nor the rows after it.
        with suppress(InputError):
            return with_repairs(row, runner, patient=True) if wanted else row
        return row

    return runner.map(repaired, rows, waits=lambda row: row.verdict in FAULTS)


def check_document(
    document: Document, runner: Runner, dry_run: bool, wanted: Callable[[int], bool] | None = None
) -> Iterator[Result]:
    """Raises InputError for a paper that cannot be read at all."""
    from lemmacheck.sources.tex.check import check_tex

    transcript = Transcript.of(document)
    yield from map(transcript.row, check_tex(document, runner, dry_run, wanted))


def count_statements(sources: Sequence[Source]) -> int | None:
    """How many statement rows there will be. None if that takes reading a paper."""
    if any(isinstance(source, Manuscript) for source in sources):
        return None
    paths = [source for source in sources if isinstance(source, Path)]
    return len(sources) - len(paths) + sum(1 for path in paths for _ in numbered_lines(path))
