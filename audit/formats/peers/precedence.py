"""Where a row says one thing twice, in a tool's names and in Regrade's own or mapped ones, Regrade's win."""

from collections import Counter
from functools import lru_cache
from typing import Any

from audit.errors import quoted
from audit.formats import names, values
from audit.formats.names import Fields
from audit.formats.refusals import LayoutError

UNPAIRED = "texts that do not pair up with their ids"
LABELS = {"relevant_chunk_ids", "judgments", "evidence_groups"}

_suspects = lru_cache(maxsize=256)(names.suspects)


def merged(theirs: Fields, ours: Fields, skipped: Counter[str]) -> Fields:
    found = theirs | ours
    if "relevant_chunk_ids" in ours or "judgments" in ours:
        found |= dict.fromkeys(LABELS - ours.keys())
        name = "relevant_chunk_ids" if "relevant_chunk_ids" in ours else "judgments"
        grouped = [chunk for group in theirs.get("evidence_groups") or () for chunk in group]
        found[name] = _paired(ours[name], [*grouped, *(theirs.get("relevant_chunk_ids") or ())], skipped)
    if "retrieved" in ours:
        found["retrieved"] = _paired(ours["retrieved"], theirs.get("retrieved") or [], skipped)
    for name in ("scores", "metadata"):
        if name in ours and isinstance(ours[name], dict | None):
            found[name] = (theirs.get(name) or {}) | (ours[name] or {}) or None
    for name in ("query", "reference_answer", "answer"):
        if theirs.get(name) not in (None, "", found.get(name)):
            found["metadata"] = {f"original_{name}": theirs[name]} | (found.get("metadata") or {})
    return {name: value for name, value in found.items() if value is not None}


def _paired(ours: Any, theirs: list[Fields], skipped: Counter[str]) -> Any:
    """By position, where the lists are equally long and nowhere disagree."""
    if not theirs:
        return ours
    if isinstance(ours, list) and len(ours) == len(theirs):
        pairs = list(zip(map(_filled, theirs), map(_filled, ours), strict=True))
        if all(a.get(key, b[key]) == b[key] for a, b in pairs for key in b.keys() & {"chunk_id", "text"}):
            return [a | b for a, b in pairs]
    skipped[UNPAIRED] += len(theirs)
    return ours


def _filled(chunk: Any) -> Fields:
    if not isinstance(chunk, dict):
        chunk = {"text" if isinstance(chunk, str) and values.is_sentence(chunk) else "chunk_id": chunk}
    known, rest = names.split(chunk, names.JUDGMENT)
    known = known | {"chunk_id": values.identifier(known.get("chunk_id"), "chunk_id")}
    return rest | {name: value for name, value in known.items() if value is not None or name == "grade"}


def check_left_over(record: Fields, rest: Fields) -> None:
    """Refuses a field that would become metadata, though it seems to hold labels or chunks that the record lacks."""
    names.check_spelling(rest, {m: key for m, key in _suspects((*record, *rest)).items() if key in rest})
    has_labels, has_ranking = not LABELS.isdisjoint(record), "retrieved" in record
    left = names.find(rest, {**names.PAIR, "context": ()})
    if "context" in left and not (has_labels and has_ranking):
        key = left["context"]
        raise LayoutError(
            f"{quoted(key)} may be gold, or what was retrieved.",
            f"Say which with --map relevant.text={key} or --map retrieved.text={key}.",
        )
    if "chunk_id" in left and not has_labels and ("grade" in left or not has_ranking):
        key = left["chunk_id"]
        raise LayoutError(
            f"{quoted(key)} names a chunk, but the row has no gold.",
            f"If it is the relevant chunk, say so with --map relevant_chunk_ids={key}. If each row grades one, "
            "name the columns query, chunk_id and grade.",
        )
