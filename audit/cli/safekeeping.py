"""Commands that back a database up, or copy it."""

from pathlib import Path

import click

from audit.cli import options
from audit.cli.output import progress, show, show_json


@click.command()
@click.argument("file", type=options.FILE)
@options.database
def backup(file: Path, db: str | None) -> None:
    """Write the whole database to a new file, while people go on working."""
    from audit.workflows.team import safekeeping

    safekeeping.back_up(options.open_database(db), file)
    show(f"Wrote {file}. To restore it: regrade copy {file} NEW_DATABASE")


@click.command()
@click.argument("source", metavar="FROM")
@click.argument("target", metavar="TO")
@options.as_json
def copy(source: str, target: str, as_json: bool) -> None:
    """Copy a whole database into a new one: SQLite to PostgreSQL, or a backup to where it is to be used."""
    from audit.workflows.team import safekeeping

    original = safekeeping.worth_copying(options.open_database(source))
    try:
        rows = safekeeping.copy(original, options.open_database(target, create=True), progress)
    finally:
        progress("", 1)
    if as_json:
        show_json(rows)
    else:
        show(f"Copied. Datasets: {rows['dataset']:,}. Judgments: {rows['judgment']:,}.")
