import json
import random
import re
from pathlib import Path

import pytest

from audit.errors import RegradeError
from audit.formats.patching.fixture import Naming
from audit.formats.source import Source
from audit.workflows import versions
from audit.workflows.database import Database, Dataset
from audit.workflows.delivery import patch_summary, patching
from audit.workflows.delivery.patch_plan import Extras
from tests.support import as_text, grades, judge, label, load, mark, report, with_text, write

GOLD = [
    {"query_id": "q1", "query": "Who?", "relevant_chunk_ids": ["a", "b"], "reference_answer": "Ann."},
    {"query_id": "q2", "query": "When?", "relevant_chunk_ids": ["c"]},
    {"query_id": "q3", "query": "Where?", "relevant_chunk_ids": ["d"]},
]
RUN = [{"query_id": key, "retrieved": with_text("n", "b", "m")} for key in ("q1", "q2", "q3")]
EVERYTHING = Extras(references=True, dropped=True)


def patch(dataset, content, name="gold.jsonl", **options):
    return patching.patch(dataset, Source.of_bytes(name, as_text(content).encode()), patching.Options(**options))


def lists(result):
    return [json.loads(line).get("relevant_chunk_ids") for line in result.data.splitlines()]


def left(result):
    return {each.reason: each.items for each in result.report.left}


def audit(dataset):
    load(dataset, gold=GOLD, base=RUN)
    label(dataset, "Ann", "q1 0 b 0\nq2 0 n 2\nq2 0 m 1\n")
    return dataset


@pytest.fixture
def audited(dataset):
    return audit(dataset)


@pytest.fixture
def local():
    database = Database("regrade.db")
    yield database.dataset()
    database.close()


def test_an_unchanged_dataset_gives_the_same_bytes(dataset):
    load(dataset, gold=GOLD)
    result = patch(dataset, GOLD, extras=EVERYTHING)
    assert (result.data.decode(), result.report.changes, result.report.left) == (as_text(GOLD), [], [])


def test_corrections_go_in_once_and_the_rest_is_listed(audited):
    label(audited, "Bo", "q2 0 m 2\nq3 0 n 2\n")
    result = patch(audited, [*GOLD[:2], {"query_id": "q9", "relevant_chunk_ids": []}])
    assert lists(result) == [["a"], ["c", "m", "n"], []]
    assert left(result) == {
        "partly": ["q2 / m"],
        "irrelevant": ["q1 / b"],
        "disputed": ["q2 / m"],
        "not_in_file": ["q3"],
        "not_in_dataset": ["q9"],
    }
    again = patch(audited, result.data.decode())
    assert (again.data, again.report.changes) == (result.data, [])
    assert lists(patch(audited, GOLD, labels="original")) == [["a", "b"], ["c"], ["d"]]


def test_a_version_gives_its_own_corrections(audited):
    versions.freeze(audited, "v1")
    label(audited, "Bo", "q3 0 d 0\n")
    assert lists(patch(audited, GOLD, labels="v1")) == [["a"], ["c", "m", "n"], ["d"]]
    assert lists(patch(audited, GOLD))[2] == []


def test_ids_that_pair_up_with_texts_are_refused(audited):
    sample, naming = {"user_input": "Who?", "reference_context_ids": ["a", "b"]}, Naming("reference_context_ids")
    assert b'["a"]' in patch(audited, [sample], naming=naming).data
    with pytest.raises(RegradeError, match="pair up"):
        patch(audited, [sample | {"reference_contexts": ["A", "B"]}], naming=naming)


def test_min_grade_decides_what_is_listed(audited):
    audited.change_settings({"min_grade": 2})
    assert lists(patch(audited, GOLD))[1] == ["c", "n"]


def test_a_teammates_edits_stay_unless_people_graded_the_pair(audited):
    label(audited, "Ann", "q3 0 d 2\n")
    moved = [{**GOLD[0], "relevant_chunk_ids": ["new", "b"]}, GOLD[1], {**GOLD[2], "relevant_chunk_ids": []}]
    result = patch(audited, moved)
    assert lists(result) == [["new"], ["c", "m", "n"], ["d"]]
    assert (left(result)["moved_on"], left(result)["overruled"]) == (["q1 / a", "q1 / new"], ["q3 / d"])


def test_queries_match_by_text_and_a_new_list_is_whole(audited):
    result = patch(audited, [{"question": " Who? ", "relevant_chunk_ids": ["b"]}, {"query": "When?"}, {"id": "q3"}])
    assert lists(result) == [[], ["c", "m", "n"], None]


def test_a_runs_record_of_the_same_query_gets_no_list(audited):
    assert lists(patch(audited, [RUN[1], GOLD[1]])) == [None, ["c", "m", "n"]]


def test_grades_on_another_scale_are_left(audited):
    records = [{"query_id": "q1", "judgments": {"a": 3, "b": 2}}]
    result = patch(audited, records)
    assert (result.data.decode(), left(result)["other_scale"]) == (as_text(records), ["q1"])


def test_the_scores_are_those_of_importing_each_file(audited):
    moved = [{**GOLD[0], "relevant_chunk_ids": ["unknown", "b", "m"]}, *GOLD[1:]]
    result = patch(audited, moved)
    [effect] = result.report.scores
    for name, content, means in (("old", moved, effect.before), ("new", result.data.decode(), effect.after)):
        other = Dataset(audited.database, name)
        load(other, gold=content, base=RUN)
        assert means == pytest.approx({metric: report(other).metrics[metric] for metric in means})
    assert (effect.queries, effect.before["hit_rate@5"], effect.after["hit_rate@5"]) == pytest.approx((3, 1 / 3, 2 / 3))


def test_references_and_dropped_queries_only_when_asked(audited):
    judge(audited, "Ann", "q1", None, "reference_answer", "Bo: the CFO.")
    mark(audited, "Ann", "q2", "bad_question")
    mark(audited, "Ann", "q3", "unanswerable")
    head = "# Gold\n- id: q1\n  relevant_chunk_ids: [a]\n  reference_answer: >  # short\n    %s\n\n"
    second, third = "- id: q2\n  relevant_chunk_ids:\n  - c\n", "- id: q3\n  relevant_chunk_ids: [d]\n"
    before = head % "Ann." + second + third
    assert left(patch(audited, before, "g.yaml")).keys() >= {"references", "dropped"}
    result = patch(audited, before, "g.yaml", extras=EVERYTHING)
    assert result.data.decode() == head % "Bo: the CFO." + third + "  unanswerable: true\n"
    assert (result.report.scores[0].queries, result.report.scores[0].left_out) == (1, 2)
    assert patch(audited, result.data.decode(), "g.yaml", extras=EVERYTHING).report.changes == []
    assert "reference_moved_on" in left(patch(audited, head % "Cy.", "g.yaml", extras=EVERYTHING))


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("g.jsonl", '{"id": "q3", "R": []}\n{"id": "q2", "R": []}', '{"id": "q3", "R": []}'),
        ("g.json", '[\n {"id": "q2", "R": []},\n {"id": "q3", "R": []}\n]', '[\n {"id": "q3", "R": []}\n]'),
        ("g.json", '{"q3": ["d"], "q2": ["c"]}', '{"q3": ["d"]}'),
        ("g.yaml", "id: q2\nR: []\n---\nid: q3\nR: []\n", "---\nid: q3\nR: []\n"),
        ("g.yaml", "q2:\n  R: &r [c]\nq3:\n  R: *r\n", "q3:\n  R: [c]\n"),
        ("g.yaml", "- id: q2\n  R: []\n", "[]\n"),
    ],
)
def test_a_bad_question_leaves_any_layout(local, name, before, after):
    mark(audit(local), "Ann", "q2", "bad_question")
    result = patch(local, before.replace("R", "relevant_chunk_ids"), name, extras=EVERYTHING)
    assert result.data.decode() == after.replace("R", "relevant_chunk_ids")


def test_an_unconfirmed_mark_is_not_patched(audited):
    judge(audited, "Ann", "q3", None, "status", "bad_question")
    result = patch(audited, GOLD, extras=EVERYTHING)
    assert (len(lists(result)), left(result)["unconfirmed"]) == (3, ["q3"])


def test_users_text_stays_text_in_the_summary(audited):
    judge(audited, "@bo", "q1", "n", "grade", 2)
    judge(audited, "@bo", "q1", "n", "note", "`` @team ![x](http://e.test)\n\n<img> | #12 `")
    text = patch_summary.markdown(patch(audited, GOLD).report)
    assert "- Added `n`, grade 2, by `@bo`\n  - ``` @bo: `` @team ![x](http://e.test) <img> | #12 ` ```\n" in text
    assert "| hit_rate@5 | 0.333 | 0.667 | +0.334 |" in text
    assert not re.search(r"@[a-z]|http|<|!\[", re.sub(r"(`+).*?(?<!`)\1(?!`)", "", text))


def test_a_long_summary_fits_a_pull_request_and_says_what_it_lacks(local):
    gold = [{"query_id": f"q{n}", "query": f"{n} " + "é" * 300, "relevant_chunk_ids": ["a"]} for n in range(300)]
    load(local, gold=gold)
    label(local, "Ann", "".join(f"q{n} 0 b 2\n" for n in range(300)))
    text = patch_summary.markdown(patch(local, gold).report)
    assert 60_000 < len(text.encode()) < patch_summary.GITHUB_LIMIT
    assert f"the changes to {300 - text.count('- Added')} more queries" in text


def written(chance, record, is_yaml):
    """One record, in a layout of its own."""
    if not is_yaml:
        style = {"indent": chance.choice([None, 0, 2, "\t"]), "ensure_ascii": chance.random() < 0.5}
        return json.dumps(record, separators=chance.choice([None, (",", ":"), (" , ", " : ")]), **style)
    ids = [chance.choice([json.dumps(key), f"'{key}'"]) for key in record["relevant_chunk_ids"]]
    notes = [chance.choice(["", "  # [a], - b"]) for _ in ids]
    margin = " " * chance.choice([2, 4])
    layouts = [
        f" [{', '.join(ids)}]",
        " [" + "".join(f"\n    {key},{note}" for key, note in zip(ids, notes, strict=True)) + "\n  ]",
    ]
    layouts += [" [" + "".join(f"{key},{note}\n    " for key, note in zip(ids, notes, strict=True)) + "]"]
    layouts += ["".join(f"\n{margin}- {key}{note}" for key, note in zip(ids, notes, strict=True))]
    groups = f"  evidence_groups: {json.dumps(record['evidence_groups'])}\n" if "evidence_groups" in record else ""
    return f"- query_id: {record['query_id']}\n  relevant_chunk_ids:{chance.choice(layouts)}\n{groups}"


@pytest.mark.parametrize("seed", range(12))
def test_importing_a_patched_file_gives_the_corrected_labels(local, seed):
    chance, is_yaml = random.Random(seed), seed % 2
    pool = ["a", "7", "007", "1e5", "no", "é", "a:b", "x#1", "[z]"]
    records = [{"query_id": f"q{n}", "relevant_chunk_ids": chance.sample(pool, chance.randrange(5))} for n in range(40)]
    for record in records:
        if len(ids := record["relevant_chunk_ids"]) > 1 and chance.random() < 0.3:
            record["evidence_groups"] = [ids[:1], ids[1:]]
        if not is_yaml and chance.random() < 0.3:
            record["judgments"] = [{"chunk_id": key, "grade": chance.randrange(3)} for key in chance.sample(pool, 3)]
    load(local, gold=records)
    touched = chance.sample(range(40), 25)
    label(
        local,
        "Ann",
        "".join(f"q{n} 0 {key} {chance.randrange(3)}\n" for n in touched for key in chance.sample(pool, 4)),
    )

    newline, parts = chance.choice(["\n", "\r\n"]), [written(chance, record, is_yaml) for record in records]
    text = ("".join(parts) if is_yaml else "[" + ",\n".join(parts) + "]").replace("\n", newline)
    name = "gold.yaml" if is_yaml else "gold.json"
    after = patch(local, text, name).data.decode()
    assert all(part.replace("\n", newline) in after for n, part in enumerate(parts) if n not in touched)
    assert patch(local, after, name).data.decode() == after

    again = Dataset(local.database, "again")
    load(again, gold=after)
    relevant = [{pair for pair, grade in grades(each).items() if grade} for each in (local, again)]
    assert relevant[0] == relevant[1]


def test_the_command_never_overwrites_unasked(local, cli):
    audit(local)
    file, new = Path(write("gold.jsonl", GOLD)), Path("gold.patched.jsonl")
    file.chmod(0o640)
    assert '+{"query_id": "q1"' in cli("patch", file, "--dry-run", "--summary", "pr.md").stdout
    assert [path for path in (new, Path("pr.md")) if path.exists()] == []

    assert cli("patch", file, "--json", "--summary", "pr.md").json["written"] == [str(new), "pr.md"]
    assert new.read_text() == cli("patch", file, "-o", "-").stdout != file.read_text()
    wanted = new.read_text()
    new.write_text("mine")
    assert "--force" in cli("patch", file, code=2).stderr
    assert "--in-place" in cli("patch", file, "-o", file, code=2).stderr
    assert "database" in cli("patch", file, "-o", "regrade.db", "--force", code=2).stderr
    assert "fixture" in cli("patch", file, "--summary", file, "--force", code=2).stderr
    assert "may write" in cli("patch", file, "-o", "nowhere/gold.jsonl", code=2).stderr
    cli("patch", file, "-o", "-", "--json", code=2)
    assert (new.read_text(), file.read_text()) == ("mine", as_text(GOLD))

    cli("patch", file, "--force")
    Path("link.jsonl").symlink_to(file)
    cli("patch", "link.jsonl", "--in-place")
    assert new.read_text() == file.read_text() == wanted
    assert (file.stat().st_mode & 0o777, list(Path().glob(".regrade*"))) == (0o640, [])


def test_the_command_takes_other_names(local, cli):
    audit(local)
    write("gold.yaml", "- case: q1\n  gold: [a, b]\n")
    assert "--id-field" in cli("patch", "gold.yaml", code=2).stderr
    assert "case, gold" in cli("patch", "gold.yaml", "--id-field", "case", "--field", "glod", code=2).stderr
    result = cli("patch", "gold.yaml", "--id-field", "case", "--field", "gold", "-o", "-")
    assert result.stdout == "- case: q1\n  gold: [a]\n"
