// The crosstable, and the view of one entrant.

/** With up to this many entrants, the crosstable has room for large cells. */
const FEW_ENTRANTS = 12;

/** @returns {Child[]} */
function crosstableView() {
  const head = make("tr", {}, make("th", { scope: "col" }, "Entrant"));
  const body = make("tbody", {});
  for (const [entrant, name] of names.entries()) {
    head.append(make("th", { scope: "col", title: name }, `${entrant + 1}`));
    const place = make("span", { class: "place" }, `${entrant + 1}`);
    const row = make("tr", {}, make("th", { scope: "row", title: name }, place, nameOf(entrant)));
    for (const opponent of names.keys()) row.append(crosstableCell(entrant, opponent));
    body.append(row);
  }
  const table = make("table", {}, make("thead", {}, head), body);
  return [
    make("h2", {}, "Crosstable"),
    make(
      "p",
      { class: "quiet" },
      "The percent of games that each row won against each column. Choose a cell to watch that pair.",
      make("span", { class: "narrow" }, " Swipe sideways for more columns."),
    ),
    make("div", { class: names.length <= FEW_ENTRANTS ? "cross few" : "cross" }, table),
  ];
}

/** @param {number} entrant @param {number} opponent @returns {HTMLElement} */
function crosstableCell(entrant, opponent) {
  const pair = pairsOf[entrant][opponent];
  if (!pair?.games) return make("td", { class: "quiet" }, pair ? "-" : "·");
  const wins = pair.wins[pair.entrants.indexOf(entrant)];
  const share = wins / pair.games;
  const title = `${names[entrant]} won ${wins} of ${pair.games} against ${names[opponent]}`;
  return make(
    "td",
    { class: share < 0.5 ? "heat losing" : "heat", style: `--strength: ${Math.abs(200 * share - 100)}%` },
    make("a", { href: linkToGames(entrant, opponent), title }, percent(share, 0)),
  );
}

/** @param {number} entrant @param {Profile} profile @returns {Child[]} */
function entrantView(entrant, profile) {
  const row = page.standings[entrant];
  const tiles = [
    ["Place", `${entrant + 1}`, `of ${names.length}`],
    ["Elo", row.elo, `95%: ${row.interval}`],
    ["Won", row.won, "of its games"],
    ["Shots", row.shots, `opponents: ${row.against}`],
    ["Time a move", row.time, profile.slowest ? `slowest: ${profile.slowest}` : ""],
    ["Failed", row.failed, "games"],
  ].map(([label, value, detail]) =>
    make("div", {}, label, make("b", {}, value), make("span", { class: "quiet" }, detail)),
  );
  const failures = profile.failures.map(failureArticle);
  return [
    make("h2", {}, make("bdi", {}, row.name)),
    howItRan(profile),
    ...profile.warnings.map((warning) => make("p", { class: "note" }, `Warning: ${warning}.`)),
    make("div", { class: "tiles" }, ...tiles),
    failures.length > 0 ? make("h3", {}, "Failures") : null,
    ...failures,
    ...heatMaps(profile),
    make("h3", {}, "Results by opponent"),
    make("div", { class: "scroll" }, opponentsTable(entrant)),
  ];
}

/** @param {Profile} profile @returns {HTMLElement} */
function howItRan({ build, run, placer }) {
  const code = (/** @type {string} */ text) => make("code", {}, text);
  const program = build ? ["Built with ", code(build), " and run as ", code(run)] : ["Run as ", code(run)];
  const placing = placer === "own" ? [". It hid its own ships."] : [". Its ships were hidden by ", code(placer), "."];
  return make("p", { class: "quiet" }, ...program, ...placing);
}

/** @param {FailureKind} failure @returns {HTMLElement} */
function failureArticle({ kind, games, example }) {
  const title = `${kind[0].toUpperCase()}${kind.slice(1)}: ${counted(games, "game")}`;
  const article = make("article", {}, make("h4", { class: "failed" }, title));
  if (!example) return article;
  const where =
    example.opponent === null
      ? ["It failed every trial game, so it was not started again. In the last one:"]
      : [`In game ${example.game} against `, make("bdi", {}, example.opponent), ":"];
  article.append(make("p", {}, ...where), make("pre", {}, example.message));
  if (example.private) article.append(make("pre", {}, example.private));
  article.append(make("p", {}, "To repeat it:"), make("pre", { class: "command" }, example.command));
  return article;
}

/** @param {Profile} profile @returns {Child[]} */
function heatMaps({ maps }) {
  if (maps.games === 0) return [];
  /** @param {number[]} counts @param {string} title @param {string} meaning @returns {HTMLElement} */
  const heatMap = (counts, title, meaning) => {
    const most = Math.max(1, ...counts);
    const board = makeBoard((row, column) => {
      const count = counts[row * page.columns.length + column];
      const style = `--strength: ${(100 * count) / most}%`;
      return make("span", { class: "cell heat", style }, percent(count / maps.games, 0));
    });
    const caption = make("figcaption", {}, make("b", {}, title), make("span", { class: "quiet" }, meaning));
    return makeFigure(caption, board);
  };
  return [
    make("h3", {}, `Habits, over ${counted(maps.games, "finished game")}`),
    make(
      "div",
      { class: "boards" },
      heatMap(maps.hides, "Where it hides", "Percent of games with a ship here"),
      heatMap(maps.hunts, "Where it hunts", "Percent fired here with no ship wounded"),
    ),
  ];
}

/** @param {number} entrant @returns {HTMLElement} */
function opponentsTable(entrant) {
  const heading = (/** @type {string} */ text, kind = "") => make("th", { scope: "col", class: kind }, text);
  const head = make(
    "tr",
    {},
    heading("#"),
    heading("Opponent", "name"),
    heading("Won"),
    heading("95% interval"),
    make("td", { class: "chart wide" }),
    heading("Its shots", "wide"),
    heading("Their shots", "wide"),
    make("td", {}),
  );
  const body = make("tbody", {});
  for (const opponent of names.keys()) {
    if (pairsOf[entrant][opponent]?.games) body.append(opponentRow(entrant, opponent));
  }
  return make("table", { class: "list" }, make("thead", {}, head), body);
}

/** @param {number} entrant @param {number} opponent @returns {HTMLElement} */
function opponentRow(entrant, opponent) {
  const pair = pairsOf[entrant][opponent];
  const side = pair.entrants.indexOf(entrant);
  const share = pair.wins[side] / pair.games;
  const [low, high] = pair.intervals[side] ?? [0, 1];
  const style = `--low: ${100 * low}%; --middle: ${100 * share}%; --high: ${100 * high}%`;
  return make(
    "tr",
    {},
    make("td", {}, `${opponent + 1}`),
    make("th", { scope: "row", class: "name" }, nameOf(opponent)),
    make("td", {}, make("b", {}, `${percent(share, 1)}%`)),
    make("td", { class: "quiet" }, `${percent(low, 0)} to ${percent(high, 0)}`),
    make("td", { class: "chart wide", "aria-hidden": "true" }, make("div", { class: "interval rate", style })),
    make("td", { class: "wide" }, pair.shots[side]?.toFixed(1) ?? "-"),
    make("td", { class: "wide" }, pair.shots[1 - side]?.toFixed(1) ?? "-"),
    make("td", {}, make("a", { href: linkToGames(entrant, opponent) }, "Watch")),
  );
}

/** The report of an entry that did not play. @param {RejectedEntry} rejected @returns {Child[]} */
function rejectionView(rejected) {
  return [
    make("h2", {}, make("bdi", {}, rejected.name)),
    make(
      "article",
      {},
      make("h4", { class: "failed" }, "This entry did not play, and has no score"),
      make("pre", {}, rejected.reason),
      rejected.private ? make("pre", {}, rejected.private) : null,
    ),
  ];
}
