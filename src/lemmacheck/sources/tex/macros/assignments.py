"""The commands that change a macro or a counter."""

import re
from collections.abc import Callable
from dataclasses import replace

from lemmacheck.sources.tex.macros.conditions import Expanding
from lemmacheck.sources.tex.macros.definitions import (
    DEFINING,
    Macro,
    read_definition,
    substituted,
    texts,
)
from lemmacheck.sources.tex.macros.values import keyed, listed_items
from lemmacheck.sources.tex.stream import solid
from lemmacheck.syntax.latex.tokens import Token


class Assignments:
    """`word` reads an argument as text."""

    def __init__(self, reader: Expanding, word: Callable[[], str]) -> None:
        self.reader, self.stream, self.table, self.word = reader, reader.stream, reader.table, word
        # Whether the commands that papers only restyle are kept from being redefined.
        self.fixed = True
        self.is_global = False
        self.commands: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(DEFINING, self._definition),
            r"\let": self._let,
            r"\newif": self._new_flag,
            r"\global": lambda _: setattr(self, "is_global", True),
            r"\@spoil": lambda _: self.table.define(self.stream.name(), None),
            r"\@append": self._append,
            r"\@keys": self._keys,
            r"\@each": self._each,
            r"\stepcounter": lambda _: self.table.counters.step(self.word()),
            r"\setcounter": self._count,
            r"\addtocounter": self._count,
            r"\@addtoreset": self._reset,
            r"\@removefromreset": self._reset,
        }

    def _define(self, name: str, macro: Macro | None, everywhere: bool = False) -> None:
        if not self.fixed and macro is not None:
            self.table.macros[name] = macro
        else:
            self.table.define(name, macro, everywhere or self.is_global, self.stream.top.package)
        self.is_global = False

    def _definition(self, token: Token) -> None:
        command = token.text
        for name, macro in read_definition(self.stream, command).items():
            if macro is not None and command in (r"\edef", r"\xdef"):
                macro = self._frozen(macro, token)
            if "rovide" in command:
                self.table.provide(name, macro)
            else:
                self._define(name, macro, command in (r"\gdef", r"\xdef"))

    def _frozen(self, macro: Macro, token: Token) -> Macro:
        # An argument's number travels through the expansion as the token #1.
        numbers = [[Token(f"#{index}", token.position)] for index in range(9)]
        body = texts(self.reader.expanded(substituted(macro.body, numbers, token.position)))
        return replace(macro, body=tuple(int(t[1]) if t[0] == "#" and t[1:] else t for t in body))

    def _let(self, _: Token) -> None:
        name = self.stream.next_solid()
        self.stream.accept("=")
        other = self.stream.next_solid()
        if name is None or other is None or not name.text.startswith("\\"):
            return
        if other.text in (r"\relax", r"\undefined", r"\@undefined"):
            self.table.forget(name.text, self.is_global)
            self.is_global = False
        else:
            self._define(
                name.text, self.table.get(other.text) or Macro((other.text,), primitive=True)
            )

    def _new_flag(self, _: Token) -> None:
        token = self.stream.next_solid()
        if token is not None and token.text.startswith(r"\if"):
            for state in ("true", "false"):
                setting = Macro((r"\let", token.text, r"\if" + state))
                self._define("\\" + token.text[3:] + state, setting)
            self._define(token.text, Macro((r"\iffalse",), primitive=True))

    def _append(self, _: Token) -> None:
        """Proofs are often gathered so, for an appendix. LaTeX's own macros we cannot extend."""
        name, more = self.stream.name(), texts(self.stream.argument())
        old = self.table.macros.get(name)
        is_plain = old is not None and not (old.primitive or old.parameters or old.prefix)
        self._define(name, Macro((*old.body, *more)) if old and is_plain else None)

    def _keys(self, _: Token) -> None:
        """`\\@keys{a}{b=c}` makes the macro named `a b` stand for c."""
        prefix = self.word()
        for key, value in keyed(self.stream.argument() or []).items():
            self._define(f"\\{prefix} {key}", Macro(tuple(texts(value))), everywhere=True)

    def _each(self, token: Token) -> None:
        """`\\@each{code}{a,b}` is `code{a}code{b}`. A list may be `A,...,Z`."""
        code, listed = self.stream.argument() or [], self.stream.argument() or []
        listed = self.reader.expanded(listed) if len(listed) == 1 else listed
        items = listed_items(listed)
        if match := re.fullmatch(r"(\w),(?:\w,)*\.\.\.,(\w)", "".join(texts(solid(listed)))):
            span = range(ord(match[1]), ord(match[2]) + 1)
            items = [[Token(chr(number), token.position)] for number in span[:100]]
        for item in reversed(items):
            self.stream.push(substituted((0, "{", 1, "}"), [code, item], token.position))

    def _count(self, token: Token) -> None:
        counters, name, text = self.table.counters, self.word(), self.word()
        value = int(text) if re.fullmatch(r"[-+]?[0-9]{1,9}", text) else None
        if value is not None and token.text == r"\addtocounter":
            value += counters.values.get(name, 0)
        counters.assign(name, None if self.table.undecided else value)

    def _reset(self, token: Token) -> None:
        inner, outer = self.word(), self.word()
        resets = self.table.counters.resets[outer]
        (resets.add if token.text == r"\@addtoreset" else resets.discard)(inner)
