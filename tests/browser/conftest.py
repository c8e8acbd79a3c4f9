import uuid
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from audit.workflows.database import Database, Dataset
from tests.browser.driving import Server, chromium_path, launch, new_page
from tests.support import unavailable

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not chromium_path():
        unavailable("Chromium is not on the PATH, nor named by REGRADE_TEST_CHROMIUM")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def shared(browser, tmp_path_factory):
    """One server for the tests that need no cold one. Each has a dataset of its own."""
    database = Database(str(tmp_path_factory.mktemp("shared") / "shared.db"))
    with Server(database.location) as server:
        yield server, database
    database.close()
    assert "Traceback" not in server.output, server.output


@pytest.fixture
def dataset(shared):
    return Dataset(shared[1], f"set-{uuid.uuid4().hex[:6]}")


@pytest.fixture
def open_page(browser):
    """Opens a browser of its own, and fails the test on a script error or a request to anywhere else."""
    pages, faults = [], []

    def open_page(server, path, name="Expert", **options):
        page = new_page(browser, server, name, **options)
        own = server.url, "data:", "blob:"
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        pages.append(page)
        page.goto(f"{server.url}/{path}")
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture
def visit(open_page, shared, dataset):
    def visit(path, name="Expert", **parameters):
        return open_page(shared[0], f"{path}?{urlencode({'dataset': dataset.name, **parameters})}", name)

    return visit
