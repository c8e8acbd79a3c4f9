"""From an object with named fields, be it a JSON record or a table's row, to a `Record` or a corpus chunk."""

import math
from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any

from audit import limits, records
from audit.errors import Place, RegradeError, quoted
from audit.formats import names, values
from audit.formats.names import Fields, Layout, split
from audit.formats.refusals import LayoutError
from audit.formats.values import GradeMap
from audit.records import Chunk, Contents, Label, Mention, Record, Result, Status

Ranking = tuple[list[Mention], list[float] | None]
Keep = Callable[[Chunk], bool]  # whether a chunk of a corpus is wanted

UNREFERENCED = "corpus chunks that nothing refers to"


def add_to_corpus(contents: Contents, chunk: Chunk, keep: Keep | None) -> None:
    if keep is None or keep(chunk):
        contents.corpus.append(chunk)
    else:
        contents.skipped[UNREFERENCED] += 1


class Builder:
    """Gathers one file's contents."""

    def __init__(self, name: str, grade_map: GradeMap, keep: Keep | None = None, folder: str | None = None) -> None:
        self.contents = Contents(name)
        self._keep = keep
        self._grade_map = grade_map
        self._holds = names.file_holds(name, folder)
        self._seen: dict[tuple[str | None, str | None], Chunk] = {}
        self._pair_rows: list[Record] = []
        self._unjudged_rows: list[Record] = []

    def add(self, given: Any, place: Place) -> None:
        try:
            if not isinstance(given, dict):
                raise RegradeError(f"{quoted(given)} is not an object.", 'Write each query as {"query_id": …}.')
            if not given:
                return
            layout = names.layout(tuple(given), self._holds)
            if layout.query:
                self.contents.records.append(self._record(given, layout, place))
            elif chunk := self._chunk(*split(given, layout.chunk)):
                add_to_corpus(self.contents, Chunk(chunk) if isinstance(chunk, str) else chunk, self._keep)
                if self._keep:
                    self._seen.clear()
        except RecursionError:
            raise values.too_deep().at(place) from None
        except RegradeError as error:
            raise error.at(place) from None

    def finish(self, kind: str) -> Contents:
        """A column that differs between the rows of one query describes their labels, not the query."""
        first: dict[tuple[str | None, str | None], Fields] = {}
        varying = set()
        for row in self._pair_rows:
            extra = row.extra or {}
            seen = first.setdefault((row.query_id, row.text), extra)
            varying |= {name for name in extra.keys() | seen.keys() if extra.get(name) != seen.get(name)}
        for row in self._unjudged_rows:  # often left half empty, so only what is filled in counts
            extra = row.extra or {}
            seen = first.setdefault((row.query_id, row.text), extra)
            varying |= {name for name in extra if extra[name] != seen.get(name)}
        for row in [*self._pair_rows, *self._unjudged_rows] if varying else ():
            moved = {name: row.extra.pop(name) for name in list(row.extra) if name in varying} if row.extra else {}
            if row.labels:
                row.labels = [label._replace(extra=(label.extra or {}) | moved or None) for label in row.labels]
        self.contents.format = kind if self.contents.records else "corpus"
        return self.contents

    def _record(self, given: Fields, layout: Layout, place: Place) -> Record:
        names.check_spelling(given, layout.suspects)
        known = {name: given[key] for name, key in layout.query.items()}
        get = known.get
        record = Record(
            place,
            values.identifier(get("query_id"), "query_id"),
            values.words(get("query"), "query"),
            records.query_type(values.text(get("query_type"), "query_type")),
            values.words(get("reference_answer"), "reference_answer"),
            values.texts(get("required_facts"), "required_facts"),
            values.texts(get("expected_elements"), "expected_elements"),
            _status(known),
            values.mapping(get("metadata"), "metadata"),
            result=self._result(known),
        )
        if record.query_id is None and record.text is None:
            raise RegradeError("Both query_id and query are empty.", "Give the query an id or a text.")
        if get("relevant_chunk_ids") is not None or get("judgments") is not None:
            record.labels = list(self._labels(known, place))
        if (groups := _list(get("evidence_groups"), "evidence_groups")) is not None and (groups or record.labels):
            record.labels = [*self._grouped(groups, place), *(each._replace(groups=0) for each in record.labels or ())]
        if layout.pair:
            if "grade" not in layout.pair:
                raise LayoutError(
                    "The object ranks one chunk.", "List a query's chunks under `retrieved`, or save the rows as CSV."
                )
            pair = {name: given[key] for name, key in layout.pair.items() if given[key] is not None or name == "grade"}
            if label := self._label({"chunk_id": None} | pair, place):
                record.labels = [*(record.labels or []), label]
                self._pair_rows.append(record)
            elif pair.keys() & {"chunk_id", "text"}:
                self._unjudged_rows.append(record)
        if len(given) > len(known) + len(layout.pair):
            used = {*layout.query.values(), *layout.pair.values()}
            record.extra = values.plain({k: v for k, v in given.items() if k not in used and v is not None}) or None
        return record

    def _labels(self, known: Fields, place: Place) -> Iterator[Label]:
        relevant = known.get("relevant_chunk_ids")
        if isinstance(relevant, str) and any(mark in relevant for mark in ",;|[\n"):
            raise LayoutError(f"relevant_chunk_ids is the text {quoted(relevant)}.", 'Write a list: ["a", "b"].')
        for item in relevant if isinstance(relevant, list) else [] if relevant is None else [relevant]:
            if isinstance(item, dict) and "grade" in split(item, names.JUDGMENT)[0]:
                yield from filter(None, [self._label(item, place)])
            elif chunk := self._mention(item, "relevant_chunk_ids")[0]:
                yield Label(chunk, 2, place, implied=True)
        judgments = known.get("judgments")
        if isinstance(judgments, dict):  # {"chunk id": grade}
            judgments = [{"chunk_id": chunk_id, "grade": grade} for chunk_id, grade in judgments.items()]
        for item in _list(judgments, "judgments") or []:
            if label := self._label(item, place):
                yield label

    def _grouped(self, groups: list[Any], place: Place) -> Iterator[Label]:
        if len(groups) > limits.EVIDENCE_GROUPS:
            raise RegradeError(f"There are over {limits.EVIDENCE_GROUPS} evidence groups.", "Split the question.")
        for number, group in enumerate(groups):
            if not (isinstance(group, list) and group):
                raise RegradeError(
                    f"An evidence group is {quoted(group)}.", 'Write a list of lists: [["a", "b"], ["c"]].'
                )
            for item in group:
                if chunk := self._mention(item, "evidence_groups")[0]:
                    yield Label(chunk, 2, place, implied=True, groups=1 << number)

    def _label(self, item: Any, place: Place) -> Label | None:
        known, rest = split(item, names.JUDGMENT) if isinstance(item, dict) else ({}, {})
        if "grade" not in known:
            raise LayoutError(f"The judgment {quoted(item)} has no grade.", 'Write {"chunk_id": …, "grade": 2}.')
        _check_named(known, rest, "A judgment")
        grade = values.grade(known["grade"], self._grade_map)
        if grade is None and known.get("chunk_id") is None and not known.get("text"):
            return None
        chunk = self._chunk(known, {})
        if chunk and grade is None:
            self.contents.skipped["blank grades"] += 1
        return Label(chunk, grade, place, extra=values.plain(rest) or None) if chunk and grade is not None else None

    def _result(self, known: Fields) -> Result | None:
        result = Result(
            answer=values.text(known.get("answer"), "answer"),
            evaluations=values.mapping(known.get("scores"), "scores"),
            passed=values.flag(known.get("passed"), "passed"),
        )
        if (retrieved := _list(known.get("retrieved"), "retrieved")) is not None:
            result.ranking, result.scores = _plain_ranking(retrieved) or self._ranking(retrieved)
        if (context := _list(known.get("context"), "context")) is not None:
            result.context = [chunk for item in context if (chunk := self._mention(item, "context")[0])]
        if (size := values.number(known.get("context_size"), "context_size")) is not None:
            if not (0 <= size < 1 << 31 and size.is_integer()):
                raise RegradeError(f"context_size is {size:g}.", "It must be a whole number, 0 or more.")
            result.context_size = int(size)
        # The size of a context alone does not make a run.
        return None if result == Result(context_size=result.context_size) else result

    def _ranking(self, retrieved: list[Any]) -> Ranking:
        found = [mention for item in retrieved if (mention := self._mention(item, "retrieved"))[0]]
        scores = [math.nan if score is None else score for _, score in found]
        return [chunk for chunk, _ in found if chunk], scores if any(score is not None for _, score in found) else None

    def _mention(self, item: Any, name: str) -> tuple[Mention | None, float | None]:
        if not isinstance(item, dict):
            if type(item) is str and " " in item and name != "relevant_chunk_ids" and values.is_sentence(item):
                raise LayoutError(
                    f"{name} lists ids, and {quoted(item)} reads as a chunk's text.",
                    'Write a text as {"text": …}, and an id like this as {"chunk_id": …}.',
                )
            return self._chunk({"chunk_id": item}, {}, f"An item of {name}"), None
        known, rest = split(item, names.RETRIEVED)
        _check_named(known, rest, f"An item of {name}")
        return self._chunk(known, rest), values.number(known.get("score"), "A score")

    def _chunk(self, known: Fields, rest: Fields, name: str = "chunk_id") -> Mention | None:
        chunk_id = values.identifier(known.get("chunk_id"), name)
        text = values.words(known.get("text"), "A chunk's text")
        if chunk_id is None and text is None:
            self.contents.skipped["chunks with neither id nor text"] += 1
            return None
        if text is None and not rest and "parent_id" not in known and "metadata" not in known:
            return chunk_id
        metadata = {**values.plain(rest), **(values.mapping(known.get("metadata"), "metadata") or {})}
        chunk = Chunk(chunk_id, text, values.identifier(known.get("parent_id"), "parent_id"), metadata or None)
        earlier = self._seen.setdefault((chunk_id, text), chunk)  # runs repeat texts; hold each once
        return earlier if earlier == chunk else chunk


def _plain_ranking(retrieved: list[Any]) -> Ranking | None:
    """The usual ranking, of ids or of ids and scores, taken whole. Any other is read item by item."""
    if values.are_plain_ids(retrieved):
        return retrieved, None
    if set(map(type, retrieved)) != {dict} or set(map(len, retrieved)) != {2}:
        return None
    try:
        ids, scores = (
            list(map(itemgetter("chunk_id"), retrieved)),
            list(map(float, map(itemgetter("score"), retrieved))),
        )
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return (ids, scores) if values.are_plain_ids(ids) and not math.isnan(sum(scores)) else None


def _check_named(known: Fields, rest: Fields, what: str) -> None:
    if rest and not known.keys() & {"chunk_id", "text"}:
        raise LayoutError(
            f"{what} has no chunk_id or text, only {quoted(', '.join([*known, *rest]))}.",
            "Rename the field that holds the id to chunk_id.",
        )


def _list(value: Any, name: str) -> list[Any] | None:
    if value is not None and not isinstance(value, list):
        raise LayoutError(f"{name} is {quoted(value)}.", 'It must be a list, such as [{"chunk_id": …, "text": …}].')
    return value


def _status(known: Fields) -> Status | None:
    flags = {status: values.flag(known.get(status), status) for status in (Status.BAD, Status.UNANSWERABLE)}
    if all(flag is None for flag in flags.values()):
        return None
    return next((status for status, flag in flags.items() if flag), Status.OK)
