"""The command that hands files out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.output import say, write
from audit.errors import RegradeError

if TYPE_CHECKING:
    pass


@click.command()
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["jsonl", "qrels", "csv", "trec-run", "verdicts", "verdicts-csv"], case_sensitive=False),
    help="Default: the ending of the output file, else jsonl. The last three are not labels.",
)
@options.labels
@options.run
@click.option("-o", "--output", type=options.FILE, help="Default: standard output.")
@options.store
def export(
    format_name: str | None, labels: str, run: str | None, output: Path | None, db: str | None, dataset: str | None
) -> None:
    """Write the corrected golden set."""
    from audit.workflows import exporting

    source = options.open_dataset(db, dataset)
    if not source.uid():
        raise RegradeError("The database is empty.", "Check --db, or import a file first.")
    options.refuse_database(output, source)
    format_name = format_name or {".csv": "csv", ".qrels": "qrels"}.get(
        output.suffix.lower() if output else "", "jsonl"
    )
    # Made whole before any of it is written, so that a refusal leaves no half file.
    file = exporting.export(source, format_name, labels, run)
    write(file.data, output)
    for note in file.notes:
        say(note)
