"""Reports on a run's answers: each one's verdict, the means, and how well the checks agree with people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from audit.answers import threshold
from audit.answers.meanings import MEANINGS
from audit.answers.outcome import OUTCOMES, spans
from audit.answers.threshold import Agreement, Refit
from audit.formats.source import Progress, silent
from audit.metrics.arrays import Floats, Mask
from audit.records import Status
from audit.verdicts import SEVERITIES
from audit.workflows import groups
from audit.workflows.database import Dataset
from audit.workflows.live import live
from audit.workflows.reviewing import context_scores
from audit.workflows.reviewing.answer_book import ASSESSED, AnswerBook, Assessed, answer_book
from audit.workflows.reviewing.checking import context_rows
from audit.workflows.reviewing.imported import imported
from audit.workflows.scoring.scores import Selection
from audit.workflows.states import Which
from db import runs
from db.bulk import Row, batches


@dataclass(frozen=True)
class Mean:
    value: float | None
    queries: int
    confirmed: float | None  # the share of it that rests on people's word
    undefined: str | None


@dataclass(frozen=True)
class Tally:
    answers: int
    outcomes: dict[str, int]
    confirmed_outcomes: dict[str, int]
    severity: dict[str, int]
    wrong: int


@dataclass(frozen=True)
class AnswerReport:
    means: dict[str, Mean]
    tally: Tally
    imported: dict[str, Mean]  # the user's own evaluator's scores
    by: dict[str, dict[str, float | None]]
    per_query: dict[str, dict[str, float | None]]


def mean(name: str, values: Floats, confirmed: Floats | Mask) -> Mean:
    defined = ~np.isnan(values)
    if not (count := int(np.count_nonzero(defined))):
        return Mean(None, 0, None, MEANINGS[name].needs)
    return Mean(float(values.sum(where=defined)) / count, count, float(confirmed.sum(where=defined)) / count, None)


def tally(book: AnswerBook) -> Tally:
    facts = book.facts
    counted = facts["answered"] & ~facts["dropped"]

    def outcomes(among: Mask) -> dict[str, int]:
        return dict(zip(OUTCOMES, np.bincount(facts["outcome"][among], minlength=len(OUTCOMES)).tolist(), strict=True))

    severities = np.bincount(facts["severity"][counted], minlength=len(SEVERITIES) + 1)[1:].tolist()
    return Tally(
        int(np.count_nonzero(counted)),
        outcomes(counted),
        outcomes(counted & facts["confirmed"]),
        dict(zip(SEVERITIES, severities, strict=True)),
        int(np.count_nonzero(counted & facts["wrong"])),
    )


def report(
    dataset: Dataset,
    selection: Selection,
    which: Which = "current",
    *,
    per_query: bool = False,
    progress: Progress = silent,
) -> AnswerReport:
    with answer_book(dataset, selection.run, which, progress) as book:
        columns = {
            name: (book.values[row].copy(), book.confirmed[row].astype(float)) for row, name in enumerate(ASSESSED)
        }
        counts, run, size = tally(book), book.run, book.values.shape[1]
    with live(dataset) as now:  # an import since may have added queries, hence the slices
        precision, graded = context_scores.precision(now, run, which, selection.rules(now).min_grade)
        columns["context_precision"] = precision[:size], graded[:size]
        in_play = now.statuses(which)[:size] != Status.BAD
        columns["context_relevancy"] = (
            np.where(in_play, context_scores.relevancy(now, run)[:size], np.nan),
            np.zeros(size),
        )
        members = groups.members(now, run, selection.by) if selection.by else {}
        query_ids = now.query_ids[:size]
        scores = {name: values[~np.isnan(values)] for name, values in imported(now, run).scores.items()}

    def means(numbers: list[int]) -> dict[str, float | None]:
        numbers = [number for number in numbers if number < size]
        return {name: mean(name, *(column[numbers] for column in columns[name])).value for name in MEANINGS}

    table = np.array([columns[name][0] for name in MEANINGS]).T.tolist() if per_query else []
    return AnswerReport(
        {name: mean(name, *columns[name]) for name in MEANINGS},
        counts,
        {name: Mean(float(values.mean()), len(values), None, None) for name, values in scores.items()},
        {group: means(numbers) for group, numbers in members.items()},
        {
            query_id: {name: None if np.isnan(value) else value for name, value in zip(MEANINGS, row, strict=True)}
            for query_id, row in zip(query_ids, table, strict=False)
        },
    )


def describe(assessed: Assessed, chunks: Mapping[int, Row]) -> dict[str, Any]:
    """One answer's verdict, as `regrade answers` and the Review page get it."""
    answer, _, found = assessed
    context, text = answer.context or [], answer.text or ""

    def chunk_id(passage: int | None) -> str | None:
        return None if passage is None else str(context[passage].chunk_id)

    claims = [
        {
            "start": claim.start,
            "end": claim.end,
            "quote": text[claim.start : claim.end],
            "verdict": verdict,
            "confirmed": confirmed,
            "doubt": claim.doubt,
            "reason": claim.reason,
            "evidence": (at := claim.evidence)
            and {
                "chunk_id": chunk_id(at.passage),
                "start": at.start,
                "end": at.end,
                "quote": (chunks[context[at.passage].chunk_no].text or "")[at.start : at.end],
            },
            "citations": [{"marker": marker, "chunk_id": chunk_id(passage)} for marker, passage in claim.citations],
        }
        for claim, verdict, confirmed in found.claims
    ]
    return {
        "query_id": answer.query.query_id,
        "outcome": found.outcome,
        "confirmed": found.confirmed,
        "reason": found.reason or None,
        "refusal": found.refusal,
        "context_holds_answer": found.holds_answer,
        "hallucination": found.hallucination,
        "hallucination_score": found.score,
        "severity": found.severity,
        "wrong": found.wrong,
        "wrong_confirmed": found.wrong_confirmed,
        **{name: score.value for name, score in found.metrics.items() if name != "hallucination_rate"},
        "claims": claims,
        "spans": [{**span._asdict(), "verdict": verdict} for span, verdict in spans(answer.state.said(answer.subject))],
        "facts": [{"text": fact, "covered": covered, "confirmed": told} for fact, covered, told in found.facts],
    }


def with_chunks(
    dataset: Dataset, book: AnswerBook, numbers: Sequence[int]
) -> tuple[dict[int, Assessed], dict[int, Row]]:
    """Some answers as they stand now, and the chunks of their contexts."""
    assessed = dict(book.assess(dataset, numbers))
    with dataset.read() as tx:
        return assessed, context_rows(tx, (each.answer for each in assessed.values()))


def listing(dataset: Dataset, run: str | None, progress: Progress = silent) -> list[dict[str, Any]]:
    with answer_book(dataset, run, progress=progress) as book:
        described = []
        for numbers in batches(book.facts["answered"].nonzero()[0].tolist()):
            assessed, chunks = with_chunks(dataset, book, numbers)
            described += [describe(each, chunks) for each in assessed.values()]
        return described


def runs_with_answers(dataset: Dataset) -> list[str]:
    with dataset.read() as tx:
        return [
            name for name, key in runs.ids_by_name(tx.connection, tx.id).items() if runs.has_answers(tx.connection, key)
        ]


class Calibration(NamedTuple):
    threshold: float
    refusals: Agreement
    hallucinations: Agreement
    refit: Refit | None

    @property
    def refit_is_better(self) -> bool:
        return self.refit is not None and (self.refit.held_out.f1 or 0) > (self.hallucinations.f1 or 0)


def calibration(dataset: Dataset, progress: Progress = silent) -> Calibration:
    """Over the verdicts on all runs. An answer that two runs share counts once."""
    refusals: dict[tuple[int, bytes], tuple[bool, bool]] = {}
    hallucinations: dict[tuple[int, bytes], tuple[float, bool]] = {}
    for run in runs_with_answers(dataset):
        with answer_book(dataset, run, progress=progress) as book:
            facts = book.facts
            for n in facts["refusal_settled"].nonzero()[0].tolist():
                refusals[n, facts["subject"][n]] = facts["refusal_found"][n], facts["refusal"][n]
            for n in (facts["hallucination_settled"] & ~np.isnan(facts["score"])).nonzero()[0].tolist():
                hallucinations[n, facts["subject"][n]] = facts["score"][n], facts["hallucination"][n]
    flags, is_refusal = np.array(list(refusals.values()), bool).reshape(-1, 2).T
    scores, truths = np.array(list(hallucinations.values()), float).reshape(-1, 2).T
    level, truths = dataset.settings().flag_threshold, truths.astype(bool)
    return Calibration(
        level, Agreement.of(flags, is_refusal), Agreement.of(scores >= level, truths), threshold.refit(scores, truths)
    )
