"""`Battleship-v1` with many boards, for Stable-Baselines3. It needs that package."""

from __future__ import annotations

import copy
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from ._vector import BattleshipVectorEnvV1

__all__ = ["BattleshipVecEnv"]


class BattleshipVecEnv(VecEnv):
    """A `VecEnv` that steps all its boards in one call, and has masks for `MaskablePPO`.

    Wrap it in `VecMonitor` to log the episodes' lengths.

    Args:
        num_envs: The boards, up to 100,000.
        **keywords: Those of `BattleshipVectorEnvV1`, except `autoreset_mode`.
    """

    def __init__(self, num_envs: int = 1, **keywords: Any) -> None:
        if "autoreset_mode" in keywords:
            raise ValueError("Stable-Baselines3 resets in the same step; leave out autoreset_mode")
        self._envs = BattleshipVectorEnvV1(
            num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **keywords
        )
        spaces = self._envs.single_observation_space, self._envs.single_action_space
        super().__init__(num_envs, *spaces)

    def reset(self) -> NDArray[Any]:
        # The base class keeps the seed S as S + i for board i. We draw the boards' seeds from S.
        observations, _ = self._envs.reset(seed=self._seeds[0])
        for board, options in enumerate(self._options):
            if options:
                chosen = np.arange(self.num_envs) == board
                observations, _ = self._envs.reset(options={**options, "reset_mask": chosen})
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, info = self._envs.step(self._actions)
        ended = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for board in np.flatnonzero(ended):
            infos[board]["terminal_observation"] = info["final_obs"][board]
            infos[board]["TimeLimit.truncated"] = not terminated[board]
        return observations, rewards.astype(np.float32), ended, infos

    def action_masks(self) -> NDArray[np.int8]:
        return self._envs.action_masks()

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        if method_name not in ["action_masks", "render"]:
            raise AttributeError(f"the boards have action_masks and render, not {method_name!r}")
        each = getattr(self._envs, method_name)(*method_args, **keywords)
        return [None if each is None else each[board] for board in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        name = f"single_{attr_name}" if attr_name.endswith("_space") else attr_name
        return [getattr(self._envs, name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"the boards have no attribute {attr_name!r} to set; make them anew")

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[NDArray[Any] | None]:
        return self.env_method("render")

    def __copy__(self) -> BattleshipVecEnv:
        """A copy that shared its boards would be of no use."""
        return copy.deepcopy(self)

    def close(self) -> None:
        self._envs.close()
