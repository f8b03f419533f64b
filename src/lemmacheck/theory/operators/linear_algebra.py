"""Inverses, determinants, eigenvalues and the positive semidefinite order."""

from lemmacheck.theory.record import Lemma, Theory, lemma

_ONE = "identity(dim(A))"
_FORM = "dot(x, A @ x)"
_POWERS = "sum(matrix_power(A, i), i, 0, n)"
_SHIFTED, _SWAPPED = "A @ B + c*identity(m)", "B @ A + c*identity(n)"
_HALF = "inverse(matrix_root(A))"


def _closure(kind: str, cases: dict[str, tuple[str, str]]) -> list[Lemma]:
    return [
        lemma(f"{kind}_{name}", f"{guard} implies {kind}({made})", f"{kind}({made})")
        for name, (guard, made) in cases.items()
    ]


_ORDER = (
    lemma("pd_psd", "pd(A) implies psd(A) and invertible(A)", "pd(A)"),
    lemma("invertible_if_pd", "pd(A) implies invertible(A)", "invertible(A)"),
    lemma("psd_symmetric", "psd(A) implies symmetric(A)", "psd(A)", rewrites=True),
    lemma(
        "psd_form",
        f"psd(A) implies {_FORM} >= 0",
        _FORM,
        "psd(A); dot(x, B @ x)",
    ),
    lemma("psd_along", f"psd(A) implies {_FORM} >= 0", "psd(A); norm(x)", eager=False),
    lemma("pd_form", f"pd(A) implies (norm(x) > 0 implies {_FORM} > 0)", f"pd(A); {_FORM}"),
    *_closure(
        "psd",
        {
            "sum": ("psd(A) and psd(B)", "A + B"),
            "scaled": ("c >= 0 and psd(A)", "c*A"),
            "divided": ("c > 0 and psd(A)", "A/c"),
            "outer": ("true", "outer(x, x)"),
            "gram": ("true", "transpose(A) @ A"),
            "cogram": ("true", "A @ transpose(A)"),
            "congruent": ("psd(A)", "transpose(B) @ A @ B"),
            "cocongruent": ("psd(A)", "B @ A @ transpose(B)"),
            "identity": ("true", "identity(n)"),
            "zero": ("true", "zeros(n, n)"),
            "inverse": ("pd(A)", "inverse(A)"),
            "root": ("psd(A)", "matrix_root(A)"),
            "terms": ("all(psd(M(i)), i, m, n)", "sum(M(i), i, m, n)"),
            "mean": ("surely(psd(X)) and finite(E[X])", "E[X]"),
        },
    ),
    *_closure(
        "pd",
        {
            "sum": ("pd(A) and psd(B)", "A + B"),
            "scaled": ("c > 0 and pd(A)", "c*A"),
            "identity": ("true", "identity(n)"),
            "inverse": ("pd(A)", "inverse(A)"),
        },
    ),
    lemma("psd_above", "psd(B) and psd(A - B) implies psd(A)", "psd(A); psd(B)", eager=False),
    lemma(
        "inverse_order",
        "pd(B) and psd(A - B) implies pd(A) and psd(inverse(B) - inverse(A))",
        "inverse(A); inverse(B)",
        eager=False,
    ),
    lemma(
        "weighted_cauchy_schwarz",
        f"pd(A) implies abs(dot(x, y)) <= sqrt({_FORM})*sqrt(dot(y, inverse(A) @ y))",
        f"dot(y, inverse(A) @ y); {_FORM}",
    ),
    lemma(
        "form_cauchy_schwarz",
        f"psd(A) implies abs(dot(x, A @ y)) <= sqrt({_FORM})*sqrt(dot(y, A @ y))",
        f"dot(y, A @ y); {_FORM}",
        eager=False,
    ),
    lemma(
        "root_squared",
        "psd(A) implies matrix_root(A) @ matrix_root(A) == A and symmetric(matrix_root(A))",
        "matrix_root(A)",
        rewrites=True,
    ),
    lemma(
        "root_inverted",
        f"pd(A) implies pd(matrix_root(A)) and {_HALF} @ {_HALF} == inverse(A)"
        f" and {_HALF} @ A == matrix_root(A) and A @ {_HALF} == matrix_root(A)"
        f" and symmetric({_HALF})",
        _HALF,
        rewrites=True,
    ),
    lemma(
        "root_invertible", "pd(A) implies invertible(matrix_root(A))", "invertible(matrix_root(A))"
    ),
)
_INVERSES = (
    lemma(
        "inverse_cancels",
        f"invertible(A) implies inverse(A) @ A == {_ONE} and A @ inverse(A) == {_ONE}",
        "inverse(A)",
        rewrites=True,
    ),
    lemma(
        "inverse_symmetric",
        "invertible(A) and symmetric(A) implies symmetric(inverse(A))",
        "inverse(A)",
        rewrites=True,
    ),
    *(
        lemma(
            f"inverse_{name}",
            f"{guard} implies invertible({made}) and inverse({made}) == {value}",
            f"inverse({made})",
            f"invertible({made})",
            rewrites=True,
        )
        for name, guard, made, value in (
            ("twice", "invertible(A)", "inverse(A)", "A"),
            ("transposed", "invertible(A)", "transpose(A)", "transpose(inverse(A))"),
            ("product", "invertible(A) and invertible(B)", "A @ B", "inverse(B) @ inverse(A)"),
            ("scaled", "invertible(A) and c != 0", "c*A", "inverse(A)/c"),
            ("identity", "true", "identity(n)", "identity(n)"),
        )
    ),
    lemma(
        "inverse_unique",
        f"A @ B == {_ONE} implies invertible(A) and inverse(A) == B",
        "inverse(A) == B",
        rewrites=True,
    ),
    lemma(
        "sherman_morrison",
        "invertible(A) and 1 + dot(y, inverse(A) @ x) != 0 implies invertible(A + outer(x, y))"
        " and inverse(A + outer(x, y)) == inverse(A)"
        " - inverse(A) @ outer(x, y) @ inverse(A)/(1 + dot(y, inverse(A) @ x))",
        "inverse(A + outer(x, y)); inverse(A)",
        title="the Sherman-Morrison formula",
        rewrites=True,
    ),
    lemma(
        "power_step",
        "n in N and m == n + 1 implies matrix_power(A, m) == A @ matrix_power(A, n)"
        " and A @ matrix_power(A, n) == matrix_power(A, n) @ A",
        "matrix_power(A, m); matrix_power(A, n)",
    ),
    lemma(
        "power_peeled",
        "m in Z and m >= 1 implies matrix_power(A, m) == matrix_power(A, m - 1) @ A",
        "matrix_power(A, m); matrix_power(A, m - 1)",
        rewrites=True,
    ),
    lemma(
        "power_product",
        "m in N and n in N implies"
        " matrix_power(A, m) @ matrix_power(A, n) == matrix_power(A, m + n)",
        "matrix_power(A, m); matrix_power(A, n)",
        rewrites=True,
    ),
    lemma(
        "power_transposed",
        "n in N implies transpose(matrix_power(A, n)) == matrix_power(transpose(A), n)",
        "matrix_power(transpose(A), n); matrix_power(A, m)",
        rewrites=True,
    ),
    lemma(
        "geometric_matrices",
        f"n in Z and n >= -1 implies A @ {_POWERS} == {_POWERS} + matrix_power(A, n + 1) - {_ONE}"
        f" and {_POWERS} @ A == {_POWERS} + matrix_power(A, n + 1) - {_ONE}",
        _POWERS,
        rewrites=True,
    ),
    lemma(
        "push_through",
        f"invertible({_SHIFTED}) and invertible({_SWAPPED}) implies"
        f" inverse({_SHIFTED}) @ A == A @ inverse({_SWAPPED})",
        f"inverse({_SHIFTED}); inverse({_SWAPPED})",
        rewrites=True,
    ),
    lemma("power_none", f"matrix_power(A, 0) == {_ONE}", "matrix_power(A, 0)", rewrites=True),
)
_DETERMINANTS = (
    lemma("det_product", "det(A @ B) == det(A)*det(B)", "det(A @ B)"),
    lemma("det_transposed", "det(transpose(A)) == det(A)", "det(transpose(A))"),
    lemma("det_identity", "det(identity(n)) == 1", "det(identity(n))"),
    lemma("det_scaled", "det(c*A) == c^dim(A)*det(A)", "det(c*A)"),
    lemma("det_inverse", "invertible(A) implies det(inverse(A))*det(A) == 1", "det(inverse(A))"),
    lemma("det_invertible", "invertible(A) iff det(A) != 0", "invertible(A); det(A)"),
    lemma("det_psd", "psd(A) implies det(A) >= 0", "det(A)"),
    lemma("det_pd", "pd(A) implies det(A) > 0", "det(A)"),
    lemma(
        "det_rank_one",
        "invertible(A) implies det(A + outer(x, y)) == det(A)*(1 + dot(y, inverse(A) @ x))",
        "det(A + outer(x, y))",
        title="the matrix determinant lemma",
    ),
    lemma(
        "det_swapped",
        "det(identity(dim(A)) + A @ B) == det(identity(dim(B)) + B @ A)",
        "det(identity(n) + A @ B)",
    ),
    lemma("det_trace", "psd(A) implies det(A) <= (trace(A)/dim(A))^dim(A)", "det(A)", eager=False),
    lemma(
        "det_order", "psd(B) and psd(A - B) implies det(B) <= det(A)", "det(A); det(B)", eager=False
    ),
)
_EXTREMES = ("lambda_max(A)", "lambda_min(A)")
_EIGENVALUES = (
    lemma("trace_psd", "psd(A) implies trace(A) >= 0", "trace(A)", "psd(A); trace(B)"),
    lemma(
        "trace_product",
        "psd(B) and symmetric(A)"
        " implies lambda_min(A)*trace(B) <= trace(A @ B) <= lambda_max(A)*trace(B)",
        "trace(A @ B)",
        "lambda_max(A); trace(B)",
        eager=False,
    ),
    lemma(
        "rayleigh",
        f"symmetric(A) implies lambda_min(A)*norm(x)^2 <= {_FORM} <= lambda_max(A)*norm(x)^2",
        *(f"{extreme}; {other}" for extreme in _EXTREMES for other in (_FORM, "norm(x)")),
    ),
    lemma(
        "eigenvalue_range",
        "symmetric(A) implies dim(A)*lambda_min(A) <= trace(A) <= dim(A)*lambda_max(A)"
        " and opnorm(A) == max(lambda_max(A), -lambda_min(A))",
        *_EXTREMES,
        eager=False,
    ),
    lemma(
        "eigenvalue_psd",
        "psd(A) implies 0 <= lambda_min(A) <= lambda_max(A) <= trace(A)",
        *_EXTREMES,
    ),
    lemma("eigenvalue_pd", "pd(A) implies 0 < lambda_min(A) <= lambda_max(A)", *_EXTREMES),
    lemma(
        "psd_if_eigenvalue",
        "symmetric(A) and lambda_min(A) >= 0 implies psd(A)",
        "psd(A); lambda_min(B)",
        "psd(A); lambda_max(B)",
        eager=False,
    ),
    lemma(
        "weyl",
        "symmetric(A) and symmetric(B) implies lambda_max(A + B) <= lambda_max(A) + lambda_max(B)"
        " and lambda_max(A + B) >= lambda_max(A) + lambda_min(B)"
        " and lambda_min(A + B) >= lambda_min(A) + lambda_min(B)"
        " and lambda_min(A + B) <= lambda_min(A) + lambda_max(B)",
        "lambda_max(A + B)",
        "lambda_min(A + B)",
        title="Weyl's inequality",
    ),
    lemma(
        "eigenvalue_scaled",
        "symmetric(A) implies (c >= 0 implies lambda_max(c*A) == c*lambda_max(A)"
        " and lambda_min(c*A) == c*lambda_min(A))",
        "lambda_max(c*A)",
        "lambda_min(c*A)",
    ),
    lemma(
        "eigenvalue_negated",
        "symmetric(A) implies lambda_max(-A) == -lambda_min(A)"
        " and lambda_min(-A) == -lambda_max(A)",
        "lambda_max(-A)",
        "lambda_min(-A)",
    ),
    lemma(
        "eigenvalue_identity",
        "lambda_max(identity(n)) == 1 and lambda_min(identity(n)) == 1",
        "lambda_max(identity(n))",
        "lambda_min(identity(n))",
    ),
    lemma(
        "eigenvalue_inverse",
        "pd(A) implies lambda_max(inverse(A))*lambda_min(A) == 1"
        " and lambda_min(inverse(A))*lambda_max(A) == 1",
        *(f"inverse(A); {extreme}" for extreme in _EXTREMES),
    ),
    lemma(
        "eigenvalue_order",
        "symmetric(B) and psd(A - B)"
        " implies lambda_max(B) <= lambda_max(A) and lambda_min(B) <= lambda_min(A)",
        *(f"psd(A - B); {e}" for e in (*_EXTREMES, "lambda_max(B)", "lambda_min(B)")),
    ),
)
THEORY = Theory(
    (),
    (*_ORDER, *_INVERSES, *_DETERMINANTS, *_EIGENVALUES),
    {"A B": "matrix", "x y": "vector", "X": "random matrix", "M": "formula"},
)
