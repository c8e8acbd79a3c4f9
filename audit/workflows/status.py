"""What a dataset holds."""

from dataclasses import dataclass

import numpy as np

from audit.records import QUERY_TYPES
from audit.workflows.database import Dataset
from audit.workflows.live import live
from db import chunks

_METADATA_SAMPLE = 2000


@dataclass(frozen=True)
class Holdings:
    dataset: str
    queries: int
    chunks: int
    labels: int
    original_labels: int
    judgments: int
    disputed: int
    queries_for_reviewer: int
    runs: list[str]
    has_text: bool


def holdings(dataset: Dataset) -> Holdings:
    with live(dataset) as now:
        current, original = (len(np.unique(now.editions.merge(now.labels(w).pairs))) for w in ("current", "original"))
        return Holdings(
            dataset.name,
            len(now.query_ids),
            chunks.count(now.tx.connection, now.tx.id),
            current,
            original,
            now.revision,
            sum(now.disputed.values()),
            int(now.for_reviewer.sum()),
            list(now.runs),
            chunks.any_text(now.tx.connection, now.tx.id),
        )


def run_names(dataset: Dataset) -> list[str]:
    with live(dataset) as now:
        return list(now.runs)


def query_types(dataset: Dataset) -> list[str]:
    """Those in use, the usual ones first."""
    with live(dataset) as now:
        used = set(now.types) - {None}
    return [name for name in QUERY_TYPES if name in used] + sorted(used - set(QUERY_TYPES))


def chunk_fields(dataset: Dataset) -> list[str]:
    with dataset.read() as tx:
        return sorted(
            {name for meta in chunks.sample_metadata(tx.connection, tx.id, _METADATA_SAMPLE) for name in meta}
        )
