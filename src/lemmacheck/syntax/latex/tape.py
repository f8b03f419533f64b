"""A place in the tokens of a formula: raw arguments, lengths and numbers."""

import re

from lemmacheck.syntax.latex import vocabulary as known
from lemmacheck.syntax.latex.nodes import (
    Node,
)
from lemmacheck.syntax.latex.tokens import Token
from lemmacheck.terms.errors import InputError

# No thousands mark follows a lone 0, or stands before other than three digits.
_DECIMAL_COMMA = re.compile(r"(0|[0-9]+(?!\{,\}[0-9]{3}(?![0-9])))\{,\}([0-9]+)")
_NUMBER = re.compile(
    rf"{_DECIMAL_COMMA.pattern}|[0-9]+(?:(?:\\,|\{{,\}})[0-9]{{3}}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+"
)
_REPEATING = re.compile(r"\.?\\(?:overline|bar|dot) ?\{? ?[0-9]")
_LENGTH = re.compile(r" ?-?[0-9.]* ?(?:pt|mm|cm|em|ex|mu|in|\\jot|\\baselineskip|\\\w+amount) ?")
_SCIENTIFIC = re.compile(r"[eE][-+][0-9]")


def _ends_quantity(text: str) -> bool:
    """After this, the dot of `x.5` is no decimal point."""
    return text in (")", "}", "]") or text.isalnum() or text in known.GREEK


class Tape:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.index = 0

    def peek(self, ahead: int = 0) -> str:
        index = self.index + ahead
        return self.tokens[index].text if index < len(self.tokens) else ""

    def ahead(self, count: int) -> str:
        return "".join(token.text for token in self.tokens[self.index : self.index + count])

    def upcoming(self) -> str:
        while self.peek() == " ":
            self.index += 1
        return self.peek()

    def accept(self, text: str) -> bool:
        found = self.upcoming() == text
        self.index += found
        return found

    def number(self) -> list[Node]:
        if self.peek() not in "0123456789.":
            return []
        if self.peek() == self.peek(1) == ".":
            position = self.tokens[self.index].position
            while self.peek() == ".":
                self.index += 1
            return [Node("symbol", r"\dots", position)]
        if self.peek() == "." and self.index and _ends_quantity(self.tokens[self.index - 1].text):
            return []
        end = points = 0
        while points < 2 and (text := self.peek(end)):
            points += text == "."
            if text + self.peek(end + 1) + self.peek(end + 2) == "{,}":
                end += 2
            elif text not in "0123456789." and (text != r"\," or not self.peek(end + 3).isdigit()):
                break
            end += 1
        match = _NUMBER.match(self.ahead(end))
        if match is None:
            return []
        position = self.tokens[self.index].position
        self.index += len(match[0]) - match[0].count("\\")
        if _SCIENTIFIC.match(self.ahead(3)):
            cause = (
                f"ambiguous: {match[0]}{self.ahead(3)} may have a power of ten or the number e in "
                r"it; write \cdot 10^{..}, or put a space before the sign"
            )
            return [Node("fault", cause, position)]
        return [self.checked(match[0], position)]

    def checked(self, given: str, position: int) -> Node:
        """A number, unless what follows may be a part of it."""
        digits = re.sub(r"[^0-9.]", "", given)
        if match := _DECIMAL_COMMA.fullmatch(given):
            digits = f"{match[1]}.{match[2]}"
        if re.fullmatch(r"[1-9]\.10", given) and self.upcoming() == "^":
            cause = rf"ambiguous: {given} with a power may be {given[0]} \cdot 10; write that"
            return Node("fault", cause, position)
        if _REPEATING.match(self.ahead(5)):
            self.index += self.peek() == "."
            return Node("fault", "a repeating decimal is not read; write a fraction", position)
        return Node("number", digits, position)

    def raw_argument(self, command: Token, opening: str = "{", closing: str = "}") -> list[Token]:
        if not self.upcoming():
            raise InputError(f"{command.text} lacks its argument", None, command.position)
        start, depth = self.index, 0
        while self.index < len(self.tokens):
            depth += (self.peek() == opening) - (self.peek() == closing)
            self.index += 1
            if depth <= 0:
                taken = self.tokens[start : self.index]
                return taken[1:-1] if len(taken) > 1 else taken
        raise InputError(f"this {opening} is never closed", None, self.tokens[start].position)

    def skip_option(self, command: Token) -> None:
        if self.upcoming() == "[":
            self.raw_argument(command, "[", "]")

    def skip_length(self, token: Token) -> None:
        if token.text == "\\\\" and self.peek() == "*":
            self.index += 1
        ahead = [self.peek(count) for count in range(14)]
        pattern = rf"\[(?:{_LENGTH.pattern}|\d(?=\]))\]" if ahead[0] == "[" else _LENGTH.pattern
        match = re.match(pattern, "".join(ahead))
        if match and (ahead[0] == "[" or token.text in known.SKIPS):
            length = 0
            while length < match.end():
                length += len(self.peek())
                self.index += 1

    def is_between_operands(self) -> bool:
        before = [part.text for part in self.tokens[max(self.index - 3, 0) : self.index - 1]]
        last = next((text for text in reversed(before) if text != " "), "")
        ahead = self.upcoming()
        return (
            _ends_quantity(last)
            and ahead not in ("}", "")
            and not last.isdigit()
            and not ahead.isdigit()
        )
