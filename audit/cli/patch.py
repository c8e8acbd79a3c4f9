"""The command that puts the corrections into the user's own fixture."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.files import STANDARD, unwritable, write
from audit.cli.output import say, show, show_json
from audit.errors import RegradeError

if TYPE_CHECKING:
    from audit.workflows.database import Dataset
    from audit.workflows.delivery.patching import Report


@click.command()
@click.argument("file", type=options.FILE)
@click.option("-o", "--output", type=options.FILE, help="Default: NAME.patched.EXT beside FILE. - is standard output.")
@click.option("--in-place", is_flag=True, help="Write over FILE.")
@click.option("--force", is_flag=True, help="Write over an output or a summary that exists.")
@click.option("--summary", type=options.FILE, help="Also write a summary in Markdown, for the pull request.")
@click.option("--dry-run", is_flag=True, help="Show the changes, and write no file.")
@click.option("--field", metavar="NAME", help="What FILE calls relevant_chunk_ids.")
@click.option("--id-field", metavar="NAME", help="What FILE calls query_id.")
@click.option("--reference-answers", is_flag=True, help="Patch corrected reference answers too.")
@click.option("--dropped-queries", is_flag=True, help="Remove bad questions, and mark unanswerable queries.")
@options.labels
@options.as_json
@options.store
def patch(
    file: Path,
    output: Path | None,
    in_place: bool,
    force: bool,
    summary: Path | None,
    dry_run: bool,
    field: str | None,
    id_field: str | None,
    reference_answers: bool,
    dropped_queries: bool,
    labels: str,
    as_json: bool,
    db: str | None,
    dataset: str | None,
) -> None:
    """Put the corrections into your own JSON, JSON Lines or YAML fixture."""
    from audit.formats.patching.fixture import Naming
    from audit.formats.source import Source
    from audit.workflows.delivery import patch_summary, patching
    from audit.workflows.delivery.patch_plan import Extras

    if in_place and output:
        raise click.UsageError("Give --in-place or --output, not both.")
    source, store = Source.of_path(file), options.open_dataset(db, dataset)
    if not store.uid():
        raise RegradeError("The database is empty.", "Check --db, or import a file first.")
    target = file if in_place else output or file.with_name(patching.patched_name(file.name))
    printed = [target == STANDARD and not dry_run, summary == STANDARD, as_json]
    if sum(printed) > 1:
        raise click.UsageError("Only one of --output -, --summary - and --json can have standard output.")

    chosen = patching.Options(labels, Naming(field, id_field), Extras(reference_answers, dropped_queries))
    result = patching.patch(store, source, chosen)
    files = [] if dry_run or (in_place and not result.report.changes) else [(target, result.data)]
    if summary and (summary == STANDARD or not dry_run):
        if summary != STANDARD and summary.resolve() in (file.resolve(), target.resolve()):
            raise RegradeError("That is the fixture.", "Write the summary to another file.", str(summary))
        files.append((summary, patch_summary.markdown(result.report).encode()))
    for path, data in files:
        _check(path, data, file, store, may_replace=force or (in_place and path == file))
    for path, data in reversed(files):  # the fixture last, so that a failure never costs the summary of its changes
        write(data, path, like=file if path == target else None)

    written = [str(path) for path, _ in files if path != STANDARD]
    if as_json:
        show_json({**vars(result.report), "written": written})
        return
    tell = say if any(printed) else show
    for line in [*(result.diff if dry_run else ()), *_lines(result.report), *(f"Wrote {name}" for name in written)]:
        tell(line)
    if dry_run:
        tell("Dry run: no file was written." + " The diff is cut short." * (len(result.diff) == patching.DIFF_LINES))


def _lines(report: "Report") -> list[str]:
    from audit.workflows.delivery import patch_summary

    lines = [patch_summary.headline(report)]
    for effect in report.scores if report.changes else ():
        lines.append(f"Run {effect.run}, on the {patch_summary.basis(effect)}:")
        lines += ["  {:<14}{} -> {}  {}".format(*row) for row in patch_summary.score_rows(effect)]
    for left in report.left:
        first, rest = patch_summary.examples(left)
        lines.append(f"{left.meaning}: {len(left.items):,} ({', '.join(first)}{rest})")
    return lines


def _check(path: Path, data: bytes, file: Path, store: "Dataset", *, may_replace: bool) -> None:
    if path == STANDARD:
        return
    options.refuse_database(path, store)
    try:
        if may_replace or not path.is_file():
            return
        if path.samefile(file):
            raise RegradeError("That is the file to patch.", "To write over it, use --in-place.", str(path))
        if path.read_bytes() != data:
            raise RegradeError("The file exists.", "Name another, or write over it with --force.", str(path))
    except OSError as error:
        raise unwritable(error, path) from error
