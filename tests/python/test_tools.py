"""The plotting script, the example bots, and the files that other tools read."""

import json
import re
import shlex

import pandas as pd
import pytest
from conftest import ROOT

PLOT = f"python3 {shlex.quote(str(ROOT / 'results' / 'plot.py'))}"


def test_each_kind_of_figure_is_its_own_and_keeps_labels_as_text(shell, tmp_path):
    compare = "battleship compare '$a_$=random' 'hunt:lattice={n}' -L n 1,2 -n 50 --details -f json"
    wordings = set()
    for kind in ["distribution", "means", "sweep", "heat"]:
        shell(f"{compare} | {PLOT} --kind {kind} --output figure.svg")
        figure = (tmp_path / "figure.svg").read_text()
        assert "$a_$" in figure
        wordings.add(
            tuple(re.findall(r"<!-- (.*) -->", figure) + re.findall(r">(.*)</text", figure))
        )
    assert len(wordings) == 4


def test_documents_may_follow_each_other(shell, tmp_path):
    runs = "battleship simulate -s hunt -n 9; battleship simulate -s hunt -n 1 --announce none"
    shell(f"({runs}) | {PLOT} --kind cost --output cost.svg")
    assert "battleship.png" in shell(f"({runs}) | {PLOT}").stderr
    assert (tmp_path / "battleship.png").read_bytes().startswith(b"\x89PNG")


def test_bad_input_names_the_fix(shell):
    assert "--format json" in shell(f"echo Rules | {PLOT}", code=2).stderr
    heat = f"battleship simulate -s hunt -n 9 | {PLOT} --kind heat"
    assert "--details" in shell(heat, code=2).stderr


def test_labels_and_ticks_are_drawn_as_written(shell, tmp_path):
    runs = "battleship simulate -s _a=hunt -n 9; battleship simulate -s _b=hunt -n 9"
    for kind in ["cost", "distribution"]:
        shell(f"({runs}) | {PLOT} --kind {kind} --output figure.svg")
        figure = (tmp_path / "figure.svg").read_text()
        assert "_a: " in figure and "mathdefault" not in figure


@pytest.mark.parametrize("labels", [['a,"b', "NA", "None"], ["1.1", "1.10"]])
def test_the_manuals_calls_load_logs_in_pandas(labels, shell, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calls = re.findall(r"^pandas\..*", (ROOT / "docs" / "experiments.md").read_text(), re.MULTILINE)
    entrants = " ".join(f"'{label}=hunt'" for label in labels)
    for ending, call in zip(["csv", "jsonl"], calls, strict=True):
        result = shell(f"battleship compare {entrants} -n 40 -f json --log games.{ending}")
        log = eval(call, {"pandas": pd})
        totals = {
            each["name"]: each["total_shots"] for each in json.loads(result.stdout)["results"]
        }
        assert log.groupby("strategy")["shots"].sum().to_dict() == totals


@pytest.mark.parametrize("rules", ["", "--announce length", "--rules gamepigeon-8", "--size 7x9"])
def test_example_bots_follow_the_protocol(rules, shell):
    shell("battleship init .; cc -O2 -Wall -Werror -o sweep bots/sweep.c")
    means = []
    for bot in [
        "python3 bots/density.py",
        "python3 bots/minimal.py",
        "./sweep",
    ]:
        findings = json.loads(shell(f"battleship check-bot 'exec:{bot}' {rules} -f json").stdout)
        assert findings["repeatable"]
        means.append(findings["mean"])
    assert means[0] < min(means[1:])


def test_the_density_bot_plays_the_same_games_in_another_notation(shell):
    shell("battleship init .")
    games = "battleship simulate -s 'exec:python3 bots/density.py' --size 9x6 --announce cells -n 5"
    usual, other = (
        json.loads(shell(f"{games} {flags}").stdout)["results"]
        for flags in ["", "--letters columns --first-number 0"]
    )
    assert usual == other


def test_a_bot_that_forgets_to_flush_is_told_so(shell):
    shell("battleship init .; sed 's/, flush=True//' bots/minimal.py > lazy.py")
    check = "env -u PYTHONUNBUFFERED battleship check-bot 'exec:python3 lazy.py' --start-timeout 2"
    assert "forgot to flush" in shell(check, code=1).stderr


@pytest.mark.parametrize("kind", ["", "--kind ratings", "--kind crosstable"])
def test_a_tournament_is_drawn_with_labels_as_text(kind, shell, tmp_path):
    games = "battleship tournament '$a_$=random' hunt exec:false -n 20 -f json"
    shell(f"{games} | {PLOT} {kind} --output figure.svg")
    figure = (tmp_path / "figure.svg").read_text()
    assert "2. $a_$" in figure and "40 failed" in figure
    assert ("Elo rating" in figure) == ("crosstable" not in kind)
    assert ("Games won against" in figure) == ("ratings" not in kind)


def test_a_kind_must_suit_its_document(shell):
    games = "battleship tournament random hunt -n 20 -f json"
    assert "crosstable" in shell(f"{games} | {PLOT} --kind heat", code=2).stderr
    solo = "battleship simulate -s hunt -n 9"
    assert "tournament" in shell(f"{solo} | {PLOT} --kind ratings", code=2).stderr


def test_a_search_is_drawn_as_mean_against_worst_case(shell, tmp_path):
    search = "battleship exploit '$a_$=hunt' density exec:false -n 500 --turn -f json"
    stored = ROOT / "tests" / "data" / "v3" / "exploit.json"
    assert "left out" in shell(f"{search} | {PLOT} - {stored} --output figure.svg").stderr
    figure = (tmp_path / "figure.svg").read_text()
    assert "$a_$ (" in figure and "hardest fleet found" in figure
    assert "no other kind" in shell(f"{search} | {PLOT} --kind means", code=2).stderr
    solo = "battleship simulate -s hunt -n 9"
    assert "results of exploit" in shell(f"{solo} | {PLOT} --kind exploit", code=2).stderr
