"""A judgment is never lost, doubled or put on the wrong chunk."""

import random
import sqlite3
import sys
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from audit.workflows.database import Database, Dataset
from audit.workflows.grading import history
from audit.workflows.intake import demo
from audit.workflows.reviewing import answers
from tests.browser.driving import Server
from tests.browser.screen import current, logged, press, ready, saved

# Notes what is on screen at each key, before the app hears of it.
WITNESS = """
window.seen = [];
addEventListener("keydown", (event) => {
  const host = document.querySelector(":is(.st-key-regrade_grade, .st-key-regrade_review) [data-testid*=Bidi]");
  const desk = host.shadowRoot.querySelector(".desk");
  seen.push([desk.dataset.query, desk.querySelector(".card[aria-current=true]")?.dataset.chunk, event.key]);
}, true);
"""


@pytest.fixture
def sitting(open_page, tmp_path):
    database = Database(str(tmp_path / "demo.db"))
    dataset = Dataset(database, "demo")
    demo.load(dataset)
    with Server(database.location) as server:
        page = open_page(server, "grade")
        page.add_init_script(WITNESS)
        page.reload()
        ready(page).wait_for_load_state("networkidle")
        yield server, page, dataset
    database.close()


def type_grades(page, count, keys="012"):
    rng, start = random.Random(count), time.monotonic()
    for number in range(count):
        time.sleep(max(start + 0.03 * number - time.monotonic(), 0))
        page.keyboard.press(rng.choice(keys))


def seen(page):
    return [tuple(each) for each in page.evaluate("seen")]


def check(dataset, typed):
    assert len({(query, chunk) for query, chunk, _ in typed}) == 200
    assert logged(dataset) == typed


def test_200_grades_30_ms_apart(sitting):
    _, page, dataset = sitting
    type_grades(page, 200)
    saved(page)
    check(dataset, seen(page))


def test_across_a_kill_and_restart_of_the_server(sitting):
    server, page, dataset = sitting
    type_grades(page, 50)
    server.kill()
    type_grades(page, 30)
    expect(page.locator(".saved")).to_contain_text("not saved yet")
    server.start(wait=False)
    type_grades(page, 100)
    saved(page)
    type_grades(page, 20)
    saved(page)
    check(dataset, seen(page))


def test_across_a_reload_with_grades_unsent(sitting):
    _, page, dataset = sitting
    type_grades(page, 60)
    page.route("**/desk/save", lambda route: route.abort())
    type_grades(page, 45)
    before, place = seen(page), current(page)
    page.reload()
    assert current(ready(page)) == place
    assert len(logged(dataset)) <= 60
    type_grades(page, 45)
    page.unroute("**/desk/save")
    type_grades(page, 50)
    saved(page)
    check(dataset, before + seen(page))


def test_when_the_server_commits_and_its_replies_are_lost(sitting):
    _, page, dataset = sitting
    page.route("**/desk/save", lambda route: (route.fetch(), route.abort()), times=3)
    type_grades(page, 200)
    saved(page)
    check(dataset, seen(page))


def test_while_another_process_holds_the_write_lock(sitting):
    _, page, dataset = sitting
    with closing(sqlite3.connect(dataset.database.location)) as importer:
        importer.execute("BEGIN IMMEDIATE")
        type_grades(page, 150)
        expect(page.locator(".saved")).to_contain_text("Saving 150")
    type_grades(page, 50)
    saved(page)
    check(dataset, seen(page))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit the files of a running process")
def test_while_the_disk_takes_nothing_more(sitting):
    resource = pytest.importorskip("resource")
    server, page, dataset = sitting
    type_grades(page, 50)
    saved(page)
    room = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, room[1]))
    type_grades(page, 100)
    expect(page.locator(".saved")).to_contain_text("100 not saved yet")
    expect(page.locator(".saved")).to_contain_text("the disk has room")
    assert len(logged(dataset)) == 50
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, room)
    type_grades(page, 50)
    saved(page)
    check(dataset, seen(page))


def test_unsent_grades_keep_their_author_and_leave_from_any_page(sitting):
    server, page, dataset = sitting
    page.route("**/desk/save", lambda route: route.abort())
    press(page, "2", "1")
    context = page.context
    page.close()
    context.add_cookies([{"name": "regrade_name", "value": "Somebody else", "url": server.url}])
    later = context.new_page()
    with later.expect_response("**/desk/save"):
        later.goto(f"{server.url}/metrics")
    assert [(change.who, change.after) for change in history.changes(dataset)] == [("Expert", "1"), ("Expert", "2")]


def test_200_verdicts_on_the_review_page_across_a_restart_and_a_reload(sitting):
    server, page, dataset = sitting
    machine = {each["query_id"]: each for each in answers.listing(dataset, "baseline")}
    page.goto(f"{server.url}/review?tab=all")
    ready(page).wait_for_load_state("networkidle")
    type_grades(page, 40, "ao")
    server.kill()
    server.start(wait=False)
    type_grades(page, 80, "ao")
    saved(page)
    page.route("**/desk/save", lambda route: route.abort())
    type_grades(page, 30, "ao")
    typed = seen(page)
    page.reload()
    type_grades(ready(page), 20, "ao")
    page.unroute("**/desk/save")
    type_grades(page, 30, "ao")
    saved(page)
    typed += seen(page)

    log = list(reversed(history.changes(dataset, limit=10_000)))
    assert list(dict.fromkeys(change.query_id for change in log)) == [query for query, *_ in typed]
    assert (len(typed), len({(change.query_id, change.what) for change in log})) == (200, len(log))
    now = {each["query_id"]: each for each in answers.listing(dataset, "baseline")}
    for query, _, key in typed:
        before, after = ((found[query]["outcome"], found[query]["wrong"]) for found in (machine, now))
        assert (before == after) == (key == "a"), query
