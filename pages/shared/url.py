"""Widgets whose value lives in the URL, so that a link shows what its sender saw."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st


def _remember(name: str, resets: Iterable[str]) -> None:
    value = st.session_state[f"url_{name}"]
    st.query_params[name] = "" if value is None else str(value)
    for other in resets:
        st.query_params.pop(other, None)


def _bound(name: str, value: object, resets: Iterable[str]) -> dict[str, Any]:
    st.session_state[f"url_{name}"] = value
    return {"key": f"url_{name}", "on_change": partial(_remember, name, resets)}


def _chosen(name: str, options: Mapping[str, str], default: str | None) -> str | None:
    return next(each for each in (st.query_params.get(name), default, *options) if each in options)


def choice(
    label: str,
    name: str,
    options: Mapping[str, str] | Iterable[str],
    default: str | None = None,
    resets: Iterable[str] = (),
    **style: Any,
) -> str:
    """`options` maps each value to what is shown. Choosing drops the parameters in `resets`."""
    shown = options if isinstance(options, Mapping) else {option: option for option in options}
    value = _chosen(name, shown, default)
    return str(st.selectbox(label, list(shown), format_func=shown.__getitem__, **_bound(name, value, resets), **style))


def whole_number(label: str, name: str, default: int, most: int, **style: Any) -> int:
    given = st.query_params.get(name, "")
    value = min(max(int(given) if given.isdecimal() and len(given) < 10 else default, 1), most)
    return int(st.number_input(label, 1, most, **_bound(name, value, ()), **style))


def text(label: str, name: str, resets: Iterable[str] = (), **style: Any) -> str:
    value = st.query_params.get(name, "").replace("\0", "")
    return str(st.text_input(label, **_bound(name, value, resets), **style)).strip()


def toggle(label: str, name: str, **style: Any) -> bool:
    return st.toggle(label, **_bound(name, st.query_params.get(name) == "True", ()), **style)


def tabs(
    label: str, name: str, options: Mapping[str, str], default: str | None = None, resets: Iterable[str] = ()
) -> str:
    """What is shown is read as Markdown, so it must be our own words."""
    value = _chosen(name, options, default)
    style: dict[str, Any] = {"format_func": options.__getitem__, "required": True, "label_visibility": "collapsed"}
    return str(st.segmented_control(label, list(options), **style, **_bound(name, value, resets)))


def last_used(page: str) -> dict[str, str]:
    """This tab's selection on a page, for the page to update, and to fall back on where a link names none."""
    selection: dict[str, str] = st.session_state.setdefault(f"selection {page}", {})
    return selection
