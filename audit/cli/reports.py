"""Commands that report on a dataset."""

from typing import TYPE_CHECKING, Any

import click

from audit.cli import options
from audit.cli.answers import show_means
from audit.cli.output import progress, say, show, show_json, show_table

if TYPE_CHECKING:
    from audit.workflows.reviewing.answers import AnswerReport
    from audit.workflows.scoring.scores import Report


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
@click.option("--retrieval-only", is_flag=True, help="Skip the context and answer metrics, and their text checks.")
@options.as_json
@options.store
def metrics(
    run: str | None,
    k: str,
    min_grade: int | None,
    labels: str,
    by: str | None,
    per_query: bool,
    own_queries: bool,
    retrieval_only: bool,
    as_json: bool,
    db: str | None,
    dataset: str | None,
) -> None:
    """Score a run's retrieval, contexts and answers."""
    from audit.metrics.retrieval import cutoffs
    from audit.workflows.reviewing import answers
    from audit.workflows.scoring import scores

    selection = scores.Selection(run, cutoffs(k.split(",")), min_grade, own_queries, by)
    source = options.open_dataset(db, dataset)
    report = scores.report(source, selection, labels, per_query=per_query)
    of_answers = (
        None if retrieval_only else answers.report(source, selection, labels, per_query=per_query, progress=progress)
    )
    if as_json:
        show_json(_as_json(report, of_answers))
    else:
        _show_report(report, selection.ks)
        if of_answers:
            show_means(of_answers)
    for note in filter(None, [report.mismatch, report.undefined, *report.notes]):
        say(note)


def _as_json(report: "Report", of_answers: "AnswerReport | None") -> dict[str, Any]:
    """Context and answer metrics join the retrieval ones where they are defined; `answers` says why any is not."""
    found = {name: value for name, value in vars(report).items() if value is not None}
    if of_answers is None:
        return found
    means = of_answers.means
    shown = [name for name, mean in means.items() if of_answers.tally.answers or mean.value is not None]
    found["metrics"] = report.metrics | {name: means[name].value for name in shown}
    for group, members in (report.by or {}).items():
        members.metrics.update({name: of_answers.by[group][name] for name in shown})
    if report.per_query is not None:
        for query_id, row in of_answers.per_query.items():
            if query_id in report.per_query or row["faithfulness"] is not None or row["answer_relevancy"] is not None:
                found["per_query"][query_id] = report.per_query.get(query_id, {}) | {name: row[name] for name in shown}
    return found | {"answers": vars(of_answers.tally) | {"metrics": means, "imported": of_answers.imported}}


def _show_report(report: "Report", ks: tuple[int, ...]) -> None:
    from audit.metrics.retrieval import AT_CUTOFF, WHOLE_RANKING

    show(f"{report.run}: {report.labels} labels, {report.queries:,} queries, relevant from grade {report.min_grade}\n")
    rows: list[list[Any]] = [[name, *(report.metrics[f"{name}@{k}"] for k in ks)] for name in AT_CUTOFF]
    if report.ceilings:
        rows.append(["hit_rate, were all unjudged relevant", *(report.ceilings[f"hit_rate@{k}"] for k in ks)])
    show_table(rows, ["", *(f"@{k}" for k in ks)])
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
