"""Reads Markdown, and a notebook's Markdown cells, as the LaTeX that says the same.

As in Jupyter, the formulas are lifted out before the rest is parsed: a row that starts with a
minus sign is no item of a list.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token as Element
from mdit_py_plugins.front_matter import front_matter_plugin

from lemmacheck.sources.tex.document import Document
from lemmacheck.sources.tex.files import File
from lemmacheck.sources.tex.macros.definitions import DEFINING
from lemmacheck.sources.tex.stream import PARAGRAPH, Frame, Stream, solid
from lemmacheck.sources.tex.walk.environments import DISPLAYS
from lemmacheck.syntax.latex.tokens import Token, placed
from lemmacheck.terms.errors import InputError

_IN_PARAGRAPH = r"(?:[^$\\\n]|\\.|\n(?![ \t>]*\n))"
# Atomic groups, since `(...)*+` matches wrongly before Python 3.11.5.
_LIFTED = re.compile(
    r"<!--(?P<comment>.*?)-->"
    r"|\$`(?P<quoted>[^`\n]+)`\$"
    r"|(?P<ticks>`+)(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`)"
    r"|\$\$(?P<display>(?>(?:[^$]|\$(?!\$))*))\$\$"
    r"|\\\[(?P<bracketed>(?>(?:[^\\]|\\[^\[\]])*))\\\]"
    r"|(?P<raw>\\begin\{(?P<name>[A-Za-z*]+)\}.{0,20000}?\\end\{(?P=name)\}"
    r"|^\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b[^\n]*)"
    # A price is no formula.
    rf"|\$(?![0-9](?>{_IN_PARAGRAPH}*)(?<=\s)\$)(?P<inline>(?>{_IN_PARAGRAPH}+))\$(?![0-9])"
    r"|\\\((?P<round>[^\n]{1,2000}?)\\\)"
    r"|(?P<unclosed>\$\$|\\begin\{)|\\[\\$`]",
    re.DOTALL | re.MULTILINE,
)
_MARK = re.compile("\ue000([0-9]+)\ue001")
_OURS = re.compile(r"\s*lemmacheck\s*:?\s(.*)", re.IGNORECASE | re.DOTALL)
_STARTS = re.compile(
    r"(Theorem|Lemma|Proposition|Corollary|Claim|Fact|Definition|Assumption|Remark|Example|Proof)"
    r"\b ?([A-Z]?[0-9.]*[0-9])?[ .:]*\(?(.*?)\)?[ .:]*"
)
_END_OF_PROOF = re.compile(r"[∎□■◻]|\bQ\.?E\.?D\b")
_HEADINGS = ("section", "subsection", "subsubsection", "paragraph")
_ELEMENTS = {
    **{"em_open": r"\emph{", "strong_open": r"\textbf{", "em_close": "}", "strong_close": "}"},
    **{"bullet_list_open": r"\begin{itemize}", "bullet_list_close": r"\end{itemize}"},
    **{"ordered_list_open": r"\begin{enumerate}", "ordered_list_close": r"\end{enumerate}"},
    **{"list_item_open": r"\item\relax", "s_open": r"\sout{", "s_close": "}", "td_close": " "},
    **{"softbreak": " ", "hardbreak": " ", "paragraph_close": PARAGRAPH, "tr_close": PARAGRAPH},
}


class MarkdownDocument(Document):
    def _first_frame(self) -> Frame:
        text = self.files.read(self.path)
        if self.path.suffix.lower() == ".ipynb":
            text, cells = _markdown_cells(self.path, text)
        else:
            cells = []
        file = self.files.load(self.path, text)
        self.cells = [(file.line_starts[line], number) for line, number in cells]
        tokens = _Translation(file).tokens()
        return Frame(file, offset=len(text), pending=tokens[::-1], unread=len(tokens))


def _markdown_cells(path: Path, stored: str) -> tuple[str, list[tuple[int, int]]]:
    """The cells as one text, each on the lines where the file has it; and where each starts."""
    sources = re.finditer(r'^\s*"source"\s*:', stored, re.MULTILINE)
    breaks = [match.end() for match in re.finditer("\n", stored)]
    lines: list[str] = []
    starts = []
    try:
        for number, cell in enumerate(json.loads(stored)["cells"], 1):
            found = next(sources, None)
            if cell["cell_type"] == "markdown":
                first = bisect_right(breaks, found.end()) + 1 if found else 0
                lines += [""] * max(first - len(lines), bool(lines))
                starts.append((len(lines), number))
                lines += "".join(cell["source"]).replace("\r\n", "\n").split("\n")
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: this is not a notebook: {error.msg}") from None
    except (KeyError, TypeError, RecursionError):
        raise InputError(f"{path}: this is not a notebook of format 4") from None
    return "\n".join(lines) + "\n", starts


class _Translation:
    def __init__(self, file: File) -> None:
        self.file, self.text = file, file.text
        self.parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        self.parser.use(front_matter_plugin)
        # The tokens of each thing that was lifted out, with where it starts and ends.
        self.lifted: list[tuple[list[Token], int, int]] = []
        self.out: list[Token] = []
        self.cursor = 0
        # The statement or proof that we are in, and whether a heading opened it.
        self.open, self._under_heading = "", False

    def tokens(self) -> list[Token]:
        elements = self.parser.parse(self._without_formulas())
        for index, element in enumerate(elements):
            if element.type == "inline":
                self._block(element, elements[index - 1])
            elif element.type == "html_block":
                self._words(re.sub(r"<[^<>]*>", " ", element.content) + " ")
            else:
                self._say(_ELEMENTS.get(element.type, ""))
        self._close()
        return self.out

    def _without_formulas(self) -> str:
        starts = [*self.file.line_starts, len(self.text)]
        parts: list[str] = []
        done = 0
        code = [
            (starts[block.map[0]], starts[block.map[1]], block.info.strip(" {}"))
            for block in self.parser.parse(self.text)
            if block.map and block.type in ("fence", "code_block", "front_matter")
        ]
        match = _LIFTED.search(self.text)
        for start, end, language in [*code, (len(self.text), len(self.text), "")]:
            while match and match.start() < start:
                parts += self.text[done : match.start()], self._lift(match)
                done = match.end()
                match = _LIFTED.search(self.text, done)
            if done > start:
                continue
            parts.append(self.text[done:start])
            if language == "math" and (
                fenced := re.search(r"\n(.*)\n.", self.text[start:end], re.S)
            ):
                tokens = self._display(
                    start + fenced.start(1), start + fenced.end(1), start, end - 1
                )
                parts.append(self._marked(tokens, start, end) + "\n")
            else:
                parts.append(self.text[start:end])
            done = end
            match = _LIFTED.search(self.text, done) if match and match.start() < end else match
        return "".join(parts)

    def _marked(self, tokens: list[Token], start: int, end: int) -> str:
        self.lifted.append((tokens, start, end))
        return f"\ue000{len(self.lifted) - 1}\ue001"

    def _lift(self, match: re.Match[str]) -> str:
        start, end = match.span()
        kind = next((name for name, text in match.groupdict().items() if text is not None), "")
        # `\[1\]` is also how Markdown escapes brackets.
        if kind in ("", "ticks") or (
            kind == "bracketed" and not re.search(r"[=<>\\]", match[kind])
        ):
            return match[0]
        if kind == "comment":
            ours = _OURS.match(match[kind])
            tokens = [Token("%" + " ".join(ours[1].split()), start)] if ours else []
        elif kind == "unclosed":
            tokens = [Token(r"\@@unclosed", start)]
        elif kind == "raw":
            tokens = self._tex(start, end)
        elif kind in ("display", "bracketed"):
            tokens = self._display(*match.span(kind), start, end - 1)
        else:
            tokens = [Token(r"\(", start), *self._tex(*match.span(kind)), Token(r"\)", end - 1)]
            if re.fullmatch(r"\s*\\(?:(?:black)?square|Box|qed)\s*", match[kind]):
                tokens = [Token(r"\@@qed", start)]
        return self._marked(tokens, start, end)

    def _tex(self, start: int, end: int) -> list[Token]:
        source = self.text[start:end]
        line = self.file.line_starts[bisect_right(self.file.line_starts, start) - 1]
        if quote := re.match(r"(?: {0,3}>)+", self.text[line : line + 40]):
            marks = rf"(?<=\n)(?: {{0,3}}>){{1,{quote[0].count('>')}}}"
            source = re.sub(marks, lambda found: " " * len(found[0]), source)
        tokens = []
        for token in iter(Stream(Frame(File(self.file.path, source, start))).raw, None):
            # MathJax keeps a definition for the rest of the page.
            tokens += [Token(r"\global", token.position)] * (token.text in DEFINING)
            tokens.append(Token(" ", token.position) if token.text == PARAGRAPH else token)
        return tokens

    def _display(self, start: int, end: int, opening: int, closing: int) -> list[Token]:
        tokens = self._tex(start, end)
        begun = re.match(r"\\begin\{(\w+)", "".join(token.text for token in solid(tokens)[:20]))
        if begun and begun[1] in DISPLAYS:
            return tokens
        return [Token(r"\[", opening), *tokens, Token(r"\]", closing)]

    def _say(self, latex: str) -> None:
        self.out += placed(latex, self.cursor)

    def _close(self) -> None:
        self._say(rf"\end{{{self.open}}}" if self.open else "")
        self.open = ""

    def _block(self, inline: Element, opener: Element) -> None:
        children = [c for c in inline.children or () if c.type != "text" or c.content]
        is_heading = opener.type == "heading_open"
        styled = bool(children) and children[0].type in ("em_open", "strong_open")
        lead = children[styled].content if len(children) > styled else ""
        marked = is_heading or styled or lead.startswith(("Proof.", "Proof:"))
        lead = lead if is_heading or styled else "Proof"
        if marked and (start := _STARTS.fullmatch(lead.partition("\ue000")[0])):
            self._open(start, is_heading)
            whole = "\ue000" not in lead and (not styled or children[2].type.endswith("_close"))
            children = children[3:] if whole and styled else children[whole and is_heading :]
        elif is_heading:
            self._close()
            self._say(f"\\{_HEADINGS[min(int(opener.tag[1]), 4) - 1]}*{{")
            self._children(children)
            self._say("}")
            return
        elif self.open != "proof" and self._ends_statement(opener, inline):
            self._close()
        self._children(children)

    def _open(self, start: re.Match[str], is_heading: bool) -> None:
        self._close()
        self._find(start[1])
        name, number, note = start[1].lower(), start[2], start[3]
        self.open = name if number or name == "proof" else name + "*"
        self._under_heading = is_heading
        self._say(rf"\def\the{name}{{{number}}}" if number else "")
        self._say(rf"\begin{{{self.open}}}")
        if note or (number and name == "proof"):
            self._say("[{")
            self._words(start[0].strip(" .:") if name == "proof" else note)
            self._say("}]")
        self._say(r"\relax")

    def _ends_statement(self, opener: Element, inline: Element) -> bool:
        """A statement goes on through its formulas and lists, and to the end of its sentence."""
        fresh = opener.level == 0 and inline.content[:1].isupper()
        return bool(self.open) and fresh and not self._under_heading

    def _children(self, children: list[Element]) -> None:
        for child in children:
            if child.type == "text":
                self._words(child.content)
            elif child.type == "code_inline":
                self._say(r"\texttt{")
                self._words(child.content)
                self._say("}")
            else:
                self._say(_ELEMENTS.get(child.type, ""))

    def _find(self, words: str) -> None:
        found = self.text.find(words.strip(), self.cursor, self.cursor + 20_000)
        self.cursor = max(found, self.cursor)

    def _words(self, text: str) -> None:
        for index, part in enumerate(_MARK.split(text)):
            if index % 2 and int(part) < len(self.lifted):
                tokens, _, self.cursor = self.lifted[int(part)]
                self.out += tokens
                ended = bool(tokens) and tokens[0].text == r"\@@qed"
            else:
                self._find(part)
                self.out += _literal(part, self.cursor)
                ended = bool(_END_OF_PROOF.search(part))
            if ended and self.open == "proof":
                self._close()


def _literal(text: str, position: int) -> Iterator[Token]:
    for part in re.findall(r"[%$&{}\\~]|[^%$&{}\\~]+", text):
        escaped = {"\\": r"\textbackslash", "~": r"\textasciitilde"}.get(part)
        yield Token(escaped or "\\" * (part in "%$&{}") + part, position)
