"""Strategies and placers in Python: classes, and policies that choose for a batch of games."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from battleship_lab_native import core
from numpy.typing import NDArray

from ._arguments import Layout, as_actions


class Strategy:
    """A player that keeps state. Give a call the class, or any function that makes one.

    It is told what an outside bot is told, and made as often as one would be started: for a run,
    for each match of a tournament, and again after a failure. A cell is its index,
    row * width + column.
    """

    rules: dict[str, Any]
    """The keywords for its rules, such as "size" and "fleet", set before the first `start`."""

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

    def __init__(self, rules: core.Rules, is_match: bool, observation: object) -> None:
        self._rules = rules
        self._is_match = is_match
        self._observation = observation
        self.strategies: list[tuple[str, str]] = []
        self.policies: list[tuple[str, Callable[..., Any]]] = []
        self.bots: list[tuple[str, Callable[..., Any]]] = []
        self.placers: list[tuple[str, Callable[..., Any]]] = []

    def has_python(self) -> bool:
        return bool(self.policies or self.bots or self.placers)

    def has_outside_bot(self) -> bool:
        return any(re.search("(exec|hackerrank|entry):", text) for _, text in self.strategies)

    def add(self, label: str, entrant: Entrant) -> None:
        if not isinstance(entrant, tuple):
            name, text = self._strategy(entrant, may_place=self._is_match)
            # The library names a strategy that is only text.
            name = "" if isinstance(entrant, str) else name
        elif self._is_match and len(entrant) == 2:
            placer_name, placer_text = self.placer(entrant[0])
            name, text = self._strategy(entrant[1], may_place=False)
            if re.match("[^:]*[/=]", text):
                raise ValueError(f"the second of a pair is a strategy alone, not {text!r}")
            name = f"{placer_name}/{name}"
            text = f"{placer_text}/{text}"
        else:
            raise ValueError("a tuple must be (placer, strategy), and is only for a tournament")
        self.strategies.append((label or name, text))

    def placer(self, placer: Player) -> tuple[str, str]:
        """Its name in results, and its name in the catalog."""
        if isinstance(placer, str):
            return placer, placer
        if not self._is_match:
            raise ValueError("a placer in Python plays only in a tournament; give boards instead")
        factory = _factory_of(placer, self._rules)
        if not (factory and factory.places):
            raise ValueError(
                f"a placer must be a name, or a class with place(), not {_name(placer)}; "
                "in a pair, the placer comes first"
            )
        return factory.name, _listed(self.placers, "placer", factory, factory.name)

    def _strategy(self, strategy: Player, may_place: bool) -> tuple[str, str]:
        """Its name in results, and its text for the catalog."""
        if isinstance(strategy, str):
            return strategy, strategy
        if factory := _factory_of(strategy, self._rules):
            if not factory.shoots:
                raise ValueError(
                    f"{factory.name} has no method shoot(); add one, or in a tournament pair a "
                    "placer with a strategy: (placer, 'density')"
                )
            placer = "own/" if may_place and factory.places else ""
            return factory.name, placer + _listed(self.bots, "class", factory, factory.name)
        name = _name(strategy)
        if _has(strategy, "shoot") and not callable(strategy):
            raise ValueError(f"give the class {name}, or lambda: {name}(...), and not an object")
        if not callable(strategy):
            raise ValueError(f"a strategy must be a name or a callable, not {strategy!r}")  # noqa: TRY004
        form = "" if self._observation in (None, "planes") else str(self._observation)
        return name, _listed(self.policies, "policy", _checked(strategy), form)


def _listed(entries: list[tuple[str, Any]], kind: str, entry: object, detail: str) -> str:
    """Results record the name that this gives, so `detail` keeps unlike runs apart."""
    name = "-".join([kind, str(len(entries) + 1), *re.findall(r"\w+", detail)])
    entries.append((name, entry))
    return name


def _name(player: object) -> str:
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


class _Factory:
    """Makes a user's objects. The first is made early, to learn what it can do."""

    def __init__(self, make: Callable[[], object], rules: core.Rules) -> None:
        self._make = make
        self._rules = rules
        self._first: object = make()
        self.name = type(self._first).__name__
        self.shoots = _has(self._first, "shoot")
        self.places = _has(self._first, "place")

    def __call__(self) -> object:
        player = self._make() if self._first is None else self._first
        self._first = None
        if isinstance(player, Strategy):
            player.rules = self._rules.keywords()
        return player


def _factory_of(player: Callable[..., Any], rules: core.Rules) -> _Factory | None:
    """A policy takes its observations as an argument, and a factory needs none."""
    maker = player.func if isinstance(player, partial) else player
    if isinstance(maker, type):
        return _Factory(player, rules)
    parameters = _parameters(player)
    if parameters is None:
        return None
    if not parameters or parameters[0].kind >= inspect.Parameter.KEYWORD_ONLY:
        return _Factory(player, rules)
    if parameters[0].default is inspect.Parameter.empty:
        return None
    # Only a call tells `lambda rate=rate: Mine(rate)` from `def policy(observations=None)`.
    try:
        factory = _Factory(player, rules)
    except Exception:  # noqa: BLE001
        return None
    return factory if factory.shoots or factory.places else None


def _checked(policy: Callable[..., Any]) -> Callable[..., NDArray[np.int64]]:
    # A PyTorch module hands its arguments on to `forward`.
    parameters = _parameters(getattr(policy, "forward", policy)) or []
    # The first gets the observations, whatever it is called.
    takes_games = any(each.name == "games" for each in parameters[1:])

    def call(observations: NDArray[Any], games: NDArray[np.int64]) -> NDArray[np.int64]:
        actions = policy(observations, games=games) if takes_games else policy(observations)
        if _has(actions, "shoot"):
            name = type(actions).__name__
            raise ValueError(f"what makes a {name} may need no argument; use lambda: {name}(...)")
        return as_actions(actions, len(games), "a policy must return")

    return call
