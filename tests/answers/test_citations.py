import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.answers import citations

IDS = ["report#3", "faq", "a, b", "9041"]


def cited(text, ids=IDS):
    return [(text[start:end], citation.passage) for start, end, citation in citations.find(text, ids)]


@pytest.mark.parametrize(
    ("marker", "places"),
    [
        ("[1]", [0]),
        ("[1, 2]", [0, 1]),
        ("[1,3]", [0, 2]),
        ("[1-3]", [0, 1, 2]),
        ("[^2]", [1]),
        ("[[2]]", [1]),
        ("[2](https://example.com/a)", [1]),
        ("【1】", [0]),
        ("【2†source】", [1]),
        ("(Source 2)", [1]),
        ("(Passages 1 and 3)", [0, 2]),
        ("(passage 1, passage 2)", [0, 1]),
        ("[doc 2]", [1]),
        ("[doc_2]", [1]),
        ("passage 2", [1]),
        ("passages 1, 2 and 4", [0, 1, 3]),
        ("[report#3]", [0]),
        ("(report#3)", [0]),
        ("[Source: faq]", [1]),
        ("[faq; report#3]", [1, 0]),
        ("[a, b]", [2]),
        ("[9041]", [3]),
        ("[7]", [None]),
        ("[report#9]", [None]),
    ],
)
def test_markers(marker, places):
    assert cited(f"It rose 😀 {marker}.") == [(marker, place) for place in places]


def test_markers_side_by_side():
    assert cited("It rose[1][3].") == [("[1]", 0), ("[3]", 2)]
    assert cited("Vitamin C [1]. In 2024[2].") == [("[1]", 0), ("[2]", 1)]


def test_a_number_is_a_place_before_it_is_an_id():
    assert cited("[1] [55]", ["55", "1"]) == [("[1]", 0), ("[55]", 0)]


def test_a_figure_after_a_marker_is_not_part_of_it():
    assert cited("In passage 2, 3 people left.") == [("passage 2", 1)]


@pytest.mark.parametrize(
    "text",
    [
        "Use `rows[1]` here.",
        "```\nfirst = rows [1]\n```",
        "Read items[0][1], x[1] and sys.argv[1].",
        "Set sizes = [1, 2].",
        "Income was $(4) million, or (3), or [1,200], or [350].",
        "It was decided in [2021] and (2022).",
        "It lies in [0, 1].",
        "He [sic] read the (faq) and [the guide](https://example.com).",
        "Document 2021 has a context 128k long.",
    ],
)
def test_not_markers(text):
    assert cited(text) == []


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from([*"[]()【】^,- 129`x²٣", "passage ", "faq", "[1]"])).map("".join))
def test_spans_are_ordered_and_places_exist(text):
    found = citations.find(text, IDS)
    spans = list(dict.fromkeys((start, end) for start, end, _ in found))
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    for start, end, citation in found:
        assert citation.marker == text[start:end] != ""
        assert citation.passage in (None, 0, 1, 2, 3)
