"""Refusals that a user mends by saying what the file means, rather than by changing it."""

from collections import Counter
from copy import copy
from typing import Self

from audit.errors import Place, RegradeError

_MAP_ADVICE = " Or say what holds each field, with --map FIELD=PATH or --ignore COLUMN."


class _MendableError(RegradeError):
    """Keeps its kind when it is given a place."""

    @property
    def where(self) -> str:
        return str(self).removesuffix(f"{self.cause} {self.cure}").removesuffix(": ")

    def __reduce__(self) -> tuple[type[Self], tuple[str, str], dict[str, object]]:
        return type(self), (self.cause, self.cure), vars(self)

    def at(self, where: Place | str) -> Self:
        placed = copy(self)
        placed.args = (f"{where}: {self.cause} {self.cure}",)
        return placed


class LayoutError(_MendableError):
    """The columns or the nesting are not understood."""

    file = ""  # known once the error has left the file's reader

    def __init__(self, cause: str, cure: str, where: Place | str | None = None) -> None:
        super().__init__(cause, cure.removesuffix(_MAP_ADVICE) + _MAP_ADVICE, where)

    def without_advice(self) -> RegradeError:
        """For a caller that takes no mapping."""
        return RegradeError(self.cause, self.cure.removesuffix(_MAP_ADVICE), self.where)


class ScaleError(_MendableError):
    """A grade is not 0, 1 or 2."""

    found: Counter[float | str]  # every grade in the files, once they have been counted
