"""Names and codes, which have no synonyms: one that the context lacks is invented."""

import re

from audit.answers.support.context import Context
from audit.answers.support.figures import MEASURE_STEMS
from audit.answers.support.lexicon import WEEKDAYS
from audit.answers.support.signals import Cue, Signal
from audit.answers.support.units import Unit
from audit.answers.support.words import quoted, stem, words

_OPENING = re.compile(r"""(?:\A|[:.!?"“(*\n]|\s[-–—])\W{0,5}+(\w++)""")
_HEADING = re.compile(r"\A[^:.]{1,60}:")
_VERSION = re.compile(r"\d++(?:\.\d++){2,}")
_ORDINARY_ENDING = re.compile(r"(?:s|ing|ed|ly|ion|ment|ity|al|ive|ce|ure)\Z")
_NO_NAMES = MEASURE_STEMS | {stem(day) for day in WEEKDAYS}


def names(text: str) -> list[str]:
    """Words with a digit, an underscore, or a capital that the start of a sentence or a heading does not explain."""
    written = words(text)
    opening = set(_OPENING.findall(text))
    if heading := _HEADING.match(text):
        opening.update(words(heading[0]))
    titled = len(written) > 2 and not any(word.islower() and stem(word) for word in written) and text[-1:] != "."
    if len(written) > 1 and not heading and not titled and written[1].istitle() and " ".join(written[:2]) in text:
        opening.discard(written[0])
    return [
        word
        for word in written
        if not word.islower() or not word.isalpha()
        if _is_code(word) or (word[0].isupper() and word not in opening and not titled)
        if stem(word) and stem(word) not in _NO_NAMES and not re.fullmatch(r"FY\d+|[a-z]+-\d+", word)
    ]


def _is_code(word: str) -> bool:
    return word.isascii() and (not word.isalpha() or not word[1:].islower()) and len(word) > 1


def invented(claim: str, named: list[str], context: Context, asked: set[str]) -> Signal | None:
    new = [name for name in named if not context.knows(stem(name)) and stem(name) not in asked]
    new = [name for name in new + _VERSION.findall(claim) if not _spelled_otherwise(name, claim, context)]
    if not new:
        return None
    return Signal(Cue.NEW_NAME, min(len(set(new)), 3) ** 0.5, f"The context does not mention {quoted(new)}.")


def _spelled_otherwise(name: str, claim: str, context: Context) -> bool:
    """Inside a longer word, with dots, or as the initials of a name."""
    if name.casefold() in context.lowered:
        return True
    if name.isupper() and name.isalpha() and len(name) < 6:
        initials = r"[\w.]{0,20}+ ?(?:(?:of|and|for|the) )?".join(name)
        return f"({name})" in claim or any(re.search(initials, text) for text in context.texts)
    return False


def swapped(claim: str, named: list[str], about: set[str], unit: Unit, context: Context) -> Signal | None:
    """The claim is the unit's statement with another name in it."""
    missing = about - unit.vocabulary
    if not missing or len(missing) > 3 or len(about) == len(missing):
        return None
    ours, theirs = ([word for word in words(text) if stem(word)] for text in (claim, unit.text))
    said = [word for word in ours if stem(word) in missing]
    strange = [word for word in said if word in named or (word.istitle() and not _ORDINARY_ENDING.search(word))]
    if not strange or len({stem(word) for word in said if word not in strange}) > len(about) // 5:
        return None
    given = [word for word in theirs if stem(word) not in about and not word.islower() and not word.isdigit()]
    if strange[0] in named:
        given = [word for word in given if word in names(unit.text) or _beside(word, theirs) & _beside(said[0], ours)]
    # The context may name its subject once, and go on without.
    if all(stem(word) in context.vocabularies[unit.passage] for word in strange) or strange[0] not in named:
        given = [word for word in given if _beside(word, theirs) == _beside(strange[0], ours)]
    if not given:
        return None
    reason = f"The context has “{given[0]}” where the claim has “{strange[0]}”."
    return Signal(Cue.MISPLACED, 1, reason, unit, contradicts=True, decisive=True)


def _beside(word: str, among: list[str]) -> set[tuple[int, str]]:
    at = among.index(word)
    return {(side, stem(among[at + side])) for side in (-1, 1) if 0 <= at + side < len(among)}
