"""Installing from a wheel and from a git URL, outside the checkout."""

import json
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path
from urllib.error import HTTPError

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Server, get
from tests.browser.screen import ready
from tests.support import ROOT, unavailable


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture
def source(tmp_path):
    """The working tree as a repository of its own, so that uncommitted changes are tested too."""
    if not shutil.which("git"):
        unavailable("git is not on the PATH")
    folder = tmp_path / "source"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "*.db*"))
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
    for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *step, cwd=folder)
    return folder


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_it_installs_as_one_folder_and_runs_the_demo(source, tmp_path, open_page, route):
    home = tmp_path / "environment"
    venv.create(home)
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    site, scripts = Path(paths["purelib"]), Path(paths["scripts"])
    # The dependencies are borrowed from this environment, so that the test needs no network.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip, offline = (scripts / "python", "-m", "pip"), ("--no-deps", "--no-build-isolation", "--no-index")

    target = f"git+{source.as_uri()}"
    if route == "wheel":
        run(*pip, "wheel", *offline, "-w", "dist", source)
        [target] = Path("dist").iterdir()
    run(*pip, "install", *offline, "--ignore-installed", target)
    shutil.rmtree(source)
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"regrade", "borrowed.pth"}

    for name in ("audit", "db", "pages", "app"):  # a user's own modules, in the folder that they work in
        Path(f"{name}.py").write_text("raise SystemExit('this is not part of Regrade')")
    with Server("demo.db", [scripts / "regrade", "demo", "--port"], {"PYTHONPATH": ""}) as server:
        with get(f"{server.url}/desk/static/grade.js") as script:
            assert b"export const mount" in script.read()
        with pytest.raises(HTTPError, match="400"):
            get(server.url, {"Host": "rebound.example"})
        expect(ready(open_page(server, "grade?show=all")).locator(".place")).to_have_text("Query 1 of 548")
    assert json.loads(run(scripts / "regrade", "status", "--db", "demo.db", "--json"))["queries"] == 548
