"""Original labels: the grades that golden sets brought."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Select, and_, bindparam, or_, select

from db import bulk
from db.bulk import Row
from db.tables import CHUNK, IMPORT, ORIGINAL_LABEL, QUERY

_LABEL = ORIGINAL_LABEL.c


def _in_force(dataset_id: int, after_import: int | None, value: str = "grade") -> Select[Any]:
    """Now, or just after that import."""
    statement: Select[Any] = select(*_LABEL["query_no", "chunk_no", value]).where(_LABEL.dataset_id == dataset_id)
    if after_import is None:
        return statement.where(_LABEL.replaced_by.is_(None))
    standing = or_(_LABEL.replaced_by.is_(None), _LABEL.replaced_by > after_import)
    return statement.where(_LABEL.import_id <= after_import, standing)


def grades(connection: Connection, dataset_id: int, after_import: int | None = None) -> list[Row]:
    """Query, chunk and grade of every label in force."""
    return list(connection.execute(_in_force(dataset_id, after_import)))


def groups(connection: Connection, dataset_id: int, after_import: int | None = None) -> list[Row]:
    """Query, chunk and groups of every label in force that is in an evidence group."""
    return list(connection.execute(_in_force(dataset_id, after_import, "groups").where(_LABEL.groups != 0)))


def read(connection: Connection, dataset_id: int, query_numbers: Iterable[int], after_import: int | None) -> list[Row]:
    """The labels in force, each with the revision at which it arrived, its extra fields and its groups."""
    statement = _in_force(dataset_id, after_import).add_columns(
        IMPORT.c.revision, *_LABEL["extra", "groups", "implied"]
    )
    statement = statement.join(IMPORT, IMPORT.c.id == _LABEL.import_id)
    return list(bulk.select_in(connection, statement, _LABEL.query_no, query_numbers))


def queries_relabelled(connection: Connection, dataset_id: int, since_import: int) -> set[int]:
    later = or_(_LABEL.import_id > since_import, _LABEL.replaced_by > since_import)
    return set(connection.scalars(select(_LABEL.query_no).where(_LABEL.dataset_id == dataset_id, later)))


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
