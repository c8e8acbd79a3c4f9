"""Each run's scores under a fixture's labels, before and after a patch."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from audit.metrics.arrays import Labels
from audit.metrics.judging import IndexedRun
from audit.metrics.scorecard import Means, Rules, Scorecard
from audit.workflows.database import Transaction
from audit.workflows.delivery.patch_plan import Plan
from audit.workflows.live import Live
from audit.workflows.states import Cut, read_states
from db import chunks

Grades = Mapping[int, Mapping[str, int]]


@dataclass(frozen=True)
class Effect:
    run: str
    queries: int  # those that both files can score
    left_out: int  # those that only one can
    before: Means
    after: Means


def effects(now: Live, plan: Plan, cut: Cut) -> list[Effect]:
    k, count = now.tx.settings.k, len(now.query_ids)
    rules, shown = Rules((k,), plan.min_grade), (f"hit_rate@{k}", f"recall@{k}", f"precision@{k}", f"ndcg@{k}", "mrr")
    sides = _numbered(now.tx, cut, plan.before, plan.after) if now.runs else []
    flagged = [np.isin(np.arange(count), list(numbers)) for numbers in (plan.aside_before, plan.aside_after)]
    found = []
    for name in now.runs:
        card = now.scorecard(name, "current", rules)
        run = IndexedRun(card.run, card.units)
        before, after = (Scorecard(run, side, aside, rules) for side, aside in zip(sides, flagged, strict=True))
        among, either = before.counted & after.counted, before.counted | after.counted
        old, new = ({metric: means[metric] for metric in shown} for means in (before.means(among), after.means(among)))
        found.append(Effect(name, int(among.sum()), int(either.sum() - among.sum()), old, new))
    return found


def _numbered(tx: Transaction, cut: Cut, *sides: Grades) -> list[Labels]:
    editions: dict[str, list[int]] = {}
    for number, chunk_id, _ in sorted(chunks.ids(tx.connection, tx.id)):
        editions.setdefault(chunk_id, []).append(number)
    named = {(query, chunk_id) for side in sides for query, grades in side.items() for chunk_id in grades}
    unknown = {chunk_id for _, chunk_id in named} - editions.keys()
    editions |= {key: [number] for number, key in enumerate(unknown, chunks.next_number(tx.connection, tx.id))}
    states = read_states(tx, {query for query, chunk_id in named if len(editions[chunk_id]) > 1}, cut)

    def edition(query: int, chunk_id: str) -> int:
        """Of several texts, the newest that is labelled for the query."""
        first, *later = editions[chunk_id]
        return max((number for number in later if number in states[query].pairs), default=first)

    return [
        Labels.of((query, edition(query, key), grade) for query in side for key, grade in side[query].items())
        for side in sides
    ]
