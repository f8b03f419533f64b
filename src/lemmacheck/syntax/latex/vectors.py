"""Works out which names are vectors, from the norms and inner products that they stand in."""

from collections.abc import Sequence

from lemmacheck.syntax.latex.scope import OPAQUE, Scope, operators
from lemmacheck.terms.tree import BINDERS, ZERO, Term, call, free_names, product

_LINEAR = ("neg", "div", "sum", "integral", "E")
_ROUNDS = 20


def _key(term: Term) -> str | None:
    if term.op == "index":
        return term.args[0].name
    return term.name if term.op == "var" or term.op in OPAQUE else None


class VectorInference:
    """A kind is True for a vector, False for a number, and None where nothing shows which."""

    def __init__(self, scope: Scope, terms: Sequence[Term]) -> None:
        self.scope = scope
        self.vectors = {name for name, sort in scope.sorts.items() if sort.vector}
        self.declared = {*scope.numbers, *scope.sorts} - self.vectors
        self.numbers = self.declared | {t.name for t in operators(*terms) if t.op in BINDERS}
        self.needed = not self.vectors.isdisjoint(free_names(*terms)) or any(
            term.op in ("norm", "dot") for term in operators(*terms)
        )
        for _ in range(_ROUNDS if self.needed else 0):
            known = len(self.vectors) + len(self.numbers)
            for term in terms:
                self._visit(term, None)
            if known == len(self.vectors) + len(self.numbers):
                break

    def _kind(self, term: Term) -> bool | None:
        key = _key(term)
        if key is not None:
            if key in self.vectors or term.op == "opaque_vector":
                return True
            return False if key in self.numbers else None
        if term.op in _LINEAR:
            return self._kind(term.args[0])
        if term.op == "pow" and term.args[1].free and _key(term.args[0]):
            # x^k may be the k-th iterate.
            return self._kind(term.args[0])
        if term.op not in ("add", "mul"):
            return False
        kinds = {self._kind(arg) for arg in term.args}
        if True in kinds:
            return True
        return False if kinds == {False} or (term.op == "add" and False in kinds) else None

    def _wanted(self, term: Term, want: bool | None) -> list[bool | None]:
        """The kind of each argument, given that of the whole."""
        op, count = term.op, len(term.args)
        if op in ("norm", "dot"):
            return [True] * count
        if op in OPAQUE or op in ("index", "declare", "finite"):
            return [None] * count
        if op in ("eq", "ne"):
            kinds = {self._kind(arg) for arg in term.args}
            return [True if True in kinds else False if False in kinds else None] * count
        want = self._kind(term) if want is None else want
        if op in _LINEAR or (op == "pow" and term.args[1].free and _key(term.args[0])):
            return [want] + [False] * (count - 1)
        if op == "add" or (op == "mul" and not want):
            return [want] * count
        if op != "mul":
            return [False] * count
        factors = [self._kind(arg) for arg in term.args]
        sole = True not in factors and factors.count(None) == 1
        return [True if sole and kind is None else kind for kind in factors]

    def _visit(self, term: Term, want: bool | None) -> None:
        key = _key(term)
        if key is not None and want is not None:
            (self.vectors if want and key not in self.declared else self.numbers).add(key)
        for arg, kind in zip(term.args, self._wanted(term, want), strict=True):
            self._visit(arg, kind)

    def rewritten(self, term: Term, want: bool | None = None) -> Term:
        """In a document, a vector times a name that may be a matrix is opaque."""
        if not self.needed or not term.args:
            return self._marked(term)
        wanted = self._wanted(term, want)
        args = [self.rewritten(arg, kind) for arg, kind in zip(term.args, wanted, strict=True)]
        if term.op in ("eq", "ne") and wanted[0] and ZERO in args:
            return term.with_args(arg if arg is ZERO else call("norm", arg) for arg in args)
        vector = want or self._kind(term)
        if self.scope.document and vector and term.op == "pow" and wanted[0]:
            return Term("opaque_vector", args, ".^.")
        if self.scope.document and vector and term.op == "mul":
            others = [arg for arg, kind in zip(args, wanted, strict=True) if kind is not False]
            if len(others) > 1:
                scalars = [arg for arg, kind in zip(args, wanted, strict=True) if kind is False]
                label = " ".join("." * len(others))
                return product([*scalars, Term("opaque_vector", others, label)])
        return self._marked(term.with_args(args))

    def _marked(self, term: Term) -> Term:
        vector = term.op == "opaque" and term.name in self.vectors
        return Term("opaque_vector", term.args, term.value) if vector else term
