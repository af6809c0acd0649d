"""A bot that shoots, hides its own fleet, and learns about its opponent during a match.

    battleship check-bot .
    battleship tournament 'me=own/exec:python3 bot.py' hunt edges/parity

Start from here: `shoot` and `place` are the two methods to improve.
"""

import random
import sys
from collections import Counter

Cell = tuple[int, int]

# How cells are named, unless the first line says otherwise.
notation: dict[str, str] = {"letters": "rows", "first": "1"}


def parse(name: str) -> Cell:
    letter = ord(name[0]) - ord("A")
    number = int(name[1:]) - int(notation["first"])
    return (letter, number) if notation["letters"] == "rows" else (number, letter)


def spell(cell: Cell) -> str:
    letter, number = cell if notation["letters"] == "rows" else cell[::-1]
    return f"{chr(ord('A') + letter)}{number + int(notation['first'])}"


def between(start: Cell, end: Cell) -> list[Cell]:
    rows = range(start[0], end[0] + 1)
    return [(row, column) for row in rows for column in range(start[1], end[1] + 1)]


class Bot:
    def __init__(self, rules: dict[str, str]) -> None:
        self.width, self.height = map(int, rules["size"].split("x"))
        self.fleet = [int(length) for length in rules["fleet"].split(",")]
        self.gap = 0 if rules["touch"] == "yes" else 1
        # What it remembers from game to game.
        self.their_ships: Counter[Cell] = Counter()
        self.their_shots: Counter[Cell] = Counter()

    def start(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.unshot = between((0, 0), (self.height - 1, self.width - 1))
        self.random.shuffle(self.unshot)
        self.leads: set[Cell] = set()

    def shoot(self) -> Cell:
        """Beside a hit, or else on a dark square; and where their ships have most often been."""
        return max(
            self.unshot,
            key=lambda cell: (cell in self.leads, sum(cell) % 2, self.their_ships[cell]),
        )

    def record(self, cell: Cell, answer: str) -> None:
        self.unshot.remove(cell)
        if answer.startswith("hit"):
            row, column = cell
            self.leads |= {(row - 1, column), (row + 1, column)}
            self.leads |= {(row, column - 1), (row, column + 1)}

    def place(self) -> list[list[Cell]]:
        """Of a few random fleets, the one on the cells that they have fired at least."""
        fleets = [self.random_fleet() for _ in range(20)]
        return min(fleets, key=lambda fleet: sum(self.their_shots[c] for s in fleet for c in s))

    def random_fleet(self) -> list[list[Cell]]:
        """Starts over whenever a ship finds no room."""
        ships: list[list[Cell]] = []
        free: set[Cell] = set()
        while len(ships) < len(self.fleet):
            if not ships:
                free = set(self.unshot)
            ship = self.random_ship(self.fleet[len(ships)], free)
            ships = [*ships, ship] if ship else []
        return ships

    def random_ship(self, length: int, free: set[Cell]) -> list[Cell]:
        """Takes the ship's room out of `free`. It has no cells if there is no room."""
        for row, column in self.random.sample(sorted(free), len(free)):
            down, across = self.random.choice([(0, length - 1), (length - 1, 0)])
            ship = between((row, column), (row + down, column + across))
            if free.issuperset(ship):
                end = row + down + self.gap, column + across + self.gap
                free.difference_update(between((row - self.gap, column - self.gap), end))
                return ship
        return []


def main() -> None:
    for line in sys.stdin:
        word, *rest = line.split()
        if word == "battleship":
            rules = dict(setting.split("=") for setting in rest[1:])
            notation.update(rules)
            bot = Bot(rules)
        elif word == "game":
            bot.start(int(rest[0]))
        elif word == "place":
            print(*(f"{spell(ship[0])}-{spell(ship[-1])}" for ship in bot.place()), flush=True)
        elif word == "shoot":
            print(spell(bot.shoot()), flush=True)
        elif word == "answer":
            bot.record(parse(rest[0]), rest[1])
        elif word == "their-fleet":
            for ends in (ship.split("-") for ship in rest):
                bot.their_ships.update(between(parse(ends[0]), parse(ends[-1])))
        elif word == "their-shots":
            bot.their_shots.update(map(parse, rest))


if __name__ == "__main__":
    main()
