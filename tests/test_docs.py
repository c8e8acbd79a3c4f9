import re
import shlex

import pytest

from audit import limits
from audit.answers import meanings
from audit.cli.main import regrade
from audit.metrics.retrieval import MEANINGS
from audit.settings import Settings
from tests.benchmarks import recompute
from tests.support import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", regrade.commands)
def test_every_command_and_flag_is_documented(name):
    text = page("commands.md")
    common, section = text.split("\n## ")[0], text.split(f"\n## `regrade {name}")[1].split("\n## ")[0]
    inner = getattr(regrade.commands[name], "commands", {})
    parameters = [each for command in (regrade.commands[name], *inner.values()) for each in command.params]
    flags = [flag for parameter in parameters for flag in parameter.opts if flag.startswith("--")]
    assert [word for word in (*flags, *(f"{name} {each}" for each in inner)) if word not in common + section] == []


def test_every_setting_and_metric_is_documented():
    assert [name for name in Settings.model_fields if f"`{name}`" not in page("commands.md")] == []
    assert [name for name in MEANINGS if f"`{name}" not in page("metrics.md")] == []
    assert [name for name in meanings.MEANINGS if f"`{name}`" not in page("answers.md")] == []


def test_every_limit_is_stated():
    values = {name: value for name, value in vars(limits).items() if name.isupper() and name != "MIB"}
    stated = set(re.findall(r"\d+(?:,\d+)*", page("limits.md")))
    assert [
        name for name, n in values.items() if f"{n // limits.MIB if n % limits.MIB == 0 else n:,}" not in stated
    ] == []


def test_links_lead_somewhere():
    files = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(file, link) for file in files for link in re.findall(r"\]\((?!http)([^)#]+)", file.read_text("utf-8"))]
    assert links
    assert [link for file, link in links if not (file.parent / link).exists()] == []


def test_the_readmes_example_runs(cli):
    example = re.search(r"## Your own data.*?```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    lines = [shlex.split(line, comments=True)[1:] for line in example.splitlines()]
    results = [
        cli(*(ROOT / word if "seed_data/" in word else word for word in line)) for line in lines if "serve" not in line
    ]
    assert "0.7774" in results[2].stdout


def test_the_recompute_benchmark_runs_and_agrees_with_its_peer(capsys):
    recompute.main(["--seed", "1", "--rounds", "1"], sizes=[(20, 10)])
    assert "20 x 10" in capsys.readouterr().out
