"""Gives each question a scenario that it can play, its gold and its place in the file."""

from dataclasses import dataclass
from random import Random

from .corpus import Corpus
from .model import Chunk, Question, Reply
from .scenarios import NOT_FOUND, PASS, RANKED_LOW, SCENARIOS, UNCREDITED, Attempt, Found, Gold, Scenario

_ALWAYS_POSSIBLE = (Reply.CORRECT, Reply.HEDGE, Reply.REFUSAL)

# The first queries are a tour of the demo: a query type, and what the baseline run does with it.
_OPENING = [
    ("FACTUAL", UNCREDITED, Gold.WRONG_YEAR),
    ("TROUBLESHOOTING", PASS, Gold.RIGHT),
    ("CONCEPTUAL", RANKED_LOW, Gold.RIGHT),
    ("CODE_LOOKUP", UNCREDITED, Gold.INCOMPLETE),
    ("FACTUAL", Attempt(Found.GOLD, Reply.LOST_SIGN), Gold.RIGHT),
    ("CONCEPTUAL", PASS, Gold.RIGHT),
    ("FACTUAL", Attempt(Found.BELOW, Reply.WRONG_YEAR), Gold.RIGHT),
    ("CODE_LOOKUP", PASS, Gold.RIGHT),
    ("TROUBLESHOOTING", NOT_FOUND, Gold.RIGHT),
    ("FACTUAL", PASS, Gold.RIGHT),
]


@dataclass(frozen=True, eq=False)
class Case:
    id: str
    question: Question
    scenario: Scenario
    gold: list[Chunk]


def make_cases(questions: list[Question], corpus: Corpus, rng: Random) -> list[Case]:
    assigned = _assign(questions, corpus, rng)
    rest = rng.sample(questions, len(questions))
    opening = []
    for wanted in _OPENING:
        opening.append(next(q for q in rest if (q.type, assigned[q].baseline, assigned[q].gold) == wanted))
        rest.remove(opening[-1])
    return [
        Case(f"q{n:03}", question, assigned[question], _gold(question, assigned[question].gold, corpus, rng))
        for n, question in enumerate(opening + rest, start=1)
    ]


def _assign(questions: list[Question], corpus: Corpus, rng: Random) -> dict[Question, Scenario]:
    options = [(scenario, [q for q in questions if _can_play(q, scenario, corpus)]) for scenario in SCENARIOS]
    assigned: dict[Question, Scenario] = {}
    # Scenarios that few questions can play choose first.
    for scenario, able in sorted(options, key=lambda option: len(option[1])):
        free = [question for question in able if question not in assigned]
        assigned |= dict.fromkeys(rng.sample(free, scenario.count), scenario)
    return assigned


def _can_play(question: Question, scenario: Scenario, corpus: Corpus) -> bool:
    attempts = (scenario.baseline, scenario.reranked)
    if any(attempt.reply not in (*_ALWAYS_POSSIBLE, *question.mistakes) for attempt in attempts):
        return False
    if any(attempt.found is Found.PARTIAL for attempt in attempts):
        # A percentage change beside last year's table would answer a FACTUAL question after all.
        return question.type != "FACTUAL" and bool(corpus.partial(question.fact))
    match scenario.gold:
        case Gold.RIGHT:
            return True
        case Gold.INCOMPLETE:
            return len(corpus.sources(question.fact)) > 1
        case Gold.WRONG_YEAR:
            other = question.other_year
            return other is not None and corpus.sources(other)[0].grade(question.fact) == 0
        case Gold.NEIGHBOUR:
            return bool(corpus.neighbours(question.fact))


def _gold(question: Question, kind: Gold, corpus: Corpus, rng: Random) -> list[Chunk]:
    sources = corpus.sources(question.fact)
    if kind is Gold.WRONG_YEAR and question.other_year:
        return corpus.sources(question.other_year)[:1]
    if kind is Gold.NEIGHBOUR:
        return [rng.choice(corpus.neighbours(question.fact))]
    return sources[:2] if kind is Gold.RIGHT and rng.random() < 0.3 else sources[:1]
