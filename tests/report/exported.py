"""A small derivation with every kind of step, and with names that are hard to print."""

from lemmacheck import (
    Constant,
    Erratum,
    Paper,
    calc,
    cases,
    every,
    have,
    step,
    suppose,
    use,
)

AWKWARD = "50% of a_b & #1 \\input{x} <b>bold</b> \"q\" 'r' $x$ ~^{"

paper = Paper("my_paper", title=f"Title {AWKWARD}", authors="Erdős & Müller")

young = paper.lemma(
    1,
    claim="2*sqrt(a*b) <= a + b",
    erratum=Erratum("unstated hypothesis", f"Note {AWKWARD}; it needs `a >= 0`."),
    title=AWKWARD,
)
paper.repaired(young, given=["a >= 0", "b >= 0"])

folklore = paper.lemma("folk_lore", given="t > 0", claim="log(t) <= t - 1", cited=AWKWARD)

paper.theorem(
    2,
    given=["x >= 1"],
    where={"y": "x^2 + 1", "c": "3"},
    claim="log(x) + 2*sqrt(x*y) <= c*y",
    proof=calc(
        "log(x) + 2*sqrt(x*y)",
        step("<= x - 1 + 2*sqrt(x*y)", by=use(folklore, t="x")),
        step("<= x - 1 + (x + y)", by=use(young, a="x", b="y"), note=AWKWARD),
        step("<= y", corrected="<= 2*y", since="2*x <= y", label="mis_print"),
        step("<= c*y"),
    ),
)

paper.lemma(
    3,
    claim="abs(x) >= x",
    proof=cases(suppose("x >= 0", have("abs(x) == x")), suppose("x < 0", have("abs(x) > 0"))),
)

paper.lemma(
    4,
    given="x > 0",
    claim="x <= x^2 + 1",
    proof=calc("x", step("<= x^2", erratum=Erratum("invalid step")), "<= x^2 + 1"),
)

paper.lemma(
    5,
    given=["a is sequence", "n in Z", "n >= 1"],
    claim="sum(2*a[i], i, 1, n) <= sum(a[i]^2 + 1, i, 1, n)",
    proof=[every("1 <= j <= n", have("2*a[j] <= a[j]^2 + 1", label="square"))],
)

paper.lemma(
    6, given="x >= 0", claim="x^2 <= 4 implies x <= 2", proof=calc("x <= 2", "<== x^2 <= 4")
)

paper.lemma(
    7,
    given=["u >= 0", "v >= 0"],
    where={"c": "1.5"},
    claim="u + v <= c*sqrt(u^2 + v^2)",
    constants=Constant("c"),
)

paper.lemma(
    8,
    given=["u >= 0", "v >= 0"],
    where={"c": "1/2"},
    claim="c*(u + v) <= sqrt(u^2 + v^2)",
    constants=Constant("c"),
)
