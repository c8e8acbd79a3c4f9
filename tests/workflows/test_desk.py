import pytest

from audit.workflows.database import Dataset
from audit.workflows.grading import cards, desk
from audit.workflows.grading.desk import Filter
from tests.support import judge, label, load, with_text


@pytest.fixture
def dataset(dataset):
    golden = [
        {"query_id": "hit", "query_type": "factual", "relevant_chunk_ids": ["A"]},
        {"query_id": "miss", "query_type": "conceptual", "relevant_chunk_ids": ["gold"]},
        {"query_id": "unlabelled"},
    ]
    first = [{"query_id": record["query_id"], "retrieved": ["A", "B", "bare"]} for record in golden]
    second = [{"query_id": "hit", "retrieved": ["C"]}]
    load(dataset, golden=golden, first=first, second=second, corpus=with_text("A", "B", "C", "gold"))
    return dataset


def shown(dataset, link=None, person="expert", **chosen):
    page = desk.open_desk(dataset, person, Filter(**{"run": "first", **chosen}), link, None)
    return {sheet["id"]: {card["id"] for card in sheet["cards"]} for sheet in page["sheets"]}


def test_a_sheet_has_the_top_chunks_and_the_gold_that_was_not_retrieved(dataset):
    assert shown(dataset)["miss"] == {"A", "B", "bare", "gold"}
    assert shown(dataset, depth=1)["miss"] == {"A", "gold"}
    assert shown(dataset, run=None)["hit"] == {"A", "B", "C", "bare"}


def test_filters(dataset):
    assert list(shown(dataset, show="failures")) == ["miss"]
    assert list(shown(dataset, show="failures", run=None)) == ["hit", "miss"]
    assert list(shown(dataset, query_type="FACTUAL")) == ["hit"]
    assert shown(dataset, show="unjudged", depth=1) == {"miss": {"A"}, "unlabelled": {"A"}}
    assert shown(dataset, show="review") == {}
    judge(dataset, "other", "hit", "B", value="unsure")
    assert shown(dataset, show="review") == {"hit": {"B"}}


def test_a_link_opens_its_query_whatever_the_filter(dataset):
    assert list(shown(dataset, "hit", show="failures")) == ["hit", "miss"]


def test_work_resumes_at_the_persons_last_query(dataset):
    judge(dataset, "expert", "miss", "B", value=0)
    assert next(iter(shown(dataset))) == "miss"
    assert next(iter(shown(dataset, person="newcomer"))) == "hit"


def test_the_order_of_chunks_does_not_give_away_rank(dataset):
    chunks = with_text(*"abcde")
    load(dataset, many=[{"query_id": f"q{n}", "retrieved": chunks} for n in range(20)])
    sheets = desk.open_desk(dataset, "expert", Filter(run="many"), "q0", None)["sheets"]
    assert len({sheet["cards"][0]["id"] for sheet in sheets}) >= 4


def test_paging_reaches_every_query_once_in_both_directions(dataset):
    load(dataset, many=[{"query_id": f"q{n}", "retrieved": list(map(str, range(10)))} for n in range(50)])
    for backwards, start, expected in ((False, 2, range(3, 53)), (True, 52, range(52))):
        seen, more = [], True
        while more:
            beyond = (min if backwards else max)(seen, default=start)
            page = desk.more_sheets(dataset, "expert", Filter(run="many"), beyond, backwards)
            seen, more = seen + [sheet["no"] for sheet in page["sheets"]], page["more"]
        assert sorted(seen) == list(expected)


def test_a_stale_pair_shows_the_new_text_alone_and_is_listed_as_unjudged(dataset):
    load(dataset, third=[{"query_id": "hit", "retrieved": [{"chunk_id": "A", "text": "Rewritten since."}]}])
    for show in ("all", "unjudged"):
        [card] = desk.open_desk(dataset, "expert", Filter(run="third", show=show), None, None)["sheets"][0]["cards"]
        assert (card["text"], card["stale"], card["original"]) == ("Rewritten since.", True, None)


def test_the_board_follows_the_labels(dataset):
    label(dataset, "expert", "miss 0 B 2\n")
    found = desk.standings(dataset, "expert", Filter(run="first"), [1])
    [row] = found["board"]["runs"]
    assert (row["original"]["hit_rate"], row["current"]["hit_rate"], row["failures"]) == (0.5, 1, 0)
    assert (found["board"]["graded"], found["board"]["retrieved"]) == (2, 9)
    assert found["standings"][1]["scores"][0]["current"]["hit_rate"] == 1


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ("audited revenue", ["both"]),
        ("revenue zebra", ["both", "one"]),
        ('"revenue" OR (NEAR* -x:', ["both", "one"]),
        ("收入", ["chinese"]),
        ("gold", ["gold"]),
        ("completed later", ["bare"]),
        ("elsewhere", []),
        ("***", []),
    ],
)
def test_search(dataset, wanted, expected):
    texts = {"both": "The auditors audit revenues.", "one": "Revenue fell.", "chinese": "公司的收入增长了。"}
    load(
        dataset,
        corpus=[{"chunk_id": key, "text": text} for key, text in (texts | {"bare": "Completed later."}).items()],
    )
    load(Dataset(dataset.database, "other"), corpus=[{"chunk_id": "x", "text": "Revenue elsewhere."}])
    assert sorted(card["id"] for card in cards.find(dataset, "expert", 0, wanted)["cards"]) == expected
