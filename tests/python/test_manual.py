"""The manual's quick commands work as printed, from an empty folder.

Blocks marked `sh` run, and `bash` ones do not.
"""

import json
import re

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, shell, tmp_path):
    for program in blocks(page, "python"):
        if named := re.match(r"# (\w+\.py)\n", program):
            (tmp_path / named[1]).write_text(program)
    for script in blocks(page, "sh"):
        done = shell(script)
        # A tournament exits 0 even if its bots never ran.
        assert not re.search(r"failed \d|needs fixing", done.stdout + done.stderr), script
    for link in re.findall(r"\]\(([^):#]+)[#)]", page.read_text()):
        assert (page.parent / link).exists(), link


def test_every_example_in_the_help(shell):
    listing = shell("battleship --help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    commands = set(re.findall(r"^  ([a-z-]+)", listing, re.MULTILINE)) - {"help"}
    assert {"play", "simulate", "check-bot"} < commands
    for command in commands:
        examples = shell(f"battleship {command} --help").stdout.split("Examples:\n")[1]
        assert "battleship" in examples
        for example in examples.splitlines():
            shell(example)


def test_the_readme_quotes_the_reference_results():
    row = r"^\| `(\w+)` \|.*\| ([\d.]+) \| ([\d.]+) \| ([\d.]+) \|"
    rows = re.findall(row, PAGES[0].read_text(), re.MULTILINE)
    assert len(rows) >= 6
    data = ROOT / "results" / "data"
    hardest = {}
    for pattern in ["exploit.json", "exploit-guarded.json", "exploit-guarded-length-*.json"]:
        for path in data.glob(pattern):
            for result in json.loads(path.read_text())["results"]:
                name = result["name"]
                hardest[name] = max(hardest.get(name, 0), result["hardest"][0]["mean"])
    for name, *means, worst in rows:
        assert f"{hardest[name]:.1f}" == worst, name
        for level, mean in zip(["sunk", "length"], means, strict=True):
            stored = json.loads((data / f"{name}-{level}.json").read_text())
            [result] = stored["results"]
            assert f"{result.get('adjusted', result)['mean']:.2f}" == mean, name


def test_the_parallel_recipe_refuses_the_shards_of_another_experiment(shell):
    [recipe] = [b for b in blocks(ROOT / "docs" / "long-runs.md", "sh") if "parallel" in b]
    shell(recipe)
    assert "differ in strategies" in shell(recipe.replace("hunt", "random"), code=8).stderr
