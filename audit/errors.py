"""Errors that a user can act on. The pages and the command line turn them into messages."""

from typing import NamedTuple


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class RegradeError(Exception):
    def __init__(self, cause: str, cure: str, where: Place | str | None = None) -> None:
        super().__init__(f"{where}: {cause} {cure}" if where else f"{cause} {cure}")
        self.cause = cause
        self.cure = cure

    def at(self, where: Place | str) -> "RegradeError":
        return RegradeError(self.cause, self.cure, where)


class UnavailableError(RegradeError):
    """The database cannot be used just now. Nothing is wrong with the request, and it may be sent again."""


def quoted(value: object, limit: int = 80) -> str:
    """A user's value as a message shows it."""
    text = str(value)
    return f'"{text}"' if len(text) <= limit else f'"{text[:limit]}…"'
