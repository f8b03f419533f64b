"""Enters and leaves the environments and groups of the running text."""

import re
from dataclasses import dataclass, replace

from lemmacheck.sources.tex.events import (
    STATEMENTS,
    Begin,
    End,
    Item,
    Label,
    Piece,
    Reference,
    Text,
)
from lemmacheck.sources.tex.macros.definitions import (
    NO_VALUE,
    Macro,
    read_arguments,
    substituted,
    texts,
)
from lemmacheck.sources.tex.macros.table import Doubt
from lemmacheck.sources.tex.macros.values import NUMERALS, keyed
from lemmacheck.sources.tex.outline import Target
from lemmacheck.sources.tex.walk.environments import Environment, Environments
from lemmacheck.sources.tex.walk.formulas import ENDED
from lemmacheck.sources.tex.walk.output import Output
from lemmacheck.syntax.latex.tokens import Token, placed

_ITEM_FORMS = (r"\arabic*.", r"(\alph*)", r"\roman*.", r"\Alph*.")
_SHORT_FORMS = {"1": r"\arabic*", "a": r"\alph*", "A": r"\Alph*", "i": r"\roman*", "I": r"\Roman*"}
_MAX_DEPTH = 200


@dataclass
class _Open:
    """An environment, or with no target a group."""

    name: str
    groups: int
    target: Target | None = None
    begin: Begin | None = None
    # Whether its opening code was run as it stands, so that its closing code must be.
    runs_code: bool = False
    # What begins inside a title or an argument gives no event there, and so none at its end.
    is_told: bool = False
    # A proof that `\proof` opened, and no `\endproof` will close.
    loose: bool = False
    doubt: Doubt | None = None
    # The command that prints it again.
    command: str = ""
    # Of an enumerate, how it prints an item's number, and the last one.
    form: str = ""
    items: int = 0
    # Of subequations, the number of the whole.
    parent_equation: int | None = None


def plain_text(pieces: tuple[Piece, ...]) -> str:
    return " ".join("".join(piece.text for piece in pieces if isinstance(piece, Text)).split())


class Blocks:
    def __init__(self, output: Output, environments: Environments) -> None:
        self.output, self.environments = output, environments
        self.expander, self.stream = environments.expander, environments.stream
        self.table, self.numbering = environments.expander.table, environments.numbering
        self.open: list[_Open] = []
        # The statements that a command of thm-restate prints again.
        self.restatable: dict[str, _Open] = {}

    def is_open(self, name: str) -> bool:
        return any(block.name == name for block in reversed(self.open))

    def within(self, kind: str) -> bool:
        return any(block.begin and block.begin.kind == kind for block in reversed(self.open))

    def open_group(self) -> None:
        self.open.append(_Open("{", self.table.open_group()))

    def close_group(self) -> None:
        if self.open and self.open[-1].name == "{":
            self.table.close_groups(self.open.pop().groups)

    def begin(self, name: str, at: int, loose: bool = False) -> None:
        if len(self.open) > _MAX_DEPTH:
            # Environments that are never closed must not make each later one slower.
            self.close_down_to(_MAX_DEPTH // 2, at)
        stream, environment = self.stream, self.environments.get(name)
        code, command, note = self.environments.code(name), "", None
        if name.rstrip("*") == "restatable":
            note, environment = stream.option(), self.environments.get(stream.name())
            command = "\\" + stream.name()
        if code is not None and (code.primitive or not self.expander.can_follow(code)):
            code = code if code.body and environment.kind == "other" and code.primitive else None
        if environment.kind in (*STATEMENTS, "proof"):
            self.close_loose_proof(at)
        block = _Open(name, self.table.open_group(), loose=loose)
        self.open.append(block)
        kind = environment.kind
        target = self.numbering.enter(kind, environment.title, environment.counter, at)
        block.target, label = target, ""
        said: tuple[Piece, ...] = ()
        if code is not None and kind in (*STATEMENTS, "proof"):
            said = self._heading(code, environment, at)
        elif code is not None:
            block.runs_code = True
            stream.push([Token(f"\\{name}", at)])
        elif environment.label_prefix is not None:
            stream.option()
            said, label = self.output.pieces(stream.argument()), stream.name()
        else:
            stream.option(False, "<", ">")
            said = self._arguments(block, environment, note or stream.option())
        if kind == "proof":
            target.follows, self.numbering.stated = self.numbering.stated, None
        block.begin = Begin(name, kind, at, environment.title, target.number, said)
        target.note, target.about = plain_text(said), block.begin.about
        if kind == "proof" and re.search(r"\b(?:of|for) [A-Z]", target.note):
            target.follows = None
        self.output.emit(block.begin)
        block.is_told = not self.output.captures
        if label:
            self.label(":".join(filter(None, (environment.label_prefix, label))), at)
        if command:
            self.restatable[command], block.command = block, command
        if self.environments.hidden.get(name, False) is None:
            block.doubt = Doubt(r"\excludecomment", at)
            self.table.doubts.append(block.doubt)

    def _heading(self, code: Macro, environment: Environment, at: int) -> tuple[Piece, ...]:
        """The title of a statement or proof that the paper sets with code of its own."""
        arguments = read_arguments(self.stream, code, at, False) or [[]] * len(code.parameters)
        given = [t for argument in arguments for t in (*argument, Token(" ", at))]
        if any(parameter.kind == "body" for parameter in code.parameters):
            # Only the code knows whether the text is printed.
            self.stream.push(substituted(code.body, arguments, at))
            return ()
        printed = self.output.pieces(substituted(code.body, arguments, at))
        if not code.parameters:
            return self.output.pieces(self.stream.option())
        if environment.kind == "proof" and plain_text(printed):
            return printed
        return self.output.pieces([token for token in given[:-1] if token.text != NO_VALUE])

    def _arguments(
        self, block: _Open, environment: Environment, option: list[Token] | None
    ) -> tuple[Piece, ...]:
        for _ in range(environment.arguments):
            while self.stream.option() is not None:
                pass
            self.stream.argument()
        if block.name in ("enumerate", "compactenum", "inparaenum", "questions"):
            block.form = self._item_form(option or [])
        elif block.name == "subequations" and block.target is not None:
            self._subequations(block, block.target)
        elif block.name in ("appendix", "appendices"):
            self.numbering.start_appendix()
        return self.output.pieces(option) if environment.kind in (*STATEMENTS, "proof") else ()

    def _subequations(self, block: _Open, target: Target) -> None:
        values = self.numbering.counters.values
        target.kind, target.number = "equation", self.numbering.step("equation")
        block.parent_equation, values["equation"] = values["equation"], 0
        form = Macro((*target.number, *texts(placed(r"\alph{equation}", 0))))
        self.table.assign(r"\theequation", form)

    def _item_form(self, option: list[Token]) -> str:
        keys, typed = keyed(option), "".join(texts(option))
        if "label" in keys:
            return "".join(texts(keys["label"]))
        short = re.fullmatch(r"(\W*(?:\{[^{}]*\}|[B-HJ-Z])?)([1aAiI])(\W*)", typed)
        if short is not None:
            return short[1] + _SHORT_FORMS[short[2]] + short[3]
        return _ITEM_FORMS[min(sum(bool(block.form) for block in self.open), 3)]

    def item(self, at: int) -> None:
        self.stream.option(False, "<", ">")
        label = self.output.pieces(self.stream.option())
        block = next((b for b in reversed(self.open) if b.begin and b.begin.kind == "list"), None)
        number = ""
        if block is not None and block.form and not label:
            block.items += 1
            number = block.form
            for command, numeral in NUMERALS.items():
                number = number.replace(command + "*", numeral(block.items))
            number = self.numbering.printed(list(placed(number, at)))
            if block is self.open[-1]:
                self.numbering.current = block.target
                self.numbering.enter("item", "Item", "", at).number = number.rstrip(".")
        self.output.emit(Item(label, at, number))

    def label(self, name: str, at: int) -> None:
        self.numbering.label(name)
        self.output.emit(Label(name, at))

    def restate(self, command: str, at: int) -> None:
        self.stream.accept("*")
        original = self.restatable[command]
        assert original.begin is not None and original.target is not None
        if original.target.labels:
            label = original.target.labels[0]
            note = (*original.begin.note, Reference("restated", (label,), at))
            self.output.emit(replace(original.begin, position=at, note=note))
            self.output.emit(Label(label, at))
            self.output.emit(End(original.name, original.begin.kind, at))
            self.numbering.stated = original.target

    def end(self, name: str, at: int, code_has_run: bool = False) -> None:
        block = next((block for block in reversed(self.open) if block.name == name), None)
        if block is not None and block.runs_code and not code_has_run:
            code = [Token(f"\\end{name}", at)] * (f"\\end{name}" in self.table.macros)
            self.stream.push([*code, Token(ENDED + name, at)])
        elif block is not None:
            self.close_down_to(next(i for i, b in enumerate(self.open) if b is block), at)

    def close_loose_proof(self, at: int) -> None:
        if self.open and self.open[-1].loose:
            self.close_down_to(len(self.open) - 1, at)

    def close_down_to(self, depth: int, at: int) -> None:
        while len(self.open) > depth:
            block = self.open[-1]
            if block.begin is not None and block.target is not None:
                if block.command and not block.target.labels:
                    self.label(block.command, at)
                if block.is_told:
                    self.output.emit(End(block.name, block.begin.kind, at))
                self.numbering.leave(block.target)
                self.numbering.mark(at + 1)
            if block.parent_equation is not None:
                self.numbering.counters.values["equation"] = block.parent_equation
            self.table.doubts[:] = [d for d in self.table.doubts if d is not block.doubt]
            self.table.close_groups(self.open.pop().groups)
