"""One stateful hunt: a class for the package and, when run, a bot for the classic rules."""

import random
import sys
from collections import Counter


class Hunter:
    def __init__(self):
        self.their_ships = Counter()
        self.their_shots = Counter()
        self.wins = 0

    def start(self, seed):
        self.random = random.Random(seed + self.wins)
        self.unshot = self.random.sample(range(100), 100)
        self.unshot.sort(key=lambda cell: -self.their_ships[cell])
        self.leads = []

    def shoot(self):
        self.leads = [cell for cell in self.leads if cell in self.unshot]
        return (self.leads or self.unshot)[0]

    def answer(self, cell, answer):
        self.unshot.remove(cell)
        if answer != "miss":
            beside = [other for other in [cell - 1, cell + 1] if other // 10 == cell // 10]
            self.leads += [cell - 10, cell + 10, *beside]

    def place(self):
        rows = self.random.sample(range(10), 10)
        rows.sort(key=lambda row: self.their_shots[10 * row])
        ships = zip(rows, [5, 4, 3, 3, 2], strict=False)
        return " ".join(f"{name(10 * row)}-{name(10 * row + length - 1)}" for row, length in ships)

    def finish(self, their_fleet, their_shots, won):
        grid = [ship for row in their_fleet for ship in row]
        self.their_ships.update(cell for cell, ship in enumerate(grid) if ship)
        self.their_shots.update(their_shots)
        self.wins += won


def name(cell):
    return f"{chr(65 + cell // 10)}{cell % 10 + 1}"


def index(cell):
    return 10 * (ord(cell[0]) - 65) + int(cell[1:]) - 1


if __name__ == "__main__":
    bot = Hunter()
    for word, *rest in map(str.split, sys.stdin):
        if word == "game":
            bot.start(int(rest[0]))
        elif word == "shoot":
            print(name(bot.shoot()), flush=True)
        elif word == "place":
            print(bot.place(), flush=True)
        elif word == "answer":
            bot.answer(index(rest[0]), rest[1])
        elif word == "their-fleet":
            fleet = [[0] * 10 for _ in range(10)]
            for first, last in (map(index, ship.split("-")) for ship in rest):
                for cell in range(first, last + 1, 1 if last - first < 10 else 10):
                    fleet[cell // 10][cell % 10] = 1
        elif word == "their-shots":
            shots = [index(cell) for cell in rest]
        elif word == "result":
            bot.finish(fleet, shots, rest == ["win"])
