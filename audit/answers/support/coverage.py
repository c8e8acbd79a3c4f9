"""How much of a query an answer takes up, and which facts or elements a text holds."""

import re

from audit.answers.findings import DEFAULT_THRESHOLD, Item
from audit.answers.support.claims import compare_all
from audit.answers.support.context import Context
from audit.answers.support.signals import Cue
from audit.answers.support.words import stems

_PARTS = re.compile(
    r"[?？;；]|,? \b(?:and|also)\b (?=(?:what|when|where|which|who|why|how|is|are|was|does|do|did|can)\b)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_MOST_MISSING = 0.4  # of a fact's words


def relevancy(query: str, answer: Context) -> float | None:
    """The share of the query's key words and numbers that the answer has."""
    found = [answer.knows(word) for word in set(stems(query))]
    found += [number in answer.lowered for number in set(_NUMBER.findall(query))]
    return round(sum(found) / len(found), 4) if found else None


def held(items: list[str], text: Context) -> list[Item]:
    """An item is held when it would pass as a claim, and most of its words are there."""
    return [Item(item, _holds(item, text)) for item in items]


def _holds(item: str, text: Context) -> bool:
    (compared,) = compare_all([item], text)
    if not compared.size and not compared.has_figure:
        return item.strip(" .").casefold() in text.lowered
    if compared.doubt >= DEFAULT_THRESHOLD or any(s.cue is Cue.NEW_FIGURE for s in compared.signals):
        return False
    return compared.new <= _MOST_MISSING * (compared.size + 2 * compared.has_figure)


def parts_answered(query: str, answer: Context) -> list[Item]:
    """A part of a query counts as taken up when the answer has half its key words."""
    shares = [(part.strip(), relevancy(part, answer)) for part in _PARTS.split(query)]
    return [Item(part, share >= 0.5) for part, share in shares if share is not None]
