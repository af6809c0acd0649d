"""Whole fleets as arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from battleship_lab_native import core
from numpy.typing import NDArray

from ._arguments import Boards, Rules, read_rules, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack


def layouts(
    n: int | None = None,
    placer: str = "uniform",
    seed: int = 0,
    *,
    boards: Boards | None = None,
    count_from: int | None = None,
    turn: bool = False,
    exhaustive: bool = False,
    **rules: Unpack[Rules],
) -> NDArray[np.uint8]:
    """The fleets of games 0 to n - 1. The other arguments are those of `simulate`.

    With `boards` or `exhaustive`, `n` may be left out to get them all.

    Returns:
        An array of shape (n, height, width), with 0 for water and k for the kth ship. The ships
        are numbered longest first, and those of one length in reading order.
    """
    dealer = core.Dealer(read_rules(rules), dict(locals()))
    for warning in dealer.warnings:
        warn(warning)
    return dealer.layouts(n, seed)


def sample(position: str, n: int, seed: int = 0, **rules: Unpack[Rules]) -> NDArray[np.uint8]:
    """Draws n layouts that fit a position, independently, each with exactly the same chance.

    Args:
        position: As for `odds`.
        n: How many to draw.
        seed: The same seed gives the same layouts, and a larger `n` only adds to them.
        **rules: rules, size, fleet, touch, announce, letters and first_number.

    Returns:
        An array as `layouts` gives.

    Raises:
        ValueError: The position is unreadable, impossible, or too hard to draw from.
    """
    dealer = core.Dealer.fitting(read_rules(rules), position)
    for warning in dealer.warnings:
        warn(warning)
    return dealer.layouts(n, seed)
