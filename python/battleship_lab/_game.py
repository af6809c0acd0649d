"""One game, to step, copy and pickle."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from battleship_lab_native import core
from numpy.typing import NDArray

from ._arguments import Layout, Rules, read_rules

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


@lru_cache(maxsize=8)
def _dealer(placer: str, **rules: object) -> core.Dealer:
    """Making one takes up to a second, so games share it."""
    return core.Dealer(core.Rules(**rules), {"placer": placer})


class Game:
    """A hidden fleet and the shots at it. A copy is independent, and quick to make.

    >>> game = Game(layout="A1-A2", size=3, fleet=[2])
    >>> game.fire("A1"), game.fire(1), game.done
    ('hit', 'sunk', True)

    Args:
        seed: With `game` and `placer`, it chooses the fleet as in `simulate`.
        game: The game's number.
        layout: The fleet instead: text such as "A1-A3 C1-C2", or an array as `sample` gives.
        placer: How the fleet is hidden.
        observation: The form of `.observation`: "planes", "ordered" or "last".
        **rules: rules, size, fleet, touch, announce, letters and first_number.
    """

    def __init__(
        self,
        seed: int = 0,
        game: int = 0,
        layout: Layout | None = None,
        *,
        placer: str = "uniform",
        observation: str = "planes",
        **rules: Unpack[Rules],
    ) -> None:
        self._rules = read_rules(rules)
        if layout is None:
            layout = _dealer(str(placer or "uniform"), **self.rules).layout(seed, game)
        elif (seed, game, placer) != (0, 0, "uniform"):
            raise ValueError("seed, game and placer choose a fleet; drop them, or layout")
        self._game = core.Game(self._rules, layout)
        self._form = observation
        # A wrong form is refused now, and not at its first use.
        self._game.observation(observation)

    def fire(self, cell: int | np.integer[Any] | str) -> str:
        """Fires at a cell such as "E5", or its index. The answer is as the bot protocol spells it.

        Raises:
            ValueError: The cell is off the board or was shot, or the game is done.
        """
        return self._game.fire(cell)

    def copy(self) -> Self:
        return self._with(self._game.copy())

    def with_layout(self, layout: Layout) -> Self:
        """A copy with the same shots and another fleet, such as one from `sample`.

        Raises:
            ValueError: That fleet would have given other answers.
        """
        return self._with(self._game.with_layout(layout))

    @property
    def position(self) -> str:
        """The shots so far with their answers, as `odds`, `sample` and `advise` take them."""
        return self._game.position()

    @property
    def observation(self) -> NDArray[Any]:
        """The position as a policy sees it."""
        return self._game.observation(self._form)

    @property
    def shots(self) -> int:
        """How many shots have been fired."""
        return self._game.shots()

    @property
    def unshot(self) -> list[int]:
        """The cells that have not been shot."""
        return self._game.unshot()

    @property
    def done(self) -> bool:
        """Whether the fleet is sunk."""
        return self._game.is_won()

    @property
    def layout(self) -> str:
        """The hidden fleet, as text."""
        return self._game.layout()

    @property
    def grid(self) -> NDArray[np.uint8]:
        """The hidden fleet, as `layouts` gives it."""
        return self._game.grid()

    @property
    def rules(self) -> dict[str, Any]:
        """The keywords for its rules, as in `odds(game.position, **game.rules)`."""
        return self._rules.keywords()

    def _with(self, game: core.Game) -> Self:
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, _game=game)
        return other

    def __copy__(self) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_game": (self.layout, self._game.cells())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        layout, cells = state["_game"]
        self.__dict__.update(state, _game=core.Game(state["_rules"], layout))
        for cell in cells:
            self.fire(cell)

    def __repr__(self) -> str:
        return f"<Game with shots={self.shots}, done={self.done}>"

    def __str__(self) -> str:
        return self._game.picture()
