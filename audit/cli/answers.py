"""Commands about generated answers."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.output import progress, say, show, show_json, show_skipped, show_table

if TYPE_CHECKING:
    from audit.workflows.reviewing.answers import AnswerReport


@click.command()
@options.run
@options.as_json
@options.store
def answers(run: str | None, as_json: bool, db: str | None, dataset: str | None) -> None:
    """List each answer's verdict: refusal, hallucination or grounded."""
    from audit.workflows.reviewing.answers import listing

    found = listing(options.open_dataset(db, dataset), run, progress)
    if as_json:
        show_json(found)
    else:
        columns = (
            "query_id",
            "outcome",
            "confirmed",
            "wrong",
            "hallucination_score",
            "faithfulness",
            "severity",
            "reason",
        )
        show_table(([answer[name] for name in columns] for answer in found), columns)
    if not found:
        say("The run has no answers.")


def show_means(report: "AnswerReport") -> None:
    rows = [
        [name, mean.value, mean.queries, f"{mean.confirmed:.0%}"]
        for name, mean in report.means.items()
        if mean.value is not None
    ]
    rows += [[f"imported {name}", mean.value, mean.queries, None] for name, mean in report.imported.items()]
    if rows:
        show()
        show_table(rows, ["", "mean", "queries", "confirmed by people"])
    if (tally := report.tally).answers:
        show()
        outcomes = [[name, count, tally.confirmed_outcomes[name]] for name, count in tally.outcomes.items()]
        show_table(outcomes, ["outcome", "answers", "confirmed"])
        show(f"Hallucinations by severity: {', '.join(f'{count:,} {name}' for name, count in tally.severity.items())}")


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--annotator", metavar="NAME", help="Whose verdicts these are, where the file does not say.")
@options.run
@options.as_json
@options.store
def verdicts(
    file: Path, annotator: str | None, run: str | None, as_json: bool, db: str | None, dataset: str | None
) -> None:
    """Record a file of verdicts on answers."""
    from audit.formats import verdict_files
    from audit.formats.source import Source
    from audit.workflows.reviewing.verdict_exchange import bring_in

    records = verdict_files.read(Source.of_path(file))
    summary = bring_in(options.open_dataset(db, dataset), records, annotator, run)
    if as_json:
        show_json(summary)
    else:
        show(f"Verdicts recorded: {summary.added:,}")
        show_skipped(summary.skipped)


@click.command()
@click.option("--apply", is_flag=True, help="Use the refitted threshold, if it does better on verdicts left out.")
@options.as_json
@options.store
def refit(apply: bool, as_json: bool, db: str | None, dataset: str | None) -> None:
    """Measure the checks against people's verdicts, and refit their threshold."""
    from audit.answers.threshold import ENOUGH_OF_EACH
    from audit.workflows.reviewing.answers import calibration

    target = options.open_dataset(db, dataset)
    found = calibration(target, progress)
    applied = apply and found.refit is not None and found.refit_is_better
    if applied and found.refit:
        target.change_settings({"flag_threshold": found.refit.threshold})
    rows = {"refusals": found.refusals, "hallucinations": found.hallucinations}
    rows |= {"refitted": found.refit.held_out} if found.refit else {}
    levels = {"threshold": found.threshold, "refitted_threshold": found.refit.threshold if found.refit else None}
    if as_json:
        show_json({name: row._asdict() for name, row in rows.items()} | levels | {"applied": applied})
    else:
        show_table(([name, *row] for name, row in rows.items()), ["flags", "verdicts", "precision", "recall", "F1"])
        show()
        show_table([*((name.replace("_", " "), level) for name, level in levels.items()), ("applied", applied)])
    if found.refit is None:
        say(f"A refit needs verdicts on {ENOUGH_OF_EACH} hallucinations and on {ENOUGH_OF_EACH} answers without one.")
    elif not found.refit_is_better:
        say("A refitted threshold does no better on verdicts left out of the fit.")
