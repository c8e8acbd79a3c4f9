"""The one database that this process serves."""

from functools import cache
from threading import Lock

from audit.workflows.database import Database

_opening = Lock()
_open = cache(Database)


def database() -> Database:
    with _opening:
        return _open()
