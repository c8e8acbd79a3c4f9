"""What the Grade page shows: a *sheet* for each query that passes the filter, and the scores beside it."""

from collections.abc import Collection, Mapping, Sequence
from hashlib import blake2b
from typing import Any

import numpy as np

from audit import evidence
from audit.labels import Kind, QueryState
from audit.metrics.arrays import Mask, weighted_sum
from audit.metrics.scorecard import Means, Rules, Scorecard
from audit.text.terms import terms
from audit.workflows.database import Dataset
from audit.workflows.grading import cards, dealing, sample
from audit.workflows.grading.dealing import Filter, Hand
from audit.workflows.live import Live, live
from audit.workflows.queueing import queue
from audit.workflows.scoring.before_after import Cards
from audit.workflows.states import read_states
from db import chunks, judgments, queries, runs
from db.bulk import Row

Sheet = dict[str, Any]

_SHEETS_A_PAGE = 20
_CARDS_A_PAGE = 150
_EXCERPT = 200


class _Desk:
    def __init__(self, now: Live, person: str, chosen: Filter) -> None:
        self.now, self.person, self.chosen = now, person, chosen
        self.k = now.tx.settings.k
        self.runs = [] if chosen.blind else chosen.runs(now)  # even a score that moves would tell of the old label
        rules = Rules(tuple(sorted({self.k, chosen.depth})), now.tx.settings.min_grade)
        self.cards = {run: Cards.of(now, run, rules) for run in self.runs}

    def listed(self) -> Mask:
        chosen, now = self.chosen, self.now
        mask = np.full(len(now.query_ids), chosen.show == "all")
        if chosen.show == "review":
            mask |= now.for_reviewer
        for _, card, *_ in self.cards.values():
            if chosen.show == "failures":
                mask |= card.misses(self.k)
            elif chosen.show == "unjudged":
                mask |= (card[f"judged@{chosen.depth}"] < 1) & (card.run.lengths > 0)
        return mask & (now.types == chosen.query_type) if chosen.query_type else mask

    def board(self) -> dict[str, Any]:
        """The dataset's scores and progress."""
        depth, rows, graded, retrieved = self.chosen.depth, [], 0.0, 0.0
        for run, each in self.cards.items():
            means = each.means()
            rows.append(
                {
                    "run": run,
                    "queries": means.queries,
                    "original": self._headline(means.original),
                    "current": self._headline(means.current),
                    "failures": int(np.count_nonzero(each.current.misses(self.k))),
                }
            )
            shown = np.minimum(each.current.run.lengths, depth)
            graded += float(weighted_sum(each.current[f"judged@{depth}"], shown))
            retrieved += int(shown.sum())
        progress = {"graded": round(graded), "retrieved": round(retrieved), "depth": depth}
        guideline = self.now.tx.settings.guideline
        return {
            "revision": self.now.revision,
            "generation": self.now.tx.generation,
            "k": self.k,
            "min_grade": self.now.tx.settings.min_grade,
            "runs": rows,
            "guideline": guideline,
            **progress,
        }

    def prospects(self) -> dict[str, Any]:
        """What is left of the queue, or of the sample."""
        now, chosen = self.now, self.chosen
        if chosen.blind and now.runs:
            runs = chosen.runs(now)
            drawn = len(sample.drawn(now, runs))
            return {"sample": {"drawn": drawn, "graded": drawn - len(sample.left(now, runs))}}
        if chosen.show == "queue" and now.runs:
            return {"outlook": queue.outlook(now, chosen.scope(now)).brief(len(self.runs))}
        return {}

    def own(self, state: QueryState) -> dict[int, str | None]:
        """The grades that the cards show as given."""
        own = cards.own_grades(state.blind_pairs() if self.chosen.blind else state.pairs, self.person)
        return own | cards.rulings(state) if self.chosen.show == "review" else own

    def standing(self, number: int) -> dict[str, Any]:
        """What may change about a query as people judge it."""

        def scores(card: Scorecard) -> Means | None:
            found = card.of_query(number) | {f"hit_rate@{self.k}": float(card.passes(number, self.k))}
            return self._headline(found) if card.counted[number] else None

        rows = [
            {"run": run, "original": scores(c.original), "current": scores(c.current)} for run, c in self.cards.items()
        ]
        # Whether a mark is in force tells whether the query has gold.
        return {"scores": rows, "status": None if self.chosen.blind else self.now.statuses("current")[number]}

    def _headline(self, values: Means | dict[str, float] | None) -> Means | None:
        return {name: values[f"{name}@{self.k}"] for name in ("hit_rate", "ndcg", "judged")} if values else None

    def sheets(self, numbers: Sequence[int], hands: Mapping[int, Hand]) -> list[Sheet]:
        """The sheets of as many of these queries as make a page."""
        tx = self.now.tx
        states = read_states(tx, numbers)
        picked: dict[int, tuple[dict[int, dict[str, int]], int]] = {}
        for number in numbers:
            if sum(len(ranks) for ranks, _ in picked.values()) < _CARDS_A_PAGE:
                picked[number] = self._pick(number, states[number], hands.get(number))
        wanted = {chunk_no for ranks, _ in picked.values() for chunk_no in ranks}
        wanted |= {chunk_no for number in picked for chunk_no in states[number].groups()}
        stored = {row.chunk_no: row for row in chunks.read(tx.connection, tx.id, "chunk_no", wanted)}
        answers: dict[int, list[tuple[str, str]]] = {number: [] for number in picked}
        for run in self.runs:
            for number, answer in runs.results(tx.connection, self.now.runs[run], "answer", numbers=picked):
                answers[number] += [(run, answer)] if answer is not None else []
        rows = {row.query_no: row for row in queries.read(tx.connection, tx.id, picked)}
        return [
            self._sheet(rows[number], states[number], self._cards(rows[number], states[number], ranks, stored, hands))
            | {"answers": answers[number], "deeper": deeper, "members": self._members(states[number], stored)}
            for number, (ranks, deeper) in picked.items()
        ]

    def _members(self, state: QueryState, stored: dict[int, Row]) -> list[dict[str, Any]]:
        """The chunks in evidence groups, for choosing another chunk's."""
        return [
            {"no": no, "groups": evidence.spelled(bits), "text": (stored[no].text or stored[no].chunk_id)[:_EXCERPT]}
            for no, bits in ({} if self.chosen.blind else state.groups()).items()
        ]

    def _pick(self, number: int, state: QueryState, hand: Hand | None) -> tuple[dict[int, dict[str, int]], int]:
        """The chunks to show, each with its rank in each run, and how many more are ranked deeper."""
        ranks: dict[int, dict[str, int]] = {}
        for run, (_, card, *_) in self.cards.items():
            for rank, chunk_no in enumerate(card.run.chunks(number).tolist(), 1):
                ranks.setdefault(chunk_no, {}).setdefault(run, rank)
        top = {chunk_no for chunk_no, by_run in ranks.items() if min(by_run.values()) <= self.chosen.depth}
        gold = {no for no, pair in state.pairs.items() if pair.grade or (pair.original and pair.original.grade)}
        own = {
            no
            for no, pair in state.pairs.items()
            if self.person in pair.votes and pair.votes[self.person].source != "file"
        }
        if hand is not None:
            return {no: ranks.get(no, {}) for no in (*hand, *(() if self.chosen.blind else own))}, 0
        flagged = {no for no, pair in state.pairs.items() if pair.disputed or pair.unsure} | set(state.ungrouped())
        shown = {
            "unjudged": (top - state.grades().keys()) | own,
            "review": flagged | (top | gold if not flagged else set()),
        }.get(self.chosen.show, top | gold | own | flagged)
        return {chunk_no: ranks.get(chunk_no, {}) for chunk_no in shown}, len(ranks.keys() - top - shown)

    def _cards(
        self,
        query: Row,
        state: QueryState,
        ranks: dict[int, dict[str, int]],
        stored: dict[int, Row],
        hands: Mapping[int, Hand],
    ) -> list[cards.Card]:
        settings, hand = self.now.tx.settings, hands.get(query.query_no, {})
        if self.chosen.blind:
            return [cards.blind_card(stored[chunk_no], state, self.person, settings) for chunk_no in hand]
        graded = np.array(list(state.grades()), np.int64)
        graded_heads = set(self.now.editions.merge(graded).tolist())
        retrieved_ids = {stored[chunk_no].chunk_id for chunk_no, by_run in ranks.items() if by_run}
        shown = []
        for chunk_no, by_run in ranks.items():
            chunk = stored[chunk_no]
            contested = cards.for_reviewer(chunk_no, state) if self.chosen.show == "review" else {}
            # What is left out is an earlier text of a retrieved chunk.
            if by_run or chunk_no in hand or contested or chunk.chunk_id not in retrieved_ids:
                head = chunk_no if chunk.first_no is None else chunk.first_no
                stale = head in graded_heads and chunk_no not in graded
                about = {"stale": stale, "queued": hand.get(chunk_no)} | contested
                shown.append(cards.card(chunk, state, self.person, settings, by_run) | about)
        if hand:
            return sorted(shown, key=lambda card: card["queued"] is not None)
        # An order that gives away neither rank nor gold, and is the same on every visit.
        shown.sort(key=lambda card: (not card["text"], blake2b(f"{query.query_id}\0{card['id']}".encode()).digest()))
        return shown

    def _sheet(self, query: Row, state: QueryState, shown: list[cards.Card]) -> Sheet:
        mark = state.mark()
        return {
            "no": query.query_no,
            "id": query.query_id,
            "text": query.text,
            "terms": terms(query.text or ""),
            "query_type": state.edited(Kind.QUERY_TYPE, query.query_type),
            "reference_answer": state.edited(Kind.REFERENCE_ANSWER, query.reference_answer),
            "mark": mark.value if mark else query.status,
            "note": state.notes.get((None, self.person), ""),
            "other_notes": [] if self.chosen.blind else cards.notes_of_others(state, None, self.person),
            "cards": shown,
            **self.standing(query.query_no),
        }


def open_desk(dataset: Dataset, person: str, chosen: Filter, link: str | None, resume: int | None) -> dict[str, Any]:
    """The first page of sheets: at the linked query, else where this browser or this person stopped."""
    with live(dataset) as now:
        desk = _Desk(now, person, chosen)
        start = now.query_numbers.get(link) if link else None
        opened = {"unknown_link": bool(link) and start is None}
        if chosen.dealt:
            return _dealt_page(desk, () if start is None else [start], start) | opened | {"index": 0}
        listed = desk.listed()
        if start is not None:
            listed[start] = True
        else:
            start = resume if resume is not None else judgments.last_query(now.tx.connection, now.tx.id, person)
        numbers = listed.nonzero()[0]
        index = int(numbers.searchsorted(start or 0))
        index = index if index < len(numbers) else 0
        page = _page(desk, numbers[index : index + _SHEETS_A_PAGE + 1].tolist())
        return page | opened | {"index": index, "total": len(numbers)}


def more_sheets(dataset: Dataset, person: str, chosen: Filter, beyond: int, backwards: bool) -> dict[str, Any]:
    """The page that follows, or precedes, a query."""
    with live(dataset) as now:
        desk = _Desk(now, person, chosen)
        numbers = desk.listed().nonzero()[0]
        further = numbers[numbers < beyond][::-1] if backwards else numbers[numbers > beyond]
        return _page(desk, further[: _SHEETS_A_PAGE + 1].tolist())


def deal_sheets(dataset: Dataset, person: str, chosen: Filter, seen: Collection[int]) -> dict[str, Any]:
    """The next page of a list that is dealt out: the best of what this sitting has not had."""
    with live(dataset) as now:
        return _dealt_page(_Desk(now, person, chosen), set(seen), None)


def _page(desk: _Desk, numbers: list[int]) -> dict[str, Any]:
    sheets = sorted(desk.sheets(numbers[:_SHEETS_A_PAGE], {}), key=lambda sheet: sheet["no"])
    return {"sheets": sheets, "more": len(sheets) < len(numbers), "board": desk.board()}


def _dealt_page(desk: _Desk, seen: Collection[int], linked: int | None) -> dict[str, Any]:
    hands, left = dealing.deal(desk.now, desk.chosen, _SHEETS_A_PAGE + 1, seen)
    numbers = list(hands)
    if linked is not None:
        hands |= dealing.hands(desk.now, desk.chosen, [linked])
        # A query outside the sample cannot be shown blind. Outside a queue, it is shown whole.
        if linked in hands or not desk.chosen.blind:
            numbers, left = [linked, *numbers], left + 1
    sheets = desk.sheets(numbers[:_SHEETS_A_PAGE], hands)
    board = desk.board() | desk.prospects() | {"textless": not sheets and dealing.lacks_text(desk.now, desk.chosen)}
    return {"sheets": sheets, "more": len(sheets) < len(numbers), "board": board, "dealt": True, "total": left}


def standings(
    dataset: Dataset, person: str, chosen: Filter, query_numbers: Collection[int], *, idle: bool = False
) -> dict[str, Any]:
    """While nobody waits on a key, there is time to say what is left too."""
    with live(dataset) as now:
        desk = _Desk(now, person, chosen)
        states = read_states(now.tx, [number for number in query_numbers if number < len(now.query_ids)])
        # With the person's own grades, which another tab or a revert may have changed.
        found = {number: desk.standing(number) | {"own": desk.own(state)} for number, state in states.items()}
        return {"board": desk.board() | (desk.prospects() if idle else {}), "standings": found}
