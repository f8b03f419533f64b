"""The sentences that every format says of a whole document."""

from lemmacheck import __version__
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.report.detail import counted
from lemmacheck.report.document.model import Document, Paragraph, Prose, Ref, Trust
from lemmacheck.report.document.prose import listed, note, sentence

NO_COUNTEREXAMPLE = (Paragraph(("None.",)),)
NO_REPAIR = (Paragraph(("None is recorded.",)),)
_MOST_NAMED = 4
_TOOLS = {
    "z3": "the z3 solver",
    "arb": "Arb's ball arithmetic",
    "flint": "FLINT's exact arithmetic",
    "sympy": "sympy's simplification",
}
_AFTER_A_COUNT = {"gap": "with a gap", "unknown": "left open", "error": "unreadable"}


def overview(document: Document) -> Prose:
    prose = sentence((f"Every verdict here comes from one run of lemmacheck {__version__}",))
    for kind, counts in document.counts.items():
        parts = ((f"{n:,} {_AFTER_A_COUNT.get(word, word)}",) for word, n in counts.most_common())
        prose += sentence((f"{counted(counts.total(), kind)}: ", *listed(parts)))
    if document.faults:
        prose += sentence(("An erratum is a fault of the copy that was checked",))
    return prose


def undecided(document: Document) -> list[Prose]:
    """A sentence that names the statements which were neither proved nor refuted, if any."""
    ids = [id for id, entry in document.entries.items() if entry.result.verdict is Verdict.UNKNOWN]
    names = listed((Ref(id),) for id in ids)
    return [sentence(("neither proved nor refuted: ", *names))] if ids else []


def citation(trust: Trust) -> Prose:
    named = [(Ref(id),) for id in trust.dependants[:_MOST_NAMED]]
    others = len(trust.dependants) - len(named)
    users = listed([*named, (f"{others} more",) if others else ()])
    return sentence(trust.what) + (sentence(("used for ", *users)) if users else ())


def tools(document: Document) -> Prose:
    named = (note(_TOOLS.get(tool, tool)) for tool in document.tools)
    relied_on = listed([("lemmacheck's kernel",), *named], "; and ", "; ")
    cited = "the results below are cited, and were not proved here"
    return sentence(("the verdicts rely on ", *relied_on)) + sentence(
        (cited if document.cited else "no result is cited",)
    )
