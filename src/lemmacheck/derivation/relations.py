"""The relations that link a chain, and how they compose."""

import re
from collections.abc import Iterable

from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import Term, call

# `follows` is `implies` from right to left.
LOGICAL = ("iff", "implies", "follows")
_SPELLINGS = {
    "iff": r"<==> <=> ⇔ ⟺ iff \iff \Leftrightarrow \Longleftrightarrow",
    "implies": r"==> => ⇒ ⟹ implies \implies \Rightarrow \Longrightarrow",
    "follows": r"<== ⇐ ⟸ \impliedby \Leftarrow \Longleftarrow",
    "le": r"<= ≤ ⩽ \le \leq \leqslant",
    "ge": r">= ≥ ⩾ \ge \geq \geqslant",
    "lt": r"< \lt",
    "gt": r"> \gt",
    "eq": "== =",
    "ne": r"!= ≠ \ne \neq",
}
_BY_SPELLING = {text: name for name, texts in _SPELLINGS.items() for text in texts.split()}
_LEADING = re.compile(r"\s*(\$?)\s*(\\?[A-Za-z]+|<==>|<=>|<==|==>|[<>=!]=|=>|\S)(.*)", re.DOTALL)
_STRICT = {"le": "lt", "ge": "gt"}
_MIRRORED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt", "eq": "eq", "ne": "ne"}


def split_link(text: object) -> tuple[str, str]:
    """The relation with which a link starts, and the rest of it."""
    found = _LEADING.fullmatch(text) if isinstance(text, str) else None
    if found is None or found[2] not in _BY_SPELLING:
        raise InputError(f"a link starts with a relation, as in '<= 2*x', but got {text!r:.80}")
    dollar, symbol, rest = found.groups()
    if symbol.startswith("\\") and not dollar and rest.strip() and "$" not in rest:
        rest = f"${rest}$"
    return _BY_SPELLING[symbol], (dollar + rest).strip()


def related(relation: str, left: Term, right: Term) -> Term:
    return call("implies", right, left) if relation == "follows" else call(relation, left, right)


def composed(relations: Iterable[str]) -> str:
    """The relation between the ends of a chain. Raises InputError if there is none."""
    links = list(relations)
    directed = [relation for relation in links if relation not in ("eq", "iff")]
    kinds = set(directed)
    if not kinds:
        return links[0]
    if len(kinds) == 1 and (directed[0] != "ne" or len(directed) == 1):
        return directed[0]
    for weak, strict in _STRICT.items():
        if kinds == {weak, strict}:
            return strict
    raise InputError("the relations of this chain point different ways, so its ends are unrelated")


def entails(relation: str, wanted: str) -> bool:
    weaker = {"eq": ("le", "ge"), "lt": ("le", "ne"), "gt": ("ge", "ne")}
    return wanted == relation or wanted in weaker.get(relation, ())


def mirrored(relation: Term) -> Term:
    """`b >= a` for `a <= b`."""
    return Term(_MIRRORED[relation.op], reversed(relation.args))
