#!/usr/bin/env python3
"""Play every built-in strategy under varied settings, and compare it with each release.

This remakes regressions.md, and exits with 1 if a strategy has become measurably worse.
"""

from __future__ import annotations

import argparse
import csv
import json
import math
import shutil
import signal
import subprocess
import sys
from dataclasses import astuple, dataclass, fields
from pathlib import Path

HERE = Path(__file__).resolve().parent
DATA = HERE / "data" / "regressions"
COMMITS = {1: "5341640", 2: "7e15b4f"}
# No strategy was tuned on this seed.
SEED = 20261229
# A figure is measurably worse if it is this many standard errors above another.
STANDARD_ERRORS = 3

FAST = ["random", "hunt", "parity", "density"]
SLOW = ["exact", "lookahead", "adaptive", "guarded", "optimal"]
FAST_GAMES = 50_000
SLOW_GAMES = 3_000
# With --quick, each strategy plays this share of its games.
QUICK_SHARE = 0.1

TEN_SHIPS = "--fleet 4,3,3,2,2,2,1,1,1,1"


@dataclass(frozen=True)
class Setting:
    flags: str
    # Exact counts take up to a second a game under some rules. There `exact` plays fewer games.
    exact_games: int = SLOW_GAMES
    is_solvable: bool = False
    is_quick: bool = False

    def games(self, strategy: str) -> int:
        if strategy == "exact":
            return self.exact_games
        if strategy == "optimal" and not self.is_solvable:
            return 0
        return FAST_GAMES if strategy in FAST else SLOW_GAMES


SETTINGS = [
    Setting("--rules classic", is_quick=True),
    Setting("--announce length"),
    Setting("--announce cells"),
    Setting("--announce hit-length", is_quick=True),
    Setting("--announce none", exact_games=1_000),
    Setting("--no-touch", exact_games=1_000),
    Setting("--no-touch --announce none", exact_games=1_000, is_quick=True),
    Setting("--size 8"),
    Setting("--size 8 --announce none", exact_games=1_000),
    Setting("--size 7 --no-touch", is_quick=True),
    Setting("--size 6 --fleet 4,3,2"),
    Setting("--size 5 --fleet 3,2,2 --announce none"),
    Setting("--size 4 --fleet 3,2 --announce length", is_solvable=True),
    Setting("--size 12", exact_games=1_000),
    Setting("--size 13x7 --fleet 6,3,2,1"),
    Setting("--size 14 --fleet 2", is_quick=True),
    Setting("--size 15 --fleet 6,4,3"),
    Setting("--fleet 5", is_quick=True),
    Setting("--fleet 3,3,3"),
    Setting(TEN_SHIPS, exact_games=0),
    Setting(f"{TEN_SHIPS} --announce none", exact_games=0),
    Setting("--rules hackerrank"),
    Setting("--rules hackerrank-2p", exact_games=1_000),
    Setting("--rules russian", exact_games=100),
    Setting("--rules gamepigeon-9", exact_games=500),
    Setting("--rules gamepigeon-8", exact_games=1_000, is_quick=True),
    Setting("--placer sequential"),
    Setting("--placer edges", is_quick=True),
    Setting("--placer spread"),
    Setting("--placer clustered"),
    Setting("--placer human"),
    Setting("--announce none --placer clustered", exact_games=1_000, is_quick=True),
    Setting("--announce none --placer spread", exact_games=1_000),
]

# The losses that are accepted, by flags and strategy, each with its reason.
HEDGE = "It allows for ships that touch, which `spread` never has, and gains more on `clustered`."
EXCEPTIONS = {
    ("--fleet 3,3,3", "lookahead"): (
        "Its network is not trained on this fleet. It is still ahead of `exact`."
    ),
    ("--announce none --placer clustered", "parity"): (
        "Release 1 took no ship for sunk. That suits clusters, but needs 66.5 shots on `spread`."
    ),
    ("--announce none --placer spread", "parity"): HEDGE,
    ("--announce none --placer spread", "density"): HEDGE,
    ("--announce none --placer spread", "lookahead"): HEDGE,
}


@dataclass(frozen=True)
class Figure:
    flags: str
    strategy: str
    games: int
    mean: float
    stderr: float

    def is_worse_than(self, other: Figure) -> bool:
        return self.mean - other.mean > STANDARD_ERRORS * math.hypot(self.stderr, other.stderr)


# The figures of one build, by flags and strategy.
Figures = dict[tuple[str, str], Figure]


def play(
    program: str, flags: str, strategy: str, games: int, seconds: float | None
) -> Figure | None:
    """Returns None if the program lacks the strategy or a flag, or refuses the rules."""
    command = [program, "simulate", "--strategy", strategy, "--games", str(games)]
    command += ["--seed", str(SEED), *flags.split()]
    # Some placers refuse --luck, and release 1 does not have it.
    for luck in (["--luck"], []):
        with subprocess.Popen(
            command + luck, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as run:
            try:
                output, _ = run.communicate(timeout=seconds)
            except subprocess.TimeoutExpired:
                # An interrupted run prints the result of the games so far.
                run.send_signal(signal.SIGINT)
                output, _ = run.communicate()
        if output and (run.returncode == 0 or seconds):
            result = json.loads(output)["results"][0]
            if result["games"] < 2:
                return None
            best = result.get("adjusted", result)
            mean = round(best["mean"], 4)
            return Figure(flags, strategy, result["games"], mean, round(best["stderr"], 4))
    return None


def settings(is_quick: bool) -> list[Setting]:
    return [setting for setting in SETTINGS if setting.is_quick or not is_quick]


def measure(program: str, is_quick: bool, seconds: float | None) -> Figures:
    figures = {}
    for setting in settings(is_quick):
        print(setting.flags, file=sys.stderr)
        for strategy in FAST + SLOW:
            games = round(setting.games(strategy) * (QUICK_SHARE if is_quick else 1))
            figure = play(program, setting.flags, strategy, games, seconds) if games else None
            if figure:
                figures[setting.flags, strategy] = figure
    return figures


def save(figures: Figures, path: Path) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(field.name for field in fields(Figure))
        writer.writerows(astuple(figure) for figure in figures.values())


def load(path: Path) -> Figures:
    figures = {}
    with path.open(newline="") as file:
        for flags, strategy, games, mean, stderr in list(csv.reader(file))[1:]:
            figure = Figure(flags, strategy, int(games), float(mean), float(stderr))
            figures[flags, strategy] = figure
    return figures


@dataclass(frozen=True)
class Loss:
    """A figure that is measurably worse than its rival's."""

    figure: Figure
    rival_name: str
    rival: Figure

    def reason(self) -> str | None:
        return EXCEPTIONS.get((self.figure.flags, self.figure.strategy))

    def __str__(self) -> str:
        figure = self.figure
        return (
            f"`{figure.strategy}` with `{figure.flags}` needs {figure.mean:.2f} shots, "
            f"and {self.rival_name} {self.rival.mean:.2f}"
        )


def find_losses(figures: Figures, releases: dict[int, Figures]) -> list[Loss]:
    losses = []
    for (flags, strategy), figure in figures.items():
        rivals = {f"release {n}": release.get((flags, strategy)) for n, release in releases.items()}
        if strategy == "lookahead" and "--placer" not in flags:
            rivals |= {f"`{name}`": figures.get((flags, name)) for name in ["exact", "density"]}
        for name, rival in rivals.items():
            if rival and figure.is_worse_than(rival):
                losses.append(Loss(figure, name, rival))
    return losses


def table(figures: Figures, last: Figures, strategies: list[str]) -> str:
    def cell(flags: str, strategy: str) -> str:
        now = figures.get((flags, strategy))
        before = last.get((flags, strategy))
        if not now:
            return ""
        if not before:
            return f"{now.mean:.2f}"
        mark = "**" if now.is_worse_than(before) else "_" if before.is_worse_than(now) else ""
        return f"{mark}{now.mean:.2f}{mark} ({before.mean:.2f})"

    rows = [["Flags"] + [f"`{strategy}`" for strategy in strategies]]
    rows.append(["---"] + ["---:"] * len(strategies))
    for flags in dict.fromkeys(flags for flags, _ in figures):
        rows.append([f"`{flags}`"] + [cell(flags, strategy) for strategy in strategies])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def page(figures: Figures, releases: dict[int, Figures], losses: list[Loss]) -> str:
    last = max(releases)
    listed = [f"- {loss}. {loss.reason() or 'This is not explained.'}" for loss in losses]
    return f"""# Every strategy under varied settings

`python3 results/regressions.py` makes this page from a release build.

Each figure is the mean shots to win. In brackets is that of release {last}, the last one
(commit {COMMITS[last]}), where it was quick enough to measure. A figure is _better_
or **worse** if the two differ by over {STANDARD_ERRORS} standard errors.
The first four strategies play {FAST_GAMES:,} games and the others up to {SLOW_GAMES:,},
with `--luck` where the placer allows it.
[`data/regressions`](data/regressions) has every release's games and standard errors. A cell is
empty where the strategy is too slow, or refuses the rules.

{table(figures, releases[last], FAST + SLOW)}

## Exceptions

Every strategy is at least as good as in each release, and on uniform fleets `lookahead` is at
least as good as `exact` and `density`{", except as follows." if listed else "."}

{chr(10).join(listed)}
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(HERE.parent / "target/release/battleship"))
    parser.add_argument("--seconds", type=float, help="end each figure's run after this long")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="check a part, and write nothing")
    mode.add_argument("--release", type=int, help="store the figures as those of this release")
    mode.add_argument("--stored", action="store_true", help="remake the page without playing")
    options = parser.parse_args()
    if options.stored:
        figures = load(DATA / "current.csv")
    elif shutil.which(options.program):
        figures = measure(options.program, options.quick, options.seconds)
    else:
        parser.error(f"{options.program} is not a program; run cargo build --release")
    if options.release:
        save(figures, DATA / f"release-{options.release}.csv")
        return 0

    numbers = sorted(int(path.stem.split("-")[1]) for path in DATA.glob("release-*.csv"))
    releases = {number: load(DATA / f"release-{number}.csv") for number in numbers}
    losses = find_losses(figures, releases)
    if not options.quick:
        save(figures, DATA / "current.csv")
        text = page(figures, releases, losses).rstrip() + "\n"
        (HERE / "regressions.md").write_text(text, encoding="utf-8")
    problems = [str(loss) for loss in losses if not loss.reason()]
    # A strategy that fails has no figure, which must not pass for having no loss.
    for setting in settings(options.quick):
        for strategy in FAST + SLOW:
            if setting.games(strategy) and (setting.flags, strategy) not in figures:
                problems.append(f"`{strategy}` with `{setting.flags}` gave no result")
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
