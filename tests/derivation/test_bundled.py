import pytest

from lemmacheck import InputError
from lemmacheck.derivation import bundled
from lemmacheck.derivation.paper import collecting


def ids(prefix):
    return [statement.id for statement in bundled.select(prefix)]


def test_an_id_selects_its_variants_but_no_longer_number():
    assert ids("dictionary.lemma35") == ["dictionary.lemma35", "dictionary.lemma35.repaired"]
    assert "dictionary.theorem11" not in ids("dictionary.theorem1")


def test_a_prefix_that_is_no_id_selects_all_that_start_so():
    assert {"dictionary.lemma34", "dictionary.lemma37"} <= set(ids("dictionary.lemma3"))
    assert ids("dict") == ids("dictionary")


@pytest.mark.parametrize("typed", ["dictionary.lema34", "lemma34"])
def test_an_unknown_id_names_the_nearest(typed):
    with pytest.raises(InputError, match=r"did you mean dictionary\.lemma34\?"):
        bundled.select(typed)


def test_bundled_statements_are_not_taken_for_a_users():
    with collecting() as statements:
        assert bundled.find("classical.bernstein") is not None
    assert statements == []
