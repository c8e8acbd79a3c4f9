"""Two or more runs on the same queries: how they differ, how surely, and what the audit had to do with it."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from audit.errors import RegradeError
from audit.formats.source import Progress, silent
from audit.metrics.arrays import Floats
from audit.stats import paired
from audit.workflows.database import Dataset
from audit.workflows.scoring import compare_words as words
from audit.workflows.scoring.compare_measures import (
    HALLUCINATIONS,
    OF_ANSWERS,
    Measure,
    Measures,
    Request,
    Verdicts,
    measure,
)
from audit.workflows.states import Which

_JUDGED_GAP = 0.1


@dataclass(frozen=True)
class Difference:
    baseline: str
    run: str
    difference: float  # the run's mean less the baseline's
    low: float | None
    high: float | None
    undefined: str | None  # why there is no interval
    p_value: float
    p_holm: float
    better: bool  # on the mean: for hallucinations, lower is better
    wins: int  # queries on which the run is better
    ties: int
    losses: int
    conclusion: str


@dataclass(frozen=True)
class Split:
    """From the baseline under the original labels to the run under the current ones: total = labels + system."""

    run: str
    start: float
    end: float
    total: float
    labels: float
    system: float
    system_originally: float


@dataclass(frozen=True)
class AuditEffect:
    queries: int  # those that both sets of labels can score
    original: dict[str, float]  # best run first
    current: dict[str, float]
    order_changed: bool
    conclusion: str
    splits: list[Split]


@dataclass(frozen=True)
class Compared:
    """One metric."""

    title: str
    queries: int
    undefined: str | None  # why the means are null
    means: dict[str, float | None]
    pairs: list[Difference]
    audit: AuditEffect | None  # of retrieval metrics, where there are original labels


@dataclass(frozen=True)
class Comparison:
    runs: list[str]
    labels: Which
    k: int
    metrics: dict[str, Compared]
    correction: str
    judged: dict[str, float | None]
    less_judged: dict[str, str]  # a warning for each run that is much less judged than another
    verdicts: Verdicts | None
    notes: list[str]
    per_query: dict[str, dict[str, dict[str, float]]] | None  # by query, metric and run


def compare(dataset: Dataset, request: Request, *, per_query: bool = False, progress: Progress = silent) -> Comparison:
    """The whole comparison, as plain data."""
    return summarise(measure(dataset, request, progress), per_query=per_query)


def summarise(found: Measures, *, per_query: bool = False) -> Comparison:
    runs = found.request.runs
    usable = {name: each for name, each in found.by_name.items() if each.among.any()}
    if not usable:
        raise RegradeError("No query can be scored in every run.", "Import a golden set, or grade some chunks.")
    tests = [(name, a, b) for name in usable for a, b in combinations(range(len(runs)), 2)]
    raw = [paired.p_value(_differences(usable[name], a, b)) for name, a, b in tests]
    pairs: dict[str, list[Difference]] = {name: [] for name in found.by_name}
    for (name, a, b), p_value, p_holm in zip(tests, raw, paired.holm(raw), strict=True):
        pairs[name].append(_difference(name, runs[a], runs[b], _differences(usable[name], a, b), p_value, p_holm))
    return Comparison(
        list(runs),
        found.request.labels,
        found.k,
        {name: _compared(found, name, pairs[name]) for name in found.by_name},
        words.correction(len(usable), len(tests) // len(usable)),
        found.judged,
        _less_judged(found),
        found.verdicts,
        words.notes(found),
        _per_query(found) if per_query else None,
    )


def gains(name: str, differences: Floats) -> Floats:
    """Positive where the run is better."""
    return -differences if name == HALLUCINATIONS else differences


def _differences(found: Measure, a: int, b: int) -> Floats:
    differences: Floats = (found.values[b] - found.values[a])[found.among]
    return differences


def _difference(name: str, baseline: str, run: str, each: Floats, p_value: float, p_holm: float) -> Difference:
    mean, interval = _tidy(float(each.mean())), paired.interval(each)
    wins, losses = (int(np.count_nonzero(side * gains(name, each) > paired.TIE)) for side in (1, -1))
    why = "There is only one query." if len(each) == 1 else "Every query differs by the same amount."
    low, high = interval or (None, None)
    said = words.conclusion(name, (baseline, run), mean, interval, p_holm) if wins or losses else None
    return Difference(
        baseline,
        run,
        mean,
        low,
        high,
        None if interval else why,
        p_value,
        p_holm,
        bool(gains(name, each).sum() > paired.TIE),
        wins,
        len(each) - wins - losses,
        losses,
        said or f"{run} and {baseline} have the same {name} on every query.",
    )


def _compared(found: Measures, name: str, pairs: list[Difference]) -> Compared:
    runs, each = found.request.runs, found.by_name[name]
    audit = _audit_effect(runs, *found.audited[name]) if name in found.audited else None
    if not pairs:
        lacking = "a checked answer" if name in OF_ANSWERS else "a label and a ranking"
        return Compared(words.title(name), 0, f"No query has {lacking} in every run.", dict.fromkeys(runs), [], audit)
    means: dict[str, float | None] = dict(zip(runs, each.means(), strict=True))
    return Compared(words.title(name), int(each.among.sum()), None, means, pairs, audit)


def _audit_effect(runs: tuple[str, ...], original: Measure, current: Measure) -> AuditEffect:
    before, now = (dict(zip(runs, each.means(), strict=True)) for each in (original, current))
    changed = any(
        np.sign(_tidy(before[a] - before[b])) != np.sign(_tidy(now[a] - now[b])) for a, b in combinations(runs, 2)
    )
    start, relabelled = before[runs[0]], now[runs[0]]
    splits = [
        Split(
            run,
            start,
            now[run],
            *map(_tidy, (now[run] - start, relabelled - start, now[run] - relabelled, before[run] - start)),
        )
        for run in runs[1:]
    ]
    before, now = (dict(sorted(each.items(), key=lambda item: -item[1])) for each in (before, now))
    return AuditEffect(int(current.among.sum()), before, now, changed, words.order(before, now, changed), splits)


def _tidy(difference: float) -> float:
    """Without the dust of floating-point sums, or the sign of a zero."""
    return round(difference, 12) + 0.0


def _less_judged(found: Measures) -> dict[str, str]:
    shares = {run: share for run, share in found.judged.items() if share is not None}
    most = max(shares, key=shares.__getitem__, default="")
    return {
        run: f"Only {share:.0%} of the top {found.k} of {run} has a grade, against {shares[most]:.0%} for {most}. "
        f"An unjudged chunk earns nothing, so {run} may be better than it looks."
        for run, share in shares.items()
        if _tidy(shares[most] - share) >= _JUDGED_GAP
    }


def _per_query(found: Measures) -> dict[str, dict[str, dict[str, float]]]:
    rows: dict[str, dict[str, dict[str, float]]] = {}
    for name, (values, among) in found.by_name.items():
        for number, row in zip(among.nonzero()[0].tolist(), values[:, among].T.tolist(), strict=True):
            rows.setdefault(found.query_ids[number], {})[name] = dict(zip(found.request.runs, row, strict=True))
    return rows
