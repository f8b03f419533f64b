"""What the earlier results of a paper have said, so that a later one need not say it again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from lemmacheck.derivation.outline import Outline
from lemmacheck.report.document.model import Prose, Ref
from lemmacheck.report.document.prose import listed, sentence
from lemmacheck.terms.tree import Term

# A shorter definition is quicker to read than to look up.
_WORTH_A_REFERENCE = 9


@dataclass
class Precedents:
    # The entry that first has each definition, and the hypotheses of each entry.
    sources: dict[Term, str] = field(default_factory=dict)
    hypotheses: dict[str, tuple[Sequence[Term], Sequence[Term]]] = field(default_factory=dict)

    def note(self, id: str, outline: Outline, definitions: Iterable[Term]) -> None:
        self.hypotheses[id] = outline.reading.given, outline.reading.ours
        if not outline.statement.is_detail:
            for definition in definitions:
                if definition.size >= _WORTH_A_REFERENCE:
                    self.sources.setdefault(definition, id)

    def same_hypotheses(self, outline: Outline) -> str | None:
        """The statement that this is a variant of, if it assumes just the same."""
        original, reading = outline.statement.id.rpartition(".")[0], outline.reading
        same = self.hypotheses.get(original) == (reading.given, reading.ours)
        return original if same and len(reading.given) > 1 else None

    def put(self, definitions: Sequence[Term]) -> Prose:
        """`Define h and T as in Theorem 8. Put ...`"""
        known: dict[str, list[Prose]] = {}
        for definition in (each for each in definitions if each in self.sources):
            known.setdefault(self.sources[definition], []).append((definition.args[0],))
        taken = listed((*listed(heads), " as in ", Ref(id)) for id, heads in known.items())
        new = listed((each,) for each in definitions if each not in self.sources)
        return (*sentence(taken and ("define ", *taken)), *sentence(new and ("put ", *new)))
