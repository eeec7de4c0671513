// Puts the page together. The address says what is shown: #loop=3, or #file=0&line=12.
"use strict";

const main = html("main", { tabindex: -1 });
const tree = new LoopTree(document.body.appendChild(html("nav", { "aria-label": "Loops" })));

function show() {
  const address = new URLSearchParams(location.hash.slice(1));
  const number = (key) => Number.parseInt(address.get(key), 10);
  const loop = loopsById.get(number("loop"));
  let view;
  if (loop) view = loopView(loop);
  else if (report.files[number("file")]) view = fileView(number("file"), number("line"));
  else view = [address.size > 0 && notice("This report has no such place."), summaryView()];

  const hadFocus = main.contains(document.activeElement);
  main.replaceChildren(html("div", {}, view));
  main.scrollTop = 0;
  if (hadFocus) main.focus();
  main.querySelector(".target")?.scrollIntoView({ block: "center" });
  tree.choose(loop?.id ?? null);
  document.title = loop ? `${where(loop)} · ${report.name}` : report.name;
}

/** At once, so that a key that is held down never acts on the view before. */
function go(hash) {
  if (hash !== location.hash) history.pushState(null, "", hash);
  show();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const systems = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? systems) === "dark" ? "light" : "dark";
}

const shortcuts = {
  "/": () => tree.search.focus(),
  j: () => tree.step(1),
  k: () => tree.step(-1),
  s: () => go("#"),
  t: switchTheme,
};

addEventListener("keydown", (event) => {
  if (event.target.matches("input, select")) {
    if (event.key === "Enter") event.target.blur();
  } else if (event.key in shortcuts && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    shortcuts[event.key]();
  }
});
addEventListener("hashchange", show);

document.body.prepend(
  html(
    "header",
    {},
    html("a", { href: "#" }, "TBDA summary"),
    report.name,
    html("span", { class: "keys faint" }, "j, k: next, previous loop · /: filter · s: summary"),
    html("button", { click: switchTheme }, "Light or dark"),
  ),
);
document.body.append(main);
show();
