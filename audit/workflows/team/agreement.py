"""How far people agree, how much each has done, and how each compares with the reviewers' rulings."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations
from typing import NamedTuple

import numpy as np

from audit.labels import SUGGESTED, UNSURE, Pair
from audit.stats import agreement
from audit.workflows.database import Dataset
from audit.workflows.live import Live, live
from audit.workflows.states import queries_judged, read_states
from db import judgments
from db.bulk import batches
from db.tables import utc


@dataclass(frozen=True)
class Couple:
    a: str
    b: str
    n: int
    kappa: float | None
    weighted_kappa: float | None
    agreed: float
    confusion: list[list[int]]  # a row for each of a's grades


@dataclass(frozen=True)
class Person:
    name: str
    graded: int
    unsure: int
    per_minute: float | None  # grades in the browser, over the minutes that had any
    last_seen: datetime | None
    ruled_on: int  # pairs of theirs that somebody else adjudicated
    upheld: float | None  # the share of those that kept their grade


@dataclass(frozen=True)
class Agreement:
    pairs: list[Couple]
    alpha: float | None
    undefined: str | None  # why alpha is
    shared: int  # pairs that two or more people graded
    disputed: int
    people: list[Person]


class _Votes(NamedTuple):
    """Of one pair, in order of name. Pairs that are alike in this are counted together."""

    grades: tuple[tuple[str, str], ...]
    ruling: tuple[str, str] | None


class _Tally:
    def __init__(self) -> None:
        self.revision = 0
        self.votes = Counter[_Votes]()
        self.typed = Counter[str]()
        self.minutes: dict[str, set[datetime]] = {}
        self._by_query: dict[int, list[_Votes]] = {}

    def catch_up(self, now: Live) -> None:
        for numbers in batches(sorted(queries_judged(now.tx, self.revision))):
            for number, state in read_states(now.tx, numbers).items():
                self.votes.subtract(self._by_query.get(number, ()))
                self._by_query[number] = [_votes(pair) for pair in state.pairs.values() if pair.votes]
                self.votes.update(self._by_query[number])
        for person, moment, count in judgments.grades_typed(now.tx.connection, now.tx.id, self.revision):
            self.typed[person] += count
            self.minutes.setdefault(person, set()).add(utc(moment).replace(second=0, microsecond=0))
        self.revision = now.revision


def _votes(pair: Pair) -> _Votes:
    """An accepted suggestion is the machine's reading, and would lend its agreement to whoever accepted it."""
    grades = sorted((name, str(vote.value)) for name, vote in pair.votes.items() if vote.source != SUGGESTED)
    return _Votes(tuple(grades), (pair.ruling.person, str(pair.ruling.value)) if pair.ruling else None)


def measure(dataset: Dataset) -> Agreement:
    """On each person's latest grade of each pair. A ruling is nobody's vote, and "unsure" is no grade."""
    with live(dataset) as now:
        tally = now.remembered(_Tally, _Tally)
        tally.catch_up(now)
        kinds = +tally.votes
        people, disputed = _people(kinds, tally), sum(now.disputed.values())
    confusions: dict[tuple[str, str], list[list[int]]] = {}
    coinciding, shared = np.zeros((3, 3)), 0
    for votes, count in kinds.items():
        graded = [(name, int(grade)) for name, grade in votes.grades if grade != UNSURE]
        for (a, first), (b, second) in combinations(graded, 2):
            confusions.setdefault((a, b), [[0] * 3 for _ in range(3)])[first][second] += count
        if len(graded) > 1:
            coinciding += count * agreement.coincidences([[grade for _, grade in graded]])
            shared += count
    alpha = agreement.alpha(coinciding)
    why = "Everybody gave every shared pair the same grade." if shared else "No pair has been graded by two people."
    couples = [_couple(*names, confusion) for names, confusion in sorted(confusions.items())]
    return Agreement(couples, alpha, why if alpha is None else None, shared, disputed, people)


def _couple(a: str, b: str, confusion: list[list[int]]) -> Couple:
    matrix = np.array(confusion)
    kappas = agreement.kappa(matrix), agreement.kappa(matrix, weighted=True)
    return Couple(a, b, int(matrix.sum()), *kappas, float(matrix.trace() / matrix.sum()), confusion)


def _people(kinds: Counter[_Votes], tally: _Tally) -> list[Person]:
    graded, unsure, ruled, upheld = (Counter[str]() for _ in range(4))
    for (grades, ruling), count in kinds.items():
        for name, grade in grades:
            (unsure if grade == UNSURE else graded)[name] += count
            if ruling and ruling[0] != name and grade != UNSURE:
                ruled[name] += count
                upheld[name] += count * (grade == ruling[1])

    def person(name: str) -> Person:
        minutes = tally.minutes.get(name, set())
        pace = tally.typed[name] / len(minutes) if minutes else None
        share = upheld[name] / ruled[name] if ruled[name] else None
        return Person(name, graded[name], unsure[name], pace, max(minutes, default=None), ruled[name], share)

    return [person(name) for name in sorted({*graded, *unsure, *tally.typed})]
