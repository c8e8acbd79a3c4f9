"""Printing. Results go to standard output; progress, notes and errors to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _inert(text: str) -> str:
    """An id or a query must not be able to drive the terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def say(message: str) -> None:
    click.echo(_inert(message), err=True)


def show(text: str = "") -> None:
    click.echo(_inert(text))


def show_json(value: Any) -> None:
    click.echo(json.dumps(value, default=vars, allow_nan=False))


def show_table(rows: Iterable[Sequence[Any]], headers: Sequence[str] = ()) -> None:
    from tabulate import tabulate

    def cell(value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float):
            return f"{value:.4f}"
        return "-" if value is None else f"{value:,}" if isinstance(value, int) else _inert(str(value))

    cells = [[cell(value) for value in row] for row in rows]
    show(tabulate(cells, headers, "simple" if headers else "plain", disable_numparse=True))


def show_skipped(skipped: dict[str, int]) -> None:
    for reason, count in skipped.items():
        show(f"Skipped {reason}: {count:,}")


def progress(step: str, share: float) -> None:
    if sys.stderr.isatty():
        click.echo("\r\x1b[K" + (f"{_inert(step)} {share:.0%}" if share < 1 else ""), err=True, nl=False)
