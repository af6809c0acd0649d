"""Trains an agent on a small board, and compares it with density and optimal.

pip install sb3-contrib
python3 python/examples/maskable_ppo.py
"""

import battleship_lab
import gymnasium
import numpy as np
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

SIZE = 4
FLEET = [3]
STEPS = 100_000


def make() -> gymnasium.Env[NDArray[np.uint8], int]:
    return gymnasium.make("battleship_lab:Battleship-v0", size=SIZE, fleet=FLEET)


model = MaskablePPO(
    "MlpPolicy",
    make_vec_env(make, 16, seed=1),
    n_steps=64,
    batch_size=256,
    learning_rate=2e-3,
    seed=1,
)
model.learn(STEPS)


def agent(observations: NDArray[np.uint8]) -> NDArray[np.int64]:
    unshot = (observations[:, 0] | observations[:, 1]).reshape(len(observations), -1) == 0
    actions, _ = model.predict(observations, action_masks=unshot, deterministic=True)
    return np.asarray(actions, dtype=np.int64)


result = battleship_lab.compare([agent, "density", "optimal"], luck=True, size=SIZE, fleet=FLEET)
print(battleship_lab.to_pandas(result)[["name", "adjusted.mean", "adjusted.stderr"]])
