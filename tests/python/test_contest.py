"""Contests in the sandbox, among entries in every language."""

import json
import random
import shutil
import subprocess
import time

import classroom
import pytest
from conftest import ENVIRONMENT


def result_in(folder):
    return json.loads((folder / "result.json").read_text())


def untimed(folder):
    return (folder / "result.json").read_text().split('"timing"')[0]


@pytest.mark.parametrize("language", ["python", "javascript", "java", "c", "rust"])
def test_a_starter_reads_the_rules_and_repeats_its_play(language, shell):
    shell(f"battleship init bot --language {language}")
    for rules in [
        "--rules russian",
        "--size 12x5 --fleet 11,2,1 --announce hit-length --memory 256M",
    ]:
        findings = json.loads(shell(f"battleship check-bot bot {rules} --format json").stdout)
        assert findings["ok"] and findings["repeatable"]


@pytest.mark.parametrize("language", ["python", "javascript", "java", "c", "rust"])
def test_a_starter_plays_the_same_games_in_another_notation(language, shell):
    shell(f"battleship init bot --language {language}")
    match = "battleship tournament own/entry:bot hunt --size 7x4 --fleet 3,2 --games 6 -f json"
    usual, other = (
        json.loads(shell(f"{match} {flags}").stdout)
        for flags in ["", "--letters columns --first-number 0"]
    )
    assert usual["pairs"] == other["pairs"]
    assert not any(count for row in other["standings"] for count in row["failures"].values())


def test_each_hand_in_gets_the_right_report(class_folder):
    results = class_folder / "contest-results"
    result = result_in(results)
    names = [entrant["name"] for entrant in result["entrants"]]
    assert len(names) == 30 and names == sorted(names)
    assert {"Ann", "ann", "José García", "zipped", "nested", "Team Kraken"} < set(names)

    failures = {}
    for standing in result["standings"]:
        if kinds := {kind for kind, games in standing["failures"].items() if games}:
            failures[standing["name"]] = kinds
    assert failures == {"flaky": {"crash", "unreadable"}, "twice": {"repeated"}, "typo": {"crash"}}
    reasons = {each["name"]: each["reason"] for each in result["rejected"]}
    assert reasons.keys() == classroom.REJECTED.keys()
    for name, words in classroom.REJECTED.items():
        assert words in reasons[name]

    pages = {page.stem: page.read_text() for page in results.rglob("*.html")}
    assert len({name.lower() for name in pages}) == 1 + 30 + 3
    for words, author in [
        (classroom.SECRET, "flaky"),
        ("SyntaxError", "typo"),
        ("undeclared_name", "broken"),
    ]:
        assert [name for name, page in pages.items() if words in page] == [author]


def test_a_late_entry_plays_30_pairs(class_folder, shell, tmp_path):
    shutil.copytree(class_folder, tmp_path, dirs_exist_ok=True)
    shell(f"battleship init entries/late --language c; {classroom.COMMAND}")
    before = result_in(class_folder / "contest-results")
    after = result_in(tmp_path / "contest-results")
    assert after["timing"]["pairs_played"] == 30
    assert [pair for pair in after["pairs"] if "late" not in (pair["a"], pair["b"])] == before[
        "pairs"
    ]


def test_a_contest_that_is_killed_again_and_again_ends_as_a_fresh_one(shell, tmp_path):
    files = {f"{number}.c": classroom.C for number in range(4)} | {"flaky.py": classroom.FLAKY}
    classroom.write_files(tmp_path / "entries", files)
    command = "battleship contest entries --games 12 --match 2"
    moments = random.Random(1)
    for number in range(20):
        words = command.split()
        quiet = subprocess.DEVNULL
        environment = ENVIRONMENT | {"TMPDIR": str(tmp_path)}
        with subprocess.Popen(
            words, cwd=tmp_path, env=environment, stdout=quiet, stderr=quiet
        ) as run:
            time.sleep(moments.uniform(0, 0.8))
            run.kill() if number % 4 else run.terminate()
    shell(command)
    shell(f"{command} --output fresh --seed {result_in(tmp_path / 'contest-results')['seed']}")
    assert untimed(tmp_path / "contest-results") == untimed(tmp_path / "fresh")


def test_a_hackerrank_entry_keeps_its_files_for_one_game(shell, tmp_path):
    counter = """
        n=$(cat fired 2> /dev/null || echo 0)
        echo $((n + 1)) > fired
        echo $((n / 2)) $((n % 2))"""
    manifest = 'protocol = "hackerrank"\nplacer = "uniform"'
    classroom.write_files(tmp_path, {"ann/bot.sh": counter, "ann/bot.toml": manifest})
    rules = "--size 2 --fleet 2 --announce cells"
    for bot in ["ann", "ann --no-sandbox", "'hackerrank:sh ann/bot.sh' --sandbox"]:
        assert "OK: the same seed" in shell(f"battleship check-bot {bot} {rules}").stdout
