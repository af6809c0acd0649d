// The page's data, and the pieces that every view is made of.
"use strict";

/**
 * @typedef {{name: string, elo: string, interval: string, won: string, shots: string, against: string,
 *   time: string, failed: string}} Row
 * @typedef {{opponent: ?string, game: number, message: string, private: string, command: string}} Example
 * @typedef {{kind: string, games: number, example: ?Example}} FailureKind
 * @typedef {{build: ?string, run: string, placer: string, warnings: string[], slowest: ?string,
 *   maps: {games: number, hides: number[], hunts: number[]}, failures: FailureKind[]}} Profile
 * @typedef {{layout: string, shots: number, cells: string, failure?: string}} Side
 * @typedef {{number: number, first: number, winner: ?number, sides: Side[]}} Game
 * @typedef {{entrants: number[], games: number, wins: number[], intervals: (?number[])[],
 *   shots: (?number)[], telling: [string, Game][]}} Pair
 * @typedef {{name: string, reason: string, private: string}} RejectedEntry
 * @typedef {{title: string, rows: string[], columns: string[], standings: Row[], profiles: (?Profile)[],
 *   pairs: Pair[], rejected: RejectedEntry[], author: ?string, replay: ?{names: string[], game: Game}}} Content
 * @typedef {Node | string | null} Child
 */

/** @type {Content} */
const page = JSON.parse(byId("content").textContent ?? "");
const names = page.standings.map((row) => row.name);

/** For each entrant, its pair with each opponent. @type {Pair[][]} */
const pairsOf = names.map(() => []);
for (const pair of page.pairs) {
  const [a, b] = pair.entrants;
  pairsOf[a][b] = pair;
  pairsOf[b][a] = pair;
}

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes an element. A string among its children is always text, and never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} attributes @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child !== null));
  return element;
}

/** @param {Record<string, string>} values @returns {string} */
function linkTo(values) {
  return `#${new URLSearchParams(values)}`;
}

/** An entrant's name, as a link if this page has its view. @param {number} entrant @returns {HTMLElement} */
function nameOf(entrant) {
  const name = make("bdi", {}, names[entrant]);
  if (!page.profiles[entrant]) return name;
  return make("a", { href: linkTo({ view: "entrant", name: names[entrant] }) }, name);
}

/** @param {number} a @param {number} b @returns {string} */
function linkToGames(a, b) {
  return linkTo({ view: "games", a: names[a], b: names[b] });
}

/** Only none gives 0, and only all gives 100. @param {number} share @param {number} decimals @returns {string} */
function percent(share, decimals) {
  const step = 10 ** -decimals;
  const number = 100 * share;
  if (0 < number && number <= step / 2) return `<${step.toFixed(decimals)}`;
  if (100 - step / 2 <= number && number < 100) return `>${(100 - step).toFixed(decimals)}`;
  return number.toFixed(decimals);
}

/** @param {number} number @param {string} noun @returns {string} */
function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** The style that puts an element on a board's cells. @param {number[]} start @param {number[]} end @returns {string} */
function area([top, left], [bottom, right] = [top, left]) {
  return `grid-area: ${top + 2} / ${left + 2} / ${bottom + 3} / ${right + 3};`;
}

/**
 * A board with its letters and numbers.
 * @param {(row: number, column: number) => HTMLElement} cellAt
 * @returns {HTMLElement}
 */
function makeBoard(cellAt) {
  const board = make("div", { class: "board" });
  for (const [column, label] of page.columns.entries()) {
    board.append(make("span", { class: "quiet", style: area([-1, column]) }, label));
  }
  for (const [row, label] of page.rows.entries()) {
    board.append(make("span", { class: "quiet", style: area([row, -1]) }, label));
    for (const column of page.columns.keys()) {
      const cell = cellAt(row, column);
      cell.style.cssText += area([row, column]);
      board.append(cell);
    }
  }
  return board;
}

/** @param {...Child} children @returns {HTMLElement} */
function makeFigure(...children) {
  return make("figure", { style: `--columns: ${page.columns.length}; --rows: ${page.rows.length}` }, ...children);
}
