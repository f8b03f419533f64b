"""A rerun spares the steps that stayed open, and gives the rows of a first run."""

import json

import pytest

from lemmacheck.search.outcome import Options
from lemmacheck.sources.check import check_document
from lemmacheck.sources.manuscripts import of_file
from lemmacheck.sources.tex import recall, slips
from lemmacheck.workers.runner import Runner

PAPER = r"""Let $a \ge 3$. Then \[ a + b \ge 5. \]
\section{Next} We have \[ (x + y)^2 + z = x^2 + 2xy + y^2 + z. \]
\section{Last} We have \[ u v + w \le u. \]
"""
SLIP = PAPER.replace("2xy", "3xy")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the rows, and the lines that were decided and those that were searched for a slip."""
    monkeypatch.setenv("LEMMACHECK_CACHE", str(tmp_path / "cache"))
    decided, examined = [], []
    decide, examine = recall.decide, slips._examined

    def deciding(step, runner, route):
        decided.append(step.place.line)
        return decide(step, runner, route=route)

    def examining(inquiry, number):
        examined.append(inquiry.paper.steps[number].place.line)
        return examine(inquiry, number)

    monkeypatch.setattr(recall, "decide", deciding)
    monkeypatch.setattr(slips, "_examined", examining)

    def checked(text, **options):
        del decided[:], examined[:]
        (tmp_path / "main.tex").write_text(text)
        with Runner(Options(simplify=False, **options), jobs=1) as runner:
            rows = list(check_document(of_file(tmp_path / "main.tex").open(), runner, False))
        return [row.to_dict() | {"seconds": 0} for row in rows], sorted(set(decided)), examined[:]

    return checked


def test_open_steps_are_spared_and_a_proof_is_checked_again(run):
    rows, *work = run(PAPER)
    assert [row["verdict"] for row in rows] == ["unknown", "proved", "unknown"]
    assert work == [[1, 2, 3], [1, 3]]
    assert run(PAPER) == (rows, [2], [])
    assert run(PAPER, fresh=True) == (rows, *work)


def test_a_new_step_above_costs_only_itself(run):
    run(PAPER)
    longer = "\\[ p^2 \\ge p \\] \\section{First}\n\n" + PAPER
    rows, *work = run(longer)
    assert work == [[1, 4], [1]]
    assert rows == run(longer, fresh=True)[0]


@pytest.mark.parametrize(
    "edited",
    [
        PAPER.replace(r"$a \ge 3$", r"$a \ge 3$ and $b \ge 2$"),
        "% lemmacheck: assume $b \\ge 2$\n" + PAPER,
        PAPER.replace("a + b", "a + 2"),
    ],
)
def test_a_new_fact_or_formula_reopens_a_step(run, edited):
    run(PAPER)
    assert run(edited)[0][0]["verdict"] == "proved"


def test_a_macro_that_changes_reopens_a_step(run):
    text = r"\newcommand{\c}{%s} Let $a \ge 3$. Then \[ a + \c \ge 5. \]"
    assert [run(text % c)[0][0]["verdict"] for c in "b2"] == ["unknown", "proved"]


def test_a_finding_is_made_again(run):
    rows, *_ = run(SLIP)
    assert rows[1]["verdict"] == "suspect"
    assert run(SLIP) == (rows, [], [2])


def test_other_options_search_again(run):
    run(PAPER)
    assert run(PAPER, seed=1)[1:] == ([1, 2, 3], [1, 3])


@pytest.mark.parametrize("forged", ["proved", "suspect", "refuted", 7])
def test_a_forged_note_is_no_verdict(run, tmp_path, forged):
    rows, *_ = run(PAPER)
    changed = 0
    for path in (tmp_path / "cache").rglob("*.json"):
        record = json.loads(path.read_text())
        if "value" in record and isinstance(record["value"], list) and "unknown" in record["value"]:
            record["value"][record["value"].index("unknown")] = forged
            path.write_text(json.dumps(record))
            changed += 1
    assert changed == 2
    assert run(PAPER)[:2] == (rows, [1, 2, 3])


def routes(folder):
    for path in folder.rglob("*.json"):
        record = json.loads(path.read_text())
        match record:
            case {"value": [list(), [list(), list(), list(), list(), list(), _]]}:
                yield path, record


def test_a_proof_is_reached_again_with_one_question(run, tmp_path, monkeypatch):
    text = r"Let $a \ge 3$, $b \ge 2$ and $a \le b + 9$. Then \[ a b \ge 6. \]"
    rows, *_ = run(text)
    asked, decide_one = [], Runner.decide_one
    monkeypatch.setattr(Runner, "decide_one", lambda *given: asked.append(0) or decide_one(*given))
    assert run(text)[0] == rows
    assert (rows[0]["verdict"], len(asked)) == ("proved", 1)


def test_a_route_proves_no_other_step(run, tmp_path):
    true, false = (rf"Let $a \ge {n}$ and $b \ge 2$. Then \[ a b + c^2 \ge 6. \]" for n in "31")
    run(true)
    ((_, route),) = routes(tmp_path / "cache")
    rows, *_ = run(false)
    notes = [p for p in (tmp_path / "cache").rglob("*.json") if "does not follow" in p.read_text()]
    assert len(notes) == 1
    notes[0].write_text(json.dumps(route | {"key": notes[0].stem}))
    assert run(false)[:2] == (rows, [1])
    assert rows[0]["verdict"] != "proved"
