"""The command that writes a batch of the queue as a spreadsheet."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.export import deliver, ending_of
from audit.cli.output import say
from audit.cli.queue import batch_options, scope
from audit.errors import RegradeError

if TYPE_CHECKING:
    from audit.queue.items import Mode
    from audit.workflows.database import Dataset
    from audit.workflows.delivery.exporting import Export


@click.command()
@batch_options(limit=100)
@click.option("-o", "--output", type=options.FILE, help=".xlsx or .csv. Default: CSV on standard output.")
@options.store
def sheet(
    limit: int,
    runs: tuple[str, ...],
    mode: "Mode",
    depth: int | None,
    output: Path | None,
    db: str | None,
    dataset: str | None,
) -> None:
    """Write the pairs most worth judging as a spreadsheet to fill in."""
    from audit.workflows.grading import sheets

    source = options.open_dataset(db, dataset)
    ending, made = checked_ending(output, source), sheets.of_queue(source, scope(runs, mode, depth), limit)
    if not made.rows:
        raise RegradeError(sheets.NOTHING_WAITING, "Try --mode pool, or import the queries' and chunks' texts.")
    hand_out(made.file(ending), output)
    say(f"Pairs to grade: {len(made.rows):,}. When it comes back: regrade label FILE --annotator NAME")


def checked_ending(output: Path | None, source: "Dataset") -> str:
    options.refuse_database(output, source)
    ending = ending_of(output) or "csv"
    if ending not in ("xlsx", "csv"):
        raise RegradeError(f"A sheet is not written as .{ending}.", "End the name with .xlsx or .csv.", str(output))
    return ending


def hand_out(file: "Export", output: Path | None) -> None:
    from audit.formats.writing.sheet import for_excel

    if output and output.is_file() and _is_filled_in(output):
        raise RegradeError("That sheet holds grades or notes.", "Write to another file, or delete it.", str(output))
    deliver(file._replace(data=for_excel(file.data)) if ending_of(output) == "csv" else file, output)


def _is_filled_in(path: Path) -> bool:
    from audit.formats.source import Source
    from audit.formats.writing import sheet_returns

    return any(each.row.grade or each.row.note for each in sheet_returns.read(Source.of_path(path)) or ())
