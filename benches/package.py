"""Prints the speeds of the installed package that docs/performance.md gives."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import battleship_lab as lab
import gymnasium
import numpy as np

BOARDS = 1024
DRAWS = 20_000


def rate(work: Callable[[], int]) -> float:
    """What `work` counts, in a second of processor time."""
    started = time.process_time()
    return work() / (time.process_time() - started)


def step_one(name: str, **keywords: object) -> int:
    env = gymnasium.make(name, **keywords)  # type: ignore[arg-type]
    steps = 0
    for _ in range(1000):
        env.reset()
        for cell in range(100):
            steps += 1
            if env.step(cell)[2]:
                break
    return steps


def step_many(name: str, **keywords: object) -> int:
    envs = gymnasium.make_vec(name, BOARDS, **keywords)  # type: ignore[arg-type]
    envs.reset(seed=0)
    for step in range(1000):
        envs.step(np.full(BOARDS, step % 100))
    return 1000 * BOARDS


def mid_game(game: int, shots: int) -> str:
    """The position after the first shots of density, or just before its last."""
    actions = lab.dataset("density", 1, seed=game, progress=False)["actions"][:-1]
    played = lab.Game(game)
    for cell in actions[:shots]:
        played.fire(cell)
    return played.position


def draw(position: str) -> int:
    return len(lab.sample(position, DRAWS))


cases: list[tuple[str, dict[str, str]]] = [
    ("Battleship-v0", {}),
    ("Battleship-v1", {}),
    ("Battleship-v1", {"observation": "ordered"}),
    ("Battleship-v1", {"observation": "last"}),
]
for step in [step_one, step_many]:
    if step is step_many:
        cases.append(("Battleship-v1", {"autoreset_mode": "SameStep"}))
    # The cases take turns, so that a slow moment of the machine falls on them all.
    runs = [[rate(partial(step, name, **keywords)) for name, keywords in cases] for _ in range(9)]
    for case, rates in zip(cases, zip(*runs, strict=True), strict=True):
        print(f"{step.__name__} {case}: {statistics.median(rates):,.0f} steps a second")
for shots in [10, 20, 30, 40]:
    draws = [rate(partial(draw, mid_game(game, shots))) for game in range(50)]
    print(f"sample after {shots} shots: {statistics.median(draws):,.0f}, least {min(draws):,.0f}")
