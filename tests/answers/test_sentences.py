import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.answers import sentences

PIECES = [*" \n\r.!?。\"'()[]|#*-`1aB😀\u0301\u2028\ud800", "```", "\n\n", "Dr. ", "[1]", "It is. ", "1. ", "中"]


def split(text):
    return [text[start:end] for start, end in sentences.split(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee paid $3.50 in the U.S. today.", "It was approx. 5% more."],
        ["Apple Inc. reported it, e.g. in Fig. 3.", "J. K. Rowling did not."],
        ["It rose.[1]", "It fell. [2][3]", "It held. (Source 2)", "It ended [1]."],
        ["It rose. [report#3]", "It fell."],
        ['He said "It is good."', "Then he left."],
        ['It was 5" long.', "It broke.", 'The 6" one held.'],
        ['"Why?" she asked.', "Nobody knew."],
        ["**It rose.**", "It fell."],
        ["Call `os.path.join` or System.Console.WriteLine(x).", "See example.com/a.html for more."],
        ["Nice 👩‍👩‍👧 day.", "Cafe\u0301 is open.", "𝒳 marks it."],
        ["To np. kot.", "Это т.е. кот.", "Am 3. Mai kam er."],
        ["यह घर है।", "वह बड़ा है।"],
        ["Half a pair \ud800 is kept.", "So is this."],
    ],
)
def test_prose(expected):
    assert split(" ".join(expected)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \n--- \n...", []),
        ("收入增长了3.5%。利润下降！为什么？", ["收入增长了3.5%。", "利润下降！", "为什么？"]),
        ("他说「好。」然后走了。", ["他说「好。」", "然后走了。"]),
        ("It rose.It fell.", ["It rose.", "It fell."]),
        (
            "Steps:\r\n1. Mix it. Wait.\r\n2) Bake\r\n  - slowly\n• Eat",
            ["Steps:", "Mix it.", "Wait.", "Bake", "slowly", "Eat"],
        ),
        ("-4 is low\n1.5 is high\n2021. A year", ["-4 is low", "1.5 is high", "2021.", "A year"]),
        ("## Results. Final\n> It rose.", ["Results. Final", "It rose."]),
        ("| a | b |\n|---|--:|\n| Inc. Ltd | 1. No |", ["| a | b |", "| Inc. Ltd | 1. No |"]),
        ("Run:\n```py\nx = 1. \n\n# Y\n```\nDone.", ["Run:", "x = 1. \n\n# Y", "Done."]),
        ("x = 1\n```\nIt ends. So does this.", ["x = 1", "It ends.", "So does this."]),
        (
            "The revenue of the whole group rose sharply in\nthe spring. It fell\nlater",
            ["The revenue of the whole group rose sharply in\nthe spring.", "It fell", "later"],
        ),
    ],
)
def test_layout(text, expected):
    assert split(text) == expected


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_spans_are_ordered_trimmed_and_in_bounds(text):
    last = 0
    for start, end in sentences.split(text):
        assert last <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
        last = end


@pytest.mark.parametrize("piece", ["'a' b. ", "(a) B. ", " ", "a.", "[", "```\n", "Dr. "])
def test_long_odd_text_is_quick(piece):
    began = time.process_time()
    sentences.split(piece * (100_000 // len(piece)))
    assert time.process_time() - began < 1
