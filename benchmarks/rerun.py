"""Checks a paper, edits one line, and checks it again.

    python benchmarks/rerun.py [--pages 10]
    python benchmarks/rerun.py --paper MAIN.tex --edit 'x \\le 3'

By default the paper is generated, and has 100 steps. An edit puts a new factor after one formula,
which `--edit` gives as it is typed, and moves every line down. The first run, with an empty store,
is the peer. Five edits are each checked by a fresh process, and one more under --watch. The paper's
folder is copied first. CPU time includes the workers'. Needs the `benchmarks` extra.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from latex import paper

GENERATED_LINE = r"\sum_{t=1}^T a_t \le 3 T"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def checked(path: Path, folder: Path, text: str) -> tuple[float, float, list[str]]:
    path.write_text(text)
    command = [sys.executable, "-m", "lemmacheck", "check", "--json", "paper.tex"]
    environment = os.environ | {"LEMMACHECK_CACHE": str(folder / "store")}
    wall, cpu = time.perf_counter(), cpu_seconds()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode == 2:
        sys.exit(done.stderr + done.stdout[-1000:])
    verdicts = [json.loads(line)["verdict"] for line in done.stdout.splitlines()]
    return time.perf_counter() - wall, cpu_seconds() - cpu, verdicts


def watched(path: Path, folder: Path, text: str) -> tuple[float, float]:
    command = [sys.executable, "-m", "lemmacheck", "check", "--watch", "paper.tex"]
    environment = os.environ | {"LEMMACHECK_CACHE": str(folder / "store")}
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with psutil.Popen(command, cwd=folder, env=environment, **pipes) as process:

        def when_done() -> tuple[float, float]:
            next(line for line in process.stderr if line.startswith("Watching"))
            family = [process, *process.children(recursive=True)]
            return time.perf_counter(), sum(sum(member.cpu_times()[:4]) for member in family)

        before = when_done()
        path.write_text(text)
        after = when_done()
        process.terminate()
    return after[0] - before[0], after[1] - before[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pages", type=int, default=10)
    parser.add_argument("--paper", type=Path)
    parser.add_argument("--edit", default=GENERATED_LINE)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if options.paper:
            shutil.copytree(options.paper.parent, folder, dirs_exist_ok=True)
            (folder / options.paper.name).rename(folder / "paper.tex")
        else:
            (folder / "paper.tex").write_text(paper(options.pages))
        texts = {path: path.read_text(errors="replace") for path in folder.rglob("*.tex")}
        if sum(text.count(options.edit) for text in texts.values()) != 1:
            sys.exit("the formula to edit must be in the paper exactly once")
        path, text = next((path, text) for path, text in texts.items() if options.edit in text)
        *edits, last = (
            "% A new line.\n" * n + text.replace(options.edit, rf"{options.edit} \cdot {n}")
            for n in range(2, 8)
        )
        first = checked(path, folder, text)
        reruns = sorted(checked(path, folder, edited) for edited in edits)
        third = watched(path, folder, last)
    second = reruns[len(reruns) // 2]
    print(f"first run: {first[0]:.2f} s, {first[1]:.2f} s of CPU, {len(first[2])} rows")
    for name, (wall, cpu) in (("median rerun", second[:2]), ("under --watch", third)):
        shares = f"{wall / first[0]:.2f} of the time, {cpu / first[1]:.2f} of the CPU"
        print(f"{name}: {wall:.2f} s, {cpu:.2f} s of CPU; {shares}")
    print(f"reruns: {reruns[0][0]:.2f} to {reruns[-1][0]:.2f} s")
    print("verdicts that changed:", sum(a != b for a, b in zip(first[2], second[2], strict=True)))


if __name__ == "__main__":
    main()
