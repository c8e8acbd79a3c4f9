"""The changed lines, as a unified diff. Made from the edits, since comparing two large files can take minutes."""

from collections.abc import Iterator

from audit.formats.patching.document import Document
from audit.formats.patching.nodes import Edit
from audit.formats.patching.splicing import edited

_CONTEXT = 3
_WIDTH = 400
_SEEN, _LEAD = 110, 50  # a line that first differs beyond _SEEN is shown from _LEAD characters before


def lines(document: Document, edits: list[Edit]) -> Iterator[str]:
    """For reading: long lines are cut down to the part that changes."""
    shown = 0
    for start, end, group in _hunks(document, edits):
        above = start
        for _ in range(_CONTEXT):
            above = max(document.line_start(max(above - 1, 0)), shown)
        context = [line for line in document.text[above:start].splitlines() if len(line) < _SEEN]
        old, new = document.text[start:end].splitlines(), edited(document.text, group, start, end).splitlines()
        skips = [_skip(*pair) for pair in zip(old, new, strict=True)] if len(old) == len(new) else []
        if above > shown or not shown:
            yield f"@@ line {document.place(start).line:,} @@"
        yield from (f" {line}" for line in context)
        for sign, part in (("-", old), ("+", new)):
            yield from (sign + _cut(line, skips[place] if skips else 0) for place, line in enumerate(part))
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


def _skip(old: str, new: str) -> int:
    same = next((place for place, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), 0)
    return same - _LEAD if same > _SEEN else 0
