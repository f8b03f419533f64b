"""The rigorous truth and value of what has no names left in it. None means: cannot tell."""

from functools import lru_cache

from flint import ctx

from lemmacheck.kernel.balls import as_fraction, ball
from lemmacheck.kernel.identities import TRIGONOMETRY, simplifies_to_zero
from lemmacheck.kernel.normal import Context, closed_sign
from lemmacheck.kernel.proof import Goal, RejectedError, require, rule
from lemmacheck.kernel.signs import ANY, NULL, OF_RELATION, Sign
from lemmacheck.syntax.printer import show
from lemmacheck.terms.definedness import conditions
from lemmacheck.terms.rational import bit_size, rational
from lemmacheck.terms.tree import RELATIONS, Term, call, number, subterms

_RISING_PRECISION = (96, 2048, 16_384)


def _normalised(term: Term) -> tuple[Term, Sign]:
    try:
        with ctx.workprec(512):
            context = Context.of((), term)
            value = context.value(term)
            return value.term, context.signs.of(value)
    except RejectedError:
        return term, ANY


def exact_form(term: Term) -> Term:
    """The same value, with the ties inside it (`floor(log(8)/log(2))`) worked out exactly."""
    return _normalised(term)[0]


@lru_cache(maxsize=4096)
def _sign(term: Term) -> Sign:
    sign = closed_sign(term)
    if len(sign) > 1:
        # The normal form's signs reach towers that are too tall for a ball.
        form, sign_of_form = _normalised(term)
        sign &= sign_of_form
    if len(sign) > 1:
        sign &= closed_sign(form, _RISING_PRECISION)
    if len(sign) > 1:
        sign &= closed_sign(term, _RISING_PRECISION[1:2])
    if len(sign) > 1 and _may_be_identity(term) and simplifies_to_zero(term):
        return NULL
    return sign


def _may_be_identity(term: Term) -> bool:
    """A wide ball means an enormous angle, on which sympy would never finish."""
    if term.size >= 60 or not any(part.op in TRIGONOMETRY for part in subterms(term)):
        return False
    with ctx.workprec(2048):
        value = ball(term)
    return not (value.is_finite() and value.rad() > 1e-100)


def truth(formula: Term) -> bool | None:
    """Of a closed scalar formula that is defined."""
    op, args = formula.op, formula.args
    if op in RELATIONS:
        sign = NULL if args[0] is args[1] else _sign(args[0] - args[1])
        return True if sign <= OF_RELATION[op] else False if not sign & OF_RELATION[op] else None
    if op == "integer":
        exact = rational(args[0])
        if exact is not None:
            return exact.denominator == 1
        return args[0].op in ("floor", "ceil") or truth(call("eq", args[0], call("floor", args[0])))
    if op == "implies":
        return truth(call("or", call("not", args[0]), args[1]))
    if op in ("and", "or"):
        answer: bool | None = op == "and"
        for arg in args:
            value = truth(arg)
            if value is (op == "or"):
                return value
            answer = None if value is None else answer
        return answer
    values = [truth(arg) for arg in args]
    answers = {"true": True, "false": False, "not": values == [False], "iff": len(set(values)) == 1}
    return None if None in values else answers[op]


def failed_condition(term: Term) -> tuple[Term, bool | None] | None:
    """The first condition of being defined that is not seen to hold, and its truth."""
    return next(((c, held) for c in conditions(term) if not (held := truth(c))), None)


def is_defined(term: Term) -> bool | None:
    failure = failed_condition(term)
    return True if failure is None else failure[1]


def value_text(term: Term, digits: int = 12) -> str:
    """A short rational exactly; anything else as digits that are all right."""
    for form in (exact_form(term), term):
        exact = rational(form)
        if exact is not None and bit_size(exact) <= 4 * digits:
            return show(number(exact))
        for precision in _RISING_PRECISION[:2]:
            with ctx.workprec(precision + 4 * digits):
                value = ball(form)
                if value.is_finite() and value.rel_accuracy_bits() > 4 * digits:
                    if as_fraction(value) is None and not abs(abs(value).log()) < 1e30:
                        break
                    return str(value.str(digits, radius=False))
    return show(term)


@rule("Evaluate both sides, exactly or in ball arithmetic.", trusts=("arb", "flint"))
def evaluate(goal: Goal) -> list[Goal]:
    require(not goal.claim.free, "the claim has names in it")
    require(is_defined(goal.claim) and truth(goal.claim), "evaluation does not show it")
    return []
