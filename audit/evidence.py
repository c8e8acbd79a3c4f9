"""Evidence groups: a question that needs one chunk from each. A chunk's groups are the bits of one number."""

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


def spelled(bits: int) -> str:
    return ",".join(map(str, numbers(bits)))


def parsed(text: str) -> int:
    parts = text.replace(",", " ").split()
    if not all(part.isdecimal() and len(part) < 4 and 1 <= int(part) <= limits.EVIDENCE_GROUPS for part in parts):
        raise RegradeError(f"{quoted(text)} names no groups.", f"Give numbers from 1 to {limits.EVIDENCE_GROUPS}.")
    return sum({1 << int(part) - 1 for part in parts})
