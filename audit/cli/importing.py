"""The command that takes files in."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from audit.cli import options
from audit.cli.output import progress, say, show, show_json, show_skipped, show_table
from audit.errors import quoted

if TYPE_CHECKING:
    from audit.merging.summary import Summary
    from audit.records import Contents
    from audit.workflows.database import Dataset
    from audit.workflows.intake.reading import Reading, Request


def read(path: Path, grade_map: str | None) -> "Contents":
    """For commands that take one file."""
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
@click.option("--map", "paths", multiple=True, metavar="FIELD=PATH", help="The column or path that holds a field.")
@click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave a column out.")
@click.option("--mapping", metavar="NAME_OR_FILE", help="A saved mapping, or a JSON file with one.")
@click.option("--save-mapping", metavar="NAME", help="Save this command's mapping in the database.")
@click.option("--part", metavar="NAME", help="The sheet, BEIR split or run to read, where a file has several.")
@click.option("--split-contexts", is_flag=True, help="Split contexts that join several documents.")
@click.option("--separator", metavar="TEXT", help=r"Split contexts at this text; \n is a line break.")
@click.option("--only-referenced", is_flag=True, help="Of a corpus, keep only the chunks that something refers to.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--replace", is_flag=True, help="Overwrite a run of the same name, or the wording of a judged query.")
@click.option("--append", is_flag=True, help="Add queries to a run of the same name.")
@options.as_json
@options.store
def import_(
    files: tuple[Path, ...],
    run: str | None,
    grade_map: str | None,
    paths: tuple[str, ...],
    ignore: tuple[str, ...],
    mapping: str | None,
    save_mapping: str | None,
    dry_run: bool,
    replace: bool,
    append: bool,
    as_json: bool,
    db: str | None,
    dataset: str | None,
    **how: Any,
) -> None:
    """Import golden sets, runs and corpora, all or nothing. A folder or zip stands for the files in it."""
    from audit.formats import values
    from audit.formats.choices import ANY_FILE
    from audit.formats.mapping import FieldMap
    from audit.merging.runs import IfExists
    from audit.workflows.database import checked_name
    from audit.workflows.intake import demo, importing, mappings, reading

    if replace and append:
        raise click.UsageError("Use --replace or --append, not both.")
    chosen = importing.Options(run, IfExists.REPLACE if replace else IfExists.APPEND if append else IfExists.REFUSE)
    target = options.open_dataset(db, dataset, may_be_new=True)  # creates no database for files that are refused
    fields = (mappings.find(target.database, mapping) if mapping else FieldMap()) | FieldMap.of_flags(paths, ignore)
    if save_mapping is not None and not (checked_name(save_mapping, "mapping") and fields):
        raise click.UsageError("--save-mapping needs --map, --ignore or --mapping.")
    request = reading.Request(values.parse_grade_map(grade_map), {ANY_FILE: fields}, one_run=run is not None, **how)
    found = _read_all(files, request, target)
    contents, target = found.files, options.open_dataset(db, dataset, create=not dry_run, may_be_new=True)
    summary = (
        importing.preview(target, contents, chosen)
        if dry_run
        else importing.import_files(target, contents, chosen, progress)
    )
    if save_mapping and not dry_run:
        mappings.save(target.database, save_mapping, fields)
    summary.warnings[:0] = [*found.notes, *_about_joined(found, request)]
    if dataset is None and target.name == demo.NAME:
        say("Warning: the only dataset is the demo. To keep your own data apart from it, name one with --dataset.")
    for warning in summary.warnings:
        say(f"Warning: {warning}")
    if as_json:
        show_json({**vars(summary), "dry_run": dry_run})
    else:
        _show_summary(summary, dry_run)


def _read_all(files: tuple[Path, ...], request: "Request", target: "Dataset") -> "Reading":
    from audit.formats.refusals import LayoutError
    from audit.workflows.intake import mappings, reading

    try:
        return reading.read(files, request, target, progress)
    except LayoutError as error:
        refused = [each for each in reading.unpacked(files, request.choices()) if each.name == error.file]
        for name in mappings.fitting(target.database, refused[0]) if refused else ():
            say(f"The saved mapping {quoted(name)} fits {error.file}. To use it: --mapping {shlex.quote(name)}")
        raise
    finally:
        progress("", 1)


def _about_joined(found: "Reading", request: "Request") -> list[str]:
    if request.separator:
        return []
    if request.split_contexts:
        done = [f"{name}: The contexts are split at {separator}." for name, separator in found.joined.items()]
        return done or ["No context seems to join several documents. To split anyway, give the --separator."]
    cure = "To make each a chunk, import with --split-contexts."
    return [
        f"{name}: Each context seems to join several documents, with {separator} between them. {cure}"
        for name, separator in found.joined.items()
    ]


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
