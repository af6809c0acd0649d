"""Each example runs, briefly; and Stable-Baselines3 gets what its own VecEnv would give."""

import copy
import runpy
import sys
from pathlib import Path

import battleship_lab as lab
import gymnasium
import numpy as np
import pytest
import torch
from battleship_lab.sb3 import BattleshipVecEnv
from helpers import SMALL, sweep
from stable_baselines3.common.vec_env import DummyVecEnv

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
# Each example's argument for a short run, and the name of its player.
SHORT = {"maskable_ppo.py": ("1000", "agent"), "sampling.py": ("1", "Sampler")}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_an_example_runs(path, monkeypatch, capsys):
    argument, name = SHORT[path.name]
    monkeypatch.setattr(sys, "argv", [path.name, argument])
    runpy.run_path(str(path))
    assert name in capsys.readouterr().out


def test_the_batched_form_matches_that_of_stable_baselines():
    options = {"max_steps": 30, **SMALL}
    ours = BattleshipVecEnv(4, **options)
    theirs = DummyVecEnv([lambda: gymnasium.make("Battleship-v1", **options)] * 4)
    rng = np.random.default_rng(0)
    endings = set()
    for _ in range(20):
        for envs in [ours, theirs]:
            envs.set_options({"layout": "A1-A3 B1-B2"})
            envs.reset()
        dones = np.zeros(4, bool)
        while not dones.any():
            np.testing.assert_equal(*(envs.env_method("action_masks") for envs in [ours, theirs]))
            actions = rng.integers(12, size=4)
            (*outcome, infos), (*expected, expected_infos) = (
                ours.step(actions),
                theirs.step(actions),
            )
            np.testing.assert_equal(outcome, expected)
            dones = outcome[2]
        for board in np.flatnonzero(dones):
            endings.add(infos[board]["TimeLimit.truncated"])
            for key in ["terminal_observation", "TimeLimit.truncated"]:
                np.testing.assert_equal(infos[board][key], expected_infos[board][key])
    assert endings == {True, False}
    ours.reset()
    copy.copy(ours).step(actions)
    assert ours.action_masks().all()


def test_a_module_gets_the_games_and_a_checkpoint_may_hold_a_result(tmp_path):
    class Network(torch.nn.Module):
        def forward(self, observations, games=None):
            assert len(games) == len(observations)
            return torch.as_tensor(sweep(observations))

    result = lab.simulate(Network(), 5, **SMALL)
    torch.save({"result": result}, tmp_path / "checkpoint")
    assert torch.load(tmp_path / "checkpoint") == {"result": result}
