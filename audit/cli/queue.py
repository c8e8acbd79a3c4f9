"""The command that says what to judge next."""

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

import click

from audit import limits
from audit.cli import options
from audit.cli.output import say, show_json, show_table

if TYPE_CHECKING:
    from audit.queue.items import Mode, Scope


def batch_options(limit: int) -> Callable[[options.Command], options.Command]:
    each = [
        click.option(
            "--limit", type=click.IntRange(1, limits.QUEUE_PAIRS), default=limit, show_default=True, metavar="N"
        ),
        click.option("--run", "runs", multiple=True, metavar="NAME", help="May be repeated. Default: all runs."),
        click.option(
            "--mode",
            type=click.Choice(["impact", "pool", "changed"], case_sensitive=False),
            default="impact",
            show_default=True,
            help="Likely wrong labels first; every run's top places, evenly; or what differs between two runs.",
        ),
        click.option("--depth", type=click.IntRange(1, limits.CUTOFF), metavar="N", help="Of the pool. Default: k."),
    ]
    return lambda command: reduce(lambda inner, option: option(inner), reversed(each), command)


def scope(runs: tuple[str, ...], mode: "Mode", depth: int | None) -> "Scope":
    from audit.queue.items import Scope

    if depth and mode != "pool":
        raise click.UsageError("--depth goes with --mode pool.")
    return Scope(runs, mode, depth=depth)


@click.command()
@batch_options(limit=20)
@options.as_json
@options.store
def queue(
    limit: int,
    runs: tuple[str, ...],
    mode: "Mode",
    depth: int | None,
    as_json: bool,
    db: str | None,
    dataset: str | None,
) -> None:
    """List the pairs most worth judging next, each with its reason."""
    from audit.workflows.queueing.queue import next_pairs

    batch = next_pairs(options.open_dataset(db, dataset), scope(runs, mode, depth), limit)
    if as_json:
        show_json(batch.pairs)
    elif batch.pairs:
        rows = (
            [pair.query_id, pair.chunk_id, f"{min(max(pair.chance, 0.01), 0.99):.0%}", pair.reason]
            for pair in batch.pairs
        )
        show_table(rows, ["query_id", "chunk_id", "relevant", "reason"])
    for sentence in batch.outlook.sentences():
        say(sentence)
