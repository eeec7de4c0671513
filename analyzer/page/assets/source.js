// Source text, with dependences as arcs in its margin.
"use strict";

const loopsByFile = Map.groupBy(report.loops, (loop) => loop.file);

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);

/** Shows the lines with these ascending numbers, and the edges between them. */
function listing(file, numbers, edges, classOf) {
  const { lines, problem } = report.files[file];
  if (lines.length === 0) return notice(problem ?? "The file is empty.");
  const [lineHeight, margin] = [20, 84];

  const loopsByLine = Map.groupBy(loopsByFile.get(file) ?? [], (loop) => loop.line);
  const mark = (loop) => html("a", { href: `#loop=${loop.id}` }, verdictLabel(loop));
  const rows = [];
  const middles = new Map();
  const addRow = (tone, label, ...content) =>
    rows.push(html("div", { class: tone }, html("span", {}, label), content));
  let next = null;
  for (const line of numbers.filter((each) => each >= 1 && each <= lines.length)) {
    if (next !== null && line > next) {
      const href = placeUrl({ file, line: next });
      addRow("gap", "⋮", html("a", { href }, counted(line - next, "line")));
    }
    middles.set(line, (rows.length + 0.5) * lineHeight);
    addRow(classOf(line), String(line), lines[line - 1], (loopsByLine.get(line) ?? []).map(mark));
    next = line + 1;
  }

  const isShown = (end) => end.file === file && middles.has(end.line);
  const spans = new Map();
  for (const edge of edges.filter((each) => isShown(each.source) && isShown(each.sink))) {
    const [from, to] = [middles.get(edge.source.line), middles.get(edge.sink.line)];
    const key = [from, to, edge.carried && edge.kind].join();
    if (!spans.has(key) && (edge.carried || from !== to)) spans.set(key, { from, to, edge });
  }
  const drawn = arcs([...spans.values()], margin - 2, -1, margin - 4);
  return html(
    "div",
    { class: "listing", tabindex: 0 },
    chart(margin, rows.length * lineHeight, "Dependences", drawn),
    html("div", { class: "source" }, rows),
  );
}

/** Of a long loop, only the lines that matter: its ends, and those of its carried edges. */
function loopListing(loop) {
  const [context, longest] = [2, 24];
  const linesOf = (ends) => ends.filter((end) => end.file === loop.file).map((end) => end.line);
  const witness = linesOf(loop.conflicts[0]?.ends ?? []);
  const carried = loop.edges.filter((edge) => edge.carried);
  const ends = linesOf(carried.flatMap((edge) => [edge.source, edge.sink]));
  const kept = new Set([loop.line, loop.line + 1, loop.last_line, ...witness, ...ends]);
  const matters = (line) => kept.has(line) || (kept.has(line - 1) && kept.has(line + 1));
  const all = range(loop.line - context, loop.last_line + context);
  const classOf = (line) => {
    if (witness.includes(line)) return "witness";
    return loop.line <= line && line <= loop.last_line ? "within" : null;
  };
  return listing(loop.file, all.length > longest ? all.filter(matters) : all, loop.edges, classOf);
}

function fileView(file, target) {
  const { name, lines } = report.files[file];
  const edges = (loopsByFile.get(file) ?? []).flatMap((loop) => loop.edges);
  const carried = edges.filter((edge) => edge.carried);
  const classOf = (line) => (line === target ? "target" : null);
  return [html("h1", {}, name), edgeLegend(), listing(file, range(1, lines.length), carried, classOf)];
}
