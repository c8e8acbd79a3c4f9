"""Recording a file of grades as one person's judgments."""

from collections import Counter
from dataclasses import dataclass, replace

from audit.errors import RegradeError, quoted
from audit.labels import BLIND, UNSURE, Entry, Kind
from audit.records import UNJUDGED, Contents
from audit.workflows import matching
from audit.workflows.cards import own_grades
from audit.workflows.database import Dataset
from audit.workflows.log import writing
from audit.workflows.states import read_states


@dataclass(frozen=True)
class LabelSummary:
    annotator: str
    added: int
    new_queries: int
    new_chunks: int
    skipped: dict[str, int]


def label_from_file(dataset: Dataset, person: str, file: Contents, *, blind: bool = False) -> LabelSummary:
    graded = [replace(record, result=None) for record in file.records if record.labels]
    if not graded:
        raise RegradeError(
            "The file holds no grades.", "Give qrels, a table of grades, or records with labels.", file.name
        )
    skipped, name = Counter(file.skipped), dataset.database.person(person)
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
        states = read_states(tx, {each.query.query_no for each in batch.records}) if batch.chunks.has_editions else {}
        own = {
            query_no: {
                no: int(grade) for no, grade in own_grades(state.pairs, name).items() if grade and grade != UNSURE
            }
            for query_no, state in states.items()
        }
        labels = batch.labels(own, newest=True)  # a person's new grade is for the newest text
        if matching.is_news(batch):
            matching.save(tx, batch)
        with writing(tx, person, labels) as pen:
            for query_no, by_chunk in labels.items():
                for chunk_no, label in by_chunk.items():
                    entry = Entry(
                        0, chunk_no, Kind.GRADE, str(label.grade), pen.person, source=BLIND if blind else "file"
                    )
                    if label.grade == UNJUDGED:
                        skipped["negative grades"] += 1
                    elif reason := pen.repeats(query_no, entry):
                        skipped[f"grades {reason}"] += 1
                    else:
                        note = (label.extra or {}).get("note")
                        pen.write(query_no, entry, note=str(note) if note else None)
    return LabelSummary(pen.person, len(pen.rows), len(batch.queries.added), len(batch.chunks.added), dict(skipped))
