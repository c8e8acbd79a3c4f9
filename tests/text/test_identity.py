from hashlib import blake2b

import pytest

from audit.text.identity import digest, is_start_of, same_wording


def test_a_digest_ignores_only_spacing_and_the_form_of_accents():
    assert digest(" Cafe\u0301\n au\u00a0lait ") == blake2b("Café au lait".encode(), digest_size=8).hexdigest()
    assert len({digest(text) for text in ("a b", "ab", "A b")}) == 3


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ("Yesterday's  sales fell by\n4 percent.", True),
        ("Yesterday's sales fell by", True),
        ("Yesterday's...", True),
        ("Yesterday's […] [truncated]", True),
        ("Yes", False),
        ("…", False),
        ("Yesterday's sales fell by 5", False),
    ],
)
def test_a_text_cut_short(part, expected):
    assert is_start_of(part, "Yesterday's sales fell by 4 percent.") is expected


def test_same_wording():
    assert same_wording("What is  the Straße?", "what is the STRASSE")
    assert not same_wording("Sales in 2024?", "Sales in 2025?")
