"""Grading in Chromium, every page and every command, on a fresh database of each size."""

import argparse
import random
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from tabulate import tabulate

from tests.benchmarks.data import machine, timed, write_files, write_second_run
from tests.benchmarks.processes import measured
from tests.browser.driving import Server, launch, new_page

# A key's time is the browser's own stamp on the event. "Painted" is the first task after the next frame.
STOPWATCH = """() => {
  const painted = (then) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => then(performance.now());
    channel.port2.postMessage(0);
  });
  window.times = { paint: [], saved: [] };
  const unsaved = [];
  window.onGradeKey = (stamp) => {
    unsaved.push(stamp);
    painted((now) => times.paint.push(now - stamp));
  };
  // Each key makes one operation, and the reply that acknowledges it brings the scores, which are drawn at once.
  const json = Response.prototype.json;
  Response.prototype.json = async function () {
    const reply = await json.call(this);
    const stamps = reply.board && reply.saved ? unsaved.splice(0, reply.saved.length) : [];
    if (stamps.length) painted((now) => times.saved.push(...stamps.map((stamp) => now - stamp)));
    return reply;
  };
}"""
LISTEN_FIRST = """
performance.setResourceTimingBufferSize(100000);
addEventListener('keydown', (event) => window.onGradeKey?.(event.timeStamp), true);
"""
LANDMARKS = {
    "Review": ".desk[data-phase=grading] .response",
    "Failures": "text=Click a bar to filter",
    "Compare": "text=Click one to see both rankings",
    "Metrics": "text=Click one to open it in Grade",
    "Team": "text=Revert somebody's work",
    "History": "text=Entries:",
    "Import": "text=Into the dataset",
    "Export": "button:has-text('Download'), button:has-text('Prepare')",
    "Settings": "text=Grading guideline",
    "Overview": "text=Graded pairs:",
    "Grade": ".desk[data-phase=grading] .guide",
}
TABS = {
    "Causes and fixes": "How bad the hallucinations are",
    "What changed": "Over the course of the audit",
    "Golden set": "Health of the golden set",
}


def command(database, *arguments):
    return "{:.2f} s, {:.0f} MiB".format(*measured(database, *arguments))


def spread(milliseconds):
    return "{:.0f} / {:.0f} ms".format(*np.percentile(milliseconds, [50, 95]))


def grading(page, keys, gap, rng, choices="012"):
    page.evaluate("times.paint = []; times.saved = []")
    start = time.monotonic()
    for number in range(keys):
        # Jittered, so that keys do not fall in step with the frames.
        time.sleep(max(start + gap * number + rng.random() / 60 - time.monotonic(), 0))
        page.keyboard.press(rng.choice(choices))
    page.wait_for_function(f"times.saved.length === {keys}")
    return page.evaluate("times")


def tab_visits(page, name, landmark):
    def visit(tab, text):
        page.get_by_role("radio", name=tab).click()
        page.get_by_text(text).wait_for()
        page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")

    times = []
    for _ in range(4):
        times.append(timed(lambda: visit(name, landmark)))
        visit("Categories", "Failures and wrong labels")
    return f"{times[0]:.2f} / {np.median(times[1:]):.2f} s"


def in_browser(browser, database, keys, rng):
    found = {}
    with Server(database) as server:
        page = new_page(browser, server)
        page.set_default_timeout(120_000)
        page.add_init_script(LISTEN_FIRST)
        found["Grade, cold server and browser"] = (
            f"{timed(lambda: (page.goto(f'{server.url}/grade'), page.wait_for_selector('.card'))):.2f} s"
        )
        page.wait_for_load_state("networkidle")
        page.evaluate(STOPWATCH)
        for gap in (0.2, 0.03):
            times = grading(page, keys, gap, rng)
            found[f"key to paint, keys {gap * 1000:.0f} ms apart (p50 / p95)"] = spread(times["paint"])
            found[f"key to saved and scored, keys {gap * 1000:.0f} ms apart"] = spread(times["saved"])
        page.evaluate("window.onGradeKey = null")
        page.keyboard.press("/")
        with page.expect_response("**/desk/search") as search:
            page.keyboard.press("Enter")
        search.value.finished()
        calls = page.evaluate("performance.getEntriesByType('resource').map(call => [call.name, call.duration])")
        for route in ("open", "deal", "save", "search"):
            found[f"HTTP /desk/{route} (p50 / p95)"] = spread([ms for url, ms in calls if url.endswith(f"/{route}")])

        def visit(name):
            page.get_by_role("link", name=name, exact=True).click()
            page.wait_for_selector(LANDMARKS[name])

        visits = [{name: timed(lambda name=name: visit(name)) for name in LANDMARKS} for _ in range(4)]
        for name in LANDMARKS:
            found[f"{name} page, first / later visits"] = (
                f"{visits[0][name]:.2f} / {np.median([v[name] for v in visits[1:]]):.2f} s"
            )
        visit("Failures")
        for name, listed in TABS.items():
            found[f"Failures: {name}, first / later visits"] = tab_visits(page, name, listed)
        page.goto(f"{server.url}/review?tab=all")
        page.wait_for_selector(LANDMARKS["Review"])
        page.wait_for_load_state("networkidle")
        page.evaluate(STOPWATCH)
        times = grading(page, keys // 3, 0.2, rng, "o")  # overturning is one operation
        found["Review: key to paint, keys 200 ms apart"] = spread(times["paint"])
        found["Review: key to saved and scored"] = spread(times["saved"])
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        found["server's peak memory"] = f"{int(status.split('VmHWM:')[1].split()[0]) / 1024:.0f} MiB"
        page.context.close()
    return found


def measure(browser, queries, keys, seed):
    with tempfile.TemporaryDirectory() as folder:
        database, qrels = f"{folder}/bench.db", f"{folder}/all.qrels"
        files, run = write_files(folder, queries, 10, seed), ("--run", "run")
        found = {"regrade import": command(database, "import", *files)}
        found["regrade metrics, checking every answer"] = command(database, "metrics")
        command(database, "import", write_second_run(files[-1], seed))
        command(database, "metrics", "--run", "second")
        found |= in_browser(browser, database, keys, random.Random(seed))
        found["regrade status"] = command(database, "status")
        found["regrade metrics"] = command(database, "metrics", *run)
        found["regrade metrics --retrieval-only"] = command(database, "metrics", *run, "--retrieval-only")
        found["regrade answers"] = command(database, "answers", *run, "--json")
        found["regrade taxonomy"] = command(database, "taxonomy", *run, "--json")
        found["regrade queue"] = command(database, "queue")
        found["regrade sample"] = command(database, "sample")
        found["regrade compare"] = command(database, "compare", "run", "second")
        found["regrade report"] = command(database, "report", "-o", "-")
        found["regrade export, records"] = command(database, "export")
        found["regrade export, qrels"] = command(database, "export", "-o", qrels)
        for name in "ragas", "parquet", "xlsx":
            found[f"regrade export, {name}"] = command(database, "export", "--format", name)
        found["regrade version freeze"] = command(database, "version", "freeze", "v1")
        found["regrade patch, the golden set"] = command(database, "patch", files[1], "-o", "-")
        found["regrade label, every pair"] = command(database, "label", qrels, "--annotator", "file")
        found["regrade metrics --retrieval-only after that"] = command(database, "metrics", *run, "--retrieval-only")
        found["regrade agreement after that"] = command(database, "agreement")
        found["regrade backup"] = command(database, "backup", f"{folder}/backup.db")
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, nargs="+", default=[548, 100_000])
    parser.add_argument("--keys", type=int, default=300)
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 30))
    given = parser.parse_args()
    with sync_playwright() as playwright:
        browser = launch(playwright)
        print(f"{machine()}, Chromium {browser.version}, seed {given.seed}")
        columns = [measure(browser, queries, given.keys, given.seed) for queries in given.queries]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print(tabulate(rows, ["", *(f"{queries:,} queries" for queries in given.queries)], "github"))


if __name__ == "__main__":
    main()
