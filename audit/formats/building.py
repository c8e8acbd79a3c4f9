"""From a file's rows to its contents: the user's mapping, then another tool's names, then the one Builder."""

from dataclasses import replace

from audit.errors import RegradeError, quoted
from audit.formats import grades, names, peers, table, table_records
from audit.formats.choices import Choices
from audit.formats.fields import Builder
from audit.formats.peers import ragas
from audit.formats.peers.dialect import RUN, Dialect
from audit.formats.rows import Rows, part_name
from audit.records import Contents

# Names that may well mean one of Regrade's fields, but are not taken for it unasked.
_LIKE = {
    "query": ("user_input", "input", "prompt"),
    "reference_answer": ("ground_truth", "expected_answer", "expected_output", "reference", "gold_answer"),
    "answer": ("response", "actual_output", "generated_answer"),
    "judgments": ("ratings", "relevant_documents"),
}


def build(rows: Rows, choices: Choices) -> list[Contents]:
    """Several where the file holds several runs."""
    keys = rows.field_names()
    if (dialect := peers.find(keys)) and not _reads_as_ours(rows):
        return _translated(rows, dialect, choices)
    contents = _own(rows, Builder(rows.name, choices.grade_map, choices.keep, rows.folder))
    contents.skipped = rows.skipped + contents.skipped
    known = names.find(keys, names.QUERY)
    for field, key in names.find(keys, _LIKE).items() if contents.records else ():
        if field not in known:
            cure = f"If it holds {field}, say so with --map {field}={names.field_name(key)}."
            choices.note(rows.name, f"{quoted(key)} is only kept as metadata. {cure}")
    return [contents]


def _own(rows: Rows, builder: Builder) -> Contents:
    for place, item in table_records.objects(rows) if rows.columns else rows.items:
        builder.add(item, place)
    return builder.finish(rows.tool or ("table" if rows.header else "records"))


def _reads_as_ours(rows: Rows) -> bool:
    """Regrade's own names come first: its records may carry another tool's fields as metadata."""
    keys = rows.field_names()
    known, pair = names.find(keys, names.QUERY), names.find(keys, names.PAIR)
    is_pair = "chunk_id" in pair or pair.keys() >= {"text", "grade"}
    if (rows.mapped and not ("query" in known and is_pair)) or ragas.is_plain_export(keys):
        return False
    if rows.header and not table.names_our_fields(rows.columns, ","):
        return False
    items = list(rows.items)
    rows.items = iter(items)
    try:
        _own(replace(rows, items=iter(items)), Builder(rows.name, grades.Tally(), folder=rows.folder))
    except RegradeError:
        return False
    return True


def _translated(rows: Rows, dialect: Dialect, choices: Choices) -> list[Contents]:
    builders: dict[str, Builder] = {}
    for place, record in dialect.translate(rows, choices.grade_map, lambda text: choices.note(rows.name, text)):
        run = str(record.pop(RUN, None) or "")
        if record.get("query") is None and record.get("query_id") is None:
            raise RegradeError("The question is empty.", "Fill it in, or remove the row.", place)
        if run not in builders:
            builders[run] = Builder(rows.name, dialect.grade_map(choices.grade_map), choices.keep, rows.folder)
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
