"""A number together with what it is said of: its label, its period and its direction."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import IntEnum

from audit.answers.support.lexicon import listed
from audit.answers.support.measures import CURRENCIES, NUMBER_WORDS, SCALES, UNITS
from audit.answers.support.quantities import Kind, Quantity, quantities
from audit.answers.support.words import stem, stems


class Sign(IntEnum):
    MINUS = -2
    DOWN = -1  # by its wording: a loss, a fall
    PLAIN = 0
    UP = 1


@dataclass(slots=True)
class Figure:
    quantity: Quantity
    text: str
    label: set[str]
    year: int | None = None
    quarter: int | None = None
    sign: Sign = Sign.PLAIN
    noun: str = ""  # the stem that follows it: what is counted

    @property
    def period(self) -> str:
        return f"{f'Q{self.quarter}' if self.quarter else ''} {self.year or ''}".strip()


def _stemmed(text: str) -> frozenset[str]:
    return frozenset(map(stem, listed(text)))


RISE, FALL = stem("increase"), stem("decrease")
NUMBER_STEMS = frozenset(map(stem, [*NUMBER_WORDS, "dozen", "hundred", "thousand", "million", "billion"])) - {""}
# What a figure's own reading accounts for, so that it is no part of a label.
MEASURE_STEMS = (
    frozenset(map(stem, [*SCALES, *UNITS])) | NUMBER_STEMS | _stemmed("fiscal fy quarter q1 q2 q3 q4 st th basis point")
)
_LOSSES, _GAINS = _stemmed("loss deficit outflow perte strata"), _stemmed("profit gain surplus inflow earned")
# Accounts put these in brackets, and people quote them without.
_OUTGOINGS = _stemmed("expense cost expenditure purchase payment repayment repurchase tax dividend spending paid capex")
_CLAUSE = re.compile(
    r"[;，；]|,(?=\s)|\((?![\d$])"
    r"| (?:(?:and|but|while|whereas|et|und)\b|(?=(?:compared|versus|vs|against|from|to|than)\b))"
)
_COMPARISON = re.compile(
    r"\s*+(?:compared|versus|vs|against|from|than|to\b(?<!\Ato))|.*?\b(?:prior|previous|earlier)\b"
)
_QUARTER = re.compile(r"\bQ([1-4])\b|\b((?i:first|second|third|fourth))[- ][qQ]uarter")
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_NEGATIVE = re.compile(r"\b(?:negative|minus)\b", re.IGNORECASE)
_UP_OR_DOWN = re.compile(r"\b(up|down) (?:by )?\Z")
_EITHER_WAY = re.compile(r"\((?:loss|deficit|decrease|used)[^()]{0,20}\)", re.IGNORECASE)
_NEXT_WORD = re.compile(r"[ -]([^\W\d_]+)")
_NEAR = 120  # characters in which a word can still govern a number


def figures(text: str, spelled: bool = True) -> list[Figure]:
    """Of one sentence."""
    found = quantities(text, spelled)
    if not found:
        return []
    starts = [0, *(match.end() for match in _CLAUSE.finditer(text))]
    clauses = [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
    places = [bisect_right(starts, quantity.start) - 1 for quantity in found]
    labels = _labels(clauses, set(places))
    made = []
    for quantity, place in zip(found, places, strict=True):
        figure = Figure(quantity, text[quantity.start : quantity.end], labels[place])
        if quantity.kind is Kind.AMOUNT:
            following = _NEXT_WORD.match(text, quantity.end)
            figure.noun = stem(following[1]) if following else ""
            figure.sign = _sign(figure, text[max(starts[place], quantity.start - _NEAR) : quantity.start])
        made.append(figure)
    _date(made, places, clauses, text)
    return made


def label(text: str) -> set[str]:
    return set(stems(text)) - MEASURE_STEMS


def _labels(clauses: list[str], wanted: set[int]) -> dict[int, set[str]]:
    """A clause that names nothing ("and 100 in 2025") goes on about the last thing named."""
    labels: dict[int, set[str]] = {}
    last: set[str] = set()
    for place, clause in enumerate(clauses[: max(wanted) + 1]):
        own = label(clause) - {"compar", "versus", "vs"}
        goes_on = clause.startswith(("to ", "from ")) and place - 1 not in wanted and len(last) < 12
        last = own | last if goes_on or (own <= {RISE, FALL} and len(last) < 12) else own or last
        labels[place] = last
    return labels


def _sign(figure: Figure, before: str) -> Sign:
    if figure.quantity.minus:
        return minus(figure.label)
    if _NEGATIVE.search(before) and (figure.quantity.unit or _NEGATIVE.search(before[-10:])):
        return Sign.MINUS
    if moved := _UP_OR_DOWN.search(before[-9:]):
        return Sign.UP if moved[1] == "up" else Sign.DOWN
    for word in (figure.noun, *reversed(stems(_EITHER_WAY.sub("", before)))):
        if word == FALL or word in _LOSSES:
            return Sign.DOWN
        if word == RISE or word in _GAINS:
            return Sign.UP
    if before.startswith(("to ", "from ")) and figure.quantity.unit in CURRENCIES and figure.label & _LOSSES:
        return Sign.DOWN
    return Sign.PLAIN


def minus(about: set[str]) -> Sign:
    return Sign.DOWN if about & _OUTGOINGS and not about & _GAINS else Sign.MINUS


def heading_sign(heading: str) -> Sign:
    """Of an unsigned number under "Net loss", or under "Net income (loss)"."""
    about = label(_EITHER_WAY.sub("", heading))
    return Sign(bool(about & _GAINS) - bool(about & _LOSSES))


def opposed(one: Figure, other: Figure) -> bool:
    if one.quantity.bracketed != other.quantity.bracketed and Sign.MINUS not in (one.sign, other.sign):
        return False
    low, high = sorted((one.sign, other.sign))
    return low * high < 0 or (low is Sign.MINUS and high is Sign.PLAIN)


def other_period(one: Figure, other: Figure) -> bool:
    return bool(
        (one.year and other.year and one.year != other.year)
        or (one.quarter and other.quarter and one.quarter != other.quarter)
    )


def quarter(text: str) -> int | None:
    """The quarter that the text names, if it names just one."""
    named = {int(digit) if digit else _ORDINALS.get(word.lower()) for digit, word in _QUARTER.findall(text)}
    return named.pop() if len(named) == 1 else None


def _date(made: list[Figure], places: list[int], clauses: list[str], text: str) -> None:
    amounts = [(figure, at) for figure, at in zip(made, places, strict=True) if figure.quantity.kind is Kind.AMOUNT]
    years = [
        (int(figure.quantity.digits), at)
        for figure, at in zip(made, places, strict=True)
        if figure.quantity.kind is Kind.YEAR
    ]
    if amounts and ("Q" in text or "uarter" in text):
        quarters = list(map(quarter, clauses))
        for figure, at in amounts:
            figure.quarter = quarters[at]
    if not years or not amounts:
        return
    if "respectively" in text:
        if len(amounts) % len(years) == 0:
            for number, (figure, _) in enumerate(amounts):
                figure.year = years[number % len(years)][0]
        return
    by_clause: dict[int, int | None] = {}
    for year, at in years:
        by_clause[at] = year if by_clause.get(at, year) == year else None
    compared = [bool(_COMPARISON.match(clause)) for clause in clauses]
    # Only a sentence's single year reaches into its other clauses, and not across a comparison.
    only = years[0][0] if len(years) == 1 and not compared[years[0][1]] else None
    with_amounts = {at for _, at in amounts}
    for figure, at in amounts:
        if at in by_clause:
            figure.year = by_clause[at]
        elif not compared[at] and not (at and compared[at - 1] and clauses[at].startswith("to ")):
            opening = at - 1 not in with_amounts and at and clauses[at - 1].lstrip()[:3].lower() in ("in ", "for")
            figure.year = (by_clause.get(at - 1) if opening else None) or only
