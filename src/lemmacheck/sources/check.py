"""Checks sources of every kind, in order, as one stream of rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from lemmacheck.derivation.model import Statement
from lemmacheck.derivation.result import Result
from lemmacheck.derivation.run import check_statements
from lemmacheck.derivation.runner import Runner
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.sources.claims import check_claims, numbered_lines
from lemmacheck.sources.repairs import with_repairs
from lemmacheck.sources.targets import Source
from lemmacheck.terms.errors import InputError

_FEW_STATEMENTS = 4


def check_sources(
    sources: Iterable[Source], runner: Runner, *, allow_outside: bool = False, dry_run: bool = False
) -> Iterator[Result]:
    # Neighbouring statements go together, so that a lemma they share is checked once.
    for _, run in groupby(sources, type):
        group = list(run)
        if statements := [source for source in group if isinstance(source, Statement)]:
            rows = check_statements(statements, runner, dry_run)
            yield from _repaired(rows, runner, every_row=len(statements) <= _FEW_STATEMENTS)
        for path in (source for source in group if isinstance(source, Path)):
            if path.suffix.lower() == ".tex":
                yield from _check_paper(path, runner, allow_outside, dry_run)
            else:
                yield from check_claims(path, runner, dry_run)


def _repaired(rows: Iterable[Result], runner: Runner, every_row: bool = True) -> Iterator[Result]:
    def repaired(row: Result) -> Result:
        # A long run spares the slow searches for faults whose repair the author has written down.
        quick = row.kind == "statement" and row._problem is not None and row._problem.scalar
        wanted = every_row or quick or not row._as_recorded
        return with_repairs(row, runner, patient=True) if wanted else row

    return runner.map(repaired, rows)


def _check_paper(
    path: Path, runner: Runner, allow_outside: bool, dry_run: bool
) -> Iterator[Result]:
    from lemmacheck.sources.tex.check import check_tex

    try:
        yield from _repaired(check_tex(path, runner, dry_run, allow_outside), runner)
    except InputError as error:
        yield Result(path.name, "statement", Verdict.ERROR, message=str(error), file=str(path))


def count_statements(sources: Sequence[Source]) -> int | None:
    """How many statement rows there will be. None if that takes reading a paper."""
    paths = [source for source in sources if isinstance(source, Path)]
    if any(path.suffix.lower() == ".tex" for path in paths):
        return None
    return len(sources) - len(paths) + sum(1 for path in paths for _ in numbered_lines(path))
