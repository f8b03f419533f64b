"""The one exception that bad input raises."""

_EXCERPT_RADIUS = 60


class InputError(ValueError):
    """Input that cannot be read. With `text` and `position`, the message ends in a caret."""

    def __init__(self, cause: str, text: str | None = None, position: int | None = None) -> None:
        super().__init__(cause, text, position)
        self.cause = cause
        self.text = text
        self.position = position

    def __str__(self) -> str:
        if self.text is None or self.position is None:
            return self.cause
        start = max(0, self.position - _EXCERPT_RADIUS)
        excerpt = self.text[start : self.position + _EXCERPT_RADIUS]
        shown = "".join(c if c.isprintable() else " " for c in excerpt)
        caret = " " * (self.position - start) + "^"
        return f"{self.cause} (column {self.position + 1})\n  {shown}\n  {caret}"
