"""What the Review page shows: a sheet for each answer in a tab, worst first, and the scores beside it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

from audit.answers.outcome import OUTCOMES, Outcome
from audit.formats.source import Progress
from audit.labels import Kind
from audit.metrics.arrays import Ints, Mask
from audit.verdicts import Question
from audit.workflows.database import Dataset
from audit.workflows.grading import cards
from audit.workflows.live import live
from audit.workflows.reviewing import answers
from audit.workflows.reviewing.answer_book import ASSESSED, AnswerBook, Assessed, answer_book
from db.bulk import Row

Tab = Literal["refusals", "hallucinations", "changed", "all"]

_SHEETS_A_PAGE = 20


class Filter(BaseModel, frozen=True):
    run: str
    tab: Tab
    versus: str | None = None  # the other run, for the answers that changed between the two


def _in_tab(book: AnswerBook, tab: Tab) -> Mask:
    """An overturned flag stays in its tab, so that it can be looked at again."""
    facts = book.facts
    listed: Mask = facts["answered"] & ~facts["dropped"]
    if tab == "refusals":
        listed &= facts["refusal"] | facts["refusal_found"]
    elif tab == "hallucinations":
        listed &= facts["hallucination"] | (facts["score"] >= book.threshold)
    return listed


def _machine_verdicts(book: AnswerBook) -> Ints:
    facts = book.facts
    return np.where(facts["answered"], 2 * facts["machine_outcome"] + facts["machine_wrong"], -1)


@contextmanager
def _tab(dataset: Dataset, chosen: Filter) -> Iterator[tuple[AnswerBook, Mask]]:
    theirs = None
    if chosen.tab == "changed":
        with answer_book(dataset, chosen.versus) as other:
            theirs = _machine_verdicts(other)
    with answer_book(dataset, chosen.run) as book:
        listed = _in_tab(book, chosen.tab)
        if theirs is not None and len(theirs) == len(listed):
            listed &= (theirs >= 0) & (theirs != _machine_verdicts(book))
        yield book, listed


def _worst_first(book: AnswerBook, listed: Mask) -> Ints:
    facts, numbers = book.facts, listed.nonzero()[0]
    outcome = facts["outcome"][numbers]
    # Wrong answers follow the incorrect refusals. Of the other refusals, those on an unvetted context come first.
    gravity = np.where(facts["wrong"][numbers], OUTCOMES.index(Outcome.INCORRECT_REFUSAL) + 0.5, outcome)
    vetted = facts["refusal"][numbers] & (facts["holds_answer"][numbers] == 0)
    return numbers[np.lexsort((-np.nan_to_num(facts["score"][numbers]), vetted, gravity))]


def unsettled(dataset: Dataset, run: str) -> dict[str, int]:
    """How many flags of each kind nobody has settled."""
    tabs: list[Tab] = ["hallucinations", "refusals"]
    with answer_book(dataset, run) as book:
        return {tab: int(np.count_nonzero(_in_tab(book, tab) & ~book.facts["confirmed"])) for tab in tabs}


def prepare(dataset: Dataset, run: str, progress: Progress) -> None:
    """Run whatever checks are due, where their progress can be shown."""
    with answer_book(dataset, run, progress=progress):
        pass


def _board(book: AnswerBook, listed: Mask, dataset: Dataset) -> dict[str, Any]:
    means = {
        name: answers.mean(name, book.values[row], book.confirmed[row]).value
        for row, name in enumerate(ASSESSED)
        if name in ("faithfulness", "hallucination_rate")
    }
    settled = int(np.count_nonzero(listed & book.facts["confirmed"]))
    generation, revision, _ = dataset.stamp()
    return {
        "revision": revision,
        "generation": generation,
        **means,
        **vars(answers.tally(book)),
        "listed": int(listed.sum()),
        "settled": settled,
    }


def _standing(assessed: Assessed, chunks: Mapping[int, Row], person: str) -> dict[str, Any]:
    """What may change about an answer as people judge it."""
    state, subject = assessed.answer.state, assessed.answer.subject
    ballots = state.ballots.get(subject, {}).items()
    mine = {
        f"{kind} {target or ''}": each.votes[person].value for (kind, target), each in ballots if person in each.votes
    }
    return {
        "subject": subject,
        "verdict": answers.describe(assessed, chunks),
        "mine": mine,
        "own": cards.own_grades(state.pairs, person),
    }


def _sheets(dataset: Dataset, book: AnswerBook, person: str, numbers: Sequence[int]) -> list[dict[str, Any]]:
    settings, sheets = dataset.settings(), []
    found, chunks = answers.with_chunks(dataset, book, numbers)
    for number, assessed in found.items():
        answer = assessed.answer
        query, state = answer.query, answer.state
        ballots = state.ballots.get(answer.subject, {})
        notes = ballots[Question.NOTE, None].votes if (Question.NOTE, None) in ballots else {}
        sheets.append(
            {
                "no": number,
                "id": query.query_id,
                "text": query.text,
                "reference_answer": state.edited(Kind.REFERENCE_ANSWER, query.reference_answer),
                "answer": answer.text or "",
                "hedges": assessed.findings.hedges,
                "imported": answer.evaluations or {},
                "recorded": answer.context is not None,
                "cards": [
                    cards.card(chunks[chunk.chunk_no], state, person, settings, {})
                    | {"grade": state.pairs[chunk.chunk_no].grade if chunk.chunk_no in state.pairs else None}
                    for chunk in answer.context or ()
                ],
                "other_notes": [(name, note.value) for name, note in notes.items() if name != person and note.value],
                "disputed": any(
                    ballot.divided for (question, _), ballot in ballots.items() if question != Question.NOTE
                ),
                **_standing(assessed, chunks, person),
            }
        )
    return sheets


def open_review(dataset: Dataset, person: str, chosen: Filter, link: str | None, resume: int | None) -> dict[str, Any]:
    """The order of the whole tab, which holds for the sitting, and its first page from where work stopped."""
    with live(dataset) as now:
        linked = now.query_numbers.get(link) if link else None
    with _tab(dataset, chosen) as (book, listed):
        order = _worst_first(book, listed).tolist()
        if linked is not None and not (linked < len(book.facts["answered"]) and book.facts["answered"][linked]):
            linked = None
        if linked is not None and linked not in order:
            order.insert(0, linked)
        start = resume if linked is None else linked
        index = order.index(start) if start in order else int(book.facts["confirmed"][order].argmin()) if order else 0
        return {
            "order": order,
            "index": index,
            "total": len(order),
            "sheets": _sheets(dataset, book, person, order[index : index + _SHEETS_A_PAGE]),
            "more": index + _SHEETS_A_PAGE < len(order),
            "board": _board(book, listed, dataset),
            "unknown_link": bool(link) and linked is None,
        }


def more_sheets(dataset: Dataset, person: str, chosen: Filter, numbers: Sequence[int]) -> dict[str, Any]:
    with _tab(dataset, chosen) as (book, listed):
        return {"sheets": _sheets(dataset, book, person, numbers), "board": _board(book, listed, dataset)}


def standings(dataset: Dataset, person: str, chosen: Filter, query_numbers: Collection[int]) -> dict[str, Any]:
    with _tab(dataset, chosen) as (book, listed):
        found, chunks = answers.with_chunks(dataset, book, sorted(query_numbers))
        return {
            "board": _board(book, listed, dataset),
            "standings": {number: _standing(each, chunks, person) for number, each in found.items()},
        }
