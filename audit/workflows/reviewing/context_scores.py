"""The two context metrics that need no text: from the labels, and from the retriever's scores."""

import numpy as np

from audit import limits
from audit.metrics.arrays import Floats, unpack
from audit.metrics.scorecard import Rules, Scorecard
from audit.workflows.contexts import CONTEXT_COLUMNS, packed_context
from audit.workflows.live import Live
from audit.workflows.states import Which
from db import runs
from db.bulk import Row


def card(now: Live, run: str, which: Which, min_grade: int) -> Scorecard:
    """Scores each context whole, as if it were a ranking."""
    return now.scorecard(run, which, Rules((limits.CUTOFF,), min_grade), of_context=True)


def precision(now: Live, run: str, which: Which, min_grade: int) -> tuple[Floats, Floats]:
    """For each query, the relevant share of its context and the graded share. NaN where there is none to score."""
    scores = card(now, run, which, min_grade)
    scored = scores.counted & (scores.run.lengths > 0)
    relevant, graded = (scores[f"{name}@{limits.CUTOFF}"] for name in ("precision_returned", "judged"))
    return np.where(scored, relevant, np.nan), graded.copy()


def relevancy(now: Live, run: str) -> Floats:
    return now.remembered(("context_relevancy", run), lambda: _mean_scores(now, run))


def _mean_scores(now: Live, run: str) -> Floats:
    values = np.full(len(now.query_ids), np.nan)
    results = [row for row in runs.results(now.tx.connection, now.runs[run], "scores", *CONTEXT_COLUMNS) if row.scores]
    every_score = np.frombuffer(b"".join(row.scores for row in results), "<f8")
    if not ((every_score < 0) | (every_score > 1)).any():
        for row in results:
            values[row.query_no] = _mean_score(row)
    return values


def _mean_score(result: Row) -> float:
    scores = np.frombuffer(result.scores, "<f8").tolist()
    if result.context is None:
        scores = scores[: result.context_size]
    else:
        by_chunk = dict(reversed(list(zip(unpack(result.ranking), scores, strict=True))))
        scores = [by_chunk.get(chunk_no, np.nan) for chunk_no in unpack(packed_context(result))]
    return float(sum(scores) / len(scores)) if scores else np.nan
