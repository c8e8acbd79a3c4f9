"""The blind sample: which pairs to grade, and the pass rate that their grades imply. Nothing of it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from audit.metrics import retrieval
from audit.metrics.arrays import CHUNK_BITS, SHIFT, Labels, Mask, Rankings, pack
from audit.metrics.judging import IndexedRun, judge
from audit.metrics.scorecard import Rules, Scorecard
from audit.records import Status
from audit.stats import drawing, pass_rate
from audit.stats.pass_rate import Finding
from audit.workflows.database import Dataset
from audit.workflows.live import Live, live
from audit.workflows.states import Which, read_states
from db import chunks, judgments, queries

LABELLED = "the queries that the golden set labels"
EVERY = "all queries, since the golden set labels none"


@dataclass(frozen=True)
class Estimate:
    run: str
    k: int
    rate: float | None
    low: float | None
    high: float | None
    undefined: str | None  # why those three are null
    graded: int  # members known to be a pass or a miss
    open: int  # members begun but not settled, or with no text to read
    drawn: int
    population: int
    population_is: str
    hit_rate: float | None  # under the current labels, on those of the same queries that have a label


class _Member(NamedTuple):
    needed: list[int]  # a miss is known once all of these are graded
    readable: list[int]


class _Sample:
    """One run's sample, and what the blind grades say of each member."""

    def __init__(self, now: Live, run: str) -> None:
        original, k = _card(now, run, "original"), now.tx.settings.k
        self.settings, self.revision = now.tx.settings, 0
        self.has_gold = bool(original.counted.any())
        in_play = (now.statuses("original") == Status.OK) & ~original.run.unrecorded
        self.frame: Mask = original.counted if self.has_gold else in_play
        unknown, hits = self.frame & (original.run.lengths > 0), original[f"hit_rate@{k}"] > 0
        self.strata = drawing.draw(
            _lots(now).draw.argsort(kind="stable"), unknown & hits, unknown & ~hits, self.settings.sample_size
        )
        self._tops = {q: original.run.chunks(q)[:k].tolist() for each in self.strata for q in each.members.tolist()}
        self.members = _members(now, self._tops)
        self.findings = {q: Finding.WAITING if m.readable else Finding.UNREADABLE for q, m in self.members.items()}
        self.grades: dict[int, dict[int, int]] = {query: {} for query in self.members}

    def catch_up(self, now: Live) -> None:
        tx = now.tx
        if tx.revision == self.revision:
            return
        touched = judgments.queries_touched(tx.connection, tx.id, self.revision) & self.members.keys()
        blind = {query: state.blind_pairs() for query, state in read_states(tx, touched).items()}
        for query, pairs in blind.items():
            self.grades[query] = {chunk: grade for chunk, pair in pairs.items() if (grade := pair.grade) is not None}
        for (query, pairs), hit in zip(blind.items(), self._hits(now, list(blind)), strict=True):
            needed, readable = self.members[query]
            if now.statuses("current")[query] != Status.OK:
                self.findings[query] = Finding.DROPPED
            elif hit or self.grades[query].keys() >= set(needed):
                self.findings[query] = Finding.PASS if hit else Finding.MISS
            elif pairs.keys() & needed:
                self.findings[query] = Finding.BEGUN
            else:
                self.findings[query] = Finding.WAITING if readable else Finding.UNREADABLE
        self.revision = tx.revision

    def _hits(self, now: Live, members: Sequence[int]) -> Mask:
        """On blind grades alone."""
        if not members:
            return np.zeros(0, bool)
        rankings = Rankings.of(len(members), {place: pack(self._tops[q]) for place, q in enumerate(members)})
        labels = Labels.of((place, *label) for place, q in enumerate(members) for label in self.grades[q].items())
        ks = (self.settings.k,)
        values = retrieval.score(judge(IndexedRun(rankings, now.units), labels), ks, self.settings.min_grade)
        hits: Mask = values[retrieval.names(ks).index(f"hit_rate@{ks[0]}")] > 0
        return hits


def drawn(now: Live, runs: Sequence[str]) -> dict[int, list[int]]:
    """The chunks to grade for each query in those runs' samples, graded or not, all in a random order."""
    wanted: dict[int, set[int]] = {}
    for sample in (_sample(now, run) for run in runs):
        for query, member in sample.members.items():
            if member.readable and sample.findings[query] != Finding.DROPPED:
                wanted.setdefault(query, set()).update(member.readable)
    seed = now.tx.settings.sample_seed
    return {q: _shuffled(seed, q, list(wanted[q])) for q in sorted(wanted, key=_lots(now).turn.__getitem__)}


def left(now: Live, runs: Sequence[str]) -> dict[int, list[int]]:
    """Of what is `drawn`, the chunks that have no blind grade."""
    done = {query: grades for run in runs for query, grades in _sample(now, run).grades.items()}
    ungraded = {query: [no for no in numbers if no not in done[query]] for query, numbers in drawn(now, runs).items()}
    return {query: numbers for query, numbers in ungraded.items() if numbers}


def estimate(now: Live, run: str) -> Estimate:
    """Of the run's true hit rate at the dataset's k."""
    sample, current, k = _sample(now, run), _card(now, run, "current"), now.tx.settings.k
    among = sample.frame & (current.counted if sample.has_gold else now.statuses("current") == Status.OK)
    found = [finding for finding in sample.findings.values() if finding != Finding.DROPPED]
    graded = sum(finding in pass_rate.SETTLED for finding in found)
    interval = pass_rate.estimate(sample.strata, sample.findings, _lots(now).turn, among)
    rate, low, high = interval or (None, None, None)
    return Estimate(
        run,
        k,
        rate,
        low,
        high,
        None if interval else _why_not(among, found, graded),
        graded,
        len(found) - graded - found.count(Finding.WAITING),
        len(found),
        int(among.sum()),
        LABELLED if sample.has_gold else EVERY,
        current.means(among & current.counted)[f"hit_rate@{k}"],
    )


def estimates(dataset: Dataset, run: str | None = None) -> list[Estimate]:
    """For one run, or for all."""
    with live(dataset) as now:
        return [estimate(now, name) for name in _named(now, run)]


def pairs_left(now: Live, run: str | None) -> list[tuple[int, int]]:
    """Query and chunk numbers, for one run or for all."""
    return [(query, no) for query, numbers in left(now, _named(now, run)).items() for no in numbers]


def left_to_grade(dataset: Dataset, run: str | None = None) -> list[dict[str, str | None]]:
    """The sample's pairs that have no blind grade, with nothing that tells of rank, run or label."""
    with live(dataset) as now:
        tx = now.tx
        pairs = pairs_left(now, run)
        asked = {row.query_no: row for row in queries.read(tx.connection, tx.id, {query for query, _ in pairs})}
        read = {row.chunk_no: row for row in chunks.read(tx.connection, tx.id, "chunk_no", {no for _, no in pairs})}
    return [
        {"query_id": asked[q].query_id, "query": asked[q].text, "chunk_id": read[no].chunk_id, "text": read[no].text}
        for q, no in pairs
    ]


def _why_not(among: Mask, found: Sequence[Finding], graded: int) -> str:
    if not among.any():
        return "No query has a recorded ranking and a place in the means."
    if found.count(Finding.UNREADABLE) == len(found):
        return "The sample's chunks have no text to grade. Import a corpus that has it."
    if graded < (enough := min(pass_rate.ENOUGH, len(found))):
        return f"An estimate needs {enough} of the sample's queries graded blind, and has {graded}."
    return "Too little of the sample has been graded blind to speak for both passes and failures."


def _named(now: Live, run: str | None) -> list[str]:
    return list(now.runs) if run is None and now.runs else [now.run_name(run)]


def _sample(now: Live, run: str) -> _Sample:
    sample: _Sample | None = now.memo.get(("sample", run))
    if sample is None or sample.settings != now.tx.settings:
        sample = now.memo["sample", run] = _Sample(now, now.run_name(run))
    sample.catch_up(now)
    return sample


def _card(now: Live, run: str, which: Which) -> Scorecard:
    return now.scorecard(run, which, Rules((now.tx.settings.k,), now.tx.settings.min_grade))


def _lots(now: Live) -> drawing.Lots:
    seed = now.tx.settings.sample_seed
    return now.remembered(("lots", seed), lambda: drawing.lots(seed, now.query_ids))


def _shuffled(seed: int, query: int, numbers: list[int]) -> list[int]:
    """Chunks are numbered as they were imported, which follows their ranks."""
    return [numbers[place] for place in drawing.lots(seed, ((query, no) for no in numbers)).turn.argsort()]


def _members(now: Live, tops: dict[int, list[int]]) -> dict[int, _Member]:
    siblings = {query: _labelled_siblings(now, query, top) for query, top in tops.items()}
    named = {number for numbers in (*tops.values(), *siblings.values()) for number in numbers}
    has_text = {row.chunk_no for row in chunks.digests(now.tx.connection, now.tx.id, named) if row.digest}
    needed = {query: {*top, *has_text.intersection(siblings[query])} for query, top in tops.items()}
    return {query: _Member(list(numbers), list(numbers & has_text)) for query, numbers in needed.items()}


def _labelled_siblings(now: Live, query: int, top: list[int]) -> list[int]:
    """Scored by parent, a hit can rest on a chunk that was not retrieved, so that chunk is graded again too."""
    if now.tx.settings.score_by != "parent":
        return []
    pairs = now.labels("original").pairs
    labelled = pairs[slice(*pairs.searchsorted([query << SHIFT, query + 1 << SHIFT]))] & CHUNK_BITS
    siblings: list[int] = labelled[np.isin(now.parents.merge(labelled), now.parents.merge(np.array(top)))].tolist()
    return siblings
