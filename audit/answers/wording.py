"""The wording of a statement, without what only points at the context or decorates it."""

import re
from collections.abc import Sequence

from audit.answers.findings import Citation
from audit.answers.hedges import ANY_TEXT

Markers = Sequence[tuple[int, int, Citation]]

# Inline code is kept as it is, and so are the stars of 2*3*4 and 2**8.
_EMPHASIS = re.compile(
    r"(`[^`]++`)|(?<![\w)*])\*\*++(?=\S)|(?<=[^\s*])\*\*++(?![\w(])|(?<![\w*])([*_])([^\s*_][^*_]*+)(?<! )\2(?!\w)"
)
_SOURCE = rf"(?:(?:the|this|these|both|all(?: the)?|your) )?{ANY_TEXT}(?: (?:provided|given|above))?"
_LEAD_IN = re.compile(
    r"(?:(?:however|but|therefore|thus|so|also|additionally|furthermore|moreover|overall|finally|that said|sure"
    r"|in (?:summary|conclusion|short|addition)|certainly|of course|unfortunately)[,!] "
    r"|(?:please )?note(?: that|:) |it(?: is|['’]s) (?:important to note|worth noting) that |answer: "
    r"|(?:according to|based (?:solely |only )?on|as (?:per|\w+ed in)|per|from|in) "
    rf"{_SOURCE}(?: (?:in|from|of) {_SOURCE})?[,:] "
    rf"|{_SOURCE} (?:also )?(?:state|say|mention|note|indicate|explain|suggest|show|report|confirm|add)s?(?: that|:|,) "
    r"|(?:according to|based on|per)[,:] )++",
    re.IGNORECASE,
)
_POINTER = re.compile(r"(?:[,(] ?)?\b(?:according to|based on|(?:as )?\w+ed in|see|from|in|per) $", re.IGNORECASE)
_REPORTING = re.compile(
    r":|(?: also)? (?:state|say|mention|note|indicate|explain|suggest|describe|add)s?\b(?: that|[:,])?"
)


def plain(answer: str, start: int, end: int, markers: Markers, in_prose: str | None = None) -> str:
    """The span without its markers, emphasis and lead-ins.

    A marker that is part of the sentence ("passage 2") goes with the words that point at it, or becomes `in_prose`.
    """
    kept = []
    for at, stop, _ in markers:
        if at < start:  # one marker, several citations
            continue
        before = answer[start:at]
        if not answer[at].isalpha():
            before = before.rstrip() + " " * answer[stop : stop + 1].isalnum()
            before = before.removesuffix(",") if len(before) == 1 else before  # [1], [2]
        elif in_prose:
            before += in_prose
        elif pointer := _POINTER.search(before, max(len(before) - 30, 0)):
            before = before[: pointer.start()].rstrip()
            stop += answer.startswith(")" if pointer[0][0] == "(" else ",", stop)
        elif reporting := _REPORTING.match(answer, stop, end):
            stop = reporting.end()
        kept.append(before)
        start = stop
    text = "".join(kept) + answer[start:end]
    if "*" in text or "_" in text:
        text = _EMPHASIS.sub(lambda match: match[1] or match[3] or "", text)
    text = " ".join(text.split())
    lead_in = _LEAD_IN.match(text)
    return text[lead_in.end() :] if lead_in else text
