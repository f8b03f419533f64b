"""What an export costs beyond the check that it rests on.

    python benchmarks/exports.py [TARGET ...] [--whole]

The targets, by default the bundled papers, are checked once, and each later stage is timed on those
results. With --whole, each command is also timed from a cold start beside `lemmacheck check`; that
difference is what a user waits for, but it carries the noise of two long runs.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import lemmacheck
from lemmacheck.report.text import table_lines

ROUNDS = 5


def timed(function, *arguments, **options):
    start = time.perf_counter()
    value = function(*arguments, **options)
    return time.perf_counter() - start, value


def stages(targets, folder):
    checking, results = timed(lemmacheck.check, *targets)
    deriving, constants = timed(lemmacheck.constants, *targets)
    yield f"check ({len(results)} rows)", checking
    yield f"constants ({len(constants)}), which an export derives beside the check", deriving
    for suffix in ("tex", "html"):
        output = folder / f"out.{suffix}"
        writing, _ = timed(lemmacheck.export, results, constants, output=output)
        yield f"writing {output.name} ({output.stat().st_size // 1000} kB)", writing


def commands(targets, folder):
    def run(*words):
        command = [sys.executable, "-m", "lemmacheck", *map(str, words), *targets]
        seconds, done = timed(subprocess.run, command, capture_output=True, text=True)
        if done.returncode == 2:
            sys.exit(done.stderr or f"{words[0]} met an error")
        return seconds

    exports = [("export", "-o", folder / f"whole.{suffix}") for suffix in ("tex", "html")]
    # In turns, so that a slow spell of the machine falls on all alike.
    rounds = [[run(*words) for words in [("check",), *exports]] for _ in range(ROUNDS)]
    checking, *wholes = map(median, zip(*rounds, strict=True))
    for words, whole in zip(exports, wholes, strict=True):
        yield f"`export -o {words[-1].name}` less `check`", whole - checking


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--whole", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        times = list(stages(arguments.targets, Path(folder)))
        if arguments.whole:
            times += commands(arguments.targets, Path(folder))
    checking = times[0][1]
    rows = [(name, f"{seconds:.2f}", f"{seconds / checking:.1%}") for name, seconds in times]
    print("\n".join(table_lines([("stage", "seconds", "of the check"), *rows])))


if __name__ == "__main__":
    main()
