"""Files that other tools' users saved. The counts were made with the csv and json modules alone."""

import pytest

# Queries, chunks and labels.
COUNTS = {
    "beir/*/*/business-reports/corpus.jsonl": (0, 671, 0),
    "beir/*/*/business-reports/qrels/test.tsv": (11, 203, 203),
    "beir/*/*/business-reports/queries.jsonl": (50, 0, 0),
    "beir/*/*/msmarco/qrels/test.tsv": (43, 4102, 4102),
    "beir/*/*/scifact/qrels/test.tsv": (50, 58, 59),
    "deepeval/*/eval_results.json": (10, 0, 0),
    "deepeval/*/goldens.json": (10, 0, 0),
    "deepeval/*/tests/test_confident/goldens.json": (3, 20, 13),
    "deepeval/*/tests/test_core/test_datasets/goldens.csv": (14, 37, 28),
    "deepeval/*/tests/test_core/test_datasets/goldens.json": (14, 37, 28),
    "llamaindex/*/rag_dataset.json": (91, 24, 91),
    "llamaindex/*/data/train_dataset.json": (668, 334, 668),
    "open_rag_eval/*/data/test_csv_connector.csv": (6, 13, 0),
    "quepid/*/test/manual/static_queryset.csv": (1, 3, 0),
    "quepid/*/katas/Broad_Query_Set_individual_ratings.csv": (135, 2349, 3188),
    "quepid/*/katas/Broad_Query_Set_unrated.csv": (135, 6, 6),  # a blank rating brings no chunk
    "quepid/*/katas/Chorus_Electronics_basic.csv": (2, 179, 207),
    "ragas/*/data/ragas_results.csv": (6, 5, 0),
    "ragas/*/ragas_testset.csv": (269, 173, 447),
}


@pytest.mark.parametrize("pattern", COUNTS)
def test_a_peers_file_imports_with_the_right_counts(pattern, public_data, cli):
    (path,) = (public_data / "peer-files").glob(pattern)
    added = cli("import", path, "--grade-map", "0=0,1=0,2=1,3=2", "--json").json["added"]
    assert (added["queries"], added["chunks"], added["labels"]) == COUNTS[pattern]
    assert "there already" in cli("import", path, "--grade-map", "0=0,1=0,2=1,3=2").stdout


def test_a_beir_folder_and_an_empty_split(public_data, cli):
    (folder,) = (public_data / "peer-files").glob("beir/*/datasets")
    added = cli("import", folder / "business-reports", "--json").json["added"]
    assert (added["queries"], added["chunks"], added["labels"]) == (50, 671, 203)
    assert "holds no queries, labels or chunks" in cli("import", folder / "pg", code=2).stderr
