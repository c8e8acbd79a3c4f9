"""Where YAML's values stand. The import's reader gives the values, and refuses whatever is invalid or too large."""

import re
from collections.abc import Iterator
from typing import Any

from audit.formats import yaml_documents
from audit.formats.patching.nodes import ALIAS, BLOCK, FLOW, Member, Node
from audit.formats.source import Source, silent

_TO_DASH = re.compile(r"(?:\s|#[^\r\n]*|[&!]\S*)*+")
_COLON = re.compile(r"[ \t]*:?")
_PROPERTIES = re.compile(r"(?:[ \t]+[&!]\S*)*")


def parse(name: str, text: str) -> tuple[list[Member], list[Member]]:
    """The documents, and every alias in them."""
    from ruamel.yaml import YAML

    items = [item for _, item in yaml_documents.objects(Source.of_bytes(name, text.encode()), silent)]
    reader = _Reader(text, YAML(typ="safe", pure=True).parse(text))
    return list(reader.documents(iter(items))), reader.aliases


class _Reader:
    def __init__(self, text: str, events: Iterator[Any]) -> None:
        self.aliases: list[Member] = []
        self._text, self._events = text, events
        self._anchors: dict[str, Node] = {}

    def documents(self, items: Iterator[Any]) -> Iterator[Member]:
        """`items` has each document that is not blank, or each item of one that is a list."""
        starts = (event for event in self._events if _is(event, "DocumentStart"))
        for number, start in enumerate(starts):
            event = next(self._events)
            node = self._node(event, None)
            if _is(event, "SequenceStart"):
                _fill(node, [next(items, None) for _ in node.members or ()])
            elif not _is(event, "Scalar") or event.value:
                _fill(node, next(items, None))
            yield Member(number, start.start_mark.index, node)

    def _node(self, event: Any, after: int | None) -> Node:
        """`after` is the end of the colon or dash before it."""
        if _is(event, "Alias"):
            target = self._anchors[event.anchor]
            return Node(event.start_mark.index, event.end_mark.index, None, ALIAS, [], target=target)
        node = self._scalar(event, after) if _is(event, "Scalar") else self._collection(event, after)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _scalar(self, event: Any, after: int | None) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if not (event.value or event.style or event.anchor or event.tag) and after is not None:
            start = end = after  # the parser puts a blank at the next token
        end = start + len(self._text[start:end].rstrip())  # a block scalar takes in the blank lines after it
        return Node(start, end, None, event.style or "", [])

    def _collection(self, opener: Any, after: int | None) -> Node:
        is_list, members = _is(opener, "SequenceStart"), list[Member]()
        while not _is(event := next(self._events), "SequenceEnd" if is_list else "MappingEnd"):
            if not is_list:
                key = self._node(event, None)
                node = self._node(next(self._events), self._past(_COLON, key.end))
                member = Member(getattr(event, "value", ""), key.start, node)
            elif opener.flow_style:
                member = Member(len(members), event.start_mark.index, self._node(event, None))
            else:
                dash = self._past(_TO_DASH, members[-1].node.end if members else opener.start_mark.index)
                member = Member(len(members), dash, self._node(event, dash + 1))
            members.append(member)
            if member.node.style == ALIAS:
                self.aliases.append(member)
        if opener.flow_style:
            return Node(opener.start_mark.index, event.end_mark.index, None, FLOW, members, opener.end_mark.index)
        opening = members[0].start if after is None else self._past(_PROPERTIES, after)
        return Node(members[0].start, members[-1].node.end, None, BLOCK, members, opening)

    def _past(self, pattern: re.Pattern[str], at: int) -> int:
        match = pattern.match(self._text, at)
        return match.end() if match else at


def _fill(node: Node, value: Any) -> None:
    """What follows `<<` is left without a value: its fields are in those of the object that it is merged into."""
    node.value = value
    parts = value if isinstance(value, dict) else dict(enumerate(value)) if isinstance(value, list) else {}
    for member in node.members or ():
        _fill(member.node, parts.get(member.key))


def _is(event: Any, kind: str) -> bool:
    return type(event).__name__ == f"{kind}Event"
