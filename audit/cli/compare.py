"""The command that compares runs."""

from typing import TYPE_CHECKING

import click

from audit import limits
from audit.cli import options
from audit.cli.output import progress, say, show, show_json, show_table

if TYPE_CHECKING:
    from audit.workflows.scoring.compare import Comparison, Difference


@click.command()
@click.argument("runs", nargs=-1, metavar="RUN RUN…")
@click.option("--metric", "metrics", multiple=True, metavar="NAME", help="Such as ndcg@10. May be repeated.")
@click.option("--k", type=click.IntRange(1, limits.CUTOFF), help="For metrics that name none. Default: the dataset's.")
@options.labels
@click.option("--own-queries", is_flag=True, help="Leave out the queries that any of the runs lacks.")
@click.option("--per-query", is_flag=True, help="Also list every query.")
@options.as_json
@options.store
def compare(
    runs: tuple[str, ...],
    metrics: tuple[str, ...],
    k: int | None,
    labels: str,
    own_queries: bool,
    per_query: bool,
    as_json: bool,
    db: str | None,
    dataset: str | None,
) -> None:
    """Compare runs on the same queries. The first is the baseline."""
    from audit.workflows.scoring import compare as comparing
    from audit.workflows.scoring.compare_measures import Request

    request = Request(runs, metrics, k, labels, own_queries)
    found = comparing.compare(options.open_dataset(db, dataset), request, per_query=per_query, progress=progress)
    if as_json:
        show_json(found)
    else:
        _show_differences(found)
        _show_audit(found)
        _show_queries(found)
    for warning in found.less_judged.values():
        say(f"Warning: {warning}")
    undefined = [f"{name}: {each.undefined}" for name, each in found.metrics.items() if each.undefined]
    for note in (*undefined, *found.notes, found.correction):
        say(note)


def _show_differences(found: "Comparison") -> None:
    for pair in next(each.pairs for each in found.metrics.values() if each.pairs)[: len(found.runs) - 1]:
        show(pair.conclusion)
    show()
    means = [[name, each.queries, *each.means.values()] for name, each in found.metrics.items()]
    judged = [] if f"judged@{found.k}" in found.metrics else [[f"judged@{found.k}", "", *found.judged.values()]]
    show_table([*means, *judged], [f"{found.labels} labels", "queries", *found.runs])
    show()
    show_table(
        (
            [name, d.run, d.baseline, d.difference, d.low, d.high, *_evidence(d)]
            for name, each in found.metrics.items()
            for d in each.pairs
        ),
        ["", "run", "against", "difference", "95% low", "95% high", "p", "Holm p", "wins/ties/losses"],
    )


def _evidence(pair: "Difference") -> list[str]:
    from audit.workflows.scoring.compare_words import p_value

    return [p_value(pair.p_value), p_value(pair.p_holm), f"{pair.wins}/{pair.ties}/{pair.losses}"]


def _show_audit(found: "Comparison") -> None:
    effects = {name: each.audit for name, each in found.metrics.items() if each.audit}
    if not effects:
        return
    show(f"\nFrom {found.runs[0]} under the original labels to each run under the current ones:\n")
    show_table(
        (
            [name, s.run, s.start, s.end, s.total, s.labels, s.system, s.system_originally]
            for name, effect in effects.items()
            for s in effect.splits
        ),
        ["", "run", "from", "to", "change", "labels' part", "system's part", "system's, on original labels"],
    )
    show()
    changed = [f"{name}: {effect.conclusion}" for name, effect in effects.items() if effect.order_changed]
    show("\n".join(changed) or "The audit has not changed the order of the runs on any of these.")


def _show_queries(found: "Comparison") -> None:
    if found.per_query:
        show()
        show_table(
            ([key, name, *by_run.values()] for key, row in found.per_query.items() for name, by_run in row.items()),
            ["query_id", "metric", *found.runs],
        )
