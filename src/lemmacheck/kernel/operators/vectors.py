"""Inner products. Bilinearity is part of the normal form; here is their positivity."""

from lemmacheck.kernel.operators.algebra import Algebra, written
from lemmacheck.kernel.operators.law import Statement, law, new_name
from lemmacheck.kernel.operators.linear import Combination, combined
from lemmacheck.kernel.proof import require
from lemmacheck.terms.tree import Term, bind, call, total


@law("Use Cauchy-Schwarz for {0} and {1}.")
def cauchy_schwarz(algebra: Algebra, left: Term, right: Term) -> Statement:
    inner, sizes = call("dot", left, right), call("norm", left) * call("norm", right)
    return [], call("and", call("le", inner, sizes), call("le", -inner, sizes))


@law("Use the triangle inequality for {0}.")
def triangle(algebra: Algebra, vector: Term, parts: Combination) -> Statement:
    sizes = total(call("abs", weight) * call("norm", part) for weight, part in parts)
    return [call("eq", vector, combined(parts))], call("le", call("norm", vector), sizes)


@law("Show that {0} is not negative, one coordinate at a time.")
def coordinatewise(algebra: Algebra, form: Term) -> Statement:
    """A quadratic form in vectors is its sum over the coordinates of an orthonormal basis."""
    names: dict[Term, Term] = {}

    def coordinate(vector: Term) -> Term:
        if vector not in names:
            names[vector] = new_name(algebra, "z", form, *names.values())
        return names[vector]

    parts = []
    for monomial, weight in algebra.polynomial(form).items():
        inner = [f for f in monomial if (f[0].op, f[1]) in (("dot", 1), ("norm", 2))]
        require(inner, "a term has no inner product in it")
        # Any further inner products in the term belong to its coefficient.
        rest = written({tuple(f for f in monomial if f is not inner[0]): weight})
        vectors = inner[0][0].args
        parts.append(rest * coordinate(vectors[0]) * coordinate(vectors[-1]))
    needed = call("ge", total(parts), 0)
    for name in names.values():
        needed = bind("forall_real", name.name, needed)
    return [needed], call("ge", form, 0)
