"""Deleting a run, or a dataset with all that it holds."""

from sqlalchemy import Connection

from db import chunks, datasets, runs
from db.tables import ANSWER_ARRAYS, ANSWER_CHECK, CHUNK, DATASET, RESULT, RUN


def delete_run(connection: Connection, run_id: int) -> None:
    for table in (ANSWER_ARRAYS, ANSWER_CHECK, RESULT):
        connection.execute(table.delete().where(table.c.run_id == run_id))
    connection.execute(RUN.delete().where(RUN.c.id == run_id))


def delete_dataset(connection: Connection, dataset_id: int) -> None:
    datasets.update(connection, dataset_id, state="deleting", chunks=0)
    for run_id in runs.ids_by_name(connection, dataset_id, archived=None).values():
        delete_run(connection, run_id)
    for table in reversed(DATASET.metadata.sorted_tables):
        if table is CHUNK:
            chunks.discard_staged(connection, dataset_id)
        elif "dataset_id" in table.c:
            connection.execute(table.delete().where(table.c.dataset_id == dataset_id))
    connection.execute(DATASET.delete().where(DATASET.c.id == dataset_id))
