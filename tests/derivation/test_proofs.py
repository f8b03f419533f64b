"""Chains, cases and scopes. Beside each sound proof stands an unsound neighbour."""

import inspect

import pytest
import sympy

from lemmacheck import calc, cases, every, have, let, step, suppose


def verdicts(rows):
    return [row.verdict for row in rows]


def test_a_chain_has_a_row_for_each_link_and_reason(paper, run):
    first = inspect.currentframe().f_lineno
    lemma = paper.lemma(
        1,
        given="x >= 2",
        where={"y": "x^2"},
        claim="x + 1 < 2*y",
        proof=calc(
            "x + 1",
            step("< 2*x", label="a"),
            step(
                "<= 2*y",
                since="x <= y",
            ),
        ),
    )
    rows = run(lemma)
    assert [(row.id, row.read, row.verdict) for row in rows] == [
        ("p.lemma1", "x + 1 < 2*x^2", "proved"),
        ("p.lemma1:a", "x + 1 < 2*x", "proved"),
        ("p.lemma1:step2", "2*x <= 2*x^2", "proved"),
        ("p.lemma1:step3", "x <= x^2", "proved"),
    ]
    assert [(row.file, row.line - first) for row in rows[:3]] == [
        (__file__, 1),
        (__file__, 8),
        (__file__, 10),
    ]
    assert rows[0].trusts


def test_a_false_link_is_a_gap_in_a_true_statement(paper, run):
    rows = run(paper.lemma(1, claim="x <= x + 1", proof=calc("x", "<= x + 2", "<= x + 1")))
    assert verdicts(rows) == ["gap", "proved", "refuted"]
    assert rows.exit_status() == 1


def test_a_false_reason_fails_the_step_that_it_supports(paper, run):
    proof = calc("x", step("<= x^2", since="x >= 1"), "<= x^2 + 1")
    rows = run(paper.lemma(1, given="x >= 0", claim="x <= x^2 + 1", proof=proof))
    assert verdicts(rows) == ["gap", "gap", "refuted", "proved"]


def test_a_false_statement_is_refuted_whatever_its_proof(paper, run):
    assert run(paper.lemma(1, claim="x < x", proof=have("x <= x")))[0].verdict == "refuted"


def test_an_undefined_intermediate_term_is_a_gap(paper, run):
    rows = run(paper.lemma(1, claim="x <= x + 1", proof=calc("x", "== x^2/x", "<= x + 1")))
    assert verdicts(rows) == ["gap", "undefined", "undefined"]


@pytest.mark.parametrize(
    ("claim", "chain", "verdict"),
    [
        ("x + 1 >= x", calc("x", "< x + 1"), "proved"),
        ("x <= 1 + x", calc("x", "<= x + 1"), "proved"),
        ("x <= x + 2", calc("x", "<= x + 1"), "gap"),
        ("x <= x + 1", calc("1", "<= 2"), "gap"),
        ("x < x + 1", calc("x", "<= x + 1"), "error"),
        ("x <= x + 1", calc("x", "<= x + 2", ">= x + 1"), "error"),
        ("x != x + 2", calc("x", "!= x + 1", "!= x + 2"), "error"),
        ("2*x <= x^2 + 1", calc("2*x <= x^2 + 1", "<=> 0 <= (x - 1)^2"), "proved"),
        ("2*x <= x^2 + 1", calc("2*x <= x^2 + 1", "<== 0 <= (x - 1)^2"), "proved"),
        ("2*x <= x^2 + 1", calc("2*x <= x^2 + 1", "=> 0 <= (x - 1)^2"), "error"),
        ("x^2 >= 0", calc("x > 0", "=> x^2 >= 0"), "gap"),
        ("x > 1 implies x > 0", calc("x > 1", "=> log(x) > 0", "=> x > 0"), "proved"),
        ("x^2 + 1 > 0", calc("x^2 + 1 > 0", "<== sqrt(x) >= 0"), "gap"),
    ],
)
def test_a_chain_must_join_up(paper, run, claim, chain, verdict):
    assert run(paper.lemma(1, claim=claim, proof=chain))[0].verdict == verdict


@pytest.mark.parametrize(
    ("conditions", "verdict"),
    [
        (["x < 0", "x >= 0"], "proved"),
        (["x < 0", "x > 0"], "gap"),
        (["x < 0", "x >= 0", "x > 1 and x < 1"], "proved"),
        (["x <= 0", "log(x) >= 0", "0 < x < 1"], "gap"),
    ],
)
def test_cases_must_be_defined_and_cover_everything(paper, run, conditions, verdict):
    lemma = paper.lemma(1, claim="abs(x) >= x", proof=cases(*map(suppose, conditions)))
    assert run(lemma)[0].verdict == verdict


def test_a_supposition_does_not_leak(paper, run):
    proof = [suppose("x > 1", have("x > 0")), have("x > 0")]
    assert "refuted" in verdicts(run(paper.lemma(1, claim="x^2 >= 0", proof=proof)))


def test_contradictory_hypotheses_prove_nothing(paper, run):
    lemma = paper.lemma(1, given=["x > 1", "x < 0"], claim="x <= x", proof=have("x <= x", only=[]))
    assert run(lemma)[0].verdict == "vacuous"


def test_a_random_case_does_not_hold_almost_surely(paper, run):
    """Were each case a hypothesis, this would show that X has one sign."""
    proof = cases(suppose("X >= 0"), suppose("X < 0"))
    one_sign = have("P[X >= 0] == 1 or P[X >= 0] == 0", proof=proof)
    rows = run(paper.lemma(1, given="X is random", claim="X <= X", proof=one_sign))
    assert rows[0].verdict == "gap"
    sound = paper.lemma(2, given="X is random", claim="abs(X) >= X", proof=proof)
    assert run(sound)[0].verdict == "proved"


def test_only_hides_the_other_hypotheses_and_checks_its_own(paper, run):
    def lemma(number, only):
        return paper.lemma(number, given="x > 2", claim="x > 0", proof=have("x > 0", only=only))

    assert verdicts(run(lemma(1, "x > 1"))) == ["proved"] * 3
    assert verdicts(run(lemma(2, []))) == ["gap", "refuted"]
    assert verdicts(run(lemma(3, "x > 3"))) == ["gap", "gap", "refuted"]


def test_every_generalises_over_its_range_alone(paper, run):
    def lemma(number, scope):
        return paper.lemma(
            number,
            given=["n in Z", "n >= 1"],
            claim="all(j^2 >= 1, j, 1, n)",
            proof=every(scope, have("j^2 >= 1")),
        )

    assert run(lemma(1, "1 <= j <= n"))[0].verdict == "proved"
    assert run(lemma(2, "0 <= j <= n"))[0].verdict == "gap"


def test_finiteness_is_granted_to_the_claim_alone(paper, run):
    given = "X is random"
    granted = paper.lemma(1, given=given, claim="E[X^2] >= 0", proof=have("E[X^2] >= 0"))
    assert run(granted)[0].verdict == "proved"
    stated = paper.lemma(2, given=given, claim="X <= X", proof=have("E[X^2] >= 0"))
    step_problem = run(stated, dry_run=True)[1]._problem
    assert not step_problem.assume_finite
    assert [hypothesis.op for hypothesis in step_problem.assume] == ["declare"]


def test_taking_an_expectation_finite_does_not_make_it_defined(paper, run):
    claim = "E[log(X)] <= E[log(X)]"
    rows = run(paper.lemma(1, given="X is random", claim=claim, proof=have(claim)))
    assert rows[0].verdict == "undefined"
    assert rows[1].verdict == "refuted"


def test_formulas_may_be_sympy_or_latex(paper, run):
    x = sympy.Symbol("x", positive=True)
    symbolic = paper.lemma(
        1,
        claim=sympy.Le(x, 3 * x, evaluate=False),
        proof=calc(x, step("<=", 2 * x), step("<=", 3 * x)),
    )
    typeset = paper.lemma(
        2,
        given=r"$m \ge 1$",
        where={"y": r"\frac{m}{2}"},
        claim=r"$y \le m(m + 1)$",
        proof=calc("$y$", r"\le m", r"$\le m(m + 1)$"),
    )
    assert set(verdicts(run(symbolic, typeset))) == {"proved"}


def test_let_brings_in_an_object_on_trust(paper, run):
    proof = [let("Y is random", "0 <= Y <= x", because="a coin"), have("0 <= x")]
    rows = run(paper.lemma(1, given="x >= 1", claim="0 <= x", proof=proof))
    assert [(row.verdict, row.cites) for row in rows[:2]] == [
        ("proved", ("a coin",)),
        ("cited", ("a coin",)),
    ]


def test_a_dry_run_decides_nothing(paper, run):
    lemma = paper.lemma(1, where={"y": "2*x"}, claim="y < x", proof=calc("y", "< x"))
    assert [(row.read, row.verdict) for row in run(lemma, dry_run=True)] == [("2*x < x", None)] * 2


RANDOM = {"given": "X is random"}


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"claim": None}, "needs a claim"),
        ({"claim": "x <="}, "expected a number"),
        ({"where": {"y": "z", "z": "y + 1"}}, "circular definitions"),
        ({"where": {"x": "x + 1"}}, "circular definitions"),
        ({"where": {"x + 1": "2"}}, "only a name"),
        ({**RANDOM, "where": {"X": "1"}}, "both declared and defined"),
        ({"where": {"t": "i^2"}, "claim": "sum(t, i, 1, 3) > 0"}, "define t[i] instead"),
        ({"where": {"i": "2"}, "claim": "sum(i, i, 1, 3) > 0"}, "cannot also be an index"),
        ({"where": {"S[j]": "j"}, "claim": "S > 0"}, "needs an index"),
        ({"where": {"S[j]": "j"}, "claim": "S[1, 2] > 0"}, "used with 2 indices"),
        ({"where": {f"y{i}": f"y{i + 1}*y{i + 1}" for i in range(40)}}, "too large"),
        ({"proof": "obvious"}, "expected a step"),
        ({"proof": step("<= x")}, "belongs in a calc"),
        ({"proof": calc("x")}, "at least one link"),
        ({"proof": calc("x", "x + 1")}, "starts with a relation"),
        ({"proof": calc("x", "=> x > 0")}, "a chain links"),
        ({"proof": [cases(suppose("x > 0")), have("x > 0")]}, "must end a proof"),
        ({"proof": cases(have("x > 0"))}, "each case is"),
        ({"proof": have("x is random")}, "declaration"),
        ({"proof": [have("x <= x", label="a"), have("x >= x", label="a")]}, "two steps"),
        ({"given": "x > 0", "proof": every("x", have("x > 0"))}, "in use here"),
        ({**RANDOM, "proof": every("1 <= j <= X", have("j > 0"))}, "must not be random"),
        ({**RANDOM, "proof": every("real t", have("X != t"))}, "for all at once"),
        ({"given": ["a is sequence", "a[1] > 0"], "proof": have("a[1, 1] > 0")}, "numbers of ind"),
        ({"claim": sympy.Symbol("x", positive=True) > 0}, "sympy reduced"),
        ({"proof": let("x is random", because="so")}, "cannot declare"),
        ({"proof": let("x > 0", because="so")}, "no new name"),
        ({"proof": suppose("x > 0", let("y > x", because="so"))}, "top level"),
        ({"claim": 'premise("{x} is lucky")'}, "a proof or a citation"),
        ({"bound": "x + 2"}, "does not occur in the claim"),
        ({"erratum": "typo"}, "Erratum(grade, note)"),
        ({"witness": "x is random"}, "cannot declare x"),
    ],
)
def test_a_bad_derivation_is_an_error_that_names_its_cause(paper, run, parts, cause):
    (row,) = run(paper.lemma(1, **{"claim": "x <= x", **parts}), dry_run=True)
    assert row.verdict == "error"
    assert cause in row.message
    assert row.file == __file__


def test_an_error_costs_one_statement_and_points_at_its_step(paper, run):
    broken = have("x <= ")
    rows = run(paper.lemma(1, claim="x <= x", proof=broken), paper.lemma(2, claim="x <= x"))
    assert verdicts(rows) == ["error", "proved"]
    assert rows[0].line == broken.place.line
    assert rows.exit_status() == 2
