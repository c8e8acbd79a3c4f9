"""The command for the blind sample."""

import click

from audit.cli import options
from audit.cli.output import say, show_json, show_table


@click.command()
@click.option("--run", metavar="NAME", help="Default: every run.")
@click.option("--pairs", is_flag=True, help="Write what is left to grade, as a CSV file for `label --blind`.")
@options.as_json
@options.store
def sample(run: str | None, pairs: bool, as_json: bool, db: str | None, dataset: str | None) -> None:
    """Estimate the true pass rate from a random sample, graded blind."""
    from audit.workflows.sample import estimates, left_to_grade, sheet

    source = options.open_dataset(db, dataset)
    if pairs:
        left = left_to_grade(source, run)
        if as_json:
            show_json(left)
        else:
            click.echo("".join(sheet(left)).encode(), nl=False)
        say(f"Pairs left to grade: {len(left):,}.")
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
