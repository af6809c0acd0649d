from collections.abc import Callable
from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "VERSION",
    "Boards",
    "Rules",
    "command_line",
    "dataset",
    "experiment",
    "exploit",
    "odds",
    "tournament",
]

_Policies: TypeAlias = list[tuple[str, Callable[[NDArray[np.uint8]], NDArray[np.int64]]]]
_Show: TypeAlias = Callable[[int], object]

VERSION: str

@final
class Rules:
    def __new__(cls, **keywords: object) -> Rules: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def longest(self) -> int: ...

@final
class Boards:
    def __new__(cls, rules: Rules, placer: str, count: int, step_limit: int | None) -> Boards: ...
    def reset(self, board: int, seed: int | None) -> None: ...
    def step_one(
        self, action: object
    ) -> tuple[NDArray[np.uint8], bool, NDArray[np.bool_]] | None: ...
    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]: ...
    def observations(self) -> NDArray[np.uint8]: ...
    def masks(self) -> NDArray[np.bool_]: ...
    def pictures(self) -> list[str]: ...

def command_line(arguments: list[str]) -> int: ...
def experiment(
    rules: Rules, strategies: list[str], policies: _Policies, show: _Show, **options: object
) -> str: ...
def tournament(
    rules: Rules, entrants: list[str], policies: _Policies, show: _Show, **options: object
) -> str: ...
def exploit(
    rules: Rules, strategies: list[str], policies: _Policies, show: _Show, **options: object
) -> str: ...
def odds(rules: Rules, position: str) -> tuple[int, NDArray[np.float64]]: ...
def dataset(
    rules: Rules, show: _Show, **options: object
) -> tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.int64], NDArray[np.int64]]: ...
