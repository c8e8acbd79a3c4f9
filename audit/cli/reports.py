"""Commands that report on a dataset."""

from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.output import say, show, show_json, show_table

if TYPE_CHECKING:
    from audit.workflows.live import Which
    from audit.workflows.scores import Report


@click.command()
@options.as_json
@options.store
def status(as_json: bool, db: str | None, dataset: str | None) -> None:
    """Say what the dataset holds."""
    from audit.workflows.status import holdings

    held = holdings(options.open_dataset(db, dataset))
    if as_json:
        show_json(held)
    else:
        rows = {**vars(held), "runs": ", ".join(held.runs) or None}
        show_table((name.replace("_", " "), value) for name, value in rows.items())


@click.command()
@options.run
@click.option("--k", default="1,3,5,10", show_default=True, metavar="K,K,…", help="The cutoffs.")
@click.option("--min-grade", type=click.IntRange(1, 2), help="The lowest relevant grade. Default: the dataset's.")
@options.labels
@click.option("--by", metavar="FIELD", help="Also group by query_type or a metadata field.")
@click.option("--per-query", is_flag=True, help="Also list every query.")
@click.option("--own-queries", is_flag=True, help="For a run that is a sample: leave out the queries that it lacks.")
@options.as_json
@options.store
def metrics(
    run: str | None,
    k: str,
    min_grade: int | None,
    labels: "Which",
    by: str | None,
    per_query: bool,
    own_queries: bool,
    as_json: bool,
    db: str | None,
    dataset: str | None,
) -> None:
    """Score a run's retrieval."""
    from audit.metrics.retrieval import cutoffs
    from audit.workflows import scores

    selection = scores.Selection(run, cutoffs(k.split(",")), min_grade, own_queries, by)
    report = scores.report(options.open_dataset(db, dataset), selection, labels, per_query=per_query)
    if as_json:
        show_json({name: value for name, value in vars(report).items() if value is not None})
    else:
        _show_report(report, selection.ks)
    for note in filter(None, [report.mismatch, report.undefined, *report.notes]):
        say(note)


def _show_report(report: "Report", ks: tuple[int, ...]) -> None:
    from audit.metrics.retrieval import AT_CUTOFF, WHOLE_RANKING

    show(f"{report.run}: {report.labels} labels, {report.queries:,} queries, relevant from grade {report.min_grade}\n")
    show_table(
        ([name, *(report.metrics[f"{name}@{k}"] for k in ks)] for name in AT_CUTOFF), ["", *(f"@{k}" for k in ks)]
    )
    show()
    show_table((name, report.metrics[name]) for name in WHOLE_RANKING)
    if report.by:
        show()
        rows = [["queries", *(group.queries for group in report.by.values())]]
        show_table(
            rows + [[name, *(g.metrics[name] for g in report.by.values())] for name in report.metrics], ["", *report.by]
        )
    if report.per_query:
        show()
        show_table(([key, *row.values()] for key, row in report.per_query.items()), ["query_id", *report.metrics])


@click.command()
@click.argument("changes", nargs=-1, metavar="[NAME=VALUE]…")
@options.as_json
@options.store
def settings(changes: tuple[str, ...], as_json: bool, db: str | None, dataset: str | None) -> None:
    """Show or change the dataset's settings."""
    if any("=" not in change for change in changes):
        raise click.UsageError("Write each change as NAME=VALUE, such as min_grade=2.")
    wanted = {name.replace("-", "_"): value for name, _, value in (change.partition("=") for change in changes)}
    target = options.open_dataset(db, dataset, create=bool(wanted))
    values = (target.change_settings(wanted) if wanted else target.settings()).model_dump()
    if as_json:
        show_json(values)
    else:
        show_table({**values, "show_metadata": ",".join(values["show_metadata"])}.items())
