"""Reading the screen."""

from playwright.sync_api import expect

from audit.workflows.grading import history


def ready(page):
    expect(page.locator(".desk")).to_have_attribute("data-phase", "grading")
    return page


def saved(page):
    expect(page.locator(".saved")).to_have_attribute("data-state", "saved")


def current(page):
    """The query and the chunk that a key would grade."""
    return tuple(
        page.locator(".desk").evaluate(
            "desk => [desk.dataset.query, desk.querySelector('.card[aria-current=true]')?.dataset.chunk]"
        )
    )


def card(page, chunk_id):
    return page.locator(f'.card[data-chunk="{chunk_id}"]')


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def logged(dataset):
    """Oldest first."""
    return [(c.query_id, c.chunk_id, c.after) for c in reversed(history.changes(dataset, limit=10_000))]


def grid(page):
    return page.frame_locator("iframe").first


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.keyboard.type(option[:8])  # a long list draws only the options in view
    page.get_by_role("option", name=option).click()
