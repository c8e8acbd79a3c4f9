"""Telling a file's format from its content, and reading it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from audit.errors import RegradeError, quoted
from audit.formats import archives, building, documents, grades, names, parquet, peers, table, values, workbook
from audit.formats.choices import Choices, Findings
from audit.formats.fields import UNREFERENCED
from audit.formats.mapping import RECORDS, FieldMap
from audit.formats.peers import beir
from audit.formats.refusals import LayoutError, ScaleError
from audit.formats.rows import Rows, part_name
from audit.formats.source import Progress, Source, silent
from audit.formats.text_files import TextFile
from audit.formats.values import GradeMap
from audit.records import Contents

Found = TypeVar("Found")

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


def read(source: Source, grade_map: GradeMap | None = None, progress: Progress = silent) -> Contents:
    """All that a file holds as one, with the first of its runs."""
    choices = Choices(grade_map or {}, one_run=True)
    files = unpack(source, choices)
    try:
        parts = listing_grades(
            lambda how: [part for file in files for part in read_parts(file, how, progress)], choices
        )
    except LayoutError as error:
        raise error.without_advice() from None
    if len(parts) == 1:
        return parts[0]
    return Contents(
        source.name,
        ", ".join(dict.fromkeys(part.format for part in parts)),
        [record for part in parts for record in part.records],
        [chunk for part in parts for chunk in part.corpus],
        sum((part.skipped for part in parts), Counter[str]()),
    )


def unpack(source: Source, choices: Choices) -> list[Source]:
    """The files in a zip, what a gzip file holds, or else the file itself."""
    source = source.unpacked()
    if not archives.is_zip(source) or archives.is_workbook(source):
        return [source]
    return [member.unpacked() for member in beir.one_split(source.name, archives.members(source), choices)]


def listing_grades(read_all: Callable[[Choices], Found], choices: Choices) -> Found:
    """Where a grade is refused, reads again to count them all."""
    try:
        return read_all(choices)
    except ScaleError as error:
        tally = grades.Tally()
        with suppress(RegradeError):  # a later fault has its turn once the grades are mapped
            read_all(replace(choices, grade_map=tally, findings=Findings()))
        raise grades.explained(error, tally.found, choices.grade_map) from None


def read_parts(source: Source, choices: Choices, progress: Progress = silent) -> list[Contents]:
    """An unpacked file: one part for each of its sheets or runs."""
    try:
        parts = list(_parts(source, choices, progress))
    except LayoutError as error:
        if archives.may_be_settings(source):
            choices.note(source.name, "This file is left out: it seems to hold settings. To read it, give it by name.")
            return []
        error.file = source.name
        raise
    except RecursionError:
        raise values.too_deep().at(source.name) from None
    filled = [part for part in parts if part.records or part.corpus or part.skipped[UNREFERENCED]]
    if not filled:
        raise RegradeError(
            "The file holds no queries, labels or chunks.", "Check that it is the right one.", source.name
        )
    return filled


def rows_of(source: Source, choices: Choices, mapping: FieldMap, progress: Progress = silent) -> list[Rows]:
    """An unpacked file's tables or records as they stand, found with the help of a mapping."""
    return [each for each in _open(source, choices, mapping, progress) if isinstance(each, Rows)]


def _parts(source: Source, choices: Choices, progress: Progress) -> Iterator[Contents]:
    """A file that the mapping does not fit is read as usual, so that one command can take both."""
    if mapping := choices.mapping(source.name):
        tables = [(rows, mapping.fits(rows)) for rows in rows_of(source, choices, mapping, progress)]
        if any(fits for _, fits in tables):
            choices.findings.mapped.add(source.name)
            for rows, fits in tables:
                if fits or is_known_header(rows.columns):
                    yield from building.build(mapping.applied(rows) if fits else rows, choices)
                else:
                    choices.note(rows.name, "This sheet is left out: the mapping does not fit it.")
            return
        if tables:
            choices.findings.misfits[source.name] = _misfit(tables[0][0], mapping)
    for found in _open(source, choices, None, progress):
        yield from building.build(found, choices) if isinstance(found, Rows) else [found]


def _misfit(rows: Rows, mapping: FieldMap) -> str:
    if not rows.sample():
        return f"there are no records at {quoted(mapping.fields.get(RECORDS, '.'))}."
    lacking = " or ".join(map(quoted, mapping.missing(rows)))
    return f"there is nothing at {lacking}. The file has {quoted(', '.join(rows.field_names()), 400)}."


def _open(source: Source, choices: Choices, mapping: FieldMap | None, progress: Progress) -> Sequence[Rows | Contents]:
    found = _by_format(source, choices, mapping, progress)
    for each in found:
        if isinstance(each, Rows):
            each.folder = source.folder
    return found


def _by_format(
    source: Source, choices: Choices, mapping: FieldMap | None, progress: Progress
) -> Sequence[Rows | Contents]:
    """With a mapping, even an empty one, a table needs no known column."""
    accepts = [*([mapping.names_columns] if mapping else []), table.names_our_fields, _names_a_peer, _only_queries]
    if parquet.is_parquet(source):
        return [parquet.rows(source, progress)]
    if archives.is_zip(source):
        return _sheets(source, choices, accepts, guess=mapping is not None)
    if source.start().startswith(_OLD_WORKBOOK):
        raise RegradeError("This is an xls workbook, or has a password.", "Save it as plain xlsx.", source.name)
    text = TextFile(source, progress)
    if (objects := text.objects()) is not None:
        return [documents.rows(source.name, objects, mapping.fields.get(RECORDS) if mapping else None)]
    if header := text.header(accepts[:-1], guess=mapping is not None) or text.first_line_as_header(_only_queries):
        run = text.run_under(header) if mapping is None else None
        return [run or table.rows(source.name, source.lines(progress), header)]
    return [text.read_without_header(choices)] if mapping is None else []


def _sheets(source: Source, choices: Choices, accepts: list[table.Accept], *, guess: bool) -> list[Rows]:
    if not archives.is_workbook(source):
        raise RegradeError("This is a zip file inside another.", "Unpack the outer one first.", source.name)
    sheets = workbook.sheets(source)
    chosen = choices.chosen(list(sheets))
    found = {
        sheet: table.sheet_rows(
            part_name(source.name, sheet) if len(sheets) > 1 else source.name, grid, accepts, guess=guess
        )
        for sheet, grid in sheets.items()
        if chosen in (None, sheet)
    }
    unread = ", ".join(quoted(sheet) for sheet, rows in found.items() if rows is None)
    if unread and not any(found.values()) and not guess:
        cause = f"No row at the top of {unread} names a query_id, query or chunk_id column."
        raise LayoutError(cause, "Give the table a header with those names.", source.name)
    if unread:
        choices.note(source.name, f"Sheets with no known header are left out: {unread}.")
    return [rows for rows in found.values() if rows]


def is_known_header(columns: list[str]) -> bool:
    return table.names_our_fields(columns, "\t") or _names_a_peer(columns, "\t")


def _names_a_peer(cells: list[str], separator: str) -> bool:
    return separator != " " and sum(map(bool, cells)) > 1 and peers.find(cells) is not None


def _only_queries(cells: list[str], _separator: str) -> bool:
    """A column of questions, and no other."""
    return sum(map(bool, cells)) == 1 and "query" in names.find(cells, names.QUERY)
