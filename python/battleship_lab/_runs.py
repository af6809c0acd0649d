"""simulate, compare, tournament and exploit."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from battleship_lab_native import core
from numpy.typing import ArrayLike, NDArray

from ._arguments import Document, Rules, as_actions, progress_bar

if TYPE_CHECKING:
    from typing_extensions import Unpack

Policy = Callable[[NDArray[np.uint8]], ArrayLike]
Strategy = str | Policy
Strategies = Sequence[Strategy] | Mapping[str, Strategy]

DEFAULT_GAMES = 10_000


def simulate(
    strategy: Strategy,
    games: int | None = None,
    *,
    seed: int = 0,
    placer: str = "uniform",
    luck: bool = False,
    details: bool = False,
    precision: float | None = None,
    threads: int = 0,
    progress: bool = True,
    **rules: Unpack[Rules],
) -> Document:
    """Plays seeded games with one strategy, and returns the command line's result document.

    Args:
        strategy: A name as on the command line, such as "hunt:lattice=2", or a policy. A policy
            takes observations of shape (games, 3, height, width), and returns the index of an
            unshot cell for each.
        games: 10,000 unless `precision` is given, which this then caps.
        seed: Decides the fleets and the built-in strategies' randomness.
        placer: How the fleets are hidden.
        luck: Also estimate the mean with the luck taken out, as "adjusted".
        details: Add figures by cell and by shot number.
        precision: Play until the 95% interval is within this many shots either way.
        threads: 0 is one for each core. With a policy there is always one.
        progress: Show a bar once the run has taken half a second.
        **rules: rules, size, fleet, touch and announce.

    Raises:
        ValueError: An argument is wrong.
        RuntimeError: A strategy failed, as by firing at a cell twice.
    """
    total = games or (None if precision else DEFAULT_GAMES)
    options = {
        "games": games,
        "seed": seed,
        "placer": placer,
        "luck": luck,
        "details": details,
        "precision": precision,
    }
    return _run(core.experiment, [strategy], rules, threads, progress, total, options)


def compare(
    strategies: Strategies,
    games: int | None = None,
    *,
    seed: int = 0,
    placer: str = "uniform",
    luck: bool = False,
    details: bool = False,
    precision: float | None = None,
    decide: float | None = None,
    threads: int = 0,
    progress: bool = True,
    **rules: Unpack[Rules],
) -> Document:
    """Plays several strategies on the same fleets, and returns the result document.

    Args:
        strategies: A list of names and policies, or a dict of them by label.
        decide: Play until each pair has a winner, or differs by less than this many shots.

    The other arguments are those of `simulate`.
    """
    _check_several(strategies, "strategies")
    total = games or (None if precision or decide else DEFAULT_GAMES)
    options = {
        "games": games,
        "seed": seed,
        "placer": placer,
        "luck": luck,
        "details": details,
        "precision": precision,
        "decide": decide,
    }
    return _run(core.experiment, strategies, rules, threads, progress, total, options)


def tournament(
    entrants: Strategies,
    games: int = 1000,
    *,
    match: int = 100,
    seed: int = 0,
    placer: str = "uniform",
    threads: int = 0,
    progress: bool = True,
    **rules: Unpack[Rules],
) -> Document:
    """Plays every pair of entrants, which hide and shoot, and returns the tournament document.

    Args:
        entrants: A list or a dict, of names such as "evasive/adaptive" and of policies. Here a
            policy is given one observation at a time.
        games: For each pair.
        match: The games over which an entrant remembers its opponent.
        placer: For the entrants that name none.

    The other arguments are those of `simulate`.
    """
    _check_several(entrants, "entrants")
    pairs = len(entrants) * (len(entrants) - 1) // 2
    total = pairs * games if isinstance(games, int) else None
    options = {"games": games, "match": match, "seed": seed, "placer": placer}
    return _run(core.tournament, entrants, rules, threads, progress, total, options)


def exploit(
    strategies: Strategy | Strategies,
    games: int = 400_000,
    *,
    top: int = 5,
    turn: bool = False,
    seed: int = 0,
    threads: int = 0,
    progress: bool = True,
    **rules: Unpack[Rules],
) -> Document:
    """Searches for the fleets that cost each strategy most, and returns the exploit document.

    Args:
        strategies: A name or a policy, a list of them, or a dict of them by label.
        games: The most for each strategy, the final ones included.
        top: The fleets to report for each.
        turn: Take a fleet's cost to be its mean over the board's turns and mirror images.

    The other arguments are those of `simulate`. An illegal shot is no error here: the document
    lists it under "failures".
    """
    if isinstance(strategies, str) or not isinstance(strategies, Sequence | Mapping):
        strategies = [strategies]
    total = len(strategies) * games if isinstance(games, int) else None
    options = {"games": games, "top": top, "turn": turn, "seed": seed}
    return _run(core.exploit, strategies, rules, threads, progress, total, options)


def _check_several(strategies: object, name: str) -> None:
    is_list = isinstance(strategies, Sequence | Mapping) and not isinstance(strategies, str)
    if not is_list or len(strategies) < 2:  # type: ignore[arg-type]
        raise ValueError(f"{name} must be a list of two or more, such as ['hunt', 'density']")


def _run(
    run: Callable[..., str],
    strategies: Strategies,
    rules: Rules,
    threads: int,
    progress: bool,
    total: object,
    options: Mapping[str, object],
) -> Document:
    labelled = (
        strategies.items()
        if isinstance(strategies, Mapping)
        else [("", each) for each in strategies]
    )
    texts: list[str] = []
    policies: list[tuple[str, Policy]] = []
    for label, strategy in labelled:
        if callable(strategy):
            label = label or getattr(strategy, "__name__", type(strategy).__name__)
            text = f"policy-{len(policies) + 1}"
            policies.append((text, _checked(strategy)))
        elif isinstance(strategy, str):
            text = strategy
        else:
            raise ValueError(f"a strategy must be a name or a callable, not {strategy!r}")  # noqa: TRY004
        if re.search("[:=]", str(label)):
            raise ValueError(f"the label {label!r} may not contain ':' or '='")
        texts.append(f"{label}={text}" if label != "" else text)
    # One thread calls a policy in a fixed order, so one with its own generator repeats itself.
    threads = 1 if policies else threads
    with progress_bar(progress, total) as show:
        document: Document = json.loads(
            run(core.Rules(**rules), texts, policies, show, threads=threads, **options)
        )
    return document


def _checked(policy: Policy) -> Policy:
    return lambda batch: as_actions(policy(batch), len(batch), "a policy must return")
