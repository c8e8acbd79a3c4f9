"""A comparison in plain words, the same on the page, on the command line and in a report."""

from collections.abc import Mapping
from itertools import groupby

from audit.metrics.retrieval import MEANINGS
from audit.text.plurals import counted
from audit.workflows.scoring.compare_measures import ANSWER_PASSES, HALLUCINATIONS, OF_ANSWERS, OVERALL, Measures

SIGNIFICANT = 0.05

# The metrics that are a share of the queries, each with what a run does on those queries.
_DEEDS = {
    "hit_rate": "finds an answer for",
    ANSWER_PASSES: "answers soundly on",
    OVERALL: "passes the whole test on",
    HALLUCINATIONS: "hallucinates on",
}


def _family(name: str) -> str:
    return name.partition("@")[0]


def title(name: str) -> str:
    return OF_ANSWERS.get(name) or MEANINGS[_family(name)].title


def is_share(name: str) -> bool:
    return _family(name) in _DEEDS


def score(name: str, value: float) -> str:
    return f"{value:.1%}" if is_share(name) else f"{value:.3f}"


def change(name: str, value: float) -> str:
    return f"{100 * value:+.1f}" if is_share(name) else f"{value:+.3f}"


def change_with_unit(name: str, value: float) -> str:
    return change(name, value) + (" points" if is_share(name) else "")


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def conclusion(name: str, runs: tuple[str, str], mean: float, interval: tuple[float, float] | None, p: float) -> str:
    baseline, run = runs
    size = change(name, mean)[1:]
    if not mean:
        finding = f"{run} and {baseline} are level on {name}"
    elif is_share(name):
        finding = (
            f"{run} {_DEEDS[_family(name)]} {size} points {'more' if mean > 0 else 'fewer'} queries than {baseline}"
        )
    else:
        finding = f"{run} scores {size} {'higher' if mean > 0 else 'lower'} than {baseline} on {name}"
    span = f" (95% interval {change(name, interval[0])} to {change(name, interval[1])})" if interval else ""
    chance = "That is unlikely to be chance" if p < SIGNIFICANT else "That could be chance"
    return f"{finding}{span}. {chance} (corrected p {'' if p < 0.001 else '= '}{p_value(p)})."


def correction(metrics: int, pairs: int) -> str:
    if metrics * pairs == 1:
        return "There is one test, so its p-value needs no correction."
    return (
        f"P-values are corrected by Holm's method over all {metrics * pairs} tests: "
        f"{counted(metrics, 'metric', 'metrics')} for {counted(pairs, 'pair', 'pairs')} of runs. "
        "Intervals are not corrected."
    )


def order(before: Mapping[str, float], now: Mapping[str, float], changed: bool) -> str:
    """Each has its best run first."""
    if changed:
        return f"The audit changed the order of the runs, from {_ranking(before)} to {_ranking(now)}."
    return f"The order of the runs is the same under the original and the current labels: {_ranking(now)}."


def _ranking(means: Mapping[str, float]) -> str:
    return " > ".join(" = ".join(level) for _, level in groupby(means, lambda run: round(means[run], 12)))


def notes(found: Measures) -> list[str]:
    fate = "left out for every run" if found.request.own_queries else "each scored 0"
    said = [f"Labelled queries that {run} lacks, {fate}: {count:,}." for run, count in found.missing.items() if count]
    if verdicts := found.verdicts:
        said.append(
            f"Queries on which every run's answer has been reviewed, so that people's verdicts count: "
            f"{verdicts.people:,}. On the rest, machine verdicts are compared with machine verdicts."
        )
        if verdicts.set_aside:
            said.append(f"Queries reviewed in only some of the runs, whose verdicts wait: {verdicts.set_aside:,}.")
    return said
