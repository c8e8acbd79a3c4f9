"""Scores as tiles and as a table, with plain words first and the metric's meaning on hover."""

from collections.abc import Mapping
from html import escape

import streamlit as st

from audit.metrics.retrieval import AT_CUTOFF, MEANINGS, WHOLE_RANKING
from audit.workflows.scoring.before_after import BeforeAfter


def metric_name(family: str, k: int) -> str:
    return family if family in WHOLE_RANKING else f"{family}@{k}"


def tiles(scores: BeforeAfter, ceilings: Mapping[str, float], k: int) -> None:
    families = "hit_rate", "ndcg", "recall", "judged"
    for column, family in zip(st.columns(len(families)), families, strict=True):
        name, meaning = metric_name(family, k), MEANINGS[family]
        spec = ".3f" if family == "ndcg" else ".1%"
        now, before = scores.current[name], scores.original[name] if scores.original else None
        moved = now is not None and before is not None and abs(now - before) > 1e-9
        ceiling = ceilings.get(name, 0)
        still_open = f"up to {ceiling:{spec}} once all are graded" if now is not None and ceiling > now + 1e-9 else None
        column.metric(
            f"{meaning.title} (top {k})",
            "–" if now is None else f"{now:{spec}}",
            None if before is None else f"was {before:{spec}}" if moved else "as with the original labels",
            delta_description=still_open,
            delta_color="off",
            delta_arrow="off",
            help=f"`{name}`: {meaning.explanation}",
            border=True,
        )


def table(scores: BeforeAfter, ks: tuple[int, ...]) -> None:
    def cell(name: str, columns: int = 1) -> str:
        now, before = scores.current[name], scores.original[name] if scores.original else None
        earlier = "" if before is None else f'<span class="before">{before:.3f} →</span> '
        figure = "–" if now is None else f"{now:.3f}"
        return f'<td colspan="{columns}" data-metric="{name}">{earlier}<b>{figure}</b></td>'

    rows = []
    for family, meaning in MEANINGS.items():
        cells = "".join(cell(f"{family}@{k}") for k in ks) if family in AT_CUTOFF else cell(family, len(ks))
        title = f'<th title="{escape(meaning.explanation)}">{escape(meaning.title)} <code>{family}</code></th>'
        rows.append(f"<tr>{title}{cells}</tr>")
    corner = "Original → current labels" if scores.original else "Current labels"
    head = f"<tr><th>{corner}</th>{''.join(f'<th>Top {k}</th>' for k in ks)}</tr>"
    st.html(f'<div class="regrade-table"><table><thead>{head}</thead><tbody>{"".join(rows)}</tbody></table></div>')
