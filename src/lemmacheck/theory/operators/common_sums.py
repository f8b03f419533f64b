"""The sums and products that analyses meet most often. The rules reach them too, but slowly."""

from lemmacheck.theory.record import Lemma, Theory, lemma

_PRODUCT, _MEAN = "prod(B(i), i, m, n)", "(sum(B(i), i, m, n)/(n - m + 1))"


def _from_one(name: str, says: str, *bodies: str) -> list[Lemma]:
    """`~` is the sum, with its terms spelt in each of these ways."""
    sums = (f"sum({body}, i, 1, n)" for body in bodies)
    return [
        lemma(f"{name}_{way}", f"n in Z and n >= 1 implies {says.replace('~', whole)}", whole)
        for way, whole in enumerate(sums, start=1)
    ]


THEORY = Theory(
    (),
    (
        *_from_one("harmonic", "log(n + 1) <= ~ <= 1 + log(n)", "1/i"),
        *_from_one(
            "inverse_roots", "2*sqrt(n + 1) - 2 <= ~ <= 2*sqrt(n) - 1", "1/sqrt(i)", "i^(-1/2)"
        ),
        *_from_one("inverse_square_sum", "1 <= ~ <= 2 - 1/n", "1/i^2"),
        *_from_one("roots", "2*n*sqrt(n)/3 <= ~ <= n*sqrt(n)", "sqrt(i)"),
        lemma(
            "product_telescopes",
            "m in Z and n in Z and m <= n + 1 and C(m - 1) == 1"
            " and all(C(i) == C(i - 1)*B(i), i, m, n) implies prod(B(i), i, m, n) == C(n)",
        ),
        lemma(
            "product_below_mean",
            "m in Z and n in Z and m <= n and all(B(i) >= 0, i, m, n) implies"
            f" 0 <= {_PRODUCT} <= {_MEAN}^(n - m + 1) and {_PRODUCT}^(1/(n - m + 1)) <= {_MEAN}",
            f"{_PRODUCT}; sum(B(i), i, m, n)",
            title="the inequality of the arithmetic and geometric means",
        ),
        *(
            lemma(
                f"square_of_sum_{side}",
                "m in Z and n in Z implies"
                f" sum(B(i), i, m, n)^2 == sum(B(i)^2, i, m, n) + 2*{pairs}",
                pairs,
            )
            for side, limits in {"above": "i + 1, n", "below": "m, i - 1"}.items()
            for pairs in [f"sum(sum(B(i)*B(j), j, {limits}), i, m, n)"]
        ),
        lemma(
            "soft_maximum",
            "m in Z and n in Z and m <= n implies maxof(B(i), i, m, n)"
            " <= log(sum(exp(B(i)), i, m, n)) <= maxof(B(i), i, m, n) + log(n - m + 1)",
            "sum(exp(B(i)), i, m, n); maxof(B(i), i, m, n)",
        ),
    ),
    {"B C": "formula"},
)
