"""The pieces of a passage that can serve as evidence: a sentence, a table row or a field."""

import re
from dataclasses import dataclass

from audit.answers import sentences
from audit.answers.support.figures import NUMBER_STEMS, Figure, figures
from audit.answers.support.words import stems

DIGIT = re.compile(r"\d")


@dataclass(eq=False)
class Unit:
    passage: int
    start: int
    end: int
    text: str
    stems: list[str]

    def __post_init__(self) -> None:
        self.vocabulary = set(self.stems)

    def read_figures(self) -> list[Figure]:
        spelled = not NUMBER_STEMS.isdisjoint(self.vocabulary) or " one " in self.text or self.text.startswith("One ")
        return figures(self.text, spelled) if spelled or DIGIT.search(self.text) else []


def prose(passage: int, text: str, offset: int = 0) -> list[Unit]:
    return [
        Unit(passage, offset + start, offset + end, text[start:end], stems(text[start:end]))
        for start, end in sentences.split(text)
    ]
