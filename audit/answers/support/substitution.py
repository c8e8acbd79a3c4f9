"""A claim that copies its evidence but for one word. Overlap is then at its highest, and that word is what matters."""

import re

from audit.answers.support.context import Context
from audit.answers.support.figures import MEASURE_STEMS
from audit.answers.support.lexicon import CONTRASTS, listed
from audit.answers.support.measures import NUMBER_WORDS
from audit.answers.support.signals import Cue, Signal
from audit.answers.support.units import Unit
from audit.answers.support.words import stem, words

_LONGEST = 12  # words; a longer sentence is reworded here and there without harm
_VERB_LIKE = re.compile(r"(?:ed|ing|ly|s)\Z")  # these have too many synonyms
_MUTUAL = frozenset(map(stem, listed("meet marry join play face match equal border resemble versus vs")))


def _token(word: str) -> str:
    return stem(word) or word.lower()


_CONTRASTS = [frozenset(map(_token, group)) for group in CONTRASTS]


def altered(claim: str, about: set[str], unit: Unit, context: Context) -> Signal | None:
    if len(about - unit.vocabulary) > 1:
        return None
    said, given = words(claim), words(unit.text)
    ours, theirs = list(map(_token, said)), list(map(_token, given))
    odd = [at for at, token in enumerate(ours) if token not in theirs][:2] if 2 < len(ours) < 60 else []
    if len(odd) != 1:
        return None if odd else _exchanged(said, ours, theirs)
    (at,) = odd
    if ours[at] in MEASURE_STEMS and re.search(rf"(?:\d|{'|'.join(NUMBER_WORDS)}) ?{re.escape(said[at])}", claim):
        return None  # part of a figure, which is compared by its value
    before, after = ours[max(at - 2, 0) : at], ours[at + 1 : at + 3]
    for place in range(len(before), len(theirs)):
        if theirs[place - len(before) : place] != before or theirs[place + 1 : place + 1 + len(after)] != after:
            continue
        reason = f"The context has “{given[place]}” where the claim has “{said[at]}”."
        if any({ours[at], theirs[place]} <= group for group in _CONTRASTS):
            return Signal(Cue.MISPLACED, 1, reason, unit, contradicts=True, decisive=True)
        plain = all(stem(word) and not _VERB_LIKE.search(word) for word in (said[at], given[place]))
        copied = len(ours) <= _LONGEST and theirs[max(place - at, 0) : place] == ours[:at]
        if plain and copied and at > 1 and not context.knows(ours[at]) and ours[at] not in MEASURE_STEMS:
            return Signal(Cue.MISPLACED, 1, reason, unit, decisive=True)
    return None


def _exchanged(said: list[str], ours: list[str], theirs: list[str]) -> Signal | None:
    """Who did it to whom: "Zenith bought Acme" for "Acme bought Zenith"."""
    for at in range(len(said) - 2):
        one, verb, other = said[at : at + 3]
        if one.istitle() and other.istitle() and verb.islower() and all(map(stem, (one, verb, other))):
            triples = set(zip(theirs, theirs[1:], theirs[2:], strict=False))
            wanted = tuple(ours[at : at + 3])
            if wanted[::-1] in triples and wanted not in triples and stem(verb) not in _MUTUAL:
                reason = f"The context has “{other}” and “{one}” the other way round."
                return Signal(Cue.MISPLACED, 1, reason, contradicts=True, decisive=True)
    return None
