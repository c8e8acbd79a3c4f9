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
    tables = inspect(connection).get_table_names()
    if not tables:
        return False
    if not {"alembic_version", "judgment"} <= set(tables):
        raise StoreError("That database belongs to another program. Give Regrade a database of its own.")
    found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if found not in known:
        raise StoreError("That database was written by a newer release of Regrade. Upgrade Regrade to open it.")
    return bool(found == known[-1])


def bring_up_to_date(connection: Connection) -> None:
    from alembic import command

    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('regrade migration'))")
    command.upgrade(alembic_config(connection), "head")


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
