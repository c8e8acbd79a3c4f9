"""The passages of a context, indexed once for all the claims of an answer."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from audit.answers.support import fields, rows
from audit.answers.support.figures import Figure
from audit.answers.support.lexicon import MONTHS, WEEKDAYS
from audit.answers.support.quantities import Kind
from audit.answers.support.units import Unit, prose
from audit.answers.support.words import stem, stems

_YEAR = re.compile(r"(?:19|20)\d\d(?<!\d{5})(?!\d)")
_ISO_MONTH = re.compile(r"-(0[1-9]|1[0-2])-[0-3]\d")
_ABBREVIATION = re.compile(r"[A-Z](?:\.?[A-Z])++")
_PREFIX = 5


class Context:
    def __init__(self, texts: Iterable[str | None], split: bool = True) -> None:
        """Without `split`, each text is one sentence already."""
        self.texts = [text or "" for text in texts]
        by_passage = [
            _units(place, text) if split else [Unit(place, 0, len(text), text, stems(text))]
            for place, text in enumerate(self.texts)
        ]
        self.units = list(chain.from_iterable(by_passage))
        self.vocabularies = [set[str]().union(*(unit.vocabulary for unit in units)) for units in by_passage]
        self.vocabulary = set[str]().union(*self.vocabularies)
        self.vocabulary.update(stem(MONTHS[int(month) - 1]) for month in _ISO_MONTH.findall(" ".join(self.texts)))
        if sum(stem(day) in self.vocabulary for day in WEEKDAYS) > 1:  # a range of days names only its ends
            self.vocabulary.update(map(stem, [*WEEKDAYS, "week", "weekday", "weekend", "day", "daily"]))
        self.fields = [unit for unit in self.units if isinstance(unit, fields.Field)]
        self._figures: dict[Unit, list[Figure]] = {}
        self._notes: dict[int, tuple[float | None, int | None]] = {}

    @cached_property
    def lowered(self) -> str:
        return "\n".join(self.texts).casefold()

    @cached_property
    def abbreviations(self) -> set[str]:
        return {short.replace(".", "") for short in _ABBREVIATION.findall(" ".join(self.texts))}

    @cached_property
    def _prefixes(self) -> set[str]:
        return {word[:_PREFIX] for word in self.vocabulary}

    def knows(self, word: str) -> bool:
        """Whether it has the stem or one that begins alike, which serves for languages that the stemmer lacks."""
        return word in self.vocabulary or (len(word) >= _PREFIX and word.isalpha() and word[:_PREFIX] in self._prefixes)

    def nearest(self, wanted: set[str], most: int) -> list[Unit]:
        """The units that share most stems with a claim, best first. The rest of its passage counts a little."""
        around = [len(wanted & vocabulary) / 4 for vocabulary in self.vocabularies]
        scored = [
            (-len(wanted & unit.vocabulary) - around[unit.passage], len(unit.stems), place)
            for place, unit in enumerate(self.units)
            if not wanted.isdisjoint(unit.vocabulary)
        ]
        return [self.units[place] for *_, place in sorted(scored)[:most]]

    def figures(self, unit: Unit) -> list[Figure]:
        """Read on demand, since most units are never asked. They take the scale and the sole year of their passage."""
        if unit not in self._figures:
            self._figures[unit] = unit.read_figures()
            amounts = [figure for figure in self._figures[unit] if figure.quantity.kind is Kind.AMOUNT]
            if amounts:
                scale, year = self._note(unit.passage)
                undated = len(amounts) == len(self._figures[unit]) and not re.search("from|ompared|prior", unit.text)
                about = unit.text[:200]
                for figure in amounts:
                    rows.apply_scale(figure, scale, about)
                    figure.year = figure.year or (year if undated else None)
        return self._figures[unit]

    def _note(self, passage: int) -> tuple[float | None, int | None]:
        if passage not in self._notes:
            text = self.texts[passage]
            years = set(_YEAR.findall(text))
            self._notes[passage] = rows.stated_scale(text), int(years.pop()) if len(years) == 1 else None
        return self._notes[passage]


def _units(passage: int, text: str) -> list[Unit]:
    if fields.is_record(text):
        return fields.record_fields(passage, text)
    if "|" in text or "<t" in text or "<T" in text:
        return rows.with_tables(passage, text)
    units = prose(passage, text)
    if (":" in text or "=" in text) and (switches := fields.switches(passage, text)):
        taken = {at for switch in switches for at in range(switch.start, switch.end)}
        return [unit for unit in units if not (unit.start in taken and unit.end - 1 in taken)] + switches
    return units
