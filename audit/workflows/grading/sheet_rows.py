"""Finding the query and the chunk that each row of a returned sheet stands for. Nothing new is ever stored."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from audit.errors import RegradeError, quoted
from audit.formats.writing import sheet_keys
from audit.formats.writing.sheet import SheetRow, legible, shown
from audit.formats.writing.sheet_keys import Key
from audit.formats.writing.sheet_returns import Returned
from audit.merging.chunks import MADE_ID
from audit.merging.queries import MADE_QUERY_ID
from audit.text.identity import digest
from audit.workflows.database import Transaction
from db import chunks, queries
from db.bulk import Row


class Tied(NamedTuple):
    returned: Returned
    query: Row
    chunk: Row
    key: Key | None  # None where it was found by its ids and texts

    @property
    def reworded(self) -> bool:
        """An import has changed the question since the sheet went out."""
        return self.key is not None and self.key.wording not in (0, sheet_keys.wording(self.query.text))

    @property
    def edited(self) -> bool:
        row = self.returned.row
        return not (_reads(row.query, self.query.text) and _reads(row.text, self.chunk.text))


def tie(tx: Transaction, rows: Sequence[Returned]) -> list[Tied]:
    """The rows that hold a grade or a note."""
    keyed = _by_key(tx, rows)
    if not keyed and any(sheet_keys.claimed(each.row.regrade_key) for each in rows):
        raise RegradeError(
            "The sheet was made from another dataset.",
            "Check which dataset you chose. If it is the same one imported anew, empty the regrade_key column.",
            rows[0].place.file,
        )
    filled = {place: each for place, each in enumerate(rows) if each.row.grade or each.row.note}
    _check_aligned(tx, [keyed[place] for place in filled if place in keyed], list(keyed.values()))
    return [*(keyed[p] for p in filled if p in keyed), *_by_content(tx, [filled[p] for p in filled if p not in keyed])]


def _reads(cell: str, stored: str | None) -> bool:
    return digest(cell) in _appearances(stored)


def _appearances(stored: str | None) -> set[str]:
    """Digests of the text as a CSV file and as a workbook show it."""
    return set(map(digest, {shown(stored), legible(shown(stored))}))


def _by_key(tx: Transaction, rows: Sequence[Returned]) -> dict[int, Tied]:
    keys = {place: key for place, each in enumerate(rows) if (key := sheet_keys.claimed(each.row.regrade_key))}
    asked = {row.query_no: row for row in queries.read(tx.connection, tx.id, {key.query_no for key in keys.values()})}
    wanted = {key.chunk_no for key in keys.values()}
    stored = {row.chunk_no: row for row in chunks.read(tx.connection, tx.id, "chunk_no", wanted)}
    return {
        place: Tied(rows[place], query, chunk, key)
        for place, key in keys.items()
        if (query := asked.get(key.query_no))
        and (chunk := stored.get(key.chunk_no))
        and rows[place].row.regrade_key.lower() in _spellings(key, tx.uid, query, chunk)
    }


def _spellings(key: Key, uid: str, query: Row, chunk: Row) -> Iterator[str]:
    """A query or chunk that had no id when the sheet went out may have got its real one since."""
    for query_id in query.query_id, MADE_QUERY_ID + digest(query.text or ""):
        for chunk_id in chunk.chunk_id, f"{MADE_ID}{chunk.digest}":
            yield sheet_keys.spelled(key, uid, query_id, chunk_id)


def _check_aligned(tx: Transaction, filled: Sequence[Tied], every: Sequence[Tied]) -> None:
    """A cell that differs from its key's was edited, unless it is another pair's: then only some columns were moved."""
    if not (edited := [each for each in filled if each.edited and not each.reworded]):
        return
    questions = {digest(row.text) for row in queries.columns(tx.connection, tx.id, "text") if row.text}
    cells = {digest(each.returned.row.text) for each in edited}
    texts = {row.digest for row in chunks.read(tx.connection, tx.id, "digest", cells)}
    texts |= {seen for each in every for seen in _appearances(each.chunk.text)}
    for (place, row), query, chunk, _ in edited:
        other_question = not _reads(row.query, query.text) and digest(row.query) in questions
        if other_question or (not _reads(row.text, chunk.text) and digest(row.text) in texts):
            raise RegradeError(
                f"The row shows another {'question' if other_question else 'chunk'} than its regrade_key stands for. "
                "Some columns were sorted or moved without the others.",
                "Undo that. Or, if each grade is still beside its ids and texts, empty the regrade_key column.",
                place,
            )


def _by_content(tx: Transaction, rows: Sequence[Returned]) -> list[Tied]:
    """With no key, the ids and both texts must all be as they are stored."""
    if not rows:
        return []
    asked = {row.query_id: row for row in queries.columns(tx.connection, tx.id, "query_no", "query_id", "text")}
    editions: dict[str, list[Row]] = {}
    for chunk in chunks.read(tx.connection, tx.id, "chunk_id", {each.row.chunk_id for each in rows}):
        editions.setdefault(chunk.chunk_id, []).append(chunk)
    tied = []
    for each in rows:
        query = asked.get(each.row.query_id)
        same = [chunk for chunk in editions.get(each.row.chunk_id, ()) if _reads(each.row.text, chunk.text)]
        if query is None or len(same) != 1 or not _reads(each.row.query, query.text):
            raise _unmatched(each.row).at(each.place)
        tied.append(Tied(each, query, same[0], None))
    return tied


def _unmatched(row: SheetRow) -> RegradeError:
    return RegradeError(
        f"The row has no regrade_key of this dataset, and the query {quoted(row.query_id)} and chunk "
        f"{quoted(row.chunk_id)} are not stored with these texts.",
        "Copy its key from the sheet as it was sent, or remove the row.",
    )
