// Puts the page together, and shows the view that the address names.
"use strict";

/**
 * Each takes a place, and gives null if that is not one of its own. Otherwise it gives the
 * `content`, and maybe a `title`, the `loop` to mark in the tree, and the place that is its
 * `wayBack`. A view opens at its element of the class "target".
 */
const views = [loopView, fileView, edgesView, glossaryView];

const nav = html("nav", { "aria-label": "Loops" });
const main = html("main", { tabindex: -1 });
const focusView = () => main.focus({ preventScroll: true });
const tree = new LoopTree(nav, focusView);
const visits = new Visits(main);

function viewOf(place) {
  for (const make of views) {
    const view = make(place);
    if (view) return view;
  }
  const isUnknown = Object.keys(place).length > 0;
  return { content: [isUnknown && notice("This report has no such place."), summaryView()] };
}

function show() {
  const { title, loop } = visits.arrive(() => viewOf(address.place));
  // The scroll keys act on what has the focus.
  if (!nav.contains(document.activeElement)) focusView();
  tree.choose(loop?.id ?? null);
  document.title = title ? `${title} · ${report.name}` : report.name;
}

function applyTheme() {
  document.documentElement.dataset.theme = address.get("theme");
}

function switchTheme() {
  const systems = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  address.set({ theme: (address.get("theme") || systems) === "dark" ? "light" : "dark" });
}

function inView(action) {
  return () => {
    focusView();
    action();
  };
}

const shortcuts = {
  "/": () => tree.filter.focus(),
  j: inView(() => tree.step(1)),
  k: inView(() => tree.step(-1)),
  s: inView(() => address.go({})),
  "?": inView(() => address.go({ term: "all" })),
  t: switchTheme,
};

function filterBanner() {
  if (report.filter.length === 0) return null;
  const count = `${grouped(report.loops.length)} of the program's ${counted(report.all_loops, "loop")}`;
  return html(
    "p",
    { class: "banner" },
    "Written with ",
    code(report.filter.join(" ")),
    `, this page lists ${count}.`,
  );
}

addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey)
    return;
  if (!Object.hasOwn(shortcuts, event.key)) return;
  event.preventDefault();
  shortcuts[event.key]();
});
address.addEventListener("settings", applyTheme);
address.addEventListener("arrive", show);

document.body.append(
  html(
    "header",
    {},
    link({}, "TBDA summary"),
    html("span", { class: "name" }, report.name),
    html("span", { class: "keys faint" }, "j, k: next, previous loop · /: filter · s: summary"),
    link({ term: "all" }, "Terms"),
    html("button", { click: switchTheme }, "Light or dark"),
    filterBanner(),
  ),
  nav,
  divider(nav),
  main,
);
address.start();
