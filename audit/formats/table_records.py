"""A table in Regrade's own columns: a row for each query, for each query and chunk, or for each chunk."""

from collections.abc import Sequence
from typing import Any

from audit.errors import Place, RegradeError, quoted
from audit.formats import cells, names, values
from audit.formats.names import Fields
from audit.formats.rows import Items, Rows

# What Regrade's own CSV says about a label, for people to read. Importing goes by `grade` alone.
COMMENTARY = ("original_grade", "graded_by", "disputed", "notes")
_ITERATION = {"iter", "iteration", "q0", "0"}
_NESTED = {
    *("relevant_chunk_ids", "evidence_groups", "judgments", "retrieved", "context"),
    *("required_facts", "expected_elements", "metadata", "scores", "spans", "facts"),
}


def objects(rows: Rows) -> Items:
    """The rows as the objects that a JSON file would hold."""
    try:
        layout = names.layout(tuple(rows.columns), names.file_holds(rows.name, rows.folder))
    except RegradeError as error:
        raise error.at(rows.header or rows.name) from None
    named = _named(
        rows, [(key, own) for key, own in zip(rows.columns, own_names(rows.columns, layout), strict=True) if own]
    )
    return ranked(named) if layout.pair and "grade" not in layout.pair else named


def own_names(columns: Sequence[str], layout: names.Layout) -> list[str]:
    """Known columns under their own names, ignored ones as ""."""
    spelled = set(map(names.field_name, columns))
    ignored = (_ITERATION if layout.pair else set()) | (set(COMMENTARY) if spelled >= set(COMMENTARY[:3]) else set())
    known = layout.query | layout.pair if layout.query else names.find(columns, {"metadata": ()})
    fields = {column: field for field, column in known.items()}
    return ["" if names.field_name(column) in ignored else fields.get(column, column) for column in columns]


def cell_value(column: str, cell: Any) -> Any:
    return cells.parsed(cell, column) if column in _NESTED else cell


def _named(rows: Rows, columns: list[tuple[str, str]]) -> Items:
    nested = [own for _, own in columns if own in _NESTED]
    is_named = [own for _, own in columns] == rows.columns
    for place, given in rows.items:
        row = dict(given) if is_named else {own: given.get(key) for key, own in columns}
        try:
            for own in nested:
                row[own] = cells.parsed(row.get(own), own)
        except RegradeError as error:
            raise error.at(place) from None
        yield place, row


def ranked(rows: Items) -> Items:
    """From a row for each retrieved chunk to one for each query, with its chunks in the order of their ranks."""
    queries: dict[str, tuple[Place, Fields, dict[float, tuple[int, Fields]]]] = {}
    about: Fields | None = None
    items: dict[float, tuple[int, Fields]] = {}
    for place, row in rows:
        item: Fields = {field: row.pop(field) for field in ("chunk_id", "text", "parent_id", "score") if field in row}
        spelled_rank = row.pop("rank", None)
        if row != about:  # else it says of its query what the row above did
            about, key = row, str(row.get("query") if row.get("query_id") is None else row["query_id"]).strip()
            _, query, items = queries.setdefault(key, (place, {}, {}))
            query.update({field: value for field, value in row.items() if query.get(field) is None})
        try:
            if "score" in item:
                item["score"] = values.number(item["score"], "The score")  # here, where its line is known
            if (rank := values.number(spelled_rank, "The rank")) is None:
                raise RegradeError("The rank is empty.", "Fill it in, or remove the row.")
            earlier, other = items.setdefault(rank, (place.line, item))
            if other != item:
                raise RegradeError(
                    f"The query {quoted(key)} has rank {rank:g} here and on line {earlier}.",
                    "Give each rank once, and put each run in a file of its own.",
                )
        except RegradeError as error:
            raise error.at(place) from None
    for place, query, items in queries.values():
        yield place, {**query, "retrieved": [items[rank][1] for rank in sorted(items)]}
