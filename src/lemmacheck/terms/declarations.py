"""The sort of a name, and the hypothesis that declares it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from lemmacheck.terms.kinds import FIELD, REAL, VECTOR, Kind, read_kinds
from lemmacheck.terms.tree import Term, conjuncts, var

_ADJECTIVES = re.compile(r"\b(independent|iid|random|sequence)\b")


@dataclass(frozen=True)
class Sort:
    """`kind` is that of the name, or of each entry of a sequence. Build one with `Sort.of`.

    The entries of an `iid` sequence are independent and have one law.
    """

    random: bool = False
    vector: bool = False
    sequence: bool = False
    independent: bool = False
    iid: bool = False
    # The kind, unless it is a number or a vector of no stated size.
    detail: Kind | None = None

    @classmethod
    @lru_cache(maxsize=1024)
    def of(cls, kind: Kind, **adjectives: bool) -> "Sort":
        detail = None if kind in (REAL, VECTOR) else kind
        sort = replace(cls(vector=kind.name == "vector", detail=detail), **adjectives)  # type: ignore[arg-type]
        independent = sort.independent or sort.iid
        return replace(
            sort, independent=independent, random=sort.random or independent or kind == FIELD
        )

    @property
    def kind(self) -> Kind:
        return self.detail or (VECTOR if self.vector else REAL)

    def with_kind(self, kind: Kind) -> "Sort":
        if kind == self.kind:
            return self
        fresh = Sort.of(kind)
        random = self.random or fresh.random
        return replace(self, vector=fresh.vector, detail=fresh.detail, random=random)


NUMBER = Sort()
Sorts = Mapping[str, Sort]


@lru_cache(maxsize=4096)
def declaration(name: str, sort: Sort) -> Term:
    """The sizes are arguments of the term, so that they count as free names."""
    words = ["iid" if sort.iid else "independent"] if sort.independent else []
    words += ["random"] * (sort.random and not sort.independent and sort.kind != FIELD)
    words += [sort.kind.text(lambda _: ".")] * (sort.kind != REAL or sort == NUMBER)
    words += ["sequence"] * sort.sequence
    return Term("declare", (var(name), *filter(None, sort.kind.all_sizes())), " ".join(words))


def read_sort(text: str, sizes: Iterable[Term] = ()) -> Sort:
    """Raises ValueError."""
    kinds = read_kinds(_ADJECTIVES.sub("", text), sizes) or (REAL,)
    if len(kinds) > 1:
        raise ValueError("cannot read this sort")
    return Sort.of(kinds[0], **dict.fromkeys(_ADJECTIVES.findall(text), True))


@lru_cache(maxsize=4096)
def sort_declared(hypothesis: Term) -> Sort:
    return read_sort(hypothesis.name, hypothesis.args[1:])


def _both(first: Sort, second: Sort) -> Sort:
    """Of two kinds, the one that says more. `check_sorts` refuses those that disagree."""
    kind = max((first.kind, second.kind), key=lambda k: (k != REAL, sum(map(bool, k.all_sizes()))))
    flags = ("random", "sequence", "independent", "iid")
    return Sort.of(kind, **{f: getattr(first, f) or getattr(second, f) for f in flags})


def declared_sorts(hypotheses: Iterable[Term]) -> dict[str, Sort]:
    """The sorts of the declared names. Every other name is a NUMBER."""
    return dict(_sorts_of(tuple([h for h in conjuncts(*hypotheses) if h.op == "declare"])))


@lru_cache(maxsize=256)
def _sorts_of(declarations: tuple[Term, ...]) -> Sorts:
    sorts: dict[str, Sort] = {}
    for hypothesis in declarations:
        name, sort = hypothesis.args[0].name, sort_declared(hypothesis)
        sorts[name] = _both(sorts[name], sort) if name in sorts else sort
    return {name: sort for name, sort in sorts.items() if sort != NUMBER}
