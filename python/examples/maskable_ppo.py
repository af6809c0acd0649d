"""Trains an agent on a small board, and compares it with density and optimal.

pip install sb3-contrib
python3 python/examples/maskable_ppo.py [STEPS]
"""

import sys

import battleship_lab
import numpy as np
from battleship_lab.sb3 import BattleshipVecEnv
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO

SIZE = 4
FLEET = [3]

model = MaskablePPO(
    "MlpPolicy",
    BattleshipVecEnv(16, size=SIZE, fleet=FLEET),
    n_steps=64,
    batch_size=256,
    learning_rate=2e-3,
    seed=1,
)
model.learn(int(sys.argv[1]) if sys.argv[1:] else 100_000)


def agent(observations: NDArray[np.uint8]) -> NDArray[np.int64]:
    unshot = (observations[:, 0] | observations[:, 1]).reshape(len(observations), -1) == 0
    actions, _ = model.predict(observations, action_masks=unshot, deterministic=True)
    return np.asarray(actions, dtype=np.int64)


result = battleship_lab.compare([agent, "density", "optimal"], luck=True, size=SIZE, fleet=FLEET)
print(battleship_lab.to_pandas(result)[["name", "adjusted.mean", "adjusted.stderr"]])
