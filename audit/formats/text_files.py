"""Telling the format of a text file from its first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile

from audit.errors import Place, RegradeError, quoted
from audit.formats import json_records, names, table, table_records, trec, yaml_documents
from audit.formats.choices import Choices
from audit.formats.refusals import LayoutError
from audit.formats.rows import Items
from audit.formats.source import Progress, Source
from audit.formats.trec import NUMBER, Shape
from audit.records import Contents

_SAMPLE_WIDTH = 4000
_ID_PAIR = re.compile(r"\S+\t(?=\D*\d)[!-~]+")


class TextFile:
    def __init__(self, source: Source, progress: Progress) -> None:
        self._source, self._progress = source, progress
        filled = ((number, line[:_SAMPLE_WIDTH]) for number, line in source.lines() if line.strip())
        self._sample = list(islice(filled, table.HEADER_WITHIN))
        with_data = ((number, line[:_SAMPLE_WIDTH]) for number, line in source.lines() if trec.has_data(line))
        self._data = dict(islice(with_data, table.HEADER_WITHIN))

    def objects(self) -> Items | None:
        """Of JSON or YAML; None for other formats."""
        source, data = self._source, list(self._data.values())
        if not data:
            return iter(())
        if data[0].lstrip().startswith(("{", "[")):
            return ((Place(source.name, line), item) for line, item in json_records.objects(source, self._progress))
        is_yaml = yaml_documents.is_yaml(source.name, data) and not _trec_shape(data[0])  # an id can be "---"
        return yaml_documents.objects(source, self._progress) if is_yaml else None

    def header(self, accepts: Sequence[table.Accept], *, guess: bool) -> table.Header | None:
        above = list(takewhile(lambda each: not _trec_shape(each[1]), self._sample))
        accepted = next(filter(None, (table.find_header(above, accept) for accept in accepts)), None)
        return accepted or (table.likely_header(above) if guess else None)

    def first_line_as_header(self, accept: table.Accept) -> table.Header | None:
        """For a test too weak to pick a line by. Topics and qrels come first."""
        number, line = next(iter(self._data.items()))
        header = None if "\t" in line or _shape(line) else table.find_header([(number, line)], accept)
        return header if header and header.separator != " " else None

    def run_under(self, header: table.Header) -> Contents | None:
        """A TREC run that has been given a header."""
        name = self._source.name
        if len(header.names) != 6 or not header.names[1]:
            return None
        try:
            layout = names.layout(tuple(filter(None, header.names)), names.file_holds(name))
        except RegradeError:
            return None
        if table_records.own_names(header.names, layout)[:5] != ["query_id", "", "chunk_id", "rank", "score"]:
            return None
        body = islice(self._source.lines(self._progress), header.line, None)
        return trec.read_run(name, body, Shape(6, header.separator.strip() or None))

    def read_without_header(self, choices: Choices) -> Contents:
        name, lines = self._source.name, self._source.lines(self._progress)
        data = [line.strip() for line in self._data.values()]
        first = Place(name, min(self._data))
        shapes = Counter(shape for line in data if (shape := _trec_shape(line) or _shape(line)))
        shape = shapes.most_common(1)[0][0] if shapes else None
        if shape is None or (shape.width > 2 and shape.separator and _is_all_names(shape.cells(data[0]), shape.width)):
            raise LayoutError(
                f"{quoted(data[0])} is in no format that Regrade reads, and names no query_id, query or chunk_id "
                "column.",
                "Give a table a header with those names.",
                first,
            )
        if shape.width == 6:
            return trec.read_run(name, lines, shape)
        if shape.width > 2:
            return trec.read_qrels(name, lines, shape, choices.grade_map)
        if all(map(_ID_PAIR.fullmatch, data)):
            raise RegradeError(
                "The second column holds ids or numbers, where topics have text.",
                "Add a header: query_id and relevant_chunk_ids, or query_id and query.",
                first,
            )
        return trec.read_texts(
            name, lines, choices.keep, corpus=names.file_holds(name, self._source.folder) == "chunks"
        )


def _is_all_names(cells: list[str], width: int) -> bool:
    """A header of unknown columns, above rows that happen to end in a number."""
    return len(cells) >= width and not any(NUMBER.fullmatch(cell) for cell in cells)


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
