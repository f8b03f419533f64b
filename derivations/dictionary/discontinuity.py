"""Section 3: Theorem 20. Without a bound on the Babel function, the sparse error can jump."""

from lemmacheck import Erratum, calc, every, have, let, step, use

from . import paper
from .errors import ERROR, SIZE, SPARSE_CODES, SPHERE, error_range
from .setting import whole

_JUMP = (
    'premise("{J} is the supremum of the difference between the {k}-sparse errors, at the signal '
    "chosen in the proof, of two dictionaries of {p} unit atoms in {n} dimensions that are less "
    'than {epsilon} apart")'
)
_SIZES = [*whole("k", "n", "p"), "1 < k < n", "k < p"]
_TILT = {"t": "min(epsilon, 1)", "w": "sqrt(1 - t^2/4)"}
_UNIT_SIGNAL = ["q_1 >= 0", "q_1^2 + q_k^2 + q_n^2 == 1"]
_UNIT_ATOM = ["l >= 0", "w^2 + 2*w*l*q_1 + l^2 == 1"]

theorem20 = paper.theorem(
    "20",
    given=[_JUMP, 'premise("each dictionary has a signal with an error over {c}")', "c > 0"],
    ours=[*_SIZES, "epsilon > 0"],
    where=_TILT,
    claim="J > c",
    proof=[
        let(
            *_UNIT_SIGNAL,
            *_UNIT_ATOM,
            because="the signal has the parts `q_1`, `q_k` and `q_n` along `e_1`, along `e_k` "
            "and outside `e_1` to `e_k`; the new atom is `w*e_1 + l*q`",
        ),
        have("w^2 + (t/2)^2 == 1", note="the old atom is a unit vector"),
        have("l <= t/2"),
        have("t/2 + l <= epsilon", note="the distance"),
        have(
            "abs(q_n) > c",
            only=[*_UNIT_SIGNAL, "c > 0"],
            label="order",
            note="the error of the signal under the atoms `e_1` to `e_k`",
        ),
        have("J > c", cited="the new dictionary represents the signal exactly"),
    ],
    erratum=Erratum(
        "invalid step",
        "the signal is chosen for one dictionary and used for another",
        severity="local",
        fix="fix the signal first",
    ),
)
_two_entries = paper.part(
    theorem20,
    "code",
    title="A code with two entries",
    given=["p in Z", "p >= 2"],
    where={"b": "a*(basis(2, p) - c*basis(1, p))"},
    claim="norm0(b) <= 2",
    proof=[
        every(
            "1 <= i <= p",
            have("entry(basis(2, p), i) == ind(i == 2) and entry(basis(1, p), i) == ind(i == 1)"),
            have("ind(entry(b, i) != 0) <= ind(i == 1)*1 + ind(i == 2)*1"),
        ),
        have("norm0(b) <= sum(ind(j == 1)*1, j, 1, p) + sum(ind(j == 2)*1, j, 1, p)"),
        use("babel.term", {"c[j]": 1}, l=1),
        use("babel.term", {"c[j]": 1}, l=2),
    ],
)
paper.repaired(
    theorem20,
    given=[],
    where={
        **SIZE,
        **ERROR,
        **SPARSE_CODES,
        **SPHERE,
        "T": "those(all(norm(column(D, i)) == 1, i, 1, p), D, space(n, p))",
        "u": "basis(1, n)",
        "q": "basis(2, n)",
        "v": "w*u + t/2*q",
        "D_0": "outer(u, ones(p))",
        "D_1": "D_0 + outer(v - u, basis(2, p))",
        "b": "2/t*(basis(2, p) - w*basis(1, p))",
    },
    claim="D_0 in T and D_1 in T and q in S and size(D_0 - D_1) < epsilon"
    " and finite(h(D_0, q)) and h(D_0, q) - h(D_1, q) >= 1",
    proof=[
        have("entry(u, 1) == 1 and entry(q, 2) == 1 and entry(u, 2) == 0"),
        have("norm(u) == 1 and norm(q) == 1 and dot(u, q) == 0"),
        have("0 < t <= epsilon and w^2 + (t/2)^2 == 1 and (w - 1)^2 + (t/2)^2 < t^2"),
        have("norm(v) == 1 and norm(v - u) < epsilon"),
        every(
            "1 <= j <= p",
            have("entry(ones(p), j) == 1"),
            have("column(D_0, j) == u"),
            have("norm(column(D_0, j)) == 1"),
        ),
        every(
            "1 <= j <= p",
            have("entry(ones(p), j) == 1 and entry(basis(2, p), j) == ind(j == 2)"),
            have("column(D_1, j) == u + ind(j == 2)*(v - u)"),
            have("norm(column(D_1, j)) == 1 and norm(column(D_0 - D_1, j)) < epsilon"),
        ),
        have("size(D_0 - D_1) < epsilon"),
        have("0*ones(p) in A"),
        use(error_range, D="D_0", s="q"),
        use(error_range, D="D_1", s="q"),
        every("c in A", have("1 <= norm(D_0 @ c - q)")),
        use("lemma18.greatest", {"u(a)": "norm(D_0 @ a - q)"}, c=1),
        use(_two_entries, a="2/t", c="w"),
        have("b in A"),
        calc(
            "h(D_1, q)",
            step("<= norm(D_1 @ b - q)", by=use("lemma18.lower", {"u(a)": "norm(D_1 @ a - q)"})),
            step(
                "== 0",
                only=[
                    "entry(ones(p), 1) == 1",
                    "entry(ones(p), 2) == 1",
                    "entry(basis(2, p), 2) == 1",
                    "entry(basis(2, p), 1) == 0",
                    "t > 0",
                    "epsilon > 0",
                ],
            ),
        ),
        have("h(D_0, q) - h(D_1, q) >= 1"),
    ],
    note="The signal `q` is fixed first, and any `c < 1` will do. Every atom of `D_0` is `u`, and "
    "`D_1` tilts the second towards `q`.",
)
