// The pictures: arcs, a loop's dependence graph and its distances.
"use strict";

function chart(width, height, label, ...content) {
  const viewBox = `0 0 ${width} ${height}`;
  return svg("svg", { width, height, viewBox, role: "img", "aria-label": label }, content);
}

/** Keeps both ends, since a member's name and a line's number come last. */
const clipped = (text, most) =>
  text.length <= most ? text : `${text.slice(0, 8)}…${text.slice(9 - most)}`;

function arrowhead(x, y, degrees) {
  const transform = `translate(${x} ${y}) rotate(${degrees})`;
  return svg("path", { class: "solid", d: "M0 0L-7 -3.5L-7 3.5Z", transform });
}

function edgeInWords(edge) {
  const ends = `${where(edge.source)} → ${where(edge.sink)}`;
  const name = edge.variable ?? "unnamed storage";
  return `${edge.kind} on ${name}, ${ends}, ${counted(edge.count, "time")}`;
}

/**
 * Draws each span { from, to, edge } as an arc that bulges from the vertical at `x`, to the left
 * for a `side` of -1. Short arcs take the inner lanes.
 */
function arcs(spans, x, side, room) {
  const lanes = [];
  const length = (span) => Math.abs(span.to - span.from);
  const placed = spans
    .toSorted((a, b) => length(a) - length(b))
    .map((span) => {
      const [top, bottom] = [Math.min(span.from, span.to), Math.max(span.from, span.to)];
      let lane = lanes.findIndex((taken) => taken.every(([a, b]) => b < top || bottom < a));
      if (lane < 0) lane = lanes.push([]) - 1;
      lanes[lane].push([top, bottom]);
      return { ...span, lane };
    });
  const step = Math.min(12, (room - 22) / Math.max(1, lanes.length - 1));
  return placed.map(({ from, to, edge, lane }) => {
    const far = x + (side * (20 + lane * step) * 4) / 3;
    const [start, end] = [from + 4, to - 4];
    return svg(
      "g",
      { class: edge.carried ? edge.kind : "uncarried" },
      svg("title", {}, edgeInWords(edge)),
      svg("path", { class: "arc", d: `M${x} ${start}C${far} ${start} ${far} ${end} ${x} ${end}` }),
      arrowhead(x, end, side < 0 ? 0 : 180),
    );
  });
}

const edgeLegend = () =>
  legend({
    flow: term("flow"),
    anti: term("anti"),
    output: term("output"),
    uncarried: "within an iteration",
  });

/** Accesses in the order of the source. Carried edges run on the left, and others on the right. */
function dependenceGraph(edges) {
  if (edges.length === 0) return null;
  const [rowHeight, room, nodeWidth, most] = [30, 90, 380, 24];
  const label = (end) => `${end.access} ${where(end)}`;
  const nodes = new Map();
  const shown = edges.filter(({ source, sink }) => {
    const added = [source, sink].filter((end) => !nodes.has(label(end)));
    if (nodes.size + added.length > most) return false;
    for (const end of added) nodes.set(label(end), end);
    return true;
  });
  const order = [...nodes.values()].sort(
    (a, b) => a.file - b.file || a.line - b.line || a.access.localeCompare(b.access),
  );
  const middle = (end) => (order.indexOf(nodes.get(label(end))) + 0.5) * rowHeight;
  const spans = (carried) =>
    shown
      .filter((edge) => edge.carried === carried)
      .map((edge) => ({ from: middle(edge.source), to: middle(edge.sink), edge }));
  const box = (end) =>
    linkOf(
      svg,
      lineTarget(end),
      {},
      svg("title", {}, label(end)),
      svg("rect", {
        class: "node",
        x: room,
        y: middle(end) - 12,
        width: nodeWidth,
        height: 24,
        rx: 4,
      }),
      svg("text", { class: "label", x: room + 8, y: middle(end) + 4 }, clipped(end.access, 30)),
      svg(
        "text",
        { x: room + nodeWidth - 8, y: middle(end) + 4, "text-anchor": "end" },
        clipped(where(end), 26),
      ),
    );
  const picture = chart(
    2 * room + nodeWidth,
    order.length * rowHeight,
    "Dependence graph",
    order.map(box),
    arcs(spans(true), room, -1, room),
    arcs(spans(false), room + nodeWidth, 1, room),
  );
  const hidden = edges.length - shown.length;
  return [picture, hidden > 0 && note(`${counted(hidden, "edge")} not drawn`)];
}

/** `bars` are [distance, pairs], ascending. */
function distanceHistogram({ bars, others }) {
  const all = others > 0 ? [...bars, ["other", others]] : bars;
  if (all.length === 0) return null;
  const [step, height] = [Math.min(48, 440 / all.length), 110];
  const most = Math.max(...all.map(([, pairs]) => pairs));
  const bar = ([distance, pairs], at) => {
    const tall = Math.max(1, (pairs / most) * height);
    const [x, y] = [at * step + 4, height + 16 - tall];
    const centred = { x: x + step / 2 - 2, "text-anchor": "middle" };
    return svg(
      "g",
      { class: "doacross" },
      svg("title", {}, `distance ${distance}: ${counted(pairs, "pair")}`),
      svg("rect", { class: "solid", x, y, width: step - 4, height: tall }),
      svg("text", { ...centred, y: height + 30 }, String(distance)),
    );
  };
  const scale = svg("text", { x: 4, y: 11 }, `${counted(most, "pair")} at most`);
  return chart(
    Math.max(200, all.length * step + 12),
    height + 36,
    "Distances",
    scale,
    all.map(bar),
  );
}
