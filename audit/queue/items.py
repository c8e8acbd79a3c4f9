"""What the queue is asked, and what it hands out."""

from enum import StrEnum
from typing import Literal, NamedTuple

Mode = Literal["impact", "pool", "changed"]


class Scope(NamedTuple):
    runs: tuple[str, ...] = ()  # empty: all
    mode: Mode = "impact"
    query_type: str | None = None
    depth: int | None = None  # of the pool; else the dataset's k


class Kind(StrEnum):
    MAY_CLEAR = "may_clear"
    DOUBTFUL_GOLD = "doubtful_gold"
    STALE = "stale"
    NEAR_DUPLICATE = "near_duplicate"
    UNLABELLED = "unlabelled"
    POOL = "pool"
    CHANGED = "changed"


class Item(NamedTuple):
    query_no: int
    chunk_no: int
    kind: Kind
    reason: str
    clears: tuple[str, ...]  # the runs whose miss it would clear
    chance: float  # of being relevant


class Terms(NamedTuple):
    """A scope, made definite for one dataset."""

    mode: Mode
    runs: tuple[str, ...]  # all the dataset's: a run outside the scope is still evidence
    chosen: tuple[bool, ...]
    k: int
    depth: int
    min_grade: int
    has_golden_set: bool
    needs_text: bool  # leave out chunks that have none
    by_id: bool  # grades will name a chunk by its id, which means its latest text
