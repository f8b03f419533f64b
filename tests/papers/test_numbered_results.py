import pytest

NUMBERED = {
    "dictionary.theorem": [1, 5, 6, 7, 8, 9, 10, 11, 14, 20],
    "dictionary.proposition": [3, 13, 22, 25, 26, 30],
    "dictionary.corollary": [4, 23],
    "dictionary.lemma": [17, 18, 19, 21, 28, 29, *range(31, 38), 39, 40, 41, *range(43, 47)],
    "mixing.lemma": range(1, 5),
    "mixing.eq": range(8, 23),
    "mixing.theorem": [1],
}


@pytest.mark.parametrize("kind", NUMBERED)
def test_each_has_a_verdict_and_each_fault_a_repair(bundled_results, kind):
    for number in NUMBERED[kind]:
        row = bundled_results[f"{kind}{number}"]
        if row.verdict not in ("proved", "cited"):
            assert row.verdict in ("refuted", "gap") and row.erratum, row.id
            assert bundled_results[f"{row.id}.repaired"].verdict in ("proved", "cited"), row.id
