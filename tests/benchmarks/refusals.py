"""Refusal detection on FinanceBench's answers: `python -m tests.benchmarks.refusals FOLDER`.

FOLDER is the data folder, or its `refusals` subfolder. The cues are tuned on the development half alone.
"""

import hashlib
import json
import time
from pathlib import Path

import click

from audit.answers import response

HALVES = ("development", "held-out")


def half_of(query_id):
    """By source question, so that several models' answers to one question fall on the same side."""
    question = query_id.rpartition("-")[0]
    return HALVES[hashlib.sha256(f"refusals:{question}".encode()).digest()[0] % 2]


def load(folder, half):
    """Each record of the half, with whether the dataset's authors call it a refusal."""
    if (folder / "refusals").is_dir():
        folder /= "refusals"
    key = {row["query_id"]: row["refusal"] for row in _rows(folder / "financebench.key.jsonl")}
    records = _rows(folder / "financebench.jsonl")
    return [(record, key[record["query_id"]]) for record in records if half_of(record["query_id"]) == half]


def _rows(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--half", type=click.Choice(HALVES), help="Measure only this half, to keep the other unseen.")
def main(folder, half):
    for name in [half] if half else HALVES:
        cases = load(folder, name)
        began = time.process_time()
        flags = [response.read(record["answer"], record["query"], []).refusal for record, _ in cases]
        seconds = time.process_time() - began
        refusals = sum(refusal for _, refusal in cases)
        right = sum(flag and refusal for flag, (_, refusal) in zip(flags, cases, strict=True))
        words = sum(len(record["answer"].split()) for record, _ in cases)
        print(
            f"{name}: {len(cases)} answers, {refusals} refusals; precision {right / max(sum(flags), 1):.3f}, "
            f"recall {right / refusals:.3f}, F1 {2 * right / (sum(flags) + refusals):.3f}; "
            f"{seconds / words * 1e5:.2f} ms for 100 words"
        )


if __name__ == "__main__":
    main()
