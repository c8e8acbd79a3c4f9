"""A file to read, as numbered lines of text."""

import io
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from audit import limits
from audit.errors import Place, RegradeError

Progress = Callable[[str, float], None]  # what is being done, and how much of it, from 0 to 1


def silent(step: str, share: float) -> None:
    """Progress that nobody watches."""


@dataclass(frozen=True)
class Source:
    name: str
    size: int
    open: Callable[[], BinaryIO]

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> "Source":
        return cls(name, len(data), lambda: io.BytesIO(data))

    @classmethod
    def of_path(cls, path: Path) -> "Source":
        try:
            with path.open("rb") as file:
                if not file.seekable():  # a pipe can be read only once
                    return cls.of_bytes(str(path), file.read(limits.FILE_BYTES + 1))
            return cls(str(path), path.stat().st_size, lambda: path.open("rb"))
        except OSError as error:
            raise RegradeError(f"{error.strerror}.", "Give the path of a file that you may read.", str(path)) from error

    def lines(self, progress: Progress = silent) -> Iterator[tuple[int, str]]:
        if self.size > limits.FILE_BYTES:
            raise RegradeError(f"The file is over {limits.FILE_BYTES // limits.MIB:,} MiB.", "Split it.", self.name)
        with self.open() as raw:
            encoding = json.detect_encoding(raw.read(4))
            raw.seek(0)
            # Undecodable bytes become lone surrogates, so that the error can name their line.
            text = io.TextIOWrapper(raw, encoding, errors="surrogateescape", newline="")
            number = told = 0
            try:
                while line := text.readline():
                    number += 1
                    if not line.isascii():
                        line.encode()
                        line = line.removeprefix("\ufeff")  # files joined with `cat` keep their marks
                    told += len(line)
                    if told > limits.MIB:
                        progress(f"Reading {self.name}", raw.tell() / self.size)
                        told = 0
                    yield number, line
            except UnicodeError as error:
                raise RegradeError(
                    "This is not UTF-8 text.",
                    "Save it as UTF-8 text (a workbook as CSV UTF-8), and unpack it if it is compressed.",
                    Place(self.name, max(number, 1)),
                ) from error
