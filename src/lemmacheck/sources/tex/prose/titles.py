"""A proof may name its statement in its first words, in the place of a title."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lemmacheck.sources.tex.events import Begin, Break, Event, Label
from lemmacheck.sources.tex.prose.sentences import Sentence

_KIND = r"(?:lemma|theorem|proposition|corollary|claim|thm|lem|prop|cor)\.? "
TITLE = re.compile(
    rf"[(\[ ]*(?:(?:proof )?of (?:the )?(?:{_KIND})?#0#|{_KIND}#0# ?(?:[)\]:]|$))"
    rf"|we (?:now )?prove {_KIND}#0#$"
)


def with_proof_titles(items: Iterable[Sentence | Event]) -> Iterator[Sentence | Event]:
    """Without its title, such a proof would take the statement for a fact that it cites."""
    held: list[Event] = []
    for item in items:
        if held and isinstance(item, Break | Label):
            held.append(item)
            continue
        if held and isinstance(begin := held[0], Begin):
            if isinstance(item, Sentence) and TITLE.match(item.text):
                held[0] = replace(begin, note=(item.references[0],))
            yield from held
        held = [item] if isinstance(item, Begin) and item.kind == "proof" and not item.about else []
        if not held:
            yield item
    yield from held
