"""The audit as one HTML file. Its charts are drawn as SVG beforehand, so it needs no script and no network."""

from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import altair as alt
import vl_convert
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from audit.errors import RegradeError
from audit.formats.source import Progress, silent
from audit.metrics.arrays import Mask
from audit.reporting import charts, comparison, sentences
from audit.taxonomy.categories import CATEGORIES, MEASURES
from audit.workflows import groups, status
from audit.workflows.database import Dataset
from audit.workflows.explaining import failure_rows, health, trail
from audit.workflows.explaining.failures import FIELD, Failures
from audit.workflows.explaining.overview import overview
from audit.workflows.grading import history
from audit.workflows.live import live
from audit.workflows.scoring.compare import compare
from audit.workflows.scoring.compare_measures import Request

_MOST_ROWS = 200
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def html(dataset: Dataset, run: str | None = None, progress: Progress = silent) -> str:
    with live(dataset) as now:
        runs = list(now.runs) if run is None and now.runs else [now.run_name(run)]
    return _TEMPLATES.get_template("report.html").render(
        dataset=dataset.name,
        settings=dataset.settings(),
        written=datetime.now(UTC),
        held=status.holdings(dataset),
        people=history.people(dataset),
        runs=[_run(dataset, name, progress) for name in runs],
        **_compared(dataset, runs, progress),
        comparison=comparison,
        health=health.check(dataset),
        sentences=sentences,
        measures=MEASURES,
        categories=CATEGORIES.values(),
    )


def _compared(dataset: Dataset, runs: list[str], progress: Progress) -> dict[str, Any]:
    try:
        found = compare(dataset, Request(tuple(runs)), progress=progress)
    except RegradeError as error:
        return {"compared": None, "not_compared": error.cause if len(runs) > 1 else None}
    pairs = sum(len(each.pairs) for each in found.metrics.values())
    return {"compared": found, "differences": _svg(comparison.chart(found), 38 * pairs, 520), "not_compared": None}


def _run(dataset: Dataset, run: str, progress: Progress) -> dict[str, Any]:
    summary = overview(dataset, run, progress)
    found = summary.failures
    chart = partial(_bars, found)
    figures = {
        "Tests by category": chart("category") if summary.tallies.tests else None,
        "Failures and wrong labels, by query type": chart(FIELD + groups.QUERY_TYPE, found.ever_failing),
        "Answers by outcome": chart("outcome"),
        "Why the gaps": chart("reason"),
        "Rank of the first relevant chunk": chart("rank"),
        "How bad the hallucinations are": chart("severity"),
        "From which category to which": chart("move"),
        "Over the course of the audit": _course(found),
        "Whose judgments flipped tests": chart("person"),
        "Where your evaluator disagrees": chart("disagreement"),
        "Root causes": chart("tag"),
    }
    flipped, failing = (found.listed({}, mask).tolist() for mask in (found.audit.flipped, found.failing))
    return {
        "overview": summary,
        "figures": {title: figure for title, figure in figures.items() if figure},
        "flipped": (failure_rows.rows(found, flipped[:_MOST_ROWS]), len(flipped)),
        "causes": trail.causes(dataset, run, flipped[:_MOST_ROWS], progress),
        "failing": (failure_rows.rows(found, failing[:_MOST_ROWS]), len(failing)),
    }


def _bars(found: Failures, key: str, among: Mask | None = None) -> Markup | None:
    bars = found.breakdown(key, among).bars
    return _svg(charts.stacked(bars), 24 * len({bar.group for bar in bars})) if bars else None


def _course(found: Failures) -> Markup | None:
    points = trail.course(found.dataset, found.audit, found.progress)
    return _svg(charts.course(points), 170) if len({point.judgments for point in points}) > 1 else None


def _svg(chart: alt.Chart | alt.LayerChart, height: int, width: int = 300) -> Markup:
    """Vega escapes the text that it draws."""
    spec = chart.properties(width=width, height=height).configure_view(stroke=None).to_dict()
    return Markup(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))
