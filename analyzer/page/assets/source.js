// Source text, with dependences as arcs in its margin. Long lines wrap, so that the arcs stay in sight.
"use strict";

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
const indentOf = (text) => text.search(/\S|$/);

/** What wraps is indented further than its line. */
function sourceRow(tone, label, text, ...more) {
  const style = `--indent: ${indentOf(text)}ch`;
  return html("div", { class: tone }, html("span", {}, label), html("span", { style }, text, more));
}

/** Only the layout knows where the lines are, so this draws again whenever that changes. */
function arcMargin(source, rowsByLine, edges) {
  const width = 72;
  const margin = svg("svg", { width, role: "img", "aria-label": "Dependences" });
  const distinct = Map.groupBy(
    edges.filter((edge) => edge.carried || edge.source.line !== edge.sink.line),
    (edge) => [edge.source.line, edge.sink.line, edge.carried && edge.kind].join(),
  );
  const level = (end) => rowsByLine.get(end.line).offsetTop + 10;
  const observer = new ResizeObserver(() => {
    if (!source.isConnected) return;
    const spans = [...distinct.values()].map(([edge]) => ({
      from: level(edge.source),
      to: level(edge.sink),
      edge,
    }));
    margin.replaceChildren(...arcs(spans, width - 2, -1, width - 4));
  });
  observer.observe(source);
  return margin;
}

/** Shows the lines with these ascending numbers, and the edges between them. */
function listing(file, wanted, edges, classOf) {
  const { lines, problem } = report.files[file];
  if (lines.length === 0) return notice(problem ?? "The file is empty.");
  const numbers = wanted.filter((line) => line >= 1 && line <= lines.length);
  const texts = numbers.map((line) => lines[line - 1]).filter(Boolean);
  const sharedIndent = texts.reduce((least, text) => Math.min(least, indentOf(text)), Infinity);

  const loopsByLine = Map.groupBy(loopsByFile.get(file) ?? [], (loop) => loop.line);
  const mark = (loop) => [" ", link({ loop: loop.id }, verdictLabel(loop))];
  const source = html("div", { class: "source" });
  const rowsByLine = new Map();
  let next = null;
  for (const line of numbers) {
    if (next !== null && line > next) {
      source.append(
        sourceRow(
          "gap",
          "⋮",
          "",
          link(lineTarget({ file, line: next }), counted(line - next, "line")),
        ),
      );
    }
    const text = lines[line - 1].slice(sharedIndent);
    const marks = (loopsByLine.get(line) ?? []).map(mark);
    rowsByLine.set(line, source.appendChild(sourceRow(classOf(line), String(line), text, marks)));
    next = line + 1;
  }

  const isShown = (end) => end.file === file && rowsByLine.has(end.line);
  const shown = edges.filter((edge) => isShown(edge.source) && isShown(edge.sink));
  return html("div", { class: "listing" }, arcMargin(source, rowsByLine, shown), source);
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

/** #file=0&line=12&from=3 */
function fileView(place) {
  const [file, target] = [Number(place.file), Number(place.line)];
  if (!(file in report.files)) return null;
  const { name, lines } = report.files[file];
  const loops = loopsByFile.get(file) ?? [];
  const origin =
    loopsById.get(Number(place.from)) ??
    loops.findLast((loop) => loop.line <= target && target <= loop.last_line);
  const carried = loops.flatMap((loop) => loop.edges).filter((edge) => edge.carried);
  const wayBack = origin ? { loop: origin.id } : {};
  const back = linkOf(
    html,
    wayBack,
    { class: "back" },
    origin ? `← Loop ${origin.id} at ${where(origin)}` : "← Summary",
  );
  const heading = html("h1", {}, name, target > 0 && faint(`:${target}`));
  const classOf = (line) => (line === target ? "target" : null);
  return {
    title: fileName({ file }),
    loop: origin,
    wayBack,
    content: [
      html("div", { class: "pinned" }, heading, back, edgeLegend()),
      listing(file, range(1, lines.length), [...(origin?.edges ?? []), ...carried], classOf),
    ],
  };
}
