"""YAML as the values that JSON would hold. Built from the parser's events, so no tag is acted on and no id retyped."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from audit import limits
from audit.errors import Place, RegradeError, quoted
from audit.formats import names, values
from audit.formats.rows import Items
from audit.formats.source import Progress, Source

_LINE = re.compile(r"""---|\.\.\.|%YAML|-(\s|$)|[\w"'<][^\t,;|:]{0,200}:( |$)""")
_WHOLE = re.compile(r"0|-?[1-9]\d{0,17}")
_FRACTION = re.compile(r"-?(0|[1-9]\d*)\.\d+([eE][-+]?\d+)?")
_NULL = ("null", "Null", "NULL")
_TRUTH = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_CHARACTERS_A_VALUE = 100  # a long text weighs as much as many values
_NO_KEY = object()


class Located(dict[str, Any]):
    """An object that knows its line."""

    line = 0


class _Null(str):
    """An unquoted `null`, until the whole of its object shows whether it is an id."""

    __slots__ = ()


def is_yaml(name: str, lines: Sequence[str]) -> bool:
    """`lines` are the first that hold data. A title may have a colon too, but the table under it does not."""
    if name.lower().endswith((".yaml", ".yml")):
        return bool(_LINE.match(lines[0].strip()))
    return bool(_LINE.match(lines[0].strip())) and all(line[0] == " " or _LINE.match(line.rstrip()) for line in lines)


def objects(source: Source, progress: Progress) -> Items:
    """Each document, or each item of one that is a list."""
    for line, document in _documents(source, progress):
        for item in document if isinstance(document, list) else [] if document is None else [document]:
            yield Place(source.name, getattr(item, "line", line)), item


def _documents(source: Source, progress: Progress) -> Iterator[tuple[int, Any]]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    if source.size > limits.YAML_BYTES:
        cause = f"A YAML file cannot be over {limits.YAML_BYTES // limits.MIB} MiB."
        raise RegradeError(cause, "Write it as JSON Lines: one object a line.", source.name)
    text = "".join(line for _, line in source.lines())
    composer, line = _Composer(), 1
    try:
        for count, event in enumerate(YAML(typ="safe", pure=True).parse(text), 1):
            line = event.start_mark.line + 1
            if count % 20_000 == 0:
                progress(f"Reading {source.name}", event.start_mark.index / len(text))
            yield from composer.take(type(event).__name__, event, line)
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        detail = getattr(error, "problem", None) or str(error).partition("\n")[0]
        place = Place(source.name, mark.line + 1 if mark else line)
        cure = "Check the indentation, and put quotes around a text that has a colon."
        raise RegradeError(f"This is not valid YAML ({detail}).", cure, place) from None
    except RegradeError as error:
        raise error.at(Place(source.name, line)) from None


@dataclass
class _Open:
    value: Any
    anchor: str | None
    line: int
    key: Any = _NO_KEY
    weight: int = 1


class _Composer:
    def __init__(self) -> None:
        self._open: list[_Open] = []
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._aliased = 0

    def take(self, kind: str, event: Any, line: int) -> Iterator[tuple[int, Any]]:
        """Yields a document when the event completes one."""
        if kind in ("MappingStartEvent", "SequenceStartEvent"):
            if len(self._open) > limits.NESTING + 4:  # the wrappers of a record are not its metadata
                raise values.too_deep()
            self._open.append(_Open(Located() if kind == "MappingStartEvent" else [], event.anchor, line))
            return
        if kind in ("MappingEndEvent", "SequenceEndEvent"):
            done = self._open.pop()
            value, weight, anchor, line = done.value, done.weight, done.anchor, done.line
            if isinstance(value, Located):
                _finish(value, line)
        elif kind == "ScalarEvent":
            value, weight, anchor = self._scalar(event), 1 + len(event.value) // _CHARACTERS_A_VALUE, event.anchor
        elif kind == "AliasEvent":
            (value, weight), anchor = self._alias(event.anchor), None
        else:
            return
        if anchor:
            self._anchors[anchor] = value, weight
        if self._open:
            self._add(value, weight)
        else:
            yield line, value

    def _alias(self, name: str) -> tuple[Any, int]:
        if name not in self._anchors:
            raise RegradeError(f"The alias {quoted(name)} has no finished anchor above it.", "Define it first.")
        self._aliased += self._anchors[name][1]
        if self._aliased > limits.YAML_ALIASED_VALUES:
            cause = f"The aliases repeat over {limits.YAML_ALIASED_VALUES:,} values."
            raise RegradeError(cause, "Refer to chunks by their ids.")
        return self._anchors[name]

    def _scalar(self, event: Any) -> Any:
        text: str = event.value
        if event.style or not event.implicit[0] or not self._open:
            return text or (None if not self._open else "")
        inner = self._open[-1]
        if isinstance(inner.value, dict) and inner.key is _NO_KEY:
            return text
        if text in ("", "~", ".nan", ".NaN"):
            return None
        if _WHOLE.fullmatch(text):
            return int(text)
        if _FRACTION.fullmatch(text):
            return values.Spelled(text)
        if isinstance(inner.value, list) and not any(each.key == "metadata" for each in self._open):
            return text
        if text in _NULL:
            return _Null(text) if isinstance(inner.value, dict) else None
        return text if names.field_name(str(inner.key)).split("_")[-1] in ("id", "qid") else _TRUTH.get(text, text)

    def _add(self, value: Any, weight: int) -> None:
        inner = self._open[-1]
        inner.weight += weight
        if isinstance(inner.value, list):
            inner.value.append(value)
        elif inner.key is not _NO_KEY:
            inner.value[inner.key], inner.key = value, _NO_KEY
        elif isinstance(value, list | dict):
            raise RegradeError("A key is a list or an object.", "Put quotes around a text that begins with { or [.")
        elif str(value) in inner.value:
            raise RegradeError(f"{quoted(value)} is in one object twice.", "Keep one, or begin each record with `- `.")
        else:
            inner.key = str(value)


def _finish(found: Located, line: int) -> None:
    found.line = line
    merged = found.pop("<<", [])
    for other in merged if isinstance(merged, list) else [merged]:
        if not isinstance(other, dict):
            raise RegradeError(f"<< is given {quoted(other)}.", "Only objects can be merged.")
        found.update({key: value for key, value in other.items() if key not in found})
    if nulls := [key for key, value in found.items() if type(value) is _Null]:
        known = names.find(found, {"query_id": names.QUERY["query_id"], "query": names.QUERY["query"], **names.CHUNK})
        # With no text to name the query or chunk by, null can only be meant as its id.
        has_text = known.keys() & {"query", "text"}
        ids = () if has_text else (known.get("query_id"), known.get("chunk_id"))
        found.update({key: str(found[key]) if key in ids else None for key in nulls})
