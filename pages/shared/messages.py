"""Messages that may hold users' text. Streamlit's own alerts read Markdown, which would alter it and fetch images."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from html import escape
from typing import Literal, TypeVar

import streamlit as st

from audit.errors import RegradeError
from audit.formats.source import Progress

T = TypeVar("T")

# What a command's flag is called on screen.
_ON_SCREEN = {
    "such as --grade-map ": "under Options, such as ",
    "Choose with --run": "Name one in a run field",
    "with --run": "under Options",
    "--replace": "Replace under Options",
    "with --annotator": "in an annotator field",
    "--append": "Append under Options",
    ": regrade settings score_by=parent": ".",
}


def on_screen(advice: str) -> str:
    for flag, control in _ON_SCREEN.items():
        advice = advice.replace(flag, control)
    return advice


def show(text: str, tone: Literal["note", "success", "warning", "error"] = "note") -> None:
    role = "alert" if tone == "error" else "status"
    st.html(f'<div class="regrade-message {tone}" role="{role}">{escape(text)}</div>')


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except RegradeError as error:
        show(str(error).removesuffix(error.cure) + on_screen(error.cure), "error")


@contextmanager
def progress() -> Iterator[Progress]:
    """A bar that appears with the first report, and goes when the work is done."""
    slot = st.empty()

    def report(step: str, share: float) -> None:
        with slot.container():
            st.text(step)
            st.progress(min(share, 1.0))

    try:
        yield report
    finally:
        slot.empty()


def to_the_end(work: Callable[[Progress], T]) -> T:
    """With a progress bar, and in a thread of its own, since a click elsewhere stops a script at its next drawing."""
    steps = [("Importing", 0.0)]
    with ThreadPoolExecutor(1) as pool, progress() as report:
        job = pool.submit(work, lambda step, share: steps.append((step, share)))
        while wait([job], timeout=0.2).not_done:
            report(*steps[-1])
    return job.result()


def show_after_rerun(text: str) -> None:
    st.session_state["message"] = text


def show_pending() -> None:
    if text := st.session_state.pop("message", None):
        show(text, "success")
