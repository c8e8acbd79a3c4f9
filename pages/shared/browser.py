"""Mounting our JavaScript modules in a page."""

from pathlib import Path
from typing import Any

import streamlit as st

STATIC = Path(__file__).parent / "static"
_LOADER = (STATIC / "loader.js").read_text(encoding="utf-8")


def base_path() -> str:
    return "/" + f"{st.get_option('server.baseUrlPath').strip('/')}/desk".lstrip("/")


def mount(module: str, **data: Any) -> None:
    """Run `static/<module>.js`'s `mount(element, data)`, now and whenever the data changes."""
    component = st.components.v2.component("regrade_loader", js=_LOADER)
    component(key=f"regrade_{module}", data={"url": f"{base_path()}/static/{module}.js", **data})
