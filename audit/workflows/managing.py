"""Renaming, archiving and deleting datasets and runs."""

from dataclasses import dataclass

from audit.errors import RegradeError, quoted
from audit.workflows.database import Database, Dataset, Transaction, checked_name
from audit.workflows.reviewing import checking
from db import chunks, datasets, judgments, originals, queries, removal, runs, versions


@dataclass(frozen=True)
class Listed:
    name: str
    archived: bool
    queries: int


@dataclass(frozen=True)
class Loss:
    """What deleting would take away, as it stood when somebody was asked."""

    counts: dict[str, int]
    stamp: tuple[str, int, int]

    @property
    def sentence(self) -> str:
        return "; ".join(f"{what}: {count:,}" for what, count in self.counts.items() if count) or "nothing"


def list_datasets(database: Database) -> list[Listed]:
    with database.read() as connection:
        rows = datasets.listed(connection)
        return [Listed(row.name, row.state == "archived", queries.count(connection, row.id)) for row in rows]


def list_runs(dataset: Dataset) -> list[Listed]:
    with dataset.read() as tx:
        active, every = (runs.ids_by_name(tx.connection, tx.id, archived=each) for each in (False, None))
        return [Listed(name, name not in active, runs.size(tx.connection, key)) for name, key in every.items()]


def rename_dataset(dataset: Dataset, name: str) -> Dataset:
    name = checked_name(name, "dataset")
    with dataset.change() as tx:
        namesake = datasets.find(tx.connection, name, lock=True)
        if namesake and namesake.state == datasets.STAGING:  # its import is abandoned, or will be planned again
            removal.delete_dataset(tx.connection, namesake.id)
        elif namesake and name != dataset.name:
            raise RegradeError(f"There is a dataset {quoted(name)} already.", "Choose another name.")
        datasets.update(tx.connection, tx.id, name=name)
    dataset.forget()
    return Dataset(dataset.database, name)


def archive_dataset(dataset: Dataset, archived: bool) -> None:
    with dataset.change() as tx:
        datasets.update(tx.connection, tx.id, state="archived" if archived else "active")


def dataset_loss(dataset: Dataset) -> Loss:
    with dataset.read() as tx:
        counts = {
            "judgments by people": tx.revision,
            "queries": queries.count(tx.connection, tx.id),
            "original labels": len(originals.grades(tx.connection, tx.id)),
            "chunks": chunks.count(tx.connection, tx.id),
            "runs": len(runs.ids_by_name(tx.connection, tx.id, archived=None)),
            "versions": len(versions.listed(tx.connection, tx.id)),
        }
        return Loss(counts, _stamp(tx))


def delete_dataset(dataset: Dataset, agreed: Loss) -> None:
    with dataset.change() as tx:
        if _stamp(tx) != agreed.stamp:
            raise RegradeError("The dataset has changed since you were asked.", "Look at what would be lost again.")
        removal.delete_dataset(tx.connection, tx.id)
    dataset.forget()


def rename_run(dataset: Dataset, run: str, name: str) -> str:
    name = checked_name(name, "run")
    with dataset.change() as tx:
        if name != run and name in runs.ids_by_name(tx.connection, tx.id, archived=None):
            raise RegradeError(f"There is a run {quoted(name)} already.", "Choose another name.")
        runs.update(tx.connection, _run_id(tx, run), name=name)
        tx.start_generation()
    return name


def archive_run(dataset: Dataset, run: str, archived: bool) -> None:
    with dataset.change() as tx:
        runs.update(tx.connection, _run_id(tx, run), archived=archived)
        tx.start_generation()


def run_loss(dataset: Dataset, run: str) -> Loss:
    """Grades belong to pairs, so none goes with a run."""
    with dataset.read() as tx:
        run_id, reviewed = _run_id(tx, run), judgments.queries_with_verdicts(tx.connection, tx.id)
        subjects = {
            key: {(n, a.subject) for n, a in checking.load(tx, key, reviewed).items() if a.state.said(a.subject)}
            for key in runs.ids_by_name(tx.connection, tx.id, archived=None).values()
        }
        alone = subjects.pop(run_id).difference(*subjects.values())
        counts = {
            "results": runs.size(tx.connection, run_id),
            "answers": runs.size(tx.connection, run_id, answered=True),
            "reviewed answers that no other run has (their verdicts stay in History)": len(alone),
        }
        return Loss(counts, _stamp(tx))


def delete_run(dataset: Dataset, run: str, agreed: Loss) -> None:
    with dataset.change() as tx:
        if _stamp(tx)[:2] != agreed.stamp[:2]:  # people may go on grading
            raise RegradeError("The runs have changed since you were asked.", "Look at what would be lost again.")
        removal.delete_run(tx.connection, _run_id(tx, run))
        tx.start_generation()


def _stamp(tx: Transaction) -> tuple[str, int, int]:
    return tx.uid, tx.generation, tx.revision


def _run_id(tx: Transaction, run: str) -> int:
    known = runs.ids_by_name(tx.connection, tx.id, archived=None)
    if run not in known:
        cure = f"Choose one of: {', '.join(known)}." if known else "The dataset has none."
        raise RegradeError(f"There is no run {quoted(run)}.", cure)
    return known[run]
