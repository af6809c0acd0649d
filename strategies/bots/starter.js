// A Battleship bot that shoots and hides its own fleet. Check it with:
//
//     battleship check-bot .
//
// Start from here: `shoot` and `place` are the two functions to improve.
// Print only shots and fleets with console.log. Use console.error for anything else.

const readline = require("node:readline");

/** @typedef {{row: number, column: number}} Cell */

const rules = { width: 10, height: 10, fleet: [5, 4, 3, 3, 2], mayTouch: true, letters: "rows", first: 1 };
/** The answer at each cell that has been shot, such as "E5" => "hit". @type {Map<string, string>} */
const answers = new Map();
let randomState = 0n;

/**
 * A random number from 0 up to `bound`. Unlike Math.random, it repeats for the same seed.
 * @param {number} bound
 * @returns {number}
 */
function randomBelow(bound) {
  randomState = BigInt.asUintN(64, randomState * 6364136223846793005n + 1442695040888963407n);
  return Number(randomState >> 33n) % bound;
}

/** @param {Cell} cell @returns {string} */
function spell({ row, column }) {
  const [letter, number] = rules.letters === "rows" ? [row, column] : [column, row];
  return String.fromCharCode(65 + letter) + (number + rules.first);
}

/** Fires beside a hit, or else on a dark square of a chessboard. @returns {string} */
function shoot() {
  let best = "";
  let bestScore = -1;
  for (let row = 0; row < rules.height; row++) {
    for (let column = 0; column < rules.width; column++) {
      const name = spell({ row, column });
      if (answers.has(name)) continue;
      let score = randomBelow(100) + 100 * ((row + column) % 2);
      for (const [down, across] of [[-1, 0], [1, 0], [0, -1], [0, 1]]) {
        const neighbour = spell({ row: row + down, column: column + across });
        if (answers.get(neighbour)?.startsWith("hit")) score += 200;
      }
      if (score > bestScore) {
        best = name;
        bestScore = score;
      }
    }
  }
  return best;
}

/** Places the ships at random, and starts over if one finds no room. @returns {string} */
function place() {
  const gap = rules.mayTouch ? 0 : 1;
  /** @type {{start: Cell, end: Cell}[]} */
  let ships = [];
  for (let tries = 1; ships.length < rules.fleet.length; tries++) {
    if (tries % 10000 === 0) ships = [];
    const start = { row: randomBelow(rules.height), column: randomBelow(rules.width) };
    const end = { ...start };
    end[randomBelow(2) === 0 ? "row" : "column"] += rules.fleet[ships.length] - 1;
    const clashes = ships.some(
      (other) =>
        start.row <= other.end.row + gap &&
        other.start.row <= end.row + gap &&
        start.column <= other.end.column + gap &&
        other.start.column <= end.column + gap,
    );
    if (end.row < rules.height && end.column < rules.width && !clashes) ships.push({ start, end });
  }
  return ships.map(({ start, end }) => `${spell(start)}-${spell(end)}`).join(" ");
}

/** @param {string[]} settings Such as ["size=10x10", "touch=yes"]. @returns {void} */
function readRules(settings) {
  const values = Object.fromEntries(settings.map((setting) => setting.split("=")));
  [rules.width, rules.height] = values.size.split("x").map(Number);
  rules.fleet = values.fleet.split(",").map(Number);
  rules.mayTouch = values.touch === "yes";
  rules.letters = values.letters ?? "rows";
  rules.first = Number(values.first ?? 1);
}

// After each game come the lines their-fleet, their-shots and result, which a bot may learn from.
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [word, ...rest] = line.split(" ");
  if (word === "battleship") {
    readRules(rest);
  } else if (word === "game") {
    randomState = BigInt(rest[0]);
    answers.clear();
  } else if (word === "place") {
    console.log(place());
  } else if (word === "shoot") {
    console.log(shoot());
  } else if (word === "answer") {
    answers.set(rest[0], rest[1]);
  }
});
