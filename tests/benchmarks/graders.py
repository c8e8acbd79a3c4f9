"""People who grade over HTTP, making the Grade page's own requests."""

import http.client
import json
import random
import time
import uuid
from collections import deque

from audit.workflows.grading import history
from pages.shared import passes
from tests.browser.driving import get

FAILURES = OSError, http.client.HTTPException
DEAL_AGAIN_AFTER = 5  # queries, as in pile.js


class Grader:
    def __init__(self, server, dataset, name, seed, show="queue"):
        self.server, self.name, self.rng = server, name, random.Random(f"{seed} {name}")
        self.filter, self.seen, self.cards = {"show": show, "run": "run"}, [], deque()
        self.headers = {"X-Regrade-Pass": passes.issue(dataset, name)}
        self.unsent, self.acknowledged, self.seconds, self.errors = [], [], [], []

    def call(self, route, **body):
        request = json.dumps({"filter": self.filter, **body}).encode()
        with get(f"{self.server.url}/desk/{route}", self.headers, request) as reply:
            return json.load(reply)

    def fetch(self):
        if not self.seen:
            page = self.call("open")
        elif self.filter["show"] == "queue":
            page = self.call("deal", seen=self.seen)
        else:
            page = self.call("more", beyond=self.seen[-1])
        sheets = page["sheets"][: DEAL_AGAIN_AFTER if page.get("dealt") else None]
        self.seen += [sheet["no"] for sheet in sheets]
        self.cards += [(sheet, card) for sheet in sheets for card in sheet["cards"]]

    def press(self, at):
        if not self.cards:
            self.fetch()
        (sheet, card), value = self.cards.popleft(), self.rng.choice("012")
        operation = {"id": uuid.uuid4().hex, "query": sheet["no"], "chunk": card["no"], "kind": "grade", "value": value}
        self.unsent.append((operation, (sheet["id"], card["id"], value), at))

    def send(self):
        reply = self.call("save", operations=[operation for operation, *_ in self.unsent])
        assert reply["saved"] == [operation["id"] for operation, *_ in self.unsent], reply["refused"]
        self.acknowledged += [meant for _, meant, _ in self.unsent]
        self.seconds += [time.monotonic() - at for *_, at in self.unsent]
        self.unsent = []
        return reply

    def work(self, stop, gap):
        """A key every `gap` seconds, however slow the server is. Those that fall due during a save go out together."""
        due = time.monotonic() + self.rng.random() * gap
        while not stop.wait(max(due - time.monotonic(), 0)):
            try:
                while due <= time.monotonic():
                    self.press(due)
                    due += gap
                self.send()
                if not self.cards:
                    self.fetch()
            except FAILURES as error:
                self.errors.append(error)
                due = time.monotonic() + gap

    def logged(self, dataset):
        return [(c.query_id, c.chunk_id, c.after) for c in reversed(history.changes(dataset, self.name, limit=10**9))]
