"""Expands a paper's macros, and follows the conditionals whose outcome is plain."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lemmacheck.sources.tex.definitions import DEFINING, Macro, read_definition
from lemmacheck.sources.tex.files import File
from lemmacheck.sources.tex.stream import Frame, Stream
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.syntax.latex.vocabulary import commands
from lemmacheck.terms.errors import InputError

# Papers redefine these to change how they look, never what they mean.
_FIXED = frozenset(
    {r"\begin", r"\end", r"\left", r"\right", r"\label", r"\tag", r"\ref", r"\eqref", r"\cite"}
    | {r"\[", r"\]", "\\\\", r"\input", r"\include", r"\usepackage", r"\text", r"\qedhere"}
    | {r"\footnote", r"\newtheorem", r"\sqrt", r"\frac", r"\widebar", r"\par", r"\item"}
)
_CONDITIONALS = commands(
    "if iftrue iffalse ifnum ifx ifdefined ifmmode ifdim ifodd ifcase ifcat ifhmode ifvmode "
    "ifcsname ifvoid"
)
_EMPTINESS_TESTS = commands("ifstrempty ifblank ifempty @ifmtarg")
_COST_OF_EXPANDING = 10
_MAX_DEPTH = 100
# What a macro becomes when we cannot tell which of its definitions holds.
_UNSURE = Macro((), primitive=True)


class RunawayError(InputError):
    """A macro expands for ever."""


def _solid(tokens: list[Token]) -> list[str]:
    return [token.text for token in tokens if token.text != " "]


class Expander:
    def __init__(self, stream: Stream, macros: dict[str, Macro] | None = None) -> None:
        self.stream = stream
        self.macros = {} if macros is None else macros
        self.in_display = False
        self.flags: dict[str, bool] = {}
        # For each open conditional whose outcome we cannot tell, what it has defined; else None.
        self.conditionals: list[set[str] | None] = []
        # For each open group, the definitions that its end brings back.
        self.groups: list[dict[str, Macro]] = []
        self._depth = 0

    def expand_formula(self, tokens: list[Token]) -> list[Token]:
        """A formula from one of our comments, under the macros now in force."""
        inner = Expander(Stream(Frame(File(Path(), "", 0), pending=tokens[::-1])), self.macros)
        inner.in_display = True
        return list(iter(inner.next, None))

    def next(self) -> Token | None:
        """The next token that is not a macro. None at the end of the innermost file."""
        while token := self.stream.next():
            macro = self.macros.get(token.text)
            if macro is not None and macro.primitive:
                return Token(str(macro.body[0]) if macro.body else token.text + "?", token.position)
            if token.text[0] != "\\" or not self._obeyed(token):
                return token
        return None

    def _obeyed(self, token: Token) -> bool:
        """Expand or carry out a command, if it is ours to."""
        text, stream = token.text, self.stream
        if stream.credit < 0:
            raise RunawayError(f"the macro {text} expands for ever", None, token.position)
        if text in self.macros:
            return self.call(self.macros[text], token)
        if text in DEFINING:
            for name, macro in read_definition(stream, text).items():
                if macro is not None and text in (r"\edef", r"\xdef"):
                    macro = self._frozen(macro)
                if "rovide" not in text or name not in self.macros:
                    self._define(name, macro, everywhere=text in (r"\gdef", r"\xdef"))
        elif text == r"\let":
            self._let()
        elif text == r"\@ifstar":
            starred, plain = stream.argument(), stream.argument()
            stream.push((starred if stream.accept("*") else plain) or [])
        elif text == r"\ifthenelse" or text in _EMPTINESS_TESTS:
            return self._choose(token)
        elif text == r"\newif":
            self._flag()
        elif text in _CONDITIONALS or text in self.flags or text.startswith(r"\if@"):
            outcome = self._outcome(text)
            self._branch(outcome)
            # A formula with both branches in it is neither: the test stays, to spoil it.
            return outcome is not None or not self.in_display
        elif text in (r"\else", r"\fi"):
            decided = bool(self.conditionals) and self.conditionals[-1] is None
            if text == r"\else" and decided:
                self._skip_branch()
            if self.conditionals and (decided or text == r"\fi"):
                self.conditionals.pop()
        elif (flag := re.sub(r"\\(.+)(true|false)$", r"\\if\1", text)) in self.flags:
            self.flags[flag] = text.endswith("true")
        elif text in (r"\expandafter", r"\csname"):
            with self._deeper(token):
                if text == r"\csname":
                    self._csname(token)
                else:
                    self._expand_second()
        else:
            return False
        return True

    @contextmanager
    def _deeper(self, token: Token) -> Iterator[None]:
        self._depth += 1
        try:
            if self._depth > _MAX_DEPTH:
                raise RunawayError(f"{token.text} expands for ever", None, token.position)
            yield
        finally:
            self._depth -= 1

    def call(self, macro: Macro, token: Token) -> bool:
        """False if its arguments do not fit, or it calls on LaTeX's own programming."""
        if macro.primitive or not macro.internals <= self.macros.keys():
            return False
        stream, arguments = self.stream, []
        if macro.starred:
            stream.accept("*")
        if not all(stream.accept(text, skip_spaces=False) for text in macro.prefix):
            return False
        for index, delimiter in enumerate(macro.delimiters):
            comments = len(stream.comments)
            if index == 0 and macro.default is not None:
                given = stream.option(self.in_display)
                if given is None:
                    given = [Token(text, token.position) for text in macro.default]
            elif delimiter:
                given = stream.until(delimiter, self.in_display)
            else:
                given = stream.argument(self.in_display)
            if given is None:
                return False
            if index not in macro.body:
                del stream.comments[comments:]
            arguments.append(given)
        body: list[Token] = []
        for part in macro.body:
            body += arguments[part] if isinstance(part, int) else [Token(part, token.position)]
            if len(body) > max(stream.credit, 0) + len(macro.body):
                break
        stream.credit -= _COST_OF_EXPANDING
        stream.push(body)
        if stream.credit < 0:
            raise RunawayError(f"the macro {token.text} expands for ever", None, token.position)
        return True

    def _choose(self, token: Token) -> bool:
        """A test with both branches as arguments. False, with nothing read, if it is not plain."""
        stream = self.stream
        test = stream.argument(self.in_display)
        if test is None:
            return False
        holds = self._holds(test) if token.text == r"\ifthenelse" else not _solid(test)
        if holds is None:
            stream.push([Token("{", token.position), *test, Token("}", token.position)])
            return False
        yes, no = stream.argument(self.in_display), stream.argument(self.in_display)
        stream.push((yes if holds else no) or [])
        return True

    def _holds(self, test: list[Token]) -> bool | None:
        """Of `\\equal{a}{b}` and `\\isempty{a}`."""
        inner = Stream(Frame(File(Path(), "", 0), pending=test[::-1]))
        count = {r"\equal": 2, r"\isempty": 1}.get(inner.name())
        texts = [tuple(_solid(inner.argument() or [])) for _ in range(count or 0)]
        if count is None or inner.next_solid() is not None:
            return None
        left, right = (self._frozen(Macro(text)).body for text in (*texts, ())[:2])
        unexpanded = any(part in self.macros for part in (*left, *right))
        return None if left != right and left and right and unexpanded else left == right

    def _frozen(self, macro: Macro) -> Macro:
        """\\edef takes the macros in a body as they are now, which may include the one defined."""
        body: list[str | int] = []
        for part in macro.body:
            inner = self.macros.get(part) if isinstance(part, str) else None
            plain = inner is not None and not inner.delimiters and inner.body
            body += inner.body if inner and plain else [part]
        self.stream.credit -= len(body)
        return replace(macro, body=tuple(body))

    def _define(self, name: str, macro: Macro | None, everywhere: bool = False) -> None:
        if name in _FIXED:
            return
        old = self.macros.get(name)
        if old is not None and self.groups and not everywhere:
            self.groups[-1].setdefault(name, old)
        for defined in self.conditionals:
            if defined is not None:
                macro = _UNSURE if name in defined and macro != old else macro
                defined.add(name)
        self.macros[name] = macro or _UNSURE

    def open_group(self) -> None:
        self.groups.append({})

    def close_group(self) -> None:
        if self.groups:
            self.macros.update(self.groups.pop())

    def _let(self) -> None:
        name = self.stream.next_solid()
        self.stream.accept("=")
        other = self.stream.next_solid()
        if name is None or other is None or not name.text.startswith("\\"):
            return
        if other.text in (r"\relax", r"\undefined", r"\@undefined"):
            self.macros.pop(name.text, None)
        elif other.text in (r"\iftrue", r"\iffalse"):
            self.flags[name.text] = other.text == r"\iftrue"
        else:
            self._define(
                name.text, self.macros.get(other.text, Macro((other.text,), primitive=True))
            )

    def _flag(self) -> None:
        if name := self.stream.next_solid():
            self.flags[name.text] = False

    def _expand_second(self) -> None:
        first, second = self.stream.next(), self.stream.next()
        if second is not None and not (second.text[0] == "\\" and self._obeyed(second)):
            self.stream.push([second])
        self.stream.push([first] if first else [])

    def _csname(self, token: Token) -> None:
        name = "\\"
        while (part := self.next()) and len(part.text) == 1 and part.text not in "{}":
            name += part.text
        if part is not None and part.text != r"\endcsname":
            self.stream.push([part])
        self.stream.push([Token(name + "?" * (name == "\\"), token.position)])

    def _outcome(self, test: str) -> bool | None:
        if test in (r"\ifx", r"\ifdefined"):
            tokens = [self.stream.next_solid() for _ in range(1 + (test == r"\ifx"))]
            names = [token.text if token else "" for token in tokens]
            known = [name in self.macros or not name.startswith("\\") for name in names]
            if test == r"\ifdefined":
                return known[0] or None
            meanings = [self.macros.get(name, name) for name in names]
            # `\ifx\\#1\\` asks whether an argument is empty.
            fenced = names[0] == "\\\\" or (names[0] == r"\relax" and self.in_display)
            plain = any(known) or fenced or names[0] == names[1]
            return meanings[0] == meanings[1] if plain else None
        if test == r"\if" and self.stream.accept(r"\relax") and self.stream.accept(r"\detokenize"):
            return not self.stream.argument() and self.stream.accept(r"\relax")
        if test == r"\ifnum":
            return self._comparison()
        fixed = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": self.in_display}
        return fixed.get(test, self.flags.get(test))

    def _comparison(self) -> bool | None:
        text = ""
        while len(text) < 40 and (token := self.stream.next()):
            macro = self.macros.get(token.text)
            part = "".join(map(str, macro.body)) if macro and not macro.delimiters else token.text
            if not re.fullmatch(r"[-0-9<=> ]+", part):
                self.stream.push([token])
                break
            text += part
            if re.fullmatch(r".*[<=>] *-?[0-9]+ ", text):
                break
        match = re.fullmatch(r" *(-?[0-9]{1,9}) *([<=>]) *(-?[0-9]{1,9}) *", text)
        if match is None:
            return None
        left, right = int(match[1]), int(match[3])
        return {"<": left < right, "=": left == right, ">": left > right}[match[2]]

    def _branch(self, outcome: bool | None) -> None:
        """Both branches are read when we cannot tell the outcome."""
        if outcome is None:
            self.conditionals.append(set())
        elif outcome or self._skip_branch():
            self.conditionals.append(None)

    def _skip_branch(self) -> bool:
        """True if the branch ends at an \\else."""
        comments, depth = len(self.stream.comments), 0
        text = before = ""
        while depth >= 0 and not (text == r"\else" and depth == 0):
            self.stream.skip_prose()
            token = self.stream.next()
            if token is None:
                break
            before, text = text, token.text
            opens = text in _CONDITIONALS or text in self.flags or text.startswith(r"\if@")
            depth += (opens and before != r"\newif") - (text == r"\fi")
        del self.stream.comments[comments:]
        return text == r"\else"
