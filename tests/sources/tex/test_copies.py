"""A long part that is copied with one change. `<<a||b>>` is flagged, then let pass."""

import re

import pytest

CHOICE = re.compile(r"<<(.*?)\|\|(.*?)>>")
USUAL = r"\[ G(u, m) = F(u) - m^\top (A u - b) + R(m) \] "


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (r"\[ K(u) + \frac{c}{h(u + v) - 1} = M(v) + \frac{c}{h(u <<-||+>> v) - 1} \]", "$-$"),
        (r"$k$ \[ K(u) + \sum_{i=1}^n a_i h(b_i) = M + \sum_{i=1}^n a_<<k||i>> h(b_i) \]", "$k$"),
        (
            r"\[ K + g(\mathbf{u}, c) h(\mathbf{u}, 2 c) t = M + g(<<u||\mathbf{u}>>, c) "
            r"h(\mathbf{u}, 2 c) t \]",
            r"$\mathbf{u}$",
        ),
        (USUAL * 2 + r"\[ G(u, m) = F(u) <<+||->> m^\top (A u - b) + R(m) \]", "on line 1"),
        # Two cases.
        (USUAL + f"<<{USUAL}||>>" + USUAL.replace("- m", "+ m"), "the same equation"),
        # A label, a renaming, a negation, and a step that changes nothing else.
        (
            r"\[ K + <<\sum_a||>> s_a g(u / l_a, t) h(v) = "
            r"M + <<\sum_a||>> s_c g(u / l_a, t) h(v) \]",
            "$c$",
        ),
        (
            r"\[ K + \sum_{i,k} g(c) h(u_i, 2 c) t_i = "
            r"M + \sum_{i,k} g(c) h(u_k, 2 c) t_<<i||k>> \]",
            "$k$",
        ),
        (r"\[ K(a, b) - g(c) h(u, c) - q(u) = M(a, b) + g(c) h(u, c) <<-||+>> q(u) \]", "$+$"),
        (r"\[ <<K +||>> c h(u - v, w) g(t, s) = <<M +||>> c h(u + v, w) g(t, s) \]", "$+$"),
    ],
)
def test_a_miscopy_is_found_and_a_meant_change_is_not(check, text, said):
    wrong, right = (
        [row.evidence for row in check(CHOICE.sub(way, text)) if row.verdict == "suspect"]
        for way in (r"\1", r"\2")
    )
    assert len(wrong) == 1
    assert "a long part" in wrong[0]
    assert said in wrong[0]
    assert right == []


def test_a_step_that_holds_is_no_miscopy(verdicts):
    text = r"\[ \frac{c}{2} (u + w - v + t + s) = \frac{c}{2} (u + w + v + t + s) - c v \]"
    assert verdicts(text) == ["proved"]
