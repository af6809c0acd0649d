// Shows the view that the address names, so that every view has a link.

/** The contents of a view, or null for the standings. @param {string} view @param {URLSearchParams} address @returns {?Child[]} */
function contentsOf(view, address) {
  if (page.replay) {
    const { game, names: players } = page.replay;
    viewer = new Viewer(game, players, [...players.keys()], address);
    return viewer.elements();
  }
  if (view === "crosstable" && !page.author) return crosstableView();
  if (view === "games" && page.pairs.length > 0) return gamesView(address);
  if (view !== "entrant") return null;
  const name = address.get("name") ?? page.author ?? "";
  const entrant = names.indexOf(name);
  const profile = page.profiles[entrant];
  if (profile) return entrantView(entrant, profile);
  const rejected = page.rejected.find((each) => each.name === name);
  if (rejected) return rejectionView(rejected);
  return [make("p", { class: "note" }, "This page has nothing about ", make("bdi", {}, name), ".")];
}

/** @returns {void} */
function showView() {
  viewer?.pause();
  viewer = null;
  const address = new URLSearchParams(location.hash.slice(1));
  const view = address.get("view") ?? (page.author ? "entrant" : "standings");
  const contents = contentsOf(view, address);
  const focusedId = document.activeElement?.id;
  const section = byId("view");
  section.replaceChildren(...(contents ?? []).filter((child) => child !== null));
  section.hidden = contents === null;
  document.getElementById("standings")?.toggleAttribute("hidden", contents !== null);
  for (const link of document.querySelectorAll("header nav a")) {
    if (link.getAttribute("data-view") === view) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  // A list or a tab that was drawn again keeps the keyboard's focus.
  const sameControl = focusedId ? section.querySelector(`#${focusedId}`) : null;
  const focus = sameControl instanceof HTMLElement ? sameControl : byId(contents ? "view" : "standings");
  focus.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** A browser may refuse a page its storage, and then nothing is kept. @param {(storage: Storage) => void} use @returns {void} */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {}
}

/** The page follows the system's theme until the button is pressed. @returns {void} */
function setUpTheme() {
  const button = byId("theme");
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  const isDark = () => (root.theme ? root.theme === "dark" : systemIsDark.matches);
  const label = () => {
    button.textContent = isDark() ? "Light" : "Dark";
  };
  button.onclick = () => {
    root.theme = isDark() ? "light" : "dark";
    label();
    withStorage((storage) => storage.setItem("theme", root.theme ?? ""));
  };
  withStorage((storage) => {
    root.theme = storage.getItem("theme") ?? "";
  });
  systemIsDark.onchange = label;
  label();
}

for (const name of document.querySelectorAll("[data-entrant]")) {
  name.replaceWith(nameOf(Number(name.getAttribute("data-entrant"))));
}
setUpTheme();
addEventListener("hashchange", showView);
addEventListener("pointerdown", () => {
  wasFocusedByPointer = true;
});
addEventListener("keydown", (event) => {
  if (event.key === "Tab") wasFocusedByPointer = false;
  viewer?.onKey(event);
});
showView();
