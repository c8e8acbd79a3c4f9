"""Commands about versions of the labels."""

from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.output import say, show, show_json, show_table

if TYPE_CHECKING:
    from audit.workflows.versions import Version


def _plain(version: "Version") -> dict[str, object]:
    return vars(version) | {"frozen_at": version.frozen_at.isoformat(timespec="seconds")}


@click.group()
def version() -> None:
    """Freeze the labels under a name, list the versions, or compare two."""


@version.command()
@click.argument("name")
@options.labels
@click.option("--note", default="", metavar="TEXT", help="What this version is.")
@options.as_json
@options.store
def freeze(name: str, labels: str, note: str, as_json: bool, db: str | None, dataset: str | None) -> None:
    """Freeze the labels as they stand."""
    from audit.workflows import versions

    frozen = versions.freeze(options.open_dataset(db, dataset), name, labels, note)
    if as_json:
        show_json(_plain(frozen))
    else:
        show(f"Froze {frozen.name}. Queries: {frozen.queries:,}. Labels: {frozen.labels:,}. Hash: {frozen.hash}")


@version.command("list")
@options.as_json
@options.store
def list_(as_json: bool, db: str | None, dataset: str | None) -> None:
    """List the versions, oldest first."""
    from audit.workflows import versions

    listed = versions.listed(options.open_dataset(db, dataset))
    if as_json:
        show_json([_plain(each) for each in listed])
    elif listed:
        show_table((each.row for each in listed), [title.lower() for title in versions.COLUMNS])
    else:
        say("There is no version yet. Make one with: regrade version freeze NAME")


@version.command()
@click.argument("before", callback=options.which_labels)
@click.argument("after", default="current", callback=options.which_labels)
@options.as_json
@options.store
def diff(before: str, after: str, as_json: bool, db: str | None, dataset: str | None) -> None:
    """List what changed between two versions, and what that does to the scores. Either may be current or original."""
    from audit.workflows import versions

    found = versions.difference(options.open_dataset(db, dataset), before, after)
    if as_json:
        rows = {name: [each._asdict() for each in getattr(found, name)] for name in ("changes", "effects")}
        show_json(found.counts | rows)
        return
    for rows_shown, titles in (found.changes, versions.Change._fields), (found.effects, versions.Effect._fields):
        if rows_shown:
            show_table(rows_shown, titles)
            show()
    show_table((name.replace("_", " "), count) for name, count in found.counts.items())


@version.command()
@click.argument("name")
@options.store
def delete(name: str, db: str | None, dataset: str | None) -> None:
    """Forget a version. No label or judgment goes with it."""
    from audit.workflows import versions

    versions.delete(options.open_dataset(db, dataset), name)
    show("Deleted.")
