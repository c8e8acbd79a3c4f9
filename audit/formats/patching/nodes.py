"""Values, with where they stand in a file's text."""

from dataclasses import dataclass
from typing import Any, NamedTuple

Key = str | int  # of an object's field, or a list's item
FLOW, BLOCK, ALIAS = "flow", "block", "alias"
MERGE = "<<"


@dataclass(slots=True, eq=False)
class Node:
    start: int
    end: int
    value: Any
    style: str = ""  # FLOW, BLOCK, ALIAS, or the mark that a scalar begins with: " ' | >
    members: "list[Member] | None" = None  # None until a JSON collection is looked into
    opening: int = 0  # just after a flow collection's bracket, or where a block collection would have one
    target: "Node | None" = None  # of an alias


class Member(NamedTuple):
    key: Key
    start: int  # at its key or dash, if it has one
    node: Node


class Edit(NamedTuple):
    start: int
    end: int
    text: str = ""
