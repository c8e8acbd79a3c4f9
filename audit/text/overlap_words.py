"""Two texts lined up word by word."""

import re
import unicodedata
from difflib import Match, SequenceMatcher
from itertools import pairwise

from audit.text.terms import UNSPACED, terms

TAG = re.compile(r"</?[a-zA-Z][^<>]{0,80}>")

_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]"  # `\w` lacks accents and the vowel signs of Indic scripts
_WORD = re.compile(rf"{TAG.pattern}|({UNSPACED.pattern}|(?:(?!{UNSPACED.pattern}){_LETTER})+)")
_RUN = 3  # fewer words in a row are shared by chance
_SOME, _MOST = 0.15, 0.5  # of the shorter text
_NAME_WORDS, _CLAUSE_WORDS = 4, 12
_LONG_TEXT = 1000  # words; above it the commonest are not searched for, which would take quadratic time
_MOST_OF_ANSWER = 0.75

Span = tuple[int, int]


def _words(text: str) -> list[re.Match[str]]:
    return [word for word in _WORD.finditer(text) if word[1]]


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


def _runs(one: list[str], other: list[str]) -> list[Match]:
    """The shared runs of words, from the first to the last that is no accident."""
    matcher = SequenceMatcher(None, list(map(_plain, one)), list(map(_plain, other)), len(other) > _LONG_TEXT)
    runs = matcher.get_matching_blocks()[:-1]
    long = [place for place, run in enumerate(runs) if run.size >= min(_RUN, len(one), len(other))]
    return runs[long[0] : long[-1] + 1] if long else []


def shared_spans(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """Where each text has the words of the other."""
    one, other = _words(old), _words(new)
    runs = _runs([word[0] for word in one], [word[0] for word in other])
    return (
        [(one[run.a].start(), one[run.a + run.size - 1].end()) for run in runs],
        [(other[run.b].start(), other[run.b + run.size - 1].end()) for run in runs],
    )


def shared_part(old: str, new: str) -> tuple[float, float, float, bool] | None:
    """Its start and end as shares of the old text, how much of it is shared, and whether that is slight.

    None for a mere look-alike.
    """
    one, other = ([word[0] for word in _words(text)] for text in (old, new))
    runs = _runs(one, other)
    share = sum(run.size for run in runs if run.size > 1) / (min(len(one), len(other)) or 1)
    if share < _SOME:
        return None
    first, last = runs[0], runs[-1]
    if share < _MOST and first.a > 1 and last.a + last.size < len(one) - 1:  # no cut explains it
        return None
    gaps = [(one[x.a + x.size : y.a], other[x.b + x.size : y.b]) for x, y in pairwise(runs)]
    if _is_no_cut(first.a, first.b):
        gaps.append((one[: first.a], other[: first.b][-first.a :]))
    rest, other_rest = one[last.a + last.size :], other[last.b + last.size :]
    if _is_no_cut(len(rest), len(other_rest)):
        gaps.append((rest, other_rest[: len(rest)]))
    if any(_swaps_a_fact(*gap) for gap in gaps) or _trades_figures(gaps):
        return None
    length = max(last.a - first.a, last.b - first.b) + last.size
    return first.a / len(one), (last.a + last.size) / len(one), sum(run.size for run in runs) / length, share < _MOST


def _is_no_cut(old_words: int, new_words: int) -> bool:
    """A long unshared start or end is where the texts were cut. A short one may be a name, or a clause with figures."""
    return 0 < old_words <= max(_NAME_WORDS, min(new_words, _CLAUSE_WORDS))


def _swaps_a_fact(before: list[str], after: list[str]) -> bool:
    """Whether one figure or name stands where another stood, as in the same paragraph for another year."""
    facts = [any(c.isupper() or c.isdigit() or c == "_" for c in "".join(words)) for words in (before, after)]
    return all(facts) and _plain("".join(before)) != _plain("".join(after))


def _trades_figures(gaps: list[tuple[list[str], list[str]]]) -> bool:
    """Whether each has figures that the other lacks. Next year's table keeps a column, and so swaps none in place."""
    before, after = (re.sub(r"\D", "", _plain("".join(word for gap in gaps for word in gap[side]))) for side in (0, 1))
    return before not in after and after not in before


def holds_answer(piece: str, whole: str, question: str, reference_answer: str) -> bool | None:
    """Whether a piece has the words that the whole shares with the reference answer. None where those do not tell."""
    telling = terms(" ".join(word[0] for word in _words(reference_answer)))
    wanted = (set(map(_plain, telling)) & _vocabulary(whole)) - _vocabulary(question)
    return len(wanted & _vocabulary(piece)) >= _MOST_OF_ANSWER * len(wanted) if wanted else None


def _vocabulary(text: str) -> set[str]:
    return {_plain(word[0]) for word in _words(text)}
