"""How a call that gives a document reaches the compiled half."""

from __future__ import annotations

import json
import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from battleship_lab_native import core

from ._arguments import progress_bar, read_rules, warn
from ._document import Document
from ._players import Entrants, Roster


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
    roster = Roster(rules, is_match=call is core.tournament)
    if isinstance(strategies, Mapping):
        for label, strategy in strategies.items():
            roster.add(str(label), strategy)
    else:
        for strategy in strategies:
            roster.add("", strategy)
    if callable(options.get("placer")):
        options["placer"] = roster.placer(options["placer"])
    if roster.has_python():
        # One thread calls Python in a fixed order, so code with its own generator repeats itself.
        if options.get("threads") not in (None, 0, 1):
            warn(f"threads={options['threads']!r} is not used: Python's players get one thread")
        options["threads"] = 1
    if isinstance(options.get("seed"), str) and options["seed"] == "random":
        if options.get("resume") or options.get("shard"):
            raise ValueError("to resume or to play a shard, give seed the run's number")
        # JSON readers round larger numbers.
        options["seed"] = secrets.randbits(53)
    with progress_bar(options.get("progress", False), due, unit) as show:
        text, warnings = call(rules, roster, show, options)
    for warning in warnings:
        warn(warning)
    return Document(json.loads(text))


def is_list(strategies: object) -> bool:
    return isinstance(strategies, Sequence | Mapping) and not isinstance(strategies, str)
