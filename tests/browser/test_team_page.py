import re

from playwright.sync_api import expect

from tests.browser.screen import card, choose, press, ready, saved
from tests.support import grades, judge, label, load, with_text

RUN = [{"query_id": "q", "query": "Who audits it?", "relevant_chunk_ids": ["z"], "retrieved": with_text("a")}]


def test_two_people_disagree_a_reviewer_rules_and_both_see_the_score_move(dataset, visit):
    load(dataset, run=RUN)
    ana, ben = (ready(visit("grade", name=name, show="all")) for name in ("*Ana*", "Ben"))
    for page, key in (ana, "2"), (ben, "0"):
        press(page, key)
        saved(page)
    judge(dataset, "Ben", "q", "a", "note", "Another firm")
    for page in ana, ben:
        expect(page.locator(".dataset [data-score=hit_rate]")).to_have_text("0.0%")

    lee = visit("team", name="Lee")
    expect(lee.get_by_test_id("stMetric").filter(has_text="Disputed")).to_contain_text("1")
    expect(lee.get_by_role("cell", name="*Ana*: 2")).to_be_visible()
    lee.get_by_role("link", name="Settle the disputed").click()
    expect(card(ready(lee), "a")).to_contain_text(re.compile(r"\*Ana\*: 2.*Ben: 0.*Ben noted: Another firm"))
    press(lee, "2")
    for page in ana, ben:
        expect(page.locator(".dataset [data-score=hit_rate]")).to_have_text("100.0%")
    press(lee, "z")
    expect(ben.locator(".dataset [data-score=hit_rate]")).to_have_text("0.0%")
    press(lee, "1")
    saved(lee)
    assert grades(dataset)["q", "a"] == 1
    ben.goto(f"{ben.url}&query=q")
    expect(card(ready(ben), "a")).to_contain_text("Settled by Lee")


def test_somebodys_work_is_reverted(dataset, visit):
    load(dataset, run=RUN)
    label(dataset, "Ben", "q 0 a 2\nq 0 z 0\n")
    page = visit("team")
    page.get_by_text("Revert somebody's work").click()
    page.wait_for_function("!document.getAnimations().length")  # a list that is moved closes
    choose(page, "Whose", "Ben")
    page.get_by_role("button", name="Revert 2 of their entries").click()
    expect(page.get_by_text("Entries reverted: 2.")).to_be_visible()
    assert grades(dataset) == {("q", "z"): 2}
