"""One statement of a derivation, or one lone claim, as an entry of a document."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from lemmacheck.derivation.model import Statement
from lemmacheck.derivation.notation import Definition
from lemmacheck.derivation.outline import Outline
from lemmacheck.derivation.result import Result
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.report.basis import basis_phrase
from lemmacheck.report.document import findings
from lemmacheck.report.document.definitions import equations, in_use, stated_with
from lemmacheck.report.document.model import (
    Block,
    Check,
    Code,
    Display,
    Entry,
    Name,
    Paragraph,
    Prose,
    Ref,
    Row,
    Scope,
    Strong,
)
from lemmacheck.report.document.precedents import Precedents
from lemmacheck.report.document.proofs import Narrator
from lemmacheck.report.document.prose import (
    all_said,
    declarations,
    formula,
    note,
    said,
    sentence,
    separate,
)
from lemmacheck.report.overview import is_reading
from lemmacheck.report.text import counted
from lemmacheck.terms.tree import Term, subterms

_LONGEST_NICKNAME = 30
_IN_WORDS = {
    Verdict.GAP: "The proof has a gap",
    Verdict.UNKNOWN: "Left open",
    Verdict.ERROR: "Could not be read",
    Verdict.CONDITIONAL: "Proved under added hypotheses",
}


def _nickname(statement: Statement) -> str:
    short = len(statement.title) <= _LONGEST_NICKNAME and "`" not in statement.title
    return (
        statement.title if statement.title and short else statement.number.replace("_", " ").title()
    )


def name_of(statement: Statement, letter: str = "") -> Name:
    """A statement with a word for a name, such as `young`, is called by `letter` if it has one."""
    kind = "Claim" if statement.kind == "statement" else statement.kind.capitalize()
    variant = statement.variant.replace(".", ", ").replace("_", " ")
    variant = f"our reading: {variant}" if statement.is_reading else variant
    own = statement.number[:1].isdigit()
    number = statement.number if own or not letter else letter
    if letter:
        variant = ", ".join(filter(None, [_nickname(statement), variant]))
    return Name(kind, f"({number})" if kind == "Equation" else number, variant, own)


def stated(
    given: Sequence[Term], ours: Sequence[Term], notation: Prose, claim: Term
) -> tuple[Block, ...]:
    """`Let X be ... Suppose that ...`, the notation, `Then`, and the claim."""
    sorts = declarations([*given, *ours])
    given, ours = ([f for f in separate(facts) if f.op != "declare"] for facts in (given, ours))
    prose = sentence(("let ", *sorts)) if sorts else ()
    prose += sentence(("suppose that ", *all_said(given))) if given else ()
    prose += sentence(("as conventions, we add that ", *all_said(ours))) if ours else ()
    prose += notation
    if claim.op == "premise":
        return (Paragraph((*prose, *sentence(("then " if prose else "", *said(claim))))),)
    return Paragraph((*prose, "Then" if prose else "We have")), Display((Row(claim),))


def _verdict(result: Result, steps: int, ids: Container[str]) -> Iterator[Block]:
    if result.verdict is None:
        return
    word = _IN_WORDS.get(result.verdict, result.verdict.capitalize())
    phrase = note(basis_phrase(result)) if result._outline else ()
    detail = f" ({result.erratum})" if result.erratum else ""
    if result.verdict is Verdict.PROVED:
        detail += f", in {counted(steps, 'step')}" if steps else "" if phrase else " directly"
    yield Paragraph((Strong(word), *((" ", *phrase) if phrase else ()), f"{detail}. "))
    if is_reading(result):
        yield Paragraph(("This reading is our own, and not what the source prints. ",))
    yield from findings.counterexample(result)
    if closing := findings.remarks(result, ids) + findings.mending(result):
        yield Paragraph(closing)


def derived_entry(
    id: str, name: Name, rows: Sequence[Result], ids: Container[str], earlier: Precedents
) -> Entry:
    """`rows` are the statement's result and those of its steps."""
    result, *steps = rows
    outline = result._outline
    assert outline is not None
    statement, reading = outline.statement, outline.reading
    definitions = equations(in_use(outline))
    notation = definitions if outline.denial else equations(stated_with(outline))
    blocks, shortened = (_statement(outline, notation, known) for known in (Precedents(), earlier))
    verdict = list(_verdict(result, sum(bool(line.id) for line in outline.lines), ids))
    if statement.note:
        verdict.append(Paragraph(sentence(note(statement.note, ids))))
    proof = Narrator(outline, {step.id: step for step in steps}, ids).proof() if steps else ()
    if result.verdict is Verdict.CITED and statement.proof is None:
        # It only restates a cited result, which its verdict names.
        proof = ()
    if result.verdict is Verdict.PROVED and isinstance(_last_shown(proof), Display | Scope):
        proof += (Paragraph(("This gives the claim.",)),)
    if proof and not outline.denial and (own := equations(_for_the_proof(outline))):
        proof = (Paragraph(earlier.put(own)), *proof)
        notation = [*notation, *own]
    earlier.note(id, outline, notation)
    title = "" if not name.own and _nickname(statement) == statement.title else statement.title
    return Entry(
        id,
        name,
        note(title),
        result,
        tuple(steps),
        blocks,
        tuple(verdict),
        proof,
        tuple(lemma.id for lemma in outline.uses),
        (*reading.given, *reading.ours),
        tuple((equation.args[0], equation.args[1]) for equation in definitions),
        shortened,
    )


def _statement(
    outline: Outline, definitions: Sequence[Term], earlier: Precedents
) -> tuple[Block, ...]:
    reading, notation = outline.reading, earlier.put(definitions)
    if outline.denial is not None and (original := outline.statement.refutes) is not None:
        fails = ("Then ", Ref(original.id), " fails, though its hypotheses hold.")
        return (Paragraph((*notation, *fails)),)
    given, ours = reading.given, reading.ours
    if same := earlier.same_hypotheses(outline):
        given, ours = (), ()
        notation = (*sentence(("assume the hypotheses of ", Ref(same))), *notation)
    blocks = stated(given, ours, notation, reading.written_claim)
    if reading.provided:
        exist = ("on a larger probability space if need be, let ", *declarations(reading.provided))
        return Paragraph(sentence((*exist, ", suitably chosen"))), *blocks
    return blocks


def _for_the_proof(outline: Outline) -> list[Definition]:
    said = stated_with(outline)
    return [definition for definition in in_use(outline) if definition not in said]


def _last_shown(blocks: Sequence[Block]) -> Block | None:
    return next((block for block in reversed(blocks) if not isinstance(block, Check)), None)


def claim_of(result: Result) -> Term | None:
    """The claim as it was read; or as its author wrote it, if a part could not be interpreted."""
    claim = result._problem.claim if result._problem else formula(result.read)
    read = isinstance(claim, Term) and not any("opaque" in part.op for part in subterms(claim))
    if not read and result._source:
        return Term("opaque", (), result._source)
    return claim if isinstance(claim, Term) else None


def lone_entry(
    id: str, name: Name, result: Result, ids: Container[str], before: Entry | None
) -> Entry:
    """A claim with no written proof: a line of a `.jsonl` file, or a step of a `.tex` file."""
    claim, assume = claim_of(result), result._problem.assume if result._problem else ()
    # What stands as the author wrote it is under the author's hypotheses, and not the reader's.
    assume = () if claim is not None and claim.op == "opaque" else assume
    blocks = stated(assume, (), (), claim) if claim is not None else ()
    neighbours = before is not None and before.result.file == result.file and result.kind == "step"
    if assume and before and neighbours and before.assume == assume:
        blocks = (Paragraph(("Under the same hypotheses,",)), *blocks[1:])
    verdict = tuple(_verdict(result, 0, ids))
    title = () if result.id == name.kind.lower() else (Code(short_id(result)),)
    return Entry(id, name, title, result, (), blocks, verdict, assume=assume)


def short_id(result: Result) -> str:
    """A step of a `.tex` file is called by its place, whose folders mean nothing to others."""
    if result.file and result.id.startswith(f"{result.file}:"):
        return Path(result.file).name + result.id.removeprefix(result.file)
    return result.id
