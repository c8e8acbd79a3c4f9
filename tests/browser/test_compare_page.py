import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.screen import choose, grid
from tests.support import label, load

MARKDOWN = "2*3*4 ![x](x.png) --replace"
GOLDEN = [{"query_id": f"q{n}", "query": f"{MARKDOWN} {n}?", "relevant_chunk_ids": ["gold"]} for n in range(10)]


def run(hits, other):
    chunks = ["gold" if n in hits else other for n in range(10)]
    return [
        {"query_id": f"q{n}", "retrieved": [{"chunk_id": each, "text": f"{MARKDOWN} {each}"}], "answer": MARKDOWN}
        for n, each in enumerate(chunks)
    ]


def target(page, name):
    address = urlsplit(page.get_by_role("link", name=name).get_attribute("href"))
    return address.path, {key: value for key, (value,) in parse_qs(address.query).items() if key != "dataset"}


def test_one_run_says_what_to_do(visit, dataset):
    load(dataset, golden=GOLDEN, old=run({0}, "x"))
    expect(visit("compare").get_by_role("link", name="Import a run")).to_be_visible()


def test_the_conclusion_follows_the_audit_and_a_row_opens_both_rankings(visit, dataset):
    load(dataset, golden=GOLDEN, old=run({0}, "x"), **{"*new*": run(range(9), "y")})
    page = visit("compare")
    expect(page.get_by_text("*new* finds an answer for 80.0 points more queries than old")).to_be_visible()
    expect(page.get_by_text("Only 10% of the top 5 of old has a grade, against 90%")).to_be_visible()
    assert target(page, "Grade its unjudged chunks") == ("grade", {"show": "pool", "run": "old"})
    assert target(page, "Grade what changed") == ("grade", {"show": "changed", "run": "old", "versus": "*new*"})
    assert target(page, "Review the answers") == ("review", {"tab": "changed", "run": "old", "versus": "*new*"})

    grid(page).locator('[row-id="q3"] [col-id="query"]').click()
    old, new = (page.locator(f".st-key-side_{place}") for place in (0, 1))
    expect(old).to_contain_text(re.compile(r"Unjudged\s*1\. x"))
    expect(new).to_contain_text(re.compile(r"\*new\*.*2 Highly relevant\s*1\. gold", re.DOTALL))
    expect(new).to_contain_text(f"Answer: {MARKDOWN}")
    expect(new).to_contain_text(f"{MARKDOWN} gold")
    assert target(page, "Open in Grade") == ("grade", {"run": "*new*", "query": "q3"})

    label(dataset, "colleague", "".join(f"q{n} 0 x 1\n" for n in range(1, 10)))
    expect(page.get_by_text("*new* finds an answer for 10.0 points fewer queries than old")).to_be_visible()
    expect(page.get_by_text("changed the order of the runs, from *new* > old to old > *new*")).to_be_visible()
    split = page.get_by_role("row").filter(has_text="original labels: 10.0%").get_by_role("cell")
    expect(split).to_contain_text(["90.0%", "+80.0 points", "+90.0 points", "-10.0 points", "+80.0 points"])
    expect(old).to_contain_text("1 Partly relevant")
    expect(page.locator('img[src$="x.png"]')).to_have_count(0)


def test_the_selection_lives_in_the_url(visit, dataset):
    load(dataset, golden=GOLDEN, a=run({0}, "x"), b=run({0, 1}, "x"), c=run({0, 1, 2, 3}, "x"))
    page = visit("compare", run="b", versus="a", metric="mrr")
    expect(page.get_by_text("a scores 0.100 lower than b on mrr")).to_be_visible()
    page.get_by_role("combobox", name="Compare with").click()
    page.get_by_role("option", name="c", exact=True).click()
    page.keyboard.press("Escape")
    expect(page).to_have_url(re.compile("versus=a&versus=c"))
    expect(page.get_by_text("c scores 0.200 higher than b on mrr")).to_be_visible()
    choose(page, "Metric", "Ranking quality")
    expect(page).to_have_url(re.compile("metric=ndcg"))
    page.reload()
    expect(page.get_by_text("c scores 0.200 higher than b on ndcg@5")).to_be_visible()
    expect(page.get_by_text("for 3 pairs of runs")).to_be_visible()
