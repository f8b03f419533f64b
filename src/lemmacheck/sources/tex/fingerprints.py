"""A key for a step with all its context, which stays the same when its lines move."""

from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass

from lemmacheck.sources.tex.facts import Fact
from lemmacheck.sources.tex.layout import Link
from lemmacheck.sources.tex.steps import Step
from lemmacheck.store.encoding import key_of
from lemmacheck.syntax.latex.scope import Findings, Scope
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import Term

# The fields that say where something stands. Of the numbers of steps, only the order counts.
_OF_PLACE = frozenset(
    {"place", "position", "tokens", "number", "chain", "proof", "proves", "steps"}
)
_SHARED = (Fact, Findings, Link, Scope)


class Fingerprints:
    """It reads every other field, so that a new one cannot be forgotten."""

    def __init__(self) -> None:
        # Each key with its object, so that no id is used twice.
        self._keys: dict[int, tuple[object, str]] = {}

    def of(self, step: Step) -> str:
        if id(step) not in self._keys:
            groups = [(step.number,), step.chain, step.proof, step.proves]
            groups += (offer.fact.steps for offer in step.offers)
            ranks = {n: rank for rank, n in enumerate(sorted(set().union(*groups)))}
            order = [[ranks[number] for number in group] for group in groups]
            self._keys[id(step)] = step, key_of(self._fields(step), order)
        return self._keys[id(step)][1]

    def _fields(self, value: object) -> list[object]:
        assert is_dataclass(value)
        names = (field.name for field in fields(value) if field.name not in _OF_PLACE)
        return [self._plain(getattr(value, name)) for name in names]

    def _plain(self, value: object) -> object:
        match value:
            case None | str() | int() | Term():
                return value
            case tuple() | list():
                return [self._plain(part) for part in value]
            case Set():
                return sorted(value)
            case Mapping():
                return [(key, self._plain(value[key])) for key in sorted(value, key=repr)]
            case InputError():
                return value.cause
        if not isinstance(value, _SHARED):
            return self._fields(value)
        if id(value) not in self._keys:
            self._keys[id(value)] = value, key_of(self._fields(value))
        return self._keys[id(value)][1]
