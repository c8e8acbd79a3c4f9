"""The command that hands files out."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import files, options
from audit.cli.output import progress, say
from audit.errors import RegradeError
from audit.formats.writing.catalog import BINARY, BY_ENDING, FOLDER, FORMATS

if TYPE_CHECKING:
    from audit.workflows.delivery.exporting import Export


@click.command()
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="Default: the ending of the output file, else jsonl. The last four are not labels.",
)
@options.labels
@click.option(
    "--run", metavar="NAME", help="The run for metrics or trec-run. Adds its contexts and answers to ragas or deepeval."
)
@click.option("-o", "--output", type=options.FILE, help="A file, or for beir a folder. Default: standard output.")
@options.store
def export(
    format_name: str | None, labels: str, run: str | None, output: Path | None, db: str | None, dataset: str | None
) -> None:
    """Write the corrected golden set."""
    from audit.workflows.delivery import exporting

    source = options.open_dataset(db, dataset)
    if not source.uid():
        raise RegradeError("The database is empty.", "Check --db, or import a file first.")
    options.refuse_database(output, source)
    ending = ending_of(output)
    format_name = format_name or BY_ENDING.get(ending or "", "jsonl")
    if ending is None and FORMATS[format_name].endings[0] in BINARY and _is_terminal():
        raise RegradeError(f"{format_name} is not text, and a terminal cannot show it.", "Name a file with -o.")
    if format_name == "beir" and output and ending not in (None, *BINARY) and not files.is_stream(output):
        ending = FOLDER
    try:
        file = exporting.export(source, format_name, labels, run, ending, progress)
    finally:
        progress("", 1)
    deliver(file, output)


def ending_of(output: Path | None) -> str | None:
    """None for standard output."""
    return None if output is None or output == files.STANDARD else output.suffix.lower().removeprefix(".")


def deliver(file: "Export", output: Path | None) -> None:
    if output and file.folder:
        files.write_folder(file.folder, output)
    else:
        files.write(file.data, output)
    for note in file.notes:
        say(note)


def _is_terminal() -> bool:
    return sys.stdout.isatty()
