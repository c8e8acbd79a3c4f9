"""Analysts' own root causes. A tag is on a query, in every run, and is an entry in the log like any other."""

from collections.abc import Collection

from audit.labels import Entry, Kind
from audit.verdicts import NO, YES
from audit.workflows.database import Dataset, checked_name
from audit.workflows.live import Live, live
from audit.workflows.log import writing


def members(now: Live) -> dict[str, list[int]]:
    tagged: dict[str, list[int]] = {}
    for number, names in now.tags.items():
        for name in names:
            tagged.setdefault(name, []).append(number)
    return dict(sorted(tagged.items()))


def tag(dataset: Dataset, person: str, name: str, query_numbers: Collection[int], *, remove: bool = False) -> int:
    """Returns how many queries it changed. A tag in use keeps its spelling, in whatever letter case it is given."""
    name = checked_name(name, "tag")
    with live(dataset) as now:
        name = next((known for known in members(now) if known.casefold() == name.casefold()), name)
    with dataset.change() as tx, writing(tx, person, query_numbers) as pen:
        for number, state in pen.states.items():
            if (name in state.tags) == remove:
                pen.write(
                    number, Entry(0, None, Kind.TAG, NO if remove else YES, pen.person, source="tag", target=name)
                )
    return len(pen.rows)
