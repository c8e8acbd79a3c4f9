"""The files in a zip or a folder. A member is only ever streamed: its name is a label, never a path."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import BinaryIO, cast

from audit import limits
from audit.errors import RegradeError
from audit.formats.source import Source, damaged
from audit.formats.values import storable

_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError, OverflowError)
_NO_DATA = re.compile(
    r"(readme|licen[cs]e|changelog|citation|notice)(\.\w+)?|~\$.*|thumbs\.db"
    r"|.*\.(md|rst|html?|pdf|docx?|png|jpe?g|svg|py|pyc|ipynb|sh|toml|lock|log|db|db-wal|db-shm)",
    re.IGNORECASE,
)
_SETTINGS = re.compile(
    r"(.*[._-])?(config|configuration|settings|params|manifest|dataset_(infos?|dict)|state|meta|metadata)\.(json|ya?ml)",
    re.IGNORECASE,
)


def may_be_settings(source: Source) -> bool:
    return source.folder is not None and _SETTINGS.fullmatch(Path(source.name).name) is not None


def is_zip(source: Source) -> bool:
    return source.start(4) in (b"PK\x03\x04", b"PK\x05\x06")


@contextmanager
def opened(source: Source, kind: str = "zip file") -> Iterator[zipfile.ZipFile]:
    try:
        with source.seekable() as raw, zipfile.ZipFile(raw) as archive:
            listed = archive.infolist()
            _check_count(len(listed), source.name)
            source.check_unpacked(sum(member.file_size for member in listed))
            # Other methods unpack a whole block at once, whatever size is asked for.
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in listed):
                raise RegradeError("The zip file has an unusual compression.", "Unpack it first.", source.name)
            yield archive
    except _DAMAGE as error:
        raise damaged(source.name, kind, error) from None


def is_workbook(source: Source) -> bool:
    with opened(source) as archive:
        return "xl/workbook.xml" in archive.namelist()


def members(source: Source) -> list[Source]:
    with opened(source) as archive:
        listed = [each for each in archive.infolist() if not each.is_dir() and _holds_data(each.filename)]
        for member in listed:
            with archive.open(member) as file:  # to its end, where damage shows
                while file.read(limits.MIB):
                    pass
    packed = sum(member.compress_size for member in listed) or 1
    found = [
        Source(
            f"{source.name}/{storable(member.filename)}",
            member.file_size,
            partial(_open_member, source, member),
            source.room * member.compress_size // packed,
            PurePosixPath(member.filename).parent.name,
        )
        for member in sorted(listed, key=lambda member: member.filename)
    ]
    return _some(found, source.name)


def files_in(folder: Path) -> list[Source]:
    inside = (path for path in folder.rglob("*") if _holds_data(path.relative_to(folder).as_posix()) and path.is_file())
    paths = list(islice(inside, limits.ARCHIVE_MEMBERS + 1))
    _check_count(len(paths), str(folder))
    return _some([replace(Source.of_path(path), folder=path.parent.name) for path in sorted(paths)], str(folder))


@contextmanager
def _open_member(source: Source, member: zipfile.ZipInfo) -> Iterator[BinaryIO]:
    with source.seekable() as raw, zipfile.ZipFile(raw) as archive, archive.open(member) as file:
        yield cast(BinaryIO, file)


def _holds_data(name: str) -> bool:
    path = PurePosixPath(name)
    is_hidden = any(part.startswith((".", "__")) and part != ".." for part in path.parts)
    return not (is_hidden or _NO_DATA.fullmatch(path.name))


def _check_count(count: int, name: str) -> None:
    if count > limits.ARCHIVE_MEMBERS:
        raise RegradeError(f"It holds over {limits.ARCHIVE_MEMBERS:,} files.", "Give only those to import.", name)


def _some(sources: list[Source], name: str) -> list[Source]:
    if not sources:
        raise RegradeError("It holds no files of data.", "Check that it is the right one.", name)
    return sources
