"""Builds a ranking that does what its scenario says."""

from random import Random

from .cases import Case
from .corpus import Corpus
from .distractors import Distractors
from .model import CONTEXT_SIZE, DEPTH, Chunk
from .scenarios import Attempt, Found

_RANK_WEIGHTS = (10, 5, 3, 2, 1)


def rank(case: Case, attempt: Attempt, corpus: Corpus, distractors: Distractors, rng: Random) -> list[Chunk]:
    context, below = _planted(case, attempt, corpus, rng)
    mistake = case.question.mistakes.get(attempt.reply)
    if mistake and mistake.quotes and (quoted := corpus.sources(mistake.quotes)[0]) not in context:
        context.append(quoted)
    fillers = distractors.draw(case.question, context + below + case.gold, rng)
    return _place(context, fillers, CONTEXT_SIZE, rng) + _place(below, fillers, DEPTH - CONTEXT_SIZE, rng)


def retriever_scores(rng: Random) -> list[float]:
    """Falling scores that say nothing of relevance, as is too often so."""
    thousandths = [rng.randint(740, 930)]
    while len(thousandths) < DEPTH:
        thousandths.append(thousandths[-1] - rng.randint(4, 48))
    return [score / 1000 for score in thousandths]


def _planted(case: Case, attempt: Attempt, corpus: Corpus, rng: Random) -> tuple[list[Chunk], list[Chunk]]:
    """The chunks that must be in the context, and those that must rank below it."""
    sources, partial = corpus.sources(case.question.fact), corpus.partial(case.question.fact)

    def some(chunks: list[Chunk], chance: float) -> list[Chunk]:
        return [chunk for chunk in chunks if rng.random() < chance][:2]

    match attempt.found:
        case Found.GOLD:
            context = sources[:1] + some(sources[1:] + partial, 0.45)
            return context, some([chunk for chunk in sources + partial if chunk not in context], 0.4)
        case Found.UNLABELLED:
            context = [next(chunk for chunk in sources if chunk not in case.gold), *some(partial, 0.35)]
            saved_for_false_pass = case.scenario.reranked.found is Found.FALSE_GOLD
            return context, [] if saved_for_false_pass else some(case.gold, 0.5)
        case Found.BELOW:
            return [], sources[:1] + some(sources[1:] + partial, 0.25)
        case Found.NOTHING:
            return [], some(partial, 0.25)
        case Found.PARTIAL:
            return partial[:1], []
        case Found.FALSE_GOLD:
            return list(case.gold), some(sources, 0.5)


def _place(planted: list[Chunk], fillers: list[Chunk], size: int, rng: Random) -> list[Chunk]:
    """Puts `planted` among `size` ranks, more often near the top. The other ranks use up the first `fillers`."""
    ranks = [fillers.pop(0) for _ in range(size - len(planted))]
    for chunk in reversed(planted):
        places = range(len(ranks) + 1)
        ranks.insert(rng.choices(places, _RANK_WEIGHTS[: len(places)])[0], chunk)
    return ranks
