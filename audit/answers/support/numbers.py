"""Looking for a claim's figures in the context."""

import re
from typing import NamedTuple

from audit.answers.support.arithmetic import derive
from audit.answers.support.context import Context
from audit.answers.support.fields import Field
from audit.answers.support.figures import FALL, NUMBER_STEMS, RISE, Figure, Sign, figures, opposed, other_period
from audit.answers.support.lexicon import LINE_ITEMS
from audit.answers.support.quantities import Kind, comparable, equal, rounds
from audit.answers.support.rows import Row
from audit.answers.support.signals import Cue, Signal
from audit.answers.support.units import DIGIT, Unit
from audit.answers.support.words import stem, stems

Given = list[tuple[Figure, Unit]]

# Numbers that point at a place in the answer or the context, and the top of a scale.
_POINTER = re.compile(
    r"(?:\b(?:passage|step|document|source|excerpt|chunk|option|method|context)s? #?(?:\d\d?(?:,| and|, and| &) )*"
    r"|\d(?: stars?)? out of |\d/)\Z",
    re.IGNORECASE,
)
_UP_OR_DOWN = re.compile(r"\b(?:up|down)\b")
_LINE_ITEMS = frozenset(map(stem, LINE_ITEMS))
_MOST_FIGURES = 100  # of one sentence: beyond it lies a runaway generation, which would take quadratic time
_SCALE_NAMES = {1e3: "thousand", 1e6: "million", 1e9: "billion"}
_DAYS_A_WEEK = re.compile(r" (?:a|per|of the) week")


class Located(NamedTuple):
    signals: list[Signal]
    units: list[Unit]  # that hold a figure of the claim, amounts first
    note: str  # how a figure was derived


def stated(text: str) -> list[Figure]:
    """The figures that a claim asserts."""
    spelled = not NUMBER_STEMS.isdisjoint(stems(text))
    return [
        figure
        for figure in (figures(text, spelled) if spelled or DIGIT.search(text) else [])
        if figure.text.lower() != "one"
        and not _POINTER.search(text[max(figure.quantity.start - 30, 0) : figure.quantity.start])
    ]


def locate(claim: str, said: list[Figure], about: set[str], near: list[Unit], context: Context, query: str) -> Located:
    signals, units, note = [], [], ""
    said = said[:_MOST_FIGURES]
    if said and near:  # a unit with one stray word in common neither rivals a figure nor explains it
        least = len(about & near[0].vocabulary) / 3
        near = [unit for unit in near if len(about & unit.vocabulary) >= least or isinstance(unit, Row)]
    close = [(figure, unit) for unit in near for figure in context.figures(unit)] if said else []
    for figure in sorted(said, key=lambda figure: figure.quantity.kind is Kind.YEAR):
        if _DAYS_A_WEEK.match(claim, figure.quantity.end) and "weekday" in context.vocabulary:
            continue  # counted from a timetable
        if figure.quantity.kind is Kind.YEAR and figure.text in context.lowered:
            signals += _misdated(figure, about, close, context)
            continue
        same = _same(figure, close, about)
        fitting, misplaced = _fit(figure, same, close, about)
        if misplaced or not fitting:
            further = _anywhere(figure, about, near, context)
            same = _same(figure, [(given, unit) for unit in further for given in context.figures(unit)], about)
            same.sort(key=lambda each: -len(each[1].vocabulary & about))
            fitting, misplaced = _fit(figure, same, close, about)
        if fitting and not misplaced:
            units += [unit for _, unit in fitting if unit.vocabulary & about] or [fitting[0][1]]
        elif derived := derive(figure, claim, about, close + _bases(claim, about, near, context)):
            if derived.direction * figure.sign < 0 and (figure.label & {RISE, FALL} or _UP_OR_DOWN.search(claim)):
                reason = f"The context shows a {'rise' if derived.direction > 0 else 'fall'}: {derived.how}."
                signals.append(Signal(Cue.MISPLACED, 1, reason, derived.unit, contradicts=True, decisive=True))
            units.append(derived.unit)
            note = f"{figure.text} is {derived.how}."
        elif signal := misplaced or _clash(figure, same, about) or _absent(figure, close, about, query):
            signals.append(signal)
    return Located(signals, units, note)


def _fit(said: Figure, same: Given, close: Given, about: set[str]) -> tuple[Given, Signal | None]:
    """The equal figures of the right sign and period, and why they do not count, if they are of something else."""
    fitting = [(given, unit) for given, unit in same if not opposed(said, given) and not other_period(said, given)]
    return fitting, (_misplaced(said, fitting, close, about) or _relabelled(said, fitting)) if fitting else None


def _bases(claim: str, about: set[str], near: list[Unit], context: Context) -> Given:
    """A margin is a share of revenue, which the claim need not name."""
    units = context.nearest(about | {stem("revenue")}, len(near) + 2) if "margin" in claim.lower() else []
    return [(figure, unit) for unit in units if unit not in near for figure in context.figures(unit)]


def _anywhere(said: Figure, about: set[str], near: list[Unit], context: Context) -> list[Unit]:
    """The units that could hold the figure. Reading the numbers of all would take most of a check's time."""
    quantity = said.quantity
    if quantity.kind is not Kind.AMOUNT or not about:
        return context.units
    digits = str(int(quantity.digits))[: 1 if quantity.digits >= 1000 else 3]  # a separator may follow the first
    return [
        unit
        for unit in context.units
        if digits in unit.text or unit in near or len(about & unit.vocabulary) > 1 or NUMBER_STEMS & unit.vocabulary
    ]


def _same(said: Figure, given: Given, about: set[str]) -> Given:
    """A rounded figure must come from a unit on the same subject, or any number would find a neighbour."""
    quantity = said.quantity
    return [
        (figure, unit)
        for figure, unit in given
        if equal(quantity, figure.quantity)
        or (
            comparable(quantity, figure.quantity)
            and (rounds(quantity, figure.quantity.value) or _unscaled_cell(said, figure, unit))
            and (not about or not about.isdisjoint(unit.vocabulary))
        )
    ]


def _unscaled_cell(said: Figure, given: Figure, unit: Unit) -> bool:
    """Chunkers often cut a table off from its "(in millions)"."""
    if not isinstance(unit, Row) or given.quantity.scale != 1 or said.quantity.scale == 1:
        return False
    return any(rounds(said.quantity, given.quantity.value * scale) for scale in (1e3, 1e6))


def _rival(said: Figure, close: Given, about: set[str]) -> tuple[Figure, Unit] | None:
    """What the context gives for the thing that the claim's figure is said of."""
    wanted = (said.label or about) - {RISE, FALL}
    rivals = [
        (len(figure.label & wanted) / len(figure.label | wanted) + (said.noun == figure.noun != ""), figure, unit)
        for figure, unit in close
        if comparable(said.quantity, figure.quantity) and not other_period(said, figure) and figure.label & wanted
    ]
    if not rivals:
        return None
    _, figure, unit = max(rivals, key=lambda each: each[0])
    shared = len(figure.label & wanted)
    return (figure, unit) if 2 * shared > min(len(figure.label), len(wanted)) else None


def _misplaced(said: Figure, fitting: Given, close: Given, about: set[str]) -> Signal | None:
    """The number is there, but of something else, and the thing itself has another."""
    if said.quantity.kind is not Kind.AMOUNT or not (rival := _rival(said, close, about)):
        return None
    other, unit = rival
    shared = other.label & about
    if equal(said.quantity, other.quantity) or len(other.label - about) > 1 or len(said.label - other.label) > 2:
        return None
    for figure, place in fitting:
        # Only between statements built alike: in looser prose a label is too often wrong.
        parallel = figure.quantity.unit == other.quantity.unit and (other.quantity.unit or figure.noun == other.noun)
        parallel = parallel and len(figure.label) <= len(other.label) + 2 and len(about) <= 6
        parallel = parallel or (place is unit and figure.noun and said.noun == other.noun not in ("", figure.noun))
        tabular = isinstance(place, Row) and isinstance(unit, Row)
        if isinstance(unit, Field) and sum(each.label == other.label for each, _ in close) > 1:
            return None  # one of a list
        related = place.passage == unit.passage or len(shared) > 1
        if not ((parallel or tabular) and related and figure.label & about < shared and figure.label - about):
            return None
    reason = f"The context gives {_signed(other)} here, and {fitting[0][0].text} for something else."
    return Signal(Cue.MISPLACED, 1, reason, unit, contradicts=True, decisive=True)


def _relabelled(said: Figure, fitting: Given) -> Signal | None:
    """The number is there, but only as another line of the accounts."""
    ours = said.label & _LINE_ITEMS
    if not ours or not all(figure.label & _LINE_ITEMS and not ours & unit.vocabulary for figure, unit in fitting):
        return None
    given, unit = fitting[0]
    if said.sign < 0 and given.sign < 0:  # a loss is a negative profit
        return None
    reason = f"The context gives {given.text} for something else."
    return Signal(Cue.MISPLACED, 1, reason, unit, contradicts=True, decisive=True)


def _clash(said: Figure, same: Given, about: set[str]) -> Signal | None:
    """The number is there, with another sign or period."""
    if not same:
        return None
    given, unit = same[0]
    if other_period(said, given):
        reason = f"The context gives {given.text} for {given.period}, not {said.period}."
    else:
        reason = f"The context gives {_signed(given)}, and the claim {_signed(said)}."
    # In a long sentence a year may belong to any of its parts.
    plain = said.quantity.unit != "duration" and (len(about) < 10 or not other_period(said, given))
    decisive = isinstance(unit, Row) or (plain and 2 * len(given.label & about) >= min(len(given.label), len(about)))
    return Signal(Cue.MISPLACED, 1 if decisive else 0.4, reason, unit, contradicts=True, decisive=decisive)


def _signed(figure: Figure) -> str:
    if figure.sign is Sign.PLAIN or figure.quantity.minus or figure.quantity.bracketed:
        return figure.text
    if figure.label & {RISE, FALL}:
        return f"a {'rise' if figure.sign > 0 else 'fall'} of {figure.text}"
    return f"a {'positive' if figure.sign > 0 else 'negative'} {figure.text}"


def _absent(said: Figure, close: Given, about: set[str], query: str) -> Signal | None:
    quantity = said.quantity
    rescaled = [each for each in close if each[0].quantity.digits == quantity.digits and each[0].label & about]
    rival = rescaled[0] if rescaled else _rival(said, close, about)
    if quantity.kind is Kind.YEAR and not rival:
        rival = next(((figure, unit) for figure, unit in close[:4] if figure.quantity.kind is Kind.YEAR), None)
    # An answer may count things for itself: "there are three ways", or the items of a list.
    small = quantity.kind is Kind.AMOUNT and not quantity.unit and quantity.value <= 12 and quantity.step == 1
    countable = quantity.spelled or any(isinstance(unit, Field) and said.noun in unit.vocabulary for _, unit in close)
    if small and countable and not (rival and rival[0].noun == said.noun):
        return Signal(Cue.NEW_FIGURE, 0.2)
    asked = any(equal(quantity, figure.quantity) for figure in figures(query))
    if asked and not (rival and (quantity.unit or quantity.kind is Kind.YEAR)):
        return Signal(Cue.NEW_FIGURE, 0.2)
    if rival and (rescaled or quantity.unit == rival[0].quantity.unit or isinstance(rival[1], Row | Field)):
        given, unit = rival
        scale = f" {_SCALE_NAMES[given.quantity.scale]}" if given.quantity.implied_scale else ""
        reason = f"The context gives {given.text}{scale}, not {said.text}."
        return Signal(Cue.NEW_FIGURE, 1, reason, unit, contradicts=True, decisive=True)
    return Signal(Cue.NEW_FIGURE, 1, f"The context does not give {said.text}.", decisive=True)


def _misdated(said: Figure, about: set[str], close: Given, context: Context) -> list[Signal]:
    """The context has the year, but dates this very event otherwise."""
    event = said.label or about
    dated = [(figure, unit) for figure, unit in close if figure.quantity.kind is Kind.YEAR and event <= figure.label]
    if not event or not dated or any(figure.quantity.kind is Kind.AMOUNT for figure, _ in close[:3]):
        return []
    if any(said.text in unit.text and event <= unit.vocabulary and figure.text == said.text for figure, unit in dated):
        return []
    given, unit = dated[0]
    reason = f"The context dates this {given.text}, not {said.text}."
    return [Signal(Cue.MISPLACED, 1, reason, unit, contradicts=True, decisive=True)]
