"""The formats that can be exported. This imports nothing, so that the command line can list them at no cost."""

from typing import Literal, NamedTuple

BINARY = ("xlsx", "parquet", "zip")
FOLDER = "folder"  # in the place of an ending
TABLES = ("csv", "xlsx", "parquet", "jsonl")
BY_ENDING = {"csv": "csv", "qrels": "qrels", "xlsx": "xlsx", "parquet": "parquet", "zip": "beir", "run": "trec-run"}


class Format(NamedTuple):
    endings: tuple[str, ...]  # the first is the default
    has_labels: bool = True
    run: Literal["unused", "optional", "needed"] = "unused"


FORMATS = {
    "jsonl": Format(("jsonl",)),
    "qrels": Format(("qrels",)),
    "csv": Format(("csv",)),
    "xlsx": Format(("xlsx",)),
    "parquet": Format(("parquet",)),
    "ragas": Format(("jsonl",), run="optional"),
    "deepeval": Format(("json",), run="optional"),
    "llamaindex": Format(("json",)),
    "llamaindex-rag": Format(("json",)),
    "beir": Format(("zip", FOLDER)),
    "quepid": Format(("csv",)),
    "metrics": Format(TABLES, run="needed"),
    "trec-run": Format(("run",), has_labels=False, run="needed"),
    "verdicts": Format(("jsonl",), has_labels=False),
    "verdicts-csv": Format(("csv",), has_labels=False),
}
