import random
import sys

for line in sys.stdin:
    word, *rest = line.split()
    if word == "battleship":
        width, height = map(int, rest[1].removeprefix("size=").split("x"))
    elif word == "game":
        cells: list[str] = [f"{chr(65 + r)}{c + 1}" for r in range(height) for c in range(width)]
        random.Random(int(rest[0])).shuffle(cells)
    elif word == "answer":
        cells.remove(rest[0])
    elif word == "shoot":
        print(cells[0], flush=True)
