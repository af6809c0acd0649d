"""The Gymnasium environment with one board, in its two versions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gymnasium
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ._arguments import Rules
from ._boards import METADATA, HasBoards, Info, in_64_bits, read_options, read_seed, step_limit

if TYPE_CHECKING:
    from typing_extensions import Unpack

Array = NDArray[Any]


class _Env(HasBoards, gymnasium.Env[Array, int]):
    metadata = METADATA

    def _seed_games(self, seed: int | None) -> int | None:
        """Seeds `np_random`. Returns the seed for the games, or None if those go on."""
        raise NotImplementedError

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """`options["layout"]` is this episode's fleet: text, or an array as `sample` gives."""
        layout = read_options(options, "layout").get("layout")
        self._check_layout(layout)
        self._boards.reset(0, self._seed_games(seed), layout)
        self._is_seeded = True
        return self._boards.observations()[0], {"action_mask": self.action_masks()}

    def step(self, action: int) -> tuple[Array, float, bool, bool, Info]:
        outcome = self._boards.step_one(action)
        if outcome is None:
            raise ResetNeeded("there is no game in progress; call reset()")
        observation, is_won, is_cut, mask = outcome
        return observation, -1.0, is_won, is_cut, {"action_mask": mask}

    def action_masks(self) -> Array:
        """Marks each cell that has not been shot."""
        mask: Array = self._boards.masks()[0]
        return mask

    def render(self) -> Any:
        return self._frames()[0] if self.render_mode else None


class BattleshipEnvV1(_Env):
    """One shooter against hidden fleets: `gymnasium.make("battleship_lab:Battleship-v1")`.

    An action is row * width + column. Each step gives -1, and one at a cell that was already shot
    changes nothing. After `reset(seed=S)` the episodes have the fleets of games 0, 1, 2... of that
    seed. A mask is `int8`, and is all ones once the game is won.

    Args:
        placer: How the fleets are hidden.
        render_mode: "ansi" for text, or "rgb_array" for an image.
        observation: "planes" for misses, hits and sinkings, of shape (3, height, width);
            "ordered", with a fourth for each shot's number; or "last", the three marks of the last
            answer alone. A mark is the ship's length where the answer tells it, and otherwise 1.
        max_steps: Truncates an episode, as `TimeLimit` does, but with no wrapper.
        **rules: rules, size, fleet, touch, announce, letters and first_number.
    """

    def __init__(
        self,
        placer: str = "uniform",
        render_mode: str | None = None,
        observation: str = "planes",
        max_steps: int | None = None,
        **rules: Unpack[Rules],
    ) -> None:
        self.observation_space, self.action_space = self._make_boards(  # type: ignore[assignment]
            rules,
            render_mode,
            placer=placer,
            observation=observation,
            max_episode_steps=step_limit(max_steps=max_steps),
        )

    def _seed_games(self, seed: int | None) -> int | None:
        seed = read_seed(seed)
        gymnasium.Env.reset(self, seed=seed)
        # Gymnasium gives the seed -1 to a generator that the user has set.
        if self.np_random_seed == -1:
            return int(self.np_random.integers(2**53))
        return None if seed is None and self._is_seeded else in_64_bits(self.np_random_seed)


class BattleshipEnv(_Env):
    """`Battleship-v0`, the first version of `BattleshipEnvV1`.

    Its masks are `bool`, that of a game that is won shows the unshot cells, and a seed must be
    below 2**64.
    """

    def __init__(
        self, placer: str = "uniform", render_mode: str | None = None, **rules: Unpack[Rules]
    ) -> None:
        self.observation_space, self.action_space = self._make_boards(  # type: ignore[assignment]
            rules, render_mode, placer=placer, is_version_0=True
        )

    def _seed_games(self, seed: int | None) -> int | None:
        seed = read_seed(seed, bits=64)
        gymnasium.Env.reset(self, seed=seed)
        if seed is None and not self._is_seeded:
            return int(self.np_random.integers(2**53))
        return seed
