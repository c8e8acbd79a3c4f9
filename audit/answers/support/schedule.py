"""Times of day that a claim gives for days of the week, against a context that lists them day by day."""

import re

from audit.answers.support.context import Context
from audit.answers.support.lexicon import WEEKDAYS
from audit.answers.support.quantities import Kind, Quantity, equal, quantities
from audit.answers.support.signals import Cue, Signal
from audit.answers.support.units import Unit
from audit.answers.support.words import stem

_DAY = f"({'|'.join(WEEKDAYS)})s?"
_SPANS = {"weekday": range(5), "weekend": range(5, 7)}
_DAYS = re.compile(
    rf"\b(?:{_DAY}(?: ?(?:-|–|to|through|thru|until) ?{_DAY})?"
    r"|(weekday|weekend)s?|daily|every ?day|(?:seven|7) days)\b",
    re.IGNORECASE,
)
_EXCEPTION = re.compile(r"\b(?:except|closed|but|not|vary\w*|varie\w+|extended|other)\b")
_STEMS = [stem(day) for day in WEEKDAYS]


def misscheduled(claim: str, context: Context) -> Signal | None:
    if sum(day in context.vocabulary for day in _STEMS) < 3 or not (named := list(_DAYS.finditer(claim))):
        return None
    listed = _timetable(context)
    if len(listed) < 3 or _EXCEPTION.search(claim):
        return None
    times = [quantity for quantity in quantities(claim) if quantity.kind is Kind.TIME]
    for days, said in _paired(named, times):
        for day in days:
            name = WEEKDAYS[day].title()
            if day not in listed:
                return Signal(Cue.FIELD, 1, f"The context gives no times for {name}.", decisive=True)
            unit, given = listed[day]
            if wrong := [time for time in said if not any(equal(time, each) for each in given)]:
                reason = f"The context does not give {claim[wrong[0].start : wrong[0].end]} for {name}."
                return Signal(Cue.FIELD, 1, reason, unit, contradicts=True, decisive=True)
    return None


def _timetable(context: Context) -> dict[int, tuple[Unit, list[Quantity]]]:
    """From units that each name one day."""
    listed: dict[int, tuple[Unit, list[Quantity]]] = {}
    for unit in context.units:
        days = [day for day, name in enumerate(_STEMS) if name in unit.vocabulary]
        if len(days) == 1 and len(unit.stems) < 6:
            times = [figure.quantity for figure in context.figures(unit) if figure.quantity.kind is Kind.TIME]
            if times:
                listed.setdefault(days[0], (unit, []))[1].extend(times)
    return listed


def _paired(named: list[re.Match[str]], times: list[Quantity]) -> list[tuple[list[int], list[Quantity]]]:
    """Runs of days with the runs of times that follow them, or that go before if the claim begins with a time."""
    days_first = not times or named[0].start() < times[0].start
    events: list[tuple[int, re.Match[str] | Quantity]] = [(each.start(), each) for each in named]
    events += [(each.start, each) for each in times]
    pairs: list[tuple[list[int], list[Quantity]]] = [([], [])]
    for _, event in sorted(events, key=lambda each: each[0]):
        if isinstance(event, Quantity) != days_first and all(pairs[-1]):
            pairs.append(([], []))
        if isinstance(event, Quantity):
            pairs[-1][1].append(event)
        else:
            pairs[-1][0].extend(_days(event))
    return pairs


def _days(match: re.Match[str]) -> list[int]:
    first, last, span = (each and each.casefold() for each in match.groups())
    if first not in WEEKDAYS:
        return list(_SPANS.get(span, range(7)))
    start = WEEKDAYS.index(first)
    length = (WEEKDAYS.index(last) - start) % 7 if last in WEEKDAYS else 0
    return [(start + step) % 7 for step in range(length + 1)]
