// Choosing a game, and watching it shot by shot.

const MILLISECONDS_PER_SHOT = 350;

/** @typedef {{side: number, cell: string}} Turn */

/** The viewer that is on show, if any. @type {?Viewer} */
let viewer = null;
let wasFocusedByPointer = false;

/** The row and the column of a cell such as "E5". @param {string} name @returns {number[]} */
function parseCell(name) {
  return [name.charCodeAt(0) - 65, Number(name.slice(1)) - 1];
}

/** A stored cell in the page's notation, with its letter first. @param {string} name @returns {string} */
function labelOf(name) {
  const [row, column] = parseCell(name);
  return page.rows[0] === "A" ? page.rows[row] + page.columns[column] : page.columns[column] + page.rows[row];
}

/** The cells of each ship. @param {string} layout @returns {string[][]} */
function parseLayout(layout) {
  return layout.split(" ").map((ship) => {
    const ends = ship.split("-");
    const [top, left] = parseCell(ends[0]);
    const [bottom, right] = parseCell(ends[ends.length - 1]);
    const cells = [];
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) cells.push(String.fromCharCode(65 + row) + (column + 1));
    }
    return cells;
  });
}

/** The shots of both sides in turn, up to the one that won. @param {Game} game @returns {Turn[]} */
function turnsOf(game) {
  const shots = game.sides.map((side) => side.cells.match(/[A-Z]\d+/g) ?? []);
  const turns = [];
  for (let shot = 0; shots.some((cells) => shot < cells.length); shot++) {
    for (const side of [game.first, 1 - game.first]) {
      const cell = shots[side]?.[shot];
      if (cell) turns.push({ side, cell });
      if (side === game.winner && shot === shots[side].length - 1) return turns;
    }
  }
  return turns;
}

/** @param {Game} game @param {string[]} players @returns {string} */
function endingOf(game, players) {
  const sentences = [];
  if (game.winner !== null) {
    const verb = players.length > 1 ? "wins" : "sinks the fleet";
    sentences.push(`${players[game.winner]} ${verb} in ${counted(game.sides[game.winner].shots, "shot")}.`);
  }
  for (const [side, { shots, failure }] of game.sides.entries()) {
    if (failure) sentences.push(`${players[side]} failed after ${counted(shots, "shot")}: ${failure}.`);
    else if (side !== game.winner) sentences.push(`${players[side]} would have needed ${shots}.`);
  }
  return sentences.join(" ");
}

class Viewer {
  /**
   * @param {Game} game
   * @param {string[]} players The name of each side.
   * @param {number[]} order The sides, from left to right.
   * @param {URLSearchParams} address The link to this game, which may say where in it to start.
   */
  constructor(game, players, order, address) {
    this.game = game;
    this.players = players;
    this.order = order;
    this.address = address;
    this.turns = turnsOf(game);
    this.fleets = game.sides.map((side) => parseLayout(side.layout));
    this.shown = 0;
    /** @type {number | undefined} */
    this.timer = undefined;
    this.boards = make("div", { class: "boards duel" });
    this.status = make("p", { class: "status", role: "status" });
    this.playButton = make("button", { type: "button", class: "play" }, "Play");
    this.slider = make("input", { type: "range", min: "0", max: `${this.turns.length}`, "aria-label": "Shot" });
    this.showsShips = make("input", { type: "checkbox" });
    this.showsShips.checked = address.get("ships") === "1";
    this.playButton.onclick = () => this.toggle();
    this.slider.oninput = () => this.go(Number(this.slider.value));
    this.showsShips.onchange = () => this.redraw();
    this.draw(Math.trunc(Number(address.get("shot"))) || 0);
  }

  /** @returns {Child[]} */
  elements() {
    /** @param {string} label @param {() => number} shot @returns {HTMLElement} */
    const jump = (label, shot) => {
      const button = make("button", { type: "button" }, label);
      button.onclick = () => this.go(shot());
      return button;
    };
    const controls = make(
      "div",
      { class: "bar" },
      jump("Start", () => 0),
      jump("Back", () => this.shown - 1),
      this.playButton,
      jump("Step", () => this.shown + 1),
      jump("End", () => this.turns.length),
      this.slider,
      make("label", {}, this.showsShips, "Show ships"),
    );
    const help = make(
      "p",
      { class: "keys quiet" },
      "A dot is a miss, and a cross a hit. A sunk ship has a solid outline. ",
      make("span", { class: "wide" }, "Keys: Space plays, ← and → step, Home and End jump, S shows ships."),
    );
    return [this.boards, this.status, controls, help];
  }

  /** @param {KeyboardEvent} event @returns {void} */
  onKey(event) {
    const focus = event.target;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    // A control that was reached by keyboard keeps its own keys. One that was only clicked does not.
    if (!wasFocusedByPointer) {
      const takesSpace = focus instanceof HTMLButtonElement || focus === this.showsShips;
      if (focus instanceof HTMLSelectElement || (takesSpace && event.key === " ")) return;
    }
    if (event.key === " ") this.toggle();
    else if (event.key === "ArrowLeft") this.go(this.shown - 1);
    else if (event.key === "ArrowRight") this.go(this.shown + 1);
    else if (event.key === "Home") this.go(0);
    else if (event.key === "End") this.go(this.turns.length);
    else if (event.key.toLowerCase() === "s") this.showsShips.click();
    else return;
    event.preventDefault();
    if (wasFocusedByPointer) byId("view").focus({ preventScroll: true });
  }

  /** @returns {void} */
  toggle() {
    if (this.timer !== undefined) return this.go(this.shown);
    this.playButton.textContent = "Pause";
    this.timer = setInterval(() => this.advance(), MILLISECONDS_PER_SHOT);
    if (this.shown === this.turns.length) this.draw(0);
    else this.advance();
  }

  /** @returns {void} */
  advance() {
    if (this.shown + 1 < this.turns.length) this.draw(this.shown + 1);
    else this.go(this.turns.length);
  }

  /** @returns {void} */
  pause() {
    clearInterval(this.timer);
    this.timer = undefined;
    this.playButton.textContent = "Play";
  }

  /** Stops after this many shots. @param {number} shots @returns {void} */
  go(shots) {
    this.pause();
    this.shown = shots;
    this.redraw();
  }

  /** Draws the boards, and makes the address a link to just what they show. @returns {void} */
  redraw() {
    this.draw(this.shown);
    this.address.set("shot", `${this.shown}`);
    this.address.set("ships", this.showsShips.checked ? "1" : "0");
    history.replaceState(null, "", `#${this.address}`);
  }

  /** @param {number} shots @returns {void} */
  draw(shots) {
    this.shown = Math.min(Math.max(shots, 0), this.turns.length);
    this.slider.value = `${this.shown}`;
    this.boards.replaceChildren(...this.order.map((side) => this.figure(side)));
    this.status.textContent = this.news();
  }

  /** The cells that a side has fired at so far. @param {number} side @returns {Set<string>} */
  firedBy(side) {
    const turns = this.turns.slice(0, this.shown).filter((turn) => turn.side === side);
    return new Set(turns.map((turn) => turn.cell));
  }

  /** @returns {string} */
  news() {
    if (this.shown === this.turns.length) return endingOf(this.game, this.players);
    if (this.shown === 0) return `Game ${this.game.number}: ${this.players[this.game.first]} fires first.`;
    const { side, cell } = this.turns[this.shown - 1];
    const fired = this.firedBy(side);
    const ship = this.fleets[side].find((cells) => cells.includes(cell));
    let answer = ship ? "hit" : "miss";
    if (ship?.every((each) => fired.has(each))) answer = `sunk, a ship of ${ship.length}`;
    return `${this.players[side]} fires at ${labelOf(cell)}: ${answer}.`;
  }

  /** The board that a side fires at. @param {number} side @returns {HTMLElement} */
  figure(side) {
    const fired = this.firedBy(side);
    const fleet = this.fleets[side];
    const board = makeBoard(() => make("span", { class: "cell water" }));
    let sunk = 0;
    for (const ship of fleet) {
      const isSunk = ship.every((cell) => fired.has(cell));
      sunk += Number(isSunk);
      if (isSunk || this.showsShips.checked) {
        const style = area(parseCell(ship[0]), parseCell(ship[ship.length - 1]));
        board.append(make("span", { class: isSunk ? "ship sunk" : "ship", style }));
      }
    }
    const latest = this.turns[this.shown - 1];
    for (const cell of fired) {
      const mark = fleet.some((ship) => ship.includes(cell)) ? "hit" : "miss";
      const isLatest = latest.side === side && latest.cell === cell;
      board.append(make("span", { class: isLatest ? `${mark} latest` : mark, style: area(parseCell(cell)) }));
    }
    const score = `${counted(fired.size, "shot")}, ${sunk} of ${fleet.length} sunk`;
    board.setAttribute("role", "img");
    board.setAttribute("aria-label", score);
    const title = make("b", {}, make("bdi", {}, this.players[side]), " fires here");
    return makeFigure(board, make("figcaption", {}, title, make("span", { class: "quiet" }, score)));
  }
}

/** The telling games of the pair that the address names, or else of the best pair. @param {URLSearchParams} address @returns {Child[]} */
function gamesView(address) {
  let a = names.indexOf(address.get("a") ?? page.author ?? "");
  if (a < 0 || pairsOf[a].length === 0) a = pairsOf.findIndex((pairs) => pairs.length > 0);
  let b = names.indexOf(address.get("b") ?? "");
  if (!pairsOf[a][b]) b = pairsOf[a].findIndex(Boolean);
  const pair = pairsOf[a][b];
  const side = pair.entrants.indexOf(a);
  const players = pair.entrants.map((entrant) => names[entrant]);
  const score = make("b", { title: "Games won" }, `${pair.wins[side]} : ${pair.wins[1 - side]}`);
  const choice = make("div", { class: "bar" }, chooser("a", [a, b]), score, chooser("b", [a, b]));
  if (pair.telling.length === 0) return [choice, make("p", { class: "status" }, "No game of this pair was kept.")];

  const [shown, game] = pair.telling.find(([reason]) => reason === address.get("game")) ?? pair.telling[0];
  const linkValues = (/** @type {string} */ reason) => ({ view: "games", a: names[a], b: names[b], game: reason });
  /** @type {Record<string, string>} */
  const labels = {
    closest: "Closest game",
    best_of_a: `Best win of ${players[0]}`,
    best_of_b: `Best win of ${players[1]}`,
    failure: "First failure",
  };
  const tabs = make("nav", { class: "bar tabs", "aria-label": "Games" });
  for (const [reason] of pair.telling) {
    const tab = make("a", { id: `tab-${reason}`, href: linkTo(linkValues(reason)) }, labels[reason]);
    if (reason === shown) tab.setAttribute("aria-current", "true");
    tabs.append(tab);
  }
  for (const [key, value] of Object.entries(linkValues(shown))) address.set(key, value);
  viewer = new Viewer(game, players, [side, 1 - side], address);
  return [make("div", { class: "bar" }, choice, tabs), ...viewer.elements()];
}

/** A list from which to choose one side of the pair. @param {"a" | "b"} key @param {number[]} pair @returns {HTMLElement} */
function chooser(key, [a, b]) {
  const select = make("select", { id: `choose-${key}`, "aria-label": key === "a" ? "Entrant" : "Opponent" });
  for (const [entrant, name] of names.entries()) {
    const isOffered = key === "a" ? page.profiles[entrant] || entrant === a : pairsOf[a][entrant];
    if (isOffered) select.append(make("option", { value: `${entrant}` }, `${entrant + 1}. ${name}`));
  }
  select.value = `${key === "a" ? a : b}`;
  select.onchange = () => {
    const chosen = Number(select.value);
    location.hash = key === "b" ? linkToGames(a, chosen) : linkToGames(chosen, chosen === b ? a : b);
  };
  return select;
}
