"""A text as the stems of the words that carry its meaning."""

import re
import unicodedata
from functools import lru_cache
from threading import Lock

from Stemmer import Stemmer  # type: ignore[import-not-found]

from audit.answers.support.lexicon import FRAMING_WORDS, FUNCTION_WORDS, SAME
from audit.text.terms import UNSPACED

# `\w` would cut words at combining accents and at the vowel signs of Indic scripts.
_WORD = re.compile(r"[^\W\d_][\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]*+(?:-\d++)?")
_ASCII_WORD = re.compile(r"[A-Za-z]\w*+(?:-\d++)?", re.ASCII)  # the same, and faster
# Splitting is faster still, and serves for text of letters only. Digits show up as "_".
_SPACED = "".join(c if c.isalpha() else "_" if c.isdigit() or c == "_" else " " for c in map(chr, range(128)))
_UNSPACED_RUN = re.compile(f"{UNSPACED.pattern}+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_KEY_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_LONGEST = 60
_STEMMER, _ONE_AT_A_TIME = Stemmer("english", 0), Lock()


def _root(word: str) -> str:
    with _ONE_AT_A_TIME:
        return str(_STEMMER.stemWord(word))


_FRAMING = frozenset(map(_root, FRAMING_WORDS))
_SAME = {_root(word): _root(group[0]) for group in SAME for word in group}


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Empty for a word that asserts nothing."""
    word = word[:_LONGEST].casefold()
    if not word.isascii():
        word = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", word)))
    if word in FUNCTION_WORDS or (len(word) < 2 and word.isascii()):
        return ""
    root = _root(word)
    return "" if root in _FRAMING else _SAME.get(root, root)


def words(text: str) -> list[str]:
    """As they are written. Scripts without spaces give each pair of characters."""
    if text.isascii():
        spaced = text.translate(_SPACED)
        return _ASCII_WORD.findall(text) if "_" in spaced else spaced.split()
    return _WORD.findall(_UNSPACED_RUN.sub(_pairs, text))


def _pairs(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][at : at + 2] for at in range(max(len(run[0]) - 1, 1)))} "


def stems(text: str) -> list[str]:
    return list(filter(None, map(stem, words(text))))


def key_words(key: str) -> list[str]:
    """The words of `maxRetryCount` or `max_retry_count`."""
    return _KEY_PART.findall(key)


def quoted(found: list[str], most: int = 4) -> str:
    """Words for a reason: “a”, “b” or “c”."""
    *first, last = [f"“{word}”" for word in list(dict.fromkeys(found))[:most]]
    return f"{', '.join(first)} or {last}" if first else last
