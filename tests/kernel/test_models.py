"""The kernel's check of a model: each witness that it accepts stands beside damaged ones."""

from dataclasses import replace

import pytest

from lemmacheck.kernel.models.judge import judge_model
from lemmacheck.kernel.models.model import Entry, Table
from lemmacheck.kernel.proof import Proof, RejectedError
from lemmacheck.search.models.suggestion import judge_suggestion, model_from
from lemmacheck.syntax.reading import read_problem
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import ONE, ZERO, number


def problem_of(text):
    given, claim = text.split("|-")
    return read_problem(claim, [part for part in given.split(";") if part.strip()])


def judged(text, **witness):
    return judge_suggestion(problem_of(text), witness)


MARKOV = "X is random; t > 0 |- P[X >= t] <= E[X]/t"
VARIANCE = "X is {} sequence |- Var[X[1] + X[2]] == Var[X[1]] + Var[X[2]]"
SEQUENCE = "a is sequence; {} |- a[1] <= 0"
TAIL = "X is random; forall real t > 0: P[X > t] <= 1/t^2 |- E[X] <= 1"
ORLICZ = "X is random sequence |- psi2norm(maxof(X[i], i, 1, 2)) <= {}*psi2norm(X[1])"
COIN = {1: [0, 1], "else": [0, 1]}

# A problem, a witness that refutes it, and changes to the witness that spoil it.
REFUTATIONS = [
    (
        MARKOV,
        {"X": [1, -1], "t": 1},
        [
            {"X": [1, 0]},
            {"t": -1},
            {"t": 0},
            {"t": "log(0)"},
            {"t": "y"},
            {"t": "1 < 2"},
            {"P": ["1/2", "1/3"]},
            {"P": [2, -1]},
            {"P": [1, 0], "X": [0, -1]},
            {"P": ["1/3", "1/3", "1/3"]},
            {"X": [(1, 1), (-1, 0)]},
            {"X": [1, "-sqrt(-1)"]},
        ],
    ),
    ("X is random; X >= 0 |- E[X] <= 1", {"X": [0, 4]}, [{"X": ["-10^(-40)", 4]}]),
    ("X is random; E[X] == 0 |- X <= 1", {"X": [2, -2]}, [{"X": [2, "-2 + 10^(-40)"]}]),
    ("X is random; log(X) <= 5 |- E[X] >= 1", {"X": "1/2"}, [{"X": [0, 1]}]),
    ("X is random |- E[X] <= c", {"X": 1, "c": 0}, [{"c": "log(e)"}]),
    ("x is vector |- norm(x) <= 4", {"x": (3, 4)}, [{"x": [(3, 4), (5, 0)]}, {"x": (0, 4)}]),
    (
        "x is vector; y is vector; x != y |- dot(x, y) == 0",
        {"x": (1, 2), "y": (1, 3)},
        [{"y": (1, 2)}],
    ),
    (
        SEQUENCE.format("forall i: a[i] > 0"),
        {"a": {1: 1, "else": 1}},
        [
            {"a": {1: 1}},
            {"a": {1: 1, "after": 1}},
            {"a": {1: 1, "else": "1000 - i"}},
            {"a": {1: 1, 3: 1, "else": 1}},
        ],
    ),
    (
        SEQUENCE.format("forall i: a[i + 1] > a[i]"),
        {"a": {1: 1, "else": "i"}},
        [
            {"a": {1: 1, "before": 0, "after": 2}},
            {"a": {1: 2, "else": "i"}},
            {"a": {1: 1, "else": "min(i, 10^6)"}},
        ],
    ),
    (
        SEQUENCE.format("forall i >= 1: 0 < a[i] <= 1/i"),
        {"a": {1: 1, "after": "1/i"}},
        [{"a": {1: 1, "after": "10^(-9)"}}, {"a": {1: 1, "else": "1/i"}}],
    ),
    (SEQUENCE.format("forall i: a[2*i] == 0"), {"a": {1: 1}}, [{"a": {1: 1, 2: 1}}]),
    (
        SEQUENCE.format("forall n: sum(a[i], i, 1, n) <= 3"),
        {"a": {1: 1, 2: 2}},
        [{"a": {1: 1, "after": "10^(-9)"}}],
    ),
    (
        "G is sequence; forall i, j: i != j implies G[i, j] == 0 |- G[1, 1] <= 0",
        {"G": {(1, 1): 1}},
        [{"G": {(1, 1): 1, "else": 1}}, {"G": {1: 1}}],
    ),
    (TAIL, {"X": [1, 2], "P": ["3/4", "1/4"]}, [{"X": [1, "2.001"]}, {"P": ["0.7", "0.3"]}]),
    (
        "X is random; forall real l: E[l*X] <= l^2 |- E[X^2] <= 0",
        {"X": [1, -1]},
        [{"X": [1, "-1 + 10^(-9)"]}],
    ),
    (
        "X is independent sequence; forall i: X[i] <= 1 |- P[X[1] == X[2]] == 1",
        {"X": COIN},
        [{"X": {1: [0, 1], "else": [0, 2]}}, {"X": {1: 1, "else": 1}}],
    ),
    (ORLICZ.format("1.2589"), {"X": {1: [1, 0], 2: [0, 1]}}, [{"X": {1: [1, 0], 2: [1, 0]}}]),
    ("X is random |- psi2norm(X) <= 2.0007", {"X": [1, 2]}, [{"X": [1, "1.999"]}]),
    ("n in Z |- sum(1/i^2, i, 1, n) <= 1.644", {"n": 1071}, [{"n": 1070}]),
    ("T > 0 |- integral(1/sqrt(t), t, 0, T) <= 2", {"T": "1.00001"}, [{"T": 1}]),
    ("a is sequence |- forall k: a[k] <= 1", {"a": {1: 0, "after": "i/50"}, "k": 51}, []),
]


@pytest.mark.parametrize(("text", "witness", "damage"), REFUTATIONS, ids=range(len(REFUTATIONS)))
def test_a_witness_is_accepted_and_its_damaged_forms_are_not(text, witness, damage):
    judgement = judged(text, **witness)
    assert judgement.verdict == "refuted"
    assert sorted(judgement.witness) == problem_of(text).names
    for change in damage:
        problem = problem_of(text)
        with pytest.raises(RejectedError):
            judge_suggestion(problem, witness | change)


def test_the_judgement_shows_the_sides_and_the_table():
    judgement = judged(MARKOV, X=[2, -1], P=["1/3", "2/3"], t=1)
    assert judgement.sides == ("1/3", "0")
    assert judgement.witness == {"X": "[2, -1] with probabilities [1/3, 2/3]", "t": "1"}
    assert judgement.table[1:] == (("probability", "1/3", "2/3"), ("X", "2", "-1"))


def test_a_sequence_says_how_it_continues():
    witness = judged(SEQUENCE.format("true"), a={1: 1, "before": 2, "after": "1/i"}).witness
    assert witness["a"] == "{a[1] = 1, a[i] for i < 1 = 2, a[i] for i > 1 = 1/i}"


def test_an_independent_sequence_is_independent():
    assert judged(VARIANCE.format("random"), X=COIN).sides == ("1", "1/2")
    problem = problem_of(VARIANCE.format("independent"))
    with pytest.raises(RejectedError, match="claim holds"):
        judge_suggestion(problem, {"X": COIN})
    with pytest.raises(RejectedError, match="weights of its own"):
        judge_model(problem, model_from(problem_of(VARIANCE.format("random")), {"X": COIN}))


@pytest.mark.parametrize(
    "claim",
    [
        "Var[sum(X[i], i, 1, 3)] == 3/4",
        "E[X[7]*X[7]] == 1/2",
        "E[X[7]*X[8]] == 1/4",
        "forall k: E[X[k]*X[9]] >= 1/4",
        "forall k: k != 9 implies E[X[k]*X[9]] == 1/4",
        "E[prod(X[i], i, 5, 9)] == 1/32",
        "P[X[1] == 5 or (forall i: X[i] == 0)] == 0",
    ],
)
def test_the_continuation_of_an_independent_sequence_is_fresh_at_each_index(claim):
    with pytest.raises(RejectedError):
        judged(f"X is independent sequence |- {claim}", X=COIN)


def test_a_hypothesis_can_define_a_name_by_an_independent_sequence():
    text = "X is independent sequence; S is {}; S == X[1] + X[2] |- E[S^2] <= 1"
    assert judged(text.format("random"), X=COIN).sides == ("3/2", "1")
    with pytest.raises(RejectedError):
        judged(
            text.replace("S is {}", "S is sequence")
            .replace("S ==", "S[1] ==")
            .replace("S^2", "X[1]*S[1]*9"),
            X=COIN,
        )


def test_a_defined_sequence_must_be_defined_at_every_index():
    text = "a is sequence; forall i: a[i] == {} |- a[1] <= 0"
    assert judged(text.format("1/(2*i - 1)")).verdict == "refuted"
    with pytest.raises(RejectedError):
        judged(text.format("1/i"))
    assert judged("a is sequence; forall i: a[i] == 1 |- a[1/2] == 1").verdict == "undefined"


def test_a_number_cannot_be_random():
    problem = problem_of("a is sequence |- a[1] <= 0")
    model = model_from(problem, {"a": {1: 1}})
    two = replace(
        model, weights=(ONE / 2, ONE / 2), tables={"a": Table({(1,): Entry((ONE, ZERO))})}
    )
    with pytest.raises(RejectedError, match="one value for each outcome"):
        judge_model(problem, two)
    with pytest.raises(RejectedError, match="each number"):
        judge_model(problem, replace(model, numbers={"z": number(1)}))


def test_a_proof_for_a_forall_is_replayed():
    problem = problem_of(SEQUENCE.format("forall i >= 1: a[i]*i^2 <= 10^6"))
    model = model_from(problem, {"a": {1: 1, "after": 1}})
    with pytest.raises(RejectedError):
        judge_model(problem, model, lambda goal: Proof("assumption"))


@pytest.mark.parametrize(
    "text",
    [
        'X is random |- E[X] <= opaque("f", X)',
        'X is random; opaque("f") >= 0 |- E[X] <= 0',
        'X is random; premise("X is centred") |- E[X] <= 0',
    ],
)
def test_nothing_uninterpreted_is_refuted(text):
    with pytest.raises(RejectedError, match="opaque"):
        judged(text, X=1)


@pytest.mark.parametrize(
    ("text", "witness"),
    [
        ("a is sequence |- maxof(a[i], i, 1, n) >= 0", {"a": {1: 0}, "n": 0}),
        ("|- sum(i, i, 1, n) >= 0", {"n": "3/2"}),
        ("|- sum(1/(i - 700), i, 1, n) <= 10^9", {"n": 1000}),
        ("X is random |- E[1/X] >= 0", {"X": [0, 1]}),
        ("X is random |- P[sqrt(X) > 1] <= 1", {"X": [-1, 1]}),
        ("|- integral(1/t, t, 0, c) >= 0", {"c": 1}),
        ("|- integral(1/t^2, t, -c, c) >= 0", {"c": 1}),
        ("|- integral(t/(1 + t^2), t, -oo, oo) == c", {"c": 0}),
    ],
)
def test_a_side_without_a_value_is_undefined(text, witness):
    assert judged(text, **witness).verdict == "undefined"


def test_empty_sums_and_products():
    text = "x is vector sequence |- norm(sum(x[i], i, 3, 0)) + prod(0, i, 1, 0) == 0"
    assert judged(text, x={1: (1, 1), "else": (1, 1)}).sides == ("1", "0")


@pytest.mark.parametrize(
    ("witness", "cause"),
    [
        ({"a": [1], "n": 1}, "give a dict"),
        ({"a": {"rest": 1}, "n": 1}, "no index"),
        ({"a": {}, "n": 1}, "one index at least"),
        ({"a": {1: 1}}, "no value to n"),
        ({"a": {1: 1}, "n": 1, "m": 1}, "not in the problem"),
    ],
)
def test_a_witness_of_the_wrong_form_is_bad_input(witness, cause):
    with pytest.raises(InputError, match=cause):
        judged("a is sequence |- a[n] <= 0", **witness)
