"""BEIR: the three files that `GenericDataLoader` reads from a folder."""

import csv
import io
import json
import zipfile
from collections.abc import Iterable, Mapping
from typing import Any

from audit.formats.writers import encoded, given
from audit.formats.writing.losses import Golden, Tally, nothing_left
from audit.records import Chunk

_UNIX, _READABLE = 3, 0o100644 << 16


def files(golden: Golden, corpus: Iterable[Chunk]) -> dict[str, bytes]:
    queries, qrels, labels = [], io.StringIO(), 0
    writer = csv.writer(qrels, delimiter="\t", lineterminator="\n")
    writer.writerow(["query-id", "corpus-id", "score"])
    for query in golden.unmarked().losing("groups", "reference"):
        record = query.record
        golden.tally["blank queries"] += record.text is None
        golden.tally["facts"] += any((record.query_type, record.required_facts, record.expected_elements))
        metadata = {**(record.extra or {}), **(record.meta or {})}
        queries.append(_line({"_id": record.query_id, "text": record.text or "", "metadata": metadata}))
        writer.writerows([record.query_id, label.chunk.chunk_id, label.grade] for label in query.labels)
        labels += len(query.labels)
    if not labels:
        raise nothing_left("BEIR", golden.tally)
    return {
        "corpus.jsonl": encoded(_document(chunk, golden.tally) for chunk in corpus),
        "queries.jsonl": encoded(queries),
        "qrels/test.tsv": qrels.getvalue().encode(),
    }


def _document(chunk: Chunk, tally: Tally) -> str:
    tally["textless"] += chunk.text is None
    metadata = dict(chunk.metadata or {})
    title = metadata.pop("title") if isinstance(metadata.get("title"), str) else ""
    known = {"_id": chunk.chunk_id, "title": title, "text": chunk.text or "", "metadata": metadata}
    return _line(known | given(parent_id=chunk.parent_id))


def _line(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False) + "\n"


def zipped(members: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            member = zipfile.ZipInfo(name)  # dated 1980, whenever it is written
            member.create_system, member.external_attr = _UNIX, _READABLE
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()
