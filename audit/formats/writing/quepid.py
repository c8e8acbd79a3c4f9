"""Quepid: the CSV file of its ratings import, which takes three columns, a row a line, and no carriage returns."""

import csv
import io
from collections.abc import Iterator, Sequence

from audit.errors import RegradeError, quoted
from audit.formats.writing.losses import Golden, nothing_left
from audit.records import GoldenQuery


def lines(golden: Golden) -> Iterator[str]:
    written: set[str] = set()
    distinct = golden.unmarked().worded().without("same wording", lambda query: _one_line(query) in written)
    yield "query,docid,rating\n"
    for query in distinct.losing("groups", "reference", "details"):
        written.add(text := _one_line(query))
        rows = [(text, _docid(str(label.chunk.chunk_id)), str(label.grade)) for label in query.labels]
        golden.tally["line breaks"] += text != str(query.record.text).strip()
        golden.tally["commas"] += "," in text or any("," in docid for _, docid, _ in rows)
        yield from map(_row, rows or [(text, "", "")])
    if not written:
        raise nothing_left("Quepid", golden.tally)


def _one_line(query: GoldenQuery) -> str:
    return " ".join(str(query.record.text).strip().splitlines())


def _docid(chunk_id: str) -> str:
    if len(chunk_id.splitlines()) > 1:
        raise RegradeError(f"Quepid cannot hold the id {quoted(chunk_id)}: it has a line break.", "Export as jsonl.")
    return chunk_id


def _row(cells: Sequence[str]) -> str:
    """A space keeps a cell from being a formula, and Quepid trims it, where it would keep the usual apostrophe."""
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(f" {c}" if c.startswith(tuple("=+-@")) else c for c in cells)
    return line.getvalue()
