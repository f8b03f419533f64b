"""What is stored spares a search, and is never believed."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from lemmacheck.kernel import solver
from lemmacheck.kernel.proof import Proof
from lemmacheck.search import asking, attempts, repairs
from lemmacheck.search.budget import Usage, work_limit
from lemmacheck.search.decide import decide, decide_stored
from lemmacheck.search.outcome import Options
from lemmacheck.store import records
from lemmacheck.store.cache import Cache
from lemmacheck.store.encoding import decoded, encoded, key_of
from lemmacheck.syntax.reading import read, read_problem
from lemmacheck.terms.tree import number, var

OPTIONS = Options(work=600, simplify=False)
TRUE = read_problem("sqrt(a*b) <= (a + b)/2", "a, b >= 0")
FALSE = read_problem("sqrt(a*b) <= (a + b)/3", "a, b >= 0")
OPEN = read_problem("x^3 + y^3 != z^3", ["x, y, z in N", "x*y*z > 0"])
PROBLEMS = [
    ("proved", TRUE),
    ("refuted", FALSE),
    ("unknown", OPEN),
    ("undefined", read_problem("log(x) <= x")),
    ("vacuous", read_problem("x > 0", "x^2 < 0")),
    ("proved", read_problem("E[X]^2 <= E[X^2]", "X is random")),
    ("refuted", read_problem("sum(a[i], i, 1, n) >= 0", ["a is sequence", "n in N"])),
]


@pytest.fixture
def store(tmp_path):
    with records.using(store := records.Store(Cache(tmp_path))):
        yield store


@pytest.fixture
def searches(monkeypatch):
    started = []
    for kind in attempts.Attempt.__subclasses__():
        monkeypatch.setattr(kind, "run", lambda it, run=kind.run: started.append(it) or run(it))
    return started


def settled(outcome):
    return replace(outcome, seconds=0)


def files(store):
    return sorted(store.cache.folder.glob("*/*.json"))


def stored(store, problem):
    return next(store.values(key_of(problem)))


@pytest.mark.parametrize(("verdict", "problem"), PROBLEMS)
def test_a_second_run_gives_the_same_with_no_search(store, searches, verdict, problem):
    first, usage = decide(problem, OPTIONS), Usage()
    second = decide(problem, OPTIONS)
    assert (first.verdict, len(searches)) == (verdict, 1)
    assert settled(second) == settled(first)
    assert usage.work == pytest.approx(first.work)


@pytest.mark.parametrize("problem", [TRUE, PROBLEMS[5][1]])
def test_a_shipped_proof_is_tested_again_here(store, searches, problem):
    first = decide(problem, OPTIONS)
    rewrite_notes(store, samples=None, smallest_margin=None)
    second = decide(problem, OPTIONS)
    assert (second.verdict, len(searches)) == ("proved", 1)
    assert 0 < second.samples <= first.samples


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [("x > 0", ["x > 1", "x >= 50"]), ("E[X] > 0", ["X >= 1", "X >= 50", "X is random"])],
)
def test_a_shipped_proof_is_tested_under_the_hypotheses_that_it_needs(store, claim, hypotheses):
    def tested_under(*places):
        needed = tuple(problem.assume.index(read(hypotheses[place])) for place in places)
        rewrite_notes(store, samples=None, smallest_margin=None, needed=needed)
        outcome = decide(problem, OPTIONS)
        assert (outcome.verdict, outcome.samples > 0) == ("proved", True)
        return float(outcome.smallest_margin)

    decide(problem := read_problem(claim, hypotheses), OPTIONS)
    assert tested_under(0) < 50 <= tested_under(1)
    # The claim fails under none. That shows the note to be wrong, and not the claim.
    assert tested_under() >= 50


def test_only_what_is_stored_is_decided_at_once(store, searches):
    alone = {p: replace(decide(p, OPTIONS), seconds=0, proof=None) for p in (TRUE, FALSE)}
    choices = [(FALSE, TRUE, OPEN), (FALSE,), (OPEN, TRUE), (FALSE, OPEN)]
    answers = decide_stored([(problem, OPTIONS) for problem in choice] for choice in choices)
    assert [each and settled(each) for each in answers] == [alone[TRUE], alone[FALSE], None, None]
    assert len(searches) == 2


def test_a_stored_repair_is_proved_again(store, monkeypatch):
    problem = read_problem("x^2 >= x")
    with work_limit(2000):
        first = repairs.suggest_repairs(problem, {})
    key = key_of("repairs", problem, 2000)
    assert first.needs
    assert repairs.Repairs(**next(store.values(key))) == first
    for forgery in ({"needs": (read("x > 0"),)}, {"needs": (read("x < x"),)}, {"claim": 3}, {}, 7):
        store.keep(key, forgery)
        with work_limit(2000):
            assert repairs.suggest_repairs(problem, {}) == first
    monkeypatch.delattr(repairs, "_search")
    with work_limit(2000):
        assert repairs.suggest_repairs(problem, {}) == first


def test_a_counterexample_that_has_lost_its_note_is_tested_again(store, monkeypatch):
    brief = replace(OPTIONS, brief=True)
    first = decide(FALSE, brief)
    monkeypatch.setattr(records, "engine", lambda: "another")
    again = decide(FALSE, brief)
    assert (again.judgement, again.samples > 0) == (first.judgement, True)


def test_fresh_searches_again(store, searches):
    decide(TRUE, OPTIONS)
    assert decide(TRUE, replace(OPTIONS, fresh=True)).verdict == "proved"
    assert len(searches) == 2


def test_a_miss_counts_for_one_budget_and_one_engine(store, searches, monkeypatch):
    decide(OPEN, OPTIONS.share(0.1))
    decide(OPEN, OPTIONS.share(0.2))
    monkeypatch.setattr(records, "engine", lambda: "another")
    decide(OPEN, OPTIONS.share(0.2))
    assert len(searches) == 3


def test_a_proof_outlasts_its_engine_and_its_budget(store, monkeypatch):
    decide(TRUE, OPTIONS)
    monkeypatch.setattr(records, "engine", lambda: "another")
    monkeypatch.setattr("lemmacheck.search.prover.Prover.prove", lambda *_: None)
    again = decide(TRUE, replace(OPTIONS, seed=3))
    assert (again.verdict, again.samples > 0) == ("proved", True)
    assert decide(TRUE, replace(OPTIONS, refute_only=True)).verdict == "unknown"


def test_a_search_that_the_clock_stopped_is_not_remembered(store):
    assert decide(OPEN, replace(OPTIONS, timeout=1e-6)).timed_out
    assert files(store) == []


def test_a_rough_counterexample_serves_only_a_brief_question(store, searches):
    for brief in (True, False, True):
        assert decide(FALSE, replace(OPTIONS, brief=brief)).verdict == "refuted"
    assert len(searches) == 2


def test_the_kernel_solves_again(store, monkeypatch):
    decide(TRUE, OPTIONS)
    monkeypatch.setattr(solver._replay, "ask", lambda *_: solver.Answer("sat", {}))
    assert decide(TRUE, OPTIONS).verdict == "unknown"
    assert "unsat" in {answer.status for answer in asking._answers.values()}


def forgeries(store):
    decide(TRUE, OPTIONS)
    proof = stored(store, TRUE)
    yield from (proof, {"contradiction": proof["proof"]})
    for rule in ("assumption", "no such rule", 7):
        yield proof | {"proof": Proof(rule)}
    yield proof | {"proof": Proof("z3", ((), True, False, 9, "nlsat0", 1000))}
    yield from ({"proof": None}, {"model": 3, "rough": False}, "proved", None)


def test_a_forged_proof_starts_a_search(store):
    for forgery in list(forgeries(store)):
        store.keep(key_of(FALSE), forgery)
        assert decide(FALSE, OPTIONS).verdict == "refuted"


def test_a_forged_witness_starts_a_search(store):
    for a, b in ((-1, -1), (1, 2)):
        store.keep(key_of(TRUE), {"point": {"a": number(a), "b": number(b)}, "rough": False})
        assert decide(TRUE, OPTIONS).verdict == "proved"


def rewrite_notes(store, **changes):
    for path in files(store):
        if "verdict" in (value := decoded(json.loads(path.read_text()))):
            store.keep(path.stem, value | changes, for_this_engine=True)


def test_a_note_is_no_verdict(store):
    decide(OPEN, OPTIONS.share(0.1))
    rewrite_notes(store, verdict="proved")
    assert decide(OPEN, OPTIONS.share(0.1)).verdict == "unknown"


def test_a_true_proof_does_not_hide_a_contradiction(store):
    problem = read_problem("x < x", "x < x")
    decide(problem, OPTIONS)
    store.keep(key_of(problem), {"proof": Proof("assumption"), "example": {"x": number(0)}})
    rewrite_notes(store, verdict="proved")
    assert decide(problem, OPTIONS).verdict == "vacuous"


def test_the_hypotheses_that_a_note_calls_needed_are_checked(store):
    problem, options = read_problem("x > 0", ["x > 1", "y > 1"]), replace(OPTIONS, needed=True)
    assert decide(problem, options).needed == problem.assume[:1]
    rewrite_notes(store, needed=(1,))
    assert decide(problem, options).needed == problem.assume[:1]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: b"",
        lambda text: text[: len(text) // 2],
        lambda text: b"\xff" + text,
        lambda text: b"[" * 100_000,
        lambda text: text.replace(b'"format":1', b'"format":99'),
        lambda text: text.replace(b'"work",', b'"work",null,'),
    ],
)
def test_a_damaged_record_is_a_miss(store, damage):
    first = decide(TRUE, OPTIONS)
    for path in files(store):
        path.write_bytes(damage(path.read_bytes()))
    assert decide(TRUE, OPTIONS).judgement == first.judgement


def test_values_come_back_as_they_went():
    long = number(Fraction(7**9000, 3))
    value = (Proof("r", (long, ("a", True, Fraction(-1, 3))), (Proof("s"),)), {(1, 2): var("x")})
    assert decoded(json.loads(json.dumps(encoded(value)))) == value


@pytest.mark.parametrize(
    "row",
    [["log", "", 0, 0], ["and", "", 0, 0], ["num", "x"], ["num", {"q": "-1/1"}], ["var", "y", 0]],
)
def test_a_term_that_no_reader_would_build_is_refused(row):
    with pytest.raises(ValueError, match="malformed"):
        decoded({"terms": [["var", "x"], row], "value": {"t": 1}})
