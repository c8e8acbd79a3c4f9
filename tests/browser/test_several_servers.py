from contextlib import closing

from playwright.sync_api import expect

from audit.workflows.database import Database
from tests.browser.driving import Server
from tests.browser.screen import logged, press, ready, saved
from tests.support import load, with_text


def test_a_grade_saved_through_one_process_moves_the_score_shown_by_another(location, open_page):
    run = [{"query_id": q, "query": q, "relevant_chunk_ids": ["z"], "retrieved": with_text(q)} for q in ("a", "b")]
    with closing(Database(location)) as database, Server(location) as first, Server(location) as second:
        load(database.dataset(), run=run)
        ana = ready(open_page(first, "grade?show=all&query=a", "Ana"))
        ben = ready(open_page(second, "grade?show=all&query=b", "Ben"))
        for grader, other, rate in (ana, ben, "50.0%"), (ben, ana, "100.0%"):
            press(grader, "2")
            saved(grader)
            expect(other.locator(".dataset [data-score=hit_rate]")).to_have_text(rate)
        assert logged(database.dataset()) == [("a", "a", "2"), ("b", "b", "2")]
