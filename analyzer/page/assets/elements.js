// The page's data, and the small parts that all views use. Text enters the page only as text nodes.
"use strict";

const report = JSON.parse(document.getElementById("report").textContent);
const loopsById = new Map(report.loops.map((loop) => [loop.id, loop]));
const verdicts = ["parallel", "speculative", "sequential", "unknown", "not-run"];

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
const compact = (number) => (number < 1e5 ? grouped(number) : number.toExponential(0));
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

const faint = (...text) => html("span", { class: "faint" }, text);
const notice = (...text) => html("p", { class: "notice" }, text);
const fileName = (place) => report.files[place.file].name.split("/").pop();
const where = (place) => `${fileName(place)}:${place.line}`;
const placeUrl = (place) => `#file=${place.file}&line=${place.line}`;
const placeLink = (place) => html("a", { href: placeUrl(place) }, where(place));

function loopLink(loop) {
  return html("a", { href: `#loop=${loop.id}` }, where(loop), " ", faint(loop.function));
}

function verdictLabel(loop, text = loop.verdict) {
  return html("span", { class: `verdict ${loop.verdict}` }, text);
}

function shareBar(share, tone = "", text = percent(share)) {
  const fill = html("span", { style: `width: ${100 * share}%` });
  return [text, html("span", { class: `bar ${tone}` }, fill)];
}

function legend(entries) {
  const items = Object.entries(entries).map(([tone, text]) => html("span", { class: tone }, text));
  return html("p", { class: "legend" }, items);
}

/** A heading that starts with ">" marks a column of numbers. Null without rows. */
function table(headings, rows) {
  if (rows.length === 0) return null;
  const cell = (tag, content, column) =>
    html(tag, { class: headings[column].startsWith(">") ? "number" : null }, content);
  const heads = headings.map((text, column) => cell("th", text.replace(/^>/, ""), column));
  const body = rows.map((row) => html("tr", {}, row.map((each, at) => cell("td", each, at))));
  return html("table", {}, html("thead", {}, html("tr", {}, heads)), html("tbody", {}, body));
}

/** Null without content. */
function section(title, ...content) {
  return content.some(Boolean) ? html("section", {}, html("h2", {}, title), content) : null;
}

const columns = (...sections) => html("div", { class: "columns" }, sections);
