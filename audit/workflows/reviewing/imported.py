"""What the user's own evaluator said of a run."""

import numpy as np

from audit import limits
from audit.metrics.arrays import Floats
from audit.taxonomy.evaluator import Imported
from audit.workflows.live import Live
from db import runs


def imported(now: Live, run: str) -> Imported:
    return now.remembered(("imported", run), lambda: _read(now, run))


def _read(now: Live, run: str) -> Imported:
    size = len(now.query_ids)
    passed = np.full(size, -1, np.int8)
    scores: dict[str, Floats] = {}
    for number, verdict, evaluations in runs.results(now.tx.connection, now.runs[run], "passed", "evaluations"):
        passed[number] = -1 if verdict is None else verdict
        for name, value in (evaluations or {}).items():
            if isinstance(value, int | float) and abs(value) < 1e100:
                if name not in scores and len(scores) < limits.IMPORTED_SCORES:
                    scores[name] = np.full(size, np.nan)
                if name in scores:
                    scores[name][number] = value
    return Imported(passed, scores)
