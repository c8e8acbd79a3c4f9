"""Commands that explain why tests fail."""

from pathlib import Path

import click

from audit.cli import options
from audit.cli.files import STANDARD, write
from audit.cli.output import progress, say, show, show_json, show_table


@click.command()
@options.run
@click.option("--per-query", is_flag=True, help="Also list every query. The JSON always does.")
@options.as_json
@options.store
def taxonomy(run: str | None, per_query: bool, as_json: bool, db: str | None, dataset: str | None) -> None:
    """Put each test in a category: whose fault it is that it fails."""
    from audit.reporting import sentences
    from audit.workflows.explaining import health
    from audit.workflows.explaining import taxonomy as counting
    from audit.workflows.explaining.failures import Failures

    found = Failures.of(options.open_dataset(db, dataset), run, progress)
    tallies, rates, findings = counting.tallies(found), found.audit.rates(), health.check(found.dataset)
    if as_json:
        show_json(
            vars(tallies)
            | {
                "fixes": [fix._asdict() for fix in tallies.fixes],
                "pass_rates": {
                    name: {"before": r.before, "now": r.now, "queries": r.queries} for name, r in rates.items()
                },
                "health": {finding.name: finding.queries for finding in findings},
                "per_query": counting.per_query(found),
            }
        )
        return
    show(f"{tallies.run}, at k = {tallies.k}: {sentences.headline(tallies)}\n")
    counts = ([name, count, tallies.confirmed_counts[name]] for name, count in tallies.counts.items())
    show_table(counts, ["category", "queries", "confirmed"])
    if tallies.by_outcome:
        show()
        show_table(tallies.outcomes.items(), ["outcome", "answers"])
    show()
    show_table(
        ([name, r.before, r.now, r.queries] for name, r in rates.items()), ["pass rate", "before", "now", "queries"]
    )
    if tallies.fixes:
        show()
        show_table(sentences.fix_rows(tallies.fixes), [title.lower() for title in sentences.FIX_COLUMNS])
    show()
    for words in filter(None, [sentences.changed(tallies), sentences.unchecked(tallies), sentences.evaluator(tallies)]):
        show(words)
    if per_query:
        rows = counting.per_query(found)
        show()
        show_table(([key, *row.values()] for key, row in rows.items()), ["query_id", *next(iter(rows.values()))])
    for finding in findings:
        if finding.queries:
            say(f"{finding.title}: {finding.queries:,}. {finding.advice}")


@click.command()
@click.option("--run", metavar="NAME", help="Report on this run alone. Default: all of them.")
@click.option("-o", "--output", type=options.FILE, help="Default: regrade-report.html. With -, standard output.")
@options.store
def report(run: str | None, output: Path | None, db: str | None, dataset: str | None) -> None:
    """Write the audit as one HTML file, charts included, that reads offline."""
    from audit.reporting.report import html

    source, path = options.open_dataset(db, dataset), output or Path("regrade-report.html")
    options.refuse_database(path, source)
    write(html(source, run, progress).encode(), path)
    if path != STANDARD:
        say(f"Wrote {path}.")
