"""Each flag of the command line, as a keyword; and how results show themselves."""

import inspect
import json
import pickle
import re
import subprocess
import sys

import battleship_lab as lab
import pytest
from helpers import FLAGS, SMALL, command, sweep, untimed

RULES = {"rules", "size", "fleet", "touch", "announce", "letters", "first_number"}
# These only choose what is printed.
PRINTING = {"help", "format", "pairs"}


@pytest.mark.parametrize("name", ["simulate", "compare", "tournament", "review"])
def test_every_flag_has_a_keyword(name):
    text = subprocess.check_output(["battleship", name, "-h"], text=True)
    flags = re.findall(r"^ {2}(?:-\w,| {3}) --(?:no-)?([a-z-]+)", text, re.MULTILINE)
    keywords = {flag.replace("-", "_") for flag in flags}
    assert {"games", "game_time", "announce"} < keywords
    assert (
        keywords - RULES - PRINTING - set(inspect.signature(getattr(lab, name)).parameters) == set()
    )


def test_boards_may_be_a_file_a_list_or_an_array(tmp_path):
    texts = command(f"layouts -n 20 --seed 3 --placer edges {FLAGS} -f json")["layouts"]
    path = tmp_path / "boards.txt"
    path.write_text("\n".join(texts))
    array = lab.layouts(20, "edges", 3, **SMALL)
    expected = untimed(command(f"simulate -s hunt --boards {path} --turn {FLAGS}"))
    for boards in [path, str(path), texts, array, array.tolist(), 700 * array.astype(int)]:
        assert untimed(lab.simulate("hunt", boards=boards, turn=True, **SMALL)) == expected
    assert (lab.layouts(boards=path, **SMALL) == array).all()
    assert [lab.Game(layout=grid, **SMALL).layout for grid in array] == texts


def test_a_log_is_the_command_lines_and_can_be_reviewed(tmp_path):
    ours, theirs = tmp_path / "ours.csv", tmp_path / "theirs.csv"
    lab.compare(["hunt", "parity"], 10, log=ours, **SMALL)
    command(f"compare hunt parity -n 10 --log {theirs} {FLAGS} -f json")
    assert ours.read_text() == theirs.read_text()
    assert lab.review("parity", log=ours) == command(f"review --log {ours} -s parity -f json")
    with pytest.raises(ValueError, match="states other rules"):
        lab.review(log=ours, size=9)


def test_a_run_that_is_interrupted_in_a_policy_resumes_with_no_false_failure(tmp_path):
    calls = []

    def interrupted(observations):
        calls.append(1)
        if len(calls) == 70:
            raise KeyboardInterrupt
        return sweep(observations)

    def run(**keywords):
        return lab.simulate(interrupted, 3000, keep_going=True, **SMALL, **keywords)

    output = tmp_path / "result.json"
    with pytest.raises(KeyboardInterrupt):
        run(output=output)
    with pytest.raises(ValueError, match="unfinished run of [1-9].*add resume=True"):
        run(output=output)
    with pytest.warns(UserWarning, match="Python players have not changed"):
        assert untimed(run(output=output, resume=True)) == untimed(run())
    assert json.loads(output.read_text())["complete"]


def test_a_slow_bot_is_timed_out_and_the_run_goes_on():
    bot = "exec:sh -c 'sleep 9' --not-our-flag"
    with pytest.warns(
        UserWarning, match="(?s)--not-our-flag failed.*raise move_timeout, or start_"
    ):
        document = lab.simulate(bot, 1, keep_going=True, start_timeout=0.05, **SMALL)
    assert document["results"][0]["failures"]["timeout"] == 1


def test_the_notation_names_cells_in_text_and_changes_no_array():
    theirs = {"size": (4, 3), "fleet": [2], "announce": "cells"}
    theirs |= {"letters": "columns", "first_number": 0}
    game = lab.Game(layout="D0-D1", **theirs)
    assert [game.fire("A2"), game.fire(3)] == ["miss", "hit"]
    assert game.position == "A2=miss D0=hit"
    assert lab.odds(game.position, **game.rules).probabilities[0, 3] == 1
    assert lab.advise(game.position + " C0=miss", **theirs)["shot"] == "D1"
    assert pickle.loads(pickle.dumps(game)).fire("D1") == "sunk:D0-D1"
    assert (lab.Game(seed=5, **theirs).grid == lab.layouts(1, seed=5, **theirs)[0]).all()
    assert (lab.layouts(9, **theirs) == lab.layouts(9, size=(4, 3), fleet=[2])).all()
    with pytest.warns(UserWarning, match="use letters='columns'"):
        lab.advise("  A B\n1 . o\n2 . .", size=2, fleet=[2])
    with pytest.raises(RuntimeError, match="D0 was already shot"):
        lab.simulate(lambda observations: [3] * len(observations), 1, **theirs)
    for wrong in [{"letters": "top"}, {"first_number": 2}]:
        with pytest.raises(ValueError, match="must be"):
            lab.Game(**wrong)


def test_a_table_of_games_takes_the_rules_as_keywords(tmp_path):
    path = tmp_path / "games.csv"
    path.write_text("game,layout,moves,age\n1,A0-A1,B0 A0 A1,7\n")
    with pytest.warns(UserWarning, match="'age'"):
        assert lab.review(log=path, size=2, fleet=[2], first_number=0)["shots"] == 3


def test_a_column_of_boards_that_is_not_used_is_named(tmp_path):
    path = tmp_path / "ships.csv"
    path.write_text("start,end,colour\nA1,A2,red\n")
    for call in [lab.layouts, lambda **keywords: lab.simulate("hunt", **keywords)]:
        with pytest.warns(UserWarning, match="'colour'"):
            call(boards=path, size=2, fleet=[2])


def test_a_legend_that_is_not_used_is_named():
    grid = "...\n.o.\n...\no = hit, x = miss"
    for call in [lab.odds, lab.advise, lambda text, **rules: lab.sample(text, 1, **rules)]:
        with pytest.warns(UserWarning, match="line 4, 'o = hit, x = miss', was not used"):
            call(grid, size=3, fleet=[2])


def test_a_label_may_be_any_text():
    labels = ["lr=0.1", "a:b/c", "=1+1"]
    strategies = dict(zip(labels, ["hunt", sweep, "parity"], strict=True))
    for call, table in [(lab.compare, "results"), (lab.tournament, "entrants")]:
        assert [row["name"] for row in call(strategies, 4, **SMALL)[table]] == labels


def test_announce_none_is_not_ignored():
    with pytest.warns(UserWarning, match='taken as "none"') as caught:
        assert lab.simulate("hunt", 1, announce=None)["rules"]["announce"] == "none"
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning):
        assert lab.Game(announce=None).rules["announce"] == "none"


def test_threads_are_not_overridden_in_silence():
    with pytest.warns(UserWarning, match="threads=2 is not used"):
        assert lab.simulate(sweep, 5, threads=2, **SMALL)["timing"]["threads"] == 1


def test_no_other_setting_is_dropped_in_silence():
    with pytest.warns(UserWarning, match="move_timeout is not used"):
        lab.simulate({"mine": sweep}, 1, move_timeout=0.1, **SMALL)
    with pytest.warns(UserWarning, match="taken as 0"):
        assert lab.simulate("hunt", 1, seed=None)["seed"] == 0


def test_a_random_seed_is_recorded():
    document = lab.simulate("hunt", 20, seed="random")
    assert document["seed"] != 0
    assert untimed(document) == untimed(lab.simulate("hunt", 20, seed=document["seed"]))


def test_a_document_is_a_dict_with_a_short_repr():
    documents = [
        lab.compare(["hunt", "parity", "density"], 50, details=True),
        lab.tournament(["hunt", "parity"], 4),
        lab.exploit("hunt", 200, **SMALL),
        lab.solve(size=3, fleet=[2]),
        lab.review("hunt", 2, **SMALL),
        lab.advise(**SMALL),
    ]
    words = ["mean=", "elo=", "hardest=", "lower=", "shots=", "shot="]
    for document, word in zip(documents, words, strict=True):
        assert word in repr(document) and len(repr(document)) < 500
        assert json.loads(json.dumps(document)) == pickle.loads(pickle.dumps(document)) == document


def test_odds_can_be_compared():
    one, same, other = (lab.odds(shot, **SMALL) for shot in ["A1=miss", "A1=miss", "E5=miss"])
    assert one == same and one != other and one != 1 and len({one, same, other}) == 2


def test_plot_is_a_module_with_its_source():
    lab.plot(lab.simulate("hunt", 5))
    assert "def figure_of" in inspect.getsource(sys.modules["battleship_lab._plot"])
