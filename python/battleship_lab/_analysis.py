"""exploit, solve, review and advise, which give the documents of those commands."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal

from battleship_lab_native import core

from ._arguments import Boards, Path, Rules
from ._calls import document_of, is_list
from ._document import Document
from ._players import Player, Players

if TYPE_CHECKING:
    from typing_extensions import Unpack


def exploit(
    strategies: Player | Players,
    games: int = 400_000,
    *,
    top: int = 5,
    turn: bool = False,
    seed: int | Literal["random"] = 0,
    parameter_list: Mapping[str, Iterable[object]] | None = None,
    move_timeout: float | None = None,
    start_timeout: float | None = None,
    game_time: float | None = None,
    sandbox: bool | None = None,
    memory: int | str | None = None,
    observation: str = "planes",
    threads: int = 0,
    progress: bool = True,
    **rules: Unpack[Rules],
) -> Document:
    """Searches for the fleets that cost each strategy most.

    Args:
        strategies: One, a list, or a dict by label.
        games: The most for each strategy, the final ones included.
        top: The fleets to report for each.
        turn: Take a fleet's cost to be its mean over the board's turns and mirror images.

    The other arguments are those of `simulate`. An illegal shot is no error here: the document
    lists it under "failures".
    """
    several: Players = strategies if is_list(strategies) else [strategies]  # type: ignore[assignment, list-item]
    due = len(several) * games if isinstance(games, int) and not parameter_list else None
    return document_of(core.exploit, several, locals(), due)


def solve(
    objective: str = "mean",
    *,
    effort: int | None = None,
    threads: int = 0,
    progress: bool = True,
    **rules: Unpack[Rules],
) -> Document:
    """Proves how few shots best play needs: exactly on small boards, and a floor on large ones.

    Args:
        objective: "mean" on uniform fleets; "worst", the longest game; or "minimax", the mean on
            the worst fleet for a shooter who may use chance.
        effort: The most states to search. By default 50,000,000.

    The other arguments are those of `simulate`.
    """
    return document_of(core.solve, [], locals(), unit="states")


def review(
    strategy: Player | None = None,
    games: int | None = None,
    *,
    seed: int | Literal["random"] = 0,
    placer: str = "uniform",
    boards: Boards | None = None,
    count_from: int | None = None,
    turn: bool = False,
    exhaustive: bool = False,
    log: Path | None = None,
    move_timeout: float | None = None,
    start_timeout: float | None = None,
    game_time: float | None = None,
    sandbox: bool | None = None,
    memory: int | str | None = None,
    observation: str = "planes",
    threads: int = 0,
    progress: bool = True,
    **rules: Unpack[Rules],
) -> Document:
    """Says where a strategy's shots go, and finds its worst moves.

    Args:
        strategy: The one to play. With `log`, whose games to review: by default its first
            strategy, or all its players.
        games: By default 100.
        log: Take the games from the start of this log, or of a table with a game, a layout and
            its moves.

    The other arguments are those of `simulate`.
    """
    chooses_games = seed or placer != "uniform" or boards is not None or exhaustive
    if log is not None and (chooses_games or callable(strategy)):
        raise ValueError("a log has its own games; with it give only games, rules and a name")
    return document_of(core.review, [] if strategy is None else [strategy], locals(), games)


def advise(
    position: str = "",
    strategy: Player = "lookahead",
    *,
    odds: bool = True,
    seed: int = 0,
    observation: str = "planes",
    **rules: Unpack[Rules],
) -> Document:
    """Gives a position's exact odds, and a strategy's next "shot".

    Args:
        position: As for `odds`.
        strategy: Who advises the shot.
        odds: False gives only the shot, for positions too hard to count.

    The other arguments are those of `simulate`.
    """
    return document_of(core.advise, [strategy], locals())
