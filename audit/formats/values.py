"""Reading one field's value. Errors have no place yet: the reader that knows the line adds it."""

import math
import re
from collections.abc import Mapping
from typing import Any

from audit import limits
from audit.errors import RegradeError, quoted
from audit.formats.refusals import LayoutError, ScaleError
from audit.records import GRADES, UNJUDGED

GradeMap = Mapping[float | str, int]

_WHOLE = re.compile(r"(-?\d+)\.0")
_SURROGATE = re.compile("[\ud800-\udfff]")
_YES, _NO = {"true", "yes", "y", "1", "1.0", "pass", "passed"}, {"false", "no", "n", "0", "0.0", "fail", "failed"}


class Numeral(str):
    """A JSON number with a fraction or exponent, as it was spelled: the id 1e5 is not 100000.0."""

    __slots__ = ()


class Spelled(Numeral):
    """A number that a person typed: the id 2.0 is not 2."""

    __slots__ = ()


class Inexact(Numeral):
    """A floating-point number too large to hold every digit of a whole number."""

    __slots__ = ()


class Rounded(str):
    """A number too long for the spreadsheet that holds it."""

    __slots__ = ()


def storable(text: str) -> str:
    """Without the NULs that PDF extractors leave and the half emoji that truncation does: no database takes both."""
    if "\0" in text:
        text = text.replace("\0", "\ufffd")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def identifier(value: Any, name: str) -> str | None:
    if type(value) is not str:
        if value is None:
            return None
        if type(value) is Numeral and (whole := _WHOLE.fullmatch(value)):  # pandas writes 7 as 7.0 beside a blank
            value = whole[1]
        elif type(value) in (int, Numeral, Spelled):
            value = str(value)
        elif type(value) is Inexact:
            raise RegradeError(
                f"{name} is the floating-point number {value}, which has lost its last digits.",
                "Save the column as text or as integers, from the original ids.",
            )
        elif type(value) is Rounded:
            raise RegradeError(
                f"{name} is the number {value}, and a spreadsheet keeps only 15 digits.",
                "Format the column as text, and enter the ids again.",
            )
        else:
            raise RegradeError(f"{name} is {quoted(value)}.", "An id must be text or a number.")
    text: str = value.replace("\ufeff", "").strip()  # a byte-order mark, read by another tool as part of its first id
    if len(text) > limits.ID_CHARACTERS:
        raise RegradeError(
            f"{name} {quoted(text)} is over {limits.ID_CHARACTERS} characters.",
            'If it is a chunk\'s text, write it as {"text": …}.',
        )
    if not text.isprintable() and storable(text) != text:
        raise RegradeError(f"{name} {text!a} holds a broken character.", "Correct the id.")
    return text or None


def are_plain_ids(items: list[Any]) -> bool:
    """Whether `identifier` would leave each as it is, and none could be a sentence. One look at all is far quicker."""
    if set(map(type, items)) != {str}:
        return False
    joined = "".join(items)
    return joined.isprintable() and " " not in joined and all(items) and max(map(len, items)) <= limits.ID_CHARACTERS


def is_sentence(value: str) -> bool:
    """Whether what stands in the place of an id reads as text. An id may have spaces, as a file's name does."""
    count = len(value.split(maxsplit=12))
    return count > 12 or (count > 3 and value.rstrip().endswith((".", "?", "!")))


def text(value: Any, name: str) -> str | None:
    """Blank text is kept; None means absent."""
    if value is None:
        return None
    if isinstance(value, list | dict):
        raise LayoutError(f"{name} is {quoted(value)}.", "It must be text.")
    return storable(str(value).lower() if isinstance(value, bool) else str(value))


def words(value: Any, name: str) -> str | None:
    """Text that says something, else None."""
    found = text(value, name)
    return found if found and not found.isspace() else None


def texts(value: Any, name: str) -> list[str] | None:
    if value is None:
        return None
    return [found for item in (value if isinstance(value, list) else [value]) if (found := words(item, name))]


def flag(value: Any, name: str) -> bool | None:
    spelled = "" if value is None else str(value).strip().lower()
    if spelled and spelled not in _YES | _NO:
        raise RegradeError(f"{name} is {quoted(value)}.", "It must be true or false.")
    return spelled in _YES if spelled else None


def number(value: Any, name: str) -> float | None:
    """A blank is None. A decimal comma is read as a point."""
    try:
        found = float(value)
    except (TypeError, ValueError, OverflowError):
        if value is None or (isinstance(value, str) and not value.strip()):
            return None
        try:
            found = float(value.replace(",", ".").replace("−", "-"))
        except (AttributeError, ValueError):
            raise RegradeError(f"{name} is {quoted(value)}.", "It must be a number.") from None
    return None if math.isnan(found) else found


def grade(value: Any, grade_map: GradeMap) -> int | None:
    """None for a blank, UNJUDGED for a negative grade."""
    found = grade_as_given(value)
    if found is None:
        return None
    found = grade_map.get(found, found)
    if isinstance(found, str):
        raise ScaleError(f"The grade is {quoted(found)}, not 0, 1 or 2.", "Say what it means with --grade-map.")
    if found < 0:
        return UNJUDGED
    if found not in GRADES:
        raise ScaleError(f"The grade {found:g} is not 0, 1 or 2.", "Say what it means with --grade-map.")
    return int(found)


def grade_as_given(value: Any) -> float | str | None:
    """A number, or a word in lower case."""
    if isinstance(value, bool):
        return str(value).lower()
    try:
        return number(value, "The grade")
    except RegradeError:
        if not isinstance(value, str):
            raise
        return " ".join(storable(value).split()).casefold()


def parse_grade_map(spelled: str | None) -> GradeMap:
    mapping: dict[float | str, int] = {}
    for part in filter(str.strip, (spelled or "").split(",")):
        given, _, meant = (each.strip() for each in part.rpartition("="))
        found = grade_as_given(given)
        if found is None or meant not in ("-1", "0", "1", "2") or mapping.setdefault(found, int(meant)) != int(meant):
            raise RegradeError(
                f"The grade map cannot use {quoted(part)}.",
                "Write it as 0=0,1=0,2=1,3=2: each of your grades once, then 0, 1, 2, or -1 for unjudged.",
            )
    return mapping


def mapping(value: Any, name: str) -> dict[str, Any] | None:
    if value is not None and not isinstance(value, dict):
        raise RegradeError(f"{name} is {quoted(value)}.", 'It must be an object, such as {"name": "value"}.')
    return plain(value) or None


def plain(value: Any, depth: int = 0) -> Any:
    """Free-form JSON as it can be stored."""
    if depth > limits.NESTING:
        raise too_deep()
    if isinstance(value, dict):
        return {storable(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, Numeral | float):
        return float(value) if math.isfinite(float(value)) else None
    return storable(value) if isinstance(value, str) else value


def too_deep() -> RegradeError:
    return RegradeError(f"The data is nested more than {limits.NESTING} levels deep.", "Flatten it.")
