"""Commands that start the app."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import click

from audit.cli import options
from audit.cli.output import progress, say
from audit.errors import RegradeError
from audit.network import require_loopback

_APP = Path(__file__).parents[2] / "app.py"

_port = click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")


@click.command()
@click.option("--no-serve", is_flag=True, help="Only load the data.")
@_port
@options.store
def demo(no_serve: bool, port: int | None, db: str | None, dataset: str | None) -> None:
    """Load the synthetic demo, and start the app."""
    from audit.workflows.intake import demo

    target = options.open_dataset(db, dataset or demo.NAME, create=True, may_be_new=True)
    loaded = demo.load(target, progress)
    say(
        f"The demo (synthetic, model-labelled) is in the dataset {target.name}."
        if loaded
        else f"Keeping the dataset {target.name} as it is."
    )
    if not no_serve:
        target.database.close()
        _serve(target.database.location, target.name, "127.0.0.1", port)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="A loopback address.")
@_port
@options.store
def serve(host: str, port: int | None, db: str | None, dataset: str | None) -> None:
    """Start the app."""
    from audit.workflows.database import Database

    require_loopback(host)
    database = Database(db)
    name = database.dataset(dataset).name if dataset else ""
    database.close()
    _serve(database.location, name, host, port)


def _serve(location: str, dataset: str, host: str, port: int | None) -> None:
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(_APP), f"--server.address={host}"]
    if port:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError as error:
            raise RegradeError(
                f"Cannot listen on port {port}: it is in use or reserved.", "Choose another --port."
            ) from error
        command.append(f"--server.port={port}")
    environment = {**os.environ, "REGRADE_DB": location, "REGRADE_DATASET": dataset}
    if os.name == "posix":
        os.execve(sys.executable, command, environment)  # the same process, so that signals reach the server
    sys.exit(subprocess.call(command, env=environment))
