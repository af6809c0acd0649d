"""The Gymnasium environment with many boards, which the compiled half steps in one call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._arguments import Rules, as_actions
from ._boards import (
    METADATA,
    HasBoards,
    Info,
    in_64_bits,
    read_options,
    read_seed,
    spread,
    step_limit,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

Array = NDArray[Any]
Seeds = list[int | None]


class _VectorEnv(HasBoards, VectorEnv[Array, ArrayLike, Array]):
    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def _set_up(
        self, num_envs: int, rules: Rules, render_mode: str | None, **options: object
    ) -> None:
        spaces = self._make_boards(rules, render_mode, num_envs=num_envs, **options)
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def _seeds_from(self, seed: int | None) -> Seeds:
        """Seeds `np_random`. Returns each board's seed, or None for one whose games go on."""
        raise NotImplementedError

    def _board_seed(self, seed: object) -> int | None:
        raise NotImplementedError

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        """`options["reset_mask"]` picks the boards to reset, once all have been.

        `options["layout"]` is the fleet for their next episode: one for all, or one for each board.
        """
        options = read_options(options, "layout", "reset_mask")
        layouts = self._layouts(options.get("layout"))
        for layout in layouts:
            self._check_layout(layout)
        chosen = options.get("reset_mask", [True] * self.num_envs)
        are_flags = len(chosen) == self.num_envs and np.isin(chosen, [False, True]).all()
        if not are_flags or not (self._is_seeded or all(chosen)):
            raise ValueError(f"reset_mask must have {self.num_envs} flags, and follow a full reset")
        if isinstance(seed, Sequence):
            seeds = [self._board_seed(each) for each in self._one_each(seed, "seeds")]
        else:
            seeds = self._seeds_from(seed)
        for board in np.flatnonzero(chosen).tolist():
            if seeds[board] is None and not self._is_seeded:
                seeds[board] = int(self.np_random.integers(2**53))
            self._boards.reset(board, seeds[board], layouts[board])
        self._is_seeded = True
        return self._boards.observations(), self._info()

    def _one_each(self, values: Sequence[Any], name: str) -> Sequence[Any]:
        if len(values) != self.num_envs:
            raise ValueError(f"there must be {self.num_envs} {name}, not {len(values)}")
        return values

    def _layouts(self, given: Any) -> Sequence[Any]:
        is_list = isinstance(given, list | tuple | np.ndarray) and len(given) > 0
        # The items of one layout are rows of numbers.
        if is_list and (isinstance(given[0], str) or np.ndim(given[0]) == 2):
            return self._one_each(given, "layouts")
        return [given] * self.num_envs

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        if not self._is_seeded:
            raise ResetNeeded("there are no games in progress; call reset()")
        cells = as_actions(actions, self.num_envs, "actions must be")
        rewards, terminated, truncated = self._boards.step(cells)
        return self._boards.observations(), rewards, terminated, truncated, self._info()

    def action_masks(self) -> Array:
        """For each board, marks each cell that has not been shot."""
        return self._boards.masks()

    def _info(self) -> Info:
        return {"action_mask": self._boards.masks(), "_action_mask": np.ones(self.num_envs, bool)}

    def render(self) -> tuple[Any, ...] | None:
        return tuple(self._frames()) if self.render_mode else None


class BattleshipVectorEnvV1(_VectorEnv):
    """Many of `BattleshipEnvV1`, stepped in one call. `gymnasium.make_vec` makes it.

    `reset(seed=S)` gives the boards seeds that are drawn from S, so that no two values of S share
    any. A list gives each board its own.

    Args:
        num_envs: The boards, up to 100,000.
        max_episode_steps: Truncates an episode. `max_steps` is the same.
        autoreset_mode: When a board whose episode has ended is reset, as in Gymnasium.

    The other arguments are those of `BattleshipEnvV1`.
    """

    def __init__(
        self,
        num_envs: int = 1,
        placer: str = "uniform",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        observation: str = "planes",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_steps: int | None = None,
        **rules: Unpack[Rules],
    ) -> None:
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = ", ".join(repr(mode.value) for mode in AutoresetMode)
            raise ValueError(f"autoreset_mode must be {modes} or an AutoresetMode") from None
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        limit = step_limit(max_episode_steps=max_episode_steps, max_steps=max_steps)
        options = {"observation": observation, "max_episode_steps": limit}
        self._set_up(num_envs, rules, render_mode, placer=placer, **options)

    def _seeds_from(self, seed: int | None) -> Seeds:
        seed = read_seed(seed)
        VectorEnv.reset(self, seed=seed)
        own = self.np_random_seed
        # Gymnasium gives the seed -1 to a generator that the user has set.
        if own is None or own == -1:
            own = int(self.np_random.integers(2**53))
        elif seed is None and self._is_seeded:
            return [None] * self.num_envs
        return [*spread(own, self.num_envs)]

    def _board_seed(self, seed: object) -> int | None:
        seed = read_seed(seed)
        return None if seed is None else in_64_bits(seed)

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        if self.autoreset_mode is AutoresetMode.DISABLED and self._boards.has_ended():
            raise ResetNeeded('a board has no game; call reset(options={"reset_mask": ...})')
        outcome = super().step(actions)
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            observations, _, terminated, truncated, info = outcome
            self._reset_now(terminated | truncated, observations, info)
        return outcome

    def _reset_now(self, ended: Array, observations: Array, info: Info) -> None:
        """Moves the last observations and masks of these boards into `info`, as Gymnasium does."""
        boards = np.flatnonzero(ended)
        if len(boards) == 0:
            return
        self._boards.reset_ended()
        final = np.empty(self.num_envs, object)
        for board, observation in zip(boards.tolist(), observations[boards], strict=True):
            final[board] = observation
        masks = info["action_mask"]
        final_masks = np.zeros_like(masks)
        final_masks[boards] = masks[boards]
        info["final_obs"] = final
        info["final_info"] = {"action_mask": final_masks, "_action_mask": ended.copy()}
        info["_final_obs"] = ended.copy()
        info["_final_info"] = ended.copy()
        observations[boards] = 0
        masks[boards] = 1


class BattleshipVectorEnv(_VectorEnv):
    """Many of `BattleshipEnv`: the first version of `BattleshipVectorEnvV1`.

    A board whose episode has ended is reset by the next step, which ignores its action and gives a
    reward of 0. `reset(seed=S)` gives board i the seed S + i.
    """

    def __init__(
        self,
        num_envs: int = 1,
        placer: str = "uniform",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **rules: Unpack[Rules],
    ) -> None:
        options = {"max_episode_steps": max_episode_steps, "is_version_0": True}
        self._set_up(num_envs, rules, render_mode, placer=placer, **options)

    def _seeds_from(self, seed: int | None) -> Seeds:
        seed = self._board_seed(seed)
        if seed is None:
            return [None] * self.num_envs
        VectorEnv.reset(self, seed=seed)
        return [(seed + board) % 2**64 for board in range(self.num_envs)]

    def _board_seed(self, seed: object) -> int | None:
        return read_seed(seed, bits=64)
