"""Datasets, their imports, and what a whole database shares: people and the signing key."""

import secrets
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.dialects import postgresql, sqlite

from db.bulk import Row
from db.tables import DATASET, IMPORT, PERSON, SECRET

STAGING = "staging"


def listed(connection: Connection) -> list[Row]:
    statement = select(*DATASET.c["id", "name", "uid", "state"]).where(DATASET.c.state != STAGING)
    return list(connection.execute(statement.order_by(DATASET.c.id)))


def find(connection: Connection, name: str, *, lock: bool = False) -> Row | None:
    """With `lock`, other writers to this dataset wait until the transaction ends."""
    statement = select(DATASET).where(DATASET.c.name == name)
    return connection.execute(statement.with_for_update() if lock else statement).first()


def ensure(connection: Connection, name: str, state: str = "active") -> None:
    blank = {"settings": {}, "generation": 0, "revision": 0, "state": state}
    _insert_if_absent(connection, DATASET, name=name, uid=secrets.token_hex(8), created_at=datetime.now(UTC), **blank)
    connection.execute(DATASET.update().where(DATASET.c.name == name, DATASET.c.state == STAGING), {"state": state})


def update(connection: Connection, dataset_id: int, **values: Any) -> None:
    connection.execute(DATASET.update().where(DATASET.c.id == dataset_id), values)


def staged_by(connection: Connection, dataset_id: int) -> str | None:
    mark: str | None = connection.scalar(select(DATASET.c.staged_by).where(DATASET.c.id == dataset_id))
    return mark


def add_import(connection: Connection, dataset_id: int, revision: int, summary: dict[str, Any]) -> int:
    row = {"dataset_id": dataset_id, "revision": revision, "summary": summary, "created_at": datetime.now(UTC)}
    return int(connection.execute(IMPORT.insert().returning(IMPORT.c.id), row).scalar_one())


def last_import(connection: Connection, dataset_id: int) -> int:
    return connection.scalar(select(func.max(IMPORT.c.id)).where(IMPORT.c.dataset_id == dataset_id)) or 0


def imports(connection: Connection, dataset_id: int) -> list[Row]:
    """Newest first."""
    return list(connection.execute(select(IMPORT).where(IMPORT.c.dataset_id == dataset_id).order_by(-IMPORT.c.id)))


def find_person(connection: Connection, name: str) -> Row | None:
    return connection.execute(select(PERSON).where(PERSON.c.folded_name == name.casefold())).first()


def ensure_person(connection: Connection, name: str) -> Row:
    """The person of that name in any letter case, so that `dana` does not vote beside `Dana`."""
    if person := find_person(connection, name):
        return person
    _insert_if_absent(connection, PERSON, name=name, folded_name=name.casefold())
    return find_person(connection, name)


def signing_key(connection: Connection) -> str | None:
    key: str | None = connection.scalar(select(SECRET.c.value).where(SECRET.c.name == "signing"))
    return key


def ensure_signing_key(connection: Connection) -> str:
    _insert_if_absent(connection, SECRET, name="signing", value=secrets.token_hex(32))
    return str(signing_key(connection))


def _insert_if_absent(connection: Connection, table: Table, **row: Any) -> None:
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    connection.execute(dialect.insert(table).on_conflict_do_nothing(), row)
