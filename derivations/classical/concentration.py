"""Tail bounds for sums of independent variables."""

from . import paper

_SAMPLE = ["X is independent sequence", "m in Z", "m >= 1"]

paper.theorem(
    "hoeffding",
    title="Hoeffding's inequality",
    cited="Hoeffding, Probability inequalities for sums of bounded random variables (1963)",
    given=[
        *_SAMPLE,
        "a < b",
        "all(a <= X[i] <= b, i, 1, m)",
        "sum(E[X[i]], i, 1, m)/m == mu",
        "t >= 0",
    ],
    claim="P[sum(X[i], i, 1, m)/m - mu >= t] <= exp(-2*m*t^2/(b - a)^2)",
)

paper.theorem(
    "bernstein",
    title="Bernstein's inequality",
    cited="Bernstein's inequality for bounded variables",
    given=[
        *_SAMPLE,
        "c > 0",
        "all(abs(X[i]) <= c, i, 1, m)",
        "all(E[X[i]] == 0, i, 1, m)",
        "sum(Var[X[i]], i, 1, m)/m <= v",
        "epsilon > 0",
    ],
    claim="P[sum(X[i], i, 1, m)/m > epsilon] <= exp(-m*epsilon^2/(2*v + 2*c*epsilon/3))",
)
