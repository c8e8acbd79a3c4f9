"""A comparison of runs, as tables and a chart."""

import altair as alt
import pandas as pd

from audit.reporting.charts import GREY
from audit.workflows.scoring import compare_words as words
from audit.workflows.scoring.compare import AuditEffect, Comparison, Difference

DIFFERENCE_COLUMNS = (
    "Metric",
    "Runs",
    "Queries",
    "Means",
    "Difference",
    "95% interval",
    "p",
    "Corrected p",
    "Wins / ties / losses",
)
SPLIT_COLUMNS = (
    "From",
    "To",
    "Change",
    "Due to the labels",
    "Due to the system",
    "The system's part, as the original labels had it",
)
_VERDICTS = {"Better": "#1f7fc1", "Worse": "#d55e00", "Could be chance": "#9aa0a8"}
_AXIS = "Difference in points (hundredths), with its 95% interval"


def difference_rows(found: Comparison) -> list[list[object]]:
    return [
        [
            f"{each.title} ({name})",
            f"{pair.baseline} → {pair.run}",
            each.queries,
            " → ".join(words.score(name, each.means[run] or 0) for run in (pair.baseline, pair.run)),
            words.change_with_unit(name, pair.difference),
            pair.undefined or " to ".join(words.change(name, end or 0) for end in (pair.low, pair.high)),
            words.p_value(pair.p_value),
            words.p_value(pair.p_holm),
            f"{pair.wins:,} / {pair.ties:,} / {pair.losses:,}",
        ]
        for name, each in found.metrics.items()
        for pair in each.pairs
    ]


def notes(found: Comparison) -> str:
    graded = ", ".join(f"{run} {share:.0%}" for run, share in found.judged.items() if share is not None)
    shares = [f"Share of the top {found.k} that has a grade: {graded}."] if graded else []
    return " ".join([*shares, *found.notes, found.correction])


def split_rows(metric: str, baseline: str, effect: AuditEffect) -> list[list[object]]:
    return [
        [
            f"{baseline}, original labels: {words.score(metric, each.start)}",
            f"{each.run}, current labels: {words.score(metric, each.end)}",
            *(
                words.change_with_unit(metric, part)
                for part in (each.total, each.labels, each.system, each.system_originally)
            ),
        ]
        for each in effect.splits
    ]


def chart(found: Comparison) -> alt.LayerChart:
    rows = [
        {
            "name": each.title + (f": {pair.baseline} → {pair.run}" if len(found.runs) > 2 else ""),
            "verdict": _verdict(pair),
            "label": f"{words.change_with_unit(name, pair.difference)}, {_verdict(pair).lower()}",
            "difference": pair.difference,
            "low": pair.difference if pair.low is None else pair.low,
            "high": pair.difference if pair.high is None else pair.high,
            "conclusion": pair.conclusion,
        }
        for name, each in found.metrics.items()
        for pair in each.pairs
    ]
    data = pd.DataFrame(rows)
    reach = 1.1 * max(0.01, -data["low"].min(), data["high"].max())
    scale = alt.Scale(domain=[-reach, reach])
    in_points = alt.Axis(tickCount=8, labelExpr="format(100 * datum.value, '~g')")
    colours = alt.Scale(domain=list(_VERDICTS), range=list(_VERDICTS.values()))
    base = alt.Chart(data).encode(
        y=alt.Y("name:N", title=None, sort=None, axis=alt.Axis(labelLimit=360, labelFlush=False)),
        x=alt.X("difference:Q", title=_AXIS, scale=scale, axis=in_points),
        tooltip=["conclusion:N"],
    )
    coloured = base.encode(color=alt.Color("verdict:N", scale=colours, legend=None))
    zero = alt.Chart(pd.DataFrame({"difference": [0]})).mark_rule(color=GREY).encode(x="difference:Q")
    bars = coloured.mark_rule(size=3).encode(x=alt.X("low:Q", title=_AXIS), x2="high:Q")
    labels = base.mark_text(dy=-13, color=GREY).encode(text="label:N")
    return alt.LayerChart(layer=[coloured.mark_circle(size=110, opacity=1), bars, zero, labels])


def _verdict(pair: Difference) -> str:
    return "Could be chance" if pair.p_holm >= words.SIGNIFICANT else "Better" if pair.better else "Worse"
