"""Each test's category, for all queries at once. This is the only place that decides it."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from audit.answers.outcome import OUTCOMES, Outcome
from audit.metrics.arrays import Ints, Mask
from audit.metrics.scorecard import Scorecard
from audit.records import Status
from audit.taxonomy.categories import MEASURES, Category, Reason

Codes = NDArray[np.int8]


class Answers(NamedTuple):
    answered: Mask
    outcome: Codes  # its place in OUTCOMES
    wrong: Mask
    reviewed: Mask  # a person's verdict bears out the outcome, or that it is wrong


@dataclass(frozen=True)
class Facts:
    dropped: Mask
    unanswerable: Mask
    present: Mask
    unrecorded: Mask
    labelled: Mask
    relevant_known: Mask
    hit: Mask  # the top k has a relevant chunk, of every evidence group if there are some
    relevant_in_top: Ints
    partly_relevant_in_top: Mask
    top_labelled: Mask
    first_rank: Ints  # of a relevant chunk, or that completes the groups, from 1; 0 where the ranking has none
    relevant_in_context: Mask
    by_parent: bool
    answered: Mask
    outcome: Codes
    wrong: Mask
    reviewed: Mask

    @classmethod
    def of(cls, card: Scorecard, k: int, in_context: Mask, statuses: NDArray[Any], answers: Answers) -> Self:
        rank = card.enough_at()
        return cls(
            statuses == Status.BAD,
            statuses == Status.UNANSWERABLE,
            card.run.present,
            card.run.unrecorded,
            card.totals.sum(axis=0) > 0,
            card.totals[card.rules.min_grade + 1 :].sum(axis=0) > 0,
            (rank > 0) & (rank <= k),
            (card[f"precision@{k}"] * k).round().astype(np.int64),
            card[f"ndcg@{k}"] > 0,
            (card[f"judged@{k}"] > 1 - 1e-9) | (card.run.lengths == 0),
            rank,
            in_context,
            card.units.by_parent,
            *answers,
        )

    def ended(self, outcome: Outcome) -> Mask:
        ended: Mask = self.answered & (self.outcome == OUTCOMES.index(outcome))
        return ended


@dataclass(frozen=True)
class Tests:
    category: Codes
    reason: Codes  # of a retrieval gap
    shortfall: Codes  # how retrieval fell short, as a reason, for every miss too
    confirmed: Mask
    hit: Mask
    miss: Mask
    answer_checked: Mask
    answer_passes: Mask
    tested: Mask  # neither excluded nor unlabelled
    passes: Mask

    @property
    def fails(self) -> Mask:
        return self.tested & ~self.passes

    def measures(self) -> dict[str, tuple[Mask, Mask]]:
        """For each pass rate, the queries that pass and those that count."""
        pairs = (self.hit, self.hit | self.miss), (self.answer_passes, self.answer_checked), (self.passes, self.tested)
        return dict(zip(MEASURES, pairs, strict=True))


def classify(facts: Facts, missed_originally: Mask) -> Tests:
    f = facts
    excluded = f.dropped | (f.unanswerable & ~f.answered) | f.unrecorded
    scored = f.labelled & ~excluded & ~f.unanswerable
    hit, miss = scored & f.hit, scored & ~f.hit
    sound = f.ended(Outcome.GROUNDED) & ~f.wrong
    hallucinated, rightly_refused = f.ended(Outcome.HALLUCINATION), f.ended(Outcome.CORRECT_REFUSAL)
    unchecked = ~f.answered | f.ended(Outcome.UNCHECKED)

    # The first row that fits decides. Beside each category stands what it takes to confirm it.
    rows: list[tuple[Mask | bool, Category, Mask | bool]] = [
        (excluded, Category.EXCLUDED, True),
        (~f.labelled & ~f.unanswerable, Category.UNLABELLED, False),
        (miss & ~f.top_labelled & ~f.relevant_in_context & sound, Category.GROUND_TRUTH_WRONG, False),
        (miss & (hallucinated | f.wrong), Category.TRUE_FAILURE, f.top_labelled & f.reviewed),
        (miss, Category.RETRIEVAL_GAP, f.top_labelled),
        (hit & rightly_refused, Category.RETRIEVAL_GAP, f.reviewed),
        (hallucinated, Category.HALLUCINATION, f.reviewed),
        (f.ended(Outcome.INCORRECT_REFUSAL), Category.INCORRECT_REFUSAL, f.reviewed),
        (f.wrong, Category.WRONG_ANSWER, f.reviewed),
        (missed_originally, Category.GROUND_TRUTH_WRONG, True),
        (np.ones_like(hit), Category.PASS, ~f.answered | f.reviewed),
    ]
    fits = [row[0] for row in rows]
    category = np.select(fits, [np.int8(row[1]) for row in rows])
    confirmed = np.select(fits, [row[2] for row in rows], False)
    gap = category == Category.RETRIEVAL_GAP
    shortfall = np.where(gap | miss, _shortfall(f, hit), np.int8(Reason.NONE))
    return Tests(
        category,
        np.where(~f.top_labelled & ~f.answered, np.int8(Reason.NOT_YET_CHECKED), shortfall) * gap,
        shortfall,
        confirmed,
        hit,
        miss,
        ~f.dropped & (~unchecked | f.wrong),
        ~f.dropped & (sound | rightly_refused),
        category < Category.UNLABELLED,
        (category == Category.PASS) | ((category == Category.GROUND_TRUTH_WRONG) & confirmed),
    )


def _shortfall(f: Facts, hit: Mask) -> Codes:
    rows = [
        (hit & (~f.relevant_in_context | f.by_parent), Reason.CUT_FROM_CONTEXT),
        (hit, Reason.ONLY_PARTLY_RELEVANT),
        (~f.present, Reason.MISSING_FROM_RUN),
        (f.first_rank > 0, Reason.RANKED_BELOW_K),
        (f.relevant_known, Reason.NEVER_RETRIEVED),
        (f.partly_relevant_in_top, Reason.ONLY_PARTLY_RELEVANT),
    ]
    otherwise = np.int8(Reason.NO_RELEVANT_CHUNK_KNOWN)
    return np.select([fits for fits, _ in rows], [np.int8(reason) for _, reason in rows], otherwise)
