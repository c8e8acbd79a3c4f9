"""The key that ties a sheet's row to its query and to one text of its chunk.

It is letters and digits, which no spreadsheet reads as a number or a date. It is scrambled because chunks are numbered
in the order of their ranks. Sheets stay out for weeks, so its form must never change.
"""

import json
import re
import struct
from base64 import b32decode, b32encode
from hashlib import blake2b
from typing import NamedTuple

from audit.text import identity

_FIELDS = struct.Struct(">iiH")
_CHECK_BYTES = 5
_SPELLING = re.compile("k[a-z2-7]{24}", re.ASCII | re.IGNORECASE)


class Key(NamedTuple):
    query_no: int
    chunk_no: int
    wording: int  # of the question that was shown
    blind: bool


def wording(question: str | None) -> int:
    """15 bits, and 0 only for no question."""
    return 1 + int(identity.digest(identity.wording(question)), 16) % 0x7FFF if question else 0


def spelled(key: Key, dataset_uid: str, query_id: str, chunk_id: str) -> str:
    check = blake2b(json.dumps([*key, dataset_uid, query_id, chunk_id]).encode(), digest_size=_CHECK_BYTES).digest()
    fields = _FIELDS.pack(key.query_no, key.chunk_no, key.wording << 1 | key.blind)
    return "k" + b32encode(check + _scrambled(fields, check)).decode().lower()


def claimed(text: str) -> Key | None:
    """What a key says. It is true only if `spelled` gives the same text again."""
    if not _SPELLING.fullmatch(text):
        return None
    data = b32decode(text[1:].upper())
    query_no, chunk_no, rest = _FIELDS.unpack(_scrambled(data[_CHECK_BYTES:], data[:_CHECK_BYTES]))
    return Key(query_no, chunk_no, rest >> 1, bool(rest & 1))


def _scrambled(fields: bytes, check: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(fields, blake2b(check, digest_size=len(fields)).digest(), strict=True))
