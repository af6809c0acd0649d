"""What several calls take: rules, layouts, actions and a progress bar."""

from __future__ import annotations

import inspect
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypedDict

import numpy as np
from battleship_lab_native import core
from numpy.typing import ArrayLike, NDArray

Path = str | os.PathLike[str]
Layout = str | ArrayLike
Boards = Path | Sequence[Layout] | NDArray[np.integer]


class Rules(TypedDict, total=False):
    """The keywords for the rules and the notation, named as the command line's flags."""

    rules: str
    size: int | tuple[int, int] | str
    fleet: Sequence[int]
    touch: bool
    announce: str
    letters: str
    first_number: int


def read_rules(keywords: Rules) -> core.Rules:
    if keywords.get("announce", "") is None:
        warn('announce=None is taken as "none"; write that, or leave it out for the usual "sunk"')
        keywords = {**keywords, "announce": "none"}
    return core.Rules(**keywords)


def warn(message: str) -> None:
    """Blames the user's line, however deep in the package it is called."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(message, stacklevel=level)


def as_actions(values: ArrayLike, count: int, source: str) -> NDArray[np.int64]:
    """`source` says where they came from, as in "a policy must return"."""
    if isinstance(values, tuple) and values and np.ndim(values[0]) > 0:
        raise ValueError(f"{source} {count} whole numbers, not a tuple of arrays; take its first")
    array = np.asarray(values)
    if array.shape != (count,) or array.dtype.kind not in "iu":
        raise ValueError(
            f"{source} {count} whole numbers, each row * width + column, "
            f"not an array of {array.dtype} with shape {array.shape}"
        )
    return np.ascontiguousarray(array, dtype=np.int64)


@contextmanager
def progress_bar(
    is_shown: bool, due: object, unit: str = "games"
) -> Iterator[Callable[[int], object]]:
    """Gives a function that takes the count so far. The bar appears after half a second."""
    if not is_shown:
        yield lambda _: None
        return
    from tqdm.auto import tqdm

    total = due if isinstance(due, int) and due > 0 else None
    with tqdm(total=total, unit=f" {unit}", delay=0.5, leave=False, miniters=0) as bar:
        yield lambda played: bar.update(played - bar.n)
