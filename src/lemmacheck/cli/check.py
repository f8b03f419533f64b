"""`lemmacheck check`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

from lemmacheck.cli.options import add_limits, add_targets, options_of
from lemmacheck.cli.status import add_verdict_flags, status_under
from lemmacheck.derivation.model import Statement
from lemmacheck.derivation.result import Result, worst_status
from lemmacheck.report.progress import with_progress
from lemmacheck.report.text import line_width, painted
from lemmacheck.sources.check import check_sources, count_statements
from lemmacheck.sources.manuscripts import Manuscript
from lemmacheck.sources.targets import Source, load_targets
from lemmacheck.sources.tex.transcript import PaperRow
from lemmacheck.workers.runner import Runner

_MOST_UNFOLDED = 12


def add_arguments(parser: ArgumentParser) -> None:
    add_targets(parser)
    add_limits(parser)
    flags = {
        "--dry-run": "print how each step was read, and decide nothing",
        "--all": "list every statement, or every step of a paper, where they would be summed up",
        "--steps": "give each proved step a line of its own, however many statements there are",
        "--detail": "show each step in full, as is done when one statement is asked for",
        "--explain": "show each step in full, with its proof in words",
        "--watch": "check again each time that a file is saved",
    }
    for flag, meaning in flags.items():
        parser.add_argument(flag, action="store_true", help=meaning)
    add_verdict_flags(parser)


def _is_one(sources: list[Source], total: int | None) -> bool:
    """A statement's variants, such as its repair, count as part of it."""
    first = sources[0]
    return total == 1 or all(
        isinstance(first, Statement)
        and isinstance(source, Statement)
        and f"{source.id}.".startswith(f"{first.id}.")
        for source in sources
    )


def run(arguments: Namespace) -> int:
    with Runner(options_of(arguments, arguments.explain), arguments.jobs) as runner:
        if not arguments.dry_run:
            runner.prepare()
        sources = load_targets(arguments.targets, arguments.run_python)
        if not arguments.watch:
            return _check(sources, runner, arguments)
        from lemmacheck.cli.watch import watch

        return watch(sources, arguments, lambda found: _check(found, runner, arguments))


def _check(sources: list[Source], runner: Runner, arguments: Namespace) -> int:
    total = count_statements(sources)
    statuses: set[int] = set()

    def noted(results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            statuses.add(status_under(arguments, result))
            yield result

    rows = check_sources(
        sources,
        runner,
        allow_outside=arguments.allow_outside,
        dry_run=arguments.dry_run,
        only=arguments.only,
    )
    rows = with_progress(noted(rows), total)
    if arguments.json:
        lines: Iterable[str] = (json.dumps(row.to_dict()) for row in rows)
    else:
        lines = _lines(rows, sources, total, arguments)
    for line in lines:
        print(line, flush=True)
    return worst_status(*statuses)


def _lines(
    rows: Iterable[Result], sources: list[Source], total: int | None, arguments: Namespace
) -> Iterator[str]:
    # These are slow to load, and the workers should not wait for that.
    from lemmacheck.report.manuscript.terminal import paper_lines
    from lemmacheck.report.terminal import View, report_lines

    full = arguments.detail or arguments.explain or arguments.dry_run
    many = len(sources) > _MOST_UNFOLDED and not arguments.steps
    view: View = ("folded" if arguments.all else "page") if many else "lines"
    papers: list[Result] = []

    def others() -> Iterator[Result]:
        for row in rows:
            # A paper that cannot be read at all has one row, without a line.
            if isinstance(row, PaperRow) or (row.file in names and row.line is None):
                papers.append(row)
            else:
                yield row

    names = {str(source.path) for source in sources if isinstance(source, Manuscript)}
    if arguments.only or all(isinstance(source, Manuscript) for source in sources):
        papers += rows
    else:
        view = "full" if full or _is_one(sources, total) else view
        yield from report_lines(others(), painted, view, line_width())
    if names:
        every = arguments.all or arguments.steps or bool(arguments.only)
        yield from paper_lines(
            papers,
            painted,
            lambda row: every or status_under(arguments, row) == 1,
            full,
            line_width(),
        )
