"""Reads and checks a generated 40-page paper, and reads one ten times as long.

    python benchmarks/latex.py [--pages 40] [--no-check] [--keep FOLDER]

Each page has 180 words of prose and a lemma whose proof has ten displayed steps. The constants
differ from page to page, so no verdict can be reused; every fifth page has a planted mistake, and
every fourth has no comments. The peer is pdflatex, which also has to read the whole paper.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage{amsmath,amssymb,amsthm}
\newtheorem{lemma}{Lemma}
\newcommand{\Ex}[1]{\mathbb{E}\left[#1\right]}
\newcommand{\norm}[1]{\left\lVert #1 \right\rVert}
\newcommand{\ip}[2]{\langle #1, #2 \rangle}
\def\lam{\lambda}
\begin{document}
"""
CONTEXT = r"""% lemmacheck: assume $m \ge 1$, $0 < \delta < 1$, $\eta > 0$, $\lambda > 0$, $T \ge 1$
% lemmacheck: assume X is random, x is vector, g is vector, a is sequence
% lemmacheck: assume forall t: 0 <= a[t] <= 1
"""
PAGE = r"""\section{Part <page>}
<prose>
\begin{lemma}\label{lem:<page>} The rate of round $<page>$ is at most $<c>/\sqrt{m}$. \end{lemma}
\begin{proof}
<context>\begin{align}
\sqrt{\frac{<cc>\log(2/\delta) + <cc>}{m}}
  &\le <c>\sqrt{\frac{\log(2/\delta)}{m}} + \frac{<c>}{\sqrt{m}} && \text{(split the root)} \\
  &= \frac{<c>}{\sqrt{m}} \Bigl( \sqrt{\log\frac{2}{\delta}} + 1 \Bigr) \nonumber \\
  &\overset{(a)}{\le} \frac{<c>}{\sqrt{m}} \Bigl( \frac{1}{2}\log\frac{2}{\delta} + <half> \Bigr).
\end{align}
<prose>
\begin{align*}
\Pr(X \ge <c>) &= \Pr\bigl( e^{\lam X} \ge e^{<c>\lam} \bigr) \\
  &\le e^{-<c>\lam} \Ex{e^{\lam X}} \tag{Markov}
\end{align*}
and
\begin{align*}
\norm{x - <c>\eta g}^2 &= \norm{x}^2 - <2c>\eta \ip{x}{g} + <cc>\eta^2 \norm{g}^2 \\
  &\ge \norm{x}^2 - <2c>\eta \norm{x} \norm{g}.
\end{align*}
<prose>
\[ \sum_{t=1}^T <c> a_t^2 \le <c> \sum_{t=1}^T a_t \le <c> T, \]
\[ f(x) \le f(g) + \frac{<c>}{\eta} \norm{x - g}^2. \]
\end{proof}
\clearpage
"""
WORDS = ["the", "bound", "of", "a", "sample", "is", "then", "small", "for", "each", "$m$", "class"]


def paper(pages: int) -> str:
    generator = random.Random(0)
    parts = [PREAMBLE]
    for page in range(1, pages + 1):
        c = page + 1
        values = {"page": page, "c": c, "cc": c * c, "2c": 2 * c}
        values["half"] = "1" if page % 5 == 0 else r"\frac{3}{2}"
        values["context"] = CONTEXT if page % 4 else ""
        values["prose"] = " ".join(generator.choices(WORDS, k=60)) + "."
        text = PAGE
        for name, value in values.items():
            text = text.replace(f"<{name}>", str(value))
        parts.append(text)
    return "".join(parts) + "\\end{document}\n"


def timed(command: list[str], folder: Path) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return time.perf_counter() - started, done.stdout


def checked(name: str, folder: Path, *flags: str) -> tuple[float, Counter]:
    command = [sys.executable, "-m", "lemmacheck", "check", "--json", *flags, name]
    seconds, output = timed(command, folder)
    return seconds, Counter(
        json.loads(line).get("verdict") or "read" for line in output.splitlines()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pages", type=int, default=40)
    parser.add_argument("--no-check", action="store_true", help="only read")
    parser.add_argument("--keep", type=Path, help="write the papers to this folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        readings = []
        for name, pages in (("short.tex", arguments.pages), ("long.tex", 10 * arguments.pages)):
            (folder / name).write_text(paper(pages))
            seconds, counts = checked(name, folder, "--dry-run")
            readings.append(seconds)
            line = f"read {pages} pages: {seconds:.2f} s, {dict(counts)}"
            if shutil.which("pdflatex"):
                peer, _ = timed(["pdflatex", "-interaction=batchmode", name], folder)
                line += f"; {seconds / peer:.1f} times pdflatex"
            print(line)
        print(f"ten times the pages take {readings[1] / readings[0]:.1f} times as long to read")
        if not arguments.no_check:
            seconds, counts = checked("short.tex", folder)
            print(f"check {arguments.pages} pages: {seconds:.1f} s, {dict(counts)}")


if __name__ == "__main__":
    main()
