"""Plays by sampling: fires at the cell that most layouts drawn from the posterior cover.

python3 python/examples/sampling.py [GAMES]
"""

import sys

import battleship_lab as lab

SAMPLES = 30_000


class Sampler(lab.Strategy):
    def start(self, seed: int) -> None:
        self.seed = seed
        self.cells: list[int] = []
        self.position = ""

    def shoot(self) -> int:
        layouts = lab.sample(self.position, SAMPLES, self.seed + len(self.cells), **self.rules)
        covered = (layouts > 0).sum(axis=0, dtype="int16").ravel()
        covered[self.cells] = -1
        return int(covered.argmax())

    def answer(self, cell: int, answer: str) -> None:
        row, column = divmod(cell, self.rules["size"][0])
        self.position += f" {chr(ord('A') + row)}{column + 1}={answer}"
        self.cells.append(cell)


games = int(sys.argv[1]) if sys.argv[1:] else 50
result = lab.compare([Sampler, "exact"], games, luck=True)
print(lab.to_pandas(result)[["name", "adjusted.mean", "adjusted.stderr"]])
