"""Citation markers in an answer, resolved to places in the context."""

import re
from collections.abc import Iterator, Sequence

from audit.answers.findings import Citation

_LABEL = r"(?:source|passage|document|doc|chunk|excerpt|context|reference|ref|snippet|citation)s?"
_NUMBER = r"\d{1,3}+(?![\d%]|[.,]\d{3}|\.\d)"
_JOIN = r"(?: ?[-–] ?| ?[,;，、&] ?(?:and )?| and | or )"
_NAMED = rf"{_LABEL}\.?[ _:#-]{{0,3}}"
_MARKER = re.compile(
    r"```.*?```|`[^`\n]++`"  # matched only to be passed over
    r"|\[\[?(?P<square>[^\[\]\n]{1,300}+)\](?:\](?<=\]\]))?(?P<link>\([^()\s]{1,300}+\))?"
    r"|【(?P<wide>[^【】\n]{1,300}+)】"
    r"|\((?=(?P<round>[^()\n]{1,300}+)\))"
    r"|\b(?P<prose>(?:source|passage|document|doc|chunk|excerpt|snippet|context)s? #?"
    rf"{_NUMBER}(?:(?<=\d){_JOIN}{_NUMBER}){{0,20}})(?!\w)",
    re.IGNORECASE | re.DOTALL,
)
_LIST = re.compile(rf"(?:see |from )?(?:{_NAMED}|\^)?{_NUMBER}(?:{_JOIN}(?:{_NAMED}|\^)?{_NUMBER})*+(?:†.*)?", re.I)
_LEADING_LABEL = re.compile(rf"(?:see )?(?:{_LABEL}|id)\b[ :]*+", re.IGNORECASE)
_RANGE = re.compile(r"(\d+)(?: ?[-–] ?(\d+))?")
_FIRST_NUMBER = re.compile(r"\D+\d+")
_ID_SHAPE = re.compile(r"[\w./-]++#[\w.-]++")
_IDENTIFIER = re.compile(r"(?:\b[A-Za-z]|[_.][A-Za-z0-9]++|[a-z][A-Z][A-Za-z]*+|\b(?:arr|args|argv|array|list))$")
# A bare number this far past the end of the context is more likely a figure than a citation gone wrong.
_SLACK = 20


def find(text: str, chunk_ids: Sequence[str]) -> list[tuple[int, int, Citation]]:
    """Each citation with its marker's span, in order. `[1, 2]` gives two citations with the same span.

    A number is a 1-based place in the context; it is taken for a chunk id only where there is no such place.
    """
    places = {chunk_id: place for place, chunk_id in reversed(list(enumerate(chunk_ids)))}
    found: list[tuple[int, int, Citation]] = []
    index_end = -1
    for match in _MARKER.finditer(text):
        start, end = match.span()
        if found and start < found[-1][1]:
            continue
        if match["prose"]:
            if not match["prose"].split()[0].endswith(("s", "S")) and (first := _FIRST_NUMBER.match(match["prose"])):
                end = start + first.end()  # "In passage 2, 15 people…"
            cited = _numbered(text[start:end], places, len(chunk_ids))
        elif inside := match["square"] or match["wide"] or match["round"]:
            if match["round"]:
                end += len(inside) + 1
            elif match["square"]:
                if text[start + 1] != "[" and text[match.end("square") : match.end("square") + 2] == "]]":
                    end -= 1
                if start == index_end or _is_code(text, start, end):
                    index_end = end
                    continue
            cited = _bracketed(inside.strip(), bool(match["round"]), places, len(chunk_ids))
        else:
            continue
        found.extend((start, end, Citation(text[start:end], place)) for place in dict.fromkeys(cited))
    return found


def _is_code(text: str, start: int, end: int) -> bool:
    before = text[max(start - 24, 0) : start]
    return (
        before.endswith(("$", "€", "£", "= ", "="))
        or text.startswith((" =", "="), end)
        or (before[-1:].isalnum() and (text.startswith("[0]", start) or bool(_IDENTIFIER.search(before))))
    )


def _bracketed(inside: str, in_parentheses: bool, places: dict[str, int], size: int) -> list[int | None]:
    label = _LEADING_LABEL.match(inside)
    if inside in places and not inside.isdecimal():
        # In parentheses, an id that is a plain word is more likely just that word.
        return [] if in_parentheses and inside.isalpha() else [places[inside]]
    bare = inside[:1].isdecimal()
    if in_parentheses and bare:  # a negative amount, or a step
        return []
    names = [name.strip() for name in re.split("[,;]", inside[label.end() :] if label else inside.lstrip("^"))]
    known = [name in places for name in names]
    if _LIST.fullmatch(inside):
        cited = _numbered(inside.partition("†")[0], places, size)
        if bare and not all(known) and any(not 0 < int(n) <= size + _SLACK for n in re.findall(r"\d+", inside)[:9]):
            return []
        return cited
    if any(known) or (not in_parentheses and all(_ID_SHAPE.fullmatch(name) for name in names)):
        return [places.get(name) for name in names if name in places or " " not in name]
    return []


def _numbered(marker: str, places: dict[str, int], size: int) -> list[int | None]:
    return [number - 1 if 1 <= number <= size else places.get(str(number)) for number in _numbers(marker)]


def _numbers(marker: str) -> Iterator[int]:
    for first, last in _RANGE.findall(marker):
        yield int(first)
        if last:
            yield from range(int(first) + 1, int(last))
            yield int(last)
