"""What several calls take: rules, actions and a progress bar."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

Document = dict[str, Any]


class Rules(TypedDict, total=False):
    """The keywords for rules, named as the command line's flags."""

    rules: str
    size: int | tuple[int, int] | str
    fleet: Sequence[int]
    touch: bool
    announce: str


def as_actions(values: ArrayLike, count: int, source: str) -> NDArray[np.int64]:
    """`source` says where they came from, as in "a policy must return"."""
    array = np.asarray(values)
    if array.shape != (count,) or array.dtype.kind not in "iu":
        raise ValueError(
            f"{source} {count} whole numbers, each row * width + column, "
            f"not an array of {array.dtype} with shape {array.shape}"
        )
    return np.ascontiguousarray(array, dtype=np.int64)


@contextmanager
def progress_bar(is_shown: bool, games: object) -> Iterator[Callable[[int], object]]:
    """Gives a function that takes the games so far. The bar appears after half a second."""
    if not is_shown:
        yield lambda _: None
        return
    from tqdm.auto import tqdm

    total = games if isinstance(games, int) and games > 0 else None
    with tqdm(total=total, unit=" games", delay=0.5, leave=False, miniters=0) as bar:
        yield lambda played: bar.update(played - bar.n)
