"""The check of the bundled papers with and without stored proofs, beside another checkout.

    python benchmarks/stored.py [--against PATH] [--busy N] [--rounds N]

PATH is a checkout of an earlier version, such as one made by `git worktree add PATH COMMIT`.
With `--busy`, that many processes spin during one more check, which must give the same verdicts.
The two checkouts take turns for `--rounds` runs from an empty cache, and the median ones are shown.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median_high, median_low
from typing import NamedTuple

HERE = Path(__file__).resolve().parents[1]


class Run(NamedTuple):
    seconds: float
    processor: float
    status: int
    verdicts: dict
    tested: int


def processor_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check(checkout, cache, *flags):
    environment = os.environ | {"PYTHONPATH": str(checkout / "src"), "LEMMACHECK_CACHE": cache}
    command = [sys.executable, "-m", "lemmacheck", "check", "--json", *flags]
    started, before = time.perf_counter(), processor_time()
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
    seconds, processor = time.perf_counter() - started, processor_time() - before
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    verdicts = {row["id"]: row["verdict"] for row in rows}
    tested = sum(bool(row.get("samples")) for row in rows)
    return Run(seconds, processor, done.returncode, verdicts, tested)


def among_busy(count, *arguments):
    with ExitStack() as stack:
        for _ in range(count):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(spinner.kill)
        run = check(*arguments)
    return run


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", type=Path, metavar="PATH")
    parser.add_argument("--busy", type=int, default=0, metavar="N")
    parser.add_argument("--rounds", type=int, default=5, metavar="N")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = [], []
        for turn in range(arguments.rounds):
            ours.append(check(HERE, f"{folder}/cache{turn}"))
            if arguments.against:
                theirs.append(check(arguments.against.resolve(), f"{folder}/other{turn}"))
        runs = {
            "`--fresh`": check(HERE, f"{folder}/fresh", "--fresh"),
            "from an empty cache": median_high(ours),
            "once more": check(HERE, f"{folder}/cache0"),
        }
        if arguments.busy:
            name = f"from an empty cache, beside {arguments.busy} busy processes"
            runs[name] = among_busy(arguments.busy, HERE, f"{folder}/busy")
        same = all(run.verdicts == runs["`--fresh`"].verdicts for run in (*runs.values(), *ours))
        passed = not any(run.status for run in (*runs.values(), *ours))
        if arguments.against:
            runs = {"the other checkout": median_low(theirs), **runs}
    first = next(iter(runs.values()))
    print("| check | rows | rows tested | seconds | processor seconds | times as fast | status |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, run in runs.items():
        times = f"{run.seconds:.1f} | {run.processor:.1f} | {first.seconds / run.seconds:.2f}"
        print(f"| {name} | {len(run.verdicts)} | {run.tested} | {times} | {run.status} |")
    if theirs:
        ratios = (f"{old.seconds / new.seconds:.2f}" for old, new in zip(theirs, ours, strict=True))
        print(f"\nFrom an empty cache, round by round: {', '.join(ratios)} times as fast.")
    print(f"\nThis checkout gave {'the same' if same else 'DIFFERENT'} verdicts in every run.")
    return 0 if same and passed else 1


if __name__ == "__main__":
    sys.exit(main())
