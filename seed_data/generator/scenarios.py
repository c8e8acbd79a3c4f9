"""What is planted: how many queries have which kind of gold, and what each run does with them."""

from dataclasses import dataclass
from enum import Enum, auto

from .model import Reply


class Gold(Enum):
    """What the golden set names."""

    RIGHT = auto()
    INCOMPLETE = auto()  # the main source alone, though another chunk also answers
    WRONG_YEAR = auto()
    NEIGHBOUR = auto()


class Found(Enum):
    """What a run retrieves."""

    GOLD = auto()  # right gold, in the context
    UNLABELLED = auto()  # a source that the golden set lacks, in the context, and no gold there
    BELOW = auto()  # gold at ranks 6 to 10, and nothing relevant above it
    NOTHING = auto()  # no source at any rank, and nothing relevant in the context
    PARTIAL = auto()  # a grade 1 chunk in the context, and no source
    FALSE_GOLD = auto()  # wrong gold in the context, and nothing relevant there: a false pass


@dataclass(frozen=True)
class Attempt:
    found: Found
    reply: Reply


@dataclass(frozen=True)
class Scenario:
    count: int
    baseline: Attempt
    reranked: Attempt
    gold: Gold = Gold.RIGHT


def _hit(reply: Reply) -> Attempt:
    return Attempt(Found.GOLD, reply)


PASS = _hit(Reply.CORRECT)
UNCREDITED = Attempt(Found.UNLABELLED, Reply.CORRECT)
RANKED_LOW = Attempt(Found.BELOW, Reply.REFUSAL)
NOT_FOUND = Attempt(Found.NOTHING, Reply.REFUSAL)

SCENARIOS = [
    # 84 baseline misses through wrong gold. The reranked run turns 12 of them into false passes.
    Scenario(7, UNCREDITED, Attempt(Found.FALSE_GOLD, Reply.WRONG_YEAR), Gold.WRONG_YEAR),
    Scenario(17, UNCREDITED, UNCREDITED, Gold.WRONG_YEAR),
    Scenario(5, UNCREDITED, Attempt(Found.FALSE_GOLD, Reply.REFUSAL), Gold.NEIGHBOUR),
    Scenario(21, UNCREDITED, UNCREDITED, Gold.NEIGHBOUR),
    Scenario(12, UNCREDITED, PASS, Gold.INCOMPLETE),
    Scenario(22, UNCREDITED, UNCREDITED, Gold.INCOMPLETE),
    # 105 real gaps, refused.
    Scenario(39, RANKED_LOW, PASS),
    Scenario(3, RANKED_LOW, _hit(Reply.REFUSAL)),
    Scenario(2, RANKED_LOW, _hit(Reply.WRONG_COLUMN)),
    Scenario(14, RANKED_LOW, RANKED_LOW),
    Scenario(7, NOT_FOUND, PASS),
    Scenario(6, NOT_FOUND, Attempt(Found.PARTIAL, Reply.REFUSAL)),
    Scenario(9, NOT_FOUND, RANKED_LOW),
    Scenario(25, NOT_FOUND, NOT_FOUND),
    # 17 real misses, answered wrongly.
    Scenario(4, Attempt(Found.BELOW, Reply.WRONG_YEAR), PASS),
    Scenario(3, Attempt(Found.BELOW, Reply.WRONG_YEAR), _hit(Reply.WRONG_YEAR)),
    Scenario(3, Attempt(Found.NOTHING, Reply.WRONG_YEAR), Attempt(Found.NOTHING, Reply.WRONG_YEAR)),
    Scenario(2, Attempt(Found.BELOW, Reply.WRONG_PRODUCT), PASS),
    Scenario(2, Attempt(Found.NOTHING, Reply.WRONG_PRODUCT), Attempt(Found.NOTHING, Reply.WRONG_PRODUCT)),
    Scenario(3, Attempt(Found.NOTHING, Reply.INVENTED), NOT_FOUND),
    # 342 hits.
    Scenario(3, _hit(Reply.LOST_SIGN), _hit(Reply.LOST_SIGN)),
    Scenario(2, _hit(Reply.LOST_SIGN), PASS),
    Scenario(2, _hit(Reply.WRONG_COLUMN), _hit(Reply.WRONG_COLUMN)),
    Scenario(4, _hit(Reply.WRONG_COLUMN), PASS),
    Scenario(4, _hit(Reply.WRONG_NUMBER), PASS),
    Scenario(5, _hit(Reply.EMBELLISHED), PASS),
    Scenario(4, _hit(Reply.REFUSAL), _hit(Reply.REFUSAL)),
    Scenario(8, _hit(Reply.REFUSAL), PASS),
    Scenario(14, _hit(Reply.HEDGE), _hit(Reply.HEDGE)),
    Scenario(10, _hit(Reply.HEDGE), PASS),
    Scenario(3, PASS, _hit(Reply.WRONG_NUMBER)),
    Scenario(5, PASS, _hit(Reply.EMBELLISHED)),
    Scenario(6, PASS, _hit(Reply.HEDGE)),
    Scenario(16, PASS, RANKED_LOW),
    Scenario(256, PASS, PASS),
]

QUERY_COUNT = sum(scenario.count for scenario in SCENARIOS)

# How many correct refusals, and how many hedges, each run's imported faithfulness score wrongly fails.
MISJUDGED = {"baseline": (67, 10), "reranked": (52, 8)}
