import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.labels import UNSURE, Entry, Kind, Original, QueryState

CHUNK = 7


def state(*said, original=None):
    """Each of `said` is (person, grade), with True after it for an adjudication."""
    entries = [
        Entry(number, CHUNK, Kind.GRADE, str(value), person, adjudicates=bool(rules))
        for number, (person, value, *rules) in enumerate(said)
    ]
    return QueryState({CHUNK: original} if original else {}, entries)


@pytest.mark.parametrize(
    ("said", "grade", "disputed"),
    [
        ([], 2, False),
        ([("a", 0)], 0, False),
        ([("a", 0), ("a", 1)], 1, False),
        ([("a", 0), ("b", 2)], 0, True),
        ([("a", 0), ("b", 2), ("c", 1)], 1, True),
        ([("a", 0), ("b", 1), ("a", 1)], 1, False),
        ([("a", 0), ("b", 2), ("c", 1, True), ("a", 2)], 1, False),
        ([("a", 0), ("a", UNSURE)], 2, False),
        ([("a", 1), ("b", UNSURE)], 1, False),
    ],
)
def test_the_current_grade(said, grade, disputed):
    pair = state(*said, original=Original(2)).pairs[CHUNK]
    assert (pair.grade, pair.disputed) == (grade, disputed)


def test_unsure_is_not_a_grade_and_waits_for_a_reviewer():
    found = state(("a", UNSURE))
    assert found.grades() == {}
    assert found.needs_reviewer("ok")
    assert not state(("a", UNSURE), ("b", 2)).needs_reviewer("ok")


def test_only_a_label_that_came_after_a_judgment_disputes_it():
    assert not state(("a", 0), original=Original(2, revision=0)).pairs[CHUNK].disputed
    assert state(("a", 0), original=Original(2, revision=1)).pairs[CHUNK].disputed
    assert not state(("a", 2), original=Original(2, revision=1)).pairs[CHUNK].disputed
    assert not state(("a", 0), ("a", 0), original=Original(2, revision=1)).pairs[CHUNK].disputed


@pytest.mark.parametrize("mark", ["unanswerable", "bad_question"])
def test_a_mark_on_a_query_with_gold_waits_for_confirmation(mark):
    marked = Entry(0, None, Kind.STATUS, mark, "a")
    assert QueryState({CHUNK: Original(0)}, [marked]).status("ok") == mark
    found = QueryState({CHUNK: Original(2)}, [marked])
    assert (found.status("ok"), found.awaits_confirmation("ok")) == ("ok", True)
    found.add(marked._replace(number=1, adjudicates=True))
    assert (found.status("ok"), found.awaits_confirmation("ok")) == (mark, False)
    found.add(marked._replace(number=2, value="ok"))
    assert found.status("ok") == "ok"


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([0, 1, 2, UNSURE])), min_size=1), st.data())
def test_a_revert_equals_never_having_said_it_and_can_be_reverted(said, data):
    target = data.draw(st.integers(0, len(said) - 1))
    found = state(*said)
    found.add(Entry(len(said), CHUNK, Kind.GRADE, None, "z", reverts=target))
    assert found.grades() == state(*said[:target], *said[target + 1 :]).grades()
    found.add(Entry(len(said) + 1, CHUNK, Kind.GRADE, None, "z", reverts=len(said)))
    assert found.grades() == state(*said).grades()
