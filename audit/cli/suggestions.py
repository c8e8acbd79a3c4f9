"""The commands that carry labels across by text."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.importing import read
from audit.cli.output import progress, say, show, show_json, show_table

if TYPE_CHECKING:
    from audit.workflows.carrying.suggestions import Suggestion

_SHOWN_CHARACTERS = 70


@click.command()
@click.argument("files", nargs=-1, required=True, type=options.FILE, metavar="NEW_CORPUS...")
@click.option("--into", required=True, metavar="NAME", help="The dataset to make. It must not exist.")
@options.labels
@click.option("--dry-run", is_flag=True, help="Give the counts, and change nothing.")
@options.as_json
@options.store
def rechunk(
    files: tuple[Path, ...], into: str, labels: str, dry_run: bool, as_json: bool, db: str | None, dataset: str | None
) -> None:
    """Carry the labels over to a corpus that was cut anew."""
    from audit.workflows.carrying import rechunking

    old = options.open_dataset(db, dataset)
    new = rechunking.target(old, into)
    planned = rechunking.plan(old, [read(path, None) for path in files], labels, progress)
    if not dry_run:
        rechunking.carry_out(planned, new, progress)
    summary = planned.summary
    if as_json:
        show_json({"dataset": new.name, **vars(summary), "dry_run": dry_run})
        return
    show_table([("Queries", summary.queries), ("New chunks", summary.chunks), *summary.counts()])
    show()
    if dry_run:
        show("Dry run: nothing was changed.")
    else:
        show(f"Made the dataset {new.name}. Next: regrade suggestions --dataset {shlex.quote(new.name)}")


@click.command()
@click.option("--find", is_flag=True, help="First match labelled chunks that no run retrieved to retrieved ones.")
@click.option("--orphans", is_flag=True, help="List the relevant labels for which re-chunking found no chunk.")
@click.option("--accept", metavar="KIND|ID,…|all", help="Record these as the annotator's judgments.")
@click.option("--annotator", metavar="NAME", help="Who accepts.")
@click.option("--grade", type=click.IntRange(0, 2), help="Accept with this grade, not the suggested one.")
@click.option("--dismiss", metavar="KIND|ID,…|all", help="Close these, and leave their pairs unjudged.")
@click.option("--restore", is_flag=True, help="Open all that were dismissed.")
@click.option("--with-answer", is_flag=True, help="Only pieces that have the reference answer's words.")
@options.as_json
@options.store
def suggestions(
    find: bool,
    orphans: bool,
    accept: str | None,
    annotator: str | None,
    grade: int | None,
    dismiss: str | None,
    restore: bool,
    with_answer: bool,
    as_json: bool,
    db: str | None,
    dataset: str | None,
) -> None:
    """List, accept or dismiss the grades suggested by shared text."""
    from audit.workflows.carrying import suggestions as workflow
    from audit.workflows.carrying.suggesting import ORPHAN

    if (accept is None) != (annotator is None) or (grade is not None and accept is None):
        raise click.UsageError("--accept and --annotator go together, and --grade needs them.")
    target = options.open_dataset(db, dataset)
    done = {"restored": workflow.restore(target)} if restore else {}
    if find:
        workflow.find(target, progress)
    # Both lists are read before either is acted on, so that a slip in one changes nothing.
    listed = workflow.outlines(target)
    accepted, dismissed = (
        [] if names is None else workflow.named(listed, names, with_answer=with_answer) for names in (accept, dismiss)
    )
    if annotator is not None:
        done["accepted"] = workflow.accept(target, annotator, accepted, grade)
    if dismiss is not None:
        done["dismissed"] = workflow.dismiss(target, dismissed)

    listed = workflow.outlines(target) if done else listed
    counts, lost = workflow.counts(listed), workflow.named(listed, ORPHAN)
    rows = workflow.details(target, lost if orphans else workflow.named(listed, "all", with_answer=with_answer))
    if as_json:
        show_json({**done, "open": counts, "orphan_count": len(lost), "orphans" if orphans else "suggestions": rows})
        return
    for what, count in done.items():
        show(f"{what.capitalize()}: {count:,}")
    if rows and not done:
        (_show_orphans if orphans else _show_suggestions)(rows)
        show()
    show_table([(kind, n, f"The chunk {workflow.KINDS[kind]}.") for kind, n in counts.items() if n])
    show(f"Open suggestions: {sum(counts.values()):,}. Orphans: {len(lost):,}.")
    if not (listed or done or find):
        say("Suggestions come from regrade rechunk, or from --find.")


def _show_suggestions(rows: "list[Suggestion]") -> None:
    show_table(
        ([str(s.id), s.query_id, s.chunk_id, s.kind, s.grade, s.from_chunk_id, s.holds_answer] for s in rows),
        ["id", "query", "chunk", "kind", "grade", "labelled chunk", "has the answer"],
    )


def _show_orphans(rows: "list[Suggestion]") -> None:
    show_table(
        ([str(s.id), s.query_id, s.from_chunk_id, s.grade, s.relevant_chunks, _start(s.from_text)] for s in rows),
        ["id", "query", "old chunk", "grade", "relevant chunks now", "old text"],
    )


def _start(text: str | None) -> str | None:
    line = " ".join((text or "").split())
    return f"{line[:_SHOWN_CHARACTERS]}…" if len(line) > _SHOWN_CHARACTERS else line or None
