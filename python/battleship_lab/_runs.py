"""simulate, compare and tournament. Each has a keyword for every flag of its command."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from battleship_lab_native import core

from ._arguments import Boards, Path, Rules
from ._calls import document_of, is_list
from ._document import Document
from ._players import Entrants, Player, Players

if TYPE_CHECKING:
    from typing_extensions import Unpack

DEFAULT_GAMES = 10_000


def simulate(
    strategy: Player | Mapping[str, Player],
    games: int | None = None,
    *,
    seed: int | Literal["random"] = 0,
    placer: str = "uniform",
    boards: Boards | None = None,
    count_from: int | None = None,
    turn: bool = False,
    exhaustive: bool = False,
    luck: bool = False,
    details: bool = False,
    precision: float | None = None,
    decide: float | None = None,
    parameter_list: Mapping[str, Iterable[object]] | None = None,
    keep_going: bool = False,
    log: Path | None = None,
    output: Path | None = None,
    resume: bool = False,
    shard: tuple[int, int] | None = None,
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
    """Plays seeded games with one strategy, and returns the command line's result document.

    Args:
        strategy: A name as on the command line, such as "hunt:lattice=2"; a `Strategy` class, or a
            function that makes one; or a policy. A policy takes a batch of observations, and
            returns an unshot cell's index for each. If it has a parameter `games`, that gets each
            row's game number, since the rows change from call to call. A dict of one item
            labels it.
        games: 10,000, or one for each of `boards`. It caps `precision` and `decide`.
        seed: Decides the fleets and the strategies' randomness.
        placer: How the fleets are hidden.
        boards: The fleets instead: a file, a list of layouts, or an array as `layouts` gives.
        count_from: 0 or 1, where a file of boards numbers its rows and columns.
        turn: Follow each of `boards` with its turns and mirror images.
        exhaustive: Play every layout once.
        luck: Also estimate the mean with the luck taken out, as "adjusted".
        details: Add figures by cell and by shot number.
        precision: Play until the 95% interval is within this many shots either way.
        decide: Play until each pair has a winner, or differs by less than this many shots.
        parameter_list: With {"step": [2, 3]}, "hunt:lattice={step}" is entered once for each.
        keep_going: Score a failed game as every cell of the board, warn, and go on. An exception
            in a policy fails all the games of its batch.
        log: A .csv or .jsonl file, which gets a row for each game.
        output: A file for the document, saved every few seconds.
        resume: Go on with the run in `output`.
        shard: (k, n) plays only part k of n, counting from 1.
        move_timeout: The seconds that an outside bot has for a move.
        start_timeout: The seconds that it has to start and make its first move.
        game_time: The seconds that it has for a whole game.
        sandbox: Confine outside bots to their own files.
        memory: For each outside bot, in bytes or as "512M". It turns the sandbox on.
        observation: What a policy gets: "planes", "ordered" or "last".
        threads: 0 is one for each core. A run with a player in Python has one.
        progress: Show a bar once the run has taken half a second.
        **rules: rules, size, fleet, touch, announce, letters and first_number.

    Raises:
        ValueError: An argument is wrong.
        RuntimeError: A strategy failed, as by firing at a cell twice.
    """
    if isinstance(strategy, Mapping) and len(strategy) != 1:
        raise ValueError("simulate takes one strategy; use compare for several")
    return _experiment(strategy if isinstance(strategy, Mapping) else [strategy], locals())


def compare(
    strategies: Players,
    games: int | None = None,
    *,
    seed: int | Literal["random"] = 0,
    placer: str = "uniform",
    boards: Boards | None = None,
    count_from: int | None = None,
    turn: bool = False,
    exhaustive: bool = False,
    luck: bool = False,
    details: bool = False,
    precision: float | None = None,
    decide: float | None = None,
    parameter_list: Mapping[str, Iterable[object]] | None = None,
    keep_going: bool = False,
    log: Path | None = None,
    output: Path | None = None,
    resume: bool = False,
    shard: tuple[int, int] | None = None,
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
    """Plays several strategies on the same fleets, and returns the result document.

    Args:
        strategies: A list, or a dict by label.

    The other arguments are those of `simulate`.
    """
    _check_list(strategies, "strategies")
    return _experiment(strategies, {**locals(), "is_comparison": True})


def tournament(
    entrants: Entrants,
    games: int = 1000,
    *,
    match: int = 100,
    seed: int | Literal["random"] = 0,
    placer: Player = "uniform",
    log: Path | None = None,
    output: Path | None = None,
    resume: bool = False,
    shard: tuple[int, int] | None = None,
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
    """Plays every pair of entrants, which hide and shoot, and returns the tournament document.

    Args:
        entrants: A list, or a dict by label. Each is a strategy, a name such as "evasive/adaptive",
            or a pair (placer, strategy). A class with a method `place` hides its own fleets. Here
            a policy is given one observation at a time.
        games: For each pair.
        match: The games over which an entrant remembers its opponent.
        placer: For the entrants that have none: a name, or a class with a method `place`.

    The other arguments are those of `simulate`. An illegal shot or fleet only loses a game, with a
    warning. An exception ends the tournament.
    """
    _check_list(entrants, "entrants")
    pairs = len(entrants) * (len(entrants) - 1) // 2
    due = pairs * games if isinstance(games, int) and not shard else None
    return document_of(core.tournament, entrants, locals(), due)


def _check_list(strategies: object, name: str) -> None:
    if not is_list(strategies):
        raise ValueError(f"{name} must be a list of two or more, such as ['hunt', 'density']")


def _experiment(strategies: Players, arguments: Mapping[str, Any]) -> Document:
    is_open = arguments["boards"] is not None or any(
        arguments[name] for name in ["precision", "decide", "exhaustive"]
    )
    due = arguments["games"] or (None if is_open else DEFAULT_GAMES)
    return document_of(core.experiment, strategies, arguments, None if arguments["shard"] else due)
