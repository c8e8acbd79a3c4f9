import pytest

from audit.errors import RegradeError
from audit.workflows.carrying import rechunking, suggestions
from audit.workflows.grading import history
from db import suggestions as stored
from tests.support import exported, grades, judge, load, mark, read, write
from tests.text.test_overlap import BOTH, FIRST, OTHER, SECOND, THIRD
from tests.workflows.test_suggestions import ids, listed


def corpus(*texts):
    return [{"chunk_id": str(number), "text": text} for number, text in enumerate(texts)]


OLD = corpus(BOTH, OTHER, THIRD)
NEW = corpus(OTHER, FIRST, SECOND)  # the same ids, for other texts
GOLDEN = [
    {"query_id": "both", "query": "Why?", "evidence_groups": [["0"], ["1"]], "metadata": {"team": "a"}},
    {"query_id": "lost", "relevant_chunk_ids": ["2", "textless"]},
    {"query_id": "zero", "judgments": {"0": 0, "1": 2, "2": 0}},
    {"query_id": "bare"},
]


def rechunk(dataset, new=NEW, which="current"):
    into, planned = rechunking.target(dataset, "new"), rechunking.plan(dataset, [read(new)], which)
    rechunking.carry_out(planned, into)
    return into, planned.summary


@pytest.fixture
def old(dataset):
    load(dataset, corpus=OLD, golden=GOLDEN)
    return dataset


def test_every_label_is_kept_suggested_or_accounted_for(old):
    judge(old, "Dana", "zero", "1", value=1)
    judge(old, "Dana", "both", None, "reference_answer", "Because.")
    mark(old, "Dana", "bare", "unanswerable")
    old.change_settings({"k": 3})
    before = exported(old)
    new, summary = rechunk(old)

    assert (summary.labels, summary.kept, summary.suggested_from, summary.orphans, summary.dropped) == (7, 2, 2, 2, 1)
    assert (summary.suggestions["split"], summary.queries_waiting) == (4, 1)
    assert grades(new, "original") == grades(new) == {("both", "0"): 2, ("zero", "0"): 1}
    records = exported(new)
    assert list(records) == list(before)
    assert (records["both"]["reference_answer"], records["both"]["metadata"]) == ("Because.", {"team": "a"})
    assert records["both"]["judgments"][0]["carried_from"] == {"dataset": old.name, "chunk_id": "1"}
    assert records["bare"]["unanswerable"]
    assert (new.settings().k, history.count(new)) == (3, 0)
    assert [(each.from_chunk_id, each.from_text) for each in listed(new) if each.kind == "orphan"] == [
        ("2", THIRD),
        ("textless", None),
    ]

    assert suggestions.find(new) == 4
    assert suggestions.accept(new, "Dana", ids(new, "all,orphan")) == 4
    assert exported(new)["both"]["evidence_groups"] == [["1", "2"], ["0"]]
    assert grades(new)["zero", "1"] == 0
    assert exported(old) == before


def test_other_labels_and_a_corpus_without_ids(old):
    judge(old, "Dana", "zero", "1", value=1)
    new, _ = rechunk(old, "chunk_id,text\n" + "".join(f',"{text}"\n' for text in (OTHER, FIRST, SECOND)), "original")
    assert sorted(grades(new).values()) == [2, 2]
    assert {each.text for each in listed(new) if each.chunk_id} == {FIRST, SECOND}


def test_the_same_text_in_several_other_sources_waits_for_a_person(old):
    new, summary = rechunk(old, [{"chunk_id": year, "text": OTHER, "parent_id": year} for year in ("2024", "2025")])
    assert (summary.kept, summary.suggestions["same"], grades(new)) == (0, 4, {})


@pytest.mark.parametrize(
    ("new", "message"),
    [(GOLDEN, "not a corpus"), ([*NEW, {"chunk_id": "0", "text": THIRD}], "two texts")],
)
def test_a_wrong_file_is_refused(old, new, message):
    with pytest.raises(RegradeError, match=message):
        rechunk(old, new)


def test_labels_without_text_are_refused(dataset):
    load(dataset, golden=GOLDEN)
    with pytest.raises(RegradeError, match="old corpus"):
        rechunk(dataset)


def test_a_failure_leaves_no_dataset(old, monkeypatch):
    monkeypatch.setattr(stored, "add", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        rechunk(old)
    assert old.database.dataset_names() == [old.name]


def test_the_command(cli):
    cli("import", write("corpus.jsonl", OLD), write("golden.jsonl", GOLDEN))
    command = "rechunk", write("new.jsonl", NEW), "--dataset", "default", "--into", "new"
    dry = cli(*command, "--dry-run", "--json").json
    assert "nothing was changed" in cli(*command, "--dry-run").stdout
    assert cli(*command, "--json").json == dry | {"dry_run": False}
    assert "exists" in cli(*command, code=2).stderr
    assert THIRD[:40] in cli("suggestions", "--orphans", "--dataset", "new").stdout
