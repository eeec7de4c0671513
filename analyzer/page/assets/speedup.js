// The limit of a speedup, as a chart and as a table. `curves` has the speedups of each model, one
// for each of `report.cores`.
"use strict";

/** The marks grow smaller, so that all stay visible where curves meet. */
const models = [
  { key: "doall", name: "DOALL", gist: "iterations never wait", radius: 6.5 },
  { key: "doacross", name: "DOACROSS", gist: "they wait for each other's values", radius: 4.5 },
  { key: "tls", name: "speculation", gist: "they start again after a conflict", radius: 2.5 },
];

const times = (speedup) => `${compact(speedup)}×`;

function speedupChart(curves) {
  const [left, step, height] = [64, 60, 120];
  const top = Math.max(1, Math.ceil(Math.log2(Math.max(...Object.values(curves).flat()))));
  const x = (at) => left + at * step;
  const y = (speedup) => 10 + height * (1 - Math.log2(Math.max(1, speedup)) / top);
  const last = report.cores.length - 1;
  const grid = [];
  for (let power = 0; power <= top; power += Math.ceil(top / 5)) {
    const level = y(2 ** power);
    grid.push(
      svg("line", { class: "axis", x1: x(0), x2: x(last), y1: level, y2: level }),
      svg("text", { x: left - 12, y: level + 4, "text-anchor": "end" }, times(2 ** power)),
    );
  }
  const curve = ({ key }) =>
    svg("polyline", {
      class: `curve ${key}`,
      points: curves[key].map((each, at) => [x(at), y(each)]).join(" "),
    });
  // Marks can cover each other, so one tip speaks for all three.
  const column = (cores, at) =>
    svg(
      "g",
      { class: "marks" },
      svg(
        "title",
        {},
        models.map(({ key, name }) => `${name}: ${times(curves[key][at])}`).join("\n"),
      ),
      models.map(({ key, radius }) =>
        svg("circle", { class: `solid ${key}`, cx: x(at), cy: y(curves[key][at]), r: radius }),
      ),
      svg(
        "text",
        { x: x(at), y: height + 32, "text-anchor": "middle" },
        String(cores ?? "∞ cores"),
      ),
    );
  return chart(
    x(last) + 30,
    height + 38,
    "Speedup",
    grid,
    models.map(curve),
    report.cores.map(column),
  );
}

function speedupTable(curves) {
  const row = ({ key, name, gist }) => [
    [html("span", { class: `key ${key}` }, term(name)), faint(`: ${gist}`)],
    ...curves[key].map(times),
  ];
  const headings = report.cores.map((cores) => numeric(String(cores ?? "∞")));
  return table(["Cores", ...headings], models.map(row), { class: "speedups" });
}

function speedupLimit(curves) {
  if (curves === null) return null;
  return [
    note("An upper bound, at which threads and memory cost nothing."),
    speedupChart(curves),
    speedupTable(curves),
  ];
}
