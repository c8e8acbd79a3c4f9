"""Sheets: a batch of the queue, or what is left of the blind sample, for grading in a spreadsheet."""

from collections.abc import Sequence
from typing import NamedTuple

from audit import limits
from audit.formats.writing import sheet, sheet_keys
from audit.formats.writing.sheet import SheetRow, shown
from audit.labels import Kind, QueryState
from audit.workflows.database import Dataset, Transaction
from audit.workflows.delivery.exporting import Export
from audit.workflows.grading import sample
from audit.workflows.grading.cards import card
from audit.workflows.live import live
from audit.workflows.queueing import queue
from audit.workflows.states import read_states
from db import chunks, queries
from db.bulk import Row

NOTHING_WAITING = "The queue holds no pair with a question and a text to read."


class Sheet(NamedTuple):
    rows: list[SheetRow]
    guideline: str
    notes: list[str]

    def file(self, ending: str) -> Export:
        if ending != "xlsx":
            return Export(sheet.as_csv(self.rows), self.notes, "csv")
        from audit.formats.writing import sheet_workbook

        return Export(sheet_workbook.written(self.rows, self.guideline), self.notes, ending)


def of_queue(dataset: Dataset, scope: queue.Scope, limit: int) -> Sheet:
    """The best queries come first. Within one the order is the keys', which tells nothing."""
    items = _readable(dataset, scope, limit)
    with live(dataset) as now:
        stored = chunks.read(now.tx.connection, now.tx.id, "chunk_id", {item.chunk_id for item in items})
        editions = {(row.chunk_id, row.text): row.chunk_no for row in stored}
        pairs = [
            (now.query_numbers[item.query_id], editions[item.chunk_id, item.text])
            for item in items
            if (item.chunk_id, item.text) in editions  # else an import got in between
        ]
        made = _sheet(now.tx, pairs, blind=False)
    places = {key: place for place, key in enumerate(dict.fromkeys(item.query_id for item in items))}
    made.rows.sort(key=lambda row: (places[row.query_id], row.regrade_key))
    return made


def of_sample(dataset: Dataset, run: str | None = None) -> Sheet:
    with live(dataset) as now:
        return _sheet(now.tx, sample.pairs_left(now, run), blind=True)


def _readable(dataset: Dataset, scope: queue.Scope, limit: int) -> list[queue.NamedItem]:
    asked = limit
    while True:
        items = queue.next_pairs(dataset, scope, asked).pairs
        readable = [item for item in items if item.query and item.text]
        if len(readable) >= limit or len(items) < asked or asked >= limits.QUEUE_PAIRS:
            return readable[:limit]
        asked = min(asked * 8, limits.QUEUE_PAIRS)


def _sheet(tx: Transaction, pairs: Sequence[tuple[int, int]], *, blind: bool) -> Sheet:
    asked = {row.query_no: row for row in queries.read(tx.connection, tx.id, {query for query, _ in pairs})}
    stored = {row.chunk_no: row for row in chunks.read(tx.connection, tx.id, "chunk_no", {no for _, no in pairs})}
    states = read_states(tx, asked)
    rows = [_row(tx, asked[query], states[query], stored[no], blind) for query, no in pairs]
    cut = sum(row.text != stored[no].text for row, (_, no) in zip(rows, pairs, strict=True))
    return Sheet(rows, tx.settings.guideline, [f"Texts too long for a cell, cut short: {cut:,}."] if cut else [])


def _row(tx: Transaction, query: Row, state: QueryState, chunk: Row, blind: bool) -> SheetRow:
    key = sheet_keys.Key(query.query_no, chunk.chunk_no, sheet_keys.wording(query.text), blind)
    seen = card(chunk, QueryState({}, []), "", tx.settings, {})
    source = [seen["source"], *(f"{name}: {value}" for name, value in seen["metadata"])]
    return SheetRow(
        query.query_id,
        shown(query.text),
        chunk.chunk_id,
        shown(chunk.text),
        reference_answer=shown(state.edited(Kind.REFERENCE_ANSWER, query.reference_answer)),
        chunk_source=shown("\n".join(filter(None, source))),
        regrade_key=sheet_keys.spelled(key, tx.uid, query.query_id, chunk.chunk_id),
    )
