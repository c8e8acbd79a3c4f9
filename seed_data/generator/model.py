"""Chunks and questions. A question asks for one fact, and a chunk knows which facts it gives, so grades are derived."""

from dataclasses import dataclass, field
from enum import Enum, auto

CONTEXT_SIZE = 5
DEPTH = 10


@dataclass(frozen=True)
class Passage:
    section: str
    text: str
    states: tuple[str, ...] = ()
    """Facts given in full: grade 2."""
    touches: tuple[str, ...] = ()
    """Facts discussed but not given: grade 1."""
    blurs: tuple[str, ...] = ()
    """Facts for which careful readers could disagree on the grade. Such pairs are kept out of the demo."""


@dataclass(frozen=True)
class Document:
    id: str
    title: str
    owner: str
    domain: str
    passages: list[Passage]


@dataclass(frozen=True, eq=False)
class Chunk:
    document: Document = field(repr=False)
    position: int

    @property
    def id(self) -> str:
        return f"{self.document.id}#{self.position + 1:02}"

    @property
    def passage(self) -> Passage:
        return self.document.passages[self.position]

    def grade(self, fact: str) -> int | None:
        """The true grade for a question that asks for `fact`, or None if it is arguable."""
        passage = self.passage
        if fact in passage.states:
            return 2
        if fact in passage.touches:
            return 1
        return None if fact in passage.blurs else 0


class Reply(Enum):
    """What a run does with its context."""

    CORRECT = auto()
    HEDGE = auto()
    REFUSAL = auto()
    WRONG_YEAR = auto()
    WRONG_PRODUCT = auto()
    LOST_SIGN = auto()
    WRONG_COLUMN = auto()
    WRONG_NUMBER = auto()
    EMBELLISHED = auto()
    INVENTED = auto()


@dataclass(frozen=True)
class Claim:
    text: str
    verdict: str = "supported"


@dataclass(frozen=True)
class Mistake:
    claims: list[Claim]
    quotes: str | None = None
    """The fact that a grounded but wrong answer gives in place of the right one."""


@dataclass(frozen=True, eq=False)
class Question:
    text: str
    type: str
    owner: str
    domain: str
    topic: str
    fact: str
    subject: str
    """A noun phrase for what is asked, as a refusal would put it."""
    required_facts: list[str]
    expected_elements: list[str]
    answers: list[list[str]]
    """Wordings of the right answer, each a list of sentences that every grade 2 chunk supports."""
    mistakes: dict[Reply, Mistake] = field(default_factory=dict)
    other_year: str | None = None
    """The same fact for another year, whose main source does not also give this one."""


def supported(sentences: list[str]) -> list[Claim]:
    return [Claim(sentence) for sentence in sentences]
