"""`lemmacheck constants`."""

import json
from argparse import ArgumentParser, Namespace

from lemmacheck.cli.options import add_limits, add_targets
from lemmacheck.derivation.constants import Constants, derive_constants
from lemmacheck.derivation.runner import Runner
from lemmacheck.report.constants import constant_lines
from lemmacheck.report.text import painted
from lemmacheck.search.outcome import Options
from lemmacheck.sources.constants import with_constants


def add_arguments(parser: ArgumentParser) -> None:
    add_targets(parser)
    add_limits(parser)


def run(arguments: Namespace) -> int:
    statements = with_constants(arguments.targets, arguments.run_python)
    rows = Constants()
    with Runner(Options(timeout=arguments.timeout, seed=arguments.seed), arguments.jobs) as runner:
        for row in derive_constants(statements, runner):
            rows.append(row)
            lines = (
                [json.dumps(row.to_dict())] if arguments.json else constant_lines([row], painted)
            )
            print(*lines, sep="\n", flush=True)
    return rows.exit_status()
