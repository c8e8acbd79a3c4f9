"""A file to read, as bytes or as numbered lines of text."""

import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from audit import limits
from audit.errors import Place, RegradeError

Progress = Callable[[str, float], None]  # what is being done, and how much of it, from 0 to 1

_GZIP = b"\x1f\x8b"


def silent(step: str, share: float) -> None:
    """Progress that nobody watches."""


@dataclass(frozen=True)
class Source:
    name: str
    size: int
    open: Callable[[], AbstractContextManager[BinaryIO]]
    inherited_room: int | None = None  # of a file that was itself packed, so that packing twice gains nothing
    folder: str | None = None  # the name of its own folder, if it came in a folder or a zip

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

    @property
    def room(self) -> int:
        """How many bytes it may unpack to."""
        own = min(max(self.size * limits.UNPACKED_RATIO, limits.UNPACKED_AT_ANY_RATIO), limits.FILE_BYTES)
        return own if self.inherited_room is None else self.inherited_room

    def check_size(self) -> None:
        if self.size > limits.FILE_BYTES:
            raise RegradeError(f"The file is over {limits.FILE_BYTES // limits.MIB:,} MiB.", "Split it.", self.name)

    def check_unpacked(self, size: int) -> None:
        if size > self.room:
            raise RegradeError(
                f"The file unpacks to over {self.room / limits.MIB:,.0f} MiB, the limit for one of its size.",
                "If it really holds that much, import it as plain CSV or JSON Lines files.",
                self.name,
            )

    def start(self, length: int = 8) -> bytes:
        with self.open() as raw:
            return raw.read(length)

    def unpacked(self) -> "Source":
        """What a gzip file holds; any other file as it is. It is measured first, and streamed whenever it is read."""
        self.check_size()
        if not self.start().startswith(_GZIP):
            return self
        size = 0
        try:
            with _gunzipped(self) as raw:
                while block := raw.read(limits.MIB):
                    self.check_unpacked(size := size + len(block))
        except (OSError, EOFError, zlib.error) as error:
            raise damaged(self.name, "gzip file", error) from None
        return Source(self.name.removesuffix(".gz"), size, lambda: _gunzipped(self), self.room, self.folder)

    def seekable(self) -> AbstractContextManager[BinaryIO]:
        """For formats that are read back and forth, which is slow in a packed stream."""
        if self.inherited_room is None:
            return self.open()
        if self.size > limits.JSON_ARRAY_BYTES:
            cause = f"This file is packed twice, and is over {limits.JSON_ARRAY_BYTES // limits.MIB:,} MiB."
            raise RegradeError(cause, "Unpack it first.", self.name)
        return io.BytesIO(self.start(self.size))

    def lines(self, progress: Progress = silent) -> Iterator[tuple[int, str]]:
        self.check_size()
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
                    "Save it as UTF-8 text, as xlsx or as Parquet. Of compressed files, gzip and zip are read.",
                    Place(self.name, max(number, 1)),
                ) from error


@contextmanager
def _gunzipped(source: Source) -> Iterator[BinaryIO]:
    with source.open() as packed, gzip.GzipFile(fileobj=packed, mode="rb") as raw:
        yield cast(BinaryIO, raw)


def damaged(name: str, kind: str, error: BaseException) -> RegradeError:
    detail = " ".join(str(error).split())[:120].rstrip(".") or "it ends too soon"
    return RegradeError(f"The {kind} cannot be read ({detail}).", "Check that it is whole, or save it again.", name)
