"""The Gymnasium environment, single and vector."""

import copy
import json
import pickle
import re
import subprocess

import battleship_lab as lab
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

ID = "battleship_lab:Battleship-v0"
V1 = "battleship_lab:Battleship-v1"
FORMS = ["planes", "ordered", "last"]
SMALL = {"size": (4, 3), "fleet": [3, 2]}


@pytest.mark.filterwarnings("error", "ignore:.*Battleship-v0 is out of date")
@pytest.mark.parametrize("options", [{}, {"rules": "hackerrank", "placer": "human"}, SMALL])
def test_gymnasium_accepts_it(options):
    check_env(gymnasium.make(ID, render_mode="rgb_array", **options).unwrapped)
    for form in FORMS:
        check_env(gymnasium.make(V1, render_mode="rgb_array", observation=form, **options))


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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("limit", [{}, {"max_episode_steps": 9}, {"max_steps": 9}])
def test_version_1_matches_gymnasiums_own_in_each_mode(mode, form, limit):
    options = {"observation": form, "announce": "cells", **SMALL, **limit}
    native = gymnasium.make_vec(V1, 5, autoreset_mode=mode, **options)
    plain = gymnasium.make_vec(V1, 5, "sync", {"autoreset_mode": mode}, **options)
    assert native.metadata["autoreset_mode"] == mode
    assert native.observation_space == plain.observation_space
    seeds = [3, 1, 4, 2**100, 5]
    np.testing.assert_equal(native.reset(seed=seeds), plain.reset(seed=seeds))
    endings = 0
    for actions in np.random.default_rng(0).integers(12, size=(200, 5)):
        ours, theirs = native.step(actions), plain.step(actions)
        np.testing.assert_equal(*(list(each[4].pop("final_obs", [])) for each in [ours, theirs]))
        np.testing.assert_equal(ours, theirs)
        assert ours[0] in native.observation_space and ours[4]["action_mask"].dtype == np.int8
        ended = ours[2] | ours[3]
        endings += ended.sum()
        if mode == AutoresetMode.DISABLED and ended.any():
            with pytest.raises(gymnasium.error.ResetNeeded):
                native.step(actions)
            resets = [envs.reset(options={"reset_mask": ended})[0] for envs in [native, plain]]
            np.testing.assert_equal(*resets)
    assert endings > 20


def fleet_of(env, **keywords):
    """The cells that are hit in the next episode."""
    env.reset(**keywords)
    while not (outcome := env.step(env.action_masks().argmax()))[2]:
        pass
    return np.flatnonzero(outcome[0][1]).tolist()


@pytest.mark.parametrize("name", [ID, V1])
def test_a_reset_takes_a_layout(name):
    env = gymnasium.make(name, **SMALL)
    first = fleet_of(env, seed=1)
    for layout in ["A1-A3 C3-C4", [[1, 1, 1, 0], [0] * 4, [0, 0, 2, 2]]]:
        assert fleet_of(env, seed=1, options={"layout": layout}) == [0, 1, 2, 10, 11] != first
    assert fleet_of(env) == first
    with pytest.raises(ValueError, match="breaks the rules"):
        env.reset(options={"layout": "A1-A3"})
    with pytest.warns(UserWarning, match="does not use the option 'layuot'"):
        env.reset(options={"layuot": "A1-A3"})
    envs = gymnasium.make_vec(name, 3, **SMALL)
    for layout, hits in [
        ("A1-A3 C3-C4", [1, 1, 1]),
        (["A1-A3 C3-C4", *["B1-B3 C3-C4"] * 2], [1, 0, 0]),
    ]:
        envs.reset(options={"layout": layout})
        assert envs.step([0, 0, 0])[0][:, 1, 0, 0].tolist() == hits


@pytest.mark.parametrize(
    "twin", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
@pytest.mark.parametrize(
    "make",
    [
        lambda: gymnasium.make(ID, placer="edges", **SMALL),
        lambda: gymnasium.make(V1, observation="ordered", **SMALL),
        lambda: gymnasium.make_vec(ID, 3, max_episode_steps=9, **SMALL),
        lambda: gymnasium.make_vec(V1, 3, observation="last", **SMALL),
    ],
)
def test_a_copy_is_independent_and_goes_on_alike(make, twin):
    def step(env, action):
        outcome = env.step(action)
        if outcome[2] is True:
            env.reset()
        return outcome

    env = make()
    env.reset(seed=1)
    env.action_space.seed(1)
    actions = [env.action_space.sample() for _ in range(200)]
    for action in actions[:50]:
        step(env, action)
    other = twin(env)
    np.testing.assert_equal(*([step(each, a) for a in actions[50:]] for each in [env, other]))


def test_masks_suit_gymnasium_to_the_end_and_under_a_time_limit():
    env = gymnasium.make(V1, size=(2, 1), fleet=[2], max_episode_steps=5)
    _, info = env.reset()
    for _ in range(2):
        assert (env.get_wrapper_attr("action_masks")() == info["action_mask"]).all()
        *_, is_won, _, info = env.step(env.action_space.sample(info["action_mask"]))
    assert is_won and info["action_mask"].tolist() == [1, 1]
    env = gymnasium.make(V1, max_steps=1)
    env.reset()
    assert env.step(0)[3] and env.action_masks().sum() == 99


def test_the_environments_own_seed_repeats_its_games():
    env = gymnasium.make(V1)
    fleets = [fleet_of(env), fleet_of(env)]
    assert env.np_random_seed >= 2**64
    assert [fleet_of(env, seed=env.np_random_seed), fleet_of(env)] == fleets
    assert fleet_of(env, seed=7) == np.flatnonzero(lab.layouts(1, seed=7)).tolist()
    fleets = []
    for _ in range(2):
        env.np_random = np.random.default_rng(1)
        fleets.append(fleet_of(env))
    assert fleets[0] == fleets[1]


def test_neighbouring_vector_seeds_share_no_board():
    def boards(seed):
        envs.reset(seed=seed)
        for cell in range(60):
            observations, *_ = envs.step([cell] * 20)
        return {each.tobytes() for each in observations}

    envs = gymnasium.make_vec(V1, 20)
    assert boards(None) == boards(envs.np_random_seed)
    assert len(boards(1) | boards(2)) == 40


def test_the_last_answer_alone():
    env = gymnasium.make(V1, observation="last", announce="length", **SMALL)
    blank, _ = env.reset(options={"layout": "A1-A3 C3-C4"})
    answers = [env.step(cell)[0].tolist() for cell in [4, 10, 10, 11]]
    assert [blank.tolist(), *answers] == [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 0], [0, 1, 2]]
