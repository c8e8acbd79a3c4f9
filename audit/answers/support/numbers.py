"""Looking for a claim's figures in the context."""

import re
from typing import NamedTuple

from audit.answers.support.arithmetic import derive
from audit.answers.support.context import Context
from audit.answers.support.figures import FALL, RISE, Figure, Sign, figures, opposed, other_period
from audit.answers.support.quantities import Kind, comparable, equal, rounds
from audit.answers.support.rows import Row
from audit.answers.support.signals import Cue, Signal
from audit.answers.support.units import Unit

Given = list[tuple[Figure, Unit]]

# Numbers that point at a place in the answer or the context, and the top of a scale.
_POINTER = re.compile(
    r"(?:\b(?:passage|step|document|source|excerpt|chunk|option|method|context)s? #?(?:\d\d?(?:,| and|, and| &) )*"
    r"|\d(?: stars?)? out of |\d/)\Z",
    re.IGNORECASE,
)


class Located(NamedTuple):
    signals: list[Signal]
    units: list[Unit]  # that hold a figure of the claim, amounts first
    note: str  # how a figure was derived


def stated(text: str) -> list[Figure]:
    """The figures that a claim asserts."""
    return [
        figure
        for figure in figures(text)
        if figure.text.lower() != "one"
        and not _POINTER.search(text[max(figure.quantity.start - 30, 0) : figure.quantity.start])
    ]


def locate(claim: str, said: list[Figure], about: set[str], near: list[Unit], context: Context, query: str) -> Located:
    signals, units, note = [], [], ""
    close = [(figure, unit) for unit in near for figure in context.figures(unit)] if said else []
    for figure in sorted(said, key=lambda figure: figure.quantity.kind is Kind.YEAR):
        if figure.quantity.kind is Kind.YEAR and figure.text in context.lowered:
            signals += _misdated(figure, about, close, context)
            continue
        same = _same(figure, close, about)
        if not any(_agrees(figure, given) and given.label & about for given, _ in same):
            same = _same(figure, [(given, unit) for unit in context.units for given in context.figures(unit)], about)
            same.sort(key=lambda each: -len(each[1].vocabulary & about))
        fitting = [each for each in same if _agrees(figure, each[0])]
        misplaced = _misplaced(figure, fitting, close, about) if fitting else None
        if fitting and not misplaced:
            units += [unit for _, unit in fitting if unit.vocabulary & about] or [fitting[0][1]]
        elif derived := derive(figure, claim, about, close):
            if derived.direction * figure.sign < 0 and figure.label & {RISE, FALL} | _moves(claim):
                reason = f"The context shows a {'rise' if derived.direction > 0 else 'fall'}: {derived.how}."
                signals.append(Signal(Cue.MISPLACED, 1, reason, derived.unit, contradicts=True, decisive=True))
            units.append(derived.unit)
            note = f"{figure.text} is {derived.how}."
        elif signal := misplaced or _clash(figure, same, about) or _absent(figure, close, about, query):
            signals.append(signal)
    return Located(signals, units, note)


def _moves(claim: str) -> set[str]:
    return set(re.findall(r"\b(?:up|down)\b", claim))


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


def _agrees(said: Figure, given: Figure) -> bool:
    return not opposed(said, given) and not other_period(said, given)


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
    if any(other is figure for figure, _ in fitting) or equal(said.quantity, other.quantity):
        return None
    shared = other.label & about
    if any(not figure.label & about < shared or figure.label <= about for figure, _ in fitting):
        return None
    if said.noun and any(figure.noun == said.noun for figure, _ in fitting) and other.noun != said.noun:
        return None
    reason = f"The context gives {_signed(other)} here, and {fitting[0][0].text} for something else."
    exact = other.label <= about and len(said.label - other.label) <= 2
    return Signal(Cue.MISPLACED, 1 if exact else 0.4, reason, unit, contradicts=True, decisive=exact)


def _clash(said: Figure, same: Given, about: set[str]) -> Signal | None:
    """The number is there, with another sign or period."""
    if not same:
        return None
    given, unit = same[0]
    if other_period(said, given):
        reason = f"The context gives {given.text} for {given.period}, not {said.period}."
    else:
        reason = f"The context gives {_signed(given)}, and the claim {_signed(said)}."
    decisive = isinstance(unit, Row) or 2 * len(given.label & about) >= min(len(given.label), len(about))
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
    # An answer may count things for itself: "there are three ways".
    counted = quantity.spelled and quantity.kind is Kind.AMOUNT and not quantity.unit and quantity.value <= 12
    if counted and not (rival and rival[0].noun == said.noun):
        return Signal(Cue.NEW_FIGURE, 0.2)
    if rival:
        given, unit = rival
        scale = " (the table's scale applies)" if rescaled and given.quantity.implied_scale else ""
        reason = f"The context gives {given.text}{scale}, not {said.text}."
        return Signal(Cue.NEW_FIGURE, 1, reason, unit, contradicts=True, decisive=True)
    if any(equal(quantity, asked.quantity) for asked in figures(query)):
        reason = f"{said.text} comes from the question, not from the context."
        return Signal(Cue.NEW_FIGURE, 0.2, reason, decisive=False)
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
