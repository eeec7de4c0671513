// The view of one loop.
"use strict";

function witnessTable({ ends }) {
  const row = (end) => {
    const text = report.files[end.file].lines[end.line - 1]?.trim() ?? "";
    const via = end.via && html("div", { class: "faint" }, `via ${end.via}`);
    const cells = [faint(end.role), lineLink(end), [code(text), via]];
    return html(
      "tr",
      {},
      cells.map((cell) => html("td", {}, cell)),
    );
  };
  return html("table", {}, ends.map(row));
}

function reasonBox(loop) {
  const [witness] = loop.conflicts;
  const reason = witness?.text ?? loop.summary;
  const { advice } = loop;
  return html(
    "div",
    { class: `why ${loop.verdict}` },
    html("p", {}, term(loop.evidence ?? loop.verdict, verdictLabel(loop)), reason && `: ${reason}`),
    // The advice for a directive tells what it rests on.
    loop.evidence && loop.directive === null && note(meanings.get(loop.evidence)),
    witness ? witnessTable(witness) : null,
    advice.length > 0 &&
      html(
        "ul",
        {},
        advice.map((text) => html("li", {}, prose(text))),
      ),
    loop.directive && copyable(loop.directive),
  );
}

function stepNote({ step }) {
  return (
    step &&
    html(
      "p",
      { class: "step" },
      `Step ${step.number} of `,
      link({}, "the plan"),
      ` saves ${step.saving} of the program's time.`,
    )
  );
}

/** The lines that `tbda parallelize` writes where a directive alone would be wrong. */
function patchListing({ file, lines }) {
  const tones = { "+": "added", "-": "removed" };
  const row = ([mark, number, text]) =>
    sourceRow(tones[mark] ?? null, mark === "+" ? "+" : String(number), text);
  return [note(file), html("div", { class: "source patch", tabindex: 0 }, lines.map(row))];
}

function unanalysedNotice(loop) {
  if (loop.analysed) return null;
  return notice(
    "This loop holds too little of the work to be analysed statically here. For its proof, directive and static edges, write the page with ",
    [code(`--loop ${loop.id}`), " or ", code("--all"), "."],
  );
}

function variableTable(loop) {
  const groups = [...Map.groupBy(loop.variables, ([, kind]) => kind)];
  const row = ([kind, members]) => [kind, code(members.map(([name]) => name).join(", "))];
  return table(["Class", "Names"], groups.map(row), { class: "variables" });
}

function conflictTable(loop) {
  const row = ({ text, ends }) => [text, ends.map((end, at) => [at > 0 && " → ", lineLink(end)])];
  return table([term("conflict", "Conflict"), "Where"], loop.conflicts.map(row));
}

function obstacleTable(loop) {
  return table(
    ["Obstacle", "Where"],
    loop.obstacles.map((each) => [each.text, lineLink(each)]),
  );
}

function moreOf(loop, count, noun) {
  return (
    count > 0 && note(`${counted(count, noun)} in `, code(`tbda report --loop ${loop.id} --edges`))
  );
}

/** Each takes the loop and the place. One that gives null is left out. */
const loopSections = [
  stepNote,
  reasonBox,
  unanalysedNotice,
  (loop) => section("The patch", ...(loop.step?.changes ?? []).map(patchListing)),
  (loop) => section("Source", loopListing(loop), loop.edges.length > 0 && edgeLegend()),
  (loop) =>
    columns(
      section("Variables", variableTable(loop)),
      section("Limit of its speedup", speedupLimit(loop.speedup)),
      section(
        "Dependence graph",
        dependenceGraph(loop.edges),
        moreOf(loop, loop.more_edges, "more edge"),
      ),
      section(["Pairs by their ", term("distance")], distanceHistogram(loop.distances)),
    ),
  (loop) =>
    section("Conflicts", conflictTable(loop), moreOf(loop, loop.more_conflicts, "more conflict")),
  (loop) => section("Obstacles", obstacleTable(loop)),
  (loop, place) => section("Static against observed", staticComparison(loop, place.edges)),
];

/** #loop=3, or at some of its static edges #loop=3&edges=may-alias */
function loopView(place) {
  const loop = loopsById.get(Number(place.loop));
  if (!loop) return null;
  const around = loop.around
    .filter((id) => loopsById.has(id))
    .map((id) => loopLink(loopsById.get(id)));
  return {
    title: where(loop),
    loop,
    content: [
      html("h1", {}, `Loop ${loop.id} at `, lineLink(loop), ` in ${loop.function}`),
      html(
        "p",
        {},
        faint(`${percent(loop.work)} of the work, ${loop.trips}`),
        around.map((each, at) => [faint(at === 0 ? ", within " : ", "), each]),
      ),
      loopSections.map((make) => make(loop, place)),
    ],
  };
}
