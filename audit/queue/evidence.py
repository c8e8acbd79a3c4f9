"""The signals of one query's pairs.

A graded pair gets the signals that it had just before it was graded, so the model learns from what it could have known.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from audit.metrics.arrays import Floats, Ints, Mask, weighted_sum
from audit.queue.signals import Signal, priors
from audit.queue.table import NEVER, Table
from audit.queue.wording import Bag, Wording
from audit.records import UNJUDGED

_CHUNKS_READ = 100
_HALVING_RANK = 4  # a run's vote for a chunk halves this many places below the top
_UNRANKED_VOTE = 0.05
_USUAL_VOTE = 0.5
_USUAL_SUPPORT = 0.4  # the share of an answer's words that speaks neither for a chunk nor against it
_DOUBT = -1.0  # in log odds: what the texts must say against a label
_WORDED = [*range(Signal.MATCH, Signal.ANSWER + 1)]


class Texts(NamedTuple):
    query: Bag
    reference: Bag  # with the required facts
    answers: Sequence[Bag]  # those that are no refusal
    refused: Sequence[Sequence[int]]  # for each refusal, the chunks of its context
    chunks: Mapping[int, Bag]


class Evidence(NamedTuple):
    signals: Floats
    doubted: Mask  # a relevant label that the texts speak against
    twins: Ints  # the other grade of a near-duplicate, or UNJUDGED


def worth_reading(table: Table) -> Ints:
    """The rows of one query whose text is compared: the relevant ones, then the highest ranked."""
    order = np.lexsort((-_votes(table).sum(axis=1), table.grades <= 0))
    return order[table.has_text[order]][:_CHUNKS_READ]


def evidence(table: Table, texts: Texts, min_grade: int) -> Evidence:
    count, runs = table.ranks.shape
    signals, twins = np.zeros((count, len(Signal) + runs)), np.full(count, UNJUDGED)
    votes, chunks = _votes(table), table.chunks
    consensus = votes.sum(axis=1) / max(runs, 1)
    label = np.where(table.originals == UNJUDGED, table.earlier, table.originals)
    signals[:, Signal.BASE] = 1
    signals[:, Signal.LABEL] = np.select([label >= min_grade, label != UNJUDGED], [1, -1])
    signals[:, Signal.CONSENSUS] = np.log(np.maximum(consensus, _UNRANKED_VOTE) / _USUAL_VOTE)
    signals[:, len(Signal) :] = votes - consensus[:, None]
    signals[:, Signal.ZEROS] = np.log1p(_graded_before(table, table.grades < min_grade))
    signals[:, Signal.FOUND] = np.log1p(_graded_before(table, table.grades >= min_grade))
    for context in texts.refused:
        signals[:, Signal.REFUSED] += np.isin(chunks, context) / (len(texts.refused) + len(texts.answers))
    rows = worth_reading(table)
    if len(rows):
        read = table.rows(rows)
        wording = Wording(texts.query, [texts.chunks[chunk] for chunk in chunks[rows].tolist()])
        found = _support(wording, texts) | _likeness(wording, read, consensus[rows], min_grade)
        for signal, values in found.items():
            signals[rows, signal] = values
        twins[rows] = _twins(wording, read)
    return Evidence(signals, _doubted(signals), twins)


def _votes(table: Table) -> Floats:
    votes: Floats = np.maximum(_HALVING_RANK / (_HALVING_RANK + table.ranks), _UNRANKED_VOTE)
    return votes


def _moments(table: Table) -> Ints:
    """When each pair was graded; for the rest, after everything."""
    return np.where(table.graded_at == NEVER, np.iinfo(np.int64).max, table.graded_at)


def _graded_before(table: Table, among: Mask) -> Ints:
    return np.sort(table.graded_at[among & (table.graded_at != NEVER)]).searchsorted(_moments(table))


def _support(wording: Wording, texts: Texts) -> dict[Signal, Floats]:
    match = wording.coverage(texts.query)
    found = {Signal.MATCH: match - match.mean()}
    if expected := texts.reference - texts.query:
        support = wording.coverage(expected)
        # Where no chunk has the reference's words, it may be a paraphrase, and their absence says less.
        best = float(support.max())
        found[Signal.REFERENCE] = support - _USUAL_SUPPORT * best
        found[Signal.OUTDONE] = (best - support) * best
    if said := [answer - texts.query for answer in texts.answers if answer - texts.query]:
        # An answer that departs from the reference may be quoting the wrong chunk faithfully.
        trusted = [wording.coverage(words) * (wording.agreement(words, expected) if expected else 1) for words in said]
        found[Signal.ANSWER] = np.max(trusted, axis=0) - _USUAL_SUPPORT
    return found


def _likeness(wording: Wording, table: Table, consensus: Floats, min_grade: int) -> dict[Signal, Floats]:
    """Each against how alike these chunks are in general."""
    cosines, others = wording.likeness(), ~np.eye(len(consensus), dtype=bool)
    if not others.any():
        return {}
    cosines -= cosines[others].mean()
    known = np.where(table.graded_at < _moments(table)[:, None], table.grades, table.originals)
    groups = {
        Signal.TYPICAL: others * consensus,
        Signal.LIKE_RELEVANT: others & (known >= min_grade),
        Signal.LIKE_IRRELEVANT: others & (known < min_grade) & (known != UNJUDGED),
    }
    return {name: (cosines * of).sum(axis=1) / np.maximum(of.sum(axis=1), 1e-9) for name, of in groups.items()}


def _twins(wording: Wording, table: Table) -> Ints:
    twins, labelled = np.full(len(table.pairs), UNJUDGED), table.grades != UNJUDGED
    for row in (labelled & (table.graded_at == NEVER)).nonzero()[0].tolist():
        if found := wording.near_duplicates(row, labelled & (table.grades != table.grades[row])):
            twins[row] = max(table.grades[found].tolist(), key=lambda grade: abs(grade - table.grades[row]))
    return twins


def _doubted(signals: Floats) -> Mask:
    """By the prior, so that a label is doubted or not whatever happens on other queries. Low rank is no ground."""
    doubted: Mask = weighted_sum(signals[:, _WORDED], priors(0)[0][_WORDED]) < _DOUBT
    return doubted
