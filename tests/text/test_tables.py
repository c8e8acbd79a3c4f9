import re
import time
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.text.tables import Cell, blocks


def plain(text):
    return [b if isinstance(b, str) else [[cell.text for cell in row] for row in b] for b in blocks(text)]


def test_a_pipe_table_between_prose():
    assert blocks("Sales:\n| Year | a \\| b |\n|:--|--:|\n| 2025 | (3) |\nIn millions.") == [
        "Sales:",
        [[Cell("Year", True), Cell("a | b", True)], [Cell("2025"), Cell("(3)")]],
        "In millions.",
    ]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("12 | 13 |\n| Tax | 4 | 5 |\n| Net | 8", [["12", "13"], ["Tax", "4", "5"], ["Net", "8"]]),
        ("Item | 2024 | 2025\nNet | $1,200 | (3)", [["Item", "2024", "2025"], ["Net", "$1,200", "(3)"]]),
        ("| a | b |\n|---|---|\n| -- | -- |\n| - | - |", [["a", "b"], ["--", "--"], ["-", "-"]]),
        ("<tr><td>a</td><td>b</td></tr><tr><td>c", [["a", "b"], ["c"]]),
        ("<TABLE><TR><TD nowrap>a<TD>b<br/>c</TABLE>", [["a", "b c"]]),
        ("<table><tr><td><b>41</b><sup>1</sup></td><td>R&amp;D&nbsp;</td></tr></table>", [["41 1", "R&D"]]),
    ],
)
def test_cut_and_untidy_tables(text, rows):
    assert plain(text) == [rows]


@pytest.mark.parametrize(
    "text",
    [
        "Run:\ncat log | grep x | wc -l\nls | sort | head -5\nThen look.",
        "cat log \\\n  | grep x \\\n  | sort",
        "if a || b\nor 1 || 2",
        "x = a\n  || b\n  || c",
        "int | None\nstr | None",
        "Use a <table> with <tr> and <td> tags.",
    ],
)
def test_code_and_prose_are_no_tables(text):
    assert blocks(text) == [text]


def test_spans_headers_and_captions():
    html = '<table><caption>Sales</caption><tr><th colspan="2">Year<td rowspan=9999>1<td colspan=x>2</table> After'
    assert blocks(html) == ["Sales", [[Cell("Year", True, 2), Cell("1", rows=100), Cell("2")]], " After"]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<script>never closed",
        "List<String>",
        "a <b and c> d",
        "<!-- x -->",
        "<![x",
        "1 < 2",
    ],
)
def test_other_markup_stays_text(text):
    assert plain(f"<table><tr><td>{text}</td><td>next</td></tr></table>") == [[[text, "next"]]]


PIECES = ["<table>", "</table>", "<tr>", "</tr>", "<td>", "</td>", "<script>", "<!--", "|", "---", "\n", " ", "7", "8"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_no_text_is_lost(text):
    assert Counter(re.findall(r"\d", str(plain(text)))) == Counter(re.findall(r"\d", text))


@pytest.mark.parametrize("unit", ["<a ", "<td ", "<tr ", "<table>", "</table ", "&#1", "1", " ", "|", "|\n", "<!--"])
def test_time_is_linear(unit):
    started = time.process_time()
    for start in ("<table><tr><td>", "a | b | c\na | b | "):
        assert blocks(start + unit * 30_000 + "x")
    assert time.process_time() - started < 2
