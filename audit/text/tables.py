"""Finding the pipe and HTML tables in a chunk, as cell text. Nothing that a chunk says is ever left out or run."""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple


class Cell(NamedTuple):
    text: str
    header: bool = False
    columns: int = 1
    rows: int = 1


Table = list[list[Cell]]
Block = str | Table

# Chunkers cut tables anywhere, so one may start at a row and may never end.
_HTML_EDGE = re.compile(r"<(table|tr)(?=[\s>])|</table\s*>", re.IGNORECASE)
# Any other tag is the chunk's own text: List<String>, <script>. The standard parser drops those, and is quadratic.
_TAG = re.compile(
    r"<(/?)(?![abiu]\s[^<>=]*+>)"  # not "if a <b and c> d"
    r"(table|thead|tbody|tfoot|caption|colgroup|col|tr|td|th|br|p|div|ul|ol|li|sup"
    r"|span|font|a|b|i|u|em|strong|sub|small|code|ix:\w++)((?:\s[^<>]*+)?)/?>",
    re.IGNORECASE,
)
_BREAKS = {"br", "p", "div", "li", "sup", "table"}  # a footnote mark must not become a digit of the number
_HAS_CELLS = re.compile(r"</t[dh]>|<tr[^<>]*+>\s*+<t[dh]", re.IGNORECASE)  # prose can name the tags too
_ENTITY = re.compile(r"&#?\w{1,32};")
_FIGURE = re.compile(r"[-+−($€£ ]*+\d[\d.,]*+[ %)a-zA-Z]{0,4}")
_PIPE = re.compile(r"(?<!\\)\|")
_RULE_CELL = re.compile(r":?-+:?")
_WIDEST_SPAN = 100


def blocks(text: str) -> list[Block]:
    """The text as prose and tables, in order."""
    found: list[Block] = []
    prose: list[str] = []
    for part, is_html in _split_html(text):
        if is_html and (table := _html_table(part)):
            found += [*_pipe_tables("".join(prose)), *table]
            prose.clear()
        else:
            prose.append(part)
    found += _pipe_tables("".join(prose))
    return [block for block in found if (block.strip() if isinstance(block, str) else block)]


def _split_html(text: str) -> Iterator[tuple[str, bool]]:
    start = depth = 0
    for edge in _HTML_EDGE.finditer(text):
        opened = (edge[1] or "").lower()
        if opened and not depth:
            yield text[start : edge.start()], False
            start, depth = edge.start(), 1
        elif opened == "table":
            depth += 1
        elif not opened and depth:
            depth -= 1
            if not depth:
                yield text[start : edge.end()], True
                start = edge.end()
    yield text[start:], depth > 0


def _html_table(markup: str) -> list[Block] | None:
    if not _HAS_CELLS.search(markup):
        return None
    rows: list[list[tuple[Cell, list[str]]]] = []
    before: list[str] = []  # a caption, mostly
    after: list[str] = []
    into, at = before, 0
    for tag in _TAG.finditer(markup):
        into.append(markup[at : tag.start()])
        closes, name, at = tag[1], tag[2].lower(), tag.end()
        if not closes and (name == "tr" or (name in ("td", "th") and not rows)):
            rows.append([])
        if name in ("td", "th") and not closes:
            into = []
            rows[-1].append((Cell("", name == "th", _span(tag[3], "colspan"), _span(tag[3], "rowspan")), into))
        elif name in ("td", "th"):
            into = after
            after.append(" ")
        elif name in _BREAKS:
            into.append(" ")
    into.append(markup[at:])
    table = [[cell._replace(text=_joined(parts)) for cell, parts in row] for row in rows if row]
    return [_joined(before), table, _joined(after)] if table else None


def _span(attributes: str, name: str) -> int:
    given = re.search(rf"""\b{name}\s*+=["'\s]*+(\d{{1,5}})""", attributes, re.IGNORECASE)
    return min(max(int(given[1]), 1), _WIDEST_SPAN) if given else 1


def _joined(parts: list[str]) -> str:
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), "".join(parts)).split())


def _pipe_tables(text: str) -> list[Block]:
    found: list[Block] = []
    prose: list[str] = []
    for piped, group in groupby(text.splitlines(), lambda line: bool(_PIPE.search(line))):
        lines = list(group)
        if piped and len(lines) > 1 and (table := _pipe_table(lines)):
            found += ["\n".join(prose), table]
            prose.clear()
        else:
            prose += lines
    return [*found, "\n".join(prose)]


def _pipe_table(lines: list[str]) -> Table | None:
    rows = [_pipe_cells(line) for line in lines]
    # A row of one or two dashes a cell is data: filings write nil that way.
    rules = [
        all(map(_RULE_CELL.fullmatch, row)) and any(("--" if number == 1 else "---") in cell for cell in row)
        for number, row in enumerate(rows)
    ]
    bare = [line.strip() for line in lines]
    # The first and last rows may be cut.
    framed = all(line.startswith("|") for line in bare[1:]) and all(line.endswith("|") for line in bare[:-1])
    # With neither frame nor rule, only its figures tell a table from shell pipelines.
    even = len({len(row) for row in rows}) == 1 and len(rows[0]) > 2 and not any("||" in line for line in lines)
    if not (any(rules) or framed or (even and any(_FIGURE.fullmatch(cell) for row in rows for cell in row[1:]))):
        return None
    head = rules.index(True) if any(rules) and (not rules[-1] or len(rows) == 2) else 0
    return [[Cell(text, number < head) for text in row] for number, row in enumerate(rows) if not rules[number]]


def _pipe_cells(line: str) -> list[str]:
    cells = _PIPE.split(line.strip().removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [cell.strip().replace("\\|", "|") for cell in cells]
