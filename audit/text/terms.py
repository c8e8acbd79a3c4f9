"""The words of a query that are worth marking and searching for."""

import re
import unicodedata

UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")  # Thai, kana and Chinese characters
_MOST = 40
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """a about after an and any are as at be been but by can could did do does for from get had has have how i if
        in into is it its many me much my of on or our s should so t than that the their them then there these they
        this to us was we were what when where which who whom why will with would you your""",
    )
)


def terms(text: str) -> list[str]:
    # `\w` would cut words at the vowel signs of Indic scripts.
    spaced = "".join(c if c == "_" or unicodedata.category(c)[0] in "LMN" else " " for c in text[:2000].lower())
    words = list(dict.fromkeys(word for word in spaced.split() if word.strip("_")))
    return ([word for word in words if word not in _COMMON] or words)[:_MOST]
