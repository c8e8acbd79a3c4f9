"""Sentence spans of an answer or a chunk. Layout (lists, headings, tables, code) is read here, prose by sentencex."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import sentencex  # type: ignore[import-untyped]


class Layout(Enum):
    PROSE = auto()
    ITEM = auto()
    HEADING = auto()
    TABLE_HEAD = auto()
    ROW = auto()
    CODE = auto()


class Segment(NamedTuple):
    start: int
    end: int
    layout: Layout


_FENCE = re.compile(r"[ \t]*+(`{3,}+|~{3,}+)[^`]*+$")
_RULE = re.compile(r"[\s|:+=_*-]++$")
_PREFIX = re.compile(
    r"[\s>]*+(?:(?P<heading>#{1,6}\s)"
    r"|(?P<item>(?:[-*+–—]|\(?\d{1,2}[.)]|\(?(?:[a-h]|[ivx]{1,4})\)|[a-h]\.)\s++(?:\[[ xX]\]\s)?"
    r"|[•◦▪‣●·]|\d{1,2}、|（\d{1,2}）))?\s*+"
)
_CONTENT = re.compile(r"[^\W_]")
# sentencex never splits between two quotation marks, so one stray mark (5" long) would join many sentences. It also
# cuts through emphasis, and cannot take half of a surrogate pair. A space for each keeps the offsets.
_HIDDEN = re.compile("[\"'`*“”„‘’«»「」『』\ud800-\udfff]")
_TRAILER = re.compile(
    r"[\"'`*_”’»」』)）]*+"
    r"(?: ?(?:\[[^\[\]\n]{1,80}+\](?![(:]| [a-z])|【[^【】\n]{1,80}+】"
    r"|\((?i:source|passage|doc|document|chunk|excerpt|context)s?\b[^()\n]{1,40}+\))\.?)*+"
)
# Abbreviations that sentencex's English list lacks: the language of an answer is not known.
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:approx|appx|incl|excl|avg|est|ca|resp|vs|np|tzn|tzw|tj|ok|m\.in|bzw|ggf|inkl|Mio|Mrd|Nr|env|Mme|Sra"
    r"|aprox|т|т\. ?[ек]|г|ул|им|тыс|млн|млрд|руб)\.$"
)
_GERMAN_MONTH = re.compile(r" (?:Januar|Februar|März|Mai|Juni|Juli|Oktober|Dezember)\b")


def split(text: str) -> list[tuple[int, int]]:
    """Trimmed spans, in order, without list markers. A table row or a block of code is one span."""
    return [(start, end) for start, end, _ in segments(text)]


def segments(text: str) -> list[Segment]:
    """The spans of `split`, each with the layout that it stands in."""
    found = []
    for start, end, layout in _blocks(text):
        prose = layout in (Layout.PROSE, Layout.ITEM)
        for stop in _stops(text, start, end) if prose else (end,):
            piece = text[start:stop]
            if _CONTENT.search(piece):
                found.append(Segment(stop - len(piece.lstrip()), start + len(piece.rstrip()), layout))
            start = stop
    return found


def _blocks(text: str) -> list[Segment]:
    """Stretches that no sentence crosses: lines, but for wrapped lines and code, which are joined."""
    blocks: list[Segment] = []
    fence, code_start, first_in_code = "", 0, 0
    end, wrapped = 0, False
    for line in text.splitlines(keepends=True):
        start, end = end, end + len(line)
        may_continue, wrapped = wrapped, False
        if mark := _FENCE.match(line):
            if not fence:
                fence, code_start, first_in_code = mark[1], end, len(blocks)
            elif mark[1].startswith(fence):
                # Only now is it code: a chunk cut through a block has one fence, with prose on either side.
                blocks[first_in_code:] = [Segment(code_start, start, Layout.CODE)]
                fence = ""
        elif _RULE.match(line):
            if "-" in line and blocks and blocks[-1].layout is Layout.ROW and blocks[-1].end == start:
                blocks[-1] = blocks[-1]._replace(layout=Layout.TABLE_HEAD)
        elif line.lstrip().startswith("|") or line.count(" | ") > 1:
            blocks.append(Segment(start, end, Layout.ROW))
        elif prefix := _PREFIX.match(line):
            layout = Layout.HEADING if prefix["heading"] else Layout.ITEM if prefix["item"] else Layout.PROSE
            body = line[prefix.end() :].rstrip()
            if may_continue and layout is Layout.PROSE and body[:1].islower() and ":" not in body[:25]:
                blocks[-1] = blocks[-1]._replace(end=end)
            else:
                blocks.append(Segment(start + prefix.end(), end, layout))
            wrapped = layout is not Layout.HEADING and len(body) >= 40 and body[-1] not in ".!?:;"
    return blocks


def _stops(text: str, start: int, end: int) -> Iterator[int]:
    """Where each sentence of a block ends, with its closing marks and citations."""
    block = text[start:end].rstrip()
    plain = _HIDDEN.sub(" ", block)
    last = 0
    for boundary in sentencex.get_sentence_boundaries("en", plain)[:-1]:
        stop = boundary["start_index"] + len(boundary["text"].rstrip())
        if stop <= last:
            continue
        trailer = _TRAILER.match(block, stop)
        after = trailer.end() if trailer else stop
        if not _goes_on(block, stop, after):
            last = after
            yield start + after
    yield end


def _goes_on(block: str, stop: int, after: int) -> bool:
    following = block[after : after + 3].lstrip()[:1]
    if following.isupper():
        if block[stop - 1] == "." and block[after] != " ":  # System.Console, but not "rose.It fell"
            return after == stop and not re.match(r"(?:[A-Z][a-z]*|I)[ ,]", block[after : after + 20])
        return block[stop - 2 : stop - 1].isdigit() and bool(_GERMAN_MONTH.match(block, stop))
    if following in (",", ";", ":"):
        return True
    if following.islower() and (block[stop - 1] in "!?" or after > stop):  # "Why?" she asked
        return True
    return bool(_ABBREVIATION.search(block, max(stop - 8, 0), stop))
