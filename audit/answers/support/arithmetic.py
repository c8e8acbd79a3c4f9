"""Figures that the context does not state, but that follow from those it does.

Among enough numbers some pair gives any result. So the claim's wording must name the operation, and the operands must
be about what the claim is about.
"""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from audit.answers.support.figures import FALL, RISE, Figure, Sign
from audit.answers.support.measures import PERCENT
from audit.answers.support.quantities import Kind, comparable, rounds
from audit.answers.support.units import Unit

_CHANGE = re.compile(
    r"\b(?:increas|decreas|gr[eo]w|ris[ei]|rose|f[ae]ll|drop|declin|up\b|down\b|chang|differ|more\b|less\b|fewer|higher"
    r"|lower|exceed|gap\b|improv|reduc|shr[aiu]nk|gain|jump|climb|add|widen|narrow|minus|subtract|remain|net\b|free\b"
    r"|augment|baiss|wzros|spad)|[增减涨降]| - "
)
_SUM = re.compile(r"\b(?:total|sum\b|combin|together|altogether|in all\b|plus\b|both\b|overall|cumulat|across)|[+共]")
_MEAN = re.compile(r"\b(?:average|mean)\b")
_RATIO = re.compile(
    r"\b(?:margin|ratio|share|rate|times|per\b|proportion|account|represent|divid)|(?:%|cent) of|[/占]|\dx"
)
_MOST_OPERANDS = 12


class Derivation(NamedTuple):
    how: str
    unit: Unit
    direction: int = 0  # of a change between two periods


class Operand(NamedTuple):
    figure: Figure
    unit: Unit

    @property
    def value(self) -> float:
        negative = self.figure.sign is Sign.MINUS
        return -self.figure.quantity.value if negative else self.figure.quantity.value


def derive(said: Figure, claim: str, about: set[str], given: list[tuple[Figure, Unit]]) -> Derivation | None:
    """`about` is the claim's stems, and `given` the figures of the nearest units, best first."""
    if said.quantity.kind is not Kind.AMOUNT:
        return None
    claim, about = claim.lower(), about - {RISE, FALL}
    operands = [
        Operand(figure, unit) for figure, unit in given if figure.quantity.kind is Kind.AMOUNT and figure.quantity.value
    ][:_MOST_OPERANDS]
    years = {int(year) for year in re.findall(r"(?:19|20)\d\d", claim)}
    for value, derivation in _results(said, claim, about, years, operands):
        if rounds(said.quantity, abs(value)):
            return derivation
    return None


def _results(
    said: Figure, claim: str, about: set[str], years: set[int], operands: list[Operand]
) -> Iterator[tuple[float, Derivation]]:
    change, total, mean, ratio = (bool(cue.search(claim)) for cue in (_CHANGE, _SUM, _MEAN, _RATIO))
    percent = said.quantity.unit == PERCENT
    best = max((len(each.figure.label & about) for each in operands), default=0)
    for one, other in combinations(operands, 2):
        a, b = one.figure, other.figure
        dated = {year for year in (a.year, b.year) if year}
        if years and dated and not (max(dated) in years and (len(years) == 1 or dated <= years)):
            continue
        shared_a, shared_b = a.label & about, b.label & about
        series = shared_a == shared_b and len(shared_a) == best > 0
        named = bool(shared_a - shared_b and shared_b - shared_a) and a.year == b.year
        alike = comparable(a.quantity, b.quantity)
        both = f"{a.text} and {b.text}"
        if alike and (series or named):
            old, new = (other, one) if (a.year or 0, a.quarter or 0) > (b.year or 0, b.quarter or 0) else (one, other)
            gap = new.value - old.value
            direction = (1 if gap > 0 else -1) if a.period != b.period and a.period and b.period else 0
            if comparable(said.quantity, a.quantity):
                for factor in _readings(said, a):
                    if change:
                        yield gap / factor, Derivation(f"the difference between {both}", one.unit, direction)
                    if total or (named and not change):
                        yield (one.value + other.value) / factor, Derivation(f"the sum of {both}", one.unit)
                    if mean:
                        yield (one.value + other.value) / 2 / factor, Derivation(f"the mean of {both}", one.unit)
            if percent and change:
                how = f"the change between {both}"
                yield 100 * gap / old.value, Derivation(how, one.unit, direction)
                if not direction and not re.search(r"\bfrom\b", one.unit.text[:300]):
                    yield 100 * gap / new.value, Derivation(how, one.unit)
                elif not direction:
                    old = one if re.search(rf"from \S{{0,3}}{re.escape(a.text)}", one.unit.text[:300]) else other
                    yield 100 * gap / old.value, Derivation(how, one.unit)
        if ratio and (series or (a.year == b.year and (shared_a or shared_b))):
            for above, below in ((one, other), (other, one)):
                if above.figure.label & about and (alike or not percent):
                    how = f"{above.figure.text} divided by {below.figure.text}"
                    yield (100 if percent else 1) * above.value / below.value, Derivation(how, above.unit)
    if total or mean:
        yield from _totals(said, about, operands, mean)


def _readings(said: Figure, operand: Figure) -> list[float]:
    """A table's "(in millions)" may be left out of an answer, as it is out of the cells."""
    return [1, operand.quantity.scale] if operand.quantity.implied_scale and said.quantity.scale == 1 else [1]


def _totals(said: Figure, about: set[str], operands: list[Operand], mean: bool) -> Iterator[tuple[float, Derivation]]:
    """Of a whole row or sentence, or of all that the claim names in one period."""
    fitting = [each for each in operands if comparable(said.quantity, each.figure.quantity)]
    groups = [[each for each in fitting if each.unit is unit] for unit in dict.fromkeys(each.unit for each in fitting)]
    groups.append([each for each in fitting if each.figure.label & about and said.year in (None, each.figure.year)])
    for group in groups:
        if len(group) > 2:
            how = f"the {'mean' if mean else 'sum'} of {', '.join(each.figure.text for each in group)}"
            yield sum(each.value for each in group) / (len(group) if mean else 1), Derivation(how, group[0].unit)
