"""Where YAML's values stand, from the parser's events."""

import re
from collections.abc import Iterator
from typing import Any

from audit import limits
from audit.errors import Place, RegradeError, quoted
from audit.formats.patching.nodes import ALIAS, BLOCK, FLOW, MERGE, Member, Node
from audit.formats.values import Numeral

_TO_DASH = re.compile(r"(?:\s|#[^\r\n]*|[&!]\S*)*+")
_COLON = re.compile(r"[ \t]*:?")
_PROPERTIES = re.compile(r"(?:[ \t]+[&!]\S*)*")
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}


def parse(name: str, text: str) -> tuple[list[Member], list[Member]]:
    """The documents, and every alias in them."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    reader = _Reader(name, text, YAML(typ="safe", pure=True).parse(text))
    try:
        return list(reader.documents()), reader.aliases
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
        cause = f"This is not valid YAML ({getattr(error, 'problem', None) or 'a control character'})."
        raise RegradeError(cause, "Correct it, and check that the file is whole.", Place(name, line + 1)) from None


class _Reader:
    def __init__(self, name: str, text: str, events: Iterator[Any]) -> None:
        self.aliases: list[Member] = []
        self._name, self._text, self._events = name, text, events
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._count = self._repeated = 0

    def documents(self) -> Iterator[Member]:
        starts = (event for event in self._events if _is(event, "DocumentStart"))
        for number, event in enumerate(starts):
            yield Member(number, event.start_mark.index, self._node(next(self._events), None, 0))

    def _node(self, event: Any, after: int | None, depth: int) -> Node:
        """`after` is the end of the colon or dash before it."""
        if depth > limits.NESTING:
            raise self._error(f"The YAML is nested more than {limits.NESTING} levels deep.", "Flatten it.", event)
        if _is(event, "Alias"):
            return self._alias(event)
        counted, self._count = self._count, self._count + 1
        node = self._scalar(event, after) if _is(event, "Scalar") else self._collection(event, after, depth)
        if event.anchor:
            self._anchors[event.anchor] = node, self._count - counted
        return node

    def _alias(self, event: Any) -> Node:
        if event.anchor not in self._anchors:
            raise self._error(f"The alias {quoted(event.anchor)} follows no whole anchor.", "Write it out.", event)
        target, size = self._anchors[event.anchor]
        self._count += size
        self._repeated += size
        if self._repeated > 1_000_000:
            raise self._error("The aliases repeat too many values.", "Write them out.", event)
        return Node(event.start_mark.index, event.end_mark.index, target.value, ALIAS, [], target=target)

    def _scalar(self, event: Any, after: int | None) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if not (event.value or event.style or event.anchor or event.tag) and after is not None:
            start = end = after  # the parser puts a blank at the next token
        end = start + len(self._text[start:end].rstrip())  # a block scalar takes in the blank lines after it
        value = event.value if event.style or event.tag else _plain(event.value)
        return Node(start, end, value, event.style or "", [])

    def _collection(self, opener: Any, after: int | None, depth: int) -> Node:
        is_list, members = _is(opener, "SequenceStart"), list[Member]()
        while not _is(event := next(self._events), "SequenceEnd" if is_list else "MappingEnd"):
            if not is_list:
                key = self._node(event, None, depth + 1)
                node = self._node(next(self._events), self._past(_COLON, key.end), depth + 1)
                member = Member(str(getattr(event, "value", key.value)), key.start, node)
            elif opener.flow_style:
                member = Member(len(members), event.start_mark.index, self._node(event, None, depth + 1))
            else:
                dash = self._past(_TO_DASH, members[-1].node.end if members else opener.start_mark.index)
                member = Member(len(members), dash, self._node(event, dash + 1, depth + 1))
            members.append(member)
            if member.node.style == ALIAS:
                self.aliases.append(member)
        value = [member.node.value for member in members] if is_list else self._object(members, opener)
        if opener.flow_style:
            return Node(opener.start_mark.index, event.end_mark.index, value, FLOW, members, opener.end_mark.index)
        opening = members[0].start if after is None else self._past(_PROPERTIES, after)
        return Node(members[0].start, members[-1].node.end, value, BLOCK, members, opening)

    def _object(self, members: list[Member], opener: Any) -> dict[Any, Any]:
        found: dict[Any, Any] = {}
        for key, _, node in members:
            if found.setdefault(key, node.value) != node.value:
                raise self._error(f"{quoted(key)} is in one object twice, with different values.", "Keep one.", opener)
        merged = found.pop(MERGE, [])
        for base in merged if isinstance(merged, list) else [merged]:
            if not isinstance(base, dict):
                raise self._error("<< is given something that is no object.", "Give it an alias of one.", opener)
            found = base | found
        return found

    def _past(self, pattern: re.Pattern[str], at: int) -> int:
        match = pattern.match(self._text, at)
        return match.end() if match else at

    def _error(self, cause: str, cure: str, event: Any) -> RegradeError:
        return RegradeError(cause, cure, Place(self._name, event.start_mark.line + 1))


def _is(event: Any, kind: str) -> bool:
    return type(event).__name__ == f"{kind}Event"


def _plain(text: str) -> Any:
    if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text):
        return int(text)
    return Numeral(text) if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) else _WORDS.get(text.lower(), text)
