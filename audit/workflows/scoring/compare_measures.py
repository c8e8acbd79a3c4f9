"""What a comparison rests on: each run's value for each query, and the queries that all the runs share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from audit.answers.outcome import Outcome
from audit.errors import RegradeError, quoted
from audit.formats.source import Progress, silent
from audit.metrics.arrays import Floats, Mask
from audit.metrics.retrieval import AT_CUTOFF, MEANINGS, WHOLE_RANKING, cutoffs
from audit.metrics.scorecard import Rules, Scorecard
from audit.workflows.database import Dataset
from audit.workflows.explaining.diagnosis import diagnose
from audit.workflows.live import Live, live
from audit.workflows.reviewing.answer_book import answer_book
from audit.workflows.states import Which
from db import runs

ANSWER_PASSES, OVERALL, HALLUCINATIONS = "answer_pass_rate", "overall_pass_rate", "hallucination_rate"
OF_ANSWERS = {ANSWER_PASSES: "Answer passes", OVERALL: "Test passes", HALLUCINATIONS: "Hallucinates"}
_USUAL = ("hit_rate", "ndcg", "recall", "mrr")


@dataclass(frozen=True)
class Request:
    runs: tuple[str, ...]  # the baseline first
    metrics: tuple[str, ...] = ()  # else the usual ones, with those of answers where every run has some
    k: int | None = None  # else the dataset's
    labels: Which = "current"
    own_queries: bool = False  # leave out the queries that any of the runs lacks


class Measure(NamedTuple):
    values: Floats  # a row for each run, a column for each query
    among: Mask

    def means(self) -> list[float]:
        return [float(row[self.among].mean()) for row in self.values]


@dataclass(frozen=True)
class Verdicts:
    people: int  # queries on which every run's answer has been reviewed
    set_aside: int  # queries on which only some have, so that the machine's verdicts stand for all


@dataclass(frozen=True)
class Measures:
    request: Request
    k: int
    query_ids: list[str]
    by_name: dict[str, Measure]
    audited: dict[str, tuple[Measure, Measure]]  # under the original and the current labels, on the same queries
    judged: dict[str, float | None]
    missing: dict[str, int]  # labelled queries that the run lacks
    verdicts: Verdicts | None


def have_answers(dataset: Dataset, names: Sequence[str]) -> bool:
    with live(dataset) as now:
        tx = now.tx
        return all(
            now.remembered(("has answers", name), partial(runs.has_answers, tx.connection, now.runs[name]))
            for name in map(now.run_name, names)
        )


def measure(dataset: Dataset, request: Request, progress: Progress = silent) -> Measures:
    while True:
        with live(dataset) as now:
            _check_runs(now, request.runs)
            basis, k = now.basis, request.k or now.tx.settings.k
        answered = have_answers(dataset, request.runs)
        wanted = request.metrics or (*_USUAL, *(OF_ANSWERS if answered else ()))
        names = list(dict.fromkeys(_full_name(name, k, answered) for name in wanted))
        of_answers, verdicts = _answers(dataset, request, progress) if OF_ANSWERS.keys() & names else ({}, None)
        with live(dataset) as now:
            if now.basis != basis:  # an import got in between
                continue
            under = {name: partial(_under, now, request, name, k) for name in names if name not in OF_ANSWERS}
            found = of_answers | {name: each(request.labels) for name, each in under.items()}
            cards = dict(zip(request.runs, _cards(now, request, request.labels, k), strict=True))
            among = _shared(list(cards.values()), request)
            return Measures(
                request,
                k,
                now.query_ids,
                {name: found[name] for name in names},
                {
                    name: audited
                    for name, each in under.items()
                    if (audited := _audited(each(now.before), each("current")))
                },
                {run: _judged(card, among, k) for run, card in cards.items()},
                {run: int(np.count_nonzero(card.counted & ~card.run.present)) for run, card in cards.items()},
                verdicts,
            )


def _check_runs(now: Live, names: Sequence[str]) -> None:
    known = f"The runs are: {', '.join(now.runs)}." if now.runs else "Import a file of retrieved chunks first."
    for name in names:
        if name not in now.runs:
            raise RegradeError(f"There is no run {quoted(name)}.", known)
        if names.count(name) > 1:
            raise RegradeError(f"The run {quoted(name)} is named twice.", "Name each run once.")
    if len(names) < 2:
        raise RegradeError("A comparison takes two runs or more.", known)
    rules = Rules((now.tx.settings.k,), now.tx.settings.min_grade)
    if not np.all([now.scorecard(name, "current", rules).run.present for name in names], axis=0).any():
        raise RegradeError("The runs have no query in common.", "Check that they use the same query ids.")


def _full_name(name: str, k: int, answered: bool) -> str:
    family, at, depth = name.strip().lower().partition("@")
    if family in AT_CUTOFF and (depth or not at):
        return f"{family}@{cutoffs([depth or k])[0]}"
    if at or family not in (*WHOLE_RANKING, *OF_ANSWERS):
        known = (f"{each}@K" if each in AT_CUTOFF else each for each in (*MEANINGS, *OF_ANSWERS))
        raise RegradeError(f"There is no metric {quoted(name)}.", f"Use one of: {', '.join(known)}.")
    if family in OF_ANSWERS and not answered:
        raise RegradeError(f"{family} needs answers in every run.", "Import them, or choose a retrieval metric.")
    return family


def _cards(now: Live, request: Request, which: Which, k: int) -> list[Scorecard]:
    return [now.scorecard(run, which, Rules((k,), now.tx.settings.min_grade)) for run in request.runs]


def _shared(cards: Sequence[Scorecard], request: Request) -> Mask:
    return _every([card.counted & card.run.present if request.own_queries else card.counted for card in cards])


def _every(masks: Sequence[Mask]) -> Mask:
    every: Mask = np.logical_and.reduce(masks)
    return every


def _under(now: Live, request: Request, name: str, k: int, which: Which) -> Measure:
    cards = _cards(now, request, which, int(name.partition("@")[2] or k))
    return Measure(np.array([card[name] for card in cards]), _shared(cards, request))


def _audited(original: Measure, current: Measure) -> tuple[Measure, Measure] | None:
    shared = original.among & current.among
    return (original._replace(among=shared), current._replace(among=shared)) if shared.any() else None


def _judged(card: Scorecard, among: Mask, k: int) -> float | None:
    """A query for which the run returned nothing has nothing left to grade."""
    shares = card[f"judged@{k}"][among & (card.run.lengths > 0)]
    return float(shares.mean()) if len(shares) else None


def _answers(dataset: Dataset, request: Request, progress: Progress) -> tuple[dict[str, Measure], Verdicts | None]:
    """People correct the machine, so a run that they alone had reviewed would be measured with another ruler."""
    reviewed = []
    for run in request.runs:
        with answer_book(dataset, run, request.labels, progress) as book:
            reviewed.append(book.facts["reviewed"].copy())
    if len({len(each) for each in reviewed}) > 1:  # an import got in between, and the caller starts again
        return {}, None
    heard = _every(reviewed)
    found = [diagnose(dataset, run, request.labels, heard=heard, progress=progress) for run in request.runs]
    if any(len(each.hedges) != len(heard) for each in found):
        return {}, None
    checked = _every([each.tests.answer_checked for each in found])
    # A test with no answer passes on retrieval alone, which is easier.
    alike = _every([each.facts.answered | ~each.facts.present for each in found])
    alike |= _every([~each.facts.answered for each in found])
    tested = _every([each.tests.tested & (each.facts.present | (not request.own_queries)) for each in found])
    measures = {
        ANSWER_PASSES: Measure(np.array([each.tests.answer_passes for each in found], float), checked),
        OVERALL: Measure(np.array([each.tests.passes for each in found], float), tested & alike),
        HALLUCINATIONS: Measure(np.array([each.facts.ended(Outcome.HALLUCINATION) for each in found], float), checked),
    }
    return measures, Verdicts(int(heard.sum()), int((np.any(reviewed, axis=0) & ~heard).sum()))
