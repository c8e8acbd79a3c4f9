"""How much of a query an answer takes up, and which facts or elements a text holds."""

import re

from audit.answers.findings import Item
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


def holds(text: Context, item: str) -> bool:
    """Whether the item would pass as a claim, and most of its words are there."""
    (compared,) = compare_all([item], text)
    if not compared.size and not compared.has_figure:
        return item.strip(" .").casefold() in text.lowered
    # A bare term or amount asserts nothing, so nothing can contradict it.
    ignored = (Cue.NEGATION, Cue.MISPLACED, Cue.FIELD) if len(item.split()) < 3 else ()
    if any(signal.decisive and signal.cue not in ignored for signal in compared.signals):
        return False
    if any(signal.cue is Cue.NEW_FIGURE for signal in compared.signals):
        return False
    return compared.new <= _MOST_MISSING * (compared.size + 2 * compared.has_figure)


def parts_answered(query: str, answer: Context) -> list[Item]:
    """A part of a query counts as taken up when the answer has half its key words."""
    shares = [(part.strip(), relevancy(part, answer)) for part in _PARTS.split(query)]
    return [Item(part, share >= 0.5) for part, share in shares if share is not None]
