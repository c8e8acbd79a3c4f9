"""Saved mappings, which all the datasets of a database share."""

from typing import Any

from sqlalchemy import Connection, select
from sqlalchemy.dialects import postgresql, sqlite

from db.tables import SAVED_MAPPING


def by_name(connection: Connection) -> dict[str, dict[str, Any]]:
    return {row.name: row.mapping for row in connection.execute(select(SAVED_MAPPING).order_by(SAVED_MAPPING.c.name))}


def save(connection: Connection, name: str, mapping: dict[str, Any]) -> None:
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    statement = dialect.insert(SAVED_MAPPING).values(name=name, mapping=mapping)
    connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_={"mapping": mapping}))
