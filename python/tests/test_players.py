"""Strategies and placers in Python that keep state."""

import functools
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

import battleship_lab as lab
import numpy as np
import pytest
from helpers import SMALL, sweep, untimed
from hunter import Hunter

BOT = f"exec:{sys.executable} {Path(__file__).with_name('hunter.py')}"


class Sweep(lab.Strategy):
    def start(self, seed):
        self.cells = iter(range(100))

    def shoot(self):
        return next(self.cells)


def test_a_class_plays_as_the_same_code_does_as_a_bot():
    ours, theirs = lab.compare([Hunter, BOT], 200, seed=5)["results"]
    assert ours["name"] == "Hunter" and ours["total_shots"] == theirs["total_shots"] < 70 * 200
    assert ours["histogram"] == theirs["histogram"]


def test_a_class_places_and_learns_as_the_same_code_does_as_a_bot():
    ours, theirs = (
        lab.tournament({"me": me, "foe": "edges/hunt"}, 30, match=10)
        for me in [Hunter, f"own/{BOT}"]
    )
    assert ours["pairs"] == theirs["pairs"] and ours["entrants"][0]["placer"] == "own"


def test_a_class_hears_everything_in_order_and_is_made_for_each_match():
    made = []

    class Listener(Sweep):
        def __init__(self):
            self.heard = ""
            made.append(self)

        def start(self, seed):
            self.cells = iter(range(self.rules["size"][0]))
            self.heard += "["

        def place(self):
            self.heard += "p"
            return [[1, 1]]

        def answer(self, cell, answer):
            self.heard += f" {cell}={answer}"

        def finish(self, their_fleet, their_shots, won):
            self.heard += f" {their_fleet.tolist()} {len(their_shots)} {won}]"

    lab.tournament([Listener, "density"], 4, match=2, size=(2, 1), fleet=[2], announce="length")
    game = "[p 0=hit 1=sunk:2 [[1, 1]]"
    assert [each.heard for each in made] == [f"{game} 1 True]{game} 2 False]"] * 2


def test_a_placer_learns_across_a_match():
    class Dodger:
        """Hides where the opponent has fired least."""

        def __init__(self):
            self.heat = np.zeros(25)

        def start(self, seed):
            self.fleets = lab.layouts(200, seed=seed, **SMALL)

        def place(self):
            return self.fleets[((self.fleets > 0).reshape(200, 25) @ self.heat).argmin()]

        def finish(self, their_fleet, their_shots, won):
            self.heat[their_shots] += 1

    def wins(entrant, **keywords):
        document = lab.tournament(
            {"me": entrant, "foe": ("uniform", Sweep)}, 100, **SMALL, **keywords
        )
        return document["pairs"][0]["a_wins"]

    assert wins((Dodger, "random")) == wins("random", placer=Dodger) > wins("random") + 10


def test_any_factory_will_do():
    expected = untimed(lab.compare({"a": Sweep, "b": "hunt"}, 5, **SMALL))
    for factory in [
        lambda: Sweep(),
        lambda depth=None: Sweep(),
        lambda **_: Sweep(),
        functools.partial(Sweep),
    ]:
        assert untimed(lab.compare({"a": factory, "b": "hunt"}, 5, **SMALL)) == expected
    assert lab.exploit(Sweep, 1000, **SMALL)["results"][0]["hardest"][0]["mean"] == 25
    assert lab.review(Sweep, 5, **SMALL)["shots"] == expected["results"][0]["mean"]
    assert lab.advise("B2=miss", Sweep, **SMALL)["shot"] == "A1"
    assert lab.simulate(lambda batch=(): sweep(batch), 5, **SMALL)["results"][0]["games"] == 5
    with pytest.raises(ValueError, match="may need no argument"):
        lab.simulate(lambda depth: Sweep())
    with pytest.raises(ValueError, match="give the class Sweep"):
        lab.simulate(Sweep())
    with pytest.raises(ValueError, match=r"no method shoot\(\)"):
        lab.simulate(lab.Strategy)


def test_a_policy_that_keeps_state_can_tell_its_games_apart():
    def stateful():
        fired = Counter()

        def policy(observations, games):
            assert observations[:, :2].sum(axis=(1, 2, 3)).tolist() == [fired[n] for n in games]
            fired.update(games.tolist())
            return [fired[game] - 1 for game in games]

        return policy

    mine, plain = lab.compare([stateful(), Sweep], 1200, luck=True, **SMALL)["results"]
    assert mine["total_shots"] == plain["total_shots"]
    assert not lab.exploit(stateful(), 500, **SMALL)["results"][0]["failures"]
    standings = lab.tournament([stateful(), "hunt", "random"], 6, match=2, **SMALL)["standings"]
    assert not any(any(each["failures"].values()) for each in standings)


def test_a_policy_with_memory_needs_only_the_last_answer():
    hits = defaultdict(list)

    def policy(observations, games):
        for game, (_, hit, _) in zip(games, observations, strict=True):
            hits[game].append(hit)
        return [len(hits[game]) - 1 for game in games]

    lab.simulate(policy, 3, observation="last", **SMALL)
    for game, fleet in enumerate(lab.layouts(3, **SMALL)):
        assert hits[game][1:] == np.trim_zeros(fleet.ravel() > 0, "b")[:-1].tolist()


class Broken(Sweep):
    def start(self, seed):
        super().start(seed)
        if random.Random(seed).random() < 0.5:
            raise KeyError("my bug")


@pytest.mark.parametrize("player", [Broken, lambda observations: {}["my bug"]])
def test_an_exception_is_always_shown(player):
    with pytest.raises(KeyError, match="my bug"):
        lab.tournament([player, "hunt"], 20, **SMALL)
    with pytest.warns(UserWarning, match="(?s)raised KeyError: 'my bug'.*test_players.py"):
        result = lab.simulate(player, 20, keep_going=True, **SMALL)["results"][0]
    assert result["failures"]["crash"] > 3


def test_an_illegal_move_in_a_tournament_is_scored_with_a_warning():
    class Cheat(Sweep):
        def place(self):
            return "A1-A3 A2-B2"

    with pytest.warns(UserWarning, match="Cheat failed in game 0.*overlaps"):
        standings = lab.tournament([Cheat, "hunt"], 4, **SMALL)["standings"]
    assert standings[1]["failures"]["illegal_fleet"] == 4


@pytest.mark.parametrize("shot, kind", [(25, "off_board"), ("F1", "off_board"), (-1, "crash")])
def test_a_shot_off_the_board_only_loses_the_game(shot, kind):
    wild = type("Wild", (), {"shoot": lambda self: shot})
    with pytest.warns(UserWarning, match="Wild failed"):
        assert lab.tournament([wild, "hunt"], 2, **SMALL)["standings"][1]["failures"][kind] == 2


def test_what_is_no_move_names_its_method():
    with pytest.raises(ValueError, match=r"Mute.shoot\(\) returned.*not None"):
        lab.simulate(type("Mute", (), {"shoot": lambda self: None}))
    batch = type("Batch", (), {"place": lambda self: lab.layouts(1)})
    with pytest.raises(ValueError, match=r"Batch.place.*uint8 with shape \(1, 10, 10\)"):
        lab.tournament([(batch, "hunt"), "hunt"])


@pytest.mark.filterwarnings("ignore:resuming")
def test_a_run_is_not_resumed_with_another_class_or_form(tmp_path):
    for first, second, form in [
        (lambda: Sweep(), lambda: Broken(), "planes"),
        (sweep, sweep, "ordered"),
    ]:
        output = tmp_path / f"{form}.json"
        lab.simulate({"me": first}, 2, output=output, **SMALL)
        with pytest.raises(ValueError, match="cannot resume"):
            lab.simulate({"me": second}, 2, output=output, resume=True, observation=form, **SMALL)
