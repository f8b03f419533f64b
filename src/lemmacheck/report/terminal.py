"""The report of a check: a line for each row as it arrives, then the faults and a count."""

from collections import Counter
from collections.abc import Iterable, Iterator

from lemmacheck.derivation.result import FAULTS, Result
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.report.detail import Paint, counted, field_lines, unpainted, verdict_word
from lemmacheck.report.text import printable, shortened

# Most worth a reader's time first.
_URGENCY = (
    *(Verdict.REFUTED, Verdict.UNDEFINED, Verdict.VACUOUS, Verdict.GAP, Verdict.SUSPECT),
    *(Verdict.ERROR, Verdict.UNKNOWN, Verdict.CONDITIONAL, Verdict.PROVED, Verdict.CITED),
    *(Verdict.SKIPPED, None),
)
_VERDICT_WIDTH = len("undefined")
_SHORTEST_FORMULA = 30


def _one_line(text: str) -> str:
    return printable(text.replace("\n", " "))


def _is_latex(result: Result) -> bool:
    return result.file is not None and result.line is not None and result.column is not None


def _place(result: Result) -> str:
    parts = (result.file, result.line, result.column)
    return _one_line(":".join(str(part) for part in parts if part is not None))


def _heading(result: Result, paint: Paint, width: int | None = None) -> str:
    if _is_latex(result):
        return f"{_place(result)}: {verdict_word(result, paint)}: {_one_line(result.read)}".rstrip()
    name, formula = _one_line(result.id), _one_line(result.read)
    is_step = result.kind == "step"
    indent = "  " if is_step else ""
    if width is not None:
        room = max(width - len(indent + name) - _VERDICT_WIDTH - 3, _SHORTEST_FORMULA)
        formula = shortened(formula, room)
    word = verdict_word(result, paint, _VERDICT_WIDTH)
    return f"{word} {indent}{paint(name, 'dim' if is_step else 'bold')}  {formula}".rstrip()


def _section(result: Result) -> str | None:
    if result.verdict is Verdict.ERROR:
        return "Errors"
    if result.kind == "step" and result.verdict is Verdict.GAP and result._as_recorded is not False:
        return None  # It only follows from a step that is listed.
    if result._as_recorded:
        return "Recorded errata, found again"
    if result.verdict in FAULTS or result._as_recorded is False:
        return "Faults"
    return "Left open" if result.verdict is Verdict.UNKNOWN else None


def _tally(counts: Counter[Verdict | None], noun: str) -> str:
    order = sorted(counts, key=lambda verdict: -counts[verdict])
    parts = ", ".join(f"{counts[verdict]:,} {verdict or 'read'}" for verdict in order)
    return f"{counted(counts.total(), noun)}: {parts}"


def _coverage(rows: list[Result]) -> Iterator[str]:
    counts = Counter(row.verdict for row in rows)
    yield _tally(counts, "LaTeX step")
    read = len(rows) - counts[Verdict.SKIPPED] - counts[Verdict.ERROR]
    shares = f"{read:,} of {len(rows):,} were read ({100 * read // len(rows)}%)"
    if not counts[None]:
        proved = counts[Verdict.PROVED]
        shares += f" and {proved:,} proved ({100 * proved // len(rows)}%)"
    yield f"{shares}. Only displayed relations are steps: the prose was not checked."


def _latex_lines(rows: list[Result], paint: Paint, detail: bool) -> Iterator[str]:
    if all(row.verdict for row in rows):
        rows = sorted(rows, key=lambda row: (_URGENCY.index(row.verdict), -row._suspicion))
    for row in rows:
        yield _heading(row, paint)
        if detail or row.verdict is not Verdict.PROVED:
            yield from field_lines(row, detail)
    faults = [_place(row) for row in rows if row.verdict in FAULTS]
    if faults:
        yield from ("", f"{paint('Faults', 'bold')} at {', '.join(faults)}")


def report_lines(
    results: Iterable[Result],
    paint: Paint = unpainted,
    detail: bool = False,
    width: int | None = None,
) -> Iterator[str]:
    """Rows of LaTeX files are held back, so that the likeliest slips can come first."""
    titles = ("Recorded errata, found again", "Left open", "Errors", "Faults")
    sections: dict[str, list[str]] = {title: [] for title in titles}
    counts: dict[str, Counter[Verdict | None]] = {"statement": Counter(), "step": Counter()}
    latex: list[Result] = []
    for result in results:
        if _is_latex(result):
            latex.append(result)
            continue
        counts[result.kind][result.verdict] += 1
        whole = detail or result.verdict is None
        yield _heading(result, paint, None if whole else width)
        if whole:
            yield from field_lines(result, full=True)
        if title := _section(result):
            sections[title].append(_heading(result, paint, width if detail else None))
            sections[title] += () if detail else field_lines(result, full=False)
    for title, lines in sections.items():
        if lines:
            yield from ("", paint(title, "bold"), *lines)
    yield from _latex_lines(latex, paint, detail)
    yield ""
    yield from (_tally(tally, kind) for kind, tally in counts.items() if tally)
    if latex:
        yield from _coverage(latex)
    elif not any(counts.values()):
        yield "There was no step to check."
