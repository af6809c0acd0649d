"""Exact odds as arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from battleship_lab_native import core
from numpy.typing import NDArray

from ._arguments import Rules, progress_bar

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Odds:
    """The exact odds of a position, with every layout equally likely."""

    layouts: int
    """How many layouts fit."""
    probabilities: NDArray[np.float64]
    """The chance of a ship on each cell, by row and column. A cell that was hit has 1."""


def odds(position: str = "", **rules: Unpack[Rules]) -> Odds:
    """Counts the layouts that fit a position, such as "E5=miss F6=hit".

    Raises:
        ValueError: The position is unreadable, impossible or too hard to count.
    """
    board = core.Rules(**rules)
    layouts, chances = core.odds(board, position)
    return Odds(layouts, chances.reshape(board.height, board.width))


def dataset(
    strategy: str,
    games: int = 1000,
    *,
    seed: int = 0,
    progress: bool = True,
    **rules: Unpack[Rules],
) -> dict[str, NDArray[Any]]:
    """Plays a strategy on uniform fleets, and gives the exact odds before each of its shots.

    Returns:
        Arrays with a row for each shot: "observations" (uint8, rows x 3 x height x width),
        "probabilities" (float32, rows x height x width), "actions" (the cell that was fired at)
        and "games" (the game's number).
    """
    board = core.Rules(**rules)
    with progress_bar(progress, games) as show:
        planes, chances, actions, numbers = core.dataset(
            board, show, strategy=strategy, games=games, seed=seed
        )
    return {
        "observations": planes.reshape(-1, 3, board.height, board.width),
        "probabilities": chances.reshape(-1, board.height, board.width),
        "actions": actions,
        "games": numbers,
    }
