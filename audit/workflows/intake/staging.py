"""Writing a large import's chunks a few at a time and out of sight, so that grades are saved in between.

They are numbered past the dataset's count of chunks, where no reader looks, until the import's own transaction raises
that count. What a killed or overtaken import leaves there is cleared by the next one.
"""

import time
import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial

from audit.formats.source import Progress
from audit.merging.summary import Plan
from audit.workflows.database import Dataset
from db import chunks, datasets, judgments
from db.bulk import batches
from db.store import Connection

# Each piece takes about 50 ms. SQLite's waiting writers look every 25 ms at first, so none misses the pause.
_WITH_TEXT, _BARE = 500, 10_000
_PAUSE_SECONDS = 0.03
_LATELY = timedelta(minutes=15)


def stage(dataset: Dataset, plan: Plan, progress: Progress) -> str | None:
    """The mark that the dataset bears while all the plan's new chunks wait in it. None where they do not.

    One transaction is quicker, so it is left to that while nobody is grading.
    """
    book = plan.batch.chunks
    count = len(book.added) / _WITH_TEXT + len(book.added_bare) / _BARE
    with dataset.database.read() as connection:
        if count <= 2 or not judgments.any_since(connection, datetime.now(UTC) - _LATELY):
            return None
    mark = uuid.uuid4().hex
    for done, write in enumerate(_pieces(plan)):
        with dataset.database.write() as connection:
            datasets.ensure(connection, dataset.name, state=datasets.STAGING)
            row = datasets.find(connection, dataset.name, lock=True)
            if row is None or row.generation != plan.generation or (done and row.staged_by != mark):
                return None
            if not done:
                chunks.discard_staged(connection, row.id)
                datasets.update(connection, row.id, staged_by=mark)
            write(connection, row.id)
        progress("Saving chunks", 0.6 * min(done / count, 1))
        time.sleep(_PAUSE_SECONDS)
    return mark


def _pieces(plan: Plan) -> Iterator[Callable[[Connection, int], None]]:
    book = plan.batch.chunks
    for added in batches(book.added, _WITH_TEXT):
        yield partial(chunks.add, rows=[vars(chunk) for chunk in added])
    for bare in batches(sorted(book.added_bare.items()), _BARE):  # in order, each piece touches little of the index
        yield partial(chunks.add_bare, numbers=dict(bare))
