"""Section 3: what the Babel function says of coefficients. Proposition 3."""

from lemmacheck import Erratum, calc, every, have, step, suppose, use

from . import paper
from .babel import BABEL, at_most
from .errors import ERROR, SHAPE, SPARSE_CODES, error_range, greatest_bound, lower_bound
from .setting import whole

SHORT_ATOMS = Erratum(
    "invalid step",
    "Proposition 3 needs atoms of norm at least 1, and these may be shorter",
    cause="Proposition 3 is applied to atoms that may be shorter than 1",
    fix="suppose that the atoms have norm at least 1",
)


norms = paper.part(
    "proposition3",
    "norms",
    title="The l1 norm against the l2 norm",
    given=["a is sequence", "k in Z", "k >= 0"],
    claim="sum(abs(a[i]), i, 1, k) <= sqrt(k)*sqrt(sum(a[i]^2, i, 1, k))",
)

_OFF_DIAGONAL = "sum(abs(G[i, j]), j, 1, k) - abs(G[i, i])"
_EIGENVECTOR = [
    "v is sequence",
    "all(sum(G[i, j]*v[j], j, 1, k) == sigma*v[i], i, 1, k)",
    "exists(v[i] != 0, i, 1, k)",
]
_ROWS = [
    "all(G[i, i] >= rho^2, i, 1, k)",
    "all(sum(abs(G[i, j]), j, 1, k) - abs(G[i, i]) <= delta, i, 1, k)",
]
_IN_A_DISC = f"exists(abs(sigma - G[i, i]) <= {_OFF_DIAGONAL}, i, 1, k)"

eigenvalue = paper.part(
    "proposition3",
    "eigenvalue",
    title="The eigenvalues of a Gram matrix",
    given=["G is sequence", *_EIGENVECTOR, *_ROWS],
    ours=whole("k"),
    claim="sigma >= rho^2 - delta",
    proof=[
        use("classical.gershgorin", lambda_="sigma"),
        have("sigma >= rho^2 - delta", only=[_IN_A_DISC, *_ROWS]),
    ],
)

_ATOMS = "all(norm(d[i]) <= gamma, i, 1, k)"

correlations = paper.part(
    "proposition3",
    "correlations",
    title="The inner products of the signal with the atoms",
    given=["d is vector sequence", "x is vector", "norm(x) <= 1", _ATOMS, "gamma >= 0"],
    ours=whole("k"),
    claim="sqrt(sum(dot(d[i], x)^2, i, 1, k)) <= sqrt(k)*gamma",
    proof=[
        every(
            "1 <= j <= k",
            have("abs(dot(d[j], x)) <= gamma", since="norm(d[j]) <= gamma"),
            have("dot(d[j], x)^2 <= gamma^2"),
        ),
        have("sum(dot(d[i], x)^2, i, 1, k) <= k*gamma^2"),
        have(
            "sqrt(sum(dot(d[i], x)^2, i, 1, k)) <= sqrt(k)*gamma",
            only=["sum(dot(d[i], x)^2, i, 1, k) <= k*gamma^2", "gamma >= 0", *whole("k")],
        ),
    ],
)

_PAIRS = "sum(a[i]*sum(a[j]*G[i, j], j, 1, p), i, 1, p)"

_pair = paper.part(
    "proposition3",
    "pair",
    title="One term of the quadratic form",
    given=["h == g", "t == l implies x == y and d == g"],
    claim="ind(t == l)*(y^2*d) <= x*(y*g) + x^2*(ind(t != l and y != 0)*abs(g))/2"
    " + y^2*(ind(l != t and x != 0)*abs(h))/2",
)
_sums = paper.part(
    "proposition3",
    "sums",
    title="Summing a bound",
    given=[
        *("x is sequence", "y is sequence", "u is sequence", "v is sequence"),
        "all(x[j] <= c*y[j] + u[j]/2 + v[j]/2, j, 1, p)",
    ],
    claim="sum(x[j], j, 1, p) <= c*sum(y[j], j, 1, p) + sum(u[j], j, 1, p)/2"
    " + sum(v[j], j, 1, p)/2",
)

quadratic = paper.part(
    "proposition3",
    "quadratic",
    title="The quadratic form of a matrix whose diagonal dominates on the support",
    given=[
        *("a is sequence", "G is sequence", "forall i, j: G[i, j] == G[j, i]"),
        "all(G[i, i] >= rho^2, i, 1, p)",
        "all(a[i] != 0 implies sum(w[i, j], j, 1, p) <= delta, i, 1, p)",
    ],
    ours=whole("p"),
    where={
        "w[i, j]": "ind(j != i and a[j] != 0)*abs(G[i, j])",
        "Q": _PAIRS,
        "U": "sum(sum(a[i]^2*w[i, j], j, 1, p), i, 1, p)",
        "V": "sum(sum(a[j]^2*w[j, i], j, 1, p), i, 1, p)",
    },
    claim="(rho^2 - delta)*sum(a[i]^2, i, 1, p) <= Q",
    proof=[
        every(
            "1 <= l <= p",
            every(
                "1 <= t <= p", use(_pair, x="a[l]", y="a[t]", g="G[l, t]", h="G[t, l]", d="G[t, t]")
            ),
            use(
                _sums,
                {
                    "x[j]": "ind(j == l)*(a[j]^2*G[j, j])",
                    "y[j]": "a[j]*G[l, j]",
                    "u[j]": "a[l]^2*w[l, j]",
                    "v[j]": "a[j]^2*w[j, l]",
                },
                c="a[l]",
            ),
            calc(
                "rho^2*a[l]^2",
                step("<= a[l]^2*G[l, l]", only="G[l, l] >= rho^2"),
                step("== sum(ind(j == l)*(a[j]^2*G[j, j]), j, 1, p)", only=whole("p")),
                "<= a[l]*sum(a[j]*G[l, j], j, 1, p) + sum(a[l]^2*w[l, j], j, 1, p)/2"
                " + sum(a[j]^2*w[j, l], j, 1, p)/2",
            ),
        ),
        have("rho^2*sum(a[i]^2, i, 1, p) <= Q + U/2 + V/2"),
        have("V == U", only=whole("p")),
        every(
            "1 <= l <= p",
            calc(
                "sum(a[l]^2*w[l, j], j, 1, p)",
                step("== a[l]^2*sum(w[l, j], j, 1, p)", only=whole("p")),
                step(
                    "<= delta*a[l]^2",
                    only=["a[l] != 0 implies sum(w[l, j], j, 1, p) <= delta", *whole("p")],
                ),
            ),
        ),
        have("U <= delta*sum(a[i]^2, i, 1, p)"),
    ],
    note="It is Gershgorin's bound, without the eigenvalues.",
)

_few = paper.part(
    "proposition3",
    "few",
    title="The l1 norm of a short code with few entries",
    given=[
        "a is sequence",
        "sum(ind(a[i] != 0), i, 1, p) <= k",
        "c*sum(a[i]^2, i, 1, p) <= 1",
        "c > 0",
    ],
    ours=whole("p", "k"),
    where={"t": "sqrt(k/c)/k"},
    claim="sum(abs(a[i]), i, 1, p) <= sqrt(k/c)",
    proof=[
        have("t > 0"),
        every("1 <= j <= p", have("abs(a[j]) <= t/2*ind(a[j] != 0) + a[j]^2/(2*t)")),
        calc(
            "sum(abs(a[i]), i, 1, p)",
            "<= t/2*sum(ind(a[i] != 0), i, 1, p) + sum(a[i]^2, i, 1, p)/(2*t)",
            "<= t/2*k + 1/c/(2*t)",
            "== sqrt(k/c)",
        ),
    ],
)

_ATOMS_OF = ["D is matrix(n, p)", "all(norm(column(D, i)) >= rho, i, 1, p)", "rho > 0"]
_NEARLY_ORTHOGONAL = [*_ATOMS_OF, "mu(k - 1, D) <= delta", "delta < rho^2"]
_SIZES = [*SHAPE, *whole("k")]

_others = paper.part(
    "proposition3",
    "others",
    title="The other entries of a sparse code",
    given=[
        "a is sequence",
        "sum(ind(a[j] != 0), j, 1, p) <= k",
        "l in Z",
        "1 <= l <= p",
        "a[l] != 0",
    ],
    claim="sum(ind(j in those(i != l and a[i] != 0, i, range(1, p))), j, 1, p) <= k - 1",
    proof=[
        every(
            "1 <= t <= p",
            have(
                "ind(t in those(i != l and a[i] != 0, i, range(1, p)))"
                " <= ind(a[t] != 0) - ind(t == l)*1"
            ),
        ),
        use("babel.term", {"c[j]": 1}),
    ],
)

_short = paper.part(
    "proposition3",
    "short",
    title="A sparse code of a short vector is short",
    given=[*_NEARLY_ORTHOGONAL, "a is vector(p)", "norm0(a) <= k", "norm(D @ a) <= 1"],
    ours=_SIZES,
    where={
        **BABEL,
        "G[i, j]": "dot(column(D, i), column(D, j))",
        "rest(i)": "those(j != i and entry(a, j) != 0, j, range(1, p))",
        "Q": "sum(entry(a, i)*sum(entry(a, j)*G[i, j], j, 1, p), i, 1, p)",
    },
    claim="norm1(a) <= sqrt(k/(rho^2 - delta))",
    proof=[
        every(
            "1 <= l <= p",
            suppose(
                "entry(a, l) != 0",
                use(_others, {"a[j]": "entry(a, j)"}),
                have("rest(l) in others(k - 1, l)"),
                calc(
                    "sum(ind(j != l and entry(a, j) != 0)*abs(G[l, j]), j, 1, p)",
                    "<= overlap(D, l, rest(l))",
                    step("<= delta", by=use(at_most, W="rest(l)", k="k - 1")),
                ),
            ),
        ),
        every(
            "1 <= l <= p", have("G[l, l] >= rho^2", only=["norm(column(D, l)) >= rho", "rho > 0"])
        ),
        use(quadratic, {"a[i]": "entry(a, i)"}),
        calc(
            "Q",
            step("== norm(D @ a)^2", by="proposition26.square"),
            step("<= 1", only="norm(D @ a) <= 1"),
        ),
        use(_few, {"a[i]": "entry(a, i)"}, c="rho^2 - delta"),
    ],
)

_shrunk = paper.part(
    "proposition3",
    "shrunk",
    title="Shrinking a reconstruction into the unit ball does no harm",
    given=["v is vector", "s is vector", "norm(s) <= 1"],
    where={"t": "1/max(1, norm(v))"},
    claim="norm(t*v) <= 1 and norm(t*v - s) <= norm(v - s)",
    proof=[
        have("dot(v, s) <= norm(v)"),
        have("norm(t*v) <= 1"),
        have("norm(t*v - s)^2 <= norm(v - s)^2"),
    ],
)

_CODES = {
    **BABEL,
    **SPARSE_CODES,
    **ERROR,
    "B": "those(norm0(a) <= k and norm1(a) <= lambda, a, space(p))",
}
_ERROR = {"u(a)": "norm(D @ a - s)"}
_SIGNAL = ["s is vector(n)", "norm(s) <= 1"]

restricted = paper.part(
    "proposition3",
    "restricted",
    title="Only short codes are needed",
    given=[*_NEARLY_ORTHOGONAL, *_SIGNAL, "lambda >= sqrt(k/(rho^2 - delta))"],
    ours=_SIZES,
    where={**_CODES, "h_B": "inf(norm(D @ a - s), a, B)", "t(a)": "1/max(1, norm(D @ a))"},
    claim="finite(h(D, s)) and finite(h_B) and h(D, s) == h_B",
    proof=[
        have("0*ones(p) in A and 0*ones(p) in B"),
        use(error_range),
        use(error_range, A="B"),
        every("b in B", have("b in A"), use(lower_bound, _ERROR)),
        use(greatest_bound, _ERROR, A="B", c="h(D, s)"),
        every(
            "b in A",
            use(_shrunk, v="D @ b"),
            have("norm0(t(b)*b) <= norm0(b)"),
            use(_short, a="t(b)*b"),
            have("t(b)*b in B"),
            calc(
                "h_B",
                step("<= norm(D @ (t(b)*b) - s)", by=use(lower_bound, _ERROR, A="B", b="t(b)*b")),
                "<= norm(D @ b - s)",
            ),
        ),
        use(greatest_bound, _ERROR, c="h_B"),
    ],
)

proposition3 = paper.proposition(
    "3",
    given=[
        *("D is matrix(n, p)", "all(1 <= norm(column(D, i)) <= gamma, i, 1, p)", *_SIGNAL),
        "mu(k - 1, D) <= delta < 1",
    ],
    ours=[*_SIZES, "delta >= 0", "gamma >= 1"],
    where={**_CODES, "lambda": "gamma*k/(1 - delta)"},
    claim="finite(h(D, s)) and h(D, s) == inf(norm(D @ a - s), a, B)",
    proof=[
        have("lambda >= sqrt(k/(1^2 - delta))"),
        use(restricted, rho=1),
    ],
    note="The least error is reached, as far as an infimum can tell, among the codes of l1 norm at "
    "most `lambda`. Our proof goes by the quadratic form, where the paper's inverts the Gram "
    "matrix.",
)
paper.part(
    proposition3,
    "diagonal",
    title="The diagonal of the Gram matrix",
    given="d is vector",
    claim="dot(d, d) == norm(d)^2",
    proof=have(
        "dot(d, d) == norm(d)",
        corrected="dot(d, d) == norm(d)^2",
        erratum=Erratum("typo", "the diagonal of the Gram matrix holds the squared norms"),
    ),
)
paper.sharp(
    proposition3,
    given=[*_NEARLY_ORTHOGONAL, *_SIGNAL],
    ours=_SIZES,
    where={"lambda": "sqrt(k/(rho^2 - delta))"},
    proof=use(restricted),
    note="The atoms have norm at least `rho`.",
)
