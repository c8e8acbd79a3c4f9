"""The labels of one record: what an import would make of them, and the change that corrects them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from audit import evidence
from audit.errors import RegradeError, quoted
from audit.formats import names, values
from audit.formats.patching.changes import Change
from audit.formats.patching.fixture import GROUPS, JUDGMENTS, RELEVANT, Case, Fixture
from audit.formats.patching.nodes import Key
from audit.merging.chunks import MADE_ID
from audit.records import GoldenLabel
from audit.text.identity import digest

_EXACT_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")  # JavaScript rounds a longer one


class Item(NamedTuple):
    """One mention of a chunk."""

    field: str
    path: tuple[Key, ...]  # within the field
    chunk_id: str
    grade: float | None  # None where being listed is all that is said
    grade_key: str | None = None


def items(case: Case, known: Sequence[GoldenLabel]) -> list[Item]:
    """`known` gives an id to the chunks that the record names by their text."""
    try:
        return [item for field, path, value in _mentions(case) if (item := _item(field, path, value, known))]
    except RegradeError as error:
        raise error.at(case.place) from None


def grades(mentions: Sequence[Item]) -> dict[str, int]:
    """A grade that is spelled out wins, as on import."""
    found = {item.chunk_id: 2.0 for item in mentions if item.grade is None}
    found |= {item.chunk_id: item.grade for item in mentions if item.grade is not None}
    return {chunk_id: min(int(grade), 2) for chunk_id, grade in found.items() if grade >= 0}


def listed(mentions: Sequence[Item]) -> set[str]:
    return {item.chunk_id for item in mentions if item.field == RELEVANT}


def correction(
    fixture: Fixture,
    case: Case,
    mentions: Sequence[Item],
    wanted: Sequence[GoldenLabel],
    min_grade: int,
    known: Sequence[GoldenLabel] = (),
) -> Change:
    """The change after which the record calls each of the `wanted` chunks relevant or not, as its grade has it."""
    change, grade_of = Change(), {str(label.chunk.chunk_id): label.grade for label in wanted}
    graded = {item.chunk_id for item in mentions if item.field == JUDGMENTS and item.grade is not None}
    for item in mentions:
        if (grade := grade_of.get(item.chunk_id)) is None:
            continue
        path = (case.keys[item.field], *item.path)
        if item.field == JUDGMENTS or (item.grade_key and grade >= min_grade):
            _regrade(change, path, item, grade)
        elif grade < min_grade and not (item.field == GROUPS and item.chunk_id in graded):
            _remove(change, path)
    grouped = _join_groups(change, case, mentions, [label for label in wanted if label.grade >= min_grade], known)
    _drop_empty_groups(change, case)

    home = JUDGMENTS if case.get(JUDGMENTS) and RELEVANT not in case.keys else RELEVANT
    present = {item.chunk_id for item in mentions if item.field == home or RELEVANT not in case.keys}
    present |= grouped if home == RELEVANT and RELEVANT not in case.keys else set()
    if new := [label for label in wanted if label.grade >= min_grade and label.chunk.chunk_id not in present]:
        _add(change, fixture, case, home, new)
    repeats_list = home == RELEVANT and graded and graded >= listed(mentions)
    if repeats_list and (ungraded := [label for label in new if label.chunk.chunk_id not in graded]):
        _add(change, fixture, case, JUDGMENTS, ungraded)
    return change


def _mentions(case: Case) -> Iterator[tuple[str, tuple[Key, ...], Any]]:
    relevant, judgments, groups = (case.get(name) for name in (RELEVANT, JUDGMENTS, GROUPS))
    if isinstance(relevant, list):
        yield from ((RELEVANT, (place,), item) for place, item in enumerate(relevant))
    elif isinstance(relevant, dict) or (isinstance(relevant, str) and re.search(r"[,;|\[\n]", relevant)):
        raise RegradeError(f"{case.keys[RELEVANT]} is {quoted(relevant)}.", 'Write a list: ["a", "b"].')
    else:
        yield RELEVANT, (), relevant
    if isinstance(judgments, dict):
        yield from ((JUDGMENTS, (key,), {"chunk_id": key, "": grade}) for key, grade in judgments.items())
    else:
        yield from ((JUDGMENTS, (place,), item) for place, item in enumerate(_list(judgments, JUDGMENTS)))
    for number, group in enumerate(_list(groups, GROUPS)):
        yield from ((GROUPS, (number, place), item) for place, item in enumerate(_list(group, "An evidence group")))


def _list(value: Any, name: str) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise RegradeError(f"{name} is {quoted(value)}.", "It must be a list.")
    return value or []


def _item(field: str, path: tuple[Key, ...], value: Any, known: Sequence[GoldenLabel]) -> Item | None:
    if not isinstance(value, dict):
        if field == JUDGMENTS:
            raise RegradeError(f"The judgment {quoted(value)} has no grade.", 'Write {"chunk_id": …, "grade": 2}.')
        chunk_id = values.identifier(value, f"An item of {field}")
        return Item(field, path, chunk_id, None) if chunk_id else None
    keys = names.find(value, names.JUDGMENT)
    chunk_id = values.identifier(value.get(keys.get("chunk_id")), "chunk_id")
    if chunk_id is None and (text := values.words(value.get(keys.get("text")), "A chunk's text")):
        mark = digest(text)
        alike = (label.chunk.chunk_id for label in known if digest(label.chunk.text or "") == mark)
        chunk_id = next(alike, MADE_ID + mark)
    if chunk_id is None:
        raise RegradeError(f"{quoted(value)} has no chunk_id or text.", "Rename the field that holds the id.")
    if field != GROUPS:
        grade_key = keys.get("grade", "" if field == JUDGMENTS else None)
        if grade_key is not None and grade_key in value:
            grade = values.number(value[grade_key], "The grade")
            return Item(field, path, chunk_id, -1 if grade is None else grade, grade_key or None)
    if field == JUDGMENTS:
        raise RegradeError(f"The judgment {quoted(value)} has no grade.", 'Write {"chunk_id": …, "grade": 2}.')
    return Item(field, path, chunk_id, None)


def _regrade(change: Change, path: tuple[Key, ...], item: Item, grade: int) -> None:
    if item.grade != grade:
        *holder, key = (*path, item.grade_key) if item.grade_key else path
        change.at(holder).put[key] = grade


def _remove(change: Change, path: tuple[Key, ...]) -> None:
    if len(path) == 1:  # an id with no list around it
        change.put[path[0]] = []
    else:
        change.at(path[:-1]).drop.add(path[-1])


def _join_groups(
    change: Change, case: Case, mentions: Sequence[Item], relevant: Sequence[GoldenLabel], known: Sequence[GoldenLabel]
) -> set[str]:
    """Puts chunks in those of the record's evidence groups that people chose for them. Gives their ids."""
    in_file: dict[str, int] = {}
    for item in mentions:
        if item.field == GROUPS:
            in_file[item.chunk_id] = in_file.get(item.chunk_id, 0) | 1 << int(item.path[0])
    ours = {str(label.chunk.chunk_id): label.groups for label in known if label.groups}
    wanted, joined = evidence.renumbered(ours, in_file), set()
    for place, group in enumerate(case.get(GROUPS) or ()):
        for label in relevant:
            key = str(label.chunk.chunk_id)
            if group and (wanted.get(key, 0) & ~in_file.get(key, 0)) >> place & 1:
                change.at([case.keys[GROUPS], place]).append.append(_like(group[-1], label))
                joined.add(key)
    return joined


def _drop_empty_groups(change: Change, case: Case) -> None:
    """An import refuses them."""
    groups = change.inside.get(case.keys.get(GROUPS, ""), Change())
    for number, group in list(groups.inside.items()):
        if len(group.drop) == len(case.get(GROUPS)[number]) and not group.append:
            del groups.inside[number]
            groups.drop.add(number)


def _add(change: Change, fixture: Fixture, case: Case, field: str, new: Sequence[GoldenLabel]) -> None:
    key, old = fixture.key(case, field), case.get(field)
    if isinstance(old, dict):
        change.at([key]).put.update({str(label.chunk.chunk_id): label.grade for label in new})
        return
    neighbours = old if old not in (None, []) else model.node.value if (model := fixture.model(key)) else None
    written = [_like(neighbours[-1] if isinstance(neighbours, list) else neighbours, label) for label in new]
    if isinstance(old, list):
        change.at([key]).append += written
        return
    every = written if old in (None, "") or key in change.put else [old, *written]
    change.put[key] = every[0] if old and len(every) == 1 else every


def _like(neighbour: Any, label: GoldenLabel) -> Any:
    chunk_id = str(label.chunk.chunk_id)
    if not isinstance(neighbour, dict):
        return (
            int(chunk_id)
            if type(neighbour) in (int, values.Numeral) and _EXACT_NUMBER.fullmatch(chunk_id)
            else chunk_id
        )
    keys = names.find(neighbour, names.JUDGMENT)
    known = {"text": label.chunk.text, "parent_id": label.chunk.parent_id, "grade": label.grade}
    if "chunk_id" in keys or not label.chunk.text:
        known["chunk_id"] = _like(neighbour.get(keys.get("chunk_id")), label)
    fields = {keys.get(name, name): value for name, value in known.items() if name in {*keys, "chunk_id"}}
    return {key: fields[key] for key in {**neighbour, **fields} if fields.get(key) is not None}
