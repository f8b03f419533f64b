"""Expands a paper's macros, and follows the conditionals whose outcome is plain."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.resources import files as resources
from pathlib import Path

from lemmacheck.sources.tex.files import File, Files
from lemmacheck.sources.tex.macros.assignments import Assignments
from lemmacheck.sources.tex.macros.conditions import PRIMITIVES, Conditions
from lemmacheck.sources.tex.macros.definitions import Macro, read_arguments, substituted, texts
from lemmacheck.sources.tex.macros.table import UNSURE, Doubt, Table
from lemmacheck.sources.tex.macros.values import NUMERALS
from lemmacheck.sources.tex.stream import Frame, Stream, solid
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.terms.errors import InputError

_COST_OF_EXPANDING = 10
_MAX_DEPTH = 40
_FLAG = re.compile(r"\\if(?!f$)[A-Za-z@]+")
# Marks that our own packages leave for the walk through the paper.
_MARK = "\\@@"


class RunawayError(InputError):
    """A macro expands for ever."""


@cache
def package(name: str) -> Mapping[str, Macro]:
    """Our own definitions of the commands of a package. Most packages have none."""
    for source in resources(__package__).joinpath("packages").iterdir():
        if source.name == f"{name}.sty":
            file = File(Path(source.name), source.read_text("utf-8"), 0)
            expander = Expander(Stream(Frame(file, at_is_letter=True)), Table())
            expander.assignments.fixed = False
            for _ in iter(expander.next, None):
                pass
            return expander.table.macros
    return {}


def expanded_under(macros: dict[str, Macro], latex: str) -> list[Token]:
    """A formula on its own. It stays as it is if its macros expand for ever."""
    expander = Expander(Stream(Frame()), Table(dict(package("latex")), macros=macros))
    tokens = list(iter(Stream(Frame(File(Path(), latex, 0))).next, None))
    try:
        return expander.expand_formula(tokens)
    except RunawayError:
        return tokens


class Expander:
    def __init__(self, stream: Stream, table: Table, files: Files | None = None) -> None:
        self.stream, self.table, self.files = stream, table, files
        # Whether we are in a formula; and if so, whether in words that it holds.
        self.in_math = self.in_box = False
        # Commands that the walk through the paper wants to see, whatever they are defined as.
        self.held: set[str] = set()
        self.built: Token | None = None
        # The open conditionals. None is one that is decided.
        self.conditionals: list[Doubt | None] = []
        self.conditions = Conditions(self)
        self._expanding_only = False
        self._depth = 0
        self._expandable: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys((r"\else", r"\or", r"\fi"), self._end_branch),
            **dict.fromkeys(self.conditions.choices, self._choose),
            **dict.fromkeys(NUMERALS, self._numeral),
            r"\expandafter": self._expand_second,
            r"\csname": self._csname,
            r"\unless": self._unless,
            r"\detokenize": self._detokenize,
            r"\@ifnextchar": self._look_ahead,
        }
        self.assignments = Assignments(self, self.conditions.word)
        self._assignments = self.assignments.commands

    def add_choice(self, command: str, test: Callable[[], bool | None]) -> None:
        self.conditions.choices[command] = test
        self._expandable[command] = self._choose

    def expand_formula(self, tokens: list[Token]) -> list[Token]:
        """A formula from one of our comments, under the macros now in force."""
        inner = Expander(Stream(Frame(pending=tokens[::-1])), replace(self.table, doubts=[]))
        inner.in_math = True
        depth = self.table.open_group()
        try:
            return list(iter(inner.next, None))
        finally:
            self.table.close_groups(depth)

    def expanded(self, tokens: list[Token]) -> list[Token]:
        """As `\\edef` has them: macros are replaced, and nothing is defined."""
        with self.stream.confined_to(tokens):
            found: list[Token] = []
            while token := self.next_expanded():
                if token.text == r"\noexpand":
                    found += solid([kept] if (kept := self.stream.next()) else [])
                elif token.text == r"\unexpanded":
                    found += self.stream.argument() or []
                else:
                    found.append(token)
            return found

    def next_expanded(self) -> Token | None:
        before, self._expanding_only = self._expanding_only, True
        try:
            with self._deeper():
                return self.next()
        finally:
            self._expanding_only = before

    def next(self) -> Token | None:
        """The next token that is not a macro. None at the end of the innermost file."""
        while token := self.stream.next():
            if token.text[0] != "\\" or (token := self._obey(token)):
                self.assignments.is_global &= self._expanding_only
                return token
        return None

    def _obey(self, token: Token) -> Token | None:
        """Expands or carries out a command. What is not ours to is given back."""
        name, macro = token.text, self.table.get(token.text)
        if self.stream.credit < 0:
            raise RunawayError(f"the macro {name} expands for ever", None, token.position)
        if name == r"\@builtin" and not self._expanding_only:
            return self.stream.next()
        if macro is not None and macro.primitive and macro.body:
            self._note_call(token, token.position)
            name = str(macro.body[0])
            token, macro = Token(name, token.position), None
        if name in self.held and not self.in_math:
            return token
        if macro is None or not self.can_follow(macro):
            if not self.in_math and not self._expanding_only and name in self.table.text:
                macro = self.table.text[name]
            elif macro is not None and not _FLAG.fullmatch(name):
                return Token(name + "?", token.position)
            else:
                macro = None
        if macro is not None:
            # Whether this is mathematics is known only where the text is used.
            if self._expanding_only and name == r"\ensuremath":
                return token
            return None if self.call(macro, token) else Token(name + "?", token.position)
        if name in self._expandable:
            self._expandable[name](token)
        elif name in self._assignments and not self._expanding_only:
            self._assignments[name](token)
        elif self._is_conditional(name):
            with self._deeper():
                return self._test(token)
        else:
            return token
        return None

    def can_follow(self, macro: Macro) -> bool:
        """Not if it calls on LaTeX's own programming."""
        known = (self.table.macros, self.table.defaults, self._expandable, self._assignments)
        return macro is not UNSURE and all(
            name.startswith((_MARK, r"\if", r"\@builtin")) or any(name in some for some in known)
            for name in macro.internals
        )

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        try:
            if self._depth > _MAX_DEPTH:
                raise RunawayError("a macro expands for ever", None, self.stream.reached)
            yield
        finally:
            self._depth -= 1

    def _note_call(self, token: Token, last: int) -> None:
        if self.files is not None:
            self.files.called(token.position, last)

    def call(self, macro: Macro, token: Token) -> bool:
        """False if its arguments do not fit."""
        stream = self.stream
        stream.reached = token.position
        arguments = read_arguments(stream, macro, token.position, self.in_math)
        if arguments is None:
            return False
        self._note_call(token, stream.reached)
        size = sum(len(arguments[part]) for part in macro.body if isinstance(part, int))
        stream.credit -= _COST_OF_EXPANDING
        if stream.credit < size:
            raise RunawayError(f"the macro {token.text} expands for ever", None, token.position)
        stream.push(substituted(macro.body, arguments, token.position))
        return True

    def _spell(self, text: str, token: Token) -> None:
        self.stream.push([Token(character, token.position) for character in text])

    # Commands that make tokens

    def _expand_second(self, _: Token) -> None:
        first, second = self.stream.next(), self.stream.next()
        if second is not None and second.text[0] == "\\" and second.text not in self._assignments:
            with self._deeper():
                second = self._obey(second)
        self.stream.push([token for token in (first, second) if token])

    def _csname(self, token: Token) -> None:
        name = "\\"
        while (part := self.next_expanded()) and len(part.text) == 1 and part.text not in "{}":
            name += part.text
        whole = part is not None and part.text == r"\endcsname"
        self.built = Token(name + "?" * (name == "\\" or not whole), token.position)
        self._note_call(token, part.position if whole and part else token.position)
        self.stream.push([self.built] if whole or part is None else [self.built, part])

    def _detokenize(self, token: Token) -> None:
        self._spell(
            "".join(texts(self.stream.argument())).replace("\\", "/").replace("%", ""), token
        )

    def _numeral(self, token: Token) -> None:
        name = self.conditions.word()
        value = self.table.counters.values.get(name)
        if value is None or (name in self.table.counters.unsure and token.text == r"\value"):
            self.stream.push([Token(token.text + "?", token.position)])
        else:
            self._spell(NUMERALS[token.text](value), token)

    def _look_ahead(self, _: Token) -> None:
        wanted, yes, no = self.stream.name(), self.stream.argument(), self.stream.argument()
        found = self.stream.peek() == {r"\bgroup": "{"}.get(wanted, wanted)
        self.stream.push((yes if found else no) or [])

    # Conditionals

    def _is_conditional(self, name: str) -> bool:
        """An unknown `\\ifthis` is some package's flag, unless an argument follows it."""
        if not name.startswith(r"\if") or name in self.conditions.choices:
            return False
        macro = self.table.get(name)
        if name in PRIMITIVES or macro is UNSURE:
            return True
        if macro is not None:
            return macro.primitive and macro.body[0] in PRIMITIVES
        return bool(_FLAG.fullmatch(name)) and self.stream.peek() not in ("{", "[")

    def _choose(self, token: Token) -> None:
        """A test with both branches as arguments."""
        with self._deeper():
            outcome = self.conditions.choices[token.text]()
        yes, no = (self.stream.argument(self.in_math) or [] for _ in range(2))
        self._note_call(token, self.stream.reached)
        if outcome is None:
            both = (r"\ifundecided", r"\relax", 0, r"\else", 1, r"\fi")
            self.stream.push(substituted(both, [yes, no], token.position))
        else:
            self.stream.push(yes if outcome else no)

    def _unless(self, _: Token) -> None:
        if token := self.stream.next_solid():
            macro = self.table.get(token.text)
            name = str(macro.body[0]) if macro and macro.primitive and macro.body else token.text
            spoilt = self._test(Token(name, token.position), negated=True)
            self.stream.push([spoilt] if spoilt else [])

    def _test(self, token: Token, negated: bool = False) -> Token | None:
        """Both branches are read when we cannot tell the outcome."""
        if token.text == r"\ifcase":
            skips = self.conditions.number()
        else:
            outcome = self.conditions.outcome(token.text)
            skips = None if outcome is None else -(outcome == negated)
        if skips is None:
            doubt = Doubt(self._typed(token), token.position)
            self.conditionals.append(doubt)
            self.table.doubts.append(doubt)
            # A formula with both branches in it is neither: the test stays, to spoil it.
            return Token(doubt.test + "?", token.position) if self.in_math else None
        end = r"\or"
        while skips and end == r"\or":
            end, skips = self._skip_branch(token), skips - 1
        if end != r"\fi":
            self.conditionals.append(None)
        return None

    def _typed(self, token: Token) -> str:
        at = token.position
        typed = self.files and re.match(r"\\[A-Za-z@]+", self.files.text(at, at + 40))
        return typed[0] if typed else token.text

    def _end_branch(self, token: Token) -> None:
        if not self.conditionals:
            return
        decided = self.conditionals[-1] is None
        while decided and token.text != r"\fi" and self._skip_branch(token) != r"\fi":
            pass
        if decided or token.text == r"\fi":
            self.close_conditionals(len(self.conditionals) - 1)

    def close_conditionals(self, down_to: int) -> None:
        closed = {id(doubt) for doubt in self.conditionals[down_to:]}
        self.table.doubts[:] = [doubt for doubt in self.table.doubts if id(doubt) not in closed]
        del self.conditionals[down_to:]

    def _skip_branch(self, start: Token) -> str:
        """Gives the command that ends it."""
        stream, depth, before = self.stream, 0, ""
        while token := stream.prose() or stream.raw():
            text = r"\fi" if token.text == r"\repeat" else token.text
            if not depth and text in (r"\else", r"\or", r"\fi"):
                return text
            # A flag that is made in the branch is no conditional yet.
            made = before in (r"\newif", r"\let", r"\def") and text not in PRIMITIVES
            depth += (not made and self._is_conditional(text)) - (text == r"\fi")
            before = text
        if self.files is not None and not stream.top.package:
            cause = f"this {self._typed(start)} has no \\fi, so the rest of the file is not read"
            self.files.lose(start.position, cause)
        return r"\fi"
