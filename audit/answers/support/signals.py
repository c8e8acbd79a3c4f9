"""What one comparison of a claim with its context found."""

from enum import StrEnum, auto
from typing import NamedTuple

from audit.answers.support.units import Unit


class Cue(StrEnum):
    NEW_WORDS = auto()  # log(1 + the claim's words that the context lacks)
    NEW_SHARE = auto()  # their share of its words
    NEW_PAIRS = auto()  # the share of its neighbouring words that are not neighbours in the context
    SCATTER = auto()  # log(1 + its words that the context has, but not in the two nearest units)
    NEW_NAME = auto()
    NEW_FIGURE = auto()
    MISPLACED = auto()  # a figure or name that the context says of something else
    NEGATION = auto()
    FIELD = auto()  # at odds with a yes, no or null field
    ANSWER_NOVELTY = auto()  # the share of new words in the whole answer
    ANSWER_LENGTH = auto()  # log(the answer's claims)
    RECORD = auto()  # NEW_WORDS again where the context is fields, which cannot be retold without new words


class Signal(NamedTuple):
    cue: Cue
    strength: float
    reason: str = ""
    unit: Unit | None = None
    contradicts: bool = False
    decisive: bool = False  # enough by itself to flag the claim
