"""Every operator that a model gives a meaning to. Any other is shut out."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

from lemmacheck.kernel.models import conditioning, functions, gaussian, properties, sets
from lemmacheck.kernel.models.aggregates import over_span
from lemmacheck.kernel.models.folding import FOLDED, fold
from lemmacheck.kernel.models.matrices import CLOSED_FORMS, covers
from lemmacheck.kernel.models.model import OBJECTS
from lemmacheck.kernel.models.spans import Span
from lemmacheck.kernel.models.unfolding import Scope, Unfolder
from lemmacheck.kernel.proof import RejectedError, require
from lemmacheck.terms.declarations import NUMBER, Sorts, sort_declared
from lemmacheck.terms.inference import SortError
from lemmacheck.terms.kinds import FIELD, Kind
from lemmacheck.terms.parser import pattern
from lemmacheck.terms.patterns import arguments_of, case_of, filled
from lemmacheck.terms.tree import (
    FALSE,
    INFINITY,
    RANGED,
    TRUE,
    ZERO,
    Term,
    bind,
    call,
    conjuncts,
    operators_in,
    subterms,
)
from lemmacheck.theory.table import OPERATORS

_MEANINGS: dict[str, Callable[[Unfolder, Term, Scope], Term]] = {
    **functions.MEANINGS,
    **properties.MEANINGS,
    **sets.MEANINGS,
    **conditioning.MEANINGS,
    "gaussian": gaussian.is_gaussian,
}
_CORE = {"oo", "index", "declare", "E", "P", "Var", "psi2norm", "surely", "finite", "norm", "dot"}
_KNOWN = {*FOLDED, *RANGED, *_CORE, "forall", "forall_real", *_MEANINGS, *CLOSED_FORMS}
_KNOWN |= {"series", "limit"}
_LINEAR = ("number", "vector", "matrix")
_TAKE_FIELDS: tuple[str, ...] = (
    "sigma",
    "given",
    "measurable",
    "independent",
    "entropy",
    "eq",
    "ne",
    "index",
)
_TAKE_FIELDS += ("mutually_independent",)


@cache
def _has_meaning(op: str) -> bool:
    means = OPERATORS[op].means if op in OPERATORS else ""
    return op in _KNOWN or (
        bool(means) and all(_has_meaning(t.op) for t in subterms(pattern(means)))
    )


def _has_values(kind: Kind) -> bool:
    if kind.name == "function":
        return all(part.name in (*_LINEAR, "point", "label") for part in kind.parts)
    return all(part != FIELD and _has_values(part) for part in kind.parts)


def is_interpreted(*formulas: Term) -> bool:
    ops = frozenset[str]().union(*map(operators_in, formulas))
    declared = (part for part in conjuncts(*formulas) if part.op == "declare")
    return all(map(_has_meaning, ops)) and all(_has_values(sort_declared(d).kind) for d in declared)


def is_field(term: Term, sorts: Sorts) -> bool:
    head = term.args[0] if term.op == "index" else term
    return term.op == "sigma" or (head.op == "var" and sorts.get(head.name, NUMBER).kind == FIELD)


class Interpreter(Unfolder):
    def _unfold(self, term: Term, scope: Scope) -> Term:
        try:
            value = self._interpret(term, scope)
            # An empty sum has lost its shape.
            if value is ZERO and term.op in ("sum", "sum_over", "integral"):
                return self.zero(self.kinds(scope).of(term), scope)
            return value
        except SortError as error:
            raise RejectedError(error.cause) from None

    def _interpret(self, term: Term, scope: Scope) -> Term:
        op, args = term.op, term.args
        if op in FOLDED and op not in ("eq", "ne"):
            return super()._unfold(term, scope)
        if any(is_field(arg, self.sorts) for arg in args):
            require(not set(scope.bound) & set(self.sorts), "a bound name hides a declared one")
            require(op in _TAKE_FIELDS or op not in _KNOWN, "a field stands for no value")
            if op in ("eq", "ne"):
                both = call("and", call("measurable", *args), call("measurable", *args[::-1]))
                return self.value(both if op == "eq" else call("not", both), scope)
        if op in ("eq", "ne"):
            left, right = (self.value(arg, scope) for arg in args)
            if left.op in OBJECTS:
                same = sets.equal(self, left, right, scope)
                return same if op == "eq" else fold("not", same)
        if op in ("E", "P", "Var") and self.is_continuous(term):
            if op == "Var":
                return self.value(call("E", args[0] ** 2) - call("E", args[0]) ** 2, scope)
            return gaussian.mean(self, call("ind", *args) if op == "P" else args[0], scope)
        if op == "finite":
            return self._finite(args[0], scope)
        if op == "forall_real" and _is_about_functions(term):
            return self.every(bind("every", term.name, args[0], call("reals")), scope)
        if meaning := self._in_other_words(term):
            return self.value(meaning, scope)
        if op in CLOSED_FORMS:
            return self.settled(CLOSED_FORMS[op](*(self.value(a, scope) for a in args)), scope)
        if op in ("every", "series", "limit"):
            return getattr(self, op)(term, scope)  # type: ignore[no-any-return]
        return _MEANINGS[op](self, term, scope) if op in _MEANINGS else super()._unfold(term, scope)

    def _in_other_words(self, term: Term) -> Term | None:
        if (record := OPERATORS.get(term.op)) is None:
            return None
        with suppress(ValueError):
            if term.op not in _KNOWN and record.means:
                return filled(pattern(record.means), arguments_of(term), self.random)
            # A quantifier keeps its name, which the model's instance goes by.
            kept = term.op in ("every", "some") and term.args[1].op not in _COUNTABLE
            if not kept and (case := case_of(term)):
                return filled(*case, self.random)
        return None

    def every(self, term: Term, scope: Scope) -> Term:
        return sets.every(self, term, scope)

    def series(self, term: Term, scope: Scope) -> Term:
        whole = scope.span(term.name, True, self.value(term.args[1], scope), None)
        parts = []
        for part, value in self.pieces(term, whole, scope):
            if isinstance(part, Span) and part.low and part.high:
                value = over_span("sum", value, part.name, part.low, part.high)
            elif isinstance(part, Span) and part.low and value is not ZERO:
                value = bind("series", part.name, value, part.low)
            parts.append(value)
        return fold("add", *parts)

    def summable(self, series: Term, scope: Scope) -> Term:
        ends = [part for part in (series, *series.args) if part.op == "series"]
        require(not series.free, "a series depends on a bound name")
        return fold("and", *(self.settle(call("finite", end), scope) for end in ends))

    def limit(self, term: Term, scope: Scope) -> Term:
        require(term.args[1] not in (INFINITY, -INFINITY), "a limit at infinity")
        return functions.near(self, term, scope)[0]

    def _finite(self, term: Term, scope: Scope) -> Term:
        match term.op:
            case "E" | "Var" | "psi2norm" | "entropy" if self.is_continuous(term):
                require(term.op in ("E", "Var"), "a Gaussian has no finite law")
                body = term.args[0] if term.op == "E" else term.args[0] ** 2
                return gaussian.has_mean(self, body, scope)
            case "E" | "Var" | "psi2norm" | "entropy":
                return TRUE
            case "integral":
                return self.converges(term, scope)
            case "series":
                return self.summable(self.value(term, scope), scope)
            case "sup" | "inf":
                return sets.extreme(self, term, scope)[0]
            case "kl":
                return self.settled(covers(*(self.value(a, scope) for a in term.args)), scope)
            case "derivative" | "limit":
                require(term.args[1] not in (INFINITY, -INFINITY), "a limit at infinity")
                return self.between(functions.near(self, term, scope)[2], TRUE)
        require(self.kinds(scope).of(term).name == "set", "it cannot be told whether this exists")
        return self.between(FALSE, TRUE) if sets.listing(self, term, scope) is None else TRUE


_COUNTABLE = ("range", "integers", "image")


def _is_about_functions(forall: Term) -> bool:
    """Cutting the line into pieces is for events and entries."""
    ops = {part.op for part in subterms(forall) if forall.name in part.free}
    return "apply" in ops and ops.isdisjoint(("P", "index", "integral"))
