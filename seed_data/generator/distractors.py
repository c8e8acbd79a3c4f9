"""Finds the chunks that a retriever would confuse with the answer: those that share rare words with the query."""

import re
from collections import Counter
from random import Random

from .corpus import Corpus
from .model import DEPTH, Chunk, Question

_STOP_WORDS = re.compile(r"the|and|for|how|what|why|does|did|was|with|that|can|much|from|its|when|which|are|but")
_SAME_OWNER_BONUS = 5
_MOST_FROM_OTHER_OWNERS = 3
_NOISE = 5


def _stems(text: str) -> frozenset[str]:
    words = re.findall(r"[a-z]{3,}|\d{4}", text.lower())
    return frozenset(word[:5] for word in words if not _STOP_WORDS.fullmatch(word))


class Distractors:
    def __init__(self, corpus: Corpus) -> None:
        self._stems = {chunk: _stems(f"{chunk.passage.section} {chunk.passage.text}") for chunk in corpus.chunks}
        counts = Counter(stem for stems in self._stems.values() for stem in stems)
        # Whole-number weights, so that a sum does not depend on the order of a set.
        self._rarity = {stem: (len(corpus.chunks) // count).bit_length() for stem, count in counts.items()}

    def draw(self, question: Question, without: list[Chunk], rng: Random) -> list[Chunk]:
        """A ranking's worth of grade 0 chunks, the likest first."""
        asked = _stems(f"{question.text} {question.topic}")
        likeness: dict[Chunk, float] = {}
        for chunk, stems in self._stems.items():
            if chunk.document.domain == question.domain and chunk.grade(question.fact) == 0 and chunk not in without:
                bonus = _SAME_OWNER_BONUS if chunk.document.owner == question.owner else 0
                likeness[chunk] = sum(self._rarity[stem] for stem in asked & stems) + bonus + _NOISE * rng.random()
        ranked = sorted(likeness, key=lambda chunk: -likeness[chunk])
        own = [chunk for chunk in ranked if chunk.document.owner == question.owner][:DEPTH]
        others = [chunk for chunk in ranked if chunk.document.owner != question.owner][:_MOST_FROM_OTHER_OWNERS]
        return sorted(own + others, key=lambda chunk: -likeness[chunk])[:DEPTH]
