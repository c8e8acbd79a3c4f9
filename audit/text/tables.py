"""Finding the pipe and HTML tables in a chunk, as cell text. Nothing that a chunk says is ever left out or run."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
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
_PIPE = re.compile(r"(?<!\\)\|")
_RULE_CELL = re.compile(r":?-+:?")
_WIDEST_SPAN = 100


def blocks(text: str) -> list[Block]:
    """The text as prose and tables, in order."""
    found: list[Block] = []
    for part, is_html in _split_html(text):
        found += _html_table(part) if is_html else _pipe_tables(part)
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


class _TableParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[tuple[Cell, list[str]]]] = []
        self.before: list[str] = []  # a caption, mostly
        self.after: list[str] = []
        self._into = self.before

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr" or (tag in ("td", "th") and not self.rows):
            self.rows.append([])
        if tag in ("td", "th"):
            given = dict(attrs)
            self._into = []
            self.rows[-1].append((Cell("", tag == "th", _span(given, "colspan"), _span(given, "rowspan")), self._into))
        elif tag in ("br", "p", "div", "li", "sup"):  # a footnote mark must not become a digit of the number
            self._into.append(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th"):
            self._into = self.after
            self.after.append(" ")

    def handle_data(self, data: str) -> None:
        self._into.append(data)


def _span(attributes: dict[str, str | None], name: str) -> int:
    value = attributes.get(name) or ""
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() and len(value) < 6 else 1


def _joined(parts: list[str]) -> str:
    return " ".join("".join(parts).split())


def _html_table(html: str) -> list[Block]:
    parser = _TableParser()
    try:
        parser.feed(html)
        parser.close()
    except AssertionError:  # how the standard parser rejects a malformed `<![` section
        return [html]
    table = [[cell._replace(text=_joined(parts)) for cell, parts in row] for row in parser.rows if row]
    return [_joined(parser.before), table, _joined(parser.after)] if table else [html]


def _pipe_tables(text: str) -> Iterator[Block]:
    for piped, group in groupby(text.splitlines(), lambda line: bool(_PIPE.search(line))):
        lines = list(group)
        table = _pipe_table(lines) if piped and len(lines) > 1 else None
        yield table or "\n".join(lines)


def _pipe_table(lines: list[str]) -> Table | None:
    rows = [_pipe_cells(line) for line in lines]
    # A row of lone dashes is data: filings write nil that way.
    rules = [all(map(_RULE_CELL.fullmatch, row)) and any("--" in cell for cell in row) for row in rows]
    framed = all(line.lstrip().startswith("|") for line in lines)
    even = len({len(row) for row in rows}) == 1 and len(rows[0]) > 2 and not any("||" in line for line in lines)
    if not (any(rules) or framed or even):
        return None
    head = rules.index(True) if any(rules) and not rules[-1] else 0
    return [[Cell(text, number < head) for text in row] for number, row in enumerate(rows) if not rules[number]]


def _pipe_cells(line: str) -> list[str]:
    cells = _PIPE.split(line.strip().removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [cell.strip().replace("\\|", "|") for cell in cells]
