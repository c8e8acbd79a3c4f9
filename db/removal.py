"""Deleting a run, or a dataset with all that it holds."""

from sqlalchemy import Connection, select

from db import bulk, datasets, runs, search
from db.tables import ANSWER_ARRAYS, ANSWER_CHECK, CHUNK, DATASET, RESULT, RUN


def delete_run(connection: Connection, run_id: int) -> None:
    for table in (ANSWER_ARRAYS, ANSWER_CHECK, RESULT):
        connection.execute(table.delete().where(table.c.run_id == run_id))
    connection.execute(RUN.delete().where(RUN.c.id == run_id))


def delete_dataset(connection: Connection, dataset_id: int) -> None:
    datasets.update(connection, dataset_id, state="deleting")
    for run_id in runs.ids_by_name(connection, dataset_id, archived=None).values():
        delete_run(connection, run_id)
    texts = select(CHUNK.c.chunk_no, CHUNK.c.text).where(CHUNK.c.dataset_id == dataset_id)
    for batch in bulk.batches(connection.execute(texts) if connection.dialect.name == "sqlite" else ()):
        search.unindex(connection, dataset_id, [(row.chunk_no, row.text) for row in batch])
    for table in reversed(DATASET.metadata.sorted_tables):
        if "dataset_id" in table.c:
            connection.execute(table.delete().where(table.c.dataset_id == dataset_id))
    connection.execute(DATASET.delete().where(DATASET.c.id == dataset_id))
