"""What the single and the vector environments share."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from battleship_lab_native import core
from gymnasium.spaces import Box, Discrete

from ._arguments import Rules, read_rules, warn

if TYPE_CHECKING:
    from typing_extensions import Self

Info = dict[str, Any]

RENDER_MODES = ["ansi", "rgb_array"]
METADATA: Info = {"render_modes": RENDER_MODES, "render_fps": 4}
# Not shot, missed, hit and sunk.
COLOURS = np.array([[40, 90, 150], [225, 235, 245], [245, 170, 40], [170, 30, 30]], dtype=np.uint8)
CELL_PIXELS = 32


class HasBoards:
    """The compiled boards of an environment, which it can draw, copy and pickle."""

    render_mode: str | None

    def _make_boards(
        self, rules: Rules, render_mode: str | None, **options: object
    ) -> tuple[Box, Discrete[np.int64]]:
        """Returns one board's spaces of observations and of actions."""
        if render_mode not in [None, *RENDER_MODES]:
            raise ValueError(
                f"render_mode must be 'ansi', 'rgb_array' or None, not {render_mode!r}"
            )
        self.render_mode = render_mode
        self._rules = read_rules(rules)
        self._options = options
        self._boards = core.Boards(self._rules, options)
        self._is_seeded = False
        cells = self._rules.height * self._rules.width
        high = np.full_like(self._boards.observations()[0], self._rules.longest)
        if options.get("observation") == "ordered":
            high[3] = cells
        return Box(np.zeros_like(high), high, dtype=high.dtype.type), Discrete(cells)

    def _check_layout(self, layout: object) -> None:
        """Call this first, so that a reset that is refused changes nothing."""
        if layout is not None:
            core.Game(self._rules, layout)

    def _frames(self) -> Sequence[Any]:
        if self.render_mode == "ansi":
            return self._boards.pictures()
        missed, hit, sunk = (self._boards.planes() > 0).swapaxes(0, 1)
        images = COLOURS[np.select([sunk, hit, missed], [3, 2, 1])]
        images = images.repeat(CELL_PIXELS, axis=1).repeat(CELL_PIXELS, axis=2)
        images[:, ::CELL_PIXELS] = 0
        images[:, :, ::CELL_PIXELS] = 0
        return list(images)

    def __copy__(self) -> Self:
        """A copy that shared its boards would be of no use."""
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = memo[id(self)] = object.__new__(type(self))
        other.__dict__.update(copy.deepcopy(self.__dict__, memo))
        return other

    def __getstate__(self) -> Info:
        return {**self.__dict__, "_boards": self._boards.save()}

    def __setstate__(self, state: Info) -> None:
        self.__dict__.update(state, _boards=core.Boards(state["_rules"], state["_options"]))
        self._boards.restore(state["_boards"])


def read_options(options: Info | None, *known: str) -> Info:
    """An unknown option may be meant for a wrapper, so it is no error."""
    for name in options or {}:
        if name not in known:
            warn(f"reset() does not use the option {name!r}; it takes {' and '.join(known)}")
    return options or {}


def step_limit(**limits: int | None) -> int | None:
    """The least of those that are given."""
    for name, limit in limits.items():
        if limit is not None and not (isinstance(limit, int | np.integer) and limit > 0):
            raise ValueError(f"{name} must be a whole number from 1 up, not {limit!r}")
    return min((limit for limit in limits.values() if limit is not None), default=None)


def read_seed(seed: object, bits: int | None = None) -> int | None:
    if seed is None:
        return None
    if isinstance(seed, int | np.integer) and seed >= 0 and not (bits and int(seed) >> bits):
        return int(seed)
    limit = f" to 2**{bits} - 1" if bits else " up"
    raise ValueError(f"seed must be a whole number from 0{limit}, not {seed!r}")


def in_64_bits(seed: int) -> int:
    """Gymnasium's own seeds have 128 bits, and those of games have 64."""
    return seed if seed < 2**64 else spread(seed, 1)[0]


def spread(seed: int, count: int) -> list[int]:
    """Seeds for several boards, which those of another seed do not overlap."""
    seeds: list[int] = np.random.SeedSequence(seed).generate_state(count, np.uint64).tolist()
    return seeds
