"""What the tests of the package share."""

import json
import subprocess

SMALL = {"size": 5, "fleet": [3, 2]}
FLAGS = "--size 5 --fleet 3,2"


def command(line):
    done = subprocess.run(["battleship", *line.split()], capture_output=True, check=True)
    return json.loads(done.stdout)


def untimed(document):
    return {**document, "timing": None}


def sweep(observations):
    return (observations[:, 0] | observations[:, 1]).reshape(len(observations), -1).argmin(axis=1)
