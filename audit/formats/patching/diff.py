"""The changed lines, as a unified diff. Made from the edits, since comparing two large files can take minutes."""

from collections.abc import Iterator
from os.path import commonprefix

from audit.formats.patching.document import Document
from audit.formats.patching.nodes import Edit
from audit.formats.patching.splicing import edited

_CONTEXT = 3
_WIDTH, _LEAD = 400, 120


def lines(document: Document, edits: list[Edit]) -> Iterator[str]:
    """For reading: long lines are cut down to the part that changes."""
    shown = 0
    for start, end, group in _hunks(document, edits):
        above = start
        for _ in range(_CONTEXT):
            above = max(document.line_start(max(above - 1, 0)), shown)
        context = [line for line in document.text[above:start].splitlines() if len(line) < _LEAD]
        old, new = document.text[start:end], edited(document.text, group, start, end)
        same = len(commonprefix([old, new]))  # noqa: RUF071
        skip = max(same - _LEAD, 0) if len(old.splitlines()) == 1 and len(old) > _WIDTH else 0
        if above > shown or not shown:
            yield f"@@ line {document.place(start).line:,} @@"
        for sign, part in ((" ", context), ("-", old.splitlines()), ("+", new.splitlines())):
            yield from (sign + _cut(line, skip if sign != " " else 0) for line in part)
        shown = end


def _hunks(document: Document, edits: list[Edit]) -> list[tuple[int, int, list[Edit]]]:
    hunks: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        start = document.line_start(edit.start)
        whole_lines = start == edit.start and not document.column(edit.end) and edit.text[-1:] in ("", "\n", "\r")
        end = edit.end if whole_lines else document.line_end(edit.end)
        group: list[Edit] = []
        if hunks and start <= hunks[-1][1]:
            start, _, group = hunks.pop()
        group.append(edit)
        hunks.append((start, end, group))
    return hunks


def _cut(line: str, skip: int) -> str:
    return "…" * bool(skip) + line[skip : skip + _WIDTH] + "…" * (len(line) > skip + _WIDTH)
