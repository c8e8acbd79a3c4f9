"""Recording a file of grades as one person's judgments."""

from collections import Counter
from dataclasses import dataclass, replace

from audit.errors import RegradeError, quoted
from audit.labels import Entry, Kind, Pair, QueryState
from audit.records import UNJUDGED, Contents
from audit.workflows import matching
from audit.workflows.database import Dataset
from audit.workflows.log import writing


@dataclass(frozen=True)
class LabelSummary:
    annotator: str
    added: int
    new_queries: int
    new_chunks: int
    skipped: dict[str, int]


def label_from_file(dataset: Dataset, person: str, file: Contents) -> LabelSummary:
    graded = [replace(record, result=None) for record in file.records if record.labels]
    if not graded:
        raise RegradeError(
            "The file holds no grades.", "Give qrels, a table of grades, or records with labels.", file.name
        )
    skipped = Counter(file.skipped)
    with dataset.write() as tx:
        batch = matching.match(tx, [replace(file, records=graded, corpus=[])], learn=False)
        if len(batch.queries.all) > len(batch.queries.added) and not any(
            batch.queries.knows(matched.query) for matched in batch.records
        ):
            raise RegradeError(
                f"None of its queries, such as {quoted(batch.records[0].query.query_id)}, is in this dataset.",
                "Check the file and --dataset, or import the queries first.",
                file.name,
            )
        labels = batch.labels({})
        if matching.is_news(batch):
            matching.save(tx, batch)
        with writing(tx, person, labels) as pen:
            for query_no, by_chunk in labels.items():
                from_files = _last_from_files(pen.states[query_no], pen.person)
                for chunk_no, label in by_chunk.items():
                    value = str(label.grade)
                    latest = pen.states[query_no].pairs.get(chunk_no, Pair()).votes.get(pen.person)
                    if label.grade == UNJUDGED:
                        skipped["negative grades"] += 1
                    elif latest and latest.value == value:
                        skipped["grades already recorded"] += 1
                    elif from_files.get(chunk_no) == value:
                        skipped["grades since changed in the browser"] += 1
                    else:
                        note = (label.extra or {}).get("note")
                        entry = Entry(0, chunk_no, Kind.GRADE, value, pen.person, source="file")
                        pen.write(query_no, entry, note=str(note) if note else None)
    return LabelSummary(pen.person, len(pen.rows), len(batch.queries.added), len(batch.chunks.added), dict(skipped))


def _last_from_files(state: QueryState, person: str) -> dict[int | None, str | None]:
    mine = (entry for entry in state.entries if entry.person == person and entry.number not in state.void)
    return {entry.chunk_no: entry.value for entry in mine if entry.source == "file"}
