"""Battleship solver experiments: simulations, exact odds and a Gymnasium environment.

>>> import battleship_lab
>>> battleship_lab.simulate("hunt", games=1000)["results"][0]["games"]
1000

- Runs: `simulate`, `compare`, `tournament`, `exploit`, `solve`, `review`; `to_pandas` and `plot`.
- Your own players: a subclass of `Strategy`, or a function as `simulate` describes.
- Positions: `Game`, `odds`, `sample`, `advise`; and `layouts` and `dataset`.
- Training: `BattleshipEnvV1`, `BattleshipVectorEnvV1`, and `battleship_lab.sb3`.

Every call takes the rules as keywords: `rules="russian"`, `size=8`, `fleet=[3, 2]`, `touch=False`
and `announce="length"`. A bad argument raises `ValueError`.
"""

import gymnasium
from battleship_lab_native.core import VERSION

from ._analysis import advise, exploit, review, solve
from ._environment import BattleshipEnv, BattleshipEnvV1
from ._game import Game
from ._layouts import layouts, sample
from ._odds import Odds, dataset, odds
from ._players import Strategy
from ._results import plot, to_pandas
from ._runs import compare, simulate, tournament
from ._vector import BattleshipVectorEnv, BattleshipVectorEnvV1

__version__ = VERSION
__all__ = [
    "BattleshipEnv",
    "BattleshipEnvV1",
    "BattleshipVectorEnv",
    "BattleshipVectorEnvV1",
    "Game",
    "Odds",
    "Strategy",
    "advise",
    "compare",
    "dataset",
    "exploit",
    "layouts",
    "odds",
    "plot",
    "review",
    "sample",
    "simulate",
    "solve",
    "to_pandas",
    "tournament",
]

# With no wrappers, a step is quick and action_masks() can be called directly.
for _version, _suffix in [("v0", ""), ("v1", "V1")]:
    gymnasium.register(
        f"Battleship-{_version}",
        entry_point=f"battleship_lab:BattleshipEnv{_suffix}",
        vector_entry_point=f"battleship_lab:BattleshipVectorEnv{_suffix}",
        order_enforce=False,
        disable_env_checker=True,
    )
