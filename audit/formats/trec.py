"""Files with no header: TREC qrels, TREC runs, and id-tab-text topics or corpora."""

import csv
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from audit.errors import Place, RegradeError, quoted
from audit.formats import values
from audit.records import Chunk, Contents, Label, Mention, Record, Result

Lines = Iterable[tuple[int, str]]
Splitter = Callable[[str], list[str]]


class Hit(NamedTuple):
    score: float
    chunk_id: str


def ranked(hits: list[Hit]) -> Result:
    """trec_eval's order: score down, then id down. The rank column plays no part."""
    hits.sort(reverse=True)
    ranking: list[Mention] = [hit.chunk_id for hit in hits]
    return Result(ranking, [hit.score for hit in hits])


def splitter(separator: str | None) -> Splitter:
    """None splits at any white space, as trec_eval does; the others are what spreadsheets make of such files."""
    if separator is None:
        return str.split

    def split(line: str) -> list[str]:
        cells = [cell.strip() for cell in next(csv.reader([line.strip()], delimiter=separator), [])]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    return split


def has_data(line: str) -> bool:
    bare = line.strip()
    return not bare.startswith("#") and bool(bare.strip(',;\t "'))


def _rows(lines: Lines, split: Splitter) -> Iterator[tuple[int, list[str]]]:
    return ((number, split(line)) for number, line in lines if has_data(line))


def _id(cell: str, name: str) -> str:
    if found := values.identifier(cell, name):
        return found
    raise RegradeError(f"{name} is empty.", "Fill it in, or remove the line.")


def read_qrels(name: str, lines: Lines, split: Splitter, width: int, grade_map: values.GradeMap) -> Contents:
    contents = Contents(name, "qrels")
    records: dict[str, Record] = {}
    layout = "query, 0, chunk, grade" if width == 4 else "query, chunk, grade"
    for number, cells in _rows(lines, split):
        place = Place(name, number)
        try:
            if len(cells) > width and cells[width].startswith("#"):
                del cells[width:]
            if len(cells) == width - 1 and split is not str.split:
                cells.append("")
            if len(cells) != width:
                raise RegradeError(
                    f"The line has {len(cells)} columns, and these qrels have {width}: {layout}.",
                    "Correct it, or put # before a title or comment.",
                )
            query_id, chunk_id = _id(cells[0], "The query id"), _id(cells[-2], "The chunk id")
            grade = values.grade(cells[-1], grade_map)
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


def read_run(name: str, lines: Lines, split: Splitter) -> Contents:
    queries: dict[str, tuple[int, str, list[Hit]]] = {}
    for number, cells in _rows(lines, split):
        try:
            if len(cells) < 6:
                raise RegradeError(
                    f"The line has {len(cells)} columns, and a TREC run has 6: query, Q0, chunk, rank, score, name.",
                    "Correct it, or put # before a title or comment.",
                )
            if cells[0] not in queries:
                queries[_id(cells[0], "The query id")] = number, cells[5], []
            first, tag, hits = queries[cells[0]]
            if cells[5] != tag:
                raise RegradeError(
                    f"The query is in the run {quoted(cells[5])} here, and in {quoted(tag)} on line {first}.",
                    "Put each run in a file of its own.",
                )
            score = values.number(cells[4], "The score")
            if score is None:
                raise RegradeError("The score is missing.", "A TREC run is ranked by its scores, so give one.")
            hits.append(Hit(score, _id(cells[2], "The chunk id")))
        except RegradeError as error:
            raise error.at(Place(name, number)) from None
    records = [Record(Place(name, first), key, result=ranked(hits)) for key, (first, _, hits) in queries.items()]
    return Contents(name, "trec-run", records)


def read_texts(name: str, lines: Lines, *, corpus: bool) -> Contents:
    contents = Contents(name, "corpus" if corpus else "topics")
    for number, line in lines:
        if not has_data(line):
            continue
        key, tab, text = line.strip(" \r\n").partition("\t")
        try:
            if not tab:
                raise RegradeError(
                    "The line has no tab.", "Write an id, a tab and the text, or put # before a comment."
                )
            key, words = _id(_unquoted(key), "The id"), values.words(_unquoted(text.strip()), "The text")
        except RegradeError as error:
            raise error.at(Place(name, number)) from None
        if corpus:
            contents.corpus.append(Chunk(key, words))
        else:
            contents.records.append(Record(Place(name, number), key, words))
    return contents


def _unquoted(cell: str) -> str:
    """A spreadsheet wraps a cell in quotes and doubles those inside. Other quotes belong to the text."""
    inner = cell[1:-1]
    wrapped = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if wrapped else cell
