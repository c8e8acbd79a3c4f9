"""Ragas test sets and results, in the names of 0.2 and later, and of earlier releases."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

from audit.errors import RegradeError, quoted
from audit.formats import cells, names, values
from audit.formats.names import Fields, field_name
from audit.formats.peers import dialect
from audit.formats.peers.dialect import Dialect, Given, Note
from audit.formats.peers.precedence import LABELS, UNPAIRED
from audit.formats.rows import Items, Rows
from audit.formats.values import GradeMap

_HOP = re.compile(r"\s*<(\d{1,3})-hop>\s*")
_MEANS = re.compile(r"(average|avg|mean|overall|total)s?( scores?)?:?|", re.IGNORECASE)
_ABOUT_A_METRIC = re.compile("^scores$|threshold|reason|explanation|comment")
_GOLD = ("reference_contexts", "ground_truth_context", "ground_truth_contexts")
_CONTEXTS = {"contexts", "retrieved_contexts", "retrieved_context_ids", "reference_context_ids", *_GOLD}
_ANSWERS = ("response", "answer", "generated_answer")
_METRIC = re.compile(
    "faithful|relevanc|precision|recall|correctness|similarity|utili[sz]ation|sensitivity|groundedness|accuracy"
    "|harmfulness|maliciousness|coherence|conciseness|exact_match|string_present|rubrics$"
)


def fits(keys: set[str]) -> bool:
    is_asked = keys & {"question", "query", "query_id"}
    return "user_input" in keys or bool(is_asked and keys & {*_CONTEXTS, "ground_truth", "ground_truths"})


def is_plain_export(keys: list[str]) -> bool:
    """Regrade's export of a set with no chunks, which has ids like its own records, but no other text or run."""
    known = names.find(keys, names.QUERY)
    others = set(keys) - set(known.values())
    is_ours = known.keys() & {"query", "relevant_chunk_ids", "judgments", "retrieved", "context", "answer"}
    return not is_ours and "user_input" in others and bool(len(others) == 1 or others & {"reference", "response"})


def _metrics(keys: list[str]) -> list[str]:
    """A test set can have scores of its own, such as its critic's."""
    keys = [key for key in keys if not _ABOUT_A_METRIC.search(key)]
    ran = {*_ANSWERS, "retrieved", "retrieved_contexts", "retrieved_context_ids"}
    if "evolution_type" not in keys:
        ran.add("contexts")
    is_run = not ran.isdisjoint(keys) or any(map(_METRIC.search, keys))
    return [key for key in keys if _METRIC.search(key) or "score" in key] if is_run else []


def translate(rows: Rows, _grade_map: GradeMap, note: Note) -> Items:
    keys = [field_name(key) for key in rows.all_field_names()]
    metrics = _metrics(keys)
    # Before 0.2, a test set's gold and a run's chunks had the same name.
    is_gold = "contexts" in keys and not (metrics or {*_ANSWERS, *_GOLD} & {*keys})
    if is_gold and "evolution_type" not in keys and not LABELS.isdisjoint(keys):
        note('"contexts" is read as the ranking. If it is gold, say so with --map relevant.text=contexts.')
        is_gold = False
    is_gold = is_gold or {"contexts", "retrieved_contexts"} <= {*keys}
    if is_gold:
        note('"contexts" is read as gold. If it is what was retrieved, say so with --map retrieved.text=contexts.')
    gold, retrieved = ((*_GOLD, "contexts"), ()) if is_gold else (_GOLD, ("contexts",))

    def record(given: Given) -> Fields:
        if isinstance(query := given.take("user_input", "question", "query"), list):
            raise RegradeError("The sample is a conversation.", "Import single-turn samples only.")
        found = _chunks(given.take("retrieved_contexts", *retrieved), given.take("retrieved_context_ids"), rows.skipped)
        labels = _chunks(given.take(*gold), given.take("reference_context_ids"), rows.skipped)
        return given.record(
            query=query,
            answer=given.take("response", "generated_answer"),
            reference_answer=_reference(given),
            retrieved=None if found is None else [chunk for _, chunk in found],
            scores=_scores(given, metrics, rows.skipped),
            **_gold(labels or []),
        )

    return dialect.first_of_repeats(_without_means(dialect.each(rows, record), rows), rows, note)


def _without_means(items: Items, rows: Rows) -> Items:
    """People add a row of averages under their results."""
    for place, record in items:
        if record.keys() - {"query", "metadata"} == {"scores"} and _MEANS.fullmatch(
            str(record.get("query", "")).strip()
        ):
            rows.skipped["rows of averages"] += 1
        else:
            yield place, record


def _chunks(texts: Any, ids: Any, skipped: Counter[str]) -> list[tuple[int | None, Fields]] | None:
    """Each with the hop that its text is marked with."""
    texts, ids = cells.texts(texts, "The list of contexts"), cells.ids(ids, "The list of context ids")
    if texts is None and ids is None:
        return None
    found = [_unmarked(dialect.chunk(text)) for text in texts or ()]
    if not ids:
        return found
    if len(found) != len(ids):
        skipped[UNPAIRED] += len(found)
        found = [(None, {})] * len(ids)
    return [(hop, chunk | {"chunk_id": key}) for (hop, chunk), key in zip(found, ids, strict=True)]


def _unmarked(chunk: Fields) -> tuple[int | None, Fields]:
    if isinstance(text := chunk.get("text"), str) and (marker := _HOP.match(text)):
        return int(marker[1]), chunk | {"text": text[marker.end() :]}
    return None, chunk


def _gold(chunks: list[tuple[int | None, Fields]]) -> Fields:
    hops = sorted({hop for hop, _ in chunks if hop is not None})
    if len(hops) < 2:
        return {"relevant_chunk_ids": [chunk for _, chunk in chunks] or None}
    return {
        "evidence_groups": [[chunk for hop, chunk in chunks if hop == each] for each in hops],
        "relevant_chunk_ids": [chunk for hop, chunk in chunks if hop is None],
    }


def _reference(row: Given) -> str | None:
    """Under its older names it may be a list, also in a cell."""
    if (given := row.take("reference")) is None:
        given = row.take("ground_truth", "ground_truths", "expected_answer")
        with suppress(RegradeError):
            given = cells.texts(given, "The reference")
    return "\n".join(values.texts(given, "The reference") or ()) or None


def _scores(given: Given, metrics: list[str], skipped: Counter[str]) -> Fields | None:
    found = {}
    for name in metrics:
        try:
            found[name] = values.number(given.peek(name), name)
            given.drop(name)
        except RegradeError:
            skipped[f"values of {quoted(name)} that are no numbers, and stay as metadata"] += 1
    return found if any(score is not None for score in found.values()) else None


DIALECT = Dialect("ragas", fits, translate)
