"""Calls Arb's integrator, through which no Python exception may pass."""

from collections.abc import Callable

from flint import acb, arb, ctx

from lemmacheck.kernel.balls import Ball

_MAX_EVALUATIONS = 6000


def quadrature(integrand: Callable[[Ball, bool], Ball], low: Ball, high: Ball) -> Ball:
    """Arb would go on with a stale value after an exception, so that is raised afterwards."""
    raised: list[BaseException] = []

    def guarded(point: Ball, analytic: bool) -> Ball:
        try:
            return acb(0) if raised else integrand(point, analytic)
        except BaseException as exception:
            raised.append(exception)
            return acb(0)

    goal = arb(2) ** (-ctx.prec // 2)
    options = {"rel_tol": goal, "abs_tol": goal, "eval_limit": _MAX_EVALUATIONS, "use_heap": True}
    area = acb.integral(guarded, low, high, **options)
    if raised:
        raise raised[0]
    return area.real
