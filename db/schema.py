"""Keeping a database's schema at the newest migration."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect

from db.errors import StoreError

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).parent / "migrations"


def is_current(connection: Connection) -> bool:
    """Whether no migration is due. Refuses, untouched, a database of another program or of a newer release."""
    # Revisions are read from the file names, which spares every command the import of Alembic.
    known = sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
    if (found := format_of(connection)) is None:
        return False
    if found not in known:
        raise StoreError("That database was written by a newer release of Regrade. Upgrade Regrade to open it.")
    return found == known[-1]


def format_of(connection: Connection) -> str | None:
    """The last migration that it has had. None for an empty database."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if not {"alembic_version", "judgment"} <= set(tables):
        raise StoreError("That database belongs to another program. Give Regrade a database of its own.")
    return str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())


def lock_for_migration(connection: Connection) -> None:
    """On SQLite every write transaction has the database to itself already."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('regrade migration'))")


def keep_tables(connection: Connection, revision: str) -> None:
    """PostgreSQL's backup stays in the database, so that no text reaches a disk that nobody chose for it."""
    quote, schema = connection.dialect.identifier_preparer.quote, f"regrade_format_{revision}"
    connection.exec_driver_sql(f"CREATE SCHEMA IF NOT EXISTS {schema}")
    for table in map(quote, inspect(connection).get_table_names()):
        connection.exec_driver_sql(f"DROP TABLE IF EXISTS {schema}.{table}")
        connection.exec_driver_sql(f"CREATE TABLE {schema}.{table} AS TABLE {table}")


def bring_up_to_date(connection: Connection) -> None:
    from alembic import command

    command.upgrade(alembic_config(connection), "head")


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
