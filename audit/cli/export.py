"""The command that hands files out."""

import os
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.output import progress, say, write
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
    if format_name == "beir" and output and ending not in (None, *BINARY) and not _is_stream(output):
        ending = FOLDER
    try:
        file = exporting.export(source, format_name, labels, run, ending, progress)
    finally:
        progress("", 1)
    deliver(file, output)


def ending_of(output: Path | None) -> str | None:
    """None for standard output."""
    return None if output is None or str(output) == "-" else output.suffix.lower().removeprefix(".")


def deliver(file: "Export", output: Path | None) -> None:
    if output is None or str(output) == "-" or _is_stream(output):
        write(file.data, output)
    else:
        try:
            for name in file.folder or ():
                (output / name).parent.mkdir(parents=True, exist_ok=True)
            _replace({output / name: data for name, data in (file.folder or {"": file.data}).items()})
        except OSError as error:
            raise RegradeError(f"{error.strerror}.", "Give a path that you may write to.", str(output)) from error
    for note in file.notes:
        say(note)


def _is_terminal() -> bool:
    return sys.stdout.isatty()


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which is written to and never replaced."""
    with suppress(OSError):
        return path.absolute().parts[1:2] == ("dev",) or (path.exists() and not (path.is_file() or path.is_dir()))
    return False


def _replace(files: Mapping[Path, bytes]) -> None:
    """Each is written beside its place and then moved there, so that a full disk leaves the old files whole."""
    drafts: dict[Path, Path] = {}
    try:
        for place, (path, data) in enumerate(files.items()):
            target = path.resolve()
            draft = drafts[target] = target.parent / f".regrade-{os.getpid()}-{place}.part"
            draft.write_bytes(data)
            if target.exists():
                target.open("ab").close()  # a read-only file stays as it is
                shutil.copymode(target, draft)
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
