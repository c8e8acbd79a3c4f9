"""AgGrid tables. Rows are known by id, never by position, and only ids come back from the browser."""

from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd
import streamlit as st
from st_aggrid import AgGrid, JsCode

from pages.shared import url

PAGE_ROWS = 200

_ROW_ID = JsCode("function (params) { return String(params.data.row_id) }")
_THREE_PLACES = JsCode("function (params) { return params.value == null ? '' : params.value.toFixed(3) }")
_OPENED = JsCode("function ({eventData}) { return {ids: [eventData.data.row_id]} }")
_CLICK_OR_ENTER = JsCode(
    "function ({streamlitRerunEventTriggerName: name, eventData}) {"
    " return name === 'rowClicked' || eventData?.event?.key === 'Enter' }"
)
_TICKED = JsCode("function ({eventData}) { return {ids: eventData.api.getSelectedRows().map(row => row.row_id)} }")
_TICKED_OR_OPENED = JsCode(
    "function ({streamlitRerunEventTriggerName: name, eventData: {api, data, column}}) {"
    " const opened = name === 'selectionChanged' ? null : [data.row_id, column.getColId()];"
    " return {ids: api.getSelectedRows().map(row => row.row_id), opened} }"
)
_TICK_CLICK_OR_ENTER = JsCode(
    "function ({streamlitRerunEventTriggerName: name, eventData: {event, colDef}}) {"
    " return name === 'selectionChanged' ||"
    " Boolean(colDef?.field) && (name === 'cellClicked' || event?.key === 'Enter') }"
)

Column = dict[str, Any]


def column(field: str, title: str, width: int, *, grows: bool = False) -> Column:
    size = {"minWidth": width, "flex": 1} if grows else {"width": width}
    return {"field": field, "headerName": title, "tooltipField": field, **size}


def link_column(field: str, title: str, width: int, *, grows: bool = False) -> Column:
    return column(field, title, width, grows=grows) | {"cellStyle": {"textDecoration": "underline"}}


def score_column(field: str, title: str, meaning: str) -> Column:
    numeric = {"type": "rightAligned", "valueFormatter": _THREE_PLACES}
    return {
        "field": field,
        "headerName": title,
        "headerTooltip": meaning,
        "width": 30 + 8 * max(len(title), 6),
        **numeric,
    }


def opened_row(rows: Sequence[dict[str, Any]], columns: list[Column], key: str) -> str | None:
    """Draw rows that open on a click or Enter. Returns the `row_id` of the one just opened."""
    options = {"columnDefs": columns, "rowStyle": {"cursor": "pointer"}}
    events = {"update_on": ["rowClicked", "cellKeyDown"], "should_grid_return": _CLICK_OR_ENTER}
    return next(iter(_ids(_grid(rows, options, key, custom_jscode_for_grid_return=_OPENED, **events), rows)), None)


def ticked_rows(rows: Sequence[dict[str, Any]], columns: list[Column], key: str) -> list[str]:
    """Draw rows with tick boxes. Returns the `row_id`s of those that are ticked and still on show."""
    selection = {"mode": "multiRow", "enableClickSelection": True, "enableSelectionWithoutKeys": True}
    options = {"columnDefs": columns, "rowSelection": selection}
    return _ids(_grid(rows, options, key, custom_jscode_for_grid_return=_TICKED, update_on=["selectionChanged"]), rows)


def ticked_or_opened(
    rows: Sequence[dict[str, Any]], columns: list[Column], key: str
) -> tuple[list[str], tuple[str, str] | None]:
    """Draw rows with tick boxes, whose other cells open. Returns those ticked, and the row and field just opened."""
    options = {"columnDefs": columns, "rowSelection": {"mode": "multiRow"}, "rowStyle": {"cursor": "pointer"}}
    events = {
        "update_on": ["selectionChanged", "cellClicked", "cellKeyDown"],
        "should_grid_return": _TICK_CLICK_OR_ENTER,
    }
    reply = _grid(rows, options, key, custom_jscode_for_grid_return=_TICKED_OR_OPENED, **events)
    opened = reply.get("opened")
    return _ids(reply, rows), (opened[0], opened[1]) if opened else None


def _ids(reply: Any, rows: Sequence[dict[str, Any]]) -> list[str]:
    shown = {row["row_id"] for row in rows}
    return [row_id for row_id in reply.get("ids") or [] if row_id in shown]


def _grid(rows: Sequence[dict[str, Any]], options: dict[str, Any], key: str, **behaviour: Any) -> Any:
    # The server sorts and filters: the grid holds one page, and sorting that alone would mislead.
    defaults = {"sortable": False, "filter": False, "resizable": True, "cellDataType": False}
    return AgGrid(
        pd.DataFrame(rows),
        {**options, "defaultColDef": defaults, "getRowId": _ROW_ID, "tooltipShowDelay": 400},
        height=min(60 + 29 * max(len(rows), 4), 440),
        data_return_mode="CUSTOM",
        server_sync_strategy="server_wins",
        key=key,
        **behaviour,
    )


def page_offset(total: int) -> int:
    """Draw a pager where the rows need one, and return where the chosen page starts."""
    pages = -(-total // PAGE_ROWS)
    return (url.whole_number(f"Page (of {pages:,})", "page", 1, pages, width=140) - 1) * PAGE_ROWS if pages > 1 else 0


def plain_table(rows: Sequence[Sequence[Any]], titles: Sequence[str], **style: Any) -> None:
    """A small table with nothing to click. Unlike `st.table`, it reads no Markdown."""
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    body = "".join("<tr>" + "".join(f"<td>{escape(_shown(cell))}</td>" for cell in row) + "</tr>" for row in rows)
    st.html(
        f'<div class="regrade-table"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>', **style
    )


def _shown(cell: Any) -> str:
    return "" if cell is None else f"{cell:,}" if isinstance(cell, int) else str(cell)
