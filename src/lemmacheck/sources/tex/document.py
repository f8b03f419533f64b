"""Walks a paper, for its environments, displays, labels and our comments, in order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from lemmacheck.sources.tex.expansion import Expander, RunawayError
from lemmacheck.sources.tex.files import Files
from lemmacheck.sources.tex.stream import PARAGRAPH, Comment, Frame, Stream
from lemmacheck.syntax.latex.lettering import written
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.syntax.latex.vocabulary import words
from lemmacheck.terms.errors import InputError

_DISPLAYS = words(
    "equation align alignat flalign xalignat gather multline eqnarray displaymath dmath "
    "IEEEeqnarray empheq"
)
_WITH_COLUMNS = ("alignat", "xalignat", "IEEEeqnarray", "empheq")
_VERBATIM = words("verbatim Verbatim lstlisting minted comment filecontents")
_STATEMENTS = words(
    "theorem lemma proposition corollary definition claim fact conjecture remark example "
    "assumption observation exercise problem property condition hypothesis restatable "
    "thm lem prop cor defn dfn rem rmk"
)
_NEW_STATEMENT = (r"\newtheorem", r"\declaretheorem", r"\spnewtheorem", r"\newmdtheoremenv")
_INPUTS = (r"\input", r"\include", r"\subfile", r"\InputIfFileExists")
_IMPORTS = (r"\import", r"\subimport")
_PACKAGES = (r"\usepackage", r"\RequirePackage")
_ROOT = re.compile(r"^%\s*!\s*TeX\s+root\s*=\s*(.+?)\s*$", re.IGNORECASE | re.MULTILINE)
# Follows the closing code of an environment that the paper defines.
_ENDED = "ended "
_MAX_RUNAWAYS = 5
_MAX_DISPLAY = 100_000


@dataclass(frozen=True)
class Enter:
    """The start of a theorem-like statement, or else of a proof."""

    is_statement: bool
    # The labels in `\begin{proof}[Proof of Lemma~\ref{...}]`.
    about: tuple[str, ...] = ()


@dataclass(frozen=True)
class Leave:
    pass


@dataclass(frozen=True)
class Heading:
    pass


@dataclass(frozen=True)
class Label:
    name: str


@dataclass(frozen=True)
class Display:
    environment: str
    position: int
    tokens: list[Token]
    comments: list[Comment]
    fault: str = ""


Event: TypeAlias = Enter | Leave | Heading | Label | Comment | Display


class Document:
    def __init__(self, path: Path, allow_outside: bool) -> None:
        self.files = Files(path, allow_outside)
        self.stream = Stream(Frame(self.files.load(path)))
        self.expander = Expander(self.stream)
        self._statements = set(_STATEMENTS)
        self._environments: list[str] = []
        self._packages: set[Path] = set()
        self._inline = False
        self._preamble = False
        self._runaways = 0
        # Whether we are in the preamble of the main file that a chapter names.
        self._borrowing = False

    def events(self) -> Iterator[Event]:
        """Raises InputError for a paper that cannot be read at all."""
        self._borrow_preamble()
        while self.stream.frames:
            try:
                yield from self._walk()
            except RunawayError as error:
                self._recover(error)

    def _borrow_preamble(self) -> None:
        chapter = self.stream.top.file
        root = _ROOT.search(chapter.text[:1000])
        if root is not None and r"\documentclass" not in chapter.text:
            path = self.files.find(root[1], ".tex", self.files.folder, root.start())
            if path is not None and path.resolve() != chapter.path.resolve():
                self.stream.frames.append(Frame(self.files.load(path)))
                self._borrowing = True

    def _recover(self, error: RunawayError) -> None:
        """A loop in a package, or on a test that we cannot decide, may well end in TeX."""
        undecided = any(test is not None for test in self.expander.conditionals)
        position = error.position or 0
        self._runaways += 1
        if not (undecided or self.stream.top.package) or self._runaways > _MAX_RUNAWAYS:
            raise InputError(f"{self.files.place(position)}: {error.cause}") from None
        self.files.warn(position, error.cause.replace("expands for ever", "could not be followed"))
        self.stream.top.pending.clear()
        self.stream.renew_credit()
        self.expander.conditionals.clear()
        self.expander.in_display = False

    def _walk(self) -> Iterator[Event]:
        stream = self.stream
        while stream.frames:
            stream.skip_prose()
            token = self.expander.next()
            if stream.comments:
                yield from self._comments_before(token)
            if token is None:
                stream.frames.pop()
                self._borrowing &= len(stream.frames) > 1
            elif len(token.text) > 1 or token.text in "${}":
                yield from self._meet(token)

    def _comments_before(self, token: Token | None) -> list[Comment]:
        """A macro's arguments are read ahead of their turn, and their comments with them."""
        comments = self.stream.comments
        due = [c for c in comments if token is None or c.position <= token.position]
        del comments[: len(due)]
        return [] if self.stream.top.package else due

    def _meet(self, token: Token) -> Iterator[Event]:
        stream, text = self.stream, token.text
        if text in ("{", r"\begingroup") and not self._preamble:
            self.expander.open_group()
        elif text in ("}", r"\endgroup") and not self._preamble:
            self.expander.close_group()
        elif text in _INPUTS or text in _IMPORTS:
            self._input(token)
        elif text in _PACKAGES:
            self._use_packages(token)
        elif text in _NEW_STATEMENT:
            stream.accept("*")
            stream.option()
            self._statements.add(stream.name())
        elif text in (r"\makeatletter", r"\makeatother"):
            stream.top.at_is_letter = text == r"\makeatletter" or stream.top.package
        elif text == r"\endinput" and not any(c is not None for c in self.expander.conditionals):
            stream.top.offset = len(stream.top.file.text)
        elif not stream.top.package:
            yield from self._meet_in_text(token)

    def _meet_in_text(self, token: Token) -> Iterator[Event]:
        stream, text = self.stream, token.text
        if text == PARAGRAPH:
            self._inline = False
        elif text == "$" and (self._inline or not stream.accept("$", skip_spaces=False)):
            self._inline = not self._inline
        elif text in ("$", r"\["):
            yield self._display(text, token)
        elif text == r"\begin":
            yield from self._begin(stream.name(), token)
        elif text == r"\end":
            name = stream.name()
            if not self._expand_end(name, token):
                yield from self._end(name)
        elif text.startswith(_ENDED):
            yield from self._end(text.removeprefix(_ENDED))
        elif text in (r"\chapter", r"\section", r"\subsection", r"\appendix"):
            yield Heading()
        elif text == r"\label":
            yield Label(stream.name())
        elif text == r"\documentclass":
            self._preamble = len(stream.frames) == 1 or self._borrowing
        elif text in (r"\verb", r"\lstinline"):
            stream.skip_verbatim(r"\{.*?\}|\*?(.).*?\1|\n")
        elif text in (r"\url", r"\href"):
            stream.skip_verbatim(r"\}|\n")
        elif text in self.expander.macros and self._shows_display(text):
            self.files.warn(token.position, f"the argument of {text} does not end: it is left out")

    def _shows_display(self, name: str) -> bool:
        macro = self.expander.macros[name]
        return not macro.internals and not {r"\begin", r"\[", "$"}.isdisjoint(macro.body)

    def _file_name(self) -> str:
        """It may be made by macros, and need not be in braces."""
        name, braces = "", self.stream.accept("{")
        while (token := self.expander.next()) and token.text != ("}" if braces else " "):
            if token.text == PARAGRAPH or (len(token.text) > 1 and not braces):
                self.stream.push([token])
                break
            name += token.text
        return name.strip().strip('"')

    def _input(self, token: Token) -> None:
        name = self._file_name()
        if token.text in _IMPORTS:
            name = str(Path(name, self._file_name()))
        top = self.stream.top
        suffix = ".sty" if top.package and not name.endswith(".tex") else ".tex"
        path = self.files.find(name, suffix, top.file.path.parent, token.position)
        if path is None:
            return
        chain = [frame.file.path for frame in self.stream.frames]
        if path.resolve() in [file.resolve() for file in chain]:
            names = " -> ".join(file.name for file in (*chain, path))
            place = self.files.place(token.position)
            raise InputError(f"{place}: the files input each other in a cycle: {names}")
        self.stream.frames.append(Frame(self.files.load(path), top.package, top.at_is_letter))

    def _use_packages(self, token: Token) -> None:
        self.stream.option()
        beside = self.stream.top.file.path.parent
        for name in reversed(self._file_name().split(",")):
            path = self.files.find(name.strip(), ".sty", beside, token.position)
            if path is not None and path.resolve() not in self._packages:
                self._packages.add(path.resolve())
                self.stream.frames.append(Frame(self.files.load(path), True, True))

    def _begin(self, name: str, token: Token) -> Iterator[Event]:
        plain = name.rstrip("*")
        if plain in _VERBATIM:
            self.stream.skip_verbatim(rf"\\end\s*\{{{re.escape(name)}\}}")
        elif plain in _DISPLAYS:
            if plain in _WITH_COLUMNS:
                self.stream.option(in_display=True)
                self.stream.argument(in_display=True)
            yield self._display(name, token)
        elif name == "document":
            self._preamble = False
            if self._borrowing:
                del self.stream.frames[1:]
                self._borrowing = False
        else:
            self._environments.append(name)
            self.expander.open_group()
            if self._has_scope(name):
                yield Enter(False, self._referred_to()) if _is_proof(name) else Enter(True)
            if macro := self.expander.macros.get(f"begin {name}"):
                self.expander.call(macro, token)

    def _referred_to(self) -> tuple[str, ...]:
        title = self.stream.option(in_display=True)
        if title is None:
            return ()
        self.stream.push(
            [Token("[", title[0].position), *title, Token("]", title[-1].position)] if title else []
        )
        return tuple(re.findall(r"ref\s*\{([^}]*)\}", written(self.expander.expand_formula(title))))

    def _has_scope(self, name: str) -> bool:
        plain = name.rstrip("*")
        return _is_proof(name) or not self._statements.isdisjoint((name, plain, plain.lower()))

    def _expand_end(self, name: str, token: Token) -> bool:
        macro = self.expander.macros.get(f"end {name}")
        if macro is None or name.rstrip("*") in _DISPLAYS:
            return False
        self.stream.push([Token(_ENDED + name, token.position)])
        self.expander.call(macro, token)
        return True

    def _end(self, name: str) -> Iterator[Event]:
        if name == "document":
            self.stream.top.offset = len(self.stream.top.file.text)
        while name in self._environments:
            self.expander.close_group()
            innermost = self._environments.pop()
            if self._has_scope(innermost):
                yield Leave()
            if innermost == name:
                break

    def _display(self, opening: str, token: Token) -> Display:
        self._inline = False
        self.expander.in_display = True
        tokens, closing = self._contents(opening)
        self.expander.in_display = False
        self.stream.finish_line()
        end = max(part.position for part in (closing or token, *tokens))
        waiting = self.stream.comments
        count = (
            sum(c.position <= end for c in waiting) if self.stream.top.pending[1:] else len(waiting)
        )
        comments, waiting[:] = waiting[:count], waiting[count:]
        fault = "" if closing else "this display is never closed"
        if len(tokens) > _MAX_DISPLAY:
            fault = f"this display is over {_MAX_DISPLAY:,} symbols long"
        return Display(opening.rstrip("*"), token.position, tokens, comments, fault)

    def _contents(self, opening: str) -> tuple[list[Token], Token | None]:
        """The tokens of a display, and the one that closes it. Braces do not hold it open."""
        tokens: list[Token] = []
        inner: list[str] = []
        while token := self.expander.next():
            text = token.text
            if text == r"\]" and opening == r"\[":
                return tokens, token
            if text == opening == "$" and self.stream.accept("$", skip_spaces=False):
                return tokens, token
            outer = text.startswith(_ENDED) and text.removeprefix(_ENDED) in self._environments
            if outer or text == r"\[" or (text == PARAGRAPH and opening == "$"):
                self.stream.push([token])
                break
            if text not in (r"\begin", r"\end"):
                tokens += [] if text.startswith(_ENDED) else [token]
                continue
            name = self.stream.name()
            if text == r"\end" and name == opening:
                return tokens, token
            if text == r"\end" and self._expand_end(name, token):
                continue
            spelt = [Token(part, token.position) for part in (text, "{", *name, "}")]
            ends_outer = text == r"\end" and name not in inner
            if ends_outer or name.rstrip("*") in _DISPLAYS or self._has_scope(name):
                self.stream.push(spelt)
                break
            macro = self.expander.macros.get(f"begin {name}")
            if macro is None or not self.expander.call(macro, token):
                inner.append(name)
                tokens += spelt
        return tokens, None


def _is_proof(name: str) -> bool:
    return "proof" in name.lower() or name.rstrip("*") in ("pf", "prf")
