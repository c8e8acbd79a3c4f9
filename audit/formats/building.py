"""From a file's rows to its contents: the user's mapping, then another tool's names, then the one Builder."""

from dataclasses import replace

from audit.errors import RegradeError, quoted
from audit.formats import grades, names, peers, table_records
from audit.formats.choices import Choices
from audit.formats.fields import Builder
from audit.formats.peers.dialect import RUN, Dialect
from audit.formats.rows import Items, Rows, part_name
from audit.records import Contents

_LIKE_REFERENCES = {"ground_truth", "expected_answer", "expected_output", "reference", "gold_answer", "golden_answer"}


def build(rows: Rows, choices: Choices) -> list[Contents]:
    """Several where the file holds several runs."""
    if (dialect := peers.find(rows.field_names())) and not _reads_as_ours(rows):
        return _translated(rows, dialect, choices)
    keys = rows.field_names()
    builder = Builder(rows.name, choices.grade_map, choices.keep)
    for place, item in _objects(rows):
        builder.add(item, place)
    contents = builder.finish("table" if rows.header else "records")
    contents.skipped = rows.skipped + contents.skipped
    like = next((key for key in keys if names.field_name(key) in _LIKE_REFERENCES), None)
    if like and contents.records and not any(record.reference_answer for record in contents.records):
        cure = f"If it is the reference answer, say so with --map reference_answer={names.field_name(like)}."
        choices.note(rows.name, f"{quoted(like)} is only kept as metadata. {cure}")
    return [contents]


def _objects(rows: Rows) -> Items:
    return table_records.objects(rows) if rows.columns else rows.items


def _reads_as_ours(rows: Rows) -> bool:
    """Regrade's own names come first: its records may carry another tool's fields as metadata."""
    sample = rows.sample()
    builder = Builder(rows.name, grades.Tally())
    try:
        for place, item in _objects(replace(rows, items=iter(sample))):
            builder.add(item, place)
    except RegradeError:
        return False
    return True


def _translated(rows: Rows, dialect: Dialect, choices: Choices) -> list[Contents]:
    builders: dict[str, Builder] = {}
    for place, record in dialect.translate(rows, choices.grade_map, lambda text: choices.note(rows.name, text)):
        run = str(record.pop(RUN, None) or "")
        if run not in builders:
            builders[run] = Builder(rows.name, dialect.grade_map(choices.grade_map), choices.keep)
        builders[run].add(record, place)
    runs = {run: builder.finish(dialect.name) for run, builder in builders.items()} or {"": Contents(rows.name)}
    first = next(iter(runs))
    if chosen := choices.chosen(list(runs)):
        runs = {chosen: runs[chosen]}
    elif len(runs) > 1 and choices.one_run:
        choices.note(rows.name, f"Only {quoted(first)} of its {len(runs)} runs is read. Choose another with --part.")
        runs = {first: runs[first]}
    for run, contents in runs.items():
        contents.name = part_name(rows.name, run) if len(builders) > 1 and run and run != "1" else rows.name
    leading = next(iter(runs.values()))
    leading.skipped = rows.skipped + leading.skipped
    return list(runs.values())
