// What the main pane shows: the summary of the run, or one loop.
"use strict";

function loopTable(loops, heading, share) {
  const row = (loop) => [loopLink(loop), shareBar(share(loop), loop.verdict), verdictLabel(loop), loop.summary];
  return table(["Loop", `>${heading}`, "Verdict", ""], loops.map(row));
}

function verdictTable() {
  const groups = Map.groupBy(report.loops, (loop) => loop.verdict);
  const row = (verdict) => {
    const loops = groups.get(verdict);
    const work = loops.reduce((sum, loop) => sum + loop.own_work, 0);
    return [verdictLabel({ verdict }), grouped(loops.length), shareBar(work, verdict)];
  };
  return table(["Verdict", ">Loops", ">Own work"], verdicts.filter((each) => groups.has(each)).map(row));
}

function staticEdgeTable() {
  const all = report.static_edges.reduce((sum, { count }) => sum + count, 0);
  const row = ({ status, reason, count }) => [
    [status.replace("-", " "), reason && faint(`: ${reason}`)],
    shareBar(count / all, status, grouped(count)),
  ];
  return table(["In this run", ">Edges"], report.static_edges.map(row));
}

function summaryView() {
  const hottest = report.loops.filter((loop) => loop.own_work > 0);
  hottest.sort((a, b) => b.own_work - a.own_work);
  const parallel = report.parallel.map((id) => loopsById.get(id));
  const problems = report.files.filter((file) => file.problem !== null && !file.system);
  return [
    html("h1", {}, report.name),
    html("p", {}, faint(`${counted(report.loops.length, "loop")}. Own work leaves out inner loops.`)),
    report.gaps.map((gap) => notice(`The profile is partial: ${gap}`)),
    problems.slice(0, 3).map((file) => notice(file.problem)),
    section("Where the work is", loopTable(hottest.slice(0, 8), "Own work", (loop) => loop.own_work)),
    section("Outermost parallel loops", loopTable(parallel, "Work", (loop) => loop.work)),
    columns(
      section("Verdicts", verdictTable()),
      section("Dependences that the static model allows", staticEdgeTable()),
      section("Limit of the program's speedup", speedupChart(report.speedup)),
    ),
  ];
}

function reasonBox(loop) {
  const [witness] = loop.conflicts;
  const reason = witness?.text ?? loop.summary;
  const endRow = (end) => {
    const text = report.files[end.file].lines[end.line - 1]?.trim() ?? "";
    const via = end.via && html("div", {}, faint(`via ${end.via}`));
    const cells = [faint(end.role), placeLink(end), [html("code", {}, text), via]];
    return html("tr", {}, cells.map((cell) => html("td", {}, cell)));
  };
  const advice = (text) => html("li", {}, text.includes("omp ") ? html("code", {}, text) : text);
  return html(
    "div",
    { class: `why ${loop.verdict}` },
    html("p", {}, verdictLabel(loop, loop.verdict_in_words), reason && `: ${reason}`),
    witness ? html("table", {}, witness.ends.map(endRow)) : null,
    loop.advice.length > 0 && html("ul", {}, loop.advice.map(advice)),
  );
}

function variableTable(loop) {
  const groups = [...Map.groupBy(loop.variables, ([, kind]) => kind)];
  const names = (members) => html("code", { class: "names" }, members.map(([name]) => name).join(", "));
  return table(["Class", "Names"], groups.map(([kind, members]) => [kind, names(members)]));
}

function staticComparison(loop) {
  if (loop.unmodelled !== null) {
    const { reason, ...place } = loop.unmodelled;
    return html("p", {}, "No static model: ", reason, " at ", placeLink(place));
  }
  const rows = report.regions[loop.region] ?? [];
  return table(["Edge", "Lines", "Loop", "GCC", "isl", "Observed", ""], rows);
}

function loopView(loop) {
  const around = loop.around.filter((id) => loopsById.has(id)).map((id) => loopLink(loopsById.get(id)));
  const conflictRow = ({ text, ends }) => [text, ends.map((end, at) => [at > 0 && " → ", placeLink(end)])];
  const more = (count, noun) =>
    count > 0 && html("p", {}, faint(`${counted(count, noun)} in tbda report --loop ${loop.id} --edges`));
  const conflicts = table(["Conflict", "Where"], loop.conflicts.map(conflictRow));
  return [
    html("h1", {}, `Loop ${loop.id} at `, placeLink(loop), ` in ${loop.function}`),
    html(
      "p",
      {},
      faint(`${percent(loop.work)} of the work, ${loop.trips}`),
      around.map((link, at) => [faint(at === 0 ? ", within " : ", "), link]),
    ),
    reasonBox(loop),
    section("Source", loopListing(loop), loop.edges.length > 0 && edgeLegend()),
    columns(
      section("Variables", variableTable(loop)),
      section("Limit of its speedup", speedupChart(loop.speedup)),
      section("Dependence graph", dependenceGraph(loop.edges), more(loop.more_edges, "more edge")),
      section("Distances of the carried pairs", distanceHistogram(loop.distances)),
    ),
    section("Conflicts", conflicts, more(loop.more_conflicts, "more conflict")),
    section(
      "Obstacles",
      table(["Obstacle", "Where"], loop.obstacles.map((each) => [each.text, placeLink(each)])),
    ),
    section("Static against observed", staticComparison(loop)),
  ];
}
