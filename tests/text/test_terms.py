import pytest

from audit.text.terms import terms


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("What did Norvane's R&D cost in 2025? The cost!", ["norvane", "r", "d", "cost", "2025"]),
        ('max_retries AND "café"* __', ["max_retries", "café"]),
        ("Who is it?", ["who", "is", "it"]),
        ("भारत की राजधानी", ["भारत", "की", "राजधानी"]),
        ("?!", []),
    ],
)
def test_terms(query, expected):
    assert terms(query) == expected


def test_a_long_query_gives_its_first_terms():
    assert terms(" ".join(f"w{number}" for number in range(5000))) == [f"w{number}" for number in range(40)]
