"""The command for the blind sample."""

from pathlib import Path

import click

from audit.cli import options
from audit.cli.output import say, show_json, show_table
from audit.cli.sheet import checked_ending, hand_out


@click.command()
@click.option("--run", metavar="NAME", help="Default: every run.")
@click.option("--pairs", is_flag=True, help="Write what is left to grade, as a sheet for `label --blind`.")
@click.option("-o", "--output", type=options.FILE, help="For --pairs: .xlsx or .csv. Default: CSV on standard output.")
@options.as_json
@options.store
def sample(
    run: str | None, pairs: bool, output: Path | None, as_json: bool, db: str | None, dataset: str | None
) -> None:
    """Estimate the true pass rate from a random sample, graded blind."""
    from audit.workflows.grading import sheets
    from audit.workflows.grading.sample import estimates, left_to_grade

    if output and (as_json or not pairs):
        raise click.UsageError("-o goes with --pairs, and not with --json.")
    source = options.open_dataset(db, dataset)
    if pairs:
        if as_json:
            show_json(listed := left_to_grade(source, run))
            left = len(listed)
        else:
            ending, made = checked_ending(output, source), sheets.of_sample(source, run)
            hand_out(made.file(ending), output)
            left = len(made.rows)
        say(f"Pairs left to grade: {left:,}.")
        if left:
            say("Grade them 0, 1 or 2 from the top, then: regrade label FILE --blind --annotator NAME")
        return
    found = estimates(source, run)
    if as_json:
        show_json(found)
    else:
        show_table(
            ([e.run, e.hit_rate, e.rate, e.low, e.high, e.graded, e.open, e.drawn, e.population] for e in found),
            ["run", f"hit_rate@{found[0].k}", "estimate", "95% low", "95% high", "graded", "open", "drawn", "queries"],
        )
    for population in dict.fromkeys(each.population_is for each in found):
        say(f"Estimates are of {population}, less the unanswerable and the dropped.")
    for each in found:
        if each.undefined:
            say(f"{each.run}: {each.undefined}")
