"""Battleship solver experiments: simulations, exact odds and a Gymnasium environment.

>>> import battleship_lab
>>> battleship_lab.simulate("hunt", games=1000)["results"][0]["games"]
1000

Every call takes the rules as keywords: `rules="russian"`, `size=8`, `fleet=[3, 2]`, `touch=False`
and `announce="length"`. A bad argument raises `ValueError`.
"""

import gymnasium
from battleship_lab_native.core import VERSION

from ._environment import BattleshipEnv, BattleshipVectorEnv
from ._odds import Odds, dataset, odds
from ._results import plot, to_pandas
from ._runs import compare, exploit, simulate, tournament

__version__ = VERSION
__all__ = [
    "BattleshipEnv",
    "BattleshipVectorEnv",
    "Odds",
    "compare",
    "dataset",
    "exploit",
    "odds",
    "plot",
    "simulate",
    "to_pandas",
    "tournament",
]

# With no wrappers, a step is quick and action_masks() can be called directly.
gymnasium.register(
    "Battleship-v0",
    entry_point="battleship_lab:BattleshipEnv",
    vector_entry_point="battleship_lab:BattleshipVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
