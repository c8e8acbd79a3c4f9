"""The command that takes files in."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.output import progress, say, show, show_json, show_skipped, show_table

if TYPE_CHECKING:
    from audit.merging.summary import Summary
    from audit.records import Contents


def read(path: Path, grade_map: str | None) -> "Contents":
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
    contents = [read(path, grade_map) for path in files]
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
