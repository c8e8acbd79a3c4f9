import pytest
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from audit.errors import RegradeError
from audit.workflows import managing, status, versions
from audit.workflows.database import Dataset
from audit.workflows.grading import cards, history, judging
from audit.workflows.reviewing import answers
from db.tables import DATASET, JUDGMENT
from tests.support import exported, judge, label, load, operation, verdict, with_text, write

RUN = [{"query_id": "q", "query": "Why?", "relevant_chunk_ids": ["a"], "retrieved": ["b"], "answer": "It is 5 kg."}]


def fill(dataset):
    load(dataset, corpus=with_text("a", "b"), first=RUN, second=[{"query_id": "q", "retrieved": ["a"]}])
    label(dataset, "Ana", "q 0 b 2\nq 0 a 1\n")
    history.revert(dataset, "Ana", [1])
    verdict(dataset, "Ana", "q", "hallucination", "yes", "first")
    load(dataset, golden=[{"query_id": "q", "relevant_chunk_ids": ["b"], "reference_answer": "So."}])
    return dataset


def rows(database):
    with database.read() as connection:
        tables = (table for table in DATASET.metadata.sorted_tables if table.name != "person")
        return {table.name: connection.scalar(select(func.count()).select_from(table)) for table in tables}


def test_deleting_a_dataset_leaves_nothing_of_it_and_all_of_the_others(dataset):
    fill(dataset)
    before, golden = rows(dataset.database), exported(dataset)
    doomed = fill(Dataset(dataset.database, "doomed"))
    loss = managing.dataset_loss(doomed)
    assert loss.sentence.startswith("judgments by people: 4; queries: 1; original labels: 1; chunks: 2; runs: 2")
    managing.delete_dataset(doomed, loss)
    assert (rows(dataset.database), exported(dataset)) == (before, golden)

    load(doomed, corpus=[{"chunk_id": "z", "text": "Quite other words."}], golden="q 0 z 2\n")
    assert cards.find(doomed, "Ana", 0, "text")["cards"] == []
    assert (status.holdings(doomed).judgments, versions.listed(doomed)) == (0, [])


def test_the_log_of_a_living_dataset_still_cannot_be_deleted(dataset):
    fill(dataset)
    managing.archive_dataset(dataset, True)
    with pytest.raises((DBAPIError, RegradeError), match="append-only"), dataset.write() as tx:
        tx.connection.execute(JUDGMENT.delete())


def test_a_judgment_made_after_the_question_stops_the_deletion(dataset):
    loss = managing.dataset_loss(fill(dataset))
    judge(dataset, "Ben", "q", "a", "grade", 0)
    with pytest.raises(RegradeError, match="changed since"):
        managing.delete_dataset(dataset, loss)
    assert status.holdings(dataset).judgments == 5


def test_a_renamed_dataset_is_found_by_its_uid_and_its_old_name_stays_free(dataset):
    uid, late = fill(dataset).uid(), operation(dataset, "q", "a", "grade", 0)
    load(Dataset(dataset.database, "taken"), golden="q 0 a 1\n")
    with pytest.raises(RegradeError, match="already"):
        managing.rename_dataset(dataset, "taken")
    renamed = managing.rename_dataset(dataset, "contracts")
    assert dataset.database.dataset_with(uid) == renamed
    with pytest.raises(RegradeError, match="renamed or deleted"):
        judging.save(dataset, "Ben", [late])
    assert dataset.database.dataset_names() == ["contracts", "taken"]


def test_a_run_goes_and_its_grades_stay(dataset):
    golden = exported(fill(dataset))
    managing.archive_run(dataset, "first", True)
    assert status.holdings(dataset).runs == ["second"]
    with pytest.raises(RegradeError, match="archived"):
        load(dataset, "replace", first=RUN)
    managing.archive_run(dataset, "first", False)
    managing.rename_run(dataset, "first", "baseline")
    assert answers.listing(dataset, "baseline")[0]["confirmed"]

    loss = managing.run_loss(dataset, "baseline")
    assert list(loss.counts.values()) == [1, 1, 1]
    managing.delete_run(dataset, "baseline", loss)
    assert (status.holdings(dataset).runs, exported(dataset)) == (["second"], golden)
    load(dataset, again=RUN)
    assert answers.listing(dataset, "again")[0]["confirmed"]


def test_the_commands_delete_nothing_unasked(cli):
    for name in "old", "new":
        cli("import", write("run.jsonl", RUN), "--dataset", name)
    cli("dataset", "archive", "old")
    assert cli("status", "--json").json["dataset"] == "new"
    assert cli("status", "--dataset", "old", "--json").json["queries"] == 1
    assert "results: 1; answers: 1" in cli("run", "delete", "run", code=2).stderr
    assert "queries: 1" in cli("dataset", "delete", "old", code=2).stderr
    cli("run", "rename", "run", "bm25")
    cli("run", "archive", "bm25")
    assert cli("run", "list", "--json").json == [{"name": "bm25", "archived": True, "queries": 1}]
    assert "archived" in cli("metrics", "--run", "bm25", code=2).stderr
    cli("run", "delete", "bm25", "--yes")
    cli("dataset", "delete", "old", "--yes")
    cli("dataset", "rename", "new", "only")
    assert cli("dataset", "list", "--json").json == [{"name": "only", "archived": False, "queries": 1}]
    assert "no dataset" in cli("dataset", "archive", "old", code=2).stderr
