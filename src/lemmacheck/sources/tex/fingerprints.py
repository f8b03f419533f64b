"""A key for a step with all its context, which stays the same when its lines move."""

import hashlib
from collections.abc import Mapping, Set
from dataclasses import fields
from functools import cache
from typing import Any

from lemmacheck.sources.tex.steps import Step
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import Term

# The fields that say where something stands. Of the numbers of steps, only the order counts.
_OF_PLACE = {"place", "position", "tokens", "number", "chain", "proof", "proves", "steps"}


@cache
def _names(record: Any) -> list[str]:
    return [field.name for field in fields(record) if field.name not in _OF_PLACE]


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


class Fingerprints:
    """It reads every other field, so that a new one cannot be forgotten."""

    def __init__(self) -> None:
        # Each with its object, so that no id is used twice.
        self._known: dict[int, tuple[object, str]] = {}

    def of(self, step: Step) -> str:
        groups = [(step.number,), step.chain, step.proof, step.proves]
        groups += (offer.fact.steps for offer in step.offers)
        ranks = {number: rank for rank, number in enumerate(sorted(set().union(*groups)))}
        return _digest((self._plain(step), [[ranks[n] for n in group] for group in groups]))

    def _plain(self, value: object) -> object:
        if value is None or isinstance(value, str | int):
            return value
        if isinstance(value, tuple | list):
            return [self._plain(part) for part in value]
        if id(value) not in self._known:
            self._known[id(value)] = value, _digest(self._parts(value))
        return self._known[id(value)][1]

    def _parts(self, value: Any) -> object:
        match value:
            case Term():
                return (
                    value.op,
                    repr(value) if value.op == "num" else value.name,
                    self._plain(value.args),
                )
            case Set():
                return sorted(value)
            case Mapping():
                return sorted(map(repr, map(self._plain, value.items())))
            case InputError():
                return value.cause
        return [self._plain(getattr(value, name)) for name in _names(value.__class__)]
