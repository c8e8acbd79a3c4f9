"""A facet is a way to group tests. A chart counts its groups, and a filter picks one."""

from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from audit.metrics.arrays import Floats, Ints, Mask

STANDINGS = "Confirmed", "Suspected"
_BANDS = 10


class Facet(NamedTuple):
    """Query `numbers[i]` is in the group `names[codes[i]]`. A query may be in several groups, or in none."""

    title: str
    names: list[str]
    codes: Ints
    numbers: Ints

    @classmethod
    def of_codes(cls, title: str, names: Sequence[str], codes: NDArray[Any], among: Mask) -> Self:
        return cls(title, list(names), codes[among].astype(np.int64), among.nonzero()[0])

    @classmethod
    def of_masks(cls, title: str, masks: Mapping[str, Mask]) -> Self:
        members = [mask.nonzero()[0] for mask in masks.values()]
        codes = np.repeat(np.arange(len(masks)), [len(each) for each in members])
        return cls(title, list(masks), codes, np.concatenate(members))

    @classmethod
    def of_members(cls, title: str, members: Mapping[str, Sequence[int]]) -> Self:
        codes = np.repeat(np.arange(len(members)), np.fromiter(map(len, members.values()), np.int64))
        return cls(title, list(members), codes, np.fromiter(chain.from_iterable(members.values()), np.int64))

    @classmethod
    def of_scores(cls, title: str, scores: Floats) -> Self:
        """Ten equal bands, of 0 to 1 where the scores lie in it."""
        given = ~np.isnan(scores)
        edges = np.linspace(scores.min(where=given, initial=0), scores.max(where=given, initial=1), _BANDS + 1).round(9)
        names = [f"{low:.3g} to under {high:.3g}" for low, high in pairwise(edges[:-1])]
        names.append(f"{edges[-2]:.3g} to {edges[-1]:.3g}")
        return cls.of_codes(title, names, edges[1:-1].searchsorted(scores, "right"), given)

    def mask(self, size: int, name: str | None = None) -> Mask:
        """The queries in the named group, or in any."""
        chosen = np.zeros(size, bool)
        if name is None or name in self.names:
            numbers = self.numbers if name is None else self.numbers[self.codes == self.names.index(name)]
            chosen[numbers[numbers < size]] = True
        return chosen

    def of_queries(self, numbers: Sequence[int]) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {number: [] for number in numbers}
        places = np.isin(self.numbers, numbers)
        for number, code in zip(self.numbers[places].tolist(), self.codes[places].tolist(), strict=True):
            found[number].append(self.names[code])
        return found


class Bar(NamedTuple):
    """One piece of a group's bar."""

    group: str
    shade: str
    confirmed: bool
    tests: int


def bars(
    facet: Facet, shades: Sequence[str], shade: NDArray[Any], confirmed: Mask, among: Mask, most: int
) -> tuple[list[Bar], int]:
    """The groups in their own order, or if there are more than `most` the largest; and how many there are."""
    kept = facet.numbers < len(among)
    kept[kept] = among[facet.numbers[kept]]
    codes, numbers = facet.codes[kept], facet.numbers[kept]
    sizes = np.bincount(codes, minlength=len(facet.names))
    order = sizes.nonzero()[0]
    if len(order) > most:
        order = (-sizes).argsort(kind="stable")[:most]
    place = np.full(len(facet.names), len(order))
    place[order] = np.arange(len(order))
    cells = (place[codes] * len(shades) + shade[numbers]) * 2 + ~confirmed[numbers]
    counts = np.bincount(cells, minlength=(len(order) + 1) * len(shades) * 2).reshape(-1, len(shades), 2)[:-1]
    return [
        Bar(facet.names[order[group]], shades[tone], not suspected, int(counts[group, tone, suspected]))
        for group, tone, suspected in zip(*counts.nonzero(), strict=True)
    ], int(np.count_nonzero(sizes))
