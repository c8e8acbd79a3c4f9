"""The judgment log."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, exists, func, or_, select

from db import bulk, datasets
from db.bulk import Row
from db.tables import CHUNK, DATASET, JUDGMENT, PERSON, QUERY, utc

_LOG = JUDGMENT.c
_ENTRY = select(
    *_LOG["judgment_no", "chunk_no", "kind", "value"],
    PERSON.c.name.label("person"),
    *_LOG["reverts", "adjudicates", "source", "subject", "target", "query_no", "operation_id"],
).join(PERSON)
_DESCRIBED = JUDGMENT.join(PERSON).join(QUERY).outerjoin(CHUNK)
_NAMED = select(
    JUDGMENT, PERSON.c.name.label("person"), QUERY.c.query_id, QUERY.c.text.label("query"), CHUNK.c.chunk_id
).select_from(_DESCRIBED)


def append(connection: Connection, dataset_id: int, rows: Sequence[Mapping[str, Any]], **shared: Any) -> None:
    """Add entries numbered on from the dataset's revision. The caller holds the dataset's lock."""
    if rows:
        bulk.insert(connection, JUDGMENT, rows, dataset_id=dataset_id, created_at=datetime.now(UTC), **shared)
        datasets.update(connection, dataset_id, revision=rows[-1]["judgment_no"] + 1)


def read(connection: Connection, dataset_id: int, column: str, values: Iterable[Any] | None) -> list[Row]:
    """The entries whose `column` holds one of the values, in no particular order."""
    return list(bulk.select_in(connection, _ENTRY.where(_LOG.dataset_id == dataset_id), _LOG[column], values))


def queries_touched(connection: Connection, dataset_id: int, since: int, but: str | None = None) -> set[int]:
    """`but` is a kind of entry to pass over."""
    statement = select(_LOG.query_no).where(_LOG.dataset_id == dataset_id, _LOG.judgment_no >= since)
    return set(connection.scalars(statement.where(_LOG.kind != but) if but else statement))


def queries_with_verdicts(connection: Connection, dataset_id: int) -> list[int]:
    statement = select(_LOG.query_no).where(_LOG.dataset_id == dataset_id, _LOG.subject.is_not(None))
    return sorted(set(connection.scalars(statement)))


def any_since(connection: Connection, moment: datetime) -> bool:
    """In any dataset."""
    newest = and_(_LOG.dataset_id == DATASET.c.id, _LOG.judgment_no == DATASET.c.revision - 1)
    statement = select(DATASET.c.id).where(exists().where(newest, _LOG.created_at >= moment))
    return connection.execute(statement.limit(1)).first() is not None


def made_by(
    connection: Connection, dataset_id: int, person: str, since: datetime | None, until: datetime | None
) -> list[Row]:
    statement = (
        select(*_LOG["judgment_no", "query_no", "reverts"]).join(PERSON).where(*_matching(dataset_id, person, None))
    )
    statement = statement.where(_LOG.created_at >= utc(since)) if since else statement
    return list(connection.execute(statement.where(_LOG.created_at < utc(until)) if until else statement))


def grades_typed(connection: Connection, dataset_id: int, since: int) -> list[Row]:
    """Who saved how many grades from the browser, at which moment."""
    typed = _LOG.kind == "grade", _LOG.source == "browser", _LOG.reverts.is_(None)
    statement = select(PERSON.c.name, _LOG.created_at, func.count()).select_from(JUDGMENT.join(PERSON))
    statement = statement.where(_LOG.dataset_id == dataset_id, _LOG.judgment_no >= since, *typed)
    return list(connection.execute(statement.group_by(PERSON.c.name, _LOG.created_at)))


def last_query(connection: Connection, dataset_id: int, person: str) -> int | None:
    """The query that a person last worked on in the browser."""
    statement = select(_LOG.query_no).join(PERSON).where(*_matching(dataset_id, person, None), _LOG.source == "browser")
    query_no: int | None = connection.scalar(statement.order_by(_LOG.judgment_no.desc()).limit(1))
    return query_no


def people(connection: Connection, dataset_id: int) -> list[str]:
    active = select(_LOG.person_id).where(_LOG.dataset_id == dataset_id)
    return list(connection.scalars(select(PERSON.c.name).where(PERSON.c.id.in_(active)).order_by(PERSON.c.name)))


def count(connection: Connection, dataset_id: int, person: str | None, search: str | None) -> int:
    statement = select(func.count()).select_from(_DESCRIBED if search else JUDGMENT.join(PERSON))
    return connection.execute(statement.where(*_matching(dataset_id, person, search))).scalar_one()


def page(
    connection: Connection, dataset_id: int, person: str | None, search: str | None, offset: int, limit: int
) -> list[Row]:
    """Entries with their people's, queries' and chunks' names, newest first."""
    statement = _NAMED.where(*_matching(dataset_id, person, search))
    return list(connection.execute(statement.order_by(_LOG.judgment_no.desc()).offset(offset).limit(limit)))


def named(connection: Connection, dataset_id: int, numbers: Iterable[int]) -> list[Row]:
    """Some entries, as `page` gives them."""
    return list(bulk.select_in(connection, _NAMED.where(_LOG.dataset_id == dataset_id), _LOG.judgment_no, numbers))


def authors(connection: Connection, dataset_id: int, numbers: Iterable[int]) -> dict[int, str]:
    statement = select(_LOG.judgment_no, PERSON.c.name).join(PERSON).where(_LOG.dataset_id == dataset_id)
    return {row[0]: row[1] for row in bulk.select_in(connection, statement, _LOG.judgment_no, numbers)}


def _matching(dataset_id: int, person: str | None, search: str | None) -> list[ColumnElement[bool]]:
    conditions = [_LOG.dataset_id == dataset_id]
    if person:
        conditions.append(PERSON.c.folded_name == person.casefold())
    if search:
        in_text = [column.icontains(search, autoescape=True) for column in (QUERY.c.text, _LOG.note, _LOG.value)]
        conditions.append(or_(QUERY.c.query_id == search, CHUNK.c.chunk_id == search, *in_text))
    return conditions
