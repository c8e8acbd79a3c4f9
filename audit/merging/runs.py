"""Turning the results in files into runs, without ever overwriting one unasked."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from hashlib import blake2b
from pathlib import PurePath
from typing import Any

import numpy as np

from audit.errors import RegradeError, quoted
from audit.merging.batch import Batch, Matched, is_bare
from audit.merging.queries import is_golden
from audit.metrics.arrays import pack
from audit.records import Mention, Record, Result
from audit.text.identity import digest


class IfExists(StrEnum):
    REFUSE = "refuse"
    REPLACE = "replace"
    APPEND = "append"


@dataclass
class RunChange:
    name: str
    action: str  # added, replaced, appended or unchanged
    rows: list[dict[str, Any]]
    unchanged: int


def group(batch: Batch, name: str | None) -> dict[str, dict[int, tuple[str, Matched]]]:
    """Each run's results by query number, with their digests."""
    runs: dict[str, dict[int, tuple[str, Matched]]] = {}
    stems = {file.name: PurePath(file.name).stem for file in batch.files}
    with_results = {file.name for file, record, _ in batch.records if record.result}
    for stem, count in Counter(stems[file] for file in with_results).items():
        if count > 1 and name is None:
            raise RegradeError(
                f"{count} files would make one run, {quoted(stem)}.",
                "Import them one at a time, each with its own name, or name the joint run with --run.",
            )
    for matched in batch.records:
        file, record, query = matched
        if record.result is not None:
            run, mark = name or stems[file.name], _digest(record, record.result)
            earlier_mark, earlier = runs.setdefault(run, {}).setdefault(query.query_no, (mark, matched))
            if earlier_mark != mark:
                raise RegradeError(
                    f"The run {quoted(run)} has another result for the query {quoted(query.query_id)} in "
                    f"{earlier.record.place}.",
                    "Remove one, or import them as separate runs.",
                    record.place,
                )
    return runs


def change(
    batch: Batch,
    name: str,
    results: Mapping[int, tuple[str, Matched]],
    stored: Mapping[int, tuple[str, bytes | None]] | None,
    if_exists: IfExists,
    labelled: Mapping[int, Mapping[int, object]],
) -> RunChange:
    """`stored` holds the digest and ranking of each result in the run of that name, if there is one."""
    rows = {number: _row(batch, mark, matched, labelled) for number, (mark, matched) in results.items()}
    if stored is None:
        return RunChange(name, "added", list(rows.values()), 0)
    if if_exists == IfExists.REPLACE:
        # Also where the file is the same, but its bare ids and texts now mean other chunks.
        if stored != {number: (row["digest"], row["ranking"]) for number, row in rows.items()}:
            return RunChange(name, "replaced", list(rows.values()), 0)
        return RunChange(name, "unchanged", [], len(rows))

    fresh = [
        matched for number, (mark, matched) in results.items() if number not in stored or stored[number][0] != mark
    ]
    if clash := next((matched for matched in fresh if matched.query.query_no in stored), None):
        raise RegradeError(
            f"The run {quoted(name)} exists, with another result for the query {quoted(clash.query.query_id)}.",
            "Give this run another name with --run, or overwrite the old one with --replace.",
            clash.record.place,
        )
    if fresh and if_exists != IfExists.APPEND:
        raise RegradeError(
            f"The run {quoted(name)} exists, with other queries.",
            "Give this run another name with --run, add to the old one with --append, or use --replace.",
            fresh[0].record.place,
        )
    added = [rows[matched.query.query_no] for matched in fresh]
    return RunChange(name, "appended" if added else "unchanged", added, len(rows) - len(added))


def _digest(record: Record, result: Result) -> str:
    """Of what the file says, so that the same file is recognised however the dataset has changed since."""

    def named(mentions: list[Mention] | None) -> Sequence[object] | None:
        if mentions is None or is_bare(mentions):
            return mentions
        return [m if isinstance(m, str) else [m.chunk_id, digest(m.text)] if m.text else m.chunk_id for m in mentions]

    said = named(result.ranking), named(result.context), result.context_size, result.answer, result.evaluations
    spelled = json.dumps([*said, result.passed, record.meta, record.extra], sort_keys=True).encode()
    return blake2b(spelled + (_packed_scores(result) or b""), digest_size=12).hexdigest()


def _packed_scores(result: Result) -> bytes | None:
    return None if result.scores is None else np.array(result.scores, "<f8").tobytes()


def _row(batch: Batch, mark: str, matched: Matched, labelled: Mapping[int, Mapping[int, object]]) -> dict[str, Any]:
    _, record, query = matched
    result = record.result or Result()
    given = batch.texts_given(record)
    # Where an id has several texts, or a text several ids, the one that has a label is meant.
    with_labels = batch.chunks.not_outdated(labelled.get(query.query_no, ()))

    def packed(mentions: list[Mention] | None) -> bytes | None:
        return None if mentions is None else pack(batch.numbers(mentions, given, with_labels))

    meta = (record.extra or {}) | (record.meta or {})
    if not is_golden(record):
        shared = (query.extra or {}) | (query.meta or {})
        meta = {field: value for field, value in meta.items() if shared.get(field) != value}
    return {
        "query_no": query.query_no,
        "digest": mark,
        "ranking": packed(result.ranking),
        "scores": _packed_scores(result),
        "context": packed(result.context),
        "context_size": result.context_size,
        "passed": result.passed,
        "evaluations": result.evaluations,
        "meta": meta or None,
        "answer": result.answer,
    }
