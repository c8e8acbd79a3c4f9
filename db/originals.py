"""Original labels: the grades that golden sets brought."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Select, and_, bindparam, select

from db import bulk
from db.bulk import Row
from db.tables import CHUNK, IMPORT, ORIGINAL_LABEL, QUERY

_LABEL = ORIGINAL_LABEL.c


def _in_force(dataset_id: int) -> Select[Any]:
    statement: Select[Any] = select(_LABEL.query_no, _LABEL.chunk_no, _LABEL.grade)
    return statement.where(_LABEL.dataset_id == dataset_id, _LABEL.replaced_by.is_(None))


def grades(connection: Connection, dataset_id: int) -> list[Row]:
    """Query, chunk and grade of every label in force."""
    return list(connection.execute(_in_force(dataset_id)))


def read(connection: Connection, dataset_id: int, query_numbers: Iterable[int] | None) -> list[Row]:
    """The labels in force, each with its extra fields and the revision at which it arrived."""
    statement = (
        _in_force(dataset_id).add_columns(_LABEL.extra, IMPORT.c.revision).join(IMPORT, IMPORT.c.id == _LABEL.import_id)
    )
    return list(bulk.select_in(connection, statement, _LABEL.query_no, query_numbers))


def add(connection: Connection, dataset_id: int, import_id: int, rows: Iterable[Mapping[str, Any]]) -> None:
    bulk.insert(connection, ORIGINAL_LABEL, rows, dataset_id=dataset_id, import_id=import_id, replaced_by=None)


def retire(connection: Connection, dataset_id: int, import_id: int, pairs: Iterable[tuple[int, int]]) -> None:
    statement = ORIGINAL_LABEL.update().where(
        _LABEL.dataset_id == dataset_id,
        _LABEL.query_no == bindparam("query"),
        _LABEL.chunk_no == bindparam("chunk"),
        _LABEL.replaced_by.is_(None),
    )
    for batch in bulk.batches(pairs):
        connection.execute(statement, [{"query": q, "chunk": c, "replaced_by": import_id} for q, c in batch])


def replaced(connection: Connection, dataset_id: int, import_id: int, limit: int) -> list[Row]:
    """The labels that an import replaced: ids, the old grade, and the new one if it gave any."""
    new = ORIGINAL_LABEL.alias()
    same_pair = [new.c[name] == _LABEL[name] for name in ("dataset_id", "query_no", "chunk_no")]
    statement = (
        select(QUERY.c.query_id, CHUNK.c.chunk_id, _LABEL.grade.label("before"), new.c.grade.label("after"))
        .select_from(ORIGINAL_LABEL.join(QUERY).join(CHUNK))
        .outerjoin(new, and_(new.c.import_id == import_id, *same_pair))
        .where(_LABEL.dataset_id == dataset_id, _LABEL.replaced_by == import_id)
        .order_by(_LABEL.query_no, _LABEL.chunk_no)
    )
    return list(connection.execute(statement.limit(limit)))
