"""Telling a file's format from its first lines, and reading it."""

import re
from collections import Counter
from itertools import islice
from pathlib import PurePath

from audit.errors import Place, RegradeError, quoted
from audit.formats import json_records, table, trec
from audit.formats.source import Progress, Source, silent
from audit.formats.values import GradeMap
from audit.records import Contents

_SAMPLE_LINES = 30
_SAMPLE_WIDTH = 4000
_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?|-?inf")
# An id, a tab and a text can be a query or a chunk; only the file's name tells.
_CORPUS_NAME = re.compile("corpus|collection|chunks|passages|documents", re.IGNORECASE)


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
    if not sample:
        return Contents(name)
    if sample[0][1].lstrip().startswith(("{", "[")):
        return json_records.read(source, grade_map, progress)

    lines = source.lines(progress)
    if header := table.find_header(sample):
        return table.read(name, lines, header, grade_map)
    data = list(islice((line[:_SAMPLE_WIDTH] for _, line in source.lines() if trec.has_data(line)), _SAMPLE_LINES))
    if not data:
        return Contents(name)
    if shapes := Counter(shape for line in data if (shape := _shape(line))):
        (width, separator), _ = shapes.most_common(1)[0]
        if width == 2:
            return trec.read_texts(name, lines, corpus=bool(_CORPUS_NAME.search(PurePath(name).name)))
        if width == 6:
            return trec.read_run(name, lines, trec.splitter(separator))
        return trec.read_qrels(name, lines, trec.splitter(separator), width, grade_map)
    raise RegradeError(
        f"{quoted(sample[0][1].strip())} is in no format that Regrade reads.",
        "Use JSON records, a table of query_id, chunk_id and grade, TREC qrels or runs, or id-tab-text topics.",
        Place(name, sample[0][0]),
    )


def _shape(line: str) -> tuple[int, str | None] | None:
    """How many columns a line has as topics (2), qrels (3 or 4) or a run (6), and what separates them."""
    cells = line.split()
    if len(cells) >= 6 and cells[1].upper() in ("Q0", "0") and _NUMBER.fullmatch(cells[4]):
        return 6, None
    if len(cells) == 4 and cells[1].upper() in ("Q0", "0") and _NUMBER.fullmatch(cells[3]):
        return 4, None
    if line.strip().count("\t") == 1:
        return 2, "\t"
    for separator in ("\t", None, ";", ",", "|"):
        cells = trec.splitter(separator)(line)
        if len(cells) >= 6 and _NUMBER.fullmatch(cells[3]) and _NUMBER.fullmatch(cells[4]):
            return 6, separator
        if len(cells) in (3, 4) and _NUMBER.fullmatch(cells[-1]):
            return len(cells), separator
    return None
