"""Taking members out of a collection and adding others at its end, for each way of laying one out."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from audit.formats.patching.document import Document
from audit.formats.patching.nodes import Edit, Key, Member, Node

_COMMA = re.compile(r"[ \t]*,")


def block(document: Document, node: Node, drop: Collection[Key], new: Sequence[str]) -> Iterator[Edit]:
    members = document.members(node)
    kept = [member for member in members if member.key not in drop]
    if not (kept or new):
        empty = "[]" if isinstance(node.value, list) else "{}"
        yield Edit(node.opening, node.opening, f" {empty}" if node.opening < node.start else empty + document.newline)
    if kept and kept[0] is not members[0] and not document.starts_line(node.start):  # as in `- - a`
        yield Edit(node.start, kept[0].start)
        members = members[members.index(kept[0]) :]
    yield from _lines(document, members, drop, new)


def flow(document: Document, node: Node, drop: Collection[Key], new: Sequence[str], separator: str) -> Iterator[Edit]:
    members, text = document.members(node), document.text
    kept = [place for place, member in enumerate(members) if member.key not in drop]
    gaps = [text[one.node.end : other.start] for one, other in pairwise(members)]
    if document.is_yaml and all(map(document.starts_line, [*(member.start for member in members), node.end - 1])):
        yield from _flow_lines(document, members, drop, new)
    elif not kept:
        span = (members[0].start, members[-1].node.end) if new else (node.opening, node.end - 1)
        yield Edit(*span, separator.join(new))
    else:
        yield Edit(members[0].start, members[kept[0]].start)
        for one, other in pairwise(kept):
            if other > one + 1:  # a gap that ends a line keeps the wrapping, and any comment
                gap = next((gap for gap in gaps[one:other] if gap.strip(", ")), gaps[one])
                yield Edit(members[one].node.end, members[other].start, gap)
        comment = next((gap for gap in gaps[kept[-1] :] if "#" in gap), "")
        ending = (comment or separator) + separator.join(new) if new else comment
        yield Edit(members[kept[-1]].node.end, members[-1].node.end, ending)


def _flow_lines(
    document: Document, members: Sequence[Member], drop: Collection[Key], new: Sequence[str]
) -> Iterator[Edit]:
    """In brackets, with a line for each member and perhaps a comment beside it."""
    ends_in_comma = bool(_COMMA.match(document.text, members[-1].node.end))
    last = next((member for member in reversed(members) if member.key not in drop), None)
    if last and not ends_in_comma:
        comma = _COMMA.match(document.text, last.node.end)
        if new and not comma:
            yield Edit(last.node.end, last.node.end, ",")
        elif comma and not new:
            yield Edit(*comma.span())
    lines = [part + "," * (ends_in_comma or number < len(new)) for number, part in enumerate(new, 1)]
    yield from _lines(document, members, drop, lines)


def _lines(document: Document, members: Sequence[Member], drop: Collection[Key], new: Sequence[str]) -> Iterator[Edit]:
    for member in members:
        if member.key in drop:
            yield Edit(document.line_start(member.start), document.line_end(member.node.end))
    end, margin = document.line_end(members[-1].node.end), " " * document.column(members[-1].start)
    yield Edit(end, end, "".join(margin + part + document.newline for part in new))
