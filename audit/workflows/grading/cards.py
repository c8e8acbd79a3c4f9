"""A chunk as a grader sees it."""

import json
from collections.abc import Mapping
from typing import Any

from audit import evidence
from audit.errors import RegradeError
from audit.labels import Kind, Pair, QueryState
from audit.settings import Settings
from audit.text import tables
from audit.text.terms import UNSPACED, terms
from audit.workflows.database import Dataset
from audit.workflows.states import read_states
from db import chunks, search
from db.bulk import Row

Card = dict[str, Any]

_SOURCE_FIELDS = ("source", "title", "url", "file_name", "filename")
_FOUND = 20
_SIBLINGS = 20  # on either side


def card(chunk: Row, state: QueryState, person: str, settings: Settings, ranks: Mapping[str, int]) -> Card:
    pair = state.pairs.get(chunk.chunk_no, Pair())
    meta = chunk.meta or {}
    blocks = tables.blocks(chunk.text or "")
    mine = pair.votes.get(person)
    return {
        "no": chunk.chunk_no,
        "id": chunk.chunk_id,
        "text": chunk.text,
        "blocks": blocks if any(isinstance(block, list) for block in blocks) else None,
        "source": next((_shown(meta[name]) for name in _SOURCE_FIELDS if meta.get(name)), chunk.parent_id),
        "metadata": [[name, _shown(meta[name])] for name in settings.show_metadata if meta.get(name) is not None],
        "parent": chunk.parent_id,
        "groups": evidence.spelled(state.groups_of(chunk.chunk_no)),
        "mine": mine.value if mine else None,
        "note": state.notes.get((chunk.chunk_no, person), ""),
        "ranks": list(ranks.items()),
        "original": pair.original.grade if pair.original else None,
        "others": [[name, vote.value] for name, vote in pair.votes.items() if name != person],
        "other_notes": notes_of_others(state, chunk.chunk_no, person),
        "disputed": pair.disputed,
        "unsure": pair.unsure,
        "ruled_by": pair.ruling.person if pair.ruling else None,
    }


def blind_card(chunk: Row, state: QueryState, person: str, settings: Settings) -> Card:
    """Nothing of rank, run or earlier grades is sent, so no key can show it."""
    pair = state.blind_pairs().get(chunk.chunk_no, Pair())
    own = [entry for entry in state.in_force() if entry.person == person and entry.kind == Kind.NOTE]
    mine = pair.votes.get(person)
    about = {"mine": mine.value if mine else None, "settled": pair.grade is not None}
    return card(chunk, QueryState({}, own), person, settings, {}) | about


def rulings(state: QueryState) -> dict[int, str | None]:
    """The pairs that a reviewer's grade decides, each with the ruling so far."""
    contested = ((no, pair) for no, pair in state.pairs.items() if pair.ruling or pair.disputed or pair.unsure)
    return {no: pair.ruling.value if pair.ruling else None for no, pair in contested}


def for_reviewer(chunk_no: int, state: QueryState) -> Card:
    """What a card gains where its grade is a ruling."""
    if chunk_no not in (contested := rulings(state)):
        return {}
    return {
        "rules": True,
        "mine": contested[chunk_no],
        "others": [[name, vote.value] for name, vote in state.pairs[chunk_no].votes.items()],
    }


def own_grades(pairs: Mapping[int, Pair], person: str) -> dict[int, str | None]:
    return {chunk_no: pair.votes[person].value for chunk_no, pair in pairs.items() if person in pair.votes}


def notes_of_others(state: QueryState, chunk_no: int | None, person: str) -> list[tuple[str, str]]:
    return [(name, note) for (no, name), note in state.notes.items() if no == chunk_no and name != person and note]


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def find(dataset: Dataset, person: str, query_no: int, wanted: str) -> dict[str, Any]:
    """Search the stored chunks: by id, then for all the words, then for any."""
    words = terms(wanted)
    with dataset.read() as tx:
        numbers = [row.chunk_no for row in chunks.read(tx.connection, tx.id, "chunk_id", [wanted.strip()])][-_FOUND:]
        if UNSPACED.search(wanted):
            numbers += search.by_substrings(tx.connection, tx.id, words, _FOUND)
        elif words:
            numbers += search.by_words(tx.connection, tx.id, words, _FOUND, every=True) or search.by_words(
                tx.connection, tx.id, words, _FOUND, every=False
            )
        rows = {row.chunk_no: row for row in chunks.read(tx.connection, tx.id, "chunk_no", numbers)}
        state = read_states(tx, [query_no])[query_no]
    found = [rows[no] for no in dict.fromkeys(numbers) if no in rows]  # the index also has those that are only staged
    return {"terms": words, "cards": [card(row, state, person, tx.settings, {}) for row in found]}


def parent(dataset: Dataset, chunk_no: int) -> dict[str, Any]:
    """The text around a chunk, in pieces: its parent's own, or else that of the parent's other chunks."""
    with dataset.read() as tx:
        child = next(iter(chunks.read(tx.connection, tx.id, "chunk_no", [chunk_no])), None)
        if child is None or child.parent_id is None:
            raise RegradeError("This chunk has no parent.", "Import a corpus that gives it a parent_id.")
        texts = [row for row in chunks.read(tx.connection, tx.id, "chunk_id", [child.parent_id]) if row.text]
        if texts:
            whole = max(texts, key=lambda row: (row.in_corpus, row.chunk_no)).text
            before, own, after = whole.partition((child.text or "").strip() or whole + " ")
            return {"whole": True, "pieces": [[before, False], [own, True], [after, False]]}
        around = chunks.siblings(tx.connection, tx.id, child.parent_id, chunk_no, _SIBLINGS)
    shown = [row for row in around if row.text and (row.chunk_no == chunk_no or row.chunk_id != child.chunk_id)]
    return {"whole": False, "pieces": [[f"{row.text}\n\n", row.chunk_no == chunk_no] for row in shown]}
