"""A database of each released format, with every table in use, must open whole. Never write these files again."""

import shutil
from pathlib import Path

from audit.workflows.database import Database
from audit.workflows.grading import cards, history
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
