"""A JSON or YAML file as text and nodes, and the way back to its bytes."""

import codecs
import json
import re
from bisect import bisect_left
from functools import cached_property

from audit import limits
from audit.errors import Place, RegradeError
from audit.formats.patching import json_nodes, yaml_nodes
from audit.formats.patching.nodes import Member, Node
from audit.formats.source import Source

_NEWLINE = re.compile(r"\r\n?|\n")
_JSON_START = re.compile(r"\s*[\[{]")
_JSON_ENDINGS, _YAML_ENDINGS = (".json", ".jsonl", ".ndjson"), (".yaml", ".yml")


def read_bytes(source: Source) -> bytes:
    if source.size > limits.JSON_ARRAY_BYTES:
        cause = f"A file to patch cannot be over {limits.JSON_ARRAY_BYTES // limits.MIB:,} MiB."
        raise RegradeError(cause, "Split it.", source.name)
    with source.open() as file:
        return file.read()


class Document:
    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self._encoding = _encoding(data)
        text = self._decoded(data)
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self.newline = first[0] if (first := _NEWLINE.search(text)) else "\n"
        # Splicing is simpler where every line has an end, so the last one borrows it.
        self._borrowed = not text.endswith(("\n", "\r"))
        self.text = text.removeprefix(self._mark) + self.newline * self._borrowed
        ending = name.lower().endswith
        self.is_yaml = ending(_YAML_ENDINGS) or not (ending(_JSON_ENDINGS) or _JSON_START.match(self.text))
        self.aliases: list[Member] = []
        if self.is_yaml:
            self.roots, self.aliases = yaml_nodes.parse(name, self.text)
        else:
            self.roots = json_nodes.roots(name, self.text, self.newline)

    def _decoded(self, data: bytes) -> str:
        try:
            return data.decode(self._encoding)
        except UnicodeDecodeError as error:
            place = Place(self.name, data.count(b"\n", 0, error.start) + 1)
            cure = "Give a JSON, JSON Lines or YAML file, saved as UTF-8 and not compressed."
            raise RegradeError("This is not UTF-8 text.", cure, place) from None

    def encoded(self, text: str) -> bytes:
        """In this file's encoding, with its byte-order mark and its way of ending."""
        return (self._mark + (text.removesuffix(self.newline) if self._borrowed else text)).encode(self._encoding)

    def members(self, node: Node) -> list[Member]:
        if node.members is None:
            node.members = [] if self.is_yaml else json_nodes.members(self.text, node)
        return node.members

    def place(self, at: int) -> Place:
        return Place(self.name, bisect_left(self._line_ends, at) + 1)

    def line_start(self, at: int) -> int:
        before = bisect_left(self._line_ends, at)
        return self._line_ends[before - 1] + 1 if before else 0

    def line_end(self, at: int) -> int:
        """Where the next line starts."""
        return self._line_ends[bisect_left(self._line_ends, min(at, len(self.text) - 1))] + 1

    def column(self, at: int) -> int:
        return at - self.line_start(at)

    def starts_line(self, at: int) -> bool:
        return not self.text[self.line_start(at) : at].strip()

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.end() - 1 for match in _NEWLINE.finditer(self.text)]


def _encoding(data: bytes) -> str:
    """With its byte order spelled out, so that a byte-order mark is read and written as a character."""
    found = json.detect_encoding(data).removesuffix("-sig")
    if found in ("utf-16", "utf-32"):
        return found + ("-le" if data.startswith(codecs.BOM_LE) else "-be")
    return found
