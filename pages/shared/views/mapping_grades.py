"""The step in which a user says what the grades of another scale mean."""

import streamlit as st

from audit.errors import quoted
from audit.formats import grades
from audit.formats.refusals import ScaleError
from audit.formats.values import GradeMap
from audit.records import GRADES, UNJUDGED
from pages.shared import messages

_MEANINGS = {**{grade: f"{grade}: {name}" for grade, name in GRADES.items()}, UNJUDGED: "Leave unjudged"}
_ACROSS = 5


def step(error: ScaleError, given: GradeMap, field_key: str) -> None:
    """Confirming writes the map into the text field that has this key."""
    if len(error.found) > grades.LISTED:
        raise error
    cause = error.cause.partition(" The grades found")[0]
    messages.show(f"{error.where}: {cause} Check what each grade should mean; these are only proposals.", "error")
    keys = {}
    for number, (grade, meaning) in enumerate(grades.proposal(error.found, given).items()):
        if number % _ACROSS == 0:
            columns = st.columns(_ACROSS)
        spelled = grades.spelled(grade)
        keys[spelled] = f"{field_key} {spelled}"
        with columns[number % _ACROSS]:
            st.text(f"Grade {quoted(grade, 40) if isinstance(grade, str) else spelled}, found {error.found[grade]:,}×")
            st.selectbox(
                f"Meaning {number + 1}",
                _MEANINGS,
                list(_MEANINGS).index(meaning),
                _MEANINGS.__getitem__,
                key=keys[spelled],
                label_visibility="collapsed",
            )
    st.button("Use these grades", type="primary", on_click=_confirm, args=(keys, field_key))


def _confirm(keys: dict[str, str], field_key: str) -> None:
    st.session_state[field_key] = ",".join(f"{grade}={st.session_state[key]}" for grade, key in keys.items())
