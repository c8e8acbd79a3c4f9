import random
from datetime import UTC, datetime, timedelta

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from audit.errors import RegradeError
from audit.workflows import status
from audit.workflows.grading import history
from audit.workflows.team import agreement
from tests.support import grades, judge, label, load, with_text, write


@pytest.mark.parametrize("seed", range(4))
def test_kappa_and_alpha_match_their_peers_as_grades_come_and_go(dataset, seed):
    rng = random.Random(seed)
    truth = [rng.choice([0, 0, 1, 2]) for _ in range(60)]
    load(dataset, golden="q 0 c0 2\n")
    given = np.full((3, len(truth)), np.nan)
    for _ in range(2):
        for row, name in enumerate("ABC"):
            chosen = rng.sample(range(len(truth)), 30)
            given[row, chosen] = [truth[n] if rng.random() < 0.6 else rng.randrange(3) for n in chosen]
            label(dataset, name, "".join(f"q 0 c{n} {given[row, n]:.0f}\n" for n in chosen))
        found = agreement.measure(dataset)
        assert found.alpha == pytest.approx(krippendorff.alpha(given, level_of_measurement="ordinal"))
        assert [(each.a, each.b) for each in found.pairs] == [("A", "B"), ("A", "C"), ("B", "C")]
        for each in found.pairs:
            both = given[["ABC".index(each.a), "ABC".index(each.b)]]
            a, b = both[:, ~np.isnan(both).any(axis=0)].astype(int)
            assert (each.n, each.confusion) == (len(a), confusion_matrix(a, b, labels=[0, 1, 2]).tolist())
            assert each.kappa == pytest.approx(cohen_kappa_score(a, b))
            assert each.weighted_kappa == pytest.approx(cohen_kappa_score(a, b, labels=[0, 1, 2], weights="quadratic"))


def test_published_judges_get_their_known_kappas(cli, public_data):
    names = {"people": "llmjudge_test_qrel_idx", "u": "willia-umbrela1", "v": "h2oloo-fewself", "w": "RMITIR-GPT4o"}
    for name, file in names.items():
        cli("label", public_data / "agreement" / f"{file}.txt", "--annotator", name, "--grade-map", "0=0,1=0,2=1,3=2")
    pairs = cli("agreement", "--json").json["pairs"]
    found = [(each["n"], round(each["kappa"], 4)) for each in pairs if each["a"] == "people"]
    assert found == [(4423, 0.3369), (4423, 0.3262), (4423, 0.3111)]


def test_a_ruling_decides_a_pair_and_is_no_vote(dataset):
    load(dataset, corpus=with_text("a", "b"), golden="q 0 a 2\n")
    for name, chunk, grade in ("Ana", "a", 2), ("Ben", "a", 0), ("Ana", "b", 1), ("Ben", "b", "unsure"):
        judge(dataset, name, "q", chunk, "grade", grade)
    assert (grades(dataset)["q", "a"], status.holdings(dataset).disputed) == (0, 1)
    judge(dataset, "Lee", "q", "a", "grade", 2, confirms=True)
    judge(dataset, "Lee", "q", "b", "grade", 2, confirms=True)
    judge(dataset, "Ben", "q", "a", "grade", 1)
    found = agreement.measure(dataset)
    assert (grades(dataset), status.holdings(dataset).queries_for_reviewer) == ({("q", "a"): 2, ("q", "b"): 2}, 0)
    assert [(each.a, each.b, each.n) for each in found.pairs] == [("Ana", "Ben", 1)]
    people = [(each.name, each.graded, each.unsure, each.ruled_on, each.upheld) for each in found.people]
    assert people == [("Ana", 2, 0, 2, 0.5), ("Ben", 1, 1, 1, 0), ("Lee", 0, 0, 0, None)]
    assert found.people[1].per_minute in (3, 1.5)  # the three may straddle a minute


def test_what_cannot_be_measured_is_null_with_a_reason(cli):
    cli("label", write("a.qrels", "q 0 a 2\n"), "--annotator", "Ana")
    assert cli("agreement", "--json").json.items() >= {"pairs": [], "alpha": None}.items()
    cli("label", "a.qrels", "--annotator", "Ben")
    found = cli("agreement", "--json").json
    assert (found["alpha"], found["pairs"][0]["kappa"], found["pairs"][0]["agreed"]) == (None, None, 1)
    shown = cli("agreement", "--matrices")
    assert ("Ana: 2" in shown.stdout, "same grade" in shown.stderr) == (True, True)


def test_reverting_a_persons_work_puts_back_what_stood_before(dataset):
    load(dataset, corpus=with_text(*"abcd"), golden="q 0 a 2\n")
    label(dataset, "Ben", "q 0 b 1\n")
    label(dataset, "Ana", "q 0 c 2\n")
    before, start = grades(dataset), datetime.now(UTC)
    label(dataset, "Ben", "q 0 a 0\nq 0 b 0\n")
    history.revert(dataset, "Ben", [1])
    slip = judge(dataset, "Ben", "q", "d", "grade", 2)
    judge(dataset, "Ben", "q", "d", "grade", None, undoes=slip.id)
    assert history.work_of(dataset, "ben", None, start) == [0]
    assert history.revert(dataset, "Lee", history.work_of(dataset, "ben", start, start + timedelta(hours=1))) == 3
    assert (grades(dataset), history.work_of(dataset, "Ben", start, None)) == (before, [])
    with pytest.raises(RegradeError, match="Ana, Ben, Lee"):
        history.work_of(dataset, "Bem", None, None)


def test_reverting_by_command_reads_time_zones(cli):
    cli("label", write("a.qrels", "q 0 a 2\n"), "--annotator", "Ana")
    soon = (datetime.now(UTC) + timedelta(hours=1)).replace(tzinfo=None).isoformat()
    reverting = "revert", "Ana", "--annotator", "Lee", "--json"
    assert cli(*reverting, "--since", soon).json["reverted"] == 0
    assert cli(*reverting, "--since", f"{soon}+02:00", "--dry-run").json["reverted"] == 1
    assert cli("status", "--json").json["labels"] == 1
    assert (cli(*reverting).json["reverted"], cli("status", "--json").json["labels"]) == (1, 0)
    assert "2027-03-01" in cli(*reverting, "--until", "01/02/2027", code=2).stderr
