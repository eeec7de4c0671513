// Static edges against the run: those of one loop, their totals, and the loops behind a total.
"use strict";

/** What the run can show of an edge, the most urgent first. */
const outcomes = new Map([
  ["disagrees", "contradicted by the run"],
  ...["may-alias", "parameters", "guard", "non-affine", "not-run"].map((reason) => [
    reason,
    `never exercised: ${reason}`,
  ]),
  ["refuted", "refuted by isl"],
  ["exercised", "exercised"],
]);

const groupsOf = (loop, outcome) =>
  (loop.model?.groups ?? []).filter((group) => group.outcome === outcome);
const edgesOf = (loop, outcome) => sum(groupsOf(loop, outcome).map((group) => group.edges));

function edgeGroup(loop, { outcome, remedy, edges, rows, more_rows }, isOpen) {
  const headings = [term("edge", "Edge"), "Lines", term("GCC"), term("isl"), "Observed"];
  const alike = edges - rows.length - more_rows;
  return html(
    "details",
    { class: outcome, open: isOpen ? "" : null },
    html(
      "summary",
      {},
      html("b", {}, `${counted(edges, "edge")} ${outcomes.get(outcome)}`),
      remedy && [". Remedy: ", prose(remedy)],
    ),
    shortTable(10, headings, rows),
    alike > 0 && note("Edges that read alike share a row."),
    more_rows > 0 &&
      note(`${counted(more_rows, "more row")} in `, code(`tbda compare --loop ${loop.id} --all`)),
  );
}

/** Opens the groups with the `chosen` outcome, or else all of a few. */
function staticComparison(loop, chosen) {
  if (loop.model === null) return null;
  const { obstacle, groups } = loop.model;
  if (obstacle)
    return html("p", {}, "No static model: ", obstacle.reason, " at ", lineLink(obstacle));
  if (groups.length === 0) {
    const which = report.filter.some((option) => option.startsWith("--kind"))
      ? " of this kind"
      : "";
    return html(
      "p",
      {},
      `The static model has no dependence${which} between this loop's iterations.`,
    );
  }
  const isOpen = (group, at) =>
    chosen
      ? group.outcome === chosen && groupsOf(loop, chosen)[0] === group
      : groups.length <= 3 || at === 0;
  const elements = groups.map((group, at) => edgeGroup(loop, group, isOpen(group, at)));
  elements[groups.findIndex((group) => group.outcome === chosen)]?.classList.add("target");
  return [
    note(
      "The dependences between this loop's iterations that static analysis must assume, and what the run showed of them.",
    ),
    elements,
    definitions(["GCC", "isl", ...new Set(groups.map((group) => group.outcome))]),
  ];
}

function staticEdgeTotals() {
  const totals = [...outcomes.keys()]
    .map((outcome) => ({ outcome, edges: sum(report.loops.map((loop) => edgesOf(loop, outcome))) }))
    .filter(({ edges }) => edges > 0);
  const all = sum(totals.map(({ edges }) => edges));
  const row = ({ outcome, edges }) => [
    [
      link({ edges: outcome }, outcomes.get(outcome)),
      html("div", { class: "faint" }, meanings.get(outcome)),
    ],
    shareBar(edges / all, outcome, link({ edges: outcome }, grouped(edges))),
  ];
  return table(["In this run", numeric("Edges")], totals.map(row), { class: "totals" });
}

/** #edges=may-alias */
function edgesView({ edges: outcome }) {
  if (!outcomes.has(outcome)) return null;
  const loops = report.loops
    .filter((loop) => edgesOf(loop, outcome) > 0)
    .sort((a, b) => b.work - a.work);
  const remedies = (loop) => {
    const [first, ...others] = groupsOf(loop, outcome).filter((group) => group.remedy);
    return first
      ? [prose(first.remedy), others.length > 0 && faint(`, and ${grouped(others.length)} more`)]
      : null;
  };
  const row = (loop) => [
    link({ loop: loop.id, edges: outcome }, where(loop), " ", faint(loop.function)),
    percent(loop.work),
    grouped(edgesOf(loop, outcome)),
    remedies(loop),
  ];
  const title = `Edges ${outcomes.get(outcome)}`;
  const headings = ["Loop", numeric("Work"), numeric("Edges"), "Remedy"];
  return {
    title,
    content: [
      html("h1", {}, title),
      html("p", {}, meanings.get(outcome)),
      shortTable(100, headings, loops.map(row)) ?? note("No loop has any."),
    ],
  };
}
