"""What heddle raises."""


class Error(Exception):
    """A diagnostic. `file` is empty, and `line` or `column` 0, where the place is unknown."""

    def __init__(
        self,
        text: str,
        message: str = "",
        file: str = "",
        line: int = 0,
        column: int = 0,
        hint: str = "",
    ) -> None:
        super().__init__(text)
        self.message = message or text
        self.file = file
        self.line = line
        self.column = column
        self.hint = hint


class ArgumentError(Error, TypeError, ValueError):
    """An argument has the wrong kind, dtype, shape or strides."""
