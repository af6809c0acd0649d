"""simulate, compare, tournament, exploit, odds and dataset, from the installed package."""

import doctest
import signal
import subprocess
import sys
import threading
import traceback

import battleship_lab as lab
import numpy as np
import pytest
from helpers import FLAGS, SMALL, command, sweep, untimed


@pytest.mark.parametrize(
    "call, line",
    [
        (
            lambda: lab.simulate("hunt", 300, seed=7, placer="edges", **SMALL),
            "simulate -s hunt -n 300 --seed 7 --placer edges",
        ),
        (
            lambda: lab.compare({"a": "hunt", "b": "density"}, luck=True, decide=0.2, **SMALL),
            "compare a=hunt b=density --luck --decide 0.2",
        ),
        (
            lambda: lab.compare(["hunt:lattice={n}"], 50, parameter_list={"n": [1, 2]}, **SMALL),
            "compare hunt:lattice={n} -n 50 -L n 1,2",
        ),
        (lambda: lab.simulate("hunt", exhaustive=True, **SMALL), "simulate -s hunt --exhaustive"),
        (lambda: lab.simulate("hunt", shard=(2, 3), **SMALL), "simulate -s hunt --shard 2/3"),
        (lambda: lab.solve("worst", effort=1000, **SMALL), "solve --objective worst --effort 1000"),
        (lambda: lab.review("hunt", 9, seed=3, **SMALL), "review -s hunt -n 9 --seed 3"),
        (lambda: lab.advise("B2=hit", **SMALL), "advise B2=hit"),
        (
            lambda: lab.advise("B2=hit", "hunt", odds=False, seed=4, **SMALL),
            "advise B2=hit -s hunt --no-odds --seed 4",
        ),
        (
            lambda: lab.tournament(["hunt", "edges/parity"], 40, match=10, **SMALL),
            "tournament hunt edges/parity -n 40 --match 10",
        ),
    ],
)
def test_documents_are_the_command_lines(call, line):
    assert untimed(call()) == untimed(command(f"{line} {FLAGS} -f json"))


def test_a_policy_plays_the_same_fleets_in_batches():
    sizes = []

    def counted(observations):
        sizes.append(len(observations))
        return sweep(observations)

    document = lab.compare([counted, "density"], 600, luck=True, **SMALL)
    own, density = document["results"]
    layouts = command(f"layouts -n 600 {FLAGS} -f json")["layouts"]
    ends = [[ship.split("-")[1] for ship in layout.split()] for layout in layouts]
    last = [max(5 * (ord(end[0]) - 65) + int(end[1:]) for end in each) for each in ends]
    assert own["name"] == "counted" and own["total_shots"] == sum(last)
    assert own["adjusted"]["stddev"] < own["stddev"] and max(sizes) == 512
    assert density == lab.simulate("density", 600, luck=True, **SMALL)["results"][0]
    duels = lab.tournament([sweep, "hunt"], 4, **SMALL)
    assert duels["pairs"][0]["a"] == "sweep"
    assert not any(any(each["failures"].values()) for each in duels["standings"])


def test_a_policys_exception_keeps_its_traceback():
    def broken(observations):
        raise KeyError("my bug")

    with pytest.raises(KeyError, match="my bug") as caught:
        lab.simulate(broken, 5)
    assert "in broken" in "".join(traceback.format_tb(caught.tb))
    with pytest.raises(RuntimeError, match="game 0.*A1 was already shot"):
        lab.simulate(lambda batch: np.zeros(len(batch), int), 5)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: lab.simulate("densty"), "did you mean 'density'"),
        (lambda: lab.simulate(3), "a name or a callable"),
        (lambda: lab.simulate("hunt", games=-1), "games must be a whole number"),
        (lambda: lab.simulate("hunt", games=0), "1 to 1,000,000,000,000 games"),
        (lambda: lab.simulate("hunt", precision=0), "positive number"),
        (lambda: lab.simulate("hunt", size=3), "cannot fit"),
        (lambda: lab.simulate("hunt", fleet="3,2"), "list of lengths"),
        (lambda: lab.simulate("hunt", rules="rusian"), "the choices are classic"),
        (lambda: lab.simulate("hunt", tuch=False), "no keyword 'tuch'"),
        (lambda: lab.simulate("hunt", placer="human", luck=True), "uniform, edges and spread"),
        (lambda: lab.simulate("optimal"), "beyond the limit"),
        (lambda: lab.simulate(lambda batch: 0), "a policy must return 512 whole numbers"),
        (lambda: lab.simulate(lambda batch: [100] * len(batch)), "from 0 to 99"),
        (lambda: lab.compare("hunt"), "two or more"),
        (lambda: lab.compare(["hunt"]), "two or more"),
        (lambda: lab.tournament(["hunt"]), "two or more"),
        (lambda: lab.simulate("hunt", 5, exhaustive=True), "games and exhaustive do not go"),
        (lambda: lab.simulate("hunt", precision=1, shard=(1, 2)), "precision and shard"),
        (lambda: lab.simulate("hunt", shard=(0, 2)), "K from 1 to N"),
        (lambda: lab.simulate("hunt", resume=True), "name it with output"),
        (lambda: lab.simulate("hunt", move_timeout=0), "above 0"),
        (lambda: lab.simulate("hunt", game_time=1e18), "at most a day"),
        (lambda: lab.simulate("hunt", memory="5"), "16M to 1024G"),
        (lambda: lab.simulate("hunt", turn=True), "give boards too"),
        (lambda: lab.simulate("hunt", boards=[]), "is empty"),
        (lambda: lab.simulate("hunt", boards=["A1-A3"], placer="edges"), "give one"),
        (lambda: lab.simulate("hunt", boards=["A1-A3 B1-B2"]), r"or use fleet=\[3,2\]$"),
        (lambda: lab.simulate("hunt", boards=np.ones((1, 10, 10), int)), "no straight ship"),
        (lambda: lab.simulate("hunt", boards=lab.layouts(2, size=8)), r"shape \(10, 10\)"),
        (lambda: lab.simulate("hunt", observation="last shot"), "'ordered' or 'last'"),
        (lambda: lab.solve("best"), "the choices are mean"),
        (lambda: lab.review(), "a strategy or a log"),
        (lambda: lab.review(log="games.csv", seed=5), "its own games"),
        (lambda: lab.advise("A1=sunk"), "no layout fits"),
        (lambda: lab.sample("A1=miss B2=sunk", 1), r"shot 2 \(B2=sunk\)"),
        (lambda: lab.sample("", 10**9), "from 0 to 40000000"),
        (lambda: lab.odds("E5=hit E6=sunk:2"), "The rules are the classic ones"),
        (lambda: lab.simulate(lambda batch: (sweep(batch), None)), "take its first"),
        (lambda: lab.tournament([("edges", "edges/hunt"), "hunt"]), "a strategy alone"),
        (lambda: lab.Game(layout=np.zeros((10, 10), int)), "all zeros"),
        (lambda: lab.BattleshipEnvV1(max_steps=0), "max_steps must be"),
        (lambda: lab.layouts(), "n must be"),
        (lambda: lab.odds("E5=hti"), "not an answer"),
        (lambda: lab.odds("A1=sunk"), "no layout fits"),
        (lambda: lab.dataset("density", games=10**9), "1 to 100000"),
        (lambda: lab.to_pandas({}), "must be a result"),
        (lambda: lab.plot(lab.simulate("hunt", 5), kind="pie"), "must be one of"),
    ],
)
def test_bad_arguments_are_worded_for_python(call, words):
    with pytest.raises(ValueError, match=words) as caught:
        call()
    assert "--" not in str(caught.value)


@pytest.mark.parametrize(
    "call", [lambda: lab.simulate("hunt", 10**12), lambda: lab.dataset("random", 10**5)]
)
def test_a_long_call_lets_other_threads_run_and_stops_on_ctrl_c(call, capsys):
    threading.Timer(1.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert " games/s" in capsys.readouterr().err


def test_odds_are_those_of_advise():
    odds = lab.odds("A2=miss B3=hit", size=(5, 4), fleet=[3, 2])
    advice = command("advise -s density --size 5x4 --fleet 3,2 -f json A2=miss B3=hit")
    assert odds.layouts == advice["layouts"]
    assert odds.probabilities.tolist() == advice["probabilities"]


def test_a_dataset_has_the_odds_before_each_shot():
    data = lab.dataset("density", games=30, seed=2, **SMALL)
    assert (
        len(data["actions"])
        == lab.simulate("density", 30, seed=2, **SMALL)["results"][0]["total_shots"]
    )
    moves = command(f"replay -s density --seed 2 --game 29 {FLAGS} -f json")["moves"]
    cells = [5 * (ord(move[0]) - 65) + int(move[1]) - 1 for move in moves]
    assert data["actions"][data["games"] == 29].tolist() == cells
    for shots, row in enumerate(np.flatnonzero(data["games"] == 29)):
        assert data["observations"][row, :2].sum() == shots
        exact = lab.odds(" ".join(moves[:shots]), **SMALL).probabilities
        np.testing.assert_allclose(data["probabilities"][row], exact, rtol=1e-6)


def test_results_go_into_pandas_and_plots(tmp_path):
    document = lab.compare({"$a_$": "hunt", "NA": "density"}, 50, **SMALL)
    assert lab.to_pandas(document)["name"].tolist() == ["$a_$", "NA"]
    assert len(lab.to_pandas(document, "comparisons")) == 1
    lab.plot(document, kind="means").savefig(tmp_path / "means.svg")
    assert "$a_$" in (tmp_path / "means.svg").read_text()
    assert (
        lab.plot(lab.tournament(["hunt", "random"], 4, **SMALL))._repr_png_().startswith(b"\x89PNG")
    )


def test_the_command_gives_its_exit_code_and_loads_no_numpy():
    done = subprocess.run(["battleship", "simulate"], capture_output=True, check=False)
    assert done.returncode == 2
    check = "import battleship_lab_native, sys; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_the_packages_docstring():
    assert doctest.testmod(lab) == doctest.testmod(lab._game) == (0, 2)


def test_heat_maps_side_by_side_have_one_scale():
    result = lab.compare(["random", "density"], 200, details=True, **SMALL)
    images = [image for axes in lab.plot(result, kind="heat").axes for image in axes.images]
    for column in [images[0::2], images[1::2]]:
        ends = [
            end for image in column for end in (image.get_array().min(), image.get_array().max())
        ]
        assert [image.get_clim() for image in column] == [(min(ends), max(ends))] * 2


def test_exploit_gives_the_command_lines_document():
    document = lab.exploit("hunt", 2000, top=2, turn=True, seed=7, **SMALL)
    line = f"exploit hunt -n 2000 --top 2 --turn --seed 7 {FLAGS} -f json"
    assert untimed(document) == untimed(command(line))
    assert lab.plot(document).axes[0].get_ylabel().endswith("hardest fleet found")
    with pytest.raises(ValueError, match="at least 192 games"):
        lab.exploit(["hunt"], 10)


def test_exploit_finds_a_policys_hardest_fleet_and_its_illegal_shot():
    def careless(observations):
        """Fires at A1 again if the first two cells were hits."""
        return np.where(observations[:, 1, 0, :2].all(axis=1), 0, sweep(observations))

    sound, broken = lab.exploit([sweep, careless], 1000, **SMALL)["results"]
    assert sound["hardest"][0]["mean"] == 25 and not sound["failures"]
    assert {failure["kind"] for failure in broken["failures"]} == {"repeated"}
    assert all("A1-" in failure["layout"] for failure in broken["failures"])
