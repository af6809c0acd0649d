"""Game, sample, and the order of shots."""

import copy
import pickle
from collections import Counter

import battleship_lab as lab
import numpy as np
import pytest
from helpers import FLAGS, SMALL, command

LEVELS = ["none", "sunk", "length", "cells", "hit-length"]


def played(cells, **keywords):
    game = lab.Game(**keywords)
    for cell in cells:
        game.fire(cell)
    return game


@pytest.mark.parametrize("level", LEVELS)
def test_a_game_is_the_command_lines(level):
    moves = command(f"replay -s hunt --seed 4 --game 7 --announce {level} -f json")["moves"]
    game = lab.Game(4, 7, announce=level)
    for shots, move in enumerate(moves):
        assert (game.shots, game.done, len(game.unshot)) == (shots, False, 100 - shots)
        cell, answer = move.split("=")
        assert game.fire(cell) == answer
    assert game.done and game.position == " ".join(moves)
    assert (game.grid == lab.layouts(8, seed=4)[7]).all()
    with pytest.raises(ValueError, match="already sunk"):
        game.fire(0)


@pytest.mark.parametrize(
    "twin", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_of_a_game_is_independent(twin):
    game = played([3, "B2"], seed=1, observation="ordered", announce="cells", **SMALL)
    other = twin(game)
    assert (other.observation == game.observation).all() and other.rules == game.rules
    answer = other.fire(np.int64(9))
    assert (game.shots, other.shots) == (2, 3) and game.fire(9) == answer


def test_a_game_takes_only_a_layout_that_fits():
    game = played(range(12), **SMALL)
    for grid in lab.sample(game.position, 20, **game.rules):
        other = game.with_layout(grid)
        assert other.position == game.position and (other.grid == grid).all()
    hit = played(["A1"], layout="A1-A3 B1-B2", **SMALL)
    for call, words in [
        (lambda: hit.with_layout("C1-C3 B1-B2"), "does not give A1=hit"),
        (lambda: hit.fire("A1"), "already shot"),
        (lambda: hit.fire(25), "from 0 to 24"),
        (lambda: hit.fire((1, 1)), "index, or a name"),
        (lambda: lab.Game(layout="A1-A3"), "breaks the rules"),
        (lambda: lab.Game(1, layout="A1-A3"), "drop them"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()


@pytest.mark.parametrize("level", LEVELS)
def test_samples_are_uniform_over_the_layouts_that_fit(level):
    rules = {"size": 4, "fleet": [3, 2, 2], "announce": level}
    cells = ["B2", "B3", "D1", "B1"]
    position = played(cells, layout="A1-A3 B1-B2 B3-C3", **rules).position
    every = lab.layouts(exhaustive=True, **rules)
    fitting = [grid for grid in every if played(cells, layout=grid, **rules).position == position]
    counts = Counter(grid.tobytes() for grid in lab.sample(position, 200 * len(fitting), **rules))
    assert counts.keys() == {grid.tobytes() for grid in fitting} and len(fitting) > 10
    statistic = sum((count - 200) ** 2 / 200 for count in counts.values())
    freedom = len(fitting) - 1
    assert abs(statistic - freedom) < 3.5 * (2 * freedom) ** 0.5


@pytest.mark.parametrize("rules", [{}, {"rules": "russian"}])
def test_samples_of_a_full_game_match_its_odds(rules):
    position = played(range(11, 90, 4), **rules).position
    covered = (lab.sample(position, 20_000, **rules) > 0).mean(axis=0)
    np.testing.assert_allclose(covered, lab.odds(position, **rules).probabilities, atol=0.015)


def test_samples_are_the_command_lines_and_tell_nothing_of_the_seeds_games(tmp_path):
    (tmp_path / "position").write_text("B2=hit C2=miss")
    line = f"layouts --position {tmp_path / 'position'} -n 9 --seed 2 {FLAGS} -f json"
    grids = lab.sample("B2=hit C2=miss", 9, 2, **SMALL)
    assert [lab.Game(layout=grid, **SMALL).layout for grid in grids] == command(line)["layouts"]
    assert grids.dtype == np.uint8 and grids.shape == (9, 5, 5)
    assert ((lab.sample("", 100) == 1) == (lab.layouts(100) == 1)).all(axis=(1, 2)).sum() < 10


def test_only_the_ordered_form_tells_these_positions_apart():
    orders = [["B2", "B3", "B4", "B1"], ["B1", "B2", "B3", "B4"]]
    layout = "J1-J5 H1-H4 B2-B4 B1-D1 F1-F2"
    one, other = (played(cells, layout=layout, observation="ordered") for cells in orders)
    chances = [lab.odds(game.position).probabilities[2, 0] for game in [one, other]]
    assert np.round(chances, 3).tolist() == [0.909, 0.155]
    assert (one.observation[:3] == other.observation[:3]).all()
    assert one.observation[3, 1, :5].tolist() == [4, 1, 2, 3, 0]
    assert other.observation[3, 1, :5].tolist() == [1, 2, 3, 4, 0]


def test_an_ordered_dataset_determines_its_labels():
    data = lab.dataset("random", 500, observation="ordered", size=(3, 2), fleet=[2, 2])
    for planes, is_determined in [(4, True), (3, False)]:
        inputs = [row[:planes].tobytes() for row in data["observations"]]
        rows = set(zip(inputs, (row.tobytes() for row in data["probabilities"]), strict=True))
        assert (len(rows) == len(set(inputs))) == is_determined


def test_shots_are_numbered_past_255():
    game = played(range(300), layout="Z1-Z2", size=26, fleet=[2], observation="ordered")
    assert game.observation[3].ravel()[:301].tolist() == [*range(1, 301), 0]
