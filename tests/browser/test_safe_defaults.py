import json
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from urllib.error import HTTPError

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from audit.workflows import status
from audit.workflows.database import Database
from tests.browser.driving import Server, get
from tests.browser.screen import press, ready
from tests.support import ROOT, load, with_text

STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py"]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """Started with `streamlit run`, from another folder."""
    database = Database(str(tmp_path_factory.mktemp("plain") / "plain.db"))
    load(database.dataset(), run=[{"query_id": "q", "retrieved": with_text("A", "B")}])
    with Server(database.location, [*STREAMLIT_RUN, "--server.port"]) as server:
        yield server, database.dataset()
    database.close()


def code(url, headers=None, data=None):
    try:
        with get(url, headers, data) as response:
            return response.status
    except HTTPError as refusal:
        with refusal:
            return refusal.code


def test_it_listens_on_one_loopback_address(plain):
    with pytest.raises(OSError):  # noqa: PT011
        socket.create_connection(("127.0.0.2", plain[0].port), timeout=2)


def test_it_will_not_start_on_another_address():
    result = subprocess.run([*STREAMLIT_RUN, "--server.address", "0.0.0.0"], capture_output=True, text=True, timeout=60)
    assert (result.returncode, "does not listen" in result.stderr, "Traceback" in result.stderr) == (2, True, False)


@pytest.mark.parametrize("path", ["", "grade", "_stcore/health", "desk/static/desk.js"])
def test_only_known_hosts_and_our_own_origin_are_answered(plain, path):
    url = f"{plain[0].url}/{path}"
    assert code(url, {"Host": f"localhost:{plain[0].port}"}) == code(url, {"Origin": plain[0].url}) == 200
    assert code(url, {"Host": "rebound.example"}) == 400
    assert code(url, {"Origin": "http://127.0.0.1:1"}) == 403


def test_a_page_on_another_port_cannot_open_the_websocket(plain):
    url = f"ws://127.0.0.1:{plain[0].port}/_stcore/stream"
    with connect(url, origin=plain[0].url, proxy=None), pytest.raises(InvalidStatus, match="403"):
        connect(url, origin="http://localhost:1", proxy=None)


def test_the_routes_need_a_pass_and_refuse_nonsense(plain, open_page):
    server, dataset = plain
    page = ready(open_page(server, "grade"))
    with page.expect_response(
        lambda response: "save" in response.url and "grade" in response.request.post_data
    ) as sent:
        press(page, "2")
    good = {"X-Regrade-Pass": sent.value.request.headers["x-regrade-pass"]}
    body = json.dumps({"operations": [{"id": "0123456789", "query": 0, "chunk": 1, "kind": "grade", "value": "1"}]})
    url = f"{server.url}/desk/save"
    assert (
        code(url, {}, body.encode())
        == code(url, {"X-Regrade-Pass": "a" + good["X-Regrade-Pass"]}, body.encode())
        == 401
    )
    assert code(url, good, b"[" * 100_000) == code(url, good, b'{"operations": [{"id": 1}]}') == 400
    assert code(url, good | {"Content-Length": "999999999"}, b"") == 413
    assert status.holdings(dataset).judgments == 1


def test_a_crash_shows_no_traceback(open_page, tmp_path):
    database = Database(str(tmp_path / "damaged.db"))
    load(database.dataset(), golden="q 0 A 1\n")
    database.close()
    with closing(sqlite3.connect(database.location)) as connection, connection:
        connection.execute("""UPDATE dataset SET settings = '{"k": "confidential"}'""")
    with Server(database.location, [*STREAMLIT_RUN, "--server.port"]) as server:
        page = open_page(server, "metrics")
        expect(page.get_by_test_id("stException")).to_be_visible()
        shown = page.locator("body").text_content()
    assert [word for word in ("Traceback", ".py", "confidential", "Deploy") if word in shown] == []
    assert "Traceback" in server.output
