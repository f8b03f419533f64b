"""Plants one-token slips in the equalities of real papers, and counts those that are found.

    python benchmarks/slips.py FOLDER [--each 6] [--seed 0] [--jobs N] [--verbose]

Every main file under the folder is a paper; of several with one name, the first is taken. In each,
a few displayed equalities are drawn, and checked with no comments. Then one token on the right side
of each is changed, by rules that share nothing with the search for fixes, and they are checked
again. A slip is found if its step, or the one beside it, has become suspect. A change after which
the step is proved is no slip. Any other suspect among the rows checked counts as a false alarm,
although some are the authors' own mistakes.
"""

import argparse
import random
import re
import warnings
from collections import Counter, defaultdict
from pathlib import Path

from lemmacheck.search.outcome import Options
from lemmacheck.sources.tex.check import check_tex
from lemmacheck.sources.tex.document import Document
from lemmacheck.sources.tex.paper import read_paper
from lemmacheck.syntax.latex.nodes import descendants
from lemmacheck.terms.errors import InputError
from lemmacheck.workers.runner import Runner

MAIN = re.compile(r"^[^%\n]*\\begin\s*\{document\}", re.MULTILINE)
HOLDS = ("proved", "conditional")
# In steps, so that no slip is the context of another.
APART = 6


def papers(folder):
    found = {}
    for path in sorted(folder.rglob("*.tex")):
        if MAIN.search(path.read_text(errors="replace")):
            found.setdefault(path.name, path)
    return list(found.values())


def changes(step, files):
    """For each kind of slip, the ways to make it: where, what goes and what comes."""
    found = defaultdict(list)
    typed = []
    for node in descendants(step.link.right):
        span = files.span(node.position)
        text = files.text(span.start, span.end)
        if span.typed and text.lstrip("\\") == node.text:
            typed.append((node, span.start, text))
    letters = sorted({text for node, _, text in typed if node.kind == "letter"} - {"d", "e"})
    for node, start, text in typed:
        before = files.text(start - 1, start)
        if text in ("+", "-"):
            found["sign"].append((start, text, "-" if text == "+" else "+"))
        elif text == "2" and before == "^":
            found["power"].append((start - 1, "^2", " "))
        elif node.kind == "number" and text in "12345678":
            found["number"].append((start, text, str(int(text) + 1)))
        elif text in letters:
            others = (other for other in letters if other != text)
            found["letter"] += [(start, text, f" {other} ") for other in others]
    return {kind: ways for kind, ways in found.items() if ways}


def plan(document, count, chance):
    """Steps, each with the kind of its slip and the change that makes it."""
    steps = read_paper(document).steps
    equalities = [
        step
        for step in steps
        if step.link and step.link.relation.text == "=" and step.role == "step" and not step.inline
    ]
    chance.shuffle(equalities)
    chosen = []
    for step in equalities:
        ways = changes(step, document.files)
        apart = all(abs(step.number - other.number) >= APART for other, *_ in chosen)
        if ways and apart and len(chosen) < count:
            kind = chance.choice(sorted(ways))
            beside = (steps[n] for n in step.chain if abs(n - step.number) <= 1)
            lines = {(other.place.file, other.place.line) for other in (step, *beside)}
            chosen.append((step, lines, kind, chance.choice(ways[kind])))
    return chosen


def planted(document, chosen):
    """The text of each file, with the slips in it."""
    texts = {file.path: file.text for file in document.files.opened}
    for start, old, new in sorted((change for *_, change in chosen), reverse=True):
        file = document.files.file_at(start)
        text, at = texts[file.path], start - file.start
        texts[file.path] = text[:at] + new + text[at + len(old) :]
    return texts


def rows_of(path, texts, lines, runner):
    document = Document(path, True, {name: text.encode() for name, text in texts.items()})

    def wanted(position):
        place = document.files.place(position)
        return (place.file, place.line) in lines

    return list(check_tex(document, runner, False, wanted))


def restores(row, clean, slipped):
    """Whether the fix gives back the line that the author wrote."""
    if not row.edits:
        return False
    (edit,) = row.edits
    right, wrong = (t[Path(edit["file"])].split("\n")[edit["line"] - 1] for t in (clean, slipped))
    fixed = wrong[: edit["column"] - 1] + edit["new"] + wrong[edit["end_column"] - 1 :]
    return re.sub(r"[\s{}]", "", fixed) == re.sub(r"[\s{}]", "", right)


def measure(path, arguments, runner, figures):
    document = Document(path, True)
    chosen = plan(document, arguments.each, random.Random(f"{arguments.seed} {path.name}"))
    clean, slipped = planted(document, []), planted(document, chosen)
    lines = set().union(*(near for _, near, *_ in chosen))
    if not chosen:
        return
    before, after = (rows_of(path, texts, lines, runner) for texts in (clean, slipped))
    flagged = {(row.file, row.line) for row in before if row.verdict == "suspect"}
    figures["any"]["alarms"] += len(flagged)
    for file, line in sorted(flagged) if arguments.verbose else ():
        print(f"OTHER {file}:{line} is suspect as printed", flush=True)
    for step, near, kind, (_, old, new) in chosen:
        place = (step.place.file, step.place.line)
        was = next(r for r in before if (r.file, r.line, r.column) == (*place, step.place.column))
        rows = [row for row in after if (row.file, row.line) in near]
        own = [row for row in rows if (row.file, row.line) == place]
        if flagged & near or (own and all(row.verdict in HOLDS for row in own)):
            continue
        found = [row for row in rows if row.verdict == "suspect"]
        for group in ("any", *(("holds", kind) if was.verdict in HOLDS else ())):
            figures[group].update(
                planted=1,
                found=bool(found),
                fixed=any(row.fix for row in found),
                restored=any(restores(row, clean, slipped) for row in found),
            )
        figures["any"]["alarms"] += max(len(found) - 1, 0)
        if arguments.verbose:
            said = "found" if found else "MISSED"
            print(
                f"{said} {step.place} ({was.verdict}): {old} -> {new} in {step.source}", flush=True
            )
            for row in found[1:]:
                print(f"OTHER {row.file}:{row.line} is a second suspect for it", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--each", type=int, default=6, help="the most slips in one paper")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--verbose", action="store_true", help="a line for each slip and suspect")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    figures = defaultdict(Counter)
    with Runner(Options(simplify=False), arguments.jobs) as runner:
        for path in papers(arguments.folder):
            try:
                measure(path, arguments, runner, figures)
            except InputError as error:
                print(f"left out: {error}")
    titles = {"any": "any equality", "holds": "one that is proved or conditional as printed"}
    print("| slips in | planted | found | with a proved fix | that restores the text |")
    print("|---|--:|--:|--:|--:|")
    for group in (*titles, *sorted(figures.keys() - titles.keys())):
        row = figures[group]
        found = f"{row['found']} ({row['found'] / max(row['planted'], 1):.0%})"
        title = titles.get(group, f"of those, in a {group}")
        print(f"| {title} | {row['planted']} | {found} | {row['fixed']} | {row['restored']} |")
    found, alarms = figures["any"]["found"], figures["any"]["alarms"]
    print(f"\nOther suspects: {alarms}. Precision: {found / max(found + alarms, 1):.0%}.")


if __name__ == "__main__":
    main()
