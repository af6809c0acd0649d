"""Exact odds as arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from battleship_lab_native import core
from numpy.typing import NDArray

from ._arguments import Rules, progress_bar, read_rules, warn
from ._players import Player, Roster

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class Odds:
    """The exact odds of a position, with every layout equally likely."""

    layouts: int
    """How many layouts fit."""
    probabilities: NDArray[np.float64]
    """The chance of a ship on each cell, by row and column. A cell that was hit has 1."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Odds):
            return NotImplemented
        is_same = np.array_equal(self.probabilities, other.probabilities)
        return is_same and self.layouts == other.layouts

    def __hash__(self) -> int:
        return hash(self.layouts)


def odds(position: str = "", **rules: Unpack[Rules]) -> Odds:
    """Counts the layouts that fit a position, such as "E5=miss F6=hit".

    Raises:
        ValueError: The position is unreadable, impossible or too hard to count.
    """
    board = read_rules(rules)
    layouts, chances, warnings = core.odds(board, position)
    for warning in warnings:
        warn(warning)
    return Odds(layouts, chances.reshape(board.height, board.width))


def dataset(
    strategy: Player,
    games: int = 1000,
    *,
    seed: int = 0,
    observation: str = "planes",
    progress: bool = True,
    **rules: Unpack[Rules],
) -> dict[str, NDArray[Any]]:
    """Plays a strategy on uniform fleets, and gives the exact odds before each of its shots.

    The odds depend on the order of the shots, which only `observation="ordered"` holds.

    Returns:
        Arrays with a row for each shot: "observations", "probabilities" (float32, rows x height x
        width), "actions" (the cell that was fired at) and "games" (the game's number).
    """
    board = read_rules(rules)
    roster = Roster(board, is_match=False, observation=observation)
    roster.add("", strategy)
    options = {"games": games, "seed": seed, "observation": observation}
    with progress_bar(progress, games) as show:
        observations, chances, actions, numbers = core.dataset(board, roster, show, options)
    return {
        "observations": observations,
        "probabilities": chances.reshape(-1, board.height, board.width),
        "actions": actions,
        "games": numbers,
    }
