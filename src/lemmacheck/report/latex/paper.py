"""The standalone document, and the fragment for `\\input`."""

import re
from collections.abc import Iterator
from itertools import groupby

from lemmacheck import __version__
from lemmacheck.kernel.verdict import Verdict
from lemmacheck.report.document.findings import verdict_said
from lemmacheck.report.document.model import Block, Code, Document, Entry, Fault, Main, Paragraph
from lemmacheck.report.document.prose import listed, note, sentence
from lemmacheck.report.document.summary import (
    MARGINS,
    NO_COUNTEREXAMPLE,
    NO_REPAIR,
    citation,
    overview,
    readings,
    tools,
    trusted,
    undecided,
)
from lemmacheck.report.latex.blocks import Writer, context_comments
from lemmacheck.report.latex.tables import PADDING, table
from lemmacheck.syntax.typeset.text import escape

# In ems: the standalone page, and the narrowest text of the standard one-column classes.
PAGE_WIDTH = 44.0
FRAGMENT_WIDTH = 32.5

_NEEDS_CONTENTS = 20
# The least width, in ems, at which the table of constants keeps all its columns.
_FOUR_COLUMNS = 30
_ENVIRONMENTS = {"Equation": "displayedclaim", "Step": "checkedstep"}
_PREAMBLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage[textwidth=%(width).1fem,textheight=68em,centering]{geometry}
\usepackage{amsmath,amssymb,amsthm}
\usepackage{color}
\definecolor{link}{rgb}{0.1,0.2,0.5}
\usepackage[colorlinks,allcolors=link,hypertexnames=false]{hyperref}
%% A real underscore, which can be copied and searched for, in place of a rule.
\DeclareTextCommand{\textunderscore}{OT1}{\texttt{\symbol{95}}}
\numberwithin{equation}{section}
"""


def _environment(entry: Entry) -> str:
    return _ENVIRONMENTS.get(entry.name.kind, entry.name.kind.lower())


def _bookmark(title: str) -> str:
    """A PDF's outline takes no mathematics and no breaks."""
    return re.sub(r"[^A-Za-z0-9,.:()-]+", " ", title[:80])


class _Paper:
    def __init__(self, document: Document, fragment: bool, line: float) -> None:
        self.document = document
        self.fragment = fragment
        self.line = line
        self.writer = Writer(document)
        self.widths = (7.2 + PADDING, line - 7.3)

    def heading(self, title: str, numbered: bool = False) -> str:
        short = f"[{{{_bookmark(title)}}}]" if numbered and not self.fragment else ""
        command = "subsection*" if self.fragment else "section" if numbered else "section*"
        ragged = r"\raggedright " if short or self.fragment else ""
        listing = f"\\addcontentsline{{toc}}{{section}}{{{title}}}" if command == "section*" else ""
        return f"\n\\{command}{short}{{{ragged}{escape(title, breakable=True)}}}{listing}\n"

    def environments(self) -> Iterator[str]:
        kinds = {_environment(entry): entry.name.kind for entry in self.document.entries.values()}
        for environment, kind in kinds.items():
            definition = f"\\newtheorem{{{environment}}}{{{kind}}}"
            guarded = f"\\ifcsname {environment}\\endcsname\\else{definition}\\fi"
            yield (guarded if self.fragment else definition) + "\n"

    def entry(self, entry: Entry) -> str:
        writer, environment, name = self.writer, _environment(entry), entry.name
        writer.sequences = entry.sequences
        # In another paper the statement takes that paper's number, so it says where it came from.
        origin = (Code(entry.id),) if self.fragment and entry.result._outline else ()
        # A title says more than the word by which the statement is named.
        variant = name.variant if name.own or not entry.title else name.variant.partition(", ")[2]
        number = f"\\renewcommand{{\\the{environment}}}{{{escape(name.number)}}}\n"
        # amsthm sets its note on one line, so what is too long opens the text instead.
        parts_of_head = [origin or note(variant), entry.title]
        lead: list[Block] = []
        while writer.prose_width(title := listed(parts_of_head, ": ")) > self.line - 12:
            lead.insert(0, Paragraph(("(", *last, ")") if (last := parts_of_head.pop()) else ()))
        parts = [
            "\n" + ("" if self.fragment else number),
            f"\\begin{{{environment}}}" + (f"[{{{writer.unbroken(title)}}}]" if title else ""),
            writer.label(entry.id) + "\n",
            context_comments(entry.assume, entry.definitions),
            writer.blocks([*lead, *(entry.shortened or entry.statement)], self.line)
            or "\\leavevmode\n",
            f"\\end{{{environment}}}\n",
        ]
        proof = writer.blocks(entry.proof, self.line)
        verdict = f"\\nopagebreak\\noindent {writer.blocks(entry.verdict, self.line)}"
        if not proof:
            return "".join([*parts, verdict])
        other = "The argument" if entry.result.verdict is not Verdict.CITED else "What was checked"
        # The box at the end says that a proof is complete.
        opening = (
            ""
            if entry.result.verdict is Verdict.PROVED
            else f"[{other}]\\renewcommand{{\\qed}}{{}}"
        )
        return "".join([*parts, verdict, f"\\begin{{proof}}{opening}\n{proof}\\end{{proof}}\n"])

    def cell(self, *blocks: Block) -> str:
        """Of the wide column of a table."""
        text = self.writer.blocks(blocks, self.widths[-1] - PADDING, cell=True)
        text = text.strip().removesuffix(r"\medskip\noindent")
        return text.removeprefix(r"\par\smallskip").strip().removesuffix(r"\par\smallskip")

    def main(self, main: Main) -> list[list[str]]:
        self.writer.sequences = self.document.entries[main.id].sequences
        verdict = self.writer.prose(main.verdict, self.widths[0] - PADDING, cell=True)
        name = f"\\textbf{{{self.writer.reference(main.id)}}}\\par{{\\small {verdict}\\par}}"
        margin = f"\\par{{\\footnotesize {self.cell(Paragraph(main.margin))}\\par}}"
        return [[name, self.cell(*main.statement) + (margin if main.margin else "")]]

    def opening(self) -> Iterator[str]:
        if self.document.mains:
            yield self.heading("Main results")
            yield self.writer.prose((MARGINS,), self.line)
            rows = [self.main(main) for main in self.document.mains]
            yield table(rows, self.widths, keep_together=True, header=False)
        if self.document.finals:
            yield self.heading("The theorems, as corrected")
        for id in self.document.finals:
            entry = self.document.entries[id]
            self.writer.sequences = entry.sequences
            verdict = Paragraph(sentence(("This is ", *verdict_said(entry.result))))
            yield f"\\par\\medskip\\noindent\\textbf{{{self.writer.reference(id)}.}}\n"
            yield self.writer.blocks([*entry.statement, verdict], self.line)

    def fault(self, fault: Fault) -> list[list[str]]:
        cell = self.cell
        place = self.writer.reference(fault.id)
        if fault.step:
            place += f", step {self.writer.reference(fault.step)}"
        id = self.writer.span(Code(fault.id))
        grade = fault.grade or "not recorded"
        rows = [
            ("Where", f"\\textbf{{{place}}} \\quad{{\\footnotesize{id}}}"),
            ("As printed", cell(*fault.printed)),
            ("Counterexample", cell(*(fault.counterexample or NO_COUNTEREXAMPLE))),
            (
                "Grade",
                cell(Paragraph((*sentence((grade, f"; {fault.result.verdict}")), *fault.note))),
            ),
            ("Repair", cell(*(fault.repair or NO_REPAIR))),
        ]
        return [[f"\\emph{{{label}}}", text] for label, text in rows if text]

    def errata(self) -> Iterator[str]:
        if self.document.errata:
            yield self.heading("Errata")
        for heading, groups in groupby(self.document.errata, lambda group: group.heading):
            if heading:
                yield f"\\par\\noindent {self.writer.prose(heading, self.line)}\\nopagebreak\n"
            if rows := [self.fault(fault) for group in groups for fault in group.faults]:
                yield table(rows, self.widths, keep_together=True, header=False)
        if ruled_out := readings(self.document):
            yield f"\n\\noindent {self.writer.prose(ruled_out, self.line)}\n"

    def constants(self) -> Iterator[str]:
        if self.document.constants is None:
            return
        rows, place = self.document.constants.rows, max(7.0, 0.24 * self.line)
        widths = [place, 5.6, self.line - place - 8.3, 3.9]
        if self.line < _FOUR_COLUMNS:
            header, *body = rows
            merged = (
                (name, (*derived, " Printed: ", *printed, ". Holds: ", *holds, "."))
                for name, printed, derived, holds in body
            )
            rows, widths = ((header[0], header[2]), *merged), [place, self.line - place + 1.2]
        yield self.heading("Constants")
        yield self.writer.table(rows, widths)

    def trust(self) -> Iterator[str]:
        yield self.heading("Taken on trust")
        yield self.writer.prose(tools(self.document), self.line) + "\n"
        for lead, items in trusted(self.document):
            yield f"{lead}\n\\begin{{enumerate}}\n"
            for trust in items:
                yield f"\\item {self.writer.prose(citation(trust), self.line - 2.6).strip()}\n"
            yield "\\end{enumerate}\n"

    def body(self) -> Iterator[str]:
        yield "\\begingroup\n\\allowdisplaybreaks\n\\emergencystretch=0.5\\linewidth\n"
        if not self.fragment:
            yield f"\\noindent {self.writer.prose(overview(self.document), self.line)}\n"
        yield from self.opening()
        # The constants follow the theorems that have them; with none, the faults come first.
        yield from self.constants() if self.document.finals else ()
        if not self.fragment and len(self.document.entries) > _NEEDS_CONTENTS:
            yield "\\tableofcontents\n"
        yield from self.errata()
        for line in undecided(self.document):
            yield f"\n\\noindent {self.writer.prose(line, self.line)}\n"
        yield from () if self.document.finals else self.constants()
        for section in self.document.sections:
            yield self.heading(section.title, numbered=True)
            if section.source:
                yield self.writer.prose(sentence(section.source), self.line) + "\n"
            yield from map(self.entry, section.entries)
        yield from self.trust()
        yield "\\par\\endgroup\n"

    def whole(self) -> Iterator[str]:
        yield f"% Written by lemmacheck {__version__}, from the verdicts of a run.\n"
        if self.fragment:
            yield "% For \\input. It needs \\usepackage{amsmath,amssymb,amsthm}.\n"
            yield from self.environments()
            yield from self.body()
            return
        yield _PREAMBLE % {"width": self.line}
        yield from self.environments()
        yield f"\\title{{{escape(self.document.title, breakable=True)}}}\n"
        yield "\\author{}\n\\date{}\n\n\\begin{document}\n\\maketitle\n\\vspace{-3em}\n"
        yield from self.body()
        yield "\\end{document}\n"


def latex_of(document: Document, fragment: bool = False, line_width: float | None = None) -> str:
    """`line_width` is in ems."""
    line = line_width or (FRAGMENT_WIDTH if fragment else PAGE_WIDTH)
    return "".join(_Paper(document, fragment, line).whole())
