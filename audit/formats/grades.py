"""Grades on another scale: counting them, and proposing what they mean."""

import math
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping

from audit.formats.refusals import ScaleError
from audit.formats.values import GradeMap
from audit.records import UNJUDGED

LISTED = 30  # a column with more values than this holds no grades

_WORDS = {
    0: "no,n,false,irrelevant,not relevant,non relevant,nonrelevant,unrelated,none,bad,poor,wrong,incorrect,negative",
    1: "partial,partly,partially,partly relevant,partially relevant,somewhat,somewhat relevant,related,fair,maybe,"
    "medium,low",
    2: "yes,y,true,relevant,highly relevant,very relevant,perfectly relevant,high,good,excellent,perfect,exact,correct,"
    "positive",
}
_MEANINGS = {word: grade for grade, words in _WORDS.items() for word in words.split(",")}


class Tally(Mapping[float | str, int]):
    """A grade map that takes every grade, and counts them."""

    def __init__(self) -> None:
        self.found: Counter[float | str] = Counter()

    def __getitem__(self, grade: float | str) -> int:
        self.found[grade] += 1
        return 0

    def __iter__(self) -> Iterator[float | str]:
        return iter(self.found)

    def __len__(self) -> int:
        return len(self.found)


def spelled(grade: float | str) -> str:
    return grade if isinstance(grade, str) else repr(grade).removesuffix(".0")


def proposal(found: Counter[float | str], given: GradeMap) -> dict[float | str, int]:
    """The lowest two fifths of a scale are 0 and the top quarter is 2, which is how TREC's 0 to 3 is read."""
    numbers = sorted(grade for grade in found if not isinstance(grade, str))
    top = max((grade for grade in numbers if math.isfinite(grade)), default=0)
    bottom = 1 if top > 3 and min(grade for grade in numbers if grade >= 0) >= 1 else 0

    def meant(grade: float) -> int:
        if grade < 0 or all(each in (0, 1, 2) or each < 0 for each in numbers):
            return int(max(grade, UNJUDGED))
        share = (grade - bottom) / (max(top, 1) - bottom)
        return 0 if share < 0.4 else 1 if share < 0.75 else 2

    words = sorted(grade for grade in found if isinstance(grade, str))
    proposed: dict[float | str, int] = {grade: meant(grade) for grade in numbers}
    proposed |= {word: _MEANINGS.get(word.replace("_", " ").replace("-", " "), UNJUDGED) for word in words}
    return {grade: given.get(grade, meaning) for grade, meaning in proposed.items()}


def explained(first: ScaleError, found: Counter[float | str], given: GradeMap) -> ScaleError:
    """The refusal of one grade, with all the others and a map to start from."""
    proposed = proposal(found, given)
    listed = ", ".join(f"{spelled(grade)[:40]} ({found[grade]:,}×)" for grade in list(proposed)[:LISTED])
    if len(found) > LISTED:
        listed += f" and {len(found) - LISTED:,} more"
        cure = "So many values are hardly grades. If they are a run's scores, add a rank column; else use --grade-map."
    else:
        ready = shlex.quote(",".join(f"{spelled(grade)}={meaning}" for grade, meaning in proposed.items()))
        cure = f"Say what each means (0, 1, 2, or -1 for unjudged) with a grade map, such as --grade-map {ready}."
        if any(isinstance(grade, float) and not grade.is_integer() for grade in found):
            cure = f"If they are a run's scores, add a rank column. {cure}"
    error = ScaleError(f"{first.cause} The grades found are {listed}.", cure, first.where)
    error.found = found
    return error
