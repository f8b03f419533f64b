"""`lemmacheck check`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

from lemmacheck.cli.options import add_limits, add_targets
from lemmacheck.derivation.model import Statement
from lemmacheck.derivation.result import Result, status_of, worst_status
from lemmacheck.derivation.runner import Runner
from lemmacheck.report.progress import with_progress
from lemmacheck.report.terminal import View, report_lines
from lemmacheck.report.text import line_width, painted
from lemmacheck.search.outcome import Options
from lemmacheck.sources.check import check_sources, count_statements
from lemmacheck.sources.targets import Source, load_targets

_MOST_UNFOLDED = 12


def add_arguments(parser: ArgumentParser) -> None:
    add_targets(parser)
    add_limits(parser)
    flags = {
        "--strict": "also exit with 1 for a skipped, conditional or suspect step",
        "--dry-run": "print how each step was read, and decide nothing",
        "--steps": "give each proved step a line of its own, however many statements there are",
        "--detail": "show each step in full, as is done when one statement is asked for",
        "--explain": "show each step in full, with its proof in words",
    }
    for flag, meaning in flags.items():
        parser.add_argument(flag, action="store_true", help=meaning)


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
    sources = load_targets(arguments.targets, arguments.run_python)
    total = count_statements(sources)
    view: View = "folded" if len(sources) > _MOST_UNFOLDED and not arguments.steps else "lines"
    if arguments.detail or arguments.explain or arguments.dry_run or _is_one(sources, total):
        view = "full"
    statuses: set[int] = set()

    def noted(results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            statuses.add(status_of(result, arguments.strict))
            yield result

    options = Options(timeout=arguments.timeout, seed=arguments.seed, explain=arguments.explain)
    with Runner(options, arguments.jobs) as runner:
        rows = check_sources(
            sources, runner, allow_outside=arguments.allow_outside, dry_run=arguments.dry_run
        )
        rows = with_progress(noted(rows), total)
        if arguments.json:
            lines: Iterable[str] = (json.dumps(row.to_dict()) for row in rows)
        else:
            lines = report_lines(rows, painted, view, line_width())
        for line in lines:
            print(line, flush=True)
    return worst_status(*statuses)
