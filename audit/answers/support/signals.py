"""What one comparison of a claim with its context found."""

from enum import StrEnum, auto
from typing import NamedTuple

from audit.answers.support.units import Unit


class Cue(StrEnum):
    NEW_SHARE = auto()  # the share of the claim's key words that the context lacks
    SCATTER = auto()  # the share that its nearest unit lacks
    NEW_NAME = auto()
    NEW_FIGURE = auto()
    MISPLACED = auto()  # a figure or name that the context says of something else
    NEGATION = auto()
    FIELD = auto()  # at odds with a yes, no or null field
    ANSWER_NOVELTY = auto()  # the share of new words in the whole answer
    PROMINENCE = auto()  # 1 / the answer's claims: a long answer has harmless linking sentences
    ABOUT_SOURCE = auto()  # it describes the passages, in words that they would not use of themselves
    RECORD = auto()  # log(1 + new words) where the context is fields, which cannot be retold without some


class Signal(NamedTuple):
    cue: Cue
    strength: float
    reason: str = ""
    unit: Unit | None = None
    contradicts: bool = False
    decisive: bool = False  # enough by itself to flag the claim
