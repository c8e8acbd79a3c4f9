"""Why a pair belongs in the queue, and how many conclusions hang on its grade."""

from typing import NamedTuple

import numpy as np

from audit.metrics.arrays import Floats, Ints, Mask
from audit.queue.items import Kind, Terms
from audit.queue.table import NEVER, UNRANKED, Table
from audit.records import UNJUDGED

KINDS = tuple(Kind)
NOT_QUEUED = -1
# In failing tests. A grade that flips no test still moves a score, or adds a query to the means.
_MINOR = 0.05
_AMISS = 0.5  # a label that is known to need a look


class Stakes(NamedTuple):
    kinds: Ints  # places in KINDS, or NOT_QUEUED
    clears: Mask  # a column for each run
    decides: Floats  # for each run, what is gained if the pair is relevant, until another has given the run a hit
    if_wrong: Floats  # what is gained if the pair's label is wrong
    anyway: Floats

    @property
    def queued(self) -> Mask:
        mask: Mask = self.kinds != NOT_QUEUED
        return mask

    def of_kind(self, kind: Kind) -> Mask:
        mask: Mask = self.kinds == KINDS.index(kind)
        return mask

    @property
    def checks(self) -> Mask:
        """Labels that need a second look, if only because of what their being wrong would hide."""
        mask: Mask = self.queued & ((self.anyway >= _AMISS) | self.of_kind(Kind.DOUBTFUL_GOLD))
        return mask

    def worth(self, chances: Floats) -> Floats:
        worth: Floats = chances * self.decides.sum(axis=1) + (1 - chances) * self.if_wrong + self.anyway
        return worth * self.queued


def offerable(table: Table, terms: Terms) -> Mask:
    """No person has had a word on it. A pair that came back after a grade would keep the queue from draining."""
    mask: Mask = (table.graded_at == NEVER) & ~table.unsure & (table.has_text | (not terms.needs_text))
    return mask & ~table.superseded if terms.by_id else mask


def resting(table: Table, terms: Terms) -> Mask:
    """For each run, whether its pass rests on this pair's grade alone."""
    passes: Mask = (table.ranks < terms.k) & (table.hits == 1) & np.array(terms.chosen, bool)
    return passes & (table.grades >= terms.min_grade)[:, None]


def stakes(table: Table, terms: Terms, doubted: Mask, twins: Ints) -> Stakes:
    """`doubted` and `twins` come from the text: see `Evidence`."""
    chosen, free = np.array(terms.chosen, bool), offerable(table, terms)
    unjudged, top = free & table.unjudged, (table.ranks < terms.k) & chosen
    lacking = top & (table.hits == 0) & unjudged[:, None]
    clears, nothing = lacking & table.labelled[:, None], np.zeros(len(free))
    if terms.mode == "pool":
        pooled = unjudged & ((table.ranks < terms.depth) & chosen).any(axis=1)
        return Stakes(_first({Kind.POOL: pooled}), clears, lacking * 0.0, nothing, nothing + _MINOR)
    if terms.mode == "changed":
        changed = unjudged & (top.sum(axis=1) == 1)
        by_rank = _MINOR**2 / (1 + np.where(top, table.ranks, 0).sum(axis=1))
        return Stakes(_first({Kind.CHANGED: changed}), clears, lacking * 1.0, nothing, by_rank)

    stale = unjudged & (table.earlier != UNJUDGED) & ((table.ranks < UNRANKED) & chosen).any(axis=1)
    passes = resting(table, terms).sum(axis=1) * free
    twinned = free & (twins != UNJUDGED)
    at_odds = twinned & ((twins >= terms.min_grade) != (table.grades >= terms.min_grade))
    kinds = _first(
        {
            Kind.STALE: stale,
            Kind.MAY_CLEAR: clears.any(axis=1),
            Kind.UNLABELLED: lacking.any(axis=1),
            Kind.DOUBTFUL_GOLD: doubted & (passes > 0) & ~at_odds,
            Kind.NEAR_DUPLICATE: twinned,
        }
    )
    decides = lacking * np.where(table.labelled | (not terms.has_golden_set), 1.0, _MINOR)[:, None]
    return Stakes(kinds, clears, decides, passes * 1.0, np.select([stale | at_odds, twinned], [_AMISS, _MINOR]))


def _first(fits: dict[Kind, Mask]) -> Ints:
    return np.select(list(fits.values()), [KINDS.index(kind) for kind in fits], NOT_QUEUED)
