"""The Gymnasium environment, and its native vector form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from battleship_lab_native import core
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._arguments import Rules, as_actions

if TYPE_CHECKING:
    from typing_extensions import Unpack

Planes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Info = dict[str, Any]

RENDER_MODES = ["ansi", "rgb_array"]
# Not shot, missed, hit and sunk.
COLOURS = np.array([[40, 90, 150], [225, 235, 245], [245, 170, 40], [170, 30, 30]], dtype=np.uint8)
CELL_PIXELS = 32


def _spaces(rules: core.Rules, render_mode: str | None) -> tuple[Box, Discrete[np.int64]]:
    if render_mode not in [None, *RENDER_MODES]:
        raise ValueError(f"render_mode must be 'ansi', 'rgb_array' or None, not {render_mode!r}")
    shape = (3, rules.height, rules.width)
    return Box(0, rules.longest, shape, np.uint8), Discrete(rules.height * rules.width)


def _frames(boards: core.Boards, render_mode: str | None) -> Sequence[Any]:
    if render_mode == "ansi":
        return boards.pictures()
    missed, hit, sunk = (boards.observations() > 0).swapaxes(0, 1)
    images = COLOURS[np.select([sunk, hit, missed], [3, 2, 1])]
    images = images.repeat(CELL_PIXELS, axis=1).repeat(CELL_PIXELS, axis=2)
    images[:, ::CELL_PIXELS] = 0
    images[:, :, ::CELL_PIXELS] = 0
    return list(images)


def _check_seed(seed: object) -> None:
    if seed is not None and not (isinstance(seed, int | np.integer) and 0 <= int(seed) < 2**64):
        raise ValueError(f"seed must be a whole number from 0 to 2**64 - 1, not {seed!r}")


class BattleshipEnv(gymnasium.Env[Planes, int]):
    """One shooter against hidden fleets: `gymnasium.make("battleship_lab:Battleship-v0")`.

    An observation has planes for misses, hits and sinkings, of shape (3, height, width). A mark is
    the ship's length where the answer tells it, and otherwise 1. An action is row * width + column.
    Each step gives -1, and one at a cell that was already shot changes nothing. After
    `reset(seed=S)` the episodes have the fleets of games 0, 1, 2... of that seed.

    Args:
        placer: How the fleets are hidden.
        render_mode: "ansi" for text, or "rgb_array" for an image.
        **rules: rules, size, fleet, touch and announce.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self, placer: str = "uniform", render_mode: str | None = None, **rules: Unpack[Rules]
    ) -> None:
        board = core.Rules(**rules)
        self.observation_space, self.action_space = _spaces(board, render_mode)  # type: ignore[assignment]
        self.render_mode = render_mode
        self._boards = core.Boards(board, placer, 1, None)
        self._is_seeded = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Planes, Info]:
        _check_seed(seed)
        super().reset(seed=None if seed is None else int(seed))
        if seed is None and not self._is_seeded:
            seed = int(self.np_random.integers(2**53))
        self._is_seeded = True
        self._boards.reset(0, seed)
        return self._boards.observations()[0], {"action_mask": self.action_masks()}

    def step(self, action: int) -> tuple[Planes, float, bool, bool, Info]:
        outcome = self._boards.step_one(action)
        if outcome is None:
            raise ResetNeeded("there is no game in progress; call reset()")
        observation, is_won, mask = outcome
        return observation, -1.0, is_won, False, {"action_mask": mask}

    def action_masks(self) -> Flags:
        """True for each cell that has not been shot."""
        mask: Flags = self._boards.masks()[0]
        return mask

    def render(self) -> Any:
        return _frames(self._boards, self.render_mode)[0] if self.render_mode else None


class BattleshipVectorEnv(VectorEnv[Planes, ArrayLike, NDArray[Any]]):
    """Many of `BattleshipEnv`, stepped in one call. `gymnasium.make_vec` makes it.

    A board whose episode has ended is reset by the next step, which ignores its action and gives a
    reward of 0. `reset(seed=S)` gives board i the seed S + i.
    """

    metadata = {**BattleshipEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        placer: str = "uniform",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **rules: Unpack[Rules],
    ) -> None:
        board = core.Rules(**rules)
        self._boards = core.Boards(board, placer, num_envs, max_episode_steps)
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_observation_space, self.single_action_space = _spaces(board, render_mode)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._is_seeded = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Planes, Info]:
        """`options["reset_mask"]` picks the boards to reset, once all have been."""
        seeds = self._seeds(seed)
        chosen = (options or {}).get("reset_mask", [True] * self.num_envs)
        if len(chosen) != self.num_envs or not (self._is_seeded or all(chosen)):
            raise ValueError(f"reset_mask must have {self.num_envs} flags, and follow a full reset")
        for board in np.flatnonzero(chosen).tolist():
            if seeds[board] is None and not self._is_seeded:
                seeds[board] = int(self.np_random.integers(2**53))
            self._boards.reset(board, seeds[board])
        self._is_seeded = True
        return self._boards.observations(), self._info()

    def _seeds(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        if isinstance(seed, Sequence):
            if len(seed) != self.num_envs:
                raise ValueError(f"there must be {self.num_envs} seeds, not {len(seed)}")
            for each in seed:
                _check_seed(each)
            return list(seed)
        _check_seed(seed)
        if seed is None:
            return [None] * self.num_envs
        super().reset(seed=int(seed))
        return [(int(seed) + board) % 2**64 for board in range(self.num_envs)]

    def step(self, actions: ArrayLike) -> tuple[Planes, NDArray[np.float64], Flags, Flags, Info]:
        if not self._is_seeded:
            raise ResetNeeded("there are no games in progress; call reset()")
        cells = as_actions(actions, self.num_envs, "actions must be")
        rewards, terminated, truncated = self._boards.step(cells)
        return self._boards.observations(), rewards, terminated, truncated, self._info()

    def action_masks(self) -> Flags:
        """For each board, true for each cell that has not been shot."""
        return self._boards.masks()

    def _info(self) -> Info:
        return {"action_mask": self._boards.masks(), "_action_mask": np.ones(self.num_envs, bool)}

    def render(self) -> tuple[Any, ...] | None:
        return tuple(_frames(self._boards, self.render_mode)) if self.render_mode else None
