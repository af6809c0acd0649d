"""Strategies and placers in Python: classes, and policies that choose for a batch of games."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from battleship_lab_native import core
from numpy.typing import NDArray

from ._arguments import Layout, as_actions


class Strategy:
    """A player that keeps state. Give a call the class, or any function that makes one.

    It is told what an outside bot is told, and made as often as one would be started: once for a
    run, once for each match of a tournament, and again after a failure. A cell is its index,
    row * width + column.
    """

    rules: dict[str, Any]
    """The keywords "size", "fleet", "touch" and "announce", set before the first `start`."""

    def start(self, seed: int) -> None:
        """A game begins. Draw its random numbers from `seed`, so that a run can be repeated."""

    def shoot(self) -> int | str:
        """The next shot: an unshot cell's index, or its name."""
        raise NotImplementedError(f"{type(self).__name__} needs a method shoot()")

    def answer(self, cell: int, answer: str) -> None:
        """A shot's answer: "miss", "hit" or "sunk", or one that tells more, such as "sunk:3"."""

    def place(self) -> Layout:
        """In a tournament, its fleet for this game: text, or an array as `layouts` gives.

        Without this method, the tournament's placer hides its fleets.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method place()")

    def finish(self, their_fleet: NDArray[np.uint8], their_shots: list[int], won: bool) -> None:
        """A game of a tournament has ended. `their_fleet` is an array as `layouts` gives."""


Player = str | Callable[..., Any]
Entrant = Player | tuple[Player, Player]
Players = Sequence[Player] | Mapping[str, Player]
Entrants = Sequence[Entrant] | Mapping[str, Entrant]


class Roster:
    """The strategies of one call, as the compiled half takes them."""

    def __init__(self, rules: core.Rules, is_match: bool) -> None:
        self._rules = rules
        self._is_match = is_match
        self.strategies: list[tuple[str, str]] = []
        self.policies: list[tuple[str, Callable[..., Any]]] = []
        self.bots: list[tuple[str, Callable[..., Any]]] = []
        self.placers: list[tuple[str, Callable[..., Any]]] = []

    def has_python(self) -> bool:
        return bool(self.policies or self.bots or self.placers)

    def add(self, label: str, entrant: Entrant) -> None:
        if not isinstance(entrant, tuple):
            text = self._strategy(entrant, may_place=self._is_match)
            name = "" if isinstance(entrant, str) else _name(entrant)
        elif self._is_match and len(entrant) == 2:
            text = f"{self.placer(entrant[0])}/{self._strategy(entrant[1], may_place=False)}"
            name = "/".join(map(_name, entrant))
        else:
            raise ValueError("a tuple must be (placer, strategy), and is only for a tournament")
        self.strategies.append((label or name, text))

    def placer(self, placer: Player) -> str:
        """Its name in the catalog."""
        if isinstance(placer, str):
            return placer
        if not self._is_match:
            raise ValueError("a placer in Python plays only in a tournament; give boards instead")
        if not _is_factory(placer):
            raise ValueError(f"a placer must be a name, or a class with place(), not {placer!r}")
        return _listed(self.placers, "placer", _Factory(placer, self._rules, "place"))

    def _strategy(self, strategy: Player, may_place: bool) -> str:
        if isinstance(strategy, str):
            return strategy
        if _is_factory(strategy):
            factory = _Factory(strategy, self._rules, "shoot")
            placer = "own/" if may_place and factory.places else ""
            return placer + _listed(self.bots, "class", factory)
        if _has(strategy, "shoot") and not callable(strategy):
            name = type(strategy).__name__
            raise ValueError(f"give the class {name}, or lambda: {name}(...), and not an object")
        if not callable(strategy):
            raise ValueError(f"a strategy must be a name or a callable, not {strategy!r}")  # noqa: TRY004
        return _listed(self.policies, "policy", _checked(strategy))


def _listed(entries: list[tuple[str, Callable[..., Any]]], kind: str, entry: Any) -> str:
    name = f"{kind}-{len(entries) + 1}"
    entries.append((name, entry))
    return name


def _name(player: Player) -> str:
    if isinstance(player, str):
        return player
    return getattr(player, "__name__", type(player).__name__)


def _has(player: object, method: str) -> bool:
    """The base class's methods for shooting and placing only raise."""
    found = getattr(player, method, None)
    return callable(found) and getattr(found, "__func__", found) is not getattr(Strategy, method)


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter] | None:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return None


def _is_factory(player: Player) -> bool:
    """A policy needs its observations, and a factory needs no argument."""
    if isinstance(player, partial) and isinstance(player.func, type):
        player = player.func
    if isinstance(player, type):
        return issubclass(player, Strategy) or _has(player, "shoot") or _has(player, "place")
    parameters = _parameters(player) if callable(player) else None
    if parameters is None:
        return False
    # `lambda rate=rate: Mine(rate)` is a factory, but `def policy(observations=None)` is not.
    return not parameters or not any(
        parameters[0].default is default for default in (inspect.Parameter.empty, None)
    )


class _Factory:
    """Makes a user's objects. The first is made early, to learn what it can do."""

    def __init__(self, make: Any, rules: core.Rules, method: str) -> None:
        self._make = make
        self._rules = rules
        self._first = make()
        self.places = _has(self._first, "place")
        if not _has(self._first, method):
            made = f"{_name(make)}() gives {self._first!r}, which has no method {method}()"
            raise ValueError(f"{made}; add one. To enter a placer, pair it: (placer, 'density')")

    def __call__(self) -> object:
        player = self._make() if self._first is None else self._first
        self._first = None
        if isinstance(player, Strategy):
            player.rules = self._rules.keywords()
        return player


def _checked(policy: Callable[..., Any]) -> Callable[..., NDArray[np.int64]]:
    # The first parameter gets the observations, whatever it is called.
    takes_games = any(each.name == "games" for each in (_parameters(policy) or [])[1:])

    def call(observations: NDArray[Any], games: NDArray[np.int64]) -> NDArray[np.int64]:
        actions = policy(observations, games=games) if takes_games else policy(observations)
        return as_actions(actions, len(games), "a policy must return")

    return call
