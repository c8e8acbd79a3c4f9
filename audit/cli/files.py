"""Commands that take files in or hand them out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.output import progress, say, show, show_json, show_skipped, show_table, write
from audit.errors import RegradeError

if TYPE_CHECKING:
    from audit.merging.summary import Summary
    from audit.records import Contents
    from audit.workflows.live import Which


def _read(path: Path, grade_map: str | None) -> "Contents":
    from audit.formats import detect, values
    from audit.formats.source import Source

    try:
        return detect.read(Source.of_path(path), values.parse_grade_map(grade_map), progress)
    finally:
        progress("", 1)


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=options.FILE)
@click.option("--run", metavar="NAME", help="Name of the run in the files. Default: each file's stem.")
@options.grade_map
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--replace", is_flag=True, help="Overwrite a run of the same name, or the wording of a judged query.")
@click.option("--append", is_flag=True, help="Add queries to a run of the same name.")
@options.as_json
@options.store
def import_(
    files: tuple[Path, ...],
    run: str | None,
    grade_map: str | None,
    dry_run: bool,
    replace: bool,
    append: bool,
    as_json: bool,
    db: str | None,
    dataset: str | None,
) -> None:
    """Import golden sets, runs and corpora, all or nothing."""
    from audit.merging.runs import IfExists
    from audit.workflows import demo, importing

    if replace and append:
        raise click.UsageError("Use --replace or --append, not both.")
    chosen = importing.Options(run, IfExists.REPLACE if replace else IfExists.APPEND if append else IfExists.REFUSE)
    contents = [_read(path, grade_map) for path in files]
    target = options.open_dataset(db, dataset, create=not dry_run, may_be_new=True)
    summary = (
        importing.preview(target, contents, chosen)
        if dry_run
        else importing.import_files(target, contents, chosen, progress)
    )
    if dataset is None and target.name == demo.NAME:
        say("Warning: the only dataset is the demo. To keep your own data apart from it, name one with --dataset.")
    for warning in summary.warnings:
        say(f"Warning: {warning}")
    if as_json:
        show_json({**vars(summary), "dry_run": dry_run})
    else:
        _show_summary(summary, dry_run)


def _show_summary(summary: "Summary", dry_run: bool) -> None:
    show_table((list(file.values()) for file in summary.files), [name.replace("_", " ") for name in summary.files[0]])
    show()
    show_table(summary.counts(), ["", "added", "changed", "removed"])
    show()
    for name, action in summary.runs.items():
        show(f"Run {name}: {action}")
    show_skipped(summary.skipped)
    if dry_run or not summary.changes_anything:
        show("Dry run: nothing was changed." if dry_run else "All of this was there already: nothing was changed.")
    else:
        show(f"Imported into the dataset {summary.dataset}.")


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

    contents = _read(file, grade_map)
    summary = label_from_file(options.open_dataset(db, dataset, create=True), annotator, contents, blind=blind)
    if summary.new_queries or summary.new_chunks:
        say(f"New to the dataset: {summary.new_queries:,} queries and {summary.new_chunks:,} chunks.")
    if as_json:
        show_json(summary)
    else:
        show(f"Judgments recorded for {summary.annotator}: {summary.added:,}")
        show_skipped(summary.skipped)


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
    format_name: str | None, labels: "Which", run: str | None, output: Path | None, db: str | None, dataset: str | None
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
