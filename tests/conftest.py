import json
import os
import uuid
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from sqlalchemy import create_engine, make_url

from audit.cli.main import regrade
from audit.workflows.database import Database
from tests.support import unavailable

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _away_from_real_databases(tmp_path, monkeypatch):
    monkeypatch.delenv("REGRADE_DB", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        yield str(tmp_path / "test.db")
        return
    server = os.environ.get("REGRADE_TEST_POSTGRES") or unavailable("REGRADE_TEST_POSTGRES names no server")
    url, name = make_url(server), f"regrade_{uuid.uuid4().hex}"
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture
def dataset(location):
    database = Database(location)
    yield database.dataset()
    database.close()


@pytest.fixture
def cli():
    """Runs a command in the test's own folder, and checks its exit code. With --json, `.json` is its output."""

    def run(*arguments, code=0):
        result = CliRunner().invoke(regrade, [str(each) for each in arguments], catch_exceptions=False)
        assert result.exit_code == code, result.output
        result.json = json.loads(result.stdout) if "--json" in arguments and code == 0 else None
        return result

    return run


@pytest.fixture
def public_data():
    """Public files that may not be redistributed. docs/benchmarks.md names their sources."""
    folder = Path(os.environ.get("REGRADE_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("REGRADE_TEST_DATA names no folder of public data")
    return folder
