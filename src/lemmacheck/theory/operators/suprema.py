"""Suprema and infima over a set. That one is attained is never assumed."""

from lemmacheck.theory.record import Lemma, Operator, Theory, lemma

_OPERATORS = (
    Operator(
        "sup",
        "sup(B(x), x, S)",
        "number, set(T) -> number",
        "finite(this)",
        r"\sup_{#0 \in #2} #1",
    ),
    Operator(
        "inf",
        "inf(B(x), x, S)",
        "number, set(T) -> number",
        "finite(this)",
        r"\inf_{#0 \in #2} #1",
    ),
    Operator(
        "argmin",
        "argmin(B(x), x, S)",
        "number, set(T) -> set(T)",
        "true",
        r"\operatorname*{argmin}_{#0 \in #2} #1",
    ),
    Operator(
        "argmax",
        "argmax(B(x), x, S)",
        "number, set(T) -> set(T)",
        "true",
        r"\operatorname*{argmax}_{#0 \in #2} #1",
    ),
)


def _lemmas(op: str, within: str, ranged: str, opposite: str) -> list[Lemma]:
    """`within` is how a member compares with the extreme."""
    this, each = f"{op}(B(x), x, S)", f"all(B(x) {within} c, x, S)"
    inside, raised = f"{op}(c*B(x), x, S)", f"{op}(exp(c*B(x)), x, S)"
    return [
        lemma(f"{op}_bounds", f"finite({this}) and y in S implies B(y) {within} {this}", this),
        lemma(f"{op}_inhabited", f"finite({this}) implies nonempty(S)", f"nonempty(S); {this}"),
        lemma(f"{op}_tight", f"finite({this}) and {each} implies {this} {within} c"),
        lemma(
            f"{op}_alike",
            f"all(B(x) == C(x), x, S) and finite({op}(C(x), x, S))"
            f" implies finite({this}) and {this} == {op}(C(x), x, S)",
        ),
        lemma(f"{op}_exists", f"nonempty(S) and {each} implies finite({this})"),
        lemma(
            f"{op}_approached",
            f"finite({this}) and not {this} {within} c implies exists(not B(x) {within} c, x, S)",
        ),
        lemma(
            f"{op}_finite_set",
            f"finite(S) and nonempty(S) implies finite({this})",
            f"finite({this}); finite(S)",
        ),
        lemma(
            f"{op}_listed",
            f"finite(S) and nonempty(S) implies {this}"
            f" == {ranged}(B(element(S, k)), k, 1, card(S))",
            f"{this}; card(S)",
            rewrites=True,
            eager=False,
        ),
        lemma(
            f"{op}_scaled",
            f"finite({this}) and c >= 0 implies finite({inside}) and {inside} == c*{this}",
            inside,
        ),
        lemma(
            f"{op}_exponential",
            f"finite({this}) and c >= 0 implies finite({raised}) and {raised} == exp(c*{this})",
            raised,
        ),
        lemma(
            f"{op}_negated",
            f"finite({opposite}(B(x), x, S))"
            f" implies finite({op}(-B(x), x, S)) and {op}(-B(x), x, S) == -{opposite}(B(x), x, S)",
            f"{op}(-B(x), x, S)",
        ),
    ]


def _support(name: str, size: str, dual: str) -> list[Lemma]:
    """Of a ball, by its radius `c`."""
    ball = f"those({size}(w) <= c, w, space(n))"
    return [
        lemma(
            f"{name}_support{suffix}",
            f"c >= 0 implies finite({term}) and {term} == {sign}c*{dual}(v)",
            term,
        )
        for suffix, sign, term in (
            ("", "", f"sup(dot(w, v), w, {ball})"),
            ("_size", "", f"sup(abs(dot(w, v)), w, {ball})"),
            ("_least", "-", f"inf(dot(w, v), w, {ball})"),
        )
    ]


THEORY = Theory(
    _OPERATORS,
    (
        *_lemmas("sup", "<=", "maxof", "inf"),
        *_lemmas("inf", ">=", "minof", "sup"),
        *_support("ball", "norm", "norm"),
        *_support("diamond", "norm1", "norminf"),
        *_support("cube", "norminf", "norm1"),
    ),
    {"B C": "formula", "S": "set(T)", "y": "T", "v": "vector"},
)
