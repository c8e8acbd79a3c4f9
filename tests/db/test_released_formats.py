"""A database of each released format, with every table in use, must open whole. Never write these files again."""

import shutil
from pathlib import Path

from audit.workflows import managing, versions
from audit.workflows.carrying import suggestions
from audit.workflows.database import Database
from audit.workflows.grading import cards, history
from audit.workflows.intake import mappings
from audit.workflows.reviewing import answers
from tests.support import exported, grades, report


def test_format_0001():
    database = Database(shutil.copy(Path(__file__).with_name("format-0001.sqlite"), "old.db"))
    dataset = database.dataset()
    assert grades(dataset) == {("q1", "A"): 2, ("q1", "B"): 1, ("q2", "B"): 2}
    assert (exported(dataset)["q1"]["team"], exported(dataset)["q2"]["unanswerable"]) == ("finance", True)
    assert [report(dataset, which, run="first").per_query["q1"]["mrr"] for which in ("original", "current")] == [0.5, 1]
    assert (report(dataset, run="second").counts["stale"], dataset.settings().k) == (1, 3)
    assert [change.reverted for change in history.changes(dataset)] == [False, False, False, True, False]
    assert history.replaced_labels(dataset, history.imports(dataset)[1].id, 9) == [("q1", "old gold", 2, None)]
    assert [card["id"] for card in cards.find(dataset, "expert", 0, "leased")["cards"]] == ["B"]
    [answer] = answers.listing(dataset, "first")
    assert (answer["confirmed"], [span["quote"] for span in answer["spans"]]) == (True, ["Oslo"])
    database.close()


def test_format_0002():
    database = Database(shutil.copy(Path(__file__).with_name("format-0002.sqlite"), "old.db"))
    dataset = database.dataset()
    assert grades(dataset) == {("q1", "A"): 2, ("q1", "B"): 2, ("q1", "C"): 1, ("q2", "B"): 2, ("q2", "D"): 2}
    assert exported(dataset)["q1"]["evidence_groups"] == [["A"], ["B", "C"]]
    assert [version.name for version in versions.listed(dataset)] == ["v1", "imported-1"]
    assert [exported(dataset, which)["q2"]["reference_answer"] for which in ("v1", "current")] == ["Old.", "New."]
    assert versions.freeze(dataset, "again", "v1").hash == versions.listed(dataset)[0].hash
    assert [(run.name, run.archived) for run in managing.list_runs(dataset)] == [("first", False), ("old", True)]
    assert database.dataset_names(archived=True) == ["default", "shelved"]
    assert [each.kind for each in suggestions.outlines(dataset)] == ["merged"]
    assert [change.source for change in history.changes(dataset)] == ["Failures", "browser", "blind sample"]
    assert (dataset.settings().before, list(mappings.saved(database))) == ("v1", ["logs"])
    assert answers.listing(dataset, "first")[0]["outcome"] == "grounded"
    database.close()
