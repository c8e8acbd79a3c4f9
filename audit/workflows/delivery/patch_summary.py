"""A patch in words: the Markdown for a pull request, and the lines that the command and the page share."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePath

from audit.workflows.delivery.patch_plan import Correction
from audit.workflows.delivery.patch_scores import Effect
from audit.workflows.delivery.patching import Left, Report

GITHUB_LIMIT = 65_536
SCORE_TITLES = ("Metric", "Before", "After", "Change")

_TEXT_CHARACTERS = 400
_EXAMPLES, _PEOPLE, _RUNS = 5, 20, 20
_LAST_WORDS = 300  # room to say what was left out
_WHAT = {
    "added": "Added",
    "removed": "Removed",
    "regraded": "Regraded",
    "reference_answer": "Reference answer corrected",
    "bad_question": "Dropped as a bad question",
    "unanswerable": "Marked unanswerable",
    "ok": "Marked answerable",
}


def headline(report: Report) -> str:
    if not report.changes:
        return f"Nothing to change in the file's {_count(report.records, 'record')}."
    counts = Counter(change.what for change in report.changes)
    parts = ", ".join(f"{words.lower()}: {counts[what]:,}" for what, words in _WHAT.items() if counts[what])
    return f"Corrections to {report.queries_changed:,} of {_count(report.records, 'record')} ({parts})."


def action(change: Correction) -> str:
    return _WHAT[change.what]


def basis(effect: Effect) -> str:
    same = f"{_count(effect.queries, 'query', 'queries')} that the file labels both before and after"
    return same + (f"; {effect.left_out:,} labelled on one side only are left out" if effect.left_out else "")


def score_rows(effect: Effect) -> list[tuple[str, str, str, str]]:
    pairs = ((name, old, effect.after[name]) for name, old in effect.before.items())
    return [
        (name, f"{old:.3f}", f"{new:.3f}", f"{round(new, 3) - round(old, 3):+.3f}")
        for name, old, new in pairs
        if old is not None and new is not None
    ]


def examples(left: Left) -> tuple[list[str], str]:
    """The first few, and words for the rest."""
    rest = len(left.items) - _EXAMPLES
    return left.items[:_EXAMPLES], f" and {rest:,} more" if rest > 0 else ""


def markdown(report: Report) -> str:
    """Measured in bytes, which no way of counting characters exceeds."""
    blocks = [*_opening(report), *_scores(report), *_left(report), *["### Changes"] * bool(report.changes)]
    queries = [_query(list(group)) for _, group in groupby(report.changes, lambda change: change.query_id)]
    room, shown = GITHUB_LIMIT - _LAST_WORDS, list[str]()
    for block in [*blocks, *queries]:
        if (room := room - len(block.encode()) - 2) < 0:
            cut = len(queries) - max(len(shown) - len(blocks), 0)
            shown.append(
                f"Left out to fit a pull request: the changes to {_count(cut, 'more query', 'more queries')}. "
                "`regrade patch --dry-run --json` lists everything."
            )
            break
        shown.append(block)
    return "\n\n".join(shown) + "\n"


def _opening(report: Report) -> Iterator[str]:
    yield f"## Ground truth corrections to {_text(PurePath(report.file).name)}"
    yield (
        f"{headline(report)} They come from the {_text(report.labels)} labels of the Regrade dataset "
        f"{_text(report.dataset)}, where a chunk is relevant from grade {report.min_grade}."
    )
    if people := Counter(person for change in report.changes for person in change.by):
        named = ", ".join(f"{_text(person)} ({count:,})" for person, count in people.most_common(_PEOPLE))
        yield f"By {named}" + (f" and {len(people) - _PEOPLE:,} more." if len(people) > _PEOPLE else ".")


def _scores(report: Report) -> Iterator[str]:
    if not (report.scores and report.changes):
        return
    yield "### Effect on the scores\n\nThe runs are the same on both sides. Only the file's labels differ."
    for effect in report.scores[:_RUNS]:
        yield f"Run {_text(effect.run)}, on the {basis(effect)}."
        if rows := score_rows(effect):
            yield "\n".join(f"| {' | '.join(row)} |" for row in [SCORE_TITLES, ("---", *["---:"] * 3), *rows])
    if len(report.scores) > _RUNS:
        yield f"Left out: {_count(len(report.scores) - _RUNS, 'more run')}."


def _left(report: Report) -> Iterator[str]:
    lines = []
    for left in report.left:
        first, rest = examples(left)
        lines.append(f"- {left.meaning}: {len(left.items):,} ({', '.join(_text(item, 80) for item in first)}{rest})")
    if lines:
        yield "### What the file does not carry, and what to check\n\n" + "\n".join(lines)


def _query(changes: list[Correction]) -> str:
    first = changes[0]
    lines = [f"Query {_text(first.query_id)}" + (f": {_text(first.query)}" if first.query else ""), ""]
    for change in changes:
        chunk = f" {_text(change.chunk_id)}, grade {change.grade}" if change.chunk_id else ""
        by = f"by {', '.join(map(_text, change.by))}" if change.by else "as imported"
        lines += [f"- {action(change)}{chunk}, {by}", *(f"  - {_text(note)}" for note in change.notes)]
    return "\n".join(lines)


def _text(text: str, limit: int = _TEXT_CHARACTERS) -> str:
    """As a code span: escaping alone does not stop GitHub from linking an address, an @name or a #12."""
    flat = " ".join("".join(each if each.isprintable() else " " for each in text[:limit]).split())
    flat += "…" * (len(text) > limit)
    fence = "`" * (max(map(len, re.findall("`+", flat)), default=0) + 1)
    return f"{fence} {flat} {fence}" if "`" in flat or not flat else f"`{flat}`"


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
