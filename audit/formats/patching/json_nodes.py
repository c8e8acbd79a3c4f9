"""Where JSON's values stand. One level is read at a time, so a record that needs no change costs one decoding."""

import json
import re

from audit.errors import Place, RegradeError
from audit.formats import values
from audit.formats.json_records import DECODER
from audit.formats.patching.nodes import FLOW, Member, Node

_GAP = re.compile(r"[\s\ufeff]*[,:]?[\s\ufeff]*")


def roots(name: str, text: str, newline: str) -> list[Member]:
    found: list[Member] = []
    at = _skip(text, 0)
    try:
        while at < len(text):
            node = _array(text, at) if text[at] == "[" else _node(text, at)
            found.append(Member(len(found), at, node))
            at = _skip(text, node.end)
    except (ValueError, RecursionError, RegradeError) as error:
        where = min(error.pos, len(text.rstrip())) if isinstance(error, json.JSONDecodeError) else at
        raise _invalid(error).at(Place(name, text.count(newline[-1], 0, where) + 1)) from None
    return found


def members(text: str, node: Node) -> list[Member]:
    return _members(text, node.start)[0] if node.style == FLOW else []


def _array(text: str, start: int) -> Node:
    """Item by item, since an import takes a comma after the last."""
    items, end = _members(text, start)
    return Node(start, end, [item.node.value for item in items], FLOW, items, start + 1)


def _members(text: str, start: int) -> tuple[list[Member], int]:
    found: list[Member] = []
    closing, at = "]" if text[start] == "[" else "}", _skip(text, start + 1)
    while not text.startswith(closing, at):
        key, after = DECODER.raw_decode(text, at) if closing == "}" else (len(found), at)
        found.append(Member(key, at, node := _node(text, _skip(text, after))))
        at = _skip(text, node.end)
    return found, at + 1


def _node(text: str, start: int) -> Node:
    value, end = DECODER.raw_decode(text, start)
    return Node(start, end, value, FLOW if isinstance(value, list | dict) else '"', opening=start + 1)


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _invalid(error: Exception) -> RegradeError:
    if isinstance(error, RegradeError | RecursionError):
        return error if isinstance(error, RegradeError) else values.too_deep()
    detail = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "a number is too long"
    return RegradeError(f"This is not valid JSON ({detail}).", "Correct it, and check that the file is whole.")
