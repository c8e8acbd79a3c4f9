"""Files with no header: TREC qrels, TREC runs, and id-tab-text topics or corpora."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from audit import limits
from audit.errors import Place, RegradeError, quoted
from audit.formats import fields, names, values
from audit.records import Chunk, Contents, Label, Mention, Record, Result

Lines = Iterable[tuple[int, str]]

NUMBER = re.compile(r"[-+−]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|inf|nan)", re.IGNORECASE)
_ITERATION = re.compile(r"[Qq]?\d+([.,]\d+)?|[Qq][Oo]")
_ID_HEADINGS = {"id", "_id", "no", "num", "number", "topic", "query", "query_id", "qid", "doc_id", "chunk_id"}
_AS_COMMENT = "Correct it, or put # before a title or comment."


class Shape(NamedTuple):
    width: int  # 2 for topics, 3 or 4 for qrels, 6 for a run
    separator: str | None  # None is any white space, as in trec_eval; the others are what spreadsheets write

    def cells(self, line: str) -> list[str]:
        if self.separator:
            return split(line, self.separator)
        cells = line.split()
        if "\t" in line and (len(cells) != self.width or '"' in line):
            tabbed = split(line, "\t")  # an id between tabs may hold a space
            return tabbed if len(tabbed) == self.width else cells
        return cells


Hit = tuple[float, str]  # a score and a chunk's id


def ranked(hits: list[Hit]) -> Result:
    """trec_eval's order: score down, then id down. The rank column plays no part."""
    hits.sort(reverse=True)
    ranking: list[Mention] = [chunk_id for _, chunk_id in hits]
    return Result(ranking, [score for score, _ in hits])


def split(line: str, separator: str) -> list[str]:
    """Without the empty cells at the end."""
    if separator == "\t":  # not by `csv`, which would take the quotes out of "Weird_Al"_Yankovic
        cells = [_unquoted(cell.strip()) for cell in line.strip().split("\t")]
    else:
        try:
            cells = [cell.strip() for cell in next(csv.reader([line.strip()], delimiter=separator), [])]
        except csv.Error:
            return [line]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def has_data(line: str) -> bool:
    bare = line.strip()
    return not bare.startswith("#") and bool(bare.strip(',;\t "'))


def _data(lines: Lines, skipped: Counter[str]) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        if has_data(line):
            yield number, line
        elif "#" in line:  # counted, because an id could begin with it
            skipped["lines that begin with #"] += 1


def _id(cell: str, name: str) -> str:
    if found := values.identifier(cell, name):
        return found
    raise RegradeError(f"{name} is empty.", "Fill it in, or remove the line.")


def _qrel(line: str, shape: Shape) -> tuple[str, str, str]:
    cells, width = shape.cells(line), shape.width
    if len(cells) > width and cells[width].startswith("#"):
        del cells[width:]
    if len(cells) == width - 1 and line.rstrip(" \r\n").endswith(shape.separator or "\t"):
        cells.append("")
    if len(cells) != width:
        layout = "query, 0, chunk, grade" if width == 4 else "query, chunk, grade"
        raise RegradeError(f"The line has {len(cells)} columns, and these qrels have {width}: {layout}.", _AS_COMMENT)
    if width == 4 and cells[1] != "0" and not _ITERATION.fullmatch(cells[1]):
        raise RegradeError(
            f"The second of four columns is {quoted(cells[1])}, where qrels have 0.",
            f"{_AS_COMMENT} A table of other columns needs a header, such as query_id,chunk_id,grade.",
        )
    if " " in cells[-2] and values.is_sentence(cells[-2]):
        raise RegradeError(
            f"{quoted(cells[-2])} reads as text, where qrels have a chunk's id.", "Add a header that names the columns."
        )
    return _id(cells[0], "The query id"), _id(cells[-2], "The chunk id"), cells[-1]


def read_qrels(name: str, lines: Lines, shape: Shape, grade_map: values.GradeMap) -> Contents:
    contents = Contents(name, "qrels")
    records: dict[str, Record] = {}
    for number, line in _data(lines, contents.skipped):
        place = Place(name, number)
        try:
            query_id, chunk_id, spelled = _qrel(line, shape)
            grade = values.grade(spelled, grade_map)
        except RegradeError as error:
            raise error.at(place) from None
        if grade is None:
            contents.skipped["blank grades"] += 1
            continue
        if query_id not in records:
            records[query_id] = Record(place, query_id)
        record = records[query_id]
        if record.labels is None:
            record.labels = []
        record.labels.append(Label(chunk_id, grade, place))
    contents.records = list(records.values())
    return contents


def read_run(name: str, lines: Lines, shape: Shape) -> Contents:
    skipped: Counter[str] = Counter()
    queries: dict[str, tuple[int, str, list[Hit]]] = {}
    query = tag = None
    hits: list[Hit] = []
    for number, line in lines:
        # Nearly every line goes on with the query above it, and has nothing in it that needs a second look.
        cells = line.split()
        if len(cells) == 6 and cells[0] == query and cells[5] == tag and cells[3].isdigit() and not shape.separator:
            chunk_id, score = cells[2], cells[4]
            is_plain = chunk_id.isprintable() and len(chunk_id) <= limits.ID_CHARACTERS and '"' not in line
            if is_plain and score.isascii() and score.removeprefix("-").replace(".", "", 1).isdigit():
                hits.append((float(score), chunk_id))
                continue
        for _ in _data([(number, line)], skipped):
            try:
                query, tag, hit = _hit(shape.cells(line))
                first, first_tag, hits = queries.setdefault(query, (number, tag, []))
                if tag != first_tag:
                    raise RegradeError(
                        f"The query is in the run {quoted(tag)} here, and in {quoted(first_tag)} on line {first}.",
                        "Put each run in a file of its own.",
                    )
                hits.append(hit)
            except RegradeError as error:
                raise error.at(Place(name, number)) from None
    records = [Record(Place(name, first), key, result=ranked(hits)) for key, (first, _, hits) in queries.items()]
    return Contents(name, "trec-run", records, skipped=skipped)


def _hit(cells: list[str]) -> tuple[str, str, Hit]:
    """With its query and the run's name."""
    if len(cells) < 6:
        raise RegradeError(
            f"The line has {len(cells)} columns, and a TREC run has 6: query, Q0, chunk, rank, score, name.",
            _AS_COMMENT,
        )
    if not (cells[3].isdigit() or NUMBER.fullmatch(cells[3] or "0")):
        raise RegradeError(
            f"The rank is {quoted(cells[3])}.", "It must be a number. If an id has a space, separate with tabs."
        )
    query, score = _id(cells[0], "The query id"), values.number(cells[4], "The score")
    if score is None:
        raise RegradeError("The score is missing or NaN.", "A TREC run is ranked by its scores, so give one.")
    return query, cells[5].partition(" ")[0], (score, _id(cells[2], "The chunk id"))  # trec_eval ignores the rest


def read_texts(name: str, lines: Lines, keep: fields.Keep | None, *, corpus: bool) -> Contents:
    contents = Contents(name, "corpus" if corpus else "topics")
    for index, (number, line) in enumerate(_data(lines, contents.skipped)):
        key, tab, text = line.strip(" \r\n").partition("\t")
        try:
            if not tab:
                raise RegradeError(
                    "The line has no tab.", "Write an id, a tab and the text, or put # before a comment."
                )
            key, words = _id(_unquoted(key), "The id"), values.words(_unquoted(text.strip()), "The text")
            is_heading = index == 0 and names.field_name(key) in _ID_HEADINGS and len((words or "").split()) < 3
            is_swapped = " " in key and (len(key) > len(words or "") or key.endswith("?"))
            if is_heading or is_swapped or not (words or corpus):
                raise RegradeError(
                    f"{quoted(line.strip())} does not read as an id, a tab and a text.",
                    f"{_AS_COMMENT} Or name the columns in a header: query_id and query, or chunk_id and text.",
                )
        except RegradeError as error:
            raise error.at(Place(name, number)) from None
        if corpus:
            fields.add_to_corpus(contents, Chunk(key, words), keep)
        else:
            contents.records.append(Record(Place(name, number), key, words))
    return contents


def _unquoted(cell: str) -> str:
    """A spreadsheet wraps a cell in quotes and doubles those inside. Other quotes belong to the text."""
    inner = cell[1:-1]
    wrapped = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if wrapped else cell
