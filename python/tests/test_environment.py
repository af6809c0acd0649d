"""The Gymnasium environment, single and vector."""

import json
import re
import subprocess

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

ID = "battleship_lab:Battleship-v0"
SMALL = {"size": (4, 3), "fleet": [3, 2]}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"rules": "hackerrank", "placer": "human"}, SMALL])
def test_gymnasium_accepts_it(options):
    check_env(gymnasium.make(ID, render_mode="rgb_array", **options).unwrapped)


@pytest.mark.parametrize("level", ["none", "sunk", "length", "cells", "hit-length"])
def test_it_plays_the_command_lines_games(level, tmp_path):
    line = f"battleship simulate -s hunt -n 3 --seed 9 --announce {level} --placer edges"
    line += " --log log.jsonl"
    subprocess.run(line.split(), cwd=tmp_path, check=True, capture_output=True)
    env = gymnasium.make(ID, announce=level, placer="edges")
    rows = (tmp_path / "log.jsonl").read_text().splitlines()
    assert len(rows) == 3
    for number, row in enumerate(rows):
        env.reset(seed=None if number else 9)
        moves = json.loads(row)["moves"].split()
        for shots, move in enumerate(moves, 1):
            cell, answer = move.split("=")
            at = ord(cell[0]) - ord("A"), int(cell[1:]) - 1
            planes, reward, is_won, _, info = env.step(10 * at[0] + at[1])
            expected = [answer == "miss", answer != "miss", answer.startswith("sunk")]
            assert [plane[at] > 0 for plane in planes] == expected
            if told := re.fullmatch(r"(hit|sunk):(\d)", answer):
                assert planes[1 if told[1] == "hit" else 2][at] == int(told[2])
            assert (reward, is_won) == (-1, shots == len(moves))
            assert info["action_mask"].sum() == env.action_masks().sum() == 100 - shots


def test_a_repeated_cell_costs_a_step_and_bad_use_is_refused():
    env = gymnasium.make(ID, render_mode="ansi", **SMALL)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    blank, _ = env.reset(seed=1)
    first, *_ = env.step(5)
    again, reward, *_ = env.step(np.int64(5))
    assert (again == first).all() and reward == -1 and not blank.any()
    assert env.render().count(".") == 11
    for action in [12, -1, 1.5, "A1"]:
        with pytest.raises(ValueError, match="an action must be"):
            env.step(action)
    with pytest.raises(ValueError, match="seed must be"):
        env.reset(seed=-1)


@pytest.mark.parametrize("limit", [{}, {"max_episode_steps": 9}])
def test_the_native_vector_form_matches_gymnasiums_own(limit):
    native = gymnasium.make_vec(ID, 5, **SMALL, **limit)
    plain = gymnasium.make_vec(ID, 5, vectorization_mode="sync", **SMALL, **limit)
    assert type(native).__name__ == "BattleshipVectorEnv"
    np.testing.assert_equal(native.reset(seed=3), plain.reset(seed=3))
    endings = 0
    for actions in np.random.default_rng(0).integers(12, size=(200, 5)):
        outcome = native.step(actions)
        np.testing.assert_equal(outcome, plain.step(actions))
        endings += (outcome[2] | outcome[3]).sum()
    assert endings > 20
    with pytest.raises(ValueError, match="5 whole numbers"):
        native.step([0])
