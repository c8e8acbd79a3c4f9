"""Chunks and their editions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, select

from db import bulk, search
from db.bulk import Row
from db.tables import CHUNK, DATASET


def _count_of(dataset_id: int) -> Select[Any]:
    return select(DATASET.c.chunks).where(DATASET.c.id == dataset_id)


def _of(dataset_id: int) -> ColumnElement[bool]:
    """Without those that are only staged. The + 0 keeps the planner from preferring that range to a better index."""
    return and_(CHUNK.c.dataset_id == dataset_id, CHUNK.c.chunk_no + 0 < _count_of(dataset_id).scalar_subquery())


def next_number(connection: Connection, dataset_id: int) -> int:
    return connection.scalar(_count_of(dataset_id)) or 0


def count(connection: Connection, dataset_id: int) -> int:
    """Distinct chunk ids."""
    return next_number(connection, dataset_id) - len(later_editions(connection, dataset_id))


def any_text(connection: Connection, dataset_id: int) -> bool:
    statement = select(CHUNK.c.chunk_no).where(_of(dataset_id), CHUNK.c.digest.is_not(None))
    return connection.execute(statement.limit(1)).first() is not None


def read(connection: Connection, dataset_id: int, column: str, values: Iterable[Any]) -> list[Row]:
    """The chunks whose `column` holds one of the values."""
    statement = select(CHUNK).where(_of(dataset_id))
    return list(bulk.select_in(connection, statement, CHUNK.c[column], values))


def with_id_prefix(connection: Connection, dataset_id: int, prefix: str) -> list[Row]:
    statement = select(CHUNK.c.chunk_no).where(_of(dataset_id), CHUNK.c.chunk_id.startswith(prefix))
    return read(connection, dataset_id, "chunk_no", connection.scalars(statement).all())


def ids(connection: Connection, dataset_id: int, numbers: Iterable[int] | None = None) -> list[Row]:
    """Number, id and parent id, without the text."""
    statement = select(CHUNK.c.chunk_no, CHUNK.c.chunk_id, CHUNK.c.parent_id).where(_of(dataset_id))
    return list(bulk.select_in(connection, statement, CHUNK.c.chunk_no, numbers))


def numbers(connection: Connection, dataset_id: int, chunk_ids: Iterable[str]) -> list[Row]:
    """Id and number of each edition."""
    statement = select(CHUNK.c.chunk_id, CHUNK.c.chunk_no).where(_of(dataset_id))
    return list(bulk.select_in(connection, statement, CHUNK.c.chunk_id, chunk_ids))


def digests(connection: Connection, dataset_id: int, numbers: Iterable[int]) -> list[Row]:
    """Number, id and the digest of the text."""
    statement = select(CHUNK.c.chunk_no, CHUNK.c.chunk_id, CHUNK.c.digest).where(_of(dataset_id))
    return list(bulk.select_in(connection, statement, CHUNK.c.chunk_no, numbers))


def siblings(connection: Connection, dataset_id: int, parent_id: str, chunk_no: int, most: int) -> list[Row]:
    """A chunk, and the nearest of its parent's others on either side, in order of import."""
    family = select(CHUNK).where(_of(dataset_id), CHUNK.c.parent_id == parent_id)
    earlier = family.where(CHUNK.c.chunk_no < chunk_no).order_by(CHUNK.c.chunk_no.desc()).limit(most)
    later = family.where(CHUNK.c.chunk_no >= chunk_no).order_by(CHUNK.c.chunk_no).limit(most + 1)
    return [*reversed(connection.execute(earlier).all()), *connection.execute(later)]


def textless(connection: Connection, dataset_id: int) -> list[int]:
    return sorted(connection.scalars(select(CHUNK.c.chunk_no).where(_of(dataset_id), CHUNK.c.digest.is_(None))))


def in_corpus(connection: Connection, dataset_id: int) -> list[int]:
    return list(connection.scalars(select(CHUNK.c.chunk_no).where(_of(dataset_id), CHUNK.c.in_corpus)))


def later_editions(connection: Connection, dataset_id: int) -> dict[int, int]:
    """The number of each later edition, with the number of the first."""
    statement = select(CHUNK.c.chunk_no, CHUNK.c.first_no).where(_of(dataset_id), CHUNK.c.first_no.is_not(None))
    return {row.chunk_no: row.first_no for row in connection.execute(statement)}


def sample_metadata(connection: Connection, dataset_id: int, size: int) -> list[dict[str, Any]]:
    """The metadata of about `size` chunks, spread over the whole corpus."""
    end = next_number(connection, dataset_id)
    statement = select(CHUNK.c.meta).where(_of(dataset_id), CHUNK.c.meta.is_not(None))
    return [row.meta for row in bulk.select_in(connection, statement, CHUNK.c.chunk_no, range(0, end, end // size + 1))]


def discard_staged(connection: Connection, dataset_id: int) -> None:
    staged = CHUNK.c.dataset_id == dataset_id, CHUNK.c.chunk_no >= next_number(connection, dataset_id)
    texts = select(CHUNK.c.chunk_no, CHUNK.c.text).where(*staged)
    for batch in bulk.batches(connection.execute(texts) if connection.dialect.name == "sqlite" else ()):
        search.unindex(connection, dataset_id, [(row.chunk_no, row.text) for row in batch])
    connection.execute(CHUNK.delete().where(*staged))


def add(connection: Connection, dataset_id: int, rows: Sequence[Mapping[str, Any]]) -> None:
    bulk.insert(connection, CHUNK, rows, dataset_id=dataset_id)
    search.index(connection, dataset_id, [(row["chunk_no"], row["text"]) for row in rows])


def add_bare(connection: Connection, dataset_id: int, numbers: Mapping[str, int]) -> None:
    """Chunks of which only the ids are known."""
    columns: dict[str, Iterable[Any]] = {"chunk_id": numbers.keys(), "chunk_no": numbers.values()}
    bulk.insert_columns(connection, CHUNK, columns, dataset_id=dataset_id, in_corpus=False)


def update(connection: Connection, dataset_id: int, rows: Sequence[Mapping[str, Any]]) -> None:
    statement = CHUNK.update().where(CHUNK.c.dataset_id == dataset_id, CHUNK.c.chunk_no == bindparam("number"))
    for batch in bulk.batches(rows):
        old = read(connection, dataset_id, "chunk_no", [row["chunk_no"] for row in batch])
        search.unindex(connection, dataset_id, [(row.chunk_no, row.text) for row in old])
        connection.execute(statement, [{**row, "number": row["chunk_no"]} for row in batch])
        search.index(connection, dataset_id, [(row["chunk_no"], row["text"]) for row in batch])
