"""JSON and `key: value` text as evidence. A key is no evidence that its thing exists: the value says that."""

import json
import re
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from audit.answers.support.figures import Figure, label, minus
from audit.answers.support.quantities import Kind
from audit.answers.support.units import Unit, prose
from audit.answers.support.words import key_words, stem, stems


class State(Enum):
    YES = auto()
    NO = auto()
    UNKNOWN = auto()


_STATES = {
    **dict.fromkeys(("true", "yes"), State.YES),
    **dict.fromkeys(("false", "no"), State.NO),
    **dict.fromkeys(("null", "none", "n/a", "unknown", ""), State.UNKNOWN),
}
_RECORD = re.compile(r"""[{\[]\s*+["'][^"'\n]{1,80}+["']\s*+:""")
# Scanned rather than parsed: a chunk may hold half a document, or Python's repr of one, and offsets are needed.
_TOKEN = re.compile(
    r"""("(?:[^"\\]++|\\.)*+"?|(?<!\w)'(?:[^'\\\n]++|\\.)*+'?)(\s*+:)?|[{}\[\]]|[^\s,:{}\[\]"][^,{}\[\]"\n]*+"""
)
_SWITCH = re.compile(
    r"^[-* \t]*+(\w[\w -]{0,60}+)[:=][ \t]*+(true|false|yes|no|null|none|n/a|unknown)[ \t.\r]*+$",
    re.IGNORECASE | re.MULTILINE,
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_LONGEST_VALUE = 80  # beyond it a value is prose, and is split into sentences


@dataclass(eq=False)
class Field(Unit):
    key: str
    path: str  # the keys above it, and its own
    state: State | None

    def read_figures(self) -> list[Figure]:
        found = super().read_figures()
        for figure in found:
            figure.label = figure.label | label(" ".join(key_words(self.path)))
            if figure.quantity.minus:
                figure.sign = minus(figure.label)
            if figure.quantity.kind is Kind.AMOUNT and (year := _YEAR.search(self.path)):
                figure.year = int(year[0])
        return found


def is_record(text: str) -> bool:
    return "{" in text and bool(_RECORD.search(text, 0, 200)) and "```python" not in text


def record_fields(passage: int, text: str) -> list[Unit]:
    units: list[Unit] = []
    above: list[str] = []
    key, key_start = "", None
    for token in _TOKEN.finditer(text):
        if token[2]:
            key, key_start = _unquoted(token[1])[:_LONGEST_VALUE], token.start()
        elif token[0] in ("{", "["):
            above.append(key)
            key, key_start = (key if token[0] == "[" else ""), None
        elif token[0] in ("}", "]"):
            key = above.pop() if above else ""
        elif len(token[0]) > _LONGEST_VALUE:
            # Escapes are blanked, not decoded, to keep the offsets.
            blanked = re.sub(r"\\(?:u[0-9a-f]{4}|.)", lambda escape: " " * len(escape[0]), token[0].strip('"'))
            units += prose(passage, blanked, token.start() + token[0].startswith('"'))
            units.append(Unit(passage, token.start() if key_start is None else key_start, token.end(), "", _named(key)))
            key_start = None
        else:
            start = token.start() if key_start is None else key_start
            path = " ".join(dict.fromkeys([*above[-2:], key]))
            units.append(_field(passage, (start, token.end()), key, path, _unquoted(token[0])))
            key_start = None
    return units


def switches(passage: int, text: str) -> list[Unit]:
    """Lines such as "Parking: no"."""
    return [_field(passage, line.span(), line[1], line[1], line[2]) for line in _SWITCH.finditer(text)]


def _field(passage: int, span: tuple[int, int], key: str, path: str, value: str) -> Field:
    state = _STATES.get(value.strip().lower()) if key else None
    return Field(passage, *span, value, _named(path) + ([] if state else stems(value)), key.strip(), path, state)


def _named(key: str) -> list[str]:
    """A key's words, also joined in pairs: `CheckOut` may be written "checkout"."""
    parts = key_words(key)
    return list(filter(None, map(stem, [*parts, *map("".join, pairwise(parts)), *re.findall(r"\w+_\w+", key)])))


def _unquoted(token: str) -> str:
    if "\\" in token:
        try:
            return str(json.loads(token)).encode(errors="replace").decode()
        except ValueError:
            pass
    return token.strip("\"' ")
