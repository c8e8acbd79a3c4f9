"""What a format cannot carry: leaving it out, counting it, and saying so."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from audit.errors import RegradeError
from audit.records import GoldenLabel, GoldenQuery, Status

Tally = Counter[str]

_NOTES = {
    "marked": "Unanswerable queries and bad questions, left out because {format} cannot mark them",
    "bad": "Bad questions, left out",
    "no wording": "Queries with no text, left out",
    "nothing relevant": "Queries with no relevant chunk, left out",
    "same wording": "Queries worded like an earlier one, left out because {format} knows a query by its text",
    "not in run": "Queries that the run lacks, left out",
    "other texts": "Grades for another text of a chunk than the one in the corpus, left out",
    "older texts": "Grades for an earlier text of a chunk, left out in favour of the newest graded text",
    "disputed": "Disputed pairs, exported with the lower median of their grades",
    "unconfirmed": "Queries marked unanswerable or bad that still wait for confirmation, exported as they were",
    "not relevant": "Grades below min_grade, left out because {format} lists only relevant chunks",
    "partly relevant": "Partly relevant chunks, listed like the highly relevant ones",
    "groups": "Queries whose evidence groups are left out, so that any one relevant chunk will do",
    "empty groups": "Evidence groups with no relevant chunk, left out",
    "reference": "Reference answers, left out",
    "details": "Queries whose type, required facts, expected elements or metadata are left out",
    "facts": "Queries whose type, required facts or expected elements are left out",
    "query ids": "Queries written without their own or their chunks' ids",
    "chunk metadata": "Labels whose chunk metadata or extra fields are left out",
    "chunk details": "Chunks whose parent or metadata is left out",
    "textless left out": "Relevant chunks with no text, left out",
    "textless": "Chunks with no text, written with an empty one or by id alone",
    "blank queries": "Queries with no text, written with an empty one",
    "no answer": "Queries for which the run has no answer",
    "no context": "Queries for which the run recorded no context",
    "line breaks": "Queries whose line breaks became spaces",
    "commas": "Queries with a comma in their text or a chunk id, which Quepid's import dialog may refuse",
    "repeats": "Repeated chunks, written under made-up ids because trec_eval refuses repeats",
}


class Golden(NamedTuple):
    """What a writer works from, and where it counts what it loses."""

    queries: Iterable[GoldenQuery]
    min_grade: int
    tally: Tally

    def without(self, reason: str, applies: Callable[[GoldenQuery], object]) -> "Golden":
        def kept() -> Iterator[GoldenQuery]:
            for query in self.queries:
                if applies(query):
                    self.tally[reason] += 1
                else:
                    yield query

        return self._replace(queries=kept())

    def unmarked(self) -> "Golden":
        """Without the unanswerable and dropped queries, which would count in another tool's means."""
        return self.without("marked", lambda query: query.record.status != Status.OK)

    def worded(self) -> "Golden":
        return self.without("no wording", lambda query: query.record.text is None)

    def askable(self) -> "Golden":
        """An unanswerable query still tests a generator."""
        return self.without("bad", lambda query: query.record.status == Status.BAD).worded()

    def losing(self, *aspects: str) -> Iterator[GoldenQuery]:
        for query in self.queries:
            for aspect in aspects:
                self.tally[aspect] += _AMOUNTS[aspect](query, self.min_grade)
            yield query

    def relevant(self, query: GoldenQuery) -> list[GoldenLabel]:
        return [label for label in query.labels if label.grade >= self.min_grade]


def _has_details(query: GoldenQuery, _min_grade: int) -> bool:
    record = query.record
    return any((record.query_type, record.required_facts, record.expected_elements, record.meta, record.extra))


_AMOUNTS: dict[str, Callable[[GoldenQuery, int], int]] = {
    "not relevant": lambda query, least: sum(label.grade < least for label in query.labels),
    "partly relevant": lambda query, least: sum(least <= label.grade < 2 for label in query.labels),
    "groups": lambda query, _: bool(query.evidence_groups),
    "reference": lambda query, _: bool(query.record.reference_answer),
    "details": _has_details,
    "query ids": lambda query, _: 1,
    "chunk metadata": lambda query, _: sum(bool(label.chunk.metadata or label.extra) for label in query.labels),
}


def notes(tally: Tally, format_name: str) -> list[str]:
    return [f"{note.format(format=format_name)}: {tally[name]:,}." for name, note in _NOTES.items() if tally[name]]


def nothing_left(tool: str, tally: Tally) -> RegradeError:
    """The other tools' loaders fail on an empty set, with no hint of why."""
    cause = " ".join([f"There is nothing that {tool} could load.", *notes(tally, tool)])
    return RegradeError(cause, "Import what is missing, or export as jsonl.")
