"""The named tail and moment inequalities that the rules do not reach by themselves.

Each tail is an upper one, of a sum that is at least `s`. Its mean is at most `m`, and `v` bounds
its spread.
"""

from lemmacheck.theory.record import Lemma, Operator, Theory, lemma

_TAIL = "P[sum(B(i), i, a, b) >= s]"
_APART = "mutually_independent(B(i), i, range(a, b))"
_DIFFERENCES = (
    "all(all(forall real r: abs(f(x + r*basis(i, n)) - f(x)) <= c, i, 1, n), x, space(n))"
)


def _massart(name: str, times: str) -> Lemma:
    fit = f"E[sup({times}sum(B(i)*entry(x, i), i, 1, n), x, S)]"
    return lemma(
        name,
        "mutually_independent(B(i), i, range(1, n)) and all(rademacher(B(i)), i, 1, n)"
        " and finite(S) and nonempty(S) and all(dim(x) == n and norm(x) <= r, x, S)"
        f" and {times}1 >= 0 implies finite({fit}) and {fit} <= {times}r*sqrt(2*log(card(S)))",
        f"{fit}; all(norm(x) <= r, x, S)",
        title="Massart's lemma",
        cited="Massart, 2000",
    )


THEORY = Theory(
    (
        Operator(
            "mutually_independent",
            "mutually_independent(B(x), x, S)",
            "U, set(T) -> truth",
            "true",
            outcomes="all",
        ),
    ),
    (
        lemma(
            "hoeffding_moment",
            "surely(a <= X <= b) implies finite(E[X]) and finite(E[exp(t*X)])"
            " and E[exp(t*X)] <= exp(t*E[X] + t^2*(b - a)^2/8)",
            title="Hoeffding's lemma",
            cited="Hoeffding, 1963",
        ),
        lemma(
            "hoeffding",
            f"{_APART} and all(surely(L(i) <= B(i) <= H(i)), i, a, b)"
            " and sum(E[B(i)], i, a, b) <= m and sum((H(i) - L(i))^2, i, a, b) <= v"
            f" implies (v > 0 and s >= m implies {_TAIL} <= exp(-2*(s - m)^2/v))",
            title="Hoeffding's inequality",
            cited="Hoeffding, 1963",
        ),
        lemma(
            "bernstein",
            f"{_APART} and all(surely(L(i) <= B(i) <= H(i)), i, a, b)"
            " and all(E[B(i)] - c <= L(i) and H(i) <= E[B(i)] + c, i, a, b)"
            " and sum(E[B(i)], i, a, b) <= m implies (s > m and c > 0 implies"
            f" {_TAIL} <= exp(-(s - m)^2/(2*sum(Var[B(i)], i, a, b) + 2*c*(s - m)/3)))",
            title="Bernstein's inequality",
            cited="Bernstein, 1924",
        ),
        lemma(
            "azuma",
            "all(measurable(B(i), F(i)) and measurable(F(i - 1), F(i)), i, a, b)"
            " and all(surely(abs(B(i)) <= H(i)), i, a, b)"
            " and all(surely(given(B(i), F(i - 1)) <= 0), i, a, b) and sum(H(i)^2, i, a, b) <= v"
            f" implies (v > 0 and s >= 0 implies {_TAIL} <= exp(-s^2/(2*v)))",
            title="Azuma's inequality",
            cited="Azuma, 1967",
        ),
        lemma(
            "mcdiarmid",
            "mutually_independent(entry(W, i), i, range(1, n))"
            f" and {_DIFFERENCES}"
            " implies (t >= 0 and c > 0 implies P[f(W) - E[f(W)] >= t] <= exp(-2*t^2/(n*c^2))"
            " and P[E[f(W)] - f(W) >= t] <= exp(-2*t^2/(n*c^2)))",
            *(f"P[{event} >= t]; {_DIFFERENCES}" for event in ("f(W) - E[f(W)]", "E[f(W)] - f(W)")),
            title="McDiarmid's inequality",
            cited="McDiarmid, 1989",
        ),
        _massart("massart", ""),
        _massart("massart_scaled", "c*"),
        lemma(
            "variances_add",
            "mutually_independent(B(i), i, range(a, b)) and all(finite(E[B(i)]), i, a, b)"
            " and all(finite(E[norm(B(i))^2]), i, a, b) and all(E[B(i)] == 0*E[B(i)], i, a, b)"
            " implies finite(E[norm(sum(B(i), i, a, b))^2])"
            " and E[norm(sum(B(i), i, a, b))^2] == sum(E[norm(B(i))^2], i, a, b)",
            "E[norm(sum(B(i), i, a, b))^2]",
            rewrites=True,
        ),
        lemma(
            "holder_of_means",
            "p > 1 and q > 1 and 1/p + 1/q == 1 and finite(E[abs(X)^p]) and finite(E[abs(Y)^q])"
            " implies finite(E[abs(X*Y)]) and finite(E[X*Y]) and abs(E[X*Y]) <= E[abs(X*Y)]"
            " and E[abs(X*Y)] <= E[abs(X)^p]^(1/p)*E[abs(Y)^q]^(1/q)",
            "E[abs(X)^p]; E[abs(Y)^q]",
            title="Hölder's inequality",
        ),
        lemma(
            "cantelli",
            "finite(Var[X]) implies (t > 0 implies P[X - E[X] >= t] <= Var[X]/(Var[X] + t^2))",
            "P[X - E[X] >= t]; Var[X]",
            title="Cantelli's inequality",
        ),
        lemma(
            "paley_zygmund",
            "surely(X >= 0) and finite(E[X^2]) and finite(E[X])"
            " implies (0 <= t <= 1 implies P[X > t*E[X]]*E[X^2] >= (1 - t)^2*E[X]^2)",
            "P[X > t*E[X]]",
            "P[X >= t*E[X]]",
            title="the Paley-Zygmund inequality",
        ),
        *(
            lemma(
                f"tail_sum_{way}",
                f"surely(X in Z and X >= 0) and finite(E[X]) implies finite({tails})"
                f" and {tails} == E[X]",
                tails,
                title="the tail sum formula",
            )
            for way, tails in enumerate(("series(P[X > k], k, 0)", "series(P[X >= k], k, 1)"), 1)
        ),
        lemma(
            "elliptical_potential",
            "a in Z and b in Z and a <= b + 1 and pd(V(a))"
            " and all(V(i + 1) == V(i) + outer(x(i), x(i)), i, a, b)"
            " implies pd(V(b + 1)) and sum(min(1, dot(x(i), inverse(V(i)) @ x(i))), i, a, b)"
            " <= 2*(log(det(V(b + 1))) - log(det(V(a))))",
            "sum(min(1, dot(x(i), inverse(V(i)) @ x(i))), i, a, b)",
            "sum(min(1, sqrt(dot(x(i), inverse(V(i)) @ x(i)))^2), i, a, b)",
            title="the elliptical potential lemma",
        ),
    ),
    {
        "X Y": "random",
        "W": "random vector",
        "S": "set(vector)",
        "f": "function(vector)",
        "B F": "random formula",
        "L H V x": "formula",
    },
)
