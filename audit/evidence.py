"""Evidence groups: a question that needs one chunk from each. A chunk's groups are the bits of one number."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_
from typing import TypeVar

from audit import limits
from audit.errors import RegradeError, quoted

Key = TypeVar("Key")


def joined(groups: Iterable[int]) -> int:
    return reduce(or_, groups, 0)


def needed(groups: Iterable[int]) -> int:
    """One group alone asks for nothing that a query without groups does not."""
    every = joined(groups)
    return every if every.bit_count() > 1 else 0


def numbers(bits: int) -> list[int]:
    return [place + 1 for place in range(bits.bit_length()) if bits >> place & 1]


def members(groups: Mapping[Key, int]) -> list[list[Key]]:
    return [[key for key, bits in groups.items() if bits >> n - 1 & 1] for n in numbers(needed(groups.values()))]


def renumbered(given: Mapping[Key, int], known: Mapping[Key, int]) -> dict[Key, int]:
    """`given`, with each group under the number of the known one that shares most chunks with it, or else a new one."""
    own, old = numbers(joined(given.values())), numbers(joined(known.values()))
    shared = Counter((a, b) for key, bits in given.items() for a in numbers(bits) for b in numbers(known.get(key, 0)))
    new: dict[int, int] = {}
    for (a, b), _ in shared.most_common():
        if a not in new and b not in new.values():
            new[a] = b
    free = sorted(set(range(1, limits.EVIDENCE_GROUPS + 1)) - set(new.values()), key=lambda n: (n in old, n))
    new |= dict(zip([number for number in own if number not in new], free, strict=False))
    return {key: sum(1 << new[number] - 1 for number in numbers(bits)) for key, bits in given.items()}


def spelled(bits: int) -> str:
    return ",".join(map(str, numbers(bits)))


def parsed(text: str) -> int:
    parts = text.replace(",", " ").split()
    if not all(part.isdecimal() and len(part) < 4 and 1 <= int(part) <= limits.EVIDENCE_GROUPS for part in parts):
        raise RegradeError(f"{quoted(text)} names no groups.", f"Give numbers from 1 to {limits.EVIDENCE_GROUPS}.")
    return sum({1 << int(part) - 1 for part in parts})
