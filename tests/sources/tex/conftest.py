import pytest

from lemmacheck.derivation.runner import Runner
from lemmacheck.search.outcome import Options
from lemmacheck.sources.tex.check import check_tex


@pytest.fixture(scope="module")
def runner():
    # A busy machine must not turn a proved step into an unknown.
    with Runner(Options(timeout=40, simplify=False), jobs=2) as started:
        yield started


@pytest.fixture
def check(tmp_path, runner):
    """Checks a text as main.tex, beside the other files given by name."""

    def run(text, files=(), dry_run=False, allow_outside=False):
        for name, content in {"main.tex": text, **dict(files)}.items():
            path = tmp_path / "paper" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(check_tex(tmp_path / "paper" / "main.tex", runner, dry_run, allow_outside))

    return run


@pytest.fixture
def readings(check):
    """How each step is read; for one that is not, `!` and the reason."""
    return lambda text, **more: [
        f"!{row.message}" if row.verdict else row.read for row in check(text, dry_run=True, **more)
    ]


@pytest.fixture
def verdicts(check):
    return lambda text: [str(row.verdict) for row in check(text)]
