"""When two texts are the same."""

import re
import unicodedata
from hashlib import blake2b

_CUT_MARK = re.compile(r"(?:\[?(?:\.\.\.|…)\]?|\[truncated\]|\(truncated\))+\Z", re.IGNORECASE)
_SHORTEST_UNMARKED_CUT = 20


def _squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).split())


def digest(text: str) -> str:
    """The same for texts that differ only in white space between words. Ids made from it must never change."""
    return blake2b(" ".join(unicodedata.normalize("NFC", text).split()).encode(), digest_size=8).hexdigest()


def is_start_of(part: str, whole: str) -> bool:
    """Whether `part` is `whole`, or `whole` cut short, white space aside."""
    part, whole = _squeezed(part), _squeezed(whole)
    if part == whole:
        return True
    stem = part[:-40] + _CUT_MARK.sub("", part[-40:])
    # "Yes" is no truncation of "Yesterday's sales fell".
    return bool(stem) and whole.startswith(stem) and (stem != part or len(stem) >= _SHORTEST_UNMARKED_CUT)


def wording(question: str) -> str:
    """The same for questions that differ at most in letter case, spacing and closing punctuation."""
    return _squeezed(question).casefold().rstrip("?.!")


def same_wording(one: str, other: str) -> bool:
    return wording(one) == wording(other)
