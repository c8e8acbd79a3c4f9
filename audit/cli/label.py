"""The command that records a file of grades."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.importing import read
from audit.cli.output import say, show, show_json, show_skipped

if TYPE_CHECKING:
    pass


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--annotator", required=True, metavar="NAME", help="Whose judgments these are.")
@options.grade_map
@click.option("--blind", is_flag=True, help="They were given blind, and count in the random sample.")
@options.as_json
@options.store
def label(
    file: Path, annotator: str, grade_map: str | None, blind: bool, as_json: bool, db: str | None, dataset: str | None
) -> None:
    """Record a file of grades as one person's judgments."""
    from audit.workflows.label_files import label_from_file

    contents = read(file, grade_map)
    summary = label_from_file(options.open_dataset(db, dataset, create=True), annotator, contents, blind=blind)
    if summary.new_queries or summary.new_chunks:
        say(f"New to the dataset: {summary.new_queries:,} queries and {summary.new_chunks:,} chunks.")
    if as_json:
        show_json(summary)
    else:
        show(f"Judgments recorded for {summary.annotator}: {summary.added:,}")
        show_skipped(summary.skipped)
