"""The plotting script, the example bots, and the files that other tools read."""

import json

import pandas as pd
import pytest

PLOT = "python3 results/plot.py"


@pytest.mark.parametrize("kind", ["distribution", "means", "sweep", "heat"])
def test_each_kind_of_figure_keeps_labels_as_text(kind, shell, tmp_path):
    compare = "battleship compare '$a_$=random' 'hunt:lattice={n}' -L n 1,2 -n 50 --details -f json"
    shell(f"{compare} | {PLOT} --kind {kind} --output figure.svg")
    assert "$a_$" in (tmp_path / "figure.svg").read_text()


def test_documents_may_follow_each_other(shell, tmp_path):
    runs = "battleship simulate -s hunt -n 9; battleship simulate -s hunt -n 1 --announce none"
    shell(f"({runs}) | {PLOT} --kind cost --output cost.svg")
    assert "battleship.png" in shell(f"({runs}) | {PLOT}").stderr
    assert (tmp_path / "battleship.png").read_bytes().startswith(b"\x89PNG")


def test_bad_input_names_the_fix(shell):
    assert "--format json" in shell(f"echo Rules | {PLOT}", code=2).stderr
    heat = f"battleship simulate -s hunt -n 9 | {PLOT} --kind heat"
    assert "--details" in shell(heat, code=2).stderr


def test_logs_load_in_pandas(shell, tmp_path):
    for ending in ["csv", "jsonl"]:
        result = shell(f"battleship compare 'a,\"b=hunt' density -n 40 -f json --log log.{ending}")
        path = tmp_path / f"log.{ending}"
        log = pd.read_csv(path) if ending == "csv" else pd.read_json(path, lines=True)
        totals = {
            each["name"]: each["total_shots"] for each in json.loads(result.stdout)["results"]
        }
        assert log.groupby("strategy")["shots"].sum().to_dict() == totals


@pytest.mark.parametrize("rules", ["", "--announce length", "--rules gamepigeon-8", "--size 7x9"])
def test_example_bots_follow_the_protocol(rules, shell):
    shell("cc -O2 -Wall -Werror -o sweep strategies/bots/sweep.c")
    means = []
    for bot in [
        "python3 strategies/bots/density.py",
        "python3 strategies/bots/minimal.py",
        "./sweep",
    ]:
        findings = json.loads(shell(f"battleship check-bot 'exec:{bot}' {rules} -f json").stdout)
        assert findings["repeatable"]
        means.append(findings["mean"])
    assert means[0] < min(means[1:])


def test_a_bot_that_forgets_to_flush_is_told_so(shell):
    shell("sed 's/, flush=True//' strategies/bots/minimal.py > lazy.py")
    check = "env -u PYTHONUNBUFFERED battleship check-bot 'exec:python3 lazy.py' --move-timeout 0.2"
    assert "forgot to flush" in shell(check, code=1).stderr
