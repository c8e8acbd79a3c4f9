"""Drawing a stratified random sample that needs no storing: the same seed and ids give the same sample."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from audit.metrics.arrays import Ints, Mask

# Guesses at the standard deviation of a pass in each stratum: one hit in ten is false, and the rest could go either
# way. A bad guess costs width, never coverage.
_SPREAD_OF_HITS, _SPREAD_OF_OTHERS = 0.3, 0.5
LEAST = 5


class Lots(NamedTuple):
    """Two independent random numbers for each query."""

    draw: Ints  # the lowest of a stratum are in the sample
    turn: Ints  # the lowest are graded first. By `draw`, the stratum that is sampled hardest would come last.


class Stratum(NamedTuple):
    queries: Mask
    members: Ints  # in the order drawn
    hits: bool


def lots(seed: int, ids: Iterable[object]) -> Lots:
    digests = b"".join(blake2b(f"{seed}:{each}".encode(), digest_size=16).digest() for each in ids)
    return Lots(*np.frombuffer(digests, "<i8").reshape(-1, 2).T)


def draw(order: Ints, hits: Mask, others: Mask, size: int) -> list[Stratum]:
    """The head of each stratum that has queries. `order` lists every query, by its lot."""
    shares = allocate([int(hits.sum()), int(others.sum())], [_SPREAD_OF_HITS, _SPREAD_OF_OTHERS], size)
    strata = zip((hits, others), shares, strict=True)
    return [Stratum(each, order[each[order]][:share], each is hits) for each, share in strata if share]


def allocate(sizes: Sequence[int], spreads: Sequence[float], total: int) -> list[int]:
    """Neyman's allocation. Places are given out one by one, so that a larger total takes none away."""
    gains = []
    for size, spread in zip(sizes, spreads, strict=True):
        held = np.arange(min(size, total))
        gain = size * spread / np.sqrt(np.maximum(held * (held + 1), 1))
        gains.append(np.where(held < LEAST, (LEAST - held) * float(sum(sizes)), gain))
    owners = np.repeat(np.arange(len(sizes)), [len(gain) for gain in gains])
    winners = owners[(-np.concatenate(gains)).argsort(kind="stable")[:total]]
    shares: list[int] = np.bincount(winners, minlength=len(sizes)).tolist()
    return shares
