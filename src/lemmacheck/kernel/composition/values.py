"""Putting values for names, where a value may be a sequence or a function: `X[i] := Y[i] - mu`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lemmacheck.kernel.composition import premises
from lemmacheck.syntax.printer import show
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.sorts import Sorts, is_random
from lemmacheck.terms.tree import (
    Term,
    bind,
    call,
    fresh_name,
    is_averaged,
    operators_in,
    substitute,
    var,
)

# These depend only on which values their bound name takes.
_OVER_VALUES = ("every", "some", "sup", "inf", "image", "unions")


@dataclass(frozen=True)
class Definition:
    """`name[indices](parameters) := body`. A number has neither."""

    name: str
    indices: tuple[str, ...]
    body: Term
    parameters: tuple[str, ...] = ()
    # The set of all things of its one parameter's kind, by which the function can stand alone.
    domain: Term | None = None

    @property
    def bound(self) -> tuple[str, ...]:
        return self.indices + self.parameters

    @property
    def head(self) -> Term:
        head = var(self.name)
        head = call("index", head, *map(var, self.indices)) if self.indices else head
        return call("apply", head, *map(var, self.parameters)) if self.parameters else head

    @property
    def free(self) -> frozenset[str]:
        return self.body.free.difference(self.bound)

    def at(self, places: Iterable[Term]) -> Term:
        """The body at some indices, and then arguments."""
        return substitute(self.body, dict(zip(self.bound, places, strict=False)))


def instantiate(term: Term, values: Mapping[str, Definition], sorts: Sorts | None = None) -> Term:
    """Put in all the values at once. No name is captured. Raises InputError.

    With `sorts`, a random index or argument is refused where it would come under an expectation.
    """
    stand_ins = {
        # A stand-in has the free names of the body, so that `substitute` renames around them.
        name: Term("family", map(var, sorted(value.free)), name) if value.bound else value.body
        for name, value in values.items()
        if name in term.free and (value.bound or value.body is not var(name))
    }

    def subject(node: Term) -> Term:
        if node.op == "family":
            return premises.as_subject(values[node.name].bound, values[node.name].body)
        return premises.shortest(visit(node))

    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if operators_in(node).isdisjoint(("family", "index", "premise")):
            return node
        if node not in done:
            done[node] = put_in(node)
        return done[node]

    def put_in(node: Term) -> Term:
        if node.op == "premise":
            return node.with_args(map(subject, node.args))
        head, *arguments = node.args if node.op == "apply" else (node,)
        head, *indices = head.args if head.op == "index" else (head,)
        if head.op == "family" and (values[head.name].parameters or not arguments):
            return visit(_value_at(values[head.name], indices, arguments, sorts or {}))
        if node.op == "index" and head.op != "var":
            raise InputError(f"{show(head)} is not a sequence, and takes no index")
        return node.with_args(map(visit, node.args))

    try:
        return visit(substitute(term, stand_ins))
    except RecursionError:
        raise InputError("a definition is applied to itself without end") from None


def _value_at(value: Definition, indices: list[Term], arguments: list[Term], sorts: Sorts) -> Term:
    if value.indices and not indices:
        raise InputError(f"{value.name} is a sequence and needs an index")
    if len(indices) != len(value.indices):
        raise InputError(f"{show(value.head)} is used with {len(indices)} indices")
    if value.parameters and not arguments and value.domain is not None:
        point = var(fresh_name(value.parameters[0], value.free.union(*(i.free for i in indices))))
        return bind("fun", point.name, _value_at(value, indices, [point], sorts), value.domain)
    if len(arguments) != len(value.parameters):
        advice = "" if arguments else "; to name the function itself, write fun(..., x, S)"
        raise InputError(f"{show(value.head)} is used with {len(arguments)} arguments{advice}")
    for name, place in zip(value.bound, indices + arguments, strict=True):
        if is_random(place, sorts) and is_averaged(name, value.body):
            raise InputError(f"in {show(value.head)}, {name} is under an expectation and is random")
    return value.at(indices + arguments)


def reduced(term: Term, sorts: Sorts) -> Term:
    """With each function that is written out applied, and each binder over an image moved back."""
    if operators_in(term).isdisjoint(("fun", "image")):
        return term
    return _reduced_at_top(term.with_args(reduced(arg, sorts) for arg in term.args), sorts)


def body_at(binder: Term, value: Term, sorts: Sorts) -> Term | None:
    """None where that would put a random value under an expectation."""
    if is_random(value, sorts) and is_averaged(binder.name, binder.args[0]):
        return None
    return reduced(substitute(binder.args[0], {binder.name: value}), sorts)


def _reduced_at_top(node: Term, sorts: Sorts) -> Term:
    if node.op == "apply" and node.args[0].op == "fun" and len(node.args) == 2:
        return body_at(*node.args, sorts) or node
    if node.op in _OVER_VALUES and (image := node.args[1]).op == "image":
        point = var(fresh_name(image.name, node.free))
        member = substitute(image.args[0], {image.name: point})
        if body := body_at(node, member, sorts):
            return bind(node.op, point.name, body, image.args[1])
    return node
