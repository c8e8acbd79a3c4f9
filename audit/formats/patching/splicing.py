"""Making a change in a document's text, and proving that nothing else came of it."""

from collections.abc import Callable, Iterator
from typing import Any

from audit.errors import RegradeError
from audit.formats.patching import layouts
from audit.formats.patching.changes import Change
from audit.formats.patching.document import Document
from audit.formats.patching.nodes import BLOCK, FLOW, MERGE, Edit, Key, Member, Node
from audit.formats.patching.spelling import Speller

Models = Callable[[Key], Member | None]  # for a field's name, a place where the file has filled it in


def spliced(document: Document, change: Change, models: Models) -> tuple[bytes, list[Edit]]:
    """`change` is to the list of the file's top-level values."""
    edits = [edit for edit in _Splicer(document, models).edits(change) if edit.text or edit.start < edit.end]
    edits.sort(key=lambda edit: edit[:2])  # of two insertions at one place, the inner one was made first
    data = document.encoded(edited(document.text, edits))
    if change:
        _verify(document, change, data, edits)
    return data, edits


def edited(text: str, edits: list[Edit], start: int = 0, end: int | None = None) -> str:
    parts = []
    for edit in edits:
        parts += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join([*parts, text[start:end]])


class _Splicer:
    def __init__(self, document: Document, models: Models) -> None:
        self._document, self._models, self._speller = document, models, Speller(document)
        self._touched: set[Node] = set()

    def edits(self, change: Change) -> Iterator[Edit]:
        roots = self._document.roots
        for root, end in zip(roots, [*(root.start for root in roots[1:]), len(self._document.text)], strict=True):
            if root.key in change.drop:
                self._discard(root.node)
                yield Edit(root.start, end)
            elif root.key in change.inside:
                yield from self._within(root, change.inside[root.key], in_flow=False)
        yield from self._unshared()

    def _within(self, owner: Member, change: Change, in_flow: bool) -> Iterator[Edit]:
        node = owner.node
        members = self._document.members(node)
        if not members:  # empty, or an alias
            yield from self._replaced(owner, change.applied(node.value), in_flow)
            return
        self._touched.add(node)
        for member in members:
            if member.key in change.drop:
                self._discard(member.node)
            elif member.key in change.put:
                yield from self._replaced(member, change.put[member.key], node.style == FLOW)
            elif member.key in change.inside:
                yield from self._within(member, change.inside[member.key], node.style == FLOW)
        new = self._additions(node, members, change)
        if node.style == BLOCK:
            yield from layouts.block(self._document, node, change.drop, new)
        elif new or change.drop:
            yield from layouts.flow(self._document, node, change.drop, new, self._speller.separator(node))

    def _additions(self, node: Node, members: list[Member], change: Change) -> list[str]:
        last = members[-1]
        if isinstance(node.value, list):
            if node.style == FLOW:
                return [self._speller.value(item, last.node, in_flow=True) for item in change.append]
            return [self._speller.item(item, last, self._document.column(last.start)) for item in change.append]
        own = {member.key for member in members}
        # A field that comes from `<<` is changed by giving the object one of its own.
        inherited = {key: inner.applied(node.value[key]) for key, inner in change.inside.items() if key not in own}
        missing = {key: value for key, value in change.put.items() if key not in own} | inherited
        return [self._field(node, last, str(key), value) for key, value in missing.items()]

    def _field(self, node: Node, last: Member, key: str, value: Any) -> str:
        bases = (member.node.target for member in node.members or () if member.key == MERGE)
        inherited = (member for base in bases if base for member in base.members or () if member.key == key)
        model = next(inherited, None) or self._models(key)
        if node.style == BLOCK and (lines := self._as_block(value, model, last.start)):
            return self._speller.field(key, None, node, None, in_flow=False).removesuffix(" null") + lines
        return self._speller.field(key, value, node, model.node if model else None, node.style == FLOW)

    def _as_block(self, value: Any, model: Member | None, key_start: int) -> str:
        """The lines that follow a key, if the file writes this field as a block list."""
        if not (value and isinstance(value, list) and model and isinstance(model.node.value, list)):
            return ""
        if model.node.style != BLOCK:
            return ""
        like, column = self._document.members(model.node)[-1], self._document.column
        margin = column(key_start) + column(like.start) - column(model.start)
        return "".join(self._document.newline + " " * margin + self._speller.item(item, like, margin) for item in value)

    def _replaced(self, member: Member, value: Any, in_flow: bool) -> Iterator[Edit]:
        node = member.node
        self._discard(node)
        model = self._models(member.key) if node.value in (None, []) else None
        is_blank = node.start == node.end
        if is_blank and not in_flow and (lines := self._as_block(value, model, member.start)):
            end = self._document.line_end(node.end)
            yield Edit(end, end, lines.removeprefix(self._document.newline) + self._document.newline)
            return
        like = model.node if model and model.node.style not in ("|", ">") else node
        start = node.opening - 1 if node.style == FLOW else node.start  # after any anchor
        yield Edit(start, node.end, " " * is_blank + self._speller.value(value, like, in_flow))

    def _discard(self, node: Node) -> None:
        self._touched.add(node)
        for member in node.members or ():
            self._discard(member.node)

    def _unshared(self) -> Iterator[Edit]:
        """An alias of something that changes is written out, so that it goes on meaning what it did."""
        for _, _, node in self._document.aliases:
            if node.target in self._touched and node not in self._touched and node.value is not None:
                yield Edit(node.start, node.end, self._speller.value(node.value, node, in_flow=True))


def _verify(document: Document, change: Change, data: bytes, edits: list[Edit]) -> None:
    wanted = change.applied([root.node.value for root in document.roots])
    try:
        found = [root.node.value for root in Document(document.name, data).roots]
    except RegradeError:
        at = edits[0].start
    else:
        if found == wanted:
            return
        at = _first_difference(document, document.roots, change, wanted, found)
    raise RegradeError(
        "The corrections cannot be written without changing something else here, so nothing was patched.",
        "Write out what this record shares through an anchor or <<, or lay it out as the others are.",
        document.place(at),
    )


def _first_difference(document: Document, members: list[Member], change: Change, wanted: Any, found: Any) -> int:
    kept = [member for member in members if member.key not in change.drop]
    if isinstance(found, list if isinstance(wanted, list) else dict):
        for place, member in enumerate(kept):
            key = member.key if isinstance(wanted, dict) else place
            one, other = _part(wanted, key), _part(found, key)
            if one != other:
                inner = document.members(member.node) if isinstance(one, list | dict) else []
                within = change.inside.get(member.key, Change())
                return _first_difference(document, inner, within, one, other) if inner else member.start
    return members[0].start


def _part(collection: Any, key: Any) -> Any:
    return collection.get(key) if isinstance(collection, dict) else collection[key : key + 1] and collection[key]
