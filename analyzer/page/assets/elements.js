// The page's data, and the small parts that all views use. Text enters the page only as text nodes.
"use strict";

const report = JSON.parse(document.getElementById("report").textContent);
const loopsById = new Map(report.loops.map((loop) => [loop.id, loop]));
const loopsByFile = Map.groupBy(report.loops, (loop) => loop.file);

/** Every verdict with its evidence, the best first. */
const standings = [
  ...["proved", "guarded", "observed", "sampled", "untried"].map((evidence) => ({
    verdict: "parallel",
    evidence,
  })),
  ...["speculative", "sequential", "unknown", "not-run"].map((verdict) => ({ verdict })),
];

/** Attributes that are null are left out, and so are children that are null or false. */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== false) element.append(child);
  }
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const numberFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const grouped = (number) => numberFormat.format(number);
const compactFormat = new Intl.NumberFormat("en", { notation: "compact" });
const compact = (number) => (number < 1e5 ? numberFormat : compactFormat).format(number);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

const faint = (...text) => html("span", { class: "faint" }, text);
const code = (...text) => html("code", {}, text);
/** Of a sentence in which code stands between backquotes. */
const prose = (text) => text.split("`").map((part, at) => (at % 2 === 1 ? code(part) : part));
const note = (...text) => html("p", { class: "faint" }, text);
const notice = (...text) => html("p", { class: "notice" }, text);
const fileName = (place) => report.files[place.file].name.split("/").pop();
const where = (place) => `${fileName(place)}:${place.line}`;

/** "parallel (guarded)" */
const standing = ({ verdict, evidence }) => (evidence ? `${verdict} (${evidence})` : verdict);

function verdictLabel({ verdict, evidence }) {
  const qualifier = evidence
    ? [" ", html("span", { class: `evidence ${evidence}` }, `(${evidence})`)]
    : null;
  return html("span", { class: `verdict ${verdict}` }, verdict, qualifier);
}

/** A line of code, with a button that copies it. */
function copyable(text) {
  const line = code(text);
  const click = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // A page that came over plain HTTP has no clipboard.
      getSelection().selectAllChildren(line);
      button.textContent = "Press Ctrl+C";
    }
  };
  const blur = () => (button.textContent = "Copy");
  const button = html("button", { click, blur, "aria-live": "polite" }, "Copy");
  return html("div", { class: "copyable" }, line, button);
}

function shareBar(share, tone = "", text = percent(share)) {
  const fill = html("span", { style: `width: ${100 * share}%` });
  return [text, html("span", { class: `bar ${tone}` }, fill)];
}

function legend(entries) {
  const items = Object.entries(entries).map(([tone, text]) => html("span", { class: tone }, text));
  return html("p", { class: "legend" }, items);
}

/** Marks the heading of a column of numbers. */
const numeric = (...content) => ({ numeric: content });

/** Null without rows. */
function table(headings, rows, attributes = {}) {
  if (rows.length === 0) return null;
  const cell = (tag, content, column) =>
    html(tag, { class: headings[column].numeric ? "number" : null }, content);
  const heads = headings.map((heading, column) => cell("th", heading.numeric ?? heading, column));
  const body = rows.map((row) =>
    html(
      "tr",
      {},
      row.map((each, at) => cell("td", each, at)),
    ),
  );
  return html(
    "table",
    attributes,
    html("thead", {}, html("tr", {}, heads)),
    html("tbody", {}, body),
  );
}

/** The first `most` rows, and a button for the others. */
function shortTable(most, headings, rows, attributes = {}) {
  if (rows.length <= most) return table(headings, rows, attributes);
  const click = () => {
    box.replaceChildren(table(headings, rows, attributes));
    box.focus({ preventScroll: true });
  };
  const button = html(
    "button",
    { class: "more", click },
    `Show ${counted(rows.length - most, "more row")}`,
  );
  const box = html(
    "div",
    { tabindex: -1 },
    table(headings, rows.slice(0, most), attributes),
    button,
  );
  return box;
}

/** Null without content. */
function section(title, ...content) {
  return content.some(Boolean) ? html("section", {}, html("h2", {}, title), content) : null;
}

const columns = (...sections) => html("div", { class: "columns" }, sections);
