"""Commands about the people who judge."""

from datetime import UTC, datetime

import click

from audit.cli import options
from audit.cli.output import say, show, show_json, show_table


def _moment(_context: click.Context, _parameter: click.Parameter, text: str | None) -> datetime | None:
    try:
        moment = None if text is None else datetime.fromisoformat(text.strip())
    except ValueError:
        raise click.BadParameter("Write it as 2027-03-01, 2027-03-01T14:30 or 2027-03-01T14:30+01:00.") from None
    return moment and (moment if moment.tzinfo else moment.replace(tzinfo=UTC))


@click.command()
@click.option("--matrices", is_flag=True, help="Also print each confusion matrix. The JSON always has them.")
@options.as_json
@options.store
def agreement(matrices: bool, as_json: bool, db: str | None, dataset: str | None) -> None:
    """Measure how far the annotators agree."""
    from audit.workflows.team.agreement import measure

    found = measure(options.open_dataset(db, dataset))
    if as_json:
        people = [vars(each) | {"last_seen": each.last_seen and each.last_seen.isoformat()} for each in found.people]
        show_json(vars(found) | {"people": people})
    else:
        rows = ((p.name, p.graded, p.unsure, p.per_minute, p.ruled_on, p.upheld) for p in found.people)
        show_table(rows, ["person", "graded", "unsure", "a minute", "ruled on", "upheld"])
        show()
        couples = ((c.a, c.b, c.n, c.agreed, c.kappa, c.weighted_kappa) for c in found.pairs)
        show_table(couples, ["a", "b", "n", "agreed", "kappa", "weighted kappa"])
        for couple in found.pairs if matrices else ():
            show()
            titles = ["", *(f"{couple.b}: {grade}" for grade in range(3))]
            show_table(([f"{couple.a}: {grade}", *row] for grade, row in enumerate(couple.confusion)), titles)
        show()
        show_table([("alpha", found.alpha), ("pairs graded by several", found.shared), ("disputed", found.disputed)])
    if found.undefined:
        say(found.undefined)


@click.command()
@click.argument("person")
@click.option("--annotator", required=True, metavar="NAME", help="Who does the reverting.")
@click.option("--since", metavar="TIME", callback=_moment, help="From this moment, in UTC unless it says otherwise.")
@click.option("--until", metavar="TIME", callback=_moment, help="Up to, and not including, this moment.")
@click.option("--note", default="", metavar="TEXT", help="Why.")
@click.option("--dry-run", is_flag=True, help="Only count.")
@options.as_json
@options.store
def revert(
    person: str,
    annotator: str,
    since: datetime | None,
    until: datetime | None,
    note: str,
    dry_run: bool,
    as_json: bool,
    db: str | None,
    dataset: str | None,
) -> None:
    """Revert all of one person's work in a time range. That adds entries to the log, and erases none."""
    from audit.workflows.grading import history

    target = options.open_dataset(db, dataset)
    numbers = history.work_of(target, person, since, until)
    count = len(numbers) if dry_run else history.revert(target, annotator, numbers, note)
    if as_json:
        show_json({"reverted": count, "dry_run": dry_run})
    else:
        show(f"Entries {'that would be ' * dry_run}reverted: {count:,}")
