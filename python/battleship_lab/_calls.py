"""How a call that gives a document reaches the compiled half."""

from __future__ import annotations

import json
import os
import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from battleship_lab_native import core

from ._arguments import progress_bar, read_rules, warn
from ._document import Document
from ._players import Entrants, Roster

BOT_KEYWORDS = ["move_timeout", "start_timeout", "game_time", "sandbox", "memory"]


def document_of(
    call: Callable[..., tuple[str, list[str]]],
    strategies: Entrants,
    arguments: Mapping[str, Any],
    due: object = None,
    unit: str = "games",
) -> Document:
    """`arguments` are the user's, by name. `due` is how many units the progress bar expects."""
    options = dict(arguments)
    rules = read_rules(options["rules"])
    roster = Roster(rules, call is core.tournament, options.get("observation"))
    if isinstance(strategies, Mapping):
        for label, strategy in strategies.items():
            roster.add(str(label), strategy)
    else:
        for strategy in strategies:
            roster.add("", strategy)
    if callable(options.get("placer")):
        options["placer"] = roster.placer(options["placer"])[1]
    if roster.has_python():
        _warn_of_python(roster, options)
        # One thread calls Python in a fixed order, so code with its own generator repeats itself.
        options["threads"] = 1
    options["seed"] = _seed(options)
    with progress_bar(options.get("progress", False), due, unit) as show:
        text, warnings = call(rules, roster, show, options)
    for warning in warnings:
        warn(warning)
    return Document(json.loads(text))


def _warn_of_python(roster: Roster, options: Mapping[str, Any]) -> None:
    """Says which of the user's settings mean less for players in Python."""
    if options.get("threads") not in (None, 0, 1):
        warn(f"threads={options['threads']!r} is not used: Python's players get one thread")
    for name in BOT_KEYWORDS:
        if options.get(name) and not roster.has_outside_bot():
            warn(f"{name} is not used: it binds outside bots, and not Python's players")
    output = options.get("output")
    if options.get("resume") and isinstance(output, str | os.PathLike) and os.path.exists(output):
        warn(f"resuming {output}: make sure that its Python players have not changed")


def _seed(options: Mapping[str, Any]) -> object:
    seed = options.get("seed", 0)
    if seed is None:
        warn('seed=None is taken as 0; for a fresh one, give seed="random"')
    if not (isinstance(seed, str) and seed == "random"):
        return seed
    if options.get("resume") or options.get("shard"):
        raise ValueError("to resume or to play a shard, give seed the run's number")
    # JSON readers round larger numbers.
    return secrets.randbits(53)


def is_list(strategies: object) -> bool:
    return isinstance(strategies, Sequence | Mapping) and not isinstance(strategies, str)
