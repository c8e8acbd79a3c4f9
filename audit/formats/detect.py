"""Telling a file's format from its first lines, and reading it."""

import re
from collections import Counter
from itertools import islice, takewhile

from audit.errors import Place, RegradeError, quoted
from audit.formats import json_records, names, table, trec
from audit.formats.source import Progress, Source, silent
from audit.formats.trec import NUMBER, Shape
from audit.formats.values import GradeMap
from audit.records import Contents

_SAMPLE_LINES = 30
_SAMPLE_WIDTH = 4000
_ID_PAIR = re.compile(r"\S+\t(?=\D*\d)[!-~]+")


def read(source: Source, grade_map: GradeMap | None = None, progress: Progress = silent) -> Contents:
    contents = _read(source, grade_map or {}, progress)
    if not (contents.records or contents.corpus):
        raise RegradeError(
            "The file holds no queries, labels or chunks.", "Check that it is the right one.", source.name
        )
    return contents


def _read(source: Source, grade_map: GradeMap, progress: Progress) -> Contents:
    name = source.name
    filled = ((number, line[:_SAMPLE_WIDTH]) for number, line in source.lines() if line.strip())
    sample = list(islice(filled, _SAMPLE_LINES))
    data = list(
        islice((line[:_SAMPLE_WIDTH].strip() for _, line in source.lines() if trec.has_data(line)), _SAMPLE_LINES)
    )
    if not data:
        return Contents(name)
    if data[0].startswith(("{", "[")):
        return json_records.read(source, grade_map, progress)

    lines = source.lines(progress)
    if header := table.find_header(takewhile(lambda each: not _trec_shape(each[1]), sample)):
        return table.read(name, lines, header, grade_map)
    first = Place(name, next(number for number, line in source.lines() if trec.has_data(line)))
    shapes = Counter(shape for line in data if (shape := _trec_shape(line) or _shape(line)))
    if not shapes:
        raise RegradeError(
            f"{quoted(data[0])} is in no format that Regrade reads, and names no query_id, query or chunk_id column.",
            "Give a table a header with those names, or use JSON records, TREC qrels or runs, or id-tab-text topics.",
            first,
        )
    shape = shapes.most_common(1)[0][0]
    if shape.width == 6:
        return trec.read_run(name, lines, shape)
    if shape.width > 2:
        return trec.read_qrels(name, lines, shape, grade_map)
    if all(map(_ID_PAIR.fullmatch, data)):
        raise RegradeError(
            "The second column holds ids or numbers, where topics have text.",
            "Add a header: query_id and relevant_chunk_ids, or query_id and query.",
            first,
        )
    return trec.read_texts(name, lines, corpus=names.file_holds(name) == "chunks")


def _trec_shape(line: str) -> Shape | None:
    """Qrels or a run as trec_eval takes them. Such a line is no header, and no title above one."""
    cells = line.partition(" # ")[0].split()
    if len(cells) < 4 or cells[1].upper() not in ("Q0", "0") or not NUMBER.fullmatch(cells[3]):
        return None
    if len(cells) >= 6 and NUMBER.fullmatch(cells[4]):
        return Shape(6, None)
    return Shape(4, None) if len(cells) == 4 else None


def _shape(line: str) -> Shape | None:
    if line.count("\t") == 1:
        return Shape(2, "\t")
    for separator in ("\t", None, ";", ",", "|"):
        cells = trec.split(line, separator) if separator else line.partition(" # ")[0].split()
        if len(cells) >= 6 and NUMBER.fullmatch(cells[3]) and NUMBER.fullmatch(cells[4]):
            return Shape(6, separator)
        if len(cells) in (3, 4) and NUMBER.fullmatch(cells[-1]):
            return Shape(len(cells), separator)
    return None
