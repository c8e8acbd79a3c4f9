"""What a person can say about an answer."""

import json
from enum import StrEnum
from typing import NamedTuple

from audit.errors import RegradeError, quoted

YES, NO = "yes", "no"
SEVERITIES = ("severe", "moderate", "minor")


class Question(StrEnum):
    REFUSAL = "refusal"
    HALLUCINATION = "hallucination"
    HOLDS_ANSWER = "context_holds_answer"
    WRONG = "wrong"
    SEVERITY = "severity"
    SPAN = "span"  # its target is a `Span`
    FACT = "fact"  # its target is the fact's text
    NOTE = "answer_note"


# Worst for the system first, so that the lower median of people who differ never flatters it.
CHOICES: dict[str, tuple[str, ...]] = {
    Question.REFUSAL: (YES, NO),
    Question.HALLUCINATION: (YES, NO),
    Question.HOLDS_ANSWER: (YES, NO),
    Question.WRONG: (YES, NO),
    Question.SEVERITY: SEVERITIES,
    Question.SPAN: ("contradicted", "unsupported", "supported"),
    Question.FACT: (NO, YES),
}


class Span(NamedTuple):
    """Part of an answer, in code points, with the words themselves as a check on the offsets."""

    start: int
    end: int
    quote: str

    @property
    def target(self) -> str:
        return json.dumps(self, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def of_target(cls, target: str) -> "Span":
        try:
            span = cls(*json.loads(target))
            if (
                list(map(type, span)) == [int, int, str]
                and span.start >= 0
                and 0 < len(span.quote) == span.end - span.start
            ):
                span.quote.encode()
                return span
        except (ValueError, TypeError, RecursionError):
            pass
        raise RegradeError(f"{quoted(target)} is not a span.", "Give its start, its end and the text between them.")
