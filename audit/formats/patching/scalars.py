"""Spelling one value as its neighbour is spelled, unless a reader would then take it for another."""

import json
import re
from typing import Any

from audit.formats.values import Numeral

# What YAML 1.1 or 1.2 reads as no text: the fixture's own loader may follow either.
_TYPED = re.compile(
    r"y|n|yes|no|on|off|true|false|null|\.inf|\.nan|0x[\da-f_]+|0[ob][\d_]+|[\d_.:]+(e[-+]?\d+)?"
    r"|\d{4}-\d\d?-\d\d?([t ]+\d\d?:.*)?",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"[\w/.($](?!.*(: | #|[: ]$)).*")
_FLOW_MARKS = re.compile(r"[,\[\]{}?]")


def in_json(value: Any, neighbour: str, only_ascii: bool) -> str:
    spelled = json.dumps(value, ensure_ascii=only_ascii)
    return spelled.replace("/", "\\/") if "\\/" in neighbour else spelled


def in_yaml(value: Any, quote: str, in_flow: bool) -> str:
    """`quote` is the neighbour's style."""
    if not isinstance(value, str):
        return json.dumps(value)
    if isinstance(value, Numeral):
        return value
    if quote == '"' or not value.isprintable():
        return '"' + "".join(map(_escaped, value)) + '"'
    if quote == "'":
        return "'" + value.replace("'", "''") + "'"
    is_plain = _PLAIN.fullmatch(value) and not _TYPED.fullmatch(value) and not (in_flow and _FLOW_MARKS.search(value))
    return value if is_plain else in_yaml(value, '"', in_flow)


def as_block(value: str, old: str, written: str, newline: str) -> str | None:
    """Under the `|` or `>` header that `written` has, if the text can stand there."""
    header, *old_lines = written.splitlines()
    lines = value.removesuffix("\n").split("\n")
    margin = next((line[: len(line) - len(line.lstrip(" "))] for line in old_lines if line.strip()), "")
    fits = value.endswith("\n") == old.endswith("\n") and not old.endswith("\n\n") and not old.startswith(" ")
    is_tidy = value.removesuffix("\n") == value.strip() and all(map(str.isprintable, lines))
    if not (margin and fits and is_tidy) or (len(lines) > 1 and header.startswith(">")):
        return None
    return newline.join([header, *(margin + line if line else "" for line in lines)])


def _escaped(character: str) -> str:
    if character.isprintable() or character in "\n\t\r":
        return json.dumps(character, ensure_ascii=False)[1:-1]
    return f"\\u{ord(character):04x}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08x}"
