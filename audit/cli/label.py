"""The command that records a file of grades."""

from pathlib import Path

import click

from audit.cli import options
from audit.cli.output import progress, say, show, show_json, show_skipped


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
    """Record a file of grades, or a returned sheet, as one person's judgments."""
    from audit.formats import values
    from audit.formats.source import Source
    from audit.workflows.grading import label_files

    try:
        given = label_files.read(Source.of_path(file), values.parse_grade_map(grade_map), progress)
    finally:
        progress("", 1)
    summary = label_files.record(options.open_dataset(db, dataset, create=True), annotator, given, blind=blind)
    for warning in summary.warnings:
        say(f"Warning: {warning}")
    if summary.new_queries or summary.new_chunks:
        say(f"New to the dataset: {summary.new_queries:,} queries and {summary.new_chunks:,} chunks.")
    if as_json:
        show_json(summary)
    else:
        show(f"Judgments recorded for {summary.annotator}: {summary.added:,}")
        if summary.notes:
            show(f"Notes recorded: {summary.notes:,}")
        show_skipped(summary.skipped)
