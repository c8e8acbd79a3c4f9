"""What a file offers to a mapping, and a first look at what a mapping makes of it."""

from dataclasses import replace
from typing import Any, NamedTuple

from audit.formats import building, detect, grades, paths
from audit.formats.choices import Choices
from audit.formats.mapping import RECORDS, FieldMap
from audit.formats.rows import Rows
from audit.formats.source import Source
from audit.records import GRADES, Contents

WHOLE = "."  # the path of a document itself


class Outline(NamedTuple):
    columns: list[str]
    examples: dict[str, Any]  # for each path
    places_of_records: list[str]  # where the file is one document, whose records may be inside it
    likely_place: str | None


def of(source: Source, part: str | None, records: str | None) -> Outline | None:
    """None where the file has no named fields. Of several sheets, the first that cannot be read as it is."""
    found = detect.rows_of(source, Choices(part=part), FieldMap({RECORDS: records} if records else {}))
    rows = next((each for each in found if not detect.is_known_header(each.columns)), found[0] if found else None)
    if rows is None:
        return None
    sample = [item for _, item in rows.sample() if isinstance(item, dict)]
    is_document = len(sample) == 1 and rows.header is None and not records
    places = _places(sample[0]) if is_document else []
    is_a_line = source.name.lower().endswith((".jsonl", ".ndjson"))
    return Outline(rows.field_names(), paths.examples(sample), places, places[0] if places and not is_a_line else None)


class Preview(NamedTuple):
    contents: Contents
    proposed: dict[float | str, int]  # what the grades of another scale are shown as, so that they do not hide the rows


def first_rows(source: Source, part: str | None, mapping: FieldMap) -> Preview | None:
    def built(rows: Rows, choices: Choices) -> Contents:
        return building.build(mapping.applied(replace(rows, items=iter(rows.sample()))), choices)[0]

    rows = next(filter(mapping.fits, detect.rows_of(source, Choices(part=part), mapping)), None)
    if rows is None:
        return None
    built(rows, Choices(tally := grades.Tally()))
    proposed = grades.proposal(tally.found, {})
    is_other_scale = any(isinstance(grade, str) or (grade >= 0 and grade not in GRADES) for grade in proposed)
    return Preview(built(rows, Choices(proposed)), proposed if is_other_scale else {})


def _places(document: Any) -> list[str]:
    found = {path: value for path, value in paths.examples([document]).items() if value}
    lists = [path for path, value in found.items() if isinstance(value, list) and isinstance(value[0], dict)]
    return [*lists, WHOLE, *(path for path, value in found.items() if isinstance(value, dict) and "[]" not in path)]
