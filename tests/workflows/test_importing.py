from itertools import permutations

import pytest

from audit.errors import RegradeError
from audit.workflows import status
from audit.workflows.database import Dataset
from audit.workflows.grading import history
from audit.workflows.intake import importing
from db import runs
from tests.support import exported, grades, judge, label, load, read, report, with_text

GOLDEN = [
    {"query_id": "q1", "query": "Who audits it?", "relevant_chunk_ids": ["A"], "team": "finance"},
    {"query_id": "q2", "query": "What did it earn?", "relevant_chunk_ids": ["B"]},
]
RUN = [{"query_id": "q1", "retrieved": with_text("A", "C")}, {"query_id": "q2", "retrieved": with_text("C")}]


def test_the_same_files_again_change_nothing(dataset):
    first = load(dataset, golden=GOLDEN, run=RUN, corpus=with_text("B"))
    assert first.added == {"queries": 2, "chunks": 3, "labels": 2, "runs": 1, "results": 2}
    stamp = dataset.stamp()
    for if_exists in ("refuse", "replace", "append"):
        assert not load(dataset, if_exists, golden=GOLDEN, run=RUN, corpus=with_text("B")).changes_anything
    assert dataset.stamp() == stamp


def test_a_preview_says_what_the_import_then_does_and_writes_nothing(dataset):
    files = [read(GOLDEN, "golden.jsonl"), read(RUN, "run.jsonl")]
    preview = importing.preview(dataset, files, importing.Options())
    assert dataset.database.dataset_names() == []
    assert preview == importing.import_files(dataset, files, importing.Options())


def test_a_failure_while_writing_leaves_nothing(dataset, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(runs, "add_results", fail)
    with pytest.raises(MemoryError):
        load(dataset, golden=GOLDEN, run=RUN)
    assert dataset.database.dataset_names() == []


def test_an_import_that_another_overtakes_is_planned_again(dataset):
    overtaken, original_write = [], Dataset.write

    def write_after_another(self):
        if not overtaken:
            overtaken.append(True)
            load(self, other=[{"query_id": "other", "relevant_chunk_ids": ["Z"]}])
        return original_write(self)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Dataset, "write", write_after_another)
        load(dataset, golden=GOLDEN)
    assert grades(dataset) == {("other", "Z"): 2, ("q1", "A"): 2, ("q2", "B"): 2}


def test_datasets_do_not_mix(dataset):
    other = Dataset(dataset.database, "other")
    load(dataset, golden=GOLDEN, run=RUN)
    load(other, run=[{"query_id": "q1", "relevant_chunk_ids": ["C"], "retrieved": with_text("A", "C")}])
    label(other, "expert", "q1 0 A 0\n")
    assert grades(dataset) == {("q1", "A"): 2, ("q2", "B"): 2}
    assert (report(dataset).per_query["q1"]["mrr"], report(other).per_query["q1"]["mrr"]) == (1, 0.5)


class TestOriginalLabels:
    def test_are_replaced_only_for_the_queries_labelled_and_stay_in_the_history(self, dataset):
        load(dataset, golden=GOLDEN)
        summary = load(dataset, newer="q1 0 C 1\n")
        assert grades(dataset) == {("q1", "C"): 1, ("q2", "B"): 2}
        assert (summary.added["labels"], summary.removed["labels"]) == (1, 1)
        assert history.replaced_labels(dataset, history.imports(dataset)[0].id, 10) == [("q1", "A", 2, None)]

    def test_of_one_command_are_merged_first(self, dataset):
        load(dataset, one="q 0 A 2\n", two="q 0 B 1\n")
        assert grades(dataset) == {("q", "A"): 2, ("q", "B"): 1}

    def test_that_conflict_name_both_lines(self, dataset):
        with pytest.raises(RegradeError, match=r"two.txt, line 2: .* grade 1 .* grade 2 in one.txt, line 1"):
            load(dataset, one="q 0 A 2\n", two="q 0 B 1\nq 0 A 1\n")

    def test_in_judgments_override_relevant_chunk_ids(self, dataset):
        judgments = [{"chunk_id": "A", "grade": 0}, {"chunk_id": "C", "grade": -1}]
        load(dataset, golden=[{"query_id": "q", "relevant_chunk_ids": ["A", "B", "C"], "judgments": judgments}])
        assert grades(dataset) == {("q", "A"): 0, ("q", "B"): 2}

    def test_never_change_a_judgment_and_dispute_it_only_when_changed(self, dataset):
        load(dataset, golden=GOLDEN)
        label(dataset, "expert", "q1 0 A 0\n")
        load(dataset, golden="q1 0 A 2\nq1 0 C 1\n")
        assert status.holdings(dataset).disputed == 0
        load(dataset, golden="q1 0 A 1\n")
        assert (status.holdings(dataset).disputed, grades(dataset)["q1", "A"]) == (1, 0)

    def test_make_an_unanswerable_query_answerable(self, dataset):
        load(dataset, golden=[{"query_id": "q", "unanswerable": True}])
        load(dataset, golden=[{"query_id": "q", "relevant_chunk_ids": ["A"]}])
        assert exported(dataset)["q"]["unanswerable"] is False


class TestRuns:
    OTHER = ({"query_id": "q1", "retrieved": ["C", "A"]},)

    @pytest.mark.parametrize("if_exists", ["refuse", "append"])
    def test_other_content_under_a_known_name_is_refused_whole(self, dataset, if_exists):
        load(dataset, golden=GOLDEN, run=RUN)
        stamp = dataset.stamp()
        with pytest.raises(RegradeError, match=r"run.txt, line 1: .*--replace"):
            load(dataset, if_exists, more="q9 0 A 1\n", run=self.OTHER)
        assert dataset.stamp() == stamp

    def test_replace_drops_the_old_results(self, dataset):
        load(dataset, golden=GOLDEN, run=RUN)
        load(dataset, "replace", run=self.OTHER)
        assert (report(dataset).per_query["q1"]["mrr"], report(dataset).counts["missing"]) == (0.5, 1)

    def test_more_queries_need_append(self, dataset):
        load(dataset, golden=GOLDEN, run=RUN[:1])
        with pytest.raises(RegradeError, match="--append"):
            load(dataset, run=RUN[1:])
        assert load(dataset, "append", run=RUN[1:]).runs == {"run": "appended"}
        assert report(dataset).counts["missing"] == 0

    def test_a_query_twice_is_an_error_only_with_different_content(self, dataset):
        with pytest.raises(RegradeError, match=r"line 3: .* in run.txt, line 1"):
            load(dataset, run=[*RUN, *self.OTHER])
        assert load(dataset, run=RUN + RUN).added["results"] == 2


class TestQueries:
    def test_two_files_without_ids_overwrite_nothing(self, dataset):
        load(dataset, one=[{"query": "First?", "relevant_chunk_ids": ["A"]}])
        load(dataset, two=[{"query": "Second?", "relevant_chunk_ids": ["B"]}])
        found = {record["query"]: record["relevant_chunk_ids"] for record in exported(dataset).values()}
        assert found == {"First?": ["A"], "Second?": ["B"]}

    @pytest.mark.parametrize("together", [True, False])
    def test_texts_without_ids_join_their_ids_in_any_order(self, dataset, together):
        files = {
            "golden": GOLDEN[:1],
            "corpus": with_text("A"),
            "run": [{"query": "Who  audits it?", "retrieved": [{"text": "The text of chunk A."}]}],
        }
        for number, order in enumerate(permutations(files)):
            each = Dataset(dataset.database, f"order {number}")
            for names in [order] if together else [[name] for name in order]:
                if any("again with --replace" in note for note in load(each, **{n: files[n] for n in names}).warnings):
                    load(each, "replace", run=files["run"])
            assert report(each).per_query["q1"]["mrr"] == 1, order
            assert not load(each, **files).changes_anything, order

    def test_a_text_that_two_queries_share_needs_an_id(self, dataset):
        load(dataset, topics="1\tSame?\n2\tSame?\n")
        with pytest.raises(RegradeError, match='"1" and "2"'):
            load(dataset, run=[{"query": "Same?", "retrieved": []}])

    def test_a_judged_query_is_reworded_only_with_replace(self, dataset):
        load(dataset, golden=GOLDEN, run=RUN)
        judge(dataset, "expert", "q1", "C", value=2)
        load(dataset, topics="q2\tWhat did it lose?\n")
        with pytest.raises(RegradeError, match="People have judged"):
            load(dataset, topics="q1\tWho owns it?\n")
        load(dataset, "replace", topics="q1\tWho owns it?\n")
        assert [record["query"] for record in exported(dataset).values()] == ["Who owns it?", "What did it lose?"]

    def test_a_run_cannot_reword_a_query(self, dataset):
        load(dataset, golden=GOLDEN)
        summary = load(dataset, run=[{"query_id": "q1", "query": "auditor", "team": "search", "retrieved": []}])
        assert "words differently" in summary.warnings[0]
        assert (exported(dataset)["q1"]["query"], exported(dataset)["q1"]["team"]) == ("Who audits it?", "finance")


class TestChunkTexts:
    OLD, NEW = "Revenue was 9 million in the last year.", "Revenue was 12 million in the last year."

    def run(self, text):
        return [{"query_id": "q", "retrieved": [{"chunk_id": "A", "text": text}]}]

    @pytest.mark.parametrize(
        "same", ["Revenue  was 9 million\nin the last year.", "Revenue was 9 million in the", "Revenue wa…"]
    )
    def test_white_space_and_truncation_are_the_same_text(self, dataset, same):
        load(dataset, golden="q 0 A 2\n", short=self.run(same))
        assert not load(dataset, whole=self.run(self.OLD)).warnings
        assert report(dataset, run="short").metrics["mrr"] == report(dataset, run="whole").metrics["mrr"] == 1
        assert exported(dataset)["q"]["judgments"][0]["text"].split() == self.OLD.split()

    def test_another_text_makes_the_pair_stale_for_its_runs_only(self, dataset):
        load(dataset, golden="q 0 A 2\n", old=self.run(self.OLD))
        assert "another text" in load(dataset, new=self.run(self.NEW)).warnings[0]
        assert not load(dataset, golden="q 0 A 2\n", old=self.run(self.OLD)).changes_anything
        stale = report(dataset, run="new")
        assert (stale.queries, stale.metrics["mrr"], stale.metrics["judged@1"], stale.counts["stale"]) == (1, 0, 0, 1)

        judge(dataset, "expert", "q", "A", value=1)
        for run in ("old", "new"):
            found = report(dataset, run=run)
            assert (found.metrics["recall@1"], found.metrics["ndcg@1"], found.counts["stale"]) == (1, 1, 0)
        assert [report(dataset, run=run, min_grade=2).metrics["mrr"] for run in ("old", "new")] == [1, 0]
        assert exported(dataset)["q"]["judgments"] == [{"chunk_id": "A", "grade": 1, "text": self.NEW}]
        assert (status.holdings(dataset).chunks, status.holdings(dataset).labels) == (1, 1)

    def test_a_bare_id_means_the_corpus_text(self, dataset):
        load(dataset, corpus=[{"chunk_id": "A", "text": self.NEW}])
        load(dataset, golden=[{"query_id": "q", "judgments": [{"chunk_id": "A", "grade": 2, "text": self.OLD}]}])
        load(dataset, run=[{"query_id": "q", "retrieved": ["A"]}])
        assert report(dataset).counts["stale"] == 1

    def test_ids_that_are_only_positions_keep_each_querys_own_text(self, dataset):
        records = [
            {"query_id": str(n), "relevant_chunk_ids": ["1"], "retrieved": [{"chunk_id": "1", "text": f"{n} apples."}]}
            for n in range(30)
        ]
        load(dataset, run=records)
        assert report(dataset).metrics["mrr"] == 1
        assert exported(dataset)["17"]["judgments"][0]["text"] == "17 apples."


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ([{"query_id": "Q1", "retrieved": ["A"]}], 'No query of the run "file" has a label.'),
        ([{"query_id": "q2", "relevant_chunk_ids": []}], 'lose all their original labels: 1, such as "q2"'),
        ("q1\tWho owns it?\n", 'new wording: 1, such as "q1", which was "Who audits it?"'),
    ],
)
def test_likely_slips_are_pointed_out(dataset, content, warning):
    load(dataset, golden=GOLDEN)
    found = load(dataset, file=content).warnings[0]
    assert warning in found


class TestBareIdsWithSeveralTexts:
    """Document ids: each query retrieves another passage under the same one."""

    QRELS = "q1 0 doc 2\nq2 0 doc 2\n"
    RUN = tuple(
        {"query_id": key, "retrieved": [{"chunk_id": "doc", "text": f"{key} passage."}]} for key in ("q1", "q2")
    )

    @pytest.mark.parametrize("steps", [["golden run"], ["golden", "run"], ["run", "golden"], ["run", "label"]])
    def test_a_label_goes_with_its_own_querys_text(self, dataset, steps):
        files = {"golden": self.QRELS, "run": self.RUN}
        for step in steps:
            if step == "label":
                label(dataset, "expert", self.QRELS)
            else:
                load(dataset, **{name: files[name] for name in step.split()})
        assert report(dataset).metrics["mrr"] == 1
        assert exported(dataset)["q1"]["judgments"][0]["text"] == "q1 passage."

    def test_a_new_text_in_one_run_takes_over_neither_other_runs_nor_a_repeated_file(self, dataset):
        load(dataset, old=self.RUN[:1])
        label(dataset, "expert", "q1 0 doc 2\n")
        load(dataset, new=[{"query_id": "q1", "retrieved": [{"chunk_id": "doc", "text": "Rewritten."}]}])
        load(dataset, trec="q1 Q0 doc 1 1.0 x\n")
        assert label(dataset, "expert", "q1 0 doc 2\n").added == 0
        assert [report(dataset, run=run).metrics["mrr"] for run in ("old", "trec", "new")] == [1, 1, 0]
        label(dataset, "another", "q1 0 doc 2\n")
        assert report(dataset, run="new").metrics["mrr"] == 1


def test_a_runs_metadata_is_part_of_its_content(dataset):
    load(dataset, run=[{"query_id": "q", "relevant_chunk_ids": ["A"], "retrieved": ["A"], "lang": "en"}])
    load(dataset, "replace", run=[{"query_id": "q", "retrieved": ["A"], "lang": "fr"}])
    assert list(report(dataset, by="lang").by) == ["fr"]


def test_namesakes_in_two_folders_are_one_run_only_when_asked(dataset):
    files = [read(RUN[:1], "x/run.jsonl"), read(RUN[1:], "y/run.jsonl")]
    with pytest.raises(RegradeError, match="would make one run"):
        importing.import_files(dataset, files, importing.Options())
    assert importing.import_files(dataset, files, importing.Options("joint")).runs == {"joint": "added"}
