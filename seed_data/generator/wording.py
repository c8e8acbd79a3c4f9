"""Reads the prose in `text/`, whose `{slots}` are filled with `str.format`."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "text" / f"{name}.toml").read_text(encoding="utf-8"))


def phrases(key: str, file: str = "phrases") -> list[str]:
    return list(load(file)[key])


def fill(templates: Iterable[str], slots: Mapping[str, object]) -> list[str]:
    return [template.format_map(slots) for template in templates]
