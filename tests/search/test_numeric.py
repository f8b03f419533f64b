"""The sample points of scalar goals."""

import mpmath
import pytest

from lemmacheck.search.numeric.layout import lay_out
from lemmacheck.search.numeric.precise import _share
from lemmacheck.terms.parser import parse


@pytest.mark.parametrize(
    ("hypothesis", "last"),
    [("a*a + a*z == 3", "z"), ("z*z + a*z == 3", "a"), ("a*exp(a) + z*z + z == 3", "z")],
)
def test_the_name_that_an_equation_gives_is_chosen_last(hypothesis, last):
    levels = lay_out((parse(hypothesis),), frozenset("az"))
    assert (levels[-1].variable.name, levels[-1].fixed) == (last, True)


@pytest.mark.parametrize("scale", ["1e-5000", "1", "1e5000"])
@pytest.mark.parametrize("gap", [-1, 1e-20, 0.75])
def test_a_gap_is_measured_in_its_largest_term_at_any_scale(gap, scale):
    unit = mpmath.mpf(scale)
    share, _ = _share(gap * unit, unit, unit / 1000)
    assert 0.5 <= share / gap <= 2


def test_a_gap_of_nothing_is_a_tie_and_an_undefined_one_is_not():
    assert _share(mpmath.mpf(0), mpmath.mpf(1))[0] == 0
    assert mpmath.isnan(_share(mpmath.nan, mpmath.mpf(1))[0])
