"""Lists and objects inside a table's cell, written as JSON or as Python and NumPy print them."""

import ast
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from audit import limits
from audit.errors import RegradeError, quoted
from audit.formats.json_records import DECODER

_TOKEN = re.compile(
    r"""(?P<text>[uUrR]?(?:'''.*?'''|\"\"\".*?\"\"\"|'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"))"""
    r"|(?P<type>,\s*+dtype=(?:\w+|'[^']{1,9}'))"
    r"|(?P<open>(?:array|(?:np|numpy)\.\w{1,12})?\(|[\[{])|(?P<close>[])}])|(?P<mark>[,:])"
    r"""|(?P<word>[^][(){},:'"\s]++)|(?P<stray>\S)""",
    re.DOTALL,
)
_LIKE_A_LIST = re.compile(r"""\[\s*(?:['"{\]]|array\(|np\.|\[\s*['"]|None\b|null\b|Document\()""")
_TUPLE_OF_TEXTS = re.compile(r"""\(\s*(?:['")]|np\.)""")
_EXCEL_CELL = 32_767  # characters


@dataclass
class _Bracket:
    is_list: bool
    has_commas: bool = False
    has_gaps: bool = False


def parsed(cell: Any, name: str) -> Any:
    """The list or object that a cell begins. Anything else is returned as it is."""
    if not (isinstance(cell, str) and (bare := cell.strip()).startswith(("[", "{"))):
        return cell
    try:
        try:
            return DECODER.decode(bare)
        except json.JSONDecodeError:
            return DECODER.decode(json.dumps(ast.literal_eval("".join(_literal(bare)))))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        if _EXCEL_CELL in (len(cell), len(cell.encode("utf-16-le", "surrogatepass")) // 2):
            cause = f"{name} breaks off after {_EXCEL_CELL:,} characters, where Excel cuts a cell."
            raise RegradeError(cause, "Save the original data as CSV, JSON Lines or Parquet.") from None
        raise RegradeError(f"{name} is {quoted(bare)}.", 'Write it as JSON, such as ["a", "b"].') from None


def parsed_or_text(cell: Any) -> Any:
    """For a cell that may also be a text which begins with a bracket."""
    try:
        return parsed(cell, "")
    except RegradeError:
        return cell


def texts(cell: Any, name: str, split: Callable[[str], list[str]] | None = None) -> list[Any] | None:
    """A list of texts, or one text alone, such as `[1] The first source`."""
    if isinstance(cell, str):
        if _LIKE_A_LIST.match(cell.lstrip()):
            cell = parsed(cell, name)
        elif not cell.strip():
            return None
        elif _TUPLE_OF_TEXTS.match(cell.lstrip()) and (items := _tuple(cell)) is not None:
            return items
        elif split:
            return split(cell)
    return cell if cell is None or isinstance(cell, list) else [cell]


def ids(cell: Any, name: str) -> list[Any] | None:
    """A list of ids, or ids with commas, semicolons, bars or line breaks between them."""
    cell = parsed(cell, name)
    if type(cell) is str:
        if (items := _tuple(cell)) is not None:
            return items
        separator = next((mark for mark in "\n|;," if mark in cell.strip()), "\n")
        return [each.strip() for each in cell.split(separator) if each.strip()] or None
    return cell if cell is None or isinstance(cell, list) else [cell]


def _tuple(cell: str) -> list[Any] | None:
    """None for a text in brackets, such as ("the Company")."""
    bare = cell.strip()
    if not (bare.startswith("(") and bare.endswith(")")):
        return None
    items = parsed_or_text(f"[{bare[1:-1]}]")
    return items if isinstance(items, list) and (len(items) != 1 or bare.endswith(",)")) else None


def _literal(cell: str) -> Iterator[str]:
    """The cell without NumPy's wrappers and with the commas that it leaves out: Python would join ['a' 'b']."""
    brackets = [_Bracket(is_list=False)]
    after_value = False
    for token in _TOKEN.finditer(cell):
        kind, spelled, inner = token.lastgroup, token[0], brackets[-1]
        if after_value and kind in ("text", "word", "open"):
            inner.has_gaps = True
            yield ","
        inner.has_commas |= spelled == ","
        is_ambiguous = inner.has_gaps and (inner.has_commas or not inner.is_list)
        if is_ambiguous or kind == "stray" or len(brackets) > 2 * limits.NESTING:
            raise ValueError(spelled)
        if kind == "open":
            brackets.append(_Bracket(is_list=spelled == "["))
            spelled = spelled[-1]
        elif kind == "close" and len(brackets) > 1:
            brackets.pop()
        elif kind == "text" and "\\\n" not in spelled:  # a line break that was typed into the cell
            spelled = spelled.replace("\r\n", "\n").replace("\n", "\\n")
        after_value = kind in ("text", "word", "close") and spelled not in "+-"
        yield "" if kind == "type" else "None" if spelled == "nan" else spelled
