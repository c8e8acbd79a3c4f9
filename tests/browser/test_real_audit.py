"""The whole job on public data: TREC Deep Learning 2019, labelled by NIST's assessors."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

from tests import peer
from tests.browser.driving import Server
from tests.browser.screen import current, press, ready, saved


def read_qrels(text):
    qrels = defaultdict(dict)
    for query, _, chunk, grade in map(str.split, text.splitlines()):
        qrels[query][chunk] = int(grade)
    return qrels


def test_bm25_falls_from_first_place_to_behind_the_neural_retrievers(public_data, cli, open_page):
    folder = public_data / "audit"
    run_files = {path.stem: path for path in sorted((folder / "runs").iterdir())}
    key = read_qrels((folder / "answer-key.qrels").read_text())
    cli("import", folder / "golden-bm25-first.jsonl", *run_files.values())

    def scores():
        return {run: cli("metrics", "--run", run, "--json").json["metrics"] for run in run_files}

    def order(found):
        return sorted(found, key=lambda run: -found[run]["ndcg@10"])

    assert order(scores())[0] == "bm25"

    with Server(Path("regrade.db").resolve()) as server:
        page = ready(open_page(server, "grade?run=splade&show=failures"))
        for _ in range(40):
            query, chunk = current(page)
            press(page, str(key[query].get(chunk, 0)))
        saved(page)
    assert cli("status", "--json").json["judgments"] == 40
    applied = cli("label", folder / "answer-key.qrels", "--annotator", "Expert", "--json").json
    assert 0 < applied["skipped"]["grades already recorded"] <= 40

    ours = scores()
    assert set(order(ours)[:3]) == {"ada-002", "splade", "tas-b"}
    corrected = read_qrels(cli("export", "--format", "qrels").stdout)
    for run, path in run_files.items():
        records = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        rankings = {record["query_id"]: [item["chunk_id"] for item in record["retrieved"]] for record in records}
        theirs = peer.means(corrected, rankings, (1, 3, 5, 10))
        assert {name: ours[run][name] for name in theirs} == pytest.approx(theirs, abs=1e-9)
