"""Names and codes, which have no synonyms: one that the context lacks is invented."""

import re

from audit.answers.support.context import Context
from audit.answers.support.figures import MEASURE_STEMS
from audit.answers.support.lexicon import listed
from audit.answers.support.signals import Cue, Signal
from audit.answers.support.units import Unit
from audit.answers.support.words import quoted, stem, words

_OPENING = re.compile(r"""(?:\A|[:!?"“(*\n]|(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!Mrs)\.|\s[-–—])\W{0,5}+(\w++)""")
_HEADING = re.compile(r"\A[^:.]{1,60}:")
_VERSION = re.compile(r"(?<!\d)\d++(?:\.\d++){2,}")
_ORDINARY_ENDING = re.compile(r"(?:s|ing|ed|ly|ion|ment|ity|al|ive|ce|ure)\Z")
_CAPITALISED = re.compile(r"\b[A-Z]\w++(?: [A-Z]\w++)*+")
_NATIONALITY = re.compile(r"(\w{4,}?)(?:ese|ian|an|ish)")
_AFTER_A_VERB = listed("the a an your it them this that on to in up out with for all each any")
_NO_NAMES = MEASURE_STEMS | {"pm"}


def names(text: str) -> list[str]:
    """Words with a digit, an underscore, or a capital that the start of a sentence or a heading does not explain."""
    written = words(text)
    if text[1:].islower() and all(map(str.isalpha, written)):
        return []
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
    # A word added to a known name is mostly a title: "Governor Smith", "Kent County".
    known = [name for name in named if name not in new][:20]
    alone = any(not any(f"{name} {each}" in claim or f"{each} {name}" in claim for each in known) for name in new[:20])
    strength = min(len(set(new)), 3) ** 0.5 if alone else 0.5
    return Signal(Cue.NEW_NAME, strength, f"The context does not mention {quoted(new)}.", decisive=alone)


def _spelled_otherwise(name: str, claim: str, context: Context) -> bool:
    """Inside a longer word, or abbreviated on either side."""
    ordinary = name.isalpha() and name.istitle()
    if not ordinary:
        name = name.removesuffix("s")
    elif (people := _NATIONALITY.fullmatch(name)) and any(people[1] in text for text in context.texts):
        return True
    if name.casefold() in context.lowered and (not ordinary or len(name) > 5):
        return True
    if f"({name})" in claim and not ordinary:
        return True
    if name.isupper() and name.isalpha() and len(name) < 6:
        initials = r"[a-z.]{0,20}+ ?(?:(?:of|and|for|the) )?".join(name)
        return any(re.search(initials, text) for text in context.texts)
    run = next((run for run in _CAPITALISED.findall(claim) if name in run.split()), name)
    if " " in run:
        initials = "".join(word[0] for word in run.removeprefix("The ").split())
        if any(short.startswith(initials) for short in context.abbreviations):
            return True
    # A region's code, after its town: "Austin, Texas" for TX.
    return f", {run}" in claim and any(
        len(short) == 2 and short[0] == run[0] and short[1] in run[1:].upper() for short in context.abbreviations
    )


def swapped(claim: str, named: list[str], about: set[str], unit: Unit) -> Signal | None:
    """The claim is the unit's statement with another name in the same place."""
    missing = about - unit.vocabulary
    if not missing or len(missing) > 2 or len(about) == len(missing):
        return None
    ours, theirs = words(claim), words(unit.text)
    strange = [at for at, word in enumerate(ours) if stem(word) in missing]
    if not strange or strange[-1] - strange[0] >= len(missing) or any(ours[at].islower() for at in strange):
        return None
    name = ours[strange[0]]
    before, after = _beside(ours, strange[0], -1), _beside(ours, strange[-1], 1)
    # Any first word has a capital. It is taken for a name if it looks like no ordinary word, and opens no command.
    if name not in named and (_ORDINARY_ENDING.search(name) or not name.istitle() or after in _AFTER_A_VERB):
        return None
    for at, word in enumerate(theirs):
        alike = word[:3] == name[:3] and (name.startswith(word) or word.startswith(name))
        if word.islower() or not stem(word) or stem(word) in about or alike or _is_code(word) != _is_code(name):
            continue
        if _beside(theirs, at, -1) == before and after in (_beside(theirs, at + more, 1) for more in (0, 1)):
            reason = f"The context has “{word}” where the claim has “{name}”."
            return Signal(Cue.MISPLACED, 1, reason, unit, contradicts=True, decisive=True)
    return None


def _beside(written: list[str], at: int, side: int) -> str:
    return written[at + side].lower() if 0 <= at + side < len(written) else ""
