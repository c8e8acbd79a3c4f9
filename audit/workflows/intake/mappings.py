"""Saving a mapping under a name, and finding it again."""

from contextlib import suppress
from pathlib import Path

from audit.errors import RegradeError, quoted
from audit.formats import detect, json_records
from audit.formats.choices import Choices
from audit.formats.mapping import FieldMap
from audit.formats.source import Source, silent
from audit.workflows.database import Database, checked_name
from db import mappings


def saved(database: Database) -> dict[str, FieldMap]:
    with database.read() as connection:
        return {name: FieldMap.of_json(given) for name, given in mappings.by_name(connection).items()}


def save(database: Database, name: str, mapping: FieldMap) -> None:
    """Over any of the same name."""
    with database.write() as connection:
        mappings.save(connection, checked_name(name, "mapping"), mapping.as_json())


def find(database: Database, name_or_file: str) -> FieldMap:
    known = saved(database)
    if found := known.get(" ".join(name_or_file.split())):
        return found
    with suppress(OSError):
        if (path := Path(name_or_file)).exists():
            return _from_file(path)
    cure = f"Choose one of: {', '.join(known)}." if known else "Save one with --map and --save-mapping."
    raise RegradeError(f"{quoted(name_or_file)} is neither a saved mapping nor a file.", cure)


def fitting(database: Database, source: Source) -> dict[str, FieldMap]:
    """The saved mappings that find all their paths in an unpacked file."""
    return {name: mapping for name, mapping in saved(database).items() if _fits(mapping, source)}


def _fits(mapping: FieldMap, source: Source) -> bool:
    try:
        return any(mapping.fits(rows) for rows in detect.rows_of(source, Choices(), mapping))
    except RegradeError:
        return False


def _from_file(path: Path) -> FieldMap:
    given = [item for _, item in json_records.objects(Source.of_path(path), silent)]
    try:
        return FieldMap.of_json(given[0] if len(given) == 1 else None)
    except RegradeError as error:
        raise error.at(str(path)) from None
