"""From original labels and the judgment log to what holds now. This is the only place that decides it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from audit import evidence
from audit.records import Status
from audit.verdicts import CHOICES, YES

UNSURE = "unsure"
SUGGESTED = "suggestion"  # the source of a grade that a machine proposed and a person accepted
BLIND = "blind"  # the source of a grade given with no sight of rank, run or earlier grades


class Kind(StrEnum):
    GRADE = "grade"  # of a chunk: "0", "1", "2" or UNSURE
    NOTE = "note"  # on a chunk, or with none on the query
    STATUS = "status"
    REFERENCE_ANSWER = "reference_answer"
    QUERY_TYPE = "query_type"
    GROUPS = "groups"  # the evidence groups that a chunk is in, such as "1,2"
    TAG = "tag"  # a root cause, named in the target: yes or no


class Entry(NamedTuple):
    """One line of the log. One that `reverts` another has no effect but to void it."""

    number: int
    chunk_no: int | None
    kind: str
    value: str | None
    person: str
    reverts: int | None = None
    adjudicates: bool = False
    source: str = "browser"
    subject: str | None = None  # on a verdict, the answer that it is about
    target: str | None = None

    @property
    def topic(self) -> tuple[object, ...]:
        """Within a query, a person's later entry on the same topic takes the place of their earlier one."""
        return self.kind, self.chunk_no, self.subject, self.target


class Original(NamedTuple):
    grade: int
    revision: int = 0  # how many entries the log had when the label arrived
    extra: dict[str, Any] | None = None
    groups: int = 0
    implied: bool = False  # its file says "relevant", which a grade of 1 does not contradict


@dataclass(slots=True, kw_only=True)
class Ballot:
    """What people have said on one topic."""

    votes: dict[str, Entry] = field(default_factory=dict)  # each person's latest word
    ruling: Entry | None = None

    def cast(self, entry: Entry) -> None:
        if entry.adjudicates:
            self.ruling = entry
        else:
            self.votes[entry.person] = entry

    @property
    def deciding(self) -> list[Entry]:
        return [self.ruling] if self.ruling else [vote for vote in self.votes.values() if vote.value != UNSURE]

    @property
    def divided(self) -> bool:
        return len(self.votes) > 1 and len({entry.value for entry in self.deciding}) > 1

    def lower_median(self, order: Sequence[str]) -> str | None:
        values = sorted([str(entry.value) for entry in self.deciding], key=order.index)
        return values[(len(values) - 1) // 2] if values else None


@dataclass(slots=True)
class Pair(Ballot):
    """A query and a chunk."""

    original: Original | None = None

    @property
    def grade(self) -> int | None:
        if (self.votes or self.ruling) and (decided := self.lower_median("012")):
            return int(decided)
        return self.original.grade if self.original else None

    @property
    def disputed(self) -> bool:
        """People differ, or a label that arrived after they spoke says otherwise."""
        deciding, label = self.deciding, self.original
        if self.divided:
            return True
        if not (deciding and label and label.revision) or (label.implied and self.grade):
            return False
        return all(entry.number < label.revision for entry in deciding) and label.grade != self.grade

    @property
    def unsure(self) -> bool:
        """The last word is "unsure": any grade after it is the second opinion that was asked for."""
        return self.ruling is None and bool(self.votes) and max(self.votes.values()).value == UNSURE


class QueryState:
    """One query's labels, verdicts, marks, edits, tags and notes."""

    __slots__ = ("_edits", "_groups", "_marks", "ballots", "entries", "notes", "originals", "pairs", "tags", "void")

    def __init__(self, originals: Mapping[int, Original], entries: Iterable[Entry]) -> None:
        self.originals = originals
        self.entries = sorted(entries)
        self._replay()

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        if entry.reverts is None:
            self._apply(entry)
        else:
            self._replay()

    def _replay(self) -> None:
        self.pairs = {chunk_no: Pair(original) for chunk_no, original in self.originals.items()}
        self.notes: dict[tuple[int | None, str], str] = {}
        self.ballots: dict[str, dict[tuple[str, str | None], Ballot]] = {}  # by subject, then question and target
        self._groups = {chunk_no: label.groups for chunk_no, label in self.originals.items() if label.groups}
        self._marks: list[Entry] = []
        self._edits: dict[str, Entry] = {}
        self.tags: frozenset[str] = frozenset()
        self.void: set[int] = set()
        for entry in reversed(self.entries):  # newest first, since a revert can itself be reverted
            if entry.reverts is not None and entry.number not in self.void:
                self.void.add(entry.reverts)
        for entry in self.in_force():
            self._apply(entry)

    def _apply(self, entry: Entry) -> None:
        if entry.subject is not None:
            self.ballots.setdefault(entry.subject, {}).setdefault((entry.kind, entry.target), Ballot()).cast(entry)
        elif entry.kind == Kind.GRADE and entry.chunk_no is not None:
            self.pairs.setdefault(entry.chunk_no, Pair()).cast(entry)
        elif entry.kind == Kind.GROUPS and entry.chunk_no is not None:
            self._groups[entry.chunk_no] = evidence.parsed(entry.value or "")
        elif entry.kind == Kind.NOTE:
            self.notes[entry.chunk_no, entry.person] = entry.value or ""
        elif entry.kind == Kind.STATUS:
            self._marks.append(entry)
        elif entry.kind == Kind.TAG:
            self.tags = (self.tags | {str(entry.target)}) if entry.value == YES else self.tags - {entry.target}
        else:
            self._edits[entry.kind] = entry

    def grades(self) -> dict[int, int]:
        return {chunk_no: grade for chunk_no, pair in self.pairs.items() if (grade := pair.grade) is not None}

    def groups_of(self, chunk_no: int) -> int:
        return self._groups.get(chunk_no, 0)

    def groups(self) -> dict[int, int]:
        """Of the graded chunks. A group whose chunks are all graded 0 is still needed."""
        grouped = ((no, bits) for no, bits in self._groups.items() if bits and no in self.pairs)
        return {chunk_no: bits for chunk_no, bits in grouped if self.pairs[chunk_no].grade is not None}

    def ungrouped(self) -> list[int]:
        """Chunks that people found relevant to a query with groups, and whose groups nobody has given yet."""
        if not evidence.needed(self.groups().values()):
            return []
        return [no for no, pair in self.pairs.items() if pair.deciding and pair.grade and no not in self._groups]

    def blind_pairs(self) -> dict[int, Pair]:
        """The pairs on blind grades alone. Who has since given another grade in the open has withdrawn theirs."""
        pairs: dict[int, Pair] = {}
        for entry in self.in_force():
            if entry.kind != Kind.GRADE or entry.chunk_no is None:
                continue
            if entry.source == BLIND:
                pairs.setdefault(entry.chunk_no, Pair()).cast(entry)
            elif (pair := pairs.get(entry.chunk_no)) and pair.votes.get(entry.person, entry).value != entry.value:
                del pair.votes[entry.person]
        return pairs

    def in_force(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.reverts is None and entry.number not in self.void]

    def said(self, subject: str) -> dict[tuple[str, str | None], str]:
        """People's verdicts on one answer, by question and target."""
        ballots = self.ballots.get(subject, {}).items()
        return {key: str(ballot.lower_median(CHOICES[key[0]])) for key, ballot in ballots if key[0] in CHOICES}

    def edited(self, kind: str, imported: str | None) -> str | None:
        """The reference answer or type that holds now."""
        return (self._edits[kind].value or None) if kind in self._edits else imported

    def is_edited(self, kind: str) -> bool:
        return kind in self._edits

    def mark(self) -> Entry | None:
        """The last word on the query's status, in force or not."""
        return self._marks[-1] if self._marks else None

    def status(self, imported: str) -> Status:
        """Taking a query that has gold out of the means flatters every run, so such a mark needs a confirmation."""
        for mark in reversed(self._marks):
            if mark.adjudicates or mark.value == Status.OK or not self._has_gold():
                return Status(str(mark.value))
        return Status(imported)

    def awaits_confirmation(self, imported: str) -> bool:
        mark = self.mark()
        return mark is not None and mark.value != self.status(imported)

    def needs_reviewer(self, imported: str) -> bool:
        doubted = any(pair.unsure or pair.disputed for pair in self.pairs.values())
        return doubted or self.awaits_confirmation(imported) or bool(self._groups and self.ungrouped())

    def _has_gold(self) -> bool:
        return any(label.grade > 0 for label in self.originals.values()) or any(self.grades().values())
