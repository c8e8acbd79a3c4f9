"""The lists of the Grade page that the server deals out a few queries at a time: the queues and the blind sample."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from audit.workflows.grading import sample
from audit.workflows.live import Live
from audit.workflows.queueing import queue

_MODES: dict[str, Literal["impact", "pool", "changed"]] = {"queue": "impact", "pool": "pool", "changed": "changed"}


class Filter(BaseModel, frozen=True):
    run: str | None = None  # None pools all runs
    versus: str | None = None  # the other run, for what changed between the two
    show: Literal["queue", "pool", "changed", "sample", "all", "failures", "unjudged", "review"] = "all"
    query_type: str | None = None
    depth: int = Field(10, ge=1, le=1000)

    @property
    def blind(self) -> bool:
        return self.show == "sample"

    @property
    def dealt(self) -> bool:
        return self.blind or self.show in _MODES

    def runs(self, now: Live) -> list[str]:
        if self.run is None:
            return list(now.runs)
        return [now.run_name(name) for name in (self.run, self.versus if self.show == "changed" else None) if name]

    def scope(self, now: Live) -> queue.Scope:
        depth = self.depth if self.show == "pool" else None
        return queue.Scope(tuple(self.runs(now)), _MODES[self.show], self.query_type, depth)


Hand = dict[int, dict[str, Any]]  # a query's chunks in the order to grade them, each with what its card says of why


class Deal(NamedTuple):
    hands: dict[int, Hand]
    left: int  # queries that have work and were not skipped, these included


def deal(now: Live, chosen: Filter, count: int, skip: Collection[int]) -> Deal:
    if not now.runs:
        return Deal({}, 0)
    if chosen.blind:
        left = [number for number in sample.left(now, chosen.runs(now)) if number not in skip]
        return Deal(hands(now, chosen, left[:count]), len(left))
    waiting = queue.waiting(now, chosen.scope(now)).copy()
    waiting[[number for number in skip if number < len(waiting)]] = False
    dealt = _hands(queue.next_queries(now, chosen.scope(now), count, skip))
    return Deal(dealt, max(int(np.count_nonzero(waiting)), len(dealt)))


def hands(now: Live, chosen: Filter, numbers: list[int]) -> dict[int, Hand]:
    """Of those of these queries that the list has."""
    if not now.runs:
        return {}
    if chosen.blind:
        drawn = sample.drawn(now, chosen.runs(now))
        return {number: {chunk_no: {} for chunk_no in drawn[number]} for number in numbers if number in drawn}
    return _hands(queue.next_queries(now, chosen.scope(now), len(numbers), only=numbers))


def _hands(queries: list[list[queue.Item]]) -> dict[int, Hand]:
    return {
        items[0].query_no: {
            item.chunk_no: {"kind": item.kind, "reason": item.reason, "clears": item.clears} for item in items
        }
        for items in queries
    }


def lacks_text(now: Live, chosen: Filter) -> bool:
    """Whether the list, which has nothing to deal, would have something if every chunk had a text."""
    if not (now.runs and len(now.textless)):
        return False
    if chosen.blind:
        return any(sample.estimate(now, run).open for run in chosen.runs(now))
    return bool(queue.waiting(now, chosen.scope(now), needs_text=False).any())
