"""Writing a new value in the manner of one that the file has."""

from typing import Any

from audit.formats.patching import scalars
from audit.formats.patching.document import Document
from audit.formats.patching.nodes import BLOCK, FLOW, Member, Node


class Speller:
    def __init__(self, document: Document) -> None:
        self._document, self._text = document, document.text
        self._only_ascii = self._text.isascii()
        self._comma = ", " if document.is_yaml or '": ' in self._text or '":' not in self._text else ","

    def value(self, value: Any, like: Node | None, in_flow: bool) -> str:
        """A collection comes in brackets."""
        like = (like.target or like) if like else None
        if isinstance(value, list | dict):
            return self._collection(value, like)
        written = self._text[like.start : like.end] if like else ""
        if not self._document.is_yaml:
            return scalars.in_json(value, written, self._only_ascii)
        if like and like.style in ("|", ">") and isinstance(value, str) and not in_flow:
            block = scalars.as_block(value, like.value, written, self._document.newline)
            return block or scalars.in_yaml(value, '"', in_flow)
        return scalars.in_yaml(value, like.style if like else "", in_flow)

    def item(self, value: Any, like: Member, column: int) -> str:
        """Of a block list, from its dash, which stands in `column`."""
        lead = self._text[like.start : like.node.start]
        lead = lead if lead.rstrip(" ") == "-" != lead else "- "
        if not (isinstance(value, dict) and like.node.style == BLOCK):
            return lead + self.value(value, None if like.node.style in ("|", ">") else like.node, in_flow=False)
        fields = (self.field(*field, like.node, None, in_flow=False) for field in value.items())
        return lead + (self._document.newline + " " * (column + len(lead))).join(fields)

    def field(self, key: str, value: Any, beside: Node | None, like: Node | None, in_flow: bool) -> str:
        """A key and its value, as the object `beside` writes its own."""
        fields = self._document.members(beside) if beside and isinstance(beside.value, dict) else []
        own = next((field for field in fields if field.key == key), None)
        model = own or (fields[-1] if fields else None)
        lead = self._text[model.start : model.node.start] if model else ""
        colon = ": " if self._document.is_yaml else lead[lead.rfind('"') + 1 :] or self._comma.replace(",", ":")
        name = Node(0, 0, None, lead[:1] if lead[:1] in "\"'" else "")
        like = like or (model.node if model else None)
        like = None if like and like.style in ("|", ">") else like
        return self.value(key, name, in_flow) + colon + self.value(value, like, in_flow)

    def separator(self, node: Node | None) -> str:
        """What stands between the members of a flow collection."""
        members = self._document.members(node) if node and node.style == FLOW else []
        if not (node and members):
            return self._comma
        if len(members) > 1:
            gap = self._text[members[-2].node.end : members[-1].start]
            return self._comma if "#" in gap else gap
        head = self._text[node.opening : members[0].start]
        return "," + head if head.isspace() and head.strip(" ") else self._comma

    def _collection(self, value: list[Any] | dict[str, Any], like: Node | None) -> str:
        is_alike = like is not None and isinstance(like.value, list if isinstance(value, list) else dict)
        members = self._document.members(like) if like and is_alike else []
        if isinstance(value, dict):
            brackets, parts = "{}", [self.field(*field, like, None, in_flow=True) for field in value.items()]
        else:
            neighbour = members[-1].node if members else None if is_alike else like
            brackets, parts = "[]", [self.value(item, neighbour, in_flow=True) for item in value]
        head = tail = ""
        if like and members and parts and like.style == FLOW:
            head, tail = self._text[like.opening : members[0].start], self._text[members[-1].node.end : like.end - 1]
        if "#" in head + tail:
            head = tail = ""
        return brackets[0] + head + self.separator(like if is_alike else None).join(parts) + tail + brackets[1]
