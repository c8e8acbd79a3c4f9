"""Deciding, query by query, what a patch changes and what it leaves."""

from collections.abc import Mapping, Sequence

from audit.errors import RegradeError
from audit.formats import values
from audit.formats.patching import labels
from audit.formats.patching.fixture import GROUPS, LABEL_FIELDS, Case, Fixture
from audit.formats.patching.labels import Item
from audit.formats.patching.nodes import Key
from audit.labels import Entry, Kind
from audit.merging.chunks import MADE_ID
from audit.records import GoldenLabel, Status
from audit.text.identity import digest
from audit.workflows.delivery.patch_plan import Audited, Correction, Extras, Plan

Labelled = tuple[Case, list[Item]]

_REFERENCE = "reference_answer"


def plan_of(
    fixture: Fixture, numbers: Sequence[int], audited: Sequence[Audited], extras: Extras, min_grade: int
) -> Plan:
    """`numbers` has each record's place in `audited`, or beyond it for a query that the dataset lacks."""
    plan, by_query = Plan(fixture, extras, min_grade), dict[int, list[Case]]()
    for case, number in zip(fixture.cases, numbers, strict=True):
        if number < len(audited):
            by_query.setdefault(number, []).append(case)
        else:
            plan.leave("not_in_dataset", case.query_id or case.text)
    if not by_query:
        cure = "Check the dataset. If the file's ids have another name, name it with --id-field."
        raise RegradeError("None of the file's queries is in the dataset.", cure, fixture.document.name)

    mentions = {
        number: [labels.items(case, audited[number].golden.labels) for case in cases]
        for number, cases in by_query.items()
    }
    every = (item.grade for each in mentions.values() for items in each for item in items)
    other_scale = any(grade is not None and grade > 0 and grade not in (1, 2) for grade in every)
    for number, cases in by_query.items():
        # Of several records for one query, those without labels are a run's.
        records = [each for each in zip(cases, mentions[number], strict=True) if each[0].keys.keys() & LABEL_FIELDS]
        query = _Query(plan, number, audited[number], cases)
        if query.patch_status():
            plan.before[number] = labels.grades([item for items in mentions[number] for item in items])
        else:
            query.patch_labels(records or [(cases[0], [])], other_scale)
            query.patch_reference()
    for number, each in enumerate(audited):
        if number not in by_query and each.golden.record.status != Status.BAD and _is_corrected(each):
            plan.leave("not_in_file", each.golden.record.query_id)
    return plan


def _is_corrected(query: Audited) -> bool:
    record = query.golden.record
    regraded = any(label.graded_by and label.grade != label.original_grade for label in query.golden.labels)
    return regraded or (record.status, record.reference_answer) != (query.imported_status, query.imported_reference)


class _Query:
    def __init__(self, plan: Plan, number: int, audited: Audited, cases: Sequence[Case]) -> None:
        self._plan, self._number, self._audited, self._cases = plan, number, audited, cases
        self._record, self._labels, self._state = audited.golden.record, audited.golden.labels, audited.state

    def patch_status(self) -> bool:
        """Whether the query leaves the file."""
        plan, status, case = self._plan, self._record.status, self._cases[0]
        flags = [each for each in (Status.BAD, Status.UNANSWERABLE) if _flag(case, each)]
        if flags:
            plan.aside_before.add(self._number)
            plan.aside_after.add(self._number)
        if not (self._state and (mark := self._state.mark())):
            return False
        if self._state.awaits_confirmation(self._audited.imported_status):
            self._leave("unconfirmed")
        elif status != next(iter(flags), Status.OK):
            if not plan.extras.dropped or (case.is_bare and status != Status.BAD):
                self._leave("no_field" if plan.extras.dropped else "dropped")
                return False
            self._mark(flags)
            self._note(case, str(status), [each for each in self._entries(Kind.STATUS) if each.value == mark.value])
            (plan.aside_after.discard if status == Status.OK else plan.aside_after.add)(self._number)
            return status == Status.BAD
        return False

    def _mark(self, flags: Sequence[Status]) -> None:
        plan, status = self._plan, self._record.status
        for case in self._cases:
            if status == Status.BAD:
                *holder, key = (*case.path, *case.keys.values()) if case.is_bare else case.path
                plan.change.at(holder).drop.add(key)
                continue
            wanted = dict.fromkeys(flags, False) | ({Status.UNANSWERABLE: True} if status != Status.OK else {})
            plan.change.at(case.path).put.update({plan.fixture.key(case, str(flag)): on for flag, on in wanted.items()})

    def patch_labels(self, records: Sequence[Labelled], other_scale: bool) -> None:
        plan, before = self._plan, [item for _, items in records for item in items]
        current = [label for label in self._labels if not self._is_stale(label)]
        wanted = [label for label in current if label.graded_by]
        is_news = any(label.grade != label.original_grade for label in wanted)
        if other_scale and any(item.grade is not None for item in before):
            if is_news:
                self._leave("other_scale")
            plan.before[self._number] = plan.after[self._number] = labels.grades(before)
            return
        case, after = records[0][0], before
        if not case.keys.keys() & LABEL_FIELDS:
            # An import takes a list for the whole truth, so a new one needs the labels that came from elsewhere too.
            wanted = current if is_news else []
        if wanted:
            after = [item for record in records for item in self._patch_record(*record, wanted, before)]
            self._explain(case, wanted, before, after)
        plan.before[self._number], plan.after[self._number] = labels.grades(before), labels.grades(after)
        if case.keys.keys() & LABEL_FIELDS or after:
            self._list_differences(plan.after[self._number])
        self._list_groups(after)

    def _is_stale(self, label: GoldenLabel) -> bool:
        return bool(label.graded_by) and label.chunk[:2] in self._audited.outdated

    def _patch_record(
        self, case: Case, items: list[Item], wanted: list[GoldenLabel], all_items: list[Item]
    ) -> list[Item]:
        plan = self._plan
        elsewhere = labels.listed(all_items) - labels.listed(items)
        wanted = [label for label in wanted if label.chunk.chunk_id not in elsewhere]
        if not (change := labels.correction(plan.fixture, case, items, wanted, plan.min_grade, self._labels)):
            return items
        whole = plan.change.at(case.path)
        whole.put |= change.put
        whole.inside |= change.inside
        return labels.items(plan.fixture.changed(case, change), self._labels)

    def _explain(self, case: Case, wanted: Sequence[GoldenLabel], before: list[Item], after: list[Item]) -> None:
        least, old, new = self._plan.min_grade, labels.grades(before), labels.grades(after)
        old_list, new_list = labels.listed(before), labels.listed(after)
        for label in wanted:
            key = str(label.chunk.chunk_id)
            was, now = (key in old_list, old.get(key, 0) >= least), (key in new_list, new.get(key, 0) >= least)
            if was == now and old.get(key) == new.get(key):
                continue
            what = "regraded" if was == now else "added" if now[1] else "removed"
            where = str(self._record.query_id), self._record.text, case.place.line
            self._plan.corrections.append(Correction(*where, what, key, label.grade, label.graded_by, label.notes))
            if what == "added" and key.startswith(MADE_ID):
                self._leave("made_ids", key)
            if case.keys.keys() & LABEL_FIELDS and was[1] != now[1] == ((label.original_grade or 0) >= least):
                self._leave("overruled", key)

    def _list_differences(self, in_file: Mapping[str, int]) -> None:
        least = self._plan.min_grade
        for label in self._labels:
            key = str(label.chunk.chunk_id)
            if label.disputed:
                self._leave("disputed", key)
            if self._is_stale(label):
                self._leave("stale", key)
            elif not label.graded_by:
                if (label.grade >= least) != (in_file.get(key, 0) >= least):
                    self._leave("moved_on", key)
            elif in_file.get(key) != label.grade:
                self._leave("partly" if label.grade >= least else "irrelevant", key)
        known = {label.chunk.chunk_id for label in self._labels}
        for key, grade in in_file.items():
            if key not in known and grade >= least:
                self._leave("moved_on", key)

    def _list_groups(self, items: Sequence[Item]) -> None:
        in_file: dict[Key, set[str]] = {}
        for item in items:
            if item.field == GROUPS:
                in_file.setdefault(item.path[0], set()).add(item.chunk_id)
        relevant = {label.chunk.chunk_id for label in self._labels if label.grade >= self._plan.min_grade}
        ours = [relevant.intersection(group) for group in self._audited.golden.evidence_groups]
        theirs = [relevant & group for group in in_file.values()] if len(in_file) > 1 else []
        if set(map(frozenset, ours)) != set(map(frozenset, theirs)):
            self._leave("groups")

    def patch_reference(self) -> None:
        if not self._state:
            return
        if self._state.is_edited(Kind.QUERY_TYPE):
            self._leave("types")
        case = next((case for case in self._cases if _REFERENCE in case.keys), self._cases[0])
        old, new, imported = case.get(_REFERENCE), self._record.reference_answer, self._audited.imported_reference
        if not self._state.is_edited(Kind.REFERENCE_ANSWER) or _same(old, new):
            return
        if not self._plan.extras.references:
            self._leave("references")
        elif case.is_bare:
            self._leave("no_field")
        elif old is not None and not _same(old, imported):
            self._leave("reference_moved_on")
        else:
            ending = "\n" if isinstance(old, str) and old.endswith("\n") else ""  # as a block of YAML has
            self._plan.change.at(case.path).put[self._plan.fixture.key(case, _REFERENCE)] = new and new + ending
            self._note(case, _REFERENCE, self._entries(Kind.REFERENCE_ANSWER)[-1:])

    def _entries(self, kind: Kind) -> list[Entry]:
        return [entry for entry in self._state.in_force() if entry.kind == kind] if self._state else []

    def _note(self, case: Case, what: str, entries: Sequence[Entry]) -> None:
        said = self._state.notes.items() if self._state else ()
        notes = [f"{person}: {note}" for (chunk_no, person), note in said if chunk_no is None and note]
        where, by = (str(self._record.query_id), self._record.text, case.place.line), {each.person for each in entries}
        self._plan.corrections.append(Correction(*where, what, None, None, sorted(by), notes))

    def _leave(self, reason: str, chunk_id: str | None = None) -> None:
        self._plan.leave(reason, self._record.query_id, chunk_id)


def _flag(case: Case, status: Status) -> bool:
    try:
        return bool(values.flag(case.get(status), status))
    except RegradeError as error:
        raise error.at(case.place) from None


def _same(in_file: object, text: str | None) -> bool:
    return digest(values.storable("" if in_file is None else str(in_file))) == digest(text or "")
