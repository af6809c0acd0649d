"""A bot that counts the placements of the ships afloat over each cell.

Run it as 'exec:python3 density.py'. It works under any rules, and does best when it is told the
length of each ship that sinks.
"""

import sys
from collections import Counter
from functools import cache

Cell = tuple[int, int]
Ship = frozenset[Cell]

# A placement counts this many times more for each hit that it would explain.
HIT_WEIGHT = 50

# How cells are named, unless the first line says otherwise.
notation: dict[str, str] = {"letters": "rows", "first": "1"}


def parse(name: str) -> Cell:
    letter = ord(name[0]) - ord("A")
    number = int(name[1:]) - int(notation["first"])
    return (letter, number) if notation["letters"] == "rows" else (number, letter)


def spell(cell: Cell) -> str:
    letter, number = cell if notation["letters"] == "rows" else cell[::-1]
    return f"{chr(ord('A') + letter)}{number + int(notation['first'])}"


@cache
def placements(width: int, height: int, length: int) -> list[Ship]:
    return [
        frozenset((row + down * step, column + across * step) for step in range(length))
        for down, across in [(0, 1), (1, 0)]
        for row in range(height - down * (length - 1))
        for column in range(width - across * (length - 1))
    ]


class Game:
    def __init__(self, rules: dict[str, str]) -> None:
        self.width, self.height = map(int, rules["size"].split("x"))
        self.afloat = [int(length) for length in rules["fleet"].split(",")]
        self.unshot = {(row, column) for row in range(self.height) for column in range(self.width)}
        self.open_hits: set[Cell] = set()

    def record(self, cell: Cell, answer: str) -> None:
        self.unshot.remove(cell)
        if answer != "miss":
            self.open_hits.add(cell)
        if answer.startswith("sunk"):
            self.sink(cell, answer.partition(":")[2])

    def sink(self, cell: Cell, told: str) -> None:
        """Takes the longest ship that agrees with what was told to be the one that sank."""
        lengths = [int(told)] if told.isdigit() else self.afloat
        ends = {parse(end) for end in told.split("-")} if told[:1].isalpha() else {cell}
        for length in lengths:
            for ship in placements(self.width, self.height, length):
                is_whole = not told[:1].isalpha() or ends == {min(ship), max(ship)}
                if ends <= ship <= self.open_hits and is_whole and length in self.afloat:
                    self.afloat.remove(length)
                    self.open_hits -= ship
                    return

    def choose(self) -> Cell:
        free = self.unshot | self.open_hits
        scores: Counter[Cell] = Counter()
        for length in self.afloat:
            for ship in filter(free.issuperset, placements(self.width, self.height, length)):
                weight = HIT_WEIGHT ** len(ship & self.open_hits)
                for cell in ship:
                    scores[cell] += weight
        return max(sorted(self.unshot), key=lambda cell: scores[cell])


def main() -> None:
    for line in sys.stdin:
        word, *rest = line.split()
        if word == "battleship":
            rules = dict(setting.split("=") for setting in rest[1:])
            notation.update(rules)
        elif word == "game":
            game = Game(rules)
        elif word == "answer":
            game.record(parse(rest[0]), rest[1])
        elif word == "shoot":
            print(spell(game.choose()), flush=True)


if __name__ == "__main__":
    main()
