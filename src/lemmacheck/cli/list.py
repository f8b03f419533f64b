"""`lemmacheck list`."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from lemmacheck.api import catalogue
from lemmacheck.report.text import line_width, painted, shortened, table_lines
from lemmacheck.sources.listing import Entry


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("prefixes", nargs="*", metavar="ID", help="only the ids that start so")


def _summary(entry: Entry) -> str:
    text = entry.title if entry.kind == "statement" and entry.title else entry.read
    return f"[{entry.erratum}] {text}" if entry.erratum else text


def run(arguments: Namespace) -> int:
    entries = catalogue(*arguments.prefixes)
    if arguments.json:
        print(*(json.dumps(asdict(entry)) for entry in entries), sep="\n")
        return 0
    for kind in ("statement", "constant", "bound"):
        if rows := [(entry.id, _summary(entry)) for entry in entries if entry.kind == kind]:
            print(painted(f"{kind.capitalize()}s", "bold"))
            print(*(shortened(f"  {line}", line_width()) for line in table_lines(rows)), sep="\n")
    return 0
