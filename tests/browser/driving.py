"""Starting the real server and a real browser. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request

from tests.support import ROOT

REGRADE = [sys.executable, "-m", "audit.cli"]
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def chromium_path():
    names = os.environ.get("REGRADE_TEST_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return playwright.chromium.launch(executable_path=chromium_path(), args=quiet)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def get(url, headers=None, data=None):
    return _DIRECT.open(urllib.request.Request(url, data, headers or {}), timeout=20)


class Server:
    def __init__(self, location, command=(*REGRADE, "serve", "--port"), environment=None):
        """`command` is followed by the port."""
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [*map(str, command), str(self.port)]
        self._environment = os.environ | {"REGRADE_DB": str(location), "PYTHONPATH": str(ROOT)} | (environment or {})
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def start(self, wait=True):
        self.process = subprocess.Popen(self._command, env=self._environment, stdout=self._log, stderr=self._log)
        deadline = time.monotonic() + 90
        while wait:
            try:
                get(f"{self.url}/_stcore/health").close()
                break
            except OSError:
                assert self.process.poll() is None, self.log()
                assert time.monotonic() < deadline, self.log()
                time.sleep(0.1)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        self._log.seek(0)
        return self._log.read()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        self.output = self.log()
        self._log.close()


def new_page(browser, server, name="Expert", **options):
    context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
    if name:
        context.add_cookies([{"name": "regrade_name", "value": name, "url": server.url}])
    return context.new_page()
