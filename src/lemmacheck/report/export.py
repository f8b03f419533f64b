"""Checks the targets and writes what was found, in one of several formats."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from lemmacheck.derivation.constants import DerivedConstant, derive_constants
from lemmacheck.derivation.model import Statement
from lemmacheck.derivation.result import Result, Results
from lemmacheck.files import check_destination, write_atomically
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.report.document.compose import compose
from lemmacheck.report.manuscript import referee
from lemmacheck.report.manuscript.sarif import sarif_of
from lemmacheck.report.smt2 import smt2_files, smt2_of
from lemmacheck.search.outcome import Options
from lemmacheck.sources.check import check_sources, count_statements
from lemmacheck.sources.manuscripts import Manuscript
from lemmacheck.sources.targets import Source, Target, load_targets
from lemmacheck.sources.tex.transcript import PaperRow
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import allow_deep_trees
from lemmacheck.workers.runner import Runner

FORMATS = ("latex", "html", "smt2", "markdown", "sarif")
_BY_SUFFIX = {".tex": "latex", ".html": "html", ".htm": "html", ".smt2": "smt2"}
_BY_SUFFIX |= {".md": "markdown", ".sarif": "sarif"}
# How each kind of file that we write starts.
_OURS = re.compile(
    rb"(?:%|;|<!--) (?:Written|Constants derived) by lemmacheck|;.*, obligation \d+ of \d+\n"
    rb'|(?s:\s*<!DOCTYPE html>.*name="generator" content="lemmacheck)'
    rb'|(?s:\{.*"driver": \{\s*"name": "lemmacheck")'
)
# No export is ever of these kinds, and a derivation may import or open any such file.
_INPUT_SUFFIXES = (".py", ".jsonl", ".sty", ".cls", ".ipynb")
_NARROWEST, _WIDEST = 20.0, 55.0

Destination: TypeAlias = str | os.PathLike[str]
Exported: TypeAlias = Target | Result | DerivedConstant | Iterable["Exported"]
Progress: TypeAlias = Callable[[Iterable[Result], int | None], Iterable[Result]]


@dataclass(frozen=True)
class Request:
    """What to write, and where. Raises InputError if its parts do not go together."""

    to: str
    output: Destination | None = None
    fragment: bool = False
    macros: Destination | None = None
    digits: int = 4
    width: float | None = None
    title: str = ""
    force: bool = False

    def __post_init__(self) -> None:
        if self.to not in FORMATS:
            raise InputError(f"cannot export to {self.to!r}; choose from {', '.join(FORMATS)}")
        for option in ("fragment", "macros", "width"):
            if getattr(self, option) and self.to != "latex":
                raise InputError(f"the option {option} is for LaTeX, and not for {self.to}")
        if not (isinstance(self.digits, int) and 1 <= self.digits <= 20):
            raise InputError(f"digits must be from 1 to 20, but is {self.digits!r}")
        if self.width is not None and not _NARROWEST <= self.width <= _WIDEST:
            raise InputError(f"the width must be from {_NARROWEST:g} to {_WIDEST:g} ems")

    @property
    def into_folder(self) -> bool:
        """SMT-LIB can go to a folder, a file for each obligation."""
        if self.to != "smt2" or self.output is None:
            return False
        return os.fspath(self.output).endswith(("/", os.sep)) or _path(self.output).is_dir()


@dataclass(frozen=True, repr=False)
class Export:
    """The text that was made, the files that were written, and the verdicts behind them."""

    text: str
    files: tuple[Path, ...]
    results: Results

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        where = ", ".join(map(str, self.files[:3])) or "no file"
        return f"<export of {len(self.results)} rows to {where}>"


def format_for(to: str | None, output: Destination | None) -> str:
    if to is None and output is not None and (to := _BY_SUFFIX.get(_path(output).suffix.lower())):
        return to
    if to is None:
        raise InputError(f"say what to export to: one of {', '.join(FORMATS)}")
    return to


def export(
    *targets: Exported,
    to: str | None = None,
    output: Destination | None = None,
    fragment: bool = False,
    macros: Destination | None = None,
    digits: int = 4,
    width: float | None = None,
    title: str = "",
    timeout: float | None = None,
    seed: int = 0,
    fresh: bool = False,
    jobs: int | None = None,
    run_python: bool = False,
    allow_outside: bool = False,
    only: str | Sequence[str] = (),
    force: bool = False,
) -> Export:
    """Check the targets, and write them `to` "html", "markdown", "sarif", "latex" or "smt2".

    The targets are those of `check`, or results of `check`, `prove` and `constants`, which are
    used as they are. With no `output`, no file is written, and `str()` of the value is the text.
    A file that lemmacheck did not write is replaced only with `force`, and an input never.
    """
    request = Request(format_for(to, output), output, fragment, macros, digits, width, title, force)
    options = Options(timeout, seed, fresh=fresh)
    parts = [only] if isinstance(only, str) else only
    return run_export(targets, request, options, jobs, run_python, allow_outside, only=parts)


def run_export(
    targets: Iterable[Exported],
    request: Request,
    options: Options,
    jobs: int | None,
    run_python: bool,
    allow_outside: bool,
    progress: Progress = lambda rows, total: rows,
    only: Sequence[str] = (),
) -> Export:
    allow_deep_trees()
    given = list(_flattened(targets))
    results = Results(item for item in given if isinstance(item, Result))
    constants = [item for item in given if isinstance(item, DerivedConstant)]
    unchecked = [item for item in given if not isinstance(item, Result | DerivedConstant)]
    if targets and not given:
        raise InputError("there is nothing to export")
    sources = load_targets(unchecked, run_python) if unchecked or not given else []
    inputs = list(_inputs(sources, results, allow_outside))
    # Before the check, so that a slip in a name costs no time.
    _check_destinations(request, inputs)
    options = replace(options, explain=request.to == "html", smt2=request.to == "smt2")
    statements = [result._outline.statement for result in results if result._outline]
    statements += [source for source in sources if isinstance(source, Statement)]
    # The runner closes first, so that after Ctrl-C the thread has nothing left to wait for.
    with ThreadPoolExecutor(1) as aside, Runner(options, jobs) as runner:
        if request.to == "smt2":
            results = Results(runner.map(lambda row: _with_obligations(row, runner), results))
        # Beside the check, the constants fill the time for which it leaves workers idle.
        wanted = [] if constants or request.to not in ("latex", "html") else statements
        deriving = aside.submit(_constants, wanted, runner)
        rows = check_sources(sources, runner, allow_outside=allow_outside, only=only)
        results += progress(rows, count_statements(sources))
        constants += deriving.result()
        given_rows = (item for item in given if isinstance(item, Result | DerivedConstant))
        of_papers = all(isinstance(item, Manuscript | PaperRow) for item in (*sources, *given_rows))
        text, files = _written(results, constants, request, runner, of_papers)
    if request.into_folder and request.output is not None:
        _path(request.output).mkdir(exist_ok=True)
    for path in files:
        check_destination(path, inputs)
        _check_replaceable(path, request)
    write_atomically(files)
    return Export(text, tuple(files), results)


def _path(destination: Destination) -> Path:
    return Path(os.path.expanduser(destination))


def _flattened(targets: Iterable[Exported]) -> Iterator[Target | Result | DerivedConstant]:
    for target in targets:
        if isinstance(target, Iterable) and not isinstance(target, str | bytes):
            yield from _flattened(target)
        else:
            yield target


def _inputs(sources: Sequence[Source], results: Results, allow_outside: bool) -> Iterator[Path]:
    for source in sources:
        if isinstance(source, Manuscript):
            yield from source.on_disk(allow_outside)
        else:
            yield source if isinstance(source, Path) else Path(source.place.file)
    yield from {Path(result.file) for result in results if result.file}
    for transcript in {row._transcript for row in results if isinstance(row, PaperRow)}:
        yield from (file.path for file in transcript.files.opened)


def _check_destinations(request: Request, inputs: Sequence[Path]) -> None:
    paths = [_path(name) for name in (request.output, request.macros) if name is not None]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("the document and the macros need files of their own")
    for path in paths:
        if not (request.into_folder and path.is_dir()):
            check_destination(path, inputs)
        if path.resolve().suffix.lower() in _INPUT_SUFFIXES:
            raise InputError(f"{path} has the name of an input file; choose another")
        _check_replaceable(path, request)


def _check_replaceable(path: Path, request: Request) -> None:
    if path.is_file() and not request.force:
        with path.open("rb") as file:
            start = file.read(1000)
        if start.strip() and not _OURS.match(start):
            cause = "exists, and lemmacheck did not write it; choose another name, or add --force"
            raise InputError(f"{path} {cause}")


def _with_obligations(result: Result, runner: Runner) -> Result:
    """An earlier check kept no scripts, so its proofs are found again."""
    holds = result._outcome and result._outcome.verdict in (Verdict.PROVED, Verdict.VACUOUS)
    if result._problem is None or not holds:
        return result
    return replace(result, _outcome=runner.decide_one(result._problem))


def _constants(statements: Sequence[Statement], runner: Runner) -> list[DerivedConstant]:
    try:
        return list(derive_constants(statements, runner))
    except InputError as error:
        warnings.warn(f"the constants are left out: {error}", stacklevel=1)
        return []


def _text(
    results: Results, constants: Sequence[DerivedConstant], request: Request, of_papers: bool
) -> str:
    match request.to, of_papers:
        case "smt2", _:
            return smt2_of(results)
        case "sarif", _:
            return sarif_of(results)
        case "markdown", _:
            return referee.markdown_of(results, request.title)
        case "latex", True:
            return referee.latex_of(results, request.title, request.fragment, request.width)
        case "html", True:
            from lemmacheck.report.manuscript import page

            return page.html_of(results, request.title)
        case "html", False:
            from lemmacheck.report.html.page import html_of

            return html_of(compose(results, request.title, constants))
    from lemmacheck.report.latex.paper import latex_of

    return latex_of(compose(results, request.title, constants), request.fragment, request.width)


def _written(
    results: Results,
    constants: Sequence[DerivedConstant],
    request: Request,
    runner: Runner,
    of_papers: bool,
) -> tuple[str, dict[Path, str]]:
    files: dict[Path, str] = {}
    text = _text(results, constants, request, of_papers)
    if request.macros is not None:
        from lemmacheck.report.latex.macros import macros_of

        files[_path(request.macros)] = macros_of(constants, request.digits, runner)
    if request.output is None:
        return text, files
    output = _path(request.output)
    if request.into_folder:
        return text, {output / name: script for name, script in smt2_files(results).items()}
    return text, {output: text, **files}
