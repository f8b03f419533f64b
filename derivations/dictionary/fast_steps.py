"""Appendix A: steps (a) to (f) of Proposition 22, for numbers.

`f_bar` is the paper's E_m f, and `K_0` is the K of its proof.
"""

from lemmacheck import (
    Constant,
    Erratum,
    calc,
    cases,
    have,
    step,
    suppose,
    use,
)

from . import paper
from .algebra import lemma34, lemma35, lemma36, lemma37
from .deviation import SIZES, Y

step_d = paper.part(
    "proposition22",
    "d",
    title="The algebra of step (d)",
    given=["y >= 1", "m >= 1"],
    where={"c": 9},
    claim="2/m*sqrt(2*y/m) + 2*y/(3*m) <= (c/sqrt(m) + 2)*y/(3*m)",
    constants=Constant("c"),
)

K_0 = "(9/sqrt(m) + 2)*(d + 3)/(3*d)"
RATE = {**Y, "B": "y/m", "K_0": K_0}
_CLOSE_MEANS = ["abs(E_f - E_g) <= 1/m", "abs(f_bar - g_bar) <= 1/m"]
_CLOSE_SPREADS = "sqrt(V_g) - sqrt(V_f) <= 2/m"
_NO_DEVIATION = "E_g - g_bar <= 2*y/(3*m) + sqrt(2*y*V_g/m)"
_BASIC = ["m >= 1", "y > 0"]
_A_TO_C = [
    "E_f - f_bar",
    step("<= E_g + 1/m - (g_bar - 1/m)", label="a"),
    step("== 2/m + E_g - g_bar"),
    step("<= 2/m + sqrt(2*V_g*y/m) + 2*y/(3*m)", label="b"),
    step(
        "<= 2/m + (sqrt(V_f) + 2/m)*sqrt(2*y/m) + 2*y/(3*m)",
        since="sqrt(2*V_g*y/m) == sqrt(V_g)*sqrt(2*y/m)",
        only=[*_BASIC, _CLOSE_SPREADS],
        label="c",
    ),
    step("== sqrt(2*V_f*y/m) + 2/m*sqrt(2*y/m) + 2*y/(3*m) + 2/m"),
]
_GIVEN = [*SIZES, *_CLOSE_MEANS, _CLOSE_SPREADS, "V_f <= E_f", _NO_DEVIATION]

steps = paper.part(
    "proposition22",
    "steps",
    title="Steps (a) to (f)",
    given=[*_GIVEN, "d >= 1"],
    where={**RATE, "r": "9/sqrt(m) + 2"},
    claim="E_f - f_bar <= sqrt(2*E_f*B) + K_0*B",
    proof=[
        have("y >= 1 and y > 0"),
        calc(
            *_A_TO_C,
            step(
                "<= sqrt(2*V_f*y/m) + r*y/(3*m) + 2/m",
                by=step_d,
                only=["m >= 1", "y >= 1", "V_f >= 0"],
                label="d",
            ),
            step(
                "<= sqrt(2*E_f*y/m) + r*y/(3*m) + 2/m",
                only=[*_BASIC, "V_f >= 0", "V_f <= E_f"],
                label="e",
            ),
            step(
                "<= sqrt(2*E_f*B) + K_0*B",
                by=lemma37,
                only=[*SIZES, "d >= 1", "y >= 1", "E_f >= 0"],
                label="f",
            ),
        ),
    ],
)

together = paper.part(
    "proposition22",
    "together",
    title="Steps (d) and (f) as one, which needs no lower bound on `d`",
    given=["m >= 1", "0 < d <= y"],
    where={"r": "9/sqrt(m) + 2", "K_0": K_0},
    claim="2/m*sqrt(2*y/m) + 2*y/(3*m) + 2/m <= K_0*(y/m)",
    proof=calc(
        "2/m*sqrt(2*y/m) + 2*y/(3*m) + 2/m",
        step("<= r*(y + 3)/(3*m)", since="2*sqrt(2*y) <= 3*(y + 3)"),
        step("<= K_0*(y/m)"),
    ),
)

any_d = paper.part(
    "proposition22",
    "any_d",
    title="The outcome of step (f), for every positive `d`",
    given=_GIVEN,
    where=steps.where,
    claim=steps.claim,
    proof=cases(
        suppose("d >= 1", use(steps)),
        suppose(
            "d < 1",
            have("0 < d <= y and y > 0"),
            have(
                "2/m*sqrt(2*y/m) + 2*y/(3*m) <= r*y/(3*m)",
                corrected=together.claim,
                by=together,
                only=[*SIZES, "0 < d <= y"],
                erratum=Erratum(
                    "unstated hypothesis",
                    "steps (d) and (f) each need `d >= 1`",
                    severity="corner",
                    fix="take them as one",
                ),
            ),
            calc(
                *_A_TO_C,
                step("<= sqrt(2*V_f*y/m) + K_0*B"),
                step("<= sqrt(2*E_f*B) + K_0*B"),
            ),
        ),
    ),
)

_SIGNS = ["f_bar >= 0", "B >= 0", "K_0 >= 0"]
IMPLICIT = [*_SIGNS, "beta > 0", "E_f >= 0", "E_f - f_bar <= sqrt(2*E_f*B) + K_0*B"]
K = "sqrt(2*K_0 + 1) + K_0 + 1 + 1/(2*beta)"

solved = paper.part(
    "proposition22",
    "solved",
    title="Solving for the true mean",
    given=IMPLICIT,
    where={"A": "f_bar + K_0*B", "K": K},
    claim="E_f <= (1 + beta)*f_bar + K*B",
    proof=[
        have(
            "sqrt(2*f_bar*(2*B)) <= beta*f_bar + B/(2*beta)",
            corrected="sqrt(2*f_bar*B) <= beta*f_bar + B/(2*beta)",
            by=use(lemma35, a="f_bar", b="B"),
            only=[*_SIGNS, "beta > 0"],
            erratum=Erratum("typo", "Lemma 35 is applied with `b == 2*B`, where `B` is meant"),
        ),
        calc(
            "E_f",
            step("<= A + B + sqrt(2*A*B + B^2)", by=lemma34),
            step("== f_bar + K_0*B + B + sqrt(2*B*f_bar + 2*B*K_0*B + B^2)"),
            step(
                "<= f_bar + K_0*B + B + sqrt(2*B*f_bar) + sqrt(2*B*K_0*B + B^2)",
                by=use(lemma36, a="2*B*f_bar", b="2*B*K_0*B + B^2"),
                only=_SIGNS,
            ),
            step("== f_bar + sqrt(2*f_bar*B) + (sqrt(2*K_0 + 1) + K_0 + 1)*B"),
            step(
                "<= (1 + beta)*f_bar + K*B",
                only=[*_SIGNS, "beta > 0", "sqrt(2*f_bar*B) <= beta*f_bar + B/(2*beta)"],
            ),
        ),
    ],
)
